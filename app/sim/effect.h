// A sound or a burst of particles that the simulation shows to players. It is a plain value.
#pragma once

#include "karst.h"

enum {
    EFFECT_NAME_SIZE = 256,
    EFFECT_RANGE = 48, // in cells; more distant players do not get a positioned effect
    MAX_BURST_PARTICLES = 256,
};

// The ranges of the fields below. Each is checked where a mod or a server supplies it.
constexpr double MIN_SOUND_PITCH = 0.25;
constexpr double MAX_SOUND_PITCH = 4;
constexpr double MAX_PARTICLE_SPEED = 100;
constexpr double MAX_PARTICLE_RADIUS = 16;
constexpr double MAX_PARTICLE_SECONDS = 10;
constexpr double MAX_PARTICLE_SIZE = 2;

// The values are part of the protocol.
typedef enum sim_effect_type : uint8_t {
    SIM_EFFECT_SOUND,            // `name`, at `at`
    SIM_EFFECT_UNPOSITIONED,     // the same, heard equally everywhere
    SIM_EFFECT_COLOUR_PARTICLES, // cubes
    SIM_EFFECT_TILE_PARTICLES,   // `name` is a tile's
    SIM_EFFECT_BLOCK_PARTICLES,  // `name` is a block's
} sim_effect_type;

typedef struct particle_burst {
    unsigned count;
    karst_point velocity; // in cells per second
    double spread;        // the greatest random speed that is added to `velocity`
    double radius;        // of the sphere in which they start
    double gravity;       // in cells per second squared; its magnitude is up to MAX_PARTICLE_SPEED
    double lifetime, size;
    karst_colour colour;
    bool glows;
} particle_burst;

typedef struct sim_effect {
    sim_effect_type type;
    char name[EFFECT_NAME_SIZE];
    karst_point at;
    double volume, pitch; // of a sound; `volume` is from 0 to 1
    particle_burst particles;
} sim_effect;

// `at` may be null.
sim_effect sim_effect_make_sound(const char *name, const karst_point *at);

static inline bool sim_effect_is_sound(const sim_effect *effect) {
    return effect->type <= SIM_EFFECT_UNPOSITIONED;
}

// Whether a player at `position` is near enough to get `effect`.
bool sim_effect_reaches(const sim_effect *effect, karst_point position);

struct sim;
struct player;

// Shows `effect` to `recipient`, or to every player that it reaches if that is null.
void sim_emit_effect(const struct sim *sim, const struct player *recipient,
                     const sim_effect *effect);
