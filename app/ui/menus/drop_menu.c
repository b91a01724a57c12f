#include "ui/menus/drop_menu.h"

#include "common/files.h"
#include "platform/path.h"
#include "ui/menus/file_browser.h"

static const char *const MESH_EXTENSIONS[] = {".glb", ".gltf", ".obj", ".stl", nullptr};

// The stops of a slider, in cells. 0 is the default.
static const int LENGTHS[] = {0,  8,   12,  16,  24,  32,  48,   64,
                              96, 128, 192, 256, 384, 512, 1024, 2048};
enum { MAX_LENGTH_INDEX = SDL_arraysize(LENGTHS) - 1 };

// Dragging from another window has paused the game through focus loss, so success resumes it.
static void show_result(ui_context *ui, bool succeeded, const karst_error *error) {
    ui->toast = (toast){}; // an earlier error would hide the result
    if (ui_show_error_if_failed(ui, succeeded, error) || ui->screen == SCREEN_DROP)
        ui_show_screen(ui, SCREEN_PLAY);
}

static bool show_menu(ui_context *ui, void *context, const char *path, karst_error *) {
    drop_menu *menu = context;
    *menu = (drop_menu){};
    SDL_strlcpy(menu->path.text, path, sizeof menu->path.text);
    ui_show_screen(ui, SCREEN_DROP);
    return true;
}

static bool needs_menu(const char *path) {
    return has_extension(path, ".vox") || has_any_extension(path, MESH_EXTENSIONS) ||
           (has_any_extension(path, HEIGHT_MAP_EXTENSIONS) && !has_extension(path, ".png"));
}

void drop_menu_handle_file(ui_context *ui, drop_menu *menu, const char *path) {
    karst_error error;
    if (!ui->session)
        toast_show_message(&ui->toast, TOAST_ERROR, "open a world first, then drop the file on it");
    else if (ui->screen == SCREEN_SIGN)
        toast_show_message(&ui->toast, TOAST_ERROR, "finish the sign first, then drop the file");
    else if (needs_menu(path) && strlen(path) < sizeof menu->path.text)
        show_menu(ui, menu, path, &error);
    else
        show_result(ui, client_import_file(ui->session->client, path, &error), &error);
}

void drop_menu_show_browser(ui_context *ui, drop_menu *menu) {
    file_browser_show(ui, (file_request){"Import a file", IMPORT_EXTENSIONS, show_menu, menu,
                                         .parent = SCREEN_PLAY});
}

static bool draw_choice(ui_context *ui, rect *content_rect, const char *title,
                        const char *description) {
    rect row = cut_next_row(content_rect);
    const bool is_chosen =
        widget_draw_button(&ui->widgets, rect_cut_left(&row, 160, 2 * GAP), title);
    painter_draw_text(&ui->painter, row, SMALL_TEXT, description);
    return is_chosen;
}

static void import_file(ui_context *ui, const drop_menu *menu, karst_layers layers) {
    const import_options options = {layers, menu->is_hollow ? KARST_FILL_SHELL : KARST_FILL_AUTO,
                                    LENGTHS[lround(menu->size_index)],
                                    LENGTHS[lround(menu->height_index)], menu->quarter_turns};
    karst_error error;
    show_result(ui,
                client_import_with_options(ui->session->client, menu->path.text, options, &error),
                &error);
}

static void draw_length_slider(widgets *widgets, rect row, const char *label, double *index) {
    char text[32];
    const int length = LENGTHS[lround(*index)];
    snprintf(text, sizeof text, "%d", length);
    widget_draw_slider(widgets, row,
                       (slider){label, .max = MAX_LENGTH_INDEX, .step = 1,
                                .value_text = length ? text : "Default"},
                       index);
}

static void draw_rotations(widgets *widgets, rect row, int *quarter_turns) {
    static const char *const titles[] = {"Unrotated", "90° right", "180°", "90° left"};
    for (int turns = 0; turns < 4; turns++)
        if (widget_draw_option(widgets, rect_get_column(row, turns, 4, GAP), titles[turns],
                               turns == *quarter_turns))
            *quarter_turns = turns;
}

void run_drop_menu(ui_context *ui, drop_menu *menu) {
    widgets *widgets = &ui->widgets;
    const char *path = menu->path.text;
    const bool is_vox = has_extension(path, ".vox"),
               is_clip = has_extension(path, KARST_CLIP_EXTENSION),
               is_mesh = has_any_extension(path, MESH_EXTENSIONS),
               is_height_map = has_any_extension(path, HEIGHT_MAP_EXTENSIONS);
    const int row_count = is_clip ? 2 : 4 + (is_vox || is_mesh || is_height_map);
    rect content_rect = widget_draw_panel(widgets, 540, 110 + (float)row_count * (ROW_HEIGHT + GAP),
                                          get_base_name(path));
    if (is_clip && draw_choice(ui, &content_rect, "Paste", "A clip keeps its layers and its size."))
        import_file(ui, menu, KARST_LAYERS_ALL);
    if (!is_clip && draw_choice(ui, &content_rect, "Paste as blocks", "Cubes, in the clipboard."))
        import_file(ui, menu, KARST_LAYERS_BLOCKS);
    karst_error error;
    if (is_vox &&
        draw_choice(ui, &content_rect, "Make a prop", "The whole model becomes one new block."))
        show_result(ui, client_define_prop(ui->session->client, path, &error), &error);
    if (!is_clip &&
        draw_choice(ui, &content_rect, "Paste as ground", "A smooth surface that you can sculpt."))
        import_file(ui, menu, KARST_LAYERS_GROUND);
    if (!is_clip)
        draw_length_slider(widgets, cut_next_row(&content_rect), "Longest side", &menu->size_index);
    if (is_height_map)
        draw_length_slider(widgets, cut_next_row(&content_rect), "Height", &menu->height_index);
    if (is_mesh)
        widget_draw_switch(widgets, cut_next_row(&content_rect), "Hollow", &menu->is_hollow);
    draw_rotations(widgets, cut_next_row(&content_rect), &menu->quarter_turns);
    widgets->input.back |=
        widget_draw_button(widgets, rect_cut_bottom(&content_rect, ROW_HEIGHT, GAP), "Cancel");
}
