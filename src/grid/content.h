// What packs define: blocks, ground materials, tiles and sounds. Entries are only ever added or
// replaced by name, so a material keeps its index for the life of a world.
#pragma once

#include "base/blob.h"
#include "base/hash_table.h"
#include "grid/item_catalogue.h"

enum {
    NAME_SIZE = 64, // including the terminator
    MAX_BLOCK_DEFS = 4096,
    MAX_MATERIALS = 256,
    MAX_TILES = 2048,
    MAX_SOUNDS = 2048,
    MIN_TILE_SIZE = 16,
    MAX_TILE_SIZE = 128,
    MAX_DEFINITION_MEBIBYTES = 64, // of blocks and their shapes, in memory
};

// The built-in pack, which every pack extends, defines these two. "#rrggbb" is COLOUR_BLOCK with
// that tint.
#define COLOUR_BLOCK "colour"
#define WATER_BLOCK "water"

// A preset's index is its karst_shape, or one from KARST_SHAPE_COUNT on, which hosts see as
// KARST_SHAPE_CUSTOM.
enum { PRESET_COUNT = KARST_SHAPE_COUNT + 6 };

typedef struct block_def {
    char name[NAME_SIZE];
    karst_shape shape;
    karst_opacity opacity;
    bool shades;           // occludes direct sunlight but transmits other light, as leaves do
    bool overridable;      // a pack may replace it with a block that lacks its states
    bool is_homonym;       // a pack's own block, which only shares its name with an overridable one
    bool usable;           // a right click is reported to the host, even if no state changes
    uint8_t custom_preset; // the preset of a KARST_SHAPE_CUSTOM block, or 0 if its shape is its own
    uint16_t tiles[KARST_FACE_COUNT];
    karst_colour tint, glow;
    char sounds[NAME_SIZE], category[NAME_SIZE];
    const karst_shape_desc *shape_desc;      // nullptr for a plain cube, and for water
    const karst_item_properties *properties; // nullptr for the defaults
} block_def;

// `def` may be null, for air.
const karst_shape_desc *def_get_shape(const block_def *def);

// Returns KARST_SHAPE_CUSTOM if `def` has no preset.
static inline int def_get_preset(const block_def *def) {
    return def->custom_preset ? def->custom_preset : (int)def->shape;
}

typedef struct material_def {
    char name[NAME_SIZE];
    uint16_t top_tile, side_tile;
    karst_colour tint;
    char sounds[NAME_SIZE];
    const karst_item_properties *properties; // nullptr for the defaults
} material_def;

typedef struct tile_def {
    char name[NAME_SIZE];
    int size;
    uint8_t *pixels;
} tile_def;

typedef struct sound_def {
    char name[NAME_SIZE];
    blob wav;
    bool built_in; // `wav` is embedded in the library, so it is neither freed nor stored
} sound_def;

// `blocks` does not include air.
typedef struct content {
    heap *heap;
    block_def **blocks; // a definition never moves
    int block_count;
    hash_table block_names; // has the indices of `blocks`
    material_def *materials;
    int material_count;
    tile_def *tiles;
    int tile_count;
    sound_def *sounds;
    int sound_count;
    struct karst_entity_type **entity_types;
    size_t entity_type_count;
    item_catalogue items;
    const karst_shape_desc *presets[PRESET_COUNT]; // the shapes of content/shapes.lua
    buffer allocations;                            // pointers from content_allocate
    size_t allocated_size;
} content;

// `preset` must be less than PRESET_COUNT. KARST_SHAPE_CUSTOM leaves `shape_desc` null.
void def_set_preset(block_def *def, const content *content, int preset);

// Returns zeroed memory that lives as long as `content`, or nullptr.
[[nodiscard]] void *content_allocate(content *content, size_t size, karst_error *error);

// Rolling back removes the blocks and the allocations that were added after the mark.
typedef struct content_mark {
    int block_count;
    size_t allocation_count, allocated_size;
} content_mark;
content_mark content_make_mark(const content *content);
void content_roll_back(content *content, content_mark mark);

// Rebuilds `block_names` from `blocks`. Returns false if out of memory.
[[nodiscard]] bool content_index_blocks(content *content);

// Returns nullptr if no block is called `name`.
block_def *content_find_block(const content *content, const char *name);

// Each returns the index of the entry called `name`, or -1.
int content_find_material(const content *content, const char *name);
int content_find_tile(const content *content, const char *name);

// Returns the WAV file of the sound called `name`, or nullptr.
const blob *content_find_sound(const content *content, const char *name);

// Each adds an entry, or replaces the one of the same name. `content` takes ownership of a tile's
// pixels and a sound's bytes, also on failure.
[[nodiscard]] bool content_put_block(content *content, block_def block, karst_error *error);
[[nodiscard]] bool content_put_material(content *content, material_def material,
                                        karst_error *error);
[[nodiscard]] bool content_put_tile(content *content, tile_def tile, karst_error *error);
[[nodiscard]] bool content_put_sound(content *content, sound_def sound, karst_error *error);

// Returns nullptr if no entity type is called `name`.
struct karst_entity_type *content_find_entity_type(const content *content, const char *name);

// Adds `type`, which is in the memory of `content`, or replaces the one of that name. Sets its
// index.
[[nodiscard]] bool content_put_entity_type(content *content, struct karst_entity_type *type,
                                           karst_error *error);

// Whether `name` is valid for a block or material. No valid name contains the syntax of states.
bool content_name_is_valid(const char *name);

// Whether the name of `block` allows its shape: only WATER_BLOCK is water, and COLOUR_BLOCK is a
// cube.
bool block_shape_is_valid(const block_def *block);

static inline size_t tile_get_byte_count(int size) { return (size_t)size * (size_t)size * 4; }

enum { COLOUR_TEXT_SIZE = sizeof "#rrggbb" };

// The format is exactly "#rrggbb".
[[nodiscard]] bool colour_parse(const char *text, karst_colour *colour);
void colour_format(karst_colour colour, char text[COLOUR_TEXT_SIZE]);
