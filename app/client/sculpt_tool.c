#include "client/sculpt_tool.h"

#include "client/brush.h"
#include "client/camera.h"
#include "client/stroke.h"
#include "common/point_math.h"

#include <stdio.h>

static const double radii[] = {0.5, 1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10, 12, 16, 20, 24, 32, 48, 64};

// Offsets `hit` vertically, so that a bridge's deck or a tunnel's floor is level with it.
static karst_point get_span_endpoint(const sculpt_tool *sculpt, const karst_hit *hit, bool bridge) {
    double fraction = sculpt->shape == KARST_BRUSH_SPHERE ? 0.85 : 1;
    double offset = fmax(hit->normal.y, 0) * sculpt->radius * fraction;
    return point_add_scaled(hit->at, (karst_point){.y = bridge ? -1 : 1}, offset);
}

static void handle_span_click(client *client, bool bridge) {
    sculpt_tool *sculpt = &client->sculpt;
    if (client->target.kind == KARST_HIT_NOTHING) {
        event_queue_push_message(&client->events, EVENT_REJECTED,
                                 "aim at the land where the %s should %s",
                                 bridge ? "bridge" : "tunnel", sculpt->anchored ? "end" : "begin");
        return;
    }
    sculpt->anchored = !sculpt->anchored;
    if (sculpt->anchored) {
        sculpt->anchor = client->target;
        event_queue_push_message(&client->events, EVENT_NOTICE, "Now click the other end");
        return;
    }
    karst_point from = get_span_endpoint(sculpt, &sculpt->anchor, bridge);
    karst_point to = get_span_endpoint(sculpt, &client->target, bridge);
    // Only inside a stroke can the brush operation run in the background.
    if (!client_send(client, &(command){.type = COMMAND_BEGIN_STROKE}))
        return;
    brush_send_op(client, (karst_brush){.mode = bridge ? KARST_BRUSH_ADD : KARST_BRUSH_REMOVE,
                                        .at = from,
                                        .sweep = point_subtract(to, from)});
    client_send(client, &(command){.type = COMMAND_END_STROKE});
}

// The mirror plane contains the target and the view's heading. It is snapped to half a cell, so
// that blocks mirror exactly.
static void toggle_mirror(client *client) {
    sculpt_tool *sculpt = &client->sculpt;
    if (sculpt->mirror) {
        sculpt->mirror = KARST_MIRROR_NONE;
        return;
    }
    karst_point at = client->player->body.feet;
    brush_get_position(client, &at);
    sculpt->mirror = camera_get_mirror(client);
    sculpt->mirror_at = round(2 * (sculpt->mirror == KARST_MIRROR_X ? at.x : at.z)) / 2;
}

static void format_mirror(const client *client, char *text, size_t size) {
    snprintf(text, size, "%s", client->sculpt.mirror ? "On" : "Off");
}

static bool is_on_ground(const client *client) { return !client->sculpt.on_blocks; }

const tool_option brush_radius_option = {
    NUMBER_OPTION("Radius", sculpt.radius),      .initial = 3,          .values = radii,
    .value_count = sizeof radii / sizeof *radii, .key = ACTION_SMALLER, .uses_wheel = true};
const tool_option brush_strength_option = {NUMBER_OPTION("Strength", sculpt.strength),
                                           .initial = 0.5,
                                           .min = 0.1,
                                           .max = 1,
                                           .step = 0.1,
                                           .unit = "%",
                                           .key = ACTION_WEAKER};
const tool_option brush_material_option = {MATERIAL_OPTION("Material", sculpt.material),
                                           .initial_name = "rock", .key = ACTION_PREVIOUS,
                                           .is_visible = is_on_ground};
const tool_option brush_shape_option = {
    CHOICE_OPTION("Shape", sculpt.shape, "Sphere", "Box", "Cylinder"), .key = ACTION_ROTATE};
