// The audit log and rollback.
#include "platform/clock.h"
#include "support/world.h"
#include "world/world.h"

#include <stdio.h>
#include <time.h>

static const karst_box site = {{-40, -20, -40}, {40, 30, 40}};
static const int3 cell = {-1, 10, 33};

static karst_world *open_audited(temp_dir *directory, size_t memory_budget) {
    karst_world *world;
    const karst_world_desc desc = {.path = temp_dir_get_path(directory, "test.karst"),
                                   .mode = KARST_OPEN_OR_CREATE,
                                   .terrain = "flat",
                                   .workers = KARST_NO_WORKERS,
                                   .memory_budget = memory_budget};
    assert_ok(karst_world_open(&world, &desc, &error) &&
              karst_audit_set_retention(world, 3600, &error));
    return world;
}

static void select_author(karst_world *world, const char *author) {
    karst_context_close(karst_world_set_context(world, nullptr));
    karst_context *context;
    assert_ok(karst_context_open(&context, world, author, &error));
    karst_world_set_context(world, context);
}

static size_t roll_back(karst_world *world, const char *author, double since) {
    size_t count;
    select_author(world, "admin");
    assert_ok(karst_rollback(world, &(karst_rollback_desc){author, since}, &count, &error));
    return count;
}

typedef struct listing {
    karst_world *world;
    char text[256];
} listing;

static bool append_entry(void *context, const karst_audit_entry *entry) {
    listing *listing = context;
    const size_t length = strlen(listing->text);
    snprintf(listing->text + length, sizeof listing->text - length, "%s%s>%s ", entry->author,
             entry->cause == KARST_CAUSE_UNDO ? "(undo)" : "",
             entry->blocks ? karst_block_describe(listing->world, entry->block_after)->name : "");
    return true;
}

static listing list_changes(karst_world *world, int3 position) {
    listing listing = {.world = world};
    assert_ok(karst_audit_list(world, position, append_entry, &listing, &error));
    return listing;
}

static void test_log_names_authors_after_reopening(void **state) {
    karst_world *world = open_audited(*state, 0);
    select_author(world, "a");
    set_cell(world, cell, "brick");
    select_author(world, "b");
    set_cell(world, (int3){-2, 10, 33}, "stone");
    set_cell(world, cell, "glass");
    undo_edit(world);
    close_world(world);
    world = open_test_world(*state, "flat", KARST_NO_WORKERS);
    set_cell(world, cell, "planks");
    assert_string_equal(list_changes(world, cell).text, ">planks b(undo)>brick b>glass a>brick ");
    close_world(world);
}

// The two authors interleave edits of every kind, in separate halves of the same chunks.
static void make_edits(karst_world *world, bool includes_a) {
    random_stream random = {5};
    for (int index = 0; index < 120; index++) {
        const bool is_a = index % 2;
        const int3 at = {random_next_int(&random, 6, 9) + (is_a ? 16 : 0),
                         random_next_int(&random, -3, 3), random_next_int(&random, -6, 6)};
        const int kind = random_next_int(&random, 0, 4);
        if (is_a && !includes_a)
            continue;
        select_author(world, is_a ? "a" : "b");
        if (kind == 0)
            sculpt_brush(
                world, (karst_brush){.mode = index % 3 == 0, .at = cell_to_point(at), .radius = 2});
        else if (kind == 1)
            undo_edit(world);
        else
            fill_box(world, box_expand((karst_box){at, at}, 1), kind == 2 ? "air" : "brick");
        if (kind == 4)
            set_metadata_text(world, at, is_a ? "a" : "b");
        if (index % 25 == 0)
            assert_ok(karst_world_save(world, &error));
    }
}

