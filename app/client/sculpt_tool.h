// The brush tools of sculpt mode. stroke.h handles a held button.
#pragma once

#include "client/tools.h"

// They set the members of `client->sculpt`, for any tool with a brush.
extern const tool_option brush_radius_option, brush_strength_option, brush_material_option,
    brush_shape_option, brush_layer_option, brush_mirror_option;

// Draws the brush at the target, with its mirror image.
void sculpt_tool_draw_brush(const client *client, preview *preview);
