#include "store/version_1.h"

#include "base/compression.h"
#include "store/step.h"

static constexpr int V1_STEP_SLOTS = 2000;
enum { MAX_SECTION_BYTES = 8 << 20 };

static_assert(V1_STEP_SLOTS <= KARST_UNDO_STEPS);

// Step n is stored in slot n % V1_STEP_SLOTS, and keeps n as its id.
typedef struct v1_history {
    uint64_t oldest, cursor, end;
    uint8_t counted[256]; // a bit for each slot
} v1_history;

// The unfinished group's value is this flag, and then the int3 of each chunk that it has touched.
typedef int32_t v1_counted_flag;

static bool read_group(step_list *list, store *store, karst_error *error) {
    buffer value = {.heap = store_get_heap(store)};
    const bool ok = store_read(store, V1_GROUP_KEY, &value, &(bool){}, error);
    if (ok && value.size >= sizeof(v1_counted_flag) + sizeof(int3))
        list->group =
            (step_info){.id = list->next_id++,
                        .flags = STEP_OPEN | STEP_V1_GROUP |
                                 (*BUFFER_ITEMS(v1_counted_flag, value) ? STEP_COUNTED : 0U)};
    buffer_free(&value);
    return ok;
}

bool version_1_read_steps(step_list *list, store *store, karst_error *error) {
    v1_history history = {};
    if (!store_read_fixed(store, V1_HISTORY_KEY, &history, sizeof history, &(bool){}, error))
        return false;
    if (history.oldest > history.cursor || history.cursor > history.end ||
        history.end - history.oldest > V1_STEP_SLOTS)
        return store_fail_unreadable(store, V1_HISTORY_KEY, error);
    list->oldest = history.oldest;
    list->cursor = history.cursor;
    list->end = list->next_id = history.end;
    list->group = (step_info){};
    for (uint64_t number = history.oldest; number < history.end; number++) {
        const uint64_t slot = number % V1_STEP_SLOTS;
        const bool is_counted = history.counted[slot / 8] >> slot % 8 & 1;
        *step_list_get(list, number) =
            (step_info){.id = number, .flags = STEP_V1_PATCH | (is_counted ? STEP_COUNTED : 0U)};
    }
    return read_group(list, store, error);
}

bool version_1_remove_values(store *store, karst_error *error) {
    return store_remove_prefix(store, V1_MANIFEST_PREFIX, error) &&
           store_remove_prefix(store, V1_STEP_PREFIX, error) &&
           store_remove_prefix(store, V1_BEFORE_IMAGE_PREFIX, error) &&
           store_remove(store, V1_HISTORY_KEY, error) && store_remove(store, V1_GROUP_KEY, error);
}

typedef struct converter {
    store *store;
    pool *pool;
    karst_progress progress;
    ZSTD_DCtx *decompressor;
    buffer stored, scratch, section;
} converter;

// Blocks keep their stored numbers throughout, so nothing needs the palette.
static bool write_delta(converter *converter, step_info *step, int3 chunk, karst_error *error) {
    const buffer *encoded = &converter->section;
    if (!store_report_progress(store_path(converter->store), converter->progress, 0, error))
        return false;
    step->chunk_count++;
    return encoded->failed ? fail_memory(error)
                           : store_write(converter->store,
                                         step_get_key((step_reference){.id = step->id}, chunk).text,
                                         encoded->bytes, encoded->size, error);
}

// Appends `size` more bytes of the frame to the section. Returns KARST_ERROR_DATA if it has fewer.
static karst_status decompress_more(converter *converter, ZSTD_inBuffer *frame, size_t size) {
    ZSTD_outBuffer output = {.dst = buffer_extend(&converter->section, size), .size = size};
    if (!output.dst)
        return KARST_ERROR_MEMORY;
    while (output.pos < size) {
        const size_t old_progress = output.pos + frame->pos;
        const size_t result = ZSTD_decompressStream(converter->decompressor, &output, frame);
        if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation)
            return KARST_ERROR_MEMORY;
        if (ZSTD_isError(result) || output.pos + frame->pos == old_progress)
            return KARST_ERROR_DATA;
    }
    return KARST_OK;
}

