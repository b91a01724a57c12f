#include "world/flow/water_flow.h"

#include "edit/liquid_flow.h"
#include "world/cache/eviction.h"
#include "world/editor/change.h"

#include <stdlib.h>

static const double TICK_SECONDS = 0.2;
enum { MAX_CELLS_PER_FRAME = 48 * 1024, MAX_REGIONS_PER_FRAME = 24, MAX_FLOW_SECONDS = 1000000 };

static bool write_values(void *values, patch_builder *builder, karst_error *) {
    water_change_write(values, builder);
    return true;
}

bool water_flow_apply_change(water_flow *flow, const water_change *values, karst_cause cause,
                             karst_progress progress, karst_error *error) {
    buffer edits = {.heap = flow->edits.heap};
    bool ok = water_change_list_edits(values, &edits) || fail_memory(error);
    if (ok && edits.size) {
        qsort(edits.bytes, BUFFER_COUNT(edit, edits), sizeof(edit), compare_in_strips);
        const change change = {BUFFER_ITEMS(edit, edits),
                               BUFFER_COUNT(edit, edits),
                               cause,
                               .write = write_values,
                               .write_context = (void *)values,
                               .progress = progress_make_range(progress)};
        ok = editor_apply_change(flow->editor, &change, error);
    }
    buffer_free(&edits);
    return ok;
}

bool water_flow_set_barriers(water_flow *flow, const karst_box *boxes, size_t count,
                             karst_error *error) {
    buffer copy = {.heap = flow->barriers.heap};
    if (count > 0)
        buffer_append(&copy, boxes, count * sizeof *boxes);
    if (copy.failed)
        return fail_memory(error);
    buffer_free(&flow->barriers);
    flow->barriers = copy;
    return true;
}

// ---- Ponds ----

typedef struct pond_source {
    chunk_cache *cache;
    bool loaded_only;
    karst_error failure;
} pond_source;

static const chunk_cells *get_pond_chunk(void *context, int3 chunk) {
    pond_source *source = context;
    if (source->loaded_only || source->failure.status)
        return chunk_cache_find_cells(source->cache, chunk);
    return chunk_cache_load_or_air(source->cache, chunk, &source->failure);
}

static bool activate_cells(water_flow *flow, karst_box cells, karst_error *error) {
    writer_lock(flow->water->storage->writer);
    const bool ok = water_activate(flow->water, cells, true, KARST_CAUSE_FLOW, error);
    writer_unlock(flow->water->storage->writer);
    return ok;
}

static bool step_pond(water_flow *flow, const cell_source *cells, int3 seed, karst_error *error) {
    const pond_source *source = cells->context;
    const pond_result result = pond_compute_step(&flow->ponds, cells, seed);
    if (source->failure.status)
        return fail_with(error, &source->failure);
    if (result == POND_OUT_OF_MEMORY)
        return fail_memory(error);
    if (result == POND_CHUNK_MISSING) // the pond waits until all of it is resident
        return activate_cells(flow, (karst_box){seed, seed}, error);
    // The direction of an overflow depends on pond cells beyond the adjacent ones.
    return box_is_empty(flow->ponds.changed) ||
           (activate_cells(flow, box_expand(flow->ponds.changed, FLOW_RADIUS - 1), error) &&
            water_flow_apply_change(flow, &flow->ponds.change, KARST_CAUSE_FLOW, (karst_progress){},
                                    error));
}

// Steps each pond in the regions of `edits` once. Each sees the steps before it, so two ponds never
// claim one cell.
static bool step_ponds(water_flow *flow, bool loaded_only, karst_error *error) {
    pond_source source = {flow->water->cache, .loaded_only = loaded_only};
    const cell_source cells = {get_pond_chunk, .context = &source,
                               .blocks = flow->editor->definition->blocks};
    bool ok = true;
    FOR_BUFFER (const edit, region, flow->edits) {
        chunk_cache_trim(source.cache);
        buffer_clear(&flow->seeds);
        pond_list_seeds(&cells, region->box, &flow->seeds);
        ok = source.failure.status ? fail_with(error, &source.failure)
                                   : !flow->seeds.failed || fail_memory(error);
        FOR_BUFFER (const int3, seed, flow->seeds)
            ok = ok && (cell_set_contains(&flow->ponds.stepped, *seed) ||
                        step_pond(flow, &cells, *seed, error));
        if (!ok)
            break;
    }
    cell_set_clear(&flow->ponds.stepped);
    if (!ok)
        pond_solver_free(&flow->ponds); // resets the failure flags
    return ok;
}

