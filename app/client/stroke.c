#include "client/stroke.h"

#include "client/brush.h"
#include "client/camera.h"
#include "client/controller.h"
#include "client/terrain_target.h"
#include "common/point_math.h"

#include <string.h>

// An exposure e gives a brush strength of 1 - exp(-e), so that exposures are additive. These rates
// apply at full strength.
static const double exposure_per_second = 6;
static const double exposure_per_radius =
    3; // for a drag in the air, or one too fast for operations to overlap
static const double click_seconds = 0.15;
static const double max_cells_per_frame = 32 * 32 * 32, max_op_seconds = 0.5;
static const double eye_clearance = 1.2;
static const double max_block_brush_speed = 2; // in radii per second

// The brush is stationary once its aim has stayed within `jitter_radii` for `stationary_seconds`.
static const double jitter_radii = 0.2, stationary_seconds = 0.3;
static const double lookahead_radii = 1.25;

// A brush that moves the surface has a strength proportional to its exposure. Its operations are
// stronger and fewer than the others', because each result is rounded to a density or to a block.
static const double displacement_per_exposure = 0.2, min_cells_per_exposure = 0.25;
static const double displacement_seconds = 5 * TICK_SECONDS, block_displacement_seconds = 0.25;

static bool moves_surface(const sculpt_tool *sculpt) { return sculpt->tool >= TOOL_RAISE; }

// Returns the seconds between operations, which grow with the radius to bound their cost.
static double get_op_interval(const sculpt_tool *sculpt) {
    const double interval = TICK_SECONDS * ceil(1 + sculpt->radius / 8);
    if (!moves_surface(sculpt))
        return interval;
    return fmax(interval,
                sculpt->stroke.on_blocks ? block_displacement_seconds : displacement_seconds);
}

static karst_brush_mode get_brush_mode(const sculpt_tool *sculpt) {
    switch (sculpt->tool) {
    case TOOL_SMOOTH:
        return KARST_BRUSH_SMOOTH;
    case TOOL_FLATTEN:
        return KARST_BRUSH_FLATTEN;
    case TOOL_PAINT:
        return KARST_BRUSH_PAINT;
    case TOOL_RAISE:
        return sculpt->stroke.button == ACTION_PLACE ? KARST_BRUSH_RAISE : KARST_BRUSH_LOWER;
    case TOOL_ROUGHEN:
        return KARST_BRUSH_ROUGHEN;
    case TOOL_ERODE:
        return KARST_BRUSH_ERODE;
    default:
        return sculpt->stroke.button == ACTION_PLACE ? KARST_BRUSH_ADD : KARST_BRUSH_REMOVE;
    }
}

static karst_point project_onto_plane(const stroke *stroke, karst_point point) {
    double height =
        point_dot_product(point_subtract(point, stroke->plane_origin), stroke->plane_normal);
    return point_add_scaled(point, stroke->plane_normal, -height);
}

// An additive brush keeps `eye_clearance` from the camera.
static karst_point compute_brush_position(const client *client) {
    const sculpt_tool *sculpt = &client->sculpt;
    double min_distance = get_brush_mode(sculpt) == KARST_BRUSH_ADD
                              ? brush_get_bounding_radius(sculpt) + eye_clearance
                              : 0;
    karst_point position = point_add_scaled(camera_get_position(client), sculpt->stroke.aim,
                                            fmax(sculpt->stroke.distance, min_distance));
    position.y += sculpt->stroke.height_offset;
    return position;
}

static double compute_strength(const sculpt_tool *sculpt, double exposure) {
    if (moves_surface(sculpt) && sculpt->stroke.on_blocks) // at least one cell at the centre
        return fmin(3 / sculpt->radius + 0.3 * sculpt->strength, 1);
    if (moves_surface(sculpt))
        return fmin(exposure * sculpt->strength *
                        (displacement_per_exposure + 2 * min_cells_per_exposure / sculpt->radius),
                    1);
    // Blocks and paint have no partial strength.
    return sculpt->stroke.on_blocks || sculpt->tool == TOOL_PAINT
               ? 1
               : 1 - exp(-exposure * sculpt->strength);
}

