// Stored chunks, and the patches that are stored as undo steps.
#include "fuzz/targets.h"

#include "mesh/mesher.h"
#include "store/codec.h"
#include "store/delta_names.h"

#include <stdlib.h>

// The world state that decoding needs. It is created once, since that costs more than most inputs.
typedef struct decode_context {
    block_table *blocks;
    pool *pool;
    mesher *mesher;
    palette palette;
    light_volume light;
    _Alignas(max_align_t) uint8_t room[CHUNK_MAX_BYTES];
} decode_context;

static decode_context *get_decode_context(void) {
    static decode_context decode_context;
    if (!decode_context.blocks) {
        decode_context.palette.blocks = decode_context.blocks = test_blocks_create();
        decode_context.pool = pool_create(nullptr);
        decode_context.mesher = mesher_create(nullptr, simd_detect());
        light_fill(&decode_context.light, KARST_MAX_LIGHT);
        for (int index = 0; index < decode_context.blocks->count; index++)
            palette_encode(&decode_context.palette,
                           &(uint16_t){decode_context.blocks->in_order[index]}, 1);
    }
    return &decode_context;
}

static uint16_t make_random_value(channel_id id, random_stream *random) {
    const block_table *blocks = get_decode_context()->blocks;
    karst_block block = blocks->in_order[random_next_int(random, 0, blocks->count - 1)];
    if (id == CHANNEL_BLOCK)
        return block == blocks->water ? KARST_AIR : block;
    if (id == CHANNEL_DENSITY)
        return density_from_distance(random_next_int(random, DENSITY_ROCK, DENSITY_AIR));
    int highest = id == CHANNEL_WATER ? WATER_MAX_VALUE : blocks->content->material_count - 1;
    return (uint16_t)random_next_int(random, 0, highest);
}

// Writes a few rows of each channel in the bit mask `channels`, and a uniform value for the others.
static void write_section(buffer *patch, int3 chunk, unsigned channels, random_stream *random) {
    size_t section = patch_open_section(patch, chunk);
    for (channel_id id = 0; id < SAVED_CHANNEL_COUNT; id++) {
        row_values values;
        for (int x = 0; x < CHUNK_SIZE; x++)
            values[x] = make_random_value(id, random);
        if (!(channels >> id & 1))
            patch_write(patch, id, WHOLE_CHANNEL, 1,
                        (row_values){id == CHANNEL_BLOCK ? 0 : values[0]});
        for (int row = 0; row < CHUNK_ROWS && channels >> id & 1; row += CHUNK_ROWS / 3)
            patch_write(patch, id, row, random_next(random) | 1, values);
    }
    if (channels >> CHANNEL_BLOCK & 1) {
        row_values stone;
        row_fill(stone, find_test_block(get_decode_context()->blocks, "stone"));
        patch_write(patch, CHANNEL_BLOCK, 1, 3, stone);
        buffer list = {};
        metadata_list_append(&list, (metadata_item){CHUNK_SIZE, {"\xa1\x61q\x01", 4}});
        metadata_list_append(&list, (metadata_item){CHUNK_SIZE + 1, {"\x80", 1}});
        patch_write_metadata(patch, metadata_list_from_buffer(&list), (cell_bitmap){[1] = 3});
        buffer_free(&list);
    }
    patch_close_section(patch, section);
}

static void apply_sections(buffer patch, chunk_cells *cells) {
    patch_reader sections = patch_make_reader(patch.bytes, patch.size), entries;
    while (patch_next_section(&sections, &(int3){0}, &entries)) {
        assert_true(patch_prepare(entries, cells, get_decode_context()->pool));
        const metadata_table *metadata;
        assert_true(patch_create_metadata(entries, cells, get_decode_context()->pool, &metadata));
        patch_apply(entries, cells, simd_detect());
        cells_set_metadata(cells, metadata);
    }
}

