#include "edit/selection.h"

#include "edit/clip_view.h"

static bool is_in_range(int low, int high, int64_t shift, int min, int max) {
    return low + shift >= min && high + shift <= max;
}

bool validate_translation(karst_box box, int3 offset, int count, karst_error *error) {
    const int64_t factor = count;
    return (is_in_range(box.low.x, box.high.x, factor * offset.x, -KARST_MAX_XZ, KARST_MAX_XZ) &&
            is_in_range(box.low.y, box.high.y, factor * offset.y, KARST_MIN_Y, KARST_MAX_Y) &&
            is_in_range(box.low.z, box.high.z, factor * offset.z, -KARST_MAX_XZ, KARST_MAX_XZ)) ||
           fail(error, KARST_ERROR_ARGUMENT, "an offset of %d,%d,%d leads outside the world",
                offset.x, offset.y, offset.z);
}

bool selection_create(karst_selection **selection, heap *heap, karst_error *error) {
    *selection = heap_allocate(heap, sizeof **selection);
    if (!*selection)
        return fail_memory(error);
    **selection = (karst_selection){.cells = sparse_make(heap), .list.heap = heap};
    return true;
}

bool selection_add(karst_selection *selection, int3 cell, karst_error *error) {
    const karst_box box = {cell, cell};
    selection->box = selection->cell_count++ ? box_union(selection->box, box) : box;
    BUFFER_APPEND(int3, &selection->list, cell);
    return selection->list.failed ? fail_memory(error)
                                  : sparse_set(&selection->cells, cell, 1, error);
}

void karst_selection_free(karst_selection *selection) {
    if (!selection)
        return;
    sparse_free(&selection->cells);
    buffer_free(&selection->list);
    heap_free(selection);
}

karst_selection_info karst_selection_describe(const karst_selection *selection) {
    return (karst_selection_info){selection->box, selection->cell_count};
}

karst_cell karst_selection_get_cell(const karst_selection *selection, size_t index) {
    return index < selection->cell_count
               ? int3_add(BUFFER_ITEMS(int3, selection->list)[index], selection->offset)
               : (karst_cell){};
}

bool karst_selection_contains(const karst_selection *selection, karst_cell cell) {
    return box_contains(selection->box, cell) &&
           sparse_get(&selection->cells, int3_subtract(cell, selection->offset));
}

bool karst_selection_translate(karst_selection *selection, karst_cell offset, karst_error *error) {
    if (!validate_translation(selection->box, offset, 1, error))
        return false;
    selection->box = box_translate(selection->box, offset);
    selection->offset = int3_add(selection->offset, offset);
    return true;
}
