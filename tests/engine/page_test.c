// The checksum on a page of a world's file.
#include "store/sqlite/page_checksum.h"
#include "support/test.h"

enum { PAGE_NUMBER = 7 };

static void make_page(uint8_t page[PAGE_BYTES], random_stream *random) {
    for (int index = 0; index < PAGE_BYTES; index++)
        page[index] = index % 1024 < 100 ? 0xFF : index > 3500 ? 0 : (uint8_t)random_next(random);
    page_write_checksum(page, PAGE_NUMBER);
}

static void test_every_flipped_bit_is_corrected(void **state) {
    (void)state;
    uint8_t intact[PAGE_BYTES], page[PAGE_BYTES];
    make_page(intact, &(random_stream){1});
    assert_int_equal(page_verify_and_correct(intact, PAGE_NUMBER), PAGE_INTACT);
    for (int bit = 0; bit < 8 * PAGE_BYTES; bit++) {
        memcpy(page, intact, sizeof page);
        page[bit / 8] ^= (uint8_t)(1U << bit % 8);
        assert_int_equal(page_verify_and_correct(page, PAGE_NUMBER), PAGE_CORRECTED);
        assert_true(memcmp(page, intact, PAGE_USABLE_BYTES) == 0);
    }
}

static void test_wider_corruption_is_detected_and_unchanged(void **state) {
    (void)state;
    random_stream random = {2};
    uint8_t page[PAGE_BYTES], damaged[PAGE_BYTES];
    make_page(page, &random);
    assert_int_equal(page_verify_and_correct(page, PAGE_NUMBER + 1), PAGE_CORRUPT);
    for (int trial = 0; trial < 1000; trial++) {
        memcpy(damaged, page, sizeof page);
        damaged[random_next_int(&random, 0, 1999)] ^= 1;
        damaged[random_next_int(&random, 2000, PAGE_USABLE_BYTES - 1)] ^= 1;
        uint8_t before[PAGE_BYTES];
        memcpy(before, damaged, sizeof before);
        assert_int_equal(page_verify_and_correct(damaged, PAGE_NUMBER), PAGE_CORRUPT);
        assert_true(memcmp(damaged, before, sizeof before) == 0);
    }
    assert_int_equal(page_verify_and_correct((uint8_t[PAGE_BYTES]){0}, PAGE_NUMBER), PAGE_CORRUPT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_every_flipped_bit_is_corrected),
        cmocka_unit_test(test_wider_corruption_is_detected_and_unchanged),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
