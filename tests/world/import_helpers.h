// Helpers shared by the import tests.
#pragma once

#include "support/model_files.h"
#include "support/world.h"

static inline const char *save_file(temp_dir *directory, const char *name, buffer file) {
    const char *path =
        temp_dir_write(directory, name, file.size ? file.bytes : (uint8_t *)"", file.size);
    buffer_free(&file);
    return path;
}

static inline karst_clip *read_clip(karst_world *world, karst_import_desc desc) {
    karst_clip *clip;
    assert_ok(karst_import(world, &desc, &clip, &error));
    return clip;
}

static inline void merge_and_free(karst_world *world, karst_clip *clip, int3 at) {
    assert_ok(karst_paste(world, &(karst_paste_desc){clip, at, .merge = true}, &error));
    karst_clip_free(clip);
}

static inline void import_at(karst_world *world, const char *path, int3 at) {
    merge_and_free(world, read_clip(world, (karst_import_desc){.path = path}), at);
}

static inline const char *get_clip_block_name(karst_world *world, const karst_clip *clip,
                                              int3 cell) {
    return karst_block_describe(world, karst_clip_get(clip, cell).block)->name;
}

#define assert_cell_equal(a, ...)                                                                  \
    assert_memory_equal((int3[]){a}, ((int3[]){{__VA_ARGS__}}), sizeof(int3))

#define assert_unreadable(world, file_path, expected_message)                                      \
    assert_fails(karst_import(world, &(karst_import_desc){.path = (file_path)},                    \
                              &(karst_clip *){0}, &error),                                         \
                 expected_message)

// Asserts that truncated copies of `file` fail with an error that names the file.
static inline void assert_truncations_fail(karst_world *world, temp_dir *directory, buffer file) {
    for (size_t size = 0; size < file.size; size++)
        assert_unreadable(world, temp_dir_write(directory, "cut", file.bytes, size), "cut: ");
    karst_clip_free(
        read_clip(world, (karst_import_desc){.path = save_file(directory, "cut", file)}));
}
