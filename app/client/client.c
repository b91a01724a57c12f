#include "client/client.h"

#include "client/build_tool.h"
#include "client/camera.h"
#include "client/clipboard_file.h"
#include "client/controller.h"
#include "client/paste_tool.h"
#include "client/photo_mode.h"
#include "common/failure.h"
#include "common/point_math.h"
#include "sim/game_rules.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Time beyond this is dropped, so that a stall is not followed by a long catch-up.
constexpr double MAX_FRAME_SECONDS = 0.5;
constexpr int MAX_HISTORY_STEPS_PER_FRAME = 8;

static_assert(PIN_COUNT - SLOT_KEY_COUNT == 0, "each number key has a pin");

static void queue_world_event(client *client, client_event_type type, const sim_event *event) {
    const char *sound_set = karst_block_describe(client->world, event->block)->sounds;
    event_queue_push(&client->events,
                     (client_event){type, event->position, event->block,
                                    .sound_set = event->is_further_cell ? nullptr : sound_set});
}

static void queue_effect(client *client, const sim_effect *effect) {
    if (sim_effect_reaches(effect, client->player->body.feet))
        event_queue_push(&client->events, (client_event){EVENT_EFFECT, .effect = *effect});
}

// Edits are shown whoever made them. The other events concern only their author.
static void handle_sim_event(void *context, const sim_event *event) {
    static const client_event_type types[] = {[SIM_EVENT_BLOCK_PLACED] = EVENT_BLOCK_PLACED,
                                              [SIM_EVENT_BLOCK_BROKEN] = EVENT_BLOCK_BROKEN,
                                              [SIM_EVENT_BLOCK_USED] = EVENT_BLOCK_USED,
                                              [SIM_EVENT_REGION_EDITED] = EVENT_REGION_EDITED,
                                              [SIM_EVENT_UNDONE] = EVENT_UNDONE,
                                              [SIM_EVENT_REDONE] = EVENT_REDONE};
    client *client = context;
    bool is_recipient = event->author == client->player->id || event->author == AUTHOR_HOST;
    if (is_recipient && event->type == SIM_EVENT_BLOCK_PLACED &&
        karst_block_describe(client->world, event->block)->has_text)
        build_tool_request_text(client, cell_from_point(event->position));
    client->clipboard_file.is_stale |= is_recipient && event->type == SIM_EVENT_CLIPBOARD_CHANGED;
    if (event->type <= SIM_EVENT_REGION_EDITED)
        queue_world_event(client, types[event->type], event);
    else if (!is_recipient)
        return;
    else if (event->type == SIM_EVENT_CLIPBOARD_CHANGED)
        clip_preview_build(&client->paste.preview, client->world, client->player->clipboard.clip);
    else if (event->type == SIM_EVENT_EFFECT)
        queue_effect(client, &event->effect);
    else if (event->type == SIM_EVENT_ERROR)
        client_report_error(client, &event->error);
    else
        event_queue_push_message(&client->events, types[event->type], "%s “%s”",
                                 event->type == SIM_EVENT_UNDONE ? "Undid" : "Redid",
                                 *event->step.name ? event->step.name : "Unnamed step");
}

bool client_open(client **opened, sim *sim, const char *name, karst_error *error) {
    command join = {.type = COMMAND_JOIN};
    if (strlen(name) >= sizeof join.player_name)
        return failure(error, KARST_ERROR_LIMIT, "a player's name has at most %zu bytes",
                       sizeof join.player_name - 1);
    memcpy(join.player_name, name, strlen(name) + 1);
    client *client = calloc(1, sizeof *client);
    if (!client)
        return failure(error, KARST_ERROR_MEMORY, "no memory for the client");
    if (!sim_execute(sim, &join, error)) {
        free(client);
        return false;
    }
    client->sim = sim;
    client->world = sim_get_world(sim);
    client->player = sim_find_player(sim, name);
    client->listener = (sim_listener){handle_sim_event, .context = client};
    sim_add_listener(sim, &client->listener);
    tools_initialize(client);
    controller_reset_after_teleport(client);
    *opened = client;
    return true;
}

