// Writes a brush operation's results into the resident fields, including their borders. Each work
// group processes one layer.
#define FIELD_ACCESS
#include "fields.glsl"
#include "brush_op.glsl"

layout(local_size_x = 256) in;
layout(location = 0) uniform int fallback_light;

void main() {
    int chunk = int(gl_WorkGroupID.y);
    for (int item = int(gl_LocalInvocationIndex); item < KARST_FIELD_SIDE * KARST_FIELD_SIDE;
         item += int(gl_WorkGroupSize.x)) {
        ivec3 cell = ivec3(item % KARST_FIELD_SIDE, gl_WorkGroupID.x, item / KARST_FIELD_SIDE) - 1;
        ivec3 side = (cell + CHUNK) / CHUNK, within = cell & (CHUNK - 1);
        int source = chunks[chunk].neighbours[side.y * 9 + side.z * 3 + side.x];
        if (source < 0 || (results[get_changed_rows_index(source, within.y)] >> within.z & 1u) == 0u)
            continue;
        field_place word_index = chunks[chunk].field + field_index(cell.x, cell.y, cell.z);
        int old = sample_at(word_index);
        int word = int(results[get_pair_index(source, within)] >> 16 * (within.x & 1) << 16);
        bool exposed = old < 0 && word > 0 && light_of(old) == 0;
        fields[word_index] = word | (exposed ? fallback_light : light_of(old));
    }
}
