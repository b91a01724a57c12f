// Damage to players and entities. Mods decide most of its causes, and observe or veto it.
#pragma once

#include "karst.h"
#include "sim/sim.h"

typedef struct damage {
    double amount;
    const char *cause;      // for listeners, such as "hit" or "fall"
    const player *attacker; // may be null
    karst_entity source;    // the attacking entity, or 0
    karst_point knockback;  // added to the victim's velocity
} damage;

// Both return false if the victim is invulnerable or a listener vetoes `damage`. At a health of 0
// they dispatch MOD_EVENT_DEATH. Unless a listener heals the victim, a player then respawns at
// their home, and an entity is removed.
bool health_damage_player(sim *sim, player *player, const damage *damage);
bool health_damage_entity(sim *sim, karst_entity entity, const damage *damage);

// Clamps `health` to the player's maximum. Only damage kills, so a health of 0 does not.
void health_set(sim *sim, player *player, double health);

// Returns a knockback of `speed` cells per second away from `from`, which also lifts the victim.
karst_point health_compute_knockback(karst_point from, karst_point victim, double speed);

// Tells mods that `player`, whose body was `before` its last move, has landed from a fall.
void health_report_landing(sim *sim, const player *player, const karst_body *before);
