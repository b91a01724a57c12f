// The hash table. Entries are indexed from 0 in insertion order, and are not removed singly.
#pragma once

#include "base/buffer.h"

// As `key_size`: each key is passed as a C string, which must outlive the table.
constexpr size_t HASH_STRING_KEYS = 0;

constexpr uint32_t HASH_NOT_FOUND = UINT32_MAX;

typedef struct hash_table {
    buffer keys, values; // by index; `keys.failed` is set if an insertion ran out of memory
    size_t key_size, value_size;
    uint32_t count;
    uint32_t slot_count;
    uint32_t *slots; // an entry's index plus one, or 0 if free
} hash_table;

// Keys other than strings are compared as bytes, so they must have no padding.
static inline hash_table hash_table_make_map(heap *heap, size_t key_size, size_t value_size) {
    return (hash_table){
        .keys.heap = heap, .values.heap = heap, .key_size = key_size, .value_size = value_size};
}

// Returns a table without values.
static inline hash_table hash_table_make(heap *heap, size_t key_size) {
    return hash_table_make_map(heap, key_size, 0);
}

// Ensures that inserting `added_count` new keys cannot fail. Returns false if out of memory, and
// then leaves the table usable.
[[nodiscard]] bool hash_table_reserve(hash_table *table, size_t added_count);

// Returns the index of `key`. A new key gets a zeroed value. Returns 0 if the table has failed.
uint32_t hash_table_insert(hash_table *table, const void *key);

// Returns the index of `key`, or HASH_NOT_FOUND.
uint32_t hash_table_find(const hash_table *table, const void *key);

// Values move when the table grows.
static inline void *hash_table_get_value(const hash_table *table, size_t index) {
    return table->values.bytes + index * table->value_size;
}

// Returns nullptr if `key` is absent.
void *hash_table_find_value(const hash_table *table, const void *key);

// Sets the value of `key` to a copy of `value`. Returns false if out of memory, and then changes
// nothing.
[[nodiscard]] bool hash_table_put(hash_table *table, const void *key, const void *value);

// Both leave the table empty and usable. The first keeps its capacity, and `keys.failed`.
void hash_table_clear(hash_table *table);
void hash_table_free(hash_table *table);
