// Compares a world with a reference model through random edits, undos, viewer moves, evictions and
// reopenings. The model is an array that follows karst.h and shares no code with the engine.
// KARST_MODEL_SEEDS=N runs N seeds.
#include "support/world_file.h"

#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 40, HEIGHT = 20, SITE_COUNT = 2, ACTION_COUNT = 250, MAX_BOX_SIDE = 14, VIEW = 32 };

// The first site spans eight chunks. The second is one column map period away, so their slots
// collide.
static const int3 site_origins[SITE_COUNT] = {{-20, -10, -20}, {4096 - 20, -10, -20}};
static const karst_box site_cells = {{0, 0, 0}, {WIDTH - 1, HEIGHT - 1, WIDTH - 1}};

// Cubes come first. The stairs are in clockwise order.
enum { AIR, STONE, DIRT, GRASS, LAST_CUBE = 6, WATER, TORCH, FIRST_STAIRS = 10, BLOCK_COUNT = 14 };
static const char *const block_names[BLOCK_COUNT] = {"air",
                                                     "stone",
                                                     "dirt",
                                                     "grass",
                                                     "glass",
                                                     "lamp_red",
                                                     "#3050c0",
                                                     "water",
                                                     "torch",
                                                     "stone_slab",
                                                     "stone_stairs[facing=north]",
                                                     "stone_stairs[facing=east]",
                                                     "stone_stairs[facing=south]",
                                                     "stone_stairs[facing=west]"};

typedef struct model_cell {
    uint8_t block;
    bool wet, buried;
    karst_material material;
    char label; // the text of its metadata, or 0
} model_cell;

typedef struct model_world {
    model_cell cells[SITE_COUNT][HEIGHT][WIDTH][WIDTH];
} model_world;

typedef struct test_run {
    temp_dir *directory;
    uint64_t seed;
    random_stream random;
    karst_world *world;
    karst_block ids[BLOCK_COUNT];
    mesh_tracker tracker;
    bool has_tight_budget; // too small for any view, so that edits are streamed
    bool forces_tight_budget;
    int site; // the target of the next edit
    int eviction_count;

    model_world model;
    model_world *steps[ACTION_COUNT + 1]; // the model after each step that undo and redo can reach
    int step, last_step;
} test_run;

static int pick_int(test_run *run, int low, int high) {
    return random_next_int(&run->random, low, high);
}

static model_cell *get_model_cell(test_run *run, int3 at) {
    return &run->model.cells[run->site][at.y][at.z][at.x];
}

static int3 convert_cell_to_world(const test_run *run, int3 at) {
    return int3_add(site_origins[run->site], at);
}

static karst_box convert_box_to_world(const test_run *run, karst_box box) {
    return (karst_box){convert_cell_to_world(run, box.low), convert_cell_to_world(run, box.high)};
}

static int3 pick_cell(test_run *run, karst_box within) {
    int x = pick_int(run, within.low.x, within.high.x),
        y = pick_int(run, within.low.y, within.high.y);
    return (int3){x, y, pick_int(run, within.low.z, within.high.z)};
}

static karst_box pick_box(test_run *run) {
    int3 corner = pick_cell(run, site_cells);
    karst_box neighbourhood_box = box_expand((karst_box){corner, corner}, MAX_BOX_SIDE - 1);
    return box_normalize(
        (karst_box){corner, pick_cell(run, box_intersect(neighbourhood_box, site_cells))});
}

// ---- Reference model ----

static bool is_cube(int block) { return block != AIR && block <= LAST_CUBE; }
static int get_reported_block(model_cell cell) {
    return cell.block == AIR && cell.wet ? WATER : cell.block;
}

// All the stairs are one type.
static void assign_block(model_cell *cell, int block) {
    if (min_int(block, FIRST_STAIRS) != min_int(cell->block, FIRST_STAIRS))
        cell->label = 0;
    cell->block = (uint8_t)block;
}

