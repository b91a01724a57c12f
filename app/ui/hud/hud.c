#include "ui/hud/hud.h"

#include "sim/game_rules.h"
#include "ui/hud/key_guide.h"
#include "ui/hud/mod_hud.h"
#include "ui/hud/multiplayer_hud.h"
#include "ui/hud/number_keys.h"
#include "ui/hud/waypoint_markers.h"
#include "ui/play/multiplayer.h"
#include "ui/play/preview_view.h"

// Returns the option that the carousel displays instead of the blocks, or nullptr.
static const tool_option *find_material_option(const client *client) {
    const tool_option *option = client_find_option(client, ACTION_PREVIOUS);
    return option && option->type == OPTION_MATERIAL ? option : nullptr;
}

void hud_advance(hud *hud, const session *session, double seconds) {
    const client *client = session->client;
    const inventory *inventory = &client->player->inventory;
    carousel_update_selection(&hud->blocks, inventory->selected_slot, inventory->slot_count,
                              seconds);
    const tool_option *material = find_material_option(client);
    if (material)
        carousel_update_selection(&hud->materials, option_get_index(client, material),
                                  option_count_values(client, material), seconds);
    if (hud->debug)
        debug_overlay_record_frame(&hud->debug_overlay, session, seconds);
}

static void draw_crosshair(const painter *painter) {
    float x = painter->width / 2, y = painter->height / 2;
    float thickness = fmaxf(2, 2 / painter->scale);
    rect bars[] = {rect_from_centre(x, y, 14, thickness), rect_from_centre(x, y, thickness, 14)};
    for (int i = 0; i < 2; i++)
        painter_fill_rect(painter, rect_inset(bars[i], -1, -1), 2, (rgba){.alpha = 0.35F});
    for (int i = 0; i < 2; i++)
        painter_fill_rect(painter, bars[i], 0, TEXT_COLOUR);
}

static void draw_badge(painter *painter, rect *row, const char *label, rgba fill) {
    bool highlighted = fill.alpha == 1;
    text_style style = {12, highlighted ? INVERSE_TEXT_COLOUR : TEXT_COLOUR,
                        highlighted ? FONT_BOLD : FONT_REGULAR, .alignment = ALIGN_CENTRE};
    rect badge = rect_cut_left(row, painter_measure_text(painter, 0, style, label).width + 20, 4);
    painter_fill_rect(painter, badge, BADGE_HEIGHT, fill);
    painter_draw_text(painter, badge, style, label);
}

static void draw_status(painter *painter, rect row, const session *session, bool unsaved) {
    const client *client = session->client;
    const multiplayer *multiplayer = session->multiplayer;
    static const char *const modes[] = {"Build", "Sculpt", "Select"};
    if (sim_get_rules(client->sim)->tools)
        draw_badge(painter, &row, modes[client->mode], ACCENT);
    if (client->player->creative)
        draw_badge(painter, &row, "Creative", OVERLAY_COLOUR);
    if (client->camera.orbiting)
        draw_badge(painter, &row, "Orbit", OVERLAY_COLOUR);
    else if (client->player->flying)
        draw_badge(painter, &row, "Flying", OVERLAY_COLOUR);
    if (client->hand_light)
        draw_badge(painter, &row, "Light", OVERLAY_COLOUR);
    if (multiplayer && multiplayer->host)
        draw_badge(painter, &row, "Hosting", OVERLAY_COLOUR);
    else if (multiplayer && multiplayer_get_role(multiplayer) == ROLE_VISITOR)
        draw_badge(painter, &row, "Visitor", OVERLAY_COLOUR);
    if (unsaved)
        draw_badge(painter, &row, "Not saved", WARNING);
}

void hud_draw_progress(painter *painter, const char *label, double progress) {
    rect badge = {painter->width / 2 - 100, MARGIN, 200, BADGE_HEIGHT};
    painter_fill_rect(painter, badge, BADGE_HEIGHT, OVERLAY_COLOUR);
    rect bar = rect_inset(badge, 12, 0);
    painter_draw_text(painter, rect_cut_left(&bar, 72, GAP), set_colour(SMALL_TEXT, TEXT_COLOUR),
                      label);
    bar = rect_inset(bar, 0, 10);
    painter_fill_rect(painter, bar, 2, HIGHLIGHT_COLOUR);
    bar.width *= (float)progress;
    painter_fill_rect(painter, bar, 2, ACCENT);
}

// Until the next call, what `painter` draws counts as one of `areas`.
static void begin_area(painter *painter, hud_areas *areas) {
    painter->drawn_bounds = &areas->items[areas->count++];
}

// Draws the parts that the elements of mods must avoid.
static void draw_fixed_parts(const hud *hud, ui_context *ui, rect content_rect, hud_areas *areas) {
    painter *painter = &ui->painter;
    const session *session = ui->session;
    const client *client = session->client;
    begin_area(painter, areas);
    key_guide_draw_help(ui, content_rect, hud->help);
    begin_area(painter, areas);
    key_guide_draw_tools(ui, content_rect);
    begin_area(painter, areas);
    // The expanded help leaves too little room for the titles in a small window.
    if (!client->tool->is_modal)
        number_keys_draw(ui, content_rect,
                         !hud->help || painter->height >= 1.5F * PAINTER_MIN_HEIGHT);
    begin_area(painter, areas);
    draw_status(painter, rect_cut_top(&content_rect, BADGE_HEIGHT, GAP), session,
                ui->save_failure.error.status);
    begin_area(painter, areas);
    if (!client->camera.orbiting)
        draw_crosshair(painter);
    begin_area(painter, areas);
    if (session->exporter.thread)
        hud_draw_progress(painter, "Exporting", session->exporter.progress);
    else if (session->loading)
        hud_draw_progress(painter, "Loading", session_get_load_progress(session));
    begin_area(painter, areas);
    if (find_material_option(client))
        carousel_draw_materials(&hud->materials, ui);
    else if (!client->tool->hides_carousel)
        carousel_draw_blocks(&hud->blocks, ui);
    painter->drawn_bounds = nullptr;
}

void hud_draw(const hud *hud, ui_context *ui) {
    painter *painter = &ui->painter;
    const session *session = ui->session;
    rect content_rect = rect_inset(painter->clip, MARGIN, MARGIN);
    mod_hud_draw_tints(ui);
    waypoint_markers_draw(ui);
    if (session->multiplayer)
        multiplayer_hud_draw_name_tags(ui);
    hud_areas areas = {};
    draw_fixed_parts(hud, ui, content_rect, &areas);
    const float top_left_height = mod_hud_draw_elements(ui, content_rect, &areas) - MARGIN;
    rect_cut_top(&content_rect, fmaxf(top_left_height, BADGE_HEIGHT), GAP);
    multiplayer_hud_draw_messages(ui, content_rect);
    if (hud->debug)
        debug_overlay_draw(&hud->debug_overlay, painter, content_rect);
    preview_view_draw_caption(&session->client->preview, painter);
}
