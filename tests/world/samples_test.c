// Checks third-party files in the directory KARST_SAMPLES against the expected values in its
// tables.
#include "edit/clip.h"
#include "import_helpers.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_COLUMNS = 8, PATH_SIZE = 4096 };

typedef void sample_check(karst_world *world, temp_dir *directory, const char *path,
                          const long long *figures);

// After its heading, each line has a file's name and then numbers, with tabs between.
static void check_table(temp_dir *directory, const char *table, sample_check *check) {
    const char *samples = getenv("KARST_SAMPLES");
    if (!samples || !*samples) {
        skip();
        return;
    }
    char path[2 * PATH_SIZE], line[PATH_SIZE];
    snprintf(path, sizeof path, "%s/%s", samples, table);
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    karst_world *world = open_test_world(directory, "void", KARST_NO_WORKERS);
    int lines = 0;
    while (fgets(line, sizeof line, file)) {
        char *next = strchr(line, '\t');
        if (!next || lines++ == 0)
            continue;
        *next++ = '\0';
        long long figures[MAX_COLUMNS];
        for (int index = 0; index < MAX_COLUMNS; index++)
            figures[index] = strtoll(next, &next, 10);
        snprintf(path, sizeof path, "%s/%s", samples, line);
        print_message("%s\n", line);
        check(world, directory, path, figures);
    }
    assert_true(lines > 1);
    fclose(file);
    close_world(world);
}

static bool is_occupied(const karst_clip *clip, int3 cell) {
    return sparse_get(&clip->channels[CHANNEL_BLOCK], cell) ||
           sparse_get(&clip->channels[CHANNEL_WATER], cell);
}

static void assert_statistics(const karst_clip *clip, const long long *expected) {
    long long cells = 0, faces = 0;
    long long sums[3] = {0};
    for (channel_id id = 0; id < SAVED_CHANNEL_COUNT; id++)
        for (size_t index = 0; index < sparse_get_brick_count(&clip->channels[id]); index++) {
            const brick *held = sparse_get_brick(&clip->channels[id], index);
            FOR_BOX (at, get_brick_bounds(held->origin)) {
                if (!held->values[get_brick_index(at)] ||
                    (id != CHANNEL_BLOCK && sparse_get(clip->channels, at)))
                    continue;
                cells++;
                sums[0] += at.x - clip->box.low.x;
                sums[1] += at.y - clip->box.low.y;
                sums[2] += at.z - clip->box.low.z;
                for (karst_face face = KARST_FACE_EAST; face < KARST_FACE_COUNT; face += 2)
                    faces += is_occupied(clip, int3_add(at, get_face_normal(face))) ? 0 : 2;
            }
        }
    const int3 size = karst_clip_size(clip);
    const long long found[] = {cells, size.x, size.y, size.z, faces, sums[0], sums[1], sums[2]};
    for (int index = 0; index < MAX_COLUMNS; index++)
        assert_int_equal(found[index], expected[index]);
}

static void assert_same_cells(const karst_clip *a, const karst_clip *b) {
    assert_int_equal(karst_import_describe(a)->cells, karst_import_describe(b)->cells);
    const int3 shift = int3_subtract(b->box.low, a->box.low);
    for (channel_id id = 0; id < SAVED_CHANNEL_COUNT; id++)
        for (size_t index = 0; index < sparse_get_brick_count(&a->channels[id]); index++) {
            const brick *held = sparse_get_brick(&a->channels[id], index);
            FOR_BOX (at, get_brick_bounds(held->origin))
                if (held->values[get_brick_index(at)])
                    assert_int_equal(held->values[get_brick_index(at)],
                                     sparse_get(&b->channels[id], int3_add(at, shift)));
        }
}

// Measures the imported model, then round-trips it through both model formats.
static void check_model(karst_world *world, temp_dir *directory, const char *path,
                        const long long *figures) {
    karst_clip *clip = read_clip(world, (karst_import_desc){.path = path}), *copy;
    const int3 at = {-37, -5, -21};
    assert_ok(karst_paste(world, &(karst_paste_desc){clip, at, .merge = true}, &error));
    karst_box box = {at, int3_add(at, int3_subtract(karst_clip_size(clip), (int3){1, 1, 1}))};
    assert_ok(karst_copy(world, box, &copy, &error));
    assert_statistics(copy, figures);
    karst_clip_free(copy);
    for (int format = 0; format < 2; format++) {
        karst_export_desc desc = {
            .path = temp_dir_get_path(directory, format ? "a.schem" : "a.vox"), .box = box};
        assert_ok(karst_export(world, &desc, &error));
        copy = read_clip(world, (karst_import_desc){.path = desc.path});
        assert_same_cells(clip, copy);
        karst_clip_free(copy);
    }
    karst_clip_free(clip);
    assert_true(undo_edit(world));
}

static void check_height_map(karst_world *world, temp_dir *directory, const char *path,
                             const long long *figures) {
    (void)directory;
    karst_clip *clip = read_clip(world, (karst_import_desc){.path = path});
    const heightmap *map = &clip->heightmap;
    const int bits = karst_import_describe(clip)->version;
    long long found[] = {map->width, map->length, bits, UINT16_MAX, 0, 0};
    for (int index = 0; index < map->width * map->length; index++) {
        int sample = map->samples[index] / (UINT16_MAX / ((1 << bits) - 1));
        found[3] = min_int((int)found[3], sample);
        found[4] = max_int((int)found[4], sample);
        found[5] += sample;
    }
    assert_memory_equal(found, figures, sizeof found);
    karst_clip_free(clip);
}

// The table's meshes have their extents in model units instead.
static void check_builder_file(karst_world *world, temp_dir *directory, const char *path,
                               const long long *figures) {
    if (strstr(path, "/mesh/"))
        return;
    karst_clip *clip = read_clip(world, (karst_import_desc){.path = path});
    assert_int_equal(karst_import_describe(clip)->cells, figures[0]);
    assert_cell_equal(karst_clip_size(clip), (int)figures[1], (int)figures[2], (int)figures[3]);
    for (int format = 0; format < 2; format++) {
        const karst_export_desc desc = {
            .path = temp_dir_get_path(directory, format ? "a.mts" : "a.litematic")};
        assert_ok(karst_clip_export(world, clip, &desc, &error));
        karst_clip *copy = read_clip(world, (karst_import_desc){.path = desc.path});
        assert_same_cells(clip, copy);
        karst_clip_free(copy);
    }
    karst_clip_free(clip);
}

static void test_builder_files(void **state) {
    check_table(*state, "expected-new-formats.tsv", check_builder_file);
}
static void test_models(void **state) { check_table(*state, "expected.tsv", check_model); }
static void test_height_maps(void **state) {
    check_table(*state, "heightmaps.tsv", check_height_map);
}

int main(void) {
    const struct CMUnitTest tests[] = {temp_dir_test(test_models),
                                       temp_dir_test(test_builder_files),
                                       temp_dir_test(test_height_maps)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
