#include "client/build_tool.h"

#include "client/camera.h"
#include "client/digging.h"
#include "client/entity_target.h"
#include "client/symmetry_tool.h"
#include "client/tools.h"
#include "common/light.h"
#include "common/point_math.h"
#include "sim/block_placement.h"

constexpr double REPEAT_DELAY_SECONDS = 0.5;
constexpr double REPEAT_INTERVAL_SECONDS = 0.2;

// Returns the description of air unless the target is a block.
static const karst_block_info *describe_target(const client *client) {
    return karst_block_describe(
        client->world, client->target.kind == KARST_HIT_BLOCK ? client->target.block : KARST_AIR);
}

static bool is_interactive(const karst_block_info *info) {
    return info->is_usable || info->has_text;
}

// Crouching builds against such a block instead.
static bool is_target_interactive(const client *client) {
    return is_interactive(describe_target(client)) && !client->held[ACTION_CROUCH];
}

block_placement build_tool_get_placement(const client *client) {
    const karst_hit *hit = &client->target;
    bool on_plant = describe_target(client)->is_replaceable;
    const karst_cell cell = on_plant ? hit->cell : hit->place;
    const karst_cell ahead = cell_offset((karst_cell){}, camera_get_heading(client), 1);
    const karst_point offset = point_subtract(hit->at, cell_get_centre(cell));
    return (block_placement){.cell = cell,
                             .face = on_plant ? KARST_FACE_TOP : face_from_direction(hit->normal),
                             .heading = camera_get_heading(client),
                             .upper_half =
                                 hit->kind == KARST_HIT_BLOCK && hit->at.y - hit->place.y > 0.5,
                             .right_half = offset.z * ahead.x > offset.x * ahead.z};
}

bool build_tool_plan_preview(const client *client, karst_block_plan *plan) {
    const karst_block item = inventory_get_selected_block(&client->player->inventory);
    const karst_shape shape = block_get_shape(client->world, item);
    if (item == KARST_AIR || (shape == KARST_SHAPE_CUBE && !client->player->symmetry.kind) ||
        shape == KARST_SHAPE_WATER || client->target.kind == KARST_HIT_NOTHING ||
        is_target_interactive(client) ||
        !client_is_region_loaded(client, client->target.at, KARST_MAX_BLOCK_CELLS))
        return false;
    const block_placement placement = build_tool_get_placement(client);
    return placement_plan_item(client->world, item, &placement, plan, nullptr) &&
           player_add_symmetry(client->player, plan, nullptr) &&
           !placement_overlaps_body(client->world, plan, plan->own_count, &client->player->body);
}

static bool is_removable_water(const client *client, karst_cell cell) {
    karst_contents contents;
    return karst_get(client->world, cell, &contents, nullptr) &&
           player_can_remove_water(client->player, &contents);
}

// Rays pass through water, so this searches from the target back towards the eye.
static bool find_water_source(const client *client, karst_cell *source) {
    enum { SAMPLES_PER_CELL = 4 };
    const karst_hit *hit = &client->target;
    karst_block item = inventory_get_selected_block(&client->player->inventory);
    if (hit->kind == KARST_HIT_NOTHING || block_get_shape(client->world, item) != KARST_SHAPE_WATER)
        return false;
    *source = hit->place;
    for (int sample = 1; !is_removable_water(client, *source); sample++) {
        if (sample >= SAMPLES_PER_CELL * fmin(hit->distance, MAX_BUILD_DISTANCE))
            return false;
        *source = cell_from_point(
            point_add_scaled(hit->at, camera_get_aim(client), -(double)sample / SAMPLES_PER_CELL));
    }
    return true;
}

void build_tool_request_text(client *client, karst_cell cell) {
    client->build.has_text_request = true;
    client->build.text_cell = cell;
}

bool build_tool_pop_text_request(client *client, karst_cell *cell) {
    const bool has_request = client->build.has_text_request;
    client->build.has_text_request = false;
    *cell = client->build.text_cell;
    return has_request;
}

static bool holds_block(const client *client) {
    return inventory_get_selected_block(&client->player->inventory) != KARST_AIR;
}

static bool send_item_use(client *client, karst_error *error) {
    const karst_hit *hit = &client->target;
    command use = {.type = COMMAND_USE_ITEM, .aim = {}};
    if (hit->kind != KARST_HIT_NOTHING)
        use.aim = (typeof(use.aim)){hit->kind, hit->cell, hit->place, hit->at};
    return client->player->inventory.slot_count == 0 || client_try_send(client, &use, error);
}

