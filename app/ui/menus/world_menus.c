#include "ui/menus/world_menus.h"

#include "common/failure.h"

#include <errno.h>

enum { ENTRY_HEIGHT = 66, TERRAIN_COLUMNS = 3 };

static const struct {
    const char *name, *title, *description;
} terrains[] = {
    {"mixed", "Mixed", "Smooth hills and mountains, with forests and ruins of blocks."},
    {"blocks", "Blocks", "A classic world, all of blocks."},
    {"smooth", "Smooth", "Land that is all smooth ground, to be sculpted."},
    {"caves", "Caves", "Caverns lit by crystals."},
    {"flat", "Flat", "A level plain of blocks to build on."},
    {"void", "Void", "Nothing at all. Fly, and sculpt in the air."},
};
enum { TERRAIN_COUNT = sizeof terrains / sizeof terrains[0] };

static const struct {
    const char *name, *title, *description;
} games[] = {
    {"sandbox", "Sandbox", "Build and sculpt freely, with crafting and animals."},
    {"survival", "Survival", "Gather, craft and stay alive."},
    {nullptr, "No game", "Only building and sculpting."},
};
enum { GAME_COUNT = sizeof games / sizeof games[0] };

static void draw_entry(painter *painter, rect area, const world_entry *entry) {
    area = rect_inset(area, 6, 6);
    rect thumbnail_rect = rect_cut_left(&area, area.height * 16 / 9, 12);
    painter_draw_texture(painter, thumbnail_rect, 4, entry->thumbnail,
                         entry->thumbnail ? WHITE : CONTROL_COLOUR);
    painter_draw_text(painter, rect_cut_top(&area, 22, 0),
                      (text_style){16, TEXT_COLOUR, .face = FONT_BOLD},
                      world_name_from_path(entry->path.text).text);
    painter_draw_text(painter, rect_cut_top(&area, 16, 0), SMALL_TEXT, entry->summary);
    char modified_time[64];
    struct tm local;
    strftime(modified_time, sizeof modified_time, "%Y-%m-%d %H:%M",
             localtime_r(&entry->modified_time, &local));
    painter_draw_text(painter, area, SMALL_TEXT, modified_time);
}

static void draw_world_row(ui_context *ui, world_form *form, rect row, int index) {
    widgets *widgets = &ui->widgets;
    const world_entry *entry = &ui->worlds.entries[index];
    rect buttons = rect_cut_right(&row, 90, GAP);
    if (widget_draw_tile(widgets, row, false).activated) {
        karst_world_desc desc = ui->world_desc;
        desc.path = entry->path.text;
        desc.mode = KARST_OPEN_EXISTING;
        karst_error error;
        ui_show_rejection_if_failed(ui, ui_open_world(ui, &desc, &error), &error);
    }
    draw_entry(&ui->painter, row, entry);
    bool renaming = widget_draw_button(widgets, rect_cut_top(&buttons, ROW_HEIGHT, GAP), "Rename");
    if (widget_draw_button(widgets, buttons, "Delete") || renaming) {
        form->world = index;
        text_field_set_text(&form->name, world_name_from_path(entry->path.text).text);
        ui_show_screen(ui, renaming ? SCREEN_RENAME : SCREEN_DELETE);
    }
}

static void fill_default_form(world_form *form) {
    enum { SEED_COUNT = 1000000, MAX_ATTEMPTS = 1000 };
    char text[32] = "New world";
    file_path path;
    for (int number = 2; number < MAX_ATTEMPTS && !world_list_make_path(text, &path, nullptr);
         number++)
        snprintf(text, sizeof text, "New world %d", number);
    text_field_set_text(&form->name, text);
    snprintf(text, sizeof text, "%d", (int)(SDL_GetPerformanceCounter() % SEED_COUNT));
    text_field_set_text(&form->seed, text);
}

