// The path tool: marks the points of a spline, and lays a road, a bridge, a tunnel or a river bed.
#include "client/terrain_target.h"
#include "client/tools.h"
#include "common/point_math.h"

enum { MAX_PREVIEW_SEGMENTS = 1000, SEGMENTS_PER_CROSSBAR = 4 };

// Distances in cells.
static const double MIN_POINT_SPACING = 1.5, WATER_CLEARANCE = 1.5, PREVIEW_LIFT = 0.15;

// In degrees. A body cannot walk up a slope much steeper than this.
static const double MAX_WALKABLE_SLOPE = 45;

static const char *const kind_titles[] = {"Road", "Bridge", "Tunnel", "River bed", nullptr};

static double get_run(karst_point from, karst_point to) {
    return hypot(to.x - from.x, to.z - from.z);
}

// Returns false if nothing is under the crosshair.
static bool get_next_point(const client *client, karst_point *point) {
    const karst_path_kind kind = client->path.route.kind;
    const karst_hit hit =
        terrain_get_target(client, kind == KARST_PATH_ROAD || kind == KARST_PATH_BRIDGE);
    *point = hit.at;
    point->y += client->path.elevation;
    if (hit.kind == KARST_HIT_BLOCK &&
        block_get_shape(client->world, hit.block) == KARST_SHAPE_WATER)
        point->y += WATER_CLEARANCE;
    return hit.kind != KARST_HIT_NOTHING;
}

// Appends the targeted point to `route`. Returns nullptr, or the reason why it cannot.
static const char *append_target(const client *client, path_payload *route) {
    karst_point point;
    if (!get_next_point(client, &point))
        return "aim at the land where the path should pass";
    if (route->point_count == COMMAND_MAX_PATH_POINTS)
        return "the path has no room for another point: finish it, and start the next from its end";
    if (route->point_count > 0 &&
        get_run(route->points[route->point_count - 1], point) < MIN_POINT_SPACING)
        return "that is too near to the last point";
    route->points[route->point_count++] = point;
    return nullptr;
}

static bool discard_points(client *client) {
    const bool had_points = client->path.route.point_count > 0;
    client->path.route.point_count = 0;
    return had_points;
}

static void lay_path(client *client) {
    command command = {COMMAND_LAY_PATH, .route = client->path.route};
    if (command.route.point_count < 2) {
        event_queue_push_message(&client->events, EVENT_REJECTED, "mark at least two points first");
        return;
    }
    if (!client->path.uses_blocks || command.route.kind != KARST_PATH_BRIDGE)
        command.route.block_name[0] = '\0';
    if (client_send(client, &command))
        discard_points(client);
}

static bool handle_press(client *client, action action) {
    path_payload *route = &client->path.route;
    const char *rejection = nullptr;
    if (action == ACTION_PLACE)
        rejection = append_target(client, route);
    else if (action == ACTION_BREAK)
        route->point_count -= route->point_count > 0;
    else if (action == ACTION_CONFIRM)
        lay_path(client);
    else
        return false;
    if (rejection)
        event_queue_push_message(&client->events, EVENT_REJECTED, "%s", rejection);
    else if (action != ACTION_CONFIRM)
        event_queue_push(&client->events, (client_event){.type = EVENT_SELECTION_CHANGED});
    return true;
}

// ---- The preview ----

typedef struct ribbon_edge {
    karst_point centre, left, right;
} ribbon_edge;

static ribbon_edge get_ribbon_edge(const karst_path_desc *path, double position) {
    const karst_point along = point_subtract(karst_path_evaluate(path, position + 0.01),
                                             karst_path_evaluate(path, position - 0.01));
    const double scale = path->width / 2 / fmax(hypot(along.x, along.z), 1e-9);
    const karst_point across = {along.z, 0, -along.x};
    karst_point centre = karst_path_evaluate(path, position);
    centre.y += PREVIEW_LIFT;
    return (ribbon_edge){centre, point_add_scaled(centre, across, scale),
                         point_add_scaled(centre, across, -scale)};
}

typedef struct path_measures {
    double length, max_slope; // in cells and degrees
} path_measures;

