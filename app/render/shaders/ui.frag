uniform vec4 box;
uniform vec2 edge; // the corners' radius, and the outline's width or 0 to fill
uniform vec4 colours[2]; // at the left and at the right
uniform sampler2D picture;

in vec2 uv;
out vec4 pixel;

void main() {
    vec2 past_corner = (abs(uv - 0.5) - 0.5) * abs(box.zw) + edge.x;
    float depth = edge.x - length(max(past_corner, 0.0)) - min(max(past_corner.x, past_corner.y), 0.0);
    float cover = clamp(depth + 0.5, 0.0, 1.0);
    if (edge.y > 0.0)
        cover *= clamp(edge.y - depth + 0.5, 0.0, 1.0);
    pixel = mix(colours[0], colours[1], uv.x) * texture(picture, uv);
    pixel.a *= cover;
}
