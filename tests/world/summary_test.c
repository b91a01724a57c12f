// Summaries of edited chunks, and the read guard.
#include "karst.h"
#include "support/world.h"

#include <math.h>

static const karst_box AREA = {{0, -32, 0}, {63, 31, 63}};

static karst_world *open_flat_world(void) {
    karst_world *world;
    const karst_world_desc desc = {
        .mode = KARST_OPEN_IN_MEMORY, .terrain = "flat", .workers = KARST_NO_WORKERS};
    assert_ok(karst_world_open(&world, &desc, &error));
    return world;
}

// Returns the size of the summaries.
static size_t copy_summaries(karst_world *source, karst_world *replica, int resolution) {
    size_t size = 0;
    const karst_box chunks = box_to_chunks(AREA);
    FOR_BOX (chunk, chunks) {
        karst_bytes summary;
        assert_ok(
            karst_summary_encode(source, get_chunk_origin(chunk), resolution, &summary, &error));
        assert_ok(karst_summary_apply(replica, summary, &error));
        size += summary.size;
        karst_bytes_free(summary);
    }
    return size;
}

static karst_map_image draw_map(karst_world *world) {
    karst_map_tile *tile;
    assert_ok(karst_map_tile_open(&tile, world, 0, 0, 0, &error));
    while (!karst_map_tile_get_image(tile))
        assert_ok(karst_world_wait(world, &error));
    const karst_map_image image = *karst_map_tile_get_image(tile);
    karst_map_tile_close(tile);
    return image;
}

static double get_mean_height_error(karst_world *source, karst_world *replica) {
    const karst_map_image expected = draw_map(source), actual = draw_map(replica);
    double total = 0;
    for (int z = 0; z < KARST_MAP_TILE_SIZE; z++)
        for (int x = 0; x < KARST_MAP_TILE_SIZE; x++)
            total += fabsf(actual.heights[z][x] - expected.heights[z][x]);
    return total / (KARST_MAP_TILE_SIZE * KARST_MAP_TILE_SIZE);
}

static void test_summaries_approximate_the_surface(void **) {
    karst_world *source = open_flat_world(), *replica = open_flat_world();
    sculpt_brush(source, (karst_brush){.at = {16, 0, 16}, .radius = 14, .strength = 1});
    sculpt_brush(source,
                 (karst_brush){KARST_BRUSH_REMOVE, .at = {48, 0, 16}, .radius = 12, .strength = 1});
    fill_box(source, (karst_box){{4, 0, 40}, {60, 19, 40}}, "#c04030");
    fill_box(source, (karst_box){{4, 0, 50}, {20, 3, 60}}, "water");
    const double unsummarized_error = get_mean_height_error(source, replica);
    const uint64_t checksum = get_checksum(replica, AREA);

    const size_t coarse_size = copy_summaries(source, replica, 8);
    assert_true(get_mean_height_error(source, replica) < unsummarized_error / 2);
    assert_true(copy_summaries(source, replica, 2) > 2 * coarse_size);
    assert_ok(karst_block_reclaim(replica, nullptr, &error)); // only a summary has the colour
    assert_true(get_mean_height_error(source, replica) < unsummarized_error / 8);
    const karst_map_image expected = draw_map(source), actual = draw_map(replica);
    assert_true(actual.heights[40][30] == 20 && actual.heights[41][30] == expected.heights[41][30]);
    assert_memory_equal(actual.pixels[40][30], expected.pixels[40][30], 4);
    assert_int_equal(get_checksum(replica, AREA), checksum);

    karst_summary_remove(replica, AREA);
    assert_true(get_mean_height_error(source, replica) == unsummarized_error);
    close_world(source);
    close_world(replica);
}

static void test_malformed_summaries_are_rejected(void **) {
    karst_world *world = open_flat_world();
    fill_box(world, (karst_box){{1, 1, 1}, {9, 9, 9}}, "brick");
    karst_bytes summary;
    assert_fails(karst_summary_encode(world, AREA.high, 33, &summary, &error), "1 to 32");
    assert_ok(karst_summary_encode(world, (int3){}, 2, &summary, &error));
    enum { BOX_OFFSET = 21, BOX_SIZE = 9 };
    uint8_t *bytes = (uint8_t *)summary.data;
    for (size_t index = BOX_OFFSET; index < BOX_OFFSET + BOX_SIZE; index++) {
        bytes[index] ^= 32;
        assert_fails(karst_summary_apply(world, summary, &error), "malformed");
        bytes[index] ^= 32;
    }
    assert_fails(karst_summary_apply(world, (karst_bytes){bytes, summary.size - 1}, &error),
                 "truncated");
    assert_ok(karst_summary_apply(world, summary, &error));
    karst_bytes_free(summary);
    close_world(world);
}

static bool reject_negative_x(void *, karst_box box, karst_error *) { return box.low.x >= 0; }

static void test_read_guard_covers_resident_chunks_and_neighbours(void **) {
    karst_world *world = open_flat_world();
    const karst_box box = {{-3, 0, 0}, {3, 3, 3}};
    const uint64_t checksum = get_checksum(world, box);
    get_light(world, box.high);
    karst_world_set_read_guard(world, (karst_read_guard){.check = reject_negative_x});
    karst_contents contents;
    karst_light light;
    assert_ok(karst_get(world, box.high, &contents, &error));
    assert_fails(karst_get(world, box.low, &contents, &error), "read guard");
    assert_fails(karst_get_light(world, box.high, &light, &error), "read guard");
    assert_fails(karst_fill(world, box, find_block(world, "brick"), &error), "read guard");
    karst_world_set_read_guard(world, (karst_read_guard){});
    assert_int_equal(get_checksum(world, box), checksum);
    close_world(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_summaries_approximate_the_surface),
        cmocka_unit_test(test_malformed_summaries_are_rejected),
        cmocka_unit_test(test_read_guard_covers_resident_chunks_and_neighbours),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
