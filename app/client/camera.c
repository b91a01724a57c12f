#include "client/camera.h"

#include "client/controller.h"
#include "common/point_math.h"

static const double min_distance = 2, max_distance = 512, default_distance = 16;
static const double rotation_speed = 1.6; // radians per second
static const double zoom_speed = 8;       // notches per second
static const double zoom_per_notch = 1.15;

static double camera_get_yaw(const client *client) {
    if (client->photo.is_active)
        return client->photo.yaw;
    return client->camera.orbiting ? client->camera.yaw : client->player->yaw;
}

karst_point camera_get_forward(const client *client) {
    if (client->photo.is_active)
        return direction_from_angles(client->photo.yaw, client->photo.pitch);
    return direction_from_angles(camera_get_yaw(client), client->camera.orbiting
                                                             ? client->camera.pitch
                                                             : client->player->pitch);
}

karst_face camera_get_heading(const client *client) {
    return face_from_direction(direction_from_angles(camera_get_yaw(client), 0));
}

karst_mirror camera_get_mirror(const client *client) {
    bool along_x = camera_get_heading(client) <= KARST_FACE_EAST;
    return along_x ? KARST_MIRROR_Z : KARST_MIRROR_X;
}

karst_point camera_get_position(const client *client) {
    if (client->photo.is_active)
        return point_lerp(client->photo.previous_position, client->photo.position,
                          client->tick_accumulator / TICK_SECONDS);
    const camera *camera = &client->camera;
    return camera->orbiting
               ? point_add_scaled(camera->pivot, camera_get_forward(client), -camera->distance)
               : controller_get_eye(client);
}

static karst_point offset_in_view_plane(const camera *camera, karst_point from, double right,
                                        double up) {
    from = point_add_scaled(from, direction_from_angles(camera->yaw + M_PI_2, 0), right);
    return point_add_scaled(from, direction_from_angles(camera->yaw, camera->pitch + M_PI_2), up);
}

karst_point camera_get_aim(const client *client) {
    const camera *camera = &client->camera;
    karst_point forward = camera_get_forward(client);
    if (!camera->orbiting)
        return forward;
    return point_normalize(
        offset_in_view_plane(camera, forward, camera->cursor_right, camera->cursor_up));
}

void camera_rotate_angles(double *yaw, double *pitch, double right, double up) {
    // At exactly 90 degrees the view matrix would lose its heading.
    const double max_pitch = M_PI_2 - 0.002;
    *yaw = remainder(*yaw + right, 2 * M_PI);
    *pitch = clamp_double(*pitch + up, -max_pitch, max_pitch);
}

static void rotate_player(client *client, double right, double up) {
    double yaw = client->player->yaw, pitch = client->player->pitch;
    camera_rotate_angles(&yaw, &pitch, right, up);
    if (yaw != client->player->yaw || pitch != client->player->pitch)
        client_send(client, &(command){COMMAND_LOOK, .look = {yaw, pitch}});
}

void camera_apply_rotation(client *client, double right, double up) {
    camera *camera = &client->camera;
    photo_mode *photo = &client->photo;
    const double zoom_factor = fmin(photo->field_of_view / 70, 1); // steadies a long lens
    if (photo->is_active)
        camera_rotate_angles(&photo->yaw, &photo->pitch, right * zoom_factor, up * zoom_factor);
    else if (!camera->orbiting)
        rotate_player(client, right, up);
    else if (!client->held[ACTION_SPRINT])
        camera_rotate_angles(&camera->yaw, &camera->pitch, right, up);
    else
        camera->pivot = offset_in_view_plane(camera, camera->pivot, -right * camera->distance / 2,
                                             -up * camera->distance / 2);
}

// The pivot is the point under the crosshair, so the view is unchanged on entering orbit.
void camera_toggle_orbit(client *client) {
    camera *camera = &client->camera;
    if (camera->orbiting) {
        camera->orbiting = false;
        return;
    }
    karst_point eye = camera_get_position(client), forward = camera_get_forward(client);
    karst_hit hit = client_raycast(client, eye, forward, max_distance);
    double distance =
        hit.kind != KARST_HIT_NOTHING ? fmax(hit.distance, min_distance) : default_distance;
    *camera = (struct camera){.orbiting = true,
                              .pivot = point_add_scaled(eye, forward, distance),
                              .yaw = client->player->yaw,
                              .pitch = client->player->pitch,
                              .distance = distance};
}

void camera_apply_zoom(client *client, double notches) {
    camera *camera = &client->camera;
    camera->distance =
        clamp_double(camera->distance / pow(zoom_per_notch, notches), min_distance, max_distance);
}

void camera_apply_movement(client *client, karst_point movement, double seconds) {
    camera_apply_rotation(client, -movement.x * rotation_speed * seconds,
                          -movement.y * rotation_speed * seconds);
    camera_apply_zoom(client, movement.z * zoom_speed * seconds);
}
