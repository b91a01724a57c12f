#include "ui/play/figure.h"

#include "common/point_math.h"

#include <cglm/cglm.h>

constexpr double WALKING_SPEED = 4;   // in cells per second; it gives a full stride
constexpr double MAX_HEAD_TURN = 0.9; // relative to the body, in radians

// In cells.
constexpr double STANDING_HEIGHT = 1.9;
constexpr double CROUCH_DEPTH = 0.3;
constexpr double MIN_DISTANCE =
    0.6; // players spawn at one point, where it would surround the camera

scene_colour figure_get_colour(const char *name) {
    uint32_t hash = 0;
    for (; *name; name++)
        hash = (hash ^ hash >> 15 ^ (uint8_t)*name) * 2654435761U;
    const float hue = (float)(hash >> 16) / 65536 * 2 * GLM_PIf, third = 2 * GLM_PIf / 3;
    return (scene_colour){0.62F + 0.36F * cosf(hue), 0.58F + 0.3F * cosf(hue - third),
                          0.62F + 0.36F * cosf(hue + third), 1};
}

double figure_get_height(const figure_animation *animation) {
    return STANDING_HEIGHT - CROUCH_DEPTH * animation->crouch_weight;
}

static double wrap_angle(double angle) { return remainder(angle, 2 * M_PI); }

static bool is_floating(const pose *pose) {
    return pose->is_flying || (pose->is_swimming && !pose->is_grounded);
}

static void advance_postures(figure_animation *animation, const pose *pose, karst_point velocity,
                             double blend) {
    const double stride = fmin(hypot(velocity.x, velocity.z) / WALKING_SPEED, 1),
                 forward_speed = point_dot_product(velocity, direction_from_angles(pose->yaw, 0));
    const double head_turn =
        wrap_angle(pose->yaw - animation->body_yaw) *
        (1 - blend * (animation->animator.has_started ? fmax(stride, 0.1) : 1));
    animation->body_yaw = pose->yaw - clamp_double(head_turn, -MAX_HEAD_TURN, MAX_HEAD_TURN);
    animation->crouch_weight +=
        ((pose->is_crouching && !is_floating(pose)) - animation->crouch_weight) * blend;
    animation->flight_weight += (is_floating(pose) - animation->flight_weight) * blend;
    animation->edit_weight += (pose->is_editing - animation->edit_weight) * blend;
    animation->lean +=
        (clamp_double(forward_speed / (2 * WALKING_SPEED), -1, 1) - animation->lean) * blend;
}

static void sample_postures(const figure_animation *animation, const pose *pose,
                            scene_figure *figure) {
    const animator *animator = &animation->animator;
    const double flight = animation->flight_weight;
    const struct {
        const char *name;
        double weight;
    } postures[] = {{"walk", animator->gait_weight},
                    {"idle", 1 - animator->gait_weight},
                    {"crouch", animation->crouch_weight},
                    {"fly", flight},
                    {"lean", animation->lean * flight},
                    {"reach", animation->edit_weight * (1 + pose->pitch / M_PI_2)}};
    static_assert(sizeof postures / sizeof *postures == SCENE_MAX_SAMPLES);
    for (int index = 0; index < SCENE_MAX_SAMPLES; index++)
        figure->samples[index] =
            sample_animation(karst_entity_type_find_animation(figure->type, postures[index].name),
                             animator->seconds, postures[index].weight);
    figure->samples[0].time = animator->gait_time;
}

void figure_update(figure_animation *animation, const view_context *context, const pose *pose,
                   karst_point velocity, scene_colour colour, draw_list *list) {
    const karst_entity_type *type = karst_entity_type_find(context->world, KARST_PLAYER_ENTITY);
    advance_postures(animation, pose, velocity, animator_get_blend(&animation->animator, context));
    const karst_point head =
        point_add_scaled(pose->feet, (karst_point){.y = 1}, figure_get_height(animation) - 0.4);
    animator_advance(&animation->animator, context, head,
                     karst_entity_type_find_animation(type, "walk"),
                     is_floating(pose) ? 0 : fmin(hypot(velocity.x, velocity.z), 2 * WALKING_SPEED),
                     WALKING_SPEED);
    if (point_get_distance(head, context->eye) < MIN_DISTANCE)
        return;
    scene_figure figure = animator_make_figure(&animation->animator, type, pose->feet);
    figure.tint = colour;
    figure.yaw = (float)animation->body_yaw;
    figure.look_yaw = (float)wrap_angle(pose->yaw - animation->body_yaw);
    figure.look_pitch = (float)clamp_double(pose->pitch, -1, 1.1);
    sample_postures(animation, pose, &figure);
    draw_list_add_figure(list, &figure);
    animator_add_shadow(&animation->animator, context, pose->feet, type->width, list);
}
