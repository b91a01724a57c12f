// karst_check, and the repair that rebuilds a valid world from the rows of a corrupt one.
#include "shared/world_location.h"
#include "store/reconcile.h"
#include "store/sqlite/salvage.h"
#include "world/api/check.h"

typedef struct repair {
    const karst_check_desc *desc;
    karst_check_report *report;
    int64_t named_key_count; // of the missing keys, those that a reported loss accounts for
} repair;

static const char *describe_consequence(const char *key) {
    static const char *const consequences[][2] = {
        {CHUNK_PREFIX, "the terrain there is as it was before any edit"},
        {ENTITY_PREFIX, "they are gone"},
        {UNDO_PREFIX, "undo and redo stop there"},
        {BLOCK_PREFIX, "a pink block stands in"},
        {SEED_KEY, "terrain that was never edited has changed"},
        {RECIPE_KEY, "terrain that was never edited is gone"},
        {PACK_KEY, "the built-in blocks stand in"},
    };
    for (size_t index = 0; index < COUNT_OF(consequences); index++)
        if (key_has_prefix(key, consequences[index][0]))
            return consequences[index][1];
    return "it is rebuilt";
}

static void report_loss(void *context, const char *key, size_t key_count) {
    repair *repair = context;
    repair->report->losses++;
    repair->named_key_count += (int64_t)key_count;
    check_print(repair->desc, "lost %s: %s", key_describe(key).text, describe_consequence(key));
}

static void report_unnamed_losses(const repair *repair, const salvage_result *result) {
    if (result->has_lost_wal) {
        repair->report->losses++;
        check_print(repair->desc,
                    "its -wal file is damaged or missing: the last saves may be lost");
    } else if (result->missing_key_count != repair->named_key_count ||
               (result->has_wrong_totals && repair->named_key_count == 0)) {
        repair->report->losses++;
        check_print(repair->desc,
                    "what is left does not add up: more may be missing, or out of date");
    }
}

// Required values that are missing are copied from an empty world.
static bool complete_world(void *context, store_backend *backend, const salvage_result *result,
                           karst_error *error) {
    repair *repair = context;
    karst_world_desc desc = {.mode = KARST_OPEN_IN_MEMORY,
                             .terrain = "void",
                             .workers = KARST_NO_WORKERS,
                             .allocator = repair->desc->allocator};
    karst_world *empty = nullptr;
    store *store = nullptr;
    const bool ok = karst_world_open(&empty, &desc, error) &&
                    store_open(&store, empty->memory.heap, backend, error) &&
                    reconcile_store(store, empty->storage.store, empty->memory.pool,
                                    (loss_reporter){report_loss, repair}, error);
    store_close(store);
    karst_world_close(empty, nullptr);
    if (ok)
        report_unnamed_losses(repair, result);
    return ok;
}

static bool verify_world(void *context, const char *path, karst_error *error) {
    const karst_check_desc *desc = ((repair *)context)->desc;
    karst_check_report report = {};
    karst_check_desc silent = {
        .path = path, .progress = desc->progress, .allocator = desc->allocator};
    return check_find_faults(&silent, &report, error) &&
           (!report.faults || fail(error, KARST_ERROR_DATA, "what is left does not make a world"));
}

static void report_original(void *context, const char *kept_path) {
    check_print(((repair *)context)->desc, "the original is kept as %s", kept_path);
}

bool karst_check(const karst_check_desc *desc, karst_check_report *report, karst_error *error) {
    *report = (karst_check_report){};
    if (!check_find_faults(desc, report, error))
        return false;
    if (report->faults && desc->repair && is_database_url(desc->path))
        return fail(error, KARST_ERROR_ARGUMENT,
                    "%s: only a file can be repaired, so back the world up to one first",
                    location_describe(desc->path).text);
    salvage_desc salvage = {&desc->allocator,
                            desc->path,
                            desc->progress,
                            complete_world,
                            verify_world,
                            report_original,
                            &(repair){desc, report, .named_key_count = 0}};
    karst_error cause;
    return !report->faults || !desc->repair || sqlite_salvage(&salvage, &cause) ||
           fail(error, cause.status, "%s: not repaired: %s", desc->path, cause.message);
}
