// Finds the crossings by rasterizing each triangle along each axis. The edge functions are exact,
// and a centre on an edge counts as slightly below it on each axis, so a closed mesh has no cracks.
#include "formats/voxelizer/voxelizer.h"

#include <stdlib.h>

enum { MAX_UNCLIPPED_SPAN = 8, MAX_INSERTION_SORT_COUNT = 16 };

// An edge function: non-negative on the inner side, after subtracting `bias`.
typedef struct edge_function {
    int64_t value, u_step, v_step, bias;
} edge_function;

typedef struct cell_range {
    int first[3], end[3];
} cell_range;

[[gnu::always_inline]] static inline edge_function
make_edge_function(const fixed_point *from, const fixed_point *to, int axis,
                   const cell_range *range, int sign) {
    const int u = get_width_axis(axis), v = get_height_axis(axis);
    const int64_t du = (int64_t)sign * (to->at[u] - from->at[u]),
                  dv = (int64_t)sign * (to->at[v] - from->at[v]);
    return (edge_function){
        du * (range->first[v] * SUBCELL_UNIT + SUBCELL_UNIT / 2 - from->at[v]) -
            dv * (range->first[u] * SUBCELL_UNIT + SUBCELL_UNIT / 2 - from->at[u]),
        -dv * SUBCELL_UNIT, du * SUBCELL_UNIT, !(dv > 0 || (dv == 0 && du < 0))};
}

// Narrows the columns from `*first` up to `*end` to those on the inner side of `edge`.
static void clip_span(const edge_function *edge, int64_t *first, int64_t *end) {
    const int64_t value = edge->value - edge->bias;
    if (edge->u_step > 0 && value + *first * edge->u_step < 0)
        *first = (edge->u_step - 1 - value) / edge->u_step;
    else if (edge->u_step < 0 && value + *end * edge->u_step < 0)
        *end = value < 0 ? 0 : value / -edge->u_step + 1;
}

[[gnu::always_inline]] static inline void rasterize_triangle(voxelizer *state,
                                                             const mesh_triangle *triangle,
                                                             int axis, const cell_range *range,
                                                             buffer *crossings) {
    const int u = get_width_axis(axis), v = get_height_axis(axis);
    const fixed_point *a = &state->points[triangle->vertices[0]],
                      *b = &state->points[triangle->vertices[1]],
                      *c = &state->points[triangle->vertices[2]];
    const int64_t area = (int64_t)(b->at[u] - a->at[u]) * (c->at[v] - a->at[v]) -
                         (int64_t)(b->at[v] - a->at[v]) * (c->at[u] - a->at[u]);
    if (!area)
        return;
    const int sign = area > 0 ? 1 : -1, width = range->end[u] - range->first[u];
    // Each is opposite the vertex of its index, and proportional to that vertex's weight.
    edge_function edges[3] = {make_edge_function(b, c, axis, range, sign),
                              make_edge_function(c, a, axis, range, sign),
                              make_edge_function(a, b, axis, range, sign)};
    for (int row = range->first[v]; row < range->end[v]; row++) {
        int64_t column = 0, end = width;
        for (int index = 0; width > MAX_UNCLIPPED_SPAN && index < 3; index++)
            clip_span(&edges[index], &column, &end);
        for (; column < end; column++) {
            const int64_t second = edges[1].value + column * edges[1].u_step,
                          third = edges[2].value + column * edges[2].u_step;
            if (((edges[0].value + column * edges[0].u_step - edges[0].bias) |
                 (second - edges[1].bias) | (third - edges[2].bias)) < 0)
                continue;
            const float scale = 1 / (float)(sign * area);
            const footprint cell = {
                {(float)second * scale, (float)third * scale},
                {{(float)edges[1].u_step * scale, (float)edges[2].u_step * scale},
                 {(float)edges[1].v_step * scale, (float)edges[2].v_step * scale}}};
            const surface_colour surface = triangle_mesh_sample(state->mesh, triangle, &cell);
            const float rise = cell.centre[0] * (float)(b->at[axis] - a->at[axis]) +
                               cell.centre[1] * (float)(c->at[axis] - a->at[axis]);
            // The axes u, v and `axis` are right-handed only along z.
            BUFFER_APPEND(crossing, crossings,
                          (crossing){(uint32_t)(row * state->size[u] + range->first[u] + column),
                                     (int32_t)((float)a->at[axis] + rise + 0.5F),
                                     add_to_colour_bin(state, surface.colour),
                                     (int8_t)(axis == 2 ? -sign : sign), surface.is_transparent});
        }
#pragma GCC unroll 3
        for (int index = 0; index < 3; index++)
            edges[index].value += edges[index].v_step;
    }
}

