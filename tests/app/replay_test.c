// Drives real clients with seeded random input, and replays the command log on a second world.
#include "client/camera.h"
#include "client/client.h"
#include "client/controller.h"
#include "client/select_tool.h"
#include "sim/command_codec.h"
#include "sim/replay.h"
#include "support/world.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_CLIENT_COUNT = 2, ACTIVITY_COUNT = 120 };

static const char *const player_names[MAX_CLIENT_COUNT] = {LOCAL_PLAYER_NAME, "guest"};
static const char *const record_keys[MAX_CLIENT_COUNT] = {"player", "players/guest"};

// The players stay near the origin, so that their edits fall inside this box.
static const karst_box checked_box = {{-96, -64, -96}, {95, 63, 95}};

typedef struct recording {
    karst_world *world;
    client *clients[MAX_CLIENT_COUNT];
    int client_count;
    random_stream random;
    FILE *log;
    int command_counts[COMMAND_TYPE_COUNT];
    int frames_with_pending_ops;
} recording;

static void write_command(void *context, const command *command) {
    recording *self = context;
    uint8_t bytes[COMMAND_MAX_ENCODED_SIZE];
    fwrite(bytes, 1, command_encode(command, bytes), self->log);
    self->command_counts[command->type]++;
}

// A plain of blocks, with a hill of ground.
static karst_world *create_world(temp_dir *directory, const char *name, int worker_count) {
    karst_world *world;
    karst_world_desc desc = {temp_dir_get_path(directory, name), KARST_OPEN_NEW, .terrain = "flat",
                             .workers = worker_count};
    assert_ok(karst_world_open(&world, &desc, &error));
    sculpt_brush(world, (karst_brush){.at = {0, -6, -14}, .radius = 10});
    return world;
}

static bool roll_one_in(recording *self, int count) {
    return random_next_int(&self->random, 1, count) == 1;
}

static void commit_brush_ops(recording *self) {
    while (sim_has_pending_brush_ops(self->clients[0]->sim))
        assert_ok(karst_world_wait(self->world, &error));
}

// Frame times vary, and a background brush operation stays pending for a random number of frames.
static void run_frames(recording *self, int count) {
    const sim *sim = self->clients[0]->sim;
    for (int frame = 0; frame < count; frame++) {
        double seconds = 0.06 * random_next_unit(&self->random);
        self->frames_with_pending_ops += sim_has_pending_brush_ops(sim);
        for (int index = 0; index < self->client_count; index++)
            client_advance_frame(self->clients[index], seconds);
        if (roll_one_in(self, 4))
            commit_brush_ops(self);
    }
}

static void aim_randomly(recording *self, client *client) {
    double pitch = -0.3 - 0.8 * random_next_unit(&self->random);
    camera_apply_rotation(client, 2 * random_next_unit(&self->random) - 1,
                          pitch - client->player->pitch);
}

static void tap_random_action(recording *self, client *client, const action *actions, int count) {
    aim_randomly(self, client);
    client_tap_action(client, actions[random_next_int(&self->random, 0, count - 1)]);
    run_frames(self, 1);
}

static void simulate_walking(recording *self, client *client) {
    static const action actions[] = {ACTION_JUMP, ACTION_FLY, ACTION_CREATIVE, ACTION_NEXT};
    client_tap_action(client, ACTION_GO_HOME);
    client_press_action(client, ACTION_FORWARD);
    for (int step = 0; step < 12; step++)
        tap_random_action(self, client, actions, COUNT_OF(actions));
    client_release_action(client, ACTION_FORWARD);
}

static void simulate_building(recording *self, client *client) {
    static const char *const items[] = {"water", "water", "door", "torch", "stone_stairs", "brick"};
    client_set_mode(client, MODE_BUILD);
    client_select_item(
        client,
        find_block(self->world, items[random_next_int(&self->random, 0, COUNT_OF(items) - 1)]));
    for (int step = 0; step < 4; step++) {
        aim_randomly(self, client);
        client_tap_action(client, ACTION_PLACE);
        client_tap_action(client, roll_one_in(self, 3) ? ACTION_BREAK : ACTION_PLACE);
        run_frames(self, 3);
    }
}

// The sign is outside the play area, so that nothing occupies its cell.
static void write_sign(client *client) {
    const karst_cell cell = {70, 0, 70};
    client_select_item(client, find_block(client->world, "sign"));
    command commands[] = {
        {COMMAND_SET_CREATIVE, .enabled = true},
        {COMMAND_PLACE_BLOCK, .placement = {cell, KARST_FACE_TOP, KARST_FACE_NORTH}},
        {COMMAND_SET_TEXT, .sign = {cell, "Café\nouvert"}},
        {COMMAND_PIN_BLOCK, .pin = {9, "sign"}},
        {COMMAND_SET_WAYPOINT, .waypoint = {0, {"Removed"}}},
        {COMMAND_SET_WAYPOINT, .waypoint = {1, {"Café", {70.5, 1, 70.5}, .is_hidden = true}}},
        {COMMAND_REMOVE_WAYPOINT, .waypoint.index = 0},
        {COMMAND_SET_CREATIVE, .enabled = client->player->creative}};
    for (int index = 0; index < (int)COUNT_OF(commands); index++)
        assert_ok(client_try_send(client, &commands[index], &error));
    client_tap_action(client, ACTION_SLOT);
}

