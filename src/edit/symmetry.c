#include "edit/symmetry.h"

#include "base/result.h"
#include "edit/transform.h"

enum { MAX_IMAGE_COUNT = 3 };

typedef struct image_list {
    int count;
    grid_transform transforms[MAX_IMAGE_COUNT];
} image_list;

static const image_list images_by_kind[] = {
    [KARST_SYMMETRY_MIRROR_X] = {1, {{0, KARST_MIRROR_X}}},
    [KARST_SYMMETRY_MIRROR_Z] = {1, {{0, KARST_MIRROR_Z}}},
    [KARST_SYMMETRY_MIRROR_XZ] =
        {3, {{0, KARST_MIRROR_X}, {0, KARST_MIRROR_Z}, {2, KARST_MIRROR_NONE}}},
    [KARST_SYMMETRY_HALF_TURN] = {1, {{2, KARST_MIRROR_NONE}}},
    [KARST_SYMMETRY_QUARTER_TURNS] =
        {3, {{1, KARST_MIRROR_NONE}, {2, KARST_MIRROR_NONE}, {3, KARST_MIRROR_NONE}}},
};

typedef struct image_map {
    int64_t centre_x, centre_z; // in half cells
    grid_transform transform;
} image_map;

// Returns false if the image of `cell` is outside the world.
static bool map_cell(const image_map *map, int3 cell, int3 *image) {
    const int64_t x = 2 * (int64_t)cell.x + 1 - map->centre_x,
                  z = 2 * (int64_t)cell.z + 1 - map->centre_z;
    const int3 east = transform_vector((int3){.x = 1}, map->transform),
               south = transform_vector((int3){.z = 1}, map->transform);
    const int64_t image_x = (map->centre_x + x * east.x + z * south.x) >> 1,
                  image_z = (map->centre_z + x * east.z + z * south.z) >> 1;
    *image = (int3){(int32_t)image_x, cell.y, (int32_t)image_z};
    return image_x >= -KARST_MAX_XZ && image_x <= KARST_MAX_XZ && image_z >= -KARST_MAX_XZ &&
           image_z <= KARST_MAX_XZ;
}

static bool read_old_variant(const planner *planner, int3 cell, const block_variant **variant) {
    karst_block block = KARST_AIR;
    const bool ok = !box_contains(get_world_bounds(), cell) ||
                    planner->read_block(planner->context, cell, &block, planner->error);
    *variant = block_table_get_variant(planner->blocks, block);
    return ok;
}

// Sets `has_support` to whether a block is where `item` is attached.
static bool read_support(const planner *planner, karst_cell_block item, bool *has_support) {
    const karst_face face = block_table_get_variant(planner->blocks, item.block)->support_face;
    const block_variant *support = nullptr;
    if (face != KARST_FACE_COUNT &&
        !read_old_variant(planner, int3_add(item.cell, get_face_normal(face)), &support))
        return false;
    *has_support = support && support->def;
    return true;
}

// An image may merge into a block only as the original does: a second slab into an equal slab.
static bool check_image(const planner *planner, const image_map *map, karst_cell_block original,
                        karst_cell_block image, bool *fits) {
    const block_variant *replaced, *existing;
    karst_block merged;
    bool needs_support, has_support;
    if (!read_old_variant(planner, original.cell, &replaced) ||
        !read_old_variant(planner, image.cell, &existing) ||
        !read_support(planner, original, &needs_support) ||
        !read_support(planner, image, &has_support))
        return false;
    merged = KARST_AIR;
    if (!variant_is_vacant(replaced) && !transform_block(planner->blocks, replaced->info.stand_in,
                                                         map->transform, &merged, planner->error))
        return false;
    *fits = !planner_find_cell(planner, image.cell) && (has_support || !needs_support) &&
            (merged ? existing->info.stand_in == merged : variant_is_vacant(existing));
    return true;
}

static bool add_placed_image(const planner *planner, const image_map *map,
                             const karst_block_plan *original) {
    karst_cell_block images[KARST_MAX_PLAN_CELLS];
    for (size_t index = 0; index < original->own_count; index++) {
        const karst_cell_block item = original->cells[index];
        bool fits;
        if (!map_cell(map, item.cell, &images[index].cell))
            return true;
        if (!transform_block(planner->blocks, item.block, map->transform, &images[index].block,
                             planner->error) ||
            !check_image(planner, map, item, images[index], &fits))
            return false;
        if (!fits)
            return true;
    }
    for (size_t index = 0; index < original->own_count; index++)
        if (!plan_cell(planner, images[index].cell, images[index].block))
            return false;
    return true;
}

// Water is removed only as the image of water.
static bool add_removed_image(const planner *planner, const image_map *map, int3 cell) {
    int3 image;
    const block_variant *removed, *existing;
    if (!map_cell(map, cell, &image) || planner_find_cell(planner, image))
        return true;
    if (!read_old_variant(planner, cell, &removed) || !read_old_variant(planner, image, &existing))
        return false;
    return !existing->def ||
           (existing->info.shape == KARST_SHAPE_WATER) !=
               (removed->info.shape == KARST_SHAPE_WATER) ||
           plan_removed_parts(planner, image);
}

static bool validate_symmetry(const karst_symmetry *symmetry, karst_error *error) {
    if ((size_t)symmetry->kind >= COUNT_OF(images_by_kind))
        return fail(error, KARST_ERROR_ARGUMENT, "there is no kind of symmetry %d",
                    (int)symmetry->kind);
    if (!validate_point((karst_point){symmetry->centre_x, 0, symmetry->centre_z},
                        "the centre of symmetry", error))
        return false;
    return symmetry->kind != KARST_SYMMETRY_QUARTER_TURNS ||
           (llround(2 * symmetry->centre_x) - llround(2 * symmetry->centre_z)) % 2 == 0 ||
           fail(error, KARST_ERROR_ARGUMENT,
                "the centre of quarter turns must be a cell's centre or corner, not x %g, z %g",
                symmetry->centre_x, symmetry->centre_z);
}

bool plan_symmetry(const planner *planner, const karst_symmetry *symmetry,
                   const karst_block_plan *original) {
    if (!validate_symmetry(symmetry, planner->error))
        return false;
    for (size_t index = 0; index < original->own_count; index++)
        if (!plan_cell(planner, original->cells[index].cell, original->cells[index].block))
            return false;
    const image_list *images = &images_by_kind[symmetry->kind];
    for (int index = 0; index < images->count; index++) {
        const image_map map = {llround(2 * symmetry->centre_x), llround(2 * symmetry->centre_z),
                               images->transforms[index]};
        if (!(original->cells->block == KARST_AIR
                  ? add_removed_image(planner, &map, original->cells->cell)
                  : add_placed_image(planner, &map, original)))
            return false;
    }
    return plan_connections(planner);
}
