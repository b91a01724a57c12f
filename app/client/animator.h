// What entities and players share when they are shown: a gait, smoothed light and a blob shadow.
#pragma once

#include "render/scene.h"
#include "shared/array.h"

// The instances that a frame adds to its scene. The zero value is empty.
typedef struct draw_list {
    ARRAY(scene_figure) figures;
    ARRAY(scene_block) blocks;
} draw_list;

// Each drops its instance if out of memory.
void draw_list_add_figure(draw_list *list, const scene_figure *figure);
void draw_list_add_block(draw_list *list, const scene_block *block);
void draw_list_free(draw_list *list);

typedef struct view_context {
    karst_world *world;
    karst_point eye;
    double seconds; // since the last frame
    bool may_block; // loads the chunks that light needs
} view_context;

// The zero value has not started.
typedef struct animator {
    bool has_started;
    double seconds;
    double gait_time; // in cycles
    double gait_weight;
    double light_age; // in seconds
    karst_light target_light;
    float light[4]; // as in scene_figure
    karst_point ray_origin, ground,
        ground_normal; // of the last ray; `ground_normal` is 0 for a miss
} animator;

// Returns how far a weight moves towards its target in this frame, from 0 to 1.
double animator_get_blend(const animator *animator, const view_context *context);

// `gait`, which may be null, plays at `speed` in cells per second, and is full from `full_speed`.
// Light is sampled at `centre`.
void animator_advance(animator *animator, const view_context *context, karst_point centre,
                      const karst_animation *gait, double speed, double full_speed);

// Returns a white figure of `type` with the animator's light.
scene_figure animator_make_figure(const animator *animator, const karst_entity_type *type,
                                  karst_point at);

// Adds a blob shadow on the ground beneath a body of `width` at `feet`, if it is near the camera.
void animator_add_shadow(animator *animator, const view_context *context, karst_point feet,
                         double width, draw_list *list);

// `animation` may be null.
karst_animation_sample sample_animation(const karst_animation *animation, double seconds,
                                        double weight);