bool client_close(client *client, karst_error *error) {
    if (!client)
        return true;
    tools_close(client);
    clipboard_file_update(client, true);
    sim_remove_listener(client->sim, &client->listener);
    bool saved =
        sim_execute(client->sim, &(command){COMMAND_LEAVE, .player = client->player->id}, error);
    free(client);
    return saved;
}

static karst_hit raycast_from_camera(const client *client, double max_distance) {
    return client_raycast(client, camera_get_position(client), camera_get_aim(client),
                          max_distance);
}

void client_update_target(client *client) {
    const bool is_short_range = client->tool->is_short_range &&
                                !(client->camera.orbiting && sim_get_rules(client->sim)->tools);
    client->target =
        raycast_from_camera(client, is_short_range ? MAX_BUILD_DISTANCE : KARST_MAX_DETAIL);
}

static void send_selection(client *client, command *command) {
    if (client_send(client, command))
        event_queue_push(&client->events, (client_event){.type = EVENT_SELECTION_CHANGED});
}

static void select_slot(client *client, int slot) {
    send_selection(client, &(command){COMMAND_SELECT_SLOT, .slot = (uint16_t)slot});
}

static void cycle_slot(client *client, int offset) {
    if (client->player->inventory.slot_count > 0)
        select_slot(client, inventory_get_relative_slot(&client->player->inventory, offset));
}

// A foreign block is selected as its stand-in.
static const char *get_native_name(const karst_world *world, item_id item) {
    return item_get_block(item) ? block_get_native_name(world, item_get_block(item))
                                : item_get_name(world, item);
}

void client_select_item(client *client, item_id item) {
    command command = {.type = COMMAND_SELECT_BLOCK};
    snprintf(command.block_name, sizeof command.block_name, "%s",
             get_native_name(client->world, item));
    send_selection(client, &command);
}

void client_set_mode(client *client, tool_mode mode) {
    client_choose_tool(client,
                       mode == MODE_SCULPT ? client->last_sculpt_tool : tools_get_default(mode));
}

bool client_import_file(client *client, const char *path, karst_error *error) {
    return client_import_with_options(client, path, (import_options){}, error);
}

bool client_import_with_options(client *client, const char *path, import_options options,
                                karst_error *error) {
    if (!paste_tool_import_file(client, path, options, error))
        return false;
    client_choose_tool(client, &tool_paste);
    return true;
}

bool client_define_prop(client *client, const char *path, karst_error *error) {
    if (!client_try_send_path(client, &(command){.type = COMMAND_DEFINE_PROP}, path, error))
        return false;
    client_set_mode(client, MODE_BUILD);
    event_queue_push_message(&client->events, EVENT_RESULT, "The prop '%s' is in your hand",
                             player_get_selected_name(client->player));
    return true;
}

void client_toggle_pin(client *client, int index, item_id item) {
    const char *name = get_native_name(client->world, item);
    item_id pinned;
    const bool unpins =
        item_find(client->world, name, &pinned, nullptr) && pinned == client->player->pins[index];
    command command = {COMMAND_PIN_BLOCK, .pin.index = (uint8_t)index};
    if (!unpins)
        snprintf(command.pin.block_name, sizeof command.pin.block_name, "%s", name);
    char title[BLOCK_NAME_SIZE];
    item_format_title(client->world, item, title);
    if (client_send(client, &command))
        event_queue_push_message(&client->events, EVENT_RESULT,
                                 unpins ? "Unpinned %s" : "Pinned %s", title);
}

// Handles a number key that chooses no tool.
static void handle_slot_action(client *client, action action) {
    const player *player = client->player;
    int slot = (int)action - ACTION_SLOT;
    if (slot >= 0 && player->pins[slot] != KARST_AIR)
        client_select_item(client, player->pins[slot]);
    else if (client->mode == MODE_BUILD && slot >= 0 && slot < player->inventory.slot_count)
        select_slot(client, slot);
}

