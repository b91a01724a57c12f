// The dedicated server as a child process, with clients over TLS on loopback, beside Minetest's.
#include "base/coords.h"
#include "bots.h"
#include "minetest_bots.h"
#include "net/websocket.h"
#include "process.h"
#include "remote/remote.h"

#include <cJSON.h>
#include <math.h>
#include <time.h>

enum { PAIRED_SECONDS = 40, WARM_UP_SECONDS = 2, UNPAIRED_SECONDS = 20 };
enum { CHUNKS_EAST = 200, CHUNKS_SOUTH = 125, CHUNKS_UP = 4 };
enum { JOIN_TIMEOUT_SECONDS = 120 };

typedef struct server_process {
    process process;
    bench_text url; // of a builder's invite
    invite invite;
} server_process;

static bench_text get_world_path(void) { return bench_get_path("server.karst"); }

static bool start_server(server_process *server, bool has_one_core) {
    const bench_text path = get_world_path(), state_directory = bench_get_path("state");
    bench_remove_tree(state_directory.text);
    char line[4 * INVITE_URL_SIZE];
    const char *const arguments[] = {
        "taskset",  "-c",          "0",       KARST_SERVER_PROGRAM, path.text,
        "--listen", "127.0.0.1:0", "--state", state_directory.text, "--json",
        nullptr};
    if (!process_start(&server->process, arguments + (has_one_core ? 0 : 3)) ||
        !fgets(line, sizeof line, server->process.output))
        return bench_fail("karst-server did not start");
    cJSON *fields = cJSON_Parse(line);
    const char *url = cJSON_GetStringValue(
        cJSON_GetObjectItem(cJSON_GetObjectItem(fields, "invites"), "builder"));
    const bool ok = url && invite_parse(url, &server->invite, nullptr);
    server->url = bench_format("%s", ok ? url : "");
    cJSON_Delete(fields);
    return ok || bench_fail("karst-server printed no builder invite");
}

