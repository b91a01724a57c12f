// One chunk of a brush operation. Same layout as in brush.c.
struct brush_chunk {
    int field;
    triple from_anchor, low, high;
    int neighbours[27]; // index in `chunks` of each neighbour, or -1
};

layout(std430, binding = 1) restrict readonly buffer chunk_block { brush_chunk chunks[]; };

// A karst_sculpted for each chunk.
layout(std430, binding = 2) restrict buffer result_block { uint results[]; };

const int RESULT_WORDS = CHUNK + CHUNK * CHUNK * CHUNK / 2;

int get_changed_rows_index(int chunk, int y) { return chunk * RESULT_WORDS + y; }

int get_pair_index(int chunk, ivec3 cell) {
    return chunk * RESULT_WORDS + CHUNK + ((cell.y * CHUNK + cell.z) * CHUNK + cell.x) / 2;
}
