// The commands that need no window: new, run and info.
#include "cli/commands.h"
#include "cli/connection.h"
#include "cli/fields.h"
#include "common/stop.h"
#include "mods/mods.h"
#include "platform/file.h"
#include "script/script.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int run_new_command(const cli_options *options) {
    const karst_world_desc desc = make_world_desc(options, KARST_OPEN_NEW);
    const mod_options mod_options = make_mod_options(options);
    karst_world *world;
    mod_list list;
    karst_error error;
    if (!open_world_with_mods(&world, &list, &desc, &mod_options, &error))
        return report_error(&error);
    mod_list_free(&list);
    return karst_world_close(world, &error) ? EXIT_SUCCESS : report_error(&error);
}

static bool keep_connection_alive(void *remote) {
    remote_keep_alive(remote);
    return true;
}

static bool run_script(karst_world *world, sim *sim, const cli_options *options, int *status,
                       karst_error *error) {
    compute *compute;
    if (!compute_open(&compute, &(compute_desc){options->mesher, .world = world}, error))
        return false;
    script *script = nullptr;
    script_desc desc = {world, sim ? sim_find_player(sim, LOCAL_PLAYER_NAME) : nullptr, .sim = sim};
    if (options->remote)
        desc = (script_desc){world, remote_get_player(options->remote), .remote = options->remote,
                             .context = options->remote, .should_continue = keep_connection_alive};
    bool finished = script_open(&script, &desc, error) &&
                    script_run_file(script, options->file, options->script_arguments,
                                    options->script_argument_count, status, error);
    script_close(script);
    return compute_close(compute, finished ? error : nullptr) && finished;
}

static void print_mod_report(void *has_failed, mod_report_type type, const char *,
                             const char *text) {
    if (type == MOD_REPORT_PRINT) {
        puts(text);
    } else {
        report_failure("%s", text);
        *(bool *)has_failed = true;
    }
}

// The local player joins, so that the mods share the script's `player`. A mod's failure does not
// stop the script.
static bool run_script_with_mods(karst_world *world, const mod_list *list,
                                 const cli_options *options, int *status, karst_error *error) {
    sim *sim;
    if (!sim_open(&sim, &(sim_desc){world, .synchronous = true}, error))
        return false;
    mods *mods;
    bool has_failed = false;
    bool finished =
        mods_open(&mods,
                  &(mods_desc){sim, list, .report = print_mod_report, .context = &has_failed},
                  error) &&
        sim_execute(sim, &(command){.type = COMMAND_JOIN}, error) &&
        run_script(world, sim, options, status, error);
    const player *player = sim_find_player(sim, LOCAL_PLAYER_NAME);
    if (player)
        finished &= sim_execute(sim, &(command){COMMAND_LEAVE, .player = player->id},
                                finished ? error : nullptr);
    mods_close(mods);
    sim_close(sim);
    if (finished && has_failed && *status == EXIT_SUCCESS)
        *status = EXIT_FAILURE;
    return finished;
}

// The edits of a script that fails are saved too, as in a file.
static int run_script_on_server(karst_world *world, const cli_options *options) {
    int status;
    karst_error error, save_error;
    stop_watch_signal(SIGNAL_BROKEN_PIPE); // the WebSocket library has replaced the handler
    const bool finished = run_script(world, nullptr, options, &status, &error);
    const bool is_saved = remote_save(options->remote, &save_error);
    if (!finished)
        return report_error(&error);
    return is_saved ? status : report_failure("%s", save_error.message);
}

// Does not use run_with_world for a file, because a script error and a save error must share one
// line.
int run_script_command(const cli_options *options) {
    if (is_invite_url(options->world))
        return run_with_world(options, KARST_OPEN_EXISTING, run_script_on_server);
    stop_watch_signal(SIGNAL_BROKEN_PIPE); // so that a script piped into `head` still saves
    karst_world_desc desc = make_world_desc(options, KARST_OPEN_EXISTING);
    karst_world *world;
    karst_error error, save_error;
    mod_list list;
    if (!open_world_with_mods(
            &world, &list, &desc,
            &(mod_options){options->mod_paths, options->mod_count, .ignores_record = true}, &error))
        return report_error(&error);
    int status;
    bool finished = list.entries.count > 0
                        ? run_script_with_mods(world, &list, options, &status, &error)
                        : run_script(world, nullptr, options, &status, &error);
    mod_list_free(&list);
    if (karst_world_close(world, &save_error))
        return finished ? status : report_error(&error);
    if (finished)
        return report_failure("the latest changes are lost: %s", save_error.message);
    return strstr(error.message, save_error.message)
               ? report_failure("%s; the latest changes are lost", error.message)
               : report_failure("%s; the latest changes are lost: %s", error.message,
                                save_error.message);
}

static cJSON *collect_fields(karst_world *world, const char *path) {
    karst_world_info info = karst_world_describe(world);
    file_status file;
    cJSON *fields = cJSON_CreateObject();
    add_integer_field(fields, "seed", info.seed);
    cJSON_AddStringToObject(fields, "terrain", info.terrain);
    add_integer_field(fields, "format_version", info.format_version);
    if (file_get_status(path, &file))
        add_integer_field(fields, "file_bytes", (int64_t)file.size);
    add_integer_field(fields, "chunks_saved", (int64_t)info.chunks_saved);
    add_integer_field(fields, "materials", (int64_t)karst_material_count(world));
    cJSON_AddStringToObject(fields, "instruction_set", info.instruction_set);
    return fields;
}

static int print_world_info(karst_world *world, const cli_options *options) {
    return print_fields(collect_fields(world, options->world), options);
}

int run_info_command(const cli_options *options) {
    const option_set import_options = options->given & ~(COMMON_OPTIONS | OPTION_BIT(OPTION_JSON));
    return import_options || is_model_path(options->world)
               ? run_model_info_command(options)
               : run_with_world(options, KARST_OPEN_READ_ONLY, print_world_info);
}
