// The network protocol. Each input is one message, which is decoded alone, or delivered to a
// running server or client.
#include "fuzz/targets.h"
#include "karst.h"
#include "net/channel.h"
#include "net/entity_call.h"
#include "net/entity_entry.h"
#include "network/fixture.h"
#include "server/script_requests.h"
#include "sim/command_codec.h"

// ---- Seeds ----

// Emits a message of the `unordered` records and the ordered `stream`, and frees both.
static void emit_message(const seed_sink *sink, byte_buffer *unordered, byte_buffer *stream) {
    wire_insert_length(unordered, 0);
    byte_buffer_append(unordered, stream->bytes, stream->size);
    assert_false(unordered->failed || stream->failed);
    sink->take(sink, (blob){unordered->bytes, unordered->size});
    byte_buffer_free(unordered);
    byte_buffer_free(stream);
}

static void append_records(byte_buffer *stream, record *records, size_t count) {
    for (size_t index = 0; index < count; index++)
        record_encode(stream, &records[index]);
}

// Returns a patch of the cells around a block in chunk 0,0,0, or the summary of that chunk.
static karst_bytes encode_edit(bool is_summary) {
    karst_world *world;
    karst_bytes patch;
    assert_ok(karst_world_open(&world,
                               &(karst_world_desc){.mode = KARST_OPEN_IN_MEMORY,
                                                   .terrain = "flat",
                                                   .workers = KARST_NO_WORKERS},
                               &error));
    set_cell(world, (int3){4, 3, 4}, "stone");
    assert_ok(is_summary
                  ? karst_summary_encode(world, (int3){}, 2, &patch, &error)
                  : karst_patch_encode(world, (karst_box){{3, 3, 3}, {5, 4, 5}}, &patch, &error));
    close_world(world);
    return patch;
}

static void make_client_messages(const seed_sink *sink) {
    static const command commands[] = {
        {COMMAND_MOVE, .controls.direction.x = 1},
        {COMMAND_LOOK, .look = {1, 0.5}},
        {COMMAND_SELECT_BLOCK, .block_name = "planks"},
        {COMMAND_PLACE_BLOCK, .placement = {{2, 0, 2}, KARST_FACE_TOP, KARST_FACE_NORTH}},
        {COMMAND_FILL, .box = {{4, 1, 4}, {6, 2, 6}}},
        {.type = COMMAND_BEGIN_STROKE},
        {COMMAND_SCULPT, .brush = {.at = {9, 0, 9}, .radius = 2, .strength = 0.6}},
        {.type = COMMAND_END_STROKE},
        {.type = COMMAND_UNDO},
    };
    byte_buffer call = {};
    wire_code_entity_call(&(wire){.output = &call}, &(entity_call){ENTITY_SPAWN, .name = "sheep"});
    const karst_bytes patch = encode_edit(false);
    record records[] = {
        {RECORD_REQUEST, .request = {ENTITY_REQUEST_NAME, byte_buffer_get_bytes(&call)}},
        {RECORD_PATCH, .patch = {.step_name = "Paste", .bytes = patch}},
        {RECORD_VIEW, .view = {2, {64, true, {{0, 0, 0}, {9, 9, 9}}}}},
        {RECORD_RESEND, .chunk = {}},
        {RECORD_SUBSCRIBE, .box = {{0, 0, 0}, {200, 9, 9}}},
        {RECORD_BRUSH, .brush = {true, .centre = {1, 2, 3}, .radius = 4}},
        {RECORD_SAY, .chat.text = "hello"},
        {RECORD_REQUEST, .request = {HISTORY_REQUEST_NAME, {"steps", 5}}},
    };
    byte_buffer stream = {};
    for (size_t index = 0; index < COUNT_OF(commands); index++) {
        uint8_t bytes[COMMAND_MAX_ENCODED_SIZE];
        const size_t size = command_encode(&commands[index], bytes);
        record_encode(&stream, &(record){RECORD_COMMAND, .bytes = {bytes, size}});
    }
    append_records(&stream, records, COUNT_OF(records));
    emit_message(sink, &(byte_buffer){}, &stream);
    karst_bytes_free(patch);
    byte_buffer_free(&call);
}

