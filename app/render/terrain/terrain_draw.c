#include "render/terrain/terrain_draw.h"

#include "render/gl/driver_clock.h"

enum { FLUSH_TRIANGLE_COUNT = 6000 }; // triangles

bool terrain_batcher_open(terrain_batcher *batcher, terrain *terrain, shader_set *shaders,
                          karst_error *error) {
    batcher->terrain = terrain;
    batcher->shaders = shaders;
    enum { COUNT = MAX_DRAWN_FACES * FACE_INDICES };
    uint16_t *indices = malloc(COUNT * sizeof *indices);
    if (!indices)
        return failure_of_memory(error);
    for (int index = 0; index < COUNT; index++)
        indices[index] =
            (uint16_t)(index / FACE_INDICES * FACE_VERTICES + face_pattern[index % FACE_INDICES]);
    batcher->face_indices = buffer_create(COUNT * sizeof *indices, indices);
    free(indices);
    glGenVertexArrays(1, &batcher->vertex_array);
    partitions_open(&batcher->partitions);
    return true;
}

void terrain_batcher_close(terrain_batcher *batcher) {
    glDeleteSync(batcher->flushed);
    partitions_close(&batcher->partitions);
    glDeleteVertexArrays(1, &batcher->vertex_array);
    glDeleteBuffers(1, &batcher->face_indices);
}

// Other shader kinds use the shared quad indices, or fetch their own indices.
static bool has_chunk_indices(const batch *batch) {
    return batch->kind == SHADER_GROUND || batch->kind == SHADER_TRANSLUCENT;
}

static GLuint get_index_buffer(const terrain_batcher *batcher) {
    const batch *batch = &batcher->batch;
    return batch->block               ? batch->block->arena.elements.buffer
           : has_chunk_indices(batch) ? batcher->terrain->arenas[ARENA_INDICES].elements.buffer
                                      : batcher->face_indices;
}

static size_t get_index_size(const batch *batch) {
    return batch->block               ? batch->block->index_size
           : has_chunk_indices(batch) ? sizeof(uint32_t)
                                      : sizeof(uint16_t);
}

static void flush_batch(terrain_batcher *batcher) {
    batch *batch = &batcher->batch;
    if (batch->size == 0)
        return;
    shader_kind kind = batch->kind;
    bool water = kind == SHADER_TRANSLUCENT || kind == SHADER_LOD_WATER;
    driver_clock_enter();
    GLuint program = shader_use(batcher->shaders, kind, batch->variant);
    if (batch->variant & WITH_FADING)
        glUniform1f(glGetUniformLocation(program, "fade_alpha"), batch->fade_alpha);
    partitions_bind(&batcher->partitions, batch->partition);
    // Plants and water are double-sided.
    set_back_face_culling(kind != SHADER_CUTOUT_MODELS && !water);
    glBindVertexArray(batcher->vertex_array);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, get_index_buffer(batcher));
    if (batch->block)
        arena_bind(&batch->block->arena);
    if (kind == SHADER_MIXED_GROUND)
        glMultiDrawArrays(GL_TRIANGLES, batch->bases, batch->counts, batch->size);
    else
        glMultiDrawElementsBaseVertex(GL_TRIANGLES, batch->counts,
                                      get_index_size(batch) == sizeof(uint32_t) ? GL_UNSIGNED_INT
                                                                                : GL_UNSIGNED_SHORT,
                                      batch->offsets, batch->size, batch->bases);
    driver_clock_leave();
    batcher->stats.draw_calls++;
    batch->size = 0;
}

static void begin_batch(terrain_batcher *batcher, shader_kind kind, unsigned variant,
                        depth_partition partition) {
    flush_batch(batcher);
    batcher->batch.kind = kind;
    batcher->batch.variant = variant;
    batcher->batch.partition = partition;
    batcher->batch.block = nullptr;
}

static void end_batches(terrain_batcher *batcher) {
    flush_batch(batcher);
    partitions_bind(&batcher->partitions, PARTITION_NEAR);
}

