// Animations of placed and broken blocks, and particles. They are cosmetic: an edit has
// already been committed.
#pragma once

#include "client/animator.h"
#include "client/event_queue.h"

#define EFFECT_SECONDS 0.3

enum { MAX_LIVE_PARTICLES = 2048 }; // beyond it, a burst from the simulation is cut short

typedef enum effect_kind { EFFECT_GROWING, EFFECT_SHRINKING, EFFECT_PARTICLE } effect_kind;

typedef struct effect {
    effect_kind kind;
    karst_block block; // air for a particle that is a figure
    karst_point at, velocity;
    karst_light light;
    double age, lifetime;
    double gravity, size; // of a particle
    figure_shape shape;   // this and the following are for a figure
    uint16_t tile;
    karst_colour colour;
    bool glows;
} effect;

// A zeroed struct is an empty list.
typedef struct effects {
    ARRAY(effect) list;
    uint32_t random_state;
} effects;

void effects_free(effects *effects);

// Starts the effects of `event`, if it has any.
void effects_handle_event(effects *effects, karst_world *world, const client_event *event);
void effects_advance(effects *effects, karst_world *world, double seconds);

// For an `effect` that has a block.
scene_block effect_get_instance(const effect *effect);

// Adds the other effects to `list`, for a camera that looks along the unit vector `forward`.
void effects_add_figures(const effects *effects, karst_point forward, draw_list *list);
