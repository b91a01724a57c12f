#include "ui/menus/options_menu.h"

#include "ui/menus/client_widgets.h"
#include "ui/play/icons.h"

enum { PADDING = 10, ROW_GAP = 4, ARROW_WIDTH = 22, MATERIAL_COLUMNS = 8, DESCRIPTION_HEIGHT = 34 };

static void draw_number(ui_context *ui, rect row, const tool_option *option, const char *value) {
    client *client = ui->session->client;
    double index = option_get_index(client, option);
    const slider slider = {option->title, 0, option_count_values(client, option) - 1, 1,
                           .value_text = value};
    if (widget_draw_slider(&ui->widgets, row, slider, &index))
        option_set_index(client, option, (int)index);
}

// Draws the title and the value. Returns the rectangle between them.
static rect draw_labels(painter *painter, rect row, const char *title, const char *value) {
    row = rect_inset(row, PADDING, 0);
    const text_style style = set_alignment(set_colour(SMALL_TEXT, ACCENT), ALIGN_RIGHT);
    const float title_width = painter_measure_text(painter, 0, BODY_TEXT, title).width;
    painter_draw_text(painter, rect_cut_left(&row, title_width, GAP), BODY_TEXT, title);
    const float value_width =
        fminf(painter_measure_text(painter, 0, style, value).width, row.width);
    painter_draw_text(painter, rect_cut_right(&row, value_width, GAP), style, value);
    return row;
}

// Left, or a click on the left arrow, steps back. Right and any other click step forward.
static void draw_choice(ui_context *ui, rect row, const tool_option *option, const char *value) {
    widgets *widgets = &ui->widgets;
    const widget_state state = widget_draw_tile(widgets, row, false);
    const text_style style = set_alignment(BODY_TEXT, ALIGN_CENTRE);
    painter_draw_text(&ui->painter,
                      rect_inset(rect_cut_left(&row, row.width * 0.42F, 0), PADDING, 0), BODY_TEXT,
                      option->title);
    const rect left_arrow = rect_cut_left(&row, ARROW_WIDTH, 0);
    painter_draw_text(&ui->painter, left_arrow, style, "‹");
    painter_draw_text(&ui->painter, rect_cut_right(&row, ARROW_WIDTH, 0), style, "›");
    painter_draw_text(&ui->painter, row,
                      set_alignment(set_colour(SMALL_TEXT, ACCENT), ALIGN_CENTRE), value);
    int steps = state.focused ? widgets->input.right : 0;
    if (state.activated)
        steps = widgets->input.pressed &&
                        rect_contains_point(left_arrow, widgets->mouse_x, widgets->mouse_y)
                    ? -1
                    : 1;
    if (!steps)
        return;
    option_step(ui->session->client, option, steps);
    widgets->input.right = 0;
}

static void draw_block(ui_context *ui, palette_state *palette, rect row, const tool_option *option,
                       const char *value) {
    const bool activated = widget_draw_tile(&ui->widgets, row, false).activated;
    row = draw_labels(&ui->painter, row, option->title, value);
    karst_block block;
    if (karst_block_find(ui->session->world, option_get_block(ui->session->client, option), &block,
                         nullptr) &&
        block != KARST_AIR)
        icon_draw_block(&ui->painter, ui->session, block,
                        rect_inset(rect_cut_right(&row, row.height, 0), 3, 3), 0, 1);
    if (activated)
        palette_show_for_option(ui, palette, option);
}

// The grid is below `row`.
static void draw_materials(ui_context *ui, rect row, const tool_option *option, const char *value) {
    client *client = ui->session->client;
    draw_labels(&ui->painter, row, option->title, value);
    for (int index = 0; index < option_count_values(client, option); index++) {
        if (index % MATERIAL_COLUMNS == 0)
            row.y += ROW_HEIGHT + ROW_GAP;
        const rect tile = rect_get_column(row, index % MATERIAL_COLUMNS, MATERIAL_COLUMNS, ROW_GAP);
        if (widget_draw_tile(&ui->widgets, tile, index == option_get_index(client, option))
                .activated)
            option_set_index(client, option, index);
        icon_draw_material(&ui->painter, ui->session, (karst_material)index,
                           rect_from_centre(tile.x + tile.width / 2, tile.y + tile.height / 2,
                                            ROW_HEIGHT - 6, ROW_HEIGHT - 6),
                           1);
    }
}

