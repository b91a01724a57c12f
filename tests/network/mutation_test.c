// Seeded mutation of the messages between a server and one playing client, in each direction.
// Neither side may crash, hang or retain memory, and a second client must still converge.
// KARST_SEEDS sets how many sessions to run in each direction.
#include "network/fixture.h"

#include <malloc.h>
#include <stdlib.h>

enum {
    DEFAULT_SEED_COUNT = 40,
    SESSION_FRAME_COUNT = 150,
    MAX_HEAP_GROWTH = 32 << 20,
    RADIUS = 8, // of the edited area, in cells
};

// The transport's handlers have no spare context, so this is global.
static struct mutator {
    random_stream random;
    typeof(((transport_handlers *)nullptr)->received) receive; // the wrapped handler
    const connection *exempt_connection;
    int intact_count; // of messages before the next mutation
    int mutation_count;
} mutator;

static int pick_int(int low, int high) { return random_next_int(&mutator.random, low, high); }

// Most mutations preserve the size, so that they pass the framing and reach a record's fields.
static void mutate_bytes(byte_buffer *buffer, karst_bytes original) {
    static const uint8_t boundary_values[] = {0, 1, 0x7f, 0x80, 0xff};
    const size_t index = (size_t)pick_int(0, (int)buffer->size - 1);
    switch (pick_int(0, 9)) {
    case 0:
        buffer->size = index + 1;
        break;
    case 1:
        byte_buffer_append(buffer, original.data + index, original.size - index);
        break;
    case 2:
        memset(buffer->bytes + index, 0xff, buffer->size - index < 8 ? buffer->size - index : 8);
        break;
    case 3:
    case 4:
        buffer->bytes[index] = boundary_values[pick_int(0, sizeof boundary_values - 1)];
        break;
    default:
        buffer->bytes[index] ^= (uint8_t)(1 << pick_int(0, 7));
    }
}

static void receive_mutated(void *context, connection *connection, karst_bytes message) {
    byte_buffer buffer = {};
    byte_buffer_append(&buffer, message.data, message.size);
    if (connection != mutator.exempt_connection && mutator.intact_count-- == 0) {
        mutate_bytes(&buffer, message);
        mutator.intact_count = pick_int(0, 3);
        mutator.mutation_count++;
    }
    mutator.receive(context, connection, byte_buffer_get_bytes(&buffer));
    byte_buffer_free(&buffer);
}

static void install_mutator(transport *transport) {
    if (transport->handlers.received != receive_mutated)
        mutator.receive = transport->handlers.received;
    transport->handlers.received = receive_mutated;
}

static bool connect_with_mutator(transport *transport, const invite *invite, void *owner,
                                 karst_error *error) {
    install_mutator(transport);
    return network_connect(transport, invite, owner, error);
}

static command pick_command(void) {
    const karst_cell cell = {pick_int(-RADIUS, RADIUS), pick_int(-2, 4), pick_int(0, RADIUS)};
    const karst_box box = {cell, int3_add(cell, (karst_cell){2, 1, 2})};
    const command commands[] = {
        {COMMAND_PLACE_BLOCK, .placement = {cell, KARST_FACE_TOP, KARST_FACE_NORTH}},
        {COMMAND_BREAK_BLOCK, .cell = cell},
        {COMMAND_FILL, .box = box},
        {COMMAND_CLEAR, .box = box},
        {COMMAND_COPY, .box = box},
        {COMMAND_PASTE, .paste.origin = cell},
        {COMMAND_SELECT_BLOCK, .block_name = "planks"},
        {COMMAND_SELECT_BLOCK, .block_name = "#c04030"},
        {COMMAND_SET_CREATIVE, .enabled = true},
        {COMMAND_SCULPT, .brush = {.at = {cell.x, 0, cell.z}, .radius = 2, .strength = 0.6}},
        {.type = COMMAND_UNDO},
    };
    return commands[pick_int(0, sizeof commands / sizeof *commands - 1)];
}

