// The per-frame shader uniforms. Positions are relative to the camera.
#pragma once

#include "render/scene.h"

#include <cglm/cglm.h>

enum { SHADOW_MAPS = 2 };

// NEAR_PLANE is the largest value that does not clip a wall that the player touches.
// NEAR_PARTITION_END is clip_from_position's far plane; see depth_partitions.h.
static const float NEAR_PLANE = 0.08F, NEAR_PARTITION_END = 256;

// Same layout as frame.glsl.
typedef struct frame_uniforms {
    mat4 clip_from_position;
    mat4 shadow_from_position[SHADOW_MAPS];
    karst_cell eye_cell;
    int32_t hidden_count;
    vec3 eye_fraction; // the camera's position within `eye_cell`
    float seconds;
    vec3 ray_right;  // half the window's width, at a view depth of one cell
    float fog_onset; // above 0, fog starts nearer
    vec3 ray_up;
    float copy_flip; // see target.h
    vec3 ray_forward;
    float pixel_angle;
    vec2 window_size;
    float shadow_texel[SHADOW_MAPS]; // in cells

    // Light is linear, and colours are sRGB.
    vec3 light_direction; // towards the sun, or the moon
    float hand_light;
    vec3 direct_light;
    float fog_density; // about 1 / the distance at which fog is 50% opaque
    vec3 ambient_light;
    float fade_start; // distance at which terrain starts to fade into the fog
    vec3 sun_direction;
    float fade_rate;
    vec3 zenith;
    float starlight;
    vec3 horizon;
    float sky_exposure; // 1 under the sky, and 0 in a cave
    vec3 glow;          // the horizon on the sun's side
    float underwater;
    vec3 cloud_lit;
    float ambient_fog_level; // cave or water fog hides the sky by level - slope * direction.y
    vec3 cloud_shade;
    float ambient_fog_slope;
    vec3 ambient_fog_colour;
    float unused;
    vec4 hidden_cells[SCENE_MAX_HIDDEN]; // relative to eye_cell
} frame_uniforms;

// Sets the fields that depend on `scene`'s camera, size and hidden cells.
void frame_set_camera(frame_uniforms *frame, const scene *scene);

// Sets an orthographic view along -Z, with positions in pixels from the window's bottom left.
void frame_set_orthographic(frame_uniforms *frame, int width, int height);

void frame_get_relative_position(const frame_uniforms *frame, karst_point point, vec3 position);