void run_worlds_menu(ui_context *ui, world_form *form, join_menu *join) {
    widgets *widgets = &ui->widgets;
    if (!ui->painter.input_only)
        world_list_load_next_entry(&ui->worlds);
    float height = (float)ui->worlds.count * (ENTRY_HEIGHT + GAP) - GAP;
    rect content_rect = widget_draw_panel(widgets, 600, fmaxf(height + 116, 330), "Karst");
    rect buttons = rect_cut_bottom(&content_rect, ROW_HEIGHT, 2 * GAP);
    if (ui->worlds.count == 0)
        painter_draw_text(&ui->painter, content_rect, set_alignment(SMALL_TEXT, ALIGN_CENTRE),
                          "There are no worlds yet.");
    rect list = widget_list_begin(widgets, content_rect, height);
    for (int i = 0; i < ui->worlds.count; i++)
        draw_world_row(ui, form, rect_cut_top(&list, ENTRY_HEIGHT, GAP), i);
    widget_list_end(widgets, content_rect, height);

    if (widget_draw_button(widgets, rect_get_column(buttons, 0, 4, GAP), "New world")) {
        fill_default_form(form);
        ui_show_screen(ui, SCREEN_NEW_WORLD);
    }
    if (widget_draw_button(widgets, rect_get_column(buttons, 1, 4, GAP), "Join"))
        join_menu_show(ui, join);
    if (widget_draw_button(widgets, rect_get_column(buttons, 2, 4, GAP), "Settings"))
        ui_show_screen(ui, SCREEN_SETTINGS);
    ui->quitting |= widget_draw_button(widgets, rect_get_column(buttons, 3, 4, GAP), "Quit");
}

static bool create_world(ui_context *ui, const world_form *form, karst_error *error) {
    file_path path;
    karst_world_desc desc = ui->world_desc;
    desc.path = path.text;
    desc.mode = KARST_OPEN_NEW;
    desc.terrain = terrains[form->terrain].name;
    char *rest;
    errno = 0;
    desc.seed = strtoll(form->seed.text, &rest, 10);
    if (errno || rest == form->seed.text || rest[strspn(rest, " ")])
        return failure(error, KARST_ERROR_ARGUMENT, "a seed is a whole number of up to 18 digits");
    return world_list_make_path(form->name.text, &path, error) && ui_open_world(ui, &desc, error);
}

static void draw_game_options(ui_context *ui, rect *content_rect) {
    const rect row = cut_next_row(content_rect), description = rect_cut_top(content_rect, 20, 0);
    const char *game = ui->mod_options.game;
    for (int index = 0; index < GAME_COUNT; index++) {
        const char *name = games[index].name;
        const bool is_selected = name && game ? strcmp(name, game) == 0 : name == game;
        if (widget_draw_option(&ui->widgets, rect_get_column(row, index, GAME_COUNT, GAP),
                               games[index].title, is_selected))
            ui->mod_options.game = name;
        if (is_selected)
            painter_draw_text(&ui->painter, description, SMALL_TEXT, games[index].description);
    }
}

void run_new_world_menu(ui_context *ui, world_form *form) {
    widgets *widgets = &ui->widgets;
    rect content_rect =
             widget_draw_panel(widgets, 460, 282 + ROW_HEIGHT + 20 + 2 * GAP, "New world"),
         row = {0};
    bool entered =
        widget_draw_labelled_field(widgets, cut_next_row(&content_rect), "Name", &form->name, "");
    entered |=
        widget_draw_labelled_field(widgets, cut_next_row(&content_rect), "Seed", &form->seed, "");
    for (int i = 0; i < TERRAIN_COUNT; i++) {
        if (i % TERRAIN_COLUMNS == 0)
            row = cut_next_row(&content_rect);
        if (widget_draw_option(widgets,
                               rect_get_column(row, i % TERRAIN_COLUMNS, TERRAIN_COLUMNS, GAP),
                               terrains[i].title, i == form->terrain))
            form->terrain = i;
    }
    painter_draw_text(&ui->painter, rect_cut_top(&content_rect, 20, GAP), SMALL_TEXT,
                      terrains[form->terrain].description);
    draw_game_options(ui, &content_rect);
    karst_error error;
    if (widget_draw_confirm_buttons(widgets, content_rect, "Create") || entered)
        ui_show_rejection_if_failed(ui, create_world(ui, form, &error), &error);
}

void run_rename_menu(ui_context *ui, world_form *form) {
    karst_error error;
    if (widget_draw_name_dialog(&ui->widgets, "Rename", &form->name, "", "Rename") &&
        ui_show_rejection_if_failed(
            ui, world_rename(&ui->worlds.entries[form->world], form->name.text, &error), &error))
        ui_show_world_list(ui);
}

void run_delete_menu(ui_context *ui, world_form *form) {
    const world_entry *entry = &ui->worlds.entries[form->world];
    rect content_rect = widget_draw_panel(&ui->widgets, 460, 180, "Delete this world?");
    draw_entry(&ui->painter, rect_cut_top(&content_rect, ENTRY_HEIGHT, GAP), entry);
    karst_error error;
    if (widget_draw_confirm_buttons(&ui->widgets, content_rect, "Delete for good") &&
        ui_show_rejection_if_failed(ui, world_delete(entry, &error), &error))
        ui_show_world_list(ui);
}
