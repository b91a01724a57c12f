// Runs each task repeatedly, with an allocation failure at a later request each time. The task must
// either fail with KARST_ERROR_MEMORY and change nothing, or give the same result as without
// faults.
//
// For a long task the requests are sampled. KARST_MEMORY_TRIALS=N samples up to N of them, and
// KARST_LUA_STRIDE=1 counts every Lua request. A command-line argument filters the tasks by name.
#include "support/alloc_faults.h"
#include "support/pack_media.h"
#include "support/world_file.h"
#include "world/cache/eviction.h"
#include "world/world.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <xxhash.h>
#include <zlib.h>

enum { DEFAULT_TRIAL_COUNT = 16 };

static const karst_box test_box = {{-12, -8, -12}, {11, 11, 11}},
                       edit_box = {{-6, -2, -6}, {5, 4, 5}};

typedef struct fixture {
    temp_dir *directory;
    karst_world *world;
    const char *file;     // the task's input or output
    karst_clip *original; // a copy of test_box
    uint64_t result;      // a hash of the task's output, excluding changes to test_box
} fixture;

typedef struct task {
    const char *name;
    bool (*run)(fixture *fixture, karst_error *error);
    void (*prepare)(fixture *fixture); // runs without faults
    const char *file;
    int trial_count; // per fault mode, if DEFAULT_TRIAL_COUNT is too slow
    int workers;     // none by default, so that the request order is deterministic
    size_t memory_budget;
} task;

static karst_world_desc make_world_desc(fixture *fixture, const char *name, karst_open_mode mode) {
    return (karst_world_desc){.path = temp_dir_get_path(fixture->directory, name),
                              .mode = mode,
                              .terrain = "flat",
                              .workers = KARST_NO_WORKERS,
                              .allocator = alloc_faults_get_allocator()};
}

// For incremental work, which must resume correctly once allocations succeed again.
static bool recover_from_oom(const karst_error *error) {
    if (error->status != KARST_ERROR_MEMORY)
        fail_msg("not reported as KARST_ERROR_MEMORY: %s", error->message);
    alloc_faults_disable();
    return true;
}

// Asserts that the file `name` exists exactly if it was `written`.
static bool hash_and_remove_file(fixture *fixture, const char *name, bool written) {
    assert_int_equal(access(temp_dir_get_path(fixture->directory, name), F_OK) == 0, written);
    if (written) {
        blob file = temp_dir_read(fixture->directory, name);
        fixture->result += XXH3_64bits(file.bytes, file.size);
        free(file.bytes);
        remove(temp_dir_get_path(fixture->directory, name));
    }
    return written;
}

// ---- Edits ----

static bool fill_with_water(fixture *fixture, karst_error *error) {
    return karst_fill(fixture->world, edit_box, find_block(fixture->world, "water"), error);
}

static bool replace_stairs(fixture *fixture, karst_error *error) {
    return karst_replace(fixture->world, test_box, find_block(fixture->world, "stone_stairs"),
                         find_block(fixture->world, "lamp_red"), error);
}

static bool hollow_box(fixture *fixture, karst_error *error) {
    return karst_hollow(fixture->world, test_box, error);
}

static bool smooth_ground(fixture *fixture, karst_error *error) {
    return karst_sculpt(fixture->world, &(karst_brush){.mode = KARST_BRUSH_SMOOTH, .radius = 7},
                        error);
}

static bool erode_ground(fixture *fixture, karst_error *error) {
    return karst_sculpt(fixture->world, &(karst_brush){KARST_BRUSH_ERODE, .radius = 9}, error);
}

static bool lay_bridge(fixture *fixture, karst_error *error) {
    static const karst_point points[] = {{-6, 8, 0}, {6, 8, 2}};
    const karst_path_desc path = {KARST_PATH_BRIDGE, points, COUNT_OF(points),
                                  .block = find_block(fixture->world, "brick")};
    return karst_lay_path(fixture->world, &path, error);
}

