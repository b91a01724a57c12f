// One UI rectangle, as a triangle strip of four vertices with no buffer.
uniform vec2 screen; // in pixels
uniform vec4 box;    // left, top, width and height

out vec2 uv; // from 0 to 1, across and down

void main() {
    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    vec2 position = (box.xy + uv * box.zw) / screen;
    gl_Position = vec4(position.x * 2.0 - 1.0, 1.0 - position.y * 2.0, 0.0, 1.0);
}
