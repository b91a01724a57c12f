#include "script/format_table.h"

#include <lauxlib.h>

static const char FORMATTER_SOURCE[] =
    "local function format(value, depth)\n"
    "  if type(value) == 'string' then return ('%q'):format(value) end\n"
    "  if type(value) == 'function' then return 'function' end\n"
    "  if type(value) ~= 'table' or getmetatable(value) then return tostring(value) end\n"
    "  if depth > 2 then return '{...}' end\n"
    "  local parts, named = {}, {}\n"
    "  for index, item in ipairs(value) do parts[index] = format(item, depth + 1) end\n"
    "  for key, item in pairs(value) do\n"
    "    if not parts[key] then\n"
    "      named[#named + 1] = tostring(key) .. ' = ' .. format(item, depth + 1)\n"
    "    end\n"
    "  end\n"
    "  table.sort(named)\n"
    "  table.move(named, 1, #named, #parts + 1, parts)\n"
    "  local count = math.min(#parts, 40)\n"
    "  return '{' .. table.concat(parts, ', ', 1, count) .. (count < #parts and ', ...}' or '}')\n"
    "end\n"
    "return format(..., 1)";

void format_table(lua_State *lua, int index) {
    if (!lua_istable(lua, index))
        return;
    if (luaL_loadbuffer(lua, FORMATTER_SOURCE, sizeof FORMATTER_SOURCE - 1, "=console") != LUA_OK)
        lua_error(lua);
    lua_pushvalue(lua, index);
    lua_call(lua, 1, 1);
    lua_replace(lua, index);
}
