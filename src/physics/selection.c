#include "base/vector.h"
#include "physics/physics.h"
#include "physics/reader.h"

size_t physics_get_selection(const cell_source *source, int3 cell, karst_bounds *boxes,
                             size_t capacity) {
    cell_reader reader = reader_create(source, cell_to_point(cell));
    const int3 local = int3_subtract(cell, reader.origin);
    cell_shape shape;
    if (reader_get_block(&reader, local) == KARST_AIR || !reader_get_shape(&reader, local, &shape))
        return 0;
    const size_t count = (size_t)shape.form->selection.count;
    for (size_t index = 0; index < count && index < capacity; index++) {
        const bounds box = model_box_to_bounds(shape.form->selection.boxes[index], shape.corner);
        boxes[index] =
            (karst_bounds){reader_to_global(&reader, box.low), reader_to_global(&reader, box.high)};
    }
    return count;
}