static void set_model_block(model_cell *cell, int block) {
    if (block == WATER) {
        assign_block(cell, is_cube(cell->block) ? AIR : cell->block);
        cell->wet = !cell->buried;
    } else {
        assign_block(cell, block);
        cell->wet &= block > LAST_CUBE;
    }
}

static void assert_box_matches(test_run *run, karst_box box) {
    FOR_BOX (at, box) {
        model_cell expected = *get_model_cell(run, at);
        int3 cell = convert_cell_to_world(run, at);
        karst_contents actual = get_contents(run->world, cell);
        if (actual.block != run->ids[get_reported_block(expected)] ||
            actual.buried != expected.buried || actual.water != expected.wet * KARST_WATER_SOURCE ||
            (actual.buried && actual.material != expected.material))
            fail_msg(
                "seed %d: cell %d,%d,%d has %s, water %d, ground %d of %d; not %s, %d, %d of %d",
                (int)run->seed, cell.x, cell.y, cell.z, get_block_name(run->world, cell),
                actual.water, actual.buried, actual.material,
                block_names[get_reported_block(expected)], expected.wet, expected.buried,
                expected.material);
        if (get_metadata_text(run->world, cell).text[0] != expected.label)
            fail_msg("seed %d: cell %d,%d,%d has label %d, not %d", (int)run->seed, cell.x, cell.y,
                     cell.z, get_metadata_text(run->world, cell).text[0], expected.label);
    }
}

static void assert_sites_match(test_run *run) {
    for (run->site = 0; run->site < SITE_COUNT; run->site++)
        assert_box_matches(run, site_cells);
}

// ---- Edits ----

static void set_random_cell(test_run *run) {
    int3 at = pick_cell(run, site_cells);
    int block = pick_int(run, 0, BLOCK_COUNT - 1);
    assert_ok(karst_set(run->world, convert_cell_to_world(run, at), run->ids[block], &error));
    set_model_block(get_model_cell(run, at), block);
}

static void fill_random_box(test_run *run) {
    karst_box box = pick_box(run);
    int block = pick_int(run, 0, BLOCK_COUNT - 1);
    assert_ok(karst_fill(run->world, convert_box_to_world(run, box), run->ids[block], &error));
    FOR_BOX (at, box)
        set_model_block(get_model_cell(run, at), block);
}

static void replace_in_random_box(test_run *run) {
    karst_box box = pick_box(run);
    int old = pick_int(run, AIR, WATER), block = pick_int(run, AIR, LAST_CUBE);
    assert_ok(karst_replace(run->world, convert_box_to_world(run, box), run->ids[old],
                            run->ids[block], &error));
    FOR_BOX (at, box)
        if (get_reported_block(*get_model_cell(run, at)) == old)
            set_model_block(get_model_cell(run, at), block);
}

static void clear_random_box(test_run *run) {
    karst_box box = pick_box(run);
    assert_ok(karst_clear(run->world, convert_box_to_world(run, box), &error));
    FOR_BOX (at, box)
        *get_model_cell(run, at) = (model_cell){0};
}

static void apply_brush_to_cell(model_cell *cell, const karst_brush *brush, int block) {
    bool adds = brush->mode == KARST_BRUSH_ADD, paints = brush->mode == KARST_BRUSH_PAINT;
    if (brush->on_blocks && (adds || (paints && cell->block != AIR))) {
        set_model_block(cell, block);
    } else if (brush->on_blocks) {
        assign_block(cell, AIR);
    } else {
        cell->material = paints || !cell->buried ? brush->material : cell->material;
        cell->buried = paints ? cell->buried : adds;
        cell->wet &= !cell->buried;
    }
}

