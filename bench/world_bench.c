// Benchmarks edits with relighting, through the public API and with no workers, against Minetest.
#include "base/coords.h"
#include "minetest.h"

enum { EDITS_PER_ROUND = 8 };

typedef struct fixture {
    bench_text path;
    const char *terrain;
    karst_world *world;
    karst_viewer *viewer;
    karst_error error; // of the first call that failed

    // An edit and its inverse, which alternate. `timed` is the index of the measured one.
    karst_brush brushes[2];
    karst_block blocks[2];
    karst_cell cell;
    int timed;
    bool lit[2]; // whether there is light under `cell` after each

    process minetest;
    const char *request; // the equivalent Minetest request
} fixture;

static bool is_ok(const fixture *fixture) { return fixture->error.status == KARST_OK; }

static void check_condition(fixture *fixture, bool condition, const char *message) {
    if (!condition && is_ok(fixture)) {
        fixture->error.status = KARST_ERROR_DATA;
        snprintf(fixture->error.message, sizeof fixture->error.message, "%s", message);
    }
}

static bool open_world(fixture *fixture) {
    const karst_world_desc desc = {.path = fixture->path.text,
                                   .mode = KARST_OPEN_NEW,
                                   .seed = bench_get_seed(),
                                   .terrain = fixture->terrain,
                                   .workers = KARST_NO_WORKERS};
    return is_ok(fixture) && karst_world_open(&fixture->world, &desc, &fixture->error);
}

static void close_world(fixture *fixture) {
    karst_world_close(fixture->world, &fixture->error);
    fixture->world = nullptr;
    fixture->viewer = nullptr;
    remove(fixture->path.text);
}

static karst_block find_block(fixture *fixture, const char *name) {
    karst_block block = KARST_AIR;
    karst_block_find(fixture->world, name, &block, &fixture->error);
    return block;
}

// With a viewer, waits for the meshes. Otherwise reads light in each chunk of `lit`, because
// lighting is computed lazily.
static void wait_for_result(fixture *fixture, karst_box lit) {
    if (!fixture->viewer) {
        const karst_box chunks = box_to_chunks(lit);
        FOR_BOX (chunk, chunks)
            karst_get_light(fixture->world, get_chunk_origin(chunk), &(karst_light){0},
                            &fixture->error);
        return;
    }
    int meshes = 0;
    do {
        karst_world_wait(fixture->world, &fixture->error);
        for (karst_mesh_event event; karst_viewer_next_mesh(fixture->viewer, &event);)
            meshes++;
    } while (is_ok(fixture) && karst_viewer_describe(fixture->viewer).waiting);
    check_condition(fixture, meshes > 0, "no mesh arrived");
}

static void open_viewer(fixture *fixture, karst_point at) {
    if (karst_viewer_open(&fixture->viewer, fixture->world,
                          &(karst_viewer_desc){.at = at, .view = 96}, &fixture->error))
        wait_for_result(fixture, (karst_box){0});
}

static double time_edits(fixture *fixture, void (*edit)(struct fixture *, int edit_index)) {
    double seconds = 0;
    for (int iteration = 0; iteration < 2 * EDITS_PER_ROUND && is_ok(fixture); iteration++) {
        double start = bench_get_cpu_seconds();
        edit(fixture, iteration % 2);
        seconds += iteration % 2 == fixture->timed ? bench_get_cpu_seconds() - start : 0;
    }
    return seconds / EDITS_PER_ROUND;
}

static void apply_brush(fixture *fixture, int edit_index) {
    const karst_brush *brush = &fixture->brushes[edit_index];
    karst_cell middle = point_to_cell(brush->at);
    karst_sculpt(fixture->world, brush, &fixture->error);
    wait_for_result(fixture,
                    box_expand((karst_box){middle, middle}, (int)brush->radius + KARST_MAX_LIGHT));
    karst_contents contents = {0};
    karst_get(fixture->world, middle, &contents, &fixture->error);
    check_condition(
        fixture, (brush->on_blocks ? contents.block != KARST_AIR : contents.buried) == !edit_index,
        "a brush did nothing");
}

