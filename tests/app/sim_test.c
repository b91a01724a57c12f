// The simulation and the command codec, with no client. This program links the whole of karst_sim
// and neither SDL nor OpenGL.
#include "sim/command_codec.h"
#include "sim/replay.h"
#include "sim/sim.h"
#include "support/world_file.h"

#include <stdlib.h>

typedef struct fixture {
    karst_world *world;
    sim *sim;
    player *local, *guest;
} fixture;

#define assert_accepted(fixture, ...)                                                              \
    assert_ok(sim_execute((fixture).sim, &(command){__VA_ARGS__}, &error))
#define assert_rejected(fixture, message, ...)                                                     \
    assert_fails(sim_execute((fixture).sim, &(command){__VA_ARGS__}, &error), message)

// A flat world with two players, both at the spawn point 0.5, 0, 0.5.
static fixture open_fixture(void **state) {
    fixture self = {open_test_world(*state, "flat", KARST_NO_WORKERS)};
    assert_ok(sim_open(&self.sim, &(sim_desc){self.world}, &error));
    assert_accepted(self, COMMAND_JOIN, .player_name = LOCAL_PLAYER_NAME);
    assert_accepted(self, COMMAND_JOIN, .player_name = "guest");
    self.local = sim_find_player(self.sim, LOCAL_PLAYER_NAME);
    self.guest = sim_find_player(self.sim, "guest");
    return self;
}

static void close_fixture(fixture self) {
    assert_ok(sim_save(self.sim, &error));
    sim_close(self.sim);
    close_world(self.world);
}

static int64_t count_stone(const player *player) {
    return inventory_count(&player->inventory, find_block(player->world, "stone"));
}

static block_placement make_floor_placement(int x, int z) {
    return (block_placement){{x, 0, z}, KARST_FACE_TOP, KARST_FACE_NORTH};
}

static void test_encoding_is_little_endian(void **) {
    const uint8_t expected[] = {COMMAND_LOOK, 2, 1, 0, 0, 0, 0, 0,    0,   0xf0,
                                0x3f,         0, 0, 0, 0, 0, 0, 0xe0, 0xbf};
    uint8_t bytes[COMMAND_MAX_ENCODED_SIZE];
    assert_int_equal(command_encode(&(command){COMMAND_LOOK, 0x102, .look = {1, -0.5}}, bytes),
                     sizeof expected);
    assert_memory_equal(bytes, expected, sizeof expected);

    command decoded;
    size_t consumed;
    const uint8_t encoded[] = {
        COMMAND_BREAK_BLOCK, 1, 0, 0xfe, 0xff, 0xff, 0xff, 0, 1, 0, 0, 3, 0, 0, 0};
    assert_ok(command_decode(encoded, sizeof encoded, &decoded, &consumed, &error));
    assert_true(decoded.author == 1 && decoded.cell.x == -2 && decoded.cell.y == 256 &&
                decoded.cell.z == 3);
}

#define assert_undecodable(message, ...)                                                           \
    assert_fails(command_decode((uint8_t[]){__VA_ARGS__}, sizeof(uint8_t[]){__VA_ARGS__},          \
                                &decoded, &consumed, &error),                                      \
                 message)

static void test_decoder_names_the_invalid_field(void **) {
    command decoded;
    size_t consumed;
    assert_undecodable("unknown command type", COMMAND_TYPE_COUNT, 0, 0);
    assert_undecodable("enabled is 2", COMMAND_SET_FLYING, 1, 0, 2);
    assert_undecodable("hour is nan", COMMAND_SET_TIME, 1, 0, 0, 0, 0, 0, 0, 0, 0xf8, 0x7f);
    assert_undecodable("player_name exceeds 63", COMMAND_JOIN, 0, 0, 64, 0);
    assert_undecodable("truncated in field player_name", COMMAND_JOIN, 0, 0, 2, 0, 'a');
    assert_undecodable("zero byte", COMMAND_JOIN, 0, 0, 2, 0, 0, 'a');
}

