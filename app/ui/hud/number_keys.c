#include "ui/hud/number_keys.h"

#include "sim/inventory_hook.h"
#include "ui/play/icons.h"

enum { COLUMN_COUNT = 5, TILE_SIZE = 34, TILE_GAP = 3, LINE_HEIGHT = 20, PADDING = 8 };

static void draw_key_label(ui_context *ui, rect area, int key_index) {
    painter_draw_text(&ui->painter, area, (text_style){11, ACCENT, FONT_BOLD, .shadowed = true},
                      ui_get_action_label(ui, action_from_slot(key_index)).text);
}

static void draw_pinned_block(ui_context *ui, rect tile, item_id item) {
    const player *player = ui->session->client->player;
    const bool is_out_of_stock = !inventory_hook_is_item_free(player, item) &&
                                 inventory_count(&player->inventory, item) <= 0;
    icon_draw_item(&ui->painter, ui->session, item, rect_inset(tile, 5, 5), 0,
                   is_out_of_stock ? 0.4F : 1);
}

// Returns the height of the grid.
static float draw_grid(ui_context *ui, rect content_rect, bool with_tools) {
    const client *client = ui->session->client;
    int keys[SLOT_KEY_COUNT], count = 0;
    for (int key = 0; key < SLOT_KEY_COUNT; key++)
        if (tools_find_by_key(client->mode, action_from_slot(key))
                ? with_tools
                : client->player->pins[key] != KARST_AIR)
            keys[count++] = key;
    const int row_count = (count + COLUMN_COUNT - 1) / COLUMN_COUNT;
    const float pitch = TILE_SIZE + TILE_GAP, height = (float)row_count * pitch;
    const float left = content_rect.x + content_rect.width + TILE_GAP -
                       (float)SDL_min(count, COLUMN_COUNT) * pitch;
    const float top = content_rect.y + content_rect.height + TILE_GAP - height;
    for (int index = 0; index < count; index++) {
        const div_t position = div(index, COLUMN_COUNT);
        const rect tile = {left + (float)position.rem * pitch, top + (float)position.quot * pitch,
                           TILE_SIZE, TILE_SIZE};
        const tool *tool = tools_find_by_key(client->mode, action_from_slot(keys[index]));
        const item_id item = client->player->pins[keys[index]];
        painter_fill_rect(&ui->painter, tile, CORNER_RADIUS, OVERLAY_COLOUR);
        if (tool ? tool == client->tool
                 : item == inventory_get_selected(&client->player->inventory).item)
            painter_draw_outline(&ui->painter, tile, CORNER_RADIUS, 1.5F, ACCENT);
        if (tool)
            line_icon_draw(&ui->line_icons, &ui->painter, (rect){tile.x + 11, tile.y + 10, 20, 20},
                           tool->icon, TEXT_COLOUR);
        else
            draw_pinned_block(ui, tile, item);
        draw_key_label(ui, (rect){tile.x + 3, tile.y + 1, TILE_SIZE, 12}, keys[index]);
    }
    return height;
}

static void draw_tool_list(ui_context *ui, rect content_rect) {
    painter *painter = &ui->painter;
    const client *client = ui->session->client;
    const text_style style = set_colour(SMALL_TEXT, TEXT_COLOUR);
    const tool *tools[SLOT_KEY_COUNT];
    int count = 0;
    float width = 0;
    for (action key = ACTION_SLOT; key < ACTION_COUNT; key++)
        if ((tools[count] = tools_find_by_key(client->mode, key)))
            width =
                fmaxf(width, painter_measure_text(painter, 0, style, tools[count++]->title).width);
    if (count == 0)
        return;
    rect column = rect_cut_right(&content_rect, width + 2 * LINE_HEIGHT + 2 * PADDING + 2, 0);
    rect panel = rect_cut_bottom(&column, (float)count * LINE_HEIGHT + PADDING, 0);
    painter_fill_rect(painter, panel, PANEL_CORNER_RADIUS, OVERLAY_COLOUR);
    panel = rect_inset(panel, PADDING + 2, PADDING / 2.0F);
    for (int index = 0; index < count; index++) {
        rect row = rect_cut_top(&panel, LINE_HEIGHT, 0);
        if (tools[index] == client->tool)
            painter_fill_rect(painter, rect_inset(row, -6, 0), 8, scale_alpha(ACCENT, 0.35F));
        draw_key_label(ui, rect_cut_left(&row, LINE_HEIGHT - 6, 0), tools[index]->number_key - 1);
        line_icon_draw(&ui->line_icons, painter,
                       rect_inset(rect_cut_left(&row, LINE_HEIGHT, 3), 2, 2), tools[index]->icon,
                       TEXT_COLOUR);
        painter_draw_text(painter, row, style, tools[index]->title);
    }
}

void number_keys_draw(ui_context *ui, rect content_rect, bool with_titles) {
    content_rect.height -= draw_grid(ui, content_rect, !with_titles);
    if (with_titles)
        draw_tool_list(ui, content_rect);
}
