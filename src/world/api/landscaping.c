// The public calls of karst/landscaping.h that take a world.
#include "edit/clip.h"
#include "landscape/path.h"
#include "landscape/stamp.h"
#include "landscape/vegetation.h"
#include "world/api/query.h"

#include <stdlib.h>

typedef struct landscaping_call {
    karst_world *world;
    world_source source;
    landform_planner *planner;
} landscaping_call;

// The plan reads the terrain, so it waits for pending brush operations.
static bool begin_call(landscaping_call *call, karst_world *world, karst_error *error) {
    *call = (landscaping_call){.world = world};
    if (!editor_check_editable(&world->editor, error) || !editor_synchronize(&world->editor, error))
        return false;
    call->planner = planner_create(world->memory.heap, source_begin(&call->source, world, false));
    return call->planner || fail_memory(error);
}

// One edit per chunk, so that the chunks between the listed ones cost nothing.
static bool apply_landform(karst_world *world, const landform *landform, karst_error *error) {
    const uint32_t count = landform->chunks.count;
    edit *edits = heap_allocate(world->memory.heap, count * sizeof *edits);
    if (!edits)
        return fail_memory(error);
    for (uint32_t index = 0; index < count; index++)
        edits[index] =
            (edit){.kind = EDIT_LANDFORM,
                   .box = get_chunk_bounds(BUFFER_ITEMS(int3, landform->chunks.keys)[index]),
                   .landform = landform};
    qsort(edits, count, sizeof *edits, compare_in_strips);
    const change change = {
        edits, count, KARST_CAUSE_EDIT,
        .counted = world->editor.context->accountant.counts_new_edits,
        .progress = progress_slice(progress_make_range(world->progress), PLANNING_FRACTION, 1)};
    const bool ok = editor_apply_change(&world->editor, &change, error);
    heap_free(edits);
    return ok;
}

static bool end_call(landscaping_call *call, bool is_planned, karst_error *error) {
    const bool ok = source_end(&call->source, is_planned, error) &&
                    planner_finish(call->planner, error) &&
                    apply_landform(call->world, &call->planner->landform, error);
    planner_destroy(call->planner);
    return ok;
}

bool karst_lay_path(karst_world *world, const karst_path_desc *path, karst_error *error) {
    landscaping_call call;
    return world_check_block(world, path->block, error) && begin_call(&call, world, error) &&
           end_call(&call, path_plan(call.planner, path, world->definition.blocks, error), error);
}

bool karst_stamp(karst_world *world, const karst_stamp_desc *stamp, karst_error *error) {
    landscaping_call call;
    return begin_call(&call, world, error) &&
           end_call(&call, stamp_plan(call.planner, stamp, error), error);
}

bool karst_plant(karst_world *world, const karst_planting_desc *planting, size_t *count,
                 karst_error *error) {
    landscaping_call call;
    size_t ignored;
    return begin_call(&call, world, error) &&
           end_call(&call,
                    vegetation_plan_planting(call.planner, planting, &world->trees,
                                             world->definition.blocks, count ? count : &ignored,
                                             error),
                    error);
}

bool karst_remove_vegetation(karst_world *world, karst_point at, double radius, size_t *count,
                             karst_error *error) {
    landscaping_call call;
    size_t ignored;
    return begin_call(&call, world, error) &&
           end_call(
               &call,
               vegetation_plan_removal(call.planner, at, radius, count ? count : &ignored, error),
               error);
}

bool karst_height_map_load(karst_world *world, const char *path, int max_side,
                           karst_height_map *map, karst_error *error) {
    if (max_side < 1)
        return fail(error, KARST_ERROR_ARGUMENT, "max_side %d must be at least 1", max_side);
    karst_clip *clip;
    if (!karst_import(world, &(karst_import_desc){.path = path}, &clip, error))
        return false;
    const bool ok =
        clip->heightmap.samples
            ? height_map_reduce(&clip->heightmap, max_side, world->memory.heap, map, error)
            : fail(error, KARST_ERROR_DATA, "%s: a height map must be a PNG, TIFF or .r16 file",
                   path);
    karst_clip_free(clip);
    return ok;
}

void karst_height_map_free(karst_height_map map) { heap_free((void *)map.samples); }
