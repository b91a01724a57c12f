#include "client/shape_gesture.h"

#include "client/blend_options.h"
#include "client/build_tool.h"
#include "client/camera.h"
#include "client/tools.h"
#include "common/point_math.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_WALL_SEARCH_HEIGHT = 64 };

static karst_build_shape get_shape(const client *client) {
    return (karst_build_shape)client->tool->variant;
}

bool shape_is_roof(karst_build_shape shape) {
    return shape == KARST_BUILD_GABLED_ROOF || shape == KARST_BUILD_HIPPED_ROOF;
}

// ---- Points ----

static bool has_block(const client *client, karst_cell cell) {
    karst_contents contents;
    return karst_is_loaded(client->world, (karst_box){cell, cell}) &&
           karst_get(client->world, cell, &contents, nullptr) && contents.block != KARST_AIR &&
           block_get_shape(client->world, contents.block) != KARST_SHAPE_WATER;
}

// A roof covers the wall that is aimed at. Other shapes are built against it.
static bool is_aimed_at_roof_support(const client *client) {
    return shape_is_roof(get_shape(client)) && client->target.kind == KARST_HIT_BLOCK &&
           !karst_block_describe(client->world, client->target.block)->is_replaceable;
}

bool shape_gesture_starts_inset(const client *client, action button) {
    const mask_kind mask = client->blend.blend.mask;
    return !shape_is_roof(get_shape(client)) &&
           (button == ACTION_BREAK || client->held[ACTION_SPRINT] || mask == MASK_BLOCKS ||
            mask == MASK_SURFACE || mask == MASK_ONLY_LISTED);
}

bool shape_gesture_marks_height(const client *client) {
    const shape_tool *tool = &client->shape;
    const karst_build_shape shape = get_shape(client);
    if (tool->stage == STAGE_IDLE || tool->stage == STAGE_FITTED)
        return false;
    return shape == KARST_BUILD_LINE ||
           (tool->is_inset && (shape == KARST_BUILD_WALL || shape == KARST_BUILD_BOX));
}

block_placement shape_gesture_get_click(const client *client, bool is_inset) {
    block_placement click = build_tool_get_placement(client);
    if (is_inset)
        click.cell = client->target.cell;
    if (!is_aimed_at_roof_support(client))
        return click;
    click.cell = client->target.cell;
    for (int step = 0; step < MAX_WALL_SEARCH_HEIGHT && has_block(client, click.cell); step++)
        click.cell.y++;
    return click;
}

// Returns the point of the ray that is nearest to the first click's distance.
static karst_point get_point_in_air(const client *client) {
    const karst_point eye = camera_get_position(client);
    return point_add_scaled(eye, camera_get_aim(client),
                            point_get_distance(eye, client->shape.click_point));
}

// Returns the cell that the crosshair is nearest to, on the three axes through the anchor.
static karst_cell find_end_on_axis(const client *client) {
    const karst_cell anchor = client->shape.click.cell;
    const karst_point aim = camera_get_aim(client),
                      offset =
                          point_subtract(client->shape.click_point, camera_get_position(client));
    karst_cell end = anchor;
    double best_cosine = -1;
    for (karst_face face = KARST_FACE_EAST; face < KARST_FACE_COUNT; face += 2) {
        const karst_cell step = cell_offset((karst_cell){}, face, 1);
        const karst_point axis = {step.x, step.y, step.z};
        const double cosine = point_dot_product(axis, aim);
        const double distance = clamp_double(
            (cosine * point_dot_product(offset, aim) - point_dot_product(offset, axis)) /
                fmax(1 - cosine * cosine, 1e-6),
            -MAX_DRAG_DISTANCE, MAX_DRAG_DISTANCE);
        const double closeness =
            point_dot_product(point_normalize(point_add_scaled(offset, axis, distance)), aim);
        if (closeness > best_cosine) {
            best_cosine = closeness;
            end = cell_offset(anchor, face, (int32_t)lround(distance));
        }
    }
    return end;
}

// On ground the second point follows the slope. Otherwise it stays in the first click's plane,
// unless something is in front of that.
static karst_cell find_level_end(const client *client) {
    const shape_tool *tool = &client->shape;
    const karst_hit *target = &client->target;
    const karst_point eye = camera_get_position(client), aim = camera_get_aim(client);
    const double plane_y =
        shape_is_roof(get_shape(client)) ? tool->click.cell.y : tool->click_point.y;
    const double distance = (plane_y - eye.y) / aim.y;
    const bool hits_plane = distance > 0 && distance < KARST_MAX_DETAIL;
    if (target->kind != KARST_HIT_NOTHING &&
        (tool->is_on_ground || tool->is_inset || !hits_plane || target->distance < distance + 0.01))
        return shape_gesture_get_click(client, tool->is_inset).cell;
    return hits_plane ? cell_from_point(point_add_scaled(eye, aim, distance)) : tool->end;
}

static int32_t limit_distance(int32_t coordinate, int32_t anchor) {
    return (int32_t)clamp_double(coordinate, (double)anchor - MAX_DRAG_DISTANCE,
                                 (double)anchor + MAX_DRAG_DISTANCE);
}

