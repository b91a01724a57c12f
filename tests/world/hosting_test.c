// Tests the host's callbacks: allocator, scheduler, generator and listener.
#include "support/world.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

static karst_world *open_world(karst_world_desc desc) {
    karst_world *world;
    desc.seed = 7;
    desc.mode = desc.path ? desc.mode : KARST_OPEN_IN_MEMORY;
    assert_ok(karst_world_open(&world, &desc, &error));
    return world;
}

static uint64_t hash_meshes_after_edit(karst_world *world) {
    mesh_tracker tracker = tracker_open(world, (karst_point){0, 10, 0}, 48);
    tracker_wait_until_loaded(&tracker);
    sculpt_brush(world, (karst_brush){.at = {0, 10, 0}, .radius = 9});
    tracker_wait_until_loaded(&tracker);
    uint64_t hash = tracker_get_hash(&tracker);
    tracker_close(&tracker);
    return hash;
}

// ---- Memory ---------------------------------------------------------------------------------

static atomic_long libc_allocation_count;

void *__real_malloc(size_t size), *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
void *__wrap_malloc(size_t size) {
    libc_allocation_count++;
    return __real_malloc(size);
}
void *__wrap_calloc(size_t count, size_t size) {
    libc_allocation_count++;
    return __real_calloc(count, size);
}
void *__wrap_realloc(void *block, size_t size) {
    libc_allocation_count++;
    return __real_realloc(block, size);
}

// Poisons new memory, since a host's allocator need not zero it.
static void *count_bytes(void *total, void *block, size_t old_size, size_t size) {
    *(atomic_long *)total += (long)size - (long)old_size;
    if (size == 0) {
        free(block);
        return nullptr;
    }
    char *grown = __real_realloc(block, size);
    if (size > old_size && size < 16 << 20)
        memset(grown + old_size, 0xA5, size - old_size);
    return grown;
}

static void test_all_allocations_use_host_allocator(void **state) {
    karst_world *baseline = open_world((karst_world_desc){0});
    const uint64_t expected = hash_meshes_after_edit(baseline);
    close_world(baseline);

    atomic_long total = 0;
    const karst_box box = {{-20, 0, -20}, {20, 20, 20}};
    const karst_world_desc desc = {.path = temp_dir_get_path(*state, "test.karst"),
                                   .allocator = {count_bytes, &total}};
    char path[4 * TEMP_DIR_PATH_SIZE];
    karst_world *world = open_world(desc);
    assert_int_equal(hash_meshes_after_edit(world), expected);
    close_world(world);

    const long before = libc_allocation_count;
    world = open_world(desc);
    karst_viewer *viewer;
    assert_ok(
        karst_viewer_open(&viewer, world, &(karst_viewer_desc){.view = 256, .detail = 32}, &error));
    while (karst_viewer_describe(viewer).waiting)
        assert_ok(karst_world_wait(world, &error));
    assert_true(undo_edit(world) && redo_edit(world));
    fill_box(world, (karst_box){{0, 30, 0}, {2, 30, 2}}, "water");
    assert_ok(karst_flow(world, 1, &error));
    karst_clip *clip;
    assert_ok(karst_copy(world, box, &clip, &error));
    assert_ok(karst_paste(world, &(karst_paste_desc){.clip = clip, .at = {40, 0, 0}}, &error));
    const char *const extensions[] = {"stl", "obj", "glb", "vox", "schem"};
    for (size_t index = 0; index < COUNT_OF(extensions); index++) {
        snprintf(path, sizeof path, "%s.%s", desc.path, extensions[index]);
        assert_ok(karst_export(world, &(karst_export_desc){.path = path, .box = box}, &error));
    }
    close_world(world);
    assert_true(total > 0);
    karst_clip_free(clip);
    assert_int_equal(total, 0);
    assert_int_equal(libc_allocation_count, before);
}

static void test_in_memory_world_keeps_evicted_edits(void **state) {
    (void)state;
    karst_world *world = open_world((karst_world_desc){.terrain = "flat", .memory_budget = 1});
    karst_world *other = open_world((karst_world_desc){.terrain = "flat"});
    set_cell(world, (int3){1, 2, 3}, "brick");
    assert_ok(karst_world_save(world, &error));
    for (int x = 0; karst_is_loaded(world, (karst_box){{1, 2, 3}, {1, 2, 3}}); x++) {
        assert_in_range(x, 0, 100000);
        get_light(world, (int3){1000 + 32 * x, 0, 0});
    }
    assert_string_equal(get_block_name(world, (int3){1, 2, 3}), "brick");
    assert_string_equal(get_block_name(other, (int3){1, 2, 3}), "air");
    assert_true(undo_edit(world));
    assert_string_equal(get_block_name(world, (int3){1, 2, 3}), "air");
    close_world(world);
    close_world(other);
}

