// Benchmarks common calls on the default terrain: from C, from Lua, and as commands.
#include "base/coords.h"
#include "base/vector.h"
#include "process.h"

enum { READ_SIDE = 64, SET_SIDE = 40, RAYS = 4000, STEPS = 2000 };

typedef struct fixture {
    karst_world *world;
    karst_point start;
    karst_block blocks[2]; // alternate each round
    int round;
    // Makes call number `index` of `count`, and returns whether it had its effect. At least one
    // must.
    bool (*call)(struct fixture *fixture, int index);
    int count;
    karst_body body;
    karst_error error;

    process lua;
    const char *request;
} fixture;

// ---- From C. bench/calls.lua does the same. ----

static int3 get_nth_cell(const fixture *fixture, int3 from_start, int side, int index) {
    int3 offset = {index % side, index / side / side, index / side % side};
    return int3_add(int3_add(point_to_cell(fixture->start), from_start), offset);
}

static int3 get_read_cell(const fixture *fixture, int index) {
    return get_nth_cell(fixture, (int3){-READ_SIDE / 2, -READ_SIDE / 2, -READ_SIDE / 2}, READ_SIDE,
                        index);
}

static bool get_cell(fixture *fixture, int index) {
    karst_contents contents;
    return karst_get(fixture->world, get_read_cell(fixture, index), &contents, &fixture->error) &&
           !contents.block;
}

static bool get_light(fixture *fixture, int index) {
    karst_light light;
    return karst_get_light(fixture->world, get_read_cell(fixture, index), &light,
                           &fixture->error) &&
           light.sky == KARST_MAX_LIGHT;
}

static bool set_cell(fixture *fixture, int index) {
    const int3 cell = get_nth_cell(fixture, (int3){0, 300, 0}, SET_SIDE, index);
    const karst_block block = fixture->blocks[fixture->round % 2];
    karst_contents contents;
    return karst_set(fixture->world, cell, block, &fixture->error) && index == 0 &&
           karst_get(fixture->world, cell, &contents, &fixture->error) && contents.block == block;
}

static bool cast_ray(fixture *fixture, int index) {
    const karst_ray ray = {.from = point_add(fixture->start, (karst_point){0, 12, 0}),
                           .direction = {cos(index), -0.1 - index % 7 / 10.0, sin(index)}};
    karst_hit hit;
    return karst_raycast(fixture->world, &ray, &hit, &fixture->error) &&
           hit.kind != KARST_HIT_NOTHING;
}

static bool walk_body(fixture *fixture, int index) {
    const karst_controls controls = {.direction = {cos(index / 200.0), 0, sin(index / 200.0)}};
    if (index == 0)
        fixture->body = (karst_body){.feet = fixture->start};
    return karst_body_walk(fixture->world, &fixture->body, &controls, 1.0 / 60, &fixture->error) &&
           fixture->body.feet.x != fixture->start.x;
}

static double run_calls(void *context) {
    fixture *fixture = context;
    bool ok = false;
    double start = bench_get_cpu_seconds();
    for (int index = 0; index < fixture->count; index++)
        ok |= fixture->call(fixture, index);
    double seconds = bench_get_cpu_seconds() - start;
    fixture->round++;
    return ok && !fixture->error.status ? seconds / fixture->count : NAN;
}

// ---- From Lua, and from the command line ----

static double run_script(void *context) {
    fixture *fixture = context;
    long ok = 0;
    double seconds = process_request(&fixture->lua, fixture->request, &ok);
    return ok ? seconds : NAN;
}

static double run_new(void *unused) {
    (void)unused;
    bench_text path = bench_get_path("new.karst");
    bench_remove_tree(path.text);
    return process_run((const char *[]){KARST_PROGRAM, "new", path.text, nullptr}, nullptr)
        .cpu_seconds;
}

static double run_empty_script(void *unused) {
    (void)unused;
    bench_text path = bench_get_path("new.karst");
    return process_run((const char *[]){KARST_PROGRAM, "run", path.text, "-", nullptr}, nullptr)
        .cpu_seconds;
}

static void time_calls(fixture *fixture) {
    static const struct {
        const char *title, *request;
        bool (*call)(struct fixture *, int);
        int count;
    } rows[] = {
        {"Get a cell", "get", get_cell, READ_SIDE * READ_SIDE * READ_SIDE},
        {"Get a cell's light", "light", get_light, READ_SIDE * READ_SIDE * READ_SIDE},
        {"Set a cell", "set", set_cell, SET_SIDE * SET_SIDE * SET_SIDE},
        {"Cast a ray at the ground nearby", "ray", cast_ray, RAYS},
        {"Walk for a frame", "walk", walk_body, STEPS},
        {"Cast a ray at the horizon", "long_ray"},
        {"Fill 8^3", "fill 8"},
        {"Fill 256^3", "fill 256"},
        {"Undo a fill of 8^3", "undo 8"},
        {"Undo a fill of 256^3", "undo 256"},
        {"Copy 8^3", "copy 8"},
        {"Copy 256^3", "copy 256"},
        {"Paste 8^3", "paste 8"},
        {"Paste 256^3", "paste 256"},
        {"Let one source flow to rest", "water 1"},
        {"Let 64x64 sources flow to rest", "water 64"},
    };
    for (size_t row = 0; row < COUNT_OF(rows); row++) {
        fixture->request = rows[row].request;
        fixture->call = rows[row].call;
        fixture->count = rows[row].count;
        if (fixture->call)
            bench_measure_unpaired(bench_format("%s, from C", rows[row].title).text,
                                   (bench_side){"Karst", run_calls, fixture});
        bench_measure_unpaired(bench_format("%s, from Lua", rows[row].title).text,
                               (bench_side){"Karst", run_script, fixture});
    }
}

bool calls_bench(void) {
    bench_text c_world = bench_get_path("c.karst"), lua_world = bench_get_path("lua.karst");
    const char *script = KARST_BENCH_DIRECTORY "/calls.lua";
    const char *arguments[] = {KARST_PROGRAM, "run", lua_world.text, script, nullptr};
    fixture fixture = {0};
    karst_error *error = &fixture.error;
    if (karst_world_open(&fixture.world,
                         &(karst_world_desc){.path = c_world.text, .seed = bench_get_seed()},
                         error) &&
        karst_world_spawn(fixture.world, &fixture.start, error) &&
        karst_block_find(fixture.world, "stone", &fixture.blocks[0], error) &&
        karst_block_find(fixture.world, "brick", &fixture.blocks[1], error) &&
        process_create_world(lua_world.text, "mixed") && process_start(&fixture.lua, arguments))
        time_calls(&fixture);
    process_finish(&fixture.lua);
    karst_world_close(fixture.world, error);
    bench_measure_unpaired("karst new", (bench_side){"Karst", run_new, nullptr});
    bench_measure_unpaired("karst run, of an empty script",
                           (bench_side){"Karst", run_empty_script, nullptr});
    return !error->status || bench_fail("%s", error->message);
}
