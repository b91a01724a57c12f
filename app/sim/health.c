#include "sim/health.h"

#include "common/point_math.h"
#include "karst.h"
#include "sim/state.h"

#include <stdio.h>

// A jump on level ground lands more slowly, in cells per second.
constexpr double MIN_LANDING_SPEED = 10;
constexpr double MAX_KNOCKBACK_LIFT = 6;

typedef struct victim {
    const player *player;
    karst_entity entity;
    char entity_type[KARST_MAX_ENTITY_NAME + 1]; // a copy, since listeners may remove the entity
} victim;

static mod_field make_entity_field(const char *name, karst_entity entity) {
    return (mod_field){name, entity ? MOD_FIELD_ENTITY : MOD_FIELD_NIL, .entity = entity};
}

static bool dispatch_event(sim *sim, mod_event_type type, const victim *victim,
                           const damage *damage) {
    return sim_dispatch_mod_event(
        sim, &(mod_event){type, victim->player,
                          .entity_type = victim->entity ? victim->entity_type : nullptr,
                          .fields = {make_entity_field("entity", victim->entity),
                                     {"amount", MOD_FIELD_NUMBER, .number = damage->amount},
                                     {"cause", MOD_FIELD_STRING, .string = damage->cause},
                                     {"attacker", MOD_FIELD_PLAYER, .player = damage->attacker},
                                     make_entity_field("source", damage->source)}});
}

void health_set(sim *sim, player *player, double health) {
    const double previous = player->health;
    player->health = clamp_double(health, 0, player->max_health);
    if (player->health != previous)
        sim_dispatch_mod_event(
            sim, &(mod_event){MOD_EVENT_HEALTH_CHANGE, player,
                              .fields = {{"health", MOD_FIELD_NUMBER, .number = player->health},
                                         {"previous", MOD_FIELD_NUMBER, .number = previous}}});
}

bool health_damage_player(sim *sim, player *player, const damage *damage) {
    const victim victim = {.player = player};
    if (!sim->rules.health || player->creative || player->is_dying ||
        !dispatch_event(sim, MOD_EVENT_DAMAGE, &victim, damage))
        return false;
    karst_body_apply_impulse(&player->body, damage->knockback, nullptr); // if within its limit
    health_set(sim, player, player->health - damage->amount);
    if (player->health > 0)
        return true;
    player->is_dying = true;
    dispatch_event(sim, MOD_EVENT_DEATH, &victim, damage);
    player->is_dying = false;
    if (player->health == 0) {
        player_set_position(player, player->home, nullptr); // a home is inside the world
        health_set(sim, player, player->max_health);
    }
    return true;
}

static bool has_health(const karst_world *world, karst_entity entity, karst_entity_info *info) {
    return karst_entity_describe(world, entity, info) && info->state.health > 0;
}

bool health_damage_entity(sim *sim, karst_entity entity, const damage *damage) {
    karst_world *world = sim->world;
    karst_entity_info info;
    victim victim = {.entity = entity};
    if (!has_health(world, entity, &info) || !info.type)
        return false;
    snprintf(victim.entity_type, sizeof victim.entity_type, "%s", info.name);
    if (!dispatch_event(sim, MOD_EVENT_DAMAGE, &victim, damage) ||
        !has_health(world, entity, &info))
        return false;
    info.state.health = fmax(info.state.health - damage->amount, 0);
    info.state.velocity = point_add_scaled(info.state.velocity, damage->knockback, 1);
    // What the listeners drop is saved together with the removal.
    karst_batch_begin(world);
    const bool is_damaged = karst_entity_set_state(world, entity, &info.state, nullptr);
    if (is_damaged && info.state.health == 0) {
        dispatch_event(sim, MOD_EVENT_DEATH, &victim, damage);
        if (!has_health(world, entity, &info))
            karst_entity_remove(world, entity, nullptr); // a listener may have removed it
    }
    karst_batch_end(world);
    return is_damaged;
}

karst_point health_compute_knockback(karst_point from, karst_point victim, double speed) {
    const double distance = hypot(victim.x - from.x, victim.z - from.z);
    const double scale = distance > 0 ? speed / distance : 0;
    return (karst_point){(victim.x - from.x) * scale, fmin(speed, MAX_KNOCKBACK_LIFT),
                         (victim.z - from.z) * scale};
}

void health_report_landing(sim *sim, const player *player, const karst_body *before) {
    const double speed = -before->velocity.y;
    if (speed >= MIN_LANDING_SPEED && player->body.grounded && !player->body.swimming &&
        !player->flying)
        sim_dispatch_mod_event(
            sim, &(mod_event){MOD_EVENT_PLAYER_LAND, player,
                              .fields = {{"speed", MOD_FIELD_NUMBER, .number = speed}}});
}
