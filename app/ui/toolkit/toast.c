#include "ui/toolkit/toast.h"

#include "ui/toolkit/theme.h"

#include <SDL.h>
#include <ctype.h>

static const double toast_seconds[] = {
    [TOAST_NOTICE] = 2, [TOAST_REJECTION] = 2.5, [TOAST_RESULT] = 8, [TOAST_ERROR] = 12};
static const double fading_seconds = 0.4;

void toast_show_message(toast *toast, toast_kind kind, const char *text) {
    if (toast->kind == TOAST_ERROR && toast->seconds > 0 && kind != TOAST_ERROR)
        return;
    SDL_utf8strlcpy(toast->text, text, sizeof toast->text);
    if (kind == TOAST_REJECTION)
        toast->text[0] = (char)toupper((unsigned char)toast->text[0]);
    toast->kind = kind;
    toast->seconds = toast_seconds[kind];
}

bool toast_is_fading(const toast *toast) {
    return toast->seconds > 0 && (toast->seconds < fading_seconds ||
                                  toast->seconds > toast_seconds[toast->kind] - fading_seconds);
}

// `seconds` is clamped, so that one long frame cannot expire a message.
void toast_advance(toast *toast, double seconds) {
    toast->seconds -= fmin(seconds, fading_seconds / 2);
}

void toast_draw(const toast *toast, painter *painter) {
    if (toast->seconds <= 0)
        return;
    float opacity = (float)fmin(toast->seconds / fading_seconds, 1);
    bool error = toast->kind == TOAST_ERROR;
    text_style style = set_colour(
        BODY_TEXT, scale_alpha(toast->kind == TOAST_REJECTION ? ACCENT : TEXT_COLOUR, opacity));
    style.wrapped = true;
    const float max_width = 520;
    rect text = painter_measure_text(painter, max_width, style, toast->text);
    text.x = (painter->width - text.width) / 2;
    text.y = 2 * MARGIN + BADGE_HEIGHT + GAP;
    rect box = rect_inset(text, -14, -7);
    painter_fill_rect(painter, box, PANEL_CORNER_RADIUS,
                      scale_alpha(PANEL_COLOUR, opacity * (error ? 1 : 0.85F)));
    if (error)
        painter_draw_outline(painter, box, PANEL_CORNER_RADIUS, 1.5F,
                             scale_alpha(WARNING, opacity));
    text.width = max_width;
    painter_draw_text(painter, text, style, toast->text);
}
