#include "ui/menus/palette.h"

#include "common/block_ids.h"
#include "common/point_math.h"
#include "sim/block_names.h"
#include "sim/game_rules.h"
#include "sim/inventory_hook.h"
#include "ui/menus/catalogue.h"
#include "ui/menus/client_widgets.h"
#include "ui/menus/tool_cards.h"
#include "ui/play/icons.h"

enum { TILE_SIZE = 50, TILE_GAP = 4, COLUMN_COUNT = 11, HUE_COUNT = 7 };
enum { SIDEBAR_WIDTH = 132, CATEGORY_HEIGHT = 26, CAPTION_HEIGHT = 20 };

static bool has_tools(const ui_context *ui) { return sim_get_rules(ui->session->sim)->tools; }

static karst_colour colour_from_hsv(double hue, double saturation, double darkness) {
    uint8_t channels[3];
    for (int i = 0; i < 3; i++) {
        double hue_distance = fabs(remainder(hue - i / 3.0, 1));
        double attenuation = clamp_double(6 * hue_distance - 1, 0, 1);
        channels[i] = (uint8_t)lround(255 * (1 - darkness) * (1 - saturation * attenuation));
    }
    return (karst_colour){channels[0], channels[1], channels[2]};
}

void palette_show_for_option(ui_context *ui, palette_state *palette, const tool_option *option) {
    palette->option = option;
    text_field_set_text(&palette->search, "");
    ui_show_screen(ui, SCREEN_PALETTE);
    ui->widgets.focus = has_tools(ui) ? 2 : 1; // the search field, after the header's buttons
}

void palette_show_tools(ui_context *ui, palette_state *palette) {
    SDL_strlcpy(palette->category, catalogue_get_group_title(ui->session->client->tool->group),
                sizeof palette->category);
    palette_show_for_option(ui, palette, nullptr);
}

void palette_show(ui_context *ui, palette_state *palette) {
    if (ui->session->client->mode != MODE_BUILD) {
        palette_show_tools(ui, palette);
        return;
    }
    SDL_strlcpy(palette->category, palette->build_category, sizeof palette->category);
    palette_show_for_option(ui, palette, nullptr);
}

static void select_item_and_close(ui_context *ui, const palette_state *palette, item_id item) {
    client *client = ui->session->client;
    if (!palette->option)
        client_select_item(client, item);
    else if (item_get_block(item))
        option_set_block(client, palette->option,
                         block_get_native_name(client->world, item_get_block(item)));
    ui_show_screen(ui, palette->option ? SCREEN_OPTIONS : SCREEN_PLAY);
}

// The palette closes even if `tool` is refused, since the remedy is in the world.
static void choose_tool_and_close(ui_context *ui, const tool *tool) {
    ui_show_screen(ui, SCREEN_PLAY);
    client_choose_tool(ui->session->client, tool);
}

static void draw_colour_sliders(widgets *widgets, rect row, palette_state *palette) {
    rgba hues[HUE_COUNT];
    for (int i = 0; i < HUE_COUNT; i++)
        hues[i] = rgba_from_colour(colour_from_hsv(i / (HUE_COUNT - 1.0), 1, 0));
    rgba desaturation[] = {rgba_from_colour(colour_from_hsv(palette->hue, 1, palette->darkness)),
                           rgba_from_colour(colour_from_hsv(palette->hue, 0, palette->darkness))};
    rgba darkness[] = {
        rgba_from_colour(colour_from_hsv(palette->hue, 1 - palette->desaturation, 0)),
        {.alpha = 1}};
    widget_draw_slider(widgets, rect_get_column(row, 0, 3, GAP),
                       (slider){nullptr, 0, 1, 1.0 / 72, nullptr, hues, HUE_COUNT}, &palette->hue);
    widget_draw_slider(widgets, rect_get_column(row, 1, 3, GAP),
                       (slider){nullptr, 0, 1, 0.02, nullptr, desaturation, 2},
                       &palette->desaturation);
    widget_draw_slider(widgets, rect_get_column(row, 2, 3, GAP),
                       (slider){nullptr, 0, 1, 0.02, nullptr, darkness, 2}, &palette->darkness);
}

