// The HUD of a session with `multiplayer`: name tags, recent chat and the connection's state.
#pragma once

#include "ui/context.h"

struct chat_line;

void multiplayer_hud_draw_name_tags(ui_context *ui);

// Draws the recent lines from the top left of `content_rect`, and a banner while reconnecting.
void multiplayer_hud_draw_messages(ui_context *ui, rect content_rect);

float chat_line_measure_height(const struct chat_line *line, const painter *painter, float width);
void chat_line_draw(const struct chat_line *line, painter *painter, rect area, float opacity);
