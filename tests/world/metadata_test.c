// Cell metadata through the public calls. model_test.c covers its interaction with every edit.
#include "support/world_file.h"

#include <stdlib.h>

#define BYTES(literal) ((karst_bytes){literal, sizeof(literal) - 1})

static const int3 origin = {0, 5, 0}, neighbour = {1, 5, 0};
static const karst_box everywhere = {{INT32_MIN, INT32_MIN, INT32_MIN},
                                     {INT32_MAX, INT32_MAX, INT32_MAX}};

static karst_world *open_in_memory(void) {
    karst_world *world;
    const karst_world_desc desc = {
        .mode = KARST_OPEN_IN_MEMORY, .terrain = "flat", .workers = KARST_NO_WORKERS};
    assert_ok(karst_world_open(&world, &desc, &error));
    return world;
}

static void assert_bytes_equal(karst_bytes actual, karst_bytes expected) {
    assert_int_equal(actual.size, expected.size);
    assert_memory_equal(actual.data, expected.data, expected.size);
}

static void set_labelled_block(karst_world *world, int3 cell, const char *name, const char *text) {
    set_cell(world, cell, name);
    set_metadata_text(world, cell, text);
}

// ---- The encoding ----

static void test_only_supported_cbor_is_accepted(void **) {
    karst_world *world = open_in_memory();
    set_cell(world, origin, "planks");
    const karst_bytes valid[] = {BYTES("\xa0"), BYTES("\x83\xf9\x3c\x00\x41\xff\xf4"),
                                 BYTES("\xa1\x20\x1b\x7f\xff\xff\xff\xff\xff\xff\xff")};
    const karst_bytes invalid[] = {
        BYTES("\x01"),                                     // a scalar
        BYTES("\xa0\xa0"),                                 // two values
        BYTES("\x82\x01"),                                 // truncated
        BYTES("\x81\xf6"),                                 // null
        BYTES("\x9f\xff"),                                 // an indefinite length
        BYTES("\x81\xc1\x00"),                             // a tag
        BYTES("\xa1\x80\x00"),                             // an array as a key
        BYTES("\xa1\xf9\x7e\x00\x00"),                     // NaN as a key
        BYTES("\x81\x1b\x80\x00\x00\x00\x00\x00\x00\x00"), // 2^63
        BYTES("\x81\x7b\xff\xff\xff\xff\xff\xff\xff\xff"), // a string of 2^64 - 1 bytes
        BYTES("\x9b\xff\xff\xff\xff\xff\xff\xff\xff"),     // as many values
    };
    for (size_t index = 0; index < COUNT_OF(invalid); index++)
        assert_fails(karst_set_metadata(world, origin, invalid[index], &error), "not one CBOR map");
    for (size_t index = 0; index < COUNT_OF(valid); index++) {
        karst_bytes stored;
        assert_ok(karst_set_metadata(world, origin, valid[index], &error));
        assert_ok(karst_get_metadata(world, origin, &stored, &error));
        assert_bytes_equal(stored, valid[index]);
        karst_bytes_free(stored);
    }
    uint8_t nested[KARST_MAX_METADATA_DEPTH + 1];
    memset(nested, 0x81, sizeof nested);
    nested[KARST_MAX_METADATA_DEPTH] = 0x80;
    assert_fails(karst_set_metadata(world, origin, (karst_bytes){nested, sizeof nested}, &error),
                 "nested at most 64");
    close_world(world);
}

static void test_string_field_is_set_in_sorted_order_and_keeps_other_fields(void **) {
    static uint8_t first[KARST_MAX_METADATA_BYTES], second[KARST_MAX_METADATA_BYTES];
    karst_bytes map = BYTES("\xa2\x61q\x81\x01\x65zzzzz\xf5"), value;
    assert_false(karst_metadata_get_string(map, "q", &value));
    assert_ok(karst_metadata_set_string(map, "text", BYTES("hi"), first, &map, &error));
    assert_bytes_equal(map, BYTES("\xa3\x61q\x81\x01\x64text\x62hi\x65zzzzz\xf5"));
    assert_ok(karst_metadata_set_string(map, "text", BYTES("\xff"), second, &map, &error));
    assert_bytes_equal(map, BYTES("\xa3\x61q\x81\x01\x64text\x41\xff\x65zzzzz\xf5"));
    assert_true(karst_metadata_get_string(map, "text", &value));
    assert_bytes_equal(value, BYTES("\xff"));
    assert_fails(karst_metadata_set_string(BYTES("\x80"), "text", value, first, &map, &error),
                 "an array");
    assert_fails(karst_metadata_set_string((karst_bytes){}, "text",
                                           (karst_bytes){second, sizeof second}, first, &map,
                                           &error),
                 "too large");
}

