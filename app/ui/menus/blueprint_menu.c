#include "ui/menus/blueprint_menu.h"

#include "client/clipboard_file.h"
#include "client/select_tool.h"
#include "client/tools.h"
#include "common/files.h"
#include "platform/file.h"
#include "ui/menus/file_browser.h"

enum { TILE_WIDTH = 116, TILE_HEIGHT = 134, MAX_LOADS_PER_FRAME = 6, QUERY_WIDGET = 0 };

static void show_page(ui_context *ui, blueprint_menu *menu, blueprint_page page) {
    if (menu->page == BLUEPRINT_GRID)
        menu->grid_scroll = ui->widgets.scroll;
    menu->page = page;
    menu->should_reveal_selected = page == BLUEPRINT_GRID;
    widgets_reset(&ui->widgets);
    if (page == BLUEPRINT_GRID)
        ui->widgets.scroll = menu->grid_scroll;
}

static void scan_library(ui_context *ui, blueprint_menu *menu) {
    karst_error error;
    ui_show_error_if_failed(ui, blueprint_list_scan(&menu->list, &error), &error);
}

static void select_name(blueprint_menu *menu, const char *name) {
    SDL_strlcpy(menu->selected_name, name, sizeof menu->selected_name);
}

void blueprint_menu_show(ui_context *ui, blueprint_menu *menu) {
    scan_library(ui, menu);
    text_field_set_text(&menu->query, "");
    menu->page = BLUEPRINT_GRID;
    menu->should_reveal_selected = menu->closes_with_form = false;
    ui_show_screen(ui, SCREEN_BLUEPRINTS);
}

// ---- Saving and importing ----

static bool open_save_form(ui_context *ui, blueprint_menu *menu, bool saves_selection) {
    const client *client = ui->session->client;
    karst_error error;
    if (!ui_show_rejection_if_failed(ui,
                                     saves_selection
                                         ? select_tool_check_box(&client->selection, &error)
                                         : clipboard_file_check(client, &error),
                                     &error))
        return false;
    menu->saves_selection = saves_selection;
    text_field_set_text(&menu->name, "");
    blueprint_find_unused_name("Blueprint", menu->default_name);
    show_page(ui, menu, BLUEPRINT_SAVE);
    return true;
}

void blueprint_menu_show_save_form(ui_context *ui, blueprint_menu *menu) {
    const client *client = ui->session->client;
    const bool prefers_clipboard = client->tool == &tool_paste || !client->selection.has_box;
    if (!open_save_form(ui, menu, !prefers_clipboard || !clipboard_file_check(client, nullptr)))
        return;
    menu->closes_with_form = true;
    ui_show_screen(ui, SCREEN_BLUEPRINTS);
}

static const char *get_entered_name(const blueprint_menu *menu) {
    return *menu->name.text ? menu->name.text : menu->default_name;
}

// A selection is copied to the clipboard first, with the copy tool's choice of layers.
static void save_blueprint(ui_context *ui, blueprint_menu *menu) {
    session *session = ui->session;
    client *client = session->client;
    karst_error error;
    const bool started =
        (menu->saves_selection ? tool_copy.run(client, &tool_copy, &error) &&
                                     player_check_clipboard(client->player, &error)
                               : clipboard_file_restore(client, &error)) &&
        blueprint_job_start_save(&session->blueprint_job, session->world,
                                 client->player->clipboard.clip, get_entered_name(menu), &error);
    show_page(ui, menu, started ? BLUEPRINT_GRID : BLUEPRINT_SAVE);
    if (ui_show_rejection_if_failed(ui, started, &error) && menu->closes_with_form)
        ui_show_screen(ui, SCREEN_PLAY);
}

static void run_save_form(ui_context *ui, blueprint_menu *menu) {
    const char *title = menu->saves_selection ? "Save the selection as a blueprint"
                                              : "Save the clipboard as a blueprint";
    file_path path;
    karst_error error;
    if (!widget_draw_name_dialog(&ui->widgets, title, &menu->name, menu->default_name, "Save") ||
        !ui_show_rejection_if_failed(ui, blueprint_make_path(get_entered_name(menu), &path, &error),
                                     &error))
        return;
    if (file_name_is_used(path.text))
        show_page(ui, menu, BLUEPRINT_REPLACE);
    else
        save_blueprint(ui, menu);
}

static bool import_file(ui_context *ui, void *, const char *path, karst_error *error) {
    char stem[MAX_FILE_NAME_LENGTH + 1], name[MAX_FILE_NAME_LENGTH + 1];
    SDL_strlcpy(stem, get_base_name(path), sizeof stem);
    char *extension = strrchr(stem, '.');
    if (extension && extension != stem)
        *extension = '\0';
    blueprint_find_unused_name(stem, name);
    return blueprint_job_start_import(&ui->session->blueprint_job, ui->session->world, path, name,
                                      error);
}