// ---- Threads --------------------------------------------------------------------------------

enum { MAX_TASK_COUNT = 3 };

typedef struct task {
    void (*run)(void *argument);
    void *argument;
} task;

typedef struct host_threads {
    pthread_mutex_t lock;
    task queue[MAX_TASK_COUNT];
    int queued_count;
    atomic_int run_count;
    atomic_bool stopping;
} host_threads;

static void submit_task(void *context, void (*run)(void *), void *argument) {
    host_threads *host = context;
    pthread_mutex_lock(&host->lock);
    if (host->queued_count == MAX_TASK_COUNT)
        abort();
    host->queue[host->queued_count++] = (task){run, argument};
    pthread_mutex_unlock(&host->lock);
}

static bool run_task(host_threads *host) {
    pthread_mutex_lock(&host->lock);
    task next = host->queued_count ? host->queue[--host->queued_count] : (task){0};
    pthread_mutex_unlock(&host->lock);
    if (next.run) {
        next.run(next.argument);
        host->run_count++;
    }
    return next.run;
}

static void *run_host_thread(void *context) {
    host_threads *host = context;
    while (run_task(host) || !host->stopping)
        nanosleep(&(struct timespec){.tv_nsec = 100000}, nullptr);
    return nullptr;
}

static void run_task_inline(void *context, void (*run)(void *), void *argument) {
    ++*(int *)context;
    run(argument);
}

static uint64_t hash_world_with_scheduler(karst_scheduler scheduler) {
    karst_world *world =
        open_world((karst_world_desc){.workers = MAX_TASK_COUNT, .scheduler = scheduler});
    uint64_t hash = hash_meshes_after_edit(world) ^
                    get_checksum(world, (karst_box){{200, -20, 0}, {300, 20, 100}});
    close_world(world);
    return hash;
}

static void test_meshes_are_independent_of_scheduler(void **state) {
    (void)state;
    const uint64_t expected = hash_world_with_scheduler((karst_scheduler){0});

    // A host's stacks may be small.
    host_threads host = {.lock = PTHREAD_MUTEX_INITIALIZER};
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 256 << 10);
    pthread_t threads[2];
    for (size_t index = 0; index < COUNT_OF(threads); index++)
        assert_int_equal(pthread_create(&threads[index], &attributes, run_host_thread, &host), 0);
    assert_int_equal(hash_world_with_scheduler((karst_scheduler){submit_task, &host}), expected);
    host.stopping = true;
    for (size_t index = 0; index < COUNT_OF(threads); index++)
        pthread_join(threads[index], nullptr);
    pthread_attr_destroy(&attributes);
    assert_true(host.run_count > 0);

    // With no host thread running, the tasks start only after the world has closed.
    assert_int_equal(hash_world_with_scheduler((karst_scheduler){submit_task, &host}), expected);
    assert_int_equal(host.queued_count, MAX_TASK_COUNT);
    run_host_thread(&host);

    int run_count = 0;
    assert_int_equal(hash_world_with_scheduler((karst_scheduler){run_task_inline, &run_count}),
                     expected);
    assert_true(run_count > 0);
}

// ---- Generators -----------------------------------------------------------------------------

// Sand up to y = 10 under water up to 12, with a pillar at x = z = 0.
typedef struct shore {
    karst_block pillar, water;
    karst_material sand;
    atomic_int max_cell_size, max_fill_y;
} shore;

static void fill_shore(void *context, const karst_land *land) {
    shore *shore = context;
    if (land->cell_size > shore->max_cell_size)
        shore->max_cell_size = land->cell_size;
    if (land->cell_size == 1 && land->origin.y > shore->max_fill_y)
        shore->max_fill_y = land->origin.y;
    int index = 0;
    for (int y = 0; y < land->size.y; y++)
        for (int z = 0; z < land->size.z; z++)
            for (int x = 0; x < land->size.x; x++, index++) {
                const int step = land->cell_size;
                int3 cell = int3_add(land->origin, (int3){x * step, y * step, z * step});
                land->distances[index] = (float)cell.y + 0.5F - 10;
                land->materials[index] = shore->sand;
                if (cell.y >= 10 && cell.y < 12)
                    land->blocks[index] = cell.x || cell.z ? shore->water : shore->pillar;
            }
}

static void bound_shore(void *context, karst_box *box) {
    (void)context;
    box->high.y = 11;
}

