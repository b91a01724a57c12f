#include "client/entity_view.h"

#include "common/point_math.h"
#include "karst.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// In cells.
constexpr double VIEW_DISTANCE = 128;
constexpr double ITEM_DISTANCE = 48;
constexpr double CALL_DISTANCE = 20;
constexpr double TELEPORT_DISTANCE = 8; // a longer step is not interpolated

// In seconds.
constexpr double STEP_SECONDS = 1.0 / KARST_ENTITY_STEPS_PER_SECOND;
constexpr double MAX_UPDATE_INTERVAL = 0.45; // a longer one means that the entity was at rest
constexpr double FLASH_SECONDS = 0.35;
constexpr double MIN_CALL_INTERVAL = 9;
constexpr double MAX_CALL_INTERVAL = 28;
constexpr double CALL_SEPARATION = 2; // between the calls of different entities

typedef enum appearance : uint8_t {
    APPEARANCE_NONE,
    APPEARANCE_MODEL,
    APPEARANCE_ITEM_SPRITE,
    APPEARANCE_ITEM_BLOCK,
    APPEARANCE_FALLING_BLOCK,
} appearance;

typedef struct shown_entity {
    karst_entity id;
    uint32_t revision, block_generation; // of what `refresh_appearance` sets
    appearance appearance;
    uint16_t tile_or_block;
    const karst_animation *idle, *walk, *swim;
    const karst_animation *action, *previous_action; // the latter fades out
    double action_seconds, action_weight, previous_seconds, previous_weight, swim_weight;
    karst_point feet, from, to; // `feet` moves between the other two
    double move_age, move_seconds;
    double yaw, pitch, health, flash, call_delay;
    animator animator;
} shown_entity;

// Returns a number from 0 to 1 that is evenly distributed over `key`.
static double hash_to_fraction(uint64_t key) {
    return (double)(key * 0x9E3779B97F4A7C15U >> 40) / (1 << 24);
}

static void push_sound(event_queue *events, const char *prefix, const char *suffix, karst_point at,
                       double pitch) {
    client_event event = {EVENT_EFFECT, .effect = sim_effect_make_sound("", &at)};
    snprintf(event.effect.name, sizeof event.effect.name, "%s%s", prefix, suffix);
    event.effect.pitch = pitch;
    if (events)
        event_queue_push(events, event);
}

// Without a sound of its own for it, a hurt entity calls at a higher pitch.
static void show_damage(shown_entity *shown, const karst_world *world, const char *sounds,
                        event_queue *events) {
    char name[EFFECT_NAME_SIZE];
    snprintf(name, sizeof name, "%s_hurt", sounds ? sounds : "");
    shown->flash = 1;
    if (!sounds)
        push_sound(events, "hurt", "", shown->feet, 1);
    else if (karst_sound_find(world, name, &(size_t){}))
        push_sound(events, name, "", shown->feet, 1);
    else
        push_sound(events, sounds, "_call", shown->feet, 1.4);
}

static appearance find_item_appearance(karst_world *world, const karst_entity_info *info,
                                       uint16_t *tile_or_block) {
    const bool is_item = strcmp(info->name, KARST_ITEM_ENTITY) == 0;
    const char *item = info->state.item;
    size_t index;
    if (!item || !item[0] || (!is_item && strcmp(info->name, KARST_FALLING_BLOCK_ENTITY) != 0))
        return APPEARANCE_NONE;
    if (is_item && karst_item_find(world, item, &index)) {
        *tile_or_block = karst_item_describe(world, index)->tile;
        return APPEARANCE_ITEM_SPRITE;
    }
    return !karst_block_find(world, item, tile_or_block, nullptr) ? APPEARANCE_NONE
           : is_item                                              ? APPEARANCE_ITEM_BLOCK
                                                                  : APPEARANCE_FALLING_BLOCK;
}

