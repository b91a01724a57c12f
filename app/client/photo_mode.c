#include "client/photo_mode.h"

#include "client/camera.h"
#include "client/tools.h"
#include "common/point_math.h"

constexpr double DEFAULT_SPEED = 8; // in cells per second
constexpr double SPRINT_FACTOR = 4;
constexpr double HOURS_PER_PRESS = 0.25;
constexpr double HOURS_PER_SECOND = 3; // once the key has been held for HOLD_SECONDS
constexpr double HOLD_SECONDS = 0.3;
constexpr double DEGREES_PER_NOTCH = 5;

void photo_mode_enter(client *client, double field_of_view) {
    if (client->photo.is_active)
        return;
    tools_interrupt(client);
    const bool is_orbiting = client->camera.orbiting;
    const karst_point position = camera_get_position(client);
    client->photo =
        (photo_mode){.is_active = true,
                     .was_orbiting = is_orbiting,
                     .previous_position = position,
                     .position = position,
                     .yaw = is_orbiting ? client->camera.yaw : client->player->yaw,
                     .pitch = is_orbiting ? client->camera.pitch : client->player->pitch,
                     .hour = sim_get_hour(client->sim),
                     .field_of_view = field_of_view,
                     .speed = DEFAULT_SPEED};
    client->camera.orbiting = false;
}

void photo_mode_leave(client *client) {
    if (client->photo.is_active)
        client->camera.orbiting = client->photo.was_orbiting;
    client->photo.is_active = false;
}

static void add_hours(photo_mode *photo, double hours) {
    photo->hour = fmod(photo->hour + hours + 24, 24);
    photo->idle_seconds = 0;
}

void photo_mode_run_tick(client *client, karst_point movement) {
    photo_mode *photo = &client->photo;
    const double distance =
        photo->speed * (client->held[ACTION_SPRINT] ? SPRINT_FACTOR : 1) * TICK_SECONDS;
    karst_point next = photo->previous_position = photo->position;
    next = point_add_scaled(next, direction_from_angles(photo->yaw, photo->pitch),
                            movement.z * distance);
    next = point_add_scaled(next, direction_from_angles(photo->yaw + M_PI_2, 0),
                            movement.x * distance);
    photo->position =
        (karst_point){clamp_double(next.x, -KARST_MAX_XZ, KARST_MAX_XZ),
                      clamp_double(next.y + movement.y * distance, KARST_MIN_Y, KARST_MAX_Y),
                      clamp_double(next.z, -KARST_MAX_XZ, KARST_MAX_XZ)};
    photo->idle_seconds += TICK_SECONDS;
    const int direction = client->held[ACTION_NEXT] - client->held[ACTION_PREVIOUS];
    photo->held_seconds = direction ? photo->held_seconds + TICK_SECONDS : 0;
    if (photo->held_seconds > HOLD_SECONDS)
        add_hours(photo, direction * HOURS_PER_SECOND * TICK_SECONDS);
}

void photo_mode_apply_zoom(photo_mode *photo, int notches) {
    photo->field_of_view = clamp_double(photo->field_of_view - notches * DEGREES_PER_NOTCH,
                                        MIN_PHOTO_FIELD_OF_VIEW, MAX_PHOTO_FIELD_OF_VIEW);
    photo->idle_seconds = 0;
}

void photo_mode_handle_action(photo_mode *photo, action action) {
    if (action == ACTION_PREVIOUS || action == ACTION_NEXT) {
        add_hours(photo, action == ACTION_NEXT ? HOURS_PER_PRESS : -HOURS_PER_PRESS);
    } else if (action == ACTION_SMALLER || action == ACTION_LARGER) {
        photo_mode_apply_zoom(photo, action == ACTION_LARGER ? 1 : -1);
    } else if (action == ACTION_WEAKER || action == ACTION_STRONGER) {
        photo->speed = clamp_double(photo->speed * (action == ACTION_STRONGER ? 2 : 0.5),
                                    MIN_PHOTO_SPEED, MAX_PHOTO_SPEED);
        photo->idle_seconds = 0;
    }
}
