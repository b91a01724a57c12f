// The operations on the selected box.
#include "client/blend_options.h"
#include "client/select_tool.h"
#include "client/tools.h"
#include "common/failure.h"

static bool check_selection(const client *client, karst_error *error) {
    return select_tool_check_box(&client->selection, error);
}

// `tool->variant` is the type of the command, which affects both layers.
static bool send_box_command(client *client, const tool *tool, karst_error *error) {
    command command = select_tool_make_command(client, (command_type)tool->variant);
    command.region.layer = KARST_REGION_ALL;
    return client_try_send(client, &command, error);
}

// `tool->variant` is the layer to convert. Connected blocks have no ground, but their box does.
static bool convert_layer(client *client, const tool *tool, karst_error *error) {
    command command = select_tool_make_command(client, COMMAND_CONVERT);
    command.region.layer = (karst_region_layer)tool->variant;
    command.region.uses_selection &= command.region.layer == KARST_REGION_BLOCKS;
    return client_try_send(client, &command, error);
}

static bool carve_around_blocks(client *client, const tool *, karst_error *error) {
    command command = select_tool_make_command(client, COMMAND_MOVE_REGION);
    command.region.layer = KARST_REGION_STRUCTURE;
    command.region.carve = command.region.merge = true;
    return client_try_send(client, &command, error);
}

static bool fill_box(client *client, const tool *tool, karst_error *error) {
    return blend_is_active(client) ? blend_fill_box(client, select_tool_get_box(&client->selection),
                                                    nullptr, client->selection.carve, error)
                                   : send_box_command(client, tool, error);
}

static bool replace_blocks(client *client, const tool *, karst_error *error) {
    if (client->target.kind != KARST_HIT_BLOCK)
        return failure(error, KARST_ERROR_ARGUMENT, "aim at a block of the kind to replace");
    const karst_box box = select_tool_get_box(&client->selection);
    if (blend_is_active(client))
        return blend_fill_box(client, box, &client->target.cell, false, error);
    return client_try_send(
        client, &(command){COMMAND_REPLACE, .replace = {box, client->target.cell}}, error);
}

static bool clear_selection(client *client, const tool *, karst_error *) {
    client->selection.has_box = client->selection.is_connected = false;
    return true;
}

static bool copy_box(client *client, const tool *, karst_error *error) {
    command copy = select_tool_make_command(client, COMMAND_COPY);
    if (!client_try_send(client, &copy, error))
        return false;
    client->paste.y_offset = 0;
    const karst_clip *clip = client->player->clipboard.clip;
    const karst_cell size = karst_clip_size(clip);
    event_queue_push_message(&client->events, EVENT_NOTICE, "Copied %d × %d × %d, %s ground",
                             size.x, size.y, size.z,
                             karst_clip_has_ground(clip) ? "with" : "without");
    return true;
}

static bool cut_box(client *client, const tool *tool, karst_error *error) {
    command clear = select_tool_make_command(client, COMMAND_CLEAR);
    return copy_box(client, tool, error) && client_try_send(client, &clear, error);
}

static const tool_option layer_option = {SELECTION_LAYER_OPTION, .key = ACTION_ROTATE};

const tool tool_fill = {
    .name = "fill",
    .title = "Fill",
    .keywords = "set solid",
    .description = "Sets every cell of the box to the block in hand.",
    .icon = "2,2 14,2 14,14 2,14 2,2; 2,8 8,2; 2,14 14,2; 8,14 14,8",
    .mode = MODE_SELECT,
    .group = GROUP_SELECTION,
    .number_key = BOX_FILL + 1,
    .variant = COMMAND_FILL,
    .options = {&selection_carve_option, BLEND_OPTIONS},
    .check = check_selection,
    .run = fill_box,
};

const tool tool_replace = {
    .name = "replace",
    .title = "Replace",
    .keywords = "swap change",
    .description = "Changes blocks like the one under the crosshair to the block in hand.",
    .icon = "2,5 14,5; 11,2 14,5 11,8; 14,11 2,11; 5,8 2,11 5,14",
    .mode = MODE_SELECT,
    .group = GROUP_SELECTION,
    .number_key = BOX_REPLACE + 1,
    .check = check_selection,
    .run = replace_blocks,
};

