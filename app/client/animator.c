#include "client/animator.h"

#include "common/light.h"
#include "common/point_math.h"

#include <string.h>

constexpr double BLEND_RATE = 10;          // per second
constexpr double MAX_GAIT_FREQUENCY = 4.5; // in cycles per second
constexpr double LIGHT_INTERVAL = 0.15;    // in seconds, at the camera; it grows with distance

// In cells.
constexpr double MAX_LIGHT_DISTANCE = 96; // beyond it, a figure keeps its last light
constexpr double MAX_SHADOW_DISTANCE = 32;
constexpr double MAX_SHADOW_DROP = 3;
constexpr double SHADOW_RAY_HEIGHT = 0.2;
constexpr double SHADOW_LIFT = 0.04;

void draw_list_add_figure(draw_list *list, const scene_figure *figure) {
    if (array_reserve(&list->figures, list->figures.count + 1))
        list->figures.items[list->figures.count++] = *figure;
}

void draw_list_add_block(draw_list *list, const scene_block *block) {
    if (array_reserve(&list->blocks, list->blocks.count + 1))
        list->blocks.items[list->blocks.count++] = *block;
}

void draw_list_free(draw_list *list) {
    array_free(&list->figures);
    array_free(&list->blocks);
}

static double get_squared_distance(karst_point a, karst_point b) {
    const karst_point offset = point_subtract(a, b);
    return point_dot_product(offset, offset);
}

double animator_get_blend(const animator *animator, const view_context *context) {
    const double step = BLEND_RATE * context->seconds;
    return animator->has_started ? step / (1 + step) : 1;
}

karst_animation_sample sample_animation(const karst_animation *animation, double seconds,
                                        double weight) {
    const double period = animation && animation->seconds > 0 ? animation->seconds : 1;
    return (karst_animation_sample){animation, seconds / period,
                                    fabs(weight) > 0.002 ? (float)weight : 0};
}

// A cell inside the ground or a block has no light, so the one above it counts too.
static void sample_light(animator *animator, const view_context *context, karst_point centre) {
    const karst_cell cell = cell_from_point(centre);
    karst_light light, above = {};
    if (!(context->may_block ? karst_get_light(context->world, cell, &light, nullptr)
                             : peek_cell(context->world, cell, &(karst_contents){}, &light)))
        return;
    if (!(light.sky | light.red | light.green | light.blue) &&
        karst_get_light(context->world, cell_offset(cell, KARST_FACE_TOP, 1), &above, nullptr))
        light = above;
    animator->target_light = light;
}

static void advance_light(animator *animator, const view_context *context, karst_point centre) {
    const double distance = sqrt(get_squared_distance(centre, context->eye));
    animator->light_age += context->seconds;
    if (!animator->has_started)
        animator->target_light.sky = KARST_MAX_LIGHT;
    if (!animator->has_started || animator->light_age >= LIGHT_INTERVAL * (1 + distance / 16)) {
        animator->light_age = 0;
        if (distance <= MAX_LIGHT_DISTANCE || context->may_block)
            sample_light(animator, context, centre);
    }
    const karst_light target = animator->target_light;
    const float levels[] = {target.sky, target.red, target.green, target.blue};
    const float blend = (float)animator_get_blend(animator, context);
    for (int channel = 0; channel < 4; channel++)
        animator->light[channel] += (levels[channel] - animator->light[channel]) * blend;
}

void animator_advance(animator *animator, const view_context *context, karst_point centre,
                      const karst_animation *gait, double speed, double full_speed) {
    advance_light(animator, context, centre);
    animator->seconds += context->seconds;
    animator->gait_time += gait && gait->stride > 0
                               ? fmin(speed / gait->stride, MAX_GAIT_FREQUENCY) * context->seconds
                               : sample_animation(gait, context->seconds, 1).time;
    const double weight = gait ? fmin(speed / fmax(full_speed, 0.1), 1) : 0;
    animator->gait_weight +=
        (weight - animator->gait_weight) * animator_get_blend(animator, context);
    animator->has_started = true;
}

scene_figure animator_make_figure(const animator *animator, const karst_entity_type *type,
                                  karst_point at) {
    scene_figure figure = {.type = type, .at = at, .scale = 1, .tint = {1, 1, 1, 1}};
    memcpy(figure.light, animator->light, sizeof figure.light);
    return figure;
}

static void find_ground(animator *animator, karst_world *world, karst_point origin) {
    const karst_ray ray = {
        origin, {.y = -1}, MAX_SHADOW_DROP, .loaded_only = true, .filter = KARST_RAY_SOLID};
    karst_hit hit;
    const bool has_hit = karst_raycast(world, &ray, &hit, nullptr) && hit.kind != KARST_HIT_NOTHING;
    animator->ray_origin = origin;
    animator->ground = has_hit ? hit.at : origin;
    animator->ground_normal = has_hit ? hit.normal : (karst_point){};
}

void animator_add_shadow(animator *animator, const view_context *context, karst_point feet,
                         double width, draw_list *list) {
    const double distance = sqrt(get_squared_distance(feet, context->eye));
    if (distance > MAX_SHADOW_DISTANCE)
        return;
    const karst_point origin = {feet.x, feet.y + SHADOW_RAY_HEIGHT, feet.z};
    if (animator->light_age == 0 || get_squared_distance(origin, animator->ray_origin) > 1e-4)
        find_ground(animator, context->world, origin);
    const karst_point normal = animator->ground_normal;
    if (normal.y < 0.5)
        return;
    const double opacity = 0.4 * (1 - (origin.y - animator->ground.y) / MAX_SHADOW_DROP) *
                           fmin(4 * (1 - distance / MAX_SHADOW_DISTANCE), 1);
    draw_list_add_figure(
        list, &(scene_figure){.shape = FIGURE_SHADOW,
                              .at = point_add_scaled(animator->ground, normal, SHADOW_LIFT),
                              .scale = (float)(1.5 * width + 0.2),
                              .pitch = (float)atan2(normal.z, normal.y),
                              .roll = (float)-asin(clamp_double(normal.x, -1, 1)),
                              .tint.alpha = (float)opacity});
}
