// Applies a brush. Each work group processes one layer of one chunk, and each thread 2x2 cells.
#define FIELD_ACCESS readonly
#include "fields.glsl"
#include "brush_op.glsl"

layout(local_size_x = 16, local_size_y = 16) in;
layout(std430, binding = 3) restrict readonly buffer rule_block { brush_rule rule; };

shared uint changed_rows;

ivec3 to_ivec3(triple value) { return ivec3(value.x, value.y, value.z); }

void main() {
    int chunk = int(gl_WorkGroupID.y), y = int(gl_WorkGroupID.x);
    ivec3 low = to_ivec3(chunks[chunk].low), high = to_ivec3(chunks[chunk].high);
    if (gl_LocalInvocationIndex == 0u)
        changed_rows = 0u;
    sync_work_group();

    brush_rule brush = rule;
    int cell_count = y >= low.y && y <= high.y ? 4 : 0;
    uint pair = 0u;
    for (int cell_index = 0; cell_index < cell_count; cell_index++) {
        ivec3 cell = ivec3(2 * int(gl_LocalInvocationID.x) + (cell_index & 1), y,
                           2 * int(gl_LocalInvocationID.y) + (cell_index >> 1));
        ivec3 at = to_ivec3(chunks[chunk].from_anchor) + cell;
        field_place word_index = chunks[chunk].field + field_index(cell.x, cell.y, cell.z);
        int word = sample_at(word_index);
        if (all(greaterThanEqual(cell, low)) && all(lessThanEqual(cell, high)))
            word = sculpted_sample(brush, word_index, cell_centres(at.x, at.y, at.z));
        if (word != sample_at(word_index))
            atomicOr(changed_rows, 1u << cell.z);
        pair = pair >> 16 | uint(word) & 0xFFFF0000u;
        if ((cell_index & 1) == 1)
            results[get_pair_index(chunk, cell)] = pair;
    }

    sync_work_group();
    if (gl_LocalInvocationIndex == 0u)
        results[get_changed_rows_index(chunk, y)] = changed_rows;
}
