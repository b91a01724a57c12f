#include "ui/play/icons.h"

#include "ui/toolkit/theme.h"

void icon_draw_block(const painter *painter, const session *session, karst_block block, rect area,
                     float rotation, float opacity) {
    // Compiling the icon shaders would delay the first frame of terrain.
    if (!painter_is_visible(painter, area) || !session->has_drawn_terrain)
        return;
    const karst_shape_desc *shape = karst_block_describe_shape(session->world, block);
    if (shape && shape->base.invisible) {
        painter_draw_outline(painter, rect_inset(area, area.width / 8, area.height / 8),
                             area.height, 2, scale_alpha(ACCENT, opacity));
        return;
    }
    block_icon icon = {.block = block,
                       .x = (area.x + area.width / 2) * painter->scale,
                       .y = (area.y + area.height / 2) * painter->scale,
                       .size = area.height * painter->scale,
                       .turn = rotation,
                       .fade = 1 - opacity};
    renderer_draw_icons(session->renderer, &icon, 1, painter->pixel_width, painter->pixel_height,
                        nullptr);
    painter_begin(painter);
}

void icon_draw_item(const painter *painter, session *session, item_id item, rect area,
                    float rotation, float opacity) {
    const karst_item_info *info = item_get_info(session->world, item);
    if (info)
        painter_draw_texture(painter, rect_inset(area, area.width / 16, area.height / 16), 0,
                             session_get_tile_texture(session, info->tile),
                             (rgba){1, 1, 1, opacity});
    else
        icon_draw_block(painter, session, item_get_block(item), area, rotation, opacity);
}

void icon_draw_wear(const painter *painter, const karst_world *world, inventory_slot slot,
                    rect area, float opacity) {
    const karst_tool_info *tool = item_get_tool(world, slot.item);
    if (!tool || slot.wear == 0 || slot.wear >= tool->durability)
        return;
    const float remaining = 1 - (float)slot.wear / (float)tool->durability;
    rect bar = rect_cut_bottom(&area, fmaxf(area.height / 14, 2), 0);
    painter_fill_rect(painter, bar, 1, (rgba){.alpha = 0.7F * opacity});
    bar.width = fmaxf(bar.width * remaining, 1);
    painter_fill_rect(painter, bar, 1,
                      (rgba){fminf(2.2F - 2 * remaining, 1), fminf(0.2F + 1.4F * remaining, 0.85F),
                             0.25F, opacity});
}

void icon_draw_material(const painter *painter, session *session, karst_material material,
                        rect area, float opacity) {
    const karst_material_info *info = karst_material_describe(session->world, material);
    rgba tint = rgba_from_colour(info->tint);
    painter_draw_texture(painter, area, area.height,
                         session_get_tile_texture(session, info->top_tile),
                         scale_alpha(tint, opacity));
    painter_draw_outline(painter, area, area.height, 1.5F,
                         scale_alpha(TEXT_COLOUR, 0.5F * opacity));
}
