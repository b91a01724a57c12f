// Animates another player's figure, which is the entity type KARST_PLAYER_ENTITY.
#pragma once

#include "client/animator.h"
#include "net/pose.h"

// Each weight approaches 0 or 1, which blends the postures.
typedef struct figure_animation {
    animator animator;
    double body_yaw; // follows the look, with a lag
    double crouch_weight, flight_weight, edit_weight;
    double lean; // in flight, from -1 (backwards) to 1 (forwards)
} figure_animation;

// Every client derives the same colour from `name`.
scene_colour figure_get_colour(const char *name);

// Advances `animation`, and adds the figure to `list`. `velocity` is in cells per second.
void figure_update(figure_animation *animation, const view_context *context, const pose *pose,
                   karst_point velocity, scene_colour colour, draw_list *list);

// Returns the height of the helmet's top above the feet, in cells.
double figure_get_height(const figure_animation *animation);
