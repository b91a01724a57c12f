// Values as checksummed rows, with their replicas and the superblock that accounts for them all.
// A row is eight bytes of checksum, seeded with its key, and then the value.
#pragma once

#include "store/backend.h"
#include "store/sqlite/connection.h"

#define SUPERBLOCK_KEY "head"

// Every commit rewrites it. Neither total includes the superblock itself.
typedef struct superblock {
    uint64_t format_version;
    uint64_t key_count;
    uint64_t checksum_total; // of the rows of both tables, modulo 2^64
} superblock;

// Returns the value within `row`, or no bytes if the row fails its checksum.
blob row_get_value(const char *key, blob row);
uint64_t row_get_checksum(const uint8_t *row);

static inline int row_count_copies(const char *key) {
    return key_is_replicated(key) ? TABLE_COUNT : 1;
}

// Reads one copy into `scratch`, at which `value` then points. It has no bytes if it is absent.
[[nodiscard]] bool rows_read_copy(connection *connection, table table, const char *key,
                                  buffer *scratch, blob *value, karst_error *error);

// The same for the first copy that is intact.
[[nodiscard]] bool rows_read(connection *connection, const char *key, buffer *scratch, blob *value,
                             karst_error *error);

// Writes every copy, or deletes them if `value` has no bytes, and updates `totals`.
[[nodiscard]] bool rows_write(connection *connection, const char *key, blob value, buffer *scratch,
                              superblock *totals, karst_error *error);

[[nodiscard]] bool superblock_parse(heap *heap, const char *name, blob value, superblock *parsed,
                                    karst_error *error);
[[nodiscard]] bool superblock_read(connection *connection, superblock *parsed, karst_error *error);

// Also stores the version in the header, so that every transaction includes page 1.
[[nodiscard]] bool superblock_write(connection *connection, superblock totals, karst_error *error);
