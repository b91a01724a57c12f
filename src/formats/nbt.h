// Minecraft's Named Binary Tags. A compound is a sequence of tags, each with a type, a name and a
// value.
#pragma once

#include "base/coords.h"
#include "formats/input.h"

#include <cJSON.h>

typedef enum nbt_type {
    NBT_END,
    NBT_BYTE,
    NBT_SHORT,
    NBT_INT,
    NBT_LONG,
    NBT_FLOAT,
    NBT_DOUBLE,
    NBT_BYTE_ARRAY,
    NBT_STRING,
    NBT_LIST,
    NBT_COMPOUND,
    NBT_INT_ARRAY,
    NBT_LONG_ARRAY,
} nbt_type;

enum { NBT_MAX_DEPTH = 512 }; // as in Minecraft

typedef struct nbt_tag {
    nbt_type type;
    const uint8_t *name; // valid until the next read
    size_t name_length;
} nbt_tag;

// Reads the type and name of a compound's next tag. Returns false at its end, or on failure.
[[nodiscard]] bool nbt_read_tag(input *file, nbt_tag *tag);

bool nbt_tag_matches(const nbt_tag *tag, nbt_type type, const char *name);
static inline bool nbt_is_integer(const nbt_tag *tag) {
    return tag->type >= NBT_BYTE && tag->type <= NBT_INT;
}

// Each consumes a value of `type`.
uint32_t nbt_read_integer(input *file, nbt_type type); // zero-extended
void nbt_skip_value(input *file, nbt_type type);

// An open compound or list. Zero is a compound.
typedef struct nbt_container {
    bool is_list;
    nbt_type element;
    uint32_t remaining;
} nbt_container;

// Reads the header of a list. A list of numbers is consumed whole, and has no elements left.
nbt_container nbt_enter_list(input *file);

// Reads the header of the next value in `container`. Returns false at its end, or on failure.
[[nodiscard]] bool nbt_read_next(input *file, nbt_container *container, nbt_tag *tag);

// Loads three integers.
static inline int3 nbt_load_vector(const uint8_t *bytes) {
    return (int3){(int32_t)load_big_endian(bytes, 4), (int32_t)load_big_endian(bytes + 4, 4),
                  (int32_t)load_big_endian(bytes + 8, 4)};
}

// Consumes the value of `tag` into `vector` and returns true, if it is the integer x, y or z.
bool nbt_read_coordinate(input *file, const nbt_tag *tag, int3 *vector);

// A value as offsets, because inflating moves the bytes. Zero is an absent value.
typedef struct nbt_range {
    size_t start, end;
} nbt_range;

// Consumes a value of `type`.
nbt_range nbt_read_range(input *file, nbt_type type);

// Both are valid until the next read of `file`. The second gives the elements of an array.
input nbt_open_range(const input *file, nbt_range range);
byte_reader nbt_open_array(const input *file, nbt_range range);

enum { NBT_MAX_JSON_DEPTH = 32 };

// Consumes a compound, and returns its strings, lists and compounds down to NBT_MAX_JSON_DEPTH,
// with the strings in valid UTF-8. Returns nullptr on failure. `scratch` is overwritten.
[[nodiscard]] cJSON *nbt_read_json(input *file, buffer *scratch);

// ---- Writing ----

void nbt_write_big_endian(buffer *output, uint64_t value, int width);
void nbt_write_tag(buffer *output, nbt_type type, const char *name);

// `type` is NBT_BYTE, NBT_SHORT or NBT_INT, or an array whose length is `value`.
void nbt_write_integer_tag(buffer *output, nbt_type type, const char *name, uint64_t value);
void nbt_write_list_tag(buffer *output, const char *name, nbt_type element, size_t count);

// Writes the tags x, y and z.
void nbt_write_coordinates(buffer *output, int3 vector);

// `text` is valid UTF-8. Returns false if its encoding exceeds the format's 65,535 bytes.
bool nbt_write_string(buffer *output, const char *text);

// Writes `text` verbatim, so it need not be valid UTF-8. It must fit the format.
void nbt_write_string_tag(buffer *output, const char *name, const char *text);
