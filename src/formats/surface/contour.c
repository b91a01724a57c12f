#include "formats/surface/contour.h"

#include "base/vector.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

// In KARST_GROUND_UNITs. These keep vertices distinct as 32-bit floats in the largest box.
enum { NODE_CLEARANCE = 8, PINCH_DEPTH = 2 };

static int3 get_direction(int3 from, int3 to) {
    return int3_min(int3_max(int3_subtract(to, from), (int3){-1, -1, -1}), (int3){1, 1, 1});
}

int3 compute_node_crossing(density_node from, density_node to) {
    const density_node buried = from.density <= 0 ? from : to,
                       empty = from.density <= 0 ? to : from;
    const int3 edge = int3_subtract(empty.position, buried.position);
    const int length = abs(edge.x + edge.y + edge.z);
    const int distance = -buried.density * length / (empty.density - buried.density);
    return int3_add(buried.position, int3_scale(get_direction(buried.position, empty.position),
                                                min_int(max_int(distance, NODE_CLEARANCE),
                                                        length - NODE_CLEARANCE)));
}

void outline_add_edge(outline *outline, density_node from, density_node to, bool is_pinched) {
    outline->points[outline->count++] =
        (outline_point){from.position, from.density > 0 ? POINT_EMPTY : POINT_BURIED, is_pinched};
    if ((from.density > 0) != (to.density > 0))
        outline->points[outline->count++] =
            (outline_point){compute_node_crossing(from, to), POINT_CROSSING, is_pinched};
}

// ---- Faces ----

static void emit_fan(const int3 *points, int count, int apex, triangle_sink sink) {
    for (int step = 2; step < count; step++)
        sink.add(sink.context, points[apex], points[(apex + step - 1) % count],
                 points[(apex + step) % count]);
}

// Four faces would share a pinched edge. So each block gets its own midpoint, just inside it.
static int3 compute_pinch_point(karst_face face, int3 from, int3 to) {
    const int3 normal = get_face_normal(face), sum = int3_add(from, to);
    const int3 inwards =
        point_to_cell(point_cross(cell_to_point(normal), cell_to_point(get_direction(from, to))));
    return int3_add((int3){sum.x / 2, sum.y / 2, sum.z / 2},
                    int3_scale(int3_subtract(inwards, normal), PINCH_DEPTH));
}

static void emit_triangle(karst_face face, const outline_point corners[3], triangle_sink sink) {
    int3 points[6];
    int count = 0, apex = 0;
    for (int corner = 0; corner < 3; corner++) {
        points[count++] = corners[corner].position;
        if (corners[corner].is_pinched) {
            apex = count++;
            points[apex] = compute_pinch_point(face, corners[corner].position,
                                               corners[(corner + 1) % 3].position);
        }
    }
    emit_fan(points, count, apex, sink);
}

// Returns twice the area of a triangle in an axis-aligned plane.
static int compute_double_area(int3 a, int3 b, int3 c) {
    const int3 u = int3_subtract(b, a), v = int3_subtract(c, a);
    return abs(u.y * v.z - u.z * v.y + u.z * v.x - u.x * v.z + u.x * v.y - u.y * v.x);
}

// Clips ears. Points may be collinear, so an ear must have an area and must leave one.
void outline_emit_whole(outline *outline, triangle_sink sink) {
    outline_point *points = outline->points;
    int area = 0;
    for (int last = 2; last < outline->count; last++)
        area += compute_double_area(points[0].position, points[last - 1].position,
                                    points[last].position);
    for (int tip = 1, count = outline->count; count > 3; tip = (tip + 1) % count) {
        outline_point *previous = &points[(tip + count - 1) % count];
        outline_point ear[3] = {*previous, points[tip], points[(tip + 1) % count]};
        const int ear_area = compute_double_area(ear[0].position, ear[1].position, ear[2].position);
        if (ear_area == 0 || ear_area == area)
            continue;
        previous->is_pinched = ear[2].is_pinched = false;
        emit_triangle(outline->face, ear, sink);
        area -= ear_area;
        count--;
        memmove(&points[tip], &points[tip + 1], (size_t)(count - tip) * sizeof *points);
    }
    if (outline->count >= 3)
        emit_triangle(outline->face, points, sink);
}

