// Merged cube faces: four vertices per karst_quad, in winding order.
#define VARYING out
#include "frame.glsl"
#include "surface.glsl"
#include "block.glsl"
#include "vertex_pulling.glsl"
#include "lighting.glsl"
#include "block_appearance.glsl"

uniform usamplerBuffer quads, quad_lights;
uniform isamplerBuffer quad_pages;

// Rounding opens pinholes at T-junctions. Expanding each quad by this many pixels closes them.
const float OVERLAP = 0.02;

// Returns the distance along `axis` that moves an edge by OVERLAP pixels.
float get_overlap_distance(vec3 axis, float view_depth) {
    float slant = dot(position, axis) / max(abs(dot(position, normal)), 1e-3);
    return OVERLAP * pixel_angle * view_depth * min(1.0 + abs(slant), 64.0);
}

// Upright on vertical faces, and with north at the top on the top face.
vec2 get_tile_uv(vec3 local, bool rotated) {
    vec2 upright = normal.y != 0.0 ? vec2(local.x, local.z * normal.y)
                                   : vec2(local.x * normal.z - local.z * normal.x, -local.y);
    return rotated ? vec2(upright.y, -upright.x) : upright;
}

void main() {
    int index = gl_VertexID / 4;
    uvec2 quad = texelFetch(quads, index).xy;
    ivec4 page = fetch_page(quad_pages, index);
    uint face = quad.x >> 25 & 7u;
    vec3 low = vec3(uvec3(quad.x) >> uvec3(0, 5, 10) & 31u);
    vec2 size = vec2(uvec2(quad.x) >> uvec2(15, 20) & 31u) + 1.0;

    normal = get_face_normal(face);
    vec3 across = face < 2u ? vec3(0, 0, 1) : vec3(1, 0, 0);
    vec3 up = face / 2u == 1u ? vec3(0, 0, 1) : vec3(0, 1, 0);
    corner = vec2(ivec2(gl_VertexID + 1, gl_VertexID) >> 1 & 1);
    if (dot(cross(across, up), normal) < 0.0)
        corner = corner.yx;
    vec3 local = low + max(normal, 0.0) + across * corner.x * size.x + up * corner.y * size.y;
    position = get_relative_position(page, local);

    vec3 sideways = across * (corner.x * 2.0 - 1.0), upwards = up * (corner.y * 2.0 - 1.0);
    float view_depth = dot(position, ray_forward);
    vec3 overlap = sideways * get_overlap_distance(across, view_depth) + upwards * get_overlap_distance(up, view_depth);
    gl_Position = clip_from_position * vec4(position + overlap, 1);

    block_appearance appearance = fetch_block_appearance(quad.y & 0xffffu, face);
    tile = appearance.tile;
    tint = vec4(appearance.tint, float(appearance.flags & FLAG_EMISSIVE));
#ifdef CUTOUT
    // Varies the tint between trees.
    float warmth = textureLod(noise, get_pattern_position(position).xz / 64.0, 0.0).r - 0.5;
    tint.rgb *= 1.0 + warmth * vec3(0.6, 0.35, 0.0);
#endif
    // Inset slightly, so that edge pixels do not wrap to the tile's opposite side.
    tile_uv = get_tile_uv(local - (sideways + upwards) / 512.0, appearance.rotated);

    uvec4 words = texelFetch(quad_lights, index);
    vec4 ao_factors = get_ao_factors(uvec4(quad.y) >> uvec4(16, 18, 20, 22) & 3u);
    int own = int(corner.x + 2.0 * corner.y);
    vec4 levels = unpack_light(words[own]);
#ifdef DISTANT
    light = compute_light(levels, ao_factors[own]);
#else
    // Bilinear interpolation is a linear term plus a cross term. The rasterizer interpolates the
    // first, and the fragment shader adds the second, so the quad's diagonal is invisible.
    mat4 lights;
    for (int each = 0; each < 4; each++)
        lights[each] = compute_light(unpack_light(words[each]), ao_factors[each]);
    light = lights * vec4(1.0 - corner.x - corner.y, corner, 0);
    light_cross_term = lights * vec4(1, -1, -1, 1);
#endif
    finish_lighting(levels, tint);
}
