// Executes the player's commands ahead of the server, and reconciles the player with its acks.
#include "common/failure.h"
#include "common/point_math.h"
#include "remote/state.h"
#include "sim/command_codec.h"

#include <stdio.h>

// About 10 s of play. Beyond it the player stands still, as when reconnecting.
enum { MAX_PENDING_COUNT = 1500 };

constexpr double ROUND_TRIP_SMOOTHING = 0.1;

// ---- Sending ----

static void queue_record(remote *remote, record *record, bool is_pose) {
    byte_buffer *bytes = &remote->pending_bytes;
    const size_t start = bytes->size;
    record_encode(bytes, record);
    if (bytes->failed || !array_reserve(&remote->pending, remote->pending.count + 1)) {
        uplink_close(&remote->uplink,
                     &(karst_error){KARST_ERROR_MEMORY, "no memory to send a command"});
        return;
    }
    remote->pending.items[remote->pending.count++] =
        (pending_record){bytes->size - start, is_pose, record->type == RECORD_REQUEST,
                         motion_from_player(remote->player), clock_get_seconds(remote->desc.clock)};
    if (remote->phase == PHASE_STREAMING)
        byte_buffer_append(&remote->uplink.channel.outbox, bytes->bytes + start,
                           bytes->size - start);
    remote->has_urgent_output |= !is_pose;
}

void prediction_send(remote *remote, record *record) { queue_record(remote, record, false); }

static void send_command(remote *remote, const command *command) {
    uint8_t bytes[COMMAND_MAX_ENCODED_SIZE];
    queue_record(remote,
                 &(record){RECORD_COMMAND, .bytes = {bytes, command_encode(command, bytes)}},
                 rules_changes_only_pose(command->type));
}

// A mouse turns the view many times in a tick, so only the latest direction is sent.
static void send_look(remote *remote) {
    if (remote->has_unsent_look)
        send_command(
            remote, &(command){COMMAND_LOOK, .look = {remote->player->yaw, remote->player->pitch}});
    remote->has_unsent_look = false;
}

void prediction_send_pose(remote *remote) {
    if (!prediction_check_ready(remote, nullptr))
        return;
    send_look(remote);
    brush_pose brush = remote->brush;
    const brush_pose *sent = &remote->sent_brush;
    brush.centre = point_subtract(brush.centre, remote->player->body.feet);
    if (brush.is_visible == sent->is_visible &&
        (!brush.is_visible ||
         (brush.mode == sent->mode && brush.shape == sent->shape && brush.radius == sent->radius &&
          point_get_distance(brush.centre, sent->centre) == 0)))
        return;
    remote->sent_brush = brush;
    channel_send(&remote->uplink.channel, &(record){RECORD_BRUSH, .brush = brush});
}

void prediction_send_block_types(remote *remote) {
    karst_world *world = remote->replica.world;
    for (; remote->shared_type_count < karst_block_type_count(world); remote->shared_type_count++) {
        record type = {.type = RECORD_DEFINE_BLOCK};
        if (remote->info.permissions.role >= ROLE_BUILDER &&
            karst_block_type_encode(world, remote->shared_type_count, &type.bytes, nullptr))
            prediction_send(remote, &type);
        karst_bytes_free(type.bytes);
    }
}

static void send_prop(remote *remote) {
    record record = {.type = RECORD_TAKE_PROP};
    snprintf(record.block_name, sizeof record.block_name, "%s",
             player_get_selected_name(remote->player));
    prediction_send(remote, &record);
}

static void send_patch(remote *remote, bool is_charged) {
    record record = {RECORD_PATCH,
                     .patch = {is_charged, .bytes = byte_buffer_get_bytes(&remote->unsent_patch)}};
    memcpy(record.patch.step_name, remote->unsent_step_name, sizeof record.patch.step_name);
    remote->replica.lacks_memory |= remote->unsent_patch.failed;
    if (record.patch.bytes.size > MAX_PATCH_SIZE - sizeof record.patch) {
        // An empty patch takes its sequence number, and so its ack rolls the edit back.
        record.patch.bytes.size = 0;
        karst_error error;
        describe_failure(&error, KARST_ERROR_LIMIT,
                         "on a server, one edit may encode to at most %d MiB",
                         MAX_PATCH_SIZE >> 20);
        prediction_report_rejection(remote, &error);
    }
    prediction_send(remote, &record);
    byte_buffer_clear(&remote->unsent_patch);
}

