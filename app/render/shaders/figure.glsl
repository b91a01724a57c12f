// Figure varyings, in addition to surface.glsl's.
VARYING vec2 tile_uv;
flat VARYING float tile;          // negative for a plain face
flat VARYING vec4 surface_colour; // alpha: the minimum brightness, or a blob shadow's opacity
