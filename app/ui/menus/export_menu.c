#include "ui/menus/export_menu.h"

#include "client/select_tool.h"
#include "ui/play/multiplayer.h"

static const struct {
    const char *extension, *title, *description;
    bool is_height_map;
} formats[] = {
    {".glb", "glTF", "A mesh with its textures in one file, for Blender and game engines.", false},
    {".obj", "OBJ", "A mesh with its materials and textures beside it.", false},
    {".stl", "STL", "A closed solid with no colours, for a 3D printer.", false},
    {".vox", "MagicaVoxel", "A coloured voxel for each cell.", false},
    {".schem", "Schematic", "Blocks by name, for WorldEdit and other worlds.", false},
    {".litematic", "Litematica", "Blocks by name, for Minecraft's Litematica mod.", false},
    {".mts", "Luanti", "Blocks by name, as a Luanti schematic.", false},
    {".png", "Map", "A shaded picture from above.", false},
    {".png", "Height map", "16-bit heights; the top of the selection is white.", true},
};

void export_menu_show(ui_context *ui) {
    const session *session = ui->session;
    karst_error error;
    if (session->exporter.thread || select_tool_check_box(&session->client->selection, &error))
        ui_show_screen(ui, SCREEN_EXPORT);
    else
        toast_show_message(&ui->toast, TOAST_REJECTION, error.message);
}

static void show_result(ui_context *ui) {
    const file_path *path = &ui->session->exporter.path;
    char notice[sizeof path->text + 16];
    snprintf(notice, sizeof notice, "Exported %s", path->text);
    toast_show_message(&ui->toast, TOAST_RESULT, notice);
}

static bool start_export(ui_context *ui, karst_export_desc desc, const char *extension,
                         karst_error *error) {
    session *session = ui->session;
    if (!session_is_guest(session))
        return exporter_start(&session->exporter, session->world, desc, extension, error);
    bool ok;
    CALL_WITH_FETCH(
        ok, session->multiplayer->remote,
        exporter_export_replica(&session->exporter, session->sim, desc, extension, error), error);
    if (!ok)
        return false;
    show_result(ui);
    return true;
}

void export_menu_poll_exporter(ui_context *ui) {
    exporter *exporter = &ui->session->exporter;
    if (!exporter_poll_completion(exporter))
        return;
    if (ui->screen == SCREEN_EXPORT)
        ui_show_screen(ui, SCREEN_PLAY);
    if (exporter->cancelled ||
        !ui_show_error_if_failed(ui, !exporter->error.status, &exporter->error))
        return;
    show_result(ui);
}

static void run_progress_dialog(ui_context *ui) {
    widgets *widgets = &ui->widgets;
    exporter *exporter = &ui->session->exporter;
    char title[32];
    snprintf(title, sizeof title, "Exporting: %.0f%%", 100 * exporter->progress);
    rect content_rect = widget_draw_panel(widgets, 460, 110, title);
    rect row = rect_cut_bottom(&content_rect, ROW_HEIGHT, GAP);
    widgets->input.back |= widget_draw_button(widgets, rect_get_column(row, 0, 2, GAP), "Play on");
    if (widget_draw_button(widgets, rect_get_column(row, 1, 2, GAP), "Stop the export")) {
        exporter->cancelled = true;
        widgets->input.back = true;
    }
}

void run_export_menu(ui_context *ui, karst_layers *selected_layers) {
    static const char *const layer_titles[] = {"Blocks and ground", "Blocks only", "Ground only"};
    widgets *widgets = &ui->widgets;
    session *session = ui->session;
    if (session->exporter.thread) {
        run_progress_dialog(ui);
        return;
    }
    const karst_box box = select_tool_get_box(&session->client->selection);
    const karst_cell size = box_get_size(box);
    char title[80];
    snprintf(title, sizeof title, "Export %d × %d × %d cells", size.x, size.y, size.z);
    constexpr int format_count = SDL_arraysize(formats);
    const float list_height = format_count * (ROW_HEIGHT + GAP) - GAP;
    rect content_rect = widget_draw_panel(widgets, 600, 156 + list_height, title);
    const rect cancel_row = rect_cut_bottom(&content_rect, ROW_HEIGHT, GAP);
    const rect layer_row = rect_cut_bottom(&content_rect, ROW_HEIGHT, GAP);
    rect list = widget_list_begin(widgets, content_rect, list_height);
    for (size_t index = 0; index < SDL_arraysize(formats); index++) {
        rect row = cut_next_row(&list);
        bool selected =
            widget_draw_button(widgets, rect_cut_left(&row, 140, 2 * GAP), formats[index].title);
        painter_draw_text(&ui->painter, row, SMALL_TEXT, formats[index].description);
        karst_error error;
        if (selected &&
            ui_show_error_if_failed(
                ui,
                start_export(ui,
                             (karst_export_desc){.box = box,
                                                 .layers = *selected_layers,
                                                 .is_height_map = formats[index].is_height_map},
                             formats[index].extension, &error),
                &error))
            widgets->input.back = true;
    }
    widget_list_end(widgets, content_rect, list_height);
    for (karst_layers layers = 0; layers <= KARST_LAYERS_GROUND; layers++)
        if (widget_draw_option(widgets, rect_get_column(layer_row, (int)layers, 3, GAP),
                               layer_titles[layers], layers == *selected_layers))
            *selected_layers = layers;
    widgets->input.back |= widget_draw_button(widgets, cancel_row, "Cancel");
}
