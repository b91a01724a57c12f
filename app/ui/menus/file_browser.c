#include "ui/menus/file_browser.h"

#include "platform/file.h"
#include "platform/program/base_directories.h"
#include "shared/utf8_text.h"

enum { ENTRY_HEIGHT = 26, ENTRY_GAP = 2, PAGE_SIZE = 8, QUERY_WIDGET = 0 };

void file_browser_show(ui_context *ui, file_request request) {
    ui->file_request = request;
    ui->file_request.is_new = true;
    ui_show_screen(ui, SCREEN_FILES);
}

void file_browser_free(file_browser *browser) { file_list_free(&browser->list); }

static bool enter_directory(ui_context *ui, file_browser *browser, const char *path,
                            karst_error *error) {
    if (!file_list_read(&browser->list, path, ui->file_request.extensions, error))
        return false;
    text_field_set_text(&browser->query, "");
    widgets_reset(&ui->widgets);
    return true;
}

static void open_path(ui_context *ui, file_browser *browser, const char *path) {
    const file_request *request = &ui->file_request;
    karst_error error;
    file_status status;
    if (file_get_status(path, &status) && status.type == FILE_DIRECTORY)
        ui_show_error_if_failed(ui, enter_directory(ui, browser, path, &error), &error);
    else if (ui_show_error_if_failed(ui, request->accept(ui, request->context, path, &error),
                                     &error) &&
             ui->screen == SCREEN_FILES)
        ui_show_screen(ui, request->parent);
}

static file_path get_home_directory(void) {
    file_path home = {"."};
    return get_base_directory(BASE_DIRECTORY_HOME, home.text) ? home : (file_path){"."};
}

// The previous directory may have been removed.
static void start_request(ui_context *ui, file_browser *browser) {
    const file_path previous = browser->list.directory;
    karst_error error;
    ui->file_request.is_new = false;
    file_list_free(&browser->list);
    if (!enter_directory(ui, browser, previous.text, nullptr) &&
        !enter_directory(ui, browser, get_home_directory().text, nullptr))
        ui_show_error_if_failed(ui, enter_directory(ui, browser, ".", &error), &error);
}

// Returns the path that `query` names, with "~" expanded, or "" if it is only a filter.
static file_path parse_typed_path(const char *query) {
    file_path path = {};
    if (query[0] == '~' && (query[1] == '/' || !query[1]))
        SDL_snprintf(path.text, sizeof path.text, "%s%s", get_home_directory().text, query + 1);
    else if (path_is_absolute(query))
        SDL_strlcpy(path.text, query, sizeof path.text);
    return path;
}

static void draw_path_text(painter *painter, rect area, text_style style, const char *path) {
    file_path shown;
    SDL_strlcpy(shown.text, path, sizeof shown.text);
    replace_invalid_utf8(shown.text);
    if (style.face == FONT_BOLD &&
        painter_measure_text(painter, 0, style, shown.text).width > area.width)
        style.alignment = ALIGN_RIGHT; // the end of a directory's path identifies it
    painter_draw_text(painter, area, style, shown.text);
}

static void draw_entry(painter *painter, rect row, const file_entry *entry) {
    if (!painter_is_visible(painter, row))
        return;
    row = rect_inset(row, 10, 0);
    const rect icon = rect_cut_left(&row, 16, 8);
    const float middle = icon.y + icon.height / 2;
    if (entry->is_directory) {
        painter_fill_rect(painter, (rect){icon.x, middle - 7, 7, 5}, 1.5F, ACCENT);
        painter_fill_rect(painter, (rect){icon.x, middle - 4, 16, 11}, 2, ACCENT);
    } else {
        painter_draw_outline(painter, (rect){icon.x + 2, middle - 7, 12, 15}, 2, 1.5F,
                             SECONDARY_TEXT_COLOUR);
        const bool is_large = entry->size >= 1 << 20;
        char size[32];
        snprintf(size, sizeof size, is_large ? "%.1f MiB" : "%.1f KiB",
                 (double)entry->size / (is_large ? 1 << 20 : 1 << 10));
        painter_draw_text(painter, rect_cut_right(&row, 80, GAP),
                          set_alignment(SMALL_TEXT, ALIGN_RIGHT), size);
    }
    draw_path_text(painter, row, BODY_TEXT, entry->name);
}

