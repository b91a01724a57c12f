#include "sim/block_names.h"

#include "common/failure.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

const char *block_get_native_name(const karst_world *world, karst_block block) {
    return karst_block_describe(world, karst_block_describe(world, block)->stand_in)->name;
}

bool block_has_state(const karst_world *world, karst_block block, const char *key,
                     const char *value) {
    const char *actual = karst_block_get_state(world, block, key);
    return actual && strcmp(actual, value) == 0;
}

bool block_get_item(karst_world *world, karst_block block, karst_block *item, karst_error *error) {
    const karst_block native = karst_block_describe(world, block)->stand_in;
    const char *tint = karst_block_get_state(world, native, "tint");
    return karst_block_find(world, karst_block_describe(world, native)->base_name, item, error) &&
           (!tint || karst_block_set_state(world, *item, "tint", tint, item, error));
}

bool block_get_replaced_type(karst_world *world, karst_cell sample, karst_block *pattern,
                             karst_error *error) {
    karst_contents contents;
    if (!karst_get(world, sample, &contents, error))
        return false;
    if (contents.block == KARST_AIR)
        return failure(error, KARST_ERROR_ARGUMENT, "there is no block there");
    const karst_block_info *info = karst_block_describe(world, contents.block);
    *pattern = contents.block;
    return strcmp(info->base_name, karst_block_describe(world, info->stand_in)->base_name) != 0 ||
           block_get_item(world, contents.block, pattern, error);
}

karst_shape block_get_shape(const karst_world *world, karst_block block) {
    return karst_block_describe(world, block)->shape;
}

bool block_is_cube(const karst_world *world, karst_block block) {
    const karst_shape shape = block_get_shape(world, block);
    return shape == KARST_SHAPE_CUBE || shape == KARST_SHAPE_LOG;
}

void format_display_name(const char *name, char title[BLOCK_NAME_SIZE]) {
    snprintf(title, BLOCK_NAME_SIZE, "%s", name);
    title[0] = (char)toupper((unsigned char)title[0]);
    for (char *underscore = title; (underscore = strchr(underscore, '_'));)
        *underscore = ' ';
}

void block_format_display_name(const karst_world *world, karst_block block,
                               char title[BLOCK_NAME_SIZE]) {
    const karst_block_info *info = karst_block_describe(world, block);
    const bool is_plain_colour = info->name[0] == '#';
    const char *tint = karst_block_get_state(world, block, "tint");
    format_display_name(is_plain_colour ? info->name : info->base_name, title);
    const size_t length = strlen(title);
    if (tint && !is_plain_colour && info->stand_in == block)
        snprintf(title + length, BLOCK_NAME_SIZE - length, " %s", tint);
}
