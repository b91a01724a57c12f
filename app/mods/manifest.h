// A mod's name and dependencies, from its optional manifest.lua.
#pragma once

#include "mods/source.h"

enum { MAX_MOD_NAME_LENGTH = 32, MAX_MOD_DEPENDENCIES = 32 };

typedef struct mod_name {
    char text[MAX_MOD_NAME_LENGTH + 1];
} mod_name;

typedef struct mod_dependency {
    mod_name name;
    bool is_optional;
} mod_dependency;

typedef struct mod_manifest {
    mod_name name;
    mod_dependency dependencies[MAX_MOD_DEPENDENCIES];
    size_t dependency_count;
} mod_manifest;

// A valid name is also safe as a file name, and as part of a record's key.
[[nodiscard]] bool mod_name_parse(const char *text, mod_name *name, karst_error *error);

[[nodiscard]] bool mod_manifest_read(mod_manifest *manifest, const mod_source *source,
                                     karst_error *error);