// Mostly zeros and small values, so that many inputs pass the range checks.
static void fill_random_bytes(random_stream *random, uint8_t *bytes, size_t size) {
    int nonzero_percent = random_next_int(random, 1, 40);
    bytes[0] = (uint8_t)random_next_int(random, 0, COMMAND_TYPE_COUNT);
    for (size_t index = 1; index < size; index++)
        bytes[index] = random_next_int(random, 0, 99) >= nonzero_percent
                           ? 0
                           : (uint8_t)(random_next(random) >> (random_next(random) % 2 ? 30 : 24));
}

static void test_random_bytes_round_trip_or_fail(void **) {
    random_stream random = {1};
    int decoded_counts[COMMAND_TYPE_COUNT] = {};
    for (int trial = 0; trial < 20000; trial++) {
        size_t size = 1 + random_next(&random) % 200, consumed;
        uint8_t *bytes = malloc(size), encoded[COMMAND_MAX_ENCODED_SIZE]; // ASan sees an overread
        fill_random_bytes(&random, bytes, size);
        command decoded;
        if (command_decode(bytes, size, &decoded, &consumed, nullptr)) {
            decoded_counts[decoded.type]++;
            assert_ok(command_validate(&decoded, &error));
            assert_int_equal(command_encode(&decoded, encoded), consumed);
            assert_memory_equal(encoded, bytes, consumed);
            assert_fails(command_decode(bytes, consumed - 1, &decoded, &size, &error), "truncated");
        }
        free(bytes);
    }
    for (int type = 0; type < COMMAND_TYPE_COUNT; type++)
        assert_true(decoded_counts[type] > 0);
}

static void test_unauthorized_commands_are_rejected(void **state) {
    fixture self = open_fixture(state);
    player_id guest = self.guest->id;
    assert_rejected(self, "only the host", COMMAND_TICK, guest);
    assert_rejected(self, "only the host", COMMAND_LEAVE, guest, .player = self.local->id);
    assert_rejected(self, "only the local", COMMAND_IMPORT, guest, .path = "model.vox");
    assert_rejected(self, "only the local", COMMAND_STAMP, guest, .stamp.file = "hill.png");
    assert_rejected(self, "only the local", COMMAND_SET_TIME, guest, .hour = 1);
    assert_rejected(self, "no player has id 0", COMMAND_UNDO, AUTHOR_HOST);
    assert_rejected(self, "no player has id 9", COMMAND_UNDO, 9);
    assert_rejected(self, "no player has id 9", COMMAND_LEAVE, .player = 9);
    assert_rejected(self, "already joined", COMMAND_JOIN, .player_name = "guest");
    assert_rejected(self, "control character", COMMAND_JOIN, .player_name = "a\nb");
    close_fixture(self);
}

static void test_invalid_commands_are_rejected(void **state) {
    fixture self = open_fixture(state);
    player_id guest = self.guest->id;
    const karst_box box = {{-8, -8, -8}, {8, 8, 8}};
    uint64_t checksum = get_checksum(self.world, box);
    assert_rejected(self, "slot 99", COMMAND_SELECT_SLOT, guest, .slot = 99);
    assert_rejected(self, "air cannot", COMMAND_SELECT_BLOCK, guest, .block_name = "air");
    assert_rejected(self, "outside the world", COMMAND_TELEPORT, guest, .position.y = 1e6);
    assert_rejected(self, "no block", COMMAND_BREAK_BLOCK, guest, .cell = {3, 3, 3});
    assert_rejected(self, "nothing to use", COMMAND_USE_BLOCK, guest, .cell = {3, -1, 3});
    assert_rejected(self, "not horizontal", COMMAND_PLACE_BLOCK, guest,
                    .placement = {{3, 0, 3}, .heading = KARST_FACE_TOP});
    assert_rejected(self, "more than you have", COMMAND_FILL, guest, .box = box);
    assert_rejected(self, "nothing has been copied", COMMAND_PASTE, guest, .paste = {});
    assert_rejected(self, "outside a stroke", COMMAND_SCULPT, guest, .brush.radius = 2);
    assert_accepted(self, COMMAND_BEGIN_STROKE, guest);
    assert_rejected(self, "brush.radius is 65", COMMAND_SCULPT, guest, .brush.radius = 65);
    assert_rejected(self, "inside a stroke", COMMAND_SET_CREATIVE, guest, .enabled = true);
    assert_int_equal(get_checksum(self.world, box), checksum);
    close_fixture(self);
}

