// Opens a world with the packs of its mods. A world records their names, and never their code.
#pragma once

#include "mods/mod_list.h"

#define DEFAULT_GAME "sandbox"

// The zero value selects the mods that the world has recorded.
typedef struct mod_options {
    const char *const *paths; // as for mod_list_add_requested; the world records them
    size_t path_count;
    const char *game;         // a built-in mod that a new world gets, or nullptr
    const char *removed_name; // a mod that the world no longer records, or nullptr
    bool ignores_record;      // only `paths` apply, and the world does not record them
} mod_options;

// As karst_world_open. On success, `list` holds the mods to run, and the caller frees it.
[[nodiscard]] bool open_world_with_mods(karst_world **world, mod_list *list,
                                        const karst_world_desc *desc, const mod_options *options,
                                        karst_error *error);
