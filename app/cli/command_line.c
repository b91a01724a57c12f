#include "cli/commands.h"
#include "mods/source.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// These functions return EXIT_SUCCESS, or report a usage error and return its status.
typedef struct command_line {
    char *const *next, *const *end; // the unparsed arguments
    const command_spec *command;
    const char *values[OPTION_COUNT];
    cli_options options;
} command_line;

static bool is_repeatable(option_id id) { return id == OPTION_MOD; }

static int parse_command(command_line *line, const char *name) {
    for (const command_spec *command = COMMANDS; command->name; command++)
        if (strcmp(command->name, name) == 0) {
            line->command = command;
            return EXIT_SUCCESS;
        }
    if (strstr(name, ".karst"))
        return report_usage_error("unknown command '%s'; to play it, use 'karst play %s'", name,
                                  name);
    return report_usage_error("unknown command '%s'; 'karst --help' lists the commands", name);
}

// Returns how many of the `count` `arguments` form a leading --name option, or 0.
static int match_name_option(char *const *arguments, ptrdiff_t count) {
    if (count >= 1 && strncmp(*arguments, "--name=", strlen("--name=")) == 0)
        return 1;
    return count >= 2 && strcmp(*arguments, "--name") == 0 ? 2 : 0;
}

static bool has_mod_code(const char *path) {
    mod_source directory = {};
    snprintf(directory.path.text, sizeof directory.path.text, "%s", path);
    return mod_source_has_file(&directory, MOD_CODE_FILE) ||
           mod_source_has_file(&(mod_source){directory.path, true}, MOD_CODE_FILE);
}

// A script receives every argument after it, but "--mod DIR" among them also runs a mod that is
// there.
static void add_mods_after_script(cli_options *options, char *const *first, char *const *end) {
    for (char *const *option = first; option + 1 < end; option++) {
        if (strcmp(*option, "--mod") == 0 && has_mod_code(option[1]) &&
            OPTION_SPECS[OPTION_MOD].parse(option[1], options))
            options->given |= OPTION_BIT(OPTION_MOD);
    }
}

// A script for a server that has no name yet may have --name as its first or last argument.
static void take_script_arguments(command_line *line) {
    cli_options *options = &line->options;
    char *const *first = line->next, *const *end = line->end;
    line->next = line->end;
    add_mods_after_script(options, first, end);
    if (is_invite_url(options->world) && !option_is_set(options, OPTION_NAME))
        for (char *const *option = first; option < end; option++) {
            const int length = match_name_option(option, end - option);
            if (length == 0 || (option != first && option + length != end))
                continue;
            line->next = option;
            line->end = option + length;
            if (option == first)
                first += length;
            else
                end = option;
            break;
        }
    options->script_arguments = first;
    options->script_argument_count = (int)(end - first);
}

static int parse_operand(command_line *line, const char *argument) {
    cli_options *options = &line->options;
    if (!line->command && strcmp(argument, "help") == 0) {
        options->given |= OPTION_BIT(OPTION_HELP);
    } else if (!line->command) {
        return parse_command(line, argument);
    } else if (!options->world && !line->command->takes_no_world) {
        options->world = argument;
    } else if (!options->file && line->command->file) {
        options->file = argument;
        if (line->command->takes_script_arguments)
            take_script_arguments(line);
    } else if (line->command->takes_words && options->word_count < MAX_EXTRA_OPERANDS) {
        options->words[options->word_count++] = argument;
    } else {
        return report_usage_error("unexpected '%s'; see 'karst %s --help'", argument,
                                  line->command->name);
    }
    return EXIT_SUCCESS;
}

// `argument` is "--name" or "--name=value". Returns OPTION_COUNT for an unknown option. Of two
// options with one name, it returns the one that `command` takes, or else the first.
static option_id find_option(const char *argument, const command_spec *command) {
    option_id found = OPTION_COUNT;
    if (strcmp(argument, "-h") == 0)
        return OPTION_HELP;
    for (option_id id = 0; id < OPTION_COUNT && argument[1] == '-'; id++) {
        size_t length = strlen(OPTION_SPECS[id].name);
        if (strcspn(argument + 2, "=") == length &&
            strncmp(argument + 2, OPTION_SPECS[id].name, length) == 0 &&
            (found == OPTION_COUNT || (command && command->optional & OPTION_BIT(id))))
            found = id;
    }
    return found;
}

static int parse_value(command_line *line, option_id id) {
    const option_spec *option = &OPTION_SPECS[id];
    return option->parse(line->values[id], &line->options)
               ? EXIT_SUCCESS
               : report_usage_error("--%s '%s' must be %s", option->name, line->values[id],
                                    option->expected);
}

