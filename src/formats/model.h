// The contents of a model file, in Karst's coordinate system but with the file's own block names.
// It is independent of any world.
#pragma once

#include "edit/clip_metadata.h"
#include "formats/input.h"
#include "grid/sparse.h"

enum {
    MODEL_MAX_CELLS = 1 << 29, // in a schematic's box, or placed by a scene
    MODEL_MAX_ENTRIES = 50000,
    MODEL_NAME_SIZE = 1024, // with its terminating zero
};

// In a .mts export, this follows the nodes. Each name then has its stored name, after a 16-bit
// length, and its water level.
#define MTS_NOTES_SIGNATURE "KarstNotes"

typedef enum model_naming {
    NAMING_COLOUR,    // "#rrggbb"
    NAMING_MINECRAFT, // "minecraft:oak_log[axis=x]"
    NAMING_LUANTI,    // "default:tree", oriented by param2
} model_naming;

// An entry of a model's palette.
typedef struct model_entry {
    char *name;
    uint8_t param2;
    bool is_upper_half; // of a Luanti door, whose lower node has `name` and `param2`
    bool is_void;       // its cells leave the destination unchanged
    // Set only by model_set_stored_name.
    char *stored_name;
    uint8_t water;
    uint16_t extra_variant_count, second_variant;
} model_entry;

typedef struct model {
    heap *heap;
    const char *format; // set by a reader of several formats
    int version;
    model_naming naming;
    sparse cells;   // 0 is air, and n is the nth entry
    buffer entries; // of model_entry
    clip_metadata cell_metadata;
} model;

static inline model model_make_empty(heap *heap) {
    return (model){.heap = heap,
                   .cells = sparse_make(heap),
                   .entries.heap = heap,
                   .cell_metadata = clip_metadata_make(heap)};
}

// Each parses `file` into an empty `model`. Call model_free afterwards, even on failure.
[[nodiscard]] bool vox_read(model *model, input *file);
[[nodiscard]] bool nbt_model_read(model *model, input *file); // any of Minecraft's formats
[[nodiscard]] bool mts_read(model *model, input *file);
[[nodiscard]] bool we_read(model *model, input *file);

// Whether `file` starts like a schematic of Luanti's WorldEdit, which has no signature.
bool we_matches(const input *file);

void model_free(model *model);

static inline int model_count_entries(const model *model) {
    return (int)BUFFER_COUNT(model_entry, model->entries);
}
static inline model_entry *model_get_entry(const model *model, int value) {
    return &BUFFER_ITEMS(model_entry, model->entries)[value - 1];
}

// Returns the cell value of the new entry: 0 if `name` means air, or on failure.
uint16_t model_add_entry(model *model, input *file, const void *name, size_t length);

// Records the Karst block and water level that an export wrote as the entry `value`. Ignores an
// invalid `water`.
void model_set_stored_name(model *model, input *file, uint16_t value, const void *name,
                           size_t length, int water);

// Fails `file` if the volume of `size` exceeds MODEL_MAX_CELLS.
bool model_check_size(input *file, int3 size);

// Parses the round-trip metadata that an export adds, since neither .vox nor .schem can name every
// block. Each line is VALUE, NAME, WATER and BLOCK, separated by tabs. An entry that represents
// several blocks has several lines, and each of its cells has a variant index.
[[nodiscard]] bool model_read_metadata(model *model, input *file, const char *metadata,
                                       size_t size);

static inline uint16_t model_resolve_variant(const model *model, uint16_t value, uint32_t variant) {
    const model_entry *entry = value && variant ? model_get_entry(model, value) : nullptr;
    return entry && variant <= entry->extra_variant_count
               ? (uint16_t)(entry->second_variant + variant - 1)
               : value;
}
