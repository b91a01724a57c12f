// A delta is one chunk's part of an undo step: the old and the new values of its changed cells.
// Encoded, it is two patch sections of that chunk, old then new. Without the second, or where it
// omits a cell, the new value is unknown.
#pragma once

#include "grid/patch.h"

typedef struct delta {
    int3 chunk;
    patch_reader before, after; // entries
} delta;

size_t delta_get_encoded_size(const delta *delta);
void delta_encode(const delta *delta, uint8_t *output);
void delta_append(buffer *output, const delta *delta);

// Reads one delta from the start of `encoded`, and returns false if it is malformed.
[[nodiscard]] bool delta_decode(patch_reader *encoded, delta *delta);

// Appends to `entries` the values of `to` for exactly the cells in which it differs from `from`.
void delta_write_difference(buffer *entries, const chunk_cells *from, const chunk_cells *to);

// Returns true only if `cells` hold every new value of `delta`, and neither has metadata. Its old
// values are then the patch that reverts it.
bool delta_is_current(const delta *delta, const chunk_cells *cells);

// A patch of one chunk, expanded for random access.
typedef struct dense_patch {
    uint32_t masks[SAVED_CHANNEL_COUNT][CHUNK_ROWS];
    row_values rows[SAVED_CHANNEL_COUNT][CHUNK_ROWS]; // valid only where the mask is set
    buffer metadata; // a list; a cell counts only where the mask of blocks is set
} dense_patch;

// After a failure to allocate `metadata`, writing `dense` fails its output too.
void dense_patch_init(dense_patch *dense, heap *heap);
void dense_patch_free(dense_patch *dense);
void dense_patch_clear(dense_patch *dense);

// Cells that `dense` already lists keep their values, unless `overwrites` is set.
void dense_patch_add(dense_patch *dense, const patch_entry *entry, bool overwrites);

// The same for the metadata of `entries`. Call it before adding them.
void dense_patch_add_metadata(dense_patch *dense, patch_reader entries, bool overwrites);

// Appends `dense` to `entries`, in ascending order of channel and row.
void dense_patch_write(const dense_patch *dense, buffer *entries);

// The net effect of successive deltas of one chunk.
typedef struct dense_delta {
    dense_patch before, after;
} dense_delta;

void dense_delta_clear(dense_delta *dense);

// Keeps each cell's earliest old value and latest new value. Adding a run of deltas again, from
// any of them to the last, changes nothing.
void dense_delta_add(dense_delta *dense, const delta *delta);

bool dense_delta_changes_any_cell(const dense_delta *dense);

// Appends it as the encoded delta of `chunk`.
void dense_delta_encode(const dense_delta *dense, int3 chunk, buffer *output);

// Appends to `entries` the old values of the cells that still hold the new ones in `cells`. Flow
// has no author, so water is restored unless a source, block or ground there has changed since.
void dense_delta_write_revert(dense_delta *dense, const chunk_cells *cells, buffer *entries);
