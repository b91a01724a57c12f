// What continues while one player's long edit executes, or while a save waits for the disk.
#include "network/fixture.h"
#include "support/disk_faults.h"

enum { LOGIN_FRAME = 20, PLACEMENT_FRAME = 30 };
static const int3 OLD_CELL = {3, 3, 3}, PLACED_CELL = {-4, 3, 4};

// The players other than the author of the long edit. The last fields are as of its last chunk.
typedef struct bystanders {
    fixture *fixture;
    guest *author, *builder, *newcomer;
    int frame;
    double author_x, builder_x; // that the newcomer sees
    bool has_old_chunk, has_placed;
} bystanders;

static void observe_as_newcomer(bystanders *self) {
    remote *remote = self->newcomer->remote;
    remote_poll(remote, 0);
    if (remote_describe(remote).state != REMOTE_READY)
        return;
    self->author_x = find_member(remote_get_roster(remote), "ada")->pose.feet.x;
    self->builder_x = find_member(remote_get_roster(remote), "bo")->pose.feet.x;
    self->has_old_chunk = strcmp(get_block_name(remote_get_world(remote), OLD_CELL), "brick") == 0;
}

// Each chunk of the long edit takes one frame, in which everybody plays.
static bool play_during_edit(void *context, const client_info *author, const karst_change *,
                             karst_error *) {
    bystanders *self = context;
    if (strcmp(author->name, "ada") != 0)
        return true;
    fixture *fixture = self->fixture;
    fixture->network.now += FRAME_SECONDS;
    if (++self->frame == LOGIN_FRAME) {
        const remote_desc desc = fixture_make_desc(fixture, "cy", ROLE_BUILDER);
        assert_ok(remote_open(&self->newcomer->remote, &desc, &error));
    }
    if (self->frame == PLACEMENT_FRAME)
        guest_send(self->builder, COMMAND_PLACE_BLOCK,
                   .placement = {PLACED_CELL, KARST_FACE_TOP, KARST_FACE_NORTH});
    guest_send(self->author, COMMAND_MOVE, .controls.direction.x = -1);
    guest_send(self->builder, COMMAND_MOVE, .controls.direction.x = 1);
    remote_poll(self->author->remote, 0);
    remote_poll(self->builder->remote, 0);
    if (self->newcomer->remote)
        observe_as_newcomer(self);
    self->has_placed = get_contents(fixture->world, PLACED_CELL).block != KARST_AIR;
    return true;
}

static void play_through_long_edit(temp_dir *directory, size_t memory_budget) {
    fixture *fixture = fixture_open(directory, "flat");
    sim_close(fixture->sim);
    close_world(fixture->world);
    const karst_world_desc world = {temp_dir_get_path(directory, "test.karst"),
                                    .workers = KARST_NO_WORKERS, .memory_budget = memory_budget};
    assert_ok(karst_world_open(&fixture->world, &world, &error));
    assert_ok(sim_open(&fixture->sim, &(sim_desc){fixture->world}, &error));
    fixture->desc.sim = fixture->sim;
    bystanders self = {fixture, .newcomer = &fixture->guests[2]};
    fixture->desc.hooks =
        (server_hooks){fixture->desc.hooks.admit, play_during_edit, .context = &self};
    fixture->desc.limits.hash_seconds = 0.02;
    set_cell(fixture->world, OLD_CELL, "brick");
    fixture_start_server(fixture);
    self.author = fixture_join(fixture, "ada", ROLE_BUILDER);
    self.builder = fixture_join(fixture, "bo", ROLE_BUILDER);
    guest_send(self.author, COMMAND_SET_CREATIVE, .enabled = true);
    const karst_box slab = {{-192, 20, -192}, {223, 20, 223}};
    guest_send(self.author, COMMAND_FILL, .box = slab);
    fixture_synchronize(fixture);

    assert_true(self.has_old_chunk && !self.has_placed);
    assert_true(self.author_x < -8 && self.builder_x > 8);
    assert_int_equal(server_get_metrics(fixture->server).late_tick_count, 0);
    assert_string_equal(get_block_name(fixture->world, PLACED_CELL), "stone");
    const karst_box area = {{-40, 0, -40}, {40, 30, 40}};
    for (const guest *guest = fixture->guests; guest->remote; guest++) {
        const remote_info info = remote_describe(guest->remote);
        assert_int_equal(info.correction_count + info.mismatch_count, 0);
        assert_int_equal(get_checksum(remote_get_world(guest->remote), area),
                         get_checksum(fixture->world, area));
    }

    // The login has left the edit in its author's history, and the newcomer's history empty.
    assert_fails(remote_execute(self.newcomer->remote, &(command){.type = COMMAND_UNDO}, &error),
                 "nothing left");
    fixture->desc.hooks.validate_edit = nullptr;
    fixture_stop_server(fixture);
    fixture_start_server(fixture);
    fixture_run_seconds(fixture, 0.2);
    fixture_synchronize(fixture);
    assert_ok(remote_execute(self.author->remote, &(command){.type = COMMAND_UNDO}, &error));
    assert_string_equal(get_block_name(fixture->world, slab.low), "air");
    fixture_close(fixture);
}

