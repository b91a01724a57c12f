// The checksum that ends every page of a world's file. It detects any change to the page, and
// corrects one that lies within four aligned bytes, such as a flipped bit.
#pragma once

#include <stdint.h>

enum {
    PAGE_BYTES = 4096,
    PAGE_CHECKSUM_BYTES = 24,
    PAGE_USABLE_BYTES = PAGE_BYTES - PAGE_CHECKSUM_BYTES,
};

typedef enum page_state { PAGE_INTACT, PAGE_CORRECTED, PAGE_CORRUPT } page_state;

// `number` counts from 1, as in SQLite.
void page_write_checksum(uint8_t page[PAGE_BYTES], uint32_t number);

// Leaves a corrupt page unchanged.
page_state page_verify_and_correct(uint8_t page[PAGE_BYTES], uint32_t number);
