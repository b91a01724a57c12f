// The ground brush kernel, eight cells per vector.
#include "edit/brush.h"

enum { LANES = 8 };

// Returns whether uniform density makes `rule` a no-op: adding to rock, removing or painting air,
// or smoothing either.
static bool is_no_op(const brush_rule *rule, const patch_builder *builder) {
    const cell_channel *density = &patch_builder_get_cells(builder)->channels[CHANNEL_DENSITY];
    if (rule->mode != KARST_BRUSH_SMOOTH)
        return rule->mode != KARST_BRUSH_FLATTEN &&
               channel_is_filled_with(density,
                                      rule->mode == KARST_BRUSH_ADD ? DENSITY_ROCK : DENSITY_AIR);
    return patch_builder_is_uniform(builder, CHANNEL_DENSITY);
}

void SIMD_KERNEL(brush_write_ground)(const brush *brush, patch_builder *builder, karst_box part) {
    const brush_rule rule = brush->rule;
    if (is_no_op(&rule, builder))
        return;
    const int3 origin = get_chunk_origin(builder->chunk);
    const karst_box cells = {int3_subtract(part.low, origin), int3_subtract(part.high, origin)};
    SIMD_KERNEL(field_gather)(brush->scratch, builder->neighbours, box_expand(cells, 1));

    int32_t words[CHUNK_SIZE] = {0};
    FOR_ROWS (y, z, cells) {
        uint32_t changed = 0;
        const uint32_t row_mask = make_row_mask(cells.low.x, cells.high.x) &
                                  brush_get_row_mask(brush, int3_add(origin, (int3){0, y, z}));
        for (int x = 0; x < CHUNK_SIZE; x += LANES) {
            if (!(row_mask >> x & 0xFF))
                continue;
            field_place sample = &brush->scratch->words[field_index(x, y, z)];
            ints sculpted = sculpted_sample(
                rule, sample, brush_get_centres(brush, int3_add(origin, (int3){x, y, z})));
            changed |= movemask_i32(~is_equal(sculpted, sample_at(sample))) << x;
            SIMD_STORE(ints, words + x, sculpted);
        }
        if (!changed)
            continue;
        row_values halves;
        for (int x = 0; x < CHUNK_SIZE; x++)
            halves[x] = (uint16_t)(words[x] >> 16);
        brush_write_row(builder, get_row_index(y, z), changed & row_mask, halves);
    }
}