static void pick_target(client *client) {
    if (client->camera.orbiting) // ACTION_PICK rotates the orbit camera
        return;
    if (client->target.kind == KARST_HIT_BLOCK)
        client_select_item(client, client->target.block);
    else if (client->target.kind == KARST_HIT_GROUND)
        client->sculpt.material = client->target.material;
}

static void teleport_to_target(client *client) {
    karst_hit hit = raycast_from_camera(client, KARST_MAX_DETAIL);
    if (hit.kind == KARST_HIT_NOTHING)
        event_queue_push_message(&client->events, EVENT_REJECTED,
                                 "point at the land that you want to go to");
    else
        controller_teleport_player(
            client, point_add_scaled(hit.at, hit.normal, hit.normal.y < -0.5 ? 2 : 0.5));
}

// Sends at most `max_count` of them. A rejection discards the rest.
static void send_history_steps(client *client, int max_count) {
    for (; max_count > 0 && client->pending_history_steps; max_count--) {
        const bool is_undo = client->pending_history_steps < 0;
        client->pending_history_steps += is_undo ? 1 : -1;
        if (!client_send(client, &(command){.type = is_undo ? COMMAND_UNDO : COMMAND_REDO}))
            client->pending_history_steps = 0;
    }
}

// The step is deferred while it would block the frame on a brush operation.
static void request_history_step(client *client, int step) {
    tools_interrupt(client);
    client->pending_history_steps = step;
    if (!sim_has_pending_brush_ops(client->sim))
        send_history_steps(client, 1);
}

void client_move_in_history(client *client, int offset) {
    tools_interrupt(client);
    client->pending_history_steps += offset;
}

static void show_notice(client *client, const char *text) {
    event_queue_push_message(&client->events, EVENT_NOTICE, "%s", text);
}

// Returns false if the tools must handle `action`.
static bool handle_global_action(client *client, action action) {
    const player *player = client->player;
    switch (action) {
    case ACTION_FLY:
        if (client_send(client, &(command){COMMAND_SET_FLYING, .enabled = !player->flying}))
            show_notice(client, player->flying ? "Flying" : "Walking");
        break;
    case ACTION_CREATIVE:
        tools_interrupt(client);
        if (client_send(client, &(command){COMMAND_SET_CREATIVE, .enabled = !player->creative}))
            show_notice(client,
                        player->creative ? "Creative: endless blocks" : "Blocks are counted");
        break;
    case ACTION_LIGHT:
        client->hand_light = !client->hand_light;
        show_notice(client, client->hand_light ? "Hand light on" : "Hand light off");
        break;
    case ACTION_DROP:
        client_send(client, &(command){COMMAND_DROP_ITEM, .enabled = client->held[ACTION_SPRINT]});
        break;
    case ACTION_SWITCH_MODE:
        client_set_mode(client, client->mode == MODE_BUILD ? MODE_SCULPT : MODE_BUILD);
        break;
    case ACTION_SELECT_MODE:
        client_set_mode(client, client->mode == MODE_SELECT ? MODE_BUILD : MODE_SELECT);
        break;
    case ACTION_UNDO:
    case ACTION_REDO:
        request_history_step(client, action == ACTION_UNDO ? -1 : 1);
        break;
    case ACTION_ORBIT:
        tools_interrupt(client);
        if (client->camera.orbiting || sim_get_rules(client->sim)->tools)
            camera_toggle_orbit(client);
        else
            event_queue_push_message(&client->events, EVENT_REJECTED,
                                     "this game has no orbit camera");
        break;
    case ACTION_TELEPORT:
        tools_interrupt(client);
        teleport_to_target(client);
        break;
    case ACTION_GO_HOME:
        tools_interrupt(client);
        controller_teleport_player(client, player->home);
        break;
    case ACTION_SET_HOME:
        if (client_send(client, &(command){.type = COMMAND_SET_HOME}))
            show_notice(client, "Home is here now");
        break;
    default:
        if (action < ACTION_SLOT || !client->held[ACTION_PIN])
            return false;
        client_toggle_pin(client, (int)action - ACTION_SLOT,
                          inventory_get_selected(&player->inventory).item);
    }
    return true;
}

