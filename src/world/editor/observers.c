#include "world/editor/observers.h"

// The merger reads only committed values, so it gets the entries instead.
static bool merge_pending_delta(const karst_delta *pending, karst_error *error) {
    editor *editor = pending->set->editor;
    const int3 position = pending->changed->position;
    buffer forward = {.heap = editor->memory->heap}, inverse = forward;
    const bool ok =
        change_set_copy_entries(pending->set, pending->changed, &forward, &inverse, error) &&
        delta_merger_run(
            &editor->merger, nullptr, position,
            &(logged_delta){.delta = {position, patch_make_reader(inverse.bytes, inverse.size),
                                      patch_make_reader(forward.bytes, forward.size)}},
            1, error);
    buffer_free(&forward);
    buffer_free(&inverse);
    return ok;
}

const dense_delta *observers_read_delta(const karst_delta *delta, karst_error *error) {
    const changed_chunk *changed = delta->changed;
    delta_merger *merger = &delta->set->editor->merger;
    if (changed->is_spilled && delta->is_pending)
        return merge_pending_delta(delta, error) ? merger->dense : nullptr;
    const bool ok =
        changed->is_spilled
            ? delta_merger_run(
                  merger,
                  step_get_key(change_set_locate_delta(delta->set, changed), changed->position)
                      .text,
                  changed->position, nullptr, 0, error)
            : delta_merger_run(merger, nullptr, changed->position,
                               &(logged_delta){.delta = change_set_get_delta(delta->set, changed)},
                               1, error);
    return ok ? merger->dense : nullptr;
}

static karst_change describe_change(const karst_delta *delta) {
    const change_set *set = delta->set;
    const unsigned channels = delta->changed->channels;
    return (karst_change){.box = delta->changed->box,
                          .cause = set->cause,
                          .blocks = channels & 1 << CHANNEL_BLOCK,
                          .ground = channels & (1 << CHANNEL_DENSITY | 1 << CHANNEL_MATERIAL),
                          .water = channels & 1 << CHANNEL_WATER,
                          .metadata = channels & METADATA_CHANGED,
                          .author = set->history ? set->context->author : nullptr,
                          .delta = delta};
}

bool observers_validate(const change_set *set, const changed_chunk *changed, karst_error *error) {
    if (!set->context || !set->context->validator.validate)
        return true;
    const karst_validator validator = set->context->validator;
    const karst_delta delta = {set, .changed = changed};
    const karst_change change = describe_change(&delta);
    karst_error cause = {KARST_ERROR_ARGUMENT, "the validator rejected the edit"};
    return validator.validate(validator.context, &change, &cause) || fail_with(error, &cause);
}

bool observers_list_pending(const change_set *set, karst_validator visitor, karst_error *error) {
    FOR_CHANGED (changed, set->editor) {
        const karst_delta delta = {set, changed, .is_pending = true};
        karst_change change = describe_change(&delta);
        change.last = changed + 1 == end;
        if (!visitor.validate(visitor.context, &change, error))
            return false;
    }
    return true;
}

// A callback may add and remove listeners, so the list is indexed anew for each call.
void observers_notify(const change_set *set) {
    const editor *editor = set->editor;
    const size_t added_count = BUFFER_COUNT(karst_listener, editor->added_listeners);
    FOR_CHANGED (changed, editor) {
        const karst_delta delta = {set, .changed = changed};
        karst_change change = describe_change(&delta);
        change.last = changed + 1 == end;
        for (size_t index = 0; index <= added_count; index++) {
            const karst_listener listener =
                index ? BUFFER_ITEMS(karst_listener, editor->added_listeners)[index - 1]
                      : editor->listener;
            if (listener.changed)
                listener.changed(listener.context, &change);
        }
    }
}

karst_listener editor_set_listener(editor *editor, karst_listener listener) {
    const karst_listener previous = editor->listener;
    editor->listener = listener;
    return previous;
}

static void compact_listeners(buffer *listeners) {
    karst_listener *items = BUFFER_ITEMS(karst_listener, *listeners);
    size_t kept_count = 0;
    FOR_BUFFER (const karst_listener, listener, *listeners)
        if (listener->changed)
            items[kept_count++] = *listener;
    buffer_truncate(listeners, kept_count * sizeof *items);
}

bool editor_add_listener(editor *editor, karst_listener listener, karst_error *error) {
    if (!listener.changed)
        return fail(error, KARST_ERROR_ARGUMENT, "a listener needs a `changed` function");
    if (!buffer_reserve(&editor->added_listeners, sizeof listener))
        return fail_memory(error);
    BUFFER_APPEND(karst_listener, &editor->added_listeners, listener);
    return true;
}

void editor_remove_listener(editor *editor, karst_listener listener) {
    FOR_BUFFER (karst_listener, added, editor->added_listeners)
        if (added->changed == listener.changed && added->context == listener.context)
            *added = (karst_listener){};
    if (!editor->is_changing)
        compact_listeners(&editor->added_listeners);
}
