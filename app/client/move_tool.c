// Moves or stacks the selection, with a preview of its contents.
#include "client/camera.h"
#include "client/select_tool.h"
#include "client/tools.h"
#include "common/point_math.h"

// ---- Both tools ----

static bool check_selection(const client *client, karst_error *error) {
    return select_tool_check_box(&client->selection, error);
}

static void build_preview(void *context) {
    client *client = context;
    move_tool *tool = &client->move;
    const command command = select_tool_make_command(client, COMMAND_COPY);
    karst_region region;
    karst_clip *clip;
    tool->contents = command.box;
    tool->preview.count = 0;
    // If the copy fails, the edit reports why.
    if (!player_get_region(client->player, &command, &region, nullptr) ||
        !karst_copy_region(client->world, &region, &clip, nullptr))
        return;
    tool->contents = karst_clip_get_source(clip);
    clip_preview_build(&tool->preview, client->world, clip);
    karst_clip_free(clip);
}

static void refresh_preview(client *client) {
    karst_error error;
    if (!sim_run_long_query(client->sim, build_preview, client, &error))
        client_report_error(client, &error);
}

static void activate_tool(client *client) {
    client->move.offset = (karst_cell){};
    refresh_preview(client);
}

static void draw_copy(const client *client, preview *preview, karst_cell offset) {
    const karst_box box = box_offset(client->move.contents, offset);
    preview_add_edges(preview, box, PREVIEW_ADDED);
    clip_preview_draw(&client->move.preview, preview, box.low);
}

// Handles the actions that both tools share. `edit` is what ACTION_PLACE sends.
static bool handle_press(client *client, action action, command edit) {
    edit.region.merge = client->move.merge;
    if (action == ACTION_PLACE && !client_send(client, &edit))
        return true;
    if (action == ACTION_PLACE && edit.type == COMMAND_MOVE_REGION)
        select_tool_translate(&client->selection, edit.region.offset);
    if (action == ACTION_PLACE || action == ACTION_BREAK)
        client_choose_tool(client, &tool_select);
    else // any other operation on the selection would outdate the preview
        return action >= ACTION_SLOT && action != tool_get_key(&tool_move) &&
               action != tool_get_key(&tool_stack);
    return true;
}

static bool has_box_selection(const client *client) { return !client->selection.is_connected; }

static const tool_option layer_option = {SELECTION_LAYER_OPTION, .is_visible = has_box_selection,
                                         .on_change = refresh_preview};
static const tool_option merge_option = {TOGGLE_OPTION("Skip its air", move.merge),
                                         .key = ACTION_ON_BLOCKS};

// ---- Move ----

static bool follows_crosshair(const client *client) {
    return client->move.anchor == ANCHOR_CROSSHAIR;
}

// At the crosshair, the centre of the base rests on the target, as a paste's does.
static karst_cell get_move_offset(const client *client) {
    const move_tool *tool = &client->move;
    if (!follows_crosshair(client) || client->target.kind == KARST_HIT_NOTHING)
        return tool->offset;
    const karst_cell size = box_get_size(tool->contents), base = client->target.place;
    return (karst_cell){base.x - size.x / 2 - tool->contents.low.x,
                        base.y - tool->contents.low.y + tool->offset.y,
                        base.z - size.z / 2 - tool->contents.low.z};
}

// A step sideways detaches the preview from the crosshair where it is.
static void step_offset(client *client, karst_face face, int distance) {
    move_tool *tool = &client->move;
    if (face / 2 != 1 && follows_crosshair(client)) {
        tool->offset = get_move_offset(client);
        tool->anchor = ANCHOR_SOURCE;
    }
    tool->offset = cell_offset(tool->offset, face, distance);
}

static bool scroll_move(client *client, int notches) {
    step_offset(client, follows_crosshair(client) ? KARST_FACE_TOP : camera_get_heading(client),
                notches);
    return true;
}

static bool press_move(client *client, action action) {
    if (action == ACTION_SMALLER || action == ACTION_LARGER) {
        step_offset(client, camera_get_heading(client), action == ACTION_LARGER ? 1 : -1);
        return true;
    }
    if (action == ACTION_WEAKER || action == ACTION_STRONGER) {
        step_offset(client, KARST_FACE_TOP, action == ACTION_STRONGER ? 1 : -1);
        return true;
    }
    command move = select_tool_make_command(client, COMMAND_MOVE_REGION);
    move.region.offset = get_move_offset(client);
    return handle_press(client, action, move);
}

