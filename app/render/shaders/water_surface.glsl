// Water varyings.
#ifdef WATER
flat VARYING vec4 water_tone; // mean colour of its tile; alpha is 0 for glass
VARYING vec4 ripple_uvs;
VARYING float sky_level;
#ifndef LOD
flat VARYING float is_flowing;
#endif
#endif
