#include "store/palette.h"

#include <stdlib.h>

enum { NAMES_PER_BATCH = 64 };

static void bind_number(palette *palette, int number, karst_block block) {
    palette->numbers[block] = (uint16_t)number;
    palette->ids[number] = block;
}

// There are as many numbers as block ids, so one is always free.
static uint16_t assign_number(palette *palette, karst_block block) {
    int number = max_int(palette->next_free, 1);
    while (palette->ids[number] != KARST_AIR)
        number++;
    bind_number(palette, number, block);
    palette->next_free = number + 1;
    palette->max_number = max_int(palette->max_number, number);
    return (uint16_t)number;
}

void palette_encode(palette *palette, uint16_t *blocks, size_t count) {
    for (size_t index = 0; index < count; index++) {
        uint16_t number = palette->numbers[blocks[index]];
        blocks[index] =
            number || blocks[index] == KARST_AIR ? number : assign_number(palette, blocks[index]);
    }
}

bool palette_decode(const palette *palette, uint16_t *blocks, size_t count) {
    _Atomic karst_block *decoded_ids = (_Atomic karst_block *)palette->decoded_ids; // a cache
    for (size_t index = 0; index < count; index++) {
        const uint16_t number = blocks[index];
        karst_block id = atomic_load_explicit(&decoded_ids[number], memory_order_relaxed);
        if (number && id == KARST_AIR) {
            if (number > palette->max_number || (id = palette->ids[number]) == KARST_AIR)
                return false;
            atomic_store_explicit(&decoded_ids[number], id, memory_order_relaxed);
        }
        blocks[index] = id;
    }
    return true;
}

static void find_lowest_free(palette *palette) {
    for (palette->next_free = 1; palette->next_free <= palette->max_number &&
                                 palette->ids[palette->next_free] != KARST_AIR;)
        palette->next_free++;
    palette_mark_saved(palette);
}

typedef struct name_batch {
    palette *palette;
    store *store;
    block_table *blocks;
    int first_number;
    store_key keys[NAMES_PER_BATCH];
} name_batch;

// An empty name marks a free number.
static bool load_name(void *context, size_t index, blob name, karst_error *error) {
    const name_batch *batch = context;
    if (name.bytes && name.size == 0)
        return true;
    karst_block block = KARST_AIR;
    karst_error cause;
    if (name.bytes &&
        !block_table_restore(batch->blocks, (const char *)name.bytes, &block, &cause)) {
        if (cause.status != KARST_ERROR_ARGUMENT)
            return fail_with(error, &cause);
        block = KARST_AIR;
    }
    if (block == KARST_AIR)
        return store_fail_unreadable(batch->store, batch->keys[index].text, error);
    // Two spellings of one state, as release 0.1 stored them, decode to the same id.
    batch->blocks->alias_count += batch->palette->numbers[block] != 0;
    bind_number(batch->palette, batch->first_number + (int)index, block);
    return true;
}

bool palette_load(palette *palette, store *store, block_table *blocks, karst_error *error) {
    uint16_t max_number = 0;
    bool ok =
        store_read_fixed(store, BLOCK_COUNT_KEY, &max_number, sizeof max_number, nullptr, error);
    palette->blocks = blocks;
    palette->max_number = max_number;
    name_batch batch = {palette, store, blocks, .first_number = 1};
    for (; ok && batch.first_number <= max_number; batch.first_number += NAMES_PER_BATCH) {
        const int count = min_int(NAMES_PER_BATCH, max_number + 1 - batch.first_number);
        for (int index = 0; index < count; index++)
            batch.keys[index] =
                key_with_number(BLOCK_PREFIX, (uint64_t)batch.first_number + (uint64_t)index);
        ok = store_read_batch(store, batch.keys, (size_t)count, load_name, &batch, error);
    }
    find_lowest_free(palette);
    return ok;
}

