// Block definitions and the rules for placing and using blocks. docs/blocks.md describes each
// field, under the name that it has in a pack.
#include "../karst.h" // outside the guard, so that karst.h determines the order of the headers

#ifndef KARST_BLOCKS_H
#define KARST_BLOCKS_H

#ifdef __cplusplus
extern "C" {
#endif

// ---- Shapes ---------------------------------------------------------------------------------
// Coordinates are in sixteenths of a cell, for a block that faces north. A face mask has bit `face`
// set for each karst_face. A tile is a tile's name, or one of the block's own: "@top", "@north". A
// condition is like "open=true,shape=inner_left|inner_right"; NULL matches every state.

enum {
    KARST_MAX_PROPERTIES = 8,
    KARST_MAX_PROPERTY_VALUES = 16,
    KARST_MAX_BLOCK_STATES = 1024, // combinations of values
    KARST_MAX_BLOCK_CELLS = 8,     // that one block spans
    KARST_MAX_SHAPE_CASES = 64,
    KARST_MAX_SHAPE_PARTS = 256, // boxes and quads, in all cases together
    KARST_MAX_SHAPE_RULES = 32,  // in each list
    KARST_MAX_VOXEL_SIDE = 32,
};

typedef struct karst_property_desc {
    const char *name;
    const char *values[KARST_MAX_PROPERTY_VALUES]; // the first is the default
    // What each value becomes after a clockwise quarter turn, and when x is negated. By default,
    // compass directions, "x", "z", "left" and "right" change as their meanings do.
    const char *rotated[KARST_MAX_PROPERTY_VALUES], *mirrored[KARST_MAX_PROPERTY_VALUES];
    // If any is nonzero, the block spans cells: each value is the cell at that offset.
    int offsets[KARST_MAX_BLOCK_CELLS][3];
} karst_property_desc;

typedef struct karst_box_desc {
    float bounds[6];                     // the low x, y and z, then the high
    const char *tiles[KARST_FACE_COUNT]; // the block's tile for that direction
    float uv[KARST_FACE_COUNT][4];       // left, top, right and bottom; projected as on a cube
    const char *tint;                    // "#rrggbb"; the block's
    int hidden;                          // mask of the faces that are not drawn
    bool flat_lit;
    bool arm;                   // repeated towards each connected side; drawn here for north
    int connected, unconnected; // masks of the sides that must be so for the box to exist
} karst_box_desc;

typedef struct karst_quad_desc {
    float corners[4][3]; // anticlockwise from outside; a triangle repeats the last
    const char *tile;    // the block's tile for that direction
    float uv[4][2];      // projected as on a cube
    const char *tint;    // "#rrggbb"; the block's
    bool flat_lit;
} karst_quad_desc;

typedef enum karst_support {
    KARST_SUPPORT_NONE,
    KARST_SUPPORT_FLOOR,
    KARST_SUPPORT_CEILING,
    KARST_SUPPORT_WALL, // to its south
} karst_support;

typedef enum karst_flip { KARST_FLIP_NONE, KARST_FLIP_X, KARST_FLIP_Y, KARST_FLIP_Z } karst_flip;

// What the states that match `when` have, in addition to the other cases that they match. A state
// with no boxes, quads or voxels is a cube.
typedef struct karst_case_desc {
    const char *when;
    const karst_box_desc *boxes;
    size_t box_count;
    const karst_quad_desc *quads;
    size_t quad_count;
    const karst_box_desc *selection; // what rays hit; the model
    size_t selection_count;
    const karst_box_desc *collision; // what bodies hit; the selection
    size_t collision_count;
    int voxel_size[3];     // x, y and z; the longest side is scaled to the cell
    const uint8_t *voxels; // element (y * size z + z) * size x + x: 0, or n for the nth colour
    size_t voxel_count;
    const karst_colour *colours;
    size_t colour_count;
    const char *tiles[KARST_FACE_COUNT]; // replace the block's
    int light[3];                        // red, green and blue, where brighter than the block's
    karst_flip flip;                     // mirrors the whole model
    karst_support support;
    int item_count; // how many items the state is made of; 1
    float text[6];  // bounds of a box, on whose north face the cell's text is drawn
    bool invisible, passable, climbable, foliage, snaps_to_ground, watertight, waterlogged,
        replaceable;
} karst_case_desc;

// A rule applies if the block matches `when` and, if `side` is set, a block of the same group on
// one of those sides matches `neighbour`.
typedef struct karst_rule_desc {
    const char *when;
    int side; // a face mask
    const char *neighbour;
    const char *set;   // like "facing=@look,open=false"
    const char *error; // in a placement rule: rejects the placement with this message
} karst_rule_desc;

typedef struct karst_shape_desc {
    const karst_property_desc *properties;
    size_t property_count;
    karst_case_desc base; // for every state
    const karst_case_desc *cases;
    size_t case_count;
    const karst_rule_desc *placement; // sets facing, axis and half from the click
    size_t placement_count;
    const karst_rule_desc *connections; // applied again when a neighbour of the group changes
    size_t connection_count;
    const karst_rule_desc *merges; // applied to a block when its item is placed on its `side`
    size_t merge_count;
    const char *use;                 // the property that using the block cycles
    const karst_rule_desc *use_with; // selects neighbours that take the same value
    size_t use_with_count;
    const char *group; // blocks of one group connect
    int connects;      // mask of the sides on which arms connect to it; all
    bool fixed_tiles;  // the block's tiles do not rotate with its facing
} karst_shape_desc;

// Returns NULL for air, and if `block` is not an id in `world`.
const karst_shape_desc *karst_block_describe_shape(const karst_world *world, karst_block block);

typedef struct karst_block_definition {
    const char *name;
    const char *like;                    // the block that the other fields modify; "colour"
    const char *tiles[KARST_FACE_COUNT]; // names of tiles that the world has
    const char *category;
    const karst_shape_desc *shape;
    const void *vox; // the bytes of a .vox file, which replace the voxels of the shape's `base`
    size_t vox_size;
} karst_block_definition;

// Adds a block type to `world`, which saves it, and sets `block` to its default state. Fails if the
// name already has a different definition.
bool karst_block_define(karst_world *world, const karst_block_definition *definition,
                        karst_block *block, karst_error *error);

typedef struct karst_bounds {
    karst_point low, high;
} karst_bounds;

// Sets `count` to the number of boxes that rays hit in `cell`, given its block's connections, and
// writes the first `capacity` of them to `boxes`, in world coordinates.
bool karst_get_selection(karst_world *world, karst_cell cell, karst_bounds *boxes, size_t capacity,
                         size_t *count, karst_error *error);

// ---- Placing and using ----------------------------------------------------------------------

enum { KARST_MAX_PLAN_CELLS = 64 };

typedef struct karst_cell_block {
    karst_cell cell;
    karst_block block;
} karst_cell_block;

// The result of a block's rules. The first `own_count` cells are those of the block itself; the
// others are neighbours whose state changes.
typedef struct karst_block_plan {
    size_t count, own_count;
    karst_cell_block cells[KARST_MAX_PLAN_CELLS];
} karst_block_plan;

typedef struct karst_placement_desc {
    karst_block block;
    karst_cell cell;   // in front of the clicked surface: a hit's `place`
    karst_face face;   // the normal of that surface
    karst_point point; // the clicked point
    karst_point look;  // the view direction; north
} karst_placement_desc;

// These compute `plan` and change no cell. They fail with KARST_ERROR_ARGUMENT if a cell is
// occupied, a rule rejects the placement, or the block at `cell` has no use.
bool karst_plan_placement(karst_world *world, const karst_placement_desc *desc,
                          karst_block_plan *plan, karst_error *error);
bool karst_plan_removal(karst_world *world, karst_cell cell, karst_block_plan *plan,
                        karst_error *error);
bool karst_plan_use(karst_world *world, karst_cell cell, karst_block_plan *plan,
                    karst_error *error);

// Writes the cells of `plan`, which must be distinct, as one edit.
bool karst_apply_plan(karst_world *world, const karst_block_plan *plan, karst_error *error);

// As karst_replace, but only a name without brackets is bare: "stone_stairs[facing=north]" is one
// state. `replaced` may be the bare name of a foreign block.
bool karst_replace_named(karst_world *world, karst_box box, const char *replaced, const char *block,
                         karst_error *error);

#ifdef __cplusplus
}
#endif

#endif
