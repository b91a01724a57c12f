// Validates and executes the records that a client sends.
#include "common/block_ids.h"
#include "common/failure.h"
#include "server/patch_events.h"
#include "server/state.h"
#include "sim/command_codec.h"
#include "sim/forms.h"
#include "sim/game_rules.h"
#include "sim/inventory_hook.h"

#include <stdlib.h>

enum {
    MAX_SMALL_RECORD_SIZE = 64 << 10, // of any record but a patch or a block type
    MAX_BLOCK_TYPE_SIZE = 1 << 20,
};

// A game sends about 100 records a second. A script waits for each reply.
constexpr double INPUT_RATE = 1000;
constexpr double HEADLESS_INPUT_RATE = 100'000;
constexpr double INPUT_BURST_SECONDS = 5;
constexpr double CHAT_RATE = 1;
constexpr double CHAT_BURST = 8;

// ---- Edits ----

typedef struct edit_scope {
    peer *peer;
    edit_check check;
    karst_progress previous_progress;
    bool was_synchronous;
} edit_scope;

static bool validate_change(void *context, const karst_change *change, karst_error *error) {
    edit_scope *scope = context;
    const server_hooks *hooks = &scope->peer->server->hooks;
    return rules_validate_change(&scope->check, change, error) &&
           (!hooks->validate_edit ||
            hooks->validate_edit(hooks->context, &scope->peer->info, change, error));
}

static bool report_progress(void *context, double) {
    server *server = context;
    if (server->is_yielding) // a move is reporting
        return true;
    server_yield(server);
    return server->executing->info.role == ROLE_ADMIN ||
           clock_get_seconds(server->clock) <= server->execution_deadline;
}

static void set_validator(const peer *peer, karst_validator validator) {
    karst_world *world = peer->server->world;
    karst_context *previous = karst_world_set_context(world, peer->info.player->context);
    karst_world_set_validator(world, validator);
    karst_world_set_context(world, previous);
}

// An ack follows the changes of its command, so no brush operation may be left in the background.
static void begin_edit(edit_scope *scope, peer *peer, bool has_reach) {
    server *server = peer->server;
    *scope = (edit_scope){
        peer,
        {.permissions = &peer->permissions, .player = has_reach ? peer->info.player : nullptr},
        karst_world_set_progress(server->world, (karst_progress){report_progress, server}),
        sim_set_synchronous(server->sim, true)};
    set_validator(peer, (karst_validator){validate_change, scope});
    server->executing = peer;
    server->execution_deadline = clock_get_seconds(server->clock) + server->limits.max_edit_seconds;
}

// Returns `ok`.
static bool end_edit(const edit_scope *scope, bool ok, karst_error *error) {
    server *server = scope->peer->server;
    server->executing = nullptr;
    set_validator(scope->peer, (karst_validator){});
    sim_set_synchronous(server->sim, scope->was_synchronous);
    karst_world_set_progress(server->world, scope->previous_progress);
    if (!ok && error->status == KARST_ERROR_CANCELLED)
        return failure(error, KARST_ERROR_LIMIT, "on this server, one edit may take at most %g s",
                       server->limits.max_edit_seconds);
    return ok;
}

// Moves that the server itself has delayed do not count against the player's rate.
static void prepare_move(peer *peer, const command *move) {
    player *player = peer->info.player;
    peer->figure.is_crouching = move->controls.crouch;
    if (peer->deferred_move_count == 0 ||
        player->next_move_tick <= sim_get_tick_count(peer->server->sim))
        return;
    peer->deferred_move_count--;
    player->next_move_tick--;
}

static bool execute_command(peer *peer, command *command, karst_error *error) {
    server *server = peer->server;
    command->author = peer->info.player->id;
    if (!rules_check_command(command, peer->info.role, error))
        return false;
    if (rules_is_client_side(command))
        return failure(error, KARST_ERROR_ARGUMENT, "a server does not execute command type %d",
                       command->type);
    // Where tools are allowed, the orbit camera gives a hand their reach.
    if (!sim_get_rules(server->sim)->tools &&
        !rules_check_hand_reach(command, peer->info.player, error))
        return false;
    if (command->type == COMMAND_MOVE)
        prepare_move(peer, command);
    if (!sim_describe_command(command->type).accesses_cells)
        return sim_execute_trusted(server->sim, command, error);
    edit_scope scope;
    begin_edit(&scope, peer, true);
    peer->figure.editing_until = server->tick + EDITING_TICKS;
    return end_edit(&scope, sim_execute_trusted(server->sim, command, error), error);
}

