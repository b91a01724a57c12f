#include "formats/model.h"

#include "base/result.h"

#include <string.h>

// Entries past MODEL_MAX_ENTRIES are variants.
enum { MAX_VALUES = UINT16_MAX - 1 };

enum { LINES_PER_REPORT = 1024 };

typedef struct text_span {
    const char *start;
    size_t length;
} text_span;

static bool span_equals(text_span span, const char *text) {
    return span.length == strlen(text) && memcmp(span.start, text, span.length) == 0;
}

static char *copy_text(const model *model, input *file, const char *prefix, text_span span) {
    size_t start = strlen(prefix);
    char *text = heap_allocate_zeroed(model->heap, start + span.length + 1, 1);
    if (input_check(file, text || fail_memory(file->error))) {
        memcpy(text, prefix, start + 1);
        memcpy(text + start, span.start, span.length);
    }
    return text;
}

static uint16_t add_entry(model *model, input *file, const char *prefix, text_span name) {
    model_entry entry = {.name = copy_text(model, file, prefix, name)};
    if (!file->reader.failed)
        buffer_append(&model->entries, &entry, sizeof entry);
    if (input_check(file, !model->entries.failed || fail_memory(file->error)))
        return (uint16_t)model_count_entries(model);
    heap_free(entry.name);
    return 0;
}

static bool is_air(text_span name, model_naming naming) {
    static const char *const airs[] = {"minecraft:air", "minecraft:cave_air", "minecraft:void_air"};
    if (naming == NAMING_LUANTI)
        return span_equals(name, "air");
    for (size_t index = 0; index < COUNT_OF(airs); index++)
        if (span_equals(name, airs[index]) || span_equals(name, strchr(airs[index], ':') + 1))
            return true;
    return false;
}

static bool is_void(text_span name, model_naming naming) {
    return naming == NAMING_LUANTI ? span_equals(name, "ignore")
                                   : span_equals(name, "minecraft:structure_void") ||
                                         span_equals(name, "structure_void");
}

uint16_t model_add_entry(model *model, input *file, const void *name, size_t length) {
    static const char *const namespaces[] = {"", "minecraft:", "luanti:"};
    if (file->reader.failed)
        return 0;
    const char *characters = name, *states = memchr(name, '[', length);
    text_span base = {name, states ? (size_t)(states - characters) : length};
    const char *prefix = memchr(name, ':', base.length) ? "" : namespaces[model->naming];
    if (is_air(base, model->naming))
        return 0;
    for (size_t index = 0; index < length; index++)
        if ((unsigned char)characters[index] < ' ')
            return input_fail(file, "a block's name has a control character in it");
    if (!base.length)
        return input_fail(file, "a block has no name");
    if (strlen(prefix) + length >= MODEL_NAME_SIZE)
        return input_check(file, fail(file->error, KARST_ERROR_LIMIT,
                                      "the name '%.40s...' is over the limit of %d bytes",
                                      characters, MODEL_NAME_SIZE - 1));
    if (model_count_entries(model) >= MODEL_MAX_ENTRIES)
        return input_check(file, fail(file->error, KARST_ERROR_LIMIT,
                                      "its palette is over the limit of %d block states",
                                      MODEL_MAX_ENTRIES));
    const uint16_t value = add_entry(model, file, prefix, (text_span){name, length});
    if (value)
        model_get_entry(model, value)->is_void = is_void(base, model->naming);
    return value;
}

void model_set_stored_name(model *model, input *file, uint16_t value, const void *name,
                           size_t length, int water) {
    if (water > KARST_WATER_SOURCE)
        return;
    model_entry *entry = model_get_entry(model, value);
    entry->stored_name = copy_text(model, file, "", (text_span){name, length});
    entry->water = (uint8_t)water;
}

bool model_check_size(input *file, int3 size) {
    return !file->reader.failed &&
           input_check(file, (double)size.x * size.y * size.z <= MODEL_MAX_CELLS ||
                                 fail(file->error, KARST_ERROR_LIMIT,
                                      "%d by %d by %d cells is over the limit of %d in all", size.x,
                                      size.y, size.z, MODEL_MAX_CELLS));
}

// Removes and returns the text of `rest` before the first `separator`.
static text_span pop_token(text_span *rest, char separator) {
    const char *end = memchr(rest->start, separator, rest->length);
    text_span front = {rest->start, end ? (size_t)(end - rest->start) : rest->length};
    size_t used = front.length + (end != nullptr);
    *rest = (text_span){rest->start + used, rest->length - used};
    return front;
}

static int parse_number(text_span digits) {
    unsigned number = 0;
    for (size_t index = 0; index < digits.length; index++)
        number = number * 10 + (unsigned)(digits.start[index] - '0');
    return (int)(number & UINT16_MAX);
}

// Ignores the line unless its name matches the entry's: another program may have changed the
// palette and kept the metadata.
static void read_metadata_line(model *model, input *file, int palette_size, text_span line) {
    int value = parse_number(pop_token(&line, '\t'));
    text_span name = pop_token(&line, '\t');
    int water = parse_number(pop_token(&line, '\t'));
    if (value < 1 || value > palette_size ||
        !span_equals(name, model_get_entry(model, value)->name) || water > KARST_WATER_SOURCE ||
        model_count_entries(model) >= MAX_VALUES)
        return;
    if (model_get_entry(model, value)->stored_name) {
        uint16_t variant = add_entry(model, file, "", name);
        model_entry *first = model_get_entry(model, value);
        if (!variant)
            return;
        if (!first->extra_variant_count++)
            first->second_variant = variant;
        value = variant;
    }
    model_set_stored_name(model, file, (uint16_t)value, line.start, line.length, water);
}

bool model_read_metadata(model *model, input *file, const char *metadata, size_t size) {
    int palette_size = model_count_entries(model);
    size_t line_count = 0;
    for (text_span rest = {metadata, size}; rest.length && !file->reader.failed;) {
        read_metadata_line(model, file, palette_size, pop_token(&rest, '\n'));
        if (++line_count % LINES_PER_REPORT == 0)
            input_report_progress(file, 0, 1);
    }
    return !file->reader.failed;
}

void model_free(model *model) {
    for (int value = 1; value <= model_count_entries(model); value++) {
        heap_free(model_get_entry(model, value)->name);
        heap_free(model_get_entry(model, value)->stored_name);
    }
    buffer_free(&model->entries);
    sparse_free(&model->cells);
    clip_metadata_free(&model->cell_metadata);
}
