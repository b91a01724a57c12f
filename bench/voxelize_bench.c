// Voxelizes a bumpy sphere of a million triangles at 512 cells, from memory and from an STL file.
#include "formats/voxelizer/voxelize.h"
#include "platform/file.h"
#include "process.h"
#include "world/world.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    SIZE = 512,
    RING_COUNT = 500,
    SEGMENT_COUNT = 1000,
    STL_HEADER_BYTES = 84,
    STL_TRIANGLE_BYTES = 50
};

typedef struct karst_side {
    karst_world *world;
    const triangle_mesh *mesh; // or nullptr to import `desc.path`
    karst_import_desc desc;
    long cell_count;
} karst_side;

typedef struct peer_side {
    process *process;
    const char *name;
    long cell_count;
} peer_side;

// The bumps vanish on the axes, so the bounds are 0 and SIZE.
static mesh_vertex make_vertex(int ring, int segment) {
    const double polar = acos(-1) * ring / RING_COUNT,
                 azimuth = 2 * acos(-1) * segment / SEGMENT_COUNT,
                 bump = sin(6 * polar) * sin(8 * azimuth),
                 radius = SIZE / 2.0 * (1 - 0.15 * bump * bump);
    return (mesh_vertex){{(float)(SIZE / 2.0 + radius * sin(polar) * cos(azimuth)),
                          (float)(SIZE / 2.0 + radius * cos(polar)),
                          (float)(SIZE / 2.0 + radius * sin(polar) * sin(azimuth))},
                         .colour = {150, 150, 150}};
}

static triangle_mesh make_mesh(void) {
    triangle_mesh mesh = triangle_mesh_make(nullptr);
    BUFFER_APPEND(mesh_material, &mesh.materials, (mesh_material){});
    for (int ring = 0; ring <= RING_COUNT; ring++)
        for (int segment = 0; segment < SEGMENT_COUNT; segment++) {
            BUFFER_APPEND(mesh_vertex, &mesh.vertices, make_vertex(ring, segment));
            const uint32_t first = ring * SEGMENT_COUNT + segment,
                           next = ring * SEGMENT_COUNT + (segment + 1) % SEGMENT_COUNT;
            if (ring == RING_COUNT)
                continue;
            BUFFER_APPEND(mesh_triangle, &mesh.triangles,
                          (mesh_triangle){{first, next, next + SEGMENT_COUNT}});
            BUFFER_APPEND(mesh_triangle, &mesh.triangles,
                          (mesh_triangle){{first, next + SEGMENT_COUNT, first + SEGMENT_COUNT}});
        }
    return mesh;
}

static bool write_stl(const triangle_mesh *mesh, const char *path) {
    const uint32_t count = BUFFER_COUNT(mesh_triangle, mesh->triangles);
    const size_t size = STL_HEADER_BYTES + (size_t)count * STL_TRIANGLE_BYTES,
                 point_size = sizeof(float[3]);
    uint8_t *bytes = bench_allocate(size), *record = bytes + STL_HEADER_BYTES;
    memcpy(record - sizeof count, &count, sizeof count);
    FOR_BUFFER (const mesh_triangle, triangle, mesh->triangles) {
        for (size_t corner = 0; corner < 3; corner++)
            memcpy(record + (1 + corner) * point_size,
                   BUFFER_ITEMS(mesh_vertex, mesh->vertices)[triangle->vertices[corner]].position,
                   point_size);
        record += STL_TRIANGLE_BYTES;
    }
    const bool ok = bench_write_file(path, bytes, size);
    free(bytes);
    return ok;
}