static void send_brush_op(client *client, double exposure) {
    karst_point to = compute_brush_position(client);
    sculpt_tool *sculpt = &client->sculpt;
    stroke *stroke = &sculpt->stroke;
    karst_brush brush = {.mode = get_brush_mode(sculpt), .at = stroke->position};
    stroke->position = to;
    stroke->cells_this_frame += pow(2 * sculpt->radius, 3);
    if (brush.mode == KARST_BRUSH_FLATTEN) {
        brush.at = project_onto_plane(stroke, brush.at);
        brush.normal = stroke->plane_normal;
        to = project_onto_plane(stroke, to);
    }
    brush.sweep = point_subtract(to, brush.at);
    brush.strength = compute_strength(sculpt, exposure);
    if (!brush_send_op(client, brush))
        stroke_end(client);
}

static bool is_aimed_at_block_terrain(const client *client) {
    return client->target.kind == KARST_HIT_BLOCK &&
           strcmp(karst_block_describe(client->world, client->target.block)->category, "terrain") ==
               0;
}

// Digging takes the layer under the crosshair. A plant stands for the layer that it grows on.
static bool choose_block_layer(const client *client, action button) {
    const karst_hit *target = &client->target;
    if (moves_surface(&client->sculpt))
        return client->sculpt.on_blocks || is_aimed_at_block_terrain(client);
    if (client->sculpt.tool != TOOL_SHAPE || button != ACTION_BREAK ||
        target->kind == KARST_HIT_NOTHING)
        return client->sculpt.on_blocks;
    karst_contents below;
    if (target->kind == KARST_HIT_BLOCK &&
        karst_block_describe(client->world, target->block)->is_replaceable &&
        karst_get(client->world, cell_offset(target->cell, KARST_FACE_BOTTOM, 1), &below, nullptr))
        return client->sculpt.on_blocks || !below.buried;
    return target->kind == KARST_HIT_BLOCK;
}

void stroke_begin(client *client, action button) {
    stroke_end(client);
    karst_point at;
    if (!brush_get_position(client, &at) ||
        !client_send(client, &(command){.type = COMMAND_BEGIN_STROKE}))
        return;
    bool in_air = client->target.kind == KARST_HIT_NOTHING;
    bool uses_tangent_plane = button == ACTION_PLACE && !in_air;
    client->sculpt.stroke = (stroke){
        .active = true,
        .button = button,
        .aim = camera_get_aim(client),
        .stationary_aim = camera_get_aim(client),
        .distance = point_get_distance(at, camera_get_position(client)),
        .on_blocks = choose_block_layer(client, button),
        .in_air = in_air,
        .plane_origin = at,
        .plane_normal = uses_tangent_plane ? client->target.normal : (karst_point){.y = 1},
    };
    client->sculpt.stroke.position = compute_brush_position(client);
    send_brush_op(client, exposure_per_second * click_seconds + (in_air ? exposure_per_radius : 0));
}

void stroke_end(client *client) {
    if (client->sculpt.stroke.active)
        client_send(client, &(command){.type = COMMAND_END_STROKE});
    client->sculpt.stroke.active = false;
}

// Returns the terrain's depth along `direction` minus the brush's, or 0 if the terrain is over
// three radii deeper. Past a cliff edge the brush thus keeps its depth: a bridge can cross open
// air, and a tunnel that breaks through does not edit what is behind.
static double measure_depth_offset(client *client, karst_point direction) {
    stroke *stroke = &client->sculpt.stroke;
    double max_distance = stroke->distance + 3 * client->sculpt.radius + 1;
    karst_hit hit = client_raycast(client, camera_get_position(client), direction, max_distance);
    stroke->in_air = hit.kind == KARST_HIT_NOTHING;
    return stroke->in_air ? 0 : hit.distance - stroke->distance;
}

// A moving brush samples the terrain ahead of itself, since tracking its own additions would move
// it towards the camera. Substeps distinguish a fast drag over a plain from one over an edge.
static void track_terrain(client *client, karst_point aim, double radii_dragged) {
    enum { MAX_STEP_COUNT = 64 };
    stroke *stroke = &client->sculpt.stroke;
    int steps = (int)fmin(ceil(radii_dragged * 4), MAX_STEP_COUNT);
    double lead = client->sculpt.tool == TOOL_SHAPE ? lookahead_radii / radii_dragged : 0;
    for (int step = 1; step <= steps; step++) {
        karst_point probe = point_lerp(stroke->aim, aim, (double)step / steps + lead);
        stroke->distance += measure_depth_offset(client, probe) / (1 + lead * steps);
    }
}

