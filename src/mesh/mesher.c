#include "mesh/mesher.h"

#include "mesh/ground.h"
#include "mesh/ground_field.h"
#include "mesh/liquids.h"
#include "mesh/models.h"
#include "mesh/quads.h"
#include "mesh/streams.h"

#include <string.h>

// Generated terrain needs less than this, so streaming does not allocate.
enum { INITIAL_MODEL_BYTES = 2 << 20 };

// The arrays are sized for the worst case; their pages are not committed until touched.
struct mesher {
    mesher_input input;
    block_masks masks;
    water_masks water;
    quad_mesher quads;
    ground_mesher ground;
    model_stream models;
    liquid_mesher *liquids;
    simd_level simd;
    bool shaded, initialized, ground_initialized;
};

mesher *mesher_create(heap *heap, simd_level simd) {
    mesher *created = heap_allocate_aligned(heap, sizeof *created);
    if (!created)
        return nullptr;
    created->models = (model_stream){.input = &created->input,
                                     .vertices.heap = heap,
                                     .styles.heap = heap,
                                     .instances.heap = heap};
    created->liquids = nullptr;
    created->simd = simd;
    created->shaded = true;
    created->initialized = created->ground_initialized = false;
    const size_t face_count = INITIAL_MODEL_BYTES / (4 * sizeof(karst_model_vertex));
    if (buffer_extend(&created->models.vertices, INITIAL_MODEL_BYTES) &&
        buffer_reserve(&created->models.styles, face_count * sizeof(karst_model_style)))
        return created;
    mesher_destroy(created);
    return nullptr;
}

void mesher_destroy(mesher *mesher) {
    if (!mesher)
        return;
    buffer_free(&mesher->models.vertices);
    buffer_free(&mesher->models.styles);
    buffer_free(&mesher->models.instances);
    heap_free(mesher->liquids);
    heap_free(mesher);
}

void mesher_set_shaded(mesher *mesher, bool shaded) { mesher->shaded = shaded; }

void mesher_set_instanced(mesher *mesher, bool instanced) { mesher->models.instanced = instanced; }

bool mesher_has_failed(const mesher *mesher) {
    return mesher->models.vertices.failed || mesher->models.styles.failed ||
           mesher->models.instances.failed;
}

static bool are_all_uniform(const chunk_cells *const around[NEIGHBOURHOOD_CHUNKS],
                            karst_box offsets, channel_id id, int32_t fill) {
    FOR_BOX (at, offsets)
        if (!channel_is_filled_with(&around[get_neighbour_index(at.x, at.y, at.z)]->channels[id],
                                    fill))
            return false;
    return true;
}

static bool is_enclosed_by(const chunk_cells *const around[NEIGHBOURHOOD_CHUNKS], channel_id id,
                           int32_t fill) {
    return are_all_uniform(around, (karst_box){{-1, 0, 0}, {1, 0, 0}}, id, fill) &&
           are_all_uniform(around, (karst_box){{0, -1, 0}, {0, 1, 0}}, id, fill) &&
           are_all_uniform(around, (karst_box){{0, 0, -1}, {0, 0, 1}}, id, fill);
}

static bool has_no_ground(const chunk_cells *const around[NEIGHBOURHOOD_CHUNKS]) {
    const karst_box sampled = {{0, 0, 0}, {1, 1, 1}};
    return are_all_uniform(around, sampled, CHANNEL_INSIDE_GROUND, 0) ||
           are_all_uniform(around, sampled, CHANNEL_INSIDE_GROUND, -1);
}

static bool has_no_blocks(const chunk_cells *const around[NEIGHBOURHOOD_CHUNKS]) {
    const cell_channel *centre = around[NEIGHBOURHOOD_CENTRE]->channels;
    const cell_channel *above = around[get_neighbour_index(0, 1, 0)]->channels;
    bool no_skirts = channel_is_filled_with(&centre[CHANNEL_INSIDE_GROUND], 0) ||
                     channel_is_filled_with(&above[CHANNEL_OPAQUE], 0);
    return (channel_is_filled_with(&centre[CHANNEL_BLOCK], KARST_AIR) && no_skirts) ||
           is_enclosed_by(around, CHANNEL_OPAQUE, -1);
}

static bool has_no_water(const chunk_cells *const around[NEIGHBOURHOOD_CHUNKS]) {
    const cell_channel *centre = around[NEIGHBOURHOOD_CENTRE]->channels;
    int radius = channel_is_filled_with(&centre[CHANNEL_INSIDE_GROUND], 0)
                     ? 0
                     : 1; // shore cells emit adjacent water
    return are_all_uniform(around, (karst_box){{-radius, 0, -radius}, {radius, 0, radius}},
                           CHANNEL_WATER, 0) ||
           is_enclosed_by(around, CHANNEL_WATER, KARST_WATER_SOURCE);
}

