#include "client/paste_tool.h"

#include "client/camera.h"
#include "client/clipboard_file.h"
#include "client/tools.h"
#include "common/files.h"
#include "common/point_math.h"
#include "platform/path.h"

#include <stdio.h>

bool paste_tool_import_file(client *client, const char *path, import_options options,
                            karst_error *error) {
    if (!client_try_send_path(client, &(command){COMMAND_IMPORT, .import = options}, path, error))
        return false;
    client->paste.merge = karst_clip_is_model(client->player->clipboard.clip);
    client->paste.y_offset = 0;

    const karst_import_info *model = karst_import_describe(client->player->clipboard.clip);
    char foreign_note[64] = "";
    if (model->foreign_count)
        snprintf(foreign_note, sizeof foreign_note, ", with stand-ins for %zu kind%s of block",
                 model->foreign_count, model->foreign_count == 1 ? "" : "s");
    event_queue_push_message(&client->events, EVENT_RESULT, "Copied %s: %d × %d × %d%s",
                             get_base_name(path), model->size.x, model->size.y, model->size.z,
                             foreign_note);
    clipboard_report_notes(client);
    return true;
}

karst_box paste_tool_get_box(const client *client) {
    karst_cell size = karst_clip_size(client->player->clipboard.clip), base = client->target.place;
    if (client->target.kind == KARST_HIT_NOTHING)
        base = cell_from_point(point_add_scaled(camera_get_position(client), camera_get_aim(client),
                                                4 + fmax(size.x, size.z)));
    karst_cell low = {base.x - size.x / 2, base.y + client->paste.y_offset, base.z - size.z / 2};
    return (karst_box){low, {low.x + size.x - 1, low.y + size.y - 1, low.z + size.z - 1}};
}

static bool handle_press(client *client, action action) {
    if (action == ACTION_PLACE)
        client_send(client, &(command){COMMAND_PASTE,
                                       .paste = {paste_tool_get_box(client).low,
                                                 client->paste.merge, client->paste.fitting}});
    else if (action == ACTION_BREAK || action == ACTION_PASTE)
        client_choose_tool(client, &tool_select);
    else
        return false;
    return true;
}

static void rotate_clipboard(client *client) {
    client_send(client, &(command){COMMAND_TRANSFORM_CLIPBOARD, .transform.quarter_turns = 1});
}

static void mirror_clipboard(client *client) {
    client_send(client, &(command){COMMAND_TRANSFORM_CLIPBOARD,
                                   .transform.mirror = camera_get_mirror(client)});
}

// Draws a line from each corner of the base of `box` down to the terrain.
static void draw_foundation(const client *client, preview *preview, karst_box box) {
    for (int corner = 0; corner < 4; corner++) {
        const karst_point top = {corner & 1 ? box.high.x + 1 : box.low.x, box.low.y,
                                 corner & 2 ? box.high.z + 1 : box.low.z};
        const karst_hit hit =
            client_raycast(client, top, (karst_point){.y = -1}, KARST_MAX_FOUNDATION_DEPTH);
        if (hit.kind != KARST_HIT_NOTHING)
            preview_add_line(preview, top, hit.at, PREVIEW_NEUTRAL);
    }
}

static void draw_preview(const client *client, preview *preview) {
    const karst_box box = paste_tool_get_box(client);
    preview_add_box(preview, box, preview_set_alpha(PREVIEW_ADDED, 0.6F));
    if (client->paste.fitting.foundation)
        draw_foundation(client, preview, box);
    clip_preview_draw(&client->paste.preview, preview, box.low);
}

static void list_hints(const client *client, tool_hints *hints) {
    hints_add_size(hints, karst_clip_size(client->player->clipboard.clip));
}

static const tool_option rotate_option = {BUTTON_OPTION("Rotate"), .key = ACTION_ROTATE,
                                          .press = rotate_clipboard};
static const tool_option mirror_option = {BUTTON_OPTION("Mirror"), .key = ACTION_MIRROR,
                                          .press = mirror_clipboard};
static const tool_option height_option = {INTEGER_OPTION("Height", paste.y_offset), .min = -256,
                                          .max = 256, .key = ACTION_SMALLER, .uses_wheel = true};
static const tool_option merge_option = {TOGGLE_OPTION("Skip its air", paste.merge),
                                         .key = ACTION_ON_BLOCKS};
static const tool_option foundation_option = {
    CHOICE_OPTION("Foundation", paste.fitting.foundation, "None", "Natural", "Ground", "Blocks"),
    .key = ACTION_WEAKER};
static const tool_option carve_option = {TOGGLE_OPTION("Carve ground", paste.fitting.carve),
                                         .initial = true};

const tool tool_paste = {
    .name = "paste",
    .title = "Paste",
    .keywords = "clipboard rotate mirror foundation",
    .description = "Shows a preview of the clipboard, to rotate, mirror and place.",
    .icon = "5,3 3,3 3,15 13,15 13,3 11,3; 5,1 11,1 11,5 5,5 5,1; 6,9 10,9; 6,12 10,12",
    .mode = MODE_SELECT,
    .group = GROUP_SELECTION,
    .shortcut = ACTION_PASTE,
    .options = {&height_option, &rotate_option, &mirror_option, &merge_option, &foundation_option,
                &carve_option},
    .check = clipboard_file_check,
    .prepare = clipboard_file_restore,
    .is_modal = true, // the selection is hidden
    .hides_carousel = true,
    .press = handle_press,
    .draw = draw_preview,
    .break_hint = "Done",
    .place_hint = "Paste here",
    .list_hints = list_hints,
};