// An animation that plays once restarts if it was cleared and set again between two frames.
static void refresh_appearance(shown_entity *shown, karst_world *world,
                               const karst_entity_info *info) {
    const karst_entity_type *type = info->type;
    shown->revision = info->revision;
    shown->appearance = type->part_count ? APPEARANCE_MODEL
                                         : find_item_appearance(world, info, &shown->tile_or_block);
    shown->block_generation = karst_block_get_generation(world);
    const karst_animation *action =
        karst_entity_type_find_animation(type, info->state.animation ? info->state.animation : "");
    if (action == shown->action && !(action && action->once && info->state.health == shown->health))
        return;
    shown->previous_action = shown->action;
    shown->previous_seconds = shown->action_seconds;
    shown->previous_weight = shown->action_weight;
    shown->action = action;
    shown->action_seconds = shown->action_weight = 0;
}

static shown_entity make_shown_entity(const view_context *context, const karst_entity_info *info) {
    const karst_entity_state *state = &info->state;
    const double fraction = hash_to_fraction(info->id);
    shown_entity shown = {info->id,
                          .idle = karst_entity_type_find_animation(info->type, "idle"),
                          .walk = karst_entity_type_find_animation(info->type, "walk"),
                          .swim = karst_entity_type_find_animation(info->type, "swim"),
                          .feet = state->feet,
                          .from = state->feet,
                          .to = state->feet,
                          .move_age = MAX_UPDATE_INTERVAL,
                          .move_seconds = STEP_SECONDS,
                          .yaw = state->yaw,
                          .health = state->health,
                          .call_delay = fraction * MAX_CALL_INTERVAL,
                          .animator = {.seconds = 100 * fraction, .gait_time = fraction}};
    refresh_appearance(&shown, context->world, info);
    if (context->may_block && shown.action) // a single image shows the middle of the animation
        shown.action_seconds = (shown.action->seconds > 0 ? shown.action->seconds : 1) / 2;
    return shown;
}

// Each new position is reached in a little more than the time that it took to arrive, so that
// jitter in the steps does not show. Returns the horizontal speed.
static double interpolate_feet(shown_entity *shown, const karst_entity_state *state,
                               double seconds) {
    const karst_point target = state->feet;
    if (target.x != shown->to.x || target.y != shown->to.y || target.z != shown->to.z) {
        const bool is_jump = point_get_distance(target, shown->to) > TELEPORT_DISTANCE;
        const double interval = shown->move_age < MAX_UPDATE_INTERVAL ? shown->move_age : 0;
        shown->from = is_jump ? target : shown->feet;
        shown->to = target;
        shown->move_seconds += (1.4 * fmax(interval, STEP_SECONDS) - shown->move_seconds) / 2;
        shown->move_age = 0;
    }
    shown->move_age += seconds;
    const karst_point previous = shown->feet;
    shown->feet =
        point_lerp(shown->from, shown->to, fmin(shown->move_age / shown->move_seconds, 1));
    const karst_point step = seconds > 0 ? point_subtract(shown->feet, previous) : state->velocity;
    const double length = sqrt(step.x * step.x + step.z * step.z);
    return length > TELEPORT_DISTANCE && seconds > 0 ? 0 : length / (seconds > 0 ? seconds : 1);
}

// An action with a stride replaces the walk, and any other replaces the idle animation.
static bool is_gait(const karst_animation *action) { return action && action->stride > 0; }

static void advance_entity(shown_entity *shown, const view_context *context,
                           const karst_entity_info *info) {
    const karst_entity_state *state = &info->state;
    const double blend = animator_get_blend(&shown->animator, context);
    const double speed = interpolate_feet(shown, state, context->seconds);
    const karst_point velocity = state->velocity;
    if (state->yaw != shown->yaw)
        shown->yaw += remainder(state->yaw - shown->yaw, 2 * M_PI) * blend;
    if (info->type->projectile && point_dot_product(velocity, velocity) > 0) {
        shown->yaw = state->yaw;
        shown->pitch = atan2(velocity.y, hypot(velocity.x, velocity.z));
    }
    shown->flash = fmax(shown->flash - context->seconds / FLASH_SECONDS, 0);
    shown->action_seconds += context->seconds;
    shown->previous_seconds += context->seconds;
    const karst_animation *action = shown->action;
    const bool has_ended =
        action && action->once && sample_animation(action, shown->action_seconds, 1).time > 1;
    shown->action_weight +=
        ((action && !has_ended && !is_gait(action)) - shown->action_weight) * fmin(2 * blend, 1);
    shown->previous_weight -= shown->previous_weight * blend;
    shown->swim_weight += ((info->swimming && shown->swim) - shown->swim_weight) * blend;
    karst_point centre = shown->feet;
    centre.y += fmax(info->type->height / 2, 0.4);
    animator_advance(&shown->animator, context, centre, is_gait(action) ? action : shown->walk,
                     speed, info->type->speed / 2);
}

