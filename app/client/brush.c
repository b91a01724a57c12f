#include "client/brush.h"

#include "client/camera.h"
#include "client/controller.h"
#include "common/point_math.h"

bool brush_get_position(const client *client, karst_point *position) {
    const sculpt_tool *sculpt = &client->sculpt;
    if (sculpt->stroke.active)
        *position = sculpt->stroke.position;
    else if (client->target.kind != KARST_HIT_NOTHING)
        *position = client->target.at;
    else if (client->player->flying && sculpt->tool == TOOL_SHAPE) // in mid-air
        *position = point_add_scaled(camera_get_position(client), camera_get_aim(client),
                                     6 + 3 * sculpt->radius);
    else
        return false;
    return true;
}

karst_point brush_mirror_point(const sculpt_tool *sculpt, karst_point point) {
    double *coordinate = sculpt->mirror == KARST_MIRROR_X ? &point.x : &point.z;
    if (sculpt->mirror)
        *coordinate = 2 * sculpt->mirror_at - *coordinate;
    return point;
}

double brush_get_bounding_radius(const sculpt_tool *sculpt) {
    static const double squared_ratios[] = {
        [KARST_BRUSH_SPHERE] = 1, [KARST_BRUSH_BOX] = 3, [KARST_BRUSH_CYLINDER] = 2};
    return sculpt->radius * sqrt(squared_ratios[sculpt->shape]);
}

// Excludes the player's body from `brush`, and a shaft above it if the brush or its mirror image
// contains the eye.
static void exclude_player_volume(const client *client, karst_brush *brush) {
    static const karst_point below = {-0.5, 0, -0.5}, above = {0.5, 2, 0.5};
    karst_point feet = client->player->body.feet, eye = controller_get_eye(client);
    karst_point mirrored_eye = brush_mirror_point(&client->sculpt, eye);
    double radius = brush_get_bounding_radius(&client->sculpt);
    brush->clear_low = point_add_scaled(feet, below, 1);
    brush->clear_high = point_add_scaled(feet, above, 1);
    if (point_get_segment_distance(eye, brush->at, brush->sweep) < radius ||
        point_get_segment_distance(mirrored_eye, brush->at, brush->sweep) < radius)
        brush->clear_high.y += 2 * radius;
}

bool brush_send_op(client *client, karst_brush brush) {
    const sculpt_tool *sculpt = &client->sculpt;
    brush.shape = sculpt->shape;
    brush.radius = sculpt->radius;
    brush.material = sculpt->material;
    brush.on_blocks = sculpt->stroke.active ? sculpt->stroke.on_blocks : sculpt->on_blocks;
    brush.mirror = sculpt->mirror;
    brush.mirror_at = sculpt->mirror_at;
    // Rising ground carries the player, where an exclusion would leave a pit.
    if (brush.on_blocks || brush.mode < KARST_BRUSH_RAISE)
        exclude_player_volume(client, &brush);
    return client_send(client, &(command){COMMAND_SCULPT, .brush = brush});
}
