#include "support/temp_dir.h"

#include "support/test.h"

#include <dirent.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

int temp_dir_create(void **state) {
    temp_dir *directory = calloc(1, sizeof *directory);
    const char *parent = getenv("TMPDIR");
    snprintf(directory->path, sizeof directory->path, "%s/karst café XXXXXX",
             parent ? parent : "/tmp");
    *state = directory;
    return mkdtemp(directory->path) ? 0 : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

int temp_dir_remove(void **state) {
    temp_dir *directory = *state;
    int result = nftw(directory->path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(directory);
    return result;
}

const char *temp_dir_get_path(temp_dir *directory, const char *name) {
    snprintf(directory->file, sizeof directory->file, "%s/%s", directory->path, name);
    return directory->file;
}

const char *temp_dir_write(temp_dir *directory, const char *name, const void *bytes, size_t size) {
    FILE *file = fopen(temp_dir_get_path(directory, name), "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
    return directory->file;
}

const char *temp_dir_write_text(temp_dir *directory, const char *name, const char *text) {
    return temp_dir_write(directory, name, text, strlen(text));
}

blob temp_dir_read(temp_dir *directory, const char *name) {
    FILE *file = fopen(temp_dir_get_path(directory, name), "rb");
    assert_non_null(file);
    assert_int_equal(fseek(file, 0, SEEK_END), 0);
    const long end = ftell(file);
    assert_true(end >= 0);
    const size_t size = (size_t)end;
    blob read = {calloc(1, size + 1), size};
    assert_int_equal(fseek(file, 0, SEEK_SET), 0);
    assert_int_equal(fread(read.bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
    return read;
}

int count_files(const temp_dir *directory) {
    DIR *stream = opendir(directory->path);
    int count = 0;
    for (const struct dirent *entry; stream && (entry = readdir(stream));)
        count += entry->d_name[0] != '.';
    if (stream)
        closedir(stream);
    return count;
}
