#include "platform/library.h"

#include <dlfcn.h>
#include <stdio.h>

void *library_load(const char *name, int version) {
    char file_name[64];
    snprintf(file_name, sizeof file_name, "lib%s.so.%d", name, version);
    return dlopen(file_name, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
}

library_function *library_find_function(void *library, const char *name) {
    const union {
        void *symbol;
        library_function *function;
    } found = {dlsym(library, name)};
    return found.function;
}
