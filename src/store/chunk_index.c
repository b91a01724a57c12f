#include "store/chunk_index.h"

#include <stdlib.h>

enum {
    REGION_SHIFT = 5,
    REGION_SIZE = 1 << REGION_SHIFT,
    REGION_COLUMNS = REGION_SIZE * REGION_SIZE
};

// A stored region is an array of these, in ascending order of `column`.
typedef struct [[gnu::packed]] region_entry {
    uint16_t column; // REGION_SIZE * z + x, within the region
    column_mask layers;
} region_entry;

static int3 get_region(int3 chunk) {
    return (int3){chunk.x >> REGION_SHIFT, 0, chunk.z >> REGION_SHIFT};
}

static store_key get_region_key(int3 region) { return key_with_position(REGION_PREFIX, region); }

// Appends the chunks of `region` to `positions`. An absent region is empty.
static bool read_region(store *store, int3 region, buffer *positions, karst_error *error) {
    const store_key key = get_region_key(region);
    buffer value = {.heap = positions->heap};
    bool ok =
        store_read(store, key.text, &value, &(bool){}, error) &&
        (value.size % sizeof(region_entry) == 0 || store_fail_unreadable(store, key.text, error));
    for (size_t index = 0; ok && index < BUFFER_COUNT(region_entry, value); index++) {
        const region_entry entry = BUFFER_ITEMS(region_entry, value)[index];
        const int column = entry.column % REGION_COLUMNS;
        int3 chunk = {region.x * REGION_SIZE + column % REGION_SIZE, MIN_CHUNK_Y,
                      region.z * REGION_SIZE + column / REGION_SIZE};
        for (; chunk.y <= MAX_CHUNK_Y; chunk.y++)
            if (column_mask_contains(entry.layers, chunk.y))
                buffer_append(positions, &chunk, sizeof chunk);
    }
    buffer_free(&value);
    return ok && (!positions->failed || fail_memory(error));
}

bool chunk_index_read_regions(store *store, buffer *positions, karst_error *error) {
    buffer keys = {.heap = positions->heap};
    bool ok = store_list(store, REGION_PREFIX, &keys, error);
    FOR_KEYS (key, keys) {
        int3 region;
        if (ok && key_parse_position(key, REGION_PREFIX, &region))
            ok = read_region(store, region, positions, error);
    }
    buffer_free(&keys);
    return ok;
}

bool chunk_index_read_version_1(store *store, bool skips_damage, buffer *positions,
                                karst_error *error) {
    buffer parts = {.heap = positions->heap}, keys = parts;
    bool ok = store_list(store, V1_MANIFEST_PREFIX, &parts, error);
    FOR_KEYS (part, parts) {
        karst_error cause;
        if (ok && !store_read(store, part, &keys, nullptr, &cause)) {
            ok = skips_damage ? ignore_damage(&cause, error) : fail_with(error, &cause);
            continue;
        }
        FOR_KEYS (key, keys) {
            int3 chunk;
            if (key_parse_position(key, CHUNK_PREFIX, &chunk))
                buffer_append(positions, &chunk, sizeof chunk);
        }
    }
    buffer_free(&parts);
    buffer_free(&keys);
    return ok && (!positions->failed || fail_memory(error));
}

// Frees `positions`, and passes on a failure `ok` to read them.
static bool add_positions(chunk_index *index, buffer *positions, bool ok, karst_error *error) {
    for (size_t next = 0; ok && next < BUFFER_COUNT(int3, *positions); next++)
        if ((ok = chunk_set_reserve(&index->chunks, 1) || fail_memory(error)))
            chunk_set_add(&index->chunks, BUFFER_ITEMS(int3, *positions)[next]);
    buffer_free(positions);
    return ok;
}

static bool read_count(store *store, uint64_t *count, karst_error *error) {
    *count = 0;
    return store_read_fixed(store, CHUNK_COUNT_KEY, count, sizeof *count, &(bool){}, error);
}

bool chunk_index_open(chunk_index *index, store *store, karst_error *error) {
    heap *heap = store_get_heap(store);
    *index = (chunk_index){store, .chunks = chunk_set_make(heap), .regions = chunk_set_make(heap)};
    if (store_get_version(store) > 1) {
        bool ok = read_count(store, &index->count, error);
        index->is_complete = index->count == 0;
        return ok;
    }
    buffer positions = {.heap = heap};
    index->is_complete = add_positions(
        index, &positions, chunk_index_read_version_1(store, false, &positions, error), error);
    index->count = index->chunks.chunk_count;
    return index->is_complete;
}

void chunk_index_close(chunk_index *index) {
    chunk_set_free(&index->chunks);
    chunk_set_free(&index->regions);
}

