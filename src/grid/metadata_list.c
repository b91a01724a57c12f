#include "grid/metadata_list.h"

#include "grid/metadata_value.h"
#include "shared/byte_reader.h"

karst_bytes metadata_list_seek(metadata_list *list, int index) {
    metadata_list rest = *list;
    for (metadata_item item; metadata_list_pop(&rest, &item) && item.index <= index;) {
        *list = rest;
        if (item.index == index)
            return item.value;
    }
    return (karst_bytes){};
}

void metadata_list_append(buffer *list, metadata_item item) {
    uint8_t *bytes =
        item.value.size ? buffer_extend(list, METADATA_HEADER_BYTES + item.value.size) : nullptr;
    if (!bytes)
        return;
    memcpy(bytes, &(uint16_t){(uint16_t)item.index}, sizeof(uint16_t));
    memcpy(bytes + sizeof(uint16_t), &(uint32_t){(uint32_t)item.value.size}, sizeof(uint32_t));
    memcpy(bytes + METADATA_HEADER_BYTES, item.value.data, item.value.size);
}

bool metadata_list_is_valid(metadata_list list) {
    byte_reader reader = bytes_make_reader(list.bytes, list.size);
    for (uint64_t min_index = 0; bytes_get_remaining(&reader);) {
        const uint64_t index = bytes_read_little_endian(&reader, sizeof(uint16_t));
        const size_t size = bytes_read_little_endian(&reader, sizeof(uint32_t));
        const karst_bytes value = {bytes_read(&reader, size), size};
        if (reader.failed || index < min_index || index >= CHUNK_CELLS || size == 0 ||
            !metadata_validate(value, nullptr))
            return false;
        min_index = index + 1;
    }
    return true;
}

// As metadata_list_pop, but past the end it returns an empty item that sorts last.
static metadata_item pop_or_end(metadata_list *list) {
    metadata_item item;
    return metadata_list_pop(list, &item) ? item : (metadata_item){.index = CHUNK_CELLS};
}

void metadata_list_filter(metadata_list list, const cell_bitmap mask, buffer *output) {
    metadata_list_merge((metadata_list){}, mask, list, mask, output);
}

// Moves the leading items of `list` that precede cell `end_index` and are outside `removed`.
// Consecutive items are copied together, since an edit usually keeps nearly all.
static void move_kept_items(metadata_list *list, int end_index, const cell_bitmap removed,
                            buffer *output) {
    metadata_list run = *list, rest = *list;
    for (metadata_item item; (item = pop_or_end(&rest)).index < end_index; *list = rest) {
        if (!cell_bitmap_contains(removed, item.index))
            continue;
        buffer_append(output, run.bytes, run.size - list->size);
        run = rest;
    }
    if (run.size > list->size)
        buffer_append(output, run.bytes, run.size - list->size);
}

void metadata_list_merge(metadata_list base, const cell_bitmap removed, metadata_list added,
                         const cell_bitmap accepted, buffer *output) {
    for (metadata_item item; metadata_list_pop(&added, &item);)
        if (cell_bitmap_contains(accepted, item.index)) {
            move_kept_items(&base, item.index, removed, output);
            metadata_list_append(output, item);
        }
    move_kept_items(&base, CHUNK_CELLS, removed, output);
}

void metadata_list_compare(metadata_list first, metadata_list second, cell_bitmap differences) {
    metadata_item a = pop_or_end(&first), b = pop_or_end(&second);
    for (int index; (index = min_int(a.index, b.index)) < CHUNK_CELLS;) {
        if (a.index != b.index || a.value.size != b.value.size ||
            memcmp(a.value.data, b.value.data, a.value.size) != 0)
            cell_bitmap_add(differences, index);
        a = a.index == index ? pop_or_end(&first) : a;
        b = b.index == index ? pop_or_end(&second) : b;
    }
}

// ---- Tables ----

struct metadata_table {
    uint32_t row_offsets[CHUNK_ROWS + 1];
    uint8_t bytes[];
};

bool metadata_table_create(const metadata_table **table, metadata_list list, pool *pool) {
    metadata_table *created =
        list.size ? pool_allocate(pool, sizeof *created + list.size) : nullptr;
    *table = created;
    if (!created)
        return list.size == 0;
    memcpy(created->bytes, list.bytes, list.size);
    metadata_list rest = list;
    for (int row = 0; row <= CHUNK_ROWS;) {
        const uint32_t offset = (uint32_t)(list.size - rest.size);
        for (const int last_row = pop_or_end(&rest).index >> CHUNK_SHIFT; row <= last_row; row++)
            created->row_offsets[row] = offset;
    }
    return true;
}

metadata_list metadata_table_get_rows(const metadata_table *table, int first_row, int end_row) {
    if (!table)
        return (metadata_list){};
    const uint32_t offset = table->row_offsets[first_row];
    return (metadata_list){table->bytes + offset, table->row_offsets[end_row] - offset};
}

karst_bytes metadata_table_find(const metadata_table *table, int index) {
    const int row = index >> CHUNK_SHIFT;
    metadata_list list = metadata_table_get_rows(table, row, row + 1);
    return metadata_list_seek(&list, index);
}