static bool rasterize_mesh(voxelizer *state, buffer crossings[3], progress_range progress) {
    const size_t count = BUFFER_COUNT(mesh_triangle, state->mesh->triangles);
    for (size_t index = 0; index < count; index++) {
        if (!report_triangle(state, progress, index))
            return false;
        const mesh_triangle *triangle = BUFFER_ITEMS(mesh_triangle, state->mesh->triangles) + index;
        cell_range range;
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            const int a = state->points[triangle->vertices[0]].at[axis],
                      b = state->points[triangle->vertices[1]].at[axis],
                      c = state->points[triangle->vertices[2]].at[axis];
            range.first[axis] = get_next_centre(min_int(a, min_int(b, c)));
            range.end[axis] = get_next_centre(max_int(a, max_int(b, c)));
        }
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            const int u = get_width_axis(axis), v = get_height_axis(axis);
            if (range.first[u] == range.end[u] || range.first[v] == range.end[v])
                continue;
            rasterize_triangle(state, triangle, axis, &range, &crossings[axis]);
            if (crossings[axis].failed)
                return fail_memory(state->error);
            if (!check_sample_count(state, BUFFER_COUNT(crossing, crossings[axis])))
                return false;
        }
    }
    return true;
}

// A total order, so that the result does not depend on the C library's qsort.
static int compare_crossings(const void *first, const void *second) {
    const crossing *a = first, *b = second;
    return a->depth != b->depth       ? a->depth - b->depth
           : a->winding != b->winding ? a->winding - b->winding
                                      : a->colour_bin - b->colour_bin;
}

static void sort_by_depth(crossing *items, size_t count) {
    if (count > MAX_INSERTION_SORT_COUNT) {
        qsort(items, count, sizeof *items, compare_crossings);
        return;
    }
    for (size_t sorted = 1; sorted < count; sorted++) {
        const crossing item = items[sorted];
        size_t index = sorted;
        for (; index && compare_crossings(&items[index - 1], &item) > 0; index--)
            items[index] = items[index - 1];
        items[index] = item;
    }
}

// A counting sort by ray.
static bool group_crossings(voxelizer *state, int axis, const buffer *unsorted) {
    ray_set *rays = &state->rays[axis];
    rays->ray_count =
        (uint32_t)(state->size[get_width_axis(axis)] * state->size[get_height_axis(axis)]);
    rays->offsets = heap_allocate_zeroed(state->heap, rays->ray_count + 1, sizeof *rays->offsets);
    rays->crossings = heap_allocate(state->heap, unsorted->size);
    if (!rays->offsets || !rays->crossings)
        return fail_memory(state->error);
    FOR_BUFFER (const crossing, item, *unsorted)
        rays->offsets[item->ray]++;
    for (uint32_t ray = 0; ray < rays->ray_count; ray++)
        rays->offsets[ray + 1] += rays->offsets[ray];
    FOR_BUFFER (const crossing, item, *unsorted)
        rays->crossings[--rays->offsets[item->ray]] = *item;
    for (uint32_t ray = 0; ray < rays->ray_count; ray++)
        sort_by_depth(rays->crossings + rays->offsets[ray],
                      rays->offsets[ray + 1] - rays->offsets[ray]);
    return true;
}

bool cast_rays(voxelizer *state, progress_range progress) {
    const buffer empty = {.heap = state->heap};
    buffer crossings[3] = {empty, empty, empty};
    bool ok = rasterize_mesh(state, crossings, progress);
    for (int axis = 0; axis < 3; axis++) {
        ok = ok && progress_update(progress, 1, 1, state->error) &&
             group_crossings(state, axis, &crossings[axis]);
        buffer_free(&crossings[axis]);
    }
    return ok;
}
