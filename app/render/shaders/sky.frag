// The sky with its sun and clouds, and with NIGHT its moon and stars.
#define VARYING in
#include "frame.glsl"
#include "sky.glsl"

uniform sampler2D noise;

out vec4 pixel;

// The sun and the moon are squares in opposite directions. `at` is in radians from the centre.
const float BODY_RADIUS = 0.042;

float get_body_coverage(vec2 at) {
    return saturate((BODY_RADIUS - max(abs(at.x), abs(at.y))) * sharpness);
}

float get_body_halo(vec2 at) { return 1.0 / (1.0 + dot(at, at) * 120.0); }

vec3 add_sun(vec3 colour, vec2 at, float height) {
    float halo = 0.6 * get_body_halo(at) * saturate(height * 14.0 + 0.3);
    colour += (1.0 - colour * 0.6) * sunlight * halo;
    return colour + sunlight * 1.4 * get_body_coverage(at) * saturate(height * 60.0);
}

#ifdef NIGHT
vec3 hash_cell(ivec3 cell) {
    uvec3 bits = uvec3(cell + 4096) * uvec3(0x9e3779b1u, 0x85ebca6bu, 0xc2b2ae35u);
    uint mixed = bits.x ^ bits.y ^ bits.z;
    mixed = (mixed ^ mixed >> 15) * 0x2c1b3c6du;
    mixed = (mixed ^ mixed >> 13) * 0x297a2d39u;
    return vec3(uvec3(mixed) >> uvec3(2, 12, 22) & 1023u) / 1023.0;
}

// Directions are divided into grid cells, some of which contain a star.
vec3 get_star_light(vec3 direction) {
    const float CELLS = 70.0;
    vec3 cell = floor(direction * CELLS), random = hash_cell(ivec3(cell));
    float miss = distance(direction, normalize(cell + 0.5)) * min(sharpness, 833.0);
    float shine = random.y * random.y * random.y * 1.3 + 0.2;
    return mix(vec3(0.7, 0.8, 1), vec3(1, 0.9, 0.75), random.z) * saturate(1.2 - miss) * shine *
           float(random.x < 0.09);
}

vec3 add_moon_and_stars(vec3 colour, vec2 at, float height) {
    vec2 texel = floor(clamp(at / BODY_RADIUS, -1.0, 1.0) * 3.0);
    float seas = hash_cell(ivec3(texel, 7)).x < 0.3 ? 0.82 : 1.0;
    float shine = starlight * saturate(height * 6.0);
    colour += (get_star_light(normalize(sunward_ray)) + vec3(0.16, 0.2, 0.3) * get_body_halo(at)) * shine;
    return mix(colour, vec3(0.9, 0.93, 1) * seas, get_body_coverage(at) * shine);
}
#endif

// One cloud layer, curved down to the horizon. The noise gradient approximates the normal: sides
// that face the light or the camera are bright, and thick parts are shaded.
vec3 add_clouds(vec3 colour, vec3 direction) {
    vec2 at = direction.xz / (max(direction.y, 0.0) + 0.24) * 0.3 + drift * vec2(2, 1);
    vec4 broad = textureLod(noise, at + vec2(0.3, 0.1), 0.0);
    vec4 fine = textureLod(noise, at * 3.0 + drift * 2.0, 0.0);
    float thickness = broad.r + (fine.r - 0.5) * 0.26 - 0.56;
    vec2 slope = 0.5 - broad.gb + (0.5 - fine.gb) * 0.3;
    float lit = 1.08 - thickness * 3.0 + dot(slope, cloud_light) * 1.5;
    float cover = smoothstep(0.0, 0.06, thickness) * smoothstep(0.0, 0.16, direction.y);
    return mix(colour, mix(cloud_base, cloud_top, saturate(lit)), cover * 0.97);
}

void main() {
    vec3 direction = normalize(ray);
    vec3 colour = add_sun(atmosphere, sunward_ray.xy / max(sunward_ray.z, 1e-3), direction.y);
#ifdef NIGHT
    colour = add_moon_and_stars(colour, sunward_ray.xy / max(-sunward_ray.z, 1e-3), direction.y);
#endif
    colour = mix(atmosphere, add_clouds(colour, direction), clearness);
    // Dithering hides banding in smooth gradients.
    float dither = get_dither_threshold(gl_FragCoord.xy) - 0.5;
    pixel = vec4(colour + dither / 255.0, 1);
}
