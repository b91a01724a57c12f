#include "server/chunk_log.h"

#include "common/failure.h"
#include "karst.h"

#include <math.h>
#include <stdlib.h>

enum {
    MAX_CACHED_BYTES = 96 << 20,
    MAX_PATCH_BYTES = 32 << 10,  // of one chunk; beyond it, the older half is discarded
    SMALL_UPDATE_SIZE = 4 << 10, // patches up to this size are sent without trying a snapshot
};

// The time between hashes also scales their total rate.
constexpr double HASHES_PER_INTERVAL = 4;

typedef struct chunk_encodings {
    byte_buffer patches;                        // the latest ones, concatenated
    ARRAY(uint32_t) patch_sizes;                // the last of them gives the current version
    karst_bytes snapshot;                       // of the current version, if it is set
    karst_bytes summaries[SUMMARY_LEVEL_COUNT]; // likewise
    bool has_hash;                              // likewise
    uint64_t hash;
    double next_hash_time;
    size_t counted_bytes; // its part of `cached_bytes`
} chunk_encodings;

static void discard_current_encodings(chunk_encodings *encodings) {
    karst_bytes_free(encodings->snapshot);
    encodings->snapshot = (karst_bytes){};
    for (int level = 0; level < SUMMARY_LEVEL_COUNT; level++) {
        karst_bytes_free(encodings->summaries[level]);
        encodings->summaries[level] = (karst_bytes){};
    }
    encodings->has_hash = false;
}

static void evict_encodings(chunk_log *log, logged_chunk *chunk) {
    chunk_encodings *encodings = chunk->encodings;
    if (!encodings)
        return;
    log->cached_bytes -= encodings->counted_bytes;
    byte_buffer_free(&encodings->patches);
    array_free(&encodings->patch_sizes);
    discard_current_encodings(encodings);
    free(encodings);
    chunk->encodings = nullptr;
}

// Returns nullptr if memory runs out. It evicts the encodings of other chunks, in hash order.
static chunk_encodings *obtain_encodings(chunk_log *log, logged_chunk *chunk) {
    for (size_t count = 0; count < log->chunks.slot_count && log->cached_bytes > MAX_CACHED_BYTES;
         count++) {
        logged_chunk *other =
            log->chunks.slots[log->eviction_cursor++ % log->chunks.slot_count].value;
        if (other && other != chunk)
            evict_encodings(log, other);
    }
    if (!chunk->encodings)
        chunk->encodings = calloc(1, sizeof *chunk->encodings);
    return chunk->encodings;
}

static void recount_bytes(chunk_log *log, chunk_encodings *encodings) {
    log->cached_bytes -= encodings->counted_bytes;
    encodings->counted_bytes = sizeof *encodings + encodings->patches.capacity +
                               encodings->patch_sizes.capacity * sizeof(uint32_t) +
                               encodings->snapshot.size;
    for (int level = 0; level < SUMMARY_LEVEL_COUNT; level++)
        encodings->counted_bytes += encodings->summaries[level].size;
    log->cached_bytes += encodings->counted_bytes;
}

static sector *obtain_sector(chunk_log *log, chunk_position position) {
    if (!array_reserve(&log->sector_list, log->sector_list.count + 1))
        return nullptr;
    sector *sector = chunk_map_obtain(&log->sectors, position, sizeof *sector);
    if (sector && sector->change_count == 0) {
        *sector = (struct sector){.position = position, .change_count = 1};
        log->sector_list.items[log->sector_list.count++] = sector;
    }
    return sector;
}

// Advances the version of the chunk that contains `cell`. Returns nullptr if memory runs out.
static logged_chunk *advance_version(chunk_log *log, karst_cell cell) {
    const chunk_position position = chunk_from_cell(cell);
    logged_chunk *chunk = chunk_map_find(&log->chunks, position);
    if (!chunk) {
        sector *sector = obtain_sector(log, sector_from_cell(cell));
        if (!sector || !array_reserve(&sector->chunks, sector->chunks.count + 1) ||
            !array_reserve(&sector->versions, sector->versions.count + 1) ||
            !(chunk = chunk_map_obtain(&log->chunks, position, sizeof *chunk)))
            return nullptr;
        *chunk = (logged_chunk){position, sector, .index = (uint32_t)sector->chunks.count};
        sector->chunks.items[sector->chunks.count++] = chunk;
        sector->versions.items[sector->versions.count++] = VERSION_UNEDITED;
    }
    chunk->sector->versions.items[chunk->index]++;
    chunk->sector->change_count++;
    return chunk;
}

typedef struct indexing {
    chunk_log *log;
    bool ok;
} indexing;

static bool index_chunk(void *context, karst_box bounds) {
    indexing *indexing = context;
    return indexing->ok = advance_version(indexing->log, bounds.low) != nullptr;
}

bool chunk_log_open(chunk_log *log, karst_world *world, double hash_seconds, karst_error *error) {
    *log = (chunk_log){
        .world = world, .hash_seconds = hash_seconds, .hash_budget = HASHES_PER_INTERVAL};
    indexing indexing = {log, true};
    return karst_list_edited_chunks(world, WORLD_BOUNDS, index_chunk, &indexing, error) &&
           (indexing.ok ||
            failure(error, KARST_ERROR_MEMORY, "no memory to index the edited chunks"));
}

void chunk_log_free(chunk_log *log) {
    FOR_CHUNK_MAP (slot, &log->chunks)
        evict_encodings(log, slot->value);
    for (size_t index = 0; index < log->sector_list.count; index++) {
        array_free(&log->sector_list.items[index]->chunks);
        array_free(&log->sector_list.items[index]->versions);
    }
    array_free(&log->sector_list);
    chunk_map_free(&log->chunks);
    chunk_map_free(&log->sectors);
}

