#include "edit/flood.h"

#include "base/priority_queue.h"

flood flood_make(heap *heap) {
    return (flood){.visited = cell_set_make(heap), .nodes.heap = heap, .queue.heap = heap};
}

void flood_free(flood *flood) {
    cell_set_free(&flood->visited);
    buffer_free(&flood->nodes);
    buffer_free(&flood->queue);
}

void flood_reset(flood *flood, const cell_source *source) {
    flood->reader = (water_reader){.source = *source};
    cell_set_clear(&flood->visited);
    buffer_clear(&flood->nodes);
    buffer_clear(&flood->queue);
}

flood_node flood_make_node(flood *flood, int3 cell, water_cell contents, uint32_t parent) {
    const water_bed bed = water_read_bed(&flood->reader, cell, contents);
    return (flood_node){cell, bed.height, parent, .has_bed = bed.kind != BED_NONE,
                        .is_drain = !box_contains(get_world_bounds(), cell)};
}

void flood_add_node(flood *flood, flood_node node) {
    if (flood_has_failed(flood))
        return;
    cell_set_add(&flood->visited, node.cell);
    BUFFER_APPEND(flood_node, &flood->nodes, node);
}

void flood_push_node(flood *flood, flood_node node) {
    const uint32_t index = flood_count_nodes(flood);
    flood_add_node(flood, node);
    if (!flood_has_failed(flood))
        priority_queue_push(&flood->queue, node.height, index);
}

int32_t flood_peek_height(const flood *flood) { return priority_queue_peek(&flood->queue); }

uint32_t flood_pop_node(flood *flood) { return priority_queue_pop(&flood->queue); }

int flood_list_neighbours(flood *flood, int3 cell, flood_neighbour neighbours[KARST_FACE_COUNT]) {
    const water_cell contents = water_read_cell(&flood->reader, cell);
    const unsigned closed_faces =
        flood->barriers.count ? barriers_get_closed_faces(flood->barriers, cell) : 0;
    int count = 0;
#pragma GCC unroll 6
    for (karst_face face = 0; face < KARST_FACE_COUNT; face++) {
        const int3 side = get_adjacent_cell(cell, face);
        if (closed_faces >> face & 1 || cell_set_contains(&flood->visited, side))
            continue;
        neighbours[count] = (flood_neighbour){side, face, water_read_cell(&flood->reader, side)};
        count += water_can_pass(contents, face, neighbours[count].contents);
    }
    return count;
}