static void test_cell_and_chunk_limits_change_nothing(void **) {
    static uint8_t largest[KARST_MAX_METADATA_BYTES + 1] = {0x81, 0x59, 0xff, 0xfc};
    const karst_bytes value = {largest, KARST_MAX_METADATA_BYTES};
    const karst_box floor = {origin, {31, 5, 1}};
    karst_world *world = open_in_memory();
    fill_box(world, floor, "planks");
    assert_fails(karst_set_metadata(world, origin, (karst_bytes){largest, sizeof largest}, &error),
                 "65536 bytes a cell");
    FOR_BOX (cell, floor)
        if (!int3_equal(cell, floor.high))
            assert_ok(karst_set_metadata(world, cell, value, &error));
    const karst_box chunk = get_chunk_bounds((int3){});
    const uint64_t sum = get_checksum(world, chunk);
    assert_fails(karst_set_metadata(world, floor.high, value, &error), "4 MiB a chunk");
    karst_clip *clip;
    assert_ok(karst_copy(world, floor, &clip, &error));
    assert_fails(karst_paste(world, &(karst_paste_desc){.clip = clip, .at = {0, 9, 0}}, &error),
                 "4 MiB a chunk");
    karst_clip_free(clip);
    assert_int_equal(get_checksum(world, chunk), sum);
    close_world(world);
}

// ---- Edits ----

static void test_mirrored_merging_paste_replaces_metadata_only_under_its_blocks(void **) {
    karst_world *world = open_in_memory();
    set_labelled_block(world, origin, "stone_stairs[facing=east]", "copied");
    set_cell(world, (int3){2, 5, 0}, "planks");
    for (int x = 30; x <= 32; x++)
        set_labelled_block(world, (int3){x, 5, 0}, "planks", "old");
    karst_clip *clip, *mirrored;
    assert_ok(karst_copy(world, (karst_box){origin, {2, 5, 0}}, &clip, &error));
    assert_ok(karst_clip_turn(world, clip, 0, KARST_MIRROR_X, &mirrored, &error));
    assert_string_equal(
        parse_metadata_text(karst_clip_get_metadata(mirrored, (int3){2, 0, 0})).text, "copied");
    assert_int_equal(karst_clip_get_metadata(mirrored, (int3){}).size, 0);
    assert_ok(karst_paste(
        world, &(karst_paste_desc){.clip = mirrored, .at = {30, 5, 0}, .merge = true}, &error));
    assert_string_equal(get_metadata_text(world, (int3){30, 5, 0}).text, "");
    assert_string_equal(get_metadata_text(world, (int3){31, 5, 0}).text, "old");
    assert_string_equal(get_metadata_text(world, (int3){32, 5, 0}).text, "copied");
    karst_clip_free(clip);
    karst_clip_free(mirrored);
    close_world(world);
}

static void test_whole_chunk_fill_keeps_metadata_of_its_own_type(void **) {
    karst_world *world = open_in_memory();
    set_labelled_block(world, origin, "planks", "same");
    set_labelled_block(world, neighbour, "brick", "other");
    fill_box(world, get_chunk_bounds((int3){}), "planks");
    assert_string_equal(get_metadata_text(world, origin).text, "same");
    assert_string_equal(get_metadata_text(world, neighbour).text, "");
    assert_true(undo_edit(world));
    assert_string_equal(get_metadata_text(world, origin).text, "same");
    assert_string_equal(get_metadata_text(world, neighbour).text, "other");
    close_world(world);
}

static void test_group_that_restores_metadata_is_no_step(void **) {
    karst_world *world = open_in_memory();
    set_labelled_block(world, origin, "planks", "first");
    for (int pass = 0; pass < 2; pass++) {
        karst_stroke_begin(world);
        set_metadata_text(world, origin, "temporary");
        assert_ok(karst_world_save(world, &error));
        set_metadata_text(world, origin, "second");
        assert_ok(karst_stroke_end(world, &error));
    }
    assert_true(undo_edit(world));
    assert_string_equal(get_metadata_text(world, origin).text, "first");
    close_world(world);
}

