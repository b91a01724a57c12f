#include "edit/block_roles.h"

#include "base/coords.h"

int find_terrain_material(const block_table *blocks, const block_variant *variant) {
    static const char *const renamed[][2] = {{"grass", "turf"},
                                             {"dry_grass", "dry_turf"},
                                             {"snowy_grass", "snow"},
                                             {"dirt", "soil"},
                                             {"stone", "rock"}};
    const char *name = variant->info.base_name;
    for (size_t index = 0; index < COUNT_OF(renamed); index++)
        if (strcmp(name, renamed[index][0]) == 0)
            return content_find_material(blocks->content, renamed[index][1]);
    return content_find_material(blocks->content, name);
}

block_role classify_block(const block_table *blocks, karst_block block) {
    const block_variant *variant = block_table_get_variant(blocks, block);
    const karst_block_info *info = &variant->info;
    if (block == KARST_AIR)
        return ROLE_AIR;
    if (info->shape == KARST_SHAPE_PLANT)
        return ROLE_PLANT;
    if (!shape_is_cube(info->shape))
        return ROLE_BUILT;
    if (strcmp(info->base_name, "cactus") == 0 ||
        (info->shape == KARST_SHAPE_LOG && strcmp(info->sounds, "wood") == 0))
        return ROLE_TRUNK;
    if (find_terrain_material(blocks, variant) >= 0)
        return ROLE_TERRAIN;
    return strcmp(info->sounds, "leaves") == 0 ? ROLE_LEAVES : ROLE_BUILT;
}