static double run_karst(void *context) {
    karst_side *side = context;
    block_table *blocks = side->world->definition.blocks;
    karst_clip *clip = nullptr;
    karst_error error;
    const double start = bench_get_cpu_seconds();
    const bool ok = side->mesh ? clip_create(&clip, blocks, (karst_box){}, &error) &&
                                     voxelize_mesh(side->mesh, &side->desc, blocks, clip,
                                                   (progress_range){}, &error)
                               : karst_import(side->world, &side->desc, &clip, &error);
    const double seconds = bench_get_cpu_seconds() - start;
    side->cell_count = ok ? (long)clip->model.cells : bench_fail("%s", error.message);
    karst_clip_free(clip);
    return ok ? seconds : NAN;
}

static double run_peer(void *context) {
    peer_side *side = context;
    return process_request(side->process, side->name, &side->cell_count);
}

static bool start_peers(process *python, const char *interpreter, const karst_side *karst) {
    return process_start(python,
                         (const char *[]){interpreter, KARST_BENCH_DIRECTORY "/voxelizers.py",
                                          karst->desc.path, nullptr});
}

// Open3D makes only a shell. It runs if the --peers directory has its environment.
static bool compare_with_open3d(karst_side karst) {
    const char *peers = bench_get_options()->peers;
    const bench_text interpreter = bench_format("%s/open3d/bin/python", peers ? peers : "");
    if (!peers || !file_exists(interpreter.text))
        return true;
    process python;
    if (!start_peers(&python, interpreter.text, &karst))
        return false;
    peer_side open3d = {&python, "Open3D"};
    static const char *const titles[] = {"Voxelize 1 M triangles at 512 cells, solid",
                                         "Voxelize 1 M triangles at 512 cells, shell"};
    for (karst.desc.fill = KARST_FILL_AUTO; karst.desc.fill <= KARST_FILL_SHELL; karst.desc.fill++)
        bench_measure((bench_row){titles[karst.desc.fill],
                                  {"Karst", run_karst, &karst},
                                  {"Open3D, shell", run_peer, &open3d},
                                  .target = 5,
                                  .rounds = 3});
    process_finish(&python);
    return true;
}

static bool compare_with_packaged_peers(karst_side *karst) {
    process python;
    if (!start_peers(&python, PYTHON, karst))
        return false;
    peer_side vtk = {&python, "VTK"}, openvdb = {&python, "OpenVDB"};
    bench_measure((bench_row){"Voxelize 1 M triangles at 512 cells, as blocks",
                              {"Karst", run_karst, karst},
                              {"VTK image stencil", run_peer, &vtk},
                              .target = 5,
                              .rounds = 1});
    karst->desc.layers = KARST_LAYERS_GROUND;
    bench_measure((bench_row){"Voxelize 1 M triangles at 512 cells, as ground",
                              {"Karst", run_karst, karst},
                              {"OpenVDB level set", run_peer, &openvdb},
                              .target = 5,
                              .rounds = 1});
    process_finish(&python);
    return labs(karst->cell_count - vtk.cell_count) < vtk.cell_count / 1000 ||
           bench_fail("%ld cells, but VTK has %ld", karst->cell_count, vtk.cell_count);
}

bool voxelize_bench(void);
bool voxelize_bench(void) {
    const bench_text world_path = bench_get_path("world.karst"),
                     stl_path = bench_get_path("sphere.stl");
    karst_side side = {.desc = {.path = stl_path.text, .size = SIZE}};
    karst_error error;
    if (!karst_world_open(&side.world,
                          &(karst_world_desc){.path = world_path.text,
                                              .terrain = "void",
                                              .workers = KARST_NO_WORKERS},
                          &error))
        return bench_fail("%s", error.message);
    triangle_mesh mesh = make_mesh();
    bool ok = write_stl(&mesh, stl_path.text);
    if (ok)
        bench_measure((bench_row){"Read and voxelize an .stl of 1 M triangles at 512 cells",
                                  {"Karst", run_karst, &side},
                                  .rounds = 3});
    side.mesh = &mesh;
    ok = ok && compare_with_open3d(side) && compare_with_packaged_peers(&side);
    triangle_mesh_free(&mesh);
    karst_world_close(side.world, nullptr);
    return ok;
}
