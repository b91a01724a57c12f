#include "store/sqlite/salvage.h"

#include "platform/directory.h"
#include "platform/file.h"
#include "platform/stream.h"
#include "platform/system_error.h"
#include "shared/atomic_file.h"
#include "store/errors.h"
#include "store/sqlite/crash_recovery.h"
#include "store/sqlite/leaf_scanner.h"
#include "store/sqlite/sqlite_backend.h"
#include "store/sqlite/sqlite_state.h"

#include <errno.h>
#include <stdio.h>

enum { PAGES_PER_PROGRESS_REPORT = 256 };

typedef struct salvage {
    const salvage_desc *desc;
    store_backend *destination;
    sqlite3 *raw;
    bool corrects_pages, has_correctable_page, has_version_1_key;
    superblock original; // zero until it is found
    salvage_result result;
    karst_error *error;
} salvage;

static void read_page(void *context, uint32_t number, uint8_t page[PAGE_BYTES]) {
    salvage *salvage = context;
    world_file_read_raw(salvage->raw, number, page);
    uint8_t corrected[PAGE_BYTES];
    memcpy(corrected, page, PAGE_BYTES);
    salvage->has_correctable_page |= page_verify_and_correct(corrected, number) == PAGE_CORRECTED;
    if (salvage->corrects_pages)
        memcpy(page, corrected, PAGE_BYTES);
}

static bool copy_row(void *context, const char *key, blob row) {
    salvage *salvage = context;
    const blob value = row_get_value(key, row);
    if (!value.bytes)
        return true;
    if (strcmp(key, SUPERBLOCK_KEY) == 0)
        return superblock_parse(salvage->desc->heap, salvage->desc->path, value, &salvage->original,
                                salvage->error);
    salvage->has_version_1_key |=
        key_has_prefix(key, V1_MANIFEST_PREFIX) || strcmp(key, V1_HISTORY_KEY) == 0;
    return salvage->destination->operations->put(salvage->destination, key, value, salvage->error);
}

static bool scan_file(salvage *salvage, uint32_t page_count, bool corrects_pages,
                      karst_error *error) {
    const salvage_desc *desc = salvage->desc;
    salvage->corrects_pages = corrects_pages;
    leaf_scanner scanner = {page_count, read_page, copy_row, salvage, .row.heap = desc->heap};
    bool ok = true;
    for (uint32_t number = 1; ok && number <= page_count; number++)
        ok =
            (leaf_scanner_scan_page(&scanner, number) ||
             (scanner.row.failed && fail_memory(error))) &&
            (number % PAGES_PER_PROGRESS_REPORT != 1 ||
             store_report_progress(desc->path, desc->progress, (double)number / page_count, error));
    buffer_free(&scanner.row);
    return ok;
}

static bool commit_rows(salvage *salvage, karst_error *error) {
    const superblock original = salvage->original;
    const superblock found = sqlite_backend_cast(salvage->destination)->pending;
    if (found.key_count == 0)
        return fail(error, KARST_ERROR_DATA, "nothing in it can be read");
    salvage_result *result = &salvage->result;
    result->format_version = original.format_version      ? (uint32_t)original.format_version
                             : salvage->has_version_1_key ? 1
                                                          : WORLD_FORMAT_VERSION;
    result->missing_key_count = (int64_t)(original.key_count - found.key_count);
    result->has_wrong_totals = original.checksum_total != found.checksum_total;
    return salvage->destination->operations->commit(salvage->destination, result->format_version,
                                                    error);
}

// What looks like a correctable error may be another SQLite program's change, with which alone a
// row is intact. So pages are read both ways, and rows from corrected pages take precedence.
static bool fill_from_pages(store_backend *destination, void *context, karst_error *error) {
    salvage *salvage = context;
    const salvage_desc *desc = salvage->desc;
    salvage->destination = destination;
    salvage->error = error;
    uint32_t page_count;
    if (!world_file_open_raw(desc->path, &salvage->raw, &page_count, error))
        return false;
    bool ok = destination->operations->begin(destination, error) &&
              scan_file(salvage, page_count, false, error) &&
              (!salvage->has_correctable_page || scan_file(salvage, page_count, true, error)) &&
              commit_rows(salvage, error) &&
              desc->complete(desc->context, destination, &salvage->result, error);
    sqlite3_close(salvage->raw);
    return ok;
}

