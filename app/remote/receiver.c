// Validates and applies the records that the server sends.
#include "common/block_ids.h"
#include "common/failure.h"
#include "common/point_math.h"
#include "karst.h"
#include "net/entity_entry.h"
#include "remote/definition_cache.h"
#include "remote/state.h"
#include "sim/player_interface.h"

// Larger batches would keep an edit's chunks together, but could overrun a frame.
enum { MAX_BATCH_CHUNKS = 8 };

// The author of another player's events: no player of the local simulation.
constexpr player_id AUTHOR_OTHER = UINT16_MAX;

// ---- Joining ----

void receiver_send_view(remote *remote) {
    remote->info.is_synchronized = false;
    remote->has_urgent_output = true;
    remote->view_serial++;
    if (remote->phase == PHASE_STREAMING)
        channel_send(&remote->uplink.channel,
                     &(record){RECORD_VIEW, .view = {remote->view_serial, remote->desc.view}});
}

void receiver_send_requests(remote *remote) {
    stale_sectors *stale = &remote->replica.stale_sectors;
    if (remote->phase != PHASE_STREAMING || stale->requests.count == 0)
        return;
    for (size_t index = 0; index < stale->requests.count; index++)
        channel_send(&remote->uplink.channel,
                     &(record){RECORD_SUBSCRIBE, .box = stale->requests.items[index]});
    stale->requests.count = 0;
    remote->has_urgent_output = true;
}

// The versions of another epoch mean nothing, so the server resends or resets those chunks.
static void send_known_chunks(remote *remote) {
    FOR_CHUNK_MAP (slot, &remote->replica.chunks) {
        replica_chunk *chunk = slot->value;
        if (chunk->version == VERSION_UNEDITED)
            continue;
        if (remote->epoch != remote->welcome.epoch)
            chunk->version = VERSION_UNKNOWN;
        channel_send(
            &remote->uplink.channel,
            &(record){RECORD_KNOWN_CHUNK, .chunk = {chunk->position, .version = chunk->version}});
    }
    if (remote->epoch != remote->welcome.epoch)
        replica_forget_sectors(&remote->replica);
    stale_sectors_forget_requests(&remote->replica.stale_sectors);
    remote->epoch = remote->welcome.epoch;
    remote->replica.mismatches.count = 0;
}

// A new connection sends every entity again.
static bool remove_entities(karst_world *world, karst_error *error) {
    karst_entity_list list;
    bool ok = list_loaded_entities(world, &list, error);
    for (size_t index = 0; ok && index < list.count; index++)
        ok = karst_entity_remove(world, list.entities[index], error);
    return ok;
}

static bool start_streaming(remote *remote, karst_error *error) {
    remote->phase = PHASE_STREAMING;
    interface_clear_slots(remote->player->interface, 0, INTERFACE_SLOT_COUNT);
    send_known_chunks(remote);
    receiver_send_view(remote);
    return remove_entities(remote->replica.world, error) && prediction_resume(remote, error);
}

static bool load_definition(remote *remote, karst_bytes definition, karst_error *error) {
    karst_world_desc desc = remote->desc.world;
    desc.definition = definition;
    remote->definition_hash = remote->welcome.definition;
    return replica_open(&remote->replica, &desc, error) && prediction_open(remote, error) &&
           start_streaming(remote, error);
}

// A restarted server's definition includes the block types that were added during its last run.
static bool has_definition(const remote *remote, const definition_hash *hash) {
    if (memcmp(hash, &remote->definition_hash, sizeof *hash) == 0)
        return true;
    karst_bytes current = {};
    const bool is_equal =
        karst_definition_encode_compact(remote->replica.world, &current, nullptr) &&
        definition_has_hash(current, hash);
    karst_bytes_free(current);
    return is_equal;
}

static bool apply_welcome(remote *remote, const record *welcome, karst_error *error) {
    remote->welcome = welcome->welcome;
    roster_free(&remote->roster);
    remote->roster.self_id = remote->welcome.id;
    const definition_hash *hash = &remote->welcome.definition;
    if (remote->replica.world)
        return has_definition(remote, hash)
                   ? start_streaming(remote, error)
                   : failure(error, KARST_ERROR_DATA,
                             "the server now has a different world: join it again");
    byte_buffer cached = {};
    bool ok = true;
    if (remote->desc.cache_directory &&
        definition_cache_load(remote->desc.cache_directory, hash, &cached)) {
        ok = load_definition(remote, byte_buffer_get_bytes(&cached), error);
    } else {
        remote->phase = PHASE_DEFINITION;
        remote->has_urgent_output = true;
        channel_send(&remote->uplink.channel, &(record){.type = RECORD_GET_DEFINITION});
    }
    byte_buffer_free(&cached);
    return ok;
}

static bool apply_definition(remote *remote, karst_bytes definition, karst_error *error) {
    if (!definition_has_hash(definition, &remote->welcome.definition))
        return failure(error, KARST_ERROR_DATA, "the definition does not match its hash");
    if (!load_definition(remote, definition, error))
        return false;
    if (remote->desc.cache_directory)
        definition_cache_store(remote->desc.cache_directory, &remote->welcome.definition,
                               definition);
    return true;
}

// ---- Streaming ----

static bool store_state(remote *remote, karst_bytes text, karst_error *error) {
    if (text.size == 0 || ((const char *)text.data)[text.size - 1] != '\0')
        return failure(error, KARST_ERROR_DATA, "the player's state is unterminated");
    byte_buffer_clear(&remote->server_state);
    byte_buffer_append(&remote->server_state, text.data, text.size);
    remote->is_state_stale = true;
    return !remote->server_state.failed ||
           failure(error, KARST_ERROR_MEMORY, "no memory for the player's state");
}

