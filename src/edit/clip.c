#include "edit/clip.h"

#include "base/bits.h"
#include "base/result.h"
#include "edit/heightmap_cover.h"

static void mark_used_blocks(const id_holder *holder, bool used[BLOCK_ID_END]) {
    const karst_clip *clip = (const karst_clip *)holder;
    const sparse *blocks = &clip->channels[CHANNEL_BLOCK];
    for (size_t index = 0; index < sparse_get_brick_count(blocks); index++)
        for (int cell = 0; cell < BRICK_CELLS; cell++)
            used[sparse_get_brick(blocks, index)->values[cell]] = true;
    const heightmap *heightmap = &clip->heightmap;
    const uint16_t *covers = heightmap->as_blocks ? heightmap_get_covers(heightmap) : nullptr;
    for (size_t index = 0; covers && index < heightmap_count_columns(heightmap); index++)
        used[covers[index]] = true;
    for (int layer = 0; heightmap->as_blocks && layer < HEIGHTMAP_LAYER_COUNT; layer++)
        if (heightmap->layers[layer] != HEIGHTMAP_COVER_PER_COLUMN)
            used[heightmap->layers[layer]] = true;
    // An import's summary points to the names of foreign blocks, which may be in none of its cells.
    for (int index = 0; clip->model.foreign_count && index < clip->blocks->count; index++) {
        const karst_block id = clip->blocks->in_order[index];
        used[id] |= variant_is_foreign(block_table_get_variant(clip->blocks, id));
    }
}

bool clip_create(karst_clip **clip, block_table *blocks, karst_box box, karst_error *error) {
    heap *heap = blocks->content->heap;
    *clip = heap_allocate(heap, sizeof **clip);
    if (!*clip)
        return fail_memory(error);
    **clip = (karst_clip){.holder.mark = mark_used_blocks,
                          .blocks = blocks,
                          .box = box,
                          .metadata = clip_metadata_make(heap),
                          .notes.heap = heap,
                          .voids = sparse_make(heap)};
    for (channel_id id = 0; id < SAVED_CHANNEL_COUNT; id++)
        (*clip)->channels[id] = sparse_make(heap);
    id_holder_attach(&(*clip)->holder, blocks);
    return true;
}

bool clip_check(const karst_clip *clip, const block_table *blocks, karst_error *error) {
    return (clip && clip->blocks == blocks) ||
           fail(error, KARST_ERROR_ARGUMENT, "the clip was not copied from this world");
}

karst_clip *karst_clip_retain(const karst_clip *clip) {
    karst_clip *retained = (karst_clip *)clip;
    retained->retained_count++;
    return retained;
}

void karst_clip_free(karst_clip *clip) {
    if (!clip || clip->retained_count-- > 0)
        return;
    for (channel_id id = 0; id < SAVED_CHANNEL_COUNT; id++)
        sparse_free(&clip->channels[id]);
    id_holder_detach(&clip->holder);
    clip_metadata_free(&clip->metadata);
    sparse_free(&clip->voids);
    heap_free(clip->heightmap.samples);
    heap_free(clip->path);
    buffer_free(&clip->notes);
    heap_free((void *)clip->model.foreign);
    heap_free(clip);
}

karst_cell karst_clip_size(const karst_clip *clip) { return box_get_extent(clip->box); }

karst_box karst_clip_get_source(const karst_clip *clip) { return clip->box; }

const karst_import_info *karst_import_describe(const karst_clip *clip) {
    return clip->model.format ? &clip->model : nullptr;
}

bool karst_clip_is_model(const karst_clip *clip) { return clip->is_model; }

const char *karst_clip_get_note(const karst_clip *clip, size_t index) {
    size_t offset = 0;
    for (; offset < clip->notes.size && index > 0; index--)
        offset += strlen((const char *)clip->notes.bytes + offset) + 1;
    return offset < clip->notes.size ? (const char *)clip->notes.bytes + offset : nullptr;
}

