// Varyings shared by all terrain shaders. VARYING is `out` or `in`.
//
// In software, reading a uniform per pixel costs as much as thirty additions, so vertex shaders
// compute what they can. DISTANT triangles span only a few pixels and are shaded entirely per
// vertex, so NEARBY values are not passed.
//
// With MSAA, a pixel's centre may be outside the triangle that covers some of its samples. A
// `centroid` value is interpolated inside the triangle, so it stays within its vertices' range.
#ifdef DISTANT
#define NEARBY
#define NEARBY_FLAT
centroid VARYING vec3 texel_scale, texel_offset;
#else
#define NEARBY centroid VARYING
#define NEARBY_FLAT flat VARYING
#endif
NEARBY vec3 position; // camera-relative
NEARBY vec3 normal;
NEARBY vec4 light; // linear sky and block light; alpha is the direct sunlight factor
NEARBY vec3 fog_colour;
NEARBY float hand_intensity; // strength of the camera's point light
