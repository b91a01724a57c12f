#include "cli/commands.h"

enum : option_set {
    REMOTE_OPTIONS = OPTION_BIT(OPTION_NAME),
    NEW_WORLD_OPTIONS = OPTION_BIT(OPTION_SEED) | OPTION_BIT(OPTION_TERRAIN) |
                        OPTION_BIT(OPTION_GAME) | OPTION_BIT(OPTION_MOD),
    IMPORT_OPTIONS = OPTION_BIT(OPTION_LAYER) | OPTION_BIT(OPTION_HEIGHT) |
                     OPTION_BIT(OPTION_MODEL_SIZE) | OPTION_BIT(OPTION_TURN) |
                     OPTION_BIT(OPTION_FILL) | OPTION_BIT(OPTION_COLOUR_MAP) |
                     OPTION_BIT(OPTION_BOX),
    EXPORT_OPTIONS = OPTION_BIT(OPTION_LAYER) | OPTION_BIT(OPTION_MILLIMETRES) |
                     OPTION_BIT(OPTION_MAX_ERROR) | OPTION_BIT(OPTION_HEIGHT_MAP),
    WINDOW_OPTIONS = OPTION_BIT(OPTION_SIZE) | OPTION_BIT(OPTION_VIEW) | OPTION_BIT(OPTION_DETAIL) |
                     OPTION_BIT(OPTION_SHADOWS),
};

const command_spec COMMANDS[] = {
    {"play", run_play_command, .summary = "Play a world, creating it if it is missing",
     .optional = NEW_WORLD_OPTIONS | WINDOW_OPTIONS | OPTION_BIT(OPTION_REMOVE_MOD),
     .world_is_optional = true},
    {"join", run_join_command, .summary = "Play on the server of an invite",
     .optional = WINDOW_OPTIONS | REMOTE_OPTIONS, .first = "URL"},
    {"new", run_new_command, .summary = "Create a world; never overwrites",
     .optional = NEW_WORLD_OPTIONS},
    {"run", run_script_command, "SCRIPT.lua", "Run a Lua script, then save; - is standard input",
     .optional = REMOTE_OPTIONS | OPTION_BIT(OPTION_MOD), .takes_script_arguments = true},
    {"render", run_render_command, "OUT.png", "Draw a view; needs no display",
     .required = OPTION_BIT(OPTION_FROM) | OPTION_BIT(OPTION_TO),
     .optional =
         WINDOW_OPTIONS | OPTION_BIT(OPTION_TIME) | OPTION_BIT(OPTION_SKY) | REMOTE_OPTIONS},
    {"import", run_import_command, "FILE",
     "Add a model, a mesh, a height map, or a box of a Luanti or Minecraft world",
     .optional = IMPORT_OPTIONS | OPTION_BIT(OPTION_AT) | REMOTE_OPTIONS},
    {"export", run_export_command, "OUT",
     "Write a box as .glb, .obj, .stl, .vox, .schem, .litematic, .mts, .kclip, .png or .r16",
     .required = OPTION_BIT(OPTION_BOX), .optional = EXPORT_OPTIONS | REMOTE_OPTIONS},
    {"convert", run_convert_command, "OUT", "Import and export in one step, with no world",
     .optional = IMPORT_OPTIONS | EXPORT_OPTIONS, .first = "IN"},
    {"map", run_map_command, "OUT.png", "Draw a shaded map of a box from above",
     .required = OPTION_BIT(OPTION_BOX), .optional = OPTION_BIT(OPTION_LAYER) | REMOTE_OPTIONS},
    {"info", run_info_command, .first = "WORLD|MODEL",
     .summary = "Show a world's seed, terrain, format version and sizes, or what a model holds",
     .optional = IMPORT_OPTIONS | OPTION_BIT(OPTION_JSON)},
    {"check", run_check_command, .summary = "Verify everything stored; exit 1 if any is damaged",
     .optional = OPTION_BIT(OPTION_REPAIR)},
    {"backup", run_backup_command, "OUT",
     .summary = "Copy a world, even while it is played; never overwrites"},
    SERVE_COMMAND_SPEC,
    {"admin", run_admin_command, "COMMAND", "Manage a running server; the COMMAND help lists them",
     .optional = REMOTE_OPTIONS | OPTION_BIT(OPTION_JSON), .first = "URL", .takes_words = true},
    {"rollback", run_rollback_command,
     .summary = "Revert one player's edits, and keep everyone else's",
     .required = OPTION_BIT(OPTION_PLAYER), .optional = REMOTE_OPTIONS | OPTION_BIT(OPTION_SINCE)},
    {"bench", run_bench_command, .summary = "Time a fixed flight through the game",
     .optional = WINDOW_OPTIONS | OPTION_BIT(OPTION_SECONDS) | OPTION_BIT(OPTION_JSON),
     .takes_no_world = true},
    {0},
};
