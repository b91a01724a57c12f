#include "navigation/graph.h"

constexpr float STEP_HEIGHT = 0.6F;      // as the walker's
constexpr float MAX_GROUND_RISE = 1.25F; // over one cell of walkable ground
constexpr float CLEARANCE_EPSILON = 1e-3F;

static const struct {
    int x, z;
} side_offsets[SIDE_COUNT] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};

// Relative to walking one cell.
static const float gait_costs[] = {[KARST_GAIT_WALK] = 1,
                                   [KARST_GAIT_JUMP] = 1.4F,
                                   [KARST_GAIT_CLIMB] = 1.7F,
                                   [KARST_GAIT_SWIM] = 3,
                                   [KARST_GAIT_DOOR] = 2};

void graph_clear(graph *graph) {
    memset(graph->table, 0, sizeof graph->table);
    buffer_clear(&graph->nodes);
    BUFFER_APPEND(graph_node, &graph->nodes, (graph_node){});
}

static uint32_t *get_slot(graph *graph, int x, int z) {
    return &graph->table[(z & (GRAPH_TABLE_SIDE - 1)) * GRAPH_TABLE_SIDE +
                         (x & (GRAPH_TABLE_SIDE - 1))];
}

static uint32_t add_node(graph *graph, int x, int z, float top, float bottom, float min_ceiling) {
    floor_span span;
    if (!box_contains(graph->bounds, (int3){x, 0, z}) ||
        !floor_find(&graph->finder, x, z, top, bottom, min_ceiling, &span))
        return NO_NODE;
    uint32_t *slot = get_slot(graph, x, z);
    for (uint32_t index = *slot; index != NO_NODE; index = graph_get_node(graph, index)->next) {
        const graph_node *node = graph_get_node(graph, index);
        if (node->x == x && node->z == z && node->span.level == span.level)
            return index;
    }
    const uint32_t index = (uint32_t)BUFFER_COUNT(graph_node, graph->nodes);
    BUFFER_APPEND(graph_node, &graph->nodes,
                  (graph_node){span, (int16_t)x, (int16_t)z, *slot, .cost = INFINITY});
    return graph->nodes.failed ? NO_NODE : (*slot = index);
}

// A known floor whose free space includes `top` is the highest one below `top`, unless a ladder is
// in between.
static inline uint32_t find_node(graph *graph, int x, int z, float top, float bottom,
                                 float min_ceiling) {
    for (uint32_t index = *get_slot(graph, x, z); index != NO_NODE;) {
        const graph_node *node = graph_get_node(graph, index);
        const floor_span *span = &node->span;
        if (node->x == x && node->z == z && span->level <= top &&
            top < (span->flags & FLOOR_LADDER ? span->level + 1 : span->ceiling))
            return span->level >= bottom && span->ceiling + CLEARANCE_EPSILON >= min_ceiling
                       ? index
                       : NO_NODE;
        index = node->next;
    }
    return add_node(graph, x, z, top, bottom, min_ceiling);
}

uint32_t graph_find_node(graph *graph, int x, int z, float top, float bottom, float min_ceiling) {
    return find_node(graph, x, z, top, bottom, min_ceiling);
}

static float get_max_rise(const graph *graph, const floor_span *span) {
    return span->flags & FLOOR_WATER    ? graph->jump_height + graph->finder.height / 2
           : span->flags & FLOOR_LADDER ? min_float(graph->jump_height, 1)
                                        : max_float(graph->jump_height, MAX_GROUND_RISE);
}

static float get_sill(const floor_span *span, side direction) {
    return span->level + (float)span->sills[direction] / SILL_UNIT;
}

// Sets `gait` to that of the move from `from` through its side `direction` to `to`. Returns false
// if the move is impossible.
static inline bool choose_gait(const graph *graph, const floor_span *from, const floor_span *to,
                               side direction, karst_gait *gait) {
    float peak = max_float(from->level, to->level), step = to->level - from->level;
    if ((from->flags | to->flags) & FLOOR_HAS_SILLS) {
        const float sill = max_float(get_sill(from, direction), get_sill(to, direction ^ 1));
        peak = max_float(peak, sill);
        step = max_float(sill - from->level, to->level - max_float(sill, from->level));
    }
    const bool is_walk =
        step <= (from->flags & to->flags & FLOOR_GROUND ? MAX_GROUND_RISE : STEP_HEIGHT);
    const float max_jump =
        from->flags & FLOOR_WATER ? get_max_rise(graph, from) : graph->jump_height;
    *gait = to->flags & FLOOR_DOOR     ? KARST_GAIT_DOOR
            : to->flags & FLOOR_WATER  ? KARST_GAIT_SWIM
            : to->flags & FLOOR_LADDER ? KARST_GAIT_CLIMB
            : !is_walk                 ? KARST_GAIT_JUMP
                                       : KARST_GAIT_WALK;
    return !(to->flags & (FLOOR_STEEP | FLOOR_FENCE)) &&
           (is_walk || peak - from->level <= max_jump) &&
           min_float(from->ceiling, to->ceiling) + CLEARANCE_EPSILON >= peak + graph->finder.height;
}

static inline uint32_t find_neighbour(graph *graph, const graph_node *from, int dx, int dz) {
    const float level = from->span.level;
    return find_node(graph, from->x + dx, from->z + dz, level + get_max_rise(graph, &from->span),
                     level - graph->max_drop, level + graph->finder.height);
}

