// The tool that fills a basin with water, up to the point under the crosshair.
#include "client/tools.h"
#include "common/point_math.h"

enum {
    MAX_PREVIEW_CELLS = 32 * 1024, // bounds the search, which may run in every frame
    SURFACE_SIDE = 2 * KARST_MAX_BASIN_RADIUS + 1,
    WORD_BITS = 64,
};

// The top layer of a basin, as a bitmap whose centre is the basin's point.
typedef struct basin_surface {
    karst_cell origin;
    int32_t min_x, max_x, min_z, max_z; // of the set bits, from `origin`
    uint64_t rows[SURFACE_SIDE][SURFACE_SIDE / WORD_BITS + 1];
} basin_surface;

static karst_basin_desc get_target_basin(const client *client) {
    const karst_cell cell = client->target.place;
    return (karst_basin_desc){cell_get_centre(cell), cell.y + 1 + client->basin_extra_depth};
}

static void add_surface_cell(void *context, karst_cell cell) {
    basin_surface *surface = context;
    const int32_t x = cell.x - surface->origin.x, z = cell.z - surface->origin.z;
    surface->rows[z][x / WORD_BITS] |= UINT64_C(1) << x % WORD_BITS;
    surface->min_x = x < surface->min_x ? x : surface->min_x;
    surface->max_x = x > surface->max_x ? x : surface->max_x;
    surface->min_z = z < surface->min_z ? z : surface->min_z;
    surface->max_z = z > surface->max_z ? z : surface->max_z;
}

static bool has_surface_cell(const basin_surface *surface, int32_t x, int32_t z) {
    return x <= surface->max_x && surface->rows[z][x / WORD_BITS] >> x % WORD_BITS & 1;
}

// Adds one quad for each run of cells along x, at the height of a source.
static void draw_surface(preview *preview, const basin_surface *surface, int32_t level) {
    const double y = level - 1.0 / 8;
    for (int32_t z = surface->min_z; z <= surface->max_z; z++)
        for (int32_t x = surface->min_x; x <= surface->max_x; x++) {
            const int32_t first = x;
            while (has_surface_cell(surface, x, z))
                x++;
            const double west = surface->origin.x + first, east = surface->origin.x + x;
            const double north = surface->origin.z + z, south = north + 1;
            if (x > first)
                preview_add_quad(
                    preview,
                    (karst_point[]){
                        {west, y, north}, {west, y, south}, {east, y, south}, {east, y, north}},
                    (preview_colour){0.2F, 0.6F, 1, 0.55F});
        }
}

// Marks `leak` with a box and a vertical line, and joins it to the crosshair.
static void draw_leak(preview *preview, karst_point from, karst_cell leak) {
    const karst_point centre = cell_get_centre(leak);
    preview_add_cells(preview, (karst_box){leak, leak}, preview_set_alpha(PREVIEW_REMOVED, 0.5F));
    preview_add_edges(preview, (karst_box){leak, leak}, PREVIEW_REMOVED);
    preview_add_line(preview, centre, (karst_point){centre.x, centre.y + 8, centre.z},
                     PREVIEW_REMOVED);
    preview_add_line(preview, from, centre, PREVIEW_REMOVED);
}

// Returns whether there is a source just below `level`, in the column of the target.
static bool is_full(const client *client, int32_t level) {
    const karst_cell top = {client->target.place.x, level - 1, client->target.place.z};
    karst_contents contents;
    return karst_get(client->world, top, &contents, nullptr) &&
           contents.water == KARST_WATER_SOURCE;
}

static void draw_basin(const client *client, preview *preview, karst_basin_desc desc) {
    const karst_cell cell = client->target.place;
    basin_surface surface = {{cell.x - KARST_MAX_BASIN_RADIUS, 0, cell.z - KARST_MAX_BASIN_RADIUS},
                             .min_x = SURFACE_SIDE,
                             .min_z = SURFACE_SIDE};
    const karst_basin_query query = {desc, MAX_PREVIEW_CELLS, true, add_surface_cell, &surface};
    karst_basin basin;
    karst_error error;
    if (!karst_query_basin(client->world, &query, &basin, &error)) {
        preview_set_caption(preview, true, "%s", error.message);
    } else if (basin.status == KARST_BASIN_CLOSED && is_full(client, desc.level)) {
        preview_set_caption(preview, false, "Full to y = %d", desc.level);
    } else if (basin.status == KARST_BASIN_CLOSED) {
        draw_surface(preview, &surface, desc.level);
        preview_set_caption(preview, false, "Fills %d cell%s, to y = %d", basin.cell_count,
                            basin.cell_count == 1 ? "" : "s", desc.level);
    } else {
        draw_leak(preview, desc.at, basin.leak);
        preview_set_caption(preview, true,
                            basin.status == KARST_BASIN_LEAKS
                                ? "Would leak at %d, %d, %d"
                                : "Would leak at %d, %d, %d, or is too large to preview",
                            basin.leak.x, basin.leak.y, basin.leak.z);
    }
}

static void update_preview(client *client, double) {
    if (client->target.kind == KARST_HIT_NOTHING)
        return;
    if (preview_begin(&client->preview, &client->target.place, sizeof client->target.place))
        draw_basin(client, &client->preview, get_target_basin(client));
}

static bool handle_press(client *client, action action) {
    if (action == ACTION_PLACE && client->target.kind != KARST_HIT_NOTHING)
        client_send(client, &(command){COMMAND_FILL_BASIN, .basin = get_target_basin(client)});
    return action == ACTION_PLACE;
}

static const tool_option depth_option = {INTEGER_OPTION("Raise level", basin_extra_depth),
                                         .max = 64, .key = ACTION_SMALLER, .uses_wheel = true};

const tool tool_fill_basin = {
    .name = "fill_basin",
    .title = "Fill a basin",
    .keywords = "water lake pond pool level flood leak",
    .description = "Fills a hollow with still water up to the crosshair, or shows where it leaks.",
    .icon = "1,4 3,11 6,14 10,14 13,11 15,4; 2,7 5,6 8,8 11,6 14,7; 5,10 11,10",
    .mode = MODE_SCULPT,
    .group = GROUP_LANDSCAPE,
    .options = {&depth_option},
    .hides_carousel = true,
    .press = handle_press,
    .update = update_preview,
    .place_hint = "Fill to here",
};
