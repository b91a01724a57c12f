#include "edit/edit.h"

#include "base/bits.h"
#include "base/simd.h"
#include "edit/brush.h"
#include "edit/build.h"
#include "edit/carve.h"
#include "edit/clip_view.h"
#include "edit/convert.h"
#include "edit/flow.h"
#include "edit/landform.h"
#include "edit/transfer.h"

// A ground shell thinner than about two cells meshes with holes.
enum { HOLLOW_GROUND_WALL = 2 * DENSITY_PER_CELL };

static void write_fill(const edit *edit, patch_builder *builder, karst_box part) {
    if (box_get_volume(part) == CHUNK_CELLS) {
        patch_builder_write_block(builder, WHOLE_CHANNEL, UINT32_MAX, edit->block);
        return;
    }
    FOR_ROWS (y, z, part)
        patch_builder_write_block(builder, get_row_index(y, z),
                                  make_row_mask(part.low.x, part.high.x), edit->block);
}

static carve_role get_fill_role(const void *context, int3 cell) {
    const edit *edit = context;
    return box_contains(edit->box, cell) ? carve_get_block_role(edit->block) : CARVE_OUTSIDE;
}

static void carve_fill(const edit *edit, patch_builder *builder, karst_box part) {
    const bool is_wet = edit->block == builder->blocks->water ||
                        block_table_get_variant(builder->blocks, edit->block)->info.is_waterlogged;
    density_grid grid;
    density_grid_read(&grid, builder, part);
    density_grid_carve(&grid, (carve_structure){get_fill_role, edit});
    density_grid_write(&grid, builder, is_wet ? KARST_WATER_SOURCE : 0);
}

// The box of `edit` extends above the plan by its headroom.
static carve_role get_plan_role(const void *context, int3 cell) {
    const edit *edit = context;
    carve_role role = CARVE_OUTSIDE;
    for (size_t index = 0; index < edit->plan->own_count; index++) {
        const karst_cell_block *item = &edit->plan->cells[index];
        if (int3_equal(cell, item->cell))
            return carve_get_block_role(item->block);
        if (cell.x == item->cell.x && cell.z == item->cell.z && cell.y > item->cell.y &&
            cell.y <= edit->box.high.y)
            role = CARVE_INTERIOR;
    }
    return role;
}

static void write_plan(const karst_block_plan *plan, patch_builder *builder, karst_box part) {
    for (const karst_cell_block *item = plan->cells; item < plan->cells + plan->count; item++)
        if (box_contains(part, item->cell))
            patch_builder_write_block(builder, get_row_index(item->cell.y, item->cell.z),
                                      make_row_mask(item->cell.x, item->cell.x), item->block);
}

static void write_replace(const edit *edit, patch_builder *builder, karst_box part) {
    FOR_ROWS (y, z, part) {
        int row = get_row_index(y, z);
        row_values blocks, water;
        cells_read_row(patch_builder_get_cells(builder), CHANNEL_BLOCK, row, blocks);
        cells_read_row(patch_builder_get_cells(builder), CHANNEL_WATER, row, water);
        uint32_t buried =
            cells_get_mask(patch_builder_get_cells(builder), CHANNEL_INSIDE_GROUND, row);
        for (int x = 0; x < CHUNK_SIZE; x++)
            blocks[x] =
                get_visible_block(builder->blocks, blocks[x], buried >> x & 1 ? 0 : water[x]);
        for (uint32_t remaining = make_row_mask(part.low.x, part.high.x); remaining;) {
            karst_block old = blocks[__builtin_ctz(remaining)];
            uint32_t matching = remaining & compare_row_in_range(blocks, old, old + 1);
            karst_block block = edit->replacements[old];
            // Remove a non-cube block explicitly, since water would coexist with it.
            if (block != old && block == builder->blocks->water &&
                !variant_is_cube(block_table_get_variant(builder->blocks, old)))
                patch_builder_write_value(builder, CHANNEL_BLOCK, row, matching, KARST_AIR);
            if (block != old)
                patch_builder_write_block(builder, row, matching, block);
            remaining &= ~matching;
        }
    }
}

