#include "ui/toolkit/widgets.h"

#include "common/point_math.h"

enum { PADDING = 10, SCROLL_BAR = 4, WHEEL_STEP = 48 };

void widgets_reset(widgets *widgets) {
    widgets->focus = 0;
    widgets->scroll = 0;
    widgets->dragging = false;
    widgets->input = (menu_input){0};
}

void widgets_begin_pass(widgets *widgets, menu_input input) {
    widgets->input = input;
    widgets->count = 0;
    widgets->focus_candidate = -1;
    widgets->dragging &= widgets->mouse_down;
}

void widgets_end_pass(widgets *widgets) {
    widgets->focus_moved =
        widgets->focus_candidate >= 0 && (widgets->input.right || widgets->input.down);
    if (widgets->focus_moved)
        widgets->focus = widgets->focus_candidate;
    widgets->focus_moved |= widgets->input.tab != 0;
    if (widgets->count > 0)
        widgets->focus = (widgets->focus + widgets->input.tab + widgets->count) % widgets->count;
}

static float measure_gap(float start, float size, float other_start, float other_size) {
    return fmaxf(0, fmaxf(start - other_start - other_size, other_start - start - size));
}

// Directional navigation picks the nearest widget in that direction, and favours an aligned one.
static void update_focus_candidate(widgets *widgets, rect area) {
    rect from = widgets->focus_area;
    int right = widgets->input.right, down = widgets->input.down;
    float horizontal_gap = measure_gap(area.x, area.width, from.x, from.width);
    float vertical_gap = measure_gap(area.y, area.height, from.y, from.height);
    bool is_in_direction =
        right ? horizontal_gap > 0 && (area.x - from.x) * (float)right > 0 && vertical_gap == 0
              : vertical_gap > 0 && (area.y - from.y) * (float)down > 0;
    float cost =
        vertical_gap + horizontal_gap * (right ? 1 : 0.1F) + fabsf(area.x - from.x) * 0.01F;
    if (is_in_direction && (widgets->focus_candidate < 0 || cost < widgets->focus_candidate_cost)) {
        widgets->focus_candidate = widgets->count;
        widgets->focus_candidate_cost = cost;
    }
}

bool widget_is_under_mouse(const widgets *widgets, rect area) {
    return rect_contains_point(area, widgets->mouse_x, widgets->mouse_y) &&
           rect_contains_point(widgets->painter->clip, widgets->mouse_x, widgets->mouse_y);
}

widget_state widget_register(widgets *widgets, rect area) {
    const menu_input *input = &widgets->input;
    bool under_mouse = widget_is_under_mouse(widgets, area);
    if (under_mouse && (input->moved || input->pressed) && !widgets->dragging)
        widgets->focus = widgets->count;
    bool focused = widgets->focus == widgets->count;
    if (focused)
        widgets->focus_area = area;
    else
        update_focus_candidate(widgets, area);
    widgets->count++;
    return (widget_state){focused, (focused && input->accept) || (under_mouse && input->pressed)};
}

void widget_draw_background(const painter *painter, rect area, bool focused, bool selected) {
    rgba background = focused ? HIGHLIGHT_COLOUR : CONTROL_COLOUR;
    painter_fill_rect(painter, area, CORNER_RADIUS,
                      selected ? scale_alpha(ACCENT, 0.3F) : background);
    if (focused)
        painter_draw_outline(painter, area, CORNER_RADIUS, 1.5F, ACCENT);
}

widget_state widget_draw_tile(widgets *widgets, rect area, bool selected) {
    widget_state state = widget_register(widgets, area);
    widget_draw_background(widgets->painter, area, state.focused, selected);
    return state;
}

rect widget_draw_panel(widgets *widgets, float width, float height, const char *title) {
    painter *painter = widgets->painter;
    rect panel = rect_from_centre(painter->width / 2, painter->height / 2, width,
                                  fminf(height, painter->height - 2 * MARGIN));
    painter_fill_rect(painter, painter->clip, 0, (rgba){.alpha = 0.35F});
    painter_fill_rect(painter, panel, PANEL_CORNER_RADIUS, PANEL_COLOUR);
    rect content_rect = rect_inset(panel, 18, 16);
    painter_draw_text(painter, rect_cut_top(&content_rect, 26, 10), TITLE_TEXT, title);
    return content_rect;
}

rect widget_draw_side_panel(widgets *widgets, float content_height, const char *title) {
    enum { WIDTH = 324, TITLE_HEIGHT = 28 };
    painter *painter = widgets->painter;
    const rect panel = {
        MARGIN, MARGIN, WIDTH,
        fminf(content_height + TITLE_HEIGHT + 2 * PADDING, painter->height - 2 * MARGIN)};
    painter_fill_rect(painter, panel, PANEL_CORNER_RADIUS, PANEL_COLOUR);
    rect content_rect = rect_inset(panel, PADDING, PADDING);
    painter_draw_text(painter, rect_cut_top(&content_rect, TITLE_HEIGHT, 0), TITLE_TEXT, title);
    return content_rect;
}

bool widget_draw_option(widgets *widgets, rect area, const char *label, bool selected) {
    bool activated = widget_draw_tile(widgets, area, selected).activated;
    painter_draw_text(widgets->painter, rect_inset(area, 2, 0),
                      set_alignment(BODY_TEXT, ALIGN_CENTRE), label);
    return activated;
}

bool widget_draw_button(widgets *widgets, rect area, const char *label) {
    return widget_draw_option(widgets, area, label, false);
}

