// Lua bindings for cell metadata.
#include "script/interrupt.h"
#include "script/value_codec.h"
#include "script/values.h"

#include <string.h>

static int world_set_metadata(lua_State *lua) {
    const karst_cell cell = check_cell_argument(lua, 1);
    luaL_argexpected(lua, lua_istable(lua, 4) || lua_isnil(lua, 4), 4, "table or nil");
    uint8_t bytes[KARST_MAX_METADATA_BYTES];
    const karst_bytes metadata = encode_lua_value(lua, 4, "metadata", bytes, sizeof bytes);
    karst_error error;
    CHECK_WITH_FETCH(lua, karst_set_metadata(get_world(lua), cell, metadata, &error), &error);
    return 0;
}

static int world_get_metadata(lua_State *lua) {
    karst_bytes metadata;
    karst_error error;
    CHECK_WITH_FETCH(
        lua, karst_get_metadata(get_world(lua), check_cell_argument(lua, 1), &metadata, &error),
        &error);
    uint8_t bytes[KARST_MAX_METADATA_BYTES]; // since decoding may raise an error
    if (metadata.size)
        memcpy(bytes, metadata.data, metadata.size);
    karst_bytes_free(metadata);
    push_decoded_value(lua, (karst_bytes){bytes, metadata.size});
    return 1;
}

void bind_metadata(lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"get_metadata", world_get_metadata},
        {"set_metadata", world_set_metadata},
        {nullptr, nullptr},
    };
    luaL_setfuncs(lua, functions, 0);
}