static bool is_enclosed(const patch_builder *builder, int3 cell) {
    for (karst_face face = 0; face < KARST_FACE_COUNT; face++)
        if (!patch_builder_has_cube(builder, int3_add(cell, get_face_normal(face))))
            return false;
    return patch_builder_has_cube(builder, cell);
}

// Density becomes the distance to the box, so that the remaining surface follows its faces.
static void write_clear(const edit *edit, patch_builder *builder, karst_box part) {
    write_fill(edit, builder, part);
    karst_box interior = box_expand(edit->box, -(DENSITY_AIR + 1) / DENSITY_PER_CELL);
    if (box_get_volume(part) == CHUNK_CELLS && box_contains(interior, part.low) &&
        box_contains(interior, part.high)) {
        patch_builder_write_value(builder, CHANNEL_DENSITY, WHOLE_CHANNEL, UINT32_MAX, DENSITY_AIR);
        return;
    }
    FOR_ROWS (y, z, part) {
        row_values density = {0};
        for (int x = part.low.x; x <= part.high.x; x++)
            density[x & CHUNK_MASK] =
                density_from_distance(max_int(patch_builder_get_density(builder, (int3){x, y, z}),
                                              get_inset_density(edit->box, (int3){x, y, z})));
        patch_builder_write_row(builder, CHANNEL_DENSITY, get_row_index(y, z),
                                make_row_mask(part.low.x, part.high.x), density);
    }
}

typedef struct hollow_context {
    karst_box box;
    const patch_builder *builder;
} hollow_context;

static bool is_hollowed(const hollow_context *hollow, int3 cell) {
    return box_contains(box_expand(hollow->box, -1), cell) && is_enclosed(hollow->builder, cell);
}

static carve_role get_hollow_role(const void *context, int3 cell) {
    const hollow_context *hollow = context;
    if (!box_contains(hollow->box, cell) || !patch_builder_has_cube(hollow->builder, cell))
        return CARVE_OUTSIDE;
    return is_hollowed(hollow, cell)
               ? CARVE_INTERIOR
               : carve_get_block_role(patch_builder_get_block(hollow->builder, cell));
}

static int compute_hollow_density(karst_box box, int3 cell, int old) {
    const int depth = min_int(-old, get_inset_density(box, cell));
    return (int8_t)density_from_distance(max_int(old, depth - HOLLOW_GROUND_WALL));
}

static void write_hollow_ground(const edit *edit, patch_builder *builder, karst_box part) {
    FOR_ROWS (y, z, part) {
        row_values density = {0};
        for (int3 cell = {part.low.x, y, z}; cell.x <= part.high.x; cell.x++)
            density[cell.x & CHUNK_MASK] = (uint8_t)compute_hollow_density(
                edit->box, cell, patch_builder_get_density(builder, cell));
        patch_builder_write_row(builder, CHANNEL_DENSITY, get_row_index(y, z),
                                make_row_mask(part.low.x, part.high.x), density);
    }
}

// Ground that holds no cube is hollowed as it is without carving.
static void carve_hollow(const hollow_context *hollow, patch_builder *builder, karst_box part) {
    density_grid grid;
    density_grid_read(&grid, builder, part);
    const karst_box padded = box_intersect(box_expand(part, 1), hollow->box);
    FOR_BOX (cell, padded) {
        int8_t *sample = density_grid_get_sample(&grid, cell);
        if (*sample < 0 && !patch_builder_has_cube(builder, cell))
            *sample = (int8_t)compute_hollow_density(hollow->box, cell, *sample);
    }
    density_grid_carve(&grid, (carve_structure){get_hollow_role, hollow});
    density_grid_write(&grid, builder, 0);
}

