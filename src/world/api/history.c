// The public calls that name and list undo steps.
#include "shared/utf8_text.h"
#include "world/world.h"

bool karst_history_set_name(karst_world *world, const char *name, karst_error *error) {
    name = name ? name : "";
    const size_t length = strlen(name);
    if (length > KARST_MAX_STEP_NAME)
        return fail(error, KARST_ERROR_ARGUMENT, "a step's name has at most %d bytes, not %zu",
                    KARST_MAX_STEP_NAME, length);
    if (!is_valid_utf8(name, length))
        return fail(error, KARST_ERROR_ARGUMENT, "a step's name must be UTF-8");
    if (!editor_check_idle(&world->editor, error) ||
        (length && !store_is_read_only(world->storage.store) &&
         !storage_require_feature(&world->storage, FEATURE_STEP_NAMES, error)))
        return false;
    memmove(world->editor.context->history.next_label.text, name, length + 1);
    return true;
}

const char *karst_history_get_name(const karst_world *world) {
    return world->editor.context->history.next_label.text;
}

karst_history_info karst_history_describe(const karst_world *world) {
    const step_list *list = &world->editor.context->history.list;
    return (karst_history_info){(size_t)(list->end - list->oldest),
                                (size_t)(list->cursor - list->oldest)};
}

bool karst_history_get_step(karst_world *world, size_t index, karst_step_info *step,
                            karst_error *error) {
    const size_t step_count = karst_history_describe(world).step_count;
    if (index >= step_count)
        return fail(error, KARST_ERROR_ARGUMENT, "step %zu is not among the history's %zu", index,
                    step_count);
    history *history = &world->editor.context->history;
    step_label label;
    if (!editor_check_idle(&world->editor, error) ||
        !history_load_label(history, history->list.oldest + index, &label, error))
        return false;
    memcpy(step->name, label.text, sizeof step->name);
    return true;
}
