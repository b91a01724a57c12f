#include "support/world_file.h"

#include "support/disk_faults.h"

#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

bool try_open_world(temp_dir *directory, const char *name, karst_open_mode mode,
                    karst_world **world, karst_error *error) {
    karst_world_desc desc = {.path = temp_dir_get_path(directory, name),
                             .mode = mode,
                             .terrain = "flat",
                             .workers = KARST_NO_WORKERS};
    return karst_world_open(world, &desc, error);
}

karst_world *open_existing_world(temp_dir *directory, const char *name) {
    karst_world *world;
    assert_ok(try_open_world(directory, name, KARST_OPEN_EXISTING, &world, &error));
    return world;
}

karst_check_report check_world(temp_dir *directory, const char *name, bool repair) {
    karst_check_report report;
    karst_check_desc desc = {.path = temp_dir_get_path(directory, name), .repair = repair};
    assert_ok(karst_check(&desc, &report, &error));
    return report;
}

void run_sql(temp_dir *directory, const char *name, const char *sql) {
    sqlite3 *database;
    assert_int_equal(sqlite3_open(temp_dir_get_path(directory, name), &database), SQLITE_OK);
    assert_int_equal(sqlite3_exec(database, sql, nullptr, nullptr, nullptr), SQLITE_OK);
    sqlite3_close(database);
}

void copy_file(temp_dir *directory, const char *from, const char *to) {
    blob file = temp_dir_read(directory, from);
    temp_dir_write(directory, to, file.bytes, file.size);
    free(file.bytes);
}

void copy_world_with_wal(temp_dir *directory, const char *from, const char *to) {
    char from_wal[TEMP_DIR_PATH_SIZE], to_wal[TEMP_DIR_PATH_SIZE];
    snprintf(from_wal, sizeof from_wal, "%s-wal", from);
    snprintf(to_wal, sizeof to_wal, "%s-wal", to);
    copy_file(directory, from, to);
    remove(temp_dir_get_path(directory, to_wal));
    if (access(temp_dir_get_path(directory, from_wal), F_OK) == 0)
        copy_file(directory, from_wal, to_wal);
}

void crash_during_checkpoint(temp_dir *directory, void (*edit)(karst_world *), int write_count,
                             const char *name) {
    disk_attach(directory);
    karst_world *world = open_existing_world(directory, "test.karst");
    disk_limit_page_writes(write_count);
    edit(world);
    assert_fails(karst_world_save(world, &error), "cannot save");
    copy_world_with_wal(directory, "test.karst", name);
    disk_clear_faults();
    close_world(world);
    disk_detach();
}

void copy_fixture(temp_dir *directory, const char *path, const char *name) {
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    enum { MAX_FIXTURE_BYTES = 1 << 20 };
    uint8_t *bytes = malloc(MAX_FIXTURE_BYTES);
    temp_dir_write(directory, name, bytes, fread(bytes, 1, MAX_FIXTURE_BYTES, file));
    free(bytes);
    fclose(file);
}

bool file_equals(temp_dir *directory, const char *name, blob bytes) {
    blob file = temp_dir_read(directory, name);
    bool same = file.size == bytes.size && memcmp(file.bytes, bytes.bytes, bytes.size) == 0;
    free(file.bytes);
    return same;
}

int get_env_int(const char *variable, int default_value) {
    const char *text = getenv(variable);
    return text ? (int)strtol(text, nullptr, 10) : default_value;
}