static void draw_colour_picker(ui_context *ui, palette_state *palette, rect area) {
    widgets *widgets = &ui->widgets;
    client *client = ui->session->client;
    rect swatch = rect_cut_left(&area, area.height, GAP);
    draw_colour_sliders(widgets, rect_cut_top(&area, ROW_HEIGHT, GAP), palette);

    karst_colour colour =
        colour_from_hsv(palette->hue, 1 - palette->desaturation, palette->darkness);
    painter_fill_rect(&ui->painter, swatch, CORNER_RADIUS, rgba_from_colour(colour));
    char name[sizeof "#rrggbb"], label[32];
    snprintf(name, sizeof name, "#%02x%02x%02x", colour.red, colour.green, colour.blue);
    snprintf(label, sizeof label, "Take a plain %s", name);

    karst_block block;
    karst_error error;
    if (widget_draw_button(widgets, rect_get_column(area, 0, 2, GAP), label) &&
        ui_show_error_if_failed(
            ui,
            CALL_WITH_RECLAIM(client->world, karst_block_find(client->world, name, &block, &error),
                              &error),
            &error))
        select_item_and_close(ui, palette, block);
    karst_block selected_item = inventory_get_selected_block(&client->player->inventory);
    if (!widget_draw_button(widgets, rect_get_column(area, 1, 2, GAP), "Tint the block in hand"))
        return;
    bool tinted = CALL_WITH_RECLAIM(
        client->world,
        karst_block_set_state(client->world, selected_item, "tint", name, &block, &error), &error);
    if (ui_show_error_if_failed(ui, tinted, &error))
        select_item_and_close(ui, palette, block);
}

static widget_state draw_item_tile(ui_context *ui, const palette_state *palette, rect area,
                                   item_id item) {
    const player *player = ui->session->client->player;
    widget_state state = widget_draw_tile(&ui->widgets, area,
                                          item == inventory_get_selected(&player->inventory).item);
    icon_draw_item(&ui->painter, ui->session, item, rect_inset(area, 5, 5), 0, 1);
    char count[24];
    snprintf(count, sizeof count, "%lld", (long long)inventory_count(&player->inventory, item));
    const int slot = inventory_find(&player->inventory, item);
    if (slot >= 0)
        icon_draw_wear(&ui->painter, player->world, player->inventory.slots[slot],
                       rect_inset(area, 5, 2), 1);
    if (!player->creative && !inventory_hook_is_item_free(player, item))
        painter_draw_text(&ui->painter, rect_inset(rect_cut_bottom(&area, 16, 0), 3, 0),
                          (text_style){10, TEXT_COLOUR, FONT_BOLD, ALIGN_RIGHT, .shadowed = true},
                          count);
    for (int index = 0; index < PIN_COUNT; index++)
        if (player->pins[index] == item)
            painter_draw_text(&ui->painter, (rect){area.x + 3, area.y + 2, area.width, 12},
                              (text_style){11, ACCENT, FONT_BOLD, .shadowed = true},
                              ui_get_action_label(ui, action_from_slot(index)).text);
    if (state.activated)
        select_item_and_close(ui, palette, item);
    return state;
}

