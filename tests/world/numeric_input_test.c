// Passes NaN, infinite and out-of-range values for every numeric argument of the public API.
#include "support/pack_media.h"
#include "support/world.h"

#include <float.h>

// Valid arguments for all the calls. A trial overwrites one number and makes one call.
typedef struct arguments {
    karst_world *world;
    karst_clip *clip;
    temp_dir *directory;
    karst_box box;
    karst_brush brush;
    karst_ray ray;
    karst_body body;
    karst_controls controls;
    karst_point displacement;
    double seconds;
    karst_viewer_desc viewer;
    karst_world_desc world_desc;
    karst_mirror mirror;
    karst_layers layers;
    double height;
    karst_volume volume;
    karst_block_desc block_desc;
} arguments;

#define CALL(name, expression)                                                                     \
    static bool call_##name(arguments *a, karst_error *error) { return expression; }

CALL(get, karst_get(a->world, a->box.low, &(karst_contents){0}, error))
CALL(get_light, karst_get_light(a->world, a->box.low, &(karst_light){0}, error))
CALL(checksum, karst_checksum(a->world, a->box, &(uint64_t){0}, error))
CALL(set, karst_set(a->world, a->box.low, KARST_AIR, error))
CALL(fill, karst_fill(a->world, a->box, KARST_AIR, error))
CALL(replace, karst_replace(a->world, a->box, KARST_AIR, KARST_AIR, error))
CALL(clear, karst_clear(a->world, a->box, error))
CALL(hollow, karst_hollow(a->world, a->box, error))
CALL(sculpt, karst_sculpt(a->world, &a->brush, error))
CALL(paste, karst_paste(a->world, &(karst_paste_desc){.clip = a->clip, .at = a->box.low}, error))
CALL(set_time, karst_world_set_time(a->world, a->seconds, error))
CALL(flow, karst_flow(a->world, a->seconds, error))
CALL(flow_nearby, karst_flow_nearby(a->world, a->seconds, error))
CALL(raycast, karst_raycast(a->world, &a->ray, &(karst_hit){0}, error))
CALL(move, karst_body_move(a->world, &a->body, a->displacement, error))
CALL(walk, karst_body_walk(a->world, &a->body, &a->controls, a->seconds, error))

static bool call_copy(arguments *a, karst_error *error) {
    karst_clip *clip = nullptr;
    bool copied = karst_copy(a->world, a->box, &clip, error);
    karst_clip_free(clip);
    return copied;
}

static bool call_rotate(arguments *a, karst_error *error) {
    karst_clip *clip = nullptr;
    bool rotated = karst_clip_turn(a->world, a->clip, 1, a->mirror, &clip, error);
    karst_clip_free(clip);
    return rotated;
}

static bool call_viewer(arguments *a, karst_error *error) {
    karst_viewer *viewer = nullptr;
    bool opened = karst_viewer_open(&viewer, a->world, &a->viewer, error);
    karst_viewer_close(viewer);
    return opened;
}

static bool call_open(arguments *a, karst_error *error) {
    karst_world *world = nullptr;
    a->world_desc.path = temp_dir_get_path(a->directory, "test.karst");
    return karst_world_open(&world, &a->world_desc, error) && karst_world_close(world, error);
}

static bool call_export(arguments *a, karst_error *error) {
    karst_export_desc desc = {temp_dir_get_path(a->directory, "out.stl"), a->box, a->layers};
    return karst_export(a->world, &desc, error);
}

static bool call_import(arguments *a, karst_error *error) {
    karst_import_desc desc = {temp_dir_get_path(a->directory, "map.png"), a->layers, a->height};
    karst_clip *clip = nullptr;
    bool imported = karst_import(a->world, &desc, &clip, error);
    karst_clip_free(clip);
    return imported;
}

static bool call_mesh_volume(arguments *a, karst_error *error) {
    karst_mesher_desc desc = {(karst_block_desc[]){{0}, a->block_desc}, 2};
    karst_mesher *mesher = nullptr;
    karst_arrays *arrays = nullptr;
    bool meshed = karst_mesher_open(&mesher, &desc, error) &&
                  karst_mesher_volume(mesher, &a->volume, &arrays, error);
    karst_arrays_free(arrays);
    karst_mesher_close(mesher);
    return meshed;
}

// A contiguous range of numbers of one type within `arguments`.
typedef struct numeric_field {
    const char *name;
    bool (*call)(arguments *, karst_error *);
    size_t start, bytes;
    bool is_unbounded; // only NaN and infinity are invalid
} numeric_field;

#define NUMERIC_FIELD(call, member, ...)                                                           \
    {#call ", " #member, call_##call, offsetof(arguments, member), sizeof((arguments){0}.member),  \
     __VA_ARGS__}