static void test_moves_are_limited_to_the_tick_rate(void **state) {
    fixture self = open_fixture(state);
    const command move = {COMMAND_MOVE, self.guest->id, .controls.direction.x = 1};
    int burst = 0;
    while (burst < 1000 && sim_execute(self.sim, &move, nullptr))
        burst++;
    assert_int_equal(burst, 60);
    assert_accepted(self, COMMAND_TICK, .catching_up = false);
    assert_ok(sim_execute(self.sim, &move, &error));
    assert_fails(sim_execute(self.sim, &move, &error), "more than one move");
    assert_true(self.guest->body.feet.x > 3 && self.local->body.feet.x == 0.5);
    close_fixture(self);
}

static void test_players_have_separate_inventories_and_records(void **state) {
    fixture self = open_fixture(state);
    assert_accepted(self, COMMAND_TELEPORT, self.guest->id, .position = {5.5, 0, 0.5});
    assert_rejected(self, "another player is in the way", COMMAND_PLACE_BLOCK, self.local->id,
                    .placement = make_floor_placement(5, 0));
    assert_accepted(self, COMMAND_PLACE_BLOCK, self.guest->id,
                    .placement = make_floor_placement(3, 0));
    assert_accepted(self, COMMAND_BREAK_BLOCK, self.local->id, .cell = {3, 0, 0});
    assert_accepted(self, COMMAND_LEAVE, .player = self.guest->id);
    assert_null(sim_find_player(self.sim, "guest"));
    close_fixture(self);

    self = open_fixture(state);
    assert_int_equal(count_stone(self.guest), 255);
    assert_int_equal(count_stone(self.local), 257);
    assert_true(self.guest->body.feet.x == 5.5 && self.local->body.feet.x == 0.5);
    close_fixture(self);
}

static void test_each_player_undoes_only_their_own_edits(void **state) {
    fixture self = open_fixture(state);
    assert_accepted(self, COMMAND_FILL, self.guest->id, .box = {{3, 0, 0}, {5, 0, 0}});
    assert_accepted(self, COMMAND_BEGIN_STROKE, self.guest->id);
    assert_accepted(self, COMMAND_SCULPT, self.guest->id, .brush = {.at = {0, 9, 9}, .radius = 2});
    assert_accepted(self, COMMAND_PLACE_BLOCK, self.local->id,
                    .placement = make_floor_placement(3, 1));
    assert_accepted(self, COMMAND_SCULPT, self.guest->id, .brush = {.at = {9, 9, 9}, .radius = 2});
    assert_accepted(self, COMMAND_END_STROKE, self.guest->id);
    assert_accepted(self, COMMAND_PLACE_BLOCK, self.local->id,
                    .placement = make_floor_placement(4, 1));
    assert_true(get_contents(self.world, (int3){0, 9, 9}).buried);
    close_fixture(self);

    self = open_fixture(state);
    assert_accepted(self, COMMAND_UNDO, self.guest->id);
    assert_false(get_contents(self.world, (int3){0, 9, 9}).buried ||
                 get_contents(self.world, (int3){9, 9, 9}).buried);
    assert_string_equal(get_block_name(self.world, (int3){4, 0, 0}), "stone");
    assert_accepted(self, COMMAND_UNDO, self.guest->id);
    assert_rejected(self, "nothing left to undo", COMMAND_UNDO, self.guest->id);
    assert_string_equal(get_block_name(self.world, (int3){4, 0, 0}), "air");
    assert_string_equal(get_block_name(self.world, (int3){3, 0, 1}), "stone");
    assert_string_equal(get_block_name(self.world, (int3){4, 0, 1}), "stone");
    assert_true(count_stone(self.guest) == 256 && count_stone(self.local) == 254);

    assert_accepted(self, COMMAND_REDO, self.guest->id);
    assert_accepted(self, COMMAND_UNDO, self.local->id);
    assert_string_equal(get_block_name(self.world, (int3){4, 0, 0}), "stone");
    assert_string_equal(get_block_name(self.world, (int3){4, 0, 1}), "air");
    assert_true(count_stone(self.guest) == 253 && count_stone(self.local) == 255);
    close_fixture(self);
}

