// Reads a world's -wal file, as "WAL File Format" in SQLite's documentation specifies it.
#pragma once

#include "base/buffer.h"
#include "store/sqlite/page_checksum.h"

#include <stdio.h>

enum { WAL_HEADER_BYTES = 32 };

// Includes two random salts, so it identifies one WAL.
typedef struct wal_header {
    uint8_t bytes[WAL_HEADER_BYTES];
} wal_header;

typedef struct wal_summary {
    uint32_t page_count;         // of the database after the last valid commit; 0 if there is none
    uint32_t frame_count;        // up to and including that commit
    bool is_of_current_version;  // by any copy of page 1, valid or not
    bool has_unreachable_commit; // a commit frame follows one that fails its checksum
} wal_summary;

// All zeros if the world has no WAL.
wal_header wal_read_header(const char *world_path);

// Appends the uint32_t page number of each valid frame to `page_numbers`, which may be nullptr.
[[nodiscard]] bool wal_scan(const char *world_path, wal_summary *summary, buffer *page_numbers,
                            karst_error *error);

// The committed pages of a WAL, for reading a world without applying it. Zero-initialise it.
typedef struct wal_overlay {
    FILE *file;
    uint32_t page_count;     // of the database; 0 unless the overlay is open
    uint32_t *frame_by_page; // counted from 1; 0 if the WAL does not have the page
} wal_overlay;

[[nodiscard]] bool wal_overlay_open(wal_overlay *overlay, heap *heap, const char *world_path,
                                    karst_error *error);
void wal_overlay_close(wal_overlay *overlay);

// Returns SQLITE_OK if it has filled `page`, checksum included, SQLITE_NOTFOUND, or an error code.
int wal_overlay_read_page(const wal_overlay *overlay, uint32_t number, uint8_t page[PAGE_BYTES]);
