// The seeded simulation: many clients edit, sculpt, pour and undo in one area, under delay and
// disconnection, and each must end with the server's cells and with its own inventory.
// KARST_SEEDS sets how many seeds to run.
#include "network/fixture.h"
#include "sim/player_record.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { CLIENT_COUNT = 8, FRAME_COUNT = 600, RADIUS = 10 };

typedef struct simulation {
    fixture *fixture;
    random_stream random;
    karst_cell centre;
} simulation;

static int pick_int(simulation *self, int low, int high) {
    return random_next_int(&self->random, low, high);
}

static karst_cell pick_cell(simulation *self) {
    const int x = pick_int(self, -RADIUS, RADIUS), y = pick_int(self, -3, 5);
    return int3_add(self->centre, (karst_cell){x, y, pick_int(self, -RADIUS, RADIUS)});
}

static karst_box pick_box(simulation *self) {
    const karst_cell low = pick_cell(self);
    const int side = pick_int(self, 0, 4);
    return (karst_box){low, int3_add(low, (karst_cell){side, side / 2, 4 - side})};
}

static karst_point pick_point(simulation *self) {
    const karst_cell cell = pick_cell(self);
    return (karst_point){cell.x + 0.3, cell.y + 0.6, cell.z + 0.5};
}

static command pick_stroke_command(simulation *self) {
    if (pick_int(self, 0, 5) == 0)
        return (command){.type = COMMAND_END_STROKE};
    command sculpt = {COMMAND_SCULPT, .brush = {.at = pick_point(self), .strength = 0.6}};
    sculpt.brush.mode = (karst_brush_mode)pick_int(self, 0, KARST_BRUSH_ERODE);
    sculpt.brush.radius = pick_int(self, 2, 4);
    sculpt.brush.material = (karst_material)pick_int(self, 0, 2);
    return sculpt;
}

static command pick_command(simulation *self) {
    static const char *const items[] = {"stone", "planks", "water",  "water",
                                        "door",  "torch",  "#c04030"};
    command picked = {};
    switch (pick_int(self, 0, 20)) {
    case 0:
    case 1:
        picked.type = COMMAND_SELECT_BLOCK;
        snprintf(picked.block_name, sizeof picked.block_name, "%s", items[pick_int(self, 0, 6)]);
        return picked;
    case 2:
        return (command){COMMAND_BREAK_BLOCK, .cell = pick_cell(self)};
    case 3:
        return (command){COMMAND_FILL, .box = pick_box(self)};
    case 4:
        return (command){COMMAND_CLEAR, .box = pick_box(self)};
    case 5:
    case 6:
        return (command){.type = COMMAND_BEGIN_STROKE};
    case 7:
    case 8:
        return (command){.type = COMMAND_UNDO};
    case 9:
        return (command){.type = COMMAND_REDO};
    case 10:
        return (command){COMMAND_COPY, .box = pick_box(self)};
    case 11:
        return (command){COMMAND_PASTE, .paste.origin = pick_cell(self)};
    case 12:
        return (command){COMMAND_SET_CREATIVE, .enabled = pick_int(self, 0, 1)};
    case 13:
        return (command){COMMAND_TELEPORT, .position = pick_point(self)};
    case 14:
        return (command){COMMAND_SELECT_CONNECTED, .connected.cell = pick_cell(self)};
    case 15:
        picked = (command){COMMAND_MOVE_REGION, .box = pick_box(self), .region.offset = {1, 1, -2}};
        picked.region.layer = KARST_REGION_BLOCKS;
        picked.region.uses_selection = pick_int(self, 0, 1);
        return picked;
    case 16:
        return (command){COMMAND_SET_SYMMETRY,
                         .symmetry = {(karst_symmetry_kind)pick_int(self, 0, 1), self->centre.x,
                                      self->centre.z}};
    default:
        return (command){COMMAND_PLACE_BLOCK,
                         .placement = {pick_cell(self), KARST_FACE_TOP, KARST_FACE_NORTH}};
    }
}

