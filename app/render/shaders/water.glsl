// Water shading: depth absorption, Fresnel reflection and ripples.
#include "atmosphere.glsl"
#include "opaque_depth.glsl"
#include "reflection.glsl"

uniform sampler2D noise;

vec2 get_ripple_slope() {
    return textureLod(noise, ripple_uvs.xy, 0.0).gb +
           textureLod(noise, ripple_uvs.zw, 0.0).bg - 1.0;
}

vec3 get_reflection(vec3 direction, vec3 facing) {
    // The full ripple normal would break up the reflection, so only a fraction of it is used.
    vec3 mirrored = reflect(direction, normalize(mix(normal, facing, 0.16)));
    vec4 seen = trace_reflection(mirrored);
    return mix(get_sky_gradient(abs(mirrored.y), fog_colour) * sky_level * sky_level, seen.rgb, seen.a);
}

// `colour` and the result have premultiplied alpha.
vec4 add_reflections(vec4 colour, vec3 direction, vec3 facing, float sun_factor) {
    float grazing = 1.0 - abs(dot(direction, facing));
    float fresnel = 0.05 + 0.75 * grazing * grazing * grazing;
    colour = mix(colour, vec4(get_reflection(direction, facing) * vec3(0.85, 0.95, 1), 1), fresnel);
    float glint = saturate(dot(reflect(direction, facing), light_direction) * 160.0 - 159.0);
    return colour + vec4(sqrt(direct_light), 0.5) * (glint * glint * saturate(sun_factor * 5.0));
}

// Returns the length of the view ray from this fragment to the opaque surface behind it.
float measure_path_length(float eye_distance) {
    vec2 pixel = to_copy_coordinates(gl_FragCoord.xy);
    float inverse_depth = get_opaque_inverse_depth(pixel);
    // With MSAA, the copy holds one sample per pixel, which may belong to terrain in front of the
    // water. The farthest adjacent pixel then gives the surface behind it.
    if (inverse_depth > gl_FragCoord.w) {
        for (int side = 0; side < 4; side++) {
            vec2 adjacent = pixel + vec2(side == 0, side == 1) - vec2(side == 2, side == 3);
            inverse_depth = min(inverse_depth, get_opaque_inverse_depth(clamp(adjacent, vec2(0), window_size - 1.0)));
        }
    }
    return max(eye_distance * (gl_FragCoord.w / max(inverse_depth, 1e-6) - 1.0), 0.0);
}

vec4 shade_water(vec3 texel, vec3 lit, float sun_factor, float eye_distance) {
    vec2 slope = get_ripple_slope();
    // The tile is visible only on ripple crests and waterfalls, which hides its repetition.
    float crest = saturate((slope.x + slope.y) * 3.0) * 0.8 + 1.0 - abs(normal.y);
    vec3 body = mix(water_tone.rgb, texel, saturate(crest)) * lit;
    // Distant ripples are smaller than a pixel, and would alias.
    slope *= 0.5 / (1.0 + eye_distance * 0.03);
    vec3 direction = position / eye_distance, facing = normalize(normal + vec3(slope.x, 0, slope.y));
    float grazing = 1.0 - abs(dot(direction, facing));
    if (underwater > 0.0)
        return vec4(body * 1.2, max(get_fog_factor(eye_distance), saturate(grazing * 2.2 - 0.3)));

    float path_length = measure_path_length(eye_distance);
    float depth = path_length * abs(dot(direction, normal));
    float absorption = path_length * 0.10 + depth * 0.22;
    absorption = saturate(0.22 + 0.16 * saturate(depth * 8.0) / (1.0 + depth) + absorption / (1.0 + absorption));
    body = mix(body * vec3(0.75, 1.45, 1.15), body * vec3(0.5, 0.85, 0.9), absorption);
    vec4 colour = vec4(body * absorption, absorption);

    float foam = saturate(1.0 - depth * 9.0 + facing.x * 3.0) * 0.45 * saturate(normal.y);
    colour = mix(colour, vec4(lit, 1), foam * saturate(1.0 - depth * 2.0));

    colour = add_reflections(colour, direction, facing, sun_factor);
    return vec4(colour.rgb / colour.a, saturate(colour.a));
}
