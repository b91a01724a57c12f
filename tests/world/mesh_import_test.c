// Importing triangle meshes: each format, each kind of defect, and references to other files.
#include "import_helpers.h"

#include "edit/clip.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { ALL_FACES = 63, TOP_FACE = 1 << 3, BOTTOM_FACE = 1 << 2, RING_COUNT = 24 };

typedef struct fixture {
    temp_dir *directory;
    karst_world *world;
} fixture;

static int open_fixture(void **state) {
    fixture *context = malloc(sizeof *context);
    temp_dir_create(state);
    *context = (fixture){*state, open_test_world(*state, "void", KARST_NO_WORKERS)};
    *state = context;
    return 0;
}

static int close_fixture(void **state) {
    fixture *context = *state;
    close_world(context->world);
    *state = context->directory;
    free(context);
    return temp_dir_remove(state);
}

static FILE *create_obj(fixture *context) {
    return fopen(temp_dir_get_path(context->directory, "mesh.obj"), "w");
}

static karst_clip *import_obj(fixture *context, FILE *file, karst_import_desc desc) {
    fclose(file);
    desc.path = temp_dir_get_path(context->directory, "mesh.obj");
    return read_clip(context->world, desc);
}

// `faces` and `flipped` have a bit for each of -x, +x, -y, +y, -z and +z.
static void write_box(FILE *file, karst_point low, karst_point high, int faces, int flipped) {
    static const int corners[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                      {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    for (int corner = 0; corner < 8; corner++)
        fprintf(file, "v %g %g %g\n", corner & 1 ? high.x : low.x, corner & 2 ? high.y : low.y,
                corner & 4 ? high.z : low.z);
    for (int face = 0; face < 6; face++) {
        const int *at = corners[face], is_flipped = flipped >> face & 1;
        if (faces >> face & 1)
            fprintf(file, "f %d %d %d %d\n", at[0] - 8, at[is_flipped ? 3 : 1] - 8, at[2] - 8,
                    at[is_flipped ? 1 : 3] - 8);
    }
}

static void write_sphere(FILE *file) {
    for (int ring = 0; ring <= RING_COUNT; ring++)
        for (int step = 0; step < 2 * RING_COUNT; step++) {
            const double polar = acos(-1) * ring / RING_COUNT,
                         azimuth = acos(-1) * step / RING_COUNT;
            fprintf(file, "v %f %f %f\n", sin(polar) * cos(azimuth), cos(polar),
                    sin(polar) * sin(azimuth));
        }
    for (int index = 0; index < 2 * RING_COUNT * RING_COUNT; index++) {
        const int next = (index + 1) % (2 * RING_COUNT) ? index + 1 : index + 1 - 2 * RING_COUNT;
        fprintf(file, "f %d %d %d %d\n", index + 1, next + 1, next + 1 + 2 * RING_COUNT,
                index + 1 + 2 * RING_COUNT);
    }
}

static uint64_t count_and_free(karst_clip *clip) {
    const uint64_t count = karst_import_describe(clip)->cells;
    karst_clip_free(clip);
    return count;
}

static void test_defective_cubes_are_solid(void **state) {
    static const int cases[][2] = {{ALL_FACES, 0},
                                   {ALL_FACES, ALL_FACES},
                                   {ALL_FACES, TOP_FACE | 1},
                                   {ALL_FACES & ~BOTTOM_FACE, 0}};
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        FILE *file = create_obj(*state);
        write_box(file, (karst_point){-1, -1, -1}, (karst_point){1, 1, 1}, cases[index][0],
                  cases[index][1]);
        assert_int_equal(count_and_free(import_obj(*state, file, (karst_import_desc){})),
                         64 * 64 * 64);
    }
}

static void test_overlapping_boxes_are_united(void **state) {
    FILE *file = create_obj(*state);
    write_box(file, (karst_point){}, (karst_point){6, 6, 6}, ALL_FACES, 0);
    write_box(file, (karst_point){3, 3, 3}, (karst_point){9, 9, 9}, ALL_FACES, 0);
    assert_int_equal(count_and_free(import_obj(*state, file, (karst_import_desc){.size = 9})),
                     2 * 216 - 27);
}

static void test_cavity_and_shell_are_hollow(void **state) {
    for (karst_mesh_fill fill = KARST_FILL_AUTO; fill <= KARST_FILL_SHELL; fill++) {
        FILE *file = create_obj(*state);
        write_box(file, (karst_point){}, (karst_point){10, 10, 10}, ALL_FACES, 0);
        if (fill == KARST_FILL_AUTO)
            write_box(file, (karst_point){1, 1, 1}, (karst_point){9, 9, 9}, ALL_FACES, ALL_FACES);
        assert_int_equal(
            count_and_free(import_obj(*state, file, (karst_import_desc){.size = 10, .fill = fill})),
            1000 - 512);
    }
}

static void test_thin_parts_remain(void **state) {
    FILE *file = create_obj(*state);
    write_box(file, (karst_point){}, (karst_point){10, 0.1, 10}, ALL_FACES, 0);
    write_box(file, (karst_point){4.1, 0, 4.1}, (karst_point){4.2, 10, 4.2}, ALL_FACES, 0);
    assert_int_equal(count_and_free(import_obj(*state, file, (karst_import_desc){.size = 10})),
                     100 + 9);
    file = create_obj(*state);
    write_box(file, (karst_point){}, (karst_point){10, 0, 10}, TOP_FACE, 0);
    assert_in_range(
        count_and_free(import_obj(*state, file,
                                  (karst_import_desc){.layers = KARST_LAYERS_GROUND, .size = 10})),
        100, 144);
}

static void test_ground_has_true_distances(void **state) {
    // The triangles are smaller than a cell, and then larger. The tolerance includes their
    // flatness.
    for (int size = 12; size <= 48; size *= 4) {
        FILE *file = create_obj(*state);
        write_sphere(file);
        karst_clip *clip = import_obj(
            *state, file, (karst_import_desc){.layers = KARST_LAYERS_GROUND, .size = size});
        assert_cell_equal(karst_clip_size(clip), size, size, size);
        const double radius = size / 2.0, middle = radius - 0.5;
        const karst_box cells = {{}, {size - 1, size - 1, size - 1}};
        FOR_BOX (at, cells) {
            const double expected = point_length(point_subtract(
                                        cell_to_point(at), (karst_point){middle, middle, middle})) -
                                    radius;
            const int density =
                (int8_t)(sparse_get(&clip->channels[CHANNEL_DENSITY], int3_add(at, clip->box.low)) ^
                         DENSITY_AIR);
            assert_float_equal((double)density / DENSITY_PER_CELL, fmax(fmin(expected, 4), -4),
                               fabs(expected) < 1.5 ? 0.15 : 0.25);
        }
        karst_clip_free(clip);
    }
}

static void test_exported_meshes_round_trip(void **state) {
    fixture *context = *state;
    const karst_box box = {{}, {7, 4, 5}};
    fill_box(context->world, (karst_box){{}, {7, 0, 5}}, "#c02010");
    fill_box(context->world, (karst_box){{1, 1, 0}, {2, 4, 1}}, "#1040d0");
    static const char *const names[] = {"scene.glb", "my scene.obj", "scene.stl"};
    for (size_t index = 0; index < COUNT_OF(names); index++) {
        const char *path = temp_dir_get_path(context->directory, names[index]);
        assert_ok(
            karst_export(context->world, &(karst_export_desc){.path = path, .box = box}, &error));
        karst_clip *clip = read_clip(context->world, (karst_import_desc){.path = path, .size = 8});
        assert_null(karst_clip_get_note(clip, 0));
        FOR_BOX (at, box) {
            const karst_block expected = get_contents(context->world, at).block,
                              actual = karst_clip_get(clip, at).block;
            assert_int_equal(actual == KARST_AIR, expected == KARST_AIR);
            if (actual == KARST_AIR || strstr(path, ".stl"))
                continue;
            const karst_colour tint = karst_block_describe(context->world, actual)->tint;
            assert_true(at.y ? tint.blue > 150 + tint.red : tint.red > 120 + tint.blue);
        }
        karst_clip_free(clip);
    }
}

// Writes a unit square in the plane z = 0, with the material "paint" of `library`.
static const char *write_square(fixture *context, const char *obj_name, const char *library) {
    char text[200];
    snprintf(text, sizeof text,
             "mtllib %s\nusemtl paint\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 "
             "1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n",
             library);
    return temp_dir_write_text(context->directory, obj_name, text);
}

static void test_png_and_jpeg_textures(void **state) {
    fixture *context = *state;
    // 16 by 16 pixels: white above and black below.
    static const uint8_t png[] = {
        137, 80,  78,  71, 13, 10,  26,  10, 0,   0,   0,   13, 73,  72,  68,  82, 0,  0,
        0,   16,  0,   0,  0,  16,  1,   0,  0,   0,   0,   55, 136, 194, 204, 0,  0,  0,
        15,  73,  68,  65, 84, 8,   215, 99, 248, 255, 159, 1,  43,  194, 1,   0,  62, 14,
        15,  241, 159, 0,  82, 189, 0,   0,  0,   0,   73,  69, 78,  68,  174, 66, 96, 130};
    static const uint8_t jpeg[] = {
        255, 216, 255, 224, 0,  16, 74,  70,  73,  70, 0,   1,  1,   0,   0,   1,   0,   1, 0,
        0,   255, 219, 0,   67, 0,  1,   1,   1,   1,  1,   1,  1,   1,   1,   1,   1,   1, 1,
        1,   1,   1,   1,   1,  1,  1,   1,   1,   1,  1,   1,  1,   1,   1,   1,   1,   1, 1,
        1,   1,   1,   1,   1,  1,  1,   1,   1,   1,  1,   1,  1,   1,   1,   1,   1,   1, 1,
        1,   1,   1,   1,   1,  1,  1,   1,   1,   1,  1,   1,  1,   255, 192, 0,   11,  8, 0,
        16,  0,   16,  1,   1,  17, 0,   255, 196, 0,  22,  0,  1,   1,   1,   0,   0,   0, 0,
        0,   0,   0,   0,   0,  0,  0,   0,   0,   0,  10,  11, 255, 196, 0,   20,  16,  1, 0,
        0,   0,   0,   0,   0,  0,  0,   0,   0,   0,  0,   0,  0,   0,   0,   255, 218, 0, 8,
        1,   1,   0,   0,   63, 0,  191, 129, 128, 56, 255, 217};
    temp_dir_write(context->directory, "two tones.png", png, sizeof png);
    temp_dir_write(context->directory, "tones.JPG", jpeg, sizeof jpeg);
    static const char *const libraries[] = {"newmtl paint\nKd 0.5 0.5 0.5\nmap_Kd two tones.png\n",
                                            "newmtl paint\nmap_Kd C:\\art\\tones.JPG\n"};
    for (size_t index = 0; index < COUNT_OF(libraries); index++) {
        temp_dir_write_text(context->directory, "square.mtl", libraries[index]);
        karst_clip *clip =
            read_clip(context->world,
                      (karst_import_desc){.path = write_square(context, "square.obj", "square.mtl"),
                                          .size = 2});
        assert_string_equal(get_clip_block_name(context->world, clip, (int3){0, 1, 0}), "#ffffff");
        assert_string_equal(get_clip_block_name(context->world, clip, (int3){1, 0, 0}), "#000000");
        karst_clip_free(clip);
    }
}

static void test_references_stay_in_the_tree(void **state) {
    fixture *context = *state;
    assert_int_equal(mkdir(temp_dir_get_path(context->directory, "tree"), 0700), 0);
    assert_int_equal(
        symlink("../outside.mtl", temp_dir_get_path(context->directory, "tree/link.mtl")), 0);
    temp_dir_write_text(context->directory, "outside.mtl", "newmtl paint\nKd 1 0 0\n");
    temp_dir_write_text(context->directory, "tree/inside.mtl", "newmtl paint\nKd 1 0 0\n");
    static const char *const libraries[] = {"inside.mtl", "../outside.mtl", "link.mtl"};
    for (size_t index = 0; index < COUNT_OF(libraries); index++) {
        karst_clip *clip = read_clip(
            context->world, (karst_import_desc){.path = write_square(context, "tree/square.obj",
                                                                     libraries[index])});
        assert_int_equal(strcmp(get_clip_block_name(context->world, clip, (int3){}), "#ff0000") ==
                             0,
                         index == 0);
        assert_int_equal(karst_clip_get_note(clip, 0) &&
                             strstr(karst_clip_get_note(clip, 0), libraries[index]),
                         index > 0);
        karst_clip_free(clip);
    }
}

static void test_gltf_applies_nested_transforms(void **state) {
    fixture *context = *state;
    const char *path = temp_dir_write_text(
        context->directory, "scene.gltf",
        "{\"asset\":{\"version\":\"2.0\"},\"scene\":0,\"scenes\":[{\"nodes\":[0]}],"
        "\"nodes\":[{\"scale\":[1,1,-4],\"mesh\":0,\"children\":[1]},{\"translation\":[0,0,2],"
        "\"scale\":[2,2,2],\"mesh\":0}],"
        "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0},\"material\":0}]}],"
        "\"materials\":[{\"pbrMetallicRoughness\":{\"baseColorFactor\":[1,0.2159,0,1]}}],"
        "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\"}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":36}],\"buffers\":[{\"uri\":\"a%20b.bin\","
        "\"byteLength\":36}]}");
    assert_unreadable(context->world, path, "no such file in the mesh's directory tree");
    temp_dir_write(context->directory, "a b.bin", (float[]){0, 0, 0, 2, 0, 0, 0, 1, 0}, 36);
    karst_clip *clip =
        read_clip(context->world,
                  (karst_import_desc){.path = temp_dir_get_path(context->directory, "scene.gltf"),
                                      .size = 8});
    assert_int_equal(karst_clip_size(clip).z, 8);
    assert_string_equal(get_clip_block_name(context->world, clip, (int3){2, 0, 0}), "#ff8000");
    assert_int_equal(karst_clip_get(clip, (int3){2, 0, 7}).block, KARST_AIR);
    assert_string_equal(get_clip_block_name(context->world, clip, (int3){0, 0, 7}), "#ff8000");
    karst_clip_free(clip);
}

