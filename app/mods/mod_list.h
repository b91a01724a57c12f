// Finds mods and their dependencies, and puts them in order.
#pragma once

#include "mods/manifest.h"
#include "shared/array.h"

enum { MAX_MODS = 256 };

typedef struct mod_entry {
    mod_source source;
    mod_manifest manifest;
    bool is_requested; // by the user, rather than by the world or another mod
    karst_error error; // unless it is KARST_OK, the reason why the mod cannot run
} mod_entry;

// The zero value is empty.
typedef struct mod_list {
    ARRAY(mod_entry) entries;
    karst_error pack_error; // why the world still has the earlier version of their packs
} mod_list;

// Adds the mod in the directory `path`, or else the built-in or installed mod of that name.
[[nodiscard]] bool mod_list_add_requested(mod_list *list, const char *path, karst_error *error);

// Adds the built-in or installed mod `name`, unless `list` has it. A missing one gets an `error`.
[[nodiscard]] bool mod_list_add_named(mod_list *list, const mod_name *name, karst_error *error);

// Adds the required dependencies, and sorts each mod after those that it depends on. It fails if a
// requested mod cannot run.
[[nodiscard]] bool mod_list_resolve(mod_list *list, karst_error *error);

mod_entry *mod_list_find(const mod_list *list, const char *name); // nullptr if it is absent

void mod_list_free(mod_list *list); // leaves it empty
