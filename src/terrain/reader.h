// Parses the values of a stored recipe. After the first error every read returns zero, so callers
// need to check `input.failed` only before using a value as an index.
#pragma once

#include "base/result.h"
#include "shared/byte_reader.h"
#include "terrain/recipe.h"

typedef struct reader {
    byte_reader input;
    karst_error *error;
    recipe *recipe;
    block_table *blocks;
    uint64_t seed;
} reader;

// Each records an error unless one is already set, and returns false if the reader has failed.
static inline bool reader_expect(reader *reader, bool condition, const char *message) {
    if (!condition && !reader->input.failed)
        error_set(reader->error, KARST_ERROR_DATA, "%s", message);
    return bytes_expect(&reader->input, condition);
}
static inline bool reader_check_limit(reader *reader, int64_t count, int limit, const char *what) {
    if (count > limit && !reader->input.failed)
        error_set(reader->error, KARST_ERROR_LIMIT, "more than %d %s", limit, what);
    return bytes_expect(&reader->input, count <= limit);
}

// Integers are little-endian.
static inline uint32_t read_unsigned(reader *reader, int bytes) {
    reader_expect(reader, bytes_get_remaining(&reader->input) >= (size_t)bytes,
                  "the data is truncated");
    return (uint32_t)bytes_read_little_endian(&reader->input, (size_t)bytes);
}

static inline int read_signed(reader *reader, int bytes) {
    int unused_bits = 32 - 8 * bytes;
    return (int32_t)(read_unsigned(reader, bytes) << unused_bits) >> unused_bits;
}

// Reads one byte, and fails unless it is less than `end`.
static inline int read_enum(reader *reader, int end) {
    int value = (int)read_unsigned(reader, 1);
    return reader_expect(reader, value < end, "an enumeration value is out of range") ? value : 0;
}

float read_float(reader *reader);
double read_double(reader *reader);
void read_text(reader *reader, char text[UINT8_MAX + 1]);
uint64_t read_seed(reader *reader); // mixed with the world seed

// Each reads a name and resolves it. Returns false on an empty name or an error.
bool read_block(reader *reader, karst_block *block);
bool read_material(reader *reader, karst_material *material);

// Reads the index of an earlier node, and fails unless that node has `type`.
uint16_t read_field(reader *reader, field_type type);

// The sections of a recipe, in the order that they are stored.
void read_templates(reader *reader);
void read_nodes(reader *reader);
void read_rules(reader *reader);