static const numeric_field reals[] = {
    NUMERIC_FIELD(sculpt, brush.at),
    NUMERIC_FIELD(sculpt, brush.sweep),
    NUMERIC_FIELD(sculpt, brush.radius),
    NUMERIC_FIELD(sculpt, brush.strength),
    NUMERIC_FIELD(sculpt, brush.normal, true),
    NUMERIC_FIELD(sculpt, brush.clear_low),
    NUMERIC_FIELD(sculpt, brush.clear_high),
    NUMERIC_FIELD(sculpt, brush.mirror_at),
    NUMERIC_FIELD(set_time, seconds, true),
    NUMERIC_FIELD(flow, seconds),
    NUMERIC_FIELD(flow_nearby, seconds),
    NUMERIC_FIELD(raycast, ray.from),
    NUMERIC_FIELD(raycast, ray.direction, true),
    NUMERIC_FIELD(raycast, ray.reach),
    NUMERIC_FIELD(move, body.feet),
    NUMERIC_FIELD(move, body.width),
    NUMERIC_FIELD(move, body.height),
    NUMERIC_FIELD(move, displacement),
    NUMERIC_FIELD(walk, body.feet),
    NUMERIC_FIELD(walk, body.velocity),
    NUMERIC_FIELD(walk, body.width),
    NUMERIC_FIELD(walk, body.height),
    NUMERIC_FIELD(walk, body.speed),
    NUMERIC_FIELD(walk, body.jump_height),
    NUMERIC_FIELD(walk, body.gravity),
    NUMERIC_FIELD(walk, controls.direction),
    NUMERIC_FIELD(walk, seconds),
    NUMERIC_FIELD(viewer, viewer.at),
    NUMERIC_FIELD(import, height),
};

static const numeric_field integers[] = {
    NUMERIC_FIELD(get, box.low),
    NUMERIC_FIELD(get_light, box.low),
    NUMERIC_FIELD(set, box.low),
    NUMERIC_FIELD(paste, box.low),
    NUMERIC_FIELD(checksum, box),
    NUMERIC_FIELD(fill, box),
    NUMERIC_FIELD(replace, box),
    NUMERIC_FIELD(clear, box),
    NUMERIC_FIELD(hollow, box),
    NUMERIC_FIELD(copy, box),
    NUMERIC_FIELD(export, box),
    NUMERIC_FIELD(export, layers),
    NUMERIC_FIELD(sculpt, brush.mode),
    NUMERIC_FIELD(sculpt, brush.shape),
    NUMERIC_FIELD(sculpt, brush.mirror),
    NUMERIC_FIELD(rotate, mirror),
    NUMERIC_FIELD(viewer, viewer.view),
    NUMERIC_FIELD(viewer, viewer.detail),
    NUMERIC_FIELD(import, layers),
    NUMERIC_FIELD(mesh_volume, volume.size),
    NUMERIC_FIELD(mesh_volume, block_desc.shape),
    NUMERIC_FIELD(mesh_volume, block_desc.opacity),
    NUMERIC_FIELD(open, world_desc.mode),
    NUMERIC_FIELD(open, world_desc.workers),
    NUMERIC_FIELD(raycast, ray.filter),
};

static arguments create_valid_arguments(temp_dir *directory) {
    arguments valid = {
        .world = open_test_world(directory, "flat", KARST_NO_WORKERS),
        .directory = directory,
        .box = {{0, -1, 0}, {2, 1, 2}},
        .brush = {.mode = KARST_BRUSH_FLATTEN, .radius = 2, .mirror = KARST_MIRROR_X},
        .ray = {.from.y = 5, .direction.y = -1},
        .body.feet = {9, 1, 9},
        .controls.direction.x = 1,
        .displacement = {1, -2, 1},
        .seconds = 0.1,
        .volume.size = {2, 2, 2},
        .viewer.view = KARST_MIN_VIEW,
        .world_desc = {.mode = KARST_OPEN_READ_ONLY}};
    temp_dir_write_png(directory, "map.png", 4, 4, 255);
    assert_ok(karst_copy(valid.world, valid.box, &valid.clip, &error));
    return valid;
}

static void destroy_arguments(arguments *valid) {
    karst_clip_free(valid->clip);
    close_world(valid->world);
}

// Substitutes `value` for each number of the field in turn.
static void try_value(arguments valid, const numeric_field *numeric_field, const void *value,
                      size_t size, bool must_fail) {
    for (size_t offset = 0; offset < numeric_field->bytes; offset += size) {
        arguments modified = valid;
        memcpy((char *)&modified + numeric_field->start + offset, value, size);
        karst_error error = {0};
        bool accepted = numeric_field->call(&modified, &error);
        if (accepted ? must_fail
                     : error.status != KARST_ERROR_ARGUMENT && error.status != KARST_ERROR_LIMIT)
            fail_msg("%s, number %zu: %s", numeric_field->name, offset / size,
                     accepted ? "accepted" : error.message);
        if (accepted)
            assert_true(
                isfinite(point_length(modified.body.feet) + point_length(modified.body.velocity)));
    }
}

static void test_valid_arguments_are_accepted(void **state) {
    arguments valid = create_valid_arguments(*state);
    for (size_t index = 0; index < COUNT_OF(reals); index++)
        assert_ok(reals[index].call(&valid, &error));
    for (size_t index = 0; index < COUNT_OF(integers); index++)
        assert_ok(integers[index].call(&valid, &error));
    destroy_arguments(&valid);
}