// If a run of empty points follows the crossing at `first`, returns the offset from `first` of the
// crossing that ends it. Otherwise returns 0. Each run is cut off separately, so an ambiguous face
// joins its buried corners, as in the game's mesh.
static int measure_empty_run(const outline *outline, int first) {
    if (outline->points[first].kind != POINT_CROSSING)
        return 0;
    int offset = 1;
    while (outline->points[(first + offset) % outline->count].kind == POINT_EMPTY)
        offset++;
    return offset > 1 ? offset : 0;
}

void outline_emit_empty(const outline *outline, triangle_sink sink) {
    struct outline part;
    bool is_all_empty = true;
    for (int first = 0; first < outline->count; first++) {
        is_all_empty &= outline->points[first].kind == POINT_EMPTY;
        const int last = measure_empty_run(outline, first);
        if (last <= 0)
            continue;
        part.face = outline->face;
        part.count = last + 1;
        for (int offset = 0; offset <= last; offset++)
            part.points[offset] = outline->points[(first + offset) % outline->count];
        part.points[last].is_pinched = false;
        outline_emit_whole(&part, sink);
    }
    if (is_all_empty) {
        part = *outline;
        outline_emit_whole(&part, sink);
    }
}

void outline_emit_buried(outline *outline, triangle_sink sink) {
    int count = 0;
    for (int index = 0; index < outline->count; index++)
        if (outline->points[index].kind != POINT_EMPTY)
            outline->points[count++] = outline->points[index];
    outline->count = count;
    outline_emit_whole(outline, sink);
}

// ---- The ground's surface in a box ----

void contour_add_outline(contour *contour, const outline *outline) {
    for (int first = 0; first < outline->count; first++) {
        const int last = measure_empty_run(outline, first);
        if (!last)
            continue;
        int3 *segment = contour->segments[contour->count++];
        segment[0] = outline->points[(first + last) % outline->count].position;
        segment[1] = outline->points[first].position;
    }
}

// Returns a bit for each face of `bounds` that contains `point`.
static int get_touched_faces(karst_box bounds, int3 point) {
    return (point.x == bounds.low.x) | (point.x == bounds.high.x) << 1 |
           (point.y == bounds.low.y) << 2 | (point.y == bounds.high.y) << 3 |
           (point.z == bounds.low.z) << 4 | (point.z == bounds.high.z) << 5;
}

// No chord may lie in a face of `bounds`, since the adjacent box could choose it too.
static void emit_loop(const int3 *points, int count, karst_box bounds, triangle_sink sink) {
    int3 sum = {0};
    for (int apex = 0; apex < count; apex++) {
        int opposite_faces = 0;
        for (int step = 2; step < count - 1; step++)
            opposite_faces |= get_touched_faces(bounds, points[(apex + step) % count]);
        if (!(opposite_faces & get_touched_faces(bounds, points[apex]))) {
            emit_fan(points, count, apex, sink);
            return;
        }
        sum = int3_add(sum, points[apex]);
    }
    const karst_box interior = box_expand(bounds, -PINCH_DEPTH);
    const int3 mean = point_to_cell(point_scale(cell_to_point(sum), 1.0 / count));
    const int3 centre = int3_min(int3_max(mean, interior.low), interior.high);
    for (int index = 0; index < count; index++)
        sink.add(sink.context, centre, points[index], points[(index + 1) % count]);
}

// Removes the segment that starts at `start`, and returns its end.
static int3 pop_segment(contour *contour, int3 start) {
    assert(contour->count > 0);
    int index = contour->count - 1;
    while (index > 0 && !int3_equal(contour->segments[index][0], start))
        index--;
    assert(int3_equal(contour->segments[index][0], start));
    const int3 end = contour->segments[index][1];
    memmove(contour->segments[index], contour->segments[--contour->count], sizeof(int3[2]));
    return end;
}

void contour_emit(contour *contour, karst_box bounds, triangle_sink sink) {
    int3 points[MAX_CONTOUR_SEGMENTS];
    while (contour->count) {
        int count = 0;
        int3 next = contour->segments[0][0];
        do {
            points[count++] = next;
            next = pop_segment(contour, next);
        } while (!int3_equal(next, points[0]));
        emit_loop(points, count, bounds, sink);
    }
}
