// The command table, which drives argument validation and the help text.
#pragma once

#include "cli/command.h"

typedef struct command_spec {
    const char *name;
    int (*run)(const cli_options *options);
    const char *file; // the name of the operand after WORLD, or nullptr
    const char *summary;
    option_set required, optional; // a command with OPTION_NAME accepts an invite URL
    const char *first;             // the name of the first operand, or nullptr for WORLD
    bool world_is_optional, takes_no_world;
    bool takes_script_arguments;
    bool takes_words; // any number of operands may follow `file`
} command_spec;

enum : option_set {
    COMMON_OPTIONS = OPTION_BIT(OPTION_PACK) | OPTION_BIT(OPTION_THREADS) |
                     OPTION_BIT(OPTION_MESHER) | OPTION_BIT(OPTION_HELP) |
                     OPTION_BIT(OPTION_VERSION),
};

#define SERVE_COMMAND_SPEC                                                                         \
    {"serve", run_serve_command,                                                                   \
     .summary = "Serve a world until SIGINT or SIGTERM, and print its invite URLs",                \
     .optional = OPTION_BIT(OPTION_LISTEN) | OPTION_BIT(OPTION_PUBLIC) |                           \
                 OPTION_BIT(OPTION_STATE) | OPTION_BIT(OPTION_AUDIT) |                             \
                 OPTION_BIT(OPTION_MAX_PLAYERS) | OPTION_BIT(OPTION_MAX_EDIT) |                    \
                 OPTION_BIT(OPTION_JSON) | OPTION_BIT(OPTION_MOD) | OPTION_BIT(OPTION_REMOVE_MOD)}

// The first entry is the default command. An entry with a nullptr `name` ends the table.
extern const command_spec COMMANDS[];

// Prints the name, operands and required options of `command`.
void print_synopsis(const command_spec *command);

// Prints the help for `command`, or the overview if it is nullptr.
void print_help(const command_spec *command);

// Parses `arguments` and runs `command`, or if that is nullptr the one that they name. Returns the
// exit status.
int run_command_line(int count, char *const *arguments, const command_spec *command);

// Sets up the process, and then does the same.
int run_program(int count, char *const *arguments, const command_spec *command);