static void make_server_messages(const seed_sink *sink) {
    static const char state[] = "home 1 2 3\ncreative 1\nholds 5 brick\npin 0 brick\n";
    constexpr player_id OTHER_ID = 9;
    byte_buffer poses = {}, unordered = {}, stream = {};
    wire wire = {.output = &poses};
    wire_code_unsigned(&wire, OTHER_ID << POSE_LEVEL_BITS, UINT32_MAX);
    wire_code_pose(&wire, &(pose){.feet = {1, 2, 3}}, (karst_cell){});
    record_encode(&unordered,
                  &(record){RECORD_POSES, .poses = {5, .entries = byte_buffer_get_bytes(&poses)}});
    byte_buffer entities = {};
    const karst_entity_info item = {7, .type = &(karst_entity_type){},
                                    .state = {.item = "stone", .count = 2}};
    entity_entry_encode(&entities, ENTITY_ENTRY_FULL, &item);
    entity_entry_encode(&entities, ENTITY_ENTRY_POSE, &item);
    entity_entry_encode(&entities, ENTITY_ENTRY_REMOVAL, &item);
    const karst_bytes patch = encode_edit(false), summary = encode_edit(true);
    record records[] = {
        {RECORD_JOINED, .member = {OTHER_ID, ROLE_ADMIN, "bo"}},
        {RECORD_PERMISSIONS, .permissions = {ROLE_BUILDER, 16, 64}},
        {RECORD_CHUNK, .chunk = {.is_snapshot = true, .version = 1, .patch = patch}},
        {RECORD_STATE, .bytes = {state, sizeof state}},
        {RECORD_ACK, .ack = {.motion.feet = {1, 2, 3}}},
        {RECORD_RESULT, .result = {1, {KARST_ERROR_LIMIT, "rejected"}}},
        {RECORD_EVENT, .event = {.cell = {4, 3, 4}, .block_name = "stone"}},
        {RECORD_EFFECT, .effect = {SIM_EFFECT_SOUND, "bell", .volume = 1, .pitch = 1}},
        {RECORD_EFFECT, .effect = {SIM_EFFECT_TILE_PARTICLES, "fur", .particles = {9, .size = 1}}},
        {RECORD_ENTITIES, .poses.entries = byte_buffer_get_bytes(&entities)},
        {RECORD_CHAT, .chat = {"bo", "hello"}},
        {RECORD_CLOCK, .clock = {12, true}},
        {RECORD_SYNCED, .synced = {1, true}},
        {RECORD_RESET, .chunk = {}},
        {RECORD_SUMMARY, .bytes = summary},
        {RECORD_SECTOR, .sector = {{3, 0, 0}, false}},
        {RECORD_LEFT, .member = {OTHER_ID}},
    };
    append_records(&stream, records, COUNT_OF(records));
    emit_message(sink, &unordered, &stream);
    karst_bytes_free(summary);
    karst_bytes_free(patch);
    byte_buffer_free(&poses);
    byte_buffer_free(&entities);
}

static void make_all_messages(const seed_sink *sink) {
    record records[] = {
        {RECORD_CHALLENGE, .challenge = {PROTOCOL_VERSION}},
        {RECORD_LOGIN, .login = {PROTOCOL_VERSION, "ada"}},
        {RECORD_WELCOME, .welcome = {1}},
        {.type = RECORD_GET_DEFINITION},
        {RECORD_KNOWN_CHUNK, .chunk = {.version = 1}},
        {RECORD_RECEIPT, .consumed_size = 300},
    };
    byte_buffer stream = {};
    append_records(&stream, records, COUNT_OF(records));
    emit_message(sink, &(byte_buffer){}, &stream);
    make_client_messages(sink);
    make_server_messages(sink);
}

// ---- Decoding alone ----

// The encoding of an accepted record must be accepted, and must then stay the same.
static void assert_round_trip(record *decoded) {
    byte_buffer first = {}, second = {};
    record copy;
    size_t size;
    record_encode(&first, decoded);
    assert_ok(record_decode(byte_buffer_get_bytes(&first), SIZE_MAX, &copy, &size, &error));
    assert_int_equal(size, first.size);
    record_encode(&second, &copy);
    assert_int_equal(second.size, first.size);
    assert_memory_equal(second.bytes, first.bytes, first.size);
    byte_buffer_free(&first);
    byte_buffer_free(&second);
}