static void draw_move(const client *client, preview *preview) {
    preview_add_edges(preview, client->move.contents, PREVIEW_SELECTED);
    draw_copy(client, preview, get_move_offset(client));
}

static void list_move_hints(const client *client, tool_hints *hints) {
    const karst_cell offset = get_move_offset(client);
    hints_add_value(hints, "Offset", "%d, %d, %d", offset.x, offset.y, offset.z);
    hints_add_action_pair(hints, ACTION_SMALLER, "Pull, push");
    hints_add_action_pair(hints, ACTION_WEAKER, "Lower, raise");
}

static void reset_offset(client *client) { client->move.offset = (karst_cell){}; }

static void activate_move(client *client) {
    client->move.anchor = ANCHOR_CROSSHAIR;
    activate_tool(client);
}

static const tool_option anchor_option = {
    CHOICE_OPTION("Position", move.anchor, "Crosshair", "By steps"), .key = ACTION_ROTATE,
    .on_change = reset_offset};

const tool tool_move = {
    .name = "move",
    .title = "Move",
    .keywords = "shift nudge translate relocate",
    .description = "Moves the selection to the crosshair, or by single cells.",
    .icon = "8,1 8,15; 1,8 15,8; 6,3 8,1 10,3; 6,13 8,15 10,13; 3,6 1,8 3,10; 13,6 15,8 13,10",
    .mode = MODE_SELECT,
    .group = GROUP_SELECTION,
    .number_key = BOX_MOVE + 1,
    .options = {&anchor_option, &merge_option, &layer_option, &selection_carve_option},
    .check = check_selection,
    .hides_carousel = true,
    .activate = activate_move,
    .press = press_move,
    .scroll = scroll_move,
    .draw = draw_move,
    .break_hint = "Cancel",
    .place_hint = "Move here",
    .list_hints = list_move_hints,
};

// ---- Stack ----

// Copies follow each other along the view's direction, one box and the gap apart.
static karst_cell get_stack_step(const client *client) {
    const karst_face face = select_tool_get_active_face(client);
    const karst_cell size = box_get_size(select_tool_get_box(&client->selection));
    const int32_t length = face / 2 == 0 ? size.x : face / 2 == 1 ? size.y : size.z;
    const int32_t distance = length + client->move.gap;
    return cell_offset((karst_cell){}, face, distance > 1 ? distance : 1);
}

static bool press_stack(client *client, action action) {
    command stack = select_tool_make_command(client, COMMAND_STACK_REGION);
    stack.region.offset = get_stack_step(client);
    stack.region.copy_count = client->move.copy_count;
    return handle_press(client, action, stack);
}

static void draw_stack(const client *client, preview *preview) {
    const karst_cell step = get_stack_step(client);
    preview_add_edges(preview, select_tool_get_box(&client->selection), PREVIEW_SELECTED);
    for (int copy = 1; copy <= client->move.copy_count; copy++)
        draw_copy(client, preview, (karst_cell){copy * step.x, copy * step.y, copy * step.z});
}

static const tool_option count_option = {INTEGER_OPTION("Copies", move.copy_count),
                                         .initial = 1,
                                         .min = 1,
                                         .max = 64,
                                         .key = ACTION_SMALLER,
                                         .uses_wheel = true};
static const tool_option gap_option = {INTEGER_OPTION("Gap", move.gap), .min = -64, .max = 64,
                                       .key = ACTION_WEAKER};

const tool tool_stack = {
    .name = "stack",
    .title = "Stack",
    .keywords = "repeat array duplicate storey",
    .description = "Repeats the selection in the direction in which you look.",
    .icon = "1,5 5,5 5,11 1,11 1,5; 6,5 10,5 10,11 6,11 6,5; 11,5 15,5 15,11 11,11 11,5",
    .mode = MODE_SELECT,
    .group = GROUP_SELECTION,
    .number_key = BOX_STACK + 1,
    .options = {&count_option, &gap_option, &merge_option, &layer_option, &selection_carve_option},
    .check = check_selection,
    .hides_carousel = true,
    .activate = activate_tool,
    .press = press_stack,
    .draw = draw_stack,
    .break_hint = "Cancel",
    .place_hint = "Stack",
};