// A game's console and imports are free only where its player could enter creative mode anyway.
static bool is_patch_charged(const peer *peer, const record *record) {
    const bool may_be_free = peer->info.is_headless || sim_get_rules(peer->server->sim)->creative;
    return !peer->info.player->creative && (record->patch.is_charged || !may_be_free);
}

static bool check_scripting(const peer *peer, karst_error *error) {
    return rules_check_scripting(peer->info.role, sim_get_rules(peer->server->sim), error);
}

static bool apply_patch(peer *peer, const record *record, karst_error *error) {
    karst_world *world = peer->server->world;
    player *player = peer->info.player;
    karst_box bounds;
    cell_action action;
    if (!check_scripting(peer, error) ||
        !rules_check_patch(record->patch.bytes, &peer->permissions, &bounds, error) ||
        !ask_mods_about_patch(peer->server->sim, player, record->patch.bytes, bounds, &action,
                              error))
        return false;
    edit_scope scope;
    begin_edit(&scope, peer, !peer->info.is_headless);
    player_begin_edit(player);
    inventory_hook_install(player, is_patch_charged(peer, record));
    const bool ok =
        karst_history_set_name(world, record->patch.step_name, error) &&
        CALL_WITH_RECLAIM(world, karst_patch_apply(world, record->patch.bytes, error), error);
    karst_history_set_name(world, nullptr, nullptr);
    player_end_edit(player);
    if (!end_edit(&scope, ok, error))
        return false;
    notify_mods_of_cell(peer->server->sim, player, &action);
    return true;
}

// ---- Other numbered records ----

static bool relay_chat(peer *peer, const char *text, karst_error *error) {
    server *server = peer->server;
    if (token_bucket_charge(&peer->chat_rate, 0, CHAT_RATE, server->now) + 1 > CHAT_BURST)
        return failure(error, KARST_ERROR_LIMIT, "too many chat messages: wait a moment");
    peer->chat_rate.debt++;
    if (sim_allows_chat(server->sim, peer->info.player, text))
        server_send_chat(server, peer->info.name, text);
    return true;
}

static bool handle_request(peer *peer, const record *record, byte_buffer *reply,
                           karst_error *error) {
    const server_hooks *hooks = &peer->server->hooks;
    if (!hooks->handle_request)
        return failure(error, KARST_ERROR_ARGUMENT, "this server has no request '%s'",
                       record->request.name);
    edit_scope scope;
    begin_edit(&scope, peer, false);
    return end_edit(&scope,
                    hooks->handle_request(hooks->context, &peer->info, record->request.name,
                                          record->request.argument, reply, error),
                    error) &&
           (!reply->failed || failure(error, KARST_ERROR_MEMORY, "no memory for the reply"));
}

// `command` is the decoded payload of a RECORD_COMMAND.
static bool is_pose_command(const record *record, const command *command) {
    return record->type == RECORD_COMMAND && rules_changes_only_pose(command->type);
}

static bool dispatch_numbered(peer *peer, const record *input, command *command, byte_buffer *reply,
                              karst_error *error) {
    switch (input->type) {
    case RECORD_COMMAND:
        return execute_command(peer, command, error);
    case RECORD_PATCH:
        return apply_patch(peer, input, error);
    case RECORD_DEFINE_BLOCK:
        return check_scripting(peer, error) &&
               karst_block_type_add(peer->server->world, input->bytes, error);
    case RECORD_TAKE_PROP:
        return check_scripting(peer, error) &&
               player_take_prop(peer->info.player, input->block_name, error);
    case RECORD_SAY:
        return relay_chat(peer, input->chat.text, error);
    case RECORD_SAVE:
        *error = peer->save.error;
        return error->status == KARST_OK;
    default:
        return handle_request(peer, input, reply, error);
    }
}