static void write_hollow(const edit *edit, patch_builder *builder, karst_box part) {
    const cell_channel *channels = patch_builder_get_cells(builder)->channels;
    if (channel_is_filled_with(&channels[CHANNEL_BLOCK], KARST_AIR) &&
        channel_is_filled_with(&channels[CHANNEL_INSIDE_GROUND], 0))
        return;
    const hollow_context hollow = {edit->box, builder};
    FOR_ROWS (y, z, part) {
        uint32_t enclosed = 0;
        for (int x = part.low.x; x <= part.high.x; x++)
            enclosed |= (uint32_t)is_hollowed(&hollow, (int3){x, y, z}) << (x & CHUNK_MASK);
        patch_builder_write_value(builder, CHANNEL_BLOCK, get_row_index(y, z), enclosed, KARST_AIR);
    }
    if (edit->carves)
        carve_hollow(&hollow, builder, part);
    else
        write_hollow_ground(edit, builder, part);
}

// Clears water from the cells in which `entries` restore a cube: it may have flowed in since.
static void displace_water(patch_reader entries, patch_builder *builder) {
    uint32_t cubes[CHUNK_ROWS] = {0}, water_written[CHUNK_ROWS] = {0};
    for (patch_entry entry; patch_next_entry(&entries, &entry);) {
        uint32_t cells = patch_entry_get_cells(&entry);
        if (entry.channel == CHANNEL_BLOCK)
            cells &= row_find_cubes(builder->blocks, entry.values);
        uint32_t *rows = entry.channel == CHANNEL_BLOCK   ? cubes
                         : entry.channel == CHANNEL_WATER ? water_written
                                                          : nullptr;
        if (rows)
            FOR_ENTRY_ROWS (row, entry)
                rows[row] |= cells;
    }
    for (int row = 0; row < CHUNK_ROWS; row++)
        patch_builder_write_value(builder, CHANNEL_WATER, row, cubes[row] & ~water_written[row], 0);
}

// Returns the cubes in `row` outside the mask `rewritten`, which another author may have placed.
static uint32_t find_kept_cubes(const patch_builder *builder, int row, uint32_t rewritten) {
    row_values blocks;
    cells_read_row(patch_builder_get_cells(builder), CHANNEL_BLOCK, row, blocks);
    return row_find_cubes(builder->blocks, blocks) & ~rewritten;
}

static void write_patch_water(const patch_entry *entry, const uint32_t rewritten[CHUNK_ROWS],
                              patch_builder *builder) {
    const uint32_t wet = ~compare_row_in_range(entry->values, 0, 1);
    FOR_ENTRY_ROWS (row, *entry)
        patch_builder_write_row(builder, CHANNEL_WATER, row,
                                patch_entry_get_cells(entry) &
                                    ~(wet & find_kept_cubes(builder, row, rewritten[row])),
                                entry->values);
}

static void write_patch(patch_reader entries, patch_builder *builder) {
    if (!channel_is_filled_with(&patch_builder_get_cells(builder)->channels[CHANNEL_WATER], 0))
        displace_water(entries, builder);
    cell_bitmap rewritten;
    bool has_rewritten = false;
    patch_reader remaining = entries;
    for (patch_entry entry; patch_next_entry(&remaining, &entry);) {
        const bool may_add_water =
            entry.channel == CHANNEL_WATER && (entry.row != WHOLE_CHANNEL || entry.values[0]);
        if (may_add_water && !has_rewritten) {
            memset(rewritten, 0, sizeof rewritten);
            patch_find_blocks(entries, rewritten);
            has_rewritten = true;
        }
        if (may_add_water)
            write_patch_water(&entry, rewritten, builder);
        else
            patch_builder_write_entry(builder, &entry);
    }
}

bool edit_touches(const edit *edit, int3 chunk) {
    if (edit->kind == EDIT_BUILD)
        return build_touches(edit->build, chunk);
    return edit->kind != EDIT_BRUSH || brush_touches(edit->brush, chunk, 0);
}

bool edit_reads_neighbours(const edit *edit) {
    if (edit->kind == EDIT_BUILD)
        return build_reads_neighbours(edit->build);
    if (edit->kind == EDIT_BRUSH)
        return edit->brush->rule.mode == KARST_BRUSH_SMOOTH ||
               edit->brush->rule.mode == KARST_BRUSH_FLATTEN ||
               mode_displaces_surface(edit->brush->rule.mode);
    return edit->carves || edit->kind == EDIT_TRANSFER || edit->kind == EDIT_CONVERT ||
           edit->kind == EDIT_HOLLOW || edit->kind == EDIT_FLOW;
}

