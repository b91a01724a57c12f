// Tests pack.entity, and the meshes and poses of its types.
#include "karst.h"
#include "support/model_files.h"
#include "support/world.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const char crane[] =
    "pack.entity { name = 'crane', width = 0.5, height = 2, gravity = 0, health = 3,\n"
    "  opens_doors = true, parts = {\n"
    "    { name = 'mast', boxes = {{ -1, 0, -1, 1, 16, 1, tiles = { top = 'stone' } }} },\n"
    "    { name = 'jib', parent = 'mast', pivot = { 0, 16, 0 }, looks = true,\n"
    "      boxes = {{ -1, 16, -16, 1, 16, 0, colour = '#102030', glows = true }} } },\n"
    "  animations = {\n"
    "    lift = { once = true, tracks = {{ part = 'jib', keys = {{ 0, 0 }, { 1, 90 }} }} },\n"
    "    bob = { tracks = {{ part = 'mast', channel = 'y', amplitude = 16 }} } } }";

static bool open_with_pack(temp_dir *directory, const char *code, karst_world **world,
                           karst_error *error) {
    temp_dir_write_text(directory, "pack.lua", code);
    return karst_world_open(world,
                            &(karst_world_desc){.path = temp_dir_get_path(directory, "test.karst"),
                                                .terrain = "void",
                                                .pack = directory->path},
                            error);
}

// Requires that the tip of the crane's jib is at `x`, `y` and `z`.
static void assert_tip_is_at(const karst_entity_type *type, karst_pose_desc desc, float x, float y,
                             float z) {
    karst_part_transform transforms[2];
    karst_entity_type_compute_pose(type, &desc, transforms);
    const float expected[] = {x, y, z};
    for (int axis = 0; axis < 3; axis++) {
        const float *row = transforms[1].rows[axis];
        assert_float_equal(row[1] - row[2] + row[3], expected[axis], 1e-4F);
    }
}

static karst_pose_desc make_pose(const karst_animation_sample *samples, size_t count) {
    return (karst_pose_desc){.samples = samples, .sample_count = count};
}

static void test_stored_type_keeps_fields_mesh_and_poses(void **state) {
    karst_world *world;
    assert_ok(open_with_pack(*state, crane, &world, &error));
    close_world(world);
    world = open_test_world(*state, nullptr, KARST_NO_WORKERS);
    const karst_entity_type *type = karst_entity_type_find(world, "crane");
    assert_ptr_equal(type, karst_entity_type_at(world, karst_entity_type_count(world) - 1));
    assert_true(type->gravity == 0 && type->speed == 2 && type->health == 3 && type->opens_doors);

    karst_model_quad quads[6];
    size_t stone;
    assert_true(karst_tile_find(world, "stone", &stone));
    assert_int_equal(karst_model_part_get_mesh(world, &type->parts[0], quads, 6), 6);
    assert_true(quads[KARST_FACE_TOP].tile == (int)stone && quads[KARST_FACE_EAST].tile == -1);
    assert_int_equal(karst_model_part_get_mesh(world, &type->parts[1], quads, 1), 2); // it is flat
    assert_true(quads[0].glows && quads[0].colour.blue == 0x30 && quads[1].face == KARST_FACE_EAST);

    const karst_animation *lift = karst_entity_type_find_animation(type, "lift"),
                          *bob = karst_entity_type_find_animation(type, "bob");
    const float diagonal = sqrtf(0.5F);
    assert_tip_is_at(type, (karst_pose_desc){}, 0, 1, -1);
    assert_tip_is_at(type, (karst_pose_desc){.yaw = (float)M_PI_2}, 1, 1, 0);
    assert_tip_is_at(type, (karst_pose_desc){.look_yaw = (float)-M_PI_2}, -1, 1, 0);
    assert_tip_is_at(type, make_pose(&(karst_animation_sample){lift, 0.5, 1}, 1), 0, 1 + diagonal,
                     -diagonal);
    assert_tip_is_at(type,
                     make_pose((karst_animation_sample[]){{lift, 7.2, 1}, {bob, 3.25, 0.5F}}, 2), 0,
                     2.5F, 0);
    close_world(world);
}

