#include "sim/entities.h"

#include "common/failure.h"
#include "karst.h"
#include "shared/array.h"
#include "sim/item_transfer.h"
#include "sim/state.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

constexpr double STEP_SECONDS = 1.0 / KARST_ENTITY_STEPS_PER_SECOND;

// The item and the inventory change in one batch. An item that the world lacks stays on the ground.
static bool collect_item(karst_world *world, player *player, const karst_entity_info *info,
                         karst_error *error) {
    item_stack stack = {.count = info->state.count, .wear = info->state.wear};
    snprintf(stack.name, sizeof stack.name, "%s", info->state.item);
    karst_entity_state rest = info->state;
    int64_t added_count = 0;
    karst_batch_begin(world);
    bool ok = true;
    if (items_add(world, &(inventory_ref){INVENTORY_OF_PLAYER, .player = player}, &stack,
                  &added_count, nullptr)) {
        rest.count -= (int)added_count;
        ok = rest.count > 0 ? karst_entity_set_state(world, info->id, &rest, error)
                            : karst_entity_remove(world, info->id, error);
    }
    karst_batch_end(world);
    return ok;
}

static void describe_collision(karst_world *world, const karst_entity_event *source,
                               mod_event *event) {
    const karst_hit *hit = &source->hit;
    event->type = MOD_EVENT_ENTITY_COLLIDE;
    event->cell = hit->kind ? &hit->cell : nullptr;
    const karst_block_info *block =
        hit->kind == KARST_HIT_BLOCK ? karst_block_describe(world, hit->block) : nullptr;
    event->block = block ? block->name : nullptr;
    event->fields[1] = (mod_field){"at", MOD_FIELD_POINT, .point = hit->at};
    event->fields[2] = (mod_field){"normal", MOD_FIELD_POINT, .point = hit->normal};
    event->fields[3] = (mod_field){"velocity", MOD_FIELD_POINT, .point = source->velocity};
    if (karst_entity_describe(world, source->other, nullptr))
        event->fields[4] = (mod_field){"other", MOD_FIELD_ENTITY, .entity = source->other};
}

// An earlier listener may have removed the entity, and then there is no event.
static bool handle_event(sim *sim, const karst_entity_event *source, player *player,
                         karst_error *error) {
    karst_entity_info info;
    if (!karst_entity_describe(sim->world, source->entity, &info))
        return true;
    if (source->type == KARST_ENTITY_EVENT_PICKUP)
        return !player || collect_item(sim->world, player, &info, error);
    mod_event event = {MOD_EVENT_ENTITY_TIMER, player, .entity_type = info.type->name,
                       .fields = {{"entity", MOD_FIELD_ENTITY, .entity = info.id}}};
    if (source->type == KARST_ENTITY_EVENT_COLLISION) {
        describe_collision(sim->world, source, &event);
    } else if (source->type != KARST_ENTITY_EVENT_TIMER) {
        event.type = MOD_EVENT_ENTITY_ARRIVE;
        event.fields[1] = (mod_field){"reached", MOD_FIELD_BOOLEAN,
                                      .boolean = source->type == KARST_ENTITY_EVENT_ARRIVAL};
    }
    sim_dispatch_mod_event(sim, &event);
    return true;
}

// Listeners may take further steps, so they get a copy of `events`.
static bool handle_events(sim *sim, karst_entity_events events, const player_id *body_owners,
                          karst_error *error) {
    if (events.count == 0)
        return true;
    karst_entity_event *copy = malloc(events.count * sizeof *copy);
    if (!copy)
        return failure(error, KARST_ERROR_MEMORY, "no memory for the events of entities");
    memcpy(copy, events.events, events.count * sizeof *copy);
    bool ok = true;
    for (size_t index = 0; index < events.count; index++) {
        const int body = copy[index].body_index;
        ok &= handle_event(sim, &copy[index],
                           body < 0 ? nullptr : sim->players[body_owners[body] - 1], error);
    }
    free(copy);
    return ok;
}

// With only headless players, nearby entities stand still, so that a script gets the results of a
// file.
static bool step_entities(sim *sim, bool nearby_only, bool *is_idle, karst_error *error) {
    ARRAY(karst_host_body) bodies = {};
    ARRAY(player_id) owners = {};
    bool ok = (array_reserve(&bodies, sim->player_capacity + 1) &&
               array_reserve(&owners, sim->player_capacity + 1)) ||
              failure(error, KARST_ERROR_MEMORY, "no memory for the bodies of players");
    FOR_PLAYERS (player, sim)
        if (ok && !player->is_headless) {
            owners.items[owners.count++] = player->id;
            bodies.items[bodies.count++] =
                (karst_host_body){player->body.feet, player->body.width, player->body.height};
        }
    if (ok && (bodies.count > 0 || !nearby_only)) {
        karst_entity_events events;
        ok = karst_entities_step(
            sim->world, &(karst_step_desc){bodies.items, bodies.count, .nearby_only = nearby_only},
            &events, error);
        *is_idle = events.is_idle;
        ok &= handle_events(sim, events, owners.items, error);
    }
    array_free(&bodies);
    array_free(&owners);
    return ok;
}

bool sim_step_nearby_entities(sim *sim, karst_error *error) {
    return step_entities(sim, true, &(bool){}, error);
}

// Sets `is_idle` if further steps would change nothing.
static bool take_step(karst_world *world, sim *sim, bool *is_idle, karst_error *error) {
    if (!sim) {
        karst_entity_events events;
        const bool ok = karst_entities_step(world, &(karst_step_desc){}, &events, error);
        *is_idle = events.is_idle;
        return ok;
    }
    if (!step_entities(sim, false, is_idle, error))
        return false;
    sim_advance_mods(sim, STEP_SECONDS);
    *is_idle &= !sim->mods.advance;
    return true;
}

bool advance_world_time(karst_world *world, sim *sim, double seconds, double *remainder,
                        karst_error *error) {
    if (!karst_flow(world, seconds, error))
        return false;
    const double total = *remainder + seconds;
    const double step_count = floor(total / STEP_SECONDS + 1e-6);
    *remainder = fmin(fmax(total - step_count * STEP_SECONDS, 0), STEP_SECONDS);
    const karst_progress progress = karst_world_set_progress(world, (karst_progress){});
    karst_world_set_progress(world, progress);
    bool is_idle = false;
    for (uint64_t step = 0; (double)step < step_count && !is_idle; step++) {
        if (!take_step(world, sim, &is_idle, error))
            return false;
        if (progress.report && !progress.report(progress.context, (double)step / step_count))
            return failure(error, KARST_ERROR_CANCELLED, "cancelled");
    }
    return true;
}

bool sim_advance_time(sim *sim, double seconds, karst_error *error) {
    return advance_world_time(sim->world, sim, seconds, &sim->step_remainder, error);
}
