#include "formats/surface/batches.h"

#include "base/result.h"
#include "formats/surface/decimator.h"
#include "formats/surface/export_ground.h"
#include "mesh/unpack.h"

enum {
    BATCH_VERTICES = UINT16_MAX,    // glTF reserves the last index
    MAX_PENDING_VERTICES = 1 << 17, // in all batches together
    RECENT_BITS = 14,
    UNTINTED_SIZE = offsetof(batch_vertex, tint),
};

typedef struct batcher {
    material_table *materials;
    batch_sink sink;
    decimator decimator;  // of the ground
    buffer batches;       // by material index
    size_t pending_count; // vertices
    bool failed;
    karst_error *error;
    export_material latest;            // consecutive faces usually share a material
    batch *current;                    // its batch, or nullptr
    uint16_t recent[1 << RECENT_BITS]; // by hash: candidate index of an equal ground vertex
    uint16_t linear[UINT8_MAX + 1];
    const block_table *blocks;
    float offset[3]; // of the current chunk, from the box's low corner
    karst_box box;   // from the chunk's low corner
} batcher;

double convert_srgb_to_linear(uint8_t value) {
    double encoded = value / (double)UINT8_MAX;
    return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}

// Keeps the first error.
static void record_allocation_failure(batcher *batcher, bool has_failed) {
    if (has_failed && !batcher->failed)
        (void)fail_memory(batcher->error);
    batcher->failed |= has_failed;
}

// Leaves the batch empty.
static void flush_batch(batcher *batcher, batch *full) {
    const uint32_t material = (uint32_t)(full - BUFFER_ITEMS(batch, batcher->batches));
    record_allocation_failure(batcher, full->vertices.failed || full->indices.failed);
    if (!batcher->failed && full->indices.size)
        batcher->failed =
            !batcher->sink.write(batcher->sink.context, material, full, batcher->error);
    batcher->pending_count -= full->vertex_count;
    full->vertex_count = 0;
    buffer_clear(&full->vertices);
    buffer_clear(&full->indices);
}

// After a failure, only frees the batches.
static void flush_all_batches(batcher *batcher) {
    for (size_t material = 0; material < BUFFER_COUNT(batch, batcher->batches); material++) {
        batch *each = &BUFFER_ITEMS(batch, batcher->batches)[material];
        flush_batch(batcher, each);
        buffer_free(&each->vertices);
        buffer_free(&each->indices);
    }
}

static batch *find_batch(batcher *batcher, export_material material) {
    const uint32_t number = materials_intern(batcher->materials, material);
    if (number == BUFFER_COUNT(batch, batcher->batches)) {
        const buffer none = {.heap = batcher->batches.heap};
        const bool tinted = material.flags & MATERIAL_VERTEX_TINTS;
        const batch empty = {none, none, tinted ? sizeof(batch_vertex) : UNTINTED_SIZE, 0};
        buffer_append(&batcher->batches, &empty, sizeof empty);
    }
    record_allocation_failure(batcher,
                              batcher->batches.failed || materials_have_failed(batcher->materials));
    return batcher->failed ? nullptr : &BUFFER_ITEMS(batch, batcher->batches)[number];
}

// Returns the batch of `material` with space for a quad, or null if allocation fails.
static batch *reserve_batch(batcher *batcher, export_material material) {
    if (!batcher->current || memcmp(&material, &batcher->latest, sizeof material) != 0)
        batcher->current = find_batch(batcher, material);
    batcher->latest = material;
    if (batcher->current && batcher->current->vertex_count + 4 > BATCH_VERTICES)
        flush_batch(batcher, batcher->current);
    return batcher->current;
}

static void translate_to_box(const batcher *batcher, batch_vertex *vertex) {
    for (int axis = 0; axis < 3; axis++)
        vertex->position[axis] += batcher->offset[axis];
}