static void test_vox_model_is_fitted_to_height_and_faces_north(void **state) {
    buffer file = vox_begin(150); // a column of two voxels, and one more in front of its base
    vox_add_model(&file, (int3){4, 4, 4}, (uint8_t[][4]){{0, 1, 0, 1}, {0, 1, 1, 1}, {0, 0, 0, 1}},
                  3);
    file = vox_end(file);
    temp_dir_write(*state, "robot.vox", file.bytes, file.size);
    buffer_free(&file);
    karst_world *world;
    assert_ok(open_with_pack(
        *state, "pack.entity { name = 'robot', model = 'robot.vox', height = 3 }", &world, &error));
    karst_model_quad quads[14];
    const size_t count =
        karst_model_part_get_mesh(world, karst_entity_type_find(world, "robot")->parts, quads, 14);
    assert_int_equal(count, 10); // merged from 14 faces
    float top = 0, front_top = 0;
    for (size_t index = 0; index < 4 * count; index++) {
        const float *corner = quads[index / 4].corners[index % 4];
        top = fmaxf(top, corner[1]);
        front_top = corner[2] < 0 ? fmaxf(front_top, corner[1]) : front_top;
    }
    assert_float_equal(top, 3, 1e-5F);
    assert_float_equal(front_top, 1.5F, 1e-5F);
    close_world(world);
}

static void test_invalid_type_names_its_field(void **state) {
    static const struct {
        const char *fields, *message;
    } cases[] = {
        {"width = 0", "pack.lua:2: entity 'a': field 'width': expected 0.05 to 8"},
        {"speed = 0/0", "field 'speed': expected 0 to 100"},
        {"sounds = 'mute'", "needs a sound called 'mute_call'"},
        {"model = 'no.vox'", "field 'model': cannot read 'no.vox'"},
        {"parts = {{}}", "field 'parts[1].name'"},
        {"parts = {{ name = 'b', parent = 'b' }}", "'parts[1].parent': no earlier part"},
        {"parts = {{ name = 'b' }, { name = 'b' }}", "'parts[2].name': an earlier part"},
        {"parts = {{ name = 'b', boxes = {{ 2, 0, 0, 1, 1, 1 }} }}",
         "'parts[1].boxes[1]': expected a low"},
        {"parts = {{ name = 'b', boxes = {{ 0, 0, 0, 1, 1, 1, colour = 'red' }} }}",
         "'parts[1].boxes[1].colour'"},
        {"animations = { walk = { tracks = {{ part = 'leg' }} } }",
         "'animations.walk.tracks[1].part'"},
        {"parts = {{ name = 'b' }}, animations = { c = { tracks = {{ part = 'b', keys = {{ 1, 0 }, "
         "{ 1, 5 }} }} } }",
         "'animations.c.tracks[1].keys[2]': expected increasing times"},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        char code[256];
        snprintf(code, sizeof code, "\npack.entity { name = 'a', %s }", cases[index].fields);
        assert_fails(open_with_pack(*state, code, &(karst_world *){}, &error),
                     cases[index].message);
    }
}

static void test_pack_requires_its_own_files_once(void **state) {
    karst_world *world;
    temp_dir_write_text(*state, "loop.lua", "require 'loop'");
    temp_dir_write_text(*state, "broken.lua", "\n\npack.entity { name = 'A' }");
    temp_dir_write_text(*state, "size.lua", "runs = (runs or 0) + 1 return 3");
    assert_fails(open_with_pack(*state, "require 'loop'", &world, &error), "requires itself");
    assert_fails(open_with_pack(*state, "require 'broken'", &world, &error),
                 "broken.lua:3: entity 'A'");
    assert_fails(open_with_pack(*state, "require '/size'", &world, &error), "outside the pack");
    assert_ok(open_with_pack(
        *state,
        "pack.entity { name = 'a', width = require 'size', height = require 'size' + runs }",
        &world, &error));
    assert_true(karst_entity_type_find(world, "a")->height == 4);
    close_world(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_stored_type_keeps_fields_mesh_and_poses),
        temp_dir_test(test_vox_model_is_fitted_to_height_and_faces_north),
        temp_dir_test(test_invalid_type_names_its_field),
        temp_dir_test(test_pack_requires_its_own_files_once),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