// Mesa's software renderer buffers about 400 bytes per triangle until a flush, which also starts
// its worker threads. So flush regularly, and wait for the previous flush to complete.
static void throttle_driver(terrain_batcher *batcher) {
    flush_batch(batcher);
    batcher->unflushed = 0;
    driver_clock_enter();
    glFlush();
    GLsync before = batcher->flushed;
    batcher->flushed = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    if (before)
        glClientWaitSync(before, 0, UINT64_MAX);
    glDeleteSync(before);
    driver_clock_leave();
}

static void add_range(terrain_batcher *batcher, uint32_t first_index, uint32_t count,
                      uint32_t base) {
    batch *batch = &batcher->batch;
    if (count == 0)
        return;
    if (batch->size == BATCH_RANGES)
        flush_batch(batcher);
    batch->counts[batch->size] = (GLsizei)count;
    batch->offsets[batch->size] = offset_to_pointer(first_index * get_index_size(batch));
    batch->bases[batch->size++] = (GLint)base;
    batcher->stats.triangles += count / 3;
    if (batcher->throttled && (batcher->unflushed += count / 3) > FLUSH_TRIANGLE_COUNT)
        throttle_driver(batcher);
}

static void add_faces(terrain_batcher *batcher, uint32_t first, uint32_t count) {
    for (uint32_t done = 0; done < count; done += MAX_DRAWN_FACES) {
        uint32_t faces = count - done < MAX_DRAWN_FACES ? count - done : MAX_DRAWN_FACES;
        add_range(batcher, 0, faces * FACE_INDICES, (first + done) * FACE_VERTICES);
    }
}

static void add_quads(terrain_batcher *batcher, const terrain_part *part, karst_opacity opacity) {
    const terrain_chunk *chunk = part->chunk;
    for (int face = 0; face < KARST_FACE_COUNT; face++) {
        karst_range range = chunk->clusters.quads[opacity][face][part->cluster];
        if (part->faces >> face & 1)
            add_faces(batcher, chunk->sections[SECTION_QUADS].first + range.first, range.count);
    }
}

static void add_models(terrain_batcher *batcher, const terrain_part *part, karst_opacity opacity) {
    karst_range range = part->chunk->clusters.models[opacity][part->cluster];
    add_faces(batcher, part->chunk->sections[SECTION_MODELS].first / FACE_VERTICES + range.first,
              range.count);
}

static void add_model_instances(terrain_batcher *batcher, const terrain_part *part) {
    const karst_range range = part->chunk->clusters.model_instances[part->cluster];
    const uint32_t first =
        part->chunk->sections[SECTION_MODEL_INSTANCES].first / INSTANCE_ELEMENTS + range.first;
    add_faces(batcher, first * INSTANCE_FACES, range.count * INSTANCE_FACES);
}

static void add_triangles(terrain_batcher *batcher, const terrain_chunk *chunk,
                          chunk_section section, karst_range triangles) {
    uint32_t first = chunk->sections[section].first + triangles.first * 3;
    if (batcher->batch.kind == SHADER_MIXED_GROUND)
        add_range(batcher, 0, triangles.count * 3, first);
    else
        add_range(batcher, first, triangles.count * 3,
                  chunk->sections[SECTION_GROUND_VERTICES].first);
}

static void add_ground(terrain_batcher *batcher, const terrain_part *part) {
    const terrain_chunk *chunk = part->chunk;
    const chunk_clusters *clusters = &chunk->clusters;
    bool plain = batcher->batch.kind == SHADER_GROUND;
    if (part->decimated && chunk->sections[SECTION_DECIMATED_INDICES].count) {
        if (plain)
            add_triangles(batcher, chunk, SECTION_DECIMATED_INDICES,
                          clusters->decimated_ground[part->cluster]);
        return;
    }
    if (plain)
        add_triangles(batcher, chunk, SECTION_GROUND_INDICES,
                      clusters->plain_ground[part->cluster]);
    // Variants that sample no tiles can draw mixed-material triangles with the plain shader.
    bool untiled = part->variant & (WITH_DISTANCE | WITH_DEPTH_ONLY);
    if (plain == untiled)
        add_triangles(batcher, chunk, SECTION_GROUND_INDICES,
                      clusters->mixed_ground[part->cluster]);
}

