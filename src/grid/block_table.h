// A world's block variants: each is a definition with a state. Only the owner thread adds variants
// or looks up names. Any thread may read a variant whose id it found in a chunk.
#pragma once

#include "base/hash_table.h"
#include "grid/block_id.h"
#include "grid/block_model.h"
#include "grid/block_text.h"
#include "grid/water_value.h"

#include <string.h>

typedef struct block_variant {
    karst_block_info info;
    const block_def *def; // nullptr for air
    block_state state;
    const block_model *model; // never nullptr
    uint8_t light_barriers;  // the closed faces that stop light; 0 for an id below FIRST_BARRIER_ID
    karst_face support_face; // by which it is attached, or KARST_FACE_COUNT
    uint8_t linked_faces;    // mask of the faces behind which the same block continues
    char tint_text[COLOUR_TEXT_SIZE]; // `state.tint`
    uint64_t name_hash;
    const char *text;     // the canonical name
    const char *name_key; // `text` with sorted states, so that every spelling finds one variant
    const char *stored;   // `text`, prefixed with its stand-in's name and a tab if it has one
} block_variant;

enum { BLOCK_CLASS_COUNT = 5, MAX_MODEL_FACES = 1 << 20 };

enum id_flags : uint8_t {
    ID_EXPOSED = 1 << 0, // added, looked up or enumerated since the world opened
    ID_PINNED = 1 << 1,
    ID_FREED = 1 << 2, // its variant stays until the id is reused, for meshes that are out of date
};

// A member of an object that holds ids outside any chunk, and that may outlive the table.
typedef struct id_holder {
    void (*mark)(const struct id_holder *holder, bool used[BLOCK_ID_END]);
    struct id_holder *next, **link; // `*link` points to this holder, unless it is detached
} id_holder;

typedef struct block_table {
    const content *content;
    karst_block water;
    int count;
    bool reserves_ids; // set once a world is open, so that a full one can gain built-in blocks
    int alias_count;   // stored names that share an id; each keeps one id from use
    int class_counts[BLOCK_CLASS_COUNT];
    int lowest_free_offsets[BLOCK_CLASS_COUNT]; // no lower id of that class is free
    bool is_exhausted;                          // an addition has failed for lack of ids
    uint32_t generation;                        // counts the times that ids were freed
    id_holder *holders;
    uint8_t id_flags[BLOCK_ID_END];
    int barrier_count;                     // no id among the last this many clear ones is free
    size_t model_face_count;               // of all `models`
    hash_table models;                     // which the variants share
    block_variant *variants[BLOCK_ID_END]; // by id
    karst_block in_order[BLOCK_ID_END];    // ids in insertion order
    hash_table ids_by_name;                // of every variant but air
} block_table;

// Adds air, and each block of `content` in its default state. `content` must outlive the table.
[[nodiscard]] bool block_table_create(block_table **table, const content *content,
                                      karst_error *error);
// As block_table_create, but it adds only air and water, for a table that just looks names up.
[[nodiscard]] bool block_table_create_minimal(block_table **table, const content *content,
                                              karst_error *error);
void block_table_destroy(block_table *table);

// Both add the variant if it is not in the table yet.
[[nodiscard]] bool block_table_find(block_table *table, const char *text, karst_block *block,
                                    karst_error *error);
[[nodiscard]] bool block_table_intern_state(block_table *table, const block_def *def,
                                            block_state state, karst_block *block,
                                            karst_error *error);

// Finds or adds a variant called `name` that renders and behaves as `def` with `state`. `name` is a
// foreign name, or a native one with foreign states.
[[nodiscard]] bool block_table_intern_name(block_table *table, const char *name,
                                           const block_def *def, block_state state,
                                           karst_block *block, karst_error *error);

// Finds or adds a variant from its `stored` text. Fails with KARST_ERROR_ARGUMENT if the content
// does not define it.
[[nodiscard]] bool block_table_restore(block_table *table, const char *stored, karst_block *block,
                                       karst_error *error);

// ---- Reclaiming ids ----

void id_holder_attach(id_holder *holder, block_table *table);
void id_holder_detach(id_holder *holder); // also valid after the table is destroyed

// Sets `set` and clears `cleared` in the flags of every id so far.
void block_table_update_flags(block_table *table, uint8_t set, uint8_t cleared);

// Completes `used` with the ids that are pinned, held, default states, or stand-ins of used ids,
// and with the exposed ones if `keeps_exposed` is set.
void block_table_mark_retained(const block_table *table, bool keeps_exposed,
                               bool used[BLOCK_ID_END]);

// Frees each id whose element of `kept` is false. No other thread may be reading their variants.
void block_table_free_ids(block_table *table, const bool kept[BLOCK_ID_END]);

// Whether `block` is the id of a variant, and has not been freed.
static inline bool block_table_contains(const block_table *table, karst_block block) {
    return table->variants[block] && !(table->id_flags[block] & ID_FREED);
}

// ---- Variants ----

// Whether any variant is called `base_name`, with or without a state.
bool block_table_has_base_name(const block_table *table, const char *base_name);

static inline const block_variant *block_table_get_variant(const block_table *table,
                                                           karst_block block) {
    return table->variants[block];
}

// Whether the name of `variant` has no states.
static inline bool variant_is_stateless(const block_variant *variant) {
    return strcmp(variant->text, variant->info.base_name) == 0;
}

// Whether the name of `variant` has a namespace, as in "minecraft:chest".
static inline bool variant_is_foreign(const block_variant *variant) {
    return strchr(variant->info.base_name, ':');
}

static inline bool variant_is_emissive(const block_variant *variant) {
    return variant->info.glow.red || variant->info.glow.green || variant->info.glow.blue;
}

// Whether `shape` fills its cell, regardless of opacity.
static inline bool shape_is_cube(karst_shape shape) {
    return shape == KARST_SHAPE_CUBE || shape == KARST_SHAPE_LOG;
}
static inline bool variant_is_cube(const block_variant *variant) { return variant->model->is_cube; }

// Water has its own channel, but the API reports it as the block of a cell that has none.
static inline karst_block get_visible_block(const block_table *table, karst_block block,
                                            int water) {
    return block == KARST_AIR && water ? table->water : block;
}

static inline karst_contents make_cell_contents(const block_table *table, karst_block block,
                                                int density, karst_material material,
                                                uint8_t water) {
    // Water inside ground exists only to mesh the shoreline.
    water = density < 0 ? 0 : water_get_level(water);
    return (karst_contents){.block = get_visible_block(table, block, water),
                            .buried = density < 0,
                            .material = density < 0 ? material : 0,
                            .water = water};
}