static void test_invalid_numbers_fail_and_change_nothing(void **state) {
    const double invalid_reals[] = {NAN, INFINITY, -INFINITY, DBL_MAX, -1e300, 1e19, -3e9};
    const int32_t invalid_integers[] = {INT32_MIN, INT32_MAX, KARST_MAX_XZ + 1, -KARST_MAX_XZ - 1};
    arguments valid = create_valid_arguments(*state);
    double hour = karst_world_time(valid.world);
    for (const numeric_field *real = reals; real < reals + COUNT_OF(reals); real++)
        for (size_t index = 0; index < COUNT_OF(invalid_reals); index++)
            if (!real->is_unbounded || !isfinite(invalid_reals[index]))
                try_value(valid, real, &invalid_reals[index], sizeof(double), true);
    for (const numeric_field *integer = integers; integer < integers + COUNT_OF(integers);
         integer++)
        for (size_t index = 0; index < COUNT_OF(invalid_integers); index++)
            try_value(valid, integer, &invalid_integers[index], sizeof(int32_t), true);
    assert_false(undo_edit(valid.world));
    assert_true(karst_world_time(valid.world) == hour);
    destroy_arguments(&valid);
}

// Whether or not a call accepts these values, it must not hang, overflow or return NaN.
static void test_extreme_numbers_cause_no_overflow_or_nan(void **state) {
    const double extremes[] = {DBL_TRUE_MIN,       -DBL_MIN,      1e-160, 1e-9,    -0.0,
                               KARST_MAX_XZ + 1.0, -KARST_MAX_XZ, 1e150,  -DBL_MAX};
    arguments valid = create_valid_arguments(*state);
    for (const numeric_field *real = reals; real < reals + COUNT_OF(reals); real++)
        for (size_t index = 0; index < COUNT_OF(extremes); index++)
            try_value(valid, real, &extremes[index], sizeof(double), false);
    assert_in_range(karst_world_time(valid.world), 0, 23);
    destroy_arguments(&valid);
}

static void generate_nan(void *context, const karst_land *land) {
    (void)context;
    land->distances[77] = NAN;
}

static void test_distance_accepts_infinity_but_not_nan(void **state) {
    arguments valid = create_valid_arguments(*state);
    float distances[8] = {-INFINITY, INFINITY, -FLT_MAX, FLT_MAX, -FLT_MIN};
    valid.volume.distances = distances;
    assert_ok(call_mesh_volume(&valid, &error));
    distances[7] = NAN;
    assert_fails(call_mesh_volume(&valid, &error), "NaN");
    destroy_arguments(&valid);

    karst_world_desc desc = {.mode = KARST_OPEN_IN_MEMORY, .generator = {"faulty", generate_nan}};
    assert_ok(karst_world_open(&valid.world, &desc, &error));
    assert_fails(call_get(&valid, &error), "NaN");
    close_world(valid.world);
}

static void test_infallible_calls_ignore_invalid_numbers(void **state) {
    arguments valid = create_valid_arguments(*state);
    mesh_tracker tracker = tracker_open(valid.world, (karst_point){0}, KARST_MIN_VIEW);
    tracker_wait_until_loaded(&tracker);
    uint64_t expected_hash = tracker_get_hash(&tracker);
    karst_viewer_move(tracker.viewer, (karst_point){NAN, 0, 0}, (karst_point){0, INFINITY, 0});
    karst_viewer_move(tracker.viewer, (karst_point){0, 0, 1e300}, (karst_point){NAN, NAN, NAN});
    tracker_wait_until_loaded(&tracker);
    assert_int_equal(tracker_get_hash(&tracker), expected_hash);
    tracker_close(&tracker);

    const int3 lowest = {INT32_MIN, INT32_MIN, INT32_MIN},
               highest = {INT32_MAX, INT32_MAX, INT32_MAX};
    karst_block stone = find_block(valid.world, "stone");
    assert_false(karst_is_loaded(valid.world, (karst_box){lowest, highest}));
    assert_int_equal(karst_clip_get(valid.clip, lowest).block, KARST_AIR);
    assert_int_equal(karst_clip_get(valid.clip, highest).block, KARST_AIR);
    assert_false(karst_body_overlaps(valid.world, &valid.body, highest, stone));
    assert_false(karst_body_overlaps(valid.world, &(karst_body){.feet.x = NAN}, (int3){0}, stone));
    assert_int_equal(karst_block_mesh(valid.world, UINT16_MAX).quad_count, 0);
    assert_null(karst_tile_at(valid.world, SIZE_MAX).pixels);
    destroy_arguments(&valid);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_valid_arguments_are_accepted),
        temp_dir_test(test_invalid_numbers_fail_and_change_nothing),
        temp_dir_test(test_extreme_numbers_cause_no_overflow_or_nan),
        temp_dir_test(test_distance_accepts_infinity_but_not_nan),
        temp_dir_test(test_infallible_calls_ignore_invalid_numbers),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