static karst_world *open_shore(const char *path, shore *shore) {
    karst_world *world = open_world(
        (karst_world_desc){.path = path, .generator = {"shore", fill_shore, bound_shore, shore}});
    assert_int_equal(shore->max_cell_size, 0);
    shore->pillar = find_block(world, "brick");
    shore->water = find_block(world, "water");
    assert_ok(karst_material_find(world, "sand", &shore->sand, &error));
    return world;
}

static void test_generator_fills_chunks_and_lod_tiles(void **state) {
    (void)state;
    shore shore = {0};
    karst_world *world = open_shore(nullptr, &shore);
    const karst_contents bed = get_contents(world, (int3){-70, 9, 5});
    assert_true(bed.buried && bed.material == shore.sand);
    assert_int_equal(get_contents(world, (int3){-70, 11, 5}).water, KARST_WATER_SOURCE);
    assert_string_equal(get_block_name(world, (int3){0, 11, 0}), "brick");
    assert_int_equal(get_light(world, (int3){0, 12, 0}).sky, KARST_MAX_LIGHT);
    assert_int_equal(get_light(world, (int3){0, 0, 0}).sky, 0);
    karst_hit hit;
    assert_ok(karst_raycast(world, &(karst_ray){.from = {9, 40, 9}, .direction = {0, -1, 0}}, &hit,
                            &error));
    assert_true(fabs(hit.at.y - 10) < 0.05);
    karst_point feet;
    assert_ok(karst_world_spawn(world, &feet, &error));
    assert_true(fabs(feet.y - 12) < 0.05);

    karst_viewer *viewer;
    assert_ok(karst_viewer_open(
        &viewer, world, &(karst_viewer_desc){.at = feet, .view = 256, .detail = 32}, &error));
    size_t lod_ground_count = 0;
    while (karst_viewer_describe(viewer).waiting) {
        assert_ok(karst_world_wait(world, &error));
        for (karst_mesh_event event; karst_viewer_next_mesh(viewer, &event);) {
            karst_arrays *arrays;
            assert_ok(karst_mesh_unpack(world, &event.mesh, &arrays, &error));
            const karst_range ground = event.mesh.far_ranges[KARST_FAR_GROUND];
            if (ground.count) {
                const uint32_t vertex = event.mesh.far_indices[ground.first];
                const double y =
                    event.origin.y + arrays->positions[3 * vertex + 1] * (double)event.cell_size;
                assert_true(fabs(y - 10) <= event.cell_size);
                assert_int_equal(arrays->tiles[vertex], KARST_NO_TILE);
                assert_int_equal(arrays->index_count, event.mesh.far_index_count);
                lod_ground_count++;
            }
            karst_arrays_free(arrays);
        }
    }
    assert_true(lod_ground_count > 0 && shore.max_cell_size > 1);
    assert_int_equal(shore.max_fill_y, 0);
    close_world(world);
}

static void test_world_stores_generator_name(void **state) {
    shore first = {0}, second = {0};
    karst_world_desc desc = {.path = temp_dir_get_path(*state, "test.karst")};
    karst_world *world = open_shore(desc.path, &first);
    set_cell(world, (int3){3, 20, 3}, "glass");
    close_world(world);

    assert_fails(karst_world_open(&world, &desc, &error),
                 "generator 'shore', which this program lacks");
    desc.generator = (karst_generator){"dunes", fill_shore};
    assert_fails(karst_world_open(&world, &desc, &error), "generator 'shore', not 'dunes'");

    world = open_world((karst_world_desc){.path = desc.path, .mode = KARST_OPEN_READ_ONLY});
    assert_string_equal(karst_world_describe(world).terrain, "generator/shore");
    assert_string_equal(get_block_name(world, (int3){3, 20, 3}), "glass");
    assert_fails(karst_get(world, (int3){100, 0, 0}, &(karst_contents){0}, &error),
                 "generator 'shore'");
    close_world(world);

    world = open_shore(desc.path, &second);
    assert_string_equal(get_block_name(world, (int3){3, 20, 3}), "glass");
    assert_true(get_contents(world, (int3){100, 0, 0}).buried);
    close_world(world);
}

