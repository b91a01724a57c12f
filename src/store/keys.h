// The keys of a world's values, as docs/world-format.md specifies them.
#pragma once

#include "base/buffer.h"
#include "base/coords.h"

#include <string.h>

enum { WORLD_FORMAT_VERSION = 2, STORE_KEY_SIZE = 128 };

#define FEATURES_KEY "features"
#define SEED_KEY "seed"
#define PACK_KEY "pack"
#define RECIPE_KEY "recipe"
#define BLOCK_COUNT_KEY "blocks"
#define BLOCK_PREFIX "block/"
#define CHUNK_COUNT_KEY "chunks"
#define CHUNK_PREFIX "chunk/"
#define REGION_PREFIX "region/"
#define AUTHOR_COUNT_KEY "authors"
#define AUTHOR_PREFIX "author/"
#define HISTORY_PREFIX "history/"
#define UNDO_PREFIX "undo/"
#define STEP_LABEL_SUFFIX "name" // follows a step's prefix
#define STATE_PREFIX "state/"
#define ENTITY_PREFIX "entities/"
#define ENTITY_ID_KEY "entity_id"
#define AUDIT_RANGE_KEY "audit_range"
#define AUDIT_PREFIX "audit/"
#define AUDIT_DELTA_PREFIX "audit_cells/"

// Only in format version 1.
#define V1_MANIFEST_PREFIX "roster/"
#define V1_HISTORY_KEY "history"
#define V1_STEP_PREFIX "step/"
#define V1_BEFORE_IMAGE_PREFIX "before/"
#define V1_GROUP_KEY STATE_PREFIX "stroke"

typedef struct store_key {
    char text[STORE_KEY_SIZE];
} store_key;

[[gnu::format(printf, 1, 2)]] store_key key_format(const char *format, ...);
store_key key_with_number(const char *prefix, uint64_t number);
store_key key_with_position(const char *prefix, int3 position);

static inline bool key_has_prefix(const char *key, const char *prefix) {
    return strncmp(key, prefix, strlen(prefix)) == 0;
}

// The inverse of key_with_position. False unless `position` is that of a chunk within the world.
bool key_parse_position(const char *key, const char *prefix, int3 *position);

// Whether `key` is that of an undo step's name, which shares its prefix with the step's deltas.
bool key_is_step_label(const char *key);

// Values that hold cells are stored once, since they are many and their loss is local. A back end
// without redundancy of its own stores every other value twice.
bool key_is_replicated(const char *key);

// Names the value for a message to the user.
typedef struct key_description {
    char text[STORE_KEY_SIZE + 32];
} key_description;

key_description key_describe(const char *key);

// A key list is a buffer of zero-terminated keys.
static inline void key_list_append(buffer *keys, const char *key) {
    buffer_append(keys, key, strlen(key) + 1);
}

#define FOR_KEYS(key, keys)                                                                        \
    for (const char *key = (const char *)(keys).bytes;                                             \
         key && key < (const char *)(keys).bytes + (keys).size; key += strlen(key) + 1)