const tool tool_hollow = {
    .name = "hollow",
    .title = "Hollow",
    .keywords = "shell room empty",
    .description = "Empties what is solid, and leaves its shell.",
    .icon = "2,2 14,2 14,14 2,14 2,2; 5,5 11,5 11,11 5,11 5,5",
    .mode = MODE_SELECT,
    .group = GROUP_SELECTION,
    .number_key = BOX_HOLLOW + 1,
    .variant = COMMAND_HOLLOW,
    .options = {&selection_carve_option},
    .check = check_selection,
    .run = send_box_command,
};

const tool tool_clear = {
    .name = "clear",
    .title = "Clear",
    .keywords = "delete erase remove",
    .description = "Removes blocks, ground and water.",
    .icon = "2,2 14,2 14,14 2,14 2,2; 6,6 10,10; 10,6 6,10",
    .mode = MODE_SELECT,
    .group = GROUP_SELECTION,
    .number_key = BOX_CLEAR + 1,
    .variant = COMMAND_CLEAR,
    .check = check_selection,
    .run = send_box_command,
};

const tool tool_deselect = {
    .name = "deselect",
    .title = "Deselect",
    .keywords = "none",
    .description = "Discards the selection, and changes nothing in it.",
    .icon = "2,6 2,2 6,2; 14,10 14,14 10,14; 2,14 14,2",
    .mode = MODE_SELECT,
    .group = GROUP_SELECTION,
    .number_key = BOX_DESELECT + 1,
    .check = check_selection,
    .run = clear_selection,
};

const tool tool_carve = {
    .name = "carve",
    .title = "Carve",
    .keywords = "ground lawn room excavate fit",
    .description = "Removes the ground from the walls and rooms of what is already built.",
    .icon = "1,13 4,11; 12,5 15,3; 4,4 12,4 12,14 4,14 4,4",
    .mode = MODE_SELECT,
    .group = GROUP_SELECTION,
    .check = check_selection,
    .run = carve_around_blocks,
};

const tool tool_to_ground = {
    .name = "blocks_to_ground",
    .title = "Blocks to ground",
    .keywords = "convert smooth terrain",
    .description = "Turns the selected cubes into smooth ground of the closest material.",
    .icon = "1,7 1,4 4,4 4,1 7,1 7,7 1,7; 7,15 9,11 12,9 15,9 15,15 7,15; 3,10 3,13 5,13",
    .mode = MODE_SELECT,
    .group = GROUP_SELECTION,
    .variant = KARST_REGION_BLOCKS,
    .check = check_selection,
    .run = convert_layer,
};

const tool tool_to_blocks = {
    .name = "ground_to_blocks",
    .title = "Ground to blocks",
    .keywords = "convert cubes voxelize terrain",
    .description = "Turns the ground in the box into cubes of the closest block.",
    .icon = "1,7 3,3 6,1 9,1 9,7 1,7; 9,15 9,12 12,12 12,9 15,9 15,15 9,15; 3,10 3,13 6,13",
    .mode = MODE_SELECT,
    .group = GROUP_SELECTION,
    .variant = KARST_REGION_GROUND,
    .check = check_selection,
    .run = convert_layer,
};

const tool tool_copy = {
    .name = "copy",
    .title = "Copy",
    .keywords = "clipboard duplicate",
    .description =
        "Copies the selection. A building is copied without its terrain, unless you choose layers.",
    .icon = "6,6 14,6 14,14 6,14 6,6; 3,10 2,10 2,2 10,2 10,3",
    .mode = MODE_SELECT,
    .group = GROUP_SELECTION,
    .shortcut = ACTION_COPY,
    .options = {&layer_option},
    .check = check_selection,
    .run = copy_box,
};

const tool tool_cut = {
    .name = "cut",
    .title = "Cut",
    .keywords = "clipboard",
    .description = "Copies the selection, then removes what it copied.",
    .icon = "o 4,12,2.5; o 12,12,2.5; 5.5,10 12,1; 10.5,10 4,1",
    .mode = MODE_SELECT,
    .group = GROUP_SELECTION,
    .shortcut = ACTION_CUT,
    .options = {&layer_option},
    .check = check_selection,
    .run = cut_box,
};
