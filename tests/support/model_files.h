// Writes model files from the formats' specifications, independently of Karst's writers. The caller
// frees each buffer.
#pragma once

#include "base/buffer.h"
#include "base/coords.h"

void append_big_endian(buffer *file, uint64_t number, int bytes);
void append_bytes(buffer *file, const void *bytes, size_t size);
buffer deflate_and_free(buffer plain, bool gzip); // frees `plain`

// A .vox file: begin, add chunks, end. Attributes are "key=value" pairs between semicolons.
buffer vox_begin(int version);
void vox_add_chunk(buffer *file, const char *id, const void *content, size_t size);
void vox_add_model(buffer *file, int3 size, const uint8_t (*voxels)[4], int count);
void vox_add_transform(buffer *file, int id, const char *attributes, int child, int layer,
                       const char *const *frames); // up to a nullptr
void vox_add_group(buffer *file, int id, const int *children, int count);
void vox_add_shape(buffer *file, int id, int model);
void vox_add_layer(buffer *file, int id, const char *attributes);
buffer vox_end(buffer file);

void nbt_add_tag_header(buffer *file, int type, const char *name);

// Bare NBT, with tags of every type to skip. Name n has the palette index 3n + 1.
buffer make_schem_file(int version, int3 size, const char *const *names, int name_count,
                       const int *cells);

// Appends the value of a string, which must already be in modified UTF-8.
void nbt_add_string(buffer *file, const char *text);

// Appends the fields of one block entity, and the end of its compound.
typedef struct sign_entity {
    int3 cell;
    const char *lines[4]; // strings; nullptr is ""
    bool has_old_fields;  // Text1 to Text4, instead of front_text
} sign_entity;
void nbt_add_sign(buffer *entities, int version, sign_entity sign);

// Adds `count` compounds as the block entities of `file`, from make_schem_file. Frees `entities`.
void schem_add_entities(buffer *file, int version, buffer entities, int count);

typedef struct mts_node {
    int name;
    uint8_t param1, param2;
} mts_node;

buffer make_mts_file(int version, int3 size, const char *const *names, int name_count,
                     const mts_node *nodes);

// 1 or 3 channels of 8 or 16 bits.
buffer make_png_file(int width, int height, int channels, int bits, bool interlaced,
                     const uint16_t *samples);
