#include "host/arrays.h"

#include "base/result.h"
#include "base/vector.h"
#include "mesh/shading.h"
#include "mesh/unpack.h"

typedef struct vertex {
    float position[3], normal[3], uv[2];
    karst_light light;
    karst_colour tint;
    uint8_t occlusion;
    uint16_t tile;
    // A ground vertex is duplicated for each material and projection that its triangles use.
    uint16_t projection;
    uint32_t previous_copy; // its index plus one, or zero
} vertex;

typedef struct triangle {
    uint32_t corners[3];
    uint16_t tile;
    uint8_t opacity;
} triangle;

array_builder arrays_begin(const block_table *blocks, const karst_block *ids) {
    const buffer empty = {.heap = blocks->content->heap};
    return (array_builder){blocks, ids, empty, empty, empty, {0}};
}

static uint32_t get_vertex_count(const array_builder *builder) {
    return (uint32_t)BUFFER_COUNT(vertex, builder->vertices);
}

static void set_position(const array_builder *builder, vertex *vertex, const float position[3],
                         float unit) {
    vertex->position[0] = position[0] / unit + (float)builder->origin.x;
    vertex->position[1] = position[1] / unit + (float)builder->origin.y;
    vertex->position[2] = position[2] / unit + (float)builder->origin.z;
}

// ---- Blocks ---------------------------------------------------------------------------------

static const karst_block_info *get_block_info(const array_builder *builder, karst_block block) {
    return &block_table_get_variant(builder->blocks, builder->ids ? builder->ids[block] : block)
                ->info;
}

static void add_face(array_builder *builder, const unpacked_face *face,
                     const karst_block_info *info) {
    const uint32_t first = get_vertex_count(builder);
    const uint16_t tile = face->tile;
    vertex *vertices = buffer_extend(&builder->vertices, 4 * sizeof *vertices);
    triangle *halves = buffer_extend(&builder->triangles, 2 * sizeof *halves);
    if (!vertices || !halves)
        return;
    const unpacked_corner *corners = face->corners;
    for (int corner_index = 0; corner_index < 4; corner_index++) {
        const unpacked_corner *corner = &corners[corner_index];
        vertex *added = &vertices[corner_index];
        *added = (vertex){.uv = {corner->uv[0], corner->uv[1]},
                          .light = corner->light,
                          .tint = face->tint,
                          .occlusion = corner->occlusion,
                          .tile = tile};
        set_position(builder, added, corner->position, 1);
        memcpy(added->normal, face->normal, sizeof added->normal);
    }
    // Splits along the less occluded diagonal, so that one dark corner does not streak across the
    // face.
    const uint32_t start =
        corners[0].occlusion + corners[2].occlusion > corners[1].occlusion + corners[3].occlusion;
    for (uint32_t half = 0; half < 2; half++)
        halves[half] =
            (triangle){{first + start, first + start + 1 + half, first + (start + 2 + half) % 4},
                       tile,
                       (uint8_t)info->opacity};
}

static void add_blocks(array_builder *builder, const karst_mesh *mesh) {
    for (uint32_t index = 0; index < mesh->quad_count; index++) {
        const karst_block_info *info = get_block_info(builder, mesh->quads[index].block);
        unpacked_face face = unpack_quad(mesh->quads[index], &mesh->quad_lights[index], info);
        add_face(builder, &face, info);
    }
    for (uint32_t index = 0; index < mesh->model_vertex_count; index += 4) {
        const karst_block_info *info = get_block_info(builder, mesh->model_vertices[index].block);
        unpacked_face face = unpack_model(mesh, index, info);
        add_face(builder, &face, info);
    }
    for (uint32_t index = 0; index < mesh->model_instance_count; index++) {
        const karst_model_instance *instance = &mesh->model_instances[index];
        const block_variant *variant = block_table_get_variant(builder->blocks, instance->block);
        for (uint32_t offset = 0; offset < instance->faces.count; offset++) {
            unpacked_face face = unpack_instance(instance, offset, variant->model, &variant->info);
            add_face(builder, &face, &variant->info);
        }
    }
}

// ---- Ground ---------------------------------------------------------------------------------

static uint32_t get_ground_vertex(array_builder *builder, const karst_ground_vertex *packed,
                                  uint32_t *latest_copy, const ground_appearance *appearance) {
    const uint16_t projection =
        (uint16_t)(appearance->material * KARST_FACE_COUNT + appearance->face);
    const vertex *vertices = BUFFER_ITEMS(vertex, builder->vertices);
    for (uint32_t copy = *latest_copy; copy; copy = vertices[copy - 1].previous_copy)
        if (vertices[copy - 1].projection == projection)
            return copy - 1;
    vertex *added = buffer_extend(&builder->vertices, sizeof *added);
    if (!added)
        return 0;
    *added = (vertex){.light = packed->light,
                      .tint = appearance->tint,
                      .tile = appearance->tile,
                      .projection = projection,
                      .previous_copy = *latest_copy};
    set_position(builder, added, (float[]){packed->x, packed->y, packed->z}, KARST_GROUND_UNIT);
    unpack_ground_uv(appearance, added->position, added->uv);
    unpack_normal(packed->normal, added->normal);
    *latest_copy = get_vertex_count(builder);
    return *latest_copy - 1;
}

