// The failures of a store. Each names the world at `path` and returns false.
#pragma once

#include "base/result.h"

bool fail_system(const char *path, int error_number, karst_error *error);
bool fail_damaged(const char *path, const char *detail, karst_error *error);
bool fail_unreadable(const char *path, const char *key, karst_error *error);
bool fail_newer(const char *path, uint32_t version, karst_error *error);
bool fail_contested(const char *path, karst_error *error);
bool fail_read_only(const char *path, karst_error *error);

// For work that continues past damage: true if `cause` is KARST_ERROR_DATA. Any other failure is
// copied to `error`.
bool ignore_damage(const karst_error *cause, karst_error *error);

// Fails if `progress` cancels the work.
bool store_report_progress(const char *path, karst_progress progress, double fraction,
                           karst_error *error);