static bool copy_rotate_and_paste(fixture *fixture, karst_error *error) {
    karst_clip *clip = nullptr, *rotated = nullptr;
    bool pasted = karst_copy(fixture->world, edit_box, &clip, error) &&
                  karst_clip_turn(fixture->world, clip, 1, KARST_MIRROR_X, &rotated, error) &&
                  karst_paste(fixture->world,
                              &(karst_paste_desc){.clip = rotated, .at = test_box.low}, error);
    karst_clip_free(clip);
    karst_clip_free(rotated);
    return pasted;
}

static bool paste_with_foundation(fixture *fixture, karst_error *error) {
    const karst_region stairs = {{edit_box.low, {-2, 4, 5}}, .layer = KARST_REGION_AUTO};
    karst_clip *clip = nullptr;
    const bool pasted =
        karst_copy_region(fixture->world, &stairs, &clip, error) &&
        karst_paste_fitted(fixture->world, &(karst_paste_desc){clip, .at = {1, 0, -6}},
                           (karst_fitting){true, KARST_FOUNDATION_BLOCKS}, error);
    karst_clip_free(clip);
    return pasted;
}

static bool select_and_move(fixture *fixture, karst_error *error) {
    const karst_connected_desc stairs = {edit_box.low, .match = KARST_MATCH_TYPE};
    karst_selection *selection = nullptr;
    const bool moved =
        karst_select_connected(fixture->world, &stairs, &selection, error) &&
        karst_move(fixture->world,
                   &(karst_move_desc){{.selection = selection}, {2, 1, 0}, .carve = true}, error);
    karst_selection_free(selection);
    return moved;
}

static bool encode_and_apply_patch(fixture *fixture, karst_error *error) {
    karst_bytes definition = {}, patch = {};
    const bool done = karst_definition_encode(fixture->world, &definition, error) &&
                      karst_patch_encode(fixture->world, test_box, &patch, error) &&
                      karst_patch_apply(fixture->world, patch, error);
    fixture->result = done ? XXH3_64bits(patch.data, patch.size) + definition.size : 0;
    karst_bytes_free(definition);
    karst_bytes_free(patch);
    return done;
}

static bool set_metadata(fixture *fixture, karst_error *error) {
    karst_bytes old = {};
    const bool done = karst_get_metadata(fixture->world, edit_box.low, &old, error) &&
                      karst_set_metadata(fixture->world, (int3){-3, 1, 1}, old, error);
    karst_bytes_free(old);
    return done;
}

static bool put_block_count(void *context, const karst_block_change *changes, size_t count,
                            karst_error *error) {
    return karst_record_put(context, "count", &changes[count - 1].added, sizeof(int64_t), error);
}

static bool fill_with_accountant(fixture *fixture, karst_error *error) {
    karst_world_set_accountant(fixture->world,
                               (karst_accountant){put_block_count, fixture->world, true});
    bool done = karst_fill(fixture->world, edit_box, find_block(fixture->world, "brick"), error);
    karst_world_set_accountant(fixture->world, (karst_accountant){0});
    return done;
}

static bool sculpt_asynchronously(fixture *fixture, karst_error *error) {
    const karst_brush brush = {.mode = KARST_BRUSH_REMOVE, .radius = 9, .background = true};
    karst_stroke_begin(fixture->world);
    bool done = karst_sculpt(fixture->world, &brush, error);
    while (done && karst_world_describe(fixture->world).dabs_ahead)
        done = karst_world_wait(fixture->world, error);
    assert_ok(karst_stroke_end(fixture->world, &error));
    return done;
}

static bool smooth_in_stroke(fixture *fixture, karst_error *error) {
    karst_stroke_begin(fixture->world);
    bool done = smooth_ground(fixture, error);
    assert_ok(karst_stroke_end(fixture->world, &error));
    return done;
}

static void clear_edit_box(fixture *fixture) {
    assert_ok(karst_clear(fixture->world, edit_box, &error));
}