static bool is_in_range(const karst_clip *clip, karst_cell cell) {
    return box_contains((karst_box){{0}, int3_subtract(clip->box.high, clip->box.low)}, cell);
}

karst_bytes karst_clip_get_metadata(const karst_clip *clip, karst_cell cell) {
    return is_in_range(clip, cell)
               ? clip_metadata_get(&clip->metadata, int3_add(cell, clip->box.low))
               : (karst_bytes){};
}

karst_contents karst_clip_get(const karst_clip *clip, karst_cell cell) {
    if (!is_in_range(clip, cell))
        return (karst_contents){0};
    if (clip->heightmap.samples)
        return heightmap_get_contents(&clip->heightmap, cell);
    uint16_t values[SAVED_CHANNEL_COUNT];
    for (channel_id id = 0; id < SAVED_CHANNEL_COUNT; id++)
        values[id] =
            sparse_get(&clip->channels[id], int3_add(cell, clip->box.low)) ^ get_air_value(id);
    return make_cell_contents(clip->blocks, values[CHANNEL_BLOCK], (int8_t)values[CHANNEL_DENSITY],
                              (karst_material)values[CHANNEL_MATERIAL],
                              (uint8_t)values[CHANNEL_WATER]);
}

// `mask` may be null. Without its ground, the water in a buried cell would become visible.
static bool read_channel(karst_clip *clip, const chunk_cells *cells, channel_id id, karst_box part,
                         const uint32_t *mask, karst_error *error) {
    if (clip->omitted_channels >> id & 1 ||
        channel_is_filled_with(&cells->channels[id], get_air_value(id)))
        return true;
    const bool skips_buried = id == CHANNEL_WATER && clip->omitted_channels >> CHANNEL_DENSITY & 1;
    FOR_ROWS (y, z, part) {
        const int row = get_row_index(y, z);
        row_values values;
        cells_read_row(cells, id, row, values);
        for (int x = 0; x < CHUNK_SIZE; x++)
            values[x] ^= get_air_value(id);
        FOR_BITS (x, (mask ? ~mask[row] : 0) |
                         (skips_buried ? cells_get_mask(cells, CHANNEL_INSIDE_GROUND, row) : 0))
            values[x] = 0;
        if (!sparse_set_row(&clip->channels[id], (int3){part.low.x, y, z},
                            values + (part.low.x & CHUNK_MASK), part.high.x - part.low.x + 1,
                            error))
            return false;
    }
    return true;
}

bool clip_read_masked(karst_clip *clip, const chunk_cells *cells, karst_box part,
                      const cell_bitmap blocks, const cell_bitmap water, karst_error *error) {
    const uint32_t *const masks[SAVED_CHANNEL_COUNT] = {[CHANNEL_BLOCK] = blocks,
                                                        [CHANNEL_WATER] = water};
    for (channel_id id = 0; id < SAVED_CHANNEL_COUNT; id++)
        if (!read_channel(clip, cells, id, part, masks[id], error))
            return false;
    return clip->omitted_channels >> CHANNEL_BLOCK & 1 ||
           clip_metadata_read(&clip->metadata, cells->metadata, part, blocks, error);
}

bool clip_read(karst_clip *clip, const chunk_cells *cells, karst_box part, karst_error *error) {
    return clip_read_masked(clip, cells, part, nullptr, nullptr, error);
}

bool karst_clip_has_ground(const karst_clip *clip) {
    if (clip->heightmap.samples)
        return !clip->heightmap.as_blocks;
    const sparse *density = &clip->channels[CHANNEL_DENSITY];
    uint16_t bits = 0;
    for (size_t index = 0; index < sparse_get_brick_count(density) && bits <= INT8_MAX; index++)
        for (int cell = 0; cell < BRICK_CELLS; cell++)
            bits |= sparse_get_brick(density, index)->values[cell];
    return bits > INT8_MAX;
}