static bool decode_payload(const record *record, roster *roster, karst_error *error) {
    if (record->type == RECORD_COMMAND)
        return command_decode(record->bytes.data, record->bytes.size, &(command){}, &(size_t){},
                              error);
    return (record->type != RECORD_JOINED && record->type != RECORD_LEFT &&
            record->type != RECORD_POSES) ||
           roster_apply(roster, record, 1, error);
}

// An incomplete last record is no failure.
static bool decode_records(karst_bytes input, roster *roster, karst_error *error) {
    for (size_t size = 1; input.size > 0 && size > 0;) {
        record record;
        if (!record_decode(input, MAX_MESSAGE_SIZE, &record, &size, error) ||
            (size > 0 && !decode_payload(&record, roster, error)))
            return false;
        if (size > 0)
            assert_round_trip(&record);
        roster_update(roster, 2);
        input = (karst_bytes){(const uint8_t *)input.data + size, input.size - size};
    }
    return true;
}

static bool decode_message(blob input, temp_dir *) {
    channel channel = {};
    roster roster = {};
    karst_bytes unordered;
    karst_error error;
    const bool ok =
        channel_receive(&channel, (karst_bytes){input.bytes, input.size}, &unordered, &error) &&
        decode_records(byte_buffer_get_bytes(&channel.inbox), &roster, &error) &&
        decode_records(unordered, &roster, &error);
    if (!ok)
        assert_valid_input_error(&error);
    roster_free(&roster);
    channel_free(&channel);
    return ok;
}

// ---- Delivering ----

// The transport's handlers have no spare context, so this is global.
static struct injector {
    transport_handlers original;
    transport *transport; // nullptr once `input` has been delivered
    blob input;
} injector;

static void receive_with_input(void *context, connection *connection, karst_bytes message) {
    injector.transport->handlers = injector.original;
    injector.transport = nullptr;
    injector.original.received(context, connection, message);
    injector.original.received(context, connection,
                               (karst_bytes){injector.input.bytes, injector.input.size});
}

static bool handle_request(void *fixture, const client_info *author, const char *name,
                           karst_bytes argument, byte_buffer *reply, karst_error *error) {
    return handle_script_request(((struct fixture *)fixture)->sim, author, name, argument, reply,
                                 error);
}

// Returns whether the recipient kept the connection. If it did not, it must have given a reason.
static bool deliver_message(blob input, bool is_for_server) {
    if (!decode_message(input, nullptr)) // network_mutation covers these, and a session is slow
        return false;
    void *directory;
    assert_int_equal(temp_dir_create(&directory), 0);
    fixture *fixture = fixture_open(directory, "flat");
    fixture->desc.limits = (server_limits){.max_edit_chunks = 16, .max_reach = 64};
    fixture->desc.hooks.handle_request = handle_request;
    fixture_start_server(fixture);
    guest *guest = fixture_join(fixture, "ada", ROLE_BUILDER);
    transport *recipient = is_for_server ? fixture->desc.transport : guest->transport;
    injector = (struct injector){recipient->handlers, recipient, input};
    recipient->handlers.received = receive_with_input;
    while (injector.transport) // each side sends a heartbeat
        fixture_run_frame(fixture);
    guest->is_paused = is_for_server; // it would refuse the acks of records that it did not send
    fixture_run_seconds(fixture, 0.2);

    const remote_info info = remote_describe(guest->remote);
    const bool is_accepted = is_for_server ? server_get_metrics(fixture->server).client_count == 1
                                           : info.state == REMOTE_READY;
    assert_true(is_accepted || *(is_for_server ? fixture->left_reason : info.error.message));
    fixture_close(fixture);
    assert_int_equal(temp_dir_remove(&directory), 0);
    return is_accepted;
}

static bool deliver_to_server(blob input, temp_dir *) { return deliver_message(input, true); }

static bool deliver_to_client(blob input, temp_dir *) { return deliver_message(input, false); }

const fuzz_target records_target = {"records", make_all_messages, decode_message};
const fuzz_target server_target = {"server", make_client_messages, deliver_to_server};
const fuzz_target client_target = {"client", make_server_messages, deliver_to_client};