static bool undo_last_edit(fixture *fixture, karst_error *error) {
    return karst_undo(fixture->world, &(bool){0}, error);
}

static void overwrite_colour(fixture *fixture) {
    fill_box(fixture->world, edit_box, "#102030");
    fill_box(fixture->world, edit_box, "brick");
}

static bool reclaim_ids_and_undo(fixture *fixture, karst_error *error) {
    return karst_block_reclaim(fixture->world, nullptr, error) && undo_last_edit(fixture, error);
}

static bool fill_and_save(fixture *fixture, karst_error *error) {
    if (!karst_fill(fixture->world, edit_box, find_block(fixture->world, "brick"), error))
        return false;
    return karst_world_save(fixture->world, error) || recover_from_oom(error);
}

static void place_water_source(fixture *fixture) {
    set_cell(fixture->world, (int3){0, 9, 0}, "water");
}

static bool advance_water(fixture *fixture, karst_error *error) {
    return karst_flow(fixture->world, 30, error) ||
           (recover_from_oom(error) && karst_flow(fixture->world, 30, error));
}

// ---- Reading ----

static bool run_queries(fixture *fixture, karst_error *error) {
    karst_light light;
    karst_hit hit;
    karst_body body = {.feet = {20, 9, 3}};
    karst_controls controls = {.direction.x = -1};
    if (!karst_get_light(fixture->world, (int3){40, 0, 0}, &light, error) ||
        !karst_raycast(fixture->world, &(karst_ray){{-70, 1, 0}, {1, 0, 0}}, &hit, error) ||
        !karst_body_walk(fixture->world, &body, &controls, 4, error) ||
        !karst_checksum(fixture->world, edit_box, &fixture->result, error))
        return false;
    fixture->result += light.sky + (uint64_t)(hit.distance * 1e3) + (uint64_t)(body.feet.x * 1e6);
    return true;
}

static void load_view(mesh_tracker *tracker) {
    do {
        karst_error error;
        if (!karst_world_wait(tracker->world, &error))
            recover_from_oom(&error);
        tracker_pop_events(tracker);
    } while (karst_viewer_describe(tracker->viewer).waiting > 0);
}

static bool edit_with_viewer(fixture *fixture, karst_viewer_desc desc, karst_error *error) {
    mesh_tracker tracker;
    if (!tracker_try_open(&tracker, fixture->world, &desc, error))
        return false;
    load_view(&tracker);
    if (!hollow_box(fixture, error) && recover_from_oom(error))
        assert_ok(hollow_box(fixture, &error));
    load_view(&tracker);
    fixture->result = tracker_get_hash(&tracker);
    tracker_close(&tracker);
    return true;
}

static bool edit_with_detail_view(fixture *fixture, karst_error *error) {
    return edit_with_viewer(fixture, (karst_viewer_desc){.view = KARST_MIN_VIEW}, error);
}

static bool edit_with_lod_view(fixture *fixture, karst_error *error) {
    return edit_with_viewer(fixture, (karst_viewer_desc){.view = 128, .detail = KARST_MIN_VIEW},
                            error);
}

static bool export_file(fixture *fixture, karst_error *error) {
    karst_export_desc desc = {.path = temp_dir_get_path(fixture->directory, fixture->file),
                              .box = test_box};
    return hash_and_remove_file(fixture, fixture->file, karst_export(fixture->world, &desc, error));
}

static bool export_simplified_file(fixture *fixture, karst_error *error) {
    karst_export_desc desc = {.path = temp_dir_get_path(fixture->directory, fixture->file),
                              .box = edit_box,
                              .max_error = 0.25};
    return hash_and_remove_file(fixture, fixture->file, karst_export(fixture->world, &desc, error));
}

static void write_model(fixture *fixture) {
    karst_export_desc desc = {.path = temp_dir_get_path(fixture->directory, fixture->file),
                              .box = edit_box};
    assert_ok(karst_export(fixture->world, &desc, &error));
}