static void sculpt_random_shape(test_run *run) {
    static const karst_brush_mode modes[] = {KARST_BRUSH_ADD, KARST_BRUSH_ADD, KARST_BRUSH_REMOVE,
                                             KARST_BRUSH_PAINT};
    // No cell's centre is near the surface of a sphere of this radius.
    int squared = pick_int(run, 0, 48), extent = (int)sqrt(squared),
        block = pick_int(run, 1, BLOCK_COUNT - 1);
    int3 centre = pick_cell(run, box_expand(site_cells, -extent));
    karst_brush brush = {.at = point_add(cell_to_point(convert_cell_to_world(run, centre)),
                                         (karst_point){.5, .5, .5}),
                         .radius = sqrt(squared + 0.5),
                         .block = run->ids[block]};
    brush.mode = modes[pick_int(run, 0, 3)];
    brush.shape = pick_int(run, 0, 1) ? KARST_BRUSH_SPHERE : KARST_BRUSH_BOX;
    brush.material = (karst_material)pick_int(run, 0, 4);
    brush.on_blocks = pick_int(run, 0, 3) == 0;
    sculpt_brush(run->world, brush);
    FOR_BOX (offset, box_expand((karst_box){0}, extent))
        if (brush.shape == KARST_BRUSH_BOX ||
            offset.x * offset.x + offset.y * offset.y + offset.z * offset.z <= squared)
            apply_brush_to_cell(get_model_cell(run, int3_add(centre, offset)), &brush, block);
}

// Copies from either site, and rotates by zero or one quarter turn.
static void paste_random_box(test_run *run) {
    static model_world before;
    before = run->model;
    int from = pick_int(run, 0, SITE_COUNT - 1), quarter_turns = pick_int(run, 0, 1);
    karst_box box = pick_box(run);
    int3 last = int3_subtract(box.high, box.low);
    int3 max_corner =
        int3_subtract(site_cells.high, quarter_turns ? (int3){last.z, last.y, last.x} : last);
    int3 corner = pick_cell(run, (karst_box){{0}, max_corner});

    karst_clip *clip, *rotated;
    karst_box source = {int3_add(site_origins[from], box.low),
                        int3_add(site_origins[from], box.high)};
    assert_ok(karst_copy(run->world, source, &clip, &error));
    assert_ok(
        karst_clip_turn(run->world, clip, quarter_turns, KARST_MIRROR_NONE, &rotated, &error));
    assert_ok(karst_paste(
        run->world, &(karst_paste_desc){.clip = rotated, .at = convert_cell_to_world(run, corner)},
        &error));
    karst_clip_free(clip);
    karst_clip_free(rotated);

    FOR_BOX (at, box) {
        model_cell cell = before.cells[from][at.y][at.z][at.x];
        if (cell.block >= FIRST_STAIRS)
            cell.block = (uint8_t)(FIRST_STAIRS + (cell.block - FIRST_STAIRS + quarter_turns) % 4);
        int3 offset = int3_subtract(at, box.low);
        *get_model_cell(run, int3_add(corner, quarter_turns
                                                  ? (int3){last.z - offset.z, offset.y, offset.x}
                                                  : offset)) = cell;
    }
}

static void add_step(test_run *run) {
    run->last_step = ++run->step;
    if (!run->steps[run->step])
        run->steps[run->step] = malloc(sizeof(model_world));
    *run->steps[run->step] = run->model;
}

static bool provides_support(model_cell cell) { return cell.block != AIR || cell.buried; }

// Iterates from the bottom up, so that a whole stack of torches is removed.
static void remove_unsupported_torches(test_run *run, const model_world *before) {
    FOR_BOX (at, site_cells)
        if (at.y > 0 && get_model_cell(run, at)->block == TORCH &&
            before->cells[run->site][at.y][at.z][at.x].block == TORCH &&
            provides_support(before->cells[run->site][at.y - 1][at.z][at.x]) &&
            !provides_support(*get_model_cell(run, (int3){at.x, at.y - 1, at.z})))
            assign_block(get_model_cell(run, at), AIR);
}

static void apply_random_edit(test_run *run) {
    static model_world before;
    before = run->model;
    static void (*const edits[])(test_run *) = {
        set_random_cell,  fill_random_box,     fill_random_box,     replace_in_random_box,
        clear_random_box, sculpt_random_shape, sculpt_random_shape, paste_random_box};
    edits[pick_int(run, 0, COUNT_OF(edits) - 1)](run);
    remove_unsupported_torches(run, &before);
}

