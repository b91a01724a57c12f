#include "client/select_tool.h"

#include "client/camera.h"
#include "client/tools.h"
#include "common/failure.h"
#include "common/point_math.h"

static const double default_corner_distance = 6;

karst_box select_tool_get_box(const select_tool *selection) {
    karst_point a = cell_get_centre(selection->corners[0]),
                b = cell_get_centre(selection->corners[1]);
    return (karst_box){
        cell_from_point((karst_point){fmin(a.x, b.x), fmin(a.y, b.y), fmin(a.z, b.z)}),
        cell_from_point((karst_point){fmax(a.x, b.x), fmax(a.y, b.y), fmax(a.z, b.z)})};
}

bool select_tool_check_box(const select_tool *selection, karst_error *error) {
    return selection->has_box ||
           failure(error, KARST_ERROR_ARGUMENT, "select a box first: click two of its corners");
}

karst_face select_tool_get_active_face(const client *client) {
    return face_from_direction(camera_get_forward(client));
}

const tool_option selection_carve_option = {TOGGLE_OPTION("Carve ground", selection.carve),
                                            .initial = true};

command select_tool_make_command(const client *client, command_type type) {
    static const karst_region_layer layers[] = {KARST_REGION_AUTO, KARST_REGION_BLOCKS,
                                                KARST_REGION_GROUND, KARST_REGION_ALL};
    const select_tool *selection = &client->selection;
    return (command){
        type, .box = select_tool_get_box(selection),
        .region = {selection->is_connected ? KARST_REGION_AUTO : layers[selection->layer_choice],
                   selection->is_connected, .carve = selection->carve}};
}

static void set_box(select_tool *selection, karst_box box) {
    selection->corners[0] = box.low;
    selection->corners[1] = box.high;
}

void select_tool_adopt_connected(client *client) {
    set_box(&client->selection, karst_selection_describe(client->player->selection).box);
    client->selection.has_box = client->selection.is_connected = true;
    client_choose_tool(client, &tool_select);
}

void select_tool_translate(select_tool *selection, karst_cell offset) {
    set_box(selection, box_offset(select_tool_get_box(selection), offset));
}

void select_tool_draw_cells(const karst_selection *cells, preview *preview, preview_colour colour) {
    const karst_selection_info info = karst_selection_describe(cells);
    preview_add_edges(preview, info.box, colour);
    for (size_t index = 0; index < info.cell_count && index < 2 * MAX_PREVIEW_QUADS; index++) {
        const karst_cell cell = karst_selection_get_cell(cells, index);
        for (karst_face face = 0; face < KARST_FACE_COUNT; face++)
            if (!karst_selection_contains(cells, cell_offset(cell, face, 1)) &&
                !preview_add_side(preview, (karst_box){cell, cell}, face,
                                  preview_set_alpha(colour, 0.3F)))
                return;
    }
}

static void set_corner(client *client, int corner) {
    select_tool *selection = &client->selection;
    selection->corners[corner] =
        client->target.kind == KARST_HIT_NOTHING
            ? cell_from_point(point_add_scaled(camera_get_position(client), camera_get_aim(client),
                                               default_corner_distance))
            : client->target.cell;
    if (!selection->has_box || selection->is_connected)
        selection->corners[!corner] = selection->corners[corner];
    selection->has_box = true;
    selection->is_connected = false;
    event_queue_push(&client->events, (client_event){.type = EVENT_SELECTION_CHANGED});
}

static int32_t *get_axis_coordinate(karst_cell *cell, karst_face face) {
    return face <= KARST_FACE_EAST ? &cell->x : face <= KARST_FACE_TOP ? &cell->y : &cell->z;
}

static void move_box_face(client *client, karst_face face, int32_t distance) {
    int32_t outwards = face % 2 ? 1 : -1;
    int32_t *first = get_axis_coordinate(&client->selection.corners[0], face);
    int32_t *second = get_axis_coordinate(&client->selection.corners[1], face);
    if (distance > 0 || *first != *second)
        *((*first - *second) * outwards > 0 ? first : second) += distance * outwards;
}

static void resize_box(client *client, action action) {
    karst_error error;
    if (!select_tool_check_box(&client->selection, &error)) {
        client_report_error(client, &error);
        return;
    }
    client->selection.is_connected = false;
    bool is_for_top = action == ACTION_WEAKER || action == ACTION_STRONGER;
    move_box_face(client, is_for_top ? KARST_FACE_TOP : select_tool_get_active_face(client),
                  action == ACTION_LARGER || action == ACTION_STRONGER ? 1 : -1);
    event_queue_push(&client->events, (client_event){.type = EVENT_SELECTION_CHANGED});
}

static bool handle_press(client *client, action action) {
    if (action == ACTION_BREAK || action == ACTION_PLACE)
        set_corner(client, action == ACTION_PLACE);
    else if (action >= ACTION_SMALLER && action <= ACTION_STRONGER)
        resize_box(client, action);
    else
        return false;
    return true;
}

static void update_preview(client *client, double) {
    const select_tool *selection = &client->selection;
    if (!selection->has_box)
        return;
    const karst_box box = select_tool_get_box(selection);
    if (!preview_begin(&client->preview, selection->is_connected ? &box : nullptr, sizeof box))
        return;
    if (selection->is_connected)
        select_tool_draw_cells(client->player->selection, &client->preview, PREVIEW_SELECTED);
    else
        preview_add_box(&client->preview, box, PREVIEW_SELECTED);
}

static void list_hints(const client *client, tool_hints *hints) {
    if (!client->selection.has_box)
        return;
    hints_add_size(hints, box_get_size(select_tool_get_box(&client->selection)));
    if (client->selection.is_connected)
        hints_add_value(hints, "Blocks", "%zu",
                        karst_selection_describe(client->player->selection).cell_count);
    karst_face face = select_tool_get_active_face(client);
    hints_add_action_pair(hints, ACTION_SMALLER,
                          face == KARST_FACE_TOP      ? "Move the top"
                          : face == KARST_FACE_BOTTOM ? "Move the base"
                                                      : "Move far side");
    hints_add_action_pair(hints, ACTION_WEAKER, "Move the top");
    hints_add_action(hints, ACTION_COPY, "Copy");
}

const tool tool_select = {
    .name = "select",
    .title = "Select",
    .keywords = "box region corners",
    .description = "Marks two corners of a box, for the other selection tools.",
    .icon = "2,6 2,2 6,2; 10,2 14,2 14,6; 14,10 14,14 10,14; 6,14 2,14 2,10",
    .mode = MODE_SELECT,
    .group = GROUP_SELECTION,
    .outlines_target = true,
    .press = handle_press,
    .update = update_preview,
    .break_hint = "One corner",
    .place_hint = "The other",
    .list_hints = list_hints,
};