static void test_invalid_generator_is_rejected(void **state) {
    close_world(open_test_world(*state, "flat", KARST_NO_WORKERS));
    karst_world *world;
    karst_world_desc desc = {.path = temp_dir_get_path(*state, "test.karst"),
                             .generator.fill = fill_shore};
    assert_fails(karst_world_open(&world, &desc, &error), "a name of 1 to 63 bytes");
    desc.generator.name = "shore";
    assert_fails(karst_world_open(&world, &desc, &error), "terrain 'flat', not from generator");
    desc.terrain = "flat";
    assert_fails(karst_world_open(&world, &desc, &error), "both terrain 'flat' and generator");

    shore shore = {0};
    world = open_shore(nullptr, &shore);
    shore.pillar = 60000;
    assert_fails(karst_get(world, (int3){0}, &(karst_contents){0}, &error), "gave block 60000");
    shore.sand = 250;
    assert_fails(karst_get(world, (int3){99, 0, 0}, &(karst_contents){0}, &error), "material 250");
    close_world(world);
}

// ---- Listeners ------------------------------------------------------------------------------

// Replicates MIRRORED_BOX by reading only the boxes that the listener reports.
enum { SIDE = 24, HALF = SIDE / 2 };
static const karst_box MIRRORED_BOX = {{-HALF, -HALF, -HALF}, {HALF - 1, HALF - 1, HALF - 1}};

typedef struct replica {
    karst_world *world;
    karst_contents cells[SIDE][SIDE][SIDE];
    karst_change latest;
    int operation_count;
} replica;

static karst_contents *get_replica_cell(replica *replica, int3 cell) {
    return &replica->cells[cell.x + HALF][cell.y + HALF][cell.z + HALF];
}

static void update_replica(void *context, const karst_change *change) {
    replica *replica = context;
    const karst_box box = box_intersect(change->box, MIRRORED_BOX);
    if (!box_is_empty(box))
        FOR_BOX (cell, box)
            *get_replica_cell(replica, cell) = get_contents(replica->world, cell);
    replica->latest = *change;
    replica->operation_count += change->last;
    assert_fails(karst_set(replica->world, box.low, KARST_AIR, &error), "a callback cannot");
    assert_fails(karst_undo(replica->world, nullptr, &error), "a callback cannot");
    assert_fails(karst_stroke_end(replica->world, &error), "a callback cannot");
    assert_fails(karst_flow(replica->world, 1, &error), "a callback cannot");
    assert_fails(karst_world_update(replica->world, &error), "a callback cannot");
}

static void assert_replica_matches(replica *replica, karst_cause cause) {
    assert_true(replica->operation_count > 0 && replica->latest.last);
    assert_int_equal(replica->latest.cause, cause);
    replica->operation_count = 0;
    FOR_BOX (cell, MIRRORED_BOX) {
        const karst_contents expected = get_contents(replica->world, cell),
                             *actual = get_replica_cell(replica, cell);
        assert_true(expected.block == actual->block && expected.buried == actual->buried &&
                    expected.material == actual->material && expected.water == actual->water);
    }
}

static void test_listener_is_notified_of_every_change(void **state) {
    (void)state;
    static replica replica;
    karst_world *world = replica.world = open_world((karst_world_desc){.terrain = "void"});
    karst_world_set_listener(world, (karst_listener){update_replica, &replica});

    fill_box(world, (karst_box){{-20, -9, -20}, {20, -9, 20}}, "stone");
    assert_int_equal(replica.operation_count, 1);
    assert_true(replica.latest.blocks && !replica.latest.ground && !replica.latest.water);
    assert_replica_matches(&replica, KARST_CAUSE_EDIT);
    sculpt_brush(world, (karst_brush){.radius = 5, .material = 1});
    assert_true(!replica.latest.blocks && replica.latest.ground);
    assert_replica_matches(&replica, KARST_CAUSE_EDIT);
    undo_edit(world);
    assert_replica_matches(&replica, KARST_CAUSE_UNDO);
    redo_edit(world);
    assert_replica_matches(&replica, KARST_CAUSE_REDO);
    set_cell(world, (int3){8, 0, 8}, "water");
    assert_ok(karst_flow(world, 4, &error));
    assert_true(replica.latest.water);
    assert_replica_matches(&replica, KARST_CAUSE_FLOW);

    set_cell(world, (int3){0, -9, 0}, "stone"); // a no-op: the cell is already stone
    assert_int_equal(replica.operation_count, 0);
    assert_ptr_equal(karst_world_set_listener(world, (karst_listener){0}).context, &replica);
    undo_edit(world);
    close_world(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_all_allocations_use_host_allocator),
        cmocka_unit_test(test_in_memory_world_keeps_evicted_edits),
        cmocka_unit_test(test_meshes_are_independent_of_scheduler),
        cmocka_unit_test(test_generator_fills_chunks_and_lod_tiles),
        temp_dir_test(test_world_stores_generator_name),
        temp_dir_test(test_invalid_generator_is_rejected),
        cmocka_unit_test(test_listener_is_notified_of_every_change),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