static void test_rollback_equals_never_having_edited(void **state) {
    karst_world *world = open_audited(*state, 0), *expected;
    assert_ok(karst_world_open(
        &expected, &(karst_world_desc){.mode = KARST_OPEN_IN_MEMORY, .terrain = "flat"}, &error));
    make_edits(world, true);
    make_edits(expected, false);
    const uint64_t edited = get_checksum(world, site);
    assert_int_not_equal(edited, get_checksum(expected, site));
    assert_int_equal(roll_back(world, "nobody", 0), 0);
    assert_true(roll_back(world, "a", 0) > 0);
    assert_int_equal(get_checksum(world, site), get_checksum(expected, site));
    assert_true(undo_edit(world));
    assert_int_equal(get_checksum(world, site), edited);
    close_world(world);
    close_world(expected);
}

static void test_rollback_keeps_later_work_and_restores_earlier(void **state) {
    karst_world *world = open_audited(*state, 0);
    const int3 replaced = {0, 10, 0}, undone = {1, 10, 0}, broken = {2, 10, 0};
    select_author(world, "b");
    set_cell(world, broken, "sign");
    set_metadata_text(world, broken, "mine");
    select_author(world, "a");
    fill_box(world, (karst_box){replaced, broken}, "brick");
    select_author(world, "b");
    set_cell(world, replaced, "air");
    set_cell(world, replaced, "brick");
    assert_ok(karst_world_save(world, &error));
    set_cell(world, undone, "glass");
    undo_edit(world);
    assert_int_equal(roll_back(world, "a", (double)time(nullptr) + 60), 0);
    assert_int_equal(roll_back(world, "a", 0), 1);
    assert_string_equal(get_block_name(world, replaced), "brick");
    assert_string_equal(get_block_name(world, undone), "air");
    assert_string_equal(get_metadata_text(world, broken).text, "mine");
    close_world(world);
}

static void test_streamed_edit_is_logged_and_rolled_back(void **state) {
    karst_world *world = open_audited(*state, 32 << 20);
    const uint64_t initial = get_checksum(world, site);
    select_author(world, "a");
    fill_box(world, (karst_box){{-300, 10, -300}, {300, 10, 300}}, "brick");
    assert_string_equal(list_changes(world, cell).text, "a>brick ");
    assert_int_equal(roll_back(world, "a", 0), 1);
    assert_int_equal(get_checksum(world, site), initial);
    close_world(world);
}

static void test_reclaimed_blocks_keep_their_names(void **state) {
    karst_world *world = open_audited(*state, 0);
    set_cell(world, cell, "#123456");
    select_author(world, "a");
    set_cell(world, cell, "stone");
    size_t freed_count;
    assert_ok(karst_block_reclaim(world, &freed_count, &error));
    assert_true(freed_count > 0);
    set_cell(world, (int3){}, "#abcdef");
    roll_back(world, "a", 0);
    assert_string_equal(get_block_name(world, cell), "#123456");
    close_world(world);
}

static void test_expired_changes_are_deleted(void **state) {
    karst_world *world = open_audited(*state, 0);
    set_cell(world, cell, "brick");
    assert_string_equal(list_changes(world, cell).text, ">brick ");
    assert_fails(karst_audit_set_retention(world, -1, &error), "retention");
    for (const double end = get_monotonic_seconds() + 0.003; get_monotonic_seconds() < end;) {
    }
    assert_ok(karst_audit_set_retention(world, 0.001, &error));
    assert_string_equal(list_changes(world, cell).text, "");
    buffer keys = {};
    assert_ok(store_list(world->storage.store, "audit", &keys, &error));
    assert_int_equal(keys.size, sizeof AUDIT_RANGE_KEY);
    buffer_free(&keys);
    close_world(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_log_names_authors_after_reopening),
        temp_dir_test(test_rollback_equals_never_having_edited),
        temp_dir_test(test_rollback_keeps_later_work_and_restores_earlier),
        temp_dir_test(test_streamed_edit_is_logged_and_rolled_back),
        temp_dir_test(test_reclaimed_blocks_keep_their_names),
        temp_dir_test(test_expired_changes_are_deleted),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