// Draws the tools, and the items below them. Returns the focused item, or air.
static item_id draw_grid(ui_context *ui, const palette_state *palette, rect viewport,
                         const catalogue *catalogue, const tool *default_tool) {
    const int count = (int)catalogue->items.count;
    const int row_count = (count + COLUMN_COUNT - 1) / COLUMN_COUNT;
    const float tools_height = tool_cards_measure_height(catalogue);
    const float height = tools_height + (float)row_count * (TILE_SIZE + TILE_GAP) - TILE_GAP;
    rect list = widget_list_begin(&ui->widgets, viewport, height), row = {};
    const tool *chosen =
        tool_cards_draw(ui, rect_cut_top(&list, tools_height, 0), catalogue, default_tool);
    item_id focused = KARST_AIR;
    for (int index = 0; index < count; index++) {
        const item_id item = catalogue->items.items[index].id;
        if (index % COLUMN_COUNT == 0)
            row = rect_cut_top(&list, TILE_SIZE, TILE_GAP);
        const rect tile = rect_get_column(row, index % COLUMN_COUNT, COLUMN_COUNT, TILE_GAP);
        if (draw_item_tile(ui, palette, tile, item).focused)
            focused = item;
    }
    widget_list_end(&ui->widgets, viewport, height);
    if (chosen)
        choose_tool_and_close(ui, chosen);
    return focused;
}

// Returns the index of CATEGORY_ALL if no category is named `name`.
static int find_category(const catalogue *catalogue, const char *name) {
    size_t found = 0;
    for (size_t index = 0; index < catalogue->categories.count; index++) {
        if (strcmp(catalogue->categories.items[index], name) == 0)
            return (int)index;
        if (strcmp(catalogue->categories.items[index], CATEGORY_ALL) == 0)
            found = index;
    }
    return (int)found;
}

// Returns the index of the category that the input selects, which may be out of range.
static int handle_sidebar_input(widgets *widgets, rect area, widget_state state, int first_row,
                                int selected) {
    menu_input *input = &widgets->input;
    if (state.activated && input->pressed)
        return first_row + (int)((widgets->mouse_y - area.y) / CATEGORY_HEIGHT);
    if (input->wheel && rect_contains_point(area, widgets->mouse_x, widgets->mouse_y))
        return selected - input->wheel;
    if (state.activated || (state.focused && input->right > 0)) {
        widgets->focus = widgets->count; // the first tile
        widgets->scroll = 0;
        *input = (menu_input){};
    }
    if (!state.focused || selected + input->down < 0) // Up leaves the list from its first row
        return selected + input->page;
    selected += input->down + input->page;
    input->down = 0;
    return selected;
}

// The whole list is one widget, so that moving within it also selects. Returns the category.
static const char *draw_sidebar(ui_context *ui, palette_state *palette, rect area,
                                const catalogue *catalogue) {
    widgets *widgets = &ui->widgets;
    const int count = (int)catalogue->categories.count;
    const int row_count = SDL_min(count, (int)(area.height / CATEGORY_HEIGHT));
    const widget_state state = widget_register(widgets, area);
    int selected = find_category(catalogue, palette->category);
    const int requested =
        handle_sidebar_input(widgets, area, state, palette->first_category, selected);
    const bool is_reselected = state.activated && *palette->search.text; // ends the search
    if ((requested != selected || is_reselected) && requested >= 0 && requested < count) {
        selected = requested;
        SDL_strlcpy(palette->category, catalogue->categories.items[selected],
                    sizeof palette->category);
        if (ui->session->client->mode == MODE_BUILD)
            SDL_strlcpy(palette->build_category, palette->category, sizeof palette->category);
        text_field_set_text(&palette->search, "");
        widgets->scroll = 0;
        widgets->focus = SDL_min(widgets->focus, widgets->count); // at most the first tile
    }
    // The selected row's neighbours stay visible, so that clicks can reach every category.
    const int first = SDL_clamp(palette->first_category, selected + 2 - row_count, selected - 1);
    palette->first_category = SDL_clamp(first, 0, count - row_count);

    area.height = (float)row_count * CATEGORY_HEIGHT;
    if (row_count < count)
        widget_draw_scroll_bar(&ui->painter, area, (float)count * CATEGORY_HEIGHT,
                               (float)palette->first_category * CATEGORY_HEIGHT);
    area.width -= 2 * TILE_GAP;
    for (int index = palette->first_category; index < palette->first_category + row_count;
         index++) {
        const rect row = rect_cut_top(&area, CATEGORY_HEIGHT, 0);
        if (index == selected && !*palette->search.text) // a search covers every category
            painter_fill_rect(&ui->painter, row, CORNER_RADIUS, scale_alpha(ACCENT, 0.3F));
        else if (state.focused && rect_contains_point(row, widgets->mouse_x, widgets->mouse_y))
            painter_fill_rect(&ui->painter, row, CORNER_RADIUS, CONTROL_COLOUR);
        if (index == selected && state.focused)
            painter_draw_outline(&ui->painter, row, CORNER_RADIUS, 1.5F, ACCENT);
        if (index > 0 && strcmp(catalogue->categories.items[index], CATEGORY_ALL) == 0)
            painter_fill_rect(&ui->painter, (rect){row.x, row.y - 1, row.width, 1}, 0,
                              HIGHLIGHT_COLOUR);
        char title[BLOCK_NAME_SIZE];
        format_display_name(catalogue->categories.items[index], title);
        painter_draw_text(&ui->painter, rect_inset(row, 10, 0), BODY_TEXT, title);
    }
    return catalogue->categories.items[selected];
}

