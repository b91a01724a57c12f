// One state of a world's file, read without SQLite's locks.
#pragma once

#include "store/sqlite/snapshot_log.h"
#include "store/sqlite/wal_reader.h"

typedef struct snapshot {
    snapshot_log log;
    wal_overlay wal; // open only if a crash has left a WAL that could not be applied
} snapshot;

static inline void snapshot_close(snapshot *snapshot) {
    snapshot_log_close(&snapshot->log);
    wal_overlay_close(&snapshot->wal);
}

static inline uint32_t snapshot_get_page_count(const snapshot *snapshot) {
    return snapshot->wal.page_count ? snapshot->wal.page_count : snapshot->log.page_count;
}

// As snapshot_log_read_page.
static inline int snapshot_read_page(snapshot *snapshot, uint32_t number,
                                     uint8_t page[PAGE_BYTES]) {
    const int status = wal_overlay_read_page(&snapshot->wal, number, page);
    return status == SQLITE_NOTFOUND ? snapshot_log_read_page(&snapshot->log, number, page)
                                     : status;
}
