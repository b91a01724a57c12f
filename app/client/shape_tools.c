// The shape tools. Each marks two points, or fits a box, and sends one COMMAND_BUILD.
#include "client/blend_options.h"
#include "client/camera.h"
#include "client/select_tool.h"
#include "client/shape_gesture.h"
#include "client/shape_preview.h"
#include "client/tools.h"

#include <stdio.h>
#include <string.h>

// ---- Input ----

static bool is_marking(const shape_tool *tool) {
    return tool->stage == STAGE_DRAGGING || tool->stage == STAGE_AIMING;
}

static bool is_roof_tool(const client *client) {
    return shape_is_roof((karst_build_shape)client->tool->variant);
}

static bool cancel_shape(client *client) {
    const bool was_active = client->shape.stage != STAGE_IDLE;
    client->shape.stage = STAGE_IDLE;
    return was_active;
}

static void interrupt_drag(client *client) {
    if (client->shape.stage == STAGE_DRAGGING)
        client->shape.stage = STAGE_AIMING;
}

static void begin_drag(client *client, action button) {
    shape_tool *tool = &client->shape;
    if (client->target.kind == KARST_HIT_NOTHING) {
        event_queue_push_message(&client->events, EVENT_REJECTED,
                                 "aim at the ground or a block to start the shape");
        return;
    }
    tool->stage = STAGE_DRAGGING;
    tool->button = button;
    tool->is_inset = shape_gesture_starts_inset(client, button);
    tool->click = shape_gesture_get_click(client, tool->is_inset);
    tool->click_point = client->target.at;
    tool->end = tool->click.cell;
    tool->is_on_ground = client->target.kind == KARST_HIT_GROUND ||
                         karst_block_describe(client->world, client->target.block)->is_replaceable;
}

static karst_box get_selected_box(const client *client) {
    return client->selection.has_box ? select_tool_get_box(&client->selection) : (karst_box){};
}

// Whether the selection is more recent than the last shape.
static bool prefers_selection(const client *client) {
    const karst_box selected = get_selected_box(client);
    return client->selection.has_box &&
           (!client->shape.has_last_box ||
            memcmp(&selected, &client->shape.last_selection, sizeof selected) != 0);
}

static void fit_box(client *client) {
    shape_tool *tool = &client->shape;
    tool->is_stacked = !prefers_selection(client);
    if (tool->is_stacked && !tool->has_last_box) {
        event_queue_push_message(&client->events, EVENT_REJECTED,
                                 "select a box first, or drag the shape");
        return;
    }
    tool->stage = STAGE_FITTED;
    tool->button = ACTION_PLACE;
    tool->fitted_box = tool->is_stacked ? tool->last_box : get_selected_box(client);
    tool->click = (block_placement){tool->fitted_box.low, KARST_FACE_TOP,
                                    .heading = camera_get_heading(client)};
    tool->is_on_ground = tool->is_inset = false;
}

static void record_last_box(client *client, const build_request *request) {
    shape_tool *tool = &client->shape;
    if (tool->is_inset || shape_is_roof(request->shape) || request->shape == KARST_BUILD_LINE ||
        request->shape == KARST_BUILD_WALL || request->shape == KARST_BUILD_ARCH ||
        request->shape == KARST_BUILD_DOME)
        return;
    tool->has_last_box = true;
    tool->last_box = select_tool_get_box(&(select_tool){.corners = {request->from, request->to}});
    tool->last_selection = get_selected_box(client);
}

// A rejected shape keeps its points, so that the player can adjust it.
static void build_shape(client *client) {
    command command;
    if (is_marking(&client->shape))
        client->shape.end = shape_gesture_find_end(client);
    shape_gesture_make_command(client, &command);
    interrupt_drag(client);
    if (!client_send(client, &command))
        return;
    record_last_box(client, &command.build.request);
    client->shape.stage = STAGE_IDLE;
}

static bool handle_press(client *client, action action) {
    const shape_tool *tool = &client->shape;
    if (action != ACTION_PLACE && action != ACTION_BREAK && action != ACTION_CONFIRM)
        return false;
    if (tool->stage != STAGE_IDLE && (action == tool->button || action == ACTION_CONFIRM))
        build_shape(client);
    else if (tool->stage != STAGE_IDLE)
        cancel_shape(client);
    else if (action == ACTION_CONFIRM)
        fit_box(client);
    else if (action == ACTION_PLACE || !is_roof_tool(client))
        begin_drag(client, action);
    return true;
}

static void handle_release(client *client, action action) {
    shape_tool *tool = &client->shape;
    if (action != tool->button || tool->stage != STAGE_DRAGGING)
        return;
    const karst_cell end = shape_gesture_find_end(client);
    if (memcmp(&end, &tool->click.cell, sizeof end) == 0)
        tool->stage = STAGE_AIMING;
    else
        build_shape(client);
}

// ---- Feedback ----