bool mesh_is_trivially_empty(const chunk_cells *const around[NEIGHBOURHOOD_CHUNKS]) {
    return are_all_uniform(around, (karst_box){{-1, -1, -1}, {1, 1, 1}}, CHANNEL_INSIDE_GROUND,
                           -1) ||
           (has_no_ground(around) && has_no_blocks(around) && has_no_water(around));
}

static void build_models(mesher *mesher, karst_mesh *mesh) {
    const block_table *blocks = mesher->input.blocks;
    model_stream *stream = &mesher->models;
    stream->watertight = !mesher->shaded;
    buffer_clear(&stream->vertices);
    buffer_clear(&stream->styles);
    buffer_clear(&stream->instances);
    const bool has_liquids = liquids_are_present(&mesher->input);
    for (karst_opacity opacity = 0; opacity < KARST_OPACITY_COUNT; opacity++) {
        uint32_t first = mesh->model_vertex_count;
        if (mesher->masks.models[opacity].slices)
            SIMD_CALL(mesher->simd, models_build)(stream, &mesher->masks.models[opacity]);
        if (has_liquids)
            liquids_build(&mesher->liquids, &mesher->input, stream, opacity, mesher->simd);
        if (opacity == block_table_get_variant(blocks, blocks->water)->info.opacity) {
            stream->fluid = blocks->water;
            water_build(stream, &mesher->water);
            streams_build(stream, &mesher->water);
        }
        mesh->model_vertex_count = (uint32_t)BUFFER_COUNT(karst_model_vertex, stream->vertices);
        mesh->model_ranges[opacity] = (karst_range){first, mesh->model_vertex_count - first};
    }
    mesh->model_vertices = BUFFER_ITEMS(karst_model_vertex, stream->vertices);
    mesh->model_instances = BUFFER_ITEMS(karst_model_instance, stream->instances);
    mesh->model_instance_count = (uint32_t)BUFFER_COUNT(karst_model_instance, stream->instances);
    if (stream->styles.size) {
        model_stream_pad_styles(stream, mesh->model_vertex_count / 4);
        mesh->model_styles = BUFFER_ITEMS(karst_model_style, stream->styles);
    }
}

// Deferred until the first mesh, because a script may never request one.
static void init_tables(mesher *mesher) {
    // Excludes the output arrays, to leave their pages untouched.
    memset(mesher, 0, offsetof(struct mesher, quads.quads));
    for (unsigned ao_mask = 0; ao_mask < AO_MASK_COUNT; ao_mask++) {
        mesher->input.light_weights[ao_mask] = compute_light_weights(ao_mask);
        mesher->input.occlusions[ao_mask] = compute_occlusion(ao_mask);
    }
    quad_mesher_init(&mesher->quads);
    mesher->initialized = true;
}

// Initializes the ground mesher on first use, because block-only models never need it.
static ground_mesher *get_ground_mesher(mesher *mesher) {
    if (!mesher->ground_initialized) {
        memset(&mesher->ground, 0, offsetof(ground_mesher, vertices));
        ground_mesher_init(&mesher->ground);
        mesher->ground_initialized = true;
    }
    return &mesher->ground;
}

static const mesher_input *gather_input(mesher *mesher, const neighbourhood *around,
                                        const light_volume *light, const block_table *blocks) {
    if (!mesher->initialized)
        init_tables(mesher);
    mesher_input *input = &mesher->input;
    input->around = around;
    input->light = light;
    input->blocks = blocks;
    SIMD_CALL(mesher->simd, mesher_input_gather)(input);
    return input;
}

karst_mesh mesher_run_to_field(mesher *mesher, const neighbourhood *around,
                               const light_volume *light, const block_table *blocks,
                               ground_field *field) {
    karst_mesh mesh = {.quads = mesher->quads.quads,
                       .quad_lights = mesher->shaded ? mesher->quads.lights : nullptr,
                       .ground_vertices = mesher->ground.vertices,
                       .ground_indices = mesher->ground.indices};
    const mesher_input *input = gather_input(mesher, around, light, blocks);
    SIMD_CALL(mesher->simd, block_masks_build)(input, &mesher->masks);
    SIMD_CALL(mesher->simd, water_masks_build)(input, &mesher->water);
    SIMD_CALL(mesher->simd, quads_build)
    (&mesher->quads, input, &mesher->masks, &mesher->water.level, &mesh);
    build_models(mesher, &mesh);
    if (field)
        mesh.ground_field = SIMD_CALL(mesher->simd, ground_field_build)(field, input, false);
    else if (input->inside_ground_slices.some)
        SIMD_CALL(mesher->simd, ground_build)(get_ground_mesher(mesher), input, &mesh);
    return mesh;
}

karst_mesh mesher_run(mesher *mesher, const neighbourhood *around, const light_volume *light,
                      const block_table *blocks) {
    return mesher_run_to_field(mesher, around, light, blocks, nullptr);
}

void mesher_build_full_field(mesher *mesher, const neighbourhood *around, const light_volume *light,
                             const block_table *blocks, ground_field *field) {
    const mesher_input *input = gather_input(mesher, around, light, blocks);
    SIMD_CALL(mesher->simd, ground_field_build)(field, input, true);
}
