// Mesh formats, and a mesher for caller-owned arrays.
#include "../karst.h" // outside the guard, so that karst.h determines the order of the headers

#ifndef KARST_MESH_H
#define KARST_MESH_H

#ifdef __cplusplus
extern "C" {
#endif

// ---- Meshes ---------------------------------------------------------------------------------
// Positions are relative to the chunk's minimum corner. Front faces are wound anticlockwise. Light
// in a mesh ranges from 0 to 240: 16 times the light level, for smooth interpolation.

// A rectangle of merged cube faces. Its width is along x, or along z on west and east faces; its
// height is along y, or along z on top and bottom faces. Corner c is at the maximum of the width if
// c & 1, and at the maximum of the height if c & 2. A quad of the water block is a horizontal
// surface, 1/8 of a cell below its plane.
typedef struct karst_quad {
    // The packed position. Five bits each, from bit 0: the x, y and z of its minimum cell, width -
    // 1 and height - 1. Then three bits of karst_face.
    uint32_t place;
    karst_block block;
    uint16_t occlusion; // ambient occlusion, 2 bits per corner from bit 0: 0 (none) to 3 (full)
} karst_quad;

typedef struct karst_quad_light {
    karst_light corners[4];
} karst_quad_light;

enum { KARST_MODEL_UNIT = 512, KARST_MODEL_TILE_UNIT = 128, KARST_GROUND_UNIT = 1024 };

// A vertex of a model (a block that is not a cube) or of water. Each four consecutive vertices form
// a face.
typedef struct karst_model_vertex {
    int16_t x, y, z; // KARST_MODEL_UNIT per cell
    uint8_t u, v;    // KARST_MODEL_TILE_UNIT per tile, from its top left
    karst_block block;
    uint8_t face; // a karst_face: selects the block's tile and the directional shading
    uint8_t occlusion;
    karst_light light;
} karst_model_vertex;

// The appearance of a model's face that has its own tile or colour, or is sloped. A host that
// ignores it draws the face with the block's tile and tint.
typedef struct karst_model_style {
    uint16_t tile;
    karst_colour tint;
    bool is_set; // if false, the face has the block's tile and tint
} karst_model_style;

typedef struct karst_ground_vertex {
    uint16_t x, y, z; // KARST_GROUND_UNIT per cell
    karst_material material;
    // 255, or 0 if blocks cover the vertex, whose `light` is then zero. Interpolate both, and
    // divide `light` by `light_weight` per pixel.
    uint8_t light_weight;
    int8_t normal[3]; // length 127
    union {
        // The fraction of the nearby surface that has `material`, out of 255; a smooth border lies
        // where it is a half. It may be 0 if no triangle of this vertex has several materials.
        uint8_t material_coverage;
        uint8_t unused; // the name of this byte in release 0.1
    };
    karst_light light;
} karst_ground_vertex;

enum { KARST_FAR_UNIT = 512 };

// A vertex of a level-of-detail (LOD) mesh. It has a vertex colour instead of a texture, since a
// tile would cover at most two pixels.
typedef struct karst_far_vertex {
    int16_t x, y, z;     // KARST_FAR_UNIT per LOD cell
    int8_t normal[3];    // length 127
    karst_colour colour; // sRGB: the mean of its tile, tinted
    // Sky, red, green and blue: four bits each, from bit 0. Zero sky with maximum red, green and
    // blue marks an emissive block.
    uint16_t light;
    uint16_t tile; // for use as a detail texture; or KARST_NO_TILE
} karst_far_vertex;

typedef enum karst_far_part {
    KARST_FAR_GROUND, // and all other triangles with arbitrary normals
    KARST_FAR_FACING, // plus a karst_face: planar faces with that normal
    KARST_FAR_WATER = KARST_FAR_FACING + KARST_FACE_COUNT, // surfaces and waterfalls
    KARST_FAR_SEAM, // plus a karst_face: closes the mesh on that side; see karst_shown
    KARST_FAR_PART_COUNT = KARST_FAR_SEAM + KARST_FACE_COUNT,
} karst_far_part;

typedef struct karst_range {
    uint32_t first, count;
} karst_range;

// Opaque faces of a model, as a range of the faces (not vertices) in karst_block_mesh of `block`,
// translated to the cell `x`, `y`, `z`. To shade a vertex, interpolate `light` and `occlusion` at
// its position in the cell, as on a karst_quad that is perpendicular to `axis`.
typedef struct karst_model_instance {
    uint8_t x, y, z;
    uint8_t axis; // 0, 1 or 2 for x, y or z
    karst_block block;
    uint16_t occlusion;
    karst_range faces;
    karst_quad_light light;
} karst_model_instance;

enum { KARST_FIELD_SIDE = 35, KARST_FIELD_LAYER_WORDS = KARST_FIELD_SIDE * (KARST_FIELD_SIDE + 2) };

// Ground for a back end to mesh: horizontal slices of samples, in the layout of karst_rules_glsl.
typedef struct karst_field {
    const int32_t *words;         // NULL if there is no surface
    int first_layer, layer_count; // y slices within -1 to 33; the inner ones contain the surface
    uint32_t vertex_count, most_indices; // the buffer capacity that its mesh needs
} karst_field;

typedef struct karst_mesh {
    const karst_quad *quads;
    const karst_quad_light *quad_lights; // one for each quad
    uint32_t quad_count;
    karst_range quad_ranges[KARST_OPACITY_COUNT][KARST_FACE_COUNT];

    const karst_model_vertex *model_vertices;
    uint32_t model_vertex_count;
    karst_range model_ranges[KARST_OPACITY_COUNT];

    const karst_ground_vertex *ground_vertices;
    uint32_t ground_vertex_count;
    const uint32_t *ground_indices; // three per triangle
    uint32_t ground_index_count;
    uint32_t ground_plain_index_count; // the leading indices, of single-material triangles
    karst_field ground_field;          // replaces them in a viewer's mesh, given a back end

    // An LOD mesh has only these arrays, and any other mesh has none of them.
    const karst_far_vertex *far_vertices;
    uint32_t far_vertex_count;
    const uint32_t *far_indices; // three per triangle
    uint32_t far_index_count;
    karst_range far_ranges[KARST_FAR_PART_COUNT]; // of indices

    const void *attachment; // from a viewer's preparer; aligned for any type
    size_t attachment_bytes;

    const karst_model_style
        *model_styles; // one for each four `model_vertices`; NULL if none is set
    // Only for a viewer with `model_instances`: these replace the vertices of models with many
    // faces.
    const karst_model_instance *model_instances;
    uint32_t model_instance_count;
} karst_mesh;

// Returns the mesh of `block` alone at cell 0,0,0 in full skylight, for a held item or a menu. It
// is valid until the next call or update, and empty if allocation fails.
karst_mesh karst_block_mesh(karst_world *world, karst_block block);

// ---- Unpacked meshes ------------------------------------------------------------------------

enum { KARST_NO_TILE = 0xFFFF }; // an LOD vertex has only its tint

typedef struct karst_part {
    karst_range indices;
    karst_opacity opacity;
    uint16_t tile;
} karst_part;

// A mesh as indexed triangles. The caller owns it and may modify it. It may outlive its world or
// mesher.
typedef struct karst_arrays {
    size_t vertex_count, index_count, part_count;
    float *positions, *normals; // x, y and z per vertex; in cells, or LOD cells for an LOD mesh
    float *uvs;                 // u and v per vertex, in tiles from the top left; tiles repeat
    uint16_t *tiles;
    karst_colour *tints;
    karst_light *lights;
    uint8_t *occlusions; // ambient occlusion: 0 (none) to 3 (full)
    uint32_t *indices;   // three per triangle
    karst_part *parts;   // index ranges, sorted by opacity and then by tile
} karst_arrays;

// Converts any `mesh` of `world` to `arrays`, except for a `ground_field`.
bool karst_mesh_unpack(const karst_world *world, const karst_mesh *mesh, karst_arrays **arrays,
                       karst_error *error);
void karst_arrays_free(karst_arrays *arrays); // may be NULL

// ---- Standalone mesher ----------------------------------------------------------------------

// Meshes caller-owned arrays, without a world. Use one mesher per thread.
typedef struct karst_mesher karst_mesher;

enum { KARST_MAX_MESHER_BLOCKS = 4096, KARST_MAX_VOLUME_SIDE = 4096 };

typedef struct karst_block_desc {
    karst_shape shape; // a cube
    karst_opacity opacity;
    const char *state;                // the bracketed part of a block name: "facing=north"
    uint16_t tiles[KARST_FACE_COUNT]; // host-defined tile ids
} karst_block_desc;

typedef struct karst_mesher_desc {
    // The definition of each block id in a volume; id 0 is always air. By default, block n is an
    // opaque cube with tile n. Ground of material n always has tile n.
    const karst_block_desc *blocks;
    size_t block_count;
    karst_allocator allocator;
} karst_mesher_desc;

bool karst_mesher_open(karst_mesher **mesher, const karst_mesher_desc *desc, karst_error *error);
void karst_mesher_close(karst_mesher *mesher); // may be NULL

// Cell (x, y, z) is element (y * size.z + z) * size.x + x of each array, and any array may be NULL.
// Cells outside the volume are air in full skylight, so its mesh is closed.
typedef struct karst_volume {
    karst_cell size;
    const karst_block *blocks;
    const float *distances; // signed distance in cells from the centre; negative inside ground
    const karst_material *materials;
    const uint8_t *water;
    const karst_light *lights; // 0 to 15; full skylight
} karst_volume;

// Meshes all of `volume` into `arrays`, relative to its minimum corner.
bool karst_mesher_volume(karst_mesher *mesher, const karst_volume *volume, karst_arrays **arrays,
                         karst_error *error);

// Meshes the chunk whose minimum corner is `origin`, which need not be aligned, into a packed
// `mesh` with the host's block ids. It reads a margin of two cells. `mesh` is valid until `mesher`
// next meshes.
bool karst_mesher_chunk(karst_mesher *mesher, const karst_volume *volume, karst_cell origin,
                        karst_mesh *mesh, karst_error *error);

// Like karst_mesh_unpack, for a `mesh` from karst_mesher_chunk.
bool karst_mesher_unpack(const karst_mesher *mesher, const karst_mesh *mesh, karst_arrays **arrays,
                         karst_error *error);

#ifdef __cplusplus
}
#endif
#endif
