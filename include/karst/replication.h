// Replication: everything that keeps a second world equal to a first through bytes alone. The
// encodings are portable between platforms, and name their blocks and materials.
#include "../karst.h" // outside the guard, so that karst.h determines the order of the headers

#ifndef KARST_REPLICATION_H
#define KARST_REPLICATION_H

#ifdef __cplusplus
extern "C" {
#endif

// ---- Definitions ----------------------------------------------------------------------------

// Encodes the seed, recipe and packs of `world`, for the `definition` of a karst_world_desc. A
// world created from them has the same unedited terrain. They contain no code.
bool karst_definition_encode(karst_world *world, karst_bytes *definition, karst_error *error);

// ---- Patches --------------------------------------------------------------------------------
// A patch lists values of blocks with their metadata, density, materials and water. Concatenated
// patches are a patch, in which later values override earlier ones.

// Encodes every cell of `box`, which covers at most KARST_MAX_EDIT_CHUNKS chunks.
bool karst_patch_encode(karst_world *world, karst_box box, karst_bytes *patch, karst_error *error);

// Writes exactly the values in `patch`, as one edit; it removes no unsupported block. `patch` need
// not be trusted: one that is malformed, or names a block that `world` lacks, changes nothing.
bool karst_patch_apply(karst_world *world, karst_bytes patch, karst_error *error);

// Calls `visit` with the `bounds` of each chunk that overlaps `box` and has ever been edited, until
// it returns false. `box` may exceed the world. All other chunks follow from the definition.
bool karst_list_edited_chunks(karst_world *world, karst_box box,
                              bool (*visit)(void *context, karst_box bounds), void *context,
                              karst_error *error);

// ---- The values of a change -----------------------------------------------------------------
// These calls are valid only while a listener or a validator holds `change`.

typedef struct karst_cell_change {
    karst_cell cell;
    karst_contents before, after;
    float distance_before, distance_after;       // signed, as in karst_cell_arrays
    karst_bytes metadata_before, metadata_after; // valid until the callback returns
} karst_cell_change;

// Calls `visit` for each cell that `change` alters, until it returns false.
bool karst_change_list_cells(const karst_change *change,
                             bool (*visit)(void *context, const karst_cell_change *cell),
                             void *context, karst_error *error);

typedef enum karst_direction { KARST_FORWARD, KARST_INVERSE } karst_direction;

// Encodes the patch that repeats `change`, or with KARST_INVERSE the one that reverts it.
bool karst_change_encode(const karst_change *change, karst_direction direction, karst_bytes *patch,
                         karst_error *error);

// A pre-commit hook on positions. `validate` receives each chunk's part of an edit, undo or redo,
// while the world still holds the old cells. It vetoes the whole operation by setting `error` and
// returning false. A chunk is passed again if blocks in it then lose their support.
typedef struct karst_validator {
    bool (*validate)(void *context, const karst_change *change, karst_error *error);
    void *context;
} karst_validator;

// Sets the hook of the selected context, and returns the previous one. A zeroed `validator` removes
// it.
karst_validator karst_world_set_validator(karst_world *world, karst_validator validator);

// ---- Boxes as arrays ------------------------------------------------------------------------

// Element (y * size.z + z) * size.x + x of each array represents the cell at the box's minimum
// corner + (x, y, z). An array that is NULL is skipped.
typedef struct karst_cell_arrays {
    karst_block *blocks; // never the water block
    float *distances; // in cells from the centre, negative inside ground; stored in steps of 1/32
    karst_material *materials;
    uint8_t *water; // up to KARST_WATER_SOURCE
} karst_cell_arrays;

// `box` covers at most KARST_MAX_EDIT_CHUNKS chunks. Writing is one edit, and only reads `arrays`.
bool karst_read_box(karst_world *world, karst_box box, const karst_cell_arrays *arrays,
                    karst_error *error);
bool karst_write_box(karst_world *world, karst_box box, const karst_cell_arrays *arrays,
                     karst_error *error);

// ---- Anchors --------------------------------------------------------------------------------

// Keeps the chunks around a moving point resident, without lighting or meshing them. Updates load
// them on the workers; karst_is_loaded tells when they have arrived.
typedef struct karst_anchor karst_anchor;

enum { KARST_MAX_ANCHOR_RADIUS = 256 };

// `radius` is in cells, from 0 to KARST_MAX_ANCHOR_RADIUS.
bool karst_anchor_open(karst_anchor **anchor, karst_world *world, karst_point at, int radius,
                       karst_error *error);

// An `at` outside the world is ignored.
void karst_anchor_move(karst_anchor *anchor, karst_point at);

// Closing a world closes its anchors too. `anchor` may be NULL.
void karst_anchor_close(karst_anchor *anchor);

#ifdef __cplusplus
}
#endif
#endif
