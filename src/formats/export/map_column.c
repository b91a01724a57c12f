#include "formats/export/map_column.h"

#include "grid/liquid.h"
#include "mesh/ground_rule.h"

constexpr float FIRST_WATER_OPACITY = 0.5F;
constexpr float DEEPER_WATER_OPACITY = 0.14F;
constexpr float PLANT_OPACITY = 0.3F;

void map_composite_layer(map_column *column, karst_colour colour, float opacity) {
    const float weight = column->transmittance * opacity;
    column->colour[0] += weight * (float)colour.red;
    column->colour[1] += weight * (float)colour.green;
    column->colour[2] += weight * (float)colour.blue;
    column->transmittance -= weight;
}

static tile_appearance get_tile_mean(map_painter *painter, uint16_t tile) {
    if (!painter->has_mean[tile])
        painter->means[tile] = tile_compute_appearance(&painter->blocks->content->tiles[tile]);
    painter->has_mean[tile] = true;
    return painter->means[tile];
}

static karst_colour get_top_colour(map_painter *painter, const block_variant *kind) {
    return colour_apply_tint(get_tile_mean(painter, kind->info.tiles[KARST_FACE_TOP]).colour,
                             kind->info.tint);
}

static void composite_block(map_painter *painter, map_column *column, const block_variant *kind,
                            float floor) {
    const karst_block_info *info = &kind->info;
    const karst_colour colour = info->name[0] == '#' ? info->tint : get_top_colour(painter, kind);
    const bool is_liquid = def_get_liquid(kind->def);
    if (kind->model->flags & MODEL_INVISIBLE && !is_liquid)
        return;
    if (!model_is_solid(kind->model) && !is_liquid) {
        map_composite_layer(column, colour, PLANT_OPACITY);
    } else if (info->opacity == KARST_TRANSLUCENT) {
        map_composite_layer(column, colour,
                            (float)get_tile_mean(painter, info->tiles[KARST_FACE_TOP]).alpha /
                                UINT8_MAX);
    } else {
        map_composite_layer(column, colour, 1);
        column->height =
            floor + (is_liquid
                         ? (float)WATER_SOURCE_HEIGHT / WATER_UNIT
                         : (float)model_get_form(kind->model, 0)->bounds.high[1] / MODEL_UNIT);
    }
}

void map_composite_water(map_painter *painter, map_column *column) {
    const block_table *blocks = painter->blocks;
    const karst_colour colour =
        get_top_colour(painter, block_table_get_variant(blocks, blocks->water));
    const uint8_t light = (uint8_t)max_int(UINT8_MAX - 12 * column->water_depth, 120);
    map_composite_layer(column, colour_apply_tint(colour, (karst_colour){light, light, light}),
                        column->water_depth++ ? DEEPER_WATER_OPACITY : FIRST_WATER_OPACITY);
}

static void composite_ground(map_painter *painter, map_column *column, karst_material material,
                             int density, float floor) {
    const material_def *def = &painter->blocks->content->materials[material];
    map_composite_layer(
        column, colour_apply_tint(get_tile_mean(painter, def->top_tile).colour, def->tint), 1);
    const int rise = column->density_above > 0
                         ? compute_ground_crossing(density, column->density_above)
                         : GROUND_MIDPOINT; // clipped by the top of the box
    column->height = floor + 0.5F + (float)rise / KARST_GROUND_UNIT;
}

// Composites the cells of `part` at `at.x`, `at.z`, from the top down.
static void scan_column(map_painter *painter, map_column *column, const chunk_cells *cells,
                        karst_box part, int3 at) {
    for (at.y = part.high.y; at.y >= part.low.y && isnan(column->height); at.y--) {
        const int index = get_cell_index(at), density = cells_get_density(cells, index);
        const float floor = (float)(at.y - painter->min_y);
        const karst_block block = cells_get_block(cells, index);
        if (painter->layers != KARST_LAYERS_GROUND) {
            if (density > 0 && cells_get_water(cells, index))
                map_composite_water(painter, column);
            if (block != KARST_AIR)
                composite_block(painter, column, block_table_get_variant(painter->blocks, block),
                                floor);
        }
        if (density < 0 && painter->layers != KARST_LAYERS_BLOCKS && isnan(column->height))
            composite_ground(painter, column, cells_get_material(cells, index), density, floor);
        column->density_above = density;
    }
}

static bool is_air(const chunk_cells *cells) {
    return channel_is_filled_with(&cells->channels[CHANNEL_BLOCK], KARST_AIR) &&
           channel_is_filled_with(&cells->channels[CHANNEL_WATER], 0) &&
           channel_is_filled_with(&cells->channels[CHANNEL_DENSITY], DENSITY_AIR);
}

bool map_scan_chunk(map_painter *painter, const chunk_cells *cells, karst_box part,
                    map_column *columns, int stride) {
    if (is_air(cells))
        return false;
    bool is_resolved = true;
    for (int z = part.low.z; z <= part.high.z; z++)
        for (int x = part.low.x; x <= part.high.x; x++) {
            map_column *column = &columns[(z - part.low.z) * stride + (x - part.low.x)];
            if (part.high.y < painter->max_y && !column->density_above)
                column->density_above = DENSITY_AIR;
            scan_column(painter, column, cells, part, (int3){x, 0, z});
            is_resolved &= !isnan(column->height);
        }
    return is_resolved;
}

// The light is from the north-west. Flat terrain is unchanged, and water depth weakens the effect.
void map_shade_column(const map_column *column, float slope, uint8_t pixel[4]) {
    const float strength = (slope > 0 ? 0.35F : 0.55F) / (1 + 0.6F * (float)column->water_depth);
    const float light = 1 + strength * slope / (1.2F + fabsf(slope));
    const float alpha = 1 - column->transmittance, scale = alpha > 0 ? light / alpha : 0;
    for (int channel = 0; channel < 3; channel++)
        pixel[channel] = (uint8_t)min_int((int)(column->colour[channel] * scale + 0.5F), UINT8_MAX);
    pixel[3] = (uint8_t)(alpha * UINT8_MAX + 0.5F);
}
