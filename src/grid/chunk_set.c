#include "grid/chunk_set.h"

typedef struct column_key {
    int x, z;
} column_key;

chunk_set chunk_set_make(heap *heap) {
    return (chunk_set){hash_table_make_map(heap, sizeof(column_key), sizeof(column_mask)), 0};
}

column_mask chunk_set_get_column(const chunk_set *set, int x, int z) {
    const column_mask *mask = hash_table_find_value(&set->columns, &(column_key){x, z});
    return mask ? *mask : (column_mask){};
}

size_t chunk_set_visit(const chunk_set *set, karst_box chunks,
                       void (*visit)(void *context, int3 chunk), void *context) {
    const size_t width = (size_t)(chunks.high.x - chunks.low.x) + 1;
    const size_t area = width * ((size_t)(chunks.high.z - chunks.low.z) + 1);
    const bool scans_box = area < set->columns.count;
    const size_t count = scans_box ? area : set->columns.count;
    for (size_t index = 0; index < count; index++) {
        const column_key column = scans_box ? (column_key){chunks.low.x + (int)(index % width),
                                                           chunks.low.z + (int)(index / width)}
                                            : BUFFER_ITEMS(column_key, set->columns.keys)[index];
        if (!box_contains(chunks, (int3){column.x, chunks.low.y, column.z}))
            continue;
        const column_mask *mask = hash_table_find_value(&set->columns, &column);
        for (int y = chunks.low.y; mask && y <= chunks.high.y; y++)
            if (column_mask_contains(*mask, y))
                visit(context, (int3){column.x, y, column.z});
    }
    return count;
}

bool chunk_set_reserve(chunk_set *set, size_t added_column_count) {
    return hash_table_reserve(&set->columns, added_column_count);
}

void chunk_set_add(chunk_set *set, int3 chunk) {
    const uint32_t index = hash_table_insert(&set->columns, &(column_key){chunk.x, chunk.z});
    column_mask *mask = hash_table_get_value(&set->columns, index);
    set->chunk_count += !column_mask_contains(*mask, chunk.y);
    column_mask_add(mask, chunk.y);
}

void chunk_set_free(chunk_set *set) {
    hash_table_free(&set->columns);
    set->chunk_count = 0;
}