static karst_status decompress_section(converter *converter, ZSTD_inBuffer *frame,
                                       patch_section *section) {
    buffer_clear(&converter->section);
    karst_status status = decompress_more(converter, frame, sizeof *section);
    if (status != KARST_OK)
        return status;
    memcpy(section, converter->section.bytes, sizeof *section);
    return section->bytes > MAX_SECTION_BYTES ? KARST_ERROR_DATA
                                              : decompress_more(converter, frame, section->bytes);
}

// The patch may not fit in memory, so it is decompressed a section at a time. Each becomes a delta
// with no new values.
static bool convert_patch(converter *converter, step_info *step, karst_error *error) {
    const store_key key = key_with_number(V1_STEP_PREFIX, step->id % V1_STEP_SLOTS);
    if (!store_read_compressed(converter->store, key.text, &converter->stored, error))
        return false;
    ZSTD_inBuffer frame = {converter->stored.bytes, converter->stored.size, 0};
    ZSTD_DCtx_reset(converter->decompressor, ZSTD_reset_session_only);
    const uint64_t size = ZSTD_getFrameContentSize(frame.src, frame.size);
    for (uint64_t offset = 0; offset < size; offset += converter->section.size) {
        patch_section section;
        const karst_status status = decompress_section(converter, &frame, &section);
        if (status == KARST_ERROR_MEMORY)
            return fail_memory(error);
        if (status != KARST_OK)
            return store_fail_unreadable(converter->store, key.text, error);
        if (!write_delta(converter, step, section.chunk, error))
            return false;
    }
    return true;
}

static void write_difference_section(buffer *output, int3 chunk, const chunk_cells *from,
                                     const chunk_cells *to) {
    const size_t start = patch_open_section(output, chunk);
    delta_write_difference(output, from, to);
    patch_close_section(output, start);
}

static bool read_cells(converter *converter, store_key key, chunk_cells *cells,
                       karst_error *error) {
    return codec_read_chunk(converter->store, VIEW_COMMITTED, key.text, nullptr, converter->pool,
                            &converter->scratch, cells, error);
}

// A chunk that was never stored has not changed: the edit that listed it was refused.
static bool convert_before_image(converter *converter, step_info *step, size_t index, int3 chunk,
                                 karst_error *error) {
    const store_key key = key_with_position(CHUNK_PREFIX, chunk);
    bool is_stored;
    if (!store_read(converter->store, key.text, &converter->scratch, &is_stored, error))
        return false;
    if (!is_stored)
        return true;
    chunk_cells before = cells_make_air(), after = before;
    const bool ok =
        read_cells(converter, key_with_number(V1_BEFORE_IMAGE_PREFIX, index), &before, error) &&
        read_cells(converter, key, &after, error);
    buffer_clear(&converter->section);
    write_difference_section(&converter->section, chunk, &after, &before);
    write_difference_section(&converter->section, chunk, &before, &after);
    cells_release(&before);
    cells_release(&after);
    return ok && ((!converter->section.size && !converter->section.failed) ||
                  write_delta(converter, step, chunk, error));
}

static bool convert_group(converter *converter, step_info *step, karst_error *error) {
    const buffer *value = &converter->stored;
    bool ok = store_read(converter->store, V1_GROUP_KEY, &converter->stored, nullptr, error);
    for (size_t index = 0;
         ok && sizeof(v1_counted_flag) + (index + 1) * sizeof(int3) <= value->size; index++) {
        int3 chunk;
        memcpy(&chunk, value->bytes + sizeof(v1_counted_flag) + index * sizeof chunk, sizeof chunk);
        ok = convert_before_image(converter, step, index, chunk, error);
    }
    return ok;
}

bool version_1_convert_steps(step_list *list, store *store, pool *pool, karst_progress progress,
                             karst_error *error) {
    const buffer empty = {.heap = store_get_heap(store)};
    converter converter = {store, pool,  progress, zstd_create_decompressor(empty.heap),
                           empty, empty, empty};
    bool ok = converter.decompressor || fail_memory(error);
    FOR_STEPS (step, list) {
        karst_error cause;
        if (ok && step->flags & STEP_VERSION_1 &&
            !(step->flags & STEP_V1_GROUP ? convert_group : convert_patch)(&converter, step,
                                                                           &cause)) {
            step->chunk_count++;
            ok = ignore_damage(&cause, error);
        }
        step->flags &= ~STEP_VERSION_1;
    }
    ZSTD_freeDCtx(converter.decompressor);
    buffer_free(&converter.stored);
    buffer_free(&converter.scratch);
    buffer_free(&converter.section);
    return ok;
}
