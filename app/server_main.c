// karst-server: `karst serve` as a program that links neither SDL nor OpenGL.
#include "cli/commands.h"

const command_spec COMMANDS[] = {SERVE_COMMAND_SPEC, {0}};

int main(int argument_count, char **arguments) {
    return run_program(argument_count, arguments, &COMMANDS[0]);
}