// Returns the name of the entry that was activated, or nullptr. `chooses_first` activates the
// first one.
static const char *draw_entries(widgets *widgets, const file_browser *browser, rect viewport,
                                bool chooses_first) {
    const file_entry *entries = browser->list.entries;
    const char *query = browser->query.text, *chosen = nullptr;
    size_t match_count = 0;
    for (size_t index = 0; index < browser->list.count; index++)
        match_count += name_matches_query(entries[index].name, query);
    if (match_count == 0)
        painter_draw_text(widgets->painter, viewport, set_alignment(SMALL_TEXT, ALIGN_CENTRE),
                          *parse_typed_path(query).text ? "Press Enter to open this path."
                          : *query                      ? "No name matches."
                                                        : "No file here has one of these formats.");
    const float height = (float)match_count * (ENTRY_HEIGHT + ENTRY_GAP) - ENTRY_GAP;
    const int first_widget = widgets->count;
    rect list = widget_list_begin(widgets, viewport, height);
    for (size_t index = 0; index < browser->list.count; index++) {
        if (!name_matches_query(entries[index].name, query))
            continue;
        const rect row = rect_cut_top(&list, ENTRY_HEIGHT, ENTRY_GAP);
        if (widget_draw_tile(widgets, row, false).activated || (chooses_first && !chosen))
            chosen = entries[index].name;
        draw_entry(widgets->painter, row, &entries[index]);
    }
    widget_list_end(widgets, viewport, height);
    widget_list_handle_paging(widgets, first_widget, PAGE_SIZE);
    return chosen;
}

static void draw_extensions(painter *painter, rect area, const char *const *extensions) {
    char text[256] = "";
    for (; *extensions; extensions++) {
        SDL_strlcat(text, *extensions, sizeof text);
        SDL_strlcat(text, "  ", sizeof text);
    }
    painter_draw_text(painter, area, SMALL_TEXT, text);
}

void run_file_browser(ui_context *ui, file_browser *browser) {
    widgets *widgets = &ui->widgets;
    if (ui->file_request.is_new)
        start_request(ui, browser);
    if (widgets->input.typed)
        widgets->focus = QUERY_WIDGET;
    rect content_rect = widget_draw_panel(widgets, 640, 520, ui->file_request.title);
    rect footer = rect_cut_bottom(&content_rect, ROW_HEIGHT, GAP);
    rect location = cut_next_row(&content_rect);
    const bool entered = widget_draw_text_field(widgets, cut_next_row(&content_rect),
                                                &browser->query, "Search, or type a path");
    file_path path = entered ? parse_typed_path(browser->query.text) : (file_path){};
    const char *name = draw_entries(widgets, browser, content_rect,
                                    entered && *browser->query.text && !*path.text);
    karst_error error;
    if (widget_draw_button(widgets, rect_cut_left(&location, 56, GAP), "Up"))
        name = "..";
    if (widget_draw_button(widgets, rect_cut_left(&location, 64, GAP), "Home"))
        path = get_home_directory();
    if (widget_draw_button(widgets, rect_cut_left(&location, 76, 2 * GAP), "Exports") &&
        !ui_show_error_if_failed(ui, user_directory_get_path(DIRECTORY_EXPORTS, "", &path, &error),
                                 &error))
        *path.text = '\0';
    draw_path_text(&ui->painter, location, (text_style){14, TEXT_COLOUR, .face = FONT_BOLD},
                   browser->list.directory.text);
    widgets->input.back |= widget_draw_button(widgets, rect_cut_right(&footer, 120, GAP), "Cancel");
    draw_extensions(&ui->painter, footer, ui->file_request.extensions);
    if (name ? ui_show_error_if_failed(ui, file_list_make_path(&browser->list, name, &path, &error),
                                       &error)
             : *path.text != '\0')
        open_path(ui, browser, path.text);
}
