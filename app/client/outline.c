#include "client/outline.h"

#include <math.h>

enum { MAX_BOXES = 16, AXIS_COUNT = 3 };

// Less than the finest model coordinate, and more than the rounding error at the world's edge.
constexpr double PROBE_DISTANCE = 0.25 / KARST_MODEL_UNIT;

typedef struct box {
    double low[AXIS_COUNT], high[AXIS_COUNT];
} box;

typedef struct box_list {
    box items[MAX_BOXES];
    size_t count;
} box_list;

static box box_from_bounds(karst_bounds bounds) {
    return (box){{bounds.low.x, bounds.low.y, bounds.low.z},
                 {bounds.high.x, bounds.high.y, bounds.high.z}};
}

static karst_bounds box_to_bounds(box box) {
    return (karst_bounds){{box.low[0], box.low[1], box.low[2]},
                          {box.high[0], box.high[1], box.high[2]}};
}

// Returns the first box that is within `margin` of `point`, or nullptr.
static const box *find_box(const box_list *list, const double point[AXIS_COUNT], double margin) {
    for (const box *box = list->items; box < list->items + list->count; box++) {
        bool contains = true;
        for (int axis = 0; axis < AXIS_COUNT; axis++)
            contains &=
                point[axis] >= box->low[axis] - margin && point[axis] <= box->high[axis] + margin;
        if (contains)
            return box;
    }
    return nullptr;
}

// Probes the four quadrants around `segment`, which runs along `axis`. It is no edge inside the
// union, or on a flat part of its surface.
static bool is_union_edge(const box_list *list, box segment, int axis) {
    unsigned occupied = 0;
    for (int quadrant = 0; quadrant < 4; quadrant++) {
        box probe = segment;
        probe.low[axis] = (segment.low[axis] + segment.high[axis]) / 2;
        probe.low[(axis + 1) % AXIS_COUNT] += quadrant & 1 ? PROBE_DISTANCE : -PROBE_DISTANCE;
        probe.low[(axis + 2) % AXIS_COUNT] += quadrant & 2 ? PROBE_DISTANCE : -PROBE_DISTANCE;
        occupied |= (unsigned)(find_box(list, probe.low, 0) != nullptr) << quadrant;
    }
    return occupied != 0b1111 && occupied != 0b0011 && occupied != 0b1100 && occupied != 0b0101 &&
           occupied != 0b1010;
}

// Returns the nearest side of a box beyond `from` on `axis`.
static double find_next_side(const box_list *list, int axis, double from) {
    double nearest = INFINITY;
    for (const box *box = list->items; box < list->items + list->count; box++)
        if (box->high[axis] > from)
            nearest = fmin(nearest, box->low[axis] > from ? box->low[axis] : box->high[axis]);
    return nearest;
}

// Adds the parts of `edge`, which runs along `axis`, that are edges of the union.
static void add_edge(outline *outline, const box_list *list, box edge, int axis) {
    bool extends_previous = false;
    for (box segment = edge; segment.low[axis] < edge.high[axis];
         segment.low[axis] = segment.high[axis]) {
        segment.high[axis] = find_next_side(list, axis, segment.low[axis]);
        const bool is_edge = is_union_edge(list, segment, axis);
        if (is_edge && extends_previous)
            outline->edges[outline->edge_count - 1].high = box_to_bounds(segment).high;
        else if (is_edge && outline->edge_count == MAX_OUTLINE_EDGES)
            return;
        else if (is_edge)
            outline->edges[outline->edge_count++] = box_to_bounds(segment);
        extends_previous = is_edge;
    }
}

static void add_box_edges(outline *outline, const box_list *list, const box *source) {
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        for (int corner = 0; corner < 4; corner++) {
            box edge = *source;
            for (int side = 0; side < 2; side++) {
                const int other = (axis + 1 + side) % AXIS_COUNT;
                edge.low[other] = edge.high[other] =
                    corner >> side & 1 ? source->high[other] : source->low[other];
            }
            add_edge(outline, list, edge, axis);
        }
}

// Returns false if the block in `cell` has more than MAX_BOXES, or cannot be read.
static bool gather_boxes(box_list *list, karst_world *world, karst_cell cell) {
    karst_block_plan plan;
    if (!karst_plan_removal(world, cell, &plan, nullptr))
        return false;
    for (size_t part = 0; part < plan.own_count; part++) {
        karst_bounds boxes[MAX_BOXES];
        size_t count;
        if (!karst_get_selection(world, plan.cells[part].cell, boxes, MAX_BOXES, &count, nullptr) ||
            list->count + count > MAX_BOXES)
            return false;
        for (size_t index = 0; index < count; index++)
            list->items[list->count++] = box_from_bounds(boxes[index]);
    }
    return true;
}

void outline_build(outline *outline, karst_world *world, const karst_hit *hit) {
    box_list list = {};
    const box *hit_box = nullptr;
    if (gather_boxes(&list, world, hit->cell))
        hit_box = find_box(&list, (double[]){hit->at.x, hit->at.y, hit->at.z}, PROBE_DISTANCE);
    // A hit on the extension of a block into the ground is in none of its boxes.
    if (!hit_box) {
        list = (box_list){{box_from_bounds((karst_bounds){hit->bounds_low, hit->bounds_high})}, 1};
        hit_box = list.items;
    }
    outline->hit_box = box_to_bounds(*hit_box);
    outline->edge_count = 0;
    for (size_t index = 0; index < list.count; index++)
        add_box_edges(outline, &list, &list.items[index]);
}
