// The back end stores one field in each of its slots (`places`). Every chunk whose field an
// operation can change is made resident before it starts, so a field that is built from the world's
// cells is current even while operations are pending.
#include "world/brush/gpu_executor.h"

#include "mesh/ground_field.h"
#include "world/cache/lighting.h"

enum { FIELD_BORDER = 2 };

// The chunks of one call to the back end's `start`, and its results.
typedef struct batch {
    buffer chunks; // karst_dab_chunk, in the order of FOR_BOX
    const karst_sculpted *results;
    size_t cursor; // the index of the last chunk that was written
} batch;

typedef struct field_slot {
    int3 chunk;
    uint64_t last_used; // the sequence number of an operation, or 0 if the slot is free
} field_slot;

typedef struct gpu_executor {
    brush_executor base;
    chunk_cache *cache;
    viewer_set *viewers;
    karst_backend backend;
    batch batches[MAX_PENDING_BRUSH_OPS]; // indexed by sequence number
    bool has_resident_fields;
    field_slot slots[];
} gpu_executor;

static gpu_executor *get_gpu(const brush_op *op) { return (gpu_executor *)op->executor; }

static batch *get_batch(const brush_op *op) {
    return &get_gpu(op)->batches[op->sequence % MAX_PENDING_BRUSH_OPS];
}

static size_t count_chunks(const batch *batch) {
    return BUFFER_COUNT(karst_dab_chunk, batch->chunks);
}

static void clear_batch(batch *batch) {
    buffer_clear(&batch->chunks);
    batch->cursor = 0;
}

static bool add_chunk(const brush_op *op, int3 position, uint32_t slot, karst_error *error) {
    const int3 origin = get_chunk_origin(position);
    const karst_box part = box_intersect(op->brush.box, get_chunk_bounds(position));
    const karst_dab_chunk chunk = {
        .origin = origin,
        .place = slot,
        .cells = {int3_subtract(part.low, origin), int3_subtract(part.high, origin)}};
    buffer *chunks = &get_batch(op)->chunks;
    buffer_append(chunks, &chunk, sizeof chunk);
    return !chunks->failed || fail_memory(error);
}

static bool submit_batch(const brush_op *op, bool is_drawn, karst_light light, karst_error *error) {
    const karst_backend *backend = &get_gpu(op)->backend;
    const karst_dab desc = {.rule = &op->brush.rule,
                            .rule_bytes = sizeof op->brush.rule,
                            .anchor = op->brush.anchor,
                            .chunks = BUFFER_ITEMS(karst_dab_chunk, get_batch(op)->chunks),
                            .chunk_count = (uint32_t)count_chunks(get_batch(op)),
                            .shown = is_drawn,
                            .light = light};
    return backend->start(backend->context, &desc, error);
}

static poll_status poll_op(const brush_op *op, bool wait, karst_error *error) {
    const karst_backend *backend = &get_gpu(op)->backend;
    batch *batch = get_batch(op);
    batch->results = nullptr;
    if (!backend->collect(backend->context, wait, &batch->results, error))
        return POLL_FAILED;
    return batch->results ? POLL_DONE : POLL_RUNNING;
}

// ---- Inline operations ----

static bool upload_unlit_field(const gpu_executor *gpu, int3 position, uint32_t slot, int padding,
                               karst_error *error) {
    const chunk_cells *neighbours[NEIGHBOURHOOD_CHUNKS] = {};
    const karst_box offsets = box_expand((karst_box){}, padding);
    FOR_BOX (offset, offsets) {
        const chunk_cells **cells = &neighbours[get_neighbour_index(offset.x, offset.y, offset.z)];
        *cells = chunk_cache_load_or_air(gpu->cache, int3_add(position, offset), error);
        if (!*cells)
            return false;
    }
    ground_field *field = &gpu->cache->workers->contexts->field;
    SIMD_CALL(gpu->cache->definition->simd, field_gather)(field, neighbours, field_get_bounds());
    return gpu->backend.hold(gpu->backend.context, slot, field->words, error);
}

