#include "sim/block_placement.h"

#include "common/failure.h"
#include "common/point_math.h"
#include "sim/block_names.h"

static karst_point get_face_direction(karst_face face) {
    const karst_cell step = cell_offset((karst_cell){}, face, 1);
    return (karst_point){step.x, step.y, step.z};
}

bool placement_plan_item(karst_world *world, karst_block item, const block_placement *placement,
                         karst_block_plan *plan, karst_error *error) {
    if (placement->heading / 2 == 1)
        return failure(error, KARST_ERROR_ARGUMENT, "heading %d is not horizontal",
                       placement->heading);
    const karst_point look = get_face_direction(placement->heading);
    const double side = placement->right_half ? 1 : -1;
    const karst_point offset = {-look.z * side, placement->upper_half ? 1 : -1, look.x * side};
    const karst_placement_desc desc = {
        item, placement->cell, placement->face,
        point_add_scaled(cell_get_centre(placement->cell), offset, 0.25), look};
    return karst_plan_placement(world, &desc, plan, error);
}

// Rejects most of a server's players cheaply. A body and a block's boxes are under 2 cells wide.
static bool is_near_body(karst_cell cell, const karst_body *body) {
    return fabs(body->feet.x - cell.x) < 4 && fabs(body->feet.z - cell.z) < 4;
}

bool placement_overlaps_body(const karst_world *world, const karst_block_plan *plan,
                             size_t cell_count, const karst_body *body) {
    for (const karst_cell_block *item = plan->cells; item < plan->cells + cell_count; item++)
        if (is_near_body(item->cell, body) &&
            karst_body_overlaps(world, body, item->cell, item->block))
            return true;
    return false;
}

bool placement_check_bulk_item(const karst_world *world, karst_block item, karst_error *error) {
    char title[BLOCK_NAME_SIZE];
    block_format_display_name(world, item, title);
    return karst_block_describe(world, item)->cell_count <= 1 ||
           failure(error, KARST_ERROR_ARGUMENT, "%s: placed one at a time, in build mode", title);
}
