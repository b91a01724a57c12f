#include "formats/surface/block_occupancy.h"

#include "mesh/models.h"

enum { CELL_SIDES = 1 | 1 << CELL_STEPS };

bool variant_has_volume(const block_variant *variant) {
    return model_get_form(variant->model, 0)->volume.count || variant->model->arm_faces;
}

static void mark_solid_cell(block_masks *masks, int3 cell, const block_variant *variant) {
    padded_mask *mask = variant_is_cube(variant) ? &masks->full : &masks->shaped;
    mask->rows[get_padded_row(cell.y, cell.z)] |= UINT64_C(1) << (cell.x + 1);
}

static void mark_non_opaque_cell(block_masks *masks, int3 cell, karst_block block) {
    const block_variant *variant = block_table_get_variant(masks->input->blocks, block);
    if (!variant_has_volume(variant))
        return;
    mark_solid_cell(masks, cell, variant);
    const int3 below = int3_add(cell, get_face_normal(KARST_FACE_BOTTOM));
    if (cell.y >= 0 && block_has_skirt(masks->input, below, variant))
        mark_solid_cell(masks, below, variant);
}

void block_masks_build(block_masks *masks, const mesher_input *input) {
    *masks = (block_masks){.input = input, .full = input->solid};
    const karst_box offsets = {{-1, -1, -1}, {1, 1, 1}};
    const karst_box needed = {{-1, -1, -1}, {CHUNK_SIZE, CHUNK_SIZE + 1, CHUNK_SIZE}};
    FOR_BOX (offset, offsets) {
        const chunk_cells *cells =
            &input->around->chunks[get_neighbour_index(offset.x, offset.y, offset.z)];
        const karst_box part = box_intersect(needed, get_chunk_bounds(offset));
        if (channel_is_filled_with(&cells->channels[CHANNEL_BLOCK], KARST_AIR))
            continue;
        for (int y = part.low.y; y <= part.high.y; y++)
            for (int z = part.low.z; z <= part.high.z; z++) {
                const int row = get_row_index(y, z);
                FOR_BITS (x, ~cells_get_mask(cells, CHANNEL_OPAQUE, row) &
                                 make_row_mask(part.low.x, part.high.x)) {
                    karst_block block = cells_get_block(cells, row * CHUNK_SIZE + x);
                    if (block != KARST_AIR)
                        mark_non_opaque_cell(masks, (int3){offset.x * CHUNK_SIZE + x, y, z}, block);
                }
            }
    }
}

// Sets `box` to box `index` in sixteenths. Returns false if that box is not in the cell.
static bool get_box(const occupancy *occupancy, int index, model_box *box) {
    *box = occupancy->volume.boxes[index];
    if (occupancy->is_skirt)
        box->high[1] = MODEL_UNIT;
    for (int axis = 0; axis < 3; axis++) {
        box->low[axis] /= MODEL_SIXTEENTH;
        box->high[axis] = (int16_t)((box->high[axis] + MODEL_SIXTEENTH - 1) / MODEL_SIXTEENTH);
    }
    return !occupancy->is_skirt || box->low[1] == 0;
}

occupancy get_occupancy(const block_masks *masks, int3 cell) {
    static const model_box full_box = {.high = {MODEL_UNIT, MODEL_UNIT, MODEL_UNIT}};
    occupancy occupancy = {.planes = {CELL_SIDES, CELL_SIDES, CELL_SIDES}};
    if (padded_mask_test(&masks->full, cell))
        occupancy.volume = (model_box_list){&full_box, 1};
    if (!padded_mask_test(&masks->shaped, cell))
        return occupancy;
    const mesher_input *input = masks->input;
    occupancy.is_skirt = input_get_block(input, cell) == KARST_AIR;
    cell.y += occupancy.is_skirt;
    const block_variant *variant = input_get_variant(input, cell);
    occupancy.volume = resolve_form(input, cell, variant->model)->volume;
    model_box box;
    for (int index = 0; index < occupancy.volume.count; index++)
        if (get_box(&occupancy, index, &box))
            for (int axis = 0; axis < 3; axis++)
                occupancy.planes[axis] |= 1U << box.low[axis] | 1U << box.high[axis];
    return occupancy;
}

bool occupancy_is_filled(const occupancy *occupancy, const int at[3]) {
    for (int index = 0; index < occupancy->volume.count; index++) {
        model_box box;
        bool inside = get_box(occupancy, index, &box);
        for (int axis = 0; axis < 3; axis++)
            inside &= at[axis] >= box.low[axis] && at[axis] < box.high[axis];
        if (inside)
            return true;
    }
    return false;
}