// Writes a row of one built-in block and one foreign block.
static void write_mts(fixture *fixture) {
    static const char header[] = "MTSM\0\2\0\2\0\1\0\1\0\2\0\14default:tree\0\10mod:wool";
    static const uint8_t nodes[] = {0, 0, 0, 1, 255, 255, 0, 0};
    uint8_t file[128];
    uLongf compressed_size = sizeof file - sizeof header;
    memcpy(file, header, sizeof header);
    assert_int_equal(compress(file + sizeof header - 1, &compressed_size, nodes, sizeof nodes),
                     Z_OK);
    temp_dir_write(fixture->directory, fixture->file, file, sizeof header - 1 + compressed_size);
}

static void write_height_map(fixture *fixture) {
    temp_dir_write_png(fixture->directory, fixture->file, 9, 7, 255);
}

static bool import_as(fixture *fixture, karst_layers layers, karst_error *error) {
    karst_import_desc desc = {temp_dir_get_path(fixture->directory, fixture->file), layers,
                              .height = 200};
    karst_clip *clip = nullptr;
    bool pasted = karst_import(fixture->world, &desc, &clip, error) &&
                  karst_paste(fixture->world, &(karst_paste_desc){clip, {-6, 1, -6}, true}, error);
    karst_clip_free(clip);
    return pasted;
}

static bool import_file(fixture *fixture, karst_error *error) {
    return import_as(fixture, KARST_LAYERS_ALL, error);
}

static bool import_as_ground(fixture *fixture, karst_error *error) {
    return import_as(fixture, KARST_LAYERS_GROUND, error);
}

static bool convert_model(fixture *fixture, karst_error *error) {
    karst_clip *clip = nullptr;
    bool written =
        karst_import(fixture->world,
                     &(karst_import_desc){temp_dir_get_path(fixture->directory, fixture->file)},
                     &clip, error) &&
        karst_clip_export(fixture->world, clip,
                          &(karst_export_desc){temp_dir_get_path(fixture->directory, "out.glb")},
                          error);
    karst_clip_free(clip);
    return hash_and_remove_file(fixture, "out.glb", written);
}

static bool mesh_volume(fixture *fixture, karst_error *error) {
    static const karst_block_desc block_descs[] = {{0}, {KARST_SHAPE_CUBE}, {KARST_SHAPE_FENCE}};
    static karst_block blocks[40 * 8 * 24];
    static float distances[COUNT_OF(blocks)];
    for (size_t index = 0; index < COUNT_OF(blocks); index++) {
        blocks[index] = index % 7 ? 2 : 1; // enough fences to grow the mesher's buffers
        distances[index] = (float)index / 400 - 2;
    }
    karst_mesher_desc desc = {block_descs, COUNT_OF(block_descs), alloc_faults_get_allocator()};
    karst_volume volume = {{40, 8, 24}, blocks, distances};
    karst_mesher *mesher = nullptr;
    karst_arrays *arrays = nullptr;
    bool meshed = karst_mesher_open(&mesher, &desc, error) &&
                  karst_mesher_volume(mesher, &volume, &arrays, error);
    if (meshed)
        fixture->result = XXH3_64bits(arrays->positions, arrays->vertex_count * sizeof(float[3]));
    karst_arrays_free(arrays);
    karst_mesher_close(mesher);
    return meshed;
}

// ---- Other worlds ----

static bool open_and_hash_world(fixture *fixture, karst_world_desc desc, karst_error *error) {
    karst_world *world;
    if (!karst_world_open(&world, &desc, error))
        return false;
    bool summed = karst_checksum(world, (karst_box){0}, &fixture->result, error);
    fixture->result += karst_block_count(world) + karst_tile_count(world);
    return karst_world_close(world, summed ? error : nullptr) && summed;
}

static bool reopen_world(fixture *fixture, karst_error *error) {
    return open_and_hash_world(fixture,
                               make_world_desc(fixture, "main.karst", KARST_OPEN_READ_ONLY), error);
}

