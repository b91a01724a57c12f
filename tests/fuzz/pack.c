// Stored packs, and the shapes and WAV files within them.
#include "fuzz/targets.h"

#include "figure/part_mesh.h"
#include "pack/pack.h"
#include "support/pack_media.h"

#include <math.h>

#include <stdlib.h>

static void add_seed(const seed_sink *sink, const content *content) {
    blob stored;
    assert_ok(pack_serialise(content, &stored, &error));
    sink->take(sink, stored);
    heap_free(stored.bytes);
}

static void make_pack_seeds(const seed_sink *sink) {
    content content = {0};
    add_seed(sink, &content);
    assert_ok(content_put_tile(
        &content,
        (tile_def){"plain", 16, heap_allocate_zeroed(nullptr, 1, tile_get_byte_count(16))},
        &error));
    sound_def sound = {.name = "plain_step"};
    temp_dir_write_wav(sink->directory, "step.wav", 22050, (int16_t[]){1, 2, 3, 4}, 4);
    blob wav = temp_dir_read(sink->directory, "step.wav");
    sound.wav = (blob){memcpy(heap_allocate(nullptr, wav.size), wav.bytes, wav.size), wav.size};
    free(wav.bytes);
    assert_ok(content_put_sound(&content, sound, &error));
    assert_ok(
        content_put_material(&content, (material_def){.name = "chalk", .sounds = "plain"}, &error));
    add_seed(sink, &content);

    block_table *blocks = test_blocks_create();
    for (int index = 0; index < blocks->content->block_count; index++) {
        block_def block = *blocks->content->blocks[index];
        memset(block.tiles, 0, sizeof block.tiles);
        strcpy(block.sounds, "plain");
        assert_ok(content_put_block(&content, block, &error));
    }
    block_table_destroy(blocks);
    add_seed(sink, &content);

    // The presets again as custom shapes, which are stored in full, and a voxel model.
    for (int index = 0; index < content.block_count; index++)
        if (content.blocks[index]->shape_desc)
            content.blocks[index]->shape = KARST_SHAPE_CUSTOM;
    const karst_shape_desc statue = {.base = {.voxel_size = {2, 1, 1},
                                              .voxels = (uint8_t[]){0, 1},
                                              .voxel_count = 2,
                                              .colours = &(karst_colour){1, 2, 3},
                                              .colour_count = 1}};
    assert_ok(pack_add_host_block(
        &content, &(karst_block_definition){"statue", .category = "props", .shape = &statue},
        &error));
    add_seed(sink, &content);

    const karst_model_part parts[] = {
        {"body", .boxes = &(karst_model_box){{0, 0, 0, 1, 1, 1}, {"plain"}, .colour = "#102030"},
         .box_count = 1},
        {"head", "body", .voxel_size = {2, 1, 1}, .voxels = statue.base.voxels, .voxel_count = 2,
         .colours = statue.base.colours, .colour_count = 1, .voxel_bounds = {0, 0, 0, 2, 1, 1}}};
    const karst_animation_track track = {"head", .channel = KARST_TRACK_Y, .amplitude = 1,
                                         .keys = (karst_keyframe[]){{0, 1}, {1, 2}},
                                         .key_count = 2};
    karst_entity_type type = {"robot",
                              .width = 1,
                              .height = 1,
                              .parts = parts,
                              .part_count = 2,
                              .animations =
                                  &(karst_animation){"idle", .tracks = &track, .track_count = 1},
                              .animation_count = 1};
    assert_ok(content_put_entity_type(&content, &type, &error));
    add_seed(sink, &content);
    pack_free(&content);
}

// Builds every state of the last block, and checks that its quarter turns form a cycle.
static void check_states(block_table *blocks) {
    const block_def *def = blocks->content->blocks[blocks->content->block_count - 1];
    const grid_transform half_turn = {.quarter_turns = 2};
    const karst_shape_desc *shape = def_get_shape(def);
    block_state state = {};
    do {
        karst_error error = {};
        if (!block_table_intern_state(blocks, def, state, &(karst_block){}, &error))
            assert_valid_input_error(&error);
        assert_true(state_values_equal(
            state_transform(shape, state_transform(shape, state, half_turn), half_turn), state));
    } while (state_advance(shape, &state));
}

// Meshes every part of `type`, and poses it with each animation.
static void check_entity_type(const content *content, const karst_entity_type *type) {
    for (size_t index = 0; index < type->part_count; index++) {
        karst_model_quad quad = {.tile = -1};
        part_mesh_build(content, &type->parts[index], &quad, 1);
        assert_true(quad.tile < content->tile_count);
    }
    for (size_t index = 0; type->part_count && index < type->animation_count; index++) {
        karst_part_transform transforms[KARST_MAX_MODEL_PARTS];
        const karst_animation_sample sample = {&type->animations[index], 0.3, 1};
        karst_entity_type_compute_pose(type, &(karst_pose_desc){&sample, .sample_count = 1},
                                       transforms);
        assert_true(isfinite(transforms[type->part_count - 1].rows[1][3]));
    }
}

static void check_content(const content *content) {
    for (size_t index = 0; index < content->entity_type_count; index++)
        check_entity_type(content, content->entity_types[index]);
    struct content reloaded = {};
    blob stored, again;
    assert_ok(pack_serialise(content, &stored, &error) &&
              pack_add_stored(&reloaded, stored, &error) &&
              pack_serialise(&reloaded, &again, &error));
    assert_true(again.size == stored.size && memcmp(again.bytes, stored.bytes, stored.size) == 0);
    heap_free(again.bytes);
    heap_free(stored.bytes);
    pack_free(&reloaded);

    karst_error error = {0};
    block_table *blocks = nullptr;
    if (!block_table_create(&blocks, content, &error))
        assert_valid_input_error(&error);
    else
        check_states(blocks);
    for (int index = 1; blocks && index < blocks->count; index++)
        for (int face = 0; face < KARST_FACE_COUNT; face++)
            assert_true(block_table_get_variant(blocks, blocks->in_order[index])->info.tiles[face] <
                        content->tile_count);
    block_table_destroy(blocks);
}

static bool run_pack(blob input, temp_dir *directory) {
    (void)directory;
    content content = {0};
    karst_error error = {0};
    bool added = pack_add_stored(&content, input, &error);
    if (added)
        check_content(&content);
    else
        assert_valid_input_error(&error);
    pack_free(&content);
    return added;
}

const fuzz_target pack_target = {"pack", make_pack_seeds, run_pack};