static void update_preview(client *client, double) {
    shape_tool *tool = &client->shape;
    if (tool->stage == STAGE_IDLE) {
        if (client->target.kind == KARST_HIT_NOTHING)
            return;
        const karst_cell cell =
            shape_gesture_get_click(client, shape_gesture_starts_inset(client, ACTION_PLACE)).cell;
        if (preview_begin(&client->preview, &cell, sizeof cell))
            preview_add_edges(&client->preview, (karst_box){cell, cell}, PREVIEW_SELECTED);
        return;
    }
    if (is_marking(tool))
        tool->end = shape_gesture_find_end(client);
    command command;
    shape_gesture_make_command(client, &command);
    if (preview_begin(&client->preview, &command.build, sizeof command.build))
        shape_preview_build(&client->preview, client->player, &command);
}

static void list_hints(const client *client, tool_hints *hints) {
    const shape_tool *tool = &client->shape;
    if (tool->stage != STAGE_IDLE) {
        const bool erases = tool->button == ACTION_BREAK;
        hints_add_action(hints, tool->button,
                         tool->stage == STAGE_DRAGGING ? "Release to finish"
                         : erases                      ? "Erase"
                                                       : "Build");
        hints_add_action(hints, erases ? ACTION_PLACE : ACTION_BREAK, "Cancel");
        return;
    }
    hints_add_action(hints, ACTION_PLACE, "Drag to build");
    if (!is_roof_tool(client)) {
        hints_add_action(hints, ACTION_BREAK, "Drag to erase");
        hints_add_action(hints, ACTION_SPRINT, "Hold: start inside");
    }
    if (prefers_selection(client) || tool->has_last_box)
        hints_add_action(hints, ACTION_CONFIRM,
                         prefers_selection(client) ? "Fit the selection" : "On the last shape");
}

// ---- Options ----

static bool has_free_height(const client *client) {
    return client->shape.stage == STAGE_FITTED ? client->shape.is_stacked
                                               : !shape_gesture_marks_height(client);
}

static bool is_box_hollow(const client *client) { return client->shape.is_box_hollow; }
static bool is_hollow(const client *client) { return client->shape.hollow; }

static void format_rise(const client *client, char *text, size_t size) {
    snprintf(text, size, client->shape.rise ? "%d" : "Round", client->shape.rise);
}

#define MAIN_SIZE .key = ACTION_SMALLER, .uses_wheel = true
#define THICKNESS                                                                                  \
    INTEGER_OPTION("Thickness", shape.thickness), .initial = 1, .min = 1, .max = 16,               \
        .key = ACTION_WEAKER

static const tool_option height = {
    INTEGER_OPTION("Height", shape.height), .initial = 4, .min = 1, .max = 128, MAIN_SIZE,
    .is_visible = has_free_height};
static const tool_option rise = {INTEGER_OPTION("Height", shape.rise), .max = 128, MAIN_SIZE,
                                 .is_visible = has_free_height, .format_value = format_rise};
static const tool_option thickness = {THICKNESS};
static const tool_option shell_thickness = {THICKNESS, .is_visible = is_hollow};
static const tool_option box_thickness = {THICKNESS, .is_visible = is_box_hollow};
static const tool_option overhang = {INTEGER_OPTION("Overhang", shape.overhang), .initial = 1,
                                     .max = 8, MAIN_SIZE};
static const tool_option pitch = {CHOICE_OPTION("Pitch", shape.pitch, "Shallow", "Normal", "Steep"),
                                  .initial = 1, .key = ACTION_WEAKER};
static const tool_option style = {
    CHOICE_OPTION("Made of", shape.style, "Slopes", "Stairs", "Cubes"), .key = ACTION_MIRROR};
static const tool_option ridge = {
    CHOICE_OPTION("Ridge", shape.direction, "Long side", "Short side"), .key = ACTION_ROTATE};
static const tool_option span = {CHOICE_OPTION("Span", shape.direction, "Long side", "Short side"),
                                 .key = ACTION_ROTATE};
static const tool_option gables = {
    CHOICE_OPTION("Gable ends", shape.gables, "Like the wall", "Open")};
static const tool_option outline = {CHOICE_OPTION("Drag from", shape.outline, "Centre", "Corner"),
                                    .key = ACTION_ROTATE};
static const tool_option snap = {TOGGLE_OPTION("Snap to axes", shape.snaps_to_axis),
                                 .key = ACTION_ROTATE};
static const tool_option hollow = {TOGGLE_OPTION("Hollow", shape.hollow), .initial = 1,
                                   .key = ACTION_MIRROR};
static const tool_option box_hollow = {TOGGLE_OPTION("Hollow", shape.is_box_hollow),
                                       .key = ACTION_MIRROR};
static const tool_option with_floor = {TOGGLE_OPTION("With a floor", shape.has_floor), .initial = 1,
                                       .key = ACTION_MIRROR};
static const tool_option foundation = {TOGGLE_OPTION("Foundation", shape.has_foundation),
                                       .initial = 1};
static const tool_option carve = {TOGGLE_OPTION("Carve ground", shape.carve), .initial = 1};

