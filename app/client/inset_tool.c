// Sets one block level into a slope, and carves the ground above it.
#include "client/build_tool.h"
#include "client/digging.h"
#include "client/tools.h"
#include "common/point_math.h"
#include "sim/block_placement.h"

// On ground, the block replaces the cell that the surface lies in, so its top is the nearest level.
// On the top of a block, it continues that level towards the nearest edge.
static block_placement make_inset_placement(const client *client) {
    const karst_hit *hit = &client->target;
    block_placement placement = build_tool_get_placement(client);
    if (hit->kind == KARST_HIT_GROUND) {
        placement.cell = cell_from_point(point_add_scaled(hit->at, hit->normal, -0.01));
        placement.cell.y = (int32_t)floor(hit->at.y - 0.5);
    } else if (karst_block_describe(client->world, hit->block)->is_replaceable) {
        placement.cell.y--;
    } else if (placement.face == KARST_FACE_TOP) {
        karst_point towards_edge = point_subtract(hit->at, cell_get_centre(hit->cell));
        towards_edge.y = 0;
        placement.cell = cell_offset(hit->cell, face_from_direction(towards_edge), 1);
    }
    placement.face = KARST_FACE_TOP;
    return placement;
}

static bool handle_press(client *client, action action) {
    if (action != ACTION_PLACE)
        return tool_place.press(client, action);
    if (client->target.kind != KARST_HIT_NOTHING)
        client_send(client,
                    &(command){COMMAND_INSET_BLOCK, .placement = make_inset_placement(client)});
    return true;
}

static void draw_inset(const client *client, preview *preview) {
    digging_draw_cracks(client, preview);
    if (client->target.kind == KARST_HIT_NOTHING ||
        !inventory_get_selected_block(&client->player->inventory) ||
        !client_is_region_loaded(client, client->target.at, KARST_MAX_BLOCK_CELLS))
        return;
    const block_placement placement = make_inset_placement(client);
    const karst_block item = inventory_get_selected_block(&client->player->inventory);
    karst_box box = {placement.cell, placement.cell};
    karst_block_plan plan;
    karst_error error;
    if (!placement_plan_item(client->world, item, &placement, &plan, &error)) {
        preview_add_edges(preview, box, PREVIEW_REMOVED);
        return;
    }
    for (const karst_cell_block *part = plan.cells; part < plan.cells + plan.own_count; part++)
        preview_add_block(preview, part->cell, part->block, 1);
    preview_add_edges(preview, box, PREVIEW_ADDED);
    box = (karst_box){cell_offset(box.low, KARST_FACE_TOP, 1),
                      cell_offset(box.high, KARST_FACE_TOP, INSET_HEADROOM)};
    preview_add_volume(preview,
                       preview_volume_from_box(box, preview_set_alpha(PREVIEW_REMOVED, 0.4F)));
}

const tool tool_inset = {
    .name = "inset",
    .title = "Set into slope",
    .keywords = "inset embed sink flush level carve ground step floor",
    .description = "Sets a block level into the ground, and carves the slope above it.",
    .icon = "1,14 5,11; 11,5 15,2; 5,8 11,8 11,14 5,14 5,8; 11,5 11,8",
    .mode = MODE_BUILD,
    .group = GROUP_BUILD,
    .is_short_range = true,
    .interrupt = digging_stop,
    .press = handle_press,
    .run_tick = digging_run_tick,
    .draw = draw_inset,
    .break_hint = "Break",
    .place_hint = "Set into the slope",
};
