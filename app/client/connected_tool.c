// Selects the blocks that are connected to the one under the crosshair.
#include "client/select_tool.h"
#include "client/tools.h"

// Bounds the flood fill that runs within a frame. A click has the full limit.
enum { MAX_HOVER_CELLS = 4096 };

static void discard_hovered(client *client) {
    karst_selection_free(client->connected.hovered);
    client->connected.hovered = nullptr;
}

static void draw_hovered(client *client) {
    connected_tool *tool = &client->connected;
    const karst_connected_desc desc = {tool->anchor, tool->match, MAX_HOVER_CELLS};
    karst_error error;
    discard_hovered(client);
    if (karst_select_connected(client->world, &desc, &tool->hovered, &error)) {
        select_tool_draw_cells(tool->hovered, &client->preview, PREVIEW_NEUTRAL);
        const size_t count = karst_selection_describe(tool->hovered).cell_count;
        preview_set_caption(&client->preview, false, "%zu block%s", count, count == 1 ? "" : "s");
    } else if (error.status == KARST_ERROR_LIMIT) {
        preview_set_caption(&client->preview, false, "Over %d blocks", MAX_HOVER_CELLS);
    }
}

static void update_preview(client *client, double) {
    connected_tool *tool = &client->connected;
    if (client->target.kind != KARST_HIT_BLOCK || sim_has_pending_brush_ops(client->sim))
        return;
    if (!tool->hovered || !karst_selection_contains(tool->hovered, client->target.cell))
        tool->anchor = client->target.cell;
    if (preview_begin(&client->preview, &tool->anchor, sizeof tool->anchor))
        draw_hovered(client);
}

static void select_target(client *client) {
    command command = {COMMAND_SELECT_CONNECTED,
                       .connected = {client->target.cell, client->connected.match}};
    if (client->target.kind != KARST_HIT_BLOCK)
        event_queue_push_message(&client->events, EVENT_REJECTED, "aim at a block to select");
    else if (client_send(client, &command))
        select_tool_adopt_connected(client);
}

static bool handle_press(client *client, action action) {
    if (action != ACTION_PLACE && action != ACTION_BREAK)
        return false;
    select_target(client);
    return true;
}

static const tool_option match_option = {
    CHOICE_OPTION("Match", connected.match, "Structure", "Same block", "Any block"),
    .key = ACTION_ROTATE, .on_change = discard_hovered};

const tool tool_connected = {
    .name = "select_connected",
    .title = "Select connected",
    .keywords = "magic wand flood house building whole",
    .description = "Selects a whole building or tree with one click, without its terrain.",
    .icon = "2,14 10,6; 12,1 12,3; 12,5 12,7; 13,4 15,4; 9,4 11,4; 6,2 7,3; 13,9 14,10",
    .mode = MODE_SELECT,
    .group = GROUP_SELECTION,
    .number_key = BOX_CONNECTED + 1,
    .options = {&match_option},
    .free_state = discard_hovered,
    .outlines_target = true,
    .hides_carousel = true,
    .press = handle_press,
    .update = update_preview,
    .break_hint = "Select",
};
