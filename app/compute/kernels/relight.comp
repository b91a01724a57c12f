// Copies light and cover bits into resident fields from the engine's fields, whose densities may be
// several brush operations older.
#define FIELD_ACCESS
#include "fields.glsl"

layout(local_size_x = 256) in;

// Same layout as in fields.h.
struct relight_params {
    int resident, source, low, high;
};

layout(std430, binding = 1) restrict readonly buffer params_block { relight_params all_params[]; };
layout(std430, binding = 2) restrict readonly buffer source_block { int source_fields[]; };

void main() {
    relight_params params = all_params[gl_WorkGroupID.y];
    int y = int(gl_WorkGroupID.x);
    if (y < params.low || y > params.high)
        return;
    for (int item = int(gl_LocalInvocationIndex); item < SAMPLES * FIELD_ROW;
         item += int(gl_WorkGroupSize.x)) {
        int index = field_index(-1, y, 0) + item;
        int resident = fields[params.resident + index], source = source_fields[params.source + index];
        if (item % FIELD_ROW >= KARST_FIELD_SIDE)
            fields[params.resident + index] = source;
        else if (resident < 0 || source > 0 || light_of(source) != 0) // else keep the fallback light
            fields[params.resident + index] = resident - light_of(resident) + light_of(source);
    }
}
