// A patch lists new values for some cells. An edit builds one before it modifies anything, and the
// patch of the replaced values is its inverse.
//
// It is a sequence of sections, one per chunk: a patch_section, then its entries. A block and
// its metadata are one value: the entries end with the metadata, if any, of the cells whose blocks
// they list, and the other cells among those get none.
#pragma once

#include "base/buffer.h"
#include "grid/cells.h"
#include "grid/metadata_list.h"

typedef struct patch_section {
    int3 chunk;
    uint32_t bytes; // of the entries that follow
} patch_section;

// One row of any saved channel. Bytes are zero-extended.
typedef uint16_t row_values[CHUNK_SIZE];

static inline void row_fill(row_values values, uint16_t value) {
    for (int x = 0; x < CHUNK_SIZE; x++)
        values[x] = value;
}

// Iterates over the rows of `box`, which lies within one chunk, in world coordinates.
#define FOR_ROWS(y, z, box)                                                                        \
    for (int y = (box).low.y; y <= (box).high.y; y++)                                              \
        for (int z = (box).low.z; z <= (box).high.z; z++)

void cells_read_row(const chunk_cells *cells, channel_id id, int row, row_values values);

// Compares `count` rows from `row`. May return false for equal rows if only one channel is uniform.
bool cells_rows_match(const chunk_cells *first, const chunk_cells *second, channel_id id, int row,
                      int count);

// Clamps `distance` to a nonzero density, encoded as an element of row_values.
static inline uint16_t density_from_distance(int distance) {
    return (uint8_t)(distance ? clamp_int(distance, DENSITY_ROCK, DENSITY_AIR) : 1);
}

enum { WHOLE_CHANNEL = CHUNK_ROWS };

typedef struct patch_entry {
    channel_id channel;
    int row;        // or WHOLE_CHANNEL, which sets every cell to values[0]
    uint32_t cells; // bit x is set if values[x] is valid
    row_values values;
} patch_entry;

#define FOR_ENTRY_ROWS(at, entry)                                                                  \
    for (int at = (entry).row % WHOLE_CHANNEL; at <= min_int((entry).row, CHUNK_ROWS - 1); at++)

static inline uint32_t patch_entry_get_cells(const patch_entry *entry) {
    return entry->row == WHOLE_CHANNEL ? UINT32_MAX : entry->cells;
}

typedef struct patch_reader {
    const uint8_t *at, *end;
} patch_reader;

static inline patch_reader patch_make_reader(const void *bytes, size_t size) {
    return size ? (patch_reader){bytes, (const uint8_t *)bytes + size} : (patch_reader){0};
}

// Returns the section's offset, to pass to patch_close_section after writing its entries.
size_t patch_open_section(buffer *patch, int3 chunk);
void patch_write(buffer *patch, channel_id id, int row, uint32_t cells, const row_values values);
void patch_close_section(buffer *patch, size_t start); // removes an empty section

// Writes the items of `list` that are in `blocks`, the cells whose blocks the entries list. No
// entry may follow.
void patch_write_metadata(buffer *patch, metadata_list list, const cell_bitmap blocks);

// Both return false at the end, and also at metadata or a malformed patch, which leave `at` before
// `end`.
bool patch_next_section(patch_reader *patch, int3 *chunk, patch_reader *entries);
bool patch_next_entry(patch_reader *entries, patch_entry *entry);

// Returns the metadata that follows `entries`. patch_skip_entries returns the bytes that hold it.
patch_reader patch_skip_entries(patch_reader entries);
metadata_list patch_find_metadata(patch_reader entries);

// Whether `rest`, which remains after the last entry, is empty or valid metadata.
bool patch_has_valid_end(patch_reader rest);

// Replaces each block id in `patch`, which must be well formed, with the result of `convert`.
void patch_convert_blocks(uint8_t *patch, size_t size,
                          void (*convert)(void *context, uint16_t *blocks, size_t count),
                          void *context);

// Adds to `blocks` the cells whose blocks `entries` list.
void patch_find_blocks(patch_reader entries, cell_bitmap blocks);

// Creates the metadata that `cells` have after `entries`, which patch_apply does not change.
// Returns false if out of memory.
[[nodiscard]] bool patch_create_metadata(patch_reader entries, const chunk_cells *cells, pool *pool,
                                         const metadata_table **metadata);

// patch_prepare allocates what patch_apply needs and modifies no cell, so that an edit of many
// chunks can be atomic. It returns false if out of memory.
[[nodiscard]] bool patch_prepare(patch_reader entries, chunk_cells *cells, pool *pool);
void patch_apply(patch_reader entries, chunk_cells *cells, simd_level simd);
