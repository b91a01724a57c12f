// The parsed and validated command-line options.
#pragma once

#include "compute/compute.h"
#include "net/invite.h"

typedef enum option_id : uint8_t {
    OPTION_SEED,
    OPTION_TERRAIN,
    OPTION_GAME,
    OPTION_PACK,
    OPTION_MOD,
    OPTION_REMOVE_MOD,
    OPTION_FROM,
    OPTION_TO,
    OPTION_SIZE,
    OPTION_VIEW,
    OPTION_DETAIL,
    OPTION_TIME,
    OPTION_SKY,
    OPTION_SHADOWS,
    OPTION_BOX,
    OPTION_LAYER,
    OPTION_AT,
    OPTION_HEIGHT,
    OPTION_MODEL_SIZE, // has the name of OPTION_SIZE; no command takes both
    OPTION_TURN,
    OPTION_FILL,
    OPTION_COLOUR_MAP,
    OPTION_MILLIMETRES,
    OPTION_MAX_ERROR,
    OPTION_HEIGHT_MAP,
    OPTION_SECONDS,
    OPTION_NAME,
    OPTION_PLAYER,
    OPTION_SINCE,
    OPTION_LISTEN,
    OPTION_PUBLIC,
    OPTION_STATE,
    OPTION_AUDIT,
    OPTION_MAX_PLAYERS,
    OPTION_MAX_EDIT,
    OPTION_JSON,
    OPTION_REPAIR,
    OPTION_THREADS,
    OPTION_MESHER,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_COUNT,
} option_id;

typedef uint64_t option_set;
#define OPTION_BIT(id) ((option_set)1 << (id))

constexpr int MAX_IMAGE_SIDE = 16384;
constexpr int MAX_EXTRA_OPERANDS = 255;
constexpr size_t MAX_MOD_OPTIONS = 64;

// An absent option is zero. Where zero is also a valid value, use option_is_set.
typedef struct cli_options {
    const char *world; // the first operand; nullptr for `karst` and `karst play` with no WORLD
    const char *file;  // the operand after WORLD: OUT or SCRIPT
    char *const *script_arguments;
    int script_argument_count;
    const char *words[MAX_EXTRA_OPERANDS]; // the operands after `file`
    int word_count;
    struct remote *remote; // set by run_with_world if `world` is an invite URL

    option_set given; // the OPTION_BIT of each option present
    int64_t seed;
    const char *terrain, *pack;
    const char *game; // nullptr for none, if the option is set
    const char *mod_paths[MAX_MOD_OPTIONS], *removed_mod;
    size_t mod_count;
    karst_point from, to; // finite
    int width, height;
    int view;     // KARST_MIN_VIEW to KARST_MAX_VIEW
    int detail;   // KARST_MIN_VIEW to KARST_MAX_DETAIL
    double hours; // since midnight, from --time
    double seconds;
    karst_colour sky;
    bool shadows;
    karst_box box;
    karst_layers layers;
    karst_cell at;
    double map_height;
    int model_size, quarter_turns;
    karst_mesh_fill fill;
    const char *colour_map;
    double millimetres, max_error;
    int workers; // as in karst_world_desc.workers
    mesher_choice mesher;
    const char *name, *player; // valid player names
    const char *since;         // valid for parse_duration
    network_address listen;
    const char *public_address, *state_directory;
    double audit_seconds; // as in host_desc
    int max_players, max_edit_chunks;
} cli_options;

static inline bool option_is_set(const cli_options *options, option_id id) {
    return options->given & OPTION_BIT(id);
}

typedef struct option_spec {
    const char *name;  // without its dashes
    const char *value; // the placeholder in the help, or nullptr for a flag
    const char *help;
    const char *expected; // completes "it must be ..."
    bool (*parse)(const char *text, cli_options *options);

} option_spec;

extern const option_spec OPTION_SPECS[OPTION_COUNT];