// ---- Tools ----

#define SHAPE_TOOL(shape, ...)                                                                     \
    .mode = MODE_BUILD, .group = GROUP_BUILD, .variant = (shape),                                  \
    .options = {__VA_ARGS__, &carve, BLEND_OPTIONS}, .interrupt = interrupt_drag,                  \
    .cancel = cancel_shape, .press = handle_press, .release = handle_release,                      \
    .update = update_preview, .list_hints = list_hints

const tool tool_line = {
    .name = "line",
    .title = "Line",
    .keywords = "beam pillar column row fence",
    .description = "Draws a straight line of blocks between two points.",
    .icon = "3,13 13,3; o 3,13,1.5; o 13,3,1.5",
    SHAPE_TOOL(KARST_BUILD_LINE, &thickness, &snap),
};

const tool tool_wall = {
    .name = "wall",
    .title = "Wall",
    .keywords = "plane vertical diagonal",
    .description = "Raises one wall between two points, at any angle.",
    .icon = "2,3 14,3 14,13 2,13 2,3; 2,8 14,8; 8,3 8,8; 5,8 5,13; 11,8 11,13",
    SHAPE_TOOL(KARST_BUILD_WALL, &height, &thickness, &snap, &foundation),
};

const tool tool_floor = {
    .name = "floor",
    .title = "Floor",
    .keywords = "ceiling platform plane deck",
    .description = "Lays a level rectangle at the height of its first corner.",
    .icon = "1,11 6,5 15,5 10,11 1,11; 1,11 1,13 10,13 15,7 15,5",
    SHAPE_TOOL(KARST_BUILD_FLOOR, &thickness, &foundation),
};

const tool tool_walls = {
    .name = "walls",
    .title = "Four walls",
    .keywords = "room house storey",
    .description = "Builds a room, level with its first corner. On a slope, it cuts in and stands "
                   "on footings.",
    .icon = "1,5 8,2 15,5 8,8 1,5; 1,5 1,12 8,15 15,12 15,5; 8,8 8,15; 8,2 8,6",
    SHAPE_TOOL(KARST_BUILD_WALLS, &height, &thickness, &with_floor, &foundation),
};

const tool tool_gabled_roof = {
    .name = "gabled_roof",
    .title = "Gabled roof",
    .keywords = "pitched house ridge",
    .description = "Covers walls with two slopes, in the material of the block in hand.",
    .icon = "1,11 8,3 15,11; 3,9 3,14 13,14 13,9",
    SHAPE_TOOL(KARST_BUILD_GABLED_ROOF, &overhang, &pitch, &ridge, &style, &gables),
};

const tool tool_hipped_roof = {
    .name = "hipped_roof",
    .title = "Hipped roof",
    .keywords = "pyramid house",
    .description = "Covers walls with four slopes, in the material of the block in hand.",
    .icon = "1,10 5,4 11,4 15,10 1,10; 3,10 3,14 13,14 13,10",
    SHAPE_TOOL(KARST_BUILD_HIPPED_ROOF, &overhang, &pitch, &style),
};

const tool tool_cylinder = {
    .name = "cylinder",
    .title = "Cylinder",
    .keywords = "tower circle ellipse round disc ring",
    .description = "Builds a round or elliptical tower, solid or hollow.",
    .icon = "3,4 5,2 11,2 13,4 11,6 5,6 3,4 3,12 5,14 11,14 13,12 13,4",
    SHAPE_TOOL(KARST_BUILD_CYLINDER, &height, &shell_thickness, &outline, &hollow, &foundation),
};

const tool tool_dome = {
    .name = "dome",
    .title = "Dome",
    .keywords = "cupola sphere round",
    .description = "Builds a round or elliptical dome, solid or hollow.",
    .icon = "1,12 2,8 4.5,5 8,4 11.5,5 14,8 15,12 1,12; 8,4 8,2",
    SHAPE_TOOL(KARST_BUILD_DOME, &rise, &shell_thickness, &outline, &hollow, &foundation),
};

const tool tool_arch = {
    .name = "arch",
    .title = "Arch",
    .keywords = "vault bridge gate doorway",
    .description = "Spans two feet with an arch. Unless it is hollow, its corners are filled.",
    .icon = "2,14 2,7 4,3.5 8,2 12,3.5 14,7 14,14 11,14 11,8 9.5,5.5 6.5,5.5 5,8 5,14 2,14",
    SHAPE_TOOL(KARST_BUILD_ARCH, &rise, &thickness, &span, &hollow, &foundation),
};

const tool tool_box = {
    .name = "box",
    .title = "Box",
    .keywords = "cube cuboid fill pattern gradient mask retexture",
    .description = "Fills a box with a block or a pattern. With a mask, it repaints what is there.",
    .icon = "2,5 11,5 11,14 2,14 2,5 5,2 14,2 14,11 11,14; 11,5 14,2",
    SHAPE_TOOL(KARST_BUILD_BOX, &height, &box_thickness, &box_hollow, &foundation),
};
