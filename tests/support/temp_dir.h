// A temporary directory for a test's files. Its path contains a space and a non-ASCII character.
#pragma once

#include "base/blob.h"

enum { TEMP_DIR_PATH_SIZE = 512 };

typedef struct temp_dir {
    char path[TEMP_DIR_PATH_SIZE];
    char file[2 * TEMP_DIR_PATH_SIZE];
} temp_dir;

// cmocka setup and teardown functions: `*state` is a temp_dir.
int temp_dir_create(void **state);
int temp_dir_remove(void **state);
#define temp_dir_test(test) cmocka_unit_test_setup_teardown(test, temp_dir_create, temp_dir_remove)

// Each returns the path of the file `name`, valid until the next call.
const char *temp_dir_get_path(temp_dir *directory, const char *name);
const char *temp_dir_write(temp_dir *directory, const char *name, const void *bytes, size_t size);
const char *temp_dir_write_text(temp_dir *directory, const char *name, const char *text);

// Returns the zero-terminated contents of the file `name`. The caller frees them.
blob temp_dir_read(temp_dir *directory, const char *name);

int count_files(const temp_dir *directory);
