// The state of the shape tools, of their pattern and mask, and of symmetry.
#pragma once

#include "client/action.h"
#include "sim/command.h"

typedef enum shape_stage {
    STAGE_IDLE,
    STAGE_DRAGGING, // the first point is marked, and the button is still held
    STAGE_AIMING,   // the button was released on the first point, so a second click ends the shape
    STAGE_FITTED,   // to `fitted_box`; it waits for confirmation
} shape_stage;

typedef struct shape_tool {
    shape_stage stage;
    block_placement click; // the first; its cell is the shape's anchor
    karst_point click_point;
    bool is_on_ground;
    action button;  // that marks the points: ACTION_BREAK erases the shape
    bool is_inset;  // the points are the cells that are aimed at, not those in front of them
    karst_cell end; // the second point, which follows the crosshair
    karst_box fitted_box;
    bool is_stacked; // the shape stands on `fitted_box`, instead of filling it

    bool has_last_box;
    karst_box last_box;       // of the last shape that another can stand on
    karst_box last_selection; // when that shape was built

    // Options.
    int height, rise, thickness, overhang; // a `rise` of 0 makes a half circle
    int pitch, style, direction, outline, gables;
    bool snaps_to_axis, hollow, is_box_hollow, has_floor, has_foundation, carve;
} shape_tool;

typedef struct blend_editor {
    blend blend;
    bool uses_pattern;
    bool edits_mask;                  // the editor's screen shows `blend.listed`, not the pattern
    char added_name[BLOCK_NAME_SIZE]; // from the palette
} blend_editor;

typedef struct symmetry_tool {
    int kind;          // a karst_symmetry_kind
    bool is_on_corner; // the centre snaps to the corners of cells, for an even width
} symmetry_tool;
