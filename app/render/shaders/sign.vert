// The text of one sign, as a strip of two triangles.
#define VARYING out
#include "frame.glsl"
#include "surface.glsl"
#include "lighting.glsl"

uniform vec4 sign_data[5]; // as sign_uniforms in signs.c

out vec2 text_uv;
flat out vec4 ink;

void main() {
    vec3 centre = sign_data[0].xyz, right = sign_data[1].xyz, up = sign_data[2].xyz;
    vec4 levels = sign_data[3];
    ink = sign_data[4];
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    text_uv = 0.5 + corner * vec2(0.5, -0.5);
    normal = normalize(cross(right, up));
    position = centre + corner.x * right + corner.y * up;
    light = compute_light(levels, 1.0);
    finish_lighting(levels, vec4(0));
    // Moving towards the camera avoids z-fighting with the board.
    gl_Position = clip_from_position * vec4(position * 0.999 + normal * 0.002, 1);
}
