#include "ui/menus/map_menu.h"

#include "client/controller.h"
#include "common/failure.h"
#include "common/point_math.h"
#include "sim/game_rules.h"
#include "ui/hud/waypoint_markers.h"
#include "ui/play/multiplayer.h"

enum {
    SIDEBAR_WIDTH = 216,
    MIN_ZOOM = -3,
    MAX_ZOOM = 7,
    PAN_STEP = 24, // in units, for a key
    DRAG_THRESHOLD = 4,
    SNAP_RADIUS = 12, // a click this near to a marker chooses it
    ENTRY_HEIGHT = 26,
    ENTRY_GAP = 2,
};

enum { MAP_WIDGET };

constexpr double DEFAULT_CELLS_PER_UNIT = 0.5;

#define BACKGROUND_COLOUR ((rgba){0.045F, 0.055F, 0.075F, 1})
#define OTHER_PLAYER_COLOUR ((rgba){1, 0.5F, 0.8F, 1})

static void centre_on(map_menu *menu, karst_point position) {
    menu->centre = position;
    menu->is_centre_exact = true;
}

void map_menu_show(ui_context *ui, map_menu *menu) {
    map_tiles_invalidate(&ui->session->map_tiles);
    centre_on(menu, ui->session->client->player->body.feet);
    menu->page = MAP_MAIN;
    menu->is_dragging = false;
    ui_show_screen(ui, SCREEN_MAP);
}

static map_view get_view(const map_menu *menu, rect area) {
    return (map_view){menu->centre, ldexp(DEFAULT_CELLS_PER_UNIT, menu->zoom_offset), area};
}

static SDL_FPoint project_position(const map_view *view, karst_point position) {
    return (SDL_FPoint){view->area.x + view->area.width / 2 +
                            (float)((position.x - view->centre.x) / view->cells_per_unit),
                        view->area.y + view->area.height / 2 +
                            (float)((position.z - view->centre.z) / view->cells_per_unit)};
}

// ---- Panning and zooming ----

static void pan_view(map_menu *menu, double right, double down) {
    if (right == 0 && down == 0)
        return;
    const double scale = get_view(menu, (rect){}).cells_per_unit;
    menu->centre.x = clamp_double(menu->centre.x + right * scale, -KARST_MAX_XZ, KARST_MAX_XZ);
    menu->centre.z = clamp_double(menu->centre.z + down * scale, -KARST_MAX_XZ, KARST_MAX_XZ);
    menu->is_centre_exact = false;
}

static void zoom_view(map_menu *menu, int notches) {
    menu->zoom_offset = SDL_clamp(menu->zoom_offset - notches, MIN_ZOOM, MAX_ZOOM);
}

// Centres on the marker under `point`, or else on `point`.
static void handle_click(map_menu *menu, const player *player, rect area, SDL_FPoint point) {
    const map_view view = get_view(menu, area);
    pan_view(menu, point.x - area.x - area.width / 2, point.y - area.y - area.height / 2);
    float min_distance = SNAP_RADIUS;
    for (int index = -1; index < player->waypoints.count; index++) {
        const karst_point position =
            index < 0 ? player->home : player->waypoints.items[index].position;
        const SDL_FPoint marker = project_position(&view, position);
        const float distance = hypotf(marker.x - point.x, marker.y - point.y);
        if (distance <= min_distance) {
            min_distance = distance;
            centre_on(menu, position);
        }
    }
}

static void handle_mouse(widgets *widgets, map_menu *menu, const player *player, rect area) {
    const SDL_FPoint mouse = {widgets->mouse_x, widgets->mouse_y};
    if (rect_contains_point(area, mouse.x, mouse.y)) {
        zoom_view(menu, widgets->input.wheel);
        widgets->input.wheel = 0;
        if (widgets->input.pressed) {
            menu->is_dragging = true;
            menu->has_dragged = false;
            menu->drag_start = menu->drag_last = mouse;
        }
    }
    if (!menu->is_dragging)
        return;
    menu->has_dragged |=
        hypotf(mouse.x - menu->drag_start.x, mouse.y - menu->drag_start.y) > DRAG_THRESHOLD;
    if (menu->has_dragged) {
        pan_view(menu, menu->drag_last.x - mouse.x, menu->drag_last.y - mouse.y);
        menu->drag_last = mouse;
    }
    menu->is_dragging = widgets->mouse_down;
    if (!menu->is_dragging && !menu->has_dragged)
        handle_click(menu, player, area, mouse);
}