const tool_option brush_layer_option = {TOGGLE_OPTION("On blocks", sculpt.on_blocks),
                                        .key = ACTION_ON_BLOCKS};
const tool_option brush_mirror_option = {BUTTON_OPTION("Mirror"), .key = ACTION_MIRROR,
                                         .press = toggle_mirror, .format_value = format_mirror};

static void activate_brush(client *client) {
    client->sculpt.tool = (brush_tool)client->tool->variant;
}

static bool discard_anchor(client *client) {
    const bool was_anchored = client->sculpt.anchored;
    client->sculpt.anchored = false;
    return was_anchored;
}

static bool handle_press(client *client, action action) {
    if (action != ACTION_BREAK && action != ACTION_PLACE)
        return false;
    if (client->sculpt.tool == TOOL_SPAN)
        handle_span_click(client, action == ACTION_PLACE);
    else
        stroke_begin(client, action);
    return true;
}

static void handle_release(client *client, action action) {
    if (action == client->sculpt.stroke.button)
        stroke_release_button(client);
}

static void end_frame(client *client, double) { stroke_end_frame(client); }

static void add_brush(preview *preview, const sculpt_tool *sculpt, karst_point at,
                      preview_colour colour) {
    preview_volume volume = {
        sculpt->shape, at, {sculpt->radius, sculpt->radius, sculpt->radius}, colour};
    preview_add_volume(preview, volume);
    volume.centre = brush_mirror_point(sculpt, at);
    volume.colour.alpha *= 0.6F;
    if (sculpt->mirror)
        preview_add_volume(preview, volume);
}

// Adds a cross in the mirror plane, midway between `brush` and its mirror image.
static void add_mirror(preview *preview, const sculpt_tool *sculpt, karst_point brush) {
    karst_point centre = point_lerp(brush, brush_mirror_point(sculpt, brush), 0.5);
    karst_point axes[] = {{.y = 1},
                          {sculpt->mirror == KARST_MIRROR_Z, 0, sculpt->mirror == KARST_MIRROR_X}};
    double length = 4 + 2 * sculpt->radius;
    const preview_colour colour = preview_set_alpha(PREVIEW_NEUTRAL, 0.7F);
    for (int i = 0; i < 2; i++)
        preview_add_line(preview, point_add_scaled(centre, axes[i], -length),
                         point_add_scaled(centre, axes[i], length), colour);
}

void sculpt_tool_draw_brush(const client *client, preview *preview) {
    const sculpt_tool *sculpt = &client->sculpt;
    if (sculpt->anchored)
        add_brush(preview, sculpt, sculpt->anchor.at, PREVIEW_SELECTED);
    karst_point at;
    if (!brush_get_position(client, &at))
        return;
    preview_colour colour = PREVIEW_NEUTRAL;
    if (sculpt->stroke.active && (sculpt->tool == TOOL_SHAPE || sculpt->tool == TOOL_RAISE))
        colour = preview_set_alpha(
            sculpt->stroke.button == ACTION_PLACE ? PREVIEW_ADDED : PREVIEW_REMOVED, 0.6F);
    add_brush(preview, sculpt, at, colour);
    if (sculpt->anchored)
        preview_add_line(preview, sculpt->anchor.at, at, PREVIEW_SELECTED);
    if (sculpt->mirror)
        add_mirror(preview, sculpt, at);
}

#define BRUSH_TOOL_FIELDS(brush)                                                                   \
    .mode = MODE_SCULPT, .group = (brush) < TOOL_RAISE ? GROUP_SCULPT : GROUP_LANDSCAPE,           \
    .number_key = (brush) + 1, .variant = (brush),                                                 \
    .options = {&brush_radius_option, &brush_strength_option,                                      \
                &brush_shape_option,  &brush_layer_option,                                         \
                &brush_mirror_option, (brush) < TOOL_RAISE ? &brush_material_option : nullptr},    \
    .hides_carousel = (brush) >= TOOL_RAISE, .activate = activate_brush, .interrupt = stroke_end,  \
    .cancel = discard_anchor, .press = handle_press, .release = handle_release,                    \
    .run_tick = stroke_run_tick, .update = end_frame, .draw = sculpt_tool_draw_brush

