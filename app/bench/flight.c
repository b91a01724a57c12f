#include "bench/flight.h"

#include "client/controller.h"
#include "common/point_math.h"
#include "common/stop.h"
#include "platform/clock.h"
#include "render/gl/driver_clock.h"
#include "render/memory.h"

static const double hovering_seconds = 2,
                    sculpting_seconds = 8; // maxima; scaled down for a short flight
static const double flying_speed = 100, brush_radius = 16;
static const double default_pitch = -15 * M_PI / 180, sculpting_pitch = -35 * M_PI / 180;

// The camera flies north from here. `heights` has its y at each second, which clears the terrain.
static const karst_point start_position = {3460, 68, -1318};
static const double heights[] = {68, 106, 131, 118, 102, 92, 74};
static const double last_height_second = 6;

typedef struct flight {
    application *app;
    flight_phase phase;
    double duration; // in seconds
    ARRAY(double) samples[METRIC_COUNT];
    size_t uncovered_frame_count;
} flight;

static void set_camera_pose(client *client, karst_point eye, double yaw, double pitch) {
    controller_teleport_player(
        client, point_add_scaled(eye, (karst_point){.y = -1}, client->controller.eye_height));
    client_send(client, &(command){COMMAND_LOOK, .look = {yaw, pitch}});
}

static void follow_flight_path(client *client, flight_phase phase, double seconds) {
    karst_point eye = start_position;
    if (phase == PHASE_FLYING) {
        double second = fmin(seconds, last_height_second);
        double below = heights[(int)floor(second)], above = heights[(int)ceil(second)];
        eye.y = below + (above - below) * fmod(second, 1);
        eye.z -= flying_speed * seconds;
    }
    bool sculpts = phase == PHASE_SCULPTING;
    set_camera_pose(client, eye, sculpts ? -0.5 * sin(seconds) : 0,
                    sculpts ? sculpting_pitch : default_pitch);
}

// The other button is released one frame before `button` is pressed, as with real input.
static void hold_brush(client *client, action button) {
    client->sculpt.radius = brush_radius;
    if (client->held[button == ACTION_PLACE ? ACTION_BREAK : ACTION_PLACE])
        client_release_all_actions(client);
    else if (!client->held[button])
        client_press_action(client, button);
}

static bool run_frame(application *app, karst_error *error) {
    application_run_frame(app);
    if (app->ui.toast.kind == TOAST_ERROR)
        return failure(error, KARST_ERROR_DATA, "%s", app->ui.toast.text);
    return (!app->ui.quitting && !stop_is_requested()) ||
           failure(error, KARST_ERROR_LIMIT, "stopped before the flight was over");
}

static bool is_covered(const session *session) {
    return karst_viewer_describe(session->viewer).covered;
}

// A fully loaded view reaches every milestone, even if it is too short to contain any terrain.
static bool has_reached(const session *session, milestone milestone) {
    return session_get_load_progress(session) == 1 ||
           (milestone == MILESTONE_TERRAIN && renderer_describe(session->renderer).triangles > 0) ||
           (milestone == MILESTONE_COVERED && is_covered(session));
}

static bool wait_for_milestones(application *app, double launch_time, double times[MILESTONE_COUNT],
                                karst_error *error) {
    for (milestone next = 0; next < MILESTONE_COUNT;) {
        if (!run_frame(app, error))
            return false;
        while (next < MILESTONE_COUNT && has_reached(app->ui.session, next))
            times[next++] = get_monotonic_seconds() - launch_time;
    }
    return true;
}

static void read_clocks(double milliseconds[METRIC_COUNT]) {
    milliseconds[METRIC_WALL_TIME] = 1000 * get_monotonic_seconds();
    milliseconds[METRIC_CPU_TIME] = 1000 * get_process_cpu_seconds();
    milliseconds[METRIC_MAIN_THREAD_TIME] =
        1000 * (get_thread_cpu_seconds() - driver_clock_get_seconds());
}

static bool time_frame(flight *flight, double seconds, karst_error *error) {
    const session *session = flight->app->ui.session;
    double before[METRIC_COUNT] = {0}, after[METRIC_COUNT];
    read_clocks(before);
    follow_flight_path(session->client, flight->phase, seconds);
    if (flight->phase == PHASE_SCULPTING)
        hold_brush(session->client, seconds < flight->duration / 2 ? ACTION_PLACE : ACTION_BREAK);
    if (!run_frame(flight->app, error))
        return false;
    read_clocks(after);

    renderer_stats stats = renderer_describe(session->renderer);
    after[METRIC_TRIANGLES] = (double)stats.triangles;
    after[METRIC_DRAW_CALLS] = (double)stats.draw_calls;
    flight->uncovered_frame_count += !is_covered(session);
    for (frame_metric metric = 0; metric < METRIC_COUNT; metric++) {
        size_t count = flight->samples[metric].count;
        if (!array_reserve(&flight->samples[metric], count + 1))
            return failure_of_memory(error);
        flight->samples[metric].items[count] = after[metric] - before[metric];
        flight->samples[metric].count++;
    }
    return true;
}

static int compare_doubles(const void *one, const void *other) {
    double first = *(const double *)one, second = *(const double *)other;
    return (first > second) - (first < second);
}

static percentiles compute_percentiles(double *values, size_t count) {
    qsort(values, count, sizeof *values, compare_doubles);
    return (percentiles){values[count / 2], values[count * 90 / 100], values[count * 99 / 100],
                         values[count - 1]};
}

static bool run_phase(application *app, flight_phase phase, double duration, phase_results *results,
                      karst_error *error) {
    flight flight = {app, phase, .duration = duration};
    // The frame that switches mode, and rasterizes the new HUD text, is not timed.
    client_release_all_actions(app->ui.session->client);
    client_set_mode(app->ui.session->client, phase == PHASE_SCULPTING ? MODE_SCULPT : MODE_BUILD);
    bool succeeded = run_frame(app, error);
    double start_time = get_monotonic_seconds();
    for (double seconds = 0; succeeded && (seconds < duration || !flight.samples[0].count);) {
        succeeded = time_frame(&flight, seconds, error);
        seconds = get_monotonic_seconds() - start_time;
    }

    results->frame_count = flight.samples[0].count;
    results->uncovered_frame_count = flight.uncovered_frame_count;
    for (frame_metric metric = 0; metric < METRIC_COUNT; metric++) {
        if (succeeded)
            results->metrics[metric] =
                compute_percentiles(flight.samples[metric].items, results->frame_count);
        array_free(&flight.samples[metric]);
    }
    return succeeded;
}

bool flight_run(application *app, double launch_time, double flying_seconds,
                flight_results *results, karst_error *error) {
    client *client = app->ui.session->client;
    client_send(client, &(command){COMMAND_SET_FLYING, .enabled = true});
    client_send(client, &(command){COMMAND_SET_CREATIVE, .enabled = true});
    client_send(client, &(command){COMMAND_STOP_CLOCK, .enabled = true});
    client_send(client, &(command){COMMAND_SET_TIME, .hour = 12});
    follow_flight_path(client, PHASE_HOVERING, 0);
    double fraction = fmin(flying_seconds / FLIGHT_SECONDS, 1);
    const double durations[PHASE_COUNT] = {hovering_seconds * fraction,
                                           sculpting_seconds * fraction, flying_seconds};
    driver_clock_start();
    bool succeeded = wait_for_milestones(app, launch_time, results->milestones, error);
    for (flight_phase phase = 0; succeeded && phase < PHASE_COUNT; phase++)
        succeeded = run_phase(app, phase, durations[phase], &results->phases[phase], error);
    return succeeded;
}
