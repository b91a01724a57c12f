// Builds an edit's forward and inverse patches, one chunk at a time. Only values that differ are
// recorded. No cell changes until the commit, so an edit always reads the old cells.
#pragma once

#include "grid/block_table.h"
#include "grid/patch.h"

// A bit of `changed_channels`, above those of the channels.
enum { METADATA_CHANGED = 1 << 15 };

typedef struct patch_builder {
    buffer forward, inverse;
    const block_table *blocks;
    int64_t *block_deltas; // optional: the change in the count of each block id

    // The open chunk. Its neighbours are set only if edit_reads_neighbours is true.
    int3 chunk;
    const chunk_cells *neighbours[NEIGHBOURHOOD_CHUNKS];
    karst_box changed; // set by patch_builder_close_chunk
    uint32_t changed_xs, changed_ys, changed_zs;
    unsigned changed_channels;
    size_t forward_start, inverse_start;
    bool has_written_metadata;
    size_t metadata_size; // of the chunk's list after the patch; valid with METADATA_CHANGED
} patch_builder;

// Returns the entries of the last section of `patch`, which starts at `section_start`.
static inline patch_reader patch_read_open_section(const buffer *patch, size_t section_start) {
    const size_t offset = section_start + sizeof(patch_section);
    return patch_make_reader(patch->bytes + offset, patch->size - offset);
}

// Starts the section of `chunk`. The caller then sets `neighbours`.
void patch_builder_open_chunk(patch_builder *builder, int3 chunk);
void patch_builder_close_chunk(patch_builder *builder);

// Selects `chunk` without starting a section, for a builder whose entries are merged into another
// that has the same chunk open. The merge returns false if `source` ran out of memory.
void patch_builder_reset(patch_builder *builder, int3 chunk);
[[nodiscard]] bool patch_builder_merge(patch_builder *builder, const struct patch_builder *source);

static inline const chunk_cells *patch_builder_get_cells(const patch_builder *builder) {
    return builder->neighbours[NEIGHBOURHOOD_CENTRE];
}

// Returns the chunk that contains `cell`, which must be the open chunk or a neighbour.
static inline const chunk_cells *patch_builder_find_cells(const patch_builder *builder, int3 cell) {
    int3 offset = int3_subtract(cell_to_chunk(cell), builder->chunk);
    return builder->neighbours[get_neighbour_index(offset.x, offset.y, offset.z)];
}
static inline karst_block patch_builder_get_block(const patch_builder *builder, int3 cell) {
    return cells_get_block(patch_builder_find_cells(builder, cell), get_cell_index(cell));
}
static inline int patch_builder_get_density(const patch_builder *builder, int3 cell) {
    return cells_get_density(patch_builder_find_cells(builder, cell), get_cell_index(cell));
}
static inline int patch_builder_get_water(const patch_builder *builder, int3 cell) {
    return cells_get_water(patch_builder_find_cells(builder, cell), get_cell_index(cell));
}
static inline bool patch_builder_has_cube(const patch_builder *builder, int3 cell) {
    return variant_is_cube(
        block_table_get_variant(builder->blocks, patch_builder_get_block(builder, cell)));
}

// Returns whether channel `id` has one value throughout the open chunk and its loaded neighbours.
static inline bool patch_builder_is_uniform(const patch_builder *builder, channel_id id) {
    const int32_t fill = patch_builder_get_cells(builder)->channels[id].fill;
    for (int index = 0; index < NEIGHBOURHOOD_CHUNKS; index++)
        if (builder->neighbours[index] &&
            !channel_is_filled_with(&builder->neighbours[index]->channels[id], fill))
            return false;
    return true;
}

// Returns the bounding box of the coordinates in `chunk` whose bits are set in the masks `xs`, `ys`
// and `zs`. No mask may be zero.
karst_box box_from_masks(int3 chunk, uint32_t xs, uint32_t ys, uint32_t zs);

// Returns a mask in which bit x is set if `values[x]` is not zero.
uint32_t row_find_nonzero(const row_values values);

// Returns a mask in which bit x is set if `ids[x]` is a full cube.
uint32_t row_find_cubes(const block_table *blocks, const row_values ids);

// Write the cells of `row` that are in the mask `cells`. Each cell may be written once per channel.
// patch_builder_write_value also accepts WHOLE_CHANNEL as `row`.
void patch_builder_write_row(patch_builder *builder, channel_id id, int row, uint32_t cells,
                             const row_values values);
void patch_builder_write_value(patch_builder *builder, channel_id id, int row, uint32_t cells,
                               uint16_t value);

static inline void patch_builder_write_entry(patch_builder *builder, const patch_entry *entry) {
    if (entry->row == WHOLE_CHANNEL)
        patch_builder_write_value(builder, entry->channel, WHOLE_CHANNEL, UINT32_MAX,
                                  entry->values[0]);
    else
        patch_builder_write_row(builder, entry->channel, entry->row, entry->cells, entry->values);
}

// Adds to `written` the cells of the open chunk whose value in the channel `id` has changed so far.
void patch_builder_find_written(const patch_builder *builder, channel_id id, cell_bitmap written);

// Writes `block` with the semantics of karst_set, including its effect on water.
void patch_builder_write_block(patch_builder *builder, int row, uint32_t cells, karst_block block);

// Gives each cell in `replaced` its value in `list`, or no metadata if it has none there or becomes
// air. Any other cell keeps its metadata unless the type of its block changes, which is also the
// rule if this is not called. It must be the last write to the chunk.
void patch_builder_write_metadata(patch_builder *builder, const cell_bitmap replaced,
                                  metadata_list list);

// The same, for the metadata of the cells whose blocks `entries` list.
void patch_builder_copy_metadata(patch_builder *builder, patch_reader entries);

// Adds the mask `channels`, and the coordinates in the other masks, to what has changed.
static inline void patch_builder_record_change(patch_builder *builder, unsigned channels,
                                               uint32_t xs, uint32_t ys, uint32_t zs) {
    builder->changed_xs |= xs;
    builder->changed_ys |= ys;
    builder->changed_zs |= zs;
    builder->changed_channels |= channels;
}
