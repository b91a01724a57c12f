#include "world/api/check.h"

#include "entity/codec.h"
#include "platform/path.h"

#include <stdarg.h>
#include <stdio.h>

typedef struct checker {
    const karst_check_desc *desc;
    karst_check_report *report;
    karst_world *world;
    chunk_set found_chunks;
    buffer scratch;
    karst_error failure; // other than corruption
} checker;

void check_print(const karst_check_desc *desc, const char *format, ...) {
    char line[PATH_SIZE + 128];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    if (desc->tell)
        desc->tell(desc->context, line);
}

static void report_fault(void *context, const char *fault) {
    checker *checker = context;
    checker->report->faults++;
    check_print(checker->desc, "%s", fault);
}

static void report_chunk_fault(checker *checker, int3 chunk, const char *finding) {
    checker->report->faults++;
    check_print(checker->desc, "%s: %s",
                key_describe(key_with_position(CHUNK_PREFIX, chunk).text).text, finding);
}

static karst_status validate_delta(checker *checker, blob value) {
    buffer *decoded = &checker->scratch;
    buffer_clear(decoded);
    karst_error cause;
    return codec_decode_delta(value, &checker->world->storage.palette, false, decoded, &cause)
               ? KARST_OK
               : cause.status;
}

// Opening the world has already parsed its required values.
static karst_status validate_value(void *context, const char *key, blob value) {
    checker *checker = context;
    int3 position;
    const bool is_chunk = key_parse_position(key, CHUNK_PREFIX, &position);
    if (is_chunk && !chunk_set_reserve(&checker->found_chunks, 1))
        return KARST_ERROR_MEMORY;
    if (is_chunk)
        chunk_set_add(&checker->found_chunks, position);
    if (value.bytes && (key_has_prefix(key, AUDIT_DELTA_PREFIX) ||
                        (key_has_prefix(key, UNDO_PREFIX) && !key_is_step_label(key))))
        return validate_delta(checker, value);
    if (value.bytes && key_has_prefix(key, ENTITY_PREFIX))
        return entity_list_is_valid(value.bytes, value.size) ? KARST_OK : KARST_ERROR_DATA;
    if (!value.bytes || !(is_chunk || key_has_prefix(key, V1_BEFORE_IMAGE_PREFIX)))
        return KARST_OK;
    chunk_cells cells = cells_make_air();
    const karst_status status = codec_decode_chunk(value, &checker->world->storage.palette,
                                                   checker->world->memory.pool, &cells);
    cells_release(&cells);
    return status;
}

// A corrupt B-tree may hide a key from the listing and still find it.
static void check_indexed_chunk(void *context, int3 chunk) {
    checker *checker = context;
    karst_error cause;
    if (!chunk_set_contains(&checker->found_chunks, chunk) &&
        !store_read(checker->world->storage.store, key_with_position(CHUNK_PREFIX, chunk).text,
                    &checker->scratch, nullptr, &cause) &&
        ignore_damage(&cause, &checker->failure))
        report_chunk_fault(checker, chunk, "damaged or missing");
}

static bool check_chunk_index(checker *checker, karst_error *error) {
    chunk_index *index = &checker->world->storage.stored_chunks;
    karst_error cause;
    if (!chunk_index_load_all(index, &cause))
        return ignore_damage(&cause, error); // verifying the rows has reported it
    chunk_set_visit(&index->chunks, box_to_chunks(get_world_bounds()), check_indexed_chunk,
                    checker);
    return !checker->failure.status || fail_with(error, &checker->failure);
}

bool check_find_faults(const karst_check_desc *desc, karst_check_report *report,
                       karst_error *error) {
    checker checker = {desc, report, .found_chunks = chunk_set_make(&desc->allocator),
                       .scratch.heap = &desc->allocator};
    karst_world_desc read_only = {.path = desc->path,
                                  .mode = KARST_OPEN_READ_ONLY,
                                  .workers = KARST_NO_WORKERS,
                                  .allocator = desc->allocator};
    karst_error cause;
    if (!karst_world_open(&checker.world, &read_only, &cause)) {
        if (!ignore_damage(&cause, error))
            return false;
        report_fault(&checker, cause.message);
        return true;
    }
    const bool ok =
        store_verify(checker.world->storage.store,
                     &(verify_desc){report_fault, validate_value, &checker, desc->progress},
                     error) &&
        check_chunk_index(&checker, error);
    chunk_set_free(&checker.found_chunks);
    buffer_free(&checker.scratch);
    karst_world_close(checker.world, nullptr);
    return ok;
}

bool karst_world_backup(karst_world *world, const char *path, karst_progress progress,
                        karst_error *error) {
    if (!path || !path[0])
        return fail(error, KARST_ERROR_ARGUMENT, "a backup needs a file name");
    return karst_world_save(world, error) &&
           storage_copy(&world->storage, path, progress.report ? progress : world->progress, error);
}
