// Instances of one part of a figure.
#define VARYING out
#include "frame.glsl"
#include "surface.glsl"
#include "figure.glsl"
#include "lighting.glsl"

// As figure_vertex in figure_meshes.c.
layout(location = 0) in vec4 position_and_tile;
layout(location = 1) in vec4 normal_and_emission;
layout(location = 2) in vec4 colour_and_tint_weight;
layout(location = 3) in vec2 uv;

// As part_instance in figures.c.
layout(location = 4) in mat3x4 transform; // rows
layout(location = 7) in vec4 levels;
layout(location = 8) in vec4 instance_tint;
layout(location = 9) in vec3 style; // a tile or -1, emission, and flash

const vec3 FLASH_COLOUR = vec3(1.0, 0.12, 0.08);

void main() {
    position = vec4(position_and_tile.xyz, 1) * transform;
    gl_Position = clip_from_position * vec4(position, 1);
    tile_uv = uv;
    tile = max(position_and_tile.w, style.x);
#ifdef BLOB_SHADOW
    surface_colour = vec4(instance_tint.a * (1.0 - get_fog_factor(length(position))));
#elif !defined(DEPTH_ONLY)
    normal = normalize(vec4(normal_and_emission.xyz, 0) * transform);
    vec3 colour = colour_and_tint_weight.rgb * mix(vec3(1), instance_tint.rgb, colour_and_tint_weight.a);
    surface_colour = vec4(mix(colour, FLASH_COLOUR, 0.7 * style.z), max(max(normal_and_emission.w, style.y), 0.6 * style.z));
    light = compute_light(levels, 1.0);
    finish_lighting(levels, vec4(0));
#endif
}