// Draws the ribbon from point `index` of `path` to the next, in `count` segments.
static void add_ribbon(preview *preview, const karst_path_desc *path, size_t index, int count,
                       preview_colour colour, path_measures *measures) {
    ribbon_edge from = get_ribbon_edge(path, (double)index);
    for (int step = 1; step <= count; step++) {
        const ribbon_edge to = get_ribbon_edge(path, (double)index + (double)step / count);
        const double run = get_run(from.centre, to.centre);
        const double slope = atan2(fabs(to.centre.y - from.centre.y), run) * 180 / M_PI;
        const bool is_too_steep = path->kind != KARST_PATH_RIVER && slope > MAX_WALKABLE_SLOPE;
        const preview_colour shown = is_too_steep ? PREVIEW_REMOVED : colour;
        preview_add_quad(preview, (karst_point[]){from.left, from.right, to.right, to.left},
                         preview_set_alpha(shown, 0.3F));
        preview_add_line(preview, from.left, to.left, shown);
        preview_add_line(preview, from.right, to.right, shown);
        if (step % SEGMENTS_PER_CROSSBAR == 0 || step == count)
            preview_add_line(preview, to.left, to.right, preview_set_alpha(shown, 0.6F));
        measures->length += run;
        measures->max_slope = fmax(measures->max_slope, slope);
        from = to;
    }
}

static void add_marker(preview *preview, karst_point point, double width, preview_colour colour) {
    enum { SIDE_COUNT = 24 };
    karst_point ring[SIDE_COUNT + 1];
    point.y += PREVIEW_LIFT;
    for (int index = 0; index <= SIDE_COUNT; index++)
        ring[index] = point_add_scaled(
            point, direction_from_angles(2 * M_PI * index / SIDE_COUNT, 0), width / 2);
    preview_add_polyline(preview, ring, SIDE_COUNT + 1, colour);
    preview_add_line(preview, point, point_add_scaled(point, (karst_point){.y = 1}, 3), colour);
}

// The stretch to the crosshair has another colour, since confirming does not include it.
static void draw_path(const client *client, preview *preview) {
    path_payload route = client->path.route;
    const size_t marked_count = (size_t)route.point_count;
    append_target(client, &route);
    const karst_path_desc path = {route.kind, route.points, (size_t)route.point_count,
                                  .width = route.width};
    double chord_length = 0;
    for (size_t index = 0; index < path.point_count; index++) {
        add_marker(preview, path.points[index], path.width,
                   index < marked_count ? PREVIEW_SELECTED : PREVIEW_NEUTRAL);
        chord_length += index ? get_run(path.points[index - 1], path.points[index]) : 0;
    }
    const double segment_length = fmax(chord_length / MAX_PREVIEW_SEGMENTS, 1);
    path_measures measures = {};
    for (size_t index = 0; index + 1 < path.point_count; index++)
        add_ribbon(preview, &path, index,
                   (int)ceil(get_run(path.points[index], path.points[index + 1]) / segment_length),
                   index + 1 < marked_count ? PREVIEW_SELECTED : PREVIEW_NEUTRAL, &measures);
    const bool is_too_steep =
        path.kind != KARST_PATH_RIVER && measures.max_slope > MAX_WALKABLE_SLOPE;
    if (path.point_count > 1)
        preview_set_caption(preview, is_too_steep, "%s: %.0f cells, steepest %.0f°%s",
                            kind_titles[path.kind], measures.length, measures.max_slope,
                            is_too_steep ? ", too steep to walk" : "");
}

// ---- The descriptor ----

static void list_hints(const client *client, tool_hints *hints) {
    const int count = client->path.route.point_count;
    hints_add_action(hints, ACTION_PLACE, count ? "Next point" : "First point");
    if (count > 0)
        hints_add_action(hints, ACTION_BREAK, "Remove last point");
    if (count > 1)
        hints_add_action(hints, ACTION_CONFIRM, "Build it");
}

static bool is_bridge(const client *client) { return client->path.route.kind == KARST_PATH_BRIDGE; }

static bool is_block_bridge(const client *client) {
    return is_bridge(client) && client->path.uses_blocks;
}

static const tool_option kind_option = {OPTION_FIELDS(OPTION_CHOICE, "Kind", path.route.kind, int),
                                        .choices = kind_titles, .key = ACTION_ROTATE};