const tool tool_dig = {
    .name = "dig",
    .title = "Dig, add",
    .keywords = "sculpt brush ground cave",
    .description = "Digs or adds ground under the brush.",
    .icon = "o 8,8,6.5; 5,8 11,8; 8,5 8,11",
    BRUSH_TOOL_FIELDS(TOOL_SHAPE),
    .break_hint = "Dig",
    .place_hint = "Add",
};

const tool tool_smooth = {
    .name = "smooth",
    .title = "Smooth",
    .keywords = "brush soften blur",
    .description = "Rounds off bumps and edges.",
    .icon = "1,6 3,2 5,6 8,2 11,6 13,2 15,6; 1,13 4,11 8,10.3 12,11 15,13",
    BRUSH_TOOL_FIELDS(TOOL_SMOOTH),
    .break_hint = "Smooth",
    .place_hint = "Smooth",
};

const tool tool_flatten = {
    .name = "flatten",
    .title = "Flatten",
    .keywords = "brush level plane terrace",
    .description = "Levels the ground to the height or the slope where the stroke began.",
    .icon = "1,14 4,9 12,9 15,14; 8,1 8,6; 5.5,3.5 8,6 10.5,3.5",
    BRUSH_TOOL_FIELDS(TOOL_FLATTEN),
    .break_hint = "Level",
    .place_hint = "Keep slope",
};

const tool tool_paint = {
    .name = "paint",
    .title = "Paint",
    .keywords = "brush material colour",
    .description = "Changes the material of the ground.",
    .icon = "2,2 12,2 12,6 2,6 2,2; 12,4 15,4 15,9 8,9 8,15",
    BRUSH_TOOL_FIELDS(TOOL_PAINT),
    .break_hint = "Paint",
    .place_hint = "Paint",
};

const tool tool_span = {
    .name = "span",
    .title = "Tunnel, bridge",
    .keywords = "span bore",
    .description = "Bores a round tunnel, or spans a bridge of ground, between two clicks.",
    .icon = "1,4 15,4; 1,14 4,14 5,10 8,8 11,10 12,14 15,14",
    BRUSH_TOOL_FIELDS(TOOL_SPAN),
    .break_hint = "Tunnel's end",
    .place_hint = "Bridge's end",
};

const tool tool_raise = {
    .name = "raise",
    .title = "Raise, lower",
    .keywords = "brush hill valley elevation terrain",
    .description = "Lifts or sinks the surface, and keeps its grass or sand on top.",
    .icon = "1,14 4,13 6.5,9.5 9.5,9.5 12,13 15,14; 8,7 8,1; 5.5,3.5 8,1 10.5,3.5",
    BRUSH_TOOL_FIELDS(TOOL_RAISE),
    .break_hint = "Lower",
    .place_hint = "Raise",
};

const tool tool_roughen = {
    .name = "roughen",
    .title = "Roughen",
    .keywords = "brush noise bumps rocky terrain",
    .description = "Adds natural bumps, whose size follows the radius.",
    .icon = "1,4 15,4; 1,13 3,9 5,13 8,8 10,12 12,10 15,13",
    BRUSH_TOOL_FIELDS(TOOL_ROUGHEN),
    .break_hint = "Roughen",
    .place_hint = "Roughen",
};

const tool tool_erode = {
    .name = "erode",
    .title = "Erode",
    .keywords = "brush erosion gully talus weather terrain",
    .description = "Cuts gullies into slopes, and piles talus below cliffs.",
    .icon = "1,14 8,2 15,14; 8,6 6.5,9 7.5,11 6,14; 6.5,9 10,11.5 10.5,14",
    BRUSH_TOOL_FIELDS(TOOL_ERODE),
    .break_hint = "Erode",
    .place_hint = "Erode",
};
