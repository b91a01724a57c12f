// Blocks of every shape. CUTOUT discards transparent texels, BLENDED draws glass and water, and
// HIDING discards `hidden_cells`.
#define VARYING in
#include "frame.glsl"
#include "surface.glsl"
#include "block.glsl"
#include "shade.glsl"
#ifdef WATER
#include "flowing_water.glsl"
#endif

uniform sampler2DArray tiles;

out vec4 pixel;

bool is_hidden() {
    vec3 cell = floor(position + eye_fraction - normal / 64.0);
    bool hidden = false;
    for (int index = 0; index < hidden_count; index++)
        hidden = hidden || cell == hidden_cells[index].xyz;
    return hidden;
}

void main() {
    vec4 texel = texture(tiles, vec3(tile_uv, tile));
#ifdef CUTOUT
    if (texel.a < 0.4)
        discard;
#elif defined(INSTANCED)
    if (texel.a == 0.0)
        discard;
#endif
#ifdef HIDING
    if (is_hidden())
        discard;
#endif

#ifdef DISTANT
    pixel = vec4(texel.rgb * texel_scale + texel_offset, 1);
#elif !defined(DEPTH_ONLY)
#ifdef QUADS
    vec4 pixel_light = light + light_cross_term * (corner.x * corner.y);
#else
    vec4 pixel_light = light;
#endif
    float eye_distance = length(position), sun_factor = pixel_light.a * sample_shadow();
    vec3 lit = max(compute_brightness(pixel_light.rgb, sun_factor, eye_distance), tint.a);
    vec4 colour = vec4(texel.rgb * tint.rgb * lit, 1);
#ifdef BLENDED
    colour.a = texel.a * opacity;
#endif
#ifdef WATER
    if (is_flowing > 0.0)
        colour = shade_flowing_water(lit, sun_factor, eye_distance);
    else if (water_tone.a > 0.0)
        colour = shade_water(texel.rgb * tint.rgb, lit, sun_factor, eye_distance);
    else if (!gl_FrontFacing)
        colour.a = 0.0;
#endif
    pixel = apply_fog(colour, eye_distance);
#endif
}
