// LOD varyings, in addition to surface.glsl's.
NEARBY vec4 tint; // as in block.glsl
#include "detail_texture.glsl"
#include "water_surface.glsl"
