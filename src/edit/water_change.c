#include "edit/water_change.h"

#include "grid/water_value.h"

water_change water_change_make(heap *heap) {
    return (water_change){.filled = cell_set_make(heap), .dried = cell_set_make(heap)};
}

void water_change_free(water_change *change) {
    cell_set_free(&change->filled);
    cell_set_free(&change->dried);
}

int water_change_get_value(const water_change *change, int y) {
    return change->is_pond ? min_int(POND_ZERO + change->surface - y * WATER_UNIT, POND_FULL)
                           : KARST_WATER_SOURCE;
}

static void append_edit(buffer *edits, int3 chunk) {
    BUFFER_APPEND(edit, edits, (edit){.kind = EDIT_PATCH, .box = get_chunk_bounds(chunk)});
}

bool water_change_list_edits(const water_change *change, buffer *edits) {
    if (cell_set_has_failed(&change->filled) || cell_set_has_failed(&change->dried))
        return false;
    for (size_t index = 0; index < change->filled.chunks.count; index++)
        append_edit(edits, cell_set_get_chunk(&change->filled, index));
    for (size_t index = 0; index < change->dried.chunks.count; index++)
        if (!cell_set_find_rows(&change->filled, cell_set_get_chunk(&change->dried, index)))
            append_edit(edits, cell_set_get_chunk(&change->dried, index));
    return !edits->failed;
}

void water_change_write(const water_change *change, patch_builder *builder) {
    const uint32_t *filled = cell_set_find_rows(&change->filled, builder->chunk);
    const uint32_t *dried = cell_set_find_rows(&change->dried, builder->chunk);
    for (int row = 0; row < CHUNK_ROWS; row++) {
        const int y = get_chunk_origin(builder->chunk).y + (row >> CHUNK_SHIFT);
        if (filled && filled[row])
            patch_builder_write_value(builder, CHANNEL_WATER, row, filled[row],
                                      (uint16_t)water_change_get_value(change, y));
        if (dried && dried[row])
            patch_builder_write_value(builder, CHANNEL_WATER, row, dried[row], 0);
    }
}
