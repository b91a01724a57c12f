// Helpers that access a world's file. Each fails the test if its call fails.
#pragma once

#include "support/world.h"

// A world that this creates has the terrain "flat".
bool try_open_world(temp_dir *directory, const char *name, karst_open_mode mode,
                    karst_world **world, karst_error *error);
karst_world *open_existing_world(temp_dir *directory, const char *name);

karst_check_report check_world(temp_dir *directory, const char *name, bool repair);

// Runs `sql` with plain SQLite, which does not update the page checksums.
void run_sql(temp_dir *directory, const char *name, const char *sql);

void copy_file(temp_dir *directory, const char *from, const char *to);

// Copies a world and its WAL, as SIGKILL at this moment would leave them.
void copy_world_with_wal(temp_dir *directory, const char *from, const char *to);

// Applies `edit` to test.karst, and copies to `name` the state that SIGKILL would leave after
// `write_count` writes of the checkpoint. The first write is the marker.
void crash_during_checkpoint(temp_dir *directory, void (*edit)(karst_world *), int write_count,
                             const char *name);

// Copies the file at `path`, of up to 1 MiB, to `name` in `directory`.
void copy_fixture(temp_dir *directory, const char *path, const char *name);

bool file_equals(temp_dir *directory, const char *name, blob bytes);

// Returns the environment variable `variable` as an integer, or `default_value` if it is unset.
int get_env_int(const char *variable, int default_value);