static void handle_carousel_action(client *client, action action) {
    if (action == ACTION_PICK)
        pick_target(client);
    else if (action == ACTION_PREVIOUS || action == ACTION_NEXT)
        cycle_slot(client, action == ACTION_NEXT ? 1 : -1);
    else
        handle_slot_action(client, action);
}

void client_press_action(client *client, action action) {
    client->held[action] = client->tapped[action] = true;
    if (client->photo.is_active) {
        photo_mode_handle_action(&client->photo, action);
        return;
    }
    send_history_steps(client, KARST_UNDO_STEPS); // `action` may be an edit, which must follow them
    client_update_target(client);
    if (!handle_global_action(client, action) && !tools_handle_action(client, action))
        handle_carousel_action(client, action);
}

void client_release_action(client *client, action action) {
    if (!client->held[action])
        return;
    client->held[action] = false;
    client_update_target(client);
    if (client->tool->release && !client->photo.is_active)
        client->tool->release(client, action);
}

void client_tap_action(client *client, action action) {
    client_press_action(client, action);
    client_release_action(client, action);
}

void client_release_all_actions(client *client) {
    tools_interrupt(client);
    for (action action = 0; action < ACTION_COUNT; action++)
        client_release_action(client, action);
    client->stick_right = client->stick_forward = 0;
}

void client_scroll_wheel(client *client, int notches) {
    if (client->photo.is_active)
        photo_mode_apply_zoom(&client->photo, notches);
    else if (client->camera.orbiting && client->held[ACTION_SPRINT])
        camera_apply_zoom(client, notches);
    else if (!tools_handle_wheel(client, notches))
        cycle_slot(client, -notches);
}

static double read_axis(const client *client, action negative, action positive) {
    return (client->held[positive] || client->tapped[positive]) -
           (client->held[negative] || client->tapped[negative]);
}

static void run_player_tick(client *client, karst_point movement) {
    if (client->camera.orbiting)
        camera_apply_movement(client, movement, TICK_SECONDS);
    controller_run_tick(client, client->camera.orbiting ? (karst_point){} : movement);
    if (client->tool->run_tick)
        client->tool->run_tick(client);
}

static void run_tick(client *client, bool catching_up) {
    karst_point movement = {read_axis(client, ACTION_LEFT, ACTION_RIGHT) + client->stick_right,
                            read_axis(client, ACTION_CROUCH, ACTION_JUMP),
                            read_axis(client, ACTION_BACK, ACTION_FORWARD) + client->stick_forward};
    memset(client->tapped, 0, sizeof client->tapped);
    client->ticks_until_hit -= client->ticks_until_hit > 0;
    (client->photo.is_active ? photo_mode_run_tick : run_player_tick)(client, movement);
    karst_error error;
    if (player_is_local(client->player) &&
        !sim_execute(client->sim, &(command){COMMAND_TICK, .catching_up = catching_up}, &error))
        client_report_error(client, &error);
}

void client_advance_frame(client *client, double seconds) {
    seconds = fmin(seconds, MAX_FRAME_SECONDS);
    client->preview.is_visible = false;
    double accumulated = client->tick_accumulator + seconds;
    client->tick_accumulator = 0; // ticks see the uninterpolated eye, at any frame rate
    int tick_count = (int)(accumulated / TICK_SECONDS + 1e-6);
    if (!sim_has_pending_brush_ops(client->sim))
        send_history_steps(client, MAX_HISTORY_STEPS_PER_FRAME);
    for (int i = 0; i < tick_count; i++)
        run_tick(client, i + 1 < tick_count);
    client->tick_accumulator = fmax(accumulated - tick_count * TICK_SECONDS, 0);

    clipboard_file_update(client, false);
    if (client->photo.is_active)
        return;
    client_update_target(client);
    tools_update(client, seconds);
}
