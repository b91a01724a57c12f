#include "store/errors.h"

#include "store/keys.h"

#include <stdio.h>
#include <string.h>

bool fail_system(const char *path, int error_number, karst_error *error) {
    return fail(error, KARST_ERROR_FILE, "%s: %s", path, strerror(error_number));
}

bool fail_damaged(const char *path, const char *detail, karst_error *error) {
    return fail(error, KARST_ERROR_DATA, "%s: the world is damaged: %s (see karst check --help)",
                path, detail);
}

bool fail_unreadable(const char *path, const char *key, karst_error *error) {
    char detail[sizeof(key_description) + sizeof "cannot read "];
    snprintf(detail, sizeof detail, "cannot read %s", key_describe(key).text);
    return fail_damaged(path, detail, error);
}

bool fail_newer(const char *path, uint32_t version, karst_error *error) {
    return fail(error, KARST_ERROR_FILE,
                "%s: made by a newer Karst: its format is version %u, and this one reads up to %d",
                path, version, WORLD_FORMAT_VERSION);
}

bool fail_contested(const char *path, karst_error *error) {
    return fail(error, KARST_ERROR_FILE, "%s: another program is already editing this world", path);
}

bool fail_read_only(const char *path, karst_error *error) {
    return fail(error, KARST_ERROR_FILE, "%s: the world is read-only", path);
}

bool ignore_damage(const karst_error *cause, karst_error *error) {
    return cause->status == KARST_ERROR_DATA || fail_with(error, cause);
}

bool store_report_progress(const char *path, karst_progress progress, double fraction,
                           karst_error *error) {
    return !progress.report || progress.report(progress.context, fraction) ||
           fail(error, KARST_ERROR_CANCELLED, "%s: cancelled", path);
}
