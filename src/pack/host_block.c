// Block definitions that a host gives in C.
#include "base/result.h"
#include "formats/import/vox_shape.h"
#include "pack/block_fields.h"
#include "pack/pack.h"
#include "pack/shape_codec.h"

#include <stdio.h>
#include <string.h>

static bool copy_host_shape(content *content, const karst_block_definition *definition,
                            block_def *block, karst_error *error) {
    karst_shape_desc shape = definition->shape ? *definition->shape : *def_get_shape(block);
    vox_shape *model = nullptr;
    if (definition->vox && !(model = heap_allocate_zeroed(content->heap, 1, sizeof *model)))
        return fail_memory(error);
    def_set_preset(block, content, KARST_SHAPE_CUSTOM);
    const blob file = {(uint8_t *)definition->vox, definition->vox_size};
    bool ok = !model ||
              vox_shape_read(model, &shape.base, content->heap, file, (karst_progress){}, error);
    if (!ok)
        error_prefix(error, "field 'vox'");
    ok = ok && shape_copy(content, &shape, &block->shape_desc, error);
    heap_free(model);
    return ok;
}

static bool convert_definition(content *content, const karst_block_definition *definition,
                               block_def *block, karst_error *error) {
    if (!definition->name || !definition_name_is_valid(definition->name))
        return fail(error, KARST_ERROR_ARGUMENT, "field 'name': " NAME_EXPECTATION,
                    MAX_NAME_LENGTH);
    if (definition->category && !definition_name_is_valid(definition->category))
        return fail(error, KARST_ERROR_ARGUMENT, "field 'category': " NAME_EXPECTATION,
                    MAX_NAME_LENGTH);
    const char *like_name = definition->like ? definition->like : COLOUR_BLOCK;
    const block_def *like = content_find_block(content, like_name);
    if (!like || like->shape == KARST_SHAPE_WATER)
        return fail(error, KARST_ERROR_ARGUMENT,
                    "field 'like': expected a defined block other than water, got '%s'", like_name);
    *block = *like;
    block->is_homonym = false;
    snprintf(block->name, sizeof block->name, "%s", definition->name);
    if (definition->category)
        snprintf(block->category, sizeof block->category, "%s", definition->category);
    bool has_tiles = false;
    for (int face = 0; face < KARST_FACE_COUNT; face++) {
        const char *name = definition->tiles[face];
        const int tile = name ? content_find_tile(content, name) : block->tiles[face];
        if (tile < 0)
            return fail(error, KARST_ERROR_ARGUMENT, "field 'tiles': there is no tile '%s'", name);
        block->tiles[face] = (uint16_t)tile;
        has_tiles |= name != nullptr;
    }
    if ((definition->shape || definition->vox) &&
        !copy_host_shape(content, definition, block, error))
        return false;
    if (has_tiles || definition->shape)
        block->opacity = block_compute_opacity(content, block);
    return true;
}

static bool check_equal(const content *content, const block_def *block, const block_def *existing,
                        karst_error *error) {
    buffer new = {.heap = content->heap}, old = new;
    pack_encode_block(&new, block);
    pack_encode_block(&old, existing);
    const bool ok = ((!new.failed && !old.failed) || fail_memory(error)) &&
                    ((new.size == old.size && memcmp(new.bytes, old.bytes, new.size) == 0) ||
                     fail(error, KARST_ERROR_ARGUMENT,
                          "field 'name': the world has a different block of that name"));
    buffer_free(&new);
    buffer_free(&old);
    return ok;
}

static bool add_new_block(content *content, block_def block, karst_error *error) {
    return (content->block_count < MAX_PACK_BLOCKS ||
            fail(error, KARST_ERROR_LIMIT, "a world holds at most %d blocks", MAX_PACK_BLOCKS)) &&
           content_put_block(content, block, error);
}

bool pack_add_block_copy(content *content, block_def block, karst_error *error) {
    const content_mark mark = content_make_mark(content);
    const bool ok = (def_get_preset(&block) != KARST_SHAPE_CUSTOM ||
                     shape_copy(content, block.shape_desc, &block.shape_desc, error)) &&
                    add_new_block(content, block, error);
    if (!ok)
        content_roll_back(content, mark);
    return ok;
}

bool pack_add_host_block(content *content, const karst_block_definition *definition,
                         karst_error *error) {
    const content_mark mark = content_make_mark(content);
    block_def block;
    bool ok = convert_definition(content, definition, &block, error);
    const block_def *existing = ok ? content_find_block(content, block.name) : nullptr;
    if (existing)
        ok = check_equal(content, &block, existing, error);
    else if (ok)
        ok = add_new_block(content, block, error);
    if (!ok || existing)
        content_roll_back(content, mark);
    if (!ok && definition->name) {
        char subject[2 * NAME_SIZE];
        snprintf(subject, sizeof subject, "block '%.60s'", definition->name);
        error_prefix(error, subject);
    }
    return ok;
}
