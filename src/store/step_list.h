// The order of one author's undo steps, and its stored form.
#pragma once

#include "store/store.h"

enum step_flags : uint32_t {
    STEP_COUNTED = 1 << 0,       // the accountant hears of it
    STEP_OPEN = 1 << 1,          // a group that had not ended when it was saved
    STEP_LABEL_UNREAD = 1 << 29, // never stored: the store may hold a name that `label` lacks
    // Never stored: the step is still in version 1's form, as a patch or as before-images.
    STEP_V1_PATCH = 1 << 30,
    STEP_V1_GROUP = 1U << 31,
    STEP_VERSION_1 = STEP_V1_PATCH | STEP_V1_GROUP,
};

// The name that the host gave a step, or an empty string, and its tag.
typedef struct step_label {
    char text[KARST_MAX_STEP_NAME + 1];
    uint64_t tag;
} step_label;

static inline bool step_label_is_set(const step_label *label) { return *label->text || label->tag; }

typedef struct step_info {
    uint64_t id;
    uint32_t chunk_count;
    uint32_t flags;
    uint64_t log_begin, log_end; // the offsets of its deltas in the author's log; not stored
    step_label label;
} step_info;

// Step n is steps[n % KARST_UNDO_STEPS]. Those from `oldest` to before `cursor` are done, and those
// from `cursor` to before `end` are undone.
typedef struct step_list {
    uint64_t oldest, cursor, end;
    uint64_t next_id;
    step_info group; // has STEP_OPEN once an unfinished group has changed a cell
    step_info steps[KARST_UNDO_STEPS];
} step_list;

static inline step_info *step_list_get(step_list *list, uint64_t number) {
    return &list->steps[number % KARST_UNDO_STEPS];
}

// Returns the size of the prefix of `list` that holds its steps. Most of a short list is unused.
static inline size_t step_list_get_used_size(const step_list *list) {
    return offsetof(step_list, steps) +
           (list->end < KARST_UNDO_STEPS ? list->end : KARST_UNDO_STEPS) * sizeof(step_info);
}

// Visits every step from the oldest, and then the open group.
step_info *step_list_iterate(step_list *list, size_t index);

#define FOR_STEPS(step, list)                                                                      \
    for (size_t step##_index = 0; step##_index != SIZE_MAX; step##_index = SIZE_MAX)               \
        for (step_info * step; (step = step_list_iterate(list, step##_index)); step##_index++)

// Adds a done step. It discards the undone steps, and the oldest if the list is full.
void step_list_push(step_list *list, step_info step);

// Ends the open group, and adds it as a step if `keeps_step` is true.
void step_list_close_group(step_list *list, bool keeps_step);

// An author with no stored list has an empty one.
[[nodiscard]] bool step_list_read(step_list *list, store *store, uint32_t author,
                                  karst_error *error);
[[nodiscard]] bool step_list_write(step_list *list, store *store, uint32_t author,
                                   karst_error *error);
