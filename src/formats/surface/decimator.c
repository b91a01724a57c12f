// Half-edge collapse with a strict error bound, which the quadrics of lod/simplify.c do not give. A
// collapse replaces the fan around a vertex with another fan over the same ring. Both must be
// height fields over one plane, so their largest difference in height bounds how far any point
// moves. Each face accumulates these bounds.
#include "formats/surface/decimator.h"

#include "base/result.h"
#include "base/vector.h"

#include <string.h>

enum { NO_CORNER = -1, MAX_RING = 24, LEVEL_COUNT = 6 };

static constexpr double EPSILON = 1e-9;
// A new face's projected area, relative to its own area and to the squares of its sides.
static constexpr double MIN_COSINE = 0.2;
static constexpr double MIN_ASPECT = 0.002;

typedef struct vertex_state {
    int first_corner; // of a linked list; a corner is three times its face plus 0, 1 or 2
    bool is_shared;   // triangles of another chunk or material may use its position
    int changed_pass; // in which its ring last changed
    double min_error; // of a collapse, or 0 if it is unknown
} vertex_state;

typedef struct face {
    int vertices[3], next_corners[3];
    double error;
    bool is_removed;
} face;

// The neighbours of a vertex, anticlockwise. The first is repeated at the end.
typedef struct ring {
    int count;
    int vertices[MAX_RING + 1];
    karst_point points[MAX_RING + 1]; // from the vertex; z is along its mean normal
    double error;                     // the largest among its faces
} ring;

decimator decimator_create(const export_job *job, ground_sink output) {
    heap *heap = pool_get_heap(job->pool);
    return (decimator){job->desc.max_error * KARST_GROUND_UNIT,
                       output,
                       hash_table_make_map(heap, sizeof(karst_ground_vertex), sizeof(vertex_state)),
                       {.heap = heap}};
}

void decimator_free(decimator *decimator) {
    hash_table_free(&decimator->vertices);
    buffer_free(&decimator->faces);
}

static void add_triangle(void *context, const karst_ground_vertex *corners[3]) {
    decimator *decimator = context;
    face added = {0};
    for (int corner = 0; corner < 3; corner++) {
        const karst_ground_vertex *vertex = corners[corner];
        karst_ground_vertex key = {
            .x = vertex->x, .y = vertex->y, .z = vertex->z, .material = vertex->material};
        memcpy(key.normal, vertex->normal, sizeof key.normal);
        added.vertices[corner] = (int)hash_table_insert(&decimator->vertices, &key);
    }
    BUFFER_APPEND(face, &decimator->faces, added);
}

ground_sink decimator_get_input(decimator *decimator) {
    return decimator->max_error > 0 ? (ground_sink){add_triangle, decimator} : decimator->output;
}

// ---- Adjacency ----

static const karst_ground_vertex *get_vertex(const decimator *mesh, int vertex) {
    return &BUFFER_ITEMS(karst_ground_vertex, mesh->vertices.keys)[vertex];
}

static vertex_state *get_state(const decimator *mesh, int vertex) {
    return &BUFFER_ITEMS(vertex_state, mesh->vertices.values)[vertex];
}

static face *get_face(const decimator *mesh, int corner) {
    return &BUFFER_ITEMS(face, mesh->faces)[corner / 3];
}

static int *get_link(const decimator *mesh, int corner) {
    return &get_face(mesh, corner)->next_corners[corner % 3];
}

static int get_corner_vertex(const decimator *mesh, int corner, int steps) {
    return get_face(mesh, corner)->vertices[(corner + steps) % 3];
}

#define FOR_CORNERS(corner, mesh, vertex)                                                          \
    for (int corner = get_state(mesh, vertex)->first_corner; (corner) != NO_CORNER;                \
         (corner) = *get_link(mesh, corner))

static void link_corner(decimator *mesh, int corner) {
    vertex_state *state = get_state(mesh, get_corner_vertex(mesh, corner, 0));
    *get_link(mesh, corner) = state->first_corner;
    state->first_corner = corner;
}

static void unlink_removed_faces(decimator *mesh, int vertex) {
    for (int *link = &get_state(mesh, vertex)->first_corner; *link != NO_CORNER;)
        if (get_face(mesh, *link)->is_removed)
            *link = *get_link(mesh, *link);
        else
            link = get_link(mesh, *link);
}

// Returns the corner of `vertex` from which an edge leads to `next`, or NO_CORNER.
static int find_corner(const decimator *mesh, int vertex, int next) {
    FOR_CORNERS (corner, mesh, vertex)
        if (get_corner_vertex(mesh, corner, 1) == next)
            return corner;
    return NO_CORNER;
}

