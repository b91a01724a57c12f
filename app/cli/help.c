#include "cli/commands.h"

#include <stdio.h>

enum { HELP_COLUMN = 25 };

static int print_option_name(option_id id) {
    const option_spec *option = &OPTION_SPECS[id];
    return option->value ? printf(" --%s %s", option->name, option->value)
                         : printf(" --%s", option->name);
}

static void print_options(const char *heading, option_set options) {
    printf("\n%s\n", heading);
    for (option_id id = 0; id < OPTION_COUNT; id++) {
        if (!(options & OPTION_BIT(id)))
            continue;
        int width = printf(" ");
        width += print_option_name(id);
        printf("%*s%s\n", HELP_COLUMN - width, "", OPTION_SPECS[id].help);
    }
}

void print_synopsis(const command_spec *command) {
    printf("karst %s", command->name);
    if (command->first)
        printf(" %s", command->first);
    else if (!command->takes_no_world)
        printf(command->world_is_optional ? " [WORLD]" : " WORLD");
    if (command->file)
        printf(" %s", command->file);
    if (command->takes_script_arguments || command->takes_words)
        printf(" [ARGS]");
    for (option_id id = 0; id < OPTION_COUNT; id++)
        if (command->required & OPTION_BIT(id))
            print_option_name(id);
}

static void print_overview(void) {
    puts("Karst: walk, build and sculpt in an endless world of blocks and smooth ground.\n\n"
         "Usage:\n  karst\n      Start the game");
    for (const command_spec *command = COMMANDS; command->name; command++) {
        printf("  ");
        print_synopsis(command);
        printf("\n      %s\n", command->summary);
    }
    print_options("Options of every command:", COMMON_OPTIONS);
    puts("\nA WORLD is one file, such as home.karst. For a command with --name, it may be a "
         "server's\n"
         "invite URL. 'karst COMMAND --help' lists a command's options.");
}

void print_help(const command_spec *command) {
    if (!command) {
        print_overview();
        return;
    }
    printf("Usage: ");
    print_synopsis(command);
    printf("\n\n%s.\n", command->summary);
    print_options(command->takes_script_arguments ? "Options, before the script's name:"
                                                  : "Options:",
                  command->required | command->optional | COMMON_OPTIONS);
}
