// The server's index of edited chunks. Each has a version, and may have its latest patches, a
// snapshot and summaries cached, so that an update is encoded once for every client.
#pragma once

#include "net/protocol.h"
#include "shared/array.h"

enum { SUMMARY_LEVEL_COUNT = 5 }; // level n has a resolution of 2 << n cells

typedef struct logged_chunk {
    chunk_position position;
    struct sector *sector;
    uint32_t index;                    // in `sector`
    struct chunk_encodings *encodings; // nullptr if nothing is cached
} logged_chunk;

typedef struct sector {
    chunk_position position;
    uint64_t change_count; // from 1
    ARRAY(logged_chunk *) chunks;
    ARRAY(uint32_t) versions; // of `chunks`; contiguous, since every client scans them
} sector;

static inline uint32_t chunk_get_version(const logged_chunk *chunk) {
    return chunk->sector->versions.items[chunk->index];
}

typedef struct chunk_log {
    karst_world *world;
    double hash_seconds;
    chunk_map chunks, sectors;
    ARRAY(sector *) sector_list; // in order of creation
    size_t cached_bytes, eviction_cursor;
    double tick_time;
    double hash_budget; // how many hashes may still be computed
} chunk_log;

// Indexes the edited chunks of `world`. Free `log` even if this fails.
[[nodiscard]] bool chunk_log_open(chunk_log *log, karst_world *world, double hash_seconds,
                                  karst_error *error);
void chunk_log_free(chunk_log *log);

// Records `change`, from a listener. Returns its chunk, or nullptr if memory runs out.
logged_chunk *chunk_log_add_change(chunk_log *log, const karst_change *change);

// Sets `update` to the RECORD_CHUNK that makes a copy of `chunk` at `known_version` current. Its
// patch is valid until the next call on `log`. If it reads the world, no brush operation may be
// pending.
[[nodiscard]] bool chunk_log_make_update(chunk_log *log, logged_chunk *chunk,
                                         uint32_t known_version, bool may_hash, record *update,
                                         karst_error *error);

// Whether that update needs no reading of the world.
bool chunk_log_is_cached(const logged_chunk *chunk, uint32_t known_version);

// Sets `summary`, which is valid until the next call on `log`. No brush operation may be pending.
[[nodiscard]] bool chunk_log_make_summary(chunk_log *log, logged_chunk *chunk, int level,
                                          karst_bytes *summary, karst_error *error);

// Call it once a tick: it renews the budget for hashes.
void chunk_log_run_tick(chunk_log *log, double now);
