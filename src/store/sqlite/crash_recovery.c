#include "store/sqlite/crash_recovery.h"

#include "store/errors.h"
#include "store/sqlite/checkpoint.h"
#include "store/sqlite/integrity.h"
#include "store/sqlite/wal_reader.h"

// Verifies the file, with or without its WAL. The lock keeps both from changing.
static karst_status probe_file(const recovery_desc *desc, uint32_t file_page_count, bool with_wal,
                               karst_error *error) {
    snapshot snapshot = {};
    snapshot_log_init(&snapshot.log, desc->heap, desc->path, desc->name);
    snapshot.log.page_count = file_page_count;
    snapshot.log.stamp = snapshot_log_read_stamp(&snapshot.log);
    karst_error cause;
    karst_status status = KARST_OK;
    if (with_wal && !wal_overlay_open(&snapshot.wal, desc->heap, desc->path, &cause)) {
        status = cause.status;
        (void)fail_with(error, &cause);
    } else {
        status = integrity_probe(
            (connection_desc){desc->heap, desc->path, desc->name, CONNECTION_SNAPSHOT, &snapshot},
            error);
    }
    snapshot_close(&snapshot);
    return status;
}

static bool checkpoint_wal(const recovery_desc *desc, uint32_t old_page_count, bool has_marker,
                           karst_error *error) {
    if (!desc->snapshots->is_writable)
        return fail(error, KARST_ERROR_FILE,
                    "%s: applying its -wal file needs write access to the world and its directory",
                    desc->name);
    connection *connection = nullptr;
    const bool ok = connection_open(&connection,
                                    (connection_desc){desc->heap, desc->path, desc->name,
                                                      .mode = CONNECTION_EXCLUSIVE},
                                    error) &&
                    checkpoint_run(connection, desc->snapshots, old_page_count, &has_marker, error);
    connection_close(connection);
    if (ok)
        world_file_remove_unused_wal(desc->path);
    return ok;
}

static bool apply_wal(const recovery_desc *desc, uint32_t old_page_count, bool has_marker,
                      karst_error *error) {
    karst_error cause;
    return checkpoint_wal(desc, old_page_count, has_marker, &cause) ||
           (desc->fallback && cause.status == KARST_ERROR_FILE
                ? wal_overlay_open(desc->fallback, desc->heap, desc->path, error)
                : fail_with(error, &cause));
}

// The WAL holds no acknowledged save: either its checkpoint never began, or it belongs to another
// copy of the world. A writer must not open the world beside it.
static bool discard_wal(const recovery_desc *desc, const wal_summary *wal, karst_error *error) {
    return !desc->snapshots->is_writable || !world_file_has_side_file(desc->path, "-wal") ||
           world_file_remove_unused_wal(desc->path) || wal->page_count == 0 || desc->fallback ||
           fail(error, KARST_ERROR_FILE, "%s: another program is using this world", desc->name);
}

// The checkpoint may not have begun, or may have finished; only a full verification can tell.
static bool accept_without_wal(const recovery_desc *desc, uint32_t file_page_count,
                               karst_error *error) {
    karst_status status =
        desc->accepts_loss ? KARST_OK : probe_file(desc, file_page_count, false, error);
    return status == KARST_OK ||
           (status == KARST_ERROR_DATA &&
            fail_damaged(desc->name,
                         "a save was interrupted, and its -wal file is missing or damaged", error));
}

// Release 0.1 wrote no marker and kept acknowledged saves in the WAL, so its WAL is applied if the
// result verifies or the file is no better without it.
static bool recover_version_1(const recovery_desc *desc, const wal_summary *wal,
                              uint32_t file_page_count, karst_error *error) {
    if (wal->has_unreachable_commit && !desc->accepts_loss)
        return fail_damaged(desc->name, "its -wal file is damaged, and may hold saves", error);
    if (wal->page_count == 0)
        return discard_wal(desc, wal, error);
    karst_status status = probe_file(desc, file_page_count, true, error);
    if (status == KARST_ERROR_DATA &&
        (status = probe_file(desc, file_page_count, false, error)) == KARST_OK)
        return fail(error, KARST_ERROR_FILE,
                    "%s: the -wal file beside it belongs to another copy of the world: move that "
                    "file away, and the world opens",
                    desc->name);
    return (status == KARST_OK || status == KARST_ERROR_DATA) &&
           apply_wal(desc, file_page_count, false, error);
}

bool crash_recovery_run(const recovery_desc *desc, karst_error *error) {
    marker_state marker;
    uint32_t file_page_count;
    wal_summary wal;
    if (!checkpoint_find_marker(desc->path, &marker, &file_page_count, error) ||
        !wal_scan(desc->path, &wal, nullptr, error))
        return false;
    if (marker == MARKER_MATCHES_WAL && wal.page_count > 0)
        return apply_wal(desc, file_page_count - 1, true, error);
    if (marker != MARKER_ABSENT)
        return accept_without_wal(desc, file_page_count, error) && discard_wal(desc, &wal, error);

    // A repair reads a file whose header is destroyed as version 0.
    uint32_t version = 0;
    (void)world_file_identify(desc->path, &version, nullptr);
    return version != WORLD_FORMAT_VERSION && !wal.is_of_current_version
               ? recover_version_1(desc, &wal, file_page_count, error)
               : discard_wal(desc, &wal, error);
}
