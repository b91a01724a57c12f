// Finds rows in the pages of an SQLite file without its header, schema or interior pages. Each
// table leaf page locates its own rows.
#pragma once

#include "base/blob.h"
#include "base/buffer.h"
#include "store/sqlite/page_checksum.h"

typedef struct leaf_scanner {
    uint32_t page_count;
    void (*read_page)(void *context, uint32_t number, uint8_t page[PAGE_BYTES]);
    // Receives each record of one text and one blob column. Returning false stops the scan.
    bool (*visit_row)(void *context, const char *key, blob value);
    void *context;

    buffer row; // the caller frees it
    uint64_t overflow_reads;
} leaf_scanner;

// Returns false if `visit_row` did, or if `row` ran out of memory.
bool leaf_scanner_scan_page(leaf_scanner *scanner, uint32_t number);
