// The benchmark flight: a fixed camera path over forest through the real main loop, with every
// frame timed.
#pragma once

#include "ui/application.h"

enum { FLIGHT_SEED = 7, FLIGHT_SECONDS = 10 };

typedef enum flight_phase {
    PHASE_HOVERING,
    PHASE_SCULPTING,
    PHASE_FLYING,
    PHASE_COUNT
} flight_phase;

typedef enum frame_metric {
    METRIC_WALL_TIME,        // this and the next two are in milliseconds
    METRIC_CPU_TIME,         // of all threads, including a software renderer's
    METRIC_MAIN_THREAD_TIME, // CPU time of the main thread, outside the graphics driver
    METRIC_TRIANGLES,
    METRIC_DRAW_CALLS,
    METRIC_COUNT,
} frame_metric;

// In chronological order.
typedef enum milestone {
    MILESTONE_TERRAIN, // the first terrain is drawn
    MILESTONE_COVERED, // the whole view has a mesh at some level of detail
    MILESTONE_REFINED,
    MILESTONE_COUNT,
} milestone;

typedef struct percentiles {
    double p50, p90, p99, max;
} percentiles;

typedef struct phase_results {
    size_t frame_count;
    size_t uncovered_frame_count; // frames in which part of the view had no mesh
    percentiles metrics[METRIC_COUNT];
} phase_results;

typedef struct flight_results {
    double milestones[MILESTONE_COUNT]; // in seconds since `launch_time`
    phase_results phases[PHASE_COUNT];
} flight_results;

// `app` must have just opened a new world with FLIGHT_SEED, and `launch_time` is from the monotonic
// clock. Fails on an error toast or a stop request.
bool flight_run(application *app, double launch_time, double flying_seconds,
                flight_results *results, karst_error *error);