static void test_undo_keeps_another_authors_block_and_metadata(void **) {
    karst_world *world = open_in_memory();
    karst_context *other;
    assert_ok(karst_context_open(&other, world, "other", &error));
    const int3 relabelled = origin, replaced = neighbour, untouched = {2, 5, 0};
    set_labelled_block(world, replaced, "planks", "own");
    set_labelled_block(world, untouched, "planks", "own");
    karst_stroke_begin(world);
    set_cell(world, relabelled, "planks");
    set_metadata_text(world, replaced, "");
    set_metadata_text(world, untouched, "");
    assert_ok(karst_stroke_end(world, &error));

    karst_world_set_context(world, other);
    set_metadata_text(world, relabelled, "other");
    set_cell(world, replaced, "brick");
    karst_world_set_context(world, nullptr);
    assert_true(undo_edit(world));
    assert_string_equal(get_metadata_text(world, relabelled).text, "other");
    assert_string_equal(get_block_name(world, replaced), "brick");
    assert_string_equal(get_metadata_text(world, replaced).text, "");
    assert_string_equal(get_metadata_text(world, untouched).text, "own");
    close_world(world);
}

// ---- Observers and patches ----

typedef struct observer {
    karst_world *replica;
    karst_change change;
    metadata_text before, after;
    karst_bytes inverse;
} observer;

static bool record_cell(void *context, const karst_cell_change *cell) {
    observer *observer = context;
    observer->before = parse_metadata_text(cell->metadata_before);
    observer->after = parse_metadata_text(cell->metadata_after);
    return true;
}

static void replicate_change(void *context, const karst_change *change) {
    observer *observer = context;
    observer->change = *change;
    assert_ok(karst_change_list_cells(change, record_cell, observer, &error));
    karst_bytes patch;
    assert_ok(karst_change_encode(change, KARST_FORWARD, &patch, &error));
    assert_ok(karst_patch_apply(observer->replica, patch, &error));
    karst_bytes_free(patch);
    karst_bytes_free(observer->inverse);
    assert_ok(karst_change_encode(change, KARST_INVERSE, &observer->inverse, &error));
}

static bool reject_metadata(void *, const karst_change *change, karst_error *) {
    return !change->metadata;
}

static void test_changes_report_and_replicate_metadata(void **) {
    karst_world *world = open_in_memory();
    observer observer = {.replica = open_in_memory()};
    karst_world_set_listener(world, (karst_listener){replicate_change, &observer});
    set_labelled_block(world, origin, "stone_stairs[facing=east]", "first");
    set_metadata_text(world, origin, "second");
    assert_true(observer.change.metadata && !observer.change.blocks);
    assert_string_equal(observer.before.text, "first");
    assert_string_equal(observer.after.text, "second");

    set_cell(world, origin, "stone_stairs[facing=west]");
    assert_true(!observer.change.metadata && observer.change.blocks);
    assert_string_equal(get_metadata_text(observer.replica, origin).text, "second");

    set_cell(world, origin, "brick");
    assert_true(observer.change.metadata && observer.change.blocks);
    assert_string_equal(get_metadata_text(observer.replica, origin).text, "");
    assert_ok(karst_patch_apply(observer.replica, observer.inverse, &error));
    assert_string_equal(get_metadata_text(observer.replica, origin).text, "second");

    karst_world_set_validator(observer.replica, (karst_validator){.validate = reject_metadata});
    assert_fails(karst_set_metadata(observer.replica, origin, (karst_bytes){}, &error), "rejected");
    assert_string_equal(get_metadata_text(observer.replica, origin).text, "second");
    karst_bytes_free(observer.inverse);
    close_world(observer.replica);
    close_world(world);
}

