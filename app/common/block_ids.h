// The program refers to blocks by name, or pins their ids, so it may reclaim ids between calls.
#pragma once

#include "karst.h"

// Reclaims block ids if `error`, which may be nullptr, is for lack of them. Returns whether it
// freed any, so that the call is worth retrying. A failure to reclaim replaces `error`.
static inline bool reclaim_ids_after_failure(karst_world *world, karst_error *error) {
    size_t freed_count = 0;
    return (!error || error->status == KARST_ERROR_LIMIT) &&
           karst_world_describe(world).lacks_block_ids &&
           karst_block_reclaim(world, &freed_count, error) && freed_count > 0;
}

// Evaluates `call`, and again if it lacked block ids and some were freed. Any id that it is passed
// must be pinned.
#define CALL_WITH_RECLAIM(world, call, error)                                                      \
    ((call) || (reclaim_ids_after_failure(world, error) && (call)))