static void test_logins_chunks_and_poses_continue_during_an_edit(void **state) {
    play_through_long_edit(*state, 0);
}

static void test_they_continue_during_a_streamed_edit(void **state) {
    play_through_long_edit(*state, 8 << 20);
}

typedef struct stalled_save {
    fixture *fixture;
    guest *other;
    double end_time; // of the stall
    bool has_ended;
} stalled_save;

// Runs while remote_save blocks.
static bool play_during_save(void *context) {
    stalled_save *self = context;
    remote_poll(self->other->remote, 0);
    if (self->has_ended || self->fixture->network.now < self->end_time)
        return true;
    assert_int_equal(remote_describe(self->other->remote).state, REMOTE_READY);
    assert_int_equal(remote_describe(self->other->remote).pending_count, 0);
    assert_string_equal(get_block_name(self->fixture->world, PLACED_CELL), "stone");
    disk_set_stalled(false);
    self->has_ended = true;
    return true;
}

static void test_save_waits_for_the_disk_without_blocking_the_tick(void **state) {
    close_world(open_test_world(*state, "flat", KARST_NO_WORKERS));
    disk_attach(*state);
    fixture *fixture = fixture_open(*state, "flat");
    fixture->desc.hooks.report_error = nullptr;
    fixture_start_server(fixture);
    stalled_save self = {fixture, fixture_join(fixture, "bo", ROLE_BUILDER)};
    remote_desc desc = fixture_make_desc(fixture, "ada", ROLE_BUILDER);
    desc.is_headless = true;
    desc.should_continue = play_during_save;
    desc.context = &self;
    remote **script = &fixture->guests[1].remote;
    assert_ok(remote_open(script, &desc, &error));
    fixture_synchronize(fixture);

    disk_set_stalled(true);
    self.end_time = fixture->network.now + 40; // beyond the timeout of a client
    set_cell(remote_get_world(*script), OLD_CELL, "brick");
    guest_send(self.other, COMMAND_PLACE_BLOCK,
               .placement = {PLACED_CELL, KARST_FACE_TOP, KARST_FACE_NORTH});
    assert_ok(remote_save(*script, &error));
    assert_true(self.has_ended);
    disk_simulate_power_loss(*state, "lost.karst", nullptr);
    karst_world *stored;
    const karst_world_desc reader = {.path = temp_dir_get_path(*state, "lost.karst")};
    assert_ok(karst_world_open(&stored, &reader, &error));
    assert_string_equal(get_block_name(stored, OLD_CELL), "brick");
    close_world(stored);

    disk_fail_after(0, true);
    set_cell(remote_get_world(*script), OLD_CELL, "glass");
    assert_fails(remote_save(*script, &error), "cannot save");
    disk_clear_faults();
    fixture_close(fixture);
    disk_detach();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_logins_chunks_and_poses_continue_during_an_edit),
        temp_dir_test(test_they_continue_during_a_streamed_edit),
        temp_dir_test(test_save_waits_for_the_disk_without_blocking_the_tick),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