static void handle_map_input(ui_context *ui, map_menu *menu, rect area) {
    widgets *widgets = &ui->widgets;
    menu_input *input = &widgets->input;
    handle_mouse(widgets, menu, ui->session->client->player, area);
    input->back |= input->is_map_key;
    const char *typed = input->typed ? input->typed : "";
    zoom_view(menu, input->page + (*typed == '+' || *typed == '=') - (*typed == '-'));
    if (!widget_register(widgets, area).focused)
        return;
    pan_view(menu, input->right * PAN_STEP, input->down * PAN_STEP);
    input->right = input->down = 0;
    input->tab += input->accept; // a gamepad has no other way to the buttons
}

// ---- Drawing the map ----

// An arrowhead, as discs along three strokes from its tip: first the outline, and then the fill.
static void draw_player(const painter *painter, SDL_FPoint point, double yaw) {
    enum { DISC_COUNT = 12 };
    static const SDL_FPoint ends[] = {{-6, -7}, {0, -3}, {6, -7}}; // rightwards and forwards
    const float tip = 9, sine = (float)sin(yaw), cosine = (float)cos(yaw);
    for (int pass = 0; pass < 2; pass++)
        for (size_t stroke = 0; stroke < SDL_arraysize(ends); stroke++)
            for (int disc = 0; disc <= DISC_COUNT; disc++) {
                const float fraction = (float)disc / DISC_COUNT, size = pass ? 4 : 7,
                            right = ends[stroke].x * fraction,
                            forward = tip + (ends[stroke].y - tip) * fraction;
                painter_fill_rect(painter,
                                  rect_from_centre(point.x + right * cosine + forward * sine,
                                                   point.y + right * sine - forward * cosine, size,
                                                   size),
                                  size, pass ? WHITE : INVERSE_TEXT_COLOUR);
            }
}

static void draw_markers(painter *painter, const map_view *view, const player *player) {
    for (int index = -1; index < player->waypoints.count; index++) {
        const waypoint *waypoint = index < 0 ? nullptr : &player->waypoints.items[index];
        const SDL_FPoint point =
            project_position(view, waypoint ? waypoint->position : player->home);
        if (rect_contains_point(view->area, point.x, point.y))
            waypoint_draw_marker(painter, point.x, point.y, waypoint ? WAYPOINT_COLOUR : ACCENT,
                                 waypoint ? waypoint->name : "Home");
    }
    // A player outside the view is shown at its edge.
    const SDL_FPoint point = project_position(view, player->body.feet);
    const rect inner = rect_inset(view->area, 16, 16);
    draw_player(painter,
                (SDL_FPoint){SDL_clamp(point.x, inner.x, inner.x + inner.width),
                             SDL_clamp(point.y, inner.y, inner.y + inner.height)},
                player->yaw);
}

static void draw_other_players(painter *painter, const map_view *view, const roster *roster) {
    for (size_t index = 0; index < roster->members.count; index++) {
        const roster_member *member = &roster->members.items[index];
        const SDL_FPoint point = project_position(view, member->pose.feet);
        if (member->has_pose && rect_contains_point(view->area, point.x, point.y))
            waypoint_draw_marker(painter, point.x, point.y, OTHER_PLAYER_COLOUR, member->name);
    }
}

static void draw_crosshair(const painter *painter, SDL_FPoint centre, rgba colour) {
    for (int pass = 0; pass < 2; pass++)
        for (int arm = 0; arm < 4; arm++) {
            const float offset = arm % 2 ? 9 : -9, border = pass ? 0 : -1;
            const rect bar = arm < 2 ? rect_from_centre(centre.x + offset, centre.y, 8, 2)
                                     : rect_from_centre(centre.x, centre.y + offset, 2, 8);
            painter_fill_rect(painter, rect_inset(bar, border, border), 0,
                              pass ? colour : INVERSE_TEXT_COLOUR);
        }
}

