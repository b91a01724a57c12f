// The public calls that copy, transform and paste clips.
#include "edit/clip_view.h"
#include "world/editor/change.h"
#include "world/world.h"

#include <stdlib.h>

bool karst_copy(karst_world *world, karst_box box, karst_clip **clip, karst_error *error) {
    return karst_copy_region(world, &(karst_region){.box = box}, clip, error);
}

bool karst_clip_turn(karst_world *world, const karst_clip *clip, int quarter_turns,
                     karst_mirror mirror, karst_clip **turned, karst_error *error) {
    return clip_check(clip, world->definition.blocks, error) && validate_mirror(mirror, error) &&
           RETRY_WITH_FREED_IDS(world, clip_transform(clip, world->definition.blocks,
                                                      (grid_transform){quarter_turns, mirror},
                                                      world->progress, turned, error));
}

static bool list_box(karst_box box, hash_table *chunks, karst_error *error) {
    if (!validate_chunk_count(box, KARST_MAX_EDIT_CHUNKS, "an edit", error))
        return false;
    FOR_BOX (at, box_to_chunks(box))
        hash_table_insert(chunks, &at);
    return !chunks->keys.failed || fail_memory(error);
}

// One edit per chunk, so that empty chunks within `bounds` cost nothing.
static bool paste_chunks(karst_world *world, const karst_paste_desc *paste, karst_box bounds,
                         const hash_table *chunks, karst_error *error) {
    edit *edits = heap_allocate(world->memory.heap, chunks->count * sizeof *edits);
    if (!edits)
        return fail_memory(error);
    for (uint32_t index = 0; index < chunks->count; index++)
        edits[index] = (edit){
            .kind = EDIT_PASTE,
            .box = box_intersect(get_chunk_bounds(BUFFER_ITEMS(int3, chunks->keys)[index]), bounds),
            .paste = paste};
    qsort(edits, chunks->count, sizeof *edits, compare_in_strips);
    bool ok = editor_apply_edits(&world->editor, edits, chunks->count, world->progress, error);
    heap_free(edits);
    return ok;
}

bool karst_paste(karst_world *world, const karst_paste_desc *paste, karst_error *error) {
    if (!clip_check(paste->clip, world->definition.blocks, error) ||
        !validate_cell(paste->at, error))
        return false;
    const karst_box clip_box = paste->clip->box;
    karst_box box = {paste->at, int3_add(paste->at, int3_subtract(clip_box.high, clip_box.low))};
    hash_table list = hash_table_make(world->memory.heap, sizeof(int3));
    bool ok = validate_box(&box, error) &&
              (paste->merge ? clip_list_chunks(paste->clip, paste->at, &list, error)
                            : list_box(box, &list, error)) &&
              paste_chunks(world, paste, paste->merge ? get_world_bounds() : box, &list, error);
    hash_table_free(&list);
    return ok;
}
