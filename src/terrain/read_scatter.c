#include "terrain/reader.h"

#include <stdlib.h>

enum { MAX_SPACING = 4096 };

// Returns true if the block name that `input` is at mentions a facing.
static bool peek_facing(byte_reader input) {
    char name[UINT8_MAX + 1] = {};
    bytes_copy(&input, name, bytes_read_little_endian(&input, 1));
    return strstr(name, "facing");
}

// A preset shape whose name has no facing keeps facing north, so that the unvisited terrain of
// release 0.1's worlds stays as it was.
static block_state rotate_state(const block_variant *variant, bool names_facing) {
    const karst_shape_desc *shape = def_get_shape(variant->def);
    const bool is_fixed = !names_facing && variant->def->shape != KARST_SHAPE_CUSTOM &&
                          shape_find_property(shape, "facing") >= 0;
    return state_transform(shape, variant->state, (grid_transform){.quarter_turns = !is_fixed});
}

static void read_palette_entry(reader *reader, palette_entry *palette_entry) {
    const bool names_facing = peek_facing(reader->input);
    palette_entry->has_block = read_block(reader, &palette_entry->blocks[0]);
    palette_entry->has_material = read_material(reader, &palette_entry->material);
    palette_entry->has_replaced_material = read_material(reader, &palette_entry->replaced_material);
    palette_entry->target = (write_target)read_enum(reader, TARGET_COUNT);
    if (palette_entry->target == TARGET_BLOCK)
        reader_expect(reader, read_block(reader, &palette_entry->replaced_block),
                      "a block has no name");
    for (int rotation_index = 1;
         !reader->input.failed && palette_entry->blocks[0] && rotation_index < ROTATION_COUNT;
         rotation_index++) {
        const block_variant *kind =
            block_table_get_variant(reader->blocks, palette_entry->blocks[rotation_index - 1]);
        reader->input.failed =
            !block_table_intern_state(reader->blocks, kind->def, rotate_state(kind, names_facing),
                                      &palette_entry->blocks[rotation_index], reader->error);
    }
}

// `cells` of the recipe is allocated with the stored size, so it cannot overflow.
static void read_variant(reader *reader, variant *variant, int palette_size) {
    recipe *recipe = reader->recipe;
    variant->cells = recipe->cells + recipe->cell_count;
    variant->cell_count = (int)read_unsigned(reader, 2);
    for (int index = 0; !reader->input.failed && index < variant->cell_count; index++) {
        template_cell cell;
        cell.x = (int8_t)read_signed(reader, 1);
        cell.y = (int8_t)read_signed(reader, 1);
        cell.z = (int8_t)read_signed(reader, 1);
        cell.palette_entry = (uint8_t)read_enum(reader, palette_size);
        int radius = max_int(abs(cell.x), abs(cell.z));
        if (!reader_check_limit(reader, max_int(radius, abs(cell.y)), MAX_TEMPLATE_RADIUS,
                                "cells from a template's anchor to its edge"))
            return;
        recipe->cells[recipe->cell_count++] = cell;
        variant->box = box_union(variant->box,
                                 (karst_box){{-radius, cell.y, -radius}, {radius, cell.y, radius}});
    }
}

static void read_template(reader *reader, template *template) {
    recipe *recipe = reader->recipe;
    template->palette = recipe->palette + recipe->palette_size;
    template->variants = recipe->variants + recipe->variant_count;
    int palette_size = (int)read_unsigned(reader, 1);
    reader_check_limit(reader, recipe->palette_size + palette_size, MAX_PALETTE_ENTRIES,
                       "palette entries in templates");
    template->only_replaces = true;
    for (int index = 0; !reader->input.failed && index < palette_size; index++) {
        palette_entry *palette_entry = &recipe->palette[recipe->palette_size++];
        read_palette_entry(reader, palette_entry);
        template->only_replaces &=
            !palette_entry->has_block || palette_entry->replaced_block != KARST_AIR;
    }
    template->variant_count = (int)read_unsigned(reader, 1);
    reader_expect(reader, template->variant_count > 0, "a template has no variants");
    reader_check_limit(reader, recipe->variant_count + template->variant_count, MAX_VARIANTS,
                       "variants of templates");
    for (int index = 0; !reader->input.failed && index < template->variant_count; index++)
        read_variant(reader, &recipe->variants[recipe->variant_count++], palette_size);
}