// ---- Actions ----

static void run_edit(test_run *run) {
    apply_random_edit(run);
    add_step(run);
}

// The last edit always changes a cell, since a stroke that changes nothing is not an undo step.
static void run_stroke(test_run *run) {
    int3 at = pick_cell(run, site_cells);
    int other = get_model_cell(run, at)->block == STONE ? DIRT : STONE;
    karst_stroke_begin(run->world);
    for (int count = pick_int(run, 1, 4); count > 0; count--)
        apply_random_edit(run);
    set_cell(run->world, convert_cell_to_world(run, at), block_names[other]);
    set_model_block(get_model_cell(run, at), other);
    assert_ok(karst_stroke_end(run->world, &error));
    add_step(run);
}

// Labels some of the blocks in a box, and removes the labels of others, as one step.
static void run_labelling(test_run *run) {
    const karst_box box = pick_box(run);
    const int max_skip = (int)box_get_volume(box) / 12;
    const int old_step = run->step;
    int skip_count = 0;
    karst_stroke_begin(run->world);
    FOR_BOX (at, box) {
        model_cell *cell = get_model_cell(run, at);
        if (cell->block == AIR || skip_count-- > 0)
            continue;
        skip_count = pick_int(run, 0, max_skip);
        cell->label = (char)(cell->label ? 0 : pick_int(run, 'a', 'z'));
        set_metadata_text(run->world, convert_cell_to_world(run, at), (char[]){cell->label, 0});
        run->step = old_step;
        add_step(run);
    }
    assert_ok(karst_stroke_end(run->world, &error));
}

static void run_undo_or_redo(test_run *run) {
    bool is_undo = pick_int(run, 0, 1);
    for (int count = pick_int(run, 1, 5); count > 0; count--) {
        bool possible = is_undo ? run->step > 0 : run->step < run->last_step;
        assert_int_equal(is_undo ? undo_edit(run->world) : redo_edit(run->world), possible);
        run->step += possible ? (is_undo ? -1 : 1) : 0;
    }
    run->model = *run->steps[run->step];
}

static karst_point get_viewpoint(const test_run *run) {
    return cell_to_point(convert_cell_to_world(run, site_cells.high));
}

// Leaves jobs in flight, so that they overlap the next actions.
static void move_viewer(test_run *run) {
    karst_point at = point_add(get_viewpoint(run), (karst_point){pick_int(run, -60, 20), 0, 0});
    karst_viewer_move(run->tracker.viewer, at, (karst_point){1, 0, 0});
    for (int count = pick_int(run, 1, 3); count > 0; count--) {
        assert_ok(karst_world_update(run->world, &error));
        tracker_pop_events(&run->tracker);
    }
}

static void evict_site(test_run *run) {
    assert_ok(karst_world_save(run->world, &error));
    karst_viewer_move(run->tracker.viewer, (karst_point){0, 900, 0}, (karst_point){0});
    tracker_wait_until_loaded(&run->tracker);
    run->eviction_count += !karst_is_loaded(run->world, convert_box_to_world(run, site_cells));
}

static void assert_random_box_matches(test_run *run) { assert_box_matches(run, pick_box(run)); }

static void open_run_world(test_run *run) {
    // With the first budget every edit is streamed, and with the second those of several chunks.
    static const size_t budgets[] = {1, 1 << 20, 0, 0};
    const size_t budget = budgets[pick_int(run, 0, run->forces_tight_budget ? 1 : 3)];
    run->has_tight_budget = budget > 0;
    karst_world_desc desc = {.path = temp_dir_get_path(run->directory, "model.karst"),
                             .terrain = "flat",
                             .workers = pick_int(run, 0, 2) ? 2 : KARST_NO_WORKERS,
                             .memory_budget = budget};
    assert_ok(karst_world_open(&run->world, &desc, &error));
    // Ids are assigned in order of first use, which must not affect the saved data.
    for (int count = 0, block = pick_int(run, 0, BLOCK_COUNT); count < BLOCK_COUNT;
         count++, block++)
        run->ids[block % BLOCK_COUNT] = find_block(run->world, block_names[block % BLOCK_COUNT]);
    run->tracker = tracker_open(run->world, (karst_point){0}, VIEW);
}

