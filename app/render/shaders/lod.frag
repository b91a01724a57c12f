// LOD terrain, or its water with WATER. FADING dithers pixels out by `fade_alpha`.
#define VARYING in
#include "frame.glsl"
#include "surface.glsl"
#include "lod.glsl"
#include "shade.glsl"
#ifdef WATER
#include "water.glsl"
#endif

uniform float fade_alpha;

out vec4 pixel;

void main() {
#ifdef DISTANT
    pixel = vec4(colour * sample_detail(), 1);
#elif !defined(DEPTH_ONLY)
    float eye_distance = length(position), sun_factor = light.a * sample_shadow();
    vec3 lit = max(compute_brightness(light.rgb, sun_factor, eye_distance), tint.a);
#ifdef WATER
    pixel = apply_fog(shade_water(water_tone.rgb, lit, sun_factor, eye_distance), eye_distance);
#else
    pixel = apply_fog(vec4(tint.rgb * sample_detail() * lit, 1), eye_distance);
#endif
#endif
#ifdef FADING
    // Last, because texture derivatives are undefined once a neighbouring pixel is discarded.
    if (get_dither_threshold(gl_FragCoord.xy) >= fade_alpha)
        discard;
#endif
}