static void test_vertex_colours_have_a_bounded_palette(void **state) {
    FILE *file = create_obj(*state);
    fputs("v 0 0 0 1 0 0\nv 1 0 0 0 1 0\nv 0 1 0 0 0 1\nf 1 2 3\n", file);
    karst_clip *clip = import_obj(*state, file, (karst_import_desc){});
    assert_in_range(karst_import_describe(clip)->kinds, 200, 255);
    assert_true(
        karst_block_describe(((fixture *)*state)->world, karst_clip_get(clip, (int3){}).block)
            ->tint.red > 230);
    karst_clip_free(clip);
}

static void test_invalid_files_name_the_cause(void **state) {
    fixture *context = *state;
    static const char *const cases[][2] = {
        {"v 0 0 0\nv 1 0 0\nl 1 2\n", "no triangles"},
        {"v 1 1 1\nf 1 1 1\n", "at one point"},
        {"v 0 0 0\nv 1 0 0\nv 0 inf 0\nf 1 2 3\n", "not finite"},
        {"v 0 0 0\nf 1 2 3\n", "invalid .obj file"},
        {"solid a\nfacet normal 0 0 1\n", "truncated"},
        {"{\"asset\":{\"version\":\"1.0\"}}", "not glTF 2"},
        {"{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"children\":[0]}]}", "cycle"},
        {"{\"asset\":{\"version\":\"2.0\"},\"accessors\":[{\"count\":4e9}]}", "over the limit"}};
    for (size_t index = 0; index < COUNT_OF(cases); index++)
        assert_unreadable(context->world,
                          temp_dir_write_text(context->directory, "bad", cases[index][0]),
                          cases[index][1]);
    set_cell(context->world, (int3){}, "stone");
    static const char *const names[] = {"cube.glb", "cube.stl"};
    for (size_t index = 0; index < COUNT_OF(names); index++) {
        const char *path = temp_dir_get_path(context->directory, names[index]);
        assert_ok(karst_export(context->world, &(karst_export_desc){.path = path}, &error));
        assert_fails(karst_import(context->world, &(karst_import_desc){.path = path, .size = 1000},
                                  &(karst_clip *){}, &error),
                     "over the limit");
        assert_int_equal(truncate(path, 300), 0);
        assert_unreadable(context->world, path, "truncated");
    }
}

#define mesh_test(test) cmocka_unit_test_setup_teardown(test, open_fixture, close_fixture)

int main(void) {
    const struct CMUnitTest tests[] = {mesh_test(test_defective_cubes_are_solid),
                                       mesh_test(test_overlapping_boxes_are_united),
                                       mesh_test(test_cavity_and_shell_are_hollow),
                                       mesh_test(test_thin_parts_remain),
                                       mesh_test(test_ground_has_true_distances),
                                       mesh_test(test_exported_meshes_round_trip),
                                       mesh_test(test_png_and_jpeg_textures),
                                       mesh_test(test_references_stay_in_the_tree),
                                       mesh_test(test_gltf_applies_nested_transforms),
                                       mesh_test(test_vertex_colours_have_a_bounded_palette),
                                       mesh_test(test_invalid_files_name_the_cause)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
