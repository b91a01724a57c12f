// Open addressing with linear probing, at a load factor of at most one half.
#include "base/hash_table.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { MIN_SLOT_COUNT = 16, MAX_SLOT_COUNT = 1 << 30, GROWTH_FACTOR = 4 };

static inline uint32_t load_word(const void *key, size_t index) {
    uint32_t word;
    memcpy(&word, (const uint8_t *)key + index * sizeof word, sizeof word);
    return word;
}

// For keys of two or three words. Callers have just stored them word by word, so a wider load
// would stall on store forwarding.
static inline uint32_t *probe_words(const hash_table *table, const void *key, size_t word_count) {
    const uint32_t words[] = {load_word(key, 0), load_word(key, 1),
                              word_count > 2 ? load_word(key, 2) : 0};
    // Packing adjacent words together would let the compiler merge their loads.
    const uint64_t packed[] = {words[0] | (uint64_t)words[2] << 32, words[1]};
    for (uint64_t position = XXH3_64bits(packed, sizeof packed);; position++) {
        uint32_t *slot = &table->slots[position & (table->slot_count - 1)];
        if (!*slot)
            return slot;
        const uint8_t *stored = table->keys.bytes + (*slot - 1) * word_count * sizeof *words;
        if (load_word(stored, 0) == words[0] && load_word(stored, 1) == words[1] &&
            (word_count < 3 || load_word(stored, 2) == words[2]))
            return slot;
    }
}

static const void *get_key(const hash_table *table, uint32_t index) {
    if (table->key_size == HASH_STRING_KEYS)
        return BUFFER_ITEMS(const char *, table->keys)[index];
    return table->keys.bytes + index * table->key_size;
}

// These two are not inlined, so that lookups of word keys need not save their registers.
[[gnu::noinline]] static uint32_t *probe_bytes(const hash_table *table, const void *key) {
    const size_t size = table->key_size;
    for (uint64_t position = XXH3_64bits(key, size);; position++) {
        uint32_t *slot = &table->slots[position & (table->slot_count - 1)];
        if (!*slot || memcmp(table->keys.bytes + (*slot - 1) * size, key, size) == 0)
            return slot;
    }
}

[[gnu::noinline]] static uint32_t *probe_string(const hash_table *table, const char *key) {
    for (uint64_t position = XXH3_64bits(key, strlen(key));; position++) {
        uint32_t *slot = &table->slots[position & (table->slot_count - 1)];
        if (!*slot || strcmp(BUFFER_ITEMS(const char *, table->keys)[*slot - 1], key) == 0)
            return slot;
    }
}

// Returns the slot of `key`, or the free slot where it belongs.
static inline uint32_t *find_slot(const hash_table *table, const void *key) {
    if (table->key_size == HASH_STRING_KEYS)
        return probe_string(table, key);
    return table->key_size == 12  ? probe_words(table, key, 3)
           : table->key_size == 8 ? probe_words(table, key, 2)
                                  : probe_bytes(table, key);
}

static size_t get_stored_key_size(const hash_table *table) {
    return table->key_size == HASH_STRING_KEYS ? sizeof(const char *) : table->key_size;
}

static bool grow_slots(hash_table *table, size_t entry_count) {
    uint32_t slot_count = table->slot_count ? table->slot_count : MIN_SLOT_COUNT;
    while (slot_count / 2 < entry_count)
        slot_count *= GROWTH_FACTOR;
    uint32_t *slots = heap_allocate_zeroed(table->keys.heap, slot_count, sizeof *slots);
    if (!slots)
        return false;
    heap_free(table->slots);
    table->slots = slots;
    table->slot_count = slot_count;
    for (uint32_t index = 0; index < table->count; index++)
        *find_slot(table, get_key(table, index)) = index + 1;
    return true;
}

bool hash_table_reserve(hash_table *table, size_t added_count) {
    if (added_count == 0)
        return true;
    if (added_count > MAX_SLOT_COUNT / 2 - table->count)
        return false;
    const size_t entry_count = table->count + added_count;
    return buffer_reserve(&table->keys, added_count * get_stored_key_size(table)) &&
           (!table->value_size ||
            buffer_reserve(&table->values, added_count * table->value_size)) &&
           (entry_count <= table->slot_count / 2 || grow_slots(table, entry_count));
}

// `slot` is the free slot that find_slot returned for `key`.
static uint32_t add_entry(hash_table *table, const void *key, uint32_t *slot) {
    const size_t key_size = get_stored_key_size(table);
    if (table->count == table->slot_count / 2 ||
        key_size > table->keys.capacity - table->keys.size ||
        table->value_size > table->values.capacity - table->values.size) {
        table->keys.failed = !hash_table_reserve(table, 1);
        if (table->keys.failed)
            return 0;
        slot = find_slot(table, key);
    }
    buffer_append(&table->keys, table->key_size == HASH_STRING_KEYS ? (const void *)&key : key,
                  key_size);
    if (table->value_size)
        memset(hash_table_get_value(table, table->count), 0, table->value_size);
    table->values.size += table->value_size;
    *slot = table->count + 1;
    return table->count++;
}

uint32_t hash_table_insert(hash_table *table, const void *key) {
    if (!table->slots && !hash_table_reserve(table, 1))
        table->keys.failed = true;
    if (table->keys.failed)
        return 0;
    uint32_t *slot = find_slot(table, key);
    return *slot ? *slot - 1 : add_entry(table, key, slot);
}

uint32_t hash_table_find(const hash_table *table, const void *key) {
    return table->slots ? *find_slot(table, key) - 1 : HASH_NOT_FOUND;
}

void *hash_table_find_value(const hash_table *table, const void *key) {
    const uint32_t slot = table->slots ? *find_slot(table, key) : 0;
    return slot ? hash_table_get_value(table, slot - 1) : nullptr;
}

bool hash_table_put(hash_table *table, const void *key, const void *value) {
    if (table->keys.failed || !hash_table_reserve(table, 1))
        return false;
    memcpy(hash_table_get_value(table, hash_table_insert(table, key)), value, table->value_size);
    return true;
}

void hash_table_clear(hash_table *table) {
    if (table->slots)
        memset(table->slots, 0, table->slot_count * sizeof *table->slots);
    table->keys.size = table->values.size = table->count = 0;
}

void hash_table_free(hash_table *table) {
    buffer_free(&table->keys);
    buffer_free(&table->values);
    heap_free(table->slots);
    *table = hash_table_make_map(table->keys.heap, table->key_size, table->value_size);
}
