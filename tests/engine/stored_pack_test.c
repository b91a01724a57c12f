#include "support/test.h"

#include "pack/pack.h"
#include "pack/wav.h"

#include <stdlib.h>

#define EXAMPLE_PACK KARST_ROOT "/examples/pack"

// A version 1 pack, byte by byte. Every later release must load it.
static const struct {
    char start[8], tile[7], pixels[1024], sounds[61], blocks[64], materials[19];
} version_1 = {
    "KPAK\1\0\1\0",
    "\4dirt\x10\0",
    "\x11\x22\x33\xff",
    "\1\0\10old_step\x2e\0\0\0"
    "RIFF\x26\0\0\0WAVEfmt \x10\0\0\0\1\0\1\0\x40\x1f\0\0\x80\x3e\0\0\2\0\x10\0data\2\0\0\0\1\2",
    "\2\0"
    "\5stone\1\0\0\0\0\0\0\0\0\0\0\0\0\0\0\xff\xff\xff\0\0\0\3old"
    "\5steps\4\2\1\0\0\0\0\0\0\0\0\0\0\0\0\x10\x20\x30\1\2\3\3old",
    "\1\0\5chalk\0\0\0\0\x40\x50\x60\3old",
};
static const blob version_1_blob = {(uint8_t *)&version_1, sizeof version_1};

static void assert_stores_as(const content *content, blob expected) {
    blob stored;
    assert_ok(pack_serialise(content, &stored, &error));
    assert_int_equal(stored.size, expected.size);
    assert_memory_equal(stored.bytes, expected.bytes, stored.size);
    heap_free(stored.bytes);
}

// Requires that the stored form of `content` loads, and is stored again as the same bytes.
static void assert_round_trips(const content *content) {
    struct content again = {};
    blob stored;
    assert_ok(pack_serialise(content, &stored, &error) && pack_add_stored(&again, stored, &error));
    assert_stores_as(&again, stored);
    heap_free(stored.bytes);
    pack_free(&again);
}

static void test_version_1_round_trips(void **state) {
    (void)state;
    content content = {0};
    assert_ok(pack_add_stored(&content, version_1_blob, &error));
    const block_def *steps = content.blocks[1];
    assert_string_equal(steps->name, "steps");
    assert_int_equal(steps->shape, KARST_SHAPE_STAIRS);
    assert_int_equal(steps->opacity, KARST_TRANSLUCENT);
    assert_true(steps->shades);
    assert_memory_equal(&steps->tint, "\x10\x20\x30", 3);
    assert_memory_equal(&steps->glow, "\1\2\3", 3);
    assert_memory_equal(&content.materials[0].tint, "\x40\x50\x60", 3);
    assert_memory_equal(content_find_sound(&content, "old_step")->bytes, "RIFF", 4);
    assert_ptr_equal(steps->shape_desc, content.presets[KARST_SHAPE_STAIRS]);
    assert_round_trips(&content);
    pack_free(&content);
}

static void test_built_in_pack_adds_only_missing_names(void **state) {
    (void)state;
    content content = {0};
    assert_ok(pack_add_stored(&content, version_1_blob, &error) &&
              pack_add_built_in(&content, &error));
    assert_string_equal(get_block_def(&content, "stone")->sounds, "old");
    assert_int_equal(content_find_material(&content, "chalk"), 0);
    assert_int_equal(content_find_material(&content, "rock"), 1);
    assert_memory_equal(content.tiles[0].pixels, "\x11\x22\x33\xff", 4);
    const block_def *lamp = get_block_def(&content, "lamp_red");
    assert_string_equal(content.tiles[lamp->tiles[0]].name, "lamp_red");
    pack_free(&content);
}

static void test_reloading_is_idempotent(void **state) {
    (void)state;
    content first = {0}, again = {0};
    blob stored;
    assert_ok(pack_add_built_in(&first, &error) &&
              pack_add_directory(&first, EXAMPLE_PACK, (karst_progress){}, &error));
    assert_ok(pack_serialise(&first, &stored, &error));

    assert_ok(pack_add_stored(&again, stored, &error) && pack_add_built_in(&again, &error));
    assert_stores_as(&again, stored);
    assert_non_null(content_find_sound(&again, "bamboo_step"));
    assert_non_null(content_find_sound(&again, "stone_step"));
    assert_ok(pack_add_directory(&again, EXAMPLE_PACK, (karst_progress){}, &error));
    assert_stores_as(&again, stored);
    heap_free(stored.bytes);
    pack_free(&first);
    pack_free(&again);
}

static void test_truncated_or_newer_data_fails(void **state) {
    (void)state;
    content content = {0};
    for (size_t size = 0; size < version_1_blob.size; size++) {
        assert_fails(pack_add_stored(&content, (blob){version_1_blob.bytes, size}, &error),
                     "corrupt");
        pack_free(&content);
    }
    assert_fails(pack_add_stored(&content, (blob){(uint8_t *)"KPAK\3\0", 6}, &error), "newer");
}

static void assert_usable(const content *content) {
    for (int index = 0; index < content->block_count; index++) {
        const block_def *block = content->blocks[index];
        assert_in_range(block->shape, KARST_SHAPE_CUBE, KARST_SHAPE_PLANT);
        assert_in_range(block->opacity, 0, KARST_OPACITY_COUNT - 1);
        assert_in_range(block->glow.red | block->glow.green | block->glow.blue, 0, KARST_MAX_LIGHT);
        for (int face = 0; face < KARST_FACE_COUNT; face++)
            assert_in_range(block->tiles[face], 0, content->tile_count - 1);
    }
    assert_ok(wav_check(content->sounds[0].wav, &error));
    assert_int_equal(content->materials[0].top_tile | content->materials[0].side_tile, 0);
}

static void test_accepted_bit_flips_give_valid_content(void **state) {
    (void)state;
    int refused = 0;
    for (size_t bit = 0; bit < 8 * sizeof version_1; bit++) {
        uint8_t bytes[sizeof version_1];
        memcpy(bytes, &version_1, sizeof bytes);
        bytes[bit / 8] ^= 1 << bit % 8;
        content content = {0};
        blob flipped = {bytes, sizeof bytes};
        if (pack_add_stored(&content, flipped, nullptr)) {
            assert_usable(&content);
            assert_round_trips(&content);
        } else {
            refused++;
        }
        pack_free(&content);
    }
    assert_true(refused > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_version_1_round_trips),
        cmocka_unit_test(test_built_in_pack_adds_only_missing_names),
        cmocka_unit_test(test_reloading_is_idempotent),
        cmocka_unit_test(test_truncated_or_newer_data_fails),
        cmocka_unit_test(test_accepted_bit_flips_give_valid_content),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