static bool write_name(store *store, int number, const char *name, karst_error *error) {
    return store_write(store, key_with_number(BLOCK_PREFIX, (uint64_t)number).text, name,
                       strlen(name), error);
}

static bool write_max_number(store *store, int max_number, karst_error *error) {
    return store_write(store, BLOCK_COUNT_KEY, &(uint16_t){(uint16_t)max_number}, sizeof(uint16_t),
                       error);
}

bool palette_write_empty(store *store, karst_error *error) {
    return write_max_number(store, 0, error);
}

bool palette_write(const palette *palette, store *store, karst_error *error) {
    for (int number = palette->first_unsaved; number < palette->next_free; number++)
        if (!write_name(store, number, palette_get_name(palette, number), error))
            return false;
    return palette_is_saved(palette) || write_max_number(store, palette->max_number, error);
}

void palette_mark_saved(palette *palette) { palette->first_unsaved = palette->next_free; }

static int find_max_kept_number(const palette *palette, const bool kept[BLOCK_ID_END]) {
    int number = palette->max_number;
    while (number > 0 && (palette->ids[number] == KARST_AIR || !kept[palette->ids[number]]))
        number--;
    return number;
}

// Opening reads every name up to the highest number, so those above it are removed.
bool palette_write_freed(const palette *palette, store *store, const bool kept[BLOCK_ID_END],
                         progress_range progress, karst_error *error) {
    const int old_max = palette->max_number, new_max = find_max_kept_number(palette, kept);
    bool ok = write_max_number(store, new_max, error);
    for (int number = 1; ok && number <= old_max; number++)
        ok = progress_update(progress, (size_t)number, (size_t)old_max, error) &&
             (number > new_max
                  ? store_remove(store, key_with_number(BLOCK_PREFIX, (uint64_t)number).text, error)
                  : kept[palette->ids[number]] || write_name(store, number, "", error));
    return ok;
}

void palette_free_numbers(palette *palette, const bool kept[BLOCK_ID_END]) {
    const int new_max = find_max_kept_number(palette, kept);
    for (int number = 1; number <= palette->max_number; number++) {
        const karst_block id = palette->ids[number];
        if (kept[id])
            continue;
        palette->blocks->alias_count -= palette->numbers[id] == 0; // freed under another number
        palette->numbers[id] = 0;
        palette->ids[number] = palette->decoded_ids[number] = KARST_AIR;
    }
    palette->max_number = new_max;
    find_lowest_free(palette);
}

// No two numbers may share a name, so each gets its own shade of pink.
static bool write_placeholder(store *store, int number, karst_error *error) {
    return write_name(store, number,
                      key_format("stone[tint=#%02x%02x%02x]", 0xFF - (number & 31),
                                 number >> 5 & 63, 0xFF - (number >> 11 & 31))
                          .text,
                      error);
}

bool palette_repair(store *store, void (*report_loss)(void *context, const char *key),
                    void *context, karst_error *error) {
    uint16_t max_number = 0;
    buffer keys = {.heap = store_get_heap(store)}, name = keys;
    bool found = true;
    bool ok =
        store_read_fixed(store, BLOCK_COUNT_KEY, &max_number, sizeof max_number, &found, error) &&
        store_list(store, BLOCK_PREFIX, &keys, error);
    if (!found)
        report_loss(context, BLOCK_COUNT_KEY);
    FOR_KEYS (key, keys) {
        uint16_t number = (uint16_t)strtoul(key + strlen(BLOCK_PREFIX), nullptr, 10);
        max_number = number > max_number ? number : max_number;
    }
    for (int number = 1; ok && number <= max_number; number++) {
        const store_key key = key_with_number(BLOCK_PREFIX, (uint64_t)number);
        ok = store_read(store, key.text, &name, &found, error);
        if (ok && !found) {
            report_loss(context, key.text);
            ok = write_placeholder(store, number, error);
        }
    }
    buffer_free(&keys);
    buffer_free(&name);
    return ok && write_max_number(store, max_number, error);
}
