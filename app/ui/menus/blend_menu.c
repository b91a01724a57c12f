#include "ui/menus/blend_menu.h"

#include "client/blend_options.h"
#include "ui/play/icons.h"

enum {
    ROW_GAP = 4,
    ENTRIES_WIDTH = 400,
    CAROUSEL_COLUMNS = 7,
    TILE_HEIGHT = 40,
    LABEL_HEIGHT = 18
};

static void draw_item_icon(ui_context *ui, rect area, int slot) {
    const float size = area.height - 6;
    icon_draw_item(&ui->painter, ui->session,
                   inventory_get_slot(&ui->session->client->player->inventory, slot).item,
                   rect_from_centre(area.x + area.width / 2, area.y + area.height / 2, size, size),
                   0, 1);
}

static void draw_weight(ui_context *ui, rect row, blend *blend, int index, const char *title) {
    int total = 0;
    for (int entry = 0; entry < blend->pattern.count; entry++)
        total += blend->weights[entry];
    char percentage[8];
    SDL_snprintf(percentage, sizeof percentage, "%.0f%%", 100.0 * blend->weights[index] / total);
    double weight = blend->weights[index];
    if (widget_draw_slider(&ui->widgets, row,
                           (slider){title, 1, MAX_BLEND_WEIGHT, 1, .value_text = percentage},
                           &weight))
        blend->weights[index] = (uint8_t)weight;
}

static void draw_entries(ui_context *ui, rect area) {
    client *client = ui->session->client;
    const slot_list *list = blend_get_edited_list(client);
    text_style hint = SMALL_TEXT;
    hint.wrapped = true;
    if (list->count == 0)
        painter_draw_text(&ui->painter, rect_cut_top(&area, 2 * ROW_HEIGHT, 0), hint,
                          client->blend.edits_mask
                              ? "Click the blocks that the mask selects."
                              : "Click blocks to mix them. A gradient runs through them in this "
                                "order, from the shape's first point.");
    int removed = -1;
    for (int index = 0; index < list->count; index++) {
        rect row = rect_cut_top(&area, ROW_HEIGHT, ROW_GAP);
        char title[BLOCK_NAME_SIZE];
        item_format_title(client->world,
                          inventory_get_slot(&client->player->inventory, list->slots[index]).item,
                          title);
        draw_item_icon(ui, rect_cut_left(&row, ROW_HEIGHT, ROW_GAP), list->slots[index]);
        const rect button = rect_cut_right(&row, ROW_HEIGHT, ROW_GAP);
        if (client->blend.edits_mask)
            painter_draw_text(&ui->painter, row, BODY_TEXT, title);
        else
            draw_weight(ui, row, &client->blend.blend, index, title);
        if (widget_draw_button(&ui->widgets, button, "×"))
            removed = index;
    }
    if (removed >= 0)
        blend_remove_entry(client, removed);
}

static void draw_carousel_items(ui_context *ui, rect area) {
    client *client = ui->session->client;
    const int count = client->player->inventory.slot_count;
    const int row_count = (count + CAROUSEL_COLUMNS - 1) / CAROUSEL_COLUMNS;
    const float height = (float)row_count * (TILE_HEIGHT + ROW_GAP) - ROW_GAP;
    rect list = widget_list_begin(&ui->widgets, area, height), row = {};
    for (int slot = 0; slot < count; slot++) {
        if (slot % CAROUSEL_COLUMNS == 0)
            row = rect_cut_top(&list, TILE_HEIGHT, ROW_GAP);
        const rect tile = rect_get_column(row, slot % CAROUSEL_COLUMNS, CAROUSEL_COLUMNS, ROW_GAP);
        if (widget_draw_tile(&ui->widgets, tile, false).activated)
            blend_add_slot(client, slot);
        if (painter_is_visible(&ui->painter, tile))
            draw_item_icon(ui, tile, slot);
    }
    widget_list_end(&ui->widgets, area, height);
}

static void draw_pattern_buttons(ui_context *ui, rect row) {
    client *client = ui->session->client;
    char label[2 * BLOCK_NAME_SIZE];
    SDL_snprintf(label, sizeof label, "Gradient: %s",
                 option_format_value(client, &option_gradient).text);
    if (widget_draw_button(&ui->widgets, rect_get_column(row, 0, 2, GAP), label))
        option_step(client, &option_gradient, 1);
    if (widget_draw_button(&ui->widgets, rect_get_column(row, 1, 2, GAP), "Shuffle"))
        client->blend.blend.seed++;
}

void run_blend_menu(ui_context *ui, palette_state *palette) {
    widgets *widgets = &ui->widgets;
    const bool edits_mask = ui->session->client->blend.edits_mask;
    rect content_rect =
        widget_draw_panel(widgets, 776, 400, edits_mask ? "Blocks of the mask" : "Pattern");
    rect entries = rect_cut_left(&content_rect, ENTRIES_WIDTH, MARGIN);
    const rect buttons = rect_cut_bottom(&content_rect, ROW_HEIGHT, GAP);
    painter_draw_text(&ui->painter, rect_cut_top(&content_rect, LABEL_HEIGHT, ROW_GAP), SMALL_TEXT,
                      "Add from the carousel");
    // The entries are registered last, so that adding one changes no other widget's id.
    draw_carousel_items(ui, content_rect);
    if (widget_draw_button(widgets, rect_get_column(buttons, 0, 2, GAP), "Other blocks"))
        palette_show_for_option(ui, palette, &option_added_block);
    if (widget_draw_button(widgets, rect_get_column(buttons, 1, 2, GAP), "Done"))
        ui_show_screen(ui, SCREEN_PLAY);
    if (!edits_mask)
        draw_pattern_buttons(ui, rect_cut_bottom(&entries, ROW_HEIGHT, GAP));
    draw_entries(ui, entries);
}
