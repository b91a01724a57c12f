// Ground varyings, in addition to surface.glsl's.
#ifdef MIXED
const int MATERIALS = 3;
centroid VARYING vec3 barycentrics; // barycentric weight of each corner's material, not normalized
#else
const int MATERIALS = 1;
#endif
centroid VARYING float light_weight;
NEARBY_FLAT vec4 material_tiles[MATERIALS]; // top and side tile, then their repeats per cell
NEARBY_FLAT vec3 material_tints[MATERIALS];
NEARBY vec3 tint_variation; // multiplies the tiles

#include "detail_texture.glsl"
