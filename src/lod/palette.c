#include "lod/palette.h"

#include "grid/appearance.h"
#include "grid/liquid.h"

static karst_colour get_tile_colour(lod_palette *palette, uint16_t tile, karst_colour tint) {
    if (!palette->measured[tile])
        palette->tiles[tile] =
            tile_compute_appearance(&palette->blocks->content->tiles[tile]).colour;
    palette->measured[tile] = true;
    return colour_apply_tint(palette->tiles[tile], tint);
}

lod_appearance get_block_appearance(lod_palette *palette, karst_block block) {
    const block_variant *variant = block_table_get_variant(palette->blocks, block);
    const karst_block_info *info = &variant->info;
    return (lod_appearance){
        .top = get_tile_colour(palette, info->tiles[KARST_FACE_TOP], info->tint),
        .side = get_tile_colour(palette, info->tiles[KARST_FACE_NORTH], info->tint),
        .top_tile = info->tiles[KARST_FACE_TOP],
        .side_tile = info->tiles[KARST_FACE_NORTH],
        .emissive = variant_is_emissive(variant)};
}

lod_appearance get_material_appearance(lod_palette *palette, karst_material material) {
    const material_def *def = &palette->blocks->content->materials[material];
    return (lod_appearance){.top = get_tile_colour(palette, def->top_tile, def->tint),
                            .side = get_tile_colour(palette, def->side_tile, def->tint),
                            .top_tile = def->top_tile,
                            .side_tile = def->side_tile};
}

bool is_visible_in_lod(const lod_palette *palette, karst_block block) {
    return block_get_liquid(palette->blocks, block) ||
           !(block_table_get_variant(palette->blocks, block)->model->flags &
             (MODEL_PASSABLE | MODEL_INVISIBLE));
}