static void simulate_shaping(recording *self, client *client) {
    static const tool *const tools[] = {&tool_line, &tool_walls, &tool_gabled_roof, &tool_dome,
                                        &tool_symmetry};
    client_choose_tool(client, tools[random_next_int(&self->random, 0, COUNT_OF(tools) - 1)]);
    for (int click = 0; click < 2; click++)
        tap_random_action(self, client, &(action){ACTION_PLACE}, 1);
    client_tap_action(client, ACTION_CANCEL);
}

// Outside the play area too. The ground is what the conversion makes.
static void edit_regions(client *client) {
    const karst_box lawn = {{80, -2, 80}, {84, -1, 84}};
    command commands[] = {
        {COMMAND_SET_CREATIVE, .enabled = true},
        {COMMAND_CONVERT, .box = lawn, .region.layer = KARST_REGION_BLOCKS},
        {COMMAND_DIG_CELL, .cell = {81, -1, 81}},
        {COMMAND_INSET_BLOCK, .placement = {{83, -2, 83}, KARST_FACE_TOP, KARST_FACE_NORTH}},
        {COMMAND_SELECT_CONNECTED, .connected.cell = {83, -2, 83}},
        {COMMAND_MOVE_REGION, .region = {.uses_selection = true, .carve = true, .offset.y = 1}},
        {COMMAND_STACK_REGION, .box = lawn, .region = {.offset.x = 3, .copy_count = 2}},
        {COMMAND_CLEAR, .box = {{80, -2, 95}, {82, -1, 97}}},
        {COMMAND_FILL_BASIN, .basin = {{81, -1, 96}, 0}},
        {COMMAND_SET_CREATIVE, .enabled = client->player->creative}};
    for (int index = 0; index < (int)COUNT_OF(commands); index++)
        assert_ok(client_try_send(client, &commands[index], &error));
}

// The button may stay held, so that the stroke overlaps the other player's activities.
static void simulate_sculpting(recording *self, client *client) {
    static const action settings[] = {ACTION_SLOT + TOOL_SHAPE,
                                      ACTION_SLOT + TOOL_SHAPE,
                                      ACTION_SLOT + TOOL_SMOOTH,
                                      ACTION_SLOT + TOOL_FLATTEN,
                                      ACTION_SLOT + TOOL_PAINT,
                                      ACTION_SLOT + TOOL_SPAN,
                                      ACTION_ROTATE,
                                      ACTION_MIRROR};
    client_set_mode(client, MODE_SCULPT);
    client->sculpt.on_blocks = roll_one_in(self, 6);
    client->sculpt.radius = client->sculpt.on_blocks ? 2 : random_next_int(&self->random, 6, 11);
    tap_random_action(self, client, settings, COUNT_OF(settings));
    for (int press = 0; press < 2; press++) {
        client_release_all_actions(client);
        client_press_action(client, roll_one_in(self, 2) ? ACTION_PLACE : ACTION_BREAK);
        for (int step = 0; step < 6; step++) {
            camera_apply_rotation(client, 0.1, 0);
            run_frames(self, 1);
        }
    }
}

static void click_after_turning(recording *self, client *client) {
    camera_apply_rotation(client, 1, -1.1 - client->player->pitch);
    client_tap_action(client, ACTION_PLACE);
    run_frames(self, 1);
}

static void simulate_landscaping(recording *self, client *client) {
    static const tool *const tools[] = {&tool_raise, &tool_erode, &tool_plant, &tool_stamp,
                                        &tool_path};
    assert_true(client_send(client, &(command){COMMAND_SET_CREATIVE, .enabled = true}));
    assert_true(client_send(client, &(command){COMMAND_SET_FLYING, .enabled = true}));
    controller_teleport_player(client, (karst_point){0, 28, 0});
    client->stamp.stamp.size = 12;
    for (size_t index = 0; index < COUNT_OF(tools); index++) {
        client_choose_tool(client, tools[index]);
        click_after_turning(self, client);
    }
    click_after_turning(self, client);
    client_tap_action(client, ACTION_CONFIRM);
    client_choose_tool(client, &tool_dig);
    assert_true(client_send(client, &(command){COMMAND_SET_FLYING, .enabled = false}));
}

static void simulate_selecting(recording *self, client *client) {
    static const action box_actions[] = {ACTION_SLOT + BOX_FILL,
                                         ACTION_SLOT + BOX_REPLACE,
                                         ACTION_SLOT + BOX_HOLLOW,
                                         ACTION_STRONGER,
                                         ACTION_COPY,
                                         ACTION_CUT};
    static const action paste_actions[] = {ACTION_PLACE, ACTION_ROTATE, ACTION_MIRROR,
                                           ACTION_ON_BLOCKS};
    client_set_mode(client, MODE_SELECT);
    client_tap_action(client, ACTION_GO_HOME);
    tap_random_action(self, client, &(action){ACTION_BREAK}, 1);
    tap_random_action(self, client, &(action){ACTION_PLACE}, 1);
    for (int step = 0; step < 4; step++)
        tap_random_action(self, client, box_actions, COUNT_OF(box_actions));
    client_tap_action(client, ACTION_PASTE);
    for (int step = 0; step < 3; step++)
        tap_random_action(self, client, paste_actions, COUNT_OF(paste_actions));
}