karst_cell shape_gesture_find_end(const client *client) {
    const shape_tool *tool = &client->shape;
    const karst_cell anchor = tool->click.cell;
    karst_cell end;
    if (!shape_gesture_marks_height(client)) {
        end = find_level_end(client);
        end.y = anchor.y;
    } else if (tool->snaps_to_axis && get_shape(client) == KARST_BUILD_LINE) {
        end = find_end_on_axis(client);
    } else {
        end = client->target.kind == KARST_HIT_NOTHING
                  ? cell_from_point(get_point_in_air(client))
                  : shape_gesture_get_click(client, tool->is_inset).cell;
    }
    end = (karst_cell){limit_distance(end.x, anchor.x), limit_distance(end.y, anchor.y),
                       limit_distance(end.z, anchor.z)};
    if (get_shape(client) != KARST_BUILD_WALL || !tool->snaps_to_axis)
        return end;
    return abs(end.x - anchor.x) >= abs(end.z - anchor.z) ? (karst_cell){end.x, end.y, anchor.z}
                                                          : (karst_cell){anchor.x, end.y, end.z};
}

// ---- The command ----

// Sets the corners of the shape's base.
static void set_footprint(const client *client, build_request *request) {
    const shape_tool *tool = &client->shape;
    if (tool->stage == STAGE_FITTED) {
        request->from = tool->fitted_box.low;
        request->to = tool->fitted_box.high;
        if (tool->is_stacked || shape_is_roof(request->shape))
            request->from.y = ++request->to.y;
        return;
    }
    request->from = tool->click.cell;
    request->to = tool->end;
    if ((request->shape == KARST_BUILD_CYLINDER || request->shape == KARST_BUILD_DOME) &&
        tool->outline == OUTLINE_FROM_CENTRE) {
        const karst_cell centre = tool->click.cell;
        const int32_t radius = (int32_t)lround(fmin(
            hypot(tool->end.x - centre.x, tool->end.z - centre.z), MAX_DRAG_DISTANCE / 2.0 - 1));
        request->from = (karst_cell){centre.x - radius, centre.y, centre.z - radius};
        request->to = (karst_cell){centre.x + radius, centre.y, centre.z + radius};
    }
    // The floor is then level with the ground.
    if (request->has_floor && tool->is_on_ground && !tool->is_inset)
        request->from.y--;
}

// Returns the height of a shape that stands on its footprint, in cells.
static int32_t get_height(const shape_tool *tool, const build_request *request, int32_t span) {
    switch (request->shape) {
    case KARST_BUILD_DOME:
    case KARST_BUILD_ARCH:
        return tool->rise ? tool->rise : (span + 1) / 2;
    case KARST_BUILD_WALLS:
        return tool->height + request->has_floor;
    case KARST_BUILD_BOX:
    case KARST_BUILD_WALL:
    case KARST_BUILD_CYLINDER:
        return tool->height;
    default:
        return 1;
    }
}

static void set_extent(const client *client, build_request *request) {
    const shape_tool *tool = &client->shape;
    set_footprint(client, request);
    const int32_t width = abs(request->to.x - request->from.x) + 1,
                  depth = abs(request->to.z - request->from.z) + 1;
    const bool is_arch = request->shape == KARST_BUILD_ARCH;
    // Whether the arch's span or the roof's ridge is along x.
    const bool is_along_x = (width >= depth) != (tool->direction == DIRECTION_ACROSS);
    if (is_arch || request->shape == KARST_BUILD_GABLED_ROOF)
        request->axis = is_along_x != is_arch ? KARST_AXIS_X : KARST_AXIS_Z;
    const bool fills_box = tool->stage == STAGE_FITTED && !tool->is_stacked;
    if (fills_box || shape_gesture_marks_height(client))
        return;
    const int32_t span = (is_arch ? is_along_x : width < depth) ? width : depth;
    request->to.y = request->from.y + get_height(tool, request, span) - 1;
}

// A floor that starts on a block, as a balcony does, is meant to span what is below it.
static bool stands_on_surface(const shape_tool *tool, karst_build_shape shape) {
    if (tool->stage == STAGE_FITTED || tool->is_inset || shape == KARST_BUILD_LINE)
        return false;
    return tool->is_on_ground || (tool->click.face == KARST_FACE_TOP && shape != KARST_BUILD_FLOOR);
}

void shape_gesture_make_command(const client *client, command *command) {
    const shape_tool *tool = &client->shape;
    const karst_build_shape shape = get_shape(client);
    memset(command, 0, sizeof *command);
    command->type = COMMAND_BUILD;
    command->build.click = tool->click;
    build_request *request = &command->build.request;
    request->shape = shape;
    request->thickness = (uint8_t)tool->thickness;
    request->overhang = (uint8_t)tool->overhang;
    request->pitch =
        (uint8_t[]){KARST_PITCH_SHALLOW, KARST_PITCH_NORMAL, KARST_PITCH_STEEP}[tool->pitch];
    request->style = (uint8_t)tool->style;
    request->hollow = shape == KARST_BUILD_BOX ? tool->is_box_hollow : tool->hollow;
    request->has_floor = shape == KARST_BUILD_WALLS && tool->has_floor;
    request->has_foundation = tool->has_foundation && stands_on_surface(tool, shape);
    request->has_open_gables = tool->gables;
    request->carve = tool->carve;
    request->erases = tool->button == ACTION_BREAK;
    request->blend = blend_get_active(client);
    set_extent(client, request);
}
