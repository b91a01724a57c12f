// Triangles that markers.c has already transformed to clip space.
layout(location = 0) in vec4 clip;
layout(location = 1) in vec4 vertex_colour;

flat out vec4 colour;

void main() {
    colour = vertex_colour;
    gl_Position = clip;
}
