// Screen-space reflections.
uniform sampler2D opaque_colour;

const int MARCH_STEPS = 9, BISECTION_STEPS = 3;

// `at.xy` is a pixel of the copies, and `at.z` an inverse depth. Geometry nearer than the
// reflecting surface does not block the ray.
bool is_blocked(vec3 at) {
    float inverse_depth = get_opaque_inverse_depth(at.xy);
    return inverse_depth > at.z && inverse_depth < gl_FragCoord.w;
}

// In screen space, a ray is a straight line from this pixel to its vanishing point, along which
// inverse depth is linear. Alpha is 0 where the frame has no data.
vec4 trace_reflection(vec3 direction) {
    vec3 clip = (clip_from_position * vec4(direction, 0)).xyw;
    clip.y *= copy_flip > 0.0 ? -1.0 : 1.0;
    vec3 start = vec3(to_copy_coordinates(gl_FragCoord.xy), gl_FragCoord.w);
    vec3 delta = vec3((clip.xy / max(clip.z, 0.05) * 0.5 + 0.5) * window_size, 0) - start;
    vec2 edge_distance = mix(start.xy - 0.5, window_size - 0.5 - start.xy, step(0.0, delta.xy));
    edge_distance /= max(abs(delta.xy), 1e-3);
    float max_fraction = min(min(edge_distance.x, edge_distance.y), 0.999);

    float clear = 0.0, blocked = max_fraction;
    bool hit = false;
    for (int march_step = 1; !hit && march_step <= MARCH_STEPS; march_step++) {
        float fraction = max_fraction * float(march_step * (march_step + 3)) / float(MARCH_STEPS * (MARCH_STEPS + 3));
        hit = is_blocked(start + delta * fraction);
        blocked = hit ? fraction : blocked;
        clear = hit ? clear : fraction;
    }
    for (int bisection_step = 0; hit && bisection_step < BISECTION_STEPS; bisection_step++) {
        float fraction = (clear + blocked) / 2.0;
        bool stops = is_blocked(start + delta * fraction);
        blocked = stops ? fraction : blocked;
        clear = stops ? clear : fraction;
    }

    vec3 end = start + delta * blocked;
    vec2 at = end.xy / window_size, margin = min(at, 1.0 - at) * vec2(40, 8);
    bool seen = get_opaque_inverse_depth(end.xy) < start.z;
    return vec4(textureLod(opaque_colour, at, 0.0).rgb,
                saturate(min(margin.x, margin.y)) * saturate(clip.z * 4.0 - 0.2) * float(seen));
}
