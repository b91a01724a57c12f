#include "client/stamp_tool.h"

#include "client/terrain_target.h"
#include "client/tools.h"
#include "common/failure.h"
#include "common/point_math.h"
#include "platform/path.h"

#include <stdio.h>
#include <string.h>

// The preview is a mesh over a square. It samples the terrain more coarsely than the stamp.
enum { MESH_SIDE = 32, TERRAIN_SIDE = 8, DEGREES_PER_STEP = 45 };

bool stamp_tool_load_file(client *client, const char *path, karst_error *error) {
    stamp_tool *tool = &client->stamp;
    karst_height_map map;
    if (strlen(path) >= sizeof tool->stamp.file)
        return failure(error, KARST_ERROR_LIMIT, "a height map's path has at most %zu bytes",
                       sizeof tool->stamp.file - 1);
    if (!karst_height_map_load(client->world, path, MESH_SIDE, &map, error))
        return false;
    karst_height_map_free(tool->map);
    tool->map = map;
    tool->source = STAMP_FROM_FILE;
    snprintf(tool->stamp.file, sizeof tool->stamp.file, "%s", path);
    preview_invalidate(&client->preview);
    return true;
}

static void free_map(client *client) { karst_height_map_free(client->stamp.map); }

static bool lacks_file(const stamp_tool *tool) {
    return tool->source == STAMP_FROM_FILE && !tool->map.samples;
}

static karst_stamp_desc describe_stamp(const stamp_tool *tool, karst_point at) {
    karst_stamp_desc stamp = {.at = at,
                              .size = tool->stamp.size,
                              .rotation = tool->rotation_step * DEGREES_PER_STEP,
                              .seed = tool->stamp.seed};
    if (tool->source == STAMP_FROM_FILE)
        stamp.map = tool->map;
    else
        stamp.shape = (karst_stamp_shape)tool->source;
    stamp.height =
        fmin(karst_stamp_get_default_height(&stamp) * tool->height_scale, KARST_MAX_STAMP_HEIGHT);
    return stamp;
}

static void apply_stamp(client *client, bool subtract) {
    stamp_tool *tool = &client->stamp;
    if (lacks_file(tool)) {
        client_request_screen(client, "height_map");
        return;
    }
    const karst_hit target = terrain_get_target(client, false);
    if (target.kind == KARST_HIT_NOTHING) {
        event_queue_push_message(&client->events, EVENT_REJECTED,
                                 "aim at the land where the stamp should go");
        return;
    }
    const karst_stamp_desc stamp = describe_stamp(tool, target.at);
    command command = {COMMAND_STAMP, .stamp = tool->stamp};
    command.stamp.shape = stamp.shape;
    command.stamp.at = stamp.at;
    command.stamp.height = stamp.height;
    command.stamp.rotation = stamp.rotation;
    command.stamp.subtract = subtract;
    if (tool->source != STAMP_FROM_FILE)
        command.stamp.file[0] = '\0';
    // No two landforms are alike.
    tool->stamp.seed += client_send(client, &command);
}

static bool handle_press(client *client, action action) {
    if (action != ACTION_PLACE && action != ACTION_BREAK)
        return false;
    apply_stamp(client, action == ACTION_BREAK);
    return true;
}

// ---- The preview ----

// Returns the point of the preview's square at the fractions `u` and `v` of its sides.
static karst_point get_square_point(const karst_stamp_desc *stamp, double u, double v) {
    const double yaw = stamp->rotation * M_PI / 180;
    const karst_point point = point_add_scaled(stamp->at, direction_from_angles(yaw + M_PI_2, 0),
                                               (u - 0.5) * stamp->size);
    return point_add_scaled(point, direction_from_angles(yaw, 0), (0.5 - v) * stamp->size);
}

typedef double terrain_heights[TERRAIN_SIDE + 1][TERRAIN_SIDE + 1];

static void sample_terrain(const client *client, const karst_stamp_desc *stamp,
                           terrain_heights heights) {
    const double range = 16 + stamp->size / 4;
    for (int row = 0; row <= TERRAIN_SIDE; row++)
        for (int column = 0; column <= TERRAIN_SIDE; column++) {
            karst_point top =
                get_square_point(stamp, (double)column / TERRAIN_SIDE, (double)row / TERRAIN_SIDE);
            top.y += range;
            const karst_hit hit =
                terrain_raycast(client, top, (karst_point){.y = -1}, 2 * range, false);
            heights[row][column] = hit.kind == KARST_HIT_NOTHING ? stamp->at.y : hit.at.y;
        }
}

static double interpolate_terrain(terrain_heights heights, double u, double v) {
    const int column = (int)fmin(u * TERRAIN_SIDE, TERRAIN_SIDE - 1);
    const int row = (int)fmin(v * TERRAIN_SIDE, TERRAIN_SIDE - 1);
    const double across = u * TERRAIN_SIDE - column, down = v * TERRAIN_SIDE - row;
    return (heights[row][column] * (1 - across) + heights[row][column + 1] * across) * (1 - down) +
           (heights[row + 1][column] * (1 - across) + heights[row + 1][column + 1] * across) * down;
}

