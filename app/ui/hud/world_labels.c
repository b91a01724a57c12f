#include "ui/hud/world_labels.h"

#include "common/point_math.h"

bool project_to_window(const ui_context *ui, karst_point point, SDL_FPoint *projected) {
    const client *client = ui->session->client;
    const painter *painter = &ui->painter;
    const karst_point offset = point_subtract(point, camera_get_position(client)),
                      forward = camera_get_forward(client);
    const double yaw = atan2(forward.x, -forward.z), depth = point_dot_product(offset, forward);
    if (depth <= 0)
        return false;
    const karst_point right = direction_from_angles(yaw + M_PI_2, 0),
                      up = direction_from_angles(yaw, asin(forward.y) + M_PI_2);
    const double scale =
        painter->height / 2 / depth / tan(ui_get_setting(ui, SETTING_FIELD_OF_VIEW) * M_PI / 360);
    *projected =
        (SDL_FPoint){painter->width / 2 + (float)(point_dot_product(offset, right) * scale),
                     painter->height / 2 - (float)(point_dot_product(offset, up) * scale)};
    return rect_contains_point(painter->clip, projected->x, projected->y);
}

void draw_world_label(painter *painter, float x, float y, float opacity, const char *text) {
    enum { MAX_WIDTH = 200 };
    const text_style style = {12, scale_alpha(TEXT_COLOUR, opacity), FONT_REGULAR,
                              .alignment = ALIGN_CENTRE};
    const float width = fminf(painter_measure_text(painter, 0, style, text).width, MAX_WIDTH);
    painter_fill_rect(painter, rect_from_centre(x, y, width + 10, 17), 8,
                      scale_alpha(OVERLAY_COLOUR, opacity));
    painter_draw_text(painter, rect_from_centre(x, y, width + 2, 17), style, text);
}
