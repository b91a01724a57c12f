#include "pack/pack.h"
#include "support/terrain.h"

#include <stdlib.h>

static content built_in;

// ---- Determinism ----

static const karst_box summed_chunks[] = {
    {{-1, -2, -3}, {0, 1, -1}},
    {{-4, 0, 0}, {3, 1, 0}},
    {{-40, 0, 8}, {39, 0, 8}}, // crosses a block region of `mixed`
    {{KARST_MAX_XZ / CHUNK_SIZE - 2, -1, -KARST_MAX_XZ / CHUNK_SIZE},
     {KARST_MAX_XZ / CHUNK_SIZE - 1, 1, 1 - KARST_MAX_XZ / CHUNK_SIZE}},
};

// Visits the chunks column by column, or else shuffled.
static uint64_t compute_checksum(const char *terrain, simd_level simd, random_stream *shuffle) {
    int3 chunks[144];
    int count = 0;
    for (size_t box = 0; box < COUNT_OF(summed_chunks); box++)
        FOR_BOX (chunk, summed_chunks[box]) {
            int position = shuffle ? random_next_int(shuffle, 0, count) : count;
            chunks[count++] = chunk;
            chunks[count - 1] = chunks[position];
            chunks[position] = chunk;
        }
    test_terrain fixture = terrain_open(&built_in, terrain, 7, simd);
    uint64_t sum = 0;
    for (int3 *chunk = chunks; chunk < chunks + count; chunk++)
        sum += terrain_compute_checksum(&fixture, *chunk) *
               (uint64_t)(chunk->x * 2 + chunk->y * 10 + 1001);
    terrain_close(&fixture);
    return sum;
}

// Only a change to a preset may change its checksum, which must then be recorded again.
static void test_presets_match_recorded_checksums(void **state) {
    (void)state;
    static const struct {
        const char *terrain;
        uint64_t sum;
    } recorded[] = {
        {"void", 0x609D1182BB0719A0},   {"flat", 0x54C5E0EA3F838C88},
        {"blocks", 0xF03AC3526D50BD9E}, {"smooth", 0xE6F6E6F1D53517FA},
        {"mixed", 0x868C89A1D7C799AB},  {"caves", 0xA23A51AD57182B4E},
    };
    random_stream shuffle = {4};
    int wrong = 0;
    for (size_t index = 0; index < COUNT_OF(recorded); index++) {
        const char *terrain = recorded[index].terrain;
        uint64_t sum = compute_checksum(terrain, simd_detect(), nullptr);
        assert_int_equal(compute_checksum(terrain, SIMD_BASELINE, &shuffle), sum);
        if (sum != recorded[index].sum)
            print_error("{\"%s\", 0x%016llX},\n", terrain, (unsigned long long)sum);
        wrong += sum != recorded[index].sum;
    }
    assert_int_equal(wrong, 0);
}

// ---- Contents ----

typedef struct content_counts {
    bool blocks[BLOCK_ID_END], materials[MAX_MATERIALS];
    int columns, tall_columns, max_chunk_y;
} content_counts;

static void count_chunk(content_counts *content_counts, const chunk_cells *cells) {
    if (cells->channels[CHANNEL_BLOCK].buffer)
        for (int index = 0; index < CHUNK_CELLS; index++)
            content_counts->blocks[cells_get_block(cells, index)] = true;
    if (cells->channels[CHANNEL_MATERIAL].buffer)
        for (int index = 0; index < CHUNK_CELLS; index += 3)
            content_counts->materials[cells_get_material(cells, index)] |=
                cells_get_density(cells, index) < 0;
}

static void count_contents(test_terrain *fixture, content_counts *content_counts) {
    random_stream random = {6};
    for (; content_counts->columns < 300; content_counts->columns++) {
        int x = random_next_int(&random, -999, 999), z = random_next_int(&random, -999, 999);
        int top = generator_get_y_range(fixture->generator, x, z).high;
        content_counts->max_chunk_y = max_int(content_counts->max_chunk_y, top);
        content_counts->tall_columns += (top + 1) * CHUNK_SIZE > 128;
        for (int y = content_counts->columns % 10 ? 0 : -5; y <= top; y++)
            count_chunk(content_counts, terrain_get_chunk(fixture, (int3){x, y, z}));
    }
}