// Returns true if the field has the focus, which any text input moves to it.
static bool draw_search_field(widgets *widgets, rect area, text_field *search) {
    menu_input *input = &widgets->input;
    if (input->typed || input->key == SDLK_BACKSPACE ||
        (input->control && input->key >= SDLK_a && input->key <= SDLK_z)) {
        widgets->focus = widgets->count;
        widgets->scroll = 0;
    }
    const bool focused = widget_draw_tile(widgets, area, false).focused;
    const size_t cursor = search->cursor;
    if (focused)
        text_field_handle_input(search, input);
    if (search->cursor != cursor)
        input->right = 0;
    text_field_draw(search, widgets->painter, area, BODY_TEXT, "Type to search", focused);
    return focused;
}

static void draw_caption(ui_context *ui, rect area, item_id item) {
    const karst_world *world = ui->session->world;
    const karst_block block = item_get_block(item);
    const karst_block_info *info = karst_block_describe(world, block);
    char title[BLOCK_NAME_SIZE] = "No match", note[2 * BLOCK_NAME_SIZE] = "";
    if (item)
        item_format_title(world, item, title);
    if (info->stand_in != block)
        snprintf(note, sizeof note, "placed as %s", block_get_native_name(world, block));
    else if (item && item == inventory_get_selected(&ui->session->client->player->inventory).item)
        snprintf(note, sizeof note, "in hand");
    else if (item)
        format_display_name(catalogue_make_item(world, item).category, note);
    if (item && ui->last_device == DEVICE_KEYS)
        painter_draw_text(&ui->painter, rect_cut_right(&area, 170, GAP),
                          set_alignment(SMALL_TEXT, ALIGN_RIGHT), "Ctrl and a number pins it");
    const float width = painter_measure_text(&ui->painter, 0, BODY_TEXT, title).width;
    painter_draw_text(&ui->painter, rect_cut_left(&area, fminf(width, area.width), 2 * GAP),
                      BODY_TEXT, title);
    painter_draw_text(&ui->painter, area, SMALL_TEXT, note);
}

// Returns the item that Enter selects in the search field, or air.
static item_id find_default_item(const player *player, const catalogue *matches,
                                 const char *search) {
    if (!*search)
        return inventory_get_selected(&player->inventory).item;
    if (matches->items.count)
        return matches->items.items[0].id;
    // The search text may be a complete block name, such as "#c04030".
    karst_block block = KARST_AIR;
    if (player->creative)
        karst_block_find(player->world, search, &block, nullptr);
    return block;
}