// A file that remains after a failure must be a complete world.
static bool create_world(fixture *fixture, karst_error *error) {
    karst_world_desc desc = make_world_desc(fixture, "new.karst", KARST_OPEN_NEW);
    desc.terrain = KARST_ROOT "/examples/terrain_hills.lua";
    desc.pack = KARST_ROOT "/examples/pack";
    bool created = open_and_hash_world(fixture, desc, error);
    alloc_faults_disable();
    if (!created && access(desc.path, F_OK) == 0)
        assert_ok(open_and_hash_world(
            fixture, make_world_desc(fixture, "new.karst", KARST_OPEN_EXISTING), &error));
    remove(temp_dir_get_path(fixture->directory, "new.karst"));
    return created;
}

static bool check_integrity(fixture *fixture, karst_error *error) {
    karst_check_desc desc = {temp_dir_get_path(fixture->directory, "main.karst"),
                             .allocator = alloc_faults_get_allocator()};
    karst_check_report report = {0};
    bool checked = karst_check(&desc, &report, error);
    fixture->result = 1 + report.faults;
    return checked;
}

// Disables the faults, asserts that the world `name` is intact, and removes it.
static void verify_and_remove_world(fixture *fixture, const char *name) {
    alloc_faults_disable();
    assert_int_equal(check_world(fixture->directory, name, false).faults, 0);
    assert_ok(
        open_and_hash_world(fixture, make_world_desc(fixture, name, KARST_OPEN_READ_ONLY), &error));
    remove(temp_dir_get_path(fixture->directory, name));
}

static bool back_up_world(fixture *fixture, karst_error *error) {
    const char *path = temp_dir_get_path(fixture->directory, "copy.karst");
    if (!karst_world_backup(fixture->world, path, (karst_progress){0}, error))
        return hash_and_remove_file(fixture, "copy.karst", false);
    verify_and_remove_world(fixture, "copy.karst");
    return true;
}

static void create_corrupt_copy(fixture *fixture) {
    assert_ok(karst_world_backup(fixture->world,
                                 temp_dir_get_path(fixture->directory, "corrupt.karst"),
                                 (karst_progress){0}, &error));
    blob file = temp_dir_read(fixture->directory, "corrupt.karst");
    file.bytes[file.size / 2] ^= 1;
    temp_dir_write(fixture->directory, "corrupt.karst", file.bytes, file.size);
    free(file.bytes);
}

// The original file must survive, under its own name or with the suffix ".damaged".
static bool repair_world(fixture *fixture, karst_error *error) {
    blob original = temp_dir_read(fixture->directory, "corrupt.karst");
    karst_check_desc desc = {
        temp_dir_write(fixture->directory, "repaired.karst", original.bytes, original.size),
        .repair = true, .allocator = alloc_faults_get_allocator()};
    karst_check_report report = {0};
    bool repaired = karst_check(&desc, &report, error);
    const char *original_name = repaired ? "repaired.karst.damaged" : "repaired.karst";
    assert_true(file_equals(fixture->directory, original_name, original));
    remove(temp_dir_get_path(fixture->directory, original_name));
    free(original.bytes);
    if (repaired)
        verify_and_remove_world(fixture, "repaired.karst");
    fixture->result += report.losses;
    return repaired;
}

