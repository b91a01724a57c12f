// Building tools: shapes made of a pattern of blocks, and symmetry for placing single blocks.
#include "../karst.h" // outside the guard, so that karst.h determines the order of the headers

#ifndef KARST_BUILDING_H
#define KARST_BUILDING_H

#ifdef __cplusplus
extern "C" {
#endif

enum {
    KARST_MAX_BUILD_SIZE = 4096, // cells along each axis, for every shape but a box
    KARST_MAX_BUILD_THICKNESS = 64,
    KARST_MAX_BUILD_FOUNDATION = 32, // its depth
    KARST_MAX_ROOF_OVERHANG = 16,
    KARST_MAX_PATTERN_ENTRIES = 32,
    KARST_MAX_PATTERN_WEIGHT = 10000,
};

typedef enum karst_axis { KARST_AXIS_NONE, KARST_AXIS_X, KARST_AXIS_Y, KARST_AXIS_Z } karst_axis;

// ---- Patterns and masks ---------------------------------------------------------------------

typedef struct karst_pattern_entry {
    karst_block block;
    int weight; // 1
} karst_pattern_entry;

// Chooses each cell's block from `entries`, as a function of only its position and `seed`.
typedef struct karst_pattern {
    const karst_pattern_entry *entries;
    size_t entry_count;
    // If set, the entries are dithered bands along this axis, in order from the shape's `from` to
    // its `to`, and their weights are their widths. Otherwise they are mixed at random.
    karst_axis gradient;
    uint32_t seed;
} karst_pattern;

typedef enum karst_mask_cells {
    KARST_MASK_ALL,
    KARST_MASK_AIR,     // outside ground, with no block but water or a replaceable plant
    KARST_MASK_BLOCKS,  // with any other block
    KARST_MASK_SURFACE, // as KARST_MASK_BLOCKS, beside a cell that has no cube and is not buried
} karst_mask_cells;

// Selects the cells that an edit may change, by their old contents. Both conditions must hold.
typedef struct karst_mask {
    karst_mask_cells cells;
    // As in karst_replace, a block with no state matches every state, which a block of the same
    // shape then preserves. No blocks match every cell.
    const karst_block *blocks;
    size_t block_count;
    bool excludes_blocks; // selects the cells that do not match `blocks`
} karst_mask;

// ---- Shapes ---------------------------------------------------------------------------------

// Each shape fits the box between `from` and `to`, unless stated otherwise.
typedef enum karst_build_shape {
    KARST_BUILD_BOX,
    KARST_BUILD_LINE,        // from `from` to `to`
    KARST_BUILD_WALL,        // the vertical plane through both, which may be diagonal
    KARST_BUILD_FLOOR,       // level with `from`; its thickness is below
    KARST_BUILD_WALLS,       // blocks are given for the south wall, and rotated for the others
    KARST_BUILD_GABLED_ROOF, // rests on walls whose top is the bottom of the cell `from`
    KARST_BUILD_HIPPED_ROOF,
    KARST_BUILD_CYLINDER,
    KARST_BUILD_DOME, // its base is level with `from`, so it is a bowl if `to` is lower
    KARST_BUILD_ARCH, // a half ellipse, like a dome; unless hollow, its corners are filled
    KARST_BUILD_SHAPE_COUNT,
} karst_build_shape;

typedef enum karst_roof_pitch {
    KARST_PITCH_NORMAL,  // rises one cell in one
    KARST_PITCH_SHALLOW, // one in two, made of slabs
    KARST_PITCH_STEEP,   // two in one
} karst_roof_pitch;

// A roof takes its pieces from each block's family: NAME, NAME_slope, NAME_stairs and NAME_slab.
// The block itself replaces any that is not defined.
typedef enum karst_roof_style {
    KARST_ROOF_SLOPES, // or stairs, if the block is stairs
    KARST_ROOF_STAIRS,
    KARST_ROOF_CUBES,
} karst_roof_style;

typedef struct karst_roof_desc {
    int overhang; // in cells beyond the walls; none
    karst_roof_pitch pitch;
    karst_roof_style style;
    karst_block gable;    // fills the gable ends; the cube of the roof's family
    bool has_open_gables; // leaves them unchanged instead
} karst_roof_desc;

typedef struct karst_build_desc {
    karst_build_shape shape;
    karst_cell from, to;
    karst_pattern pattern; // required
    karst_mask mask;       // every cell
    int thickness;         // of a line, a wall, a floor, an arch or a hollow shape; 1
    bool hollow;           // for a box, a cylinder, a dome or an arch
    bool has_floor;        // for four walls: fills their lowest layer
    // Extends the outline of the lowest layer down to the ground or a block, where one is within
    // KARST_MAX_BUILD_FOUNDATION cells. A roof has none.
    bool has_foundation;
    // Of a cylinder (y), of a gabled roof's ridge (the longer side), or of the passage through an
    // arch (the shorter side).
    karst_axis axis;
    karst_roof_desc roof;
    // Removes the ground from the shape and from the space that it encloses, with that space's
    // plants. It is ignored if `mask` selects by `cells`, or only some `blocks`.
    bool carve;
} karst_build_desc;

// Builds the shape as one edit. Except in a box, blocks connect to each other and to their
// neighbours as when they are placed singly, and a roof forms a valley with one that it crosses.
bool karst_build(karst_world *world, const karst_build_desc *desc, karst_error *error);

// Sets `bounds` to the bounding box of the shape, without its foundation. Only the geometry of
// `desc` is used.
bool karst_build_get_bounds(const karst_build_desc *desc, karst_box *bounds, karst_error *error);

// Sets `count` to the number of cells in the shape, ignoring `mask` and the foundation. It takes
// time in proportion to the height times the depth of the bounds.
bool karst_build_count_cells(const karst_build_desc *desc, int64_t *count, karst_error *error);

typedef struct karst_build_cell {
    karst_cell cell;
    karst_block block, old_block;
    uint8_t neighbour_faces; // bit `face` is set if the cell on that side is in the shape too
} karst_build_cell;

// `visit` returns false to end the iteration.
typedef struct karst_build_visitor {
    bool (*visit)(void *context, const karst_build_cell *cell);
    void *context;
} karst_build_visitor;

// For a preview: visits each cell that `mask` selects, with the block that karst_build
// would write. It changes nothing and never blocks: a chunk that is not resident reads as air.
bool karst_build_visit(karst_world *world, const karst_build_desc *desc,
                       karst_build_visitor visitor, karst_error *error);

// ---- Symmetry -------------------------------------------------------------------------------

typedef enum karst_symmetry_kind {
    KARST_SYMMETRY_NONE,
    KARST_SYMMETRY_MIRROR_X, // in the plane of constant x through the centre
    KARST_SYMMETRY_MIRROR_Z,
    KARST_SYMMETRY_MIRROR_XZ,
    KARST_SYMMETRY_HALF_TURN, // about the vertical line through the centre
    KARST_SYMMETRY_QUARTER_TURNS,
} karst_symmetry_kind;

// The centre is rounded to a half cell. For quarter turns it must be a cell's centre or corner.
typedef struct karst_symmetry {
    karst_symmetry_kind kind;
    double centre_x, centre_z;
} karst_symmetry;

// Extends `plan`, from karst_plan_placement or karst_plan_removal, with its images under
// `symmetry`. Their blocks are transformed and connected. An image is left out if its cells are
// occupied or lack the original's support. The cells that were the plan's own remain the first.
bool karst_plan_add_symmetry(karst_world *world, const karst_symmetry *symmetry,
                             karst_block_plan *plan, karst_error *error);

#ifdef __cplusplus
}
#endif

#endif
