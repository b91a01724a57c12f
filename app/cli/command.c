#include "cli/command.h"

#include "cli/connection.h"
#include "common/stop.h"
#include "mods/world_mods.h"
#include "platform/program/entropy.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

// Replaces control characters, since user input may contain newlines and terminal escapes.
__attribute__((format(printf, 1, 0))) static void print_line(const char *format, va_list values) {
    char line[2048];
    vsnprintf(line, sizeof line, format, values);
    for (char *character = line; *character; character++)
        if ((unsigned char)*character < ' ')
            *character = ' ';
    fflush(stdout);
    fprintf(stderr, "karst: %s\n", line);
}

int report_failure(const char *format, ...) {
    va_list values;
    va_start(values, format);
    print_line(format, values);
    va_end(values);
    return EXIT_FAILURE;
}

int report_usage_error(const char *format, ...) {
    va_list values;
    va_start(values, format);
    print_line(format, values);
    va_end(values);
    return EXIT_USAGE;
}

int report_error(const karst_error *error) {
    report_failure("%s", error->message);
    return error->status == KARST_ERROR_ARGUMENT ? EXIT_USAGE : EXIT_FAILURE;
}

// Returns 32 random bits, so that the seed is short enough to retype.
static int64_t generate_seed(void) {
    uint32_t seed;
    return get_random_bytes(&seed, sizeof seed) ? seed : 0;
}

karst_world_desc make_world_desc(const cli_options *options, karst_open_mode mode) {
    const bool is_model_only = mode == KARST_OPEN_IN_MEMORY; // needs no terrain or workers
    return (karst_world_desc){
        .path = options->world,
        .mode = mode == KARST_OPEN_READ_ONLY && options->pack ? KARST_OPEN_EXISTING : mode,
        .seed = option_is_set(options, OPTION_SEED) ? options->seed : generate_seed(),
        .terrain = is_model_only ? "void" : options->terrain,
        .pack = options->pack,
        .workers = is_model_only ? KARST_NO_WORKERS : options->workers,
        .progress = stop_get_progress(),
    };
}

mod_options make_mod_options(const cli_options *options) {
    return (mod_options){options->mod_paths, options->mod_count,
                         option_is_set(options, OPTION_GAME) ? options->game : DEFAULT_GAME,
                         .removed_name = options->removed_mod};
}

static int run_with_replica(cli_options options, cell_access access, world_callback *callback) {
    karst_error error;
    int status;
    if (connect_to_server(&options.remote, &options, access, &error)) {
        karst_world *world = remote_get_world(options.remote);
        karst_world_set_progress(world, stop_get_progress());
        status = callback(world, &options);
    } else {
        status = report_error(&error);
    }
    remote_close(options.remote);
    return status;
}

int run_with_world(const cli_options *options, karst_open_mode mode, world_callback *callback) {
    if (is_invite_url(options->world))
        return run_with_replica(
            *options, mode == KARST_OPEN_READ_ONLY ? READS_AHEAD : READS_ON_DEMAND, callback);
    karst_world_desc desc = make_world_desc(options, mode);
    karst_world *world;
    karst_error error;
    if (!karst_world_open(&world, &desc, &error))
        return report_error(&error);
    karst_world_set_progress(world, stop_get_progress());
    int status = callback(world, options);
    karst_world_set_progress(world, (karst_progress){}); // the last save is never cancelled
    return karst_world_close(world, &error) ? status : report_error(&error);
}
