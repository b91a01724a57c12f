#include "sim/step_names.h"

#include "shared/utf8_text.h"

#include <stdio.h>

typedef struct step_naming {
    const char *name;
    bool appends_item;                               // as in "Fill: Stone stairs"
    const char *(*get_name)(const command *command); // replaces `name`, if the payload decides
} step_naming;

static const char *get_brush_name(const command *command) {
    static const char *const names[] = {
        [KARST_BRUSH_ADD] = "Add",       [KARST_BRUSH_REMOVE] = "Dig",
        [KARST_BRUSH_SMOOTH] = "Smooth", [KARST_BRUSH_FLATTEN] = "Flatten",
        [KARST_BRUSH_PAINT] = "Paint",   [KARST_BRUSH_RAISE] = "Raise",
        [KARST_BRUSH_LOWER] = "Lower",   [KARST_BRUSH_ROUGHEN] = "Roughen",
        [KARST_BRUSH_ERODE] = "Erode"};
    return names[command->brush.mode];
}

static const char *get_shape_name(const command *command) {
    static const char *const names[KARST_BUILD_SHAPE_COUNT] = {
        "Box",         "Line",        "Wall",     "Floor", "Four walls",
        "Gabled roof", "Hipped roof", "Cylinder", "Dome",  "Arch"};
    if (command->build.request.erases)
        return "Erase";
    return command->build.request.replaces_sample ? "Replace" : names[command->build.request.shape];
}

static const char *get_conversion_name(const command *command) {
    return command->region.layer == KARST_REGION_GROUND ? "Ground to blocks" : "Blocks to ground";
}

static const char *get_move_name(const command *command) {
    const karst_cell offset = command->region.offset;
    return offset.x || offset.y || offset.z ? "Move" : "Carve";
}

static const char *get_path_name(const command *command) {
    static const char *const names[] = {"Road", "Bridge", "Tunnel", "River bed"};
    return names[command->route.kind];
}

static const char *get_planting_name(const command *command) {
    return command->planting.removes ? "Remove plants" : "Plant";
}

// Every command that edits cells has a row.
static const step_naming namings[COMMAND_TYPE_COUNT] = {
    [COMMAND_PLACE_BLOCK] = {"Place", .appends_item = true},
    [COMMAND_BREAK_BLOCK] = {.name = "Break"},
    [COMMAND_DIG_CELL] = {.name = "Dig"},
    [COMMAND_INSET_BLOCK] = {"Set into slope", .appends_item = true},
    [COMMAND_USE_BLOCK] = {.name = "Use a block"},
    [COMMAND_SET_TEXT] = {.name = "Edit a sign"},

    [COMMAND_SCULPT] = {.get_name = get_brush_name},
    [COMMAND_LAY_PATH] = {.get_name = get_path_name},
    [COMMAND_STAMP] = {.name = "Terrain stamp"},
    [COMMAND_PLANT] = {.get_name = get_planting_name},

    [COMMAND_BUILD] = {.get_name = get_shape_name},
    [COMMAND_FILL] = {"Fill", .appends_item = true},
    [COMMAND_REPLACE] = {"Replace", .appends_item = true},
    [COMMAND_HOLLOW] = {.name = "Hollow"},
    [COMMAND_CLEAR] = {.name = "Clear"},
    [COMMAND_CONVERT] = {.get_name = get_conversion_name},
    [COMMAND_MOVE_REGION] = {.get_name = get_move_name},
    [COMMAND_STACK_REGION] = {.name = "Stack"},
    [COMMAND_FILL_BASIN] = {.name = "Fill a basin"},
    [COMMAND_PASTE] = {.name = "Paste"},
};

static bool builds_with_selected_item(const command *command) {
    return command->type == COMMAND_BUILD && !command->build.request.erases &&
           command->build.request.blend.pattern.count == 0;
}

step_title command_get_step_title(const command *command, const player *author) {
    const step_naming *naming = &namings[command->type];
    const char *name = naming->get_name ? naming->get_name(command) : naming->name;
    char item[BLOCK_NAME_SIZE] = "";
    if (naming->appends_item || builds_with_selected_item(command))
        block_format_display_name(author->world, inventory_get_selected_block(&author->inventory),
                                  item);
    step_title title = {};
    if (name && snprintf(title.text, sizeof title.text, "%s%s%s", name, *item ? ": " : "", item) >=
                    (int)sizeof title.text)
        replace_invalid_utf8(title.text); // the truncation may have split a character
    return title;
}