static void draw_caption(painter *painter, rect row, alignment side, const char *text) {
    const text_style style = set_alignment(set_colour(SMALL_TEXT, TEXT_COLOUR), ALIGN_CENTRE);
    const float width = painter_measure_text(painter, 0, style, text).width + 20;
    const rect badge = (side == ALIGN_LEFT ? rect_cut_left : rect_cut_right)(&row, width, 0);
    painter_fill_rect(painter, badge, BADGE_HEIGHT, PANEL_COLOUR);
    painter_draw_text(painter, badge, style, text);
}

static void draw_scale_bar(painter *painter, rect row, const map_view *view) {
    enum { BAR_WIDTH = 64 };
    char text[32];
    snprintf(text, sizeof text, "%.0f cells", BAR_WIDTH * view->cells_per_unit);
    const float text_width = painter_measure_text(painter, 0, SMALL_TEXT, text).width;
    rect badge = rect_cut_right(&row, BAR_WIDTH + text_width + 20 + GAP, 0);
    painter_fill_rect(painter, badge, BADGE_HEIGHT, PANEL_COLOUR);
    badge = rect_inset(badge, 10, 0);
    painter_fill_rect(painter, rect_inset(rect_cut_left(&badge, BAR_WIDTH, GAP), 0, 11), 0, WHITE);
    painter_draw_text(painter, badge, set_colour(SMALL_TEXT, TEXT_COLOUR), text);
}

// Sets `position` to the crosshair's. Fails while the terrain's height there is not yet known.
static bool get_crosshair_position(const session *session, const map_menu *menu,
                                   karst_point *position, karst_error *error) {
    const map_view view = get_view(menu, (rect){});
    float height;
    *position = menu->centre;
    if (menu->is_centre_exact)
        return true;
    if (!map_tiles_get_height(&session->map_tiles, &view, &height))
        return failure(error, KARST_ERROR_ARGUMENT, "this part of the map is still loading");
    position->x = fmin(floor(position->x) + 0.5, KARST_MAX_XZ);
    position->y = isnan(height) ? session->client->player->body.feet.y : fmin(height, KARST_MAX_Y);
    position->z = fmin(floor(position->z) + 0.5, KARST_MAX_XZ);
    return true;
}

static void draw_map(ui_context *ui, const map_menu *menu, rect area, bool has_focus) {
    painter *painter = &ui->painter;
    if (painter->input_only)
        return;
    session *session = ui->session;
    const map_view view = get_view(menu, area);
    painter_fill_rect(painter, painter->clip, 0, BACKGROUND_COLOUR);
    map_tiles_draw(&session->map_tiles, session->world, painter, &view);
    painter_set_clip(painter, area);
    draw_crosshair(painter, project_position(&view, view.centre), has_focus ? ACCENT : TEXT_COLOUR);
    if (session->multiplayer)
        draw_other_players(painter, &view, multiplayer_get_roster(session->multiplayer));
    draw_markers(painter, &view, session->client->player);
    painter_reset_clip(painter);

    karst_point position;
    char text[96], height[16] = "…";
    if (get_crosshair_position(session, menu, &position, nullptr))
        snprintf(height, sizeof height, "%d", (int)floor(position.y));
    snprintf(text, sizeof text, "x %d   y %s   z %d", (int)floor(position.x), height,
             (int)floor(position.z));
    area = rect_inset(area, GAP, GAP);
    const rect top = rect_cut_top(&area, BADGE_HEIGHT, 0),
               bottom = rect_cut_bottom(&area, BADGE_HEIGHT, 0);
    draw_caption(painter, top, ALIGN_LEFT, text);
    draw_caption(painter, top, ALIGN_RIGHT, "N ↑");
    draw_caption(painter, bottom, ALIGN_LEFT,
                 ui->last_device == DEVICE_PAD ? "Stick pans · LB and RB zoom · A for the buttons"
                                               : "Drag or arrows pan · click aims · wheel zooms");
    draw_scale_bar(painter, bottom, &view);
}

