#include "edit/water_barriers.h"

bool barriers_may_affect(water_barriers barriers, karst_box box) {
    for (size_t index = 0; index < barriers.count; index++)
        if (!box_is_empty(box_intersect(barriers.boxes[index], box_expand(box, 1))))
            return true;
    return false;
}

unsigned barriers_get_closed_faces(water_barriers barriers, int3 cell) {
    const karst_box neighbourhood = box_expand((karst_box){cell, cell}, 1);
    unsigned faces = 0;
    for (size_t index = 0; index < barriers.count; index++) {
        const karst_box box = barriers.boxes[index];
        if (box_is_empty(box_intersect(box, neighbourhood)))
            continue;
        for (karst_face face = 0; face < KARST_FACE_COUNT; face++)
            if (box_contains(box, cell) != box_contains(box, get_adjacent_cell(cell, face)))
                faces |= 1U << face;
    }
    return faces;
}
