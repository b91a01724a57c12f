#include "ui/play/preview_view.h"

#include "common/point_math.h"
#include "ui/toolkit/theme.h"

// These keep the caption clear of the carousel and of the tool's hints.
enum { CAPTION_BOTTOM_OFFSET = 114, MAX_CAPTION_WIDTH = 320 };

static scene_colour convert_colour(preview_colour colour) {
    return (scene_colour){colour.red, colour.green, colour.blue, colour.alpha};
}

static scene_volume scene_volume_from_preview(preview_volume volume) {
    return (scene_volume){volume.shape, volume.centre, volume.radii, convert_colour(volume.colour)};
}

// The scale exceeds the size, so that the instance covers a block that it would replace.
static scene_block convert_block(preview_block block) {
    const karst_point centre = point_add_scaled(cell_get_centre(block.low), (karst_point){1, 1, 1},
                                                (block.size - 1) / 2.0);
    return (scene_block){block.block,
                         centre,
                         .scale = 1.004F * (float)block.size,
                         .turn = block.is_turned ? (float)M_PI_2 : 0,
                         .light = block.light,
                         .fade = 0.25F};
}

void preview_view_append(const preview *preview, scene *scene, scene_arrays arrays) {
    for (size_t index = 0; index < preview->block_count; index++)
        arrays.blocks[scene->block_count++] = convert_block(preview->blocks[index]);
    for (size_t index = 0; index < preview->quad_count; index++) {
        const karst_point *corners = preview->quads[index].corners;
        arrays.quads[scene->quad_count++] =
            (scene_quad){{corners[0], corners[1], corners[2], corners[3]},
                         convert_colour(preview->quads[index].colour)};
    }
    for (size_t index = 0; index < preview->line_count; index++) {
        const preview_line *line = &preview->lines[index];
        const scene_colour colour = convert_colour(line->colour);
        arrays.lines[scene->line_count++] =
            (scene_line){line->from, line->to, scale_alpha(colour, 0.3F), .through = true};
        arrays.lines[scene->line_count++] = (scene_line){line->from, line->to, .colour = colour};
    }
    for (size_t index = 0; index < preview->volume_count; index++)
        arrays.volumes[scene->volume_count++] = scene_volume_from_preview(preview->volumes[index]);
}

void preview_view_draw_caption(const preview *preview, painter *painter) {
    if (!preview->is_visible || !*preview->caption)
        return;
    text_style style = {12, preview->is_warning ? WARNING : TEXT_COLOUR, FONT_BOLD,
                        .alignment = ALIGN_CENTRE};
    style.wrapped =
        painter_measure_text(painter, 0, style, preview->caption).width > MAX_CAPTION_WIDTH;
    const rect text = painter_measure_text(painter, MAX_CAPTION_WIDTH, style, preview->caption);
    const float height = fmaxf(BADGE_HEIGHT, text.height + 2 * GAP);
    const rect badge =
        rect_from_centre(painter->width / 2, painter->height - CAPTION_BOTTOM_OFFSET - height / 2,
                         (style.wrapped ? MAX_CAPTION_WIDTH : text.width) + 2 * MARGIN, height);
    painter_fill_rect(painter, badge, PANEL_CORNER_RADIUS, OVERLAY_COLOUR);
    painter_draw_text(painter, rect_inset(badge, style.wrapped ? MARGIN : 0, 0), style,
                      preview->caption);
}