// On all its threads, in user and kernel mode.
static double get_server_cpu_seconds(const process *server) {
    clockid_t clock;
    struct timespec now;
    return clock_getcpuclockid(server->id, &clock) || clock_gettime(clock, &now)
               ? NAN
               : (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static double get_stored_value(void *context) { return *(const double *)context; }

// One run yields several rows, so each is measured before it is added.
static void add_row(const char *subject, const char *quantity, bench_unit unit, double value) {
    bench_measure((bench_row){.title = bench_format("%s: %s", subject, quantity).text,
                              .karst = {"Karst", get_stored_value, &value},
                              .unit = unit,
                              .rounds = 1});
}

static void add_paired_row(const char *subject, const char *quantity, bench_unit unit,
                           double target, double karst_value, double minetest_value) {
    bench_measure((bench_row){bench_format("%s: %s", subject, quantity).text,
                              {"Karst", get_stored_value, &karst_value},
                              {"Minetest", get_stored_value, &minetest_value},
                              target,
                              unit,
                              .rounds = 1});
}

// ---- Bots ----

typedef struct tick_counts {
    double total, late;
} tick_counts;

// `query` runs beside the bots, which must not pause.
static bool start_status_query(process *query, const server_process *server) {
    return process_start(query, (const char *[]){KARST_PROGRAM, "admin", server->url.text, "status",
                                                 "--json", nullptr});
}

// The counts are NAN if the query failed.
static tick_counts finish_status_query(process *query) {
    char line[1024];
    cJSON *fields =
        query->id && fgets(line, sizeof line, query->output) ? cJSON_Parse(line) : nullptr;
    const tick_counts counts = {cJSON_GetNumberValue(cJSON_GetObjectItem(fields, "ticks")),
                                cJSON_GetNumberValue(cJSON_GetObjectItem(fields, "late_ticks"))};
    cJSON_Delete(fields);
    process_finish(query);
    return counts;
}

typedef struct load_stats {
    bots_stats bots;
    double cpu_seconds, peak_bytes;
    double on_time_fraction; // of the ticks
} load_stats;

static double get_cpu_rate(const load_stats *stats) {
    return stats->cpu_seconds / stats->bots.seconds;
}

static double get_byte_rate(const load_stats *stats) {
    return stats->bots.received_bytes / stats->bots.seconds;
}

// Checks that at least `min_accepted_fraction` of the edits had their effect.
static bool finish_load(const char *name, process_usage usage, bool ok,
                        double min_accepted_fraction, load_stats *stats) {
    stats->peak_bytes = usage.peak_bytes;
    if (!ok || isnan(usage.cpu_seconds))
        return bench_fail("the run of %s failed", name);
    return stats->bots.rejected_count <= (1 - min_accepted_fraction) * stats->bots.edit_count ||
           bench_fail("%s rejected %d of %d edits", name, stats->bots.rejected_count,
                      stats->bots.edit_count);
}

static bool load_karst(bots_desc desc, double warm_up_seconds, double seconds, load_stats *stats) {
    server_process server = {};
    process first_query = {}, last_query = {};
    bool ok = process_create_world(get_world_path().text, "mixed") &&
              start_server(&server, desc.count >= 1000);
    desc.invite = server.invite;
    bots *bots = ok ? bots_open(&desc) : nullptr;
    ok = bots && bots_run(bots, warm_up_seconds, &stats->bots) &&
         start_status_query(&first_query, &server);
    const double initial_cpu_seconds = get_server_cpu_seconds(&server.process);
    ok = ok && bots_run(bots, seconds, &stats->bots);
    stats->cpu_seconds = get_server_cpu_seconds(&server.process) - initial_cpu_seconds;
    ok = ok && start_status_query(&last_query, &server);
    const tick_counts first = finish_status_query(&first_query);
    const tick_counts last = finish_status_query(&last_query);
    stats->on_time_fraction = 1 - (last.late - first.late) / (last.total - first.total);
    bots_close(bots);
    return finish_load("karst-server", process_stop(&server.process), ok, 0.5, stats);
}

static bool load_minetest(int bot_count, load_stats *stats) {
    process server;
    minetest_bots *bots =
        minetest_bots_start_server(&server) ? minetest_bots_open(bot_count) : nullptr;
    const double initial_cpu_seconds = get_server_cpu_seconds(&server);
    const bool ok = bots && minetest_bots_run(bots, PAIRED_SECONDS, &stats->bots);
    stats->cpu_seconds = get_server_cpu_seconds(&server) - initial_cpu_seconds;
    minetest_bots_close(bots);
    int accepted_count;
    const process_usage usage = minetest_bots_stop_server(&server, &accepted_count);
    stats->bots.rejected_count = stats->bots.edit_count - accepted_count;
    // It ignores an edit where it has not generated the map yet, which is common under overload.
    return finish_load("Minetest", usage, ok, 0.05, stats);
}

static void add_latency_rows(const char *subject, const load_stats *stats) {
    add_row(subject, "99% of acks, wall", BENCH_WALL_SECONDS, stats->bots.ack_seconds);
    add_row(subject, "ticks on time", BENCH_FRACTION, stats->on_time_fraction);
}

static bool compare_bots(karst_world *world, int count, double cpu_target, double byte_target) {
    load_stats karst = {}, minetest = {};
    if (!load_karst((bots_desc){.count = count, .world = world}, 0, PAIRED_SECONDS, &karst) ||
        !load_minetest(count, &minetest))
        return false;
    const bench_text subject = bench_format("%d bots", count);
    add_paired_row(subject.text, "CPU a second", BENCH_CPU_SECONDS, cpu_target,
                   get_cpu_rate(&karst), get_cpu_rate(&minetest));
    add_paired_row(subject.text, "bytes a second to each", BENCH_BYTES, byte_target,
                   get_byte_rate(&karst), get_byte_rate(&minetest));
    add_paired_row(subject.text, "peak memory", BENCH_BYTES, 0, karst.peak_bytes,
                   minetest.peak_bytes);
    add_latency_rows(subject.text, &karst);
    return true;
}

static bool measure_bots(const char *subject, bots_desc desc) {
    load_stats stats = {};
    if (!load_karst(desc, WARM_UP_SECONDS, UNPAIRED_SECONDS, &stats))
        return false;
    add_row(subject, "CPU a second", BENCH_CPU_SECONDS, get_cpu_rate(&stats));
    add_row(subject, "bytes a second to each", BENCH_BYTES, get_byte_rate(&stats));
    add_row(subject, "peak memory", BENCH_BYTES, stats.peak_bytes);
    add_latency_rows(subject, &stats);
    return true;
}

// ---- Joining ----

typedef struct join_stats {
    double ready_seconds, seconds, received_bytes;
} join_stats;

// Joins as a game does, and waits until it has every edit in its view.
static bool join_server(const invite *invite, join_stats *stats) {
    remote_desc desc = {.connect = websocket_connect,
                        .invite = *invite,
                        .name = "player",
                        .view.distance = 4096,
                        .world.workers = KARST_NO_WORKERS};
    remote *remote;
    karst_error error;
    const double started_at = get_monotonic_seconds();
    if (!identity_generate(&desc.identity, &error) ||
        !websocket_open_client(&desc.transport, &error) || !remote_open(&remote, &desc, &error))
        return bench_fail("%s", error.message);
    remote_info info = {};
    bool is_complete = false;
    *stats = (join_stats){};
    while (!is_complete && info.state != REMOTE_CLOSED && stats->seconds < JOIN_TIMEOUT_SECONDS) {
        remote_poll(remote, 0.005);
        stats->seconds = get_monotonic_seconds() - started_at;
        if (info.state == REMOTE_JOINING)
            stats->ready_seconds = stats->seconds;
        info = remote_describe(remote);
        is_complete = info.state == REMOTE_READY && info.is_synchronized;
    }
    stats->received_bytes = (double)info.received_bytes;
    remote_close(remote);
    return is_complete ||
           bench_fail("joining failed: %s", info.error.status ? info.error.message : "timed out");
}

static bool measure_join(join_stats *stats) {
    server_process server = {};
    const bool ok = start_server(&server, false) && join_server(&server.invite, stats);
    return !isnan(process_stop(&server.process).cpu_seconds) && ok;
}

static bool measure_minetest_join(double *received_bytes) {
    process server;
    minetest_bots *bot = minetest_bots_start_server(&server) ? minetest_bots_open(1) : nullptr;
    const bool ok = bot && minetest_bots_wait_for_view(bot, received_bytes);
    minetest_bots_close(bot);
    return !isnan(process_stop(&server).cpu_seconds) && ok;
}

// Each edit fills one line of cells through a row of chunks.
static bool create_edited_world(void) {
    const bench_text path = get_world_path();
    karst_world *world;
    karst_block brick;
    karst_error error;
    if (!process_create_world(path.text, "flat"))
        return false;
    if (!karst_world_open(&world, &(karst_world_desc){.path = path.text}, &error))
        return bench_fail("%s", error.message);
    bool ok = karst_block_find(world, "brick", &brick, &error);
    for (int row = 0; ok && row < CHUNKS_SOUTH * CHUNKS_UP; row++) {
        const int3 chunk = {-CHUNKS_EAST / 2, row % CHUNKS_UP, row / CHUNKS_UP - CHUNKS_SOUTH / 2};
        const int3 low = int3_add(get_chunk_origin(chunk), (int3){0, 5, 5});
        ok = karst_fill(world, (karst_box){low, {-low.x - 1, low.y, low.z}}, brick, &error);
    }
    return (karst_world_close(world, &error) && ok) || bench_fail("%s", error.message);
}

static bool measure_joins(void) {
    join_stats stats = {};
    double minetest_bytes = NAN;
    if (!process_create_world(get_world_path().text, "mixed") || !measure_join(&stats) ||
        !measure_minetest_join(&minetest_bytes))
        return false;
    add_paired_row("Join unedited terrain", "bytes", BENCH_BYTES, 10, stats.received_bytes,
                   minetest_bytes);
    if (!create_edited_world() || !measure_join(&stats))
        return false;
    const char *subject = "Join 100,000 edited chunks";
    add_row(subject, "until playing, wall", BENCH_WALL_SECONDS, stats.ready_seconds);
    add_row(subject, "whole view, wall", BENCH_WALL_SECONDS, stats.seconds);
    add_row(subject, "whole view, bytes", BENCH_BYTES, stats.received_bytes);
    return true;
}

bool server_bench(void) {
    const karst_world_desc desc = {.mode = KARST_OPEN_IN_MEMORY,
                                   .seed = bench_get_seed(),
                                   .terrain = "mixed",
                                   .workers = KARST_NO_WORKERS};
    karst_world *world;
    karst_error error;
    if (!karst_world_open(&world, &desc, &error))
        return bench_fail("%s", error.message);
    bool ok = compare_bots(world, 25, 25, 0);
    ok &= compare_bots(world, 100, 15, 10);
    ok &= measure_bots(
        "A crowd of 200 bots",
        (bots_desc){.count = 200, .world = world, .radius = 16, .walks_in_circles = true});
    ok &= measure_bots("1,000 bots, on one core",
                       (bots_desc){.count = 1000, .world = world, .radius = 2000});
    ok &= karst_world_close(world, nullptr);
    return measure_joins() && ok;
}
