// A copy of the depth buffer after the opaque pass.
uniform sampler2D opaque_depth;

// As in frame.h and depth_partitions.c.
const float NEAR_PLANE = 0.08, NEAR_PARTITION_END = 256.0, NEAR_DEPTH_FRACTION = 15.0 / 16.0;

// Converts a window coordinate to a coordinate in the copies.
vec2 to_copy_coordinates(vec2 pixel) { return vec2(pixel.x, abs(copy_flip - pixel.y)); }

// Returns 1 / view depth at `pixel` of the copy. It is linear in `depth` within each partition.
float get_opaque_inverse_depth(vec2 pixel) {
    float depth = texelFetch(opaque_depth, ivec2(pixel), 0).r;
    const float NEAR_SLOPE = (1.0 / NEAR_PLANE - 1.0 / NEAR_PARTITION_END) / NEAR_DEPTH_FRACTION;
    const float FAR_SLOPE = 1.0 / ((NEAR_PARTITION_END - 1.0) * (1.0 - NEAR_DEPTH_FRACTION));
    return max(1.0 / NEAR_PARTITION_END + (NEAR_DEPTH_FRACTION - depth) * NEAR_SLOPE, (1.0 - depth) * FAR_SLOPE);
}

// Returns the opaque view depth at the current fragment.
float get_opaque_view_depth() { return 1.0 / max(get_opaque_inverse_depth(to_copy_coordinates(gl_FragCoord.xy)), 1e-6); }