void prediction_report_rejection(remote *remote, const karst_error *error) {
    if (remote->rejection.status == KARST_OK)
        remote->rejection = *error;
    sim_emit_event(remote->sim, &(sim_event){SIM_EVENT_ERROR, remote->player->id, .error = *error});
}

// A background brush operation commits after its command was sent. Its prediction ends with the
// latest record, which is no earlier than that command.
static uint64_t handle_change(void *context, const karst_change *change, karst_bytes patch) {
    remote *remote = context;
    const bool is_direct = !change->author || strcmp(change->author, remote->player->name) != 0;
    const bool is_client_side = remote->executing && rules_is_client_side(remote->executing);
    if (is_direct || is_client_side)
        prediction_send_block_types(remote);
    const uint64_t sequence = remote_get_last_sequence(remote) + (is_direct || remote->executing);
    if (!is_direct && !is_client_side)
        return sequence;
    byte_buffer_append(&remote->unsent_patch, patch.data, patch.size);
    snprintf(remote->unsent_step_name, sizeof remote->unsent_step_name, "%s",
             karst_history_get_name(remote->replica.world));
    if (is_direct && change->last) {
        remote->direct_check.chunk_count = 0;
        send_patch(remote, false);
    }
    return sequence;
}

// ---- Predicting ----

bool prediction_check_ready(const remote *remote, karst_error *error) {
    if (remote->info.state == REMOTE_CLOSED)
        return failure(error, remote->info.error.status, "%s", remote->info.error.message);
    return (remote->info.state == REMOTE_READY && remote->pending.count < MAX_PENDING_COUNT) ||
           failure(error, KARST_ERROR_FILE, "waiting for the server");
}

// The server limits the rate of moves, against its own ticks.
static bool execute_locally(remote *remote, const command *command, karst_error *error) {
    remote->player->next_move_tick = 0;
    remote->replica.stale_sectors.has_rejected = false;
    return sim_execute_trusted(remote->sim, command, error);
}

// A move that changes nothing is not sent, so a player at rest costs the server nothing.
static bool predict_move(remote *remote, const command *command, karst_error *error) {
    const motion before = motion_from_player(remote->player);
    if (!prediction_check_ready(remote, nullptr))
        return true;
    if (!execute_locally(remote, command, error)) // the player waits for a stale sector
        return remote->replica.stale_sectors.has_rejected;
    const motion after = motion_from_player(remote->player);
    if (!motion_equals(&before, &after) || command->controls.crouch != remote->is_crouching)
        send_command(remote, command);
    remote->is_crouching = command->controls.crouch;
    return true;
}

static bool execute_recorded(remote *remote, const command *command, karst_error *error) {
    remote->command_check.chunk_count = 0;
    remote->executing = command;
    const bool ok = execute_locally(remote, command, error);
    remote->executing = nullptr;
    return ok;
}

// If `command` needs stale cells, a client-side one waits for them. Any other is sent unpredicted.
static bool predict_command(remote *remote, const command *command, karst_error *error) {
    const bool is_client_side = rules_is_client_side(command);
    // Brush operations that commit during this command must not count as its changes.
    if (is_client_side && !sim_flush_brush_ops(remote->sim, error))
        return false;
    send_look(remote);
    bool ok;
    if (is_client_side)
        CALL_WITH_FETCH(ok, remote, execute_recorded(remote, command, error), error);
    else
        ok = execute_recorded(remote, command, error) || remote->replica.stale_sectors.has_rejected;
    prediction_send_block_types(remote);
    if (ok && command->type == COMMAND_DEFINE_PROP)
        send_prop(remote);
    // The server's history is longer than the local one, which began with this session.
    const bool is_history_step = (command->type == COMMAND_UNDO || command->type == COMMAND_REDO) &&
                                 !remote->player->in_stroke;
    const prediction *last =
        remote->replica.predictions.count
            ? &remote->replica.predictions.items[remote->replica.predictions.count - 1]
            : nullptr;
    if (!is_client_side && (ok || is_history_step))
        send_command(remote, command);
    else if (remote->unsent_patch.size > 0)
        send_patch(remote,
                   command->type != COMMAND_PASTE || !remote->player->clipboard.is_imported);
    else if (last && last->sequence > remote_get_last_sequence(remote)) // of a brush operation
        send_command(remote, &(struct command){COMMAND_LOOK, .look = {remote->player->yaw,
                                                                      remote->player->pitch}});
    return ok || is_history_step;
}