// See lod_compression.h.
static uint32_t get_compressed_base(const lod_tile *tile) { return 2 * tile->elements.first; }

static void add_lod_part(terrain_batcher *batcher, const lod_tile *tile, int part) {
    add_range(batcher, tile->parts[part].first, tile->parts[part].count, get_compressed_base(tile));
}

// Consecutive clusters are merged into one range.
static void add_clusters(terrain_batcher *batcher, const lod_tile *tile, int part,
                         unsigned skipped) {
    if (!skipped || !tile->parts[part].count) {
        add_lod_part(batcher, tile, part);
        return;
    }
    const uint16_t *starts = tile->clusters->starts[part];
    for (unsigned drawn = ALL_LOD_CLUSTERS & ~skipped; drawn;) {
        unsigned past_run = drawn + (drawn & -drawn);
        uint32_t first = starts[__builtin_ctz(drawn)], end = starts[__builtin_ctz(past_run)];
        add_range(batcher, tile->parts[part].first + first, end - first, get_compressed_base(tile));
        drawn &= past_run;
    }
}

static void add_tile(terrain_batcher *batcher, const terrain_part *part) {
    const lod_tile *tile = part->tile;
    if (part->variant & WITH_FADING && tile->fade_alpha != batcher->batch.fade_alpha) {
        flush_batch(batcher);
        batcher->batch.fade_alpha = tile->fade_alpha;
    }
    for (int face = 0; face < KARST_FACE_COUNT; face++)
        if (part->faces >> face & 1)
            add_clusters(batcher, tile, KARST_FAR_FACING + face, part->skipped);
    add_clusters(batcher, tile, KARST_FAR_GROUND, part->skipped);
    for (int face = 0; face < KARST_FACE_COUNT; face++)
        if ((part->faces & tile->seams) >> face & 1)
            add_lod_part(batcher, tile, KARST_FAR_SEAM + face);
}

static void add_opaque(terrain_batcher *batcher, const terrain_part *part) {
    shader_kind kind = batcher->batch.kind;
    if (kind == SHADER_QUADS || kind == SHADER_CUTOUT_QUADS)
        add_quads(batcher, part, kind == SHADER_QUADS ? KARST_OPAQUE : KARST_CUTOUT);
    else if (kind == SHADER_MODELS || kind == SHADER_CUTOUT_MODELS)
        add_models(batcher, part, kind == SHADER_MODELS ? KARST_OPAQUE : KARST_CUTOUT);
    else if (kind == SHADER_MODEL_INSTANCES)
        add_model_instances(batcher, part);
    else
        add_ground(batcher, part);
}

// Parts with the same draw key share their shaders and depth partition.
typedef struct draw_key {
    bool lod;
    unsigned variant;
    depth_partition partition;
} draw_key;

static bool has_draw_key(const terrain_part *part, draw_key key) {
    return !part->chunk == key.lod && part->variant == key.variant &&
           part->partitions >> key.partition & 1;
}

// Prefetches the parts that have `key`, because a software renderer evicts the CPU's caches.
// Returns the position after the last one.
static const terrain_part *prefetch_parts(const terrain_part *first, const terrain_part *end,
                                          draw_key key) {
    const terrain_part *past_last = first;
    for (const terrain_part *part = first; part < end; part++) {
        if (!has_draw_key(part, key))
            continue;
        past_last = part + 1;
        if (part->skipped)
            prefetch(part->clusters->starts, sizeof part->clusters->starts);
        if (key.lod)
            prefetch(part->tile, sizeof *part->tile);
        else
            prefetch(part->chunk, offsetof(terrain_chunk, visibilities));
    }
    return past_last;
}

