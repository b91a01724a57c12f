// The state shared by the functions of the `pack` table while pack.lua runs.
#pragma once

#include "pack/fields.h"
#include "pack/pack_files.h"
#include "pack/sheet.h"
#include "sandbox/sandbox.h"

#include <lauxlib.h>

// Owns every heap allocation, because a Lua error unwinds past C code.
typedef struct loader {
    content *content;
    pack_files files;
    sheet sheet;
    karst_progress progress;
    karst_error cause; // of the last failure
} loader;

static inline loader *get_loader(lua_State *lua) {
    return lua_touserdata(lua, lua_upvalueindex(1));
}

// The built-in pack only adds missing names, so it never overrides what a world has stored.
static inline bool loader_replaces_existing(const loader *loader) {
    return loader->files.directory;
}

// Raises the loader's `cause`, which names its own field.
static inline void loader_fail(const fields *fields) {
    const karst_error *cause = &get_loader(fields->lua)->cause;
    sandbox_check_memory(fields->lua, cause);
    luaL_error(fields->lua, "%s: %s", fields->subject, cause->message);
}

// Unless `succeeded`, raises the loader's `cause` as an error in the field `name`.
static inline void loader_check(const fields *fields, const char *name, bool succeeded) {
    if (succeeded)
        return;
    const karst_error *cause = &get_loader(fields->lua)->cause;
    sandbox_check_memory(fields->lua, cause);
    sandbox_check_limits(fields->lua);
    field_fail(fields, name, "%s", cause->message);
}

// Defines the tile `name` from the PNG `file`.
[[nodiscard]] bool loader_add_tile(loader *loader, const char *file, const char *name,
                                   karst_error *error);

// Defines a tile from the PNG `file`, which is the value of `field`. Pushes and returns its name,
// which ends in `suffix`.
const char *loader_push_file_tile(const fields *fields, const char *field, const char *file,
                                  const char *suffix);

// Returns the tile that `text`, the value of `field`, names or loads.
uint16_t loader_resolve_tile(const fields *fields, const char *field, const char *text);

// Returns the value of `field`, which must be valid as the name of a definition.
const char *loader_read_name(const fields *call, const char *field);

// Applies the fields of ITEM_PROPERTY_FIELDS, "inventories" and "falls" in `call` over `inherited`,
// which may be null. `block` is the block being defined, or nullptr for a material.
#define ITEM_PROPERTY_FIELDS "hardness", "tool", "tool_level", "drops"
const karst_item_properties *loader_read_properties(const fields *call, const block_def *block,
                                                    const karst_item_properties *inherited);

// Makes `block`, which has its name, a liquid with the fields of `call`.
void loader_read_liquid(const fields *call, block_def *block);

// Takes the table that content/shapes.lua returns.
int define_presets(lua_State *lua);

// pack.block, pack.material, and so on.
int define_block(lua_State *lua);
int define_liquid(lua_State *lua);
int define_material(lua_State *lua);
int define_entity(lua_State *lua);
int define_item(lua_State *lua);
int define_crafting_recipe(lua_State *lua);
int define_tile(lua_State *lua);
int define_tiles(lua_State *lua);
int define_sheet(lua_State *lua);
int define_sound(lua_State *lua);
int define_sounds(lua_State *lua);
