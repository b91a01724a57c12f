// Block varyings, in addition to surface.glsl's.
centroid VARYING vec2 tile_uv;
flat VARYING float tile;
NEARBY_FLAT vec4 tint; // alpha: minimum brightness, nonzero for an emissive block
#ifdef QUADS
NEARBY vec2 corner; // from 0 to 1 across the quad
NEARBY_FLAT vec4 light_cross_term;
#endif
#ifdef BLENDED
flat VARYING float opacity;
#endif
#include "water_surface.glsl"