// ---- Liquids ----

static bool write_liquids(void *context, patch_builder *builder, karst_error *error) {
    water_flow *flow = context;
    const edit *region = BUFFER_ITEMS(edit, flow->liquid_edits);
    while (!int3_equal(cell_to_chunk(region->box.low), builder->chunk)) // a tick has one per chunk
        region++;
    if (!liquid_flow_write(flow->liquids, builder, region->box))
        return fail_memory(error);
    // A liquid and its products are blocks, on which the directions of streams depend.
    if (!box_is_empty(flow->liquids->pending))
        BUFFER_APPEND(karst_box, &flow->pending_liquids,
                      flow_get_dependent_box(flow->liquids->pending));
    return !flow->pending_liquids.failed || fail_memory(error);
}

static bool open_liquids(water_flow *flow, karst_error *error) {
    heap *heap = flow->edits.heap;
    if (!(flow->liquids = heap_allocate_aligned(heap, sizeof *flow->liquids)))
        return fail_memory(error);
    memset(flow->liquids, 0, sizeof *flow->liquids);
    flow->liquids->blocks = flow->editor->definition->blocks;
    flow->liquids->scratch.forward.heap = flow->liquids->scratch.inverse.heap = heap;
    return true;
}

static void close_liquids(water_flow *flow) {
    if (flow->liquids) {
        buffer_free(&flow->liquids->scratch.forward);
        buffer_free(&flow->liquids->scratch.inverse);
    }
    heap_free(flow->liquids);
    flow->liquids = nullptr;
}

// Steps the liquids in the regions of `edits`, as one change.
static bool step_liquids(water_flow *flow, water_barriers barriers, karst_error *error) {
    buffer_clear(&flow->liquid_edits);
    FOR_BUFFER (const edit, region, flow->edits) {
        chunk_cache_trim(flow->water->cache);
        bool found;
        if (!water_find_liquid(flow->water, box_expand(region->box, 1), &found, error))
            return false;
        if (found)
            buffer_append(&flow->liquid_edits, region, sizeof *region);
    }
    if (flow->liquid_edits.failed)
        return fail_memory(error);
    if (!flow->liquid_edits.size)
        return true;
    if (!flow->liquids && !open_liquids(flow, error))
        return false;
    flow->liquids->barriers = barriers;
    flow->liquids->tick = flow->tick_count;
    const change change = {BUFFER_ITEMS(edit, flow->liquid_edits),
                           BUFFER_COUNT(edit, flow->liquid_edits), KARST_CAUSE_FLOW,
                           .write = write_liquids, .write_context = flow};
    buffer_clear(&flow->pending_liquids);
    if (!editor_apply_change(flow->editor, &change, error)) {
        close_liquids(flow); // resets the failure flags
        return false;
    }
    FOR_BUFFER (const karst_box, box, flow->pending_liquids)
        if (!activate_cells(flow, *box, error))
            return false;
    return true;
}

// ---- Ticks ----

