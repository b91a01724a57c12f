#include "ui/hud/waypoint_markers.h"

#include "common/point_math.h"
#include "ui/hud/world_labels.h"

constexpr double MARKER_HEIGHT = 1.5;     // above the waypoint, in cells
constexpr double MIN_MARKER_DISTANCE = 3; // a marker fades in over as many cells again

void waypoint_draw_marker(painter *painter, float x, float y, rgba colour, const char *name) {
    painter_fill_rect(painter, rect_from_centre(x, y, 13, 13), 7,
                      scale_alpha(INVERSE_TEXT_COLOUR, colour.alpha));
    painter_fill_rect(painter, rect_from_centre(x, y, 9, 9), 5, colour);
    draw_world_label(painter, x, y - 23, colour.alpha, name);
}

distance_text format_distance(double distance) {
    distance_text formatted;
    const bool is_far = distance >= 9999.5;
    snprintf(formatted.text, sizeof formatted.text, is_far ? "%.0fk" : "%.0f",
             is_far ? distance / 1000 : distance);
    return formatted;
}

void waypoint_markers_draw(ui_context *ui) {
    const client *client = ui->session->client;
    painter *painter = &ui->painter;
    const waypoint_list *list = &client->player->waypoints;
    for (const waypoint *waypoint = list->items; waypoint < list->items + list->count; waypoint++) {
        const karst_point position =
            point_add_scaled(waypoint->position, (karst_point){.y = 1}, MARKER_HEIGHT);
        const double distance = point_get_distance(waypoint->position, client->player->body.feet);
        SDL_FPoint point;
        if (waypoint->is_hidden || distance <= MIN_MARKER_DISTANCE ||
            !project_to_window(ui, position, &point))
            continue;
        const float opacity = (float)fmin(distance / MIN_MARKER_DISTANCE - 1, 1);
        waypoint_draw_marker(painter, point.x, point.y, scale_alpha(WAYPOINT_COLOUR, opacity),
                             waypoint->name);
        draw_world_label(painter, point.x, point.y + 17, opacity, format_distance(distance).text);
    }
}
