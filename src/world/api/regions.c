// The public calls that select, copy, clear, convert, move and stack a region, and that fit a paste
// to the terrain.
#include "edit/convert.h"
#include "edit/transfer.h"
#include "world/api/query.h"
#include "world/editor/change.h"
#include "world/regions/connected.h"
#include "world/regions/region_copy.h"

#include <stdlib.h>

// Normalizes `region->box`, or sets it to the bounds of the selection.
static bool validate_region(karst_region *region, const char *subject, karst_error *error) {
    if ((unsigned)region->layer > KARST_REGION_AUTO)
        return fail(error, KARST_ERROR_ARGUMENT, "layer %d is not a karst_region_layer",
                    region->layer);
    if (region->selection && region->layer == KARST_REGION_GROUND)
        return fail(error, KARST_ERROR_ARGUMENT, "a selection of connected blocks has no ground");
    if (region->selection)
        region->box = region->selection->box;
    return validate_box(&region->box, error) &&
           validate_chunk_count(region->box, KARST_MAX_EDIT_CHUNKS, subject, error);
}

static bool begin_copy(karst_world *world, const karst_region *region, region_copier *copier,
                       karst_error *error) {
    *copier =
        (region_copier){&world->cache, *region, .progress = progress_make_range(world->progress)};
    return world_prepare_copy(world, error) && validate_region(&copier->region, "a copy", error);
}

static bool finish_copy(region_copier copier, karst_clip **clip, karst_error *error) {
    const double volume = box_get_volume(copier.region.box);
    if (volume > KARST_MAX_CLIP_CELLS)
        return fail(error, KARST_ERROR_LIMIT, "cannot copy %.0f cells: the limit is %d", volume,
                    KARST_MAX_CLIP_CELLS);
    return region_copy(copier, clip, error);
}

bool karst_copy_region(karst_world *world, const karst_region *region, karst_clip **clip,
                       karst_error *error) {
    region_copier copier;
    return begin_copy(world, region, &copier, error) && finish_copy(copier, clip, error);
}

bool karst_select_connected(karst_world *world, const karst_connected_desc *desc,
                            karst_selection **selection, karst_error *error) {
    karst_connected_desc complete = *desc;
    if ((unsigned)desc->match > KARST_MATCH_ANY)
        return fail(error, KARST_ERROR_ARGUMENT, "match %d is not a karst_match", desc->match);
    if (desc->max_cell_count > KARST_MAX_SELECTION_CELLS)
        return fail(error, KARST_ERROR_LIMIT, "a selection has at most %d blocks, not %zu",
                    KARST_MAX_SELECTION_CELLS, desc->max_cell_count);
    if (!desc->max_cell_count)
        complete.max_cell_count = KARST_MAX_SELECTION_CELLS;
    karst_selection *found;
    if (!validate_cell(desc->cell, error) || !world_prepare_copy(world, error) ||
        !selection_create(&found, world->memory.heap, error))
        return false;
    if (!connected_find_blocks(found, &world->cache, &complete,
                               progress_make_range(world->progress), error)) {
        karst_selection_free(found);
        return false;
    }
    *selection = found;
    return true;
}

bool karst_convert(karst_world *world, const karst_region *region, karst_error *error) {
    karst_region valid = *region;
    if (region->layer != KARST_REGION_BLOCKS && region->layer != KARST_REGION_GROUND)
        return fail(error, KARST_ERROR_ARGUMENT, "only blocks or ground can be converted");
    if (!validate_region(&valid, "an edit", error))
        return false;
    conversion *conversion = heap_allocate(world->memory.heap, sizeof *conversion);
    if (!conversion)
        return fail_memory(error);
    conversion->box = valid.box;
    conversion->selection = valid.selection;
    conversion->to_ground = valid.layer == KARST_REGION_BLOCKS;
    const edit edit = {EDIT_CONVERT, conversion_get_bounds(conversion), .conversion = conversion};
    const bool ok = conversion_map_targets(conversion, world->definition.blocks, error) &&
                    editor_apply_edits(&world->editor, &edit, 1, world->progress, error);
    heap_free(conversion);
    return ok;
}

