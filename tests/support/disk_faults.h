// An SQLite VFS that injects I/O errors and simulates power loss. It intercepts one world: the file
// test.karst and its WAL.
#pragma once

#include "support/temp_dir.h"
#include "support/test.h"

// test.karst must exist in `directory` and be closed. Its current contents count as synced.
void disk_attach(temp_dir *directory);
void disk_detach(void);

// The next `success_count` writes, truncations and syncs succeed, and the following one fails. A
// failed write is torn halfway. If `persistent`, all later operations fail too.
void disk_fail_after(int success_count, bool persistent);

// Growing the two files beyond a total of `bytes` fails, as on a full disk. Overwriting still
// succeeds.
void disk_limit_capacity(size_t bytes);

// Only `count` more writes to the database succeed. A checkpoint's first write is its marker.
void disk_limit_page_writes(int count);

// While it is set, a sync blocks. The thread that sets it must clear it.
void disk_set_stalled(bool is_stalled);

// Disables all faults, and returns whether any operation failed.
bool disk_clear_faults(void);

// Writes the state of the world after a power loss to the file `name`. If `random` is nullptr, all
// unsynced data is lost; otherwise each unsynced sector is kept, lost or corrupted.
void disk_simulate_power_loss(temp_dir *directory, const char *name, random_stream *random);