// Runs the current tick on the first `count` active regions, and removes them from the list.
static bool tick_regions(water_flow *flow, size_t count, bool loaded_only, progress_range progress,
                         karst_error *error) {
    buffer *edits = &flow->edits;
    buffer_clear(edits);
    const water_barriers barriers = {BUFFER_ITEMS(karst_box, flow->barriers),
                                     BUFFER_COUNT(karst_box, flow->barriers)};
    flow->ponds.flood.barriers = barriers;
    for (size_t index = 0; index < count; index++) {
        karst_box box = water_get_regions(flow->water)[index];
        if (!loaded_only ||
            chunk_cache_is_loaded(flow->water->cache, flow_get_read_box(box_expand(box, 1))))
            buffer_append(edits, &(edit){.kind = EDIT_FLOW, .box = box, .barriers = &barriers},
                          sizeof(edit));
    }
    if (edits->failed)
        return fail_memory(error);
    size_t edit_count = BUFFER_COUNT(edit, *edits);
    const change change = {BUFFER_ITEMS(edit, *edits), edit_count, KARST_CAUSE_FLOW,
                           .progress = progress};
    if (edit_count &&
        !(step_liquids(flow, barriers, error) && step_ponds(flow, loaded_only, error) &&
          editor_apply_change(flow->editor, &change, error)))
        return false;
    return water_retire_regions(flow->water, count, change.edits, edit_count) || fail_memory(error);
}

// Starts a tick if one is due and the previous one is complete. Returns false if memory runs out.
static bool start_tick(water_flow *flow) {
    if (flow->water->due_count || flow->accumulator < TICK_SECONDS - 1e-9)
        return true;
    flow->accumulator = water_count_regions(flow->water) ? flow->accumulator - TICK_SECONDS : 0;
    flow->tick_count = water_count_regions(flow->water) ? flow->tick_count + 1 : 0;
    return water_start_tick(flow->water);
}

static bool accumulate_time(water_flow *flow, double seconds, karst_error *error) {
    if (!(seconds >= 0 && seconds <= MAX_FLOW_SECONDS))
        return fail(error, KARST_ERROR_ARGUMENT,
                    "water flows for 0 to %d seconds at a time, not %g", MAX_FLOW_SECONDS, seconds);
    if (!editor_check_editable(flow->editor, error))
        return false;
    flow->accumulator += seconds;
    return true;
}

bool water_flow_advance(water_flow *flow, double seconds, karst_progress progress,
                        karst_error *error) {
    if (!accumulate_time(flow, seconds, error))
        return false;
    for (;;) {
        if (!start_tick(flow))
            return fail_memory(error);
        if (!flow->water->due_count)
            return true;
        const double fraction = seconds > 0 ? fmax(1 - flow->accumulator / seconds, 0) : 1;
        const progress_range tick = {progress, .start = fraction};
        karst_error cause;
        if (progress_update(tick, 0, 1, &cause) &&
            tick_regions(flow, flow->water->due_count, false, tick, &cause))
            continue;
        if (cause.status == KARST_ERROR_CANCELLED)
            flow->accumulator = 0;
        return fail_with(error, &cause);
    }
}

bool water_flow_advance_bounded(water_flow *flow, double seconds, bool loaded_only,
                                karst_error *error) {
    if (!accumulate_time(flow, seconds, error))
        return false;
    flow->accumulator = fmin(flow->accumulator, 2 * TICK_SECONDS);
    if (!start_tick(flow))
        return fail_memory(error);
    size_t count = 0;
    for (int cells = 0, boxes = 0; count < flow->water->due_count && cells < MAX_CELLS_PER_FRAME &&
                                   boxes < MAX_REGIONS_PER_FRAME;
         count++) {
        karst_box box = water_get_regions(flow->water)[count];
        bool loaded = !loaded_only || chunk_cache_is_loaded(flow->water->cache, box);
        cells += loaded ? (int)box_get_volume(box) : 0;
        boxes += loaded;
    }
    return count == 0 || tick_regions(flow, count, loaded_only, (progress_range){}, error);
}

void water_flow_open(water_flow *flow, editor *editor) {
    heap *heap = editor->memory->heap;
    *flow = (water_flow){editor,
                         editor->water,
                         .edits.heap = heap,
                         .liquid_edits.heap = heap,
                         .pending_liquids.heap = heap,
                         .seeds.heap = heap,
                         .barriers.heap = heap,
                         .ponds = pond_solver_make(heap)};
}

void water_flow_close(water_flow *flow) {
    buffer_free(&flow->edits);
    buffer_free(&flow->liquid_edits);
    buffer_free(&flow->pending_liquids);
    close_liquids(flow);
    buffer_free(&flow->seeds);
    buffer_free(&flow->barriers);
    pond_solver_free(&flow->ponds);
}