// Returns false unless the faces of `vertex` are one closed fan of at most MAX_RING.
static bool gather_ring(const decimator *mesh, int vertex, ring *ring) {
    int face_count = 0;
    FOR_CORNERS (corner, mesh, vertex)
        if (++face_count > MAX_RING)
            return false;
    if (face_count < 3)
        return false;
    const int3 centre = ground_vertex_get_position(get_vertex(mesh, vertex));
    const int first = get_state(mesh, vertex)->first_corner;
    int corner = first;
    ring->count = 0;
    ring->error = 0;
    do {
        const int neighbour = get_corner_vertex(mesh, corner, 1);
        ring->vertices[ring->count] = neighbour;
        ring->points[ring->count++] = cell_to_point(
            int3_subtract(ground_vertex_get_position(get_vertex(mesh, neighbour)), centre));
        ring->error = fmax(ring->error, get_face(mesh, corner)->error);
        corner = find_corner(mesh, vertex, get_corner_vertex(mesh, corner, 2));
    } while (corner != NO_CORNER && corner != first && ring->count < face_count);
    ring->vertices[ring->count] = ring->vertices[0];
    ring->points[ring->count] = ring->points[0];
    return corner == first && ring->count == face_count;
}

// ---- Geometry ----

static double compute_cross_z(karst_point a, karst_point b) { return a.x * b.y - a.y * b.x; }

// Rotates `ring` so that z is its mean normal. Returns false unless its fan is then a height field.
static bool project_ring(ring *ring) {
    karst_point *points = ring->points, normal = {0};
    for (int index = 0; index < ring->count; index++) {
        const karst_point area = point_cross(points[index], points[index + 1]);
        normal = point_add(normal, point_scale(area, 1 / point_length(area)));
    }
    karst_point across = point_cross(points[0], normal);
    if (!(point_length(across) > EPSILON))
        return false;
    normal = point_scale(normal, 1 / point_length(normal));
    across = point_scale(across, 1 / point_length(across));
    const karst_point up = point_cross(normal, across);
    for (int index = 0; index <= ring->count; index++)
        points[index] =
            (karst_point){point_dot(points[index], across), point_dot(points[index], up),
                          point_dot(points[index], normal)};
    int winding = 0;
    for (int index = 0; index < ring->count; index++) {
        if (compute_cross_z(points[index], points[index + 1]) < 1)
            return false;
        winding += points[index].y < 0 && points[index + 1].y >= 0;
    }
    return winding == 1;
}

// Returns the largest difference in height between the fan of `ring` and the fan from its point
// `target`, or INFINITY if a new face would be flipped or a sliver. That difference occurs at the
// removed vertex, or where a new edge crosses an old one.
static double measure_collapse(const ring *ring, int target) {
    const karst_point apex = ring->points[target];
    double deviation = 0;
    for (int step = 1; step < ring->count - 1; step++) {
        const karst_point *base = &ring->points[(target + step) % ring->count];
        const karst_point side = point_subtract(base[0], apex),
                          chord = point_subtract(base[1], apex);
        const karst_point normal = point_cross(side, chord);
        if (normal.z < MIN_COSINE * point_length(normal) ||
            normal.z < MIN_ASPECT * (point_dot(side, side) + point_dot(chord, chord)))
            return INFINITY;
        const double margin = -EPSILON * normal.z;
        if (compute_cross_z(apex, base[0]) >= margin && compute_cross_z(base[1], apex) >= margin)
            deviation = fmax(deviation, fabs(point_dot(normal, apex) / normal.z));
        for (int index = 0; step < ring->count - 2 && index < ring->count; index++) {
            const karst_point spoke = ring->points[index];
            const double determinant = compute_cross_z(spoke, chord);
            if (fabs(determinant) < -margin)
                continue;
            const double along_spoke = compute_cross_z(apex, chord) / determinant,
                         along_chord = compute_cross_z(apex, spoke) / determinant;
            if (along_spoke >= 0 && along_spoke <= 1 && along_chord >= 0 && along_chord <= 1)
                deviation =
                    fmax(deviation, fabs(apex.z + along_chord * chord.z - along_spoke * spoke.z));
        }
    }
    return deviation;
}

// ---- Collapses ----

// Whether a collapse onto point `target` of `ring` would add an edge or a face that may exist.
static bool would_duplicate(const decimator *mesh, const ring *ring, int target) {
    const int apex = ring->vertices[target];
    const bool is_shared = get_state(mesh, apex)->is_shared;
    if (ring->count == 3) {
        const int *base = &ring->vertices[(target + 1) % 3];
        const int corner = find_corner(mesh, apex, base[1]);
        return (corner != NO_CORNER && get_corner_vertex(mesh, corner, 2) == base[0]) ||
               (is_shared && get_state(mesh, base[0])->is_shared &&
                get_state(mesh, base[1])->is_shared);
    }
    for (int step = 2; step < ring->count - 1; step++) {
        const int other = ring->vertices[(target + step) % ring->count];
        // The edges of a vertex that is not shared run in both directions.
        if ((is_shared && get_state(mesh, other)->is_shared) ||
            find_corner(mesh, is_shared ? other : apex, is_shared ? apex : other) != NO_CORNER)
            return true;
    }
    return false;
}