// Any accepted chunk must be safe to mesh.
static void mesh_and_release(chunk_cells *cells) {
    decode_context *decode_context = get_decode_context();
    neighbourhood around;
    for (int index = 0; index < NEIGHBOURHOOD_CHUNKS; index++)
        around.chunks[index] = index == NEIGHBOURHOOD_CENTRE ? *cells : cells_make_air();
    karst_mesh mesh =
        mesher_run(decode_context->mesher, &around, &decode_context->light, decode_context->blocks);
    for (uint32_t index = 0; index < mesh.quad_count; index++)
        assert_non_null(block_table_get_variant(decode_context->blocks, mesh.quads[index].block));
    for (uint32_t index = 0; index < mesh.ground_index_count; index++)
        assert_true(mesh.ground_indices[index] < mesh.ground_vertex_count);
    cells_release(cells);
}

static void make_chunk_seeds(const seed_sink *sink) {
    static const unsigned varied_channels[] = {0, 1, 2, 4, 8, 15};
    decode_context *decode_context = get_decode_context();
    for (size_t index = 0; index < COUNT_OF(varied_channels); index++) {
        buffer patch = {0};
        chunk_cells cells = cells_make_air();
        write_section(&patch, (int3){0}, varied_channels[index], &(random_stream){index});
        apply_sections(patch, &cells);
        blob encoded = codec_encode_chunk(&cells, &decode_context->palette, decode_context->room);
        cells_release(&cells);
        sink->take(sink, encoded);
        buffer_free(&patch);
    }
}

static bool run_chunk(blob input, temp_dir *directory) {
    (void)directory;
    decode_context *decode_context = get_decode_context();
    blob copy = {memcpy(malloc(input.size + 1), input.bytes, input.size), input.size};
    chunk_cells cells = cells_make_air();
    karst_status status =
        codec_decode_chunk(copy, &decode_context->palette, decode_context->pool, &cells);
    if (status == KARST_OK) {
        uint8_t *room = malloc(codec_get_max_chunk_size(&cells));
        blob again = codec_encode_chunk(&cells, &decode_context->palette, room);
        assert_int_equal(again.size, input.size);
        assert_true(memcmp(again.bytes, input.bytes, input.size) == 0);
        free(room);
        assert_true(cells_derive(&cells, decode_context->pool, simd_detect()));
        mesh_and_release(&cells);
    } else {
        assert_int_equal(status, KARST_ERROR_DATA);
        cells_release(&cells);
    }
    free(copy.bytes);
    assert_int_equal(pool_get_used_bytes(decode_context->pool), 0);
    return status == KARST_OK;
}

static void make_patch_seeds(const seed_sink *sink) {
    for (unsigned channels = 0; channels < 1U << SAVED_CHANNEL_COUNT; channels += 3) {
        buffer patch = {0}, encoded = {0};
        random_stream random = {channels};
        write_section(&patch, (int3){-1, 2, 3}, channels, &random);
        write_section(&patch, box_to_chunks(get_world_bounds()).high, channels / 2, &random);
        codec_encode_patch(patch_make_reader(patch.bytes, patch.size),
                           &get_decode_context()->palette, &encoded);
        sink->take(sink, (blob){encoded.bytes, encoded.size});
        buffer numbers = {}, named = {};
        BUFFER_APPEND(uint16_t, &numbers, (uint16_t)(1 + channels));
        delta_names_add(patch_make_reader(encoded.bytes, encoded.size),
                        &get_decode_context()->palette, &numbers, &named);
        sink->take(sink, (blob){named.bytes, named.size});
        buffer_free(&numbers);
        buffer_free(&named);
        buffer_free(&patch);
        buffer_free(&encoded);
    }
}

static bool run_patch(blob input, temp_dir *directory) {
    (void)directory;
    buffer patch = {0};
    bool decoded = codec_decode_delta(input, &get_decode_context()->palette, true, &patch, nullptr);
    if (decoded) {
        chunk_cells cells = cells_make_air();
        apply_sections(patch, &cells);
        mesh_and_release(&cells);
    }
    buffer_free(&patch);
    assert_int_equal(pool_get_used_bytes(get_decode_context()->pool), 0);
    return decoded;
}

const fuzz_target chunk_target = {"chunk", make_chunk_seeds, run_chunk};
const fuzz_target patch_target = {"patch", make_patch_seeds, run_patch};