static void apply_result(remote *remote, const record *record) {
    const karst_error *error = record->result.error.status ? &record->result.error : nullptr;
    const uint64_t index = record->result.sequence - remote->uplink.acked_sequence - 1;
    const bool is_request =
        index < remote->pending.count && remote->pending.items[index].is_request;
    if (is_request && record->result.sequence != remote->awaited_request) {
        if (remote->desc.reply)
            remote->desc.reply(remote->desc.context, record->result.sequence, error,
                               record->result.reply);
    } else if (error) {
        prediction_report_rejection(remote, error);
    } else if (is_request && remote->awaited_reply) {
        byte_buffer_append(remote->awaited_reply, record->result.reply.data,
                           record->result.reply.size);
    }
}

// It fails if this player has just defined another block of that name, which then stands in for it.
static void add_block_type(remote *remote, karst_bytes type) {
    prediction_send_block_types(remote);
    karst_block_type_add(remote->replica.world, type, nullptr);
    remote->shared_type_count = karst_block_type_count(remote->replica.world);
}

static void emit_event(const remote *remote, const record *record) {
    sim_event event = {record->event.type, AUTHOR_OTHER,
                       .position = cell_get_centre(record->event.cell)};
    if (karst_block_find(remote->replica.world, record->event.block_name, &event.block, nullptr))
        sim_emit_event(remote->sim, &event);
}

static bool fail_unexpected(const record *record, karst_error *error) {
    return failure(error, KARST_ERROR_DATA, "the server sent the unexpected record type %d",
                   record->type);
}

static bool apply_world_record(remote *remote, const record *record, karst_error *error) {
    switch (record->type) {
    case RECORD_CHUNK:
    case RECORD_RESET:
        return replica_queue_update(&remote->replica, record, error) &&
               (remote->replica.batch.count < MAX_BATCH_CHUNKS ||
                replica_apply_batch(&remote->replica, error));
    case RECORD_SECTOR:
        return replica_update_sector(&remote->replica, record, error);
    case RECORD_SUMMARY:
        remote->info.summary_count++;
        return CALL_WITH_RECLAIM(remote->replica.world,
                                 karst_summary_apply(remote->replica.world, record->bytes, error),
                                 error);
    case RECORD_ACK:
        remote->has_ack = true;
        return prediction_apply_ack(remote, record, error);
    case RECORD_BLOCK_TYPE:
        add_block_type(remote, record->bytes);
        return true;
    case RECORD_STATE:
        return store_state(remote, record->bytes, error);
    case RECORD_RESULT:
        apply_result(remote, record);
        return true;
    case RECORD_EVENT:
        emit_event(remote, record);
        return true;
    case RECORD_EFFECT:
        sim_emit_effect(remote->sim, nullptr, &record->effect);
        return true;
    case RECORD_ENTITIES:
        return entity_entries_apply(remote->replica.world, record->poses.entries,
                                    record->poses.origin, error);
    case RECORD_INTERFACE:
        return interface_set_slot(remote->player->interface, record->interface.slot,
                                  record->interface.bytes, record->interface.serial, nullptr,
                                  error);
    case RECORD_SYNCED:
        remote->has_nearby_chunks = true;
        remote->info.is_synchronized |=
            record->synced.is_complete && record->synced.serial == remote->view_serial;
        return true;
    default:
        return fail_unexpected(record, error);
    }
}

static bool apply_record(remote *remote, const record *record, karst_error *error) {
    if (remote->phase == PHASE_LOGIN)
        return record->type == RECORD_WELCOME ? apply_welcome(remote, record, error)
                                              : fail_unexpected(record, error);
    switch (record->type) {
    case RECORD_PERMISSIONS:
        remote->info.permissions = record->permissions;
        if (remote->sim)
            sim_set_rules(remote->sim, &record->permissions.rules);
        return true;
    case RECORD_JOINED:
    case RECORD_LEFT:
        return roster_apply(&remote->roster, record, remote->polled_at, error);
    case RECORD_CHAT:
        if (remote->desc.chat)
            remote->desc.chat(remote->desc.context, &record->chat);
        return true;
    case RECORD_CLOCK:
        remote->clock_hour = record->clock.hour;
        remote->clock_at = remote->polled_at;
        remote->is_clock_stopped = record->clock.is_stopped;
        return true;
    default:
        if (remote->phase == PHASE_STREAMING)
            return apply_world_record(remote, record, error);
        return record->type == RECORD_DEFINITION ? apply_definition(remote, record->bytes, error)
                                                 : fail_unexpected(record, error);
    }
}

void receiver_read_records(remote *remote, double deadline) {
    replica *replica = &remote->replica;
    karst_error error;
    bool ok = true;
    record record;
    while (ok && (replica->batch.count > 0 || clock_get_seconds(remote->desc.clock) <= deadline) &&
           uplink_read(&remote->uplink, &record))
        ok = apply_record(remote, &record, &error);
    if (!ok || !replica_apply_batch(replica, &error))
        uplink_close(&remote->uplink, &error);
    for (; replica->mismatches.count > 0; replica->mismatches.count--)
        channel_send(
            &remote->uplink.channel,
            &(struct record){
                RECORD_RESEND,
                .chunk = {.position = replica->mismatches.items[replica->mismatches.count - 1]}});
}
