#include "edit/clip_metadata.h"

#include "base/result.h"
#include "grid/metadata_value.h"

typedef struct value_range {
    size_t offset, size;
} value_range;

clip_metadata clip_metadata_make(heap *heap) {
    return (clip_metadata){hash_table_make_map(heap, sizeof(int3), sizeof(value_range)),
                           hash_table_make(heap, sizeof(int3)),
                           {.heap = heap}};
}

void clip_metadata_free(clip_metadata *metadata) {
    hash_table_free(&metadata->cells);
    hash_table_free(&metadata->bricks);
    buffer_free(&metadata->values);
}

static bool add_value(clip_metadata *metadata, int3 cell, karst_bytes value, karst_error *error) {
    const value_range range = {metadata->values.size, value.size};
    const int3 origin = get_brick_origin(cell);
    if (value.size)
        buffer_append(&metadata->values, value.data, value.size);
    hash_table_insert(&metadata->bricks, &origin);
    return (!metadata->values.failed && !metadata->bricks.keys.failed &&
            hash_table_put(&metadata->cells, &cell, &range)) ||
           fail_memory(error);
}

bool clip_metadata_set(clip_metadata *metadata, int3 cell, karst_bytes value, karst_error *error) {
    return metadata_validate(value, error) && add_value(metadata, cell, value, error);
}

karst_bytes clip_metadata_get(const clip_metadata *metadata, int3 cell) {
    const value_range *range = hash_table_find_value(&metadata->cells, &cell);
    return range && range->size ? (karst_bytes){metadata->values.bytes + range->offset, range->size}
                                : (karst_bytes){};
}

bool clip_metadata_read(clip_metadata *metadata, const metadata_table *table, karst_box part,
                        const uint32_t *mask, karst_error *error) {
    metadata_list list = metadata_table_get_list(table);
    for (metadata_item item; metadata_list_pop(&list, &item);) {
        const int3 cell = metadata_item_get_cell(item, cell_to_chunk(part.low));
        if (box_contains(part, cell) && (!mask || cell_bitmap_contains(mask, item.index)) &&
            !add_value(metadata, cell, item.value, error))
            return false;
    }
    return true;
}

bool clip_metadata_transform(const clip_metadata *from, grid_transform transform, clip_metadata *to,
                             karst_error *error) {
    FOR_BUFFER (const int3, cell, from->cells.keys)
        if (!add_value(to, transform_cell(*cell, transform), clip_metadata_get(from, *cell), error))
            return false;
    return true;
}

static bool may_have_values(const clip_metadata *metadata, karst_box box) {
    const int3 low = get_brick_origin(box.low);
    for (int y = low.y; y <= box.high.y; y += BRICK_SIZE)
        for (int z = low.z; z <= box.high.z; z += BRICK_SIZE)
            for (int x = low.x; x <= box.high.x; x += BRICK_SIZE)
                if (hash_table_find(&metadata->bricks, &(int3){x, y, z}) != HASH_NOT_FOUND)
                    return true;
    return false;
}

void clip_metadata_list(const clip_metadata *metadata, karst_box part, int3 shift, buffer *list) {
    if (metadata->cells.count == 0 ||
        !may_have_values(metadata,
                         (karst_box){int3_add(part.low, shift), int3_add(part.high, shift)}))
        return;
    for (int3 cell = part.low; cell.y <= part.high.y; cell.y++)
        for (cell.z = part.low.z; cell.z <= part.high.z; cell.z++)
            for (cell.x = part.low.x; cell.x <= part.high.x; cell.x++)
                metadata_list_append(
                    list, (metadata_item){get_cell_index(cell),
                                          clip_metadata_get(metadata, int3_add(cell, shift))});
}