// Gives each vertex of `added` that has zero `light_weight` the light of another vertex of the
// triangle.
static void propagate_light(array_builder *builder, const karst_ground_vertex *const corners[3],
                            const triangle *added) {
    const karst_ground_vertex *lit = corners[corners[0]->light_weight   ? 0
                                             : corners[1]->light_weight ? 1
                                                                        : 2];
    for (int corner_index = 0; corner_index < 3 && lit->light_weight && !builder->vertices.failed;
         corner_index++)
        if (!corners[corner_index]->light_weight)
            BUFFER_ITEMS(vertex, builder->vertices)
    [added->corners[corner_index]].light = lit->light;
}

static void add_ground(array_builder *builder, const karst_mesh *mesh) {
    const size_t copies_size = mesh->ground_vertex_count * sizeof(uint32_t);
    builder->latest_copies.size = 0;
    uint32_t *latest_copies = buffer_extend(&builder->latest_copies, copies_size);
    triangle *added =
        buffer_extend(&builder->triangles, mesh->ground_index_count / 3 * sizeof *added);
    if (!latest_copies || !added)
        return;
    memset(latest_copies, 0, copies_size);
    for (uint32_t first = 0; first < mesh->ground_index_count; first += 3, added++) {
        const uint32_t *indices = &mesh->ground_indices[first];
        const karst_ground_vertex *all = mesh->ground_vertices;
        const karst_ground_vertex *const corners[3] = {&all[indices[0]], &all[indices[1]],
                                                       &all[indices[2]]};
        const ground_appearance appearance =
            unpack_ground_appearance(builder->blocks->content, corners);
        *added = (triangle){.tile = appearance.tile};
        for (int corner_index = 0; corner_index < 3; corner_index++)
            added->corners[corner_index] = get_ground_vertex(
                builder, corners[corner_index], &latest_copies[indices[corner_index]], &appearance);
        propagate_light(builder, corners, added);
    }
}

// ---- Level of detail ----

static void add_lod(array_builder *builder, const karst_mesh *mesh) {
    const uint32_t base = get_vertex_count(builder);
    vertex *vertices = buffer_extend(&builder->vertices, mesh->far_vertex_count * sizeof *vertices);
    triangle *added = buffer_extend(&builder->triangles, mesh->far_index_count / 3 * sizeof *added);
    if (!vertices || !added)
        return;
    for (uint32_t index = 0; index < mesh->far_vertex_count; index++) {
        const karst_far_vertex *packed = &mesh->far_vertices[index];
        vertices[index] = (vertex){.tint = packed->colour, .tile = KARST_NO_TILE};
        memcpy(&vertices[index].light, &(uint32_t){expand_light(packed->light)},
               sizeof(karst_light));
        set_position(builder, &vertices[index], (float[]){packed->x, packed->y, packed->z},
                     KARST_FAR_UNIT);
        unpack_normal(packed->normal, vertices[index].normal);
    }
    const karst_range water = mesh->far_ranges[KARST_FAR_WATER];
    for (uint32_t first = 0; first < mesh->far_index_count; first += 3) {
        const uint32_t *indices = &mesh->far_indices[first];
        *added++ = (triangle){{base + indices[0], base + indices[1], base + indices[2]},
                              KARST_NO_TILE,
                              first - water.first < water.count ? KARST_TRANSLUCENT : KARST_OPAQUE};
    }
}

void arrays_add(array_builder *builder, const karst_mesh *mesh, int3 origin) {
    builder->origin = origin;
    add_blocks(builder, mesh);
    add_ground(builder, mesh);
    add_lod(builder, mesh);
}

// ---- The result -----------------------------------------------------------------------------

// Counting sort of triangles, with one bin per opacity and tile. Adding 1 wraps KARST_NO_TILE to
// the first bin.
typedef struct bins {
    uint32_t *offsets; // index counts in the first pass; write offsets in the second
    size_t tiles, count, filled;
} bins;

static uint32_t *get_bin(const bins *bins, const triangle *triangle) {
    return &bins->offsets[triangle->opacity * bins->tiles + (uint16_t)(triangle->tile + 1)];
}

