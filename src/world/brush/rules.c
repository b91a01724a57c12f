// Exports the shared kernel sources as GLSL, for a back end.
#include "grid/cells.h"
#include "mesh/ground_cases.h"

#include <stdio.h>
#include <string.h>

const unsigned char *rule_file(const char *name, size_t *size);

typedef struct text_writer {
    char *text;
    size_t size, length;
} text_writer;

static void append_text(text_writer *out, const char *text, size_t length) {
    if (out->length + length < out->size)
        memcpy(out->text + out->length, text, length);
    out->length += length;
}

static void append_constant(text_writer *out, const char *name, int value) {
    char line[128];
    append_text(out, line, (size_t)snprintf(line, sizeof line, "#define %s (%d)\n", name, value));
}

// The files are emitted in dependency order, so #include and #pragma lines are omitted.
static void append_file(text_writer *out, const char *name) {
    size_t size;
    for (const char *line = (const char *)rule_file(name, &size); *line; line += size) {
        size = strcspn(line, "\n") + 1;
        if (strncmp(line, "#include", 8) != 0 && strncmp(line, "#pragma", 7) != 0)
            append_text(out, line, size);
    }
}

size_t karst_rules_glsl(char *text, size_t size) {
    static const char *const files[] = {"dialect.glsl", "field.h",       "light.h",
                                        "vertex.h",     "brush_shape.h", "brush_effect.h"};
    text_writer out = {text, size, 0};
#define APPEND_CONSTANT(name) append_constant(&out, #name, name)
    APPEND_CONSTANT(KARST_CHUNK_SIZE);
    APPEND_CONSTANT(KARST_FIELD_SIDE);
    APPEND_CONSTANT(KARST_GROUND_UNIT);
    APPEND_CONSTANT(KARST_BRUSH_ADD);
    APPEND_CONSTANT(KARST_BRUSH_REMOVE);
    APPEND_CONSTANT(KARST_BRUSH_SMOOTH);
    APPEND_CONSTANT(KARST_BRUSH_FLATTEN);
    APPEND_CONSTANT(KARST_BRUSH_PAINT);
    APPEND_CONSTANT(KARST_BRUSH_SPHERE);
    APPEND_CONSTANT(KARST_BRUSH_BOX);
    APPEND_CONSTANT(DENSITY_AIR);
    APPEND_CONSTANT(DENSITY_ROCK);
    for (size_t file = 0; file < COUNT_OF(files); file++)
        append_file(&out, files[file]);
    if (size)
        text[out.length < size ? out.length : 0] = '\0';
    return out.length + 1;
}

void karst_rules_cases(uint8_t cases[KARST_CUBE_CASES][KARST_CUBE_CASE_BYTES]) {
    ground_case derived[CASE_COUNT];
    _Static_assert(sizeof derived == KARST_CUBE_CASES * KARST_CUBE_CASE_BYTES, "as karst.h says");
    ground_cases_derive(derived);
    memcpy(cases, derived, sizeof derived);
}