// Whether a body passes between the two floors without a jump, a fall or an obstacle at the side.
static inline bool is_continuous(const floor_span *from, const floor_span *to) {
    return !((from->flags | to->flags) & ~(FLOOR_GROUND | FLOOR_WATER)) &&
           !((from->flags ^ to->flags) & FLOOR_WATER) &&
           fabsf(to->level - from->level) <=
               (from->flags & to->flags & FLOOR_GROUND ? MAX_GROUND_RISE : STEP_HEIGHT);
}

static int list_ladder_edges(graph *graph, const graph_node *from, graph_edge *edges) {
    int count = 0;
    for (int sign = -1; sign <= 1; sign += 2) {
        const float level = from->span.level + (float)sign;
        const uint32_t target = find_node(graph, from->x, from->z, level + 0.5F, level - 0.5F,
                                          from->span.level + graph->finder.height);
        if (target != NO_NODE && !(graph_get_node(graph, target)->span.flags & FLOOR_STEEP))
            edges[count++] = (graph_edge){target, KARST_GAIT_CLIMB, gait_costs[KARST_GAIT_CLIMB]};
    }
    return count;
}

int graph_list_edges(graph *graph, uint32_t index, graph_edge edges[MAX_EDGE_COUNT]) {
    const graph_node from = *graph_get_node(graph, index);
    uint32_t open_sides[SIDE_COUNT] = {};
    int count = from.span.flags & FLOOR_LADDER ? list_ladder_edges(graph, &from, edges) : 0;
    for (side direction = 0; direction < SIDE_COUNT; direction++) {
        const uint32_t target =
            find_neighbour(graph, &from, side_offsets[direction].x, side_offsets[direction].z);
        const floor_span *to = &graph_get_node(graph, target)->span;
        karst_gait gait;
        if (target == NO_NODE || !choose_gait(graph, &from.span, to, direction, &gait))
            continue;
        edges[count++] = (graph_edge){
            target, gait, gait_costs[gait] + max_float(from.span.level - to->level - 1, 0) / 2};
        open_sides[direction] = is_continuous(&from.span, to) ? target : NO_NODE;
    }
    for (int corner = 0; corner < 4; corner++) {
        const side along_x = (side)(corner % 2), along_z = (side)(SIDE_NORTH + corner / 2);
        if (open_sides[along_x] == NO_NODE || open_sides[along_z] == NO_NODE)
            continue;
        const uint32_t target =
            find_neighbour(graph, &from, side_offsets[along_x].x, side_offsets[along_z].z);
        const graph_node *to = graph_get_node(graph, target);
        karst_gait gait;
        if (target != NO_NODE && !to->is_closed && is_continuous(&from.span, &to->span) &&
            is_continuous(&graph_get_node(graph, open_sides[along_x])->span, &to->span) &&
            is_continuous(&graph_get_node(graph, open_sides[along_z])->span, &to->span) &&
            choose_gait(graph, &from.span, &to->span, along_x, &gait))
            edges[count++] = (graph_edge){target, gait, gait_costs[gait] * (float)M_SQRT2};
    }
    return count;
}

typedef struct flood_stack {
    buffer indices; // of nodes that are flooded and not yet expanded
    size_t flooded_count;
    bool has_escaped;
} flood_stack;

static void flood_node(graph *graph, uint32_t index, flood_stack *stack) {
    graph_node *node = graph_get_node(graph, index);
    if (node->is_flooded)
        return;
    node->is_flooded = true;
    stack->flooded_count++;
    stack->has_escaped |= node->cost < INFINITY || node->span.flags & FLOOR_LADDER;
    BUFFER_APPEND(uint32_t, &stack->indices, index);
}

// Floods every floor beside `to` from which a body can move to it. A diagonal move implies such a
// floor on both sides.
static void flood_predecessors(graph *graph, const graph_node *to, flood_stack *stack) {
    const float bottom =
        to->span.level - max_float(graph->jump_height, MAX_GROUND_RISE) - graph->finder.height / 2;
    for (side direction = 0; direction < SIDE_COUNT; direction++) {
        const int x = to->x - side_offsets[direction].x, z = to->z - side_offsets[direction].z;
        for (float top = to->span.level + graph->max_drop;;) {
            const uint32_t index =
                find_node(graph, x, z, top, bottom, to->span.level + graph->finder.height);
            if (index == NO_NODE)
                break;
            const floor_span *from = &graph_get_node(graph, index)->span;
            karst_gait gait;
            top = min_float(top, from->level) - 0.5F;
            if (choose_gait(graph, from, &to->span, direction, &gait))
                flood_node(graph, index, stack);
        }
    }
}

bool graph_is_isolated(graph *graph, uint32_t goal, size_t max_count) {
    flood_stack stack = {.indices.heap = graph->nodes.heap};
    flood_node(graph, goal, &stack);
    while (stack.indices.size > 0 && !stack.has_escaped && stack.flooded_count <= max_count) {
        stack.indices.size -= sizeof(uint32_t);
        const graph_node to = *graph_get_node(
            graph, BUFFER_ITEMS(uint32_t, stack.indices)[BUFFER_COUNT(uint32_t, stack.indices)]);
        flood_predecessors(graph, &to, &stack);
    }
    const bool is_isolated = stack.indices.size == 0 && !stack.indices.failed && !stack.has_escaped;
    buffer_free(&stack.indices);
    return is_isolated;
}