static bool forward_command(void *context, const command *command, karst_error *error) {
    remote *remote = context;
    if (!command_validate(command, error))
        return false;
    switch (command->type) {
    case COMMAND_JOIN: // the remote client has joined, and leaves when it closes
        return strcmp(command->player_name, remote->player->name) == 0 ||
               failure(error, KARST_ERROR_ARGUMENT, "this connection belongs to the player '%s'",
                       remote->player->name);
    case COMMAND_LEAVE:
        return true;
    case COMMAND_LOOK:
        remote->has_unsent_look = true;
        return execute_locally(remote, command, error);
    case COMMAND_MOVE:
        return predict_move(remote, command, error);
    default:
        return (command->type == COMMAND_END_STROKE || prediction_check_ready(remote, error)) &&
               rules_check_command(command, remote->info.permissions.role, error) &&
               predict_command(remote, command, error);
    }
}

static bool validate_direct_edit(void *context, const karst_change *change, karst_error *error) {
    remote *remote = context;
    const bool ok = (remote->info.state == REMOTE_READY || prediction_check_ready(remote, error)) &&
                    rules_validate_change(&remote->direct_check, change, error);
    if (!ok)
        remote->direct_check.chunk_count = 0;
    return ok;
}

bool prediction_open(remote *remote, karst_error *error) {
    karst_world *world = remote->replica.world;
    command join = {.type = COMMAND_JOIN};
    memcpy(join.player_name, remote->uplink.desc.name, sizeof join.player_name);
    if (!sim_open(&remote->sim, &(sim_desc){world, .synchronous = remote->desc.is_headless},
                  error) ||
        !sim_execute(remote->sim, &join, error))
        return false;
    sim_set_rules(remote->sim, &remote->info.permissions.rules);
    remote->player = sim_find_player(remote->sim, join.player_name);
    remote->player->yaw = remote->welcome.yaw;
    remote->player->pitch = remote->welcome.pitch;
    remote->replica.handle_change = handle_change;
    remote->replica.handler_context = remote;
    remote->shared_type_count = karst_block_type_count(world);
    remote->direct_check = (edit_check){
        &remote->info.permissions, .player = remote->desc.is_headless ? nullptr : remote->player};
    remote->command_check = (edit_check){&remote->info.permissions, .player = remote->player};
    sim_set_forwarder(remote->sim, (sim_forwarder){forward_command, remote});
    karst_world_set_context(world, remote->player->context);
    karst_world_set_validator(world,
                              (karst_validator){rules_validate_change, &remote->command_check});
    karst_world_set_context(world, nullptr);
    karst_world_set_validator(world, (karst_validator){validate_direct_edit, remote});
    return true;
}

// ---- Reconciling ----

static void remove_pending(remote *remote, size_t count) {
    if (count == 0)
        return;
    pending_record *pending = remote->pending.items;
    size_t size = 0;
    for (size_t index = 0; index < count; index++) {
        size += pending[index].size;
        remote->is_state_stale |= !pending[index].is_pose;
    }
    remote->acked_prediction = pending[count - 1].predicted;
    remote->pending.count -= count;
    remote->uplink.acked_sequence += count;
    memmove(pending, pending + count, remote->pending.count * sizeof *pending);
    byte_buffer_remove_prefix(&remote->pending_bytes, size);
}

