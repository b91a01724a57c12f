// Runs the Lua of packs and recipes in a sandbox.
#pragma once

#include "base/blob.h"
#include "grid/content.h"
#include "karst.h"

// Each adds to `content`, initialised as {heap}. After a failure only pack_free may be called.
[[nodiscard]] bool pack_add_stored(content *content, blob stored,
                                   karst_error *error); // call it first
[[nodiscard]] bool pack_add_built_in(content *content,
                                     karst_error *error); // adds only missing names
[[nodiscard]] bool pack_add_directory(content *content, const char *path, karst_progress progress,
                                      karst_error *error); // replaces by name
[[nodiscard]] bool pack_add_source(content *content, karst_pack_source source,
                                   karst_progress progress, karst_error *error); // likewise

// Loads `content->presets`, unless it has them. The functions above do this themselves.
[[nodiscard]] bool pack_add_presets(content *content, karst_error *error);

// These run the Lua in content/, where pack_add_built_in and pack_add_presets read its snapshot.
[[nodiscard]] bool pack_run_built_in(content *content, karst_error *error);
[[nodiscard]] bool pack_run_presets(content *content, karst_error *error);

// Succeeds without a change if `content` has the same definition. A failure changes nothing.
[[nodiscard]] bool pack_add_host_block(content *content, const karst_block_definition *definition,
                                       karst_error *error);

// Adds `block`, whose name must be new, with a copy of its shape. A failure changes nothing.
[[nodiscard]] bool pack_add_block_copy(content *content, block_def block, karst_error *error);

// The same for the untrusted output of pack_encode_block.
[[nodiscard]] bool pack_add_encoded_block(content *content, karst_bytes encoded,
                                          karst_error *error);

// How far packs and hosts may fill each table. The rest is reserved for the built-in content of
// later versions, which raise these limits by at least what they add.
enum {
    MAX_PACK_BLOCKS = 3840,
    MAX_PACK_MATERIALS = 224,
    MAX_PACK_TILES = 1856,
    MAX_PACK_ENTITY_TYPES = 960,
    MAX_PACK_SOUNDS = 1792,
};

// Whether `stored` is the serialised built-in pack, so that pack_add_built_in adds nothing to
// store.
bool pack_is_snapshot(blob stored);

void pack_free(content *content);

// Serialises `content`, including tiles and sounds. Equal content gives equal bytes.
[[nodiscard]] bool pack_serialise(const content *content, blob *stored, karst_error *error);

// Appends the stored form of `block`.
void pack_encode_block(buffer *output, const block_def *block);

// Compiles the preset `terrain`, or that file if it ends in .lua, to the stored recipe format.
// The result depends on `seed` only if the recipe has a `view`.
[[nodiscard]] bool pack_compile_recipe(const content *content, const char *terrain, int64_t seed,
                                       karst_progress progress, blob *stored, karst_error *error);
[[nodiscard]] bool pack_compile_recipe_as(const content *content, const char *terrain,
                                          const char *name, blob *stored, karst_error *error);

// Compiles the recipe at `path` in content/, which is not a preset.
[[nodiscard]] bool pack_compile_built_in_recipe(const content *content, const char *path,
                                                blob *stored, karst_error *error);