static void draw_chunks(terrain_batcher *batcher, const terrain_part *first,
                        const terrain_part *end, draw_key key) {
    // Trees are drawn before the ground that they occlude.
    static const shader_kind kinds[] = {
        SHADER_QUADS,  SHADER_CUTOUT_QUADS, SHADER_MODELS,       SHADER_MODEL_INSTANCES,
        SHADER_GROUND, SHADER_MIXED_GROUND, SHADER_CUTOUT_MODELS};
    end = prefetch_parts(first, end, key);
    for (size_t index = 0; index < sizeof kinds / sizeof *kinds; index++) {
        shader_kind kind = kinds[index];
        bool ground = kind == SHADER_GROUND || kind == SHADER_MIXED_GROUND;
        begin_batch(batcher, kind, key.variant & ~(ground ? WITH_HIDING : 0U), key.partition);
        for (const terrain_part *part = first; part < end; part++)
            if (has_draw_key(part, key))
                add_opaque(batcher, part);
    }
}

static void draw_tiles(terrain_batcher *batcher, const terrain_part *first, const terrain_part *end,
                       draw_key key, shader_kind kind) {
    const lod_terrain *lod = &batcher->terrain->lod;
    end = prefetch_parts(first, end, key);
    for (size_t block = 0; block < lod->blocks.count; block++) {
        begin_batch(batcher, kind, key.variant, key.partition);
        batcher->batch.block = &lod->blocks.items[block];
        for (const terrain_part *part = first; part < end; part++) {
            if (part->block != block || !has_draw_key(part, key))
                continue;
            if (kind == SHADER_LOD)
                add_tile(batcher, part);
            else
                add_lod_part(batcher, part->tile, KARST_FAR_WATER);
        }
    }
}

void terrain_draw_opaque(terrain_batcher *batcher, const terrain_part *parts, size_t count) {
    // Each draw key is drawn at the position of its nearest part.
    uint8_t partitions_drawn[2][SHADER_VARIANTS] = {{0}};
    for (const terrain_part *part = parts; part < parts + count; part++) {
        uint8_t *drawn = &partitions_drawn[!part->chunk][part->variant];
        for (depth_partition partition = 0;
             part->partitions & ~*drawn && partition < PARTITION_COUNT; partition++) {
            draw_key key = {!part->chunk, part->variant, partition};
            if (!((part->partitions & ~*drawn) >> partition & 1))
                continue;
            if (key.lod)
                draw_tiles(batcher, part, parts + count, key, SHADER_LOD);
            else
                draw_chunks(batcher, part, parts + count, key);
        }
        *drawn |= part->partitions;
    }
    end_batches(batcher);
}

// Writes depth, to avoid blending twice where the depth partitions overlap.
static void draw_lod_water(terrain_batcher *batcher, const part_list *parts) {
    glDepthMask(GL_TRUE);
    for (depth_partition partition = 0; partition < PARTITION_COUNT; partition++)
        draw_tiles(batcher, parts->items, parts->items + parts->count,
                   (draw_key){true, 0, partition}, SHADER_LOD_WATER);
    flush_batch(batcher);
    glDepthMask(GL_FALSE);
}

void terrain_draw_translucent(terrain_batcher *batcher, const part_list *parts, karst_cell eye) {
    draw_lod_water(batcher, parts);
    for (int partition = PARTITION_COUNT; partition-- > 0;) {
        begin_batch(batcher, SHADER_TRANSLUCENT, 0, (enum depth_partition)partition);
        for (size_t index = parts->count; index-- > 0;) {
            const terrain_part *part = &parts->items[index];
            if (!part->chunk || !(part->partitions >> partition & 1))
                continue;
            batcher->batch.variant = part->variant;
            terrain_sort_translucent(batcher->terrain, part->chunk, eye);
            karst_range indices = part->chunk->sections[SECTION_TRANSLUCENT_INDICES];
            add_range(batcher, indices.first, indices.count,
                      part->chunk->sections[SECTION_TRANSLUCENT_VERTICES].first);
        }
    }
    end_batches(batcher);
}
