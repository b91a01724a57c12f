#include "mesh/ground.h"

void ground_mesher_init(ground_mesher *mesher) {
    ground_cases_derive(mesher->cases);
    for (int solid = 0; solid < CASE_COUNT; solid++)
        for (int index = 0; index < mesher->cases[solid].index_count; index++) {
            int edge = mesher->cases[solid].edges[index];
            int3 at = get_corner_offset(get_edge_corner(edge));
            int position = at.y << POSITION_Y_SHIFT | at.z << POSITION_Z_SHIFT | at.x;
            mesher->lookups[solid][index] = (uint16_t)(4 * position + get_edge_axis(edge));
        }
}
