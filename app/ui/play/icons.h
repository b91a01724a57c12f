// Icons of blocks and materials, for the carousel and the menus.
#pragma once

#include "sim/inventory.h"
#include "ui/play/session.h"
#include "ui/toolkit/painter.h"

void icon_draw_block(const painter *painter, const session *session, karst_block block, rect area,
                     float rotation, float opacity);
// Draws a block as icon_draw_block does, and any other item as its tile.
void icon_draw_item(const painter *painter, session *session, item_id item, rect area,
                    float rotation, float opacity);
// Draws a bar of the uses that a worn tool has left, along the bottom of `area`.
void icon_draw_wear(const painter *painter, const karst_world *world, inventory_slot slot,
                    rect area, float opacity);
void icon_draw_material(const painter *painter, session *session, karst_material material,
                        rect area, float opacity);