static void test_patch_of_box_replaces_all_metadata_in_it(void **) {
    karst_world *world = open_in_memory(), *replica = open_in_memory();
    const karst_box box = {origin, neighbour};
    const int3 outside = {2, 5, 0};
    fill_box(world, box, "planks");
    set_metadata_text(world, origin, "sent");
    set_labelled_block(world, outside, "planks", "not sent");
    set_labelled_block(replica, neighbour, "planks", "stale");
    set_labelled_block(replica, outside, "planks", "kept");
    karst_bytes patch;
    assert_ok(karst_patch_encode(world, box, &patch, &error));
    assert_ok(karst_patch_apply(replica, patch, &error));
    assert_string_equal(get_metadata_text(replica, origin).text, "sent");
    assert_string_equal(get_metadata_text(replica, neighbour).text, "");
    assert_string_equal(get_metadata_text(replica, outside).text, "kept");
    karst_bytes_free(patch);
    close_world(replica);
    close_world(world);
}

// ---- Listing and storage ----

static bool count_item(void *count, const karst_cell_metadata *item) {
    assert_int_equal(strtol(parse_metadata_text(item->metadata).text, nullptr, 10), item->cell.x);
    assert_int_not_equal(item->block, KARST_AIR);
    ++*(int *)count;
    return true;
}

static int count_items(karst_world *world, karst_box box, bool loaded_only) {
    int count = 0;
    assert_ok(karst_list_metadata(world, box, loaded_only, count_item, &count, &error));
    return count;
}

static void test_listing_covers_box_and_may_skip_unloaded_chunks(void **state) {
    karst_world *world = open_test_world(*state, "flat", KARST_NO_WORKERS);
    set_labelled_block(world, (int3){-1, 5, 3}, "planks", "-1");
    set_labelled_block(world, (int3){2, 6, 3}, "planks", "2");
    set_labelled_block(world, (int3){3, 6, 3}, "planks", "3");
    set_labelled_block(world, (int3){900000, 5, 0}, "planks", "900000");
    close_world(world);
    world = open_existing_world(*state, "test.karst");
    const karst_box box = {{-40, 0, -40}, {2, 40, 40}};
    assert_int_equal(count_items(world, box, true), 0);
    get_contents(world, origin);
    assert_int_equal(count_items(world, box, true), 1);
    assert_int_equal(count_items(world, box, false), 2);
    assert_int_equal(count_items(world, everywhere, false), 4);
    assert_fails(karst_list_metadata(world, everywhere, true, count_item, nullptr, &error),
                 "chunks");
    close_world(world);
}

static void test_backup_crash_and_repair_keep_metadata_and_its_undo(void **state) {
    karst_world *world = open_test_world(*state, "flat", KARST_NO_WORKERS);
    set_labelled_block(world, origin, "planks", "first");
    karst_stroke_begin(world);
    set_metadata_text(world, origin, "second");
    assert_ok(karst_world_backup(world, temp_dir_get_path(*state, "backup.karst"),
                                 (karst_progress){}, &error));
    copy_world_with_wal(*state, "test.karst", "killed.karst");
    close_world(world);
    copy_file(*state, "test.karst", "repaired.karst");
    run_sql(*state, "repaired.karst", "DELETE FROM entries WHERE key = 'seed'");
    assert_true(check_world(*state, "repaired.karst", true).faults > 0);

    static const char *const names[] = {"backup.karst", "killed.karst", "repaired.karst"};
    for (size_t index = 0; index < COUNT_OF(names); index++) {
        assert_int_equal(check_world(*state, names[index], false).faults, 0);
        world = open_existing_world(*state, names[index]);
        assert_string_equal(get_metadata_text(world, origin).text, "second");
        assert_true(undo_edit(world));
        assert_string_equal(get_metadata_text(world, origin).text, "first");
        close_world(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_only_supported_cbor_is_accepted),
        cmocka_unit_test(test_string_field_is_set_in_sorted_order_and_keeps_other_fields),
        cmocka_unit_test(test_cell_and_chunk_limits_change_nothing),
        cmocka_unit_test(test_mirrored_merging_paste_replaces_metadata_only_under_its_blocks),
        cmocka_unit_test(test_whole_chunk_fill_keeps_metadata_of_its_own_type),
        cmocka_unit_test(test_group_that_restores_metadata_is_no_step),
        cmocka_unit_test(test_undo_keeps_another_authors_block_and_metadata),
        cmocka_unit_test(test_changes_report_and_replicate_metadata),
        cmocka_unit_test(test_patch_of_box_replaces_all_metadata_in_it),
        temp_dir_test(test_listing_covers_box_and_may_skip_unloaded_chunks),
        temp_dir_test(test_backup_crash_and_repair_keep_metadata_and_its_undo),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
