#include "base/result.h"

void error_prefix(karst_error *error, const char *subject) {
    if (!error)
        return;
    karst_error cause = *error;
    error_set(error, cause.status, "%s: %s", subject, cause.message);
}
