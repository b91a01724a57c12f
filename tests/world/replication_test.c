// A replica that receives only bytes stays equal to its primary.
#include "base/buffer.h"
#include "support/world_file.h"

static const karst_box area = {{-64, -32, -64}, {63, 95, 63}};

static karst_world *open_in_memory(karst_world_desc desc) {
    karst_world *world;
    desc.mode = KARST_OPEN_IN_MEMORY;
    desc.workers = 1;
    assert_ok(karst_world_open(&world, &desc, &error));
    return world;
}

// Registers blocks that `primary` lacks, so that ids differ.
static karst_world *create_replica(karst_world *primary, size_t budget) {
    karst_world_desc desc = {.memory_budget = budget};
    assert_ok(karst_definition_encode(primary, &desc.definition, &error));
    karst_world *replica = open_in_memory(desc);
    karst_bytes_free(desc.definition);
    find_block(replica, "#010203");
    find_block(replica, "glass[tint=#010203]");
    return replica;
}

typedef struct recorder {
    karst_world *world;
    buffer forward, inverse;
    int last_count;
} recorder;

static void append_patch(buffer *patches, karst_bytes patch) {
    buffer_append(patches, patch.data, patch.size);
    karst_bytes_free(patch);
}

static void record_change(void *context, const karst_change *change) {
    recorder *recorder = context;
    karst_bytes patch;
    assert_ok(karst_change_encode(change, KARST_FORWARD, &patch, &error));
    append_patch(&recorder->forward, patch);

    // Earlier inverses must win, so each is prepended.
    buffer inverse = {};
    assert_ok(karst_change_encode(change, KARST_INVERSE, &patch, &error));
    append_patch(&inverse, patch);
    buffer_append(&inverse, recorder->inverse.bytes, recorder->inverse.size);
    buffer_free(&recorder->inverse);
    recorder->inverse = inverse;
    recorder->last_count += change->last;
}

static bool record_chunk(void *context, karst_box bounds) {
    recorder *recorder = context;
    karst_bytes patch;
    assert_ok(karst_patch_encode(recorder->world, bounds, &patch, &error));
    append_patch(&recorder->forward, patch);
    return true;
}

static void apply_and_free(karst_world *world, buffer *patches) {
    assert_ok(karst_patch_apply(world, (karst_bytes){patches->bytes, patches->size}, &error));
    buffer_free(patches);
}

static void make_random_edit(karst_world *world, random_stream *random) {
    static const char *const names[] = {"brick", "air", "water", "torch", "#c04030", "door"};
    const karst_point at = point_add(random_next_point(random, 20), (karst_point){0, 20, 0});
    const karst_box box = box_expand((karst_box){point_to_cell(at), point_to_cell(at)},
                                     random_next_int(random, 0, 9));
    const int kind = random_next_int(random, 0, 9);
    if (kind < 3)
        fill_box(world, box, names[random_next_int(random, 0, COUNT_OF(names) - 1)]);
    else if (kind < 6)
        sculpt_brush(world, (karst_brush){.mode = (karst_brush_mode)random_next_int(random, 0, 4),
                                          .at = at,
                                          .radius = 12,
                                          .material = (karst_material)kind});
    else if (kind == 6)
        assert_ok(karst_clear(world, box, &error));
    else if (kind == 7)
        assert_ok(karst_flow(world, 0.6, &error));
    else if (kind == 8)
        undo_edit(world);
    else
        redo_edit(world);
}

