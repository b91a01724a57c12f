// karst admin and karst rollback.
#include "cli/command.h"
#include "cli/connection.h"
#include "common/printable_text.h"
#include "server/host.h"
#include "server/rollback.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Appends a space and `word` in quotes.
static void append_word(byte_buffer *line, const char *word) {
    byte_buffer_append(line, " \"", 2);
    for (; *word; word++) {
        if (*word == '"' || *word == '\\')
            byte_buffer_append(line, "\\", 1);
        byte_buffer_append(line, word, 1);
    }
    byte_buffer_append(line, "\"", 1);
}

static void print_reply(byte_buffer *reply) {
    for (size_t start = 0, index = 0; index < reply->size; index++) {
        if (reply->bytes[index] != '\n')
            continue;
        char *line = (char *)reply->bytes + start;
        reply->bytes[index] = '\0';
        replace_unprintable_characters(line);
        puts(line);
        start = index + 1;
    }
}

static int send_command(const cli_options *options, const char *name, const char *const *words,
                        int word_count) {
    byte_buffer line = {}, reply = {};
    byte_buffer_append(&line, name, strlen(name));
    for (int index = 0; index < word_count; index++)
        append_word(&line, words[index]);
    if (line.failed) {
        byte_buffer_free(&line);
        return report_failure("out of memory");
    }
    remote *remote;
    karst_error error;
    const bool ok =
        connect_to_server(&remote, options, READS_NOTHING, &error) &&
        remote_request(remote, ADMIN_REQUEST_NAME, byte_buffer_get_bytes(&line), &reply, &error);
    remote_close(remote);
    print_reply(&reply);
    byte_buffer_free(&line);
    byte_buffer_free(&reply);
    return ok ? EXIT_SUCCESS : report_failure("%s", error.message);
}

int run_admin_command(const cli_options *options) {
    if (!is_invite_url(options->world))
        return report_usage_error("admin needs an invite URL, which 'karst serve' prints");
    if (!option_is_set(options, OPTION_JSON))
        return send_command(options, options->file, options->words, options->word_count);
    return strcmp(options->file, "status") == 0 && options->word_count == 0
               ? send_command(options, "status json", nullptr, 0)
               : report_usage_error("--json is only for 'karst admin URL status'");
}

static int roll_back_in_world(karst_world *world, const cli_options *options) {
    char summary[ROLLBACK_SUMMARY_SIZE];
    karst_error error;
    if (!roll_back_author(world, nullptr, options->player, options->since, summary, &error))
        return report_error(&error);
    puts(summary);
    return EXIT_SUCCESS;
}

int run_rollback_command(const cli_options *options) {
    const char *const words[] = {options->player, options->since};
    return is_invite_url(options->world)
               ? send_command(options, "rollback", words, options->since ? 2 : 1)
               : run_with_world(options, KARST_OPEN_EXISTING, roll_back_in_world);
}