// ---- Waypoints ----

static void show_page(ui_context *ui, map_menu *menu, map_page page) {
    menu->page = page;
    menu->is_dragging = false;
    widgets_reset(&ui->widgets);
}

static bool is_centred_on(const map_menu *menu, karst_point position) {
    return menu->is_centre_exact && point_get_distance(menu->centre, position) == 0;
}

// Returns the index of the waypoint under the crosshair, or the count of `list`. Among several at
// one position, the last that was chosen wins.
static int find_selected_index(const map_menu *menu, const waypoint_list *list) {
    if (menu->edited_index >= 0 && menu->edited_index < list->count &&
        is_centred_on(menu, list->items[menu->edited_index].position))
        return menu->edited_index;
    int index = 0;
    while (index < list->count && !is_centred_on(menu, list->items[index].position))
        index++;
    return index;
}

static bool send_waypoint(ui_context *ui, int index, const waypoint *waypoint, karst_error *error) {
    return client_try_send(
        ui->session->client,
        &(command){COMMAND_SET_WAYPOINT, .waypoint = {(uint16_t)index, *waypoint}}, error);
}

static void open_new_waypoint_form(ui_context *ui, map_menu *menu) {
    const waypoint_list *list = &ui->session->client->player->waypoints;
    karst_error error;
    menu->edited = (waypoint){};
    if (!ui_show_rejection_if_failed(
            ui, get_crosshair_position(ui->session, menu, &menu->edited.position, &error), &error))
        return;
    int number = list->count;
    do
        snprintf(menu->edited.name, sizeof menu->edited.name, "Waypoint %d", ++number);
    while (waypoints_find(list, menu->edited.name) < list->count);
    menu->edited_index = list->count;
    text_field_set_text(&menu->name, "");
    show_page(ui, menu, MAP_NAME_WAYPOINT);
}

static void run_dialog(ui_context *ui, map_menu *menu) {
    client *client = ui->session->client;
    const bool is_new = menu->edited_index == client->player->waypoints.count;
    karst_error error;
    waypoint named = menu->edited;
    if (menu->page == MAP_DELETE_WAYPOINT) {
        if (widget_draw_question(&ui->widgets, "Delete this waypoint?", named.name, "Delete"))
            ui->widgets.input.back =
                client_send(client, &(command){COMMAND_REMOVE_WAYPOINT,
                                               .waypoint.index = (uint16_t)menu->edited_index});
    } else if (widget_draw_name_dialog(&ui->widgets, is_new ? "New waypoint" : "Rename",
                                       &menu->name, named.name, is_new ? "Add" : "Rename")) {
        centre_on(menu, named.position);
        ui->widgets.input.back = ui_show_rejection_if_failed(
            ui,
            (!*menu->name.text || waypoint_set_name(&named, menu->name.text, &error)) &&
                send_waypoint(ui, menu->edited_index, &named, &error),
            &error);
    }
    if (ui->widgets.input.back)
        show_page(ui, menu, MAP_MAIN);
}

static void teleport_to_crosshair(ui_context *ui, const map_menu *menu) {
    karst_point position;
    karst_error error;
    if (!ui_show_rejection_if_failed(
            ui, get_crosshair_position(ui->session, menu, &position, &error), &error))
        return;
    controller_teleport_player(ui->session->client, position);
    ui_show_screen(ui, SCREEN_PLAY);
}

// ---- The sidebar ----

