// The numbers that stand for blocks in a store. A number is assigned when its block is first saved
// and is stored with the block's name, so no change to a pack can shift it. Air is 0.
#pragma once

#include "base/progress.h"
#include "grid/block_table.h"
#include "store/store.h"

// Zero-initialise it. Only the thread that writes the store assigns numbers.
typedef struct palette {
    block_table *blocks;
    atomic_int max_number;
    int next_free, first_unsaved;   // no lower number is free; has an unsaved name
    uint16_t numbers[BLOCK_ID_END]; // by id
    karst_block ids[BLOCK_ID_END];  // by number; air if the number is free
    // By number: `ids` once it has been decoded, and air until then. Any thread may set one.
    _Atomic karst_block decoded_ids[BLOCK_ID_END];
} palette;

// Also adds the stored blocks to `blocks`.
[[nodiscard]] bool palette_load(palette *palette, store *store, block_table *blocks,
                                karst_error *error);

// Both convert in place. Decoding returns false if a number is unassigned.
void palette_encode(palette *palette, uint16_t *blocks, size_t count);
bool palette_decode(const palette *palette, uint16_t *blocks, size_t count);

// Writes the names of newly assigned numbers. Call palette_mark_saved if that commits.
[[nodiscard]] bool palette_write(const palette *palette, store *store, karst_error *error);
void palette_mark_saved(palette *palette);

static inline bool palette_is_saved(const palette *palette) {
    return palette->first_unsaved == palette->next_free;
}
static inline bool palette_was_decoded(const palette *palette, int number) {
    return palette->decoded_ids[number] != KARST_AIR;
}
static inline const char *palette_get_name(const palette *palette, int number) {
    return block_table_get_variant(palette->blocks, palette->ids[number])->stored;
}

// Both free the numbers of the blocks whose element of `kept`, indexed by id, is false: the first
// within a transaction, and the second once that has committed. The palette must be saved.
[[nodiscard]] bool palette_write_freed(const palette *palette, store *store,
                                       const bool kept[BLOCK_ID_END], progress_range progress,
                                       karst_error *error);
void palette_free_numbers(palette *palette, const bool kept[BLOCK_ID_END]);

[[nodiscard]] bool palette_write_empty(store *store, karst_error *error);

// Within a transaction on a salvaged store: gives each number that has lost its name another, and
// reports the key to `report_loss`.
[[nodiscard]] bool palette_repair(store *store, void (*report_loss)(void *context, const char *key),
                                  void *context, karst_error *error);
