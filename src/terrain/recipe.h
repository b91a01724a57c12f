// A compiled recipe: a graph of nodes, each computing one field from earlier ones, and the rules
// that scatter templates over the terrain. docs/terrain.md specifies the stored form.
#pragma once

#include "terrain/noise.h"
#include "terrain/range.h"
#include "terrain/terrain.h"

enum {
    RECIPE_VERSION = 1,
    MAX_NODES = 4096,
    MAX_NODE_DEPTH = 256,
    MAX_OCTAVES = 1024, // of all noises together
    MAX_KNOTS = 4096,   // of all splines together
    MAX_TEMPLATES = 256,
    MAX_VARIANTS = 1024,        // of all templates together
    MAX_PALETTE_ENTRIES = 4096, // of all templates together
    MAX_TEMPLATE_RADIUS = 64,
    MAX_RULES = 64,
    MAX_SNAP_DISTANCE = 32,
    MAX_CELL_SIZE = 128,
    MAX_RULE_PLACEMENTS = 4096, // per chunk
    MAX_RULE_CELLS = 1 << 21,   // template cells of those placements
    NO_INDEX = UINT16_MAX,
};

// Worlds store these numbers, so new operations go at the end.
typedef enum operation {
    OP_NUMBER,
    OP_BLOCK,
    OP_MATERIAL,
    OP_TEMPLATE,
    OP_X,
    OP_Y,
    OP_Z,
    OP_NOISE,
    OP_RANDOM,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_MIN,
    OP_MAX,
    OP_LESS,
    OP_ABS,
    OP_SQRT,
    OP_FLOOR,
    OP_SPLINE,
    OP_SELECT,
    OP_MULTIPLY_ADD, // not fused: it rounds twice
    OP_CELL_SIZE,
    OP_COUNT,
} operation;

enum { MAX_INPUTS = 3 };

static inline int get_input_count(operation op) {
    if (op >= OP_SELECT)
        return op == OP_CELL_SIZE ? 0 : 3;
    return op >= OP_ABS ? 1 : op >= OP_ADD ? 2 : 0;
}

// Every field holds floats. Block, material and template fields hold ids, and support only
// OP_SELECT.
typedef enum field_type { TYPE_NUMBER, TYPE_BLOCK, TYPE_MATERIAL, TYPE_TEMPLATE } field_type;

typedef struct node {
    operation op;
    field_type type;
    uint16_t inputs[MAX_INPUTS];
    bool y_invariant;
    int use_count; // references from nodes, outputs and rules
    int depth;
    range bounds; // over the whole world; a constant's value
    union {
        noise noise; // also of OP_RANDOM
        spline spline;
    };
} node;

typedef enum output {
    OUTPUT_GROUND,
    OUTPUT_MATERIAL,
    OUTPUT_BLOCK,
    OUTPUT_COVER, // the block for dry, empty cells that rest on ground or on a cube
    OUTPUT_WATER,
    OUTPUT_COUNT,
} output;

typedef enum write_target {
    TARGET_ANY,
    TARGET_OPEN,  // cells with neither ground nor a cube
    TARGET_BLOCK, // cells that hold the block `replaced_block`
    TARGET_COUNT,
} write_target;

enum { ROTATION_COUNT = 4 };

typedef struct palette_entry {
    write_target target;
    karst_block replaced_block;
    bool has_block, has_material;
    karst_block blocks[ROTATION_COUNT];
    karst_material material;
    bool has_replaced_material; // the material replaces only `replaced_material`
    karst_material replaced_material;
} palette_entry;

typedef struct template_cell {
    int8_t x, y, z;
    uint8_t palette_entry;
} template_cell;

typedef struct variant {
    const template_cell *cells;
    int cell_count;
    karst_box box; // bounds of `cells` under every rotation
} variant;

typedef struct template {
    const palette_entry *palette;
    const variant *variants;
    int variant_count;
    bool only_replaces; // it never writes a block into air
}
template;

typedef enum surface_snap { SNAP_NONE, SNAP_FLOOR, SNAP_CEILING, SNAP_COUNT } surface_snap;

// A scatter rule: a jittered grid with one candidate placement per square or cube of `spacing`
// cells.
typedef struct rule {
    uint32_t seed;
    uint16_t template, chance;
    uint16_t ground, block; // the fields that define the surface to snap to
    uint16_t height;        // y-invariant field for a placement's y; NO_INDEX for a 3D grid
    int low, high;          // allowed range of a placement's y
    int spacing;
    surface_snap surface_snap;
    int snap_distance; // maximum vertical distance to the surface
    bool rotates;
    bool only_replaces; // true if it holds for all its templates
    karst_box bounds;   // of its templates, relative to a placement before snapping
    int max_placements; // per chunk
} rule;

struct recipe {
    heap *heap;
    char name[UINT8_MAX + 1];
    spawn_hint spawn;
    const block_table *blocks;
    uint16_t outputs[OUTPUT_COUNT];
    int node_count, octave_count, knot_count, template_count, variant_count, palette_size;
    int cell_count, rule_count;
    node nodes[MAX_NODES];
    octave octaves[MAX_OCTAVES];
    knot knots[MAX_KNOTS];
    template templates[MAX_TEMPLATES];
    variant variants[MAX_VARIANTS];
    palette_entry palette[MAX_PALETTE_ENTRIES];
    rule rules[MAX_RULES];
    template_cell cells[];
};

// Returns the range of `node`, given the ranges of its `inputs`.
range node_infer_range(const node *node, const range inputs[MAX_INPUTS]);

static inline bool recipe_is_cube(const recipe *recipe, karst_block block) {
    return block_is_opaque(block) ||
           (block != KARST_AIR && variant_is_cube(block_table_get_variant(recipe->blocks, block)));
}