static const task tasks[] = {
    {"fill", fill_with_water},
    {"replace", replace_stairs},
    {"hollow", hollow_box},
    {"smooth", smooth_ground},
    {"erode", erode_ground},
    {"bridge", lay_bridge},
    {"paste", copy_rotate_and_paste},
    {"fitted paste", paste_with_foundation},
    {"move", select_and_move},
    {"patch", encode_and_apply_patch},
    {"counted edit", fill_with_accountant},
    {"stroke", smooth_in_stroke},
    {"brush on workers", sculpt_asynchronously, .workers = 3},
    {"undo", undo_last_edit, clear_edit_box},
    {"streamed edit", fill_with_accountant, .memory_budget = 1},
    {"streamed stroke", smooth_in_stroke, .memory_budget = 1},
    {"streamed undo", undo_last_edit, clear_edit_box, .memory_budget = 1},
    {"metadata", set_metadata},
    {"streamed metadata", set_metadata, .memory_budget = 1},
    {"reclaim", reclaim_ids_and_undo, overwrite_colour},
    {"save", fill_and_save, .trial_count = 12},
    {"flow", advance_water, place_water_source, .trial_count = 4},
    {"queries", run_queries},
    {"view", edit_with_detail_view},
    {"view on workers", edit_with_detail_view, .workers = 3},
    {"lod view", edit_with_lod_view, .trial_count = 4},
    {"export stl", export_file, .file = "out.stl"},
    {"export simplified", export_simplified_file, .trial_count = 6, .file = "out.stl"},
    {"export glb", export_file, .file = "out.glb"},
    {"export on workers", export_file, .file = "out.glb", .workers = 3},
    {"export obj", export_file, .file = "out.obj"},
    {"export map", export_file, .file = "out.png"},
    {"export vox", export_file, .file = "out.vox"},
    {"export schem", export_file, .file = "out.schem"},
    {"export clip", export_file, .file = "out.kclip"},
    {"import clip", import_file, write_model, .file = "in.kclip"},
    {"import vox", import_file, write_model, .file = "in.vox"},
    {"import schem", import_file, write_model, .file = "in.schem"},
    {"import mts", import_file, write_mts, .file = "in.mts"},
    {"import heights", import_file, write_height_map, .file = "in.png"},
    {"import as ground", import_as_ground, write_model, .trial_count = 6, .file = "in.vox"},
    {"convert", convert_model, write_model, .file = "in.schem"},
    {"mesh a volume", mesh_volume, .trial_count = 3},
    {"check", check_integrity, .trial_count = 4},
    {"back up", back_up_world, .trial_count = 4},
    {"repair", repair_world, create_corrupt_copy, .trial_count = 4},
    {"reopen", reopen_world, .trial_count = 4},
    {"create", create_world, .trial_count = 4},
};

// ---- Trials ----

// Evicts every chunk, so that the next read comes from the file.
static void save_and_evict(fixture *fixture) {
    assert_ok(karst_world_save(fixture->world, &error));
    jobs_drain(fixture->world->workers.jobs, true);
    chunk_cache_evict_all(&fixture->world->cache);
}

static uint64_t get_stored_checksum(fixture *fixture) {
    save_and_evict(fixture);
    uint64_t sum = get_checksum(fixture->world, test_box);
    chunk_cache_evict_all(&fixture->world->cache);
    return sum;
}

static void restore_test_box(fixture *fixture) {
    assert_ok(karst_paste(fixture->world,
                          &(karst_paste_desc){.clip = fixture->original, .at = test_box.low},
                          &error));
    assert_ok(karst_flow(fixture->world, 30, &error));
}

static void build_scene(fixture *fixture, const task *task) {
    karst_world_desc desc = make_world_desc(fixture, "main.karst", KARST_OPEN_NEW);
    desc.workers = task->workers ? task->workers : desc.workers;
    desc.memory_budget = task->memory_budget;
    assert_ok(karst_world_open(&fixture->world, &desc, &error));
    fill_box(fixture->world, box_expand(test_box, 1), "glass"); // contains the water
    fill_box(fixture->world, test_box, "air");
    sculpt_brush(fixture->world, (karst_brush){.shape = KARST_BRUSH_BOX, .radius = 4});
    fill_box(fixture->world, (karst_box){edit_box.low, {-2, 4, 5}}, "stone_stairs[facing=east]");
    fill_box(fixture->world, (karst_box){{-9, -8, -9}, {9, -4, 9}}, "planks");
    set_metadata_text(fixture->world, edit_box.low, "stairs");
    set_metadata_text(fixture->world, (int3){0, -6, 0}, "planks");
    assert_ok(karst_copy(fixture->world, test_box, &fixture->original, &error));
}

