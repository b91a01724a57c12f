// Smooth ground, with triplanar mapping of each material's tiles.
#define VARYING in
#include "frame.glsl"
#include "surface.glsl"
#include "ground.glsl"
#include "shade.glsl"

out vec4 pixel;

// Raises `weights` to the 8th power and normalizes them, which narrows the blend.
vec3 sharpen_weights(vec3 weights) {
    weights *= weights;
    weights *= weights;
    weights *= weights;
    return weights / (weights.x + weights.y + weights.z);
}

vec3 sample_triplanar(vec4 appearance, vec3 planes) {
    vec2 level = normal.y > 0.0 ? appearance.xz : appearance.yw;
    return texture(tiles, vec3(project_planar(local, 0.0) * appearance.w, appearance.y)).rgb * planes.x +
           texture(tiles, vec3(project_planar(local, 1.0) * level.y, level.x)).rgb * planes.y +
           texture(tiles, vec3(project_planar(local, 2.0) * appearance.w, appearance.y)).rgb * planes.z;
}

vec3 compute_albedo() {
    vec3 planes = sharpen_weights(abs(normal) * vec3(1, 1.3, 1) + 0.01);
#ifdef MIXED
    mat3 colours;
    for (int slot = 0; slot < 3; slot++)
        colours[slot] = sample_triplanar(material_tiles[slot], planes) * material_tints[slot];
    // Corners with the same material sum their weights, so that borders do not follow triangle
    // edges.
    vec3 corner_weights = max(barycentrics, 1e-6);
    corner_weights /= corner_weights.x + corner_weights.y + corner_weights.z;
    vec3 summed_weights = vec3(0);
    for (int slot = 0; slot < 3; slot++)
        summed_weights += corner_weights[slot] * vec3(colours[0] == colours[slot], colours[1] == colours[slot],
                                      colours[2] == colours[slot]);
    // Near the camera, a per-texel random bias towards one material dithers the border.
    float random = fract(dot(floor(local * 16.0), vec3(0.7549, 0.4302, 0.5698)));
    vec3 own_tiles = vec3(material_tiles[0].x, material_tiles[1].x, material_tiles[2].x);
    vec3 biases = mix(0.3 + fract(random + own_tiles * 0.618), vec3(1), detail_strength);
    vec3 weights = sharpen_weights(summed_weights * biases + 0.01) * corner_weights / summed_weights;
    return colours * weights / (weights.x + weights.y + weights.z);
#else
    return sample_triplanar(material_tiles[0], planes) * material_tints[0];
#endif
}

void main() {
#ifdef DISTANT
    pixel = vec4(colour * (sample_detail() / max(light_weight, 1e-3)), 1);
#elif !defined(DEPTH_ONLY)
    vec4 pixel_light = light / max(light_weight, 1e-3);
    float eye_distance = length(position);
    vec3 lit = compute_brightness(pixel_light.rgb, pixel_light.a * sample_shadow(), eye_distance);
    pixel = apply_fog(vec4(compute_albedo() * tint_variation * sample_detail() * lit, 1), eye_distance);
#endif
}