// With a `budget` of 1, every change is streamed.
static void assert_replica_follows(size_t budget) {
    karst_world *primary = open_in_memory((karst_world_desc){.seed = 7, .memory_budget = budget});
    karst_world *replica = create_replica(primary, budget);
    const uint64_t initial_sum = get_checksum(primary, area);
    recorder recorder = {};
    assert_ok(
        karst_world_add_listener(primary, (karst_listener){record_change, &recorder}, &error));
    karst_context *simulation;
    assert_ok(karst_context_open(&simulation, primary, nullptr, &error));
    random_stream random = {budget};
    for (int step = 1; step <= 48; step++) {
        if (step % 12 == 2)
            karst_stroke_begin(primary);
        karst_world_set_context(primary, step % 7 == 0 ? simulation : nullptr);
        make_random_edit(primary, &random);
        if (step % 6 == 0) {
            apply_and_free(replica, &recorder.forward);
            assert_int_equal(get_checksum(replica, area), get_checksum(primary, area));
        }
    }
    assert_int_not_equal(get_checksum(replica, area), initial_sum);
    apply_and_free(replica, &recorder.inverse);
    assert_int_equal(get_checksum(replica, area), initial_sum);
    close_world(primary);
    close_world(replica);
}

static void test_replica_follows_changes(void **) { assert_replica_follows(0); }
static void test_replica_follows_streamed_changes(void **) { assert_replica_follows(1); }

static void test_late_replica_receives_pack_and_foreign_blocks(void **state) {
    copy_fixture(*state, KARST_ROOT "/tests/world/version_1.karst", "old.karst");
    karst_world *primary;
    const karst_world_desc desc = {.path = temp_dir_get_path(*state, "old.karst"),
                                   .pack = KARST_ROOT "/examples/pack"};
    assert_ok(karst_world_open(&primary, &desc, &error));
    set_cell(primary, (int3){1, 80, 1}, "paper_screen");
    static const char foreign[] =
        "\1\0\0\0\0\2\0\0\0\0\0\0\0\x2b\0\0\0\12\0\0\0\0\1\0\0\1\0\0\0\0\0"
        "planks\tminecraft:test_foreign\0\0";
    char patch[sizeof foreign];
    memcpy(patch, foreign, sizeof patch);
    patch[13] = (char)(sizeof patch - 17);
    assert_ok(karst_patch_apply(primary, (karst_bytes){patch, sizeof patch}, &error));

    karst_world *replica = create_replica(primary, 0);
    recorder recorder = {primary};
    assert_ok(
        karst_list_edited_chunks(primary, get_world_bounds(), record_chunk, &recorder, &error));
    apply_and_free(replica, &recorder.forward);
    assert_int_equal(get_checksum(replica, area), get_checksum(primary, area));
    assert_string_equal(get_block_name(replica, (int3){1, 80, 1}), "paper_screen");
    assert_string_equal(get_block_name(replica, (int3){0, 64, 0}), "minecraft:test_foreign");
    close_world(primary);
    close_world(replica);
}

static void test_invalid_patch_changes_nothing(void **) {
    karst_world *source =
        open_in_memory((karst_world_desc){.terrain = "flat", .pack = KARST_ROOT "/examples/pack"});
    karst_world *target = open_in_memory((karst_world_desc){.terrain = "flat"});
    const karst_box box = {{30, 5, 0}, {33, 5, 0}};
    fill_box(source, box, "brick");
    set_cell(source, box.high, "paper_screen");
    karst_bytes patch;
    assert_ok(karst_patch_encode(source, box, &patch, &error));
    assert_fails(karst_patch_apply(target, patch, &error), "paper_screen");
    assert_fails(karst_patch_apply(target, (karst_bytes){patch.data, patch.size - 1}, &error),
                 "truncated");
    assert_fails(karst_patch_apply(target, (karst_bytes){"this is not a patch", 19}, &error),
                 "unknown encoding");
    assert_string_equal(get_block_name(target, box.low), "air");
    assert_false(undo_edit(target));
    close_world(source);
    close_world(target);
    karst_bytes_free(patch);
}

static void test_definition_must_match_existing_world(void **state) {
    close_world(open_test_world(*state, "flat", 1));
    karst_world *other = open_in_memory((karst_world_desc){.seed = 8, .terrain = "flat"}), *world;
    karst_world_desc desc = {.path = temp_dir_get_path(*state, "test.karst")};
    assert_ok(karst_definition_encode(other, &desc.definition, &error));
    assert_fails(karst_world_open(&world, &desc, &error), "seed or recipe");

    desc.path = temp_dir_get_path(*state, "new.karst");
    desc.definition.size--;
    assert_fails(karst_world_open(&world, &desc, &error), "truncated");
    desc.definition.size++;
    for (int opening = 0; opening < 2; opening++) {
        assert_ok(karst_world_open(&world, &desc, &error));
        assert_int_equal(karst_world_describe(world).seed, 8);
        close_world(world);
    }
    karst_bytes_free(desc.definition);
    close_world(other);
}

