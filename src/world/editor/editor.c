#include "world/editor/editor.h"

#include "world/editor/context.h"

static bool capture_nothing(entry_snapshot *) { return true; }
static void release_nothing(entry_snapshot *, bool) {}

static bool delete_scratch_step(entry_snapshot *, transaction *transaction, karst_error *error) {
    return store_remove_prefix(transaction->store, step_get_prefix(SCRATCH_STEP).text, error);
}

static const entry_type cleanup_type = {capture_nothing, delete_scratch_step, release_nothing};

bool editor_open(editor *editor, viewer_set *viewers, active_water *water, edit_barrier barrier,
                 karst_error *error) {
    chunk_cache *cache = viewers->cache;
    const buffer empty = {.heap = cache->memory->heap};
    *editor = (struct editor){.memory = cache->memory,
                              .definition = cache->definition,
                              .storage = cache->storage,
                              .workers = cache->workers,
                              .cache = cache,
                              .viewers = viewers,
                              .water = water,
                              .async_error = cache->async_error,
                              .builder = {empty, empty, .blocks = cache->definition->blocks},
                              .changed_chunks = empty,
                              .added_listeners = empty,
                              .scratch_cleanup.type = &cleanup_type,
                              .barrier = barrier};
    delta_merger_init(&editor->merger, cache->storage->store, &cache->storage->palette);
    return contexts_open_default(editor, error);
}

void editor_close(editor *editor) {
    contexts_free(editor);
    buffer_free(&editor->builder.forward);
    buffer_free(&editor->builder.inverse);
    buffer_free(&editor->changed_chunks);
    buffer_free(&editor->added_listeners);
    delta_merger_free(&editor->merger);
}