// ---- Transfers ----

// Adds `box` to `parts`, which maps a chunk to the bounds of the cells that may change in it.
static bool add_box(hash_table *parts, karst_box box, size_t max_count, karst_error *error) {
    if (box_is_empty(box))
        return true;
    if (!validate_chunk_count(box, KARST_MAX_EDIT_CHUNKS, "an edit", error))
        return false;
    const karst_box chunks = box_to_chunks(box);
    FOR_BOX (chunk, chunks) {
        const karst_box *known = hash_table_find_value(parts, &chunk);
        karst_box part = box_intersect(box, get_chunk_bounds(chunk));
        if (known)
            part = box_union(part, *known);
        if (!hash_table_put(parts, &chunk, &part))
            return fail_memory(error);
    }
    return parts->count <= max_count ||
           fail(error, KARST_ERROR_LIMIT,
                "it is too large: an edit covers at most %zu chunks of 32x32x32 cells", max_count);
}

// Adds only the chunks in which the clip has a cell, as karst_paste does for a merge.
static bool add_occupied_chunks(hash_table *parts, const transfer *transfer, karst_error *error) {
    hash_table chunks = hash_table_make(parts->keys.heap, sizeof(int3));
    bool ok = clip_list_chunks(transfer->clip, transfer->position, &chunks, error);
    for (uint32_t index = 0; ok && index < chunks.count; index++)
        ok = add_box(parts,
                     box_intersect(get_chunk_bounds(BUFFER_ITEMS(int3, chunks.keys)[index]),
                                   get_world_bounds()),
                     KARST_MAX_MERGE_CHUNKS, error);
    hash_table_free(&chunks);
    return ok;
}

static bool list_parts(hash_table *parts, const transfer *transfer, karst_error *error) {
    bool ok = (!transfer->empties_source ||
               add_box(parts, transfer->clip->box, KARST_MAX_EDIT_CHUNKS, error)) &&
              (!transfer->foundation ||
               add_box(parts, transfer->foundation->bounds, KARST_MAX_EDIT_CHUNKS, error));
    const bool is_sparse = transfer_is_sparse(transfer);
    for (int index = 0; ok && index < transfer->copy_count; index++) {
        const karst_box box = transfer_get_copy_box(transfer, index);
        if (!is_sparse ||
            (transfer->carved && box_get_volume(box_to_chunks(box)) <= KARST_MAX_EDIT_CHUNKS))
            ok = add_box(parts, box, KARST_MAX_EDIT_CHUNKS, error);
    }
    return ok && (!is_sparse || add_occupied_chunks(parts, transfer, error));
}

static bool apply_transfer(karst_world *world, transfer *transfer, karst_progress progress,
                           karst_error *error) {
    heap *heap = world->memory.heap;
    hash_table parts = hash_table_make_map(heap, sizeof(int3), sizeof(karst_box));
    bool ok = list_parts(&parts, transfer, error);
    edit *edits = ok ? heap_allocate(heap, parts.count * sizeof *edits) : nullptr;
    transfer->scratch = edits ? heap_allocate(heap, sizeof *transfer->scratch) : nullptr;
    ok = ok && (transfer->scratch || fail_memory(error));
    if (ok) {
        for (uint32_t index = 0; index < parts.count; index++)
            edits[index] = (edit){EDIT_TRANSFER, BUFFER_ITEMS(karst_box, parts.values)[index],
                                  .transfer = transfer};
        qsort(edits, parts.count, sizeof *edits, compare_in_strips);
        ok = editor_apply_edits(&world->editor, edits, parts.count, progress, error);
    }
    heap_free(transfer->scratch);
    heap_free(edits);
    hash_table_free(&parts);
    return ok;
}

static bool plan_foundation(karst_world *world, foundation *foundation,
                            const clip_structure *structure, int3 position, karst_foundation kind,
                            karst_error *error) {
    if (!world_prepare_copy(world, error))
        return false;
    world_source source;
    const bool ok = foundation_open(foundation, structure, position, kind,
                                    source_begin(&source, world, false), error);
    return source_end(&source, ok, error);
}