// A stationary brush follows the surface that it edits along `aim`.
static void track_edited_surface(client *client, karst_point aim, double seconds) {
    sculpt_tool *sculpt = &client->sculpt;
    double max_change = max_block_brush_speed * sculpt->radius * sculpt->strength * seconds;
    double change = measure_depth_offset(client, aim);
    // A block brush moves the surface by its whole radius at once, so its speed is limited.
    sculpt->stroke.distance +=
        sculpt->stroke.on_blocks ? clamp_double(change, -max_change, max_change) : change;
}

// A raising brush follows the surface vertically, or a hill would grow towards the camera. It stays
// halfway between the old surface and the new, so that the flanks keep rising with the top.
static void track_surface_height(client *client) {
    const double radius = client->sculpt.radius;
    double *offset = &client->sculpt.stroke.height_offset;
    karst_point start = compute_brush_position(client);
    start.y += *offset + radius;
    const karst_hit hit = terrain_raycast(client, start, (karst_point){.y = -1}, 2 * radius, false);
    if (hit.kind != KARST_HIT_NOTHING && hit.distance > 0)
        *offset += (radius - hit.distance) / 2;
}

static double measure_drag_in_radii(const sculpt_tool *sculpt, karst_point aim,
                                    karst_point other_aim) {
    return point_get_distance(aim, other_aim) * sculpt->stroke.distance / sculpt->radius;
}

static void continue_stroke(client *client) {
    sculpt_tool *sculpt = &client->sculpt;
    stroke *stroke = &sculpt->stroke;
    double seconds = stroke->seconds_since_op;
    karst_point aim = camera_get_aim(client);
    double radii_dragged = measure_drag_in_radii(sculpt, aim, stroke->aim);
    stroke->stationary_timer -= seconds;
    if (measure_drag_in_radii(sculpt, aim, stroke->stationary_aim) > jitter_radii) {
        stroke->stationary_aim = aim;
        stroke->stationary_timer = stationary_seconds;
        stroke->height_offset = 0;
    }
    if (stroke->stationary_timer <= 0 && sculpt->tool == TOOL_RAISE)
        track_surface_height(client);
    else if (stroke->stationary_timer <= 0)
        track_edited_surface(client, aim, seconds);
    else if (radii_dragged > 0)
        track_terrain(client, aim, radii_dragged);
    stroke->aim = aim;
    stroke->seconds_since_op = 0;

    double exposure = exposure_per_second * seconds;
    if (stroke->in_air || radii_dragged > 0.5)
        exposure += exposure_per_radius * fmin(radii_dragged, 1);
    send_brush_op(client, exposure);
}

// If nothing is streaming, the chunks would never arrive, so the brush operation loads them.
static bool is_waiting_for_chunks(const client *client) {
    return client->is_streaming && !client_is_region_loaded(client, compute_brush_position(client),
                                                            client->sculpt.radius + 2);
}

void stroke_end_frame(client *client) { client->sculpt.stroke.cells_this_frame = 0; }

// A delayed operation is merged with the next. Otherwise slow operations would lengthen frames,
// which would then need still more operations.
void stroke_run_tick(client *client) {
    stroke *stroke = &client->sculpt.stroke;
    if (!stroke->active)
        return;
    stroke->seconds_since_op = fmin(stroke->seconds_since_op + TICK_SECONDS, max_op_seconds);
    if (stroke->seconds_since_op < get_op_interval(&client->sculpt) - 1e-9 ||
        stroke->cells_this_frame >= max_cells_per_frame || is_waiting_for_chunks(client) ||
        sim_has_pending_brush_ops(client->sim))
        return;
    continue_stroke(client);
}

void stroke_release_button(client *client) {
    stroke *stroke = &client->sculpt.stroke;
    if (stroke->active && point_get_distance(camera_get_aim(client), stroke->aim) > 0) {
        stroke->seconds_since_op = TICK_SECONDS;
        continue_stroke(client);
    }
    stroke_end(client);
}
