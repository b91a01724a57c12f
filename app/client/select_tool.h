// Select mode: the selected box, and the operations on it.
#pragma once

#include "client/tool_options.h"

// In the order of the number keys.
typedef enum box_tool {
    BOX_FILL,
    BOX_REPLACE,
    BOX_HOLLOW,
    BOX_CLEAR,
    BOX_DESELECT,
    BOX_CONNECTED,
    BOX_MOVE,
    BOX_STACK,
} box_tool;

// Fails if no box is selected.
bool select_tool_check_box(const select_tool *selection, karst_error *error);
karst_box select_tool_get_box(const select_tool *selection);

// Returns a command of `type` for the selection, with the chosen layer and carving.
command select_tool_make_command(const client *client, command_type type);

// Selects the player's connected blocks, and returns to the select tool.
void select_tool_adopt_connected(client *client);

void select_tool_translate(select_tool *selection, karst_cell offset);

// Adds the exposed sides of the cells of `cells`, as far as they fit, and their bounding box.
void select_tool_draw_cells(const karst_selection *cells, preview *preview, preview_colour colour);

extern const tool_option selection_carve_option;

// The fields of the option that select_tool_make_command takes its layer from.
#define SELECTION_LAYER_OPTION                                                                     \
    CHOICE_OPTION("Layers", selection.layer_choice, "Automatic", "Blocks", "Ground", "Both")

// Returns the face of the box that ACTION_SMALLER and ACTION_LARGER move: the view direction's.
karst_face select_tool_get_active_face(const client *client);

static inline karst_cell box_get_size(karst_box box) {
    return (karst_cell){box.high.x - box.low.x + 1, box.high.y - box.low.y + 1,
                        box.high.z - box.low.z + 1};
}

static inline karst_box box_offset(karst_box box, karst_cell offset) {
    return (karst_box){{box.low.x + offset.x, box.low.y + offset.y, box.low.z + offset.z},
                       {box.high.x + offset.x, box.high.y + offset.y, box.high.z + offset.z}};
}
