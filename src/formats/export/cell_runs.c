#include "formats/export/cell_runs.h"

#include "base/result.h"
#include "base/simd.h"

// The file is ordered by slice and the world by chunk, so CHUNK_SIZE slices at a time are buffered.
typedef struct run_scanner {
    palette_builder *builder;
    cell_order order;
    int width;
    karst_box strip; // the current one: a chunk high and deep, relative to the box's low corner
    uint16_t *strip_cells;
    buffer slices[CHUNK_SIZE];
} run_scanner;

static uint16_t *get_strip_row(const run_scanner *scanner, int y, int z) {
    const karst_box strip = scanner->strip;
    const int3 size = box_get_extent(strip);
    const int row = scanner->order == ORDER_MINECRAFT
                        ? (y - strip.low.y) * size.z + z - strip.low.z
                        : (strip.high.z - z) * size.y + y - strip.low.y;
    return scanner->strip_cells + row * scanner->width;
}

static void gather_row(void *context, int3 start, const uint16_t *type_ids, int count) {
    memcpy(get_strip_row(context, start.y, start.z) + start.x, type_ids,
           (size_t)count * sizeof *type_ids);
}

static void append_runs(buffer *runs, const uint16_t *first, const uint16_t *end) {
    for (const uint16_t *next = first; next < end; first = next) {
        for (uint32_t equal = UINT32_MAX; equal == UINT32_MAX && end - next >= CHUNK_SIZE;) {
            equal = compare_row_in_range(next, *first, *first + 1);
            next += __builtin_ctzll(~(uint64_t)equal);
        }
        while (next < end && *next == *first)
            next++;
        BUFFER_APPEND(cell_run, runs, (cell_run){*first, (uint32_t)(next - first)});
    }
}

static bool gather_strip(run_scanner *scanner, karst_box part, double fraction,
                         karst_error *error) {
    const int3 origin = scanner->builder->job->desc.box.low, size = box_get_extent(part);
    scanner->strip = (karst_box){int3_subtract(part.low, origin), int3_subtract(part.high, origin)};
    const int volume = size.x * size.y * size.z,
              slice_count = scanner->order == ORDER_MINECRAFT ? size.y : size.z,
              slice_size = volume / slice_count;
    memset(scanner->strip_cells, 0, (size_t)volume * sizeof *scanner->strip_cells);
    if (!palette_visit_rows(scanner->builder, part, fraction, gather_row, scanner, error))
        return false;
    for (int slice = 0; slice < slice_count; slice++) {
        const uint16_t *first = scanner->strip_cells + slice * slice_size;
        append_runs(&scanner->slices[slice], first, first + slice_size);
        if (scanner->slices[slice].failed)
            return fail_memory(error);
    }
    return true;
}

static bool visit_slabs(run_scanner *scanner, run_visitor *visit, void *context,
                        karst_error *error) {
    const karst_box box = scanner->builder->job->desc.box, chunks = box_to_chunks(box);
    const int3 counts = box_get_extent(chunks);
    const bool is_by_y = scanner->order == ORDER_MINECRAFT;
    const int slab_count = is_by_y ? counts.y : counts.z,
              strip_count = is_by_y ? counts.z : counts.y;
    for (int slab = 0; slab < slab_count; slab++) {
        const double fraction = 0.5 + (RUNS_END_FRACTION - 0.5) * slab / slab_count;
        for (int strip = 0; strip < strip_count; strip++) {
            karst_box part =
                get_chunk_bounds(is_by_y ? (int3){0, chunks.low.y + slab, chunks.low.z + strip}
                                         : (int3){0, chunks.low.y + strip, chunks.high.z - slab});
            part.low.x = box.low.x;
            part.high.x = box.high.x;
            if (!gather_strip(scanner, box_intersect(part, box), fraction, error))
                return false;
        }
        for (buffer *slice = scanner->slices; slice < scanner->slices + CHUNK_SIZE; slice++) {
            visit(context, slice);
            slice->size = 0;
        }
    }
    return true;
}

bool cell_runs_visit(palette_builder *builder, cell_order order, run_visitor *visit, void *context,
                     karst_error *error) {
    heap *heap = builder->types.heap;
    run_scanner scanner = {
        .builder = builder, .order = order, .width = box_get_extent(builder->job->desc.box).x};
    for (int slice = 0; slice < CHUNK_SIZE; slice++)
        scanner.slices[slice].heap = heap;
    scanner.strip_cells =
        heap_allocate(heap, (size_t)scanner.width * CHUNK_ROWS * sizeof(uint16_t));
    const bool ok =
        scanner.strip_cells ? visit_slabs(&scanner, visit, context, error) : fail_memory(error);
    heap_free(scanner.strip_cells);
    for (int slice = 0; slice < CHUNK_SIZE; slice++)
        buffer_free(&scanner.slices[slice]);
    return ok;
}
