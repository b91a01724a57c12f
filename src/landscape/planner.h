// Builds a landform from the terrain that it surveys.
#pragma once

#include "edit/landform.h"
#include "landscape/survey.h"

// A tile is planned with a border of one column, for its slopes and edges.
enum { DRAFT_SIDE = CHUNK_SIZE + 2 };

typedef struct draft_column {
    terrain_surface surface; // without one, the column can still have a structure
    graded_column graded;    // the caller sets `height`, `is_paved` and the structure
    bool has_cover;          // the caller has set `graded.cover` too
} draft_column;

typedef struct landform_planner {
    survey survey;
    heap *heap;
    landform landform;
    hash_table blocks; // cell to karst_block
    buffer tiles;      // landform_tile pointers
    bool is_out_of_memory;
    draft_column draft[DRAFT_SIDE][DRAFT_SIDE]; // by z, then x
} landform_planner;

// Returns nullptr if out of memory.
[[nodiscard]] landform_planner *planner_create(heap *heap, const cell_source *source);
void planner_destroy(landform_planner *planner);

// Sets `material` to the material `name`.
[[nodiscard]] bool planner_find_material(const landform_planner *planner, const char *name,
                                         karst_material *material, karst_error *error);

// The reads include the blocks that are planned. Cells outside the world are not written.
karst_block planner_get_block(landform_planner *planner, int3 cell);
block_role planner_get_role(landform_planner *planner, int3 cell);
void planner_set_block(landform_planner *planner, int3 cell, karst_block block);

// Returns the cell at y = 0 of element `x`, `z` of the draft of the chunk column `tile`.
static inline int3 get_draft_cell(int3 tile, int x, int z) {
    return (int3){tile.x * CHUNK_SIZE + x - 1, 0, tile.z * CHUNK_SIZE + z - 1};
}

// Adds the draft to the landform, as the chunk column `tile`.
void planner_add_tile(landform_planner *planner, int3 tile);

// Completes the landform. Fails if memory ran out at any time, or if it has too many chunks.
[[nodiscard]] bool planner_finish(landform_planner *planner, karst_error *error);