static void add_mesh(const client *client, const karst_stamp_desc *stamp, preview *preview) {
    terrain_heights heights;
    sample_terrain(client, stamp, heights);
    struct {
        karst_point position;
        bool is_moved;
    } rows[2][MESH_SIDE + 1];
    const preview_colour colour = preview_set_alpha(PREVIEW_SELECTED, 0.7F);
    for (int row = 0; row <= MESH_SIDE; row++)
        for (int column = 0; column <= MESH_SIDE; column++) {
            const double u = (double)column / MESH_SIDE, v = (double)row / MESH_SIDE;
            karst_point position = get_square_point(stamp, u, v);
            const double offset = karst_stamp_evaluate(stamp, position.x, position.z);
            position.y = interpolate_terrain(heights, u, v) + offset + 0.1;
            const bool is_moved = offset != 0;
            rows[row % 2][column] = (typeof(rows[0][0])){position, is_moved};
            if (column > 0 && (is_moved || rows[row % 2][column - 1].is_moved))
                preview_add_line(preview, rows[row % 2][column - 1].position, position, colour);
            if (row > 0 && (is_moved || rows[1 - row % 2][column].is_moved))
                preview_add_line(preview, rows[1 - row % 2][column].position, position, colour);
        }
}

// A change of an option invalidates the preview, so its key is only the target.
static void update_preview(client *client, double) {
    const karst_hit target = terrain_get_target(client, false);
    if (!preview_begin(&client->preview, &target.at, sizeof target.at))
        return;
    const karst_stamp_desc stamp = describe_stamp(&client->stamp, target.at);
    if (lacks_file(&client->stamp))
        preview_set_caption(&client->preview, false, "Click to choose a height map");
    else if (target.kind != KARST_HIT_NOTHING)
        add_mesh(client, &stamp, &client->preview);
}

// ---- The descriptor ----

static void format_height(const client *client, char *text, size_t size) {
    snprintf(text, size, "%.3g",
             round(10 * describe_stamp(&client->stamp, (karst_point){}).height) / 10);
}

static void format_file(const client *client, char *text, size_t size) {
    const char *file = client->stamp.stamp.file;
    snprintf(text, size, "%.24s", file[0] ? get_base_name(file) : "Choose a PNG");
}

static bool uses_file(const client *client) { return client->stamp.source == STAMP_FROM_FILE; }
static bool has_material(const client *client) { return client->stamp.stamp.has_material; }

static const double sizes[] = {8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512};
static const double height_scales[] = {0.25, 0.35, 0.5, 0.65, 0.8, 1, 1.25, 1.5, 2, 2.5, 3};

static const tool_option source_option = {CHOICE_OPTION("Shape", stamp.source, "Hill", "Mountain",
                                                        "Crater", "Mesa", "Dunes", "Height map"),
                                          .key = ACTION_ROTATE};
static const tool_option file_option = {BUTTON_OPTION("File"), .screen = "height_map",
                                        .format_value = format_file, .is_visible = uses_file};
static const tool_option size_option = {
    NUMBER_OPTION("Size", stamp.stamp.size),     .initial = 48,         .values = sizes,
    .value_count = sizeof sizes / sizeof *sizes, .key = ACTION_SMALLER, .uses_wheel = true};
static const tool_option height_option = {NUMBER_OPTION("Height", stamp.height_scale),
                                          .initial = 1,
                                          .values = height_scales,
                                          .value_count =
                                              sizeof height_scales / sizeof *height_scales,
                                          .key = ACTION_WEAKER,
                                          .format_value = format_height};
static const tool_option rotation_option = {CHOICE_OPTION("Rotation", stamp.rotation_step, "0°",
                                                          "45°", "90°", "135°", "180°", "225°",
                                                          "270°", "315°"),
                                            .key = ACTION_MIRROR};
static const tool_option cover_option = {TOGGLE_OPTION("New material", stamp.stamp.has_material),
                                         .key = ACTION_ON_BLOCKS};
static const tool_option material_option = {MATERIAL_OPTION("Material", stamp.stamp.material),
                                            .initial_name = "sand", .key = ACTION_PREVIOUS,
                                            .is_visible = has_material};

const tool tool_stamp = {
    .name = "stamp",
    .title = "Terrain stamp",
    .keywords = "hill mountain crater mesa dunes height map heightmap png",
    .description = "Adds or subtracts a hill, a mountain, a crater, a mesa, dunes or a height map.",
    .icon = "1,14 6,3 9,9 11,6 15,14 1,14; 4.5,6.5 6,8 7.5,6",
    .mode = MODE_SCULPT,
    .group = GROUP_LANDSCAPE,
    .options = {&source_option, &file_option, &size_option, &height_option, &rotation_option,
                &cover_option, &material_option},
    .free_state = free_map,
    .hides_carousel = true,
    .press = handle_press,
    .update = update_preview,
    .break_hint = "Subtract",
    .place_hint = "Add",
};
