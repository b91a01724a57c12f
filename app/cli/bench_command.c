// karst bench: times a scripted flight in a temporary world, and prints the results.
#include "bench/flight.h"
#include "cli/command.h"
#include "cli/fields.h"
#include "platform/clock.h"
#include "platform/directory.h"
#include "platform/path.h"
#include "platform/program/base_directories.h"
#include "platform/program/process_memory.h"

#include <cJSON.h>
#include <errno.h>

static const char *const phase_names[PHASE_COUNT] = {"hovering", "sculpting", "flying"};

typedef struct metric_label {
    const char *key, *title;
} metric_label;

static const metric_label metric_labels[METRIC_COUNT] = {
    [METRIC_WALL_TIME] = {"frame_ms", "frame, ms"},
    [METRIC_CPU_TIME] = {"cpu_ms", "CPU of all threads, ms"},
    [METRIC_MAIN_THREAD_TIME] = {"main_thread_ms", "main thread less driver, ms"},
    [METRIC_TRIANGLES] = {"triangles", "triangles"},
    [METRIC_DRAW_CALLS] = {"draw_calls", "draw calls"},
};

static const metric_label milestone_labels[MILESTONE_COUNT] = {
    [MILESTONE_TERRAIN] = {"seconds_to_terrain", "Terrain on screen"},
    [MILESTONE_COVERED] = {"seconds_to_covered_view", "View covered"},
    [MILESTONE_REFINED] = {"seconds_to_full_view", "View fully refined"},
};

typedef struct report {
    char renderer[128];
    const char *mesher;
    int width, height, view;
    double peak_mebibytes, world_mebibytes, mesh_mebibytes; // the last two are sampled at the end
    flight_results flight;
} report;

static void print_table(const report *report) {
    printf("%dx%d, view %d, %s mesher, on %s\n\n", report->width, report->height, report->view,
           report->mesher, report->renderer);
    for (milestone milestone = 0; milestone < MILESTONE_COUNT; milestone++)
        printf("%-20s %7.2f s\n", milestone_labels[milestone].title,
               report->flight.milestones[milestone]);
    printf("%-20s %7.0f MiB; at the end, %.0f of world and %.0f of meshes\n", "Peak memory",
           report->peak_mebibytes, report->world_mebibytes, report->mesh_mebibytes);
    for (flight_phase phase = 0; phase < PHASE_COUNT; phase++) {
        const phase_results *results = &report->flight.phases[phase];
        printf("\nWhile %-25s %9s %9s %9s %9s\n", phase_names[phase], "median", "90%", "99%",
               "most");
        for (frame_metric metric = 0; metric < METRIC_COUNT; metric++) {
            percentiles at = results->metrics[metric];
            int digits = metric < METRIC_TRIANGLES ? 2 : 0;
            printf("  %-29s %9.*f %9.*f %9.*f %9.*f\n", metric_labels[metric].title, digits, at.p50,
                   digits, at.p90, digits, at.p99, digits, at.max);
        }
        printf("  %zu frames, %zu of them with land missing\n", results->frame_count,
               results->uncovered_frame_count);
    }
}

static void add_number(cJSON *object, const char *key, double value) {
    cJSON_AddNumberToObject(object, key, round(value * 1000) / 1000);
}

static void add_phase(cJSON *object, const phase_results *results) {
    add_number(object, "frames", (double)results->frame_count);
    add_number(object, "frames_with_land_missing", (double)results->uncovered_frame_count);
    for (frame_metric metric = 0; metric < METRIC_COUNT; metric++) {
        cJSON *distribution = cJSON_AddObjectToObject(object, metric_labels[metric].key);
        add_number(distribution, "p50", results->metrics[metric].p50);
        add_number(distribution, "p90", results->metrics[metric].p90);
        add_number(distribution, "p99", results->metrics[metric].p99);
        add_number(distribution, "max", results->metrics[metric].max);
    }
}

static int print_report_as_json(const report *report) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "renderer", report->renderer);
    cJSON_AddStringToObject(object, "mesher", report->mesher);
    add_number(object, "width", report->width);
    add_number(object, "height", report->height);
    add_number(object, "view", report->view);
    for (milestone milestone = 0; milestone < MILESTONE_COUNT; milestone++)
        add_number(object, milestone_labels[milestone].key, report->flight.milestones[milestone]);
    add_number(object, "peak_memory_mib", report->peak_mebibytes);
    add_number(object, "world_memory_mib", report->world_mebibytes);
    add_number(object, "mesh_memory_mib", report->mesh_mebibytes);
    for (flight_phase phase = 0; phase < PHASE_COUNT; phase++)
        add_phase(cJSON_AddObjectToObject(object, phase_names[phase]),
                  &report->flight.phases[phase]);
    const int status = print_json(object);
    cJSON_Delete(object);
    return status;
}

static bool run_flight(const cli_options *options, const char *path, report *report,
                       karst_error *error) {
    double launch_time = get_monotonic_seconds();
    application_desc desc = make_application_desc(options);
    desc.world.path = path;
    desc.world.seed = FLIGHT_SEED;
    desc.window.needs_no_display = desc.unattended = true;
    desc.overrides[SETTING_VSYNC] = (setting_override){true, false};
    application *app;
    if (!application_open(&app, &desc, error))
        return false;
    bool succeeded =
        flight_run(app, launch_time, options->seconds > 0 ? options->seconds : FLIGHT_SECONDS,
                   &report->flight, error);

    report->peak_mebibytes = (double)get_peak_resident_bytes() / (1 << 20);
    report->world_mebibytes =
        (double)karst_world_describe(app->ui.session->world).memory_used / (1 << 20);
    report->mesh_mebibytes =
        (double)renderer_describe(app->ui.session->renderer).mesh_bytes / (1 << 20);
    SDL_strlcpy(report->renderer, (const char *)glGetString(GL_RENDERER), sizeof report->renderer);
    report->width = app->ui.painter.pixel_width;
    report->height = app->ui.painter.pixel_height;
    report->mesher = session_get_mesher_name(app->ui.session);
    report->view = app->ui.session->view;
    return application_close(app, succeeded ? error : nullptr) && succeeded;
}

int run_bench_command(const cli_options *options) {
    char directory[PATH_SIZE], path[PATH_SIZE + 16];
    if (!create_temporary_directory("karst-", directory))
        return report_failure("cannot create a directory in %s: %s", get_temporary_directory(),
                              strerror(errno));
    snprintf(path, sizeof path, "%s/bench.karst", directory);

    report report = {0};
    karst_error error;
    bool succeeded = run_flight(options, path, &report, &error);
    remove(path);
    directory_remove(directory);
    if (!succeeded &&
        error.status == KARST_ERROR_CANCELLED) // by a signal, while the world was opening
        return report_failure("stopped before the flight began");
    if (!succeeded)
        return report_error(&error);
    if (option_is_set(options, OPTION_JSON))
        return print_report_as_json(&report);
    print_table(&report);
    return EXIT_SUCCESS;
}