// An `index` of -1 is home.
static void draw_entry(ui_context *ui, map_menu *menu, rect *list, int index) {
    const player *player = ui->session->client->player;
    const waypoint home = {"Home", .position = player->home},
                   *entry = index < 0 ? &home : &player->waypoints.items[index];
    const bool is_selected = index < 0 ? is_centred_on(menu, home.position)
                                       : index == find_selected_index(menu, &player->waypoints);
    rect row = rect_cut_top(list, ENTRY_HEIGHT, ENTRY_GAP);
    if (widget_draw_tile(&ui->widgets, row, is_selected).activated) {
        centre_on(menu, entry->position);
        menu->edited_index = SDL_max(index, 0);
    }
    row = rect_inset(row, 8, 0);
    painter_fill_rect(&ui->painter, rect_inset(rect_cut_left(&row, 8, GAP), 0, 9), 4,
                      index < 0 ? ACCENT
                                : scale_alpha(WAYPOINT_COLOUR, entry->is_hidden ? 0.3F : 1));
    painter_draw_text(&ui->painter, rect_cut_right(&row, 36, 2),
                      set_alignment(SMALL_TEXT, ALIGN_RIGHT),
                      format_distance(point_get_distance(entry->position, player->body.feet)).text);
    painter_draw_text(&ui->painter, row, BODY_TEXT, entry->name);
}

static void draw_waypoint_buttons(ui_context *ui, map_menu *menu, rect row, int index) {
    widgets *widgets = &ui->widgets;
    waypoint selected = ui->session->client->player->waypoints.items[index];
    const bool renames = widget_draw_button(widgets, rect_get_column(row, 0, 3, 4), "Rename");
    if (widget_draw_button(widgets, rect_get_column(row, 1, 3, 4),
                           selected.is_hidden ? "Show" : "Hide")) {
        karst_error error;
        selected.is_hidden = !selected.is_hidden;
        ui_show_rejection_if_failed(ui, send_waypoint(ui, index, &selected, &error), &error);
    }
    if (widget_draw_button(widgets, rect_get_column(row, 2, 3, 4), "Delete") || renames) {
        menu->edited_index = index;
        menu->edited = selected;
        text_field_set_text(&menu->name, selected.name);
        show_page(ui, menu, renames ? MAP_NAME_WAYPOINT : MAP_DELETE_WAYPOINT);
    }
}

static void run_sidebar(ui_context *ui, map_menu *menu, rect area) {
    widgets *widgets = &ui->widgets;
    const player *player = ui->session->client->player;
    area = rect_inset(area, 8, 8);
    const bool adds = widget_draw_button(widgets, cut_next_row(&area), "Add a waypoint here…");
    const bool teleports = sim_get_rules(ui->session->sim)->tools &&
                           widget_draw_button(widgets, cut_next_row(&area), "Teleport here");
    rect row = cut_next_row(&area);
    if (widget_draw_button(widgets, rect_cut_left(&row, 112, 4), "Find me"))
        centre_on(menu, player->body.feet);
    zoom_view(menu, -widget_draw_button(widgets, rect_get_column(row, 0, 2, 4), "−"));
    zoom_view(menu, widget_draw_button(widgets, rect_get_column(row, 1, 2, 4), "+"));
    const rect done = rect_cut_bottom(&area, ROW_HEIGHT, GAP),
               buttons = rect_cut_bottom(&area, ROW_HEIGHT, GAP);
    const float height = (float)(player->waypoints.count + 1) * (ENTRY_HEIGHT + ENTRY_GAP);
    rect list = widget_list_begin(widgets, area, height);
    for (int index = -1; index < player->waypoints.count; index++)
        draw_entry(ui, menu, &list, index);
    widget_list_end(widgets, area, height);
    widgets->input.back |= widget_draw_button(widgets, done, "Done");
    const int selected_index = find_selected_index(menu, &player->waypoints);
    if (selected_index < player->waypoints.count)
        draw_waypoint_buttons(ui, menu, buttons, selected_index);
    if (adds)
        open_new_waypoint_form(ui, menu);
    else if (teleports)
        teleport_to_crosshair(ui, menu);
}

void run_map_menu(ui_context *ui, map_menu *menu) {
    rect area = ui->painter.clip;
    const rect sidebar = rect_cut_right(&area, SIDEBAR_WIDTH, 0);
    if (menu->page != MAP_MAIN) {
        draw_map(ui, menu, area, false);
        run_dialog(ui, menu);
        return;
    }
    handle_map_input(ui, menu, area);
    draw_map(ui, menu, area, ui->widgets.focus == MAP_WIDGET);
    run_sidebar(ui, menu, sidebar);
}
