#define VARYING in
#include "frame.glsl"
#include "surface.glsl"
#include "shade.glsl"

uniform sampler2D sign_text;

in vec2 text_uv;
flat in vec4 ink;

out vec4 pixel;

void main() {
    // The negative bias and the steeper ramp keep distant and magnified glyphs sharp.
    float coverage = saturate(texture(sign_text, text_uv, -0.75).r * 1.6 - 0.2);
    float eye_distance = length(position);
    vec3 lit = compute_brightness(light.rgb, light.a * sample_shadow(), eye_distance);
    pixel = apply_fog(vec4(ink.rgb * lit, ink.a * coverage), eye_distance);
}