static int parse_option(command_line *line, const char *argument) {
    option_id id = find_option(argument, line->command);
    if (id == OPTION_COUNT)
        return report_usage_error("unknown option '%s'; see 'karst --help'", argument);
    const option_spec *option = &OPTION_SPECS[id];
    const char *equals = strchr(argument, '=');
    if (equals && !option->value)
        return report_usage_error("--%s takes no value", option->name);
    if (option->value && !is_repeatable(id) && option_is_set(&line->options, id))
        return report_usage_error("--%s is given twice", option->name);
    if (equals) {
        line->values[id] = equals + 1;
    } else if (option->value) {
        if (line->next == line->end || strncmp(*line->next, "--", 2) == 0)
            return report_usage_error("--%s needs a value: %s", option->name, option->expected);
        line->values[id] = *line->next++;
    }
    line->options.given |= OPTION_BIT(id);
    return is_repeatable(id) ? parse_value(line, id) : EXIT_SUCCESS;
}

static int parse_arguments(command_line *line) {
    bool only_operands = false;
    int status = EXIT_SUCCESS;
    while (status == EXIT_SUCCESS && line->next < line->end) {
        const char *argument = *line->next++;
        const bool is_text = argument[0] != '-' || argument[1] == '\0';
        if (only_operands || is_text ||
            (line->command && line->command->takes_words && isdigit((unsigned char)argument[1])))
            status = parse_operand(line, argument);
        else if (strcmp(argument, "--") == 0)
            only_operands = true;
        else
            status = parse_option(line, argument);
    }
    return status;
}

static int check_operands(const command_spec *command, const cli_options *options) {
    bool is_world_optional = command->world_is_optional || command->takes_no_world;
    if (options->world ? !*options->world : !is_world_optional)
        return report_usage_error("%s needs %s", command->name,
                                  command->first && command->file ? command->first
                                                                  : "a WORLD, such as home.karst");
    if (command->file && !(options->file && *options->file))
        return report_usage_error("%s needs %s after %s", command->name, command->file,
                                  command->first ? command->first : "the world");
    return EXIT_SUCCESS;
}

static int check_remote_options(const command_spec *command, const cli_options *options) {
    if (!options->world || !is_invite_url(options->world))
        return option_is_set(options, OPTION_NAME) && !command->first
                   ? report_usage_error("--name is for a server's invite URL")
                   : EXIT_SUCCESS;
    if (!(command->optional & OPTION_BIT(OPTION_NAME)))
        return report_usage_error("%s does not take an invite URL", command->name);
    if (option_is_set(options, OPTION_MOD))
        return report_usage_error("a server has its own mods: pass --mod to 'karst serve'");
    return option_is_set(options, OPTION_PACK)
               ? report_usage_error("a server has its own packs: pass --pack to 'karst serve'")
               : EXIT_SUCCESS;
}

static int parse_values(command_line *line) {
    const command_spec *command = line->command;
    option_set allowed = command->required | command->optional | COMMON_OPTIONS;
    for (option_id id = 0; id < OPTION_COUNT; id++) {
        const option_spec *option = &OPTION_SPECS[id];
        if (line->options.given & ~allowed & OPTION_BIT(id))
            return report_usage_error("--%s is not an option of %s", option->name, command->name);
        if (line->values[id] && !is_repeatable(id) && parse_value(line, id) != EXIT_SUCCESS)
            return EXIT_USAGE;
    }
    for (option_id id = 0; id < OPTION_COUNT; id++)
        if (command->required & ~line->options.given & OPTION_BIT(id))
            return report_usage_error("%s needs --%s %s", command->name, OPTION_SPECS[id].name,
                                      OPTION_SPECS[id].value);
    return EXIT_SUCCESS;
}

int run_command_line(int count, char *const *arguments, const command_spec *command) {
    command_line line = {.next = arguments + 1, .end = arguments + count, .command = command};
    int status = parse_arguments(&line);
    if (status != EXIT_SUCCESS)
        return status;
    if (option_is_set(&line.options, OPTION_HELP)) {
        print_help(line.command);
        return EXIT_SUCCESS;
    }
    if (option_is_set(&line.options, OPTION_VERSION)) {
        puts("karst " KARST_VERSION);
        return EXIT_SUCCESS;
    }
    if (!line.command)
        line.command = &COMMANDS[0];
    status = check_operands(line.command, &line.options);
    if (status == EXIT_SUCCESS)
        status = parse_values(&line);
    if (status == EXIT_SUCCESS)
        status = check_remote_options(line.command, &line.options);
    return status == EXIT_SUCCESS ? line.command->run(&line.options) : status;
}
