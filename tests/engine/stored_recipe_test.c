// Worlds store their recipes permanently, so these bytes must generate the same terrain in every
// later version. Never change the bytes or the checksum.
#include "support/terrain.h"
#include "terrain/recipe.h"

#include <stdlib.h>

// Version 1, with every operation, write target and kind of scatter rule.
static const char version_1[] =
    "4b52435001000676312e6c7561000000000000000000000000000000000000000000000000000100030b6c6f675b"
    "617869733d785d000000066c656176657300000105676c61737304736f696c047475726602046469727402030000"
    "0000000101000100ff00020300000000000201000100ff00022c0000000000400702000080000100020003000000"
    "0000000155550100898800006666c63f05070100008001000000000000010000803f026666000000000000555555"
    "40cdcc0000000000005555d53f13030003000080bf000000400000000000000000000010419a9911410000803f00"
    "00b041000000000a020004000c0500000015000001000600000000404004060a09000a00100b0015020002000c00"
    "110d000a08000e000e07000f00120900000000f041091100120008030000800200000000000009130014000d1000"
    "150000000000c00f160017000204726f636b0204747572661402180019001a0000000010c10f02001c0001046469"
    "7274010361697214011d001e001f0008040000800100000000000000cdcc4c3e0f210022000105676c6173731401"
    "230024001f0000000000410f0200260003000000295c8f3d0b29000400000000803f16001b002000250027000200"
    "0000c028002a001600200001040000f8ff070500010301010000c028002b001600200000ecff09000700020301";
static const uint64_t version_1_sum = 0x120d5cab79864e81;

static blob decode_hex(const char *hex) {
    blob bytes = {heap_allocate(nullptr, strlen(hex) / 2), strlen(hex) / 2};
    for (size_t index = 0; index < bytes.size; index++, hex += 2)
        bytes.bytes[index] = (uint8_t)strtol((char[]){hex[0], hex[1], '\0'}, nullptr, 16);
    return bytes;
}

static void test_version_1_recipe_generates_unchanged_terrain(void **state) {
    (void)state;
    FOR_EACH_SIMD (simd) {
        test_terrain fixture =
            terrain_open_stored(test_blocks_create(), decode_hex(version_1), -3, simd);
        unsigned operations = 0;
        for (int index = 0; index < fixture.recipe->node_count; index++)
            operations |= 1u << fixture.recipe->nodes[index].op;
        assert_int_equal(operations, (2u << OP_MULTIPLY_ADD) - 1);
        uint64_t sum = 0;
        FOR_BOX (chunk, ((karst_box){{-2, -1, -1}, {0, 0, 0}}))
            sum = sum * 3 + terrain_compute_checksum(&fixture, chunk);
        assert_int_equal(sum, version_1_sum);
        terrain_close(&fixture);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_version_1_recipe_generates_unchanged_terrain)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
