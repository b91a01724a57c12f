// Vertex pulling from the arenas. Each page table entry gives its chunk's origin, so one call draws
// any number of chunks.

const int CHUNK_PAGE = 96, LOD_PAGE = 32; // as in arena.h

ivec4 fetch_page(isamplerBuffer pages, int element) { return texelFetch(pages, element / CHUNK_PAGE); }

// Adjoining terrain is drawn by different programs, which must agree on its shared vertices.
invariant gl_Position;

// The origin is made camera-relative in integers, and the sum is exact, so a vertex shared by two
// chunks has the same position in both, anywhere in the world.
vec3 get_relative_position(ivec4 page, vec3 local) { return (vec3(page.xyz - eye_cell) + local) - eye_fraction; }

vec4 unpack_bytes(uint word) { return vec4((uvec4(word) >> uvec4(0, 8, 16, 24)) & 255u); }
vec4 unpack_light(uint word) { return unpack_bytes(word) / 240.0; }
