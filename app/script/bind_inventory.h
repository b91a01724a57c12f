// The Lua object for an inventory.
#pragma once

#include "script/state.h"
#include "sim/item_transfer.h"

void push_inventory(lua_State *lua, inventory_ref ref);

// Raises an error unless the value at `index` is an inventory whose player, if any, has not left.
inventory_ref check_inventory_argument(lua_State *lua, int index);
