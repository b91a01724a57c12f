// Shapes, water and translucent cubes, from karst_model_vertex. INSTANCED draws block instances.
// MODEL_INSTANCES draws the karst_model_instances of chunks, as 16 vertices each.
#define VARYING out
#include "frame.glsl"
#include "surface.glsl"
#include "block.glsl"
#include "vertex_pulling.glsl"
#include "lighting.glsl"
#include "block_appearance.glsl"

uniform usamplerBuffer models;
uniform isamplerBuffer model_pages;
uniform sampler2DArray tiles;

#ifdef INSTANCED
layout(location = 0) in mat3x4 transform; // rows
layout(location = 3) in vec4 instance_light;
layout(location = 4) in vec2 instance_style; // opacity, and a mask of visible faces
#endif

vec3 get_wind_offset(vec3 at) {
    float phase = (at.x * 20.0 + at.z * 13.0) / 256.0 + seconds * 0.3;
    return vec3(0.06, 0, 0.04) * sin(TAU * phase);
}

vec3 unpack_position(uvec4 vertex) {
    return vec3(ivec3(vertex.x << 16, vertex.x, vertex.y << 16) >> 16) / 512.0;
}

// Reads the style that faces_copy_model spreads over the four vertices from `first`.
void apply_style(int first) {
    uvec4 a = texelFetch(models, first), b = texelFetch(models, first + 1);
    uvec4 c = texelFetch(models, first + 2), d = texelFetch(models, first + 3);
    uvec4 words = uvec4(a.z, b.z, c.z, d.z);
    uvec4 tile_bits = (words >> 20 & 15u) << uvec4(0, 4, 8, 12);
    uvec4 tint_bits = words >> 26 << uvec4(0, 6, 12, 18);
    tile = float(tile_bits.x | tile_bits.y | tile_bits.z | tile_bits.w);
    tint.rgb = unpack_bytes(tint_bits.x | tint_bits.y | tint_bits.z | tint_bits.w).rgb / 255.0;
    normal = normalize(cross(unpack_position(c) - unpack_position(a), unpack_position(d) - unpack_position(b)));
}

// The tile of a liquid other than water spans two cells, undulates, and slides downhill along the nearest axis.
vec2 get_liquid_uv(vec3 local, vec3 at) {
    vec2 ripple = 0.07 * sin(TAU * (vec2(dot(at, vec3(23, 40, 51)), dot(at, vec3(47, 32, -29))) / 256.0 + seconds * 0.2));
    float travel = 2.0 * fract(seconds * 0.125);
    bool faces_x = abs(normal.x) > abs(normal.z);
    if (abs(normal.y) < 0.5)
        return vec2(faces_x ? local.z : local.x, -local.y - travel) + ripple;
    vec2 downhill = faces_x ? vec2(normal.x, 0) : vec2(0, normal.z);
    return local.xz - sign(downhill) * step(0.05, length(downhill)) * travel + ripple;
}

void main() {
#ifdef MODEL_INSTANCES
    int element = gl_VertexID / 16 * 2;
    uvec4 instance = texelFetch(models, element), corner_lights = texelFetch(models, element + 1);
    // Surplus vertices repeat the first, so that their triangles are degenerate.
    int index = int(instance.z) + (gl_VertexID % 16 < 4 * int(instance.w) ? gl_VertexID % 16 : 0);
#else
    int element = gl_VertexID, index = gl_VertexID;
#endif
    uvec4 vertex = texelFetch(models, index);
    vec3 local = unpack_position(vertex);
#ifdef MODEL_INSTANCES
    uint axis = instance.x >> 24;
    vec2 at = clamp(axis == 0u ? local.zy : axis == 1u ? local.xz : local.xy, 0.0, 1.0);
    vec4 weights = vec4(1.0 - at.x, at.x, 1.0 - at.x, at.x) * vec2(1.0 - at.y, at.y).xxyy;
    vec4 levels = mat4(unpack_light(corner_lights.x), unpack_light(corner_lights.y),
                       unpack_light(corner_lights.z), unpack_light(corner_lights.w)) * weights;
    uint occlusion = uint(dot(vec4(uvec4(instance.y) >> uvec4(16, 18, 20, 22) & 3u), weights) + 0.5);
    local += unpack_bytes(instance.x).xyz;
#else
    vec4 levels = unpack_light(vertex.w);
    uint occlusion = vertex.z >> 24 & 3u;
#endif
    uint face = vertex.z >> 16 & 7u;
    block_appearance appearance = fetch_block_appearance(vertex.z & 0xffffu, face);
    bool plant = (appearance.flags & FLAG_PLANT) != 0u;

    tile = appearance.tile;
    tint = vec4(appearance.tint, float(appearance.flags & FLAG_EMISSIVE));
    tile_uv = clamp(unpack_bytes(vertex.y).zw / 128.0, 1.0 / 512.0, 511.0 / 512.0);
    normal = get_face_normal(face);
    bool has_style = (vertex.z >> 16 & 8u) != 0u;
    if (has_style)
        apply_style(index & ~3);
#ifdef WATER
    bool water = (appearance.flags & FLAG_WATER) != 0u;
    is_flowing = float(water && has_style);
    if (water && has_style) { // see flow_normals.h
        normal.xz = vec2(ivec2(vertex.y << 8, vertex.y) >> 24) / 127.0;
        normal.y = sqrt(saturate(1.0 - dot(normal.xz, normal.xz)));
    }
#endif
    // A plant is lit with the ground's upward normal.
    normal = plant ? vec3(0, 1, 0) : normal;
    float ambient_occlusion = plant ? 1.1 - 0.4 * tile_uv.y : get_ao_factors(uvec4(occlusion)).x;

#ifdef INSTANCED
    bool shown = (uint(instance_style.y) >> face & 1u) != 0u;
    position = shown ? vec4(local - 0.5, 1) * transform : vec3(0);
    normal = normalize(vec4(normal, 0) * transform);
    levels = instance_light;
    float instance_opacity = instance_style.x;
#else
    position = get_relative_position(fetch_page(model_pages, element), local);
    if (plant)
        position += get_wind_offset(get_pattern_position(position)) * (1.0 - tile_uv.y);
    float instance_opacity = 1.0;
#endif
#if !defined(INSTANCED) && !defined(MODEL_INSTANCES)
    if ((appearance.flags & FLAG_LIQUID) != 0u)
        tile_uv = 0.5 * get_liquid_uv(local, get_pattern_position(position));
#endif
    light = compute_light(levels, ambient_occlusion);
    finish_lighting(levels, tint);
    gl_Position = clip_from_position * vec4(position, 1);

#ifdef BLENDED
    opacity = instance_opacity;
#endif
#ifdef WATER
    set_water_varyings(vec4(textureLod(tiles, vec3(0.5, 0.5, tile), 16.0).rgb * tint.rgb, water), levels.x);
    if (water)
        tile_uv = face / 2u == 1u ? local.xz : vec2(local.x + local.z, -local.y);
#endif
}
