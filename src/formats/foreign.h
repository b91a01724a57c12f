// Translates between the blocks of Minecraft and Luanti and Karst's, by content/foreign*.lua.
#pragma once

#include "formats/model.h"
#include "grid/block_name.h"
#include "grid/block_table.h"

#include <lua.h>

enum { ARCHETYPE_COUNT = 15 };

// Initialise as {.content = content}. The Lua table is loaded on first use.
typedef struct translator {
    const content *content;
    bool is_from_luanti; // for an export: no name is that of a Minecraft mod
    lua_State *lua;
    const karst_shape_desc *archetype_shapes[ARCHETYPE_COUNT];
} translator;

void translator_close(translator *translator);

typedef struct translated_cell {
    karst_block block; // air for plain water
    uint8_t water;
} translated_cell;

// Translates `entry` into `cell`, and adds its block to `blocks` if it is new.
[[nodiscard]] bool foreign_import(translator *translator, block_table *blocks, model_naming naming,
                                  const model_entry *entry, translated_cell *cell,
                                  karst_error *error);

static inline bool has_minecraft_namespace(const block_variant *variant) {
    return strncmp(variant->text, "minecraft:", strlen("minecraft:")) == 0;
}

// Writes the Minecraft `name` of a cell. For a cell with only water, `kind` is the water block.
// `connections` is the mask of the faces on which a fence, pane or wall connects. Its top face is
// set if a block is above a wall.
[[nodiscard]] bool foreign_export(translator *translator, const block_variant *kind, int water,
                                  unsigned connections, char name[LONG_NAME_SIZE],
                                  karst_error *error);

// Writes the Luanti `name` and `param2` of a cell.
[[nodiscard]] bool foreign_export_node(translator *translator, const block_variant *kind, int water,
                                       char name[LONG_NAME_SIZE], uint8_t *param2,
                                       karst_error *error);

// Returns the mask of the faces that the imported states of `variant` give as connected.
unsigned foreign_read_connections(const block_variant *variant);
