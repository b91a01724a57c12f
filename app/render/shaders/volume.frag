// A translucent sphere, box or cylinder, ray traced against the opaque depth.
#include "frame.glsl"
#include "opaque_depth.glsl"

const int SPHERE = 0, BOX = 1; // as karst_brush_shape

uniform int shape;
uniform vec3 centre, radii;

flat in vec4 colour;
out vec4 pixel;

// Below, the shape is centred on the origin and has a radius of 1.

// Returns the ray's entry and exit parameters. On a miss, the exit is less than the entry.
vec2 intersect_sphere(vec3 from, vec3 ray) {
    float speed = max(dot(ray, ray), 1e-12), nearest = -dot(from, ray) / speed;
    vec3 closest = from + ray * nearest;
    float discriminant = (1.0 - dot(closest, closest)) / speed;
    return nearest + sign(discriminant) * sqrt(abs(discriminant)) * vec2(-1, 1);
}

vec2 intersect_slab(float from, float ray) {
    float speed = abs(ray) < 1e-9 ? 1e-9 : ray;
    return -from / speed + vec2(-1, 1) / abs(speed);
}

vec2 intersect_intervals(vec2 one, vec2 other) { return vec2(max(one.x, other.x), min(one.y, other.y)); }

vec2 intersect_shape(vec3 from, vec3 ray) {
    if (shape == SPHERE)
        return intersect_sphere(from, ray);
    vec2 around = shape == BOX ? intersect_intervals(intersect_slab(from.x, ray.x), intersect_slab(from.z, ray.z))
                               : intersect_sphere(from * vec3(1, 0, 1), ray * vec3(1, 0, 1));
    return intersect_intervals(around, intersect_slab(from.y, ray.y));
}

// 1 on the shape's surface, and less inside.
float get_shape_norm(vec3 at) {
    float level = shape == BOX ? max(abs(at.x), abs(at.z)) : length(at.xz);
    return shape == SPHERE ? length(at) : max(abs(at.y), level);
}

vec3 get_shape_normal(vec3 at) {
    vec3 sizes = shape == BOX ? abs(at) : vec3(length(at.xz), abs(at.y), length(at.xz));
    return normalize(shape == SPHERE ? at : at * step(get_shape_norm(at), sizes));
}

void main() {
    vec3 eye_ray = get_view_ray(gl_FragCoord.xy / window_size * 2.0 - 1.0);
    vec3 from = -centre / radii, ray = eye_ray / radii;
    vec2 span = intersect_shape(from, ray);
    float terrain_depth = get_opaque_view_depth();

    // The intersection line is two pixels wide, and does not widen at depth discontinuities.
    float terrain_norm = get_shape_norm(from + ray * terrain_depth);
    float pixel_step = min(fwidth(terrain_norm), terrain_depth * pixel_angle * 5.0 * length(1.0 / radii));
    float cut = saturate(1.6 - abs(terrain_norm - 1.0) / max(pixel_step, 1e-6));

    float strength = 0.0;
    if (span.x < span.y && span.y > 0.0) {
        float wall = span.x > 0.0 ? span.x : span.y;
        float rim = 1.0 - abs(dot(get_shape_normal(from + ray * wall), normalize(eye_ray)));
        strength = (wall < terrain_depth ? 0.12 + 0.45 * rim * rim * rim : 0.04);
        strength += 0.18 * step(terrain_norm, 1.0);
    }
    pixel = vec4(mix(colour.rgb, vec3(1), cut * 0.55), max(strength, cut * 0.95) * colour.a);
}