// Computes the chunks of `op` from `first` on, one for each slot, and waits for the results.
static bool run_batch(const brush_op *op, int3 first, karst_error *error) {
    const gpu_executor *gpu = get_gpu(op);
    const brush *brush = &op->brush;
    const karst_box chunks = box_to_chunks(brush->box);
    const edit edit = make_brush_edit(brush);
    const int padding = edit_reads_neighbours(&edit);
    clear_batch(get_batch(op));
    uint32_t count = 0;
    for (int3 position = first; position.z <= chunks.high.z && count < gpu->backend.places;
         position = box_get_next_cell(chunks, position)) {
        if (!brush_touches(brush, position, 0))
            continue;
        const chunk_cells *cells = chunk_cache_load_or_air(gpu->cache, position, error);
        if (!cells)
            return false;
        if (brush_fills(brush, position, cells))
            continue;
        if (!upload_unlit_field(gpu, position, count, padding, error) ||
            !add_chunk(op, position, count, error))
            return false;
        count++;
    }
    return submit_batch(op, false, (karst_light){}, error) &&
           poll_op(op, true, error) != POLL_FAILED;
}

static bool write_chunk(void *context, patch_builder *builder, karst_error *error) {
    const brush_op *op = context;
    if (brush_fills(&op->brush, builder->chunk, patch_builder_get_cells(builder))) {
        brush_write(&op->brush, builder, get_chunk_bounds(builder->chunk));
        return true;
    }
    batch *batch = get_batch(op);
    const karst_dab_chunk *chunks = BUFFER_ITEMS(karst_dab_chunk, batch->chunks);
    while (batch->cursor < count_chunks(batch) &&
           !int3_equal(cell_to_chunk(chunks[batch->cursor].origin), builder->chunk))
        batch->cursor++;
    if (batch->cursor == count_chunks(batch) && !run_batch(op, builder->chunk, error))
        return false;
    const karst_sculpted *sculpted = &batch->results[batch->cursor];
    for (int y = 0; y < CHUNK_SIZE; y++)
        FOR_BITS (z, sculpted->changed_rows[y]) {
            row_values halves; // copied, since the back end's memory may be uncached
            memcpy(halves, sculpted->halves[y][z], sizeof halves);
            brush_write_row(builder, get_row_index(y, z), UINT32_MAX, halves);
        }
    return true;
}

// ---- Background operations ----

// The host has drawn the chunk's ground from this field, so the viewers must resend its mesh.
static void release_slot(gpu_executor *gpu, uint32_t index) {
    field_slot *slot = &gpu->slots[index];
    if (!slot->last_used)
        return;
    slot->last_used = 0;
    gpu->backend.release(gpu->backend.context, index);
    viewers_resend(gpu->viewers, slot->chunk);
}

static void release_slots(brush_executor *executor) {
    gpu_executor *gpu = (gpu_executor *)executor;
    for (uint32_t index = 0; gpu->has_resident_fields && index < gpu->backend.places; index++)
        release_slot(gpu, index);
    gpu->has_resident_fields = false;
}

static bool upload_lit_field(const gpu_executor *gpu, int3 position, uint32_t slot,
                             karst_error *error) {
    light_input input;
    if (!lighting_load_input(gpu->cache, position, &input, error))
        return false;
    const world_definition *definition = gpu->cache->definition;
    thread_context *scratch = gpu->cache->workers->contexts;
    SIMD_CALL(definition->simd, light_flood)
    (&scratch->flood, &input, definition->blocks, &scratch->light);
    mesher_build_full_field(scratch->mesher, &input.around, &scratch->light, definition->blocks,
                            &scratch->field);
    return gpu->backend.hold(gpu->backend.context, slot, scratch->field.words, error);
}

static bool holds_chunk(const field_slot *slot, int3 position) {
    return slot->last_used && int3_equal(slot->chunk, position);
}

// Returns the slot that holds the chunk at `position`, or else the least recently used one.
static uint32_t find_slot(const gpu_executor *gpu, int3 position) {
    uint32_t oldest = 0;
    for (uint32_t index = 0; index < gpu->backend.places; index++) {
        const field_slot *slot = &gpu->slots[index];
        if (holds_chunk(slot, position))
            return index;
        oldest = slot->last_used < gpu->slots[oldest].last_used ? index : oldest;
    }
    return oldest;
}