static void set_block(fixture *fixture, int edit_index) {
    karst_set(fixture->world, fixture->cell, fixture->blocks[edit_index], &fixture->error);
    karst_box lit = box_expand((karst_box){fixture->cell, fixture->cell}, KARST_MAX_LIGHT);
    wait_for_result(fixture, lit);
    karst_light light = {0};
    karst_get_light(fixture->world, int3_add(fixture->cell, (int3){0, -1, 0}), &light,
                    &fixture->error);
    check_condition(fixture, (light.sky || light.red) == fixture->lit[edit_index],
                    "the light is wrong");
}

static double run_brush_edits(void *fixture) { return time_edits(fixture, apply_brush); }
static double run_block_edits(void *fixture) { return time_edits(fixture, set_block); }

static double run_minetest(void *context) {
    fixture *fixture = context;
    bench_text request = bench_format("%s %s", fixture->request, fixture->timed ? "out" : "in");
    long success_count = 0;
    double seconds = process_request(&fixture->minetest, request.text, &success_count);
    return success_count == 2 * EDITS_PER_ROUND ? seconds : NAN;
}

// Minetest's server does no meshing, so rows that wait for meshes have no peer.
static void add_row(fixture *fixture, const char *title, double target, double (*run)(void *)) {
    bench_side karst = {"Karst", run, fixture};
    if (fixture->viewer)
        bench_measure_unpaired(title, karst);
    else
        bench_compare(title, target, karst, (bench_side){"Minetest", run_minetest, fixture});
}

static void time_brush(fixture *fixture, const char *title, karst_brush brush) {
    fixture->brushes[0] = fixture->brushes[1] = brush;
    fixture->brushes[1].mode = KARST_BRUSH_REMOVE;
    fixture->timed = 0;
    fixture->request = "sphere";
    add_row(fixture, title, 10, run_brush_edits);
}

static void time_brushes(fixture *fixture) {
    fixture->terrain = "mixed";
    karst_point feet;
    if (open_world(fixture) && karst_world_spawn(fixture->world, &feet, &fixture->error)) {
        time_brush(fixture, "Fill a radius-32 sphere, and light",
                   (karst_brush){.at = feet,
                                 .radius = 32,
                                 .on_blocks = true,
                                 .block = find_block(fixture, "stone")});
        open_viewer(fixture, feet);
        time_brush(fixture, "Radius-16 brush step, to meshes",
                   (karst_brush){.at = feet, .radius = 16});
    }
    close_world(fixture);
}

// Times placing and removing block `name`, which lights the room if `emits_light`, or else shades
// it.
static void time_block(fixture *fixture, const char *title[2], karst_cell cell, const char *name,
                       bool emits_light) {
    fixture->cell = cell;
    fixture->blocks[0] = find_block(fixture, name);
    fixture->blocks[1] = KARST_AIR;
    fixture->request = emits_light ? "torch" : "skylight";
    fixture->lit[0] = emits_light;
    fixture->lit[1] = !emits_light;
    for (fixture->timed = 0; fixture->timed < 2; fixture->timed++)
        add_row(fixture, title[fixture->timed], 2, run_block_edits);
}

// Times light updates in a room under flat terrain that spans chunk boundaries.
static void time_room(fixture *fixture) {
    const karst_cell torch = {8, -6, 8}, skylight = {8, -1, 8};
    fixture->terrain = "flat";
    if (open_world(fixture) && karst_fill(fixture->world, (karst_box){{-7, -10, -7}, {23, -2, 23}},
                                          KARST_AIR, &fixture->error)) {
        time_block(fixture,
                   (const char *[]){"Place a torch, and light", "Remove a torch, and light"}, torch,
                   "torch", true);
        time_block(fixture,
                   (const char *[]){"Close a skylight, and light", "Open a skylight, and light"},
                   skylight, "stone", false);
        karst_set(fixture->world, skylight, fixture->blocks[0], &fixture->error);
        open_viewer(fixture, (karst_point){8, -8, 8});
        time_block(fixture,
                   (const char *[]){"Place a torch, to meshes", "Remove a torch, to meshes"}, torch,
                   "torch", true);
    }
    close_world(fixture);
}

bool world_bench(void) {
    fixture fixture = {.path = bench_get_path("bench.karst")};
    if (!minetest_start(&fixture.minetest, &(minetest_desc){.mod = "minetest_server.lua"}))
        return false;
    time_brushes(&fixture);
    time_room(&fixture);
    process_finish(&fixture.minetest);
    return is_ok(&fixture) || bench_fail("%s", fixture.error.message);
}
