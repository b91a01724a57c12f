// Portable patches, definitions and cell metadata, through the public calls that receive them.
#include "fuzz/targets.h"

#include "grid/metadata_value.h"
#include "replication/definition_codec.h"
#include "support/world.h"

static karst_world *get_world(void) {
    static karst_world *world;
    if (!world) {
        const karst_world_desc desc = {
            .mode = KARST_OPEN_IN_MEMORY, .terrain = "flat", .workers = KARST_NO_WORKERS};
        assert_ok(karst_world_open(&world, &desc, &error));
        fill_box(world, (karst_box){{0, 0, 0}, {2, 0, 0}}, "stone_stairs[facing=east]");
        set_cell(world, (int3){3, 0, 0}, "water");
        set_metadata_text(world, (int3){1, 0, 0}, "label");
    }
    return world;
}

static void emit_seed(const seed_sink *sink, karst_bytes bytes) {
    sink->take(sink, (blob){(uint8_t *)bytes.data, bytes.size});
    karst_bytes_free(bytes);
}

static void make_frame_seeds(const seed_sink *sink) {
    static const karst_box boxes[] = {
        {{0, 0, 0}, {3, 0, 0}}, {{-1, -1, 0}, {0, 0, 0}}, {{0, 0, 0}, {31, 31, 31}}};
    for (size_t index = 0; index < COUNT_OF(boxes); index++) {
        karst_bytes patch;
        assert_ok(karst_patch_encode(get_world(), boxes[index], &patch, &error));
        emit_seed(sink, patch);
    }
}

static bool check_cell(void *world, const karst_cell_change *cell) {
    assert_non_null(karst_block_describe(world, cell->after.block));
    assert_non_null(karst_material_describe(world, cell->after.material));
    assert_true(cell->after.water <= KARST_WATER_SOURCE && cell->distance_after != 0);
    assert_ok(metadata_validate(cell->metadata_after, &error));
    assert_true(cell->metadata_after.size == 0 || cell->after.block != KARST_AIR);
    return true;
}

// The veto keeps the world the same for the next input.
static bool check_and_veto(void *world, const karst_change *change, karst_error *refusal) {
    assert_ok(karst_change_list_cells(change, check_cell, world, &error));
    refusal->status = KARST_ERROR_CANCELLED;
    return false;
}

static bool run_frames(blob input, temp_dir *) {
    karst_world *world = get_world();
    karst_world_set_validator(world, (karst_validator){check_and_veto, world});
    karst_error error;
    if (karst_patch_apply(world, (karst_bytes){input.bytes, input.size}, &error) ||
        error.status == KARST_ERROR_CANCELLED)
        return true;
    assert_valid_input_error(&error);
    return false;
}

static void make_definition_seeds(const seed_sink *sink) {
    karst_bytes definition;
    assert_ok(karst_definition_encode(get_world(), &definition, &error));
    emit_seed(sink, definition);
}

static bool run_definition(blob input, temp_dir *) {
    buffer storage = {};
    world_metadata metadata;
    karst_error error;
    const bool is_valid =
        definition_decode((karst_bytes){input.bytes, input.size}, &storage, &metadata, &error);
    if (is_valid)
        assert_ptr_equal(metadata.pack.bytes + metadata.pack.size, storage.bytes + storage.size);
    else
        assert_valid_input_error(&error);
    buffer_free(&storage);
    return is_valid;
}

static void make_metadata_seeds(const seed_sink *sink) {
    static const char seed[] = "\xa4\x01\x83\xf5\x38\x63\xfb\x3f\xf1\x99\x99\x99\x99\x99\x9a"
                               "\x61q\xa1\x41\xff\xf9\x3c\x00\x64text\x62hi\x65zzzzz\x19\x01\x00";
    sink->take(sink, (blob){(uint8_t *)seed, sizeof seed - 1});
}

static bool run_metadata(blob input, temp_dir *) {
    static uint8_t storage[KARST_MAX_METADATA_BYTES];
    karst_bytes metadata = {input.bytes, input.size}, value;
    if (karst_metadata_get_string(metadata, "text", &value))
        assert_in_range((const uint8_t *)value.data + value.size - input.bytes, 1, input.size);
    if (!karst_metadata_set_string(metadata, "text", (karst_bytes){"new", 3}, storage, &metadata,
                                   nullptr))
        return false;
    assert_ok(metadata_validate(metadata, &error));
    assert_string_equal(parse_metadata_text(metadata).text, "new");
    return true;
}

const fuzz_target metadata_target = {"metadata", make_metadata_seeds, run_metadata};
const fuzz_target frames_target = {"frames", make_frame_seeds, run_frames};
const fuzz_target definition_target = {"definition", make_definition_seeds, run_definition};
