// The leaf page scanner, which recovers rows from a corrupt world.
#include "fuzz/targets.h"

#include "store/keys.h"
#include "store/sqlite/leaf_scanner.h"
#include "support/world.h"

#include <stdlib.h>

typedef struct search {
    blob file; // its last page may be truncated
    size_t rows;
} search;

static void read_page(void *context, uint32_t number, uint8_t page[PAGE_BYTES]) {
    blob file = ((search *)context)->file;
    size_t start = (size_t)(number - 1) * PAGE_BYTES;
    assert_true(start < file.size);
    memset(page, 0, PAGE_BYTES);
    memcpy(page, file.bytes + start,
           file.size - start < PAGE_BYTES ? file.size - start : PAGE_BYTES);
    uint8_t corrected[PAGE_BYTES];
    page_verify_and_correct(memcpy(corrected, page, PAGE_BYTES), number);
}

static bool visit_row(void *context, const char *key, blob value) {
    assert_true(strlen(key) < STORE_KEY_SIZE);
    free(memcpy(malloc(value.size + 1), value.bytes, value.size));
    ((search *)context)->rows++;
    return true;
}

static bool run_pages(blob input, temp_dir *directory) {
    (void)directory;
    search search = {input};
    leaf_scanner scanner = {(uint32_t)((input.size + PAGE_BYTES - 1) / PAGE_BYTES), read_page,
                            visit_row, &search};
    for (uint32_t number = 1; number <= scanner.page_count; number++)
        assert_true(leaf_scanner_scan_page(&scanner, number));
    buffer_free(&scanner.row);
    return search.rows > 0;
}

// A whole world, and each of its pages that has rows.
static void make_page_seeds(const seed_sink *sink) {
    karst_world *world = open_test_world(sink->directory, "void", KARST_NO_WORKERS);
    sculpt_brush(world, (karst_brush){.radius = 3});
    close_world(world);
    blob file = temp_dir_read(sink->directory, "test.karst");
    sink->take(sink, file);
    for (size_t start = 0; start < file.size; start += PAGE_BYTES)
        if (run_pages((blob){file.bytes + start, PAGE_BYTES}, nullptr))
            sink->take(sink, (blob){file.bytes + start, PAGE_BYTES});
    free(file.bytes);
}

const fuzz_target pages_target = {"pages", make_page_seeds, run_pages};
