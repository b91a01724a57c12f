// Reads the table that palette.c fills in.
uniform usamplerBuffer block_appearances;

const uint FLAG_EMISSIVE = 1u, FLAG_PLANT = 2u, FLAG_WATER = 4u, FLAG_LIQUID = 8u;

struct block_appearance {
    float tile;
    bool rotated;
    vec3 tint;
    uint flags;
};

block_appearance fetch_block_appearance(uint block, uint face) {
    uvec4 entry = texelFetch(block_appearances, int(block));
    uint pair = face < 2u ? entry.x : face < 4u ? entry.y : entry.z;
    uint tile = pair >> (face & 1u) * 16u;
    return block_appearance(float(tile & 0x7fffu), (tile & 0x8000u) != 0u,
                      unpack_bytes(entry.w).rgb / 255.0, entry.w >> 24);
}

vec3 get_face_normal(uint face) {
    return vec3(equal(uvec3(face / 2u), uvec3(0, 1, 2))) * (float(face & 1u) * 2.0 - 1.0);
}

vec4 get_ao_factors(uvec4 occlusion) {
    vec4 level = vec4(occlusion);
    return 1.0 - level * (0.39 - 0.045 * level);
}