static void test_box_round_trips_through_arrays(void **) {
    enum { CELL_COUNT = 40 * 50 * 36 };
    static karst_block blocks[CELL_COUNT];
    static float distances[CELL_COUNT];
    static uint8_t materials[CELL_COUNT], water[CELL_COUNT];
    const karst_cell_arrays arrays = {blocks, distances, materials, water};
    karst_world *world = open_in_memory((karst_world_desc){.terrain = "void"});
    const karst_box source = {{-20, -25, -18}, {19, 24, 17}};
    const karst_box target = {{105, 3, 7}, {144, 52, 42}};
    sculpt_brush(world, (karst_brush){.radius = 11.3, .material = 2});
    set_cell(world, (int3){-19, -23, -15}, "brick");
    set_cell(world, (int3){15, 15, 15}, "water");
    assert_ok(karst_read_box(world, source, &arrays, &error));
    assert_int_equal(blocks[(2 * 36 + 3) * 40 + 1], find_block(world, "brick"));
    assert_ok(karst_write_box(world, target, &arrays, &error));
    assert_int_equal(get_checksum(world, target), get_checksum(world, source));

    distances[CELL_COUNT - 1] = NAN;
    blocks[0] = find_block(world, "brick");
    assert_fails(karst_write_box(world, target, &arrays, &error), "distances[71999]");
    assert_string_equal(get_block_name(world, target.low), "air");
    for (int index = 0; index < CELL_COUNT; index++)
        blocks[index] = blocks[0];
    assert_ok(karst_write_box(world, source, &(karst_cell_arrays){.blocks = blocks}, &error));
    assert_int_equal(get_contents(world, (int3){15, 15, 15}).water, 0);
    assert_true(get_contents(world, (int3){0}).buried);
    close_world(world);
}

static void wait_until_loaded(karst_world *world, karst_box box) {
    for (int update = 0; update < 10000 && !karst_is_loaded(world, box); update++)
        assert_ok(karst_world_wait(world, &error));
    assert_true(karst_is_loaded(world, box));
}

static void test_anchor_keeps_chunks_resident(void **) {
    karst_world *world = open_in_memory((karst_world_desc){.seed = 7, .memory_budget = 1});
    const karst_box home = {{-20, -20, -20}, {20, 20, 20}};
    const karst_box destination = {{980, -20, -20}, {1020, 20, 20}};
    karst_anchor *anchor;
    assert_fails(karst_anchor_open(&anchor, world, (karst_point){}, 257, &error), "257");
    assert_ok(karst_anchor_open(&anchor, world, (karst_point){}, 40, &error));
    wait_until_loaded(world, home);
    for (int x = 0; x < 8; x++)
        get_contents(world, (int3){5000 + 100 * x, 0, 0});
    assert_true(karst_is_loaded(world, home));
    fill_box(world, home, "brick"); // streamed, which evicts its chunks
    wait_until_loaded(world, home);
    karst_anchor_move(anchor, (karst_point){1000, 0, 0});
    wait_until_loaded(world, destination);
    assert_false(karst_is_loaded(world, home));
    close_world(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_replica_follows_changes),
        cmocka_unit_test(test_replica_follows_streamed_changes),
        temp_dir_test(test_late_replica_receives_pack_and_foreign_blocks),
        cmocka_unit_test(test_invalid_patch_changes_nothing),
        temp_dir_test(test_definition_must_match_existing_world),
        cmocka_unit_test(test_box_round_trips_through_arrays),
        cmocka_unit_test(test_anchor_keeps_chunks_resident),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