// Returns the point of `ring` that `vertex` collapses onto with the least error, and sets `error`.
// That is INFINITY if there is none.
static int find_target(const decimator *mesh, int vertex, ring *ring, double *error) {
    *error = INFINITY;
    if (!gather_ring(mesh, vertex, ring) || !project_ring(ring))
        return 0;
    for (int index = 0; index < ring->count; index++)
        if (get_vertex(mesh, ring->vertices[index])->material != get_vertex(mesh, vertex)->material)
            return 0;
    int best = 0;
    double best_cost = INFINITY;
    for (int target = 0; target < ring->count; target++) {
        const double deviation = measure_collapse(ring, target);
        // Breaks ties by edge length, which avoids slivers.
        const double cost = deviation + 1e-6 * point_length(ring->points[target]);
        if (cost < best_cost && !would_duplicate(mesh, ring, target)) {
            best = target;
            best_cost = cost;
            *error = ring->error + deviation;
        }
    }
    return best;
}

static void collapse_vertex(decimator *mesh, int vertex, const ring *ring, int target, int pass) {
    const int apex = ring->vertices[target];
    vertex_state *state = get_state(mesh, vertex);
    while (state->first_corner != NO_CORNER) {
        const int corner = state->first_corner;
        state->first_corner = *get_link(mesh, corner);
        face *face = get_face(mesh, corner);
        face->is_removed = get_corner_vertex(mesh, corner, 1) == apex ||
                           get_corner_vertex(mesh, corner, 2) == apex;
        face->vertices[corner % 3] = apex;
        face->error = state->min_error;
        link_corner(mesh, corner);
    }
    state->min_error = INFINITY;
    for (int index = 0; index < ring->count; index++) {
        unlink_removed_faces(mesh, ring->vertices[index]);
        get_state(mesh, ring->vertices[index])->changed_pass = pass;
        get_state(mesh, ring->vertices[index])->min_error = 0;
    }
}

// Collapses vertices within `max_error`, no two of them adjacent. Returns true if there were any.
static bool run_pass(decimator *mesh, int pass, double max_error) {
    bool has_changed = false;
    for (int vertex = 0; vertex < (int)mesh->vertices.count; vertex++) {
        vertex_state *state = get_state(mesh, vertex);
        if (state->changed_pass == pass || state->min_error > max_error)
            continue;
        ring ring = {0};
        const int target = find_target(mesh, vertex, &ring, &state->min_error);
        if (state->min_error <= max_error) {
            collapse_vertex(mesh, vertex, &ring, target, pass);
            has_changed = true;
        }
    }
    return has_changed;
}

// A block of another chunk may touch a closed fan on the chunk's boundary, unless the fan is flat.
static bool is_vertex_shared(const decimator *mesh, int vertex) {
    enum { CHUNK_UNITS = CHUNK_SIZE * KARST_GROUND_UNIT };
    ring ring;
    if (!gather_ring(mesh, vertex, &ring))
        return true;
    const karst_ground_vertex *at = get_vertex(mesh, vertex);
    if (at->x % CHUNK_UNITS && at->y % CHUNK_UNITS && at->z % CHUNK_UNITS)
        return false;
    const karst_point normal = point_cross(ring.points[0], ring.points[1]);
    for (int index = 2; index < ring.count; index++)
        if (point_dot(normal, ring.points[index]) != 0)
            return true;
    return false;
}

bool decimator_flush(decimator *decimator, karst_error *error) {
    if (decimator->vertices.keys.failed || decimator->faces.failed)
        return fail_memory(error);
    const int vertex_count = (int)decimator->vertices.count;
    if (!vertex_count)
        return true;
    for (int vertex = 0; vertex < vertex_count; vertex++)
        get_state(decimator, vertex)->first_corner = NO_CORNER;
    for (int corner = 0; corner < 3 * (int)BUFFER_COUNT(face, decimator->faces); corner++)
        link_corner(decimator, corner);
    for (int vertex = 0; vertex < vertex_count; vertex++)
        get_state(decimator, vertex)->is_shared = is_vertex_shared(decimator, vertex);
    // The cheapest collapses come first.
    for (int level = 1, pass = 1; level <= LEVEL_COUNT; level++) {
        const double fraction = (double)level / LEVEL_COUNT;
        while (run_pass(decimator, pass++, decimator->max_error * fraction * fraction))
            continue;
    }
    FOR_BUFFER (face, each, decimator->faces) {
        const karst_ground_vertex *corners[3];
        for (int corner = 0; corner < 3; corner++)
            corners[corner] = get_vertex(decimator, each->vertices[corner]);
        if (!each->is_removed)
            decimator->output.add(decimator->output.context, corners);
    }
    hash_table_clear(&decimator->vertices);
    buffer_clear(&decimator->faces);
    return true;
}
