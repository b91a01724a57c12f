// game.play_sound and game.spawn_particles.
#include "karst.h"
#include "mods/mod.h"
#include "shared/colour_text.h"
#include "sim/block_names.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MAX_EFFECTS_PER_TICK = 64 }; // of all mods together; further ones are dropped

typedef struct effects_state {
    int effect_count; // in this tick
} effects_state;

static double field_get_bounded(const fields *table, const char *name, double fallback, double min,
                                double max) {
    const double value = field_get_number_or(table, name, fallback);
    if (value < min || value > max)
        field_fail(table, name, "must be from %g to %g, not %g", min, max, value);
    return value;
}

static karst_point field_get_bounded_point(const fields *table, const char *name, double limit) {
    const karst_point point = field_get_point(table, name);
    if (fmax(fabs(point.x), fmax(fabs(point.y), fabs(point.z))) > limit)
        field_fail(table, name, "must be from %.10g to %.10g on each axis", -limit, limit);
    return point;
}

// Returns whether the effect was sent.
static int emit_effect(const fields *options, const sim_effect *effect) {
    lua_State *lua = options->lua;
    const player *recipient = nullptr;
    if (field_is_set(options, "player")) {
        field_push(options, "player");
        recipient = check_player_argument(lua, lua_gettop(lua));
    }
    effects_state *state = mods_get_extension_state(get_mods(lua), &effects_extension);
    const bool is_within_limit = state->effect_count < MAX_EFFECTS_PER_TICK;
    state->effect_count += is_within_limit;
    if (is_within_limit)
        sim_emit_effect(mods_get_sim(get_mods(lua)), recipient, effect);
    lua_pushboolean(lua, is_within_limit);
    return 1;
}

static int play_sound(lua_State *lua) {
    const char *name = check_name_argument(lua, 1);
    const fields options = check_optional_fields(
        lua, 2, "play_sound", (const char *[]){"at", "player", "volume", "pitch", nullptr});
    if (!karst_sound_find(get_world(lua), name, &(size_t){}))
        return luaL_error(lua, "play_sound: unknown sound '%s'", name);
    const bool has_position = field_is_set(&options, "at");
    const karst_point at =
        has_position ? field_get_bounded_point(&options, "at", KARST_MAX_XZ) : (karst_point){};
    sim_effect effect = sim_effect_make_sound(name, has_position ? &at : nullptr);
    effect.volume = field_get_bounded(&options, "volume", 1, 0, 1);
    effect.pitch = field_get_bounded(&options, "pitch", 1, MIN_SOUND_PITCH, MAX_SOUND_PITCH);
    return emit_effect(&options, &effect);
}

static karst_colour read_colour(const fields *options) {
    const char *text = field_get_string_or(options, "colour", "#ffffff");
    karst_colour colour;
    if (!colour_parse(text, &colour))
        field_fail(options, "colour", "must be a colour such as '#c04030', not '%s'", text);
    return colour;
}

static void read_appearance(const fields *options, sim_effect *effect) {
    const karst_world *world = get_world(options->lua);
    const char *name = field_get_string_or(options, "tile", "");
    effect->type = name[0] ? SIM_EFFECT_TILE_PARTICLES : SIM_EFFECT_COLOUR_PARTICLES;
    if (name[0] && !karst_tile_find(world, name, &(size_t){}))
        field_fail(options, "tile", "must be the name of a tile, not '%s'", name);
    if (field_is_set(options, "block")) {
        if (name[0] || field_is_set(options, "colour"))
            field_fail(options, "block", "cannot be combined with 'tile' or 'colour'");
        effect->type = SIM_EFFECT_BLOCK_PARTICLES;
        name = block_get_native_name(world, field_get_block(options, "block"));
    }
    snprintf(effect->name, sizeof effect->name, "%s", name);
}

static int spawn_particles(lua_State *lua) {
    const fields options = check_fields(
        lua, 1, "spawn_particles",
        (const char *[]){"at", "player", "count", "colour", "block", "tile", "glows", "velocity",
                         "spread", "radius", "gravity", "lifetime", "size", nullptr});
    sim_effect effect = {.at = field_get_bounded_point(&options, "at", KARST_MAX_XZ)};
    read_appearance(&options, &effect);
    particle_burst *burst = &effect.particles;
    burst->count = 12;
    if (field_is_set(&options, "count")) {
        field_push(&options, "count");
        burst->count = (unsigned)field_pop_integer(&options, "count", 1, MAX_BURST_PARTICLES);
    }
    burst->velocity = field_is_set(&options, "velocity")
                          ? field_get_bounded_point(&options, "velocity", MAX_PARTICLE_SPEED)
                          : (karst_point){.y = 2};
    burst->spread = field_get_bounded(&options, "spread", 2, 0, MAX_PARTICLE_SPEED);
    burst->radius = field_get_bounded(&options, "radius", 0.25, 0, MAX_PARTICLE_RADIUS);
    burst->gravity =
        field_get_bounded(&options, "gravity", 8, -MAX_PARTICLE_SPEED, MAX_PARTICLE_SPEED);
    burst->lifetime = field_get_bounded(&options, "lifetime", 0.8, 0, MAX_PARTICLE_SECONDS);
    burst->size = field_get_bounded(&options, "size", 0.12, 0, MAX_PARTICLE_SIZE);
    burst->colour = read_colour(&options);
    burst->glows = field_get_boolean(&options, "glows", false);
    return emit_effect(&options, &effect);
}

static void reset_count(mods *, void *state) { *(effects_state *)state = (effects_state){}; }

const mod_extension effects_extension = {
    .game_functions =
        (const luaL_Reg[]){{"play_sound", play_sound}, {"spawn_particles", spawn_particles}, {}},
    .state_size = sizeof(effects_state),
    .tick = reset_count,
};
