// New values for an arbitrary set of water cells: a pond's step, or a filled basin.
#pragma once

#include "edit/edit.h"
#include "grid/cell_set.h"

typedef struct water_change {
    cell_set filled, dried;
    bool is_pond; // if not set, the `filled` cells become sources
    int surface;  // of the pond, in WATER_UNITs
} water_change;

water_change water_change_make(heap *heap);
void water_change_free(water_change *change);

// Returns the value that `change` gives to a filled cell at `y`.
int water_change_get_value(const water_change *change, int y);

// Appends one edit without entries for each chunk of `change`. Returns false if `change` or `edits`
// has run out of memory.
[[nodiscard]] bool water_change_list_edits(const water_change *change, buffer *edits);

// Writes the cells of the open chunk of `builder`.
void water_change_write(const water_change *change, patch_builder *builder);
