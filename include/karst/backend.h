// The GPU back end interface. A back end sculpts and meshes ground on another device, with the
// library's shared kernel source. It keeps whole fields resident in numbered slots (`place`). Most
// hosts need none; docs/compute.md describes the calls.
#include "../karst.h" // outside the guard, so that karst.h determines the order of the headers

#ifndef KARST_BACKEND_H
#define KARST_BACKEND_H

#ifdef __cplusplus
extern "C" {
#endif

// Writes the shared kernel source as GLSL 4.30 to `text` if it fits in `size` bytes. Returns the
// required size.
size_t karst_rules_glsl(char *text, size_t size);

enum { KARST_CUBE_CASES = 256, KARST_CUBE_CASE_BYTES = 16 };

// Writes the marching cubes case table. Bit x + 2y + 4z of a case index is set if that corner is
// solid. A case lists up to 15 edges, three per triangle, and its last byte is their count. An edge
// is encoded as 4 * its lower corner + its axis.
void karst_rules_cases(uint8_t cases[KARST_CUBE_CASES][KARST_CUBE_CASE_BYTES]);

typedef struct karst_dab_chunk {
    karst_cell origin;
    uint32_t place;  // the slot of its field
    karst_box cells; // the cells that may change, relative to `origin`; empty if low > high
} karst_dab_chunk;

// A brush operation: one application of a brush.
typedef struct karst_dab {
    const void *rule; // a brush_rule: the kernel's parameters
    size_t rule_bytes;
    karst_cell anchor; // the origin of the coordinates in `rule`
    const karst_dab_chunk *chunks;
    uint32_t chunk_count;
    // If true, the results are also written to the chunks' fields, including their borders, for the
    // next operation. The host may draw their ground from those fields until they are released.
    bool shown;
    karst_light light; // provisional light for the cells that it exposes
} karst_dab;

typedef struct karst_sculpted {
    uint32_t changed_rows[KARST_CHUNK_SIZE]; // bit z of element y
    // [y][z][x]: the upper 16 bits of each sample
    uint16_t halves[KARST_CHUNK_SIZE][KARST_CHUNK_SIZE][KARST_CHUNK_SIZE];
} karst_sculpted;

typedef struct karst_backend {
    void *context;
    uint32_t places;     // the number of field slots
    double least_radius; // smaller brushes, and those on blocks, run on the CPU
    bool (*hold)(void *context, uint32_t place, const int32_t *words, karst_error *error);
    void (*release)(void *context, uint32_t place); // viewers then resend that chunk's mesh
    bool (*start)(void *context, const karst_dab *dab, karst_error *error);
    // Pops the oldest operation's `results`, one per chunk and valid until the next call. Sets
    // `results` to NULL if the operation is incomplete and `wait` is false.
    bool (*collect)(void *context, bool wait, const karst_sculpted **results, karst_error *error);
    // For an export: meshes `field` into the ground of `mesh`, which is valid until the next call.
    bool (*mesh)(void *context, const karst_field *field, karst_mesh *mesh, karst_error *error);
} karst_backend;

// A NULL `backend` selects the CPU. Blocks until the brush operations in flight complete, and sets
// `backend` even if one of them fails.
bool karst_world_set_backend(karst_world *world, const karst_backend *backend, karst_error *error);

// Sets `slot` to the mesh slot in which the host may draw the ground of the chunk at `origin` from
// its resident field. Returns false if `viewer` does not have that chunk at full detail.
bool karst_viewer_claim(karst_viewer *viewer, karst_cell origin, uint32_t *slot);

#ifdef __cplusplus
}
#endif
#endif
