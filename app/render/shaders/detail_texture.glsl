// At a distance a tile's mipmaps average to one colour, so it is reapplied at a larger scale as a
// detail texture. Each triangle projects it along one axis, which takes one sample.
VARYING vec3 local;
flat VARYING vec4 detail_params; // axis, tile, repeats per cell, and 1 / mean green
VARYING float detail_strength;
#ifdef DISTANT
centroid VARYING vec3 colour; // lit and fogged, before the detail texture
#endif

uniform sampler2DArray tiles;

float get_dominant_axis(vec3 direction) {
    vec3 slant = abs(direction) * vec3(1, 1.3, 1);
    return slant.y >= max(slant.x, slant.z) ? 1.0 : slant.x > slant.z ? 0.0 : 2.0;
}

// Planar projection, upright on vertical faces.
vec2 project_planar(vec3 at, float axis) {
    return vec2(axis == 0.0 ? at.z : at.x, axis == 1.0 ? at.z : -at.y);
}

// Returns a colour multiplier. For fragment shaders only.
float sample_detail() {
#ifdef NO_DETAIL
    return 1.0;
#else
    vec2 at = project_planar(local, detail_params.x) * detail_params.z;
    return mix(1.0, texture(tiles, vec3(at, detail_params.y)).g * detail_params.w, detail_strength);
#endif
}
