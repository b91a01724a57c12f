// Generates the manual page or a shell completion from the command and option tables. The manual
// and bash outputs read a template from standard input.
#include "cli/commands.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FOR_COMMANDS(command) for (const command_spec *command = COMMANDS; command->name; command++)
#define FOR_OPTIONS(option, bits)                                                                  \
    for (const option_spec *option = OPTION_SPECS; option < OPTION_SPECS + OPTION_COUNT; option++) \
        if ((bits) & OPTION_BIT(option - OPTION_SPECS))

static constexpr option_set ALL_OPTIONS = UINT64_MAX;

static option_set get_option_bits(const command_spec *command) {
    return command->required | command->optional | COMMON_OPTIONS;
}

// Returns the valid values of `option`, separated by |, or nullptr if they are not enumerated.
static const char *get_choices(const option_spec *option) {
    if (option == &OPTION_SPECS[OPTION_TERRAIN])
        return TERRAIN_PRESETS;
    return option->value && strchr(option->value, '|') ? option->value : nullptr;
}

static void print_choices(const option_spec *option) {
    for (const char *next = get_choices(option); next && *next; next++)
        putchar(*next == '|' ? ' ' : *next);
}

// Escapes `text` for a single-quoted shell string, with a backslash before each of `special`.
static void print_quoted(const char *text, const char *special) {
    for (; *text; text++)
        if (*text == '\'')
            printf("'\\''");
        else
            printf("%s%c", strchr(special, *text) ? "\\" : "", *text);
}

static void write_manual(void) {
    puts(".SH COMMANDS");
    FOR_COMMANDS (command) {
        printf(".TP\n.B ");
        print_synopsis(command);
        printf("\n\\&%s.\n", command->summary);
        if (command->optional)
            puts(".br\nOptions:");
        FOR_OPTIONS (option, command->optional)
            printf("\\%%--%s\n", option->name);
    }
    puts(".SH OPTIONS\nEvery command takes");
    FOR_OPTIONS (option, COMMON_OPTIONS)
        printf("\\%%--%s\n", option->name);
    FOR_OPTIONS (option, ALL_OPTIONS)
        printf(".TP\n\\fB--%s\\fP \\fI%s\\fP\n\\&%s\n", option->name,
               option->value ? option->value : "", option->help);
}

static void write_bash(void) {
    FOR_COMMANDS (command) {
        printf("    commands+=' %s'\n    options[%s]='", command->name, command->name);
        FOR_OPTIONS (option, get_option_bits(command))
            printf(" --%s", option->name);
        puts("'");
    }
    FOR_OPTIONS (option, ALL_OPTIONS) {
        if (!option->value)
            continue;
        printf("    values[--%s]='", option->name);
        print_choices(option);
        puts("'");
    }
}

static void write_fish(void) {
    FOR_COMMANDS (command) {
        printf("complete -c karst -n __fish_use_subcommand -f -a %s -d '", command->name);
        print_quoted(command->summary, "\\");
        puts("'");
        FOR_OPTIONS (option, get_option_bits(command)) {
            printf("complete -c karst -n '__fish_seen_subcommand_from %s' -l %s%s -a '",
                   command->name, option->name, option->value ? " -r" : "");
            print_choices(option);
            printf("' -d '");
            print_quoted(option->help, "\\");
            puts("'");
        }
    }
}

static void write_zsh_option(const option_spec *option) {
    printf(" \\\n        '--%s%s[", option->name, option->value ? "=" : "");
    print_quoted(option->help, "\\[]:");
    putchar(']');
    if (get_choices(option)) {
        printf(":value:(");
        print_choices(option);
        putchar(')');
    } else if (option->value) {
        printf(":value:%s", strcmp(option->value, "DIR") == 0 ? "_files -/" : " ");
    }
    putchar('\'');
}

static void write_zsh(void) {
    puts("#compdef karst\nlocal -a commands=(");
    FOR_COMMANDS (command) {
        printf("    '%s:", command->name);
        print_quoted(command->summary, "\\");
        puts("'");
    }
    puts(")\n((CURRENT == 2)) && { _describe command commands; return }\n"
         "shift words; ((CURRENT--))\ncase $words[1] in");
    FOR_COMMANDS (command) {
        printf("    %s) _arguments '*:file:_files'", command->name);
        FOR_OPTIONS (option, get_option_bits(command))
            write_zsh_option(option);
        puts(" ;;");
    }
    puts("    *) _files ;;\nesac");
}

static void fill_template(void (*write)(void)) {
    for (char line[BUFSIZ]; fgets(line, sizeof line, stdin);)
        if (strcmp(line, "@GENERATED@\n") == 0)
            write();
        else
            fputs(line, stdout);
}

int main(int count, char **arguments) {
    const char *kind = count == 2 ? arguments[1] : "";
    if (strcmp(kind, "manual") == 0)
        fill_template(write_manual);
    else if (strcmp(kind, "bash") == 0)
        fill_template(write_bash);
    else if (strcmp(kind, "fish") == 0)
        write_fish();
    else if (strcmp(kind, "zsh") == 0)
        write_zsh();
    else
        return report_usage_error("usage: karst_describe manual|bash|fish|zsh");
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