void blueprint_menu_poll_job(ui_context *ui, blueprint_menu *menu) {
    blueprint_job *job = &ui->session->blueprint_job;
    karst_error error;
    if (!blueprint_job_poll(job, &error) || !ui_show_error_if_failed(ui, !error.status, &error))
        return;
    char message[sizeof ui->toast.text];
    SDL_snprintf(message, sizeof message, "Saved the blueprint '%s'%s", job->name,
                 job->foreign_count ? ", with stand-ins for blocks that Karst lacks" : "");
    toast_show_message(&ui->toast, TOAST_RESULT, message);
    if (menu->page == BLUEPRINT_GRID) { // a dialog holds an index into the list
        scan_library(ui, menu);
        text_field_set_text(&menu->query, "");
        select_name(menu, job->name);
        menu->should_reveal_selected = true;
    }
}

// ---- One blueprint ----

static void paste_blueprint(ui_context *ui, const blueprint *blueprint) {
    file_path path;
    karst_error error;
    if (ui_show_error_if_failed(ui,
                                blueprint_get_path(blueprint, &path, &error) &&
                                    client_import_file(ui->session->client, path.text, &error),
                                &error))
        ui_show_screen(ui, SCREEN_PLAY);
}

static void draw_thumbnail(painter *painter, rect area, const blueprint *blueprint) {
    if (blueprint->thumbnail)
        painter_draw_texture(painter, area, 0, blueprint->thumbnail, WHITE);
    else if (blueprint->is_loaded)
        painter_draw_text(painter, area,
                          set_alignment(set_colour(SMALL_TEXT, WARNING), ALIGN_CENTRE),
                          "Unreadable");
}

static void run_details_page(ui_context *ui, blueprint_menu *menu, blueprint *blueprint) {
    widgets *widgets = &ui->widgets;
    if (!blueprint->is_loaded)
        blueprint_load(blueprint);
    rect content_rect = widget_draw_panel(widgets, 460, 262, blueprint->name);
    const rect picture = rect_cut_left(&content_rect, content_rect.height, 3 * GAP);
    painter_fill_rect(&ui->painter, picture, CORNER_RADIUS, CONTROL_COLOUR);
    draw_thumbnail(&ui->painter, rect_inset(picture, GAP, GAP), blueprint);
    char size[64], count[64];
    snprintf(size, sizeof size, "%d × %d × %d", blueprint->size.x, blueprint->size.y,
             blueprint->size.z);
    snprintf(count, sizeof count, "%llu occupied cells", (unsigned long long)blueprint->cell_count);
    rect caption = rect_cut_top(&content_rect, 50, GAP);
    if (blueprint->thumbnail) {
        painter_draw_text(&ui->painter, rect_cut_top(&caption, 24, 0), BODY_TEXT, size);
        painter_draw_text(&ui->painter, rect_cut_top(&caption, 18, 0), SMALL_TEXT, count);
    }
    if (widget_draw_button(widgets, cut_next_row(&content_rect), "Paste")) {
        paste_blueprint(ui, blueprint);
    } else if (widget_draw_button(widgets, cut_next_row(&content_rect), "Rename…")) {
        text_field_set_text(&menu->name, blueprint->name);
        show_page(ui, menu, BLUEPRINT_RENAME);
    } else if (widget_draw_button(widgets, cut_next_row(&content_rect), "Delete…")) {
        show_page(ui, menu, BLUEPRINT_DELETE);
    } else {
        widgets->input.back |= widget_draw_button(widgets, cut_next_row(&content_rect), "Back");
    }
}

static void run_change_dialog(ui_context *ui, blueprint_menu *menu, const blueprint *blueprint) {
    const bool is_rename = menu->page == BLUEPRINT_RENAME;
    karst_error error;
    if (is_rename ? !widget_draw_name_dialog(&ui->widgets, "Rename", &menu->name, "", "Rename")
                  : !widget_draw_question(&ui->widgets, "Delete this blueprint?", blueprint->name,
                                          "Delete for good"))
        return;
    if (!ui_show_rejection_if_failed(ui,
                                     is_rename
                                         ? blueprint_rename(blueprint, menu->name.text, &error)
                                         : blueprint_delete(blueprint, &error),
                                     &error))
        return;
    select_name(menu, is_rename ? menu->name.text : "");
    scan_library(ui, menu);
    show_page(ui, menu, BLUEPRINT_GRID);
}

// ---- The grid ----

static void draw_tile(painter *painter, rect tile, blueprint *blueprint, int *load_count) {
    if (!painter_is_visible(painter, tile))
        return;
    if (!blueprint->is_loaded && (*load_count)++ < MAX_LOADS_PER_FRAME)
        blueprint_load(blueprint);
    tile = rect_inset(tile, GAP, GAP);
    painter_draw_text(painter, rect_cut_bottom(&tile, 18, 0),
                      set_alignment(set_colour(SMALL_TEXT, TEXT_COLOUR), ALIGN_CENTRE),
                      blueprint->name);
    draw_thumbnail(painter, rect_inset(tile, (tile.width - tile.height) / 2, 0), blueprint);
}