// Resident chunks are marked as used first, so that `op` cannot evict its own. Returns START_BUSY
// if a slot is needed that a pending operation uses.
static start_status assign_slots(const brush_op *op, size_t pending_count, karst_error *error) {
    gpu_executor *gpu = get_gpu(op);
    const size_t count = count_chunks(get_batch(op));
    karst_dab_chunk *chunks = BUFFER_ITEMS(karst_dab_chunk, get_batch(op)->chunks);
    for (size_t index = 0; index < count; index++) {
        const int3 position = cell_to_chunk(chunks[index].origin);
        chunks[index].place = find_slot(gpu, position);
        if (holds_chunk(&gpu->slots[chunks[index].place], position))
            gpu->slots[chunks[index].place].last_used = op->sequence;
    }
    for (size_t index = 0; index < count; index++) {
        const int3 position = cell_to_chunk(chunks[index].origin);
        if (holds_chunk(&gpu->slots[chunks[index].place], position))
            continue;
        const uint32_t slot = chunks[index].place = find_slot(gpu, position);
        if (pending_count > 0 && gpu->slots[slot].last_used >= op->sequence - pending_count)
            return START_BUSY;
        release_slot(gpu, slot);
        if (!upload_lit_field(gpu, position, slot, error))
            return START_FAILED;
        gpu->slots[slot] = (field_slot){position, op->sequence};
        gpu->has_resident_fields = true;
    }
    return START_RUNNING;
}

// Lists the chunks whose fields `op` can change, but stops once they outnumber the slots.
static bool list_chunks(const brush_op *op, karst_error *error) {
    const karst_box chunks =
        box_to_chunks(box_intersect(box_expand(op->brush.box, FIELD_BORDER), get_world_bounds()));
    FOR_BOX (position, chunks) {
        if (count_chunks(get_batch(op)) > get_gpu(op)->backend.places)
            break;
        if (brush_touches(&op->brush, position, FIELD_BORDER) && !add_chunk(op, position, 0, error))
            return false;
    }
    return true;
}

static start_status start_op(const brush_op *op, size_t pending_count, karst_error *error) {
    const gpu_executor *gpu = get_gpu(op);
    batch *batch = get_batch(op);
    clear_batch(batch);
    if (op->is_background && !list_chunks(op, error))
        return START_FAILED;
    if (count_chunks(batch) == 0 || count_chunks(batch) > gpu->backend.places) {
        clear_batch(batch);
        return START_INLINE;
    }
    // Newly exposed ground is drawn with the light at the brush's centre until it is relit.
    const int3 centre = int3_min(int3_max(op->brush.anchor, op->brush.box.low), op->brush.box.high);
    karst_light light;
    if (!lighting_get_cell(gpu->cache, centre, &light, error))
        return START_FAILED;
    const start_status status = assign_slots(op, pending_count, error);
    return status != START_RUNNING || submit_batch(op, true, light, error) ? status : START_FAILED;
}

// ---- Lifetime ----

const karst_backend *gpu_executor_get_backend(const brush_executor *executor) {
    return &((const gpu_executor *)executor)->backend;
}

static bool accepts_brush(const brush_executor *executor, const brush *brush, bool) {
    return !brush->on_blocks && !mode_displaces_surface(brush->rule.mode) &&
           brush->rule.radius >= gpu_executor_get_backend(executor)->least_radius * BRUSH_UNIT;
}

static void destroy_executor(brush_executor *executor) {
    gpu_executor *gpu = (gpu_executor *)executor;
    for (int index = 0; index < MAX_PENDING_BRUSH_OPS; index++)
        buffer_free(&gpu->batches[index].chunks);
    heap_free(gpu);
}

bool gpu_executor_create(brush_executor **created, viewer_set *viewers,
                         const karst_backend *backend, karst_error *error) {
    if (!(backend->hold && backend->release && backend->start && backend->collect &&
          backend->mesh && backend->places > 0))
        return fail(error, KARST_ERROR_ARGUMENT,
                    "a back end needs all of its calls, and `places` of at least 1");
    if (!(backend->least_radius >= 0))
        return fail(error, KARST_ERROR_ARGUMENT, "a back end's least radius cannot be %g",
                    backend->least_radius);
    heap *heap = viewers->memory->heap;
    gpu_executor *gpu =
        heap_allocate_zeroed(heap, 1, sizeof *gpu + backend->places * sizeof(field_slot));
    if (!gpu)
        return fail_memory(error);
    gpu->base = (brush_executor){.capacity = MAX_PENDING_BRUSH_OPS,
                                 .accepts = accepts_brush,
                                 .start = start_op,
                                 .poll = poll_op,
                                 .write_chunk = write_chunk,
                                 .release_cache = release_slots,
                                 .destroy = destroy_executor};
    gpu->cache = viewers->cache;
    gpu->viewers = viewers;
    gpu->backend = *backend;
    for (int index = 0; index < MAX_PENDING_BRUSH_OPS; index++)
        gpu->batches[index].chunks.heap = heap;
    *created = &gpu->base;
    return true;
}
