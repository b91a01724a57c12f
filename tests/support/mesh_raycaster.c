#include "support/mesh_raycaster.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

typedef struct stored_mesh {
    karst_mesh_event event; // its pointers are stale
    karst_point low, high;
    karst_point *corners; // three to a triangle
    karst_far_vertex *lod_vertices;
    size_t corner_count;
} stored_mesh;

static size_t get_lod_bytes(const karst_mesh *mesh) {
    return mesh->far_vertex_count * sizeof(karst_far_vertex) +
           mesh->far_index_count * sizeof(uint32_t);
}

mesh_raycaster raycaster_open(karst_world *world, karst_viewer_desc desc) {
    mesh_raycaster raycaster = {.world = world, .eye = desc.at};
    assert_ok(karst_viewer_open(&raycaster.viewer, world, &desc, &error));
    raycaster.meshes = calloc(karst_viewer_slot_count(raycaster.viewer), sizeof *raycaster.meshes);
    return raycaster;
}

static void free_mesh(stored_mesh *stored) {
    free(stored->corners);
    free(stored->lod_vertices);
}

void raycaster_close(mesh_raycaster *raycaster) {
    for (uint32_t slot = 0; slot < karst_viewer_slot_count(raycaster->viewer); slot++)
        free_mesh(&raycaster->meshes[slot]);
    free(raycaster->meshes);
    karst_viewer_close(raycaster->viewer);
}

void raycaster_move(mesh_raycaster *raycaster, karst_point eye) {
    karst_viewer_move(raycaster->viewer, eye, point_subtract(eye, raycaster->eye));
    raycaster->eye = eye;
}

static void add_corner(stored_mesh *stored, karst_point position) {
    karst_point at = point_add(cell_to_point(stored->event.origin),
                               point_scale(position, stored->event.cell_size));
    stored->corners[stored->corner_count++] = at;
    stored->low = (karst_point){fmin(stored->low.x, at.x), fmin(stored->low.y, at.y),
                                fmin(stored->low.z, at.z)};
    stored->high = (karst_point){fmax(stored->high.x, at.x), fmax(stored->high.y, at.y),
                                 fmax(stored->high.z, at.z)};
}

static void store_lod_mesh(stored_mesh *stored, const karst_mesh *mesh) {
    stored->corners = calloc(mesh->far_index_count + 1, sizeof *stored->corners);
    stored->lod_vertices = calloc(mesh->far_index_count + 1, sizeof *stored->lod_vertices);
    for (uint32_t index = 0; index < mesh->far_index_count; index++) {
        assert_true(mesh->far_indices[index] < mesh->far_vertex_count);
        karst_far_vertex vertex = stored->lod_vertices[index] =
            mesh->far_vertices[mesh->far_indices[index]];
        add_corner(stored,
                   point_scale((karst_point){vertex.x, vertex.y, vertex.z}, 1.0 / KARST_FAR_UNIT));
    }
}

static void store_chunk_mesh(stored_mesh *stored, const karst_world *world,
                             const karst_mesh *mesh) {
    karst_arrays *arrays;
    assert_ok(karst_mesh_unpack(world, mesh, &arrays, &error));
    stored->corners = calloc(arrays->index_count + 1, sizeof *stored->corners);
    for (size_t index = 0; index < arrays->index_count; index++) {
        const float *at = &arrays->positions[3 * (size_t)arrays->indices[index]];
        add_corner(stored, (karst_point){at[0], at[1], at[2]});
    }
    karst_arrays_free(arrays);
}

