// Benchmarks the block mesher (masks, gathering, merging, ambient occlusion and smooth light)
// against stb_voxel_render, whose input is already padded. Each side's input is in the CPU cache,
// as it is after lighting. With less shading, it is also compared with binary-greedy-meshing.
#include "light/flood.h"
#include "process.h"
#include "scene.h"
#include "stb_voxel.h"

#include <stdlib.h>

enum { SIDE = 4, CHUNKS = SIDE * SIDE * SIDE, CACHE_LINE = 64 };

typedef enum shading { SHADING_NONE, SHADING_OCCLUSION, SHADING_LIGHT } shading;

typedef struct workload {
    shading shading;
    scene *scene;
    mesher *mesher;
    sky_heightmap skies[SIDE + 2][SIDE + 2];
    flood_scratch flood;
    light_volume lights[CHUNKS];
    light_volume daylight;
    process peer;
    stb_chunk stb_chunks[CHUNKS];
    char stb_output[STB_OUTPUT_BYTES];
    long karst_face_count, peer_face_count;
} workload;

static int3 get_chunk_position(int index) {
    return (int3){index / SIDE % SIDE, index % SIDE, index / SIDE / SIDE};
}

typedef struct column {
    const scene *scene;
    int x, z;
} column;

// Never fails, so neither does sky_heightmap_compute.
static const chunk_cells *get_column_chunk(void *context, int layer) {
    const column *column = context;
    return scene_get_chunk(column->scene, (int3){column->x, layer, column->z});
}

static void compute_heightmaps(workload *workload) {
    for (int z = -1; z <= SIDE; z++)
        for (int x = -1; x <= SIDE; x++)
            (void)sky_heightmap_compute(&workload->skies[z + 1][x + 1],
                                        (column_reader){get_column_chunk,
                                                        &(column){workload->scene, x, z},
                                                        workload->scene->blocks},
                                        workload->scene->simd);
}

static double run_flood(void *context) {
    workload *workload = context;
    const double start = bench_get_cpu_seconds();
    for (int index = 0; index < CHUNKS; index++) {
        int3 chunk = get_chunk_position(index);
        light_input input = {.around = scene_get_neighbourhood(workload->scene, chunk),
                             .base_y = get_chunk_origin(chunk).y};
        for (int sky = 0; sky < 9; sky++)
            input.skies[sky] = &workload->skies[chunk.z + sky / 3][chunk.x + sky % 3];
        SIMD_CALL(workload->scene->simd, light_flood)
        (&workload->flood, &input, workload->scene->blocks, &workload->lights[index]);
    }
    return (bench_get_cpu_seconds() - start) / CHUNKS;
}

static bool create_lit_scene(workload *workload, scene_kind kind) {
    workload->scene = scene_create_blocks(kind, SIDE);
    if (!workload->scene)
        return false;
    compute_heightmaps(workload);
    run_flood(workload);
    return true;
}

static void copy_for_stb(workload *workload, int index) {
    const neighbourhood around =
        scene_get_neighbourhood(workload->scene, get_chunk_position(index));
    const karst_box cells = box_expand(get_chunk_bounds((int3){0}), 1);
    stb_chunk *copy = &workload->stb_chunks[index];
    FOR_BOX (cell, cells) {
        karst_block block =
            cells_get_block(neighbourhood_get_chunk(&around, cell), get_cell_index(cell));
        copy->blocks[cell.x + 1][cell.z + 1][cell.y + 1] = scene_encode_block(block);
        copy->lights[cell.x + 1][cell.z + 1][cell.y + 1] =
            17 * light_unpack(light_get_cell(&workload->lights[index], cell)).sky;
    }
}

static void prefetch_memory(const volatile void *memory, size_t bytes) {
    for (size_t byte = 0; memory && byte < bytes; byte += CACHE_LINE)
        ((const volatile char *)memory)[byte];
}

// Returns the current time plus one clock read, which is significant next to one chunk's time.
static double start_timing(void) {
    double before = bench_get_cpu_seconds(), now = bench_get_cpu_seconds();
    return now + (now - before);
}

static long count_faces(const karst_mesh *mesh) {
    long faces = 0;
    for (const karst_quad *quad = mesh->quads; quad < mesh->quads + mesh->quad_count; quad++)
        faces += ((quad->place >> 15 & CHUNK_MASK) + 1) * ((quad->place >> 20 & CHUNK_MASK) + 1);
    return faces;
}

static double run_karst(void *context) {
    workload *workload = context;
    double seconds = 0;
    workload->karst_face_count = 0;
    for (int index = 0; index < CHUNKS; index++) {
        neighbourhood around = scene_get_neighbourhood(workload->scene, get_chunk_position(index));
        chunk_cells *cells = &around.chunks[NEIGHBOURHOOD_CENTRE];
        const light_volume *light =
            workload->shading == SHADING_LIGHT ? &workload->lights[index] : &workload->daylight;
        prefetch_memory(light, sizeof *light);
        prefetch_memory(cells->channels[CHANNEL_BLOCK].buffer, channel_get_size(CHANNEL_BLOCK));
        for (int chunk = 0; chunk < NEIGHBOURHOOD_CHUNKS; chunk++)
            prefetch_memory(around.chunks[chunk].channels[CHANNEL_OPAQUE].buffer,
                            channel_get_size(CHANNEL_OPAQUE));

        double start = start_timing();
        karst_mesh mesh =
            scene_mesh_chunk(workload->scene, workload->mesher, &around, CHANNEL_OPAQUE, light);
        seconds += bench_get_cpu_seconds() - start;
        workload->karst_face_count += count_faces(&mesh);
    }
    return seconds / CHUNKS;
}

