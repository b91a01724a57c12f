#define VARYING in
#include "frame.glsl"
#include "surface.glsl"
#include "figure.glsl"
#include "shade.glsl"

uniform sampler2DArray tiles;

out vec4 pixel;

void main() {
#ifdef BLOB_SHADOW
    pixel = vec4(0, 0, 0, surface_colour.a * (1.0 - smoothstep(0.15, 0.5, length(tile_uv - 0.5))));
#else
    vec4 texel = max(texture(tiles, vec3(tile_uv, tile)), float(tile < 0.0));
    if (texel.a < 0.4)
        discard;
#ifndef DEPTH_ONLY
    float eye_distance = length(position);
    vec3 lit = max(compute_brightness(light.rgb, light.a * sample_shadow(), eye_distance), surface_colour.a);
    pixel = apply_fog(vec4(texel.rgb * surface_colour.rgb * lit, 1), eye_distance);
#endif
#endif
}