static void add_model(const shown_entity *shown, const karst_entity_info *info, draw_list *list) {
    const animator *animator = &shown->animator;
    scene_figure figure = animator_make_figure(animator, info->type, shown->feet);
    figure.yaw = (float)shown->yaw;
    figure.pitch = (float)shown->pitch;
    figure.flash = (float)fmin(2 * shown->flash, 1);
    figure.tint = scene_colour_from_bytes(info->state.tint);
    const double gait_weight = animator->gait_weight * (1 - shown->swim_weight);
    const double idle_weight = (1 - gait_weight) * (1 - shown->swim_weight) *
                               fmax(1 - shown->action_weight - shown->previous_weight, 0);
    figure.samples[0] = sample_animation(shown->idle, animator->seconds, idle_weight);
    figure.samples[1] =
        sample_animation(is_gait(shown->action) ? shown->action : shown->walk, 0, gait_weight);
    figure.samples[1].time = animator->gait_time;
    figure.samples[2] = sample_animation(shown->swim, animator->seconds, shown->swim_weight);
    figure.samples[3] =
        sample_animation(shown->action, shown->action_seconds, shown->action_weight);
    figure.samples[4] =
        sample_animation(shown->previous_action, shown->previous_seconds, shown->previous_weight);
    draw_list_add_figure(list, &figure);
}

// It bobs and spins. A larger stack shows as up to three copies: sprites in a fan, and blocks in a
// pile, because overlapping blocks look like one.
static void add_item(const shown_entity *shown, const karst_entity_info *info, draw_list *list) {
    static const struct {
        double sideways, up;
    } pile_offsets[] = {{-0.17, 0}, {0.17, 0}, {0, 0.25}};
    const animator *animator = &shown->animator;
    const float turn = (float)fmod(1.6 * animator->seconds, 2 * M_PI);
    const int copy_count = 1 + (info->state.count > 1) + (info->state.count > 15);
    karst_point centre = shown->feet;
    centre.y += 0.3 + 0.05 * sin(2.4 * animator->seconds);
    for (int copy = 0; copy < copy_count; copy++) {
        if (shown->appearance == APPEARANCE_ITEM_SPRITE) {
            scene_figure sprite = animator_make_figure(
                animator, nullptr,
                point_add_scaled(centre, direction_from_angles(turn + 0.7, 0.6), 0.09 * copy));
            sprite.shape = FIGURE_SPRITE;
            sprite.tile = shown->tile_or_block;
            sprite.scale = 0.45F;
            sprite.yaw = turn;
            draw_list_add_figure(list, &sprite);
        } else {
            karst_point position =
                point_add_scaled(centre, direction_from_angles(turn, 0),
                                 copy_count > 1 ? pile_offsets[copy].sideways : 0);
            position.y += pile_offsets[copy].up;
            draw_list_add_block(
                list, &(scene_block){shown->tile_or_block, position, copy_count > 1 ? 0.24F : 0.28F,
                                     0.5F * (float)copy - turn, .light = animator->target_light});
        }
    }
}

