// Carries the definitions of blocks and materials between worlds, as a stored pack.
#pragma once

#include "base/blob.h"
#include "grid/block_table.h"

// Sets `stored` to a pack of `material_count` `materials`, in that order, and of the definitions
// of `block_count` `blocks`. It has only the tiles that they use. Any thread may call it.
[[nodiscard]] bool definitions_extract(const block_table *table, const karst_block *blocks,
                                       size_t block_count, const uint16_t *materials,
                                       size_t material_count, blob *stored, karst_error *error);

// The world that receives the definitions of the pack `source`.
typedef struct definition_target {
    block_table *blocks;
    // Adds a copy of `def`, whose tiles are the world's and whose name is unused.
    bool (*define)(void *context, const block_def *def, karst_error *error);
    void *context;
    buffer *notes; // receives a zero-terminated line for each addition or replacement
} definition_target;

// Defines the blocks of `source` that `target` lacks. Sets each element of `names` to the name that
// the corresponding block has in `target`, which differs if another model has taken its own.
[[nodiscard]] bool definitions_add_blocks(content *source, const definition_target *target,
                                          char (*names)[NAME_SIZE], karst_error *error);

// Finds or adds the variant whose text is `stored` in `source`. `names` is as set above.
[[nodiscard]] bool definitions_restore_variant(const content *source, char (*names)[NAME_SIZE],
                                               block_table *blocks, const char *stored,
                                               karst_block *block, karst_error *error);

// Returns the material of `target` with the name of `material`, or else the nearest in colour.
karst_material definitions_find_material(const content *source, karst_material material,
                                         const definition_target *target);
