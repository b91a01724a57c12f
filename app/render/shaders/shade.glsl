// Applies lighting and fog to a terrain pixel. Light is summed linearly, and its square root scales
// the sRGB texel, which is a cheap approximation of gamma correction.

const vec3 HAND_COLOUR = vec3(1.0, 0.82, 0.58);
const float HAND_LIGHT_RANGE = 32.0;

#ifdef SHADOWS
uniform sampler2DArrayShadow shadow_maps;

// Returns the unshadowed fraction of direct light.
float sample_shadow() {
    vec3 nearby = (shadow_from_position[0] * vec4(position + normal * shadow_texel.x * 2.0, 1)).xyz;
    vec3 distant = (shadow_from_position[1] * vec4(position + normal * shadow_texel.y * 2.0, 1)).xyz;
    bool is_near = max(abs(nearby.x), abs(nearby.y)) < 0.99;
    vec3 at = (is_near ? nearby : distant) * 0.5 + 0.5;
    vec2 texel = 1.0 / vec2(textureSize(shadow_maps, 0).xy);
    float sum = 0.0;
    for (int tap = 0; tap < 4; tap++) {
        vec2 offset = (vec2(tap & 1, tap >> 1) - 0.5) * texel;
        sum += texture(shadow_maps, vec4(at.xy + offset, is_near ? 0.0 : 1.0, at.z));
    }
    float beyond = saturate(max(abs(distant.x), abs(distant.y)) * 10.0 - 9.0);
    return mix(sum / 4.0, 1.0, beyond);
}
#else
float sample_shadow() { return 1.0; }
#endif

vec3 compute_brightness(vec3 indirect, float sun_factor, float eye_distance) {
    float hand_factor = saturate(1.0 - eye_distance / HAND_LIGHT_RANGE);
    hand_factor *= hand_factor * hand_intensity * (0.3 + 0.7 * saturate(-dot(normal, position) / eye_distance));
    vec3 sum = max(indirect + direct_light * sun_factor + HAND_COLOUR * hand_factor, 0.0);
    // Tone mapping compresses strong light, so that snow keeps its detail.
    return sqrt(sum / (0.8 + 0.3 * sum.g));
}

// Returns 1 at the view distance, so that terrain fades into the sky's colour.
float get_fog_factor(float eye_distance) {
    float depth = eye_distance * fog_density, edge = saturate((eye_distance - fade_start) * fade_rate);
    return 1.0 - (1.0 - edge * edge * (3.0 - 2.0 * edge)) / (1.0 + depth * (depth + fog_onset));
}

vec4 apply_fog(vec4 colour, float eye_distance) { return vec4(mix(colour.rgb, fog_colour, get_fog_factor(eye_distance)), colour.a); }