static void test_join_fails_if_the_record_is_unreadable(void **state) {
    close_fixture(open_fixture(state));
    run_sql(*state, "test.karst",
            "UPDATE entries SET data = 'corrupt' WHERE key = 'state/host/player';"
            "UPDATE spares SET data = 'corrupt' WHERE key = 'state/host/player'");
    fixture self = {open_existing_world(*state, "test.karst")};
    assert_ok(sim_open(&self.sim, &(sim_desc){self.world}, &error));
    assert_rejected(self, "damaged", COMMAND_JOIN, .player_name = LOCAL_PLAYER_NAME);
    assert_null(sim_find_player(self.sim, LOCAL_PLAYER_NAME));
    assert_accepted(self, COMMAND_JOIN, .player_name = "guest");
    close_fixture(self);
}

static void test_clock_and_water_advance_once_per_tick(void **state) {
    fixture self = open_fixture(state);
    get_checksum(self.world, (karst_box){{-32, -32, -32}, {31, 31, 31}});
    set_cell(self.world, (int3){8, 0, 8}, "water");
    double start = sim_get_hour(self.sim);
    for (int tick = 0; tick < 30; tick++)
        assert_accepted(self, COMMAND_TICK, .catching_up = tick % 3 != 2);
    assert_true(fabs(sim_get_hour(self.sim) - start - 0.01) < 1e-9); // a day is 20 minutes
    assert_string_equal(get_block_name(self.world, (int3){10, 0, 8}),
                        "water"); // five cells per second
    assert_string_equal(get_block_name(self.world, (int3){11, 0, 8}), "air");
    close_fixture(self);
}

static void test_replay_reports_the_offset_of_a_bad_command(void **state) {
    karst_world *world = open_test_world(*state, "flat", KARST_NO_WORKERS);
    const uint8_t log[] = {COMMAND_JOIN, 0, 0, 0, 0, COMMAND_UNDO, 1, 0};
    assert_fails(sim_replay(world, log, sizeof log, &error), "byte 5: nothing left to undo");
    assert_fails(sim_replay(world, log, sizeof log - 1, &error), "byte 5: command is truncated");
    close_world(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_encoding_is_little_endian),
        cmocka_unit_test(test_decoder_names_the_invalid_field),
        cmocka_unit_test(test_random_bytes_round_trip_or_fail),
        temp_dir_test(test_unauthorized_commands_are_rejected),
        temp_dir_test(test_invalid_commands_are_rejected),
        temp_dir_test(test_moves_are_limited_to_the_tick_rate),
        temp_dir_test(test_players_have_separate_inventories_and_records),
        temp_dir_test(test_each_player_undoes_only_their_own_edits),
        temp_dir_test(test_join_fails_if_the_record_is_unreadable),
        temp_dir_test(test_clock_and_water_advance_once_per_tick),
        temp_dir_test(test_replay_reports_the_offset_of_a_bad_command),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
