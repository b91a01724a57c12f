// A player's clicks on entities. A replica only checks them, since its entities are copies.
#include "common/failure.h"
#include "common/point_math.h"
#include "sim/handlers.h"
#include "sim/health.h"
#include "sim/item_commands.h"

#include <stdio.h>

constexpr double BARE_HAND_DAMAGE = 1;
constexpr double HIT_KNOCKBACK_SPEED = 5;

// A client shows an entity where it was a moment ago, and may be ahead of the server's ticks.
constexpr double REACH_MARGIN = 3;
constexpr uint64_t MAX_HIT_BURST_TICKS = HIT_INTERVAL_TICKS / 2;

static bool find_target(const sim *sim, const player *author, karst_entity entity,
                        karst_entity_info *info, karst_error *error) {
    if (!karst_entity_describe(sim->world, entity, info) || !info->type)
        return failure(error, KARST_ERROR_ARGUMENT, "there is nothing there any more");
    const double size = fmaxf(info->type->width, info->type->height);
    return point_get_distance(author->body.feet, info->state.feet) <=
               MAX_ENTITY_DISTANCE + REACH_MARGIN + size ||
           failure(error, KARST_ERROR_LIMIT, "too far away: you reach %d cells",
                   MAX_ENTITY_DISTANCE);
}

bool execute_hit_entity(sim *sim, player *author, const command *command, karst_error *error) {
    karst_entity_info info;
    if (!find_target(sim, author, command->entity, &info, error))
        return false;
    if (sim_is_replica(sim))
        return true;
    if (author->next_hit_tick > sim->tick_count + MAX_HIT_BURST_TICKS)
        return failure(error, KARST_ERROR_LIMIT, "more than one hit in %d ticks",
                       HIT_INTERVAL_TICKS);
    if (author->next_hit_tick < sim->tick_count)
        author->next_hit_tick = sim->tick_count;
    author->next_hit_tick += HIT_INTERVAL_TICKS;
    const inventory_slot held = inventory_get_selected(&author->inventory);
    const karst_tool_info *tool = held.count > 0 ? item_get_tool(sim->world, held.item) : nullptr;
    const damage damage = {fmax(tool ? tool->damage : 0, BARE_HAND_DAMAGE), "hit", author,
                           .knockback = health_compute_knockback(author->body.feet, info.state.feet,
                                                                 HIT_KNOCKBACK_SPEED)};
    if (health_damage_entity(sim, command->entity, &damage) && !author->creative &&
        inventory_get_selected(&author->inventory).item == held.item)
        sim_wear_tool(sim, author);
    return true;
}

bool execute_use_entity(sim *sim, player *author, const command *command, karst_error *error) {
    karst_entity_info info;
    if (!find_target(sim, author, command->entity, &info, error))
        return false;
    char type_name[KARST_MAX_ENTITY_NAME + 1];
    snprintf(type_name, sizeof type_name, "%s", info.name);
    const inventory_slot held = inventory_get_selected(&author->inventory);
    sim_dispatch_mod_event(
        sim, &(mod_event){MOD_EVENT_ENTITY_USE, author,
                          .item = held.count > 0 ? item_get_name(sim->world, held.item) : nullptr,
                          .entity_type = type_name,
                          .fields = {{"entity", MOD_FIELD_ENTITY, .entity = command->entity}}});
    return true;
}