static void add_instances(shown_entity *shown, const view_context *context,
                          const karst_entity_info *info, double squared_distance, draw_list *list) {
    const karst_point feet = shown->feet;
    if (shown->appearance == APPEARANCE_MODEL)
        add_model(shown, info, list);
    else if (shown->appearance == APPEARANCE_FALLING_BLOCK)
        draw_list_add_block(list, &(scene_block){shown->tile_or_block,
                                                 {feet.x, feet.y + 0.5, feet.z},
                                                 0.998F,
                                                 .light = shown->animator.target_light});
    else if (shown->appearance != APPEARANCE_NONE &&
             squared_distance < ITEM_DISTANCE * ITEM_DISTANCE)
        add_item(shown, info, list);
    else
        return;
    if (!info->swimming)
        animator_add_shadow(&shown->animator, context, feet, info->type->width, list);
}

static void update_entity(entity_view *view, shown_entity *shown, const view_context *context,
                          const karst_entity_info *info, draw_list *list, event_queue *events) {
    if (shown->revision != info->revision ||
        (shown->appearance >= APPEARANCE_ITEM_BLOCK &&
         shown->block_generation != karst_block_get_generation(context->world)))
        refresh_appearance(shown, context->world, info);
    advance_entity(shown, context, info);
    if (info->state.health < shown->health)
        show_damage(shown, context->world, info->type->sounds, events);
    shown->health = info->state.health;
    const karst_point offset = point_subtract(shown->feet, context->eye);
    const double squared_distance = point_dot_product(offset, offset);
    shown->call_delay -= context->seconds;
    if (shown->call_delay < 0) {
        const double fraction =
            hash_to_fraction(shown->id + (uint64_t)shown->animator.seconds * 977);
        shown->call_delay = MIN_CALL_INTERVAL + fraction * (MAX_CALL_INTERVAL - MIN_CALL_INTERVAL);
        if (info->type->sounds && view->call_delay <= 0 &&
            squared_distance < CALL_DISTANCE * CALL_DISTANCE) {
            view->call_delay = CALL_SEPARATION;
            push_sound(events, info->type->sounds, "_call", shown->feet,
                       0.9 + 0.2 * hash_to_fraction(shown->id));
        }
    }
    add_instances(shown, context, info, squared_distance, list);
}

static int compare_ids(const void *a, const void *b) {
    const karst_entity first = *(const karst_entity *)a, second = *(const karst_entity *)b;
    return (first > second) - (first < second);
}

static bool find_entities(entity_view *view, const view_context *context) {
    const karst_entity_query query = {context->eye, VIEW_DISTANCE,
                                      .loaded_only = !context->may_block, .is_unsorted = true};
    karst_entity_list found;
    if (!karst_entities_find(context->world, &query, &found, nullptr) ||
        !array_reserve(&view->ids, found.count + 1) ||
        !array_reserve(&view->spare, found.count + 1))
        return false;
    for (view->ids.count = 0; view->ids.count < found.count; view->ids.count++)
        view->ids.items[view->ids.count] = found.entities[view->ids.count];
    qsort(view->ids.items, view->ids.count, sizeof(karst_entity), compare_ids);
    return true;
}

void entity_view_update(entity_view *view, const view_context *context, draw_list *list,
                        event_queue *events) {
    if (!find_entities(view, context))
        return;
    const typeof(view->shown) previous = view->shown;
    view->shown = view->spare;
    view->spare = previous;
    view->shown.count = 0;
    view->call_delay -= context->seconds;
    size_t next = 0; // in `previous`
    for (size_t index = 0; index < view->ids.count; index++) {
        karst_entity_info info;
        if (!karst_entity_describe(context->world, view->ids.items[index], &info) || !info.type)
            continue;
        while (next < previous.count && previous.items[next].id < info.id)
            next++;
        shown_entity *shown = &view->shown.items[view->shown.count++];
        *shown = next < previous.count && previous.items[next].id == info.id
                     ? previous.items[next]
                     : make_shown_entity(context, &info);
        update_entity(view, shown, context, &info, list, events);
    }
}

void entity_view_free(entity_view *view) {
    array_free(&view->shown);
    array_free(&view->spare);
    array_free(&view->ids);
}
