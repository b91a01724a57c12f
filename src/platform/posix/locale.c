#include "platform/locale.h"

#include <locale.h>
#include <strings.h>

saved_locale locale_use_c(void) {
    return (saved_locale){uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0))};
}

saved_locale locale_use_utf8(void) {
    return (saved_locale){uselocale(newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0))};
}

// If newlocale failed, the thread's locale is still `previous`.
void locale_restore(saved_locale previous) {
    locale_t temporary = uselocale(previous.handle);
    if (temporary != previous.handle)
        freelocale(temporary);
}

int compare_ignoring_case(const char *first, const char *second) {
    return strcasecmp(first, second);
}