static uint16_t add_vertex(batcher *batcher, batch *batch, const batch_vertex *vertex) {
    buffer_append(&batch->vertices, vertex, batch->vertex_size);
    if (batch->vertices.failed)
        return 0;
    batcher->pending_count++;
    return (uint16_t)batch->vertex_count++;
}

static void add_quad(batcher *batcher, export_material material, batch_vertex corners[4]) {
    batch *batch = reserve_batch(batcher, material);
    if (!batch)
        return;
    uint16_t at[4];
    for (int corner = 0; corner < 4; corner++) {
        translate_to_box(batcher, &corners[corner]);
        at[corner] = add_vertex(batcher, batch, &corners[corner]);
    }
    const uint16_t indices[] = {at[0], at[1], at[2], at[0], at[2], at[3]};
    bool is_triangle = true;
    for (int axis = 0; axis < 3; axis++)
        is_triangle &= corners[2].position[axis] == corners[3].position[axis];
    buffer_append(&batch->indices, indices, is_triangle ? sizeof indices / 2 : sizeof indices);
}

// Triangles that share a vertex arrive close together, so a small cache finds most duplicates.
static uint16_t intern_vertex(batcher *batcher, batch *batch, const batch_vertex *vertex) {
    uint64_t words[UNTINTED_SIZE / sizeof(uint64_t)], hash = 0;
    memcpy(words, vertex, sizeof words);
    for (size_t index = 0; index < COUNT_OF(words); index++)
        hash = (hash ^ hash >> 32 ^ words[index]) * UINT64_C(0x9e3779b97f4a7c15);
    uint16_t *cached = &batcher->recent[hash >> (64 - RECENT_BITS)];
    if (*cached >= batch->vertex_count ||
        memcmp(batch_get_vertex(batch, *cached), words, sizeof words) != 0)
        *cached = add_vertex(batcher, batch, vertex);
    return *cached;
}

static void add_triangle(batcher *batcher, export_material material, batch_vertex corners[3]) {
    batch *batch = reserve_batch(batcher, material);
    if (!batch)
        return;
    uint16_t indices[3];
    for (int corner = 0; corner < 3; corner++) {
        translate_to_box(batcher, &corners[corner]);
        indices[corner] = intern_vertex(batcher, batch, &corners[corner]);
    }
    buffer_append(&batch->indices, indices, sizeof indices);
}

// ---- Blocks and water ----

// Moves `uv_value` towards `opposite`, as the game does, so that edge pixels do not wrap around.
static float inset_uv(float uv_value, float opposite) {
    return uv_value + (float)((opposite > uv_value) - (opposite < uv_value)) / 512;
}

// A plant that the ground raises can extend above `box`, and a stream beyond any of its sides.
static void clamp_to_box(karst_box box, karst_shape shape, float position[3]) {
    const int low[] = {box.low.x, box.low.y, box.low.z};
    const int end[] = {box.high.x + 1, box.high.y + 1, box.high.z + 1};
    position[1] = position[1] < (float)end[1] ? position[1] : (float)end[1];
    for (int axis = 0; shape == KARST_SHAPE_WATER && axis < 3; axis++)
        position[axis] = fminf(fmaxf(position[axis], (float)low[axis]), (float)end[axis]);
}

static void add_face(batcher *batcher, const block_variant *kind, unpacked_face face) {
    const export_material material =
        make_block_material(kind, face.tile, face.tint, batcher->sink.tints_in_vertices);
    const karst_colour tint = face.tint;
    const uint16_t *linear = batcher->linear;
    batch_vertex corners[4];
    for (int corner = 0; corner < 4; corner++) {
        clamp_to_box(batcher->box, kind->info.shape, face.corners[corner].position);
        const float *at = face.corners[corner].position, *uv = face.corners[corner].uv;
        const float *opposite = face.corners[corner ^ 2].uv;
        corners[corner] = (batch_vertex){
            .position = {at[0], at[1], at[2]},
            .normal = {face.normal[0], face.normal[1], face.normal[2]},
            .uv = {inset_uv(uv[0], opposite[0]), inset_uv(uv[1], opposite[1])},
            .tint = {linear[tint.red], linear[tint.green], linear[tint.blue], UINT16_MAX}};
    }
    if (material.image == PALETTE_IMAGE) {
        materials_get_colour_uv(batcher->materials, tint, corners[0].uv);
        for (int corner = 1; corner < 4; corner++)
            memcpy(corners[corner].uv, corners[0].uv, sizeof corners[0].uv);
    }
    add_quad(batcher, material, corners);
}

