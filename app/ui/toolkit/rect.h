// Rectangles, and layout by subdivision. The y axis points down.
#pragma once

#include <math.h>
#include <stdbool.h>

typedef struct rect {
    float x, y, width, height;
} rect;

static inline rect rect_inset(rect area, float x, float y) {
    return (rect){area.x + x, area.y + y, area.width - 2 * x, area.height - 2 * y};
}

static inline rect rect_from_centre(float x, float y, float width, float height) {
    return (rect){x - width / 2, y - height / 2, width, height};
}

static inline bool rect_contains_point(rect area, float x, float y) {
    return x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height;
}

static inline bool rect_overlaps(rect first, rect second) {
    return first.x < second.x + second.width && second.x < first.x + first.width &&
           first.y < second.y + second.height && second.y < first.y + first.height;
}

// Returns the bounds of both. `first` may be zeroed, and is then ignored.
static inline rect rect_unite(rect first, rect second) {
    if (first.width == 0)
        return second;
    const float x = fminf(first.x, second.x), y = fminf(first.y, second.y);
    return (rect){x, y, fmaxf(first.x + first.width, second.x + second.width) - x,
                  fmaxf(first.y + first.height, second.y + second.height) - y};
}

// Each of these removes a strip and `gap` from one side of `area`, and returns the strip.

static inline rect rect_cut_top(rect *area, float height, float gap) {
    rect strip = {area->x, area->y, area->width, height};
    area->y += height + gap;
    area->height -= height + gap;
    return strip;
}

static inline rect rect_cut_bottom(rect *area, float height, float gap) {
    area->height -= height + gap;
    return (rect){area->x, area->y + area->height + gap, area->width, height};
}

static inline rect rect_cut_left(rect *area, float width, float gap) {
    rect strip = {area->x, area->y, width, area->height};
    area->x += width + gap;
    area->width -= width + gap;
    return strip;
}

static inline rect rect_cut_right(rect *area, float width, float gap) {
    area->width -= width + gap;
    return (rect){area->x + area->width + gap, area->y, width, area->height};
}

// Returns column `index` of `count` equal columns.
static inline rect rect_get_column(rect area, int index, int count, float gap) {
    float pitch = (area.width + gap) / (float)count;
    return (rect){area.x + pitch * (float)index, area.y, pitch - gap, area.height};
}
