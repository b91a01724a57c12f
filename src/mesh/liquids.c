#include "mesh/liquids.h"

#include "base/bits.h"
#include "grid/liquid_layer.h"
#include "mesh/streams.h"

// Only a liquid within the first distance of a chunk has faces in it. Their shape depends on the
// cells within the second.
enum { FACE_PADDING = 1, SHAPE_PADDING = 4 };

struct liquid_mesher {
    water_masks masks;
    liquid_layer layer;
};

static void build_liquid(liquid_mesher *mesher, mesher_input *input, model_stream *stream,
                         simd_level simd) {
    const neighbourhood *around = input->around;
    water_masks *masks = &mesher->masks;
    input->around = &mesher->layer.around;
    SIMD_CALL(simd, water_masks_build)(input, masks);
    // A merged quad is always water, so level surfaces are models too.
    FOR_BITS (y, masks->level.slices)
        for (int z = 0; z < CHUNK_SIZE; z++)
            sparse_mask_add(&masks->unmerged[KARST_FACE_TOP], y, z,
                            sparse_mask_get_row(&masks->level, y, z));
    water_build(stream, masks);
    streams_build(stream, masks);
    input->around = around;
}

static bool allocate_mesher(liquid_mesher **scratch, model_stream *stream) {
    if (!*scratch && (*scratch = heap_allocate_aligned(stream->vertices.heap, sizeof **scratch)))
        memset(*scratch, 0, sizeof **scratch);
    stream->vertices.failed |= !*scratch;
    return *scratch;
}

static liquid_region make_region(const mesher_input *input, int padding) {
    liquid_region region = {.box = box_expand(get_chunk_bounds((int3){}), padding),
                            .blocks = input->blocks};
    for (int slot = 0; slot < NEIGHBOURHOOD_CHUNKS; slot++)
        region.chunks[slot] = &input->around->chunks[slot];
    return region;
}

bool liquids_are_present(const mesher_input *input) {
    const liquid_region searched = make_region(input, FACE_PADDING);
    return liquid_find_next(&searched, KARST_AIR) != KARST_AIR;
}

void liquids_build(liquid_mesher **scratch, mesher_input *input, model_stream *stream,
                   karst_opacity opacity, simd_level simd) {
    const liquid_region searched = make_region(input, FACE_PADDING);
    const liquid_region read = make_region(input, SHAPE_PADDING);
    for (karst_block block = KARST_AIR;
         (block = liquid_find_next(&searched, block)) != KARST_AIR;) {
        if (block_table_get_variant(input->blocks, block)->info.opacity != opacity ||
            !allocate_mesher(scratch, stream))
            continue;
        liquid_layer_build(&(*scratch)->layer, &read, block);
        stream->fluid = block;
        build_liquid(*scratch, input, stream, simd);
    }
}