void raycaster_step(mesh_raycaster *raycaster) {
    assert_ok(karst_world_wait(raycaster->world, &error));
    for (karst_mesh_event event; karst_viewer_next_mesh(raycaster->viewer, &event);) {
        assert_true(event.slot < karst_viewer_slot_count(raycaster->viewer));
        stored_mesh *stored = &raycaster->meshes[event.slot];
        // A slot is reassigned only after its mesh was removed.
        assert_true(!stored->corner_count || int3_equal(stored->event.origin, event.origin));
        raycaster->lod_bytes += get_lod_bytes(&event.mesh) - get_lod_bytes(&stored->event.mesh);
        free_mesh(stored);
        *stored =
            (stored_mesh){event, {INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
        if (event.cell_size > 1)
            store_lod_mesh(stored, &event.mesh);
        else
            store_chunk_mesh(stored, raycaster->world, &event.mesh);
    }
}

void raycaster_wait_until_loaded(mesh_raycaster *raycaster) {
    do
        raycaster_step(raycaster);
    while (karst_viewer_describe(raycaster->viewer).waiting > 0);
}

static bool intersects_bounds(const stored_mesh *stored, karst_point from, karst_point direction,
                              double max_distance) {
    const double lows[] = {stored->low.x - from.x, stored->low.y - from.y, stored->low.z - from.z};
    const double highs[] = {stored->high.x - from.x, stored->high.y - from.y,
                            stored->high.z - from.z};
    const double directions[] = {direction.x, direction.y, direction.z};
    double entry_distance = 0, exit_distance = max_distance;
    for (int axis = 0; axis < 3; axis++) {
        double a = (lows[axis] - 0.01) / directions[axis],
               b = (highs[axis] + 0.01) / directions[axis];
        entry_distance = fmax(entry_distance, fmin(a, b));
        exit_distance = fmin(exit_distance, fmax(a, b));
    }
    return entry_distance <= exit_distance;
}

// Returns the distance to the triangle's front face in units of `direction`, or infinity on a miss.
static double intersect_triangle(const karst_point *corners, karst_point from,
                                 karst_point direction) {
    karst_point a = point_subtract(corners[0], from), b = point_subtract(corners[1], from),
                c = point_subtract(corners[2], from);
    if (point_dot(point_cross(a, b), direction) > 0 ||
        point_dot(point_cross(b, c), direction) > 0 || point_dot(point_cross(c, a), direction) > 0)
        return INFINITY;
    karst_point normal = point_cross(point_subtract(b, a), point_subtract(c, a));
    return point_dot(normal, direction) < 0 && point_dot(normal, a) < 0
               ? point_dot(normal, a) / point_dot(normal, direction)
               : INFINITY;
}

static bool is_drawn(const stored_mesh *stored, unsigned seams, size_t corner) {
    for (int face = 0; stored->lod_vertices && face < KARST_FACE_COUNT; face++) {
        karst_range seam = stored->event.mesh.far_ranges[KARST_FAR_SEAM + face];
        if (corner - seam.first < seam.count)
            return seams >> face & 1;
    }
    return true;
}

mesh_hit raycaster_cast(mesh_raycaster *raycaster, karst_point target) {
    karst_point direction = point_subtract(target, raycaster->eye);
    mesh_hit hit = {0};
    double nearest = INFINITY;
    size_t count;
    for (const karst_shown *shown = karst_viewer_shown(raycaster->viewer, &count); count-- > 0;
         shown++) {
        const stored_mesh *stored = &raycaster->meshes[shown->slot];
        assert_true(stored->corner_count > 0);
        if (!intersects_bounds(stored, raycaster->eye, direction, nearest))
            continue;
        for (size_t corner = 0; corner < stored->corner_count; corner += 3) {
            double distance =
                intersect_triangle(&stored->corners[corner], raycaster->eye, direction);
            if (distance >= nearest ||
                !is_drawn(stored, raycaster->ignores_seams ? 0 : shown->seams, corner))
                continue;
            nearest = distance;
            hit = (mesh_hit){stored->event.cell_size,
                             point_add(raycaster->eye, point_scale(direction, distance))};
            if (stored->lod_vertices)
                hit.vertex = stored->lod_vertices[corner];
        }
    }
    return hit;
}

uint64_t raycaster_hash_meshes(mesh_raycaster *raycaster, int min_cell_size) {
    uint64_t sum = 0;
    size_t count;
    for (const karst_shown *shown = karst_viewer_shown(raycaster->viewer, &count); count-- > 0;
         shown++) {
        const stored_mesh *stored = &raycaster->meshes[shown->slot];
        if (stored->event.cell_size >= min_cell_size)
            sum += XXH3_64bits(stored->corners, stored->corner_count * sizeof *stored->corners) +
                   (stored->lod_vertices
                        ? XXH3_64bits(stored->lod_vertices,
                                      stored->corner_count * sizeof *stored->lod_vertices)
                        : 0);
    }
    return sum;
}