static bool check_sequence(const remote *remote, uint64_t sequence, karst_error *error) {
    return (sequence >= remote->uplink.acked_sequence &&
            sequence <= remote_get_last_sequence(remote)) ||
           failure(error, KARST_ERROR_DATA,
                   "the server has acknowledged a record that is not pending");
}

// The server keeps a player's symmetry only while they are connected.
static void resend_symmetry(remote *remote) {
    if (remote->player->symmetry.kind != KARST_SYMMETRY_NONE)
        send_command(remote,
                     &(command){COMMAND_SET_SYMMETRY, .symmetry = remote->player->symmetry});
}

bool prediction_resume(remote *remote, karst_error *error) {
    const uint64_t sequence = remote->welcome.sequence;
    if (!check_sequence(remote, sequence, error))
        return false;
    remote->sent_brush = (brush_pose){};
    if (remote->welcome.is_resumed) {
        size_t offset = 0;
        for (size_t index = 0; index < sequence - remote->uplink.acked_sequence; index++)
            offset += remote->pending.items[index].size;
        if (offset < remote->pending_bytes.size)
            byte_buffer_append(&remote->uplink.channel.outbox, remote->pending_bytes.bytes + offset,
                               remote->pending_bytes.size - offset);
        resend_symmetry(remote);
        return true;
    }
    if (remote->pending.count > 0)
        remote->rejection = (karst_error){KARST_ERROR_FILE,
                                          "the server restarted before it confirmed the last edit"};
    remove_pending(remote, remote->pending.count);
    remote->uplink.acked_sequence = sequence;
    replica_end_predictions(&remote->replica, UINT64_MAX);
    if (remote->player->in_stroke)
        send_command(remote, &(command){.type = COMMAND_BEGIN_STROKE});
    resend_symmetry(remote);
    return true;
}

// Repeats the pending commands that move the player.
static void replay_motion(remote *remote) {
    size_t offset = 0;
    for (size_t index = 0; index < remote->pending.count; index++) {
        pending_record *pending = &remote->pending.items[index];
        record record;
        command command;
        size_t size;
        if (record_decode((karst_bytes){remote->pending_bytes.bytes + offset, pending->size},
                          SIZE_MAX, &record, &size, nullptr) &&
            record.type == RECORD_COMMAND &&
            command_decode(record.bytes.data, record.bytes.size, &command, &size, nullptr) &&
            (command.type == COMMAND_MOVE || command.type == COMMAND_TELEPORT ||
             command.type == COMMAND_SET_FLYING))
            (void)execute_locally(remote, &command, nullptr);
        pending->predicted = motion_from_player(remote->player);
        offset += pending->size;
    }
}

// The inventory keeps its predicted state while any command that may change it is pending.
static bool reconcile_state(remote *remote, karst_error *error) {
    for (size_t index = 0; index < remote->pending.count; index++)
        if (!remote->pending.items[index].is_pose)
            return true;
    if (!remote->is_state_stale || remote->server_state.size == 0)
        return true;
    remote->is_state_stale = false;
    return player_assign_record(remote->player, (const char *)remote->server_state.bytes, error);
}

bool prediction_apply_ack(remote *remote, const record *ack, karst_error *error) {
    if (!check_sequence(remote, ack->ack.sequence, error))
        return false;
    const size_t count = ack->ack.sequence - remote->uplink.acked_sequence;
    double *round_trip = &remote->info.round_trip_seconds;
    if (count > 0)
        *round_trip += (clock_get_seconds(remote->desc.clock) -
                        remote->pending.items[count - 1].sent_at - *round_trip) *
                       (*round_trip > 0 ? ROUND_TRIP_SMOOTHING : 1);
    remove_pending(remote, count);
    replica_end_predictions(&remote->replica, ack->ack.sequence);
    if (!replica_apply_batch(&remote->replica, error))
        return false;
    if (!motion_equals(&remote->acked_prediction, &ack->ack.motion)) {
        remote->info.correction_count += remote->has_been_ready;
        remote->acked_prediction = ack->ack.motion;
        motion_assign(remote->player, &ack->ack.motion);
        replay_motion(remote);
    }
    return reconcile_state(remote, error);
}
