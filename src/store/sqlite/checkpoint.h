// Moving a transaction from the WAL into the world's file, so that the file is valid by itself
// before and after, even on a full disk.
//
// The file's growth is allocated before the commit. The checkpoint then writes a marker page past
// the end of the database, which names the WAL, and its final truncation removes the marker. So a
// file without a marker needs no WAL, and a file with one accepts only that WAL.
//
// The calls that modify the file require the lock of `snapshots`.
#pragma once

#include "store/sqlite/connection.h"

// Allocates the open transaction's growth and the marker.
[[nodiscard]] bool checkpoint_reserve(connection *connection, snapshot_log *snapshots,
                                      karst_error *error);

// `old_page_count` is the database's size before the transaction. Sets `*is_torn` once the file
// depends on the WAL, and clears it on success. After a failure it may be called again.
[[nodiscard]] bool checkpoint_run(connection *connection, snapshot_log *snapshots,
                                  uint32_t old_page_count, bool *is_torn, karst_error *error);

// Truncates the file to `page_count` pages, if it is longer.
[[nodiscard]] bool checkpoint_trim(connection *connection, snapshot_log *snapshots,
                                   uint32_t page_count, karst_error *error);

typedef enum marker_state { MARKER_ABSENT, MARKER_MATCHES_WAL, MARKER_WITHOUT_WAL } marker_state;

// Also gives the file's size, marker included.
[[nodiscard]] bool checkpoint_find_marker(const char *path, marker_state *state,
                                          uint32_t *file_page_count, karst_error *error);