typedef struct trial_result {
    bool succeeded;
    karst_error error;
    long request_count;
    uint64_t sum, result;
} trial_result;

// Restores test_box afterwards.
static trial_result run_trial(fixture *fixture, const task *task, long success_count,
                              bool persistent, uint64_t before) {
    trial_result trial = {0};
    fixture->result = 0;
    alloc_faults_enable(success_count, persistent);
    trial.succeeded = task->run(fixture, &trial.error);
    trial.request_count = alloc_faults_disable();
    trial.result = fixture->result;
    trial.sum = get_stored_checksum(fixture);
    if (trial.sum != before && task->run != advance_water && task->run != undo_last_edit &&
        task->run != reclaim_ids_and_undo) {
        assert_true(undo_edit(fixture->world));
        assert_int_equal(get_checksum(fixture->world, test_box), before);
    }
    if (trial.sum != before) {
        restore_test_box(fixture);
        if (task->prepare)
            task->prepare(fixture);
        save_and_evict(fixture);
    }
    return trial;
}

static void run_task(void **state) {
    const task *task = *state;
    fixture fixture = {.file = task->file};
    const long initial_block_count = alloc_faults_count_live_blocks();
    assert_int_equal(temp_dir_create((void **)&fixture.directory), 0);
    build_scene(&fixture, task);
    if (task->prepare)
        task->prepare(&fixture);
    const uint64_t before = get_stored_checksum(&fixture);
    const trial_result expected = run_trial(&fixture, task, LONG_MAX, false, before);
    if (!expected.succeeded)
        fail_msg("%s", expected.error.message);
    assert_true(expected.sum != before || expected.result);
    const int file_count = count_files(fixture.directory);
    const size_t pool_bytes = karst_world_describe(fixture.world).memory_used;

    int max_trial_count = get_env_int("KARST_MEMORY_TRIALS",
                                      task->trial_count ? task->trial_count : DEFAULT_TRIAL_COUNT);
    long step = 1 + expected.request_count / max_trial_count, trial_count = 0;
    for (int persistent = 0; persistent <= 1; persistent++)
        for (long success_count = persistent * step / 2; success_count < expected.request_count;
             success_count += step, trial_count++) {
            trial_result trial = run_trial(&fixture, task, success_count, persistent, before);
            if (trial.succeeded ? trial.sum != expected.sum || trial.result != expected.result
                                : trial.sum != before || trial.error.status != KARST_ERROR_MEMORY)
                fail_msg("request %ld%s: %s", success_count, persistent ? " and later" : "",
                         trial.succeeded ? "a different result" : trial.error.message);
            if (karst_world_describe(fixture.world).memory_used > pool_bytes)
                fail_msg("request %ld: a pool buffer leaked", success_count);
        }
    assert_int_equal(count_files(fixture.directory), file_count);
    print_message("%ld requests, %ld trials\n", expected.request_count, trial_count);

    karst_clip_free(fixture.original);
    close_world(fixture.world);
    assert_int_equal(alloc_faults_count_live_blocks(), initial_block_count);
    karst_world_desc desc = make_world_desc(&fixture, "main.karst", KARST_OPEN_EXISTING);
    assert_ok(karst_world_open(&fixture.world, &desc, &error));
    assert_int_equal(get_checksum(fixture.world, test_box), before);
    close_world(fixture.world);
    assert_int_equal(check_world(fixture.directory, "main.karst", false).faults, 0);
    temp_dir_remove((void **)&fixture.directory);
}

int main(int count, char **arguments) {
    alloc_faults_install(get_env_int("KARST_LUA_STRIDE", 50));
    if (count > 1)
        cmocka_set_test_filter(arguments[1]);
    struct CMUnitTest tests[COUNT_OF(tasks)];
    for (size_t index = 0; index < COUNT_OF(tasks); index++)
        tests[index] = (struct CMUnitTest){tasks[index].name, run_task,
                                           .initial_state = (void *)&tasks[index]};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
