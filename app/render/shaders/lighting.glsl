// Converts a vertex's light levels (sky, red, green and blue, from 0 to 1) to surface.glsl's
// varyings.
#include "atmosphere.glsl"
#include "shade.glsl"

uniform sampler2D noise;

const vec3 MIN_LIGHT = vec3(0.0022, 0.0026, 0.0040);

vec4 linearize_levels(vec4 levels) { return levels * levels * (0.3 + 0.7 * levels); }

// Daylight attenuates block light.
float get_block_light_factor(float sky_amount) { return saturate(1.0 - 1.7 * ambient_light.g * sky_amount); }

// `ambient_occlusion` is 1 when unoccluded, and less in a corner.
vec4 compute_light(vec4 levels, float ambient_occlusion) {
#ifdef WATER
    // Water scatters light, so the first few missing levels of sky light, as under an arch, barely
    // shade it.
    levels.x = smoothstep(0.0, 0.85, levels.x);
#endif
    vec4 amounts = linearize_levels(levels);
    float hemisphere_factor = 0.74 + 0.26 * normal.y - 0.16 * normal.x * normal.x;
    vec3 block_light = amounts.yzw * (0.75 + 0.75 * hemisphere_factor) * get_block_light_factor(amounts.x);
#ifdef SHADOWS
    float sun_factor = saturate(levels.x * 3.0 - 0.6);
#elif defined(WATER)
    float sun_factor = saturate(levels.x * 2.0 - 1.0);
#else
    // Only full sky light is unobstructed from above, so it approximates sun visibility.
    float sun_factor = saturate(levels.x * 5.0 - 4.0);
#endif
    // The response is slightly steeper than Lambert's cosine, to emphasize slopes.
    float facing = saturate(dot(normal, light_direction));
    return ambient_occlusion * vec4(ambient_light * (amounts.x * hemisphere_factor) + block_light + MIN_LIGHT,
                       sun_factor * facing * (0.6 + 0.5 * facing));
}

// Low-frequency variation in colour temperature.
vec3 get_tint_variation(vec3 at, float strength) {
    float warmth = textureLod(noise, (at.xz + at.y) / 256.0, 0.0).r - 0.5;
    return 1.0 + warmth * strength * vec3(0.6, 0.36, 0.1);
}

#ifdef WATER
void set_water_varyings(vec4 tone, float sky) {
    vec2 at = get_pattern_position(position).xz;
    ripple_uvs = vec4(at / 16.0, at.yx / 64.0) + seconds * vec4(0.02, 0.01, -0.005, -0.0075);
    water_tone = tone;
    sky_level = sky;
}
#endif

// Call this last. `tint` is as in block.glsl.
void finish_lighting(vec4 levels, vec4 tint) {
    // Fog is lit only if sky light reaches the camera or the vertex.
    float daylit = max(sky_exposure, saturate(levels.x * 2.0)) * (1.0 - underwater);
    float eye_distance = length(position) + 1e-3;
    fog_colour = mix(ambient_fog_colour, get_atmosphere_colour(position / eye_distance), daylit);
#ifdef DISTANT
    hand_intensity = 0.0;
    vec3 lit = max(compute_brightness(light.rgb, light.a, eye_distance), tint.a);
    texel_scale = tint.rgb * lit * (1.0 - get_fog_factor(eye_distance));
    texel_offset = fog_colour * get_fog_factor(eye_distance);
#else
    hand_intensity = hand_light * get_block_light_factor(linearize_levels(levels).x);
#endif
}
