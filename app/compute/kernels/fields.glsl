// The kernel's fields, in the layout of src/rules/field.h.
layout(std430, binding = 0) restrict FIELD_ACCESS buffer field_block { int fields[]; };

int sample_at(field_place word_index) { return fields[word_index]; }

const int CHUNK = KARST_CHUNK_SIZE;
const int SAMPLES = CHUNK + 1; // per axis of a chunk's marching cubes

void sync_work_group() {
    memoryBarrierShared();
    barrier();
}