static file_name find_unused_name(const char *path, const char *suffix) {
    file_name name = world_file_resolve(path, suffix);
    for (int number = 2; file_name_is_used(name.text); number++)
        name = world_file_resolve(path, key_format("%s-%d", suffix, number).text);
    return name;
}

// Recovery is about to consume the WAL, which is part of the original.
static bool keep_damaged_wal(const salvage_desc *desc, karst_error *error) {
    FILE *wal = stream_open_read_only(world_file_resolve(desc->path, "-wal").text);
    if (!wal)
        return errno == get_error_number(SYSTEM_ERROR_NOT_FOUND) ||
               fail_system(desc->path, errno, error);
    const file_name kept = find_unused_name(desc->path, ".wal.damaged");
    atomic_file copy;
    bool ok = atomic_file_open(&copy, kept.text, error);
    if (ok) {
        uint8_t bytes[PAGE_BYTES];
        while (!feof(wal) && !ferror(wal))
            fwrite(bytes, 1, fread(bytes, 1, sizeof bytes, wal), copy.file);
        ok = atomic_file_close(
            &copy,
            !ferror(wal) || fail_system(desc->path, get_error_number(SYSTEM_ERROR_IO), error),
            error);
    }
    fclose(wal);
    if (ok)
        desc->report_original(desc->context, kept.text);
    return ok;
}

static bool recover_wal(salvage *salvage, snapshot_log *snapshots, karst_error *error) {
    const salvage_desc *desc = salvage->desc;
    recovery_desc recovery = {desc->heap, snapshots->world_path, desc->path,
                              .snapshots = snapshots};
    karst_error cause;
    if (crash_recovery_run(&recovery, &cause))
        return true;
    if (!ignore_damage(&cause, error))
        return false;
    salvage->result.has_lost_wal = recovery.accepts_loss = true;
    return keep_damaged_wal(desc, error) &&
           (crash_recovery_run(&recovery, &cause) || ignore_damage(&cause, error));
}

static bool replace_original(const salvage_desc *desc, const char *path, const char *new_path,
                             karst_error *error) {
    const file_name kept = find_unused_name(path, ".damaged");
    file_status original;
    if (!file_get_status(path, &original) || !file_rename(path, kept.text))
        return fail_system(kept.text, errno, error);
    file_set_mode(new_path, original.permissions);
    if (!file_rename(new_path, path)) {
        int error_number = errno;
        (void)file_rename(kept.text, path);
        return fail_system(path, error_number, error);
    }
    world_file_remove_wal(path);
    sync_parent_directory(path);
    desc->report_original(desc->context, kept.text);
    return true;
}

bool sqlite_salvage(const salvage_desc *desc, karst_error *error) {
    const file_name path = world_file_resolve(desc->path, "");
    const file_name new_path = find_unused_name(path.text, ".part");
    salvage salvage = {.desc = desc};
    editor_lock lock = {};
    snapshot_log snapshots;
    snapshot_log_init(&snapshots, desc->heap, path.text, desc->path);
    bool ok = snapshot_log_lock(&snapshots, error) &&
              editor_lock_acquire(&lock, desc->path, error) &&
              recover_wal(&salvage, &snapshots, error);
    snapshot_log_close(&snapshots);
    if (ok && (ok = sqlite_backend_create(nullptr, desc->heap, new_path.text, fill_from_pages,
                                          &salvage, error))) {
        ok = desc->verify(desc->context, new_path.text, error) &&
             replace_original(desc, path.text, new_path.text, error);
        remove(new_path.text);
    }
    editor_lock_release(&lock);
    return ok;
}