// Many commands are rejected, here or by the server, and that is part of the test.
static void play_frame(simulation *self, guest *guest) {
    const double angle = self->fixture->network.now + (double)(guest - self->fixture->guests);
    guest_send(guest, COMMAND_MOVE, .controls.direction = {cos(angle), 0, sin(angle)});
    if (pick_int(self, 0, guest->player->in_stroke ? 3 : 7) == 0)
        guest_try_send(guest,
                       guest->player->in_stroke ? pick_stroke_command(self) : pick_command(self),
                       nullptr);
    if (pick_int(self, 0, 400) == 0) // as the console does
        karst_set(guest->world, pick_cell(self), find_block(guest->world, "glass"), nullptr);
    if (pick_int(self, 0, 500) == 0)
        network_disconnect(guest->transport, pick_int(self, 0, 3));
}

static void assert_player_matches(const fixture *fixture, const guest *guest) {
    char *expected = player_record_format(sim_find_player(fixture->sim, guest->player->name), true);
    char *actual = player_record_format(guest->player, true);
    assert_string_equal(actual, expected);
    free(expected);
    free(actual);
}

static bool extend_box(void *context, karst_box bounds) {
    karst_box *box = context;
    *box = box_union(*box, bounds);
    return true;
}

static void assert_converged(simulation *self) {
    fixture *fixture = self->fixture;
    karst_box edited = {self->centre, self->centre};
    assert_ok(
        karst_list_edited_chunks(fixture->world, get_world_bounds(), extend_box, &edited, &error));
    const uint64_t expected = get_checksum(fixture->world, edited);
    uint64_t hash_count = 0, reconnection_count = 0;
    for (const guest *guest = fixture->guests; guest->remote; guest++) {
        const remote_info info = remote_describe(guest->remote);
        assert_int_equal(info.state, REMOTE_READY);
        assert_int_equal(info.mismatch_count, 0);
        assert_int_equal(get_checksum(guest->world, edited), expected);
        assert_player_matches(fixture, guest);
        hash_count += info.hash_count;
        reconnection_count += info.reconnection_count;
    }
    const server_metrics metrics = server_get_metrics(fixture->server);
    assert_int_equal(metrics.resend_count, 0);
    assert_true(hash_count > 100 && reconnection_count > 0 && metrics.rejected_count > 0);
}

static void run_simulation(temp_dir *directory, uint64_t seed) {
    fixture *fixture = fixture_open(directory, "smooth");
    simulation self = {fixture, {seed}};
    fixture->network.random.state = seed;
    fixture->network.jitter = 0.03 * (double)(1 + seed % 4);
    fixture->desc.limits.hash_seconds = 0.02;
    fixture_start_server(fixture);
    for (int index = 0; index < CLIENT_COUNT; index++)
        fixture_join(fixture, (char[]){(char)('a' + index), '\0'}, ROLE_BUILDER);
    self.centre = point_to_cell(fixture->guests->player->home);

    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        for (guest *guest = fixture->guests; guest->remote; guest++)
            play_frame(&self, guest);
        fixture_run_frame(fixture);
        if (seed % 2 == 0 && frame == FRAME_COUNT / 3) {
            fixture_stop_server(fixture);
            fixture_start_server(fixture);
        }
    }
    fixture_synchronize(fixture);
    // Water may still be flowing. With no delay, each replica is current at the end of each frame.
    fixture->network.delay = fixture->network.jitter = 0;
    fixture_join(fixture, "late", ROLE_VISITOR);
    fixture_run_seconds(fixture, 4);
    assert_converged(&self);
    fixture_close(fixture);
    assert_int_equal(remove(temp_dir_get_path(directory, "test.karst")), 0);
}

static void test_clients_converge_to_the_server(void **state) {
    const char *count = getenv("KARST_SEEDS");
    for (uint64_t seed = 1; seed <= (count ? strtoull(count, nullptr, 10) : 2); seed++) {
        print_message("seed %d\n", (int)seed);
        run_simulation(*state, seed);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {temp_dir_test(test_clients_converge_to_the_server)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