bool chunk_index_load(chunk_index *index, karst_box chunks, karst_error *error) {
    if (index->is_complete)
        return true;
    const karst_box regions = {get_region(chunks.low), get_region(chunks.high)};
    FOR_BOX (region, regions) {
        if (chunk_set_contains(&index->regions, region))
            continue;
        buffer positions = {.heap = store_get_heap(index->store)};
        if (!(chunk_set_reserve(&index->regions, 1) || fail_memory(error)) ||
            !add_positions(index, &positions, read_region(index->store, region, &positions, error),
                           error))
            return false;
        chunk_set_add(&index->regions, region);
    }
    index->is_complete = index->chunks.chunk_count == index->count;
    return true;
}

bool chunk_index_load_all(chunk_index *index, karst_error *error) {
    buffer positions = {.heap = store_get_heap(index->store)};
    index->is_complete =
        index->is_complete ||
        add_positions(index, &positions, chunk_index_read_regions(index->store, &positions, error),
                      error);
    return index->is_complete;
}

bool chunk_index_get_column(chunk_index *index, int x, int z, column_mask *layers,
                            karst_error *error) {
    const bool ok = chunk_index_load(index, (karst_box){{x, 0, z}, {x, 0, z}}, error);
    *layers = chunk_set_get_column(&index->chunks, x, z);
    return ok;
}

void chunk_index_add(chunk_index *index, int3 chunk) {
    index->count -= index->chunks.chunk_count;
    chunk_set_add(&index->chunks, chunk);
    index->count += index->chunks.chunk_count;
}

// ---- Writing ----

static int compare_by_region(const void *first, const void *second) {
    const int3 *a = first, *b = second;
    const int order = chunk_compare(get_region(*a), get_region(*b));
    return order ? order : chunk_compare(*a, *b);
}

static void sort_by_region(buffer *positions) {
    if (positions->size)
        qsort(positions->bytes, BUFFER_COUNT(int3, *positions), sizeof(int3), compare_by_region);
}

// Appends the entries of `positions`, which are sorted and lie in one region. Returns how many are
// distinct.
static size_t encode_region(const buffer *positions, buffer *entries) {
    const int3 *chunk = BUFFER_ITEMS(int3, *positions);
    const int3 *end = chunk + BUFFER_COUNT(int3, *positions);
    size_t distinct_count = 0;
    while (chunk < end) {
        const int3 first = *chunk;
        column_mask layers = {};
        for (; chunk < end && chunk->x == first.x && chunk->z == first.z; chunk++) {
            distinct_count += !column_mask_contains(layers, chunk->y);
            column_mask_add(&layers, chunk->y);
        }
        const int column =
            (first.z & (REGION_SIZE - 1)) * REGION_SIZE + (first.x & (REGION_SIZE - 1));
        buffer_append(entries, &(region_entry){(uint16_t)column, layers}, sizeof(region_entry));
    }
    return distinct_count;
}

// Adds `count` chunks of one region, and increases `total` by those that are new.
static bool write_region(store *store, const int3 *added, size_t count, bool replaces,
                         uint64_t *total, karst_error *error) {
    const int3 region = get_region(*added);
    buffer positions = {.heap = store_get_heap(store)}, entries = positions;
    bool ok = replaces || read_region(store, region, &positions, error);
    const size_t old_count = BUFFER_COUNT(int3, positions);
    buffer_append(&positions, added, count * sizeof *added);
    sort_by_region(&positions);
    const size_t new_count = positions.size ? encode_region(&positions, &entries) : 0;
    ok = ok && (!(positions.failed || entries.failed) || fail_memory(error)) &&
         (new_count == old_count ||
          store_write(store, get_region_key(region).text, entries.bytes, entries.size, error));
    *total += new_count - old_count;
    buffer_free(&positions);
    buffer_free(&entries);
    return ok;
}

bool chunk_index_write(store *store, buffer *positions, bool replaces, karst_error *error) {
    if (!positions->size && !replaces)
        return true;
    uint64_t old_total = 0;
    bool ok = replaces ? store_remove_prefix(store, REGION_PREFIX, error)
                       : read_count(store, &old_total, error);
    uint64_t total = old_total;
    sort_by_region(positions);
    const int3 *chunks = BUFFER_ITEMS(int3, *positions);
    const size_t count = BUFFER_COUNT(int3, *positions);
    for (size_t first = 0, end = 0; ok && first < count; first = end) {
        while (end < count && int3_equal(get_region(chunks[end]), get_region(chunks[first])))
            end++;
        ok = write_region(store, chunks + first, end - first, replaces, &total, error);
    }
    return ok && ((total == old_total && !replaces) ||
                  store_write(store, CHUNK_COUNT_KEY, &total, sizeof total, error));
}
