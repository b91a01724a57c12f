// karst serve: the dedicated server.
#include "cli/command.h"
#include "cli/fields.h"
#include "common/printable_text.h"
#include "common/stop.h"
#include "common/timestamp.h"
#include "mods/mods.h"
#include "platform/clock.h"
#include "platform/sleep.h"
#include "server/host.h"
#include "shared/world_location.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

constexpr double POLL_SECONDS = 0.1;
constexpr double STANDBY_POLL_SECONDS = 0.25;

constexpr double ERROR_REPEAT_SECONDS = 30;

__attribute__((format(printf, 1, 2))) static void log_line(const char *format, ...) {
    char line[2 * PATH_SIZE];
    va_list values;
    va_start(values, format);
    vsnprintf(line, sizeof line, format, values);
    va_end(values);
    for (char *tab = line; (tab = strchr(tab, '\t'));) // as between the values of a mod's print
        *tab = ' ';
    replace_unprintable_characters(line);
    fprintf(stderr, "%s %s\n", timestamp_format(time(nullptr)).text, line);
}

static void log_host_line(void *, const char *line) { log_line("%s", line); }

static void log_mod_report(void *, mod_report_type type, const char *mod_name, const char *text) {
    if (type == MOD_REPORT_PRINT)
        log_line("[%s] %s", mod_name, text);
    else
        log_line("%s%s", type == MOD_REPORT_ERROR ? "error: " : "", text);
}

// ---- Standing by ----

// Sets `world` to nullptr if a stop is requested first. A standby outlasts an outage of its
// database.
static bool open_or_stand_by(karst_world **world, mod_list *list, const karst_world_desc *desc,
                             const mod_options *mod_options, karst_error *error) {
    karst_status logged_status = KARST_OK;
    while (!open_world_with_mods(world, list, desc, mod_options, error)) {
        if (stop_is_requested()) {
            *world = nullptr;
            return true;
        }
        if (error->status != KARST_ERROR_CONTESTED &&
            !(logged_status && error->status == KARST_ERROR_FILE && is_database_url(desc->path)))
            return false;
        if (error->status != logged_status)
            log_line("standby: %s", error->message);
        logged_status = error->status;
        sleep_seconds(STANDBY_POLL_SECONDS);
    }
    if (logged_status)
        log_line("standby: taking over");
    return true;
}

// ---- Serving ----

typedef struct error_state {
    karst_error latest;
    double logged_at;
    bool is_fatal;
} error_state;

static void handle_error(void *context, const karst_error *error) {
    error_state *state = context;
    const double now = get_monotonic_seconds();
    if (state->is_fatal || (strcmp(error->message, state->latest.message) == 0 &&
                            now - state->logged_at < ERROR_REPEAT_SECONDS))
        return;
    *state = (error_state){*error, now, error->status == KARST_ERROR_CONTESTED};
    log_line("error: %s", error->message);
}

static int print_invites(host *host, const cli_options *options) {
    const network_address address = host_get_address(host);
    url_text urls[ROLE_COUNT];
    karst_error error;
    for (role role = 0; role < ROLE_COUNT; role++)
        if (!host_get_invite(host, role, &urls[role], &error))
            return report_error(&error);
    log_line("serving %s on %s", location_describe(options->world).text,
             address_format(&address).text);
    cJSON *fields = cJSON_CreateObject();
    cJSON_AddStringToObject(fields, "address", address_format(&address).text);
    cJSON *invites =
        option_is_set(options, OPTION_JSON) ? cJSON_AddObjectToObject(fields, "invites") : fields;
    for (role role = ROLE_COUNT; role-- > 0;)
        cJSON_AddStringToObject(invites, role_get_name(role), urls[role].text);
    const int status = print_fields(fields, options);
    return fflush(stdout) == 0 ? status : report_failure("standard output could not be written");
}

static int serve_sim(sim *sim, const cli_options *options) {
    error_state errors = {};
    const host_desc desc = {.sim = sim,
                            .location = options->world,
                            .address = option_is_set(options, OPTION_LISTEN)
                                           ? options->listen
                                           : (network_address){.port = DEFAULT_PORT},
                            .public_address = options->public_address,
                            .state_directory = options->state_directory,
                            .audit_seconds = options->audit_seconds,
                            .limits = {.max_clients = (uint32_t)options->max_players,
                                       .max_edit_chunks = (uint32_t)options->max_edit_chunks},
                            .log = log_host_line,
                            .report_error = handle_error,
                            .context = &errors};
    host *host;
    karst_error error;
    if (!host_open(&host, &desc, &error))
        return report_error(&error);
    const int status = print_invites(host, options);
    while (status == EXIT_SUCCESS && !errors.is_fatal && !stop_is_requested())
        server_poll(host_get_server(host), POLL_SECONDS);
    host_close(host);
    if (errors.is_fatal)
        return report_error(&errors.latest);
    return status != EXIT_SUCCESS || sim_save(sim, &error) ? status : report_error(&error);
}

int run_serve_command(const cli_options *options) {
    signal_ignore(SIGNAL_BROKEN_PIPE); // the reader of the log may exit
    const karst_world_desc desc = make_world_desc(options, KARST_OPEN_EXISTING);
    karst_world *world;
    karst_error error;
    const mod_options mod_options = make_mod_options(options);
    mod_list list;
    if (!open_or_stand_by(&world, &list, &desc, &mod_options, &error))
        return report_error(&error);
    if (!world)
        return EXIT_SUCCESS;
    sim *sim = nullptr;
    mods *mods = nullptr;
    const int status =
        sim_open(&sim, &(sim_desc){world, .synchronous = true}, &error) &&
                mods_open(&mods,
                          &(mods_desc){sim, &list, .reloads = true, .report = log_mod_report},
                          &error)
            ? serve_sim(sim, options)
            : report_error(&error);
    mods_close(mods);
    mod_list_free(&list);
    sim_close(sim);
    if (!karst_world_close(world, &error) && status == EXIT_SUCCESS)
        return report_failure("the latest changes are lost: %s", error.message);
    if (status == EXIT_SUCCESS)
        log_line("saved and stopped");
    return status;
}
