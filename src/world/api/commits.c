// The public calls of karst/commits.h.
#include "world/editor/observers.h"
#include "world/world.h"

void karst_batch_begin(karst_world *world) { writer_hold(world->storage.writer); }
void karst_batch_end(karst_world *world) { writer_release(world->storage.writer); }

void karst_history_set_tag(karst_world *world, uint64_t tag) {
    world->editor.context->history.next_label.tag = tag;
}

bool karst_commit_list_changes(const karst_commit *commit,
                               bool (*visit)(void *context, const karst_change *change,
                                             karst_error *error),
                               void *context, karst_error *error) {
    return observers_list_pending(commit->changes, (karst_validator){visit, context}, error);
}

karst_commit_hook karst_world_set_commit_hook(karst_world *world, karst_commit_hook hook) {
    const karst_commit_hook previous = world->editor.context->commit_hook;
    world->editor.context->commit_hook = hook;
    return previous;
}
