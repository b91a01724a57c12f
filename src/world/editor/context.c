#include "world/editor/context.h"

static_assert(sizeof AUTHOR_PREFIX + KARST_MAX_AUTHOR_NAME <= STORE_KEY_SIZE);

static void free_context(karst_context *context) {
    if (!context->is_simulation)
        history_close(&context->history);
    heap_free(context);
}

// `author` is nullptr for a simulation context.
static bool add_context(editor *editor, const uint32_t *author, karst_error *error) {
    karst_context *context = heap_allocate_zeroed(editor->memory->heap, 1, sizeof *context);
    if (!context)
        return fail_memory(error);
    context->is_simulation = !author;
    if (author &&
        !history_open(&context->history, *author, editor->storage->store, editor->storage->writer,
                      &editor->storage->palette, editor->memory->pool, error)) {
        free_context(context);
        return false;
    }
    context->editor = editor;
    context->next = editor->contexts;
    editor->contexts = context;
    return true;
}

bool contexts_open_default(editor *editor, karst_error *error) {
    if (!add_context(editor, &(uint32_t){0}, error))
        return false;
    editor->context = editor->default_context = editor->contexts;
    editor->context->is_open = true;
    return true;
}

static void free_saved_contexts(editor *editor) {
    writer_lock(editor->storage->writer);
    for (karst_context **link = &editor->contexts; *link;) {
        karst_context *context = *link;
        if (context->is_open || context->history.dirty.is_dirty) {
            link = &context->next;
        } else {
            *link = context->next;
            free_context(context);
        }
    }
    writer_unlock(editor->storage->writer);
}

static uint32_t get_number(const record *record) {
    uint32_t number = 0;
    if (record->value.size == sizeof number)
        memcpy(&number, record->value.bytes, sizeof number);
    return number;
}

// Authors are numbered from 1, in the order in which they first open a context.
static bool find_author(editor *editor, const char *name, uint32_t *author, karst_error *error) {
    records *records = &editor->storage->records;
    record *named, *count;
    if (!records_load(records, key_format(AUTHOR_PREFIX "%s", name).text, &named, error) ||
        !records_load(records, AUTHOR_COUNT_KEY, &count, error))
        return false;
    if ((*author = get_number(named)))
        return true;
    *author = get_number(count) + 1;
    return record_assign(records, count, author, sizeof *author, error) &&
           record_assign(records, named, author, sizeof *author, error);
}

static bool open_author_context(editor *editor, karst_context **opened, const char *name,
                                karst_error *error) {
    if (!name[0] || strlen(name) > KARST_MAX_AUTHOR_NAME)
        return fail(error, KARST_ERROR_ARGUMENT, "author '%.40s': a name has 1 to %d bytes", name,
                    KARST_MAX_AUTHOR_NAME);
    uint32_t author;
    if (!find_author(editor, name, &author, error))
        return false;
    karst_context *context = editor->contexts;
    while (context && context->history.author != author)
        context = context->next;
    if (context && context->is_open)
        return fail(error, KARST_ERROR_ARGUMENT, "author '%s' already has an open context", name);
    if (!context && !add_context(editor, &author, error))
        return false;
    *opened = context ? context : editor->contexts;
    memcpy((*opened)->author, name, strlen(name) + 1);
    return true;
}

bool editor_open_context(editor *editor, karst_context **opened, const char *name,
                         karst_error *error) {
    if (!storage_check_writable(editor->storage, error))
        return false;
    if (!editor->is_changing)
        contexts_finalize_closed(editor);
    free_saved_contexts(editor);
    if (!(name ? open_author_context(editor, opened, name, error)
               : add_context(editor, nullptr, error)))
        return false;
    if (!name)
        *opened = editor->contexts;
    (*opened)->is_open = true;
    return true;
}

void context_end_group(karst_context *context) {
    context->is_grouping = false;
    history_end_group(&context->history);
}

void contexts_finalize_closed(editor *editor) {
    if (!editor->has_closing_contexts)
        return;
    (void)editor_synchronize(editor, editor->async_error);
    editor->has_closing_contexts = false;
    for (karst_context *context = editor->contexts; context; context = context->next)
        if (context->is_closing) {
            context_end_group(context);
            context->is_open = context->is_closing = false;
        }
    free_saved_contexts(editor);
}

// A change in progress may refer to `context`, so a callback only marks it.
void karst_context_close(karst_context *context) {
    if (!context)
        return;
    editor *editor = context->editor;
    if (!editor->is_changing)
        (void)editor_synchronize(editor, editor->async_error);
    context->is_closing = editor->has_closing_contexts = true;
    context->accountant = (karst_accountant){};
    context->validator = (karst_validator){};
    if (editor->context == context)
        editor->context = editor->default_context;
    if (!editor->is_changing)
        contexts_finalize_closed(editor);
}

karst_context *editor_select_context(editor *editor, karst_context *context) {
    karst_context *previous = editor->context;
    editor->context = context ? context : editor->default_context;
    return previous == editor->default_context ? nullptr : previous;
}

karst_accountant editor_set_accountant(editor *editor, karst_accountant accountant) {
    karst_accountant previous = editor->context->accountant;
    editor->context->accountant = accountant;
    return previous;
}

karst_validator editor_set_validator(editor *editor, karst_validator validator) {
    const karst_validator previous = editor->context->validator;
    editor->context->validator = validator;
    return previous;
}

bool editor_end_groups(editor *editor, karst_error *error) {
    if (!editor_check_idle(editor, error))
        return false;
    const bool ok = editor_synchronize(editor, error);
    for (karst_context *context = editor->contexts; context; context = context->next)
        context_end_group(context);
    return ok;
}

void contexts_free(editor *editor) {
    for (karst_context *context = editor->contexts, *next; context; context = next) {
        next = context->next;
        free_context(context);
    }
}
