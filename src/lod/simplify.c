// Half-edge collapse with quadric error metrics. A collapse makes two triangles degenerate and
// never opens a hole. Each point accumulates the quadrics of the points merged into it, which
// bounds the total error.
#include "lod/simplify.h"

#include "base/vector.h"
#include "lod/palette.h"

#include <string.h>

enum {
    NONE = UINT16_MAX,
    PASS_COUNT = 3,
    NORMAL_SQUARED = 127 * 127,
    // Per unit of `tolerance_scale`.
    COLOUR_TOLERANCE = 18,
    NORMAL_TOLERANCE = NORMAL_SQUARED / 24,
};

// In LOD cells: the maximum surface displacement, and the edge length below which appearance is
// ignored.
static constexpr double TOLERANCE = 0.17;
static constexpr double SHORT_EDGE = 0.8;

static karst_point get_position(const simplifier *surface, int point) {
    const karst_far_vertex *vertex = &surface->points[point].vertex;
    return point_scale((karst_point){vertex->x, vertex->y, vertex->z}, 1.0 / KARST_FAR_UNIT);
}

static int get_next_point(const simplifier *surface, int corner, int steps) {
    return surface->corners[corner - corner % 3 + (corner + steps) % 3];
}

static bool is_degenerate(const simplifier *surface, int corner) {
    int a = surface->corners[corner], b = get_next_point(surface, corner, 1),
        c = get_next_point(surface, corner, 2);
    return a == b || b == c || c == a;
}

static karst_point compute_area_normal(karst_point a, karst_point b, karst_point c) {
    return point_cross(point_subtract(b, a), point_subtract(c, a));
}

static void quadric_add(quadric *sum, const quadric *more) {
    *sum = (quadric){sum->xx + more->xx,        sum->yy + more->yy,
                     sum->zz + more->zz,        sum->xy + more->xy,
                     sum->xz + more->xz,        sum->yz + more->yz,
                     sum->x + more->x,          sum->y + more->y,
                     sum->z + more->z,          sum->constant + more->constant,
                     sum->weight + more->weight};
}

static quadric make_quadric(karst_point a, karst_point b, karst_point c) {
    karst_point normal = compute_area_normal(a, b, c);
    float x = (float)normal.x, y = (float)normal.y, z = (float)normal.z,
          d = (float)-point_dot(normal, a);
    float area = (float)point_length(normal), w = 1 / (area + 1e-6F);
    return (quadric){w * x * x, w * y * y, w * z * z, w * x * y, w * x * z, w * y * z,
                     w * x * d, w * y * d, w * z * d, w * d * d, area};
}

static double evaluate_quadric(const quadric *q, karst_point p) {
    return p.x * (q->xx * p.x + 2 * (q->xy * p.y + q->xz * p.z + q->x)) +
           p.y * (q->yy * p.y + 2 * (q->yz * p.z + q->y)) + p.z * (q->zz * p.z + 2 * q->z) +
           q->constant;
}

static void init_adjacency(simplifier *surface) {
    memset(surface->first_corner, 0xFF, (size_t)surface->point_count * sizeof(uint16_t));
    memset(surface->quadrics, 0, (size_t)surface->point_count * sizeof(quadric));
    for (int first = 0; first < surface->corner_count; first += 3) {
        const uint16_t *points = &surface->corners[first];
        quadric plane =
            make_quadric(get_position(surface, points[0]), get_position(surface, points[1]),
                         get_position(surface, points[2]));
        for (int corner = 0; corner < 3; corner++) {
            quadric_add(&surface->quadrics[points[corner]], &plane);
            surface->next_corner[first + corner] = surface->first_corner[points[corner]];
            surface->first_corner[points[corner]] = (uint16_t)(first + corner);
        }
    }
}

#define FOR_CORNERS(corner, surface, point)                                                        \
    for (int corner = (surface)->first_corner[point]; (corner) != NONE;                            \
         (corner) = (surface)->next_corner[corner])

static bool are_similar(const simplifier *surface, const surface_point *one,
                        const surface_point *other) {
    const karst_far_vertex *a = &one->vertex, *b = &other->vertex;
    if (one->hidden != other->hidden || (one->low_visibility && other->low_visibility))
        return one->hidden == other->hidden;
    int lights = 0;
    for (int shift = 0; shift < 16; shift += 4)
        lights += abs((a->light >> shift & 15) - (b->light >> shift & 15));
    int normal_difference =
        NORMAL_SQUARED -
        (a->normal[0] * b->normal[0] + a->normal[1] * b->normal[1] + a->normal[2] * b->normal[2]);
    return 2 * lights <= surface->tolerance_scale &&
           normal_difference <= NORMAL_TOLERANCE * surface->tolerance_scale &&
           compute_colour_distance(a->colour, b->colour) <=
               COLOUR_TOLERANCE * surface->tolerance_scale;
}