// Ctrl with a number key pins `item`.
static void handle_pin_shortcut(ui_context *ui, item_id item) {
    const menu_input *input = &ui->widgets.input;
    const action action = bindings_find_action(&ui->preferences.settings.bindings,
                                               (trigger){TRIGGER_KEY, (int)input->scancode});
    if (item && input->control && action >= ACTION_SLOT && action < ACTION_COUNT)
        client_toggle_pin(ui->session->client, (int)action - ACTION_SLOT, item);
}

static void draw_palette(ui_context *ui, palette_state *palette, catalogue *catalogue,
                         rect content_rect) {
    widgets *widgets = &ui->widgets;
    const client *client = ui->session->client;
    const player *player = client->player;
    const rect sidebar = rect_cut_left(&content_rect, SIDEBAR_WIDTH, GAP);
    rect row = cut_next_row(&content_rect);
    const bool has_creative = sim_get_rules(client->sim)->creative;
    const rect creative_switch = has_creative ? rect_cut_right(&row, 130, GAP) : (rect){};
    const bool is_searching = draw_search_field(widgets, row, &palette->search);
    if (has_creative)
        draw_command_switch(ui, creative_switch, "Creative", COMMAND_SET_CREATIVE,
                            player->creative);
    catalogue_filter(catalogue, draw_sidebar(ui, palette, sidebar, catalogue),
                     palette->search.text);

    const char *search = palette->search.text;
    const tool *best_tool =
        *search && catalogue_prefers_tool(catalogue, search) ? catalogue->tools.items[0] : nullptr;
    const bool accepts_search = is_searching && widgets->input.accept;
    if (catalogue->tools.count && !catalogue->items.count) {
        draw_grid(ui, palette, content_rect, catalogue, *search ? best_tool : client->tool);
    } else {
        const bool has_picker = player->creative && !catalogue->tools.count;
        const rect picker =
            has_picker ? rect_cut_bottom(&content_rect, 2 * ROW_HEIGHT + GAP, GAP) : (rect){};
        const rect caption = rect_cut_bottom(&content_rect, CAPTION_HEIGHT, GAP);
        item_id highlighted = draw_grid(ui, palette, content_rect, catalogue, best_tool);
        if (!highlighted && !best_tool)
            highlighted = find_default_item(player, catalogue, search);
        if (highlighted || !best_tool)
            draw_caption(ui, caption, highlighted);
        handle_pin_shortcut(ui, highlighted);
        if (highlighted && accepts_search)
            select_item_and_close(ui, palette, highlighted);
        if (has_picker)
            draw_colour_picker(ui, palette, picker);
    }
    if (best_tool && accepts_search)
        choose_tool_and_close(ui, best_tool);
}

// Returns the content rectangle.
static rect draw_header(ui_context *ui, const palette_state *palette) {
    widgets *widgets = &ui->widgets;
    const rect content_rect = widget_draw_panel(widgets, 776, 500,
                                                palette->option ? palette->option->title
                                                : has_tools(ui) ? "Blocks and tools"
                                                                : "Inventory");
    rect row = {content_rect.x, content_rect.y - ROW_HEIGHT - GAP, content_rect.width, ROW_HEIGHT};
    const rect done = rect_cut_right(&row, 130, GAP);
    if (has_tools(ui) &&
        widget_draw_button(widgets, rect_cut_right(&row, 130, GAP), "Tool options"))
        ui_show_screen(ui, SCREEN_OPTIONS);
    widgets->input.back |= widget_draw_button(widgets, done, "Done");
    return content_rect;
}

screen run_palette(ui_context *ui, palette_state *palette) {
    const rect content_rect = draw_header(ui, palette);
    catalogue catalogue;
    if (catalogue_build(&catalogue, ui->session->client->player, !palette->option && has_tools(ui)))
        draw_palette(ui, palette, &catalogue, content_rect);
    else
        toast_show_message(&ui->toast, TOAST_ERROR, "no memory to list the blocks");
    catalogue_free(&catalogue);
    return palette->option ? SCREEN_OPTIONS : SCREEN_PLAY;
}
