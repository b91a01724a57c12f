// The lifetime and selection of edit contexts, and their undo groups.
#pragma once

#include "world/editor/editor.h"

// Opens and selects the context of author 0.
[[nodiscard]] bool contexts_open_default(editor *editor, karst_error *error);

// The writer thread must have stopped.
void contexts_free(editor *editor);

// Completes the closing of contexts that a callback has closed. No change may be in progress.
void contexts_finalize_closed(editor *editor);

// Implement karst_context_open, karst_world_set_context and the calls that set its hooks.
[[nodiscard]] bool editor_open_context(editor *editor, karst_context **opened, const char *name,
                                       karst_error *error);
karst_context *editor_select_context(editor *editor, karst_context *context);
karst_accountant editor_set_accountant(editor *editor, karst_accountant accountant);
karst_validator editor_set_validator(editor *editor, karst_validator validator);

// Sets whether new edits of `context` extend its undo group. Clearing it leaves that group open.
static inline void context_set_grouping(karst_context *context, bool is_grouping) {
    context->is_grouping = is_grouping;
}

// Closes the undo group of `context`, which must have no pending brush operation.
void context_end_group(karst_context *context);

// Applies pending brush operations, and closes the undo group of every context.
[[nodiscard]] bool editor_end_groups(editor *editor, karst_error *error);