static void add_blocks(batcher *batcher, const karst_mesh *mesh) {
    for (uint32_t index = 0; index < mesh->quad_count; index++) {
        const block_variant *kind =
            block_table_get_variant(batcher->blocks, mesh->quads[index].block);
        add_face(batcher, kind,
                 unpack_quad(mesh->quads[index], &(karst_quad_light){0}, &kind->info));
    }
    for (uint32_t first = 0; first < mesh->model_vertex_count; first += 4) {
        const block_variant *kind =
            block_table_get_variant(batcher->blocks, mesh->model_vertices[first].block);
        add_face(batcher, kind, unpack_model(mesh, first, &kind->info));
    }
}

// ---- Ground ----

static void add_ground(void *context, const karst_ground_vertex *packed[3]) {
    batcher *batcher = context;
    const ground_appearance appearance = unpack_ground_appearance(batcher->blocks->content, packed);
    export_material material = {
        .image = appearance.tile, .tint = appearance.tint, .part = PART_GROUND};
    batch_vertex corners[3] = {0};
    for (int index = 0; index < 3; index++) {
        unpack_ground_position(packed[index], corners[index].position);
        unpack_normal(packed[index]->normal, corners[index].normal);
        unpack_ground_uv(&appearance, corners[index].position, corners[index].uv);
    }
    const karst_material ids[3] = {packed[0]->material, packed[1]->material, packed[2]->material};
    if (ids[0] != ids[1] || ids[0] != ids[2]) {
        float *uvs[3] = {corners[0].uv, corners[1].uv, corners[2].uv};
        int page = atlas_map_triangle(&batcher->materials->atlas, &appearance, ids, uvs);
        material = page < 0 ? material : make_atlas_material(page);
    }
    add_triangle(batcher, material, corners);
}

static bool add_chunk(void *context, export_chunk *chunk, karst_error *error) {
    batcher *batcher = context;
    batcher->offset[0] = (float)-chunk->box.low.x;
    batcher->offset[1] = (float)-chunk->box.low.y;
    batcher->offset[2] = (float)-chunk->box.low.z;
    batcher->box = chunk->box;
    karst_mesh mesh;
    if (!export_chunk_mesh(chunk, &chunk->inside, &mesh))
        return fail_memory(error);
    add_blocks(batcher, &mesh);
    if (!export_ground(chunk, decimator_get_input(&batcher->decimator), error) ||
        !decimator_flush(&batcher->decimator, error))
        return false;
    if (batcher->pending_count > MAX_PENDING_VERTICES)
        flush_all_batches(batcher);
    record_allocation_failure(batcher, materials_have_failed(batcher->materials));
    return !batcher->failed;
}

bool batches_export(export_job *job, material_table *materials, batch_sink sink,
                    karst_error *error) {
    batcher batcher = {.materials = materials,
                       .sink = sink,
                       .error = error,
                       .batches.heap = pool_get_heap(job->pool),
                       .blocks = job->source->blocks};
    for (int value = 0; value <= UINT8_MAX; value++)
        batcher.linear[value] =
            (uint16_t)lrint(convert_srgb_to_linear((uint8_t)value) * UINT16_MAX);
    batcher.decimator = decimator_create(job, (ground_sink){add_ground, &batcher});
    batcher.failed = !export_visit_chunks(job, add_chunk, &batcher, error);
    flush_all_batches(&batcher);
    decimator_free(&batcher.decimator);
    buffer_free(&batcher.batches);
    return !batcher.failed;
}
