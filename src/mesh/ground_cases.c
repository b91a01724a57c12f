// The surface intersects each cube face in segments that depend only on that face's corners, so
// adjacent cubes agree and the mesh is watertight. The segments form loops, which are triangulated.
#include "mesh/ground_cases.h"

#include <assert.h>

enum { EDGE_IDS = 4 * CUBE_CORNERS, CUBE_EDGES = 12, NO_EDGE = -1, INFINITE_COST = 1 << 20 };

typedef struct loop {
    int edges[CUBE_EDGES];
    int length;
    int apex[CUBE_EDGES][CUBE_EDGES]; // [from][to]: third vertex of the triangle on that chord
} loop;

// Links crossed edges in `next` for the case `solid`. Each run of empty corners on a face gets its
// own segment, so an ambiguous face joins its solid corners, and a thin diagonal wall is closed in
// the mesh as it is for light.
static void link_segments(int solid, int next[EDGE_IDS]) {
    for (karst_face face = 0; face < KARST_FACE_COUNT; face++)
        for (int first = 0; first < 4; first++) {
            if (!(solid >> get_face_corner(face, first - 1) & 1) ||
                solid >> get_face_corner(face, first) & 1)
                continue;
            int last = first;
            while (!(solid >> get_face_corner(face, last + 1) & 1))
                last++;
            next[get_edge_between(get_face_corner(face, last), get_face_corner(face, last + 1))] =
                get_edge_between(get_face_corner(face, first - 1), get_face_corner(face, first));
        }
}

// Returns the coordinate of the midpoint of `edge` on `axis`, in half cells.
static int get_edge_midpoint(int edge, int axis) {
    return get_edge_axis(edge) == axis ? 1 : 2 * (get_edge_corner(edge) >> axis & 1);
}

// Returns the squared length of the chord from `edge` to `other`. A chord within a face costs
// INFINITE_COST: the adjacent cube could choose it too, making a non-manifold edge.
static int compute_chord_cost(int edge, int other) {
    int cost = 0;
    for (int axis = 0; axis < 3; axis++) {
        int from = get_edge_midpoint(edge, axis), to = get_edge_midpoint(other, axis);
        cost += from == to && from != 1 ? INFINITE_COST : (from - to) * (from - to);
    }
    return cost;
}

// Finds the minimum-cost triangulation of `loop` by dynamic programming over increasing spans.
static void choose_apexes(loop *loop) {
    int costs[CUBE_EDGES][CUBE_EDGES] = {0};
    for (int span = 2; span < loop->length; span++)
        for (int from = 0, to = span; to < loop->length; from++, to++) {
            int best = from + 1;
            for (int apex = from + 2; apex < to; apex++)
                if (costs[from][apex] + costs[apex][to] < costs[from][best] + costs[best][to])
                    best = apex;
            loop->apex[from][to] = best;
            costs[from][to] = costs[from][best] + costs[best][to];
            if (span < loop->length - 1)
                costs[from][to] += compute_chord_cost(loop->edges[from], loop->edges[to]);
        }
    assert(costs[0][loop->length - 1] < INFINITE_COST);
}

static void triangulate_loop(const loop *loop, ground_case *result) {
    int chords[CUBE_EDGES][2] = {{0, loop->length - 1}};
    for (int stack_size = 1; stack_size;) {
        stack_size--;
        int from = chords[stack_size][0], to = chords[stack_size][1], apex = loop->apex[from][to];
        const int positions[3] = {from, apex, to};
        assert(result->index_count < COUNT_OF(result->edges));
        for (int corner = 0; corner < 3; corner++)
            result->edges[result->index_count++] = (uint8_t)loop->edges[positions[corner]];
        for (int side = 0; side < 2; side++)
            if (positions[side + 1] - positions[side] > 1) {
                chords[stack_size][0] = positions[side];
                chords[stack_size++][1] = positions[side + 1];
            }
    }
}

static ground_case derive_case(int solid) {
    int next[EDGE_IDS];
    for (int edge = 0; edge < EDGE_IDS; edge++)
        next[edge] = NO_EDGE;
    link_segments(solid, next);

    ground_case derived = {0};
    for (int start = 0; start < EDGE_IDS; start++) {
        if (next[start] == NO_EDGE)
            continue;
        loop loop = {0};
        for (int edge = start; next[edge] != NO_EDGE;) {
            loop.edges[loop.length++] = edge;
            edge = next[edge];
            next[loop.edges[loop.length - 1]] = NO_EDGE;
        }
        choose_apexes(&loop);
        triangulate_loop(&loop, &derived);
    }
    return derived;
}

void ground_cases_derive(ground_case cases[CASE_COUNT]) {
    for (int solid = 0; solid < CASE_COUNT; solid++)
        cases[solid] = derive_case(solid);
}
