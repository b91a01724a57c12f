// The sectors in which a replica may lack the server's edits. The zero value has none.
#pragma once

#include "net/chunk_map.h"
#include "shared/array.h"

typedef struct stale_sectors {
    chunk_map sectors;         // every one that has been stale
    size_t count;              // that are stale now
    ARRAY(karst_box) requests; // to subscribe to; the owner sends them and empties it
    bool has_rejected;         // a read, of `rejected_box`; the owner clears it
    karst_box rejected_box;
} stale_sectors;

[[nodiscard]] bool stale_sectors_set(stale_sectors *self, chunk_position sector, bool is_stale,
                                     karst_error *error);

// Returns whether `box` overlaps no stale sector. Otherwise it queues a request, unless each of
// them has had one.
bool stale_sectors_request(stale_sectors *self, karst_box box);

// As stale_sectors_request, for a karst_read_guard.
[[nodiscard]] bool stale_sectors_check_read(stale_sectors *self, karst_box box, karst_error *error);

// For a new connection, which knows none of the earlier requests.
void stale_sectors_forget_requests(stale_sectors *self);

void stale_sectors_free(stale_sectors *self); // leaves it empty