static double run_stb(void *context) {
    workload *workload = context;
    double seconds = 0;
    workload->peer_face_count = 0;
    for (int index = 0; index < CHUNKS; index++) {
        prefetch_memory(&workload->stb_chunks[index], sizeof(stb_chunk));
        double start = start_timing();
        workload->peer_face_count +=
            stb_mesh_chunk(&workload->stb_chunks[index], workload->stb_output);
        seconds += bench_get_cpu_seconds() - start;
    }
    return seconds / CHUNKS;
}

static double run_greedy(void *context) {
    workload *workload = context;
    return process_request(&workload->peer, "", &workload->peer_face_count);
}

static void compare_with_peer(workload *workload, shading shading, double target, bench_side peer) {
    static const char *const titles[] = {"Block faces, merged", "Block faces with occlusion",
                                         "Whole block mesher"};
    bench_text name =
        bench_format("%s, 32^3 of %s", titles[shading], scene_get_name(workload->scene));
    workload->shading = shading;
    mesher_set_shaded(workload->mesher, shading != SHADING_NONE);
    bench_measure(
        (bench_row){name.text, {"Karst", run_karst, workload}, peer, peer.run ? target : 0});
    if (peer.run && workload->karst_face_count != workload->peer_face_count)
        bench_fail("%s: %ld faces, but %s has %ld", name.text, workload->karst_face_count,
                   peer.name, workload->peer_face_count);
}

static void compare_with_greedy(workload *workload, shading shading, double target,
                                const char *scene) {
    int version = shading == SHADING_NONE ? 2 : 1;
    bench_text name = bench_format("binary-greedy-meshing v%d", version);
    bool started =
        process_start_peer(&workload->peer, bench_format("greedy-v%d", version).text, scene);
    compare_with_peer(workload, shading, target,
                      (bench_side){name.text, started ? run_greedy : nullptr, workload});
    process_finish(&workload->peer);
}

static bool time_scene(workload *workload, scene_kind kind) {
    const bool is_terrain = kind == SCENE_HILLS || kind == SCENE_CAVES;
    if (!create_lit_scene(workload, kind))
        return false;
    bench_text file = scene_write(workload->scene, CHANNEL_BLOCK);
    for (int index = 0; index < CHUNKS; index++)
        copy_for_stb(workload, index);
    compare_with_greedy(workload, SHADING_NONE, is_terrain ? 2 : 1, file.text);
    compare_with_greedy(workload, SHADING_OCCLUSION, is_terrain ? 5 : 1, file.text);
    compare_with_peer(workload, SHADING_LIGHT, is_terrain ? 3 : 1,
                      (bench_side){"stb_voxel_render", run_stb, workload});
    scene_destroy(workload->scene);
    return true;
}

static void time_furniture(workload *models, workload *cubes) {
    const bench_side karst = {"Karst", run_karst, models};
    const bench_side peer = {"the same cells as cubes", run_karst, cubes};
    mesher_set_instanced(models->mesher, true);
    bench_compare("Whole block mesher, 32^3 of furniture", 0.2, karst, peer);
    mesher_set_instanced(models->mesher, false);
    bench_compare("Whole block mesher, 32^3 of furniture, as vertices", 0, karst, peer);
}

static void time_slab_light(workload *models, workload *cubes) {
    bench_compare("Light 32^3 under slab floors", 0, (bench_side){"Karst", run_flood, models},
                  (bench_side){"the same cells as cubes", run_flood, cubes});
}

// Runs `measure` on a scene of models and its counterpart of cubes.
static bool compare_with_cubes(workload *models, scene_kind kind, scene_kind cube_kind,
                               void (*measure)(workload *, workload *)) {
    workload *cubes = bench_allocate(sizeof *cubes);
    cubes->mesher = models->mesher;
    cubes->shading = models->shading = SHADING_LIGHT;
    const bool has_models = create_lit_scene(models, kind);
    const bool ok = has_models && create_lit_scene(cubes, cube_kind);
    if (ok) {
        measure(models, cubes);
        scene_destroy(cubes->scene);
    }
    if (has_models)
        scene_destroy(models->scene);
    free(cubes);
    return ok;
}

bool blocks_bench(void) {
    workload *workload = bench_allocate(sizeof *workload);
    workload->mesher = mesher_create(nullptr, simd_detect());
    light_fill(&workload->daylight, KARST_MAX_LIGHT);
    bool ok = workload->mesher;
    for (scene_kind kind = SCENE_HILLS; ok && kind <= SCENE_CHESSBOARD; kind++)
        ok = time_scene(workload, kind);
    ok = ok && compare_with_cubes(workload, SCENE_FURNITURE, SCENE_RANDOM, time_furniture) &&
         compare_with_cubes(workload, SCENE_SLAB_FLOORS, SCENE_CUBE_FLOORS, time_slab_light);
    mesher_destroy(workload->mesher);
    free(workload);
    return ok;
}
