// The Lua object for an entity, and the calls that reach its world.
#pragma once

#include "net/entity_call.h"
#include "script/state.h"

// The name of its metatable.
#define ENTITY_TYPE "entity"

// One entity is always the same object in a state, so it may be a key.
void push_entity(lua_State *lua, karst_entity entity);

// Raises an error unless the value at `index` is an entity object. The entity may be gone.
karst_entity check_entity_argument(lua_State *lua, int index);

// Executes `call` on the script's world or server, and raises its error. It may push one value,
// which keeps the results alive until the next call on the world.
void execute_entity_call(lua_State *lua, entity_call *call);
