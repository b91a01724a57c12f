#include "ui/menus/height_map_menu.h"

#include "client/stamp_tool.h"
#include "common/files.h"
#include "ui/menus/file_browser.h"

static bool load_height_map(ui_context *ui, void *, const char *path, karst_error *error) {
    return stamp_tool_load_file(ui->session->client, path, error);
}

void height_map_menu_show(ui_context *ui) {
    file_browser_show(ui, (file_request){.title = "Choose a height map",
                                         .extensions = HEIGHT_MAP_EXTENSIONS,
                                         .accept = load_height_map,
                                         .parent = SCREEN_PLAY});
}
