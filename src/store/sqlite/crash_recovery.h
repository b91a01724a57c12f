// What a crash has left beside a world: a WAL to apply or to discard.
#pragma once

#include "store/sqlite/snapshot.h"

typedef struct recovery_desc {
    heap *heap;
    const char *path, *name; // the latter is for messages
    snapshot_log *snapshots; // locked
    wal_overlay *fallback;   // if set, it is opened in place of applying a WAL that cannot be
    bool accepts_loss;       // for a repair: applies the readable part of a damaged WAL
} recovery_desc;

// Call while no other writer has the world open. On success the file is valid without a WAL,
// unless `fallback` is open.
// KARST_ERROR_DATA means that saves have been lost with one.
[[nodiscard]] bool crash_recovery_run(const recovery_desc *desc, karst_error *error);
