// The palette's entries for screens.
#include "client/tools.h"

const tool tool_export = {
    .name = "export",
    .title = "Export",
    .keywords = "save file mesh model glb obj stl vox schem litematic mts height map",
    .description = "Writes the selected box to a file for other programs.",
    .icon = "8,11 8,1; 4,5 8,1 12,5; 2,9 2,15 14,15 14,9",
    .group = GROUP_SCREENS,
    .shortcut = ACTION_EXPORT,
    .screen = "export",
};

const tool tool_import = {
    .name = "import",
    .title = "Import",
    .keywords = "open load file mesh model schematic height map scale size",
    .description = "Reads a model, a mesh or a height map into the clipboard, at any size.",
    .icon = "8,1 8,11; 4,7 8,11 12,7; 2,9 2,15 14,15 14,9",
    .group = GROUP_SCREENS,
    .screen = "import",
};

const tool tool_history = {
    .name = "history",
    .title = "History",
    .keywords = "undo redo steps",
    .description = "Lists your edits by name, and goes back or forward to any of them.",
    .icon = "o 8,8,7; 8,4 8,8 11,10",
    .group = GROUP_SCREENS,
    .shortcut = ACTION_HISTORY,
    .screen = "history",
};

const tool tool_blueprints = {
    .name = "blueprints",
    .title = "Blueprints",
    .keywords = "library schematic import file model paste",
    .description = "Pastes, imports and organises the structures that all your worlds share.",
    .icon = "1,3 15,3 15,14 1,14 1,3; 4,9 8,5.5 12,9; 5.5,8.5 5.5,11.5 10.5,11.5 10.5,8.5",
    .group = GROUP_SCREENS,
    .shortcut = ACTION_BLUEPRINTS,
    .screen = "blueprints",
};

const tool tool_save_blueprint = {
    .name = "save_blueprint",
    .title = "Save a blueprint",
    .keywords = "library schematic selection clipboard",
    .description = "Adds the selection or the clipboard to the blueprints.",
    .icon = "1,3 15,3 15,14 1,14 1,3; 8,5.5 8,11.5; 5,8.5 11,8.5",
    .group = GROUP_SCREENS,
    .shortcut = ACTION_SAVE_BLUEPRINT,
    .screen = "save_blueprint",
};

const tool tool_map = {
    .name = "map",
    .title = "Map",
    .keywords = "waypoint marker teleport home find",
    .description = "Shows the world from above, with your waypoints.",
    .icon = "1,4 6,2 10,4 15,2 15,12 10,14 6,12 1,14 1,4; 6,2 6,12; 10,4 10,14",
    .group = GROUP_SCREENS,
    .shortcut = ACTION_MAP,
    .screen = "map",
};

const tool tool_photo = {
    .name = "photo",
    .title = "Photo mode",
    .keywords = "screenshot picture free camera time",
    .description = "Hides the interface, and frees the camera and the time of day.",
    .icon = "1,5 5,5 6,3 10,3 11,5 15,5 15,14 1,14 1,5; o 8,9.3,2.5",
    .group = GROUP_SCREENS,
    .shortcut = ACTION_PHOTO,
    .screen = "photo",
};