int edit_get_vertical_border(const edit *edit) {
    return edit->kind == EDIT_BRUSH ? brush_get_vertical_border(edit->brush) : 1;
}

void edit_write(const edit *edit, patch_builder *builder) {
    karst_box part = box_intersect(edit->box, get_chunk_bounds(builder->chunk));
    switch (edit->kind) {
    case EDIT_FILL:
        write_fill(edit, builder, part);
        if (edit->carves)
            carve_fill(edit, builder, part);
        break;
    case EDIT_PLAN:
        write_plan(edit->plan, builder, part);
        if (edit->carves)
            carve_write((carve_structure){get_plan_role, edit}, builder, part);
        break;
    case EDIT_REPLACE:
        write_replace(edit, builder, part);
        break;
    case EDIT_CLEAR:
        write_clear(edit, builder, part);
        break;
    case EDIT_HOLLOW:
        write_hollow(edit, builder, part);
        break;
    case EDIT_BRUSH:
        brush_write(edit->brush, builder, part);
        break;
    case EDIT_BUILD:
        build_write(edit->build, builder, part);
        break;
    case EDIT_LANDFORM:
        landform_write(edit->landform, builder);
        break;
    case EDIT_PASTE:
        clip_write(edit->paste, builder, part);
        break;
    case EDIT_TRANSFER:
        transfer_write(edit->transfer, builder, part);
        break;
    case EDIT_CONVERT:
        conversion_write(edit->conversion, builder, part);
        break;
    case EDIT_PATCH:
        write_patch(edit->entries, builder);
        break;
    case EDIT_FLOW:
        flow_write(builder, part, *edit->barriers);
        break;
    }
}

// Returns the state of `def` that has the values of `variant`, where it has them.
static block_state carry_state(const block_def *def, const block_variant *variant) {
    const karst_shape_desc *shape = def_get_shape(def);
    block_state state = {};
    for (size_t index = 0; index < shape->property_count; index++) {
        const char *key = shape->properties[index].name;
        state_set_value(shape, &state, key,
                        state_get_value(def_get_shape(variant->def), variant->state, key));
    }
    return state;
}

// Returns the state of `block` for the part of a block of several cells that `variant` is. If those
// cells are side by side, it keeps the facing too, which determines where they are.
static block_state carry_part(const block_variant *block, const block_variant *variant, int span) {
    const karst_shape_desc *shape = def_get_shape(block->def);
    const block_state carried = carry_state(block->def, variant);
    block_state state = block->state, second_part = {};
    state.values[span] = carried.values[span];
    second_part.values[span] = 1;
    const int3 offset = state_get_offset(shape, second_part);
    if (offset.x || offset.z)
        state_set_value(shape, &state, "facing", state_get_value(shape, carried, "facing"));
    return state;
}

bool edit_list_replacements(block_table *blocks, replacement_rule rule,
                            karst_block replacements[BLOCK_ID_END], karst_error *error) {
    const block_variant *new = block_table_get_variant(blocks, rule.block);
    const int span = shape_find_span(def_get_shape(new->def));
    const bool carries_state =
        (rule.keeps_state || span >= 0) && new->def && new->info.stand_in == rule.block;
    for (int index = 0, count = blocks->count; index < count; index++) {
        const karst_block id = blocks->in_order[index];
        const block_variant *variant = block_table_get_variant(blocks, id);
        const bool matches = rule.bare_name ? strcmp(variant->info.base_name, rule.bare_name) == 0
                                            : id == rule.replaced;
        replacements[id] = matches ? rule.block : id;
        if (matches && carries_state && variant->def && variant->def->shape == new->def->shape &&
            !block_table_intern_state(blocks, new->def,
                                      rule.keeps_state ? carry_state(new->def, variant)
                                                       : carry_part(new, variant, span),
                                      &replacements[id], error))
            return false;
    }
    return true;
}