static void discard_old_patches(chunk_encodings *encodings) {
    if (encodings->patches.size <= MAX_PATCH_BYTES)
        return;
    uint32_t *sizes = encodings->patch_sizes.items;
    size_t count = 0, size = 0;
    while (encodings->patches.size - size > MAX_PATCH_BYTES / 2)
        size += sizes[count++];
    byte_buffer_remove_prefix(&encodings->patches, size);
    encodings->patch_sizes.count -= count;
    memmove(sizes, sizes + count, encodings->patch_sizes.count * sizeof *sizes);
}

static bool append_patch(chunk_encodings *encodings, const karst_change *change) {
    karst_bytes patch;
    if (!array_reserve(&encodings->patch_sizes, encodings->patch_sizes.count + 1) ||
        !karst_change_encode(change, KARST_FORWARD, &patch, nullptr))
        return false;
    discard_old_patches(encodings);
    byte_buffer_append(&encodings->patches, patch.data, patch.size);
    encodings->patch_sizes.items[encodings->patch_sizes.count++] = (uint32_t)patch.size;
    karst_bytes_free(patch);
    return !encodings->patches.failed;
}

// If the patch cannot be kept, clients get a snapshot instead.
logged_chunk *chunk_log_add_change(chunk_log *log, const karst_change *change) {
    logged_chunk *chunk = advance_version(log, change->box.low);
    chunk_encodings *encodings = chunk ? obtain_encodings(log, chunk) : nullptr;
    if (!encodings)
        return chunk;
    discard_current_encodings(encodings);
    if (append_patch(encodings, change))
        recount_bytes(log, encodings);
    else
        evict_encodings(log, chunk);
    return chunk;
}

// Returns no bytes unless every patch since `known_version` is cached.
static karst_bytes find_patches(const logged_chunk *chunk, uint32_t known_version) {
    const chunk_encodings *encodings = chunk->encodings;
    if (!encodings || !encodings->patch_sizes.items || known_version >= chunk_get_version(chunk) ||
        chunk_get_version(chunk) - known_version > encodings->patch_sizes.count)
        return (karst_bytes){};
    size_t size = 0;
    for (size_t age = 1; age <= chunk_get_version(chunk) - known_version; age++)
        size += encodings->patch_sizes.items[encodings->patch_sizes.count - age];
    return (karst_bytes){encodings->patches.bytes + encodings->patches.size - size, size};
}

static bool needs_snapshot(const logged_chunk *chunk, uint32_t known_version, karst_bytes patches) {
    return patches.size == 0 ||
           (patches.size > SMALL_UPDATE_SIZE && known_version + 1 < chunk_get_version(chunk));
}

bool chunk_log_is_cached(const logged_chunk *chunk, uint32_t known_version) {
    return (chunk->encodings && chunk->encodings->snapshot.data) ||
           !needs_snapshot(chunk, known_version, find_patches(chunk, known_version));
}

bool chunk_log_make_update(chunk_log *log, logged_chunk *chunk, uint32_t known_version,
                           bool may_hash, record *update, karst_error *error) {
    chunk_encodings *encodings = obtain_encodings(log, chunk);
    if (!encodings)
        return failure(error, KARST_ERROR_MEMORY, "no memory to encode a chunk");
    const karst_box bounds = chunk_get_bounds(chunk->position);
    const karst_bytes patches = find_patches(chunk, known_version);
    if (!chunk_log_is_cached(chunk, known_version) &&
        !karst_patch_encode(log->world, bounds, &encodings->snapshot, error))
        return false;
    recount_bytes(log, encodings);
    const bool is_snapshot =
        patches.size == 0 || (encodings->snapshot.data && encodings->snapshot.size < patches.size);
    if (may_hash && !is_snapshot && !encodings->has_hash && log->hash_budget >= 1 &&
        log->tick_time >= encodings->next_hash_time) {
        log->hash_budget--;
        encodings->next_hash_time = log->tick_time + log->hash_seconds;
        encodings->has_hash = karst_hash_chunk(log->world, bounds.low, &encodings->hash, nullptr);
    }
    update->type = RECORD_CHUNK;
    update->chunk = (typeof(update->chunk)){chunk->position,
                                            is_snapshot,
                                            known_version,
                                            chunk_get_version(chunk),
                                            may_hash && encodings->has_hash,
                                            encodings->hash,
                                            is_snapshot ? encodings->snapshot : patches};
    return true;
}

bool chunk_log_make_summary(chunk_log *log, logged_chunk *chunk, int level, karst_bytes *summary,
                            karst_error *error) {
    chunk_encodings *encodings = obtain_encodings(log, chunk);
    if (!encodings)
        return failure(error, KARST_ERROR_MEMORY, "no memory to summarize a chunk");
    karst_bytes *cached = &encodings->summaries[level];
    if (!cached->data && !karst_summary_encode(log->world, chunk_get_bounds(chunk->position).low,
                                               2 << level, cached, error))
        return false;
    recount_bytes(log, encodings);
    *summary = *cached;
    return true;
}

void chunk_log_run_tick(chunk_log *log, double now) {
    log->tick_time = now;
    const double added = HASHES_PER_INTERVAL / log->hash_seconds / SERVER_TICKS_PER_SECOND;
    log->hash_budget = fmin(log->hash_budget + added, HASHES_PER_INTERVAL + added);
}
