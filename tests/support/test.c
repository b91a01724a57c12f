#include "support/test.h"

#include "pack/pack.h"

uint32_t random_next(random_stream *stream) {
    stream->state = stream->state * 6364136223846793005U + 1442695040888963407U;
    uint64_t mixed = (stream->state ^ stream->state >> 29) * 0xBF58476D1CE4E5B9U;
    return (uint32_t)(mixed >> 32);
}

int random_next_int(random_stream *stream, int low, int high) {
    return low + (int)(random_next(stream) % (uint32_t)(high - low + 1));
}

double random_next_unit(random_stream *stream) { return random_next(stream) / 4294967296.0; }

karst_point random_next_point(random_stream *stream, double max_offset) {
    double x = random_next_unit(stream), y = random_next_unit(stream), z = random_next_unit(stream);
    return (karst_point){(2 * x - 1) * max_offset, (2 * y - 1) * max_offset,
                         (2 * z - 1) * max_offset};
}

const block_def *get_block_def(const content *content, const char *name) {
    const block_def *def = content_find_block(content, name);
    if (!def)
        fail_msg("no block '%s'", name);
    return def;
}

static const block_def block_defs[] = {
    {.name = "stone", .shape = KARST_SHAPE_CUBE},
    {.name = "dirt", .shape = KARST_SHAPE_CUBE},
    {.name = "log", .shape = KARST_SHAPE_LOG, .tiles = {1, 1, 2, 2, 1, 1}},
    {.name = "glass", .shape = KARST_SHAPE_CUBE, .opacity = KARST_TRANSLUCENT},
    {.name = "leaves", .shape = KARST_SHAPE_CUBE, .opacity = KARST_CUTOUT, .shades = true},
    {.name = "water", .shape = KARST_SHAPE_WATER, .opacity = KARST_TRANSLUCENT},
    {.name = "colour", .shape = KARST_SHAPE_CUBE},
    {.name = "slab", .shape = KARST_SHAPE_SLAB},
    {.name = "stairs", .shape = KARST_SHAPE_STAIRS},
    {.name = "pane", .shape = KARST_SHAPE_PANE, .opacity = KARST_TRANSLUCENT},
    {.name = "fence", .shape = KARST_SHAPE_FENCE},
    {.name = "ladder", .shape = KARST_SHAPE_LADDER, .opacity = KARST_CUTOUT},
    {.name = "door", .shape = KARST_SHAPE_DOOR, .opacity = KARST_CUTOUT},
    {.name = "torch", .shape = KARST_SHAPE_TORCH, .glow = {14, 11, 7}},
    {.name = "plant", .shape = KARST_SHAPE_PLANT, .opacity = KARST_CUTOUT},
    {.name = "lamp_red", .shape = KARST_SHAPE_CUBE, .glow = {15, 0, 0}},
    {.name = "lamp_green", .shape = KARST_SHAPE_CUBE, .glow = {0, 15, 0}},
    {.name = "lamp_blue", .shape = KARST_SHAPE_CUBE, .glow = {0, 0, 15}},
};

static material_def material_defs[] = {{.name = "rock"}, {.name = "soil"}, {.name = "turf"}};

static content test_content = {.materials = material_defs,
                               .material_count = COUNT_OF(material_defs)};

block_table *test_blocks_create(void) {
    assert_ok(pack_add_presets(&test_content, &error));
    for (size_t index = (size_t)test_content.block_count; index < COUNT_OF(block_defs); index++) {
        block_def def = block_defs[index];
        def.shape_desc = test_content.presets[def.shape];
        assert_ok(content_put_block(&test_content, def, &error));
    }
    block_table *blocks = nullptr;
    assert_ok(block_table_create(&blocks, &test_content, &error));
    return blocks;
}

karst_block find_test_block(block_table *blocks, const char *text) {
    karst_block block = KARST_AIR;
    assert_ok(block_table_find(blocks, text, &block, &error));
    return block;
}
