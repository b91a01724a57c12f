#include "client/preview.h"

#include "common/point_math.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool preview_begin(preview *preview, const void *key, size_t key_size) {
    const bool has_key = key && key_size <= MAX_PREVIEW_KEY_SIZE;
    preview->is_visible = true;
    if (has_key && preview->is_valid && key_size == preview->key_size &&
        memcmp(key, preview->key, key_size) == 0)
        return false;
    preview->is_valid = has_key;
    preview->key_size = key_size;
    if (has_key)
        memcpy(preview->key, key, key_size);
    preview->block_count = preview->quad_count = preview->line_count = preview->volume_count = 0;
    preview->caption[0] = '\0';
    preview->is_warning = false;
    return true;
}

bool preview_add_lit_block(preview *preview, preview_block block) {
    if (preview->block_count == MAX_PREVIEW_BLOCKS)
        return false;
    preview->blocks[preview->block_count++] = block;
    return true;
}

bool preview_add_block(preview *preview, karst_cell low, karst_block block, int32_t size) {
    return preview_add_lit_block(preview,
                                 (preview_block){low, block, size, .light.sky = KARST_MAX_LIGHT});
}

bool preview_add_quad(preview *preview, const karst_point corners[4], preview_colour colour) {
    if (preview->quad_count == MAX_PREVIEW_QUADS)
        return false;
    preview->quads[preview->quad_count++] =
        (preview_quad){{corners[0], corners[1], corners[2], corners[3]}, colour};
    return true;
}

// Bit n of `corner` selects the high side of `box` on axis n.
static karst_point get_box_corner(karst_box box, int corner) {
    return (karst_point){corner & 1 ? box.high.x + 1.0 : box.low.x,
                         corner & 2 ? box.high.y + 1.0 : box.low.y,
                         corner & 4 ? box.high.z + 1.0 : box.low.z};
}

bool preview_add_side(preview *preview, karst_box box, karst_face face, preview_colour colour) {
    const int axis = (int)face / 2, first = ((int)face % 2) << axis;
    const int u = 1 << (axis + 1) % 3, v = 1 << (axis + 2) % 3;
    const karst_point corners[4] = {get_box_corner(box, first), get_box_corner(box, first | u),
                                    get_box_corner(box, first | u | v),
                                    get_box_corner(box, first | v)};
    return preview_add_quad(preview, corners, colour);
}

bool preview_add_cells(preview *preview, karst_box box, preview_colour colour) {
    bool added = true;
    for (karst_face face = 0; face < KARST_FACE_COUNT; face++)
        added &= preview_add_side(preview, box, face, colour);
    return added;
}

bool preview_add_line(preview *preview, karst_point from, karst_point to, preview_colour colour) {
    if (preview->line_count == MAX_PREVIEW_LINES)
        return false;
    preview->lines[preview->line_count++] = (preview_line){from, to, colour};
    return true;
}

bool preview_add_polyline(preview *preview, const karst_point *points, size_t point_count,
                          preview_colour colour) {
    for (size_t index = 1; index < point_count; index++)
        if (!preview_add_line(preview, points[index - 1], points[index], colour))
            return false;
    return true;
}

bool preview_add_edges(preview *preview, karst_box box, preview_colour colour) {
    bool added = true;
    for (int corner = 0; corner < 8; corner++)
        for (int axis_bit = 1; axis_bit < 8; axis_bit *= 2)
            if (!(corner & axis_bit))
                added &= preview_add_line(preview, get_box_corner(box, corner),
                                          get_box_corner(box, corner | axis_bit), colour);
    return added;
}

bool preview_add_volume(preview *preview, preview_volume volume) {
    if (preview->volume_count == MAX_PREVIEW_VOLUMES)
        return false;
    preview->volumes[preview->volume_count++] = volume;
    return true;
}

preview_volume preview_volume_from_box(karst_box box, preview_colour colour) {
    const karst_point low = cell_get_centre(box.low),
                      centre = point_lerp(low, cell_get_centre(box.high), 0.5);
    return (preview_volume){
        KARST_BRUSH_BOX, centre,
        point_add_scaled(point_subtract(centre, low), (karst_point){1, 1, 1}, 0.52), colour};
}

bool preview_add_box(preview *preview, karst_box box, preview_colour colour) {
    return preview_add_volume(preview, preview_volume_from_box(box, colour));
}

void preview_set_caption(preview *preview, bool is_warning, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(preview->caption, sizeof preview->caption, format, arguments);
    va_end(arguments);
    preview->is_warning = is_warning;
}
