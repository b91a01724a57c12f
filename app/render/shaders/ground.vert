// Smooth ground, from karst_ground_vertex. MIXED draws triangles of several materials, and fetches
// their indices itself, because each vertex needs all three materials.
#define VARYING out
#include "frame.glsl"
#include "surface.glsl"
#include "ground.glsl"
#include "vertex_pulling.glsl"
#include "lighting.glsl"

uniform usamplerBuffer ground_vertices, indices, material_appearances;
uniform isamplerBuffer ground_pages, index_pages;

void set_material(int slot, uvec4 vertex) {
    uvec4 appearance = texelFetch(material_appearances, int(vertex.y >> 16 & 255u));
    vec2 sizes = vec2(appearance.xy >> 16);
    material_tiles[slot] = vec4(appearance.xy & 0xffffu, 16.0 / sizes);
    material_tints[slot] = unpack_bytes(appearance.z).rgb / 255.0;
}

void main() {
#ifdef MIXED
    ivec4 page = fetch_page(index_pages, gl_VertexID);
    int own = gl_VertexID % 3;
    uvec4 corners[3];
    for (int slot = 0; slot < 3; slot++) {
        int index = int(texelFetch(indices, gl_VertexID - own + slot).x);
        corners[slot] = texelFetch(ground_vertices, page.w + index);
        set_material(slot, corners[slot]);
    }
    uvec4 vertex = own == 0 ? corners[0] : own == 1 ? corners[1] : corners[2];
    // The border falls where the interpolated coverage is a half, which rounds off the cells' corners.
    // A single cell or a thin line would vanish, so a low coverage regains weight.
    float coverage = float(vertex.z >> 24) / 255.0;
    float dominance = max(max(coverage - 0.5, 0.4 - coverage), 0.02);
    barycentrics = vec3(equal(ivec3(own), ivec3(0, 1, 2))) * dominance;
    vec4 appearance = material_tiles[own];
#else
    ivec4 page = fetch_page(ground_pages, gl_VertexID);
    uvec4 vertex = texelFetch(ground_vertices, gl_VertexID);
    set_material(0, vertex);
    vec4 appearance = material_tiles[0];
#endif
    local = vec3(vertex.x & 0xffffu, vertex.x >> 16, vertex.y & 0xffffu) / 1024.0;
    position = get_relative_position(page, local);
    normal = vec3(ivec3(uvec3(vertex.z) << uvec3(24, 16, 8)) >> 24) / 127.0;
    light_weight = float(vertex.y >> 24) / 255.0;
    gl_Position = clip_from_position * vec4(position, 1);

    float axis = get_dominant_axis(normal);
    vec2 tile = axis == 1.0 && normal.y > 0.0 ? appearance.xz : appearance.yw;
    vec3 average = textureLod(tiles, vec3(0.5, 0.5, tile.x), 16.0).rgb;
    detail_params = vec4(axis, tile.x, tile.y / 4.0, 1.0 / (average.g + 0.002));
    detail_strength = saturate(length(position) / 32.0 - 0.25) * 0.9;

    // Sample the tile again at one texel per vertex, for large-scale variation.
    vec3 at = get_pattern_position(position);
    vec2 texel = (floor(project_planar(at, axis) + 0.25) + 0.5) * tile.y / 16.0;
    float tile_variation = textureLod(tiles, vec3(texel, tile.x), 0.0).g * detail_params.w;
    tint_variation = mix(1.0, tile_variation, 0.45) * get_tint_variation(at, 1.0);

    vec4 levels = unpack_light(vertex.w);
    light = compute_light(levels, 1.0);
    finish_lighting(levels, vec4(average * material_tints[0] * tint_variation, 0));
    light *= light_weight;
#ifdef DISTANT
    colour = (texel_scale + texel_offset) * light_weight;
    detail_strength *= 1.0 - get_fog_factor(length(position));
#endif
}
