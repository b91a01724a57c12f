// The calling thread's locale. A host or a script may have set a process-wide one with a decimal
// comma, on which serialized numbers must not depend.
#pragma once

typedef struct saved_locale {
    void *handle;
} saved_locale;

// Each switches this thread's locale, and returns the previous one for locale_restore. The second
// makes mbrtowc decode UTF-8.
[[nodiscard]] saved_locale locale_use_c(void);
[[nodiscard]] saved_locale locale_use_utf8(void);
void locale_restore(saved_locale previous);

// As strcmp, but ignores the case of letters.
int compare_ignoring_case(const char *first, const char *second);