static bool transform_channel(const sparse *from, grid_transform transform, sparse *to,
                              progress_range progress, karst_error *error) {
    uint16_t indices[BRICK_CELLS];
    const karst_box cells = get_brick_bounds((int3){0});
    FOR_BOX (at, cells)
        indices[get_brick_index(at)] = (uint16_t)get_brick_index(transform_cell(at, transform));
    for (size_t index = 0; index < sparse_get_brick_count(from); index++) {
        if (!progress_update(progress, index, sparse_get_brick_count(from), error))
            return false;
        const brick *old = sparse_get_brick(from, index);
        brick *transformed = sparse_find_or_add(to, transform_cell(old->origin, transform), error);
        if (!transformed)
            return false;
        for (int cell = 0; cell < BRICK_CELLS; cell++)
            transformed->values[indices[cell]] = old->values[cell];
    }
    return true;
}

static bool transform_states(sparse *channel, block_table *blocks, grid_transform transform,
                             progress_range progress, karst_error *error) {
    karst_block *transformed =
        heap_allocate_zeroed(blocks->content->heap, BLOCK_ID_END, sizeof *transformed);
    bool ok = transformed || fail_memory(error);
    for (size_t index = 0; ok && index < sparse_get_brick_count(channel); index++) {
        ok = progress_update(progress_slice(progress, 0, 0.5), index,
                             sparse_get_brick_count(channel), error);
        const karst_block *values = sparse_get_brick(channel, index)->values;
        for (int cell = 0; ok && cell < BRICK_CELLS; cell++)
            if (values[cell] != KARST_AIR && transformed[values[cell]] == KARST_AIR)
                ok = transform_block(blocks, values[cell], transform, &transformed[values[cell]],
                                     error);
    }
    ok = ok && sparse_translate(channel, transformed, progress_slice(progress, 0.5, 1), error);
    heap_free(transformed);
    return ok;
}

static bool transform_into(karst_clip *copy, const karst_clip *clip, block_table *blocks,
                           grid_transform transform, progress_range progress, karst_error *error) {
    copy->is_model = clip->is_model;
    copy->omitted_channels = clip->omitted_channels;
    if (clip->heightmap.samples) {
        copy->box = (karst_box){{0}, int3_subtract(copy->box.high, copy->box.low)};
        return heightmap_transform(&clip->heightmap, transform, blocks->content->heap,
                                   &copy->heightmap, progress, error);
    }
    const double stage_length = 1.0 / (SAVED_CHANNEL_COUNT + 1);
    for (channel_id id = 0; id < SAVED_CHANNEL_COUNT; id++)
        if (!transform_channel(&clip->channels[id], transform, &copy->channels[id],
                               progress_slice(progress, id * stage_length, (id + 1) * stage_length),
                               error))
            return false;
    return transform_channel(&clip->voids, transform, &copy->voids,
                             progress_slice(progress, SAVED_CHANNEL_COUNT * stage_length,
                                            SAVED_CHANNEL_COUNT * stage_length),
                             error) &&
           clip_metadata_transform(&clip->metadata, transform, &copy->metadata, error) &&
           transform_states(&copy->channels[CHANNEL_BLOCK], blocks, transform,
                            progress_slice(progress, SAVED_CHANNEL_COUNT * stage_length, 1), error);
}

bool clip_transform(const karst_clip *clip, block_table *blocks, grid_transform transform,
                    karst_progress progress, karst_clip **transformed, karst_error *error) {
    karst_box box = {transform_cell(clip->box.low, transform),
                     transform_cell(clip->box.high, transform)};
    karst_clip *copy = nullptr;
    bool ok = clip_create(&copy, blocks, box_normalize(box), error) &&
              transform_into(copy, clip, blocks, transform, progress_make_range(progress), error);
    if (ok)
        *transformed = copy;
    else
        karst_clip_free(copy);
    return ok;
}
