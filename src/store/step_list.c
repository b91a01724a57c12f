#include "store/step_list.h"

// The stored list is this header, and then a stored_step for each that FOR_STEPS visits.
typedef struct list_header {
    uint64_t next_id;
    uint64_t done_count;
} list_header;

typedef struct stored_step {
    uint64_t id;
    uint32_t chunk_count, flags;
} stored_step;

step_info *step_list_iterate(step_list *list, size_t index) {
    const uint64_t count = list->end - list->oldest;
    if (index < count)
        return step_list_get(list, list->oldest + index);
    return index == count && list->group.flags & STEP_OPEN ? &list->group : nullptr;
}

void step_list_push(step_list *list, step_info step) {
    *step_list_get(list, list->cursor) = step;
    list->end = ++list->cursor;
    list->oldest += list->end - list->oldest > KARST_UNDO_STEPS;
}

void step_list_close_group(step_list *list, bool keeps_step) {
    list->group.flags &= ~STEP_OPEN;
    if (keeps_step)
        step_list_push(list, list->group);
    list->group = (step_info){};
}

static bool parse_list(step_list *list, blob value) {
    list_header header;
    if (value.size < sizeof header || (value.size - sizeof header) % sizeof(stored_step) != 0)
        return false;
    memcpy(&header, value.bytes, sizeof header);
    list->next_id = header.next_id;
    list->cursor = header.done_count;
    for (size_t offset = sizeof header; offset < value.size; offset += sizeof(stored_step)) {
        stored_step stored;
        memcpy(&stored, value.bytes + offset, sizeof stored);
        const bool is_open = stored.flags & STEP_OPEN;
        if (stored.id >= header.next_id || stored.flags & (STEP_VERSION_1 | STEP_LABEL_UNREAD) ||
            (is_open ? offset + sizeof stored != value.size : list->end == KARST_UNDO_STEPS))
            return false;
        *(is_open ? &list->group : &list->steps[list->end++]) =
            (step_info){.id = stored.id,
                        .chunk_count = stored.chunk_count,
                        .flags = stored.flags | STEP_LABEL_UNREAD};
    }
    return list->cursor <= list->end;
}

bool step_list_read(step_list *list, store *store, uint32_t author, karst_error *error) {
    memset(list, 0, offsetof(step_list, steps));
    const store_key key = key_with_number(HISTORY_PREFIX, author);
    buffer value = {.heap = store_get_heap(store)};
    bool found;
    const bool ok = store_read(store, key.text, &value, &found, error) &&
                    (!found || parse_list(list, (blob){value.bytes, value.size}) ||
                     store_fail_unreadable(store, key.text, error));
    buffer_free(&value);
    return ok;
}

bool step_list_write(step_list *list, store *store, uint32_t author, karst_error *error) {
    buffer value = {.heap = store_get_heap(store)};
    buffer_append(&value, &(list_header){list->next_id, list->cursor - list->oldest},
                  sizeof(list_header));
    FOR_STEPS (step, list)
        buffer_append(&value,
                      &(stored_step){step->id, step->chunk_count, step->flags & ~STEP_LABEL_UNREAD},
                      sizeof(stored_step));
    const bool ok = value.failed ? fail_memory(error)
                                 : store_write(store, key_with_number(HISTORY_PREFIX, author).text,
                                               value.bytes, value.size, error);
    buffer_free(&value);
    return ok;
}
