#include "cli/commands.h"

int main(int argument_count, char **arguments) {
    return run_program(argument_count, arguments, nullptr);
}