static bool fit_and_apply(karst_world *world, transfer transfer, karst_fitting fitting,
                          karst_progress progress, karst_error *error) {
    transfer.omitted_channels = transfer.clip->omitted_channels;
    if (!fitting.carve && !fitting.foundation)
        return apply_transfer(world, &transfer, progress, error);
    // A clip without ground would otherwise erase the ground around its structure.
    if (!karst_clip_has_ground(transfer.clip))
        transfer.omitted_channels |= GROUND_LAYER_CHANNELS;
    clip_structure structure;
    foundation foundation = {};
    transfer.carved = fitting.carve ? &structure : nullptr;
    transfer.foundation = fitting.foundation ? &foundation : nullptr;
    const bool ok =
        clip_structure_open(&structure, transfer.clip, (progress_range){.callback = progress},
                            error) &&
        (!fitting.foundation || plan_foundation(world, &foundation, &structure, transfer.position,
                                                fitting.foundation, error)) &&
        apply_transfer(world, &transfer, progress, error);
    foundation_close(&foundation);
    clip_structure_close(&structure);
    return ok;
}

bool karst_paste_fitted(karst_world *world, const karst_paste_desc *paste, karst_fitting fitting,
                        karst_error *error) {
    if ((unsigned)fitting.foundation > KARST_FOUNDATION_BLOCKS)
        return fail(error, KARST_ERROR_ARGUMENT, "foundation %d is not a karst_foundation",
                    fitting.foundation);
    if (!clip_check(paste->clip, world->definition.blocks, error))
        return false;
    // A height map is terrain, and has no structure.
    if ((!fitting.carve && !fitting.foundation) || paste->clip->heightmap.samples)
        return karst_paste(world, paste, error);
    const transfer transfer = {paste->clip, .position = paste->at, .copy_count = 1,
                               .merge = paste->merge};
    if (!validate_cell(paste->at, error))
        return false;
    karst_box box = transfer_get_copy_box(&transfer, 0);
    return validate_box(&box, error) &&
           fit_and_apply(world, transfer, fitting,
                         paste->progress.report ? paste->progress : world->progress, error);
}

static bool transfer_copy(karst_world *world, region_copier copier, const karst_move_desc *desc,
                          int copy_count, bool empties_source, karst_error *error) {
    karst_clip *clip;
    copier.completes_blocks = true;
    if (!finish_copy(copier, &clip, error))
        return false;
    const bool ok = validate_translation(clip->box, desc->offset, copy_count, error) &&
                    fit_and_apply(world,
                                  (transfer){clip, empties_source, copier.region.box,
                                             int3_add(clip->box.low, desc->offset), desc->offset,
                                             copy_count, .merge = desc->merge},
                                  (karst_fitting){.carve = desc->carve}, world->progress, error);
    karst_clip_free(clip);
    return ok;
}

bool karst_move(karst_world *world, const karst_move_desc *desc, karst_error *error) {
    region_copier copier;
    return begin_copy(world, &desc->region, &copier, error) &&
           transfer_copy(world, copier, desc, 1, true, error);
}

bool karst_stack(karst_world *world, const karst_move_desc *desc, int copy_count,
                 karst_error *error) {
    if (copy_count < 1 || copy_count > KARST_MAX_STACK_COPIES)
        return fail(error, KARST_ERROR_ARGUMENT, "a stack has 1 to %d copies, not %d",
                    KARST_MAX_STACK_COPIES, copy_count);
    if (int3_equal(desc->offset, (int3){}))
        return fail(error, KARST_ERROR_ARGUMENT, "the offset of a stack must not be 0,0,0");
    region_copier copier;
    return begin_copy(world, &desc->region, &copier, error) &&
           transfer_copy(world, copier, desc, copy_count, false, error);
}

bool karst_clear_region(karst_world *world, const karst_region *region, karst_error *error) {
    region_copier copier;
    if (!begin_copy(world, region, &copier, error) || !region_resolve_layer(&copier, error))
        return false;
    if (!region->selection && copier.region.layer == KARST_REGION_ALL)
        return karst_clear(world, region->box, error);
    return transfer_copy(world, copier, &(karst_move_desc){}, 0, true, error);
}
