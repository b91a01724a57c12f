// LOD terrain, from karst_far_vertex. With DISTANT, the final colour is computed per vertex.
#define VARYING out
#include "frame.glsl"
#include "surface.glsl"
#include "lod.glsl"
#include "vertex_pulling.glsl"
#include "lighting.glsl"

uniform usamplerBuffer lod_vertices;
uniform isamplerBuffer lod_pages;
uniform samplerBuffer tile_details;

// The finest level has the same detail texture as the adjacent chunks. Coarser levels scale it up,
// to keep a texel one or two pixels wide, and weaken the tint variation, which would alias.
void set_detail_texture(int tile, float cell_size) {
    vec4 appearance = texelFetch(tile_details, min(tile, textureSize(tile_details) - 1));
    float growth = mix(1.0, cell_size > 2.0 ? cell_size * (1.0 + appearance.z) / 2.0 : 1.0, appearance.y);
    detail_params = vec4(get_dominant_axis(normal), tile, appearance.x / growth, appearance.w);
    detail_strength = appearance.w == 0.0 ? 0.0 : growth > 1.0 ? 0.7 : 0.9;
    tint.rgb *= get_tint_variation(get_pattern_position(position), appearance.z * min(8.0 / cell_size, 1.0));
}

vec3 unpack_position(uvec4 vertex) { return vec3(ivec3(vertex.x << 16, vertex.x, vertex.y << 16) >> 16); }

void main() {
    // See lod_compression.h. For an even index, the partner is the vertex itself.
    int stored_index = gl_VertexID >> 1;
    uvec4 vertex = texelFetch(lod_vertices, stored_index);
    ivec4 page = texelFetch(lod_pages, stored_index / LOD_PAGE);
    vec3 own = unpack_position(vertex), partner = unpack_position(texelFetch(lod_vertices, stored_index ^ (gl_VertexID & 1)));
    vec3 steps = vec3(partner.x, own.y, own.x == partner.x ? partner.z : own.z);
    local = steps * (float(page.w) / 512.0);
    position = get_relative_position(page, local);
    normal = vec3(ivec3(vertex.y << 8, vertex.y, vertex.z << 24) >> 24) / 127.0;
    gl_Position = clip_from_position * vec4(position, 1);

    vec4 levels = vec4(uvec4(vertex.w) >> uvec4(0, 4, 8, 12) & 15u) / 15.0;
    bool glows = levels.x == 0.0 && max(levels.y, max(levels.z, levels.w)) > 0.99;
    tint = vec4(unpack_bytes(vertex.z).yzw / 255.0, glows);
#ifdef WATER
    set_water_varyings(vec4(tint.rgb, 1), levels.x);
#else
    set_detail_texture(int(vertex.w >> 16), float(page.w));
#endif
    light = compute_light(levels, 1.0);
    finish_lighting(levels, tint);
#ifdef DISTANT
    colour = texel_scale + texel_offset;
    detail_strength *= 1.0 - get_fog_factor(length(position));
#endif
}
