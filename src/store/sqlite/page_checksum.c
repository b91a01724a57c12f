#include "store/sqlite/page_checksum.h"

#include <string.h>
#include <xxhash.h>

enum { WORD_COUNT = PAGE_USABLE_BYTES / sizeof(uint32_t) };

// A change of d to word n, counted from 1, moves `sum` by d and `weighted` by n times d. The two
// sums therefore find it, and the hash confirms it.
typedef struct page_checksum {
    uint64_t hash, sum, weighted;
} page_checksum;

static_assert(sizeof(page_checksum) == PAGE_CHECKSUM_BYTES,
              "the checksum is part of the world format");

static uint32_t read_word(const uint8_t *page, uint32_t index) {
    uint32_t word;
    memcpy(&word, page + index * sizeof word, sizeof word);
    return word;
}

static page_checksum compute_checksum(const uint8_t *page, uint32_t number) {
    page_checksum checksum = {.hash = XXH3_64bits_withSeed(page, PAGE_USABLE_BYTES, number),
                              .sum = number};
    for (uint32_t index = 0; index < WORD_COUNT; index++) {
        checksum.sum += read_word(page, index);
        checksum.weighted += (uint64_t)read_word(page, index) * (index + 1);
    }
    return checksum;
}

void page_write_checksum(uint8_t page[PAGE_BYTES], uint32_t number) {
    page_checksum checksum = compute_checksum(page, number);
    memcpy(page + PAGE_USABLE_BYTES, &checksum, sizeof checksum);
}

static void add_to_word(uint8_t *page, uint32_t index, uint32_t amount) {
    uint32_t word = read_word(page, index) + amount;
    memcpy(page + index * sizeof word, &word, sizeof word);
}

page_state page_verify_and_correct(uint8_t page[PAGE_BYTES], uint32_t number) {
    page_checksum stored, found = compute_checksum(page, number);
    memcpy(&stored, page + PAGE_USABLE_BYTES, sizeof stored);
    int match_count = (stored.hash == found.hash) + (stored.sum == found.sum) +
                      (stored.weighted == found.weighted);
    if (match_count >= 2) // any error is in the checksum itself
        return match_count == 3 ? PAGE_INTACT : PAGE_CORRECTED;

    int64_t change = (int64_t)(found.sum - stored.sum);
    double position =
        change ? (double)(int64_t)(found.weighted - stored.weighted) / (double)change : 0;
    if (position < 1 || position > WORD_COUNT)
        return PAGE_CORRUPT;
    uint32_t index = (uint32_t)position - 1;
    add_to_word(page, index, -(uint32_t)change);
    if (compute_checksum(page, number).hash == stored.hash)
        return PAGE_CORRECTED;
    add_to_word(page, index, (uint32_t)change);
    return PAGE_CORRUPT;
}