static void execute_numbered(peer *peer, const record *input, command *command) {
    record result = {RECORD_RESULT, .result = {.sequence = peer->sequence + 1}};
    karst_error *error = &result.result.error;
    byte_buffer reply = {};
    const bool ok = dispatch_numbered(peer, input, command, &reply, error);
    const bool is_pose = is_pose_command(input, command);
    peer->sequence++;
    peer->has_new_state |= !is_pose;
    peer->server->metrics.executed_count++;
    peer->server->metrics.rejected_count += !ok;
    if (ok && input->type == RECORD_REQUEST) {
        *error = (karst_error){};
        result.result.reply = byte_buffer_get_bytes(&reply);
    }
    if (ok ? input->type == RECORD_REQUEST : !is_pose) // the ack corrects a rejected move
        peer_send(peer, &result);
    byte_buffer_free(&reply);
}

// ---- Dispatch ----

static bool accept_receipt(peer *peer, uint64_t consumed_size, karst_error *error) {
    if (consumed_size < peer->received_size || consumed_size > peer->channel.sent_size)
        return failure(error, KARST_ERROR_DATA, "a receipt is outside the stream");
    if (consumed_size > peer->received_size)
        peer->received_at = peer->server->now;
    peer->received_size = consumed_size;
    return true;
}

static void set_view(peer *peer, const record *record) {
    view view = record->view.value;
    if (view.distance > peer->server->limits.max_view)
        view.distance = peer->server->limits.max_view;
    interest_set_view(&peer->interest, view);
    peer->has_view = true;
    peer->view_serial = record->view.serial;
    peer->has_synced_nearby = peer->has_synced_all = false;
}

bool execute_unnumbered(peer *peer, const record *input, karst_error *error) {
    server *server = peer->server;
    if (input->type == RECORD_LOGIN && !peer->info.player)
        return session_begin(peer, &input->login, error);
    if (input->type == RECORD_RECEIPT)
        return accept_receipt(peer, input->consumed_size, error);
    if (input->type == RECORD_GET_DEFINITION && !peer->has_definition) {
        peer->has_definition = true;
        peer_send(peer, &(record){RECORD_DEFINITION, .bytes = peer->definition->bytes});
    } else if (input->type == RECORD_KNOWN_CHUNK && !peer->has_view) {
        streaming_set_known_version(peer, input->chunk.position, input->chunk.version);
    } else if (input->type == RECORD_RESEND) {
        server->metrics.resend_count++;
        streaming_set_known_version(peer, input->chunk.position, VERSION_UNKNOWN);
    } else if (input->type == RECORD_VIEW) {
        set_view(peer, input);
    } else if (input->type == RECORD_SUBSCRIBE) {
        streaming_subscribe(peer, input->box);
    } else if (input->type == RECORD_BRUSH) {
        peer->figure.brush = input->brush;
    } else {
        return failure(error, KARST_ERROR_DATA, "record type %d is unexpected", input->type);
    }
    return true;
}

static bool decode_command(const record *record, command *command, karst_error *error) {
    size_t consumed;
    return command_decode(record->bytes.data, record->bytes.size, command, &consumed, error) &&
           (consumed == record->bytes.size ||
            failure(error, KARST_ERROR_DATA, "a command has trailing bytes"));
}

static bool check_record(const peer *peer, const record *record, size_t size, command *command,
                         karst_error *error) {
    if (!peer->info.player && record->type != RECORD_LOGIN)
        return failure(error, KARST_ERROR_DATA, "the first record must be a login");
    const int max_size =
        record->type == RECORD_DEFINE_BLOCK ? MAX_BLOCK_TYPE_SIZE : MAX_SMALL_RECORD_SIZE;
    if (record->type != RECORD_PATCH && size > (size_t)max_size)
        return failure(error, KARST_ERROR_LIMIT, "record type %d exceeds %d bytes", record->type,
                       max_size);
    return record->type != RECORD_COMMAND || decode_command(record, command, error);
}

