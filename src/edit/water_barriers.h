// Boxes whose boundaries water does not cross.
#pragma once

#include "grid/water_reader.h"

// The zero value has none.
typedef struct water_barriers {
    const karst_box *boxes;
    size_t count;
} water_barriers;

// Returns false if no barrier closes a face of any cell in `box`.
bool barriers_may_affect(water_barriers barriers, karst_box box);

// Returns a bit for each face of `cell` that lies on the boundary of a box.
unsigned barriers_get_closed_faces(water_barriers barriers, int3 cell);
