#include "client/controller.h"

#include "common/point_math.h"

static const double standing_eye_height = 1.62, crouching_eye_height = 1.32;
static const double eye_smoothing =
    0.25; // the fraction of the remaining height applied in each tick
static const double min_step_height = 0.2, max_step_height = 1.1; // smoothed by the eye
static const double body_radius = 3; // around the feet: the cells that a move reads
static const double stride_length = 1.9, min_landing_speed = 4;

static karst_point compute_eye_position(const client *client) {
    return point_add_scaled(client->player->body.feet, (karst_point){.y = 1},
                            client->controller.eye_height);
}

void controller_reset_after_teleport(client *client) {
    client->sculpt.mirror = KARST_MIRROR_NONE;
    client->sculpt.anchored = false;
    client->controller.eye_height = standing_eye_height;
    client->controller.previous_eye = client->controller.current_eye = compute_eye_position(client);
}

karst_point controller_get_eye(const client *client) {
    return point_lerp(client->controller.previous_eye, client->controller.current_eye,
                      client->tick_accumulator / TICK_SECONDS);
}

void controller_teleport_player(client *client, karst_point feet) {
    client_send(client, &(command){COMMAND_TELEPORT, .position = feet});
    client->camera.orbiting = false;
    controller_reset_after_teleport(client);
}

static void queue_footstep(client *client) {
    karst_point down = {.y = -1};
    karst_hit hit =
        client_raycast(client, point_add_scaled(client->player->body.feet, down, -0.5), down, 1.5);
    if (hit.kind == KARST_HIT_NOTHING)
        return;
    const char *sounds = hit.kind == KARST_HIT_BLOCK
                             ? karst_block_describe(client->world, hit.block)->sounds
                             : karst_material_describe(client->world, hit.material)->sounds;
    event_queue_push(
        &client->events,
        (client_event){.type = EVENT_FOOTSTEP, .position = hit.at, .sound_set = sounds});
}

static void update_stride(client *client, const karst_body *before) {
    const karst_body *body = &client->player->body;
    if (!body->grounded)
        return;
    client->controller.stride_distance += point_get_distance(body->feet, before->feet);
    if (client->controller.stride_distance < stride_length &&
        before->velocity.y > -min_landing_speed)
        return;
    client->controller.stride_distance = 0;
    queue_footstep(client);
}

static void update_eye(client *client, const karst_body *before, bool crouching) {
    controller *controller = &client->controller;
    double rise = client->player->body.feet.y - before->feet.y;
    if (before->grounded && client->player->body.grounded && fabs(rise) > min_step_height &&
        fabs(rise) < max_step_height)
        controller->eye_height =
            clamp_double(controller->eye_height - rise, 0.5, standing_eye_height + 0.6);
    controller->eye_height +=
        ((crouching ? crouching_eye_height : standing_eye_height) - controller->eye_height) *
        eye_smoothing;
    controller->previous_eye = controller->current_eye;
    controller->current_eye = compute_eye_position(client);
}

void controller_run_tick(client *client, karst_point movement) {
    const player *player = client->player;
    karst_point direction = {.y = movement.y};
    direction = point_add_scaled(direction, direction_from_angles(player->yaw, 0), movement.z);
    direction =
        point_add_scaled(direction, direction_from_angles(player->yaw + M_PI_2, 0), movement.x);
    karst_controls controls = {
        .direction = direction,
        .jump = movement.y > 0 || (client->held[ACTION_JUMP] && !client->camera.orbiting),
        .sprint = client->held[ACTION_SPRINT],
        .crouch = client->held[ACTION_CROUCH] && !player->flying && !client->camera.orbiting,
    };
    karst_body before = player->body;
    // A move would block on loading chunks, so the player stands still until they are resident.
    if (client_is_region_loaded(client, before.feet,
                                body_radius + point_get_length(before.velocity) * TICK_SECONDS))
        client_send(client, &(command){COMMAND_MOVE, .controls = controls});
    update_stride(client, &before);
    update_eye(client, &before, controls.crouch);
}