static void simulate_undoing(recording *self, client *client) {
    static const action actions[] = {ACTION_UNDO, ACTION_UNDO, ACTION_REDO};
    for (int step = 0; step < 4; step++)
        tap_random_action(self, client, actions, COUNT_OF(actions));
}

static void play_random_activities(recording *self) {
    static void (*const activities[])(recording *, client *) = {
        simulate_walking,   simulate_building, simulate_sculpting,
        simulate_selecting, simulate_shaping,  simulate_undoing};
    write_sign(self->clients[0]);
    edit_regions(self->clients[0]);
    for (int step = 0; step < ACTIVITY_COUNT; step++) {
        client *client = self->clients[random_next_int(&self->random, 0, self->client_count - 1)];
        client_release_all_actions(client);
        activities[random_next_int(&self->random, 0, COUNT_OF(activities) - 1)](self, client);
    }
    client_release_all_actions(self->clients[0]);
    simulate_landscaping(self, self->clients[0]);
    assert_true(self->frames_with_pending_ops > 20);
    for (command_type type = COMMAND_PLACE_BLOCK; type <= COMMAND_FILL_BASIN; type++)
        if (type != COMMAND_IMPORT && type != COMMAND_DEFINE_PROP &&
            self->command_counts[type] == 0)
            fail_msg("the session has no command of type %d", type);
    // Step 0 is the hill, which no command made.
    for (size_t index = 1; index < karst_history_describe(self->world).step_count; index++) {
        karst_step_info step;
        assert_ok(karst_history_get_step(self->world, index, &step, &error));
        assert_string_not_equal(step.name, "");
    }
}

// The player stands on the hill for as long as its removal is pending, and only then falls. A log
// in execution order would replay an earlier fall.
static void dig_under_player(recording *self) {
    client *client = self->clients[0];
    controller_teleport_player(client, (karst_point){0, 4.1, -14});
    camera_apply_rotation(client, 0, -M_PI_2);
    client_set_mode(client, MODE_SCULPT);
    client->sculpt.radius = 8;
    client_tap_action(client, ACTION_BREAK);
    client_advance_frame(client, 0.5);
    assert_true(sim_has_pending_brush_ops(client->sim) && client->player->body.grounded);
    commit_brush_ops(self);
    client_advance_frame(client, 0.1);
    assert_false(client->player->body.grounded);
}

typedef void scenario(recording *self);

static void record_session(recording *self, scenario *play) {
    sim *sim;
    assert_ok(sim_open(&sim, &(sim_desc){self->world, {write_command, self}}, &error));
    for (int index = 0; index < self->client_count; index++)
        assert_ok(client_open(&self->clients[index], sim, player_names[index], &error));
    play(self);
    for (int index = 0; index < self->client_count; index++)
        assert_ok(client_close(self->clients[index], &error));
    assert_ok(sim_save(sim, &error));
    sim_close(sim);
}

static void assert_replay_matches(temp_dir *directory, scenario *play, int client_count,
                                  uint64_t seed) {
    char *log;
    size_t log_size;
    recording self = {create_world(directory, "live.karst", 1), .client_count = client_count,
                      .random = {seed}, .log = open_memstream(&log, &log_size)};
    uint64_t initial_checksum = get_checksum(self.world, checked_box); // also loads the box
    record_session(&self, play);
    assert_int_equal(fclose(self.log), 0);

    karst_world *replayed = create_world(directory, "replayed.karst", KARST_NO_WORKERS);
    assert_ok(sim_replay(replayed, (const uint8_t *)log, log_size, &error));
    free(log);
    uint64_t checksum = get_checksum(self.world, checked_box);
    assert_int_not_equal(checksum, initial_checksum);
    assert_int_equal(get_checksum(replayed, checked_box), checksum);
    assert_true(karst_world_time(replayed) == karst_world_time(self.world));
    for (int index = 0; index < client_count; index++)
        assert_string_equal(karst_record_get(replayed, record_keys[index], nullptr),
                            karst_record_get(self.world, record_keys[index], nullptr));
    close_world(replayed);
    close_world(self.world);
}

static void test_replay_matches_one_player(void **state) {
    assert_replay_matches(*state, play_random_activities, 1, 1);
}

static void test_replay_matches_two_players(void **state) {
    assert_replay_matches(*state, play_random_activities, 2, 2);
}

static void test_log_is_in_commit_order(void **state) {
    assert_replay_matches(*state, dig_under_player, 1, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_replay_matches_one_player),
        temp_dir_test(test_replay_matches_two_players),
        temp_dir_test(test_log_is_in_commit_order),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
