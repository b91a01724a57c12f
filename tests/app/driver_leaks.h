// Disables LeakSanitizer in tests that use OpenGL.
#pragma once

// Mesa leaks at exit, from a driver that is by then unloaded, so no suppression can name it.
const char *__asan_default_options(void);
const char *__asan_default_options(void) { // NOLINT(misc-definitions-in-headers)
    return "detect_leaks=0";
}