// Succeeds without a command if `button` has nothing to act on.
static bool send_click(client *client, action button, karst_error *error) {
    const karst_hit *target = &client->target;
    karst_cell source;
    if (button == ACTION_BREAK && find_water_source(client, &source))
        return client_try_send(client, &(command){COMMAND_BREAK_BLOCK, .cell = source}, error);
    if (button == ACTION_BREAK && digging_start(client))
        return true;
    if (button == ACTION_PLACE && !holds_block(client) && !is_target_interactive(client))
        return send_item_use(client, error);
    if (target->kind == KARST_HIT_NOTHING)
        return true;
    const bool is_ground = target->kind == KARST_HIT_GROUND;
    if (button == ACTION_BREAK)
        return is_ground != client->build.is_digging ||
               client_try_send(client,
                               &(command){is_ground ? COMMAND_DIG_CELL : COMMAND_BREAK_BLOCK,
                                          .cell = target->cell},
                               error);
    if (!is_target_interactive(client))
        return client_try_send(
            client, &(command){COMMAND_PLACE_BLOCK, .placement = build_tool_get_placement(client)},
            error);
    if (describe_target(client)->is_usable)
        return client_try_send(client, &(command){COMMAND_USE_BLOCK, .cell = target->cell}, error);
    build_tool_request_text(client, target->cell);
    return true;
}

// Reports why a click on terrain that is out of range has no effect.
static void report_missed_click(client *client) {
    if (client->target.kind == KARST_HIT_NOTHING &&
        client_raycast(client, camera_get_position(client), camera_get_aim(client),
                       KARST_MAX_DETAIL)
                .kind != KARST_HIT_NOTHING)
        event_queue_push_message(&client->events, EVENT_REJECTED,
                                 "too far away: you reach %d cells", MAX_BUILD_DISTANCE);
}

// The use of a block or an item does not repeat, since it could hit whatever is behind its target.
static bool is_use(const client *client, action action) {
    return action == ACTION_PLACE &&
           (is_interactive(describe_target(client)) || !holds_block(client));
}

static bool handle_press(client *client, action action) {
    if (action != ACTION_BREAK && action != ACTION_PLACE)
        return false;
    if (entity_target_handle_click(client, action)) {
        client->build = (build_tool){};
        return true;
    }
    const bool is_using = is_use(client, action);
    client->build = (build_tool){action, is_using ? 0 : REPEAT_DELAY_SECONDS, .just_pressed = true,
                                 .is_digging = client->target.kind == KARST_HIT_GROUND};
    if (!is_using)
        report_missed_click(client);
    karst_error error;
    if (!send_click(client, action, &error))
        client_report_error(client, &error);
    return true;
}

// Repeats the action of a held button.
static void advance_repeat(client *client, double seconds) {
    build_tool *tool = &client->build;
    // In the frame of the press, `seconds` elapsed before the press.
    if (tool->just_pressed) {
        tool->just_pressed = false;
        return;
    }
    if (tool->repeat_timer <= 0 || client->digging.is_held || !client->held[tool->repeat_action])
        return;
    if ((tool->repeat_timer -= seconds) > 0)
        return;
    tool->repeat_timer = REPEAT_INTERVAL_SECONDS;
    if (is_use(client, tool->repeat_action))
        return;
    // An occupied cell (KARST_ERROR_ARGUMENT) is skipped silently. Other errors stop the repeat.
    karst_error error;
    if (!send_click(client, tool->repeat_action, &error) && error.status != KARST_ERROR_ARGUMENT) {
        tool->repeat_timer = 0;
        client_report_error(client, &error);
    }
}

static void stop_repeat(client *client) {
    client->build.repeat_timer = 0;
    digging_stop(client);
}

static void draw_placement(const client *client, preview *preview) {
    karst_block_plan plan;
    karst_light light;
    symmetry_draw_guides(client, preview);
    digging_draw_cracks(client, preview);
    if (!build_tool_plan_preview(client, &plan) ||
        !peek_cell(client->world, plan.cells->cell, &(karst_contents){}, &light))
        return;
    for (const karst_cell_block *part = plan.cells; part < plan.cells + plan.own_count; part++)
        preview_add_lit_block(preview, (preview_block){part->cell, part->block, 1, .light = light});
}

static void list_hints(const client *client, tool_hints *hints) {
    hints_add_action(hints, ACTION_BREAK, digging_is_timed(client) ? "Hold to dig" : "Break");
    hints_add_action(hints, ACTION_PLACE,
                     holds_block(client) && !is_target_interactive(client) ? "Place" : "Use");
}

const tool tool_place = {
    .name = "place",
    .title = "Place",
    .keywords = "build break hand single",
    .description = "Places and breaks one block at a time.",
    .icon = "8,1 14,4 14,12 8,15 2,12 2,4 8,1; 2,4 8,7 14,4; 8,7 8,15",
    .mode = MODE_BUILD,
    .group = GROUP_BUILD,
    .is_short_range = true,
    .outlines_target = true,
    .options = {&option_symmetry},
    .interrupt = stop_repeat,
    .press = handle_press,
    .run_tick = digging_run_tick,
    .update = advance_repeat,
    .draw = draw_placement,
    .list_hints = list_hints,
};