void read_templates(reader *reader) {
    recipe *recipe = reader->recipe;
    int count = (int)read_unsigned(reader, 2);
    reader_check_limit(reader, count, MAX_TEMPLATES, "templates");
    while (!reader->input.failed && recipe->template_count < count)
        read_template(reader, &recipe->templates[recipe->template_count++]);
}

// Computes the bounds of `rule`, and fails if it exceeds MAX_RULE_PLACEMENTS or MAX_RULE_CELLS per
// chunk.
static void compute_rule_bounds(reader *reader, rule *rule) {
    const recipe *recipe = reader->recipe;
    range choices = recipe->nodes[rule->template].bounds;
    int max_cells = 0;
    rule->only_replaces = true;
    for (int index = (int)choices.low; index <= (int)choices.high; index++) {
        const template *template = &recipe->templates[index];
        rule->only_replaces &= template->only_replaces;
        for (int choice = 0; choice < template->variant_count; choice++) {
            rule->bounds = box_union(rule->bounds, template->variants[choice].box);
            max_cells = max_int(max_cells, template->variants[choice].cell_count);
        }
    }
    rule->bounds.low.y -= rule->snap_distance;
    rule->bounds.high.y += rule->snap_distance;
    int3 extent = int3_subtract(rule->bounds.high, rule->bounds.low);
    int across = (CHUNK_SIZE + extent.x - 1) / rule->spacing + 2;
    int up = rule->height == NO_INDEX ? (CHUNK_SIZE + extent.y - 1) / rule->spacing + 2 : 1;
    rule->max_placements = across * across * up;
    reader_check_limit(reader, rule->max_placements, MAX_RULE_PLACEMENTS,
                       "placements of one scatter rule per chunk; increase its spacing");
    reader_check_limit(reader, (int64_t)rule->max_placements * max_cells, MAX_RULE_CELLS,
                       "template cells of one scatter rule per chunk; increase its spacing");
}

static void read_rule(reader *reader, rule *rule) {
    rule->seed = (uint32_t)read_seed(reader);
    rule->template = read_field(reader, TYPE_TEMPLATE);
    rule->chance = read_field(reader, TYPE_NUMBER);
    rule->ground = read_field(reader, TYPE_NUMBER);
    rule->block = read_field(reader, TYPE_BLOCK);
    rule->height = NO_INDEX;
    if (read_enum(reader, 2)) {
        rule->height = read_field(reader, TYPE_NUMBER);
        reader_expect(reader, reader->recipe->nodes[rule->height].y_invariant,
                      "a scatter rule's height depends on y");
    }
    rule->low = read_signed(reader, 2);
    rule->high = read_signed(reader, 2);
    rule->spacing = (int)read_unsigned(reader, 2);
    rule->surface_snap = (surface_snap)read_enum(reader, SNAP_COUNT);
    rule->snap_distance = read_enum(reader, MAX_SNAP_DISTANCE + 1);
    rule->rotates = read_enum(reader, 2);
    if (reader_expect(reader,
                      KARST_MIN_Y <= rule->low && rule->low <= rule->high &&
                          rule->high <= KARST_MAX_Y && rule->spacing > 0 &&
                          rule->spacing <= MAX_SPACING,
                      "a scatter rule is out of range"))
        compute_rule_bounds(reader, rule);
}

void read_rules(reader *reader) {
    recipe *recipe = reader->recipe;
    int count = (int)read_unsigned(reader, 1);
    reader_check_limit(reader, count, MAX_RULES, "scatter rules");
    while (!reader->input.failed && recipe->rule_count < count)
        read_rule(reader, &recipe->rules[recipe->rule_count++]);
}
