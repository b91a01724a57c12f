// The subcommands and their shared helpers. Each subcommand returns the exit status.
#pragma once

#include "cli/options.h"

constexpr int EXIT_USAGE = 2; // the exit status for invalid arguments

int run_play_command(const cli_options *options);
int run_join_command(const cli_options *options);
int run_new_command(const cli_options *options);
int run_script_command(const cli_options *options);
int run_render_command(const cli_options *options);
int run_export_command(const cli_options *options);
int run_map_command(const cli_options *options);
int run_import_command(const cli_options *options);
int run_convert_command(const cli_options *options);
int run_info_command(const cli_options *options);
int run_model_info_command(const cli_options *options);
int run_check_command(const cli_options *options);
int run_backup_command(const cli_options *options);
int run_serve_command(const cli_options *options);
int run_admin_command(const cli_options *options);
int run_rollback_command(const cli_options *options);
int run_bench_command(const cli_options *options);

// Returns whether `path` has the extension of an import format.
bool is_model_path(const char *path);

// Each prints one line on standard error, and returns the corresponding exit status.
int report_failure(const char *format, ...) __attribute__((format(printf, 1, 2)));
int report_usage_error(const char *format, ...) __attribute__((format(printf, 1, 2)));
int report_error(const karst_error *error); // KARST_ERROR_ARGUMENT gives EXIT_USAGE

// Builds a descriptor from `options`, with a random seed by default. With --pack, a `mode` of
// KARST_OPEN_READ_ONLY becomes KARST_OPEN_EXISTING, because the pack is stored in the world.
// KARST_OPEN_IN_MEMORY gives an empty world.
karst_world_desc make_world_desc(const cli_options *options, karst_open_mode mode);

// Selects the recorded mods and those of `options`, which the result points into.
struct mod_options make_mod_options(const cli_options *options);

// Builds the descriptor of the game's window and world from `options`.
struct application_desc make_application_desc(const cli_options *options);

// Opens the world, runs `callback` on it, and closes it. Returns the status of `callback`, or
// reports an error from opening or closing. For an invite URL, `world` is a replica.
typedef int world_callback(karst_world *world, const cli_options *options);
int run_with_world(const cli_options *options, karst_open_mode mode, world_callback *callback);

// Returns the output path and the format options, without a box, layers or progress.
karst_export_desc make_export_desc(const cli_options *options);