static void unlink_degenerate(simplifier *surface, int point) {
    for (uint16_t *link = &surface->first_corner[point]; *link != NONE;)
        if (is_degenerate(surface, *link))
            *link = surface->next_corner[*link];
        else
            link = &surface->next_corner[*link];
}

// Returns the neighbour that `point` collapses onto with the least error within tolerance, or NONE.
static int find_collapse_target(const simplifier *surface, int point) {
    const surface_point *own = &surface->points[point];
    bool is_uniform = true;
    FOR_CORNERS (corner, surface, point)
        is_uniform =
            is_uniform &&
            are_similar(surface, own, &surface->points[get_next_point(surface, corner, 1)]);
    const quadric *planes = &surface->quadrics[point];
    double tolerance = is_uniform && own->low_visibility ? 4 * TOLERANCE : TOLERANCE;
    double min_error = tolerance * tolerance * planes->weight;
    int best = NONE;
    FOR_CORNERS (corner, surface, point) {
        int other = get_next_point(surface, corner, 1);
        karst_point there = get_position(surface, other),
                    edge = point_subtract(there, get_position(surface, point));
        double squared = point_dot(edge, edge);
        if (!is_uniform &&
            (squared > SHORT_EDGE * SHORT_EDGE || own->hidden != surface->points[other].hidden))
            continue;
        // Breaks ties by edge length, which avoids sliver triangles.
        double error = evaluate_quadric(planes, there) + 1e-6 * squared * planes->weight;
        if (error < min_error) {
            min_error = error;
            best = other;
        }
    }
    return best;
}

static bool would_flip(const simplifier *surface, int point, int target) {
    FOR_CORNERS (corner, surface, point) {
        int next = get_next_point(surface, corner, 1), last = get_next_point(surface, corner, 2);
        if (next == target || last == target)
            continue;
        karst_point b = get_position(surface, next), c = get_position(surface, last);
        karst_point before = compute_area_normal(get_position(surface, point), b, c);
        karst_point after = compute_area_normal(get_position(surface, target), b, c);
        double agreement = point_dot(before, after);
        if (agreement <= 0 ||
            9 * agreement * agreement < point_dot(before, before) * point_dot(after, after))
            return true;
    }
    return false;
}

static void collapse_edge(simplifier *surface, int point, int target) {
    int last = NONE;
    FOR_CORNERS (corner, surface, point)
        surface->corners[last = corner] = (uint16_t)target;
    surface->next_corner[last] = surface->first_corner[target];
    surface->first_corner[target] = surface->first_corner[point];
    surface->first_corner[point] = NONE;
    quadric_add(&surface->quadrics[target], &surface->quadrics[point]);
}

uint32_t simplifier_get_vertex(simplifier *surface, int point, buffer *vertices) {
    if (surface->vertex_indices[point] == UINT32_MAX) {
        surface->vertex_indices[point] = (uint32_t)BUFFER_COUNT(karst_far_vertex, *vertices);
        BUFFER_APPEND(karst_far_vertex, vertices, surface->points[point].vertex);
    }
    return surface->vertex_indices[point];
}

// Numbers vertices in order of first use, for vertex cache locality.
static void write_mesh(simplifier *surface, buffer *vertices, buffer *indices) {
    memset(surface->vertex_indices, 0xFF,
           (size_t)surface->point_count * sizeof *surface->vertex_indices);
    for (int first = 0; first < surface->corner_count; first += 3) {
        const uint16_t *points = &surface->corners[first];
        if (is_degenerate(surface, first) ||
            (surface->points[points[0]].hidden && surface->points[points[1]].hidden &&
             surface->points[points[2]].hidden))
            continue;
        for (const uint16_t *point = points; point < points + 3; point++)
            BUFFER_APPEND(uint32_t, indices, simplifier_get_vertex(surface, *point, vertices));
    }
}

void simplify_surface(simplifier *surface, buffer *vertices, buffer *indices) {
    init_adjacency(surface);
    for (int pass = 0; pass < PASS_COUNT; pass++)
        for (int point = 0; point < surface->point_count; point++) {
            if (surface->points[point].locked)
                continue;
            unlink_degenerate(surface, point);
            int target = find_collapse_target(surface, point);
            if (target != NONE && !would_flip(surface, point, target))
                collapse_edge(surface, point, target);
        }
    write_mesh(surface, vertices, indices);
}
