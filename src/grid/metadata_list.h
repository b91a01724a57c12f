// The metadata of cells of one chunk. A list has, for each such cell in ascending order, its index
// in 16 bits, the size of its value in 32, and the value. Chunks, patches and files share that
// form.
#pragma once

#include "base/buffer.h"
#include "base/coords.h"
#include "base/pool.h"

#include <string.h>

enum { METADATA_HEADER_BYTES = sizeof(uint16_t) + sizeof(uint32_t) };

typedef struct metadata_list {
    const uint8_t *bytes;
    size_t size;
} metadata_list;

typedef struct metadata_item {
    int index; // of the cell within its chunk
    karst_bytes value;
} metadata_item;

// Removes the first item of `list`, which must be valid. Returns false if it is empty.
static inline bool metadata_list_pop(metadata_list *list, metadata_item *item) {
    if (list->size == 0)
        return false;
    uint16_t index;
    uint32_t size;
    memcpy(&index, list->bytes, sizeof index);
    memcpy(&size, list->bytes + sizeof index, sizeof size);
    *item = (metadata_item){index, {list->bytes + METADATA_HEADER_BYTES, size}};
    list->bytes += METADATA_HEADER_BYTES + size;
    list->size -= METADATA_HEADER_BYTES + size;
    return true;
}

// Removes the items of `list` up to cell `index`, and returns that cell's value, which may be
// empty.
karst_bytes metadata_list_seek(metadata_list *list, int index);

// Returns the world coordinates of `item`, which is in `chunk`.
static inline int3 metadata_item_get_cell(metadata_item item, int3 chunk) {
    return int3_add(get_chunk_origin(chunk),
                    (int3){item.index & CHUNK_MASK, item.index / CHUNK_ROWS,
                           item.index >> CHUNK_SHIFT & CHUNK_MASK});
}

static inline metadata_list metadata_list_from_buffer(const buffer *list) {
    return (metadata_list){list->bytes, list->size};
}

// Items must be appended in ascending order. An empty value appends nothing.
void metadata_list_append(buffer *list, metadata_item item);

// Checks the structure of untrusted bytes, and each value.
bool metadata_list_is_valid(metadata_list list);

// A mask of the cells of a chunk: a bit for each x, in a word for each row.
typedef uint32_t cell_bitmap[CHUNK_ROWS];

static inline bool cell_bitmap_contains(const cell_bitmap mask, int index) {
    return mask[index >> CHUNK_SHIFT] >> (index & CHUNK_MASK) & 1;
}
static inline void cell_bitmap_add(cell_bitmap mask, int index) {
    mask[index >> CHUNK_SHIFT] |= 1U << (index & CHUNK_MASK);
}

// Appends to `output` the items of `list` that are in `mask`.
void metadata_list_filter(metadata_list list, const cell_bitmap mask, buffer *output);

// Appends to `output` the items of `base` outside `removed`, with those of `added` in `accepted`,
// which is a subset of `removed`.
void metadata_list_merge(metadata_list base, const cell_bitmap removed, metadata_list added,
                         const cell_bitmap accepted, buffer *output);

// Adds to `differences` each cell whose value differs between the lists.
void metadata_list_compare(metadata_list first, metadata_list second, cell_bitmap differences);

// A resident chunk's list, indexed by row. It is an immutable pool buffer, or nullptr if empty.
typedef struct metadata_table metadata_table;

// Returns false if out of memory.
[[nodiscard]] bool metadata_table_create(const metadata_table **table, metadata_list list,
                                         pool *pool);

// Returns the items of the rows from `first_row` to before `end_row`.
metadata_list metadata_table_get_rows(const metadata_table *table, int first_row, int end_row);

static inline metadata_list metadata_table_get_list(const metadata_table *table) {
    return table ? metadata_table_get_rows(table, 0, CHUNK_ROWS) : (metadata_list){};
}

// Returns the value of cell `index`, which may be empty.
karst_bytes metadata_table_find(const metadata_table *table, int index);
