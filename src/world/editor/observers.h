// Shows changes to the host: to the validator before the commit, and to the listeners after it.
#pragma once

#include "world/editor/change_set.h"

// Where the values of a karst_change are.
struct karst_delta {
    const change_set *set;
    const changed_chunk *changed;
    bool is_pending; // its transaction, if it has one, is still open
};

// Returns the values of `delta`, valid until the next call, or nullptr on failure.
const dense_delta *observers_read_delta(const karst_delta *delta, karst_error *error);

// Passes `changed`, which is not spilled, to the validator. No pointer to a chunk survives it.
[[nodiscard]] bool observers_validate(const change_set *set, const changed_chunk *changed,
                                      karst_error *error);

// Passes each chunk of `set`, which is about to be committed, to `visitor`.
[[nodiscard]] bool observers_list_pending(const change_set *set, karst_validator visitor,
                                          karst_error *error);

// Passes each chunk of the committed `set` to each listener.
void observers_notify(const change_set *set);

// Implement the public calls on listeners.
karst_listener editor_set_listener(editor *editor, karst_listener listener);
[[nodiscard]] bool editor_add_listener(editor *editor, karst_listener listener, karst_error *error);
void editor_remove_listener(editor *editor, karst_listener listener);