static const tool_option width_option = {NUMBER_OPTION("Width", path.route.width),
                                         .initial = 5,
                                         .min = KARST_MIN_PATH_WIDTH,
                                         .max = KARST_MAX_PATH_WIDTH,
                                         .key = ACTION_SMALLER,
                                         .uses_wheel = true};
static const tool_option elevation_option = {NUMBER_OPTION("Point height", path.elevation),
                                             .min = -32, .max = 32, .key = ACTION_WEAKER};
static const tool_option material_option = {MATERIAL_OPTION("Surface", path.route.material),
                                            .initial_name = "gravel", .key = ACTION_PREVIOUS};
static const tool_option layer_option = {TOGGLE_OPTION("Of blocks", path.uses_blocks),
                                         .initial = true, .key = ACTION_ON_BLOCKS,
                                         .is_visible = is_bridge};
static const tool_option block_option = {BLOCK_OPTION("Deck", path.route.block_name),
                                         .initial_name = "stone_brick",
                                         .is_visible = is_block_bridge};
static const tool_option railings_option = {TOGGLE_OPTION("Railings", path.route.has_railings),
                                            .initial = true, .is_visible = is_bridge};
static const tool_option piers_option = {TOGGLE_OPTION("Piers", path.route.has_piers),
                                         .initial = true, .is_visible = is_bridge};

const tool tool_path = {
    .name = "path",
    .title = "Path",
    .keywords = "spline curve road bridge tunnel river",
    .description =
        "Lays a road, a bridge, a tunnel or a river bed along a curve through your points.",
    .icon = "1,15 3,10 7,8 8,5 7,1; 8,15 9,12 13,9 13,5 11,1",
    .mode = MODE_SCULPT,
    .group = GROUP_LANDSCAPE,
    .number_key = 10,
    .options = {&kind_option, &width_option, &elevation_option, &material_option, &layer_option,
                &block_option, &railings_option, &piers_option},
    .cancel = discard_points,
    .press = handle_press,
    .draw = draw_path,
    .list_hints = list_hints,
};

// ---- Palette entries that start a path of one kind ----

static bool start_path(client *client, const tool *tool, karst_error *) {
    client->path.route.kind = (karst_path_kind)tool->variant;
    // Choosing the active tool again would discard its points.
    return client->tool == &tool_path || client_choose_tool(client, &tool_path);
}

#define PATH_ENTRY_FIELDS(kind)                                                                    \
    .mode = MODE_SCULPT, .group = GROUP_LANDSCAPE, .variant = (kind), .run = start_path

const tool tool_road = {
    .name = "road",
    .title = "Road",
    .keywords = "street trail track",
    .description = "A path that is level across, with cuttings and embankments.",
    .icon = "1,15 6,1; 15,15 10,1; 8,14 8,11; 8,8 8,6; 8,3 8,2",
    PATH_ENTRY_FIELDS(KARST_PATH_ROAD),
};

const tool tool_bridge = {
    .name = "bridge",
    .title = "Bridge",
    .keywords = "viaduct deck",
    .description = "A road that crosses gaps and water on a flat deck, with railings and piers.",
    .icon = "1,7 15,7; 1,3 15,3; 3,3 3,14; 13,3 13,14; 8,3 8,7; 3,13 5,10 8,9 11,10 13,13",
    PATH_ENTRY_FIELDS(KARST_PATH_BRIDGE),
};

const tool tool_tunnel = {
    .name = "tunnel",
    .title = "Tunnel",
    .keywords = "bore passage",
    .description = "A road that passes under the terrain, with a flat floor.",
    .icon = "1,14 15,14; 3,14 3,8 4.5,4.5 8,3 11.5,4.5 13,8 13,14",
    PATH_ENTRY_FIELDS(KARST_PATH_TUNNEL),
};

const tool tool_river = {
    .name = "river",
    .title = "River bed",
    .keywords = "stream channel canal ditch",
    .description = "A dry bed that descends all the way, for a stream to follow.",
    .icon = "1,5 3,5 5,12 8,13.5 11,12 13,5 15,5; 5.5,8.5 7,7.5 9,9 10.5,8",
    PATH_ENTRY_FIELDS(KARST_PATH_RIVER),
};
