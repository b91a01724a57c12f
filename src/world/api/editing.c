// The public calls that edit a world or configure its editor.
#include "landscape/erosion.h"
#include "world/api/query.h"
#include "world/editor/context.h"
#include "world/editor/undo.h"
#include "world/world.h"

static bool apply_to_box(karst_world *world, edit edit, karst_error *error) {
    return validate_box(&edit.box, error) &&
           validate_chunk_count(edit.box, KARST_MAX_EDIT_CHUNKS, "an edit", error) &&
           editor_apply_edits(&world->editor, &edit, 1, world->progress, error);
}

bool karst_fill(karst_world *world, karst_box box, karst_block block, karst_error *error) {
    return world_check_block(world, block, error) &&
           apply_to_box(world, (edit){.kind = EDIT_FILL, .box = box, .block = block}, error);
}

bool karst_fill_carved(karst_world *world, karst_box box, karst_block block, karst_error *error) {
    return world_check_block(world, block, error) &&
           apply_to_box(world, (edit){EDIT_FILL, box, .carves = true, .block = block}, error);
}

static bool apply_replacement(karst_world *world, karst_box box, replacement_rule rule,
                              karst_error *error) {
    karst_block *replacements =
        heap_allocate(world->memory.heap, BLOCK_ID_END * sizeof *replacements);
    bool done =
        (replacements || fail_memory(error)) &&
        RETRY_WITH_FREED_IDS(
            world, edit_list_replacements(world->definition.blocks, rule, replacements, error)) &&
        apply_to_box(world, (edit){.kind = EDIT_REPLACE, .box = box, .replacements = replacements},
                     error);
    heap_free(replacements);
    return done;
}

bool karst_replace(karst_world *world, karst_box box, karst_block replaced, karst_block block,
                   karst_error *error) {
    if (!world_check_block(world, replaced, error) || !world_check_block(world, block, error))
        return false;
    const block_variant *old = block_table_get_variant(world->definition.blocks, replaced),
                        *new = block_table_get_variant(world->definition.blocks, block);
    const replacement_rule rule = {replaced, variant_is_stateless(old) ? old->text : nullptr, block,
                                   variant_is_stateless(new)};
    return apply_replacement(world, box, rule, error);
}

static bool is_bare_name(const char *name) { return !strpbrk(name, "[#"); }

bool karst_replace_named(karst_world *world, karst_box box, const char *replaced, const char *block,
                         karst_error *error) {
    const block_table *blocks = world->definition.blocks;
    replacement_rule rule = {.keeps_state = is_bare_name(block)};
    if (is_bare_name(replaced) && block_table_has_base_name(blocks, replaced))
        rule.bare_name = replaced;
    return (rule.bare_name || karst_block_find(world, replaced, &rule.replaced, error)) &&
           karst_block_find(world, block, &rule.block, error) &&
           apply_replacement(world, box, rule, error);
}

bool karst_clear(karst_world *world, karst_box box, karst_error *error) {
    return apply_to_box(world, (edit){.kind = EDIT_CLEAR, .box = box, .block = KARST_AIR}, error);
}

bool karst_hollow(karst_world *world, karst_box box, karst_error *error) {
    return apply_to_box(world, (edit){.kind = EDIT_HOLLOW, .box = box}, error);
}

bool karst_hollow_carved(karst_world *world, karst_box box, karst_error *error) {
    return apply_to_box(world, (edit){EDIT_HOLLOW, box, .carves = true}, error);
}

// The simulation reads the terrain, so it waits for pending brush operations.
static bool simulate_erosion(karst_world *world, brush *brush, karst_error *error) {
    if (!editor_check_editable(&world->editor, error) || !editor_synchronize(&world->editor, error))
        return false;
    world_source source;
    const cell_source *cells = source_begin(&source, world, false);
    return source_end(&source,
                      erosion_compute_map(brush, cells, &world->erosion_values, &brush->map, error),
                      error);
}

bool karst_sculpt(karst_world *world, const karst_brush *brush, karst_error *error) {
    if (!karst_material_describe(world, brush->material))
        return fail(error, KARST_ERROR_ARGUMENT, "this world has no material %d", brush->material);
    struct brush prepared = {.simd = world->definition.simd,
                             .scratch = &world->workers.contexts->field};
    if (!world_check_block(world, brush->block, error) || !validate_mirror(brush->mirror, error) ||
        !brush_prepare(&prepared, brush, error))
        return false;
    int touched = brush_count_chunks(&prepared);
    if (touched > KARST_MAX_EDIT_CHUNKS)
        return fail(error, KARST_ERROR_LIMIT,
                    "the stroke is too large: an edit covers at most %d chunks, not %d",
                    KARST_MAX_EDIT_CHUNKS, touched);
    if (brush->mode == KARST_BRUSH_ERODE && !simulate_erosion(world, &prepared, error))
        return false;
    return brush_queue_submit(&world->brush_queue, &prepared, brush->background, world->progress,
                              error);
}

bool karst_undo(karst_world *world, bool *done, karst_error *error) {
    return editor_move_in_history(&world->editor, KARST_CAUSE_UNDO, world->progress, done, error);
}

bool karst_redo(karst_world *world, bool *done, karst_error *error) {
    return editor_move_in_history(&world->editor, KARST_CAUSE_REDO, world->progress, done, error);
}

void karst_stroke_begin(karst_world *world) { context_set_grouping(world->editor.context, true); }

bool karst_stroke_end(karst_world *world, karst_error *error) {
    return brush_queue_end_group(&world->brush_queue, error);
}

bool karst_sculpt_flush(karst_world *world, karst_error *error) {
    return world_prepare_copy(world, error);
}

bool karst_flow(karst_world *world, double seconds, karst_error *error) {
    return water_flow_advance(&world->flow, seconds, world->progress, error);
}

bool karst_flow_nearby(karst_world *world, double seconds, karst_error *error) {
    return water_flow_advance_bounded(&world->flow, seconds, true, error);
}

bool karst_flow_bounded(karst_world *world, double seconds, karst_error *error) {
    return water_flow_advance_bounded(&world->flow, seconds, false, error);
}

bool karst_context_open(karst_context **context, karst_world *world, const char *author,
                        karst_error *error) {
    return editor_open_context(&world->editor, context, author, error);
}

karst_context *karst_world_set_context(karst_world *world, karst_context *context) {
    return editor_select_context(&world->editor, context);
}

karst_accountant karst_world_set_accountant(karst_world *world, karst_accountant accountant) {
    return editor_set_accountant(&world->editor, accountant);
}

bool karst_world_set_backend(karst_world *world, const karst_backend *backend, karst_error *error) {
    return brush_queue_set_backend(&world->brush_queue, backend, error);
}