// Moves have a rate limit of their own, so they continue while a client's time is exhausted. Edits
// cannot execute during another edit.
static bool must_wait(const peer *peer, const record *record, const command *command) {
    if (peer->time_budget.debt > TIME_BURST_SECONDS && record->type != RECORD_RECEIPT &&
        record->type != RECORD_BRUSH && !is_pose_command(record, command))
        return true;
    if (!peer->server->is_yielding)
        return false;
    if (record->type == RECORD_COMMAND)
        return sim_describe_command(command->type).accesses_cells;
    if ((record->type == RECORD_SAY || record->type == RECORD_LOGIN) &&
        sim_describe_mod(peer->server->sim, 0, &(mod_status){})) // mods must see these
        return true;
    if (record->type == RECORD_LOGIN) // it could end the session of the edit's author
        return sim_find_player(peer->server->sim, record->login.name);
    return record_is_numbered(record->type) && record->type != RECORD_SAY &&
           record->type != RECORD_SAVE;
}

// The inbox may be reallocated while an edit yields, so the edit reads a copy.
static bool copy_payload(record *record, byte_buffer *copy, karst_error *error) {
    karst_bytes *payload = record->type == RECORD_PATCH     ? &record->patch.bytes
                           : record->type == RECORD_REQUEST ? &record->request.argument
                                                            : nullptr;
    if (!payload)
        return true;
    byte_buffer_append(copy, payload->data, payload->size);
    *payload = byte_buffer_get_bytes(copy);
    return !copy->failed ||
           failure(error, KARST_ERROR_MEMORY, "the server has no memory for the record");
}

static bool check_input_rate(peer *peer, const record *record, karst_error *error) {
    const double rate = peer->info.is_headless ? HEADLESS_INPUT_RATE : INPUT_RATE;
    return record->type == RECORD_KNOWN_CHUNK ||
           token_bucket_charge(&peer->input_rate, 1, rate, peer->server->now) <=
               rate * INPUT_BURST_SECONDS ||
           failure(error, KARST_ERROR_LIMIT, "the client is flooding: over %g records a second",
                   rate);
}

// Sets `is_done` if there is no record that can execute now.
static bool execute_next(peer *peer, bool *is_done, karst_error *error) {
    server *server = peer->server;
    record record;
    command command;
    command.type = COMMAND_TYPE_COUNT; // clearing all of it would cost 4 KiB for each record
    size_t size;
    if (!channel_peek(&peer->channel,
                      peer->info.role >= ROLE_BUILDER ? MAX_PATCH_SIZE : MAX_SMALL_RECORD_SIZE,
                      &record, &size, error) ||
        (size > 0 && !check_record(peer, &record, size, &command, error)))
        return false;
    *is_done = size == 0 || must_wait(peer, &record, &command) ||
               (record.type == RECORD_SAVE && !waiting_poll_save(peer));
    peer->is_waiting = *is_done && size > 0;
    if (*is_done)
        return true;
    const bool has_overtaken = waiting_can_overtake(record.type) && waiting_was_examined(peer);
    byte_buffer payload = {};
    bool ok = check_input_rate(peer, &record, error) && copy_payload(&record, &payload, error);
    channel_consume(&peer->channel, size);
    server->backlog_bytes -= size;
    if (ok && record_is_numbered(record.type))
        execute_numbered(peer, &record, &command);
    else if (ok && !has_overtaken)
        ok = execute_unnumbered(peer, &record, error);
    byte_buffer_free(&payload);
    return ok;
}

void execute_inbox(peer *peer) {
    server *server = peer->server;
    double time = clock_get_seconds(server->clock);
    bool is_done = peer == server->executing;
    token_bucket_charge(&peer->time_budget, 0, TIME_FRACTION, time);
    while (!is_done && !peer->is_dropped && channel_get_backlog(&peer->channel) > 0) {
        karst_error error;
        if (!execute_next(peer, &is_done, &error))
            peer_drop(peer, error.message);
        const double start = time;
        time = clock_get_seconds(server->clock);
        peer->time_budget.debt += time - start; // repaid by the next call
    }
    if (peer->is_waiting || peer == server->executing) {
        waiting_look_ahead(peer);
        peer->time_budget.debt += clock_get_seconds(server->clock) - time;
    }
}