static void close_run_world(test_run *run) {
    tracker_close(&run->tracker);
    close_world(run->world);
}

static void reopen_world(test_run *run) {
    close_run_world(run);
    open_run_world(run);
}

// Incrementally updated meshes must equal those of a new viewer.
static void assert_meshes_match(test_run *run) {
    if (run->has_tight_budget)
        return;
    evict_site(run);
    karst_viewer_move(run->tracker.viewer, get_viewpoint(run), (karst_point){0});
    tracker_wait_until_loaded(&run->tracker);
    run_stroke(run);
    mesh_tracker fresh = tracker_open(run->world, get_viewpoint(run), VIEW);
    tracker_wait_until_loaded(&fresh);
    tracker_wait_until_loaded(&run->tracker);
    assert_int_equal(tracker_get_hash(&run->tracker), tracker_get_hash(&fresh));
    tracker_close(&fresh);
}

static void run_random_action(test_run *run) {
    static const struct {
        int weight;
        void (*execute)(test_run *);
    } actions[] = {{35, run_edit},         {10, run_labelling}, {8, run_stroke},
                   {12, run_undo_or_redo}, {14, move_viewer},   {12, assert_random_box_matches},
                   {5, evict_site},        {2, reopen_world},   {1, assert_meshes_match},
                   {1, assert_sites_match}};
    run->site = pick_int(run, 0, SITE_COUNT - 1);
    size_t index = 0;
    for (int roll = pick_int(run, 0, 99); roll >= actions[index].weight; index++)
        roll -= actions[index].weight;
    actions[index].execute(run);
}

static void run_seed(temp_dir *directory, uint64_t seed, bool forces_tight_budget) {
    test_run *run = calloc(1, sizeof *run);
    run->directory = directory;
    run->forces_tight_budget = forces_tight_budget;
    run->random.state = run->seed = seed;
    for (run->site = 0; run->site < SITE_COUNT; run->site++)
        FOR_BOX (at, site_cells) {
            int y = convert_cell_to_world(run, at).y;
            get_model_cell(run, at)->block = y >= 0    ? AIR
                                             : y >= -1 ? GRASS
                                             : y >= -4 ? DIRT
                                                       : STONE;
        }
    run->step = -1;
    add_step(run);

    open_run_world(run);
    for (int action_index = 0; action_index < ACTION_COUNT; action_index++)
        run_random_action(run);
    reopen_world(run);
    assert_sites_match(run);
    while (undo_edit(run->world))
        run->step--;
    assert_int_equal(run->step, 0);
    run->model = *run->steps[0];
    assert_sites_match(run);
    assert_true(run->eviction_count > 0);
    close_run_world(run);

    assert_int_equal(check_world(directory, "model.karst", false).faults, 0);
    assert_int_equal(remove(temp_dir_get_path(directory, "model.karst")), 0);
    for (int step = 0; step <= ACTION_COUNT; step++)
        free(run->steps[step]);
    free(run);
}

static void test_world_equals_reference_model(void **state) {
    for (int seed = get_env_int("KARST_MODEL_SEEDS", 2); seed > 0; seed--)
        run_seed(*state, (uint64_t)seed, false);
}

static void test_world_equals_reference_model_under_tight_budget(void **state) {
    for (int seed = get_env_int("KARST_MODEL_SEEDS", 2); seed > 0; seed--)
        run_seed(*state, (uint64_t)seed + 1000000, true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_world_equals_reference_model),
        temp_dir_test(test_world_equals_reference_model_under_tight_budget),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
