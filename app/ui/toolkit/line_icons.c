#include "ui/toolkit/line_icons.h"

#include "common/point_math.h"
#include "ui/toolkit/texture.h"

#include <stdlib.h>
#include <string.h>

enum { GRID_SIZE = 16, MAX_SEGMENTS = 96 };
constexpr double STROKE_RADIUS = 0.65;        // in grid units
constexpr double CANVAS_SIZE = GRID_SIZE + 2; // has a margin for strokes on the grid's edge

// The points at distance `radius` from a line segment. A circle has a zero `direction`.
typedef struct segment {
    karst_point start, direction;
    double radius;
} segment;

// Reads `count` comma-separated numbers, and advances `text` past them and any spaces.
static bool read_numbers(const char **text, double *numbers, int count) {
    for (int index = 0; index < count; index++) {
        char *end;
        numbers[index] = strtod(*text, &end);
        const bool is_last = index + 1 == count;
        if (end == *text || (*end == ',') == is_last || numbers[index] < 0 ||
            numbers[index] > GRID_SIZE)
            return false;
        *text = end + strspn(end, ", ");
    }
    return true;
}

// Returns the number of segments, or 0 if `text` is malformed.
static int parse_strokes(const char *text, segment segments[MAX_SEGMENTS]) {
    int count = 0;
    for (; *(text += strspn(text, "; ")); count++) {
        const bool is_circle = *text == 'o';
        double numbers[3] = {};
        text += is_circle;
        if (count == MAX_SEGMENTS || !read_numbers(&text, numbers, is_circle ? 3 : 2))
            return 0;
        const karst_point start = {numbers[0], numbers[1], 0};
        segments[count] = (segment){start, .radius = numbers[2]};
        const char *next = text;
        if (!is_circle && read_numbers(&next, numbers, 2))
            segments[count].direction =
                (karst_point){numbers[0] - start.x, numbers[1] - start.y, 0};
    }
    return count;
}

bool line_icon_is_valid(const char *strokes) {
    return strokes && parse_strokes(strokes, (segment[MAX_SEGMENTS]){}) > 0;
}

// Returns 0 if allocation fails.
static GLuint rasterize_icon(const char *strokes, int size) {
    segment segments[MAX_SEGMENTS];
    const int count = parse_strokes(strokes, segments);
    uint8_t (*pixels)[4] = calloc((size_t)size * (size_t)size, sizeof *pixels);
    if (!pixels)
        return 0;
    const double pixel_size = CANVAS_SIZE / size;
    for (int index = 0; index < size * size; index++) {
        const div_t position = div(index, size);
        const karst_point point = {(position.rem + 0.5) * pixel_size - 1,
                                   (position.quot + 0.5) * pixel_size - 1, 0};
        double distance = INFINITY;
        for (const segment *part = segments; part < segments + count; part++)
            distance = fmin(distance,
                            fabs(point_get_segment_distance(point, part->start, part->direction) -
                                 part->radius));
        memset(pixels[index], UINT8_MAX, 3);
        pixels[index][3] =
            (uint8_t)(UINT8_MAX *
                      clamp_double((STROKE_RADIUS - distance) / pixel_size + 0.5, 0, 1));
    }
    const GLuint texture = texture_create(size, size, GL_RGBA, GL_LINEAR, pixels);
    free(pixels);
    return texture;
}

void line_icons_free(line_icons *icons) {
    for (size_t index = 0; index < icons->count; index++)
        glDeleteTextures(1, &icons->items[index].texture);
    array_free(icons);
}

// Returns nullptr if allocation fails.
static line_icon *find_or_add_icon(line_icons *icons, const char *strokes) {
    for (size_t index = 0; index < icons->count; index++)
        if (icons->items[index].strokes == strokes)
            return &icons->items[index];
    if (!array_reserve(icons, icons->count + 1))
        return nullptr;
    icons->items[icons->count] = (line_icon){.strokes = strokes};
    return &icons->items[icons->count++];
}

void line_icon_draw(line_icons *icons, const painter *painter, rect area, const char *strokes,
                    rgba colour) {
    line_icon *icon =
        strokes && painter_is_visible(painter, area) ? find_or_add_icon(icons, strokes) : nullptr;
    if (!icon)
        return;
    const int size = (int)fmaxf(roundf(area.height * painter->scale), 1);
    if (icon->size != size) {
        glDeleteTextures(1, &icon->texture);
        *icon = (line_icon){strokes, size, rasterize_icon(strokes, size)};
    }
    if (icon->texture)
        painter_draw_texture(painter, area, 0, icon->texture, colour);
}
