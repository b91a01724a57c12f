#include "compute/brush.h"

#include <string.h>

// Same layout as in kernels/brush_op.glsl.
struct brush_chunk {
    int32_t field;
    karst_cell from_anchor;
    karst_box cells;
    int32_t neighbours[3][3][3]; // indexed by y, z and x
};

static karst_cell subtract_cells(karst_cell a, karst_cell b) {
    return (karst_cell){a.x - b.x, a.y - b.y, a.z - b.z};
}

static brush_chunk make_brush_chunk(const karst_dab *op, const karst_dab_chunk *op_chunk) {
    brush_chunk chunk = {.field = get_resident_view(op_chunk->place).start,
                         .from_anchor = subtract_cells(op_chunk->origin, op->anchor),
                         .cells = op_chunk->cells};
    memset(chunk.neighbours, -1, sizeof chunk.neighbours);
    for (uint32_t other = 0; op->shown && other < op->chunk_count; other++) {
        karst_cell offset = subtract_cells(op->chunks[other].origin, op_chunk->origin);
        int x = offset.x / KARST_CHUNK_SIZE, y = offset.y / KARST_CHUNK_SIZE,
            z = offset.z / KARST_CHUNK_SIZE;
        if (abs(x) <= 1 && abs(y) <= 1 && abs(z) <= 1)
            chunk.neighbours[y + 1][z + 1][x + 1] = (int32_t)other;
    }
    return chunk;
}

static void write_back_results(const gpu_brush *brush, const device *device,
                               resident_fields *resident, const karst_dab *op) {
    karst_light light = op->light;
    glProgramUniform1i(device->programs[KERNEL_WRITE_BACK], 0,
                       light.sky | light.red << 4 | light.green << 8 | light.blue << 12);
    device_dispatch(device, KERNEL_WRITE_BACK,
                    (const gpu_buffer *[4]){&resident->buffer, &device->params, &brush->results},
                    KARST_FIELD_SIDE, op->chunk_count);
    for (const karst_dab_chunk *next = op->chunks; next < op->chunks + op->chunk_count; next++) {
        resident_chunk *chunk = &resident->chunks[next->place];
        if (!chunk->generation)
            *chunk =
                (resident_chunk){.origin = next->origin, .generation = ++resident->last_generation};
        chunk->dirty = true;
    }
}

bool gpu_brush_start(gpu_brush *brush, device *device, resident_fields *resident,
                     const karst_dab *op, karst_error *error) {
    const size_t count = op->chunk_count, bytes = count * sizeof(karst_sculpted);
    if (!array_reserve(&brush->chunks, count) ||
        !array_reserve(&brush->readbacks, brush->pending_count + 1))
        return failure_of_memory(error);
    if (brush->readbacks.count == brush->pending_count)
        brush->readbacks.items[brush->readbacks.count++] = (readback){0};
    for (size_t index = 0; index < count; index++)
        brush->chunks.items[index] = make_brush_chunk(op, &op->chunks[index]);
    if (!gpu_buffer_upload(&device->params, brush->chunks.items, count * sizeof(brush_chunk),
                           error) ||
        !gpu_buffer_upload(&brush->rule, op->rule, op->rule_bytes, error) ||
        !gpu_buffer_reserve(&brush->results, bytes, error))
        return false;

    device_dispatch(
        device, KERNEL_BRUSH,
        (const gpu_buffer *[4]){&resident->buffer, &device->params, &brush->results, &brush->rule},
        KARST_CHUNK_SIZE, count);
    if (!readback_start(&brush->readbacks.items[brush->pending_count], &brush->results, bytes,
                        error))
        return false;
    brush->pending_count++;
    if (op->shown)
        write_back_results(brush, device, resident, op);
    return true;
}

bool gpu_brush_collect(gpu_brush *brush, bool wait, const karst_sculpted **results,
                       karst_error *error) {
    readback *queue = brush->readbacks.items;
    bool ok = readback_poll(queue, wait, error);
    *results = queue->bytes;
    if (*results || !ok) {
        readback oldest = *queue;
        memmove(queue, queue + 1, --brush->pending_count * sizeof *queue);
        queue[brush->pending_count] = oldest;
    }
    return ok;
}

void gpu_brush_free(gpu_brush *brush) {
    gpu_buffer_free(&brush->rule);
    gpu_buffer_free(&brush->results);
    for (size_t index = 0; index < brush->readbacks.count; index++)
        readback_free(&brush->readbacks.items[index]);
    array_free(&brush->readbacks);
    array_free(&brush->chunks);
}
