// Streams and waterfalls: ripples and foam that move downhill, and whiten as the slope steepens.
#include "water.glsl"

// Returns the noise's height and slope at `at`, around zero, smeared along `smear`.
vec3 sample_smeared(vec2 at, vec2 smear) {
    const mat2 TO_TEXTURE = mat2(2, 1, -1, 2) / 8.0; // its lattice is at an angle to the cells
    return (textureLod(noise, TO_TEXTURE * (at - smear), 0.0).rgb + textureLod(noise, TO_TEXTURE * at, 0.0).rgb +
            textureLod(noise, TO_TEXTURE * (at + smear), 0.0).rgb) * 0.42 - 0.63;
}

// The same, carried along `velocity`. Two copies restart in turn, each while it has no weight, so
// a velocity that varies never stretches them far.
vec3 sample_current(vec2 at, vec2 velocity) {
    float phase = fract(seconds * 1.25), weight = abs(2.0 * phase - 1.0);
    vec3 first = sample_smeared(at - velocity * (phase - 0.5), velocity * 0.05);
    vec3 second = sample_smeared(at - velocity * (fract(phase + 0.5) - 0.5) + 2.7, velocity * 0.05);
    return mix(first, second, weight) * inversesqrt(1.0 - 2.0 * weight * (1.0 - weight));
}

// The same, as long vertical streaks that fall, projected along x and along z.
vec3 sample_streaks(vec3 at) {
    float height = (at.y + seconds * 6.4) / 32.0;
    vec3 along_x = textureLod(noise, vec2(at.x / 4.0, height), 0.0).rgb;
    vec3 along_z = textureLod(noise, vec2(at.z / 4.0, height + 0.5), 0.0).rbg;
    vec2 weights = normal.xz * normal.xz + 1e-4;
    return mix(along_x, along_z, weights.x / (weights.x + weights.y)) - 0.5;
}

vec4 shade_flowing_water(vec3 lit, float sun_factor, float eye_distance) {
    vec3 at = get_pattern_position(position), direction = position / eye_distance;
    float steepness = length(normal.xz), fall = smoothstep(0.6, 0.92, steepness);
    vec2 velocity = normal.xz * (1.8 / (steepness + 0.12));
    // Distant detail is smaller than a pixel, and would alias.
    vec3 wave = mix(sample_current(at.xz, velocity), sample_streaks(at), fall) / (1.0 + eye_distance * 0.008);
    vec3 facing = normalize(normal + vec3(wave.y, 0, wave.z) * 0.7);

    float path_length = measure_path_length(eye_distance);
    float depth = path_length * max(abs(dot(direction, normal)), 0.3);
    float absorption = 0.86 * (1.0 - exp(-9.0 * depth));
    vec4 colour = vec4(water_tone.rgb * lit * vec3(0.7, 1.15, 1.08) * (1.0 + 0.8 * wave.x), 1) * absorption;

    float turbulence = 0.18 + 0.17 * smoothstep(0.1, 0.5, steepness) + 0.22 * fall + 0.15 * saturate(1.0 - depth * 6.0);
    float foam = smoothstep(0.25, 0.95, turbulence + wave.x * 1.3 + (wave.y + wave.z) * 0.9);
    colour = add_reflections(colour, direction, facing, sun_factor);
    colour = mix(colour, vec4(lit * vec3(0.92, 0.98, 1) + ambient_light * sky_level * 0.25 * fall, 1), foam * (0.65 + 0.25 * fall));
    return vec4(colour.rgb / colour.a, saturate(colour.a) * smoothstep(0.0, 0.05, depth));
}
