#include "shared/error.h"

#include <stdarg.h>
#include <stdio.h>

void error_set(karst_error *error, karst_status status, const char *format, ...) {
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->status = status;
    for (char *letter = error->message; *letter; letter++)
        if ((unsigned char)*letter < ' ')
            *letter = ' ';
}