// Each list of names ends in nullptr.
static void check_counts(const char *terrain, const char *const *blocks,
                         const char *const *materials, const char *absent_block) {
    test_terrain fixture = terrain_open(&built_in, terrain, 11, simd_detect());
    content_counts *found = calloc(1, sizeof *found);
    count_contents(&fixture, found);
    for (; *blocks; blocks++)
        if (!found->blocks[find_test_block(fixture.blocks, *blocks)])
            fail_msg("%s has no %s block", terrain, *blocks);
    for (; *materials; materials++)
        if (!found->materials[content_find_material(&built_in, *materials)])
            fail_msg("%s has no %s ground", terrain, *materials);
    assert_false(absent_block && found->blocks[find_test_block(fixture.blocks, absent_block)]);
    assert_in_range(found->max_chunk_y, 4, 400 / CHUNK_SIZE - 1);
    assert_true(found->tall_columns < found->columns / 5);
    free(found);
    terrain_close(&fixture);
}

#define NAMES(...) ((const char *const[]){__VA_ARGS__, nullptr})
#define LIFE                                                                                       \
    "leaves", "birch_leaves", "pine_leaves", "snowy_leaves", "acacia_leaves", "cherry_leaves",     \
        "autumn_leaves", "palm_leaves", "cactus", "tall_grass", "poppy", "fern", "reeds",          \
        "mossy_stone_brick", "crystal_blue"
#define LAND                                                                                       \
    "forest_floor", "sand", "red_sand", "red_rock", "limestone", "snow", "coal_ore", "diamond_ore"

static void test_landscapes_contain_biomes_and_features(void **state) {
    (void)state;
    check_counts("mixed", NAMES(LIFE, "grass", "stone"), NAMES(LAND, "turf", "dry_turf"), nullptr);
    check_counts("smooth", NAMES(LIFE), NAMES(LAND, "turf", "dry_turf"), "grass");
    check_counts("blocks", NAMES(LIFE, LAND, "grass", "dry_grass"), NAMES(nullptr), nullptr);
}

static void test_caves_preset_has_lit_caverns_at_every_depth(void **state) {
    (void)state;
    test_terrain fixture = terrain_open(&built_in, "caves", 3, simd_detect());
    for (int chunk_y = -256 / CHUNK_SIZE; chunk_y < 0; chunk_y++) {
        int open = 0, emissive = 0;
        FOR_BOX (chunk, ((karst_box){{4, chunk_y, 4}, {6, chunk_y, 6}})) {
            const chunk_cells *cells = terrain_get_chunk(&fixture, chunk);
            for (int index = 0; index < CHUNK_CELLS; index++) {
                open += cells_get_density(cells, index) > 0;
                emissive += block_is_emissive(cells_get_block(cells, index));
            }
        }
        assert_in_range(open, 9 * CHUNK_CELLS / 20, 9 * CHUNK_CELLS * 2 / 3);
        assert_true(emissive > 30);
    }
    terrain_close(&fixture);
}

static void test_flat_preset_is_solid_below_zero(void **state) {
    (void)state;
    test_terrain fixture = terrain_open(&built_in, "flat", 0, simd_detect());
    assert_string_equal(terrain_get_block_name(&fixture, (int3){-5, 0, 9}), "air");
    assert_string_equal(terrain_get_block_name(&fixture, (int3){-5, -1, 9}), "grass");
    assert_string_equal(terrain_get_block_name(&fixture, (int3){-5, KARST_MIN_Y, 9}), "stone");
    assert_int_equal(generator_get_y_range(fixture.generator, 0, 0).low, MIN_CHUNK_Y);
    terrain_close(&fixture);
    fixture = terrain_open(&built_in, "void", 0, simd_detect());
    chunk_y_range span = generator_get_y_range(fixture.generator, 0, 0);
    assert_true(span.low > span.high);
    terrain_close(&fixture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_presets_match_recorded_checksums),
        cmocka_unit_test(test_landscapes_contain_biomes_and_features),
        cmocka_unit_test(test_caves_preset_has_lit_caverns_at_every_depth),
        cmocka_unit_test(test_flat_preset_is_solid_below_zero),
    };
    int failures =
        pack_add_built_in(&built_in, nullptr) ? cmocka_run_group_tests(tests, nullptr, nullptr) : 1;
    pack_free(&built_in);
    return failures;
}
