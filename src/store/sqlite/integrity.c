#include "store/sqlite/integrity.h"

#include "store/errors.h"

#include <stdio.h>

typedef struct verifier {
    connection *connection;
    const verify_desc *desc;
    buffer row;
    superblock found;
    bool has_bad_row;
} verifier;

static void report_fault(const verifier *verifier, const char *subject, const char *finding) {
    char line[sizeof(key_description) + 128];
    snprintf(line, sizeof line, "%s: %s", subject, finding);
    verifier->desc->report_fault(verifier->desc->context, line);
}

static karst_status examine_value(const verifier *verifier, const char *key, blob value) {
    const verify_desc *desc = verifier->desc;
    return desc->examine && strcmp(key, SUPERBLOCK_KEY) != 0
               ? desc->examine(desc->context, key, value)
               : KARST_OK;
}

static bool verify_key(verifier *verifier, const char *key, karst_error *error) {
    const bool is_counted = strcmp(key, SUPERBLOCK_KEY) != 0;
    int intact_count = 0;
    karst_status status = KARST_OK;
    for (int table = 0; table < row_count_copies(key); table++) {
        blob value;
        karst_error cause;
        if (!rows_read_copy(verifier->connection, (enum table)table, key, &verifier->row, &value,
                            &cause) &&
            !ignore_damage(&cause, error))
            return false;
        if (value.bytes && is_counted)
            verifier->found.checksum_total += row_get_checksum(verifier->row.bytes);
        if (value.bytes && intact_count++ == 0)
            status = examine_value(verifier, key, value);
    }
    if (intact_count == 0)
        status = examine_value(verifier, key, (blob){});
    if (status == KARST_ERROR_MEMORY)
        return fail_memory(error);
    verifier->found.key_count += is_counted;
    if (status != KARST_OK || intact_count < row_count_copies(key)) {
        verifier->has_bad_row = true;
        report_fault(verifier, key_describe(key).text,
                     status == KARST_OK && intact_count ? "one of two copies is damaged or missing"
                                                        : "damaged or missing");
    }
    return true;
}

static bool verify_rows(verifier *verifier, karst_error *error) {
    const connection_desc *connection = connection_get_desc(verifier->connection);
    buffer keys = {.heap = connection->heap};
    karst_error cause;
    verifier->has_bad_row = !connection_list(verifier->connection, "", &keys, &cause);
    bool ok = !verifier->has_bad_row || ignore_damage(&cause, error);
    if (ok && verifier->has_bad_row)
        report_fault(verifier, "the index of keys", "damaged");
    FOR_KEYS (key, keys)
        ok = ok && verify_key(verifier, key, error) &&
             store_report_progress(connection->name, verifier->desc->progress,
                                   (double)(key - (const char *)keys.bytes) / (double)keys.size,
                                   error);
    buffer_free(&keys);
    return ok;
}

// Finds a row that was added, removed, or reverted to an older value with a valid checksum.
static bool verify_totals(const verifier *verifier, karst_error *error) {
    superblock stored;
    karst_error cause;
    if (!superblock_read(verifier->connection, &stored, &cause)) {
        if (!ignore_damage(&cause, error))
            return false;
        report_fault(verifier, "the superblock", "damaged or missing");
    } else if (stored.key_count != verifier->found.key_count) {
        report_fault(verifier, "the number of rows", "not what was stored");
    } else if (stored.checksum_total != verifier->found.checksum_total) {
        report_fault(verifier, "the total of the checksums", "wrong, so a value is not the latest");
    }
    return true;
}

static bool verify_pages(const verifier *verifier, karst_error *error) {
    karst_error cause;
    if (!connection_check_integrity(verifier->connection, verifier->desc->progress, &cause)) {
        if (!ignore_damage(&cause, error))
            return false;
        report_fault(verifier, "the file's pages", "they are inconsistent");
    }
    const checksum_vfs *vfs = connection_get_vfs(verifier->connection);
    for (int index = 0; index < vfs->error_count; index++)
        report_fault(verifier, key_with_number("page ", vfs->errors[index].number).text,
                     vfs->errors[index].state == PAGE_CORRECTED ? "a correctable error"
                                                                : "it fails its checksum");
    return true;
}

bool integrity_verify(connection *connection, const verify_desc *desc, karst_error *error) {
    verifier verifier = {connection, desc, .row.heap = connection_get_desc(connection)->heap};
    bool ok = verify_rows(&verifier, error) &&
              (verifier.has_bad_row || verify_totals(&verifier, error)) &&
              verify_pages(&verifier, error);
    buffer_free(&verifier.row);
    return ok;
}

static void record_fault(void *status, const char *) { *(karst_status *)status = KARST_ERROR_DATA; }

karst_status integrity_probe(connection_desc desc, karst_error *error) {
    karst_status status = KARST_OK;
    connection *connection = nullptr;
    karst_error cause;
    if (!connection_open(&connection, desc, &cause) ||
        !integrity_verify(connection, &(verify_desc){record_fault, .context = &status}, &cause)) {
        status = cause.status;
        (void)fail_with(error, &cause);
    }
    connection_close(connection);
    return status;
}