static bool count_triangles(const array_builder *builder, bins *bins) {
    const triangle *triangles = BUFFER_ITEMS(triangle, builder->triangles);
    const size_t count = BUFFER_COUNT(triangle, builder->triangles);
    int last = 0;
    for (size_t index = 0; index < count; index++)
        last = max_int(last, (uint16_t)(triangles[index].tile + 1));
    bins->tiles = (size_t)last + 1;
    bins->count = KARST_OPACITY_COUNT * bins->tiles;
    bins->offsets =
        heap_allocate_zeroed(builder->triangles.heap, bins->count, sizeof *bins->offsets);
    for (size_t index = 0; bins->offsets && index < count; index++) {
        uint32_t *bin = get_bin(bins, &triangles[index]);
        bins->filled += *bin == 0;
        *bin += 3;
    }
    return bins->offsets;
}

static void sort_triangles(const array_builder *builder, bins *bins, karst_arrays *arrays) {
    karst_part *part = arrays->parts;
    uint32_t next = 0;
    for (size_t bin = 0; bin < bins->count; bin++) {
        const uint32_t count = bins->offsets[bin];
        if (count)
            *part++ = (karst_part){{next, count},
                                   (karst_opacity)(bin / bins->tiles),
                                   (uint16_t)(bin % bins->tiles - 1)};
        bins->offsets[bin] = next;
        next += count;
    }
    for (size_t index = 0; index < arrays->index_count / 3; index++) {
        const triangle *next_triangle = &BUFFER_ITEMS(triangle, builder->triangles)[index];
        uint32_t *bin = get_bin(bins, next_triangle);
        memcpy(&arrays->indices[*bin], next_triangle->corners, sizeof next_triangle->corners);
        *bin += 3;
    }
}

static void deinterleave_vertices(const vertex *vertices, karst_arrays *arrays) {
    for (size_t index = 0; index < arrays->vertex_count; index++) {
        const vertex *from = &vertices[index];
        memcpy(&arrays->positions[3 * index], from->position, sizeof from->position);
        memcpy(&arrays->normals[3 * index], from->normal, sizeof from->normal);
        memcpy(&arrays->uvs[2 * index], from->uv, sizeof from->uv);
        arrays->tiles[index] = from->tile;
        arrays->tints[index] = from->tint;
        arrays->lights[index] = from->light;
        arrays->occlusions[index] = from->occlusion;
    }
}

// Lays out the arrays after their struct in `memory`, and returns the total size. If `memory` is
// null, only the size is computed. Wider elements come first, so that all are aligned.
static size_t compute_layout(karst_arrays *arrays, char *memory) {
    size_t size = sizeof *arrays;
#define ASSIGN_ARRAY(array, count)                                                                 \
    arrays->array = memory ? (void *)(memory + size) : nullptr;                                    \
    size += sizeof *arrays->array * arrays->count
    ASSIGN_ARRAY(parts, part_count);
    ASSIGN_ARRAY(indices, index_count);
    ASSIGN_ARRAY(positions, vertex_count * 3);
    ASSIGN_ARRAY(normals, vertex_count * 3);
    ASSIGN_ARRAY(uvs, vertex_count * 2);
    ASSIGN_ARRAY(lights, vertex_count);
    ASSIGN_ARRAY(tiles, vertex_count);
    ASSIGN_ARRAY(tints, vertex_count);
    ASSIGN_ARRAY(occlusions, vertex_count);
#undef ASSIGN_ARRAY
    return size;
}

static bool build_result(const array_builder *builder, karst_arrays **finished,
                         karst_error *error) {
    karst_arrays counts = {.vertex_count = BUFFER_COUNT(vertex, builder->vertices),
                           .index_count = 3 * BUFFER_COUNT(triangle, builder->triangles)};
    if (counts.index_count > UINT32_MAX)
        return fail(error, KARST_ERROR_LIMIT, "the mesh has %zu indices: the limit is %u",
                    counts.index_count, UINT32_MAX);
    bins bins = {0};
    if (builder->vertices.failed || builder->triangles.failed || builder->latest_copies.failed ||
        !count_triangles(builder, &bins))
        return fail_memory(error);
    counts.part_count = bins.filled;
    karst_arrays *arrays = heap_allocate(builder->vertices.heap, compute_layout(&counts, nullptr));
    if (arrays) {
        *arrays = counts;
        compute_layout(arrays, (char *)arrays);
        deinterleave_vertices(BUFFER_ITEMS(vertex, builder->vertices), arrays);
        sort_triangles(builder, &bins, arrays);
        *finished = arrays;
    }
    heap_free(bins.offsets);
    return arrays || fail_memory(error);
}

bool arrays_end(array_builder *builder, karst_arrays **arrays, karst_error *error) {
    bool finished = arrays && build_result(builder, arrays, error);
    buffer_free(&builder->vertices);
    buffer_free(&builder->triangles);
    buffer_free(&builder->latest_copies);
    return finished;
}

void karst_arrays_free(karst_arrays *arrays) { heap_free(arrays); }
