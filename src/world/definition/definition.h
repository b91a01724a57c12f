// What defines a world: its seed, content, block table and recipe. The fields are constant once it
// is open, so any thread may read them; only the list of block definitions grows.
#pragma once

#include "karst.h"
#include "terrain/terrain.h"
#include "world/storage/storage.h"

typedef struct world_definition {
    int64_t seed;
    simd_level simd;
    content content;
    block_table *blocks;
    karst_material_info materials[MAX_MATERIALS];
    recipe *recipe;
    karst_generator host_terrain;   // `name` is set if the host generates the terrain
    const karst_pack_source *packs; // set before it opens, and applied before `desc->pack`
    size_t pack_count;
    blob new_pack; // until definition_finalize: the content, if the store's differs
} world_definition;

// Compiles the definition that `desc` describes, and creates `storage` with it.
[[nodiscard]] bool definition_create(world_definition *definition, const world_memory *memory,
                                     world_storage *storage, const karst_world_desc *desc,
                                     karst_error *error);

// Reads the definition from `storage`, and applies the packs of `desc` over it.
[[nodiscard]] bool definition_open(world_definition *definition, const world_memory *memory,
                                   const world_storage *storage, const karst_world_desc *desc,
                                   karst_error *error);

// Appends to `output` the encoding that karst_definition_encode returns.
[[nodiscard]] bool definition_export(const world_definition *definition,
                                     const world_storage *storage, bool is_compact, buffer *output,
                                     karst_error *error);

// Call it once the whole world has loaded. If opening changed the packs, it saves them: now if
// `immediately` is set, and otherwise with the first other change.
[[nodiscard]] bool definition_finalize(world_definition *definition, world_storage *storage,
                                       bool immediately, karst_error *error);

// As karst_block_define.
[[nodiscard]] bool definition_add_block(world_definition *definition, world_storage *storage,
                                        const karst_block_definition *added, karst_block *block,
                                        karst_error *error);

// The same for a block of another world, whose name is new and whose tiles are this world's.
[[nodiscard]] bool definition_copy_block(world_definition *definition, world_storage *storage,
                                         const block_def *added, karst_error *error);

// The same for the untrusted output of pack_encode_block.
[[nodiscard]] bool definition_add_encoded_block(world_definition *definition,
                                                world_storage *storage, karst_bytes encoded,
                                                karst_error *error);

void definition_close(world_definition *definition);
