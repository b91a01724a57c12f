// The Lua interpreter of `karst run` and the console: the whole standard library, plus `world` and
// `player`. See docs/scripting.md.
#pragma once

#include "karst.h"

typedef struct script script;
struct player;
struct remote;
struct sim;

typedef struct script_desc {
    karst_world *world;
    struct player *player; // nullptr opens the world's saved player, if the script needs one
    // Receives the `text` of each `print`, without a trailing newline. nullptr selects stdout.
    void (*print)(void *context, const char *text);
    void *context;
    // Polled while a script runs, possibly during an edit. Returning false interrupts the script.
    bool (*should_continue)(void *context);
    struct remote *remote; // the headless client that owns `world` and `player`, or nullptr
    struct remote *guest;  // the game that owns them, whose server has the entities; or nullptr
    struct sim *sim;       // of `world`, or nullptr; world.step advances its mods
} script_desc;

// Close `script` before `desc->world` and `desc->player`.
[[nodiscard]] bool script_open(script **script, const script_desc *desc, karst_error *error);
void script_close(script *script);

// Both functions fail with KARST_ERROR_CANCELLED on a stop request. Globals persist between calls.

// A `path` of "-" is standard input. `status` receives the argument of os.exit, or 0.
[[nodiscard]] bool script_run_file(script *script, const char *path, char *const *arguments,
                                   int argument_count, int *status, karst_error *error);

// Prints the values of `line` if it is an expression. os.exit ends only this line.
bool script_run_line(script *script, const char *line, karst_error *error);