// Returns the blueprint that was activated, or nullptr. `chooses_first` activates the first one.
static blueprint *draw_grid(widgets *widgets, blueprint_menu *menu, rect viewport,
                            bool chooses_first) {
    blueprint *const items = menu->list.items, *chosen = nullptr;
    const int column_count = (int)(viewport.width / (TILE_WIDTH + GAP));
    int match_count = 0, load_count = 0;
    for (size_t index = 0; index < menu->list.count; index++) {
        if (!name_matches_query(items[index].name, menu->query.text))
            continue;
        if (menu->should_reveal_selected && strcmp(items[index].name, menu->selected_name) == 0) {
            widgets->focus = widgets->count + match_count;
            widgets->focus_moved = true;
        }
        match_count++;
    }
    menu->should_reveal_selected = false;
    if (match_count == 0)
        painter_draw_text(widgets->painter, viewport, set_alignment(SMALL_TEXT, ALIGN_CENTRE),
                          menu->list.count ? "No blueprint matches."
                                           : "Save a selection or import a file, and paste it in "
                                             "any of your worlds.");
    const int row_count = (match_count + column_count - 1) / column_count,
              first_widget = widgets->count;
    const float height = (float)row_count * (TILE_HEIGHT + GAP) - GAP;
    rect list = widget_list_begin(widgets, viewport, height), row = {};
    for (size_t index = 0; index < menu->list.count; index++) {
        if (!name_matches_query(items[index].name, menu->query.text))
            continue;
        const int column = (widgets->count - first_widget) % column_count;
        if (column == 0)
            row = rect_cut_top(&list, TILE_HEIGHT, GAP);
        const rect tile = rect_get_column(row, column, column_count, GAP);
        if (widget_draw_tile(widgets, tile, false).activated || (chooses_first && !chosen))
            chosen = &items[index];
        draw_tile(widgets->painter, tile, &items[index], &load_count);
    }
    widget_list_end(widgets, viewport, height);
    widget_list_handle_paging(widgets, first_widget, 2 * column_count);
    return chosen;
}

static void run_grid_page(ui_context *ui, blueprint_menu *menu) {
    widgets *widgets = &ui->widgets;
    if (widgets->input.typed)
        widgets->focus = QUERY_WIDGET;
    const bool is_busy = blueprint_job_is_running(&ui->session->blueprint_job);
    rect content_rect =
        widget_draw_panel(widgets, 776, 566, is_busy ? "Blueprints: saving…" : "Blueprints");
    // The buttons are above the grid, so that a gamepad reaches them without crossing it.
    const rect buttons = cut_next_row(&content_rect);
    const bool entered =
        widget_draw_text_field(widgets, cut_next_row(&content_rect), &menu->query, "Search");
    const blueprint *chosen = draw_grid(widgets, menu, content_rect, entered && *menu->query.text);
    const bool saves_selection =
        widget_draw_button(widgets, rect_get_column(buttons, 0, 4, GAP), "Save selection…");
    const bool saves_clipboard =
        widget_draw_button(widgets, rect_get_column(buttons, 1, 4, GAP), "Save clipboard…");
    const bool imports =
        widget_draw_button(widgets, rect_get_column(buttons, 2, 4, GAP), "Import…");
    widgets->input.back |= widget_draw_button(widgets, rect_get_column(buttons, 3, 4, GAP), "Done");
    if (saves_selection || saves_clipboard) {
        open_save_form(ui, menu, saves_selection);
    } else if (imports) {
        file_browser_show(ui, (file_request){"Import a blueprint", IMPORT_EXTENSIONS, import_file,
                                             .parent = SCREEN_BLUEPRINTS});
    } else if (chosen && entered) {
        paste_blueprint(ui, chosen);
    } else if (chosen) {
        menu->selected_index = (size_t)(chosen - menu->list.items);
        select_name(menu, chosen->name);
        show_page(ui, menu, BLUEPRINT_DETAILS);
    }
}

void run_blueprint_menu(ui_context *ui, blueprint_menu *menu) {
    static const blueprint_page parents[] = {[BLUEPRINT_RENAME] = BLUEPRINT_DETAILS,
                                             [BLUEPRINT_DELETE] = BLUEPRINT_DETAILS,
                                             [BLUEPRINT_REPLACE] = BLUEPRINT_SAVE};
    const blueprint_page page = menu->page;
    if (page == BLUEPRINT_GRID)
        run_grid_page(ui, menu);
    else if (page == BLUEPRINT_DETAILS)
        run_details_page(ui, menu, &menu->list.items[menu->selected_index]);
    else if (page == BLUEPRINT_RENAME || page == BLUEPRINT_DELETE)
        run_change_dialog(ui, menu, &menu->list.items[menu->selected_index]);
    else if (page == BLUEPRINT_SAVE)
        run_save_form(ui, menu);
    else if (widget_draw_question(&ui->widgets, "Replace the blueprint of this name?",
                                  get_entered_name(menu), "Replace"))
        save_blueprint(ui, menu);
    const bool leaves_screen =
        page == BLUEPRINT_GRID || (page == BLUEPRINT_SAVE && menu->closes_with_form);
    if (ui->widgets.input.back && !leaves_screen)
        show_page(ui, menu, parents[page]);
}