// Rejections are expected, and ignored.
static void play_frame(guest *guest, int mean_command_interval) {
    if (remote_describe(guest->remote).state != REMOTE_READY)
        return;
    guest->world = remote_get_world(guest->remote);
    guest->sim = remote_get_sim(guest->remote);
    guest->player = remote_get_player(guest->remote);
    guest_try_send(guest, (command){COMMAND_MOVE, .controls.direction.x = pick_int(-1, 1)},
                   nullptr);
    if (pick_int(1, mean_command_interval) == 1)
        guest_try_send(guest, pick_command(), nullptr);
    if (pick_int(0, 60) == 0)
        (void)remote_send_chat(guest->remote, "hello", nullptr);
}

// Returns whether the connection was closed for a fault.
static bool run_session(fixture *fixture, uint64_t seed, bool mutates_server_messages) {
    mutator.random.state = seed;
    mutator.intact_count = pick_int(0, 12);
    remote_desc desc = fixture_make_desc(fixture, "mutated", ROLE_BUILDER);
    if (mutates_server_messages)
        desc.connect = connect_with_mutator;
    guest *bystander = &fixture->guests[0], *subject = &fixture->guests[1];
    assert_ok(remote_open(&subject->remote, &desc, &error));
    remote_info info = {};
    for (int frame = 0; frame < SESSION_FRAME_COUNT && info.state != REMOTE_CLOSED; frame++) {
        play_frame(bystander, 20);
        play_frame(subject, 3);
        fixture_run_frame(fixture);
        info = remote_describe(subject->remote);
    }
    guest_close(subject);
    assert_true(info.state != REMOTE_CLOSED || *info.error.message);
    return info.state == REMOTE_CLOSED;
}

static void store_exempt_connection(void *context, connection *connection, karst_bytes message) {
    mutator.exempt_connection = connection;
    mutator.receive(context, connection, message);
}

// Excludes the chunk cache of `world`, which its memory budget bounds.
static size_t get_heap_size(karst_world *world) {
    const struct mallinfo2 info = mallinfo2();
    const size_t heap_size = info.uordblks + info.hblkhd;
    const size_t cache_size = karst_world_describe(world).memory_used;
    return heap_size > cache_size ? heap_size - cache_size : 0; // a sanitizer reports no heap
}

static void run_sessions(temp_dir *directory, bool mutates_server_messages) {
    mutator = (struct mutator){};
    fixture *fixture = fixture_open(directory, "flat");
    fixture->desc.limits = (server_limits){.max_edit_chunks = 16, .max_reach = 64};
    fixture_start_server(fixture);
    transport_handlers *server_handlers = &fixture->desc.transport->handlers;
    mutator.receive = server_handlers->received;
    server_handlers->received = store_exempt_connection;
    guest *bystander = fixture_join(fixture, "ada", ROLE_BUILDER);
    server_handlers->received = mutates_server_messages ? mutator.receive : receive_mutated;

    const size_t initial_heap_size = get_heap_size(fixture->world);
    const char *seeds = getenv("KARST_SEEDS");
    const uint64_t seed_count = seeds ? strtoull(seeds, nullptr, 10) : DEFAULT_SEED_COUNT;
    uint64_t closed_count = 0;
    for (uint64_t seed = 1; seed <= seed_count; seed++)
        closed_count += run_session(fixture, seed, mutates_server_messages);
    print_message("%d mutations closed %d connections\n", mutator.mutation_count,
                  (int)closed_count);
    assert_true(closed_count > 0 && (uint64_t)mutator.mutation_count > closed_count);

    fixture_synchronize(fixture);
    const remote_info info = remote_describe(bystander->remote);
    const karst_box area = {{-64, -32, -64}, {63, 31, 63}};
    assert_int_equal(info.state, REMOTE_READY);
    assert_int_equal(info.mismatch_count + info.reconnection_count, 0);
    assert_true(info.chunk_count > 0);
    assert_int_equal(server_get_metrics(fixture->server).client_count, 1);
    assert_true(get_heap_size(fixture->world) < initial_heap_size + MAX_HEAP_GROWTH);
    assert_int_equal(get_checksum(bystander->world, area), get_checksum(fixture->world, area));
    fixture_close(fixture);
}

static void test_server_survives_mutated_messages(void **state) { run_sessions(*state, false); }

static void test_client_survives_mutated_messages(void **state) { run_sessions(*state, true); }

int main(void) {
    const struct CMUnitTest tests[] = {temp_dir_test(test_server_survives_mutated_messages),
                                       temp_dir_test(test_client_survives_mutated_messages)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
