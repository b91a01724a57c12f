// The box and selection tools on generated terrain, with a house that is half buried.
#include "bench.h"
#include "common/cells.h"

#include <math.h>

enum { SMALL_SIDE = 12, LARGE_SIDE = 128, ROUNDS = 3 };

typedef struct region_run {
    karst_world *world;
    karst_box house;
    karst_cell beside; // the offset to a free site
    karst_block block;
    karst_clip *clip; // of the house
    const struct region_tool *tool;
} region_run;

typedef struct region_tool {
    const char *title;
    bool (*run)(const region_run *run, karst_error *error);
    bool is_edit;
} region_tool;

static karst_box get_site(const region_run *run) {
    karst_box site = run->house;
    site.low.x += run->beside.x;
    site.high.x += run->beside.x;
    return site;
}

static bool fill_site(const region_run *run, karst_error *error) {
    return karst_fill_carved(run->world, get_site(run), run->block, error);
}

static bool hollow_site(const region_run *run, karst_error *error) {
    return karst_hollow_carved(run->world, get_site(run), error);
}

static bool copy_house(const region_run *run, karst_error *error) {
    karst_clip *clip = nullptr;
    const bool ok = karst_copy_region(
        run->world, &(karst_region){run->house, .layer = KARST_REGION_AUTO}, &clip, error);
    karst_clip_free(clip);
    return ok;
}

static bool paste_house(const region_run *run, karst_foundation foundation, karst_error *error) {
    karst_paste_desc paste = {run->clip, .at = get_site(run).low};
    paste.at.y += foundation ? 8 : 0;
    return karst_paste_fitted(run->world, &paste, (karst_fitting){true, foundation}, error);
}

static bool paste_carved(const region_run *run, karst_error *error) {
    return paste_house(run, KARST_FOUNDATION_NONE, error);
}

static bool paste_on_foundation(const region_run *run, karst_error *error) {
    return paste_house(run, KARST_FOUNDATION_GROUND, error);
}

static bool select_house(const region_run *run, karst_error *error) {
    karst_selection *selection = nullptr;
    const bool ok = karst_select_connected(
        run->world, &(karst_connected_desc){.cell = run->house.low}, &selection, error);
    karst_selection_free(selection);
    return ok;
}

static bool move_house(const region_run *run, karst_error *error) {
    const karst_move_desc move = {
        {run->house, .layer = KARST_REGION_AUTO}, {3, 1, 2}, .carve = true};
    return karst_move(run->world, &move, error);
}

static bool stack_house(const region_run *run, karst_error *error) {
    const karst_move_desc stack = {
        {run->house, .layer = KARST_REGION_AUTO}, run->beside, .carve = true};
    return karst_stack(run->world, &stack, 3, error);
}

static bool convert_to_ground(const region_run *run, karst_error *error) {
    return karst_convert(run->world, &(karst_region){run->house, .layer = KARST_REGION_BLOCKS},
                         error);
}

static bool convert_to_blocks(const region_run *run, karst_error *error) {
    return karst_convert(run->world, &(karst_region){get_site(run), .layer = KARST_REGION_GROUND},
                         error);
}

static const region_tool tools[] = {
    {"Carved fill", fill_site, true},
    {"Carved hollow", hollow_site, true},
    {"Copy a structure", copy_house, false},
    {"Carved paste", paste_carved, true},
    {"Paste on raised ground", paste_on_foundation, true},
    {"Select connected", select_house, false},
    {"Move", move_house, true},
    {"Stack 3 copies", stack_house, true},
    {"Blocks to ground", convert_to_ground, true},
    {"Ground to blocks", convert_to_blocks, true},
};

static double time_tool(void *context) {
    const region_run *run = context;
    karst_error error;
    bool ok = karst_world_save(run->world, &error); // so that no write is pending
    const double start = bench_get_cpu_seconds();
    ok = ok && run->tool->run(run, &error);
    const double seconds = bench_get_cpu_seconds() - start;
    ok = ok && (!run->tool->is_edit || karst_undo(run->world, nullptr, &error));
    return ok || bench_fail("%s", error.message) ? seconds : NAN;
}

static bool measure_tools(karst_world *world, int side, karst_error *error) {
    region_run run = {world, .beside.x = side + 2};
    karst_point spawn;
    if (!karst_world_spawn(world, &spawn, error) ||
        !karst_block_find(world, "planks", &run.block, error))
        return false;
    const karst_cell ground = cell_from_point(spawn);
    run.house.low = (karst_cell){ground.x, ground.y - side / 4, ground.z};
    run.house.high =
        (karst_cell){ground.x + side - 1, ground.y + side / 4 - 1, ground.z + side - 1};
    if (!karst_fill_carved(world, run.house, run.block, error) ||
        !karst_hollow_carved(world, run.house, error) ||
        !karst_copy_region(world, &(karst_region){run.house, .layer = KARST_REGION_AUTO}, &run.clip,
                           error))
        return false;
    for (run.tool = tools; run.tool < tools + sizeof tools / sizeof *tools; run.tool++)
        bench_measure((bench_row){bench_format("%s, %d cells wide", run.tool->title, side).text,
                                  {"Karst", time_tool, &run},
                                  .rounds = ROUNDS});
    karst_clip_free(run.clip);
    return true;
}

bool regions_bench(void) {
    const bench_text path = bench_get_path("regions.karst");
    const karst_world_desc desc = {.path = path.text,
                                   .mode = KARST_OPEN_NEW,
                                   .seed = bench_get_seed(),
                                   .terrain = "smooth",
                                   .workers = KARST_NO_WORKERS};
    karst_world *world = nullptr;
    karst_error error;
    const bool ok = karst_world_open(&world, &desc, &error) &&
                    measure_tools(world, SMALL_SIDE, &error) &&
                    measure_tools(world, LARGE_SIDE, &error);
    return (karst_world_close(world, ok ? &error : nullptr) && ok) ||
           bench_fail("%s", error.message);
}
