// A full-screen grid behind the terrain. Low-frequency sky terms are computed per vertex.
#define VARYING out
#include "frame.glsl"
#include "sky.glsl"
#include "atmosphere.glsl"

const int GRID = 32; // as SKY_GRID in renderer.c

void main() {
    int square = gl_VertexID / 6, corner = 0x312210 >> gl_VertexID % 6 * 4 & 3;
    vec2 point = vec2(square % GRID + (corner & 1), square / GRID + corner / 2) * 2.0 / GRID - 1.0;
    ray = get_view_ray(point);
    vec3 direction = normalize(ray);
    gl_Position = vec4(point, 1, 1);

    vec3 across = normalize(cross(sun_direction, vec3(0, 1, 0)));
    sunward_ray = ray * mat3(across, cross(across, sun_direction), sun_direction);
    sunlight = get_sunlight_colour();
    vec3 glare = get_sun_glare(direction);

    clearness = 1.0 - saturate(ambient_fog_level - ambient_fog_slope * direction.y);
    atmosphere = mix(ambient_fog_colour, get_atmosphere_colour(direction), clearness);
    cloud_top = cloud_lit + glare * 0.35;
    cloud_base = cloud_shade + glare * 0.1;
    cloud_light = light_direction.xz * 0.6 - direction.xz * 0.9;
    drift = seconds / 3600.0;
    sharpness = 1.0 / pixel_angle;
}