static void draw_option(ui_context *ui, palette_state *palette, rect row,
                        const tool_option *option) {
    client *client = ui->session->client;
    const option_text value = option_format_value(client, option);
    switch (option->type) {
    case OPTION_TOGGLE:
        if (widget_draw_switch(&ui->widgets, row, option->title,
                               &(bool){option_get_index(client, option)}))
            option_step(client, option, 1);
        break;
    case OPTION_CHOICE:
        draw_choice(ui, row, option, value.text);
        break;
    case OPTION_INTEGER:
    case OPTION_NUMBER:
        draw_number(ui, row, option, value.text);
        break;
    case OPTION_BLOCK:
        draw_block(ui, palette, row, option, value.text);
        break;
    case OPTION_MATERIAL:
        draw_materials(ui, row, option, value.text);
        break;
    case OPTION_BUTTON:
        if (widget_draw_tile(&ui->widgets, row, false).activated)
            option_step(client, option, 1);
        draw_labels(&ui->painter, row, option->title, value.text);
        break;
    }
}

// Includes the gap below.
static float measure_option(const client *client, const tool_option *option) {
    int row_count = 1;
    if (option->type == OPTION_MATERIAL)
        row_count +=
            (option_count_values(client, option) + MATERIAL_COLUMNS - 1) / MATERIAL_COLUMNS;
    return (float)row_count * (ROW_HEIGHT + ROW_GAP);
}

// The wheel steps the number under the cursor, which a slider with a long range cannot do exactly.
static void step_hovered_number(ui_context *ui, rect list, const option_list *options) {
    client *client = ui->session->client;
    for (int index = 0; index < options->count; index++) {
        const tool_option *option = options->items[index];
        const rect row = rect_cut_top(&list, measure_option(client, option), 0);
        if ((option->type == OPTION_INTEGER || option->type == OPTION_NUMBER) &&
            rect_contains_point(row, ui->widgets.mouse_x, ui->widgets.mouse_y))
            option_step(client, option, ui->widgets.input.wheel);
    }
}

// Lists the hinted actions that the last device has no button for, which the panel then offers.
static tool_hints list_unbound_actions(const ui_context *ui) {
    const trigger *triggers = ui->preferences.settings.bindings.triggers[ui->last_device];
    tool_hints all, unbound = {};
    client_list_hints(ui->session->client, &all);
    for (const tool_hint *hint = all.items; hint < all.items + all.count; hint++)
        if (!hint->label && hint->first == hint->last && !triggers[hint->first].kind)
            unbound.items[unbound.count++] = *hint;
    return unbound;
}

void run_options_menu(ui_context *ui, palette_state *palette) {
    widgets *widgets = &ui->widgets;
    const client *client = ui->session->client;
    const option_list options = client_list_options(client);
    const tool_hints actions = list_unbound_actions(ui);
    float height = (float)actions.count * (ROW_HEIGHT + ROW_GAP);
    for (int index = 0; index < options.count; index++)
        height += measure_option(client, options.items[index]);
    rect content_rect = widget_draw_side_panel(
        widgets, DESCRIPTION_HEIGHT + height + ROW_HEIGHT + 2 * GAP, client->tool->title);
    text_style style = SMALL_TEXT;
    style.wrapped = true;
    painter_draw_text(&ui->painter, rect_cut_top(&content_rect, DESCRIPTION_HEIGHT, GAP), style,
                      client->tool->description);
    const rect buttons = rect_cut_bottom(&content_rect, ROW_HEIGHT, GAP);
    if (widgets->input.wheel && height - ROW_GAP <= content_rect.height)
        step_hovered_number(ui, content_rect, &options);
    rect list = widget_list_begin(widgets, content_rect, height - ROW_GAP);
    for (int index = 0; index < options.count; index++)
        draw_option(ui, palette,
                    rect_cut_top(&list, ROW_HEIGHT,
                                 measure_option(client, options.items[index]) - ROW_HEIGHT),
                    options.items[index]);
    for (int index = 0; index < actions.count; index++)
        draw_action_button(ui, rect_cut_top(&list, ROW_HEIGHT, ROW_GAP), actions.items[index].first,
                           actions.items[index].text);
    widget_list_end(widgets, content_rect, height - ROW_GAP);
    if (widget_draw_button(widgets, rect_get_column(buttons, 0, 2, GAP), "Other tools"))
        palette_show_tools(ui, palette);
    widgets->input.back |= widget_draw_button(widgets, rect_get_column(buttons, 1, 2, GAP), "Done");
}
