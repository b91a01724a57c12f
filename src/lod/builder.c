#include "lod/builder.h"

#include "lod/box_mesh.h"
#include "lod/ground.h"
#include "lod/overlay.h"
#include "lod/planar_faces.h"
#include "lod/proxies.h"
#include "shared/heap.h"

struct lod_builder {
    const recipe *recipe;
    evaluator *evaluator;
    lod_palette palette;
    lod_tile tile;
    sampler sampler;
    proxy_cache proxy_cache;
    lod_ground ground;
};

lod_builder *lod_builder_create(const recipe *recipe, pool *pool, simd_level simd) {
    lod_builder *builder = heap_allocate_zeroed(recipe->heap, 1, sizeof *builder);
    if (!builder)
        return nullptr;
    builder->recipe = recipe;
    builder->palette.blocks = recipe->blocks;
    const buffer empty = {.heap = pool_get_allocator(pool)};
    builder->tile = (lod_tile){
        .palette = &builder->palette, .vertices = empty, .indices = empty, .patches = empty};
    builder->proxy_cache.boxes = builder->proxy_cache.cells = empty;
    ground_cases_derive(builder->ground.cases);
    builder->evaluator = evaluator_create(recipe, simd);
    if (builder->evaluator)
        return builder;
    heap_free(builder);
    return nullptr;
}

// The buffers are freed with the pool.
void lod_builder_destroy(lod_builder *builder) {
    if (builder)
        evaluator_destroy(builder->evaluator);
    heap_free(builder);
}

void lod_generate(lod_builder *builder, lod_terrain *terrain) {
    lod_sample_recipe(&builder->sampler, builder->recipe, builder->evaluator, terrain);
    proxies_add(&builder->proxy_cache, &builder->sampler, &builder->palette);
}

void lod_overlay_edits(lod_builder *builder, lod_terrain *terrain, int3 chunk,
                       const chunk_cells *generated, const chunk_cells *edited) {
    overlay_chunk(terrain, chunk, generated, edited, &builder->palette,
                  &builder->proxy_cache.cells);
}

static bool intersects_tile(const lod_tile *tile, const rle_channel *rle_channel) {
    for (int column = 0; column < COLUMN_COUNT; column++)
        FOR_SPANS (span, rle_channel, column)
            if (span->low <= tile->top + 1 && span->high > tile->bottom)
                return true;
    return false;
}

static void add_part(lod_builder *builder, karst_far_part part) {
    lod_tile *tile = &builder->tile;
    if (part == KARST_FAR_GROUND) {
        lod_ground_add(&builder->ground, tile);
        box_mesh_add_cones(tile);
    } else if (part < KARST_FAR_WATER) {
        planar_add_faces(tile, (karst_face)(part - KARST_FAR_FACING));
        box_mesh_add_faces(tile, (karst_face)(part - KARST_FAR_FACING));
    } else if (part == KARST_FAR_WATER) {
        planar_add_water(tile);
    } else {
        lod_ground_add_seam(&builder->ground, tile, (karst_face)(part - KARST_FAR_SEAM));
        planar_add_seam(tile, (karst_face)(part - KARST_FAR_SEAM));
    }
}

bool lod_build_mesh(lod_builder *builder, const lod_terrain *terrain, int row, karst_mesh *mesh) {
    lod_tile *tile = &builder->tile;
    tile->terrain = terrain;
    tile->row = row;
    tile->bottom = (float)lod_get_tile_origin(terrain->stack, row).y;
    tile->top = (float)lod_get_tile_origin(terrain->stack, row + 1).y;
    for (rle_channel_id id = 0; id < RLE_CHANNEL_COUNT; id++)
        tile->has[id] = intersects_tile(tile, &terrain->channels[id]);
    buffer_truncate(&tile->vertices, 0);
    buffer_truncate(&tile->indices, 0);
    buffer_truncate(&tile->patches, 0);

    *mesh = (karst_mesh){0};
    for (karst_far_part part = 0; part < KARST_FAR_PART_COUNT; part++) {
        add_part(builder, part);
        uint32_t end = (uint32_t)BUFFER_COUNT(uint32_t, tile->indices);
        mesh->far_ranges[part] = (karst_range){mesh->far_index_count, end - mesh->far_index_count};
        mesh->far_index_count = end;
    }
    mesh->far_vertices = BUFFER_ITEMS(karst_far_vertex, tile->vertices);
    mesh->far_vertex_count = (uint32_t)BUFFER_COUNT(karst_far_vertex, tile->vertices);
    mesh->far_indices = BUFFER_ITEMS(uint32_t, tile->indices);
    return !(tile->vertices.failed || tile->indices.failed || tile->patches.failed ||
             terrain->boxes.failed || terrain->light_sources.failed);
}
