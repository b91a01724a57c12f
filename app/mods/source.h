// The files of one mod, in a directory or built into the program from content/mods.
#pragma once

#include "common/directories.h"
#include "karst.h"

#include <lua.h>

#define MOD_CODE_FILE "mod.lua"
#define MOD_PACK_FILE "pack.lua"
#define MOD_MANIFEST_FILE "manifest.lua"

typedef struct mod_source {
    file_path path; // with no trailing slash; the name of a built-in mod
    bool is_built_in;
} mod_source;

bool mod_source_has_file(const mod_source *source, const char *name);

// Whether it has any of the three files above.
bool mod_source_is_mod(const mod_source *source);

// Compiles the file `name` and pushes its function, or raises an error. `lua` has limits.
void mod_source_load_file(lua_State *lua, const mod_source *source, const char *name);

// Hashes that change when a file does.
typedef struct mod_stamps {
    uint64_t code; // of the Lua files that are not `data`
    uint64_t data; // of the manifest, the pack and its media
} mod_stamps;

mod_stamps mod_source_compute_stamps(const mod_source *source);

// Free `pack->files`.
[[nodiscard]] bool mod_source_get_pack(const mod_source *source, karst_pack_source *pack,
                                       karst_error *error);
