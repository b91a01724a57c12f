#include "client/effects.h"

#include "common/light.h"
#include "common/point_math.h"
#include "sim/block_names.h"

#include <stdlib.h>

static const particle_burst debris = {
    12, .velocity.y = 3, .spread = 3, .radius = 0.6, .gravity = 18, .lifetime = 0.5, .size = 0.14};
static const double initial_scale = 0.55; // large enough to be visible in the first frame

void effects_free(effects *effects) {
    array_free(&effects->list);
    *effects = (struct effects){0};
}

// The effect is dropped if allocation fails.
static void append_effect(effects *effects, effect added) {
    if (array_reserve(&effects->list, effects->list.count + 1))
        effects->list.items[effects->list.count++] = added;
}

static double random_symmetric(effects *effects, double magnitude) {
    effects->random_state = effects->random_state * 1664525 + 1013904223; // linear congruential
    return (2.0 * effects->random_state / UINT32_MAX - 1) * magnitude;
}

// Samples the six neighbours, since an opaque `cell` has no light of its own.
static karst_light get_max_neighbour_light(karst_world *world, karst_cell cell) {
    karst_light brightest = {0}, light;
    for (karst_face face = 0; face < KARST_FACE_COUNT; face++) {
        if (karst_get_light(world, cell_offset(cell, face, 1), &light, nullptr))
            brightest = light_get_max(brightest, light);
    }
    return brightest;
}

static karst_point sample_unit_ball(effects *effects) {
    karst_point point;
    do
        point = (karst_point){random_symmetric(effects, 1), random_symmetric(effects, 1),
                              random_symmetric(effects, 1)};
    while (point_dot_product(point, point) > 1);
    return point;
}

// `source` supplies the centre, the light and the block or tile. The particles fly outwards.
static void spawn_particles(effects *effects, effect source, const particle_burst *burst) {
    for (unsigned index = 0; index < burst->count && effects->list.count < MAX_LIVE_PARTICLES;
         index++) {
        const karst_point offset = sample_unit_ball(effects);
        effect particle = source;
        particle.kind = EFFECT_PARTICLE;
        particle.at = point_add_scaled(source.at, offset, burst->radius);
        particle.velocity = point_add_scaled(burst->velocity, offset, burst->spread);
        particle.lifetime = burst->lifetime * (1 + random_symmetric(effects, 0.3));
        particle.gravity = burst->gravity;
        particle.size = burst->size;
        particle.colour = burst->colour;
        particle.glows = burst->glows;
        if (particle.lifetime > 0)
            append_effect(effects, particle);
    }
}

// A block or a tile that `world` lacks shows nothing.
static void start_burst(effects *effects, karst_world *world, const sim_effect *burst) {
    const bool has_tile = burst->type == SIM_EFFECT_TILE_PARTICLES;
    effect source = {.at = burst->at, .shape = has_tile ? FIGURE_CARD : FIGURE_CUBE};
    size_t tile = 0;
    if ((has_tile && !karst_tile_find(world, burst->name, &tile)) ||
        (burst->type == SIM_EFFECT_BLOCK_PARTICLES &&
         (!karst_block_find(world, burst->name, &source.block, nullptr) || !source.block)))
        return;
    source.tile = (uint16_t)tile;
    source.light = get_max_neighbour_light(world, cell_from_point(burst->at));
    spawn_particles(effects, source, &burst->particles);
}

void effects_handle_event(effects *effects, karst_world *world, const client_event *event) {
    if (event->type == EVENT_EFFECT && !sim_effect_is_sound(&event->effect))
        start_burst(effects, world, &event->effect);
    if ((event->type != EVENT_BLOCK_PLACED && event->type != EVENT_BLOCK_BROKEN) ||
        block_get_shape(world, event->block) == KARST_SHAPE_WATER)
        return;
    effect started = {.kind = event->type == EVENT_BLOCK_PLACED ? EFFECT_GROWING : EFFECT_SHRINKING,
                      .block = event->block,
                      .at = event->position,
                      .light = get_max_neighbour_light(world, cell_from_point(event->position)),
                      .lifetime = EFFECT_SECONDS};
    append_effect(effects, started);
    if (event->type == EVENT_BLOCK_BROKEN)
        spawn_particles(effects, started, &debris);
}

// EFFECT_GROWING also expires if its block has been broken or undone.
static bool is_expired(const effect *effect, karst_world *world) {
    karst_contents contents;
    return effect->age >= effect->lifetime ||
           (effect->kind == EFFECT_GROWING &&
            karst_get(world, cell_from_point(effect->at), &contents, nullptr) &&
            contents.block != effect->block);
}

void effects_advance(effects *effects, karst_world *world, double seconds) {
    size_t live_count = 0;
    for (size_t i = 0; i < effects->list.count; i++) {
        effect effect = effects->list.items[i];
        effect.age += seconds;
        if (effect.kind == EFFECT_PARTICLE) {
            effect.velocity.y -= effect.gravity * seconds;
            effect.at = point_add_scaled(effect.at, effect.velocity, seconds);
        }
        if (!is_expired(&effect, world))
            effects->list.items[live_count++] = effect;
    }
    effects->list.count = live_count;
}

scene_block effect_get_instance(const effect *effect) {
    double progress = effect->age / effect->lifetime;
    scene_block instance = {.block = effect->block, .centre = effect->at, .light = effect->light};
    switch (effect->kind) {
    case EFFECT_GROWING:
        instance.scale = (float)(1 - (1 - initial_scale) * pow(1 - progress, 3));
        break;
    case EFFECT_SHRINKING:
        instance.scale = (float)(0.85 * (1 - progress) * (1 - progress));
        instance.turn = (float)progress;
        break;
    case EFFECT_PARTICLE:
        instance.scale = (float)(effect->size * (1 - progress * progress));
        instance.turn = (float)(effect->velocity.x * (1 + 4 * effect->age));
        instance.tilt = (float)(effect->velocity.z * (1 + 4 * effect->age));
        break;
    }
    return instance;
}

void effects_add_figures(const effects *effects, karst_point forward, draw_list *list) {
    for (size_t index = 0; index < effects->list.count; index++) {
        const effect *effect = &effects->list.items[index];
        if (effect->block)
            continue;
        const scene_block motion = effect_get_instance(effect);
        const karst_light light = effect->light;
        const bool faces_camera = effect->shape == FIGURE_CARD;
        draw_list_add_figure(
            list,
            &(scene_figure){
                effect->shape, effect->glows, effect->tile, .at = effect->at, .scale = motion.scale,
                .yaw = faces_camera ? (float)atan2(forward.x, -forward.z) : motion.turn,
                .pitch = faces_camera ? (float)asin(clamp_double(forward.y, -1, 1)) : motion.tilt,
                .tint = scene_colour_from_bytes(effect->colour),
                .light = {light.sky, light.red, light.green, light.blue}});
    }
}