bool widget_draw_confirm_buttons(widgets *widgets, rect content_rect, const char *label) {
    rect row = rect_cut_bottom(&content_rect, ROW_HEIGHT, 0);
    widgets->input.back |= widget_draw_button(widgets, rect_get_column(row, 0, 2, GAP), "Cancel");
    return widget_draw_button(widgets, rect_get_column(row, 1, 2, GAP), label);
}

bool widget_draw_question(widgets *widgets, const char *title, const char *subject,
                          const char *label) {
    rect content_rect = widget_draw_panel(widgets, 460, 146, title);
    painter_draw_text(widgets->painter, cut_next_row(&content_rect), BODY_TEXT, subject);
    return widget_draw_confirm_buttons(widgets, content_rect, label);
}

bool widget_draw_switch(widgets *widgets, rect area, const char *label, bool *value) {
    bool activated = widget_draw_tile(widgets, area, false).activated;
    *value ^= activated;
    area = rect_inset(area, PADDING, 0);
    rect track = rect_inset(rect_cut_right(&area, 30, GAP), 0, (area.height - 16) / 2);
    painter_draw_text(widgets->painter, area, BODY_TEXT, label);
    painter_fill_rect(widgets->painter, track, 8, *value ? ACCENT : HIGHLIGHT_COLOUR);
    painter_fill_rect(widgets->painter,
                      rect_from_centre(track.x + (*value ? 22.0F : 8.0F), track.y + 8, 12, 12), 6,
                      *value ? INVERSE_TEXT_COLOUR : SECONDARY_TEXT_COLOUR);
    return activated;
}

static void draw_track(const painter *painter, rect track, const slider *slider, float fraction) {
    for (int i = 0; i + 1 < slider->gradient_count; i++)
        painter_draw_gradient(
            painter, rect_inset(rect_get_column(track, i, slider->gradient_count - 1, 0), 0, -3),
            slider->gradient[i], slider->gradient[i + 1]);
    if (!slider->gradient) {
        painter_fill_rect(painter, track, 2, HIGHLIGHT_COLOUR);
        painter_fill_rect(painter, (rect){track.x, track.y, track.width * fraction, track.height},
                          2, ACCENT);
    }
    painter_fill_rect(painter,
                      rect_from_centre(track.x + track.width * fraction, track.y + 2, 14, 14), 7,
                      TEXT_COLOUR);
}

bool widget_draw_slider(widgets *widgets, rect area, slider slider, double *value) {
    menu_input *input = &widgets->input;
    widget_state state = widget_draw_tile(widgets, area, false);
    area = rect_inset(area, PADDING, 0);
    float width = area.width;
    if (slider.label)
        painter_draw_text(widgets->painter, rect_cut_left(&area, width * 0.36F, GAP), BODY_TEXT,
                          slider.label);
    if (slider.value_text)
        painter_draw_text(widgets->painter, rect_cut_right(&area, 44, GAP),
                          set_alignment(SMALL_TEXT, ALIGN_RIGHT), slider.value_text);
    rect track = rect_inset(area, 4, (area.height - 4) / 2);

    double range = slider.max - slider.min, requested = *value;
    if (state.activated && input->pressed && widgets->mouse_x > area.x - GAP)
        widgets->dragging = true;
    if (state.focused && widgets->dragging) {
        requested = slider.min + range * (widgets->mouse_x - track.x) / track.width;
    } else if (state.focused) {
        requested += input->right * slider.step;
        input->right = 0;
    }
    double before = *value;
    if (requested != before)
        *value = clamp_double(round(requested / slider.step) * slider.step, slider.min, slider.max);
    draw_track(widgets->painter, track, &slider, (float)((*value - slider.min) / range));
    return *value != before;
}

rect widget_list_begin(widgets *widgets, rect viewport, float height) {
    float scroll = widgets->scroll - (float)widgets->input.wheel * WHEEL_STEP;
    widgets->scroll = fmaxf(0, fminf(scroll, height - viewport.height));
    painter_set_clip(widgets->painter, viewport);
    float bar = height > viewport.height ? SCROLL_BAR + GAP : 0;
    // With this, widget_list_end can determine whether the focus is inside the list.
    widgets->focus_moved &= widgets->focus >= widgets->count;
    return (rect){viewport.x, viewport.y - widgets->scroll, viewport.width - bar, height};
}

void widget_list_end(widgets *widgets, rect viewport, float height) {
    painter_reset_clip(widgets->painter);
    if (height <= viewport.height)
        return;
    if (widgets->focus_moved && widgets->focus < widgets->count) {
        rect focus = widgets->focus_area;
        float shift = fminf(focus.y - viewport.y, 0) +
                      fmaxf(focus.y + focus.height - viewport.y - viewport.height, 0);
        widgets->scroll += shift;
        widgets->focus_area.y -= shift;
    }
    widget_draw_scroll_bar(widgets->painter, viewport, height, widgets->scroll);
}

void widget_list_handle_paging(widgets *widgets, int first, int page_size) {
    const int target = widgets->focus + widgets->input.page * page_size;
    if (widgets->input.page && widgets->count > first)
        widgets->input.tab = SDL_clamp(target, first, widgets->count - 1) - widgets->focus;
}

void widget_draw_scroll_bar(const painter *painter, rect viewport, float height, float scroll) {
    float fraction = viewport.height / height;
    rect bar = {viewport.x + viewport.width - SCROLL_BAR, viewport.y + scroll * fraction,
                SCROLL_BAR, viewport.height * fraction};
    painter_fill_rect(painter, bar, 2, scale_alpha(TEXT_COLOUR, 0.35F));
}
