#include "sim/build_description.h"

#include "common/failure.h"
#include "common/point_math.h"
#include "sim/block_placement.h"

#include <stdlib.h>

karst_build_desc build_describe_geometry(const build_request *request) {
    return (karst_build_desc){.shape = request->shape,
                              .from = request->from,
                              .to = request->to,
                              .thickness = request->thickness,
                              .hollow = request->hollow,
                              .has_floor = request->has_floor,
                              .has_foundation = request->has_foundation,
                              .axis = request->axis,
                              .roof = {request->overhang, request->pitch, request->style,
                                       .has_open_gables = request->has_open_gables},
                              .carve = request->carve};
}

static const char *get_line_axis(const build_request *request) {
    const long long x = llabs((long long)request->to.x - request->from.x),
                    y = llabs((long long)request->to.y - request->from.y),
                    z = llabs((long long)request->to.z - request->from.z);
    return y >= x && y >= z ? "y" : x >= z ? "x" : "z";
}

// Returns `item` as the first click would have placed it. A log follows its line instead.
static karst_block orient_item(karst_world *world, karst_block item, const command *command) {
    const build_request *request = &command->build.request;
    block_placement click = command->build.click;
    karst_block oriented;
    if (request->shape == KARST_BUILD_LINE && karst_block_get_state(world, item, "axis") &&
        karst_block_set_state(world, item, "axis", get_line_axis(request), &oriented, nullptr))
        return oriented;
    if (request->shape == KARST_BUILD_WALLS) // the library rotates it for each wall
        click.heading = KARST_FACE_NORTH;
    // In the empty sky, it neither merges with a neighbour nor connects to one.
    click.cell.y = KARST_MAX_Y - 1;
    karst_block_plan plan;
    return karst_block_describe_shape(world, item)->property_count &&
                   placement_plan_item(world, item, &click, &plan, nullptr)
               ? plan.cells->block
               : item;
}

static bool describe_pattern(build_description *description, const player *author,
                             const command *command, karst_error *error) {
    const blend *blend = &command->build.request.blend;
    const karst_build_desc *desc = &description->desc;
    // A replacement keeps the states of the blocks that it replaces.
    const bool orients = !desc->mask.block_count || desc->mask.excludes_blocks;
    const size_t count = blend->pattern.count ? blend->pattern.count : 1;
    for (size_t index = 0; index < count; index++) {
        const int slot =
            blend->pattern.count ? blend->pattern.slots[index] : author->inventory.selected_slot;
        karst_block item;
        if (!player_get_slot_block(author, slot, &item, error) ||
            !placement_check_bulk_item(author->world, item, error))
            return false;
        description->entries[index] = (karst_pattern_entry){
            orients && item != KARST_AIR ? orient_item(author->world, item, command) : item,
            blend->weights[index]};
    }
    description->desc.pattern =
        (karst_pattern){description->entries, count, blend->gradient, blend->seed};
    return true;
}

static bool describe_mask(build_description *description, const player *author,
                          const build_request *request, karst_error *error) {
    const blend *blend = &request->blend;
    karst_mask *mask = &description->desc.mask;
    const bool has_list = blend->mask > MASK_SURFACE;
    *mask = (karst_mask){has_list ? KARST_MASK_ALL : (karst_mask_cells)blend->mask,
                         .blocks = description->listed};
    if (request->replaces_sample) {
        mask->block_count = 1;
        return block_get_replaced_type(author->world, request->sample, description->listed, error);
    }
    if (!has_list)
        return true;
    mask->block_count = blend->listed.count;
    mask->excludes_blocks = blend->mask == MASK_EXCEPT_LISTED;
    for (size_t index = 0; index < mask->block_count; index++)
        if (!player_get_slot_block(author, blend->listed.slots[index], &description->listed[index],
                                   error))
            return false;
    return mask->block_count || failure(error, KARST_ERROR_ARGUMENT,
                                        "the mask lists no blocks: add some in the tool's options");
}

// Returns the opaque cube under the roof's first corner, or air.
static karst_block find_wall_block(karst_world *world, const build_request *request) {
    karst_contents contents;
    if (request->shape != KARST_BUILD_GABLED_ROOF ||
        !karst_get(world, cell_offset(request->from, KARST_FACE_BOTTOM, 1), &contents, nullptr))
        return KARST_AIR;
    const karst_block_info *info = karst_block_describe(world, contents.block);
    return info->opacity == KARST_OPAQUE && block_is_cube(world, contents.block) ? info->stand_in
                                                                                 : KARST_AIR;
}

// Ground, water and plants stay.
static void describe_erasure(build_description *description) {
    karst_build_desc *desc = &description->desc;
    description->entries[0] = (karst_pattern_entry){.block = KARST_AIR};
    desc->pattern = (karst_pattern){description->entries, .entry_count = 1};
    desc->has_foundation = false;
    if (desc->mask.cells != KARST_MASK_SURFACE)
        desc->mask.cells = KARST_MASK_BLOCKS;
}

bool build_describe_command(build_description *description, const player *author,
                            const command *command, karst_error *error) {
    const build_request *request = &command->build.request;
    description->desc = build_describe_geometry(request);
    if (!describe_mask(description, author, request, error))
        return false;
    if (request->erases) {
        describe_erasure(description);
        return true;
    }
    description->desc.roof.gable = find_wall_block(author->world, request);
    return describe_pattern(description, author, command, error);
}
