#include "common/failure.h"

#include <stdarg.h>
#include <stdio.h>

void describe_failure(karst_error *error, karst_status status, const char *format, ...) {
    if (!error)
        return;
    error->status = status;
    va_list values;
    va_start(values, format);
    vsnprintf(error->message, sizeof error->message, format, values);
    va_end(values);
}
