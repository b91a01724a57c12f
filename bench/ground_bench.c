// Benchmarks the ground mesher (masks, gathering, normals, light and materials) against VTK's
// Flying Edges, which runs in a Python subprocess.
#include "process.h"
#include "scene.h"

#include <stdlib.h>

typedef struct karst_side {
    scene *scene;
    mesher *mesher;
    light_volume light;
} karst_side;

typedef struct vtk_side {
    process process;
    long vertices;
} vtk_side;

static karst_mesh mesh_chunk(karst_side *karst_side, int3 chunk) {
    neighbourhood around = scene_get_neighbourhood(karst_side->scene, chunk);
    return scene_mesh_chunk(karst_side->scene, karst_side->mesher, &around, CHANNEL_INSIDE_GROUND,
                            &karst_side->light);
}

static double run_karst(void *context) {
    karst_side *karst_side = context;
    double start = bench_get_cpu_seconds();
    FOR_BOX (chunk, scene_get_chunk_bounds(karst_side->scene))
        mesh_chunk(karst_side, chunk);
    return bench_get_cpu_seconds() - start;
}

// Counts as VTK does: shared vertices once, and none on the scene's boundary.
static long count_vertices(karst_side *karst_side) {
    const int last_centre =
        (karst_side->scene->side * CHUNK_SIZE - 1) * KARST_GROUND_UNIT + KARST_GROUND_UNIT / 2;
    const int next_chunk = CHUNK_SIZE * KARST_GROUND_UNIT + KARST_GROUND_UNIT / 2;
    long count = 0;
    FOR_BOX (chunk, scene_get_chunk_bounds(karst_side->scene)) {
        karst_mesh mesh = mesh_chunk(karst_side, chunk);
        int3 origin = get_chunk_origin(chunk);
        for (uint32_t index = 0; index < mesh.ground_vertex_count; index++) {
            karst_ground_vertex at = mesh.ground_vertices[index];
            int max_coordinate = max_int(
                origin.x * KARST_GROUND_UNIT + at.x,
                max_int(origin.y * KARST_GROUND_UNIT + at.y, origin.z * KARST_GROUND_UNIT + at.z));
            count +=
                max_int(at.x, max_int(at.y, at.z)) < next_chunk && max_coordinate <= last_centre;
        }
    }
    return count;
}

static double run_vtk(void *context) {
    vtk_side *vtk_side = context;
    return process_request(&vtk_side->process, "", &vtk_side->vertices);
}

static bool compare_with_vtk(const char *title, double target, karst_side *karst_side) {
    vtk_side vtk_side = {0};
    bench_text densities = scene_write(karst_side->scene, CHANNEL_DENSITY);
    if (!process_start(&vtk_side.process,
                       (const char *[]){PYTHON, KARST_BENCH_DIRECTORY "/flying_edges.py",
                                        densities.text, nullptr}))
        return false;
    bench_compare(title, target, (bench_side){"Karst", run_karst, karst_side},
                  (bench_side){"VTK Flying Edges", run_vtk, &vtk_side});
    process_finish(&vtk_side.process);
    long vertices = count_vertices(karst_side);
    return vertices == vtk_side.vertices ||
           bench_fail("%s: %ld vertices, but VTK has %ld", title, vertices, vtk_side.vertices);
}

bool ground_bench(void) {
    static const struct {
        const char *title;
        scene_kind kind;
        int side;
        double target;
    } rows[] = {
        {"Ground mesh, 256^3 of caves", SCENE_CAVES, 8, 5},
        {"Ground mesh, 256^3 of hills", SCENE_HILLS, 8, 5},
        {"Ground mesh, 96^3 at random", SCENE_RANDOM, 3, 1},
        {"Ground mesh, 96^3 of chessboard", SCENE_CHESSBOARD, 3, 1},
    };
    karst_side *karst_side = bench_allocate(sizeof *karst_side);
    karst_side->mesher = mesher_create(nullptr, simd_detect());
    bool ok = karst_side->mesher;
    for (size_t row = 0; row < COUNT_OF(rows) && ok; row++) {
        karst_side->scene = scene_create_ground(rows[row].kind, rows[row].side);
        ok = karst_side->scene && compare_with_vtk(rows[row].title, rows[row].target, karst_side);
        if (karst_side->scene)
            scene_destroy(karst_side->scene);
    }
    mesher_destroy(karst_side->mesher);
    free(karst_side);
    return ok;
}
