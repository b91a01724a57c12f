// Box and clip edits that fit blocks and ground together, and edits of a selection. Each edit is
// atomic, and is one undo step.
//
// Carving removes the ground from the cells of a structure. The cut is hidden inside its opaque
// cubes, so a room is clean to its corners and the ground outside still meets its walls.
#include "../karst.h" // outside the guard, so that karst.h determines the order of the headers

#ifndef KARST_REGIONS_H
#define KARST_REGIONS_H

#ifdef __cplusplus
extern "C" {
#endif

// Like karst_fill, and carves `box`.
bool karst_fill_carved(karst_world *world, karst_box box, karst_block block, karst_error *error);

// Like karst_hollow, and carves the cubes in `box` and the space that it leaves inside them.
bool karst_hollow_carved(karst_world *world, karst_box box, karst_error *error);

// Like karst_apply_plan, and carves the block's own cells and `headroom` cells above each, up to
// KARST_CHUNK_SIZE. This sets a block level into a slope.
bool karst_apply_plan_carved(karst_world *world, const karst_block_plan *plan, int headroom,
                             karst_error *error);

// ---- Selections -----------------------------------------------------------------------------

// A set of cells. The caller must free it, before or after its world closes.
typedef struct karst_selection karst_selection;

enum {
    KARST_MAX_SELECTION_CELLS = 1 << 18,
    KARST_MAX_SELECTION_VOLUME = 1 << 24, // of its bounding box
};

typedef enum karst_match {
    // From a placed block, the other placed blocks: a house without the terrain that it stands on.
    // From a generated tree or ruin, every block except terrain and plants.
    KARST_MATCH_STRUCTURE,
    KARST_MATCH_TYPE, // the blocks of the same type, in any state
    KARST_MATCH_ANY,
} karst_match;

typedef struct karst_connected_desc {
    karst_cell cell; // holds the first block
    karst_match match;
    size_t max_cell_count; // KARST_MAX_SELECTION_CELLS
} karst_connected_desc;

// Selects the matching blocks that touch by a face, an edge or a corner. A plant is selected only
// with the block below it. Fails with KARST_ERROR_LIMIT if there are too many.
bool karst_select_connected(karst_world *world, const karst_connected_desc *desc,
                            karst_selection **selection, karst_error *error);
void karst_selection_free(karst_selection *selection); // may be NULL

typedef struct karst_selection_info {
    karst_box box; // bounds its cells
    size_t cell_count;
} karst_selection_info;

karst_selection_info karst_selection_describe(const karst_selection *selection);
karst_cell karst_selection_get_cell(const karst_selection *selection, size_t index); // or 0,0,0
bool karst_selection_contains(const karst_selection *selection, karst_cell cell);

// Moves the selection, and not its blocks. Fails if it would leave the world.
bool karst_selection_translate(karst_selection *selection, karst_cell offset, karst_error *error);

// ---- Regions --------------------------------------------------------------------------------

typedef enum karst_region_layer {
    KARST_REGION_ALL,
    KARST_REGION_BLOCKS, // with their metadata, and water
    KARST_REGION_GROUND,
    // The blocks and water, except the generated terrain blocks, plants and water. Its clip is
    // cropped to them, and a paste changes no cell outside them and the space that they enclose.
    KARST_REGION_STRUCTURE,
    KARST_REGION_AUTO, // the structure if the box holds a placed block; otherwise all
} karst_region_layer;

typedef struct karst_region {
    karst_box box;
    karst_region_layer layer;
    // Replaces `box`. Its blocks are copied as a structure, and `layer` must not be ground; none.
    const karst_selection *selection;
} karst_region;

// A paste of `clip` never changes a layer that it lacks, except by carving or a foundation.
bool karst_copy_region(karst_world *world, const karst_region *region, karst_clip **clip,
                       karst_error *error);

bool karst_clip_has_ground(const karst_clip *clip); // whether any of its cells is buried

// Returns the cells that karst_copy_region took `clip` from, unless it has been turned since.
karst_box karst_clip_get_source(const karst_clip *clip);

// Removes what karst_copy_region copies.
bool karst_clear_region(karst_world *world, const karst_region *region, karst_error *error);

// Converts `region->layer`, which is blocks or ground, into the other. Plain opaque cubes become
// smooth ground, and buried cells become cubes. A block and a material correspond if they have the
// same name; any other takes the closest match by sound set and colour.
bool karst_convert(karst_world *world, const karst_region *region, karst_error *error);

typedef struct karst_move_desc {
    karst_region region; // includes the whole of each block that spans the border of its box
    karst_cell offset;
    bool merge; // as in karst_paste_desc
    bool carve; // as in karst_fitting
} karst_move_desc;

enum { KARST_MAX_STACK_COPIES = 1024 };

// Moves the region by `offset`. The source and the destination may overlap. With an `offset` of
// zero, `merge` and `carve`, it carves around blocks that are already in place.
bool karst_move(karst_world *world, const karst_move_desc *desc, karst_error *error);

// Pastes the region `copy_count` times, each at `offset` from the one before.
bool karst_stack(karst_world *world, const karst_move_desc *desc, int copy_count,
                 karst_error *error);

// ---- Fitting a paste to the terrain ---------------------------------------------------------

typedef enum karst_foundation {
    KARST_FOUNDATION_NONE,
    KARST_FOUNDATION_NATURAL, // ground, unless most of the terrain below is blocks
    KARST_FOUNDATION_GROUND,  // raises the ground to the base, with a slope around it
    KARST_FOUNDATION_BLOCKS,  // extends the lowest blocks down
} karst_foundation;

enum { KARST_MAX_FOUNDATION_DEPTH = 64 };

typedef struct karst_fitting {
    bool carve; // the clip's blocks, and the space that they enclose
    karst_foundation foundation;
} karst_fitting;

// Like karst_paste. With either option, a clip that has no ground erases none outside its
// structure. Fails if the terrain is over KARST_MAX_FOUNDATION_DEPTH cells below a foundation.
// A height map has no structure, so `fitting` does not affect it.
bool karst_paste_fitted(karst_world *world, const karst_paste_desc *paste, karst_fitting fitting,
                        karst_error *error);

#ifdef __cplusplus
}
#endif

#endif
