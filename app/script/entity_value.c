#include "script/entity_value.h"

#include "remote/remote.h"
#include "script/interrupt.h"
#include "script/values.h"

// A table with weak values, from ids to objects.
static const char OBJECTS_KEY[] = "entity objects";

void push_entity(lua_State *lua, karst_entity entity) {
    if (!luaL_getsubtable(lua, LUA_REGISTRYINDEX, OBJECTS_KEY)) {
        lua_createtable(lua, 0, 1);
        lua_pushliteral(lua, "v");
        lua_setfield(lua, -2, "__mode");
        lua_setmetatable(lua, -2);
    }
    if (lua_rawgeti(lua, -1, (lua_Integer)entity) == LUA_TNIL) {
        lua_pop(lua, 1);
        *(karst_entity *)lua_newuserdatauv(lua, sizeof entity, 0) = entity;
        luaL_setmetatable(lua, ENTITY_TYPE);
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, -3, (lua_Integer)entity);
    }
    lua_remove(lua, -2);
}

karst_entity check_entity_argument(lua_State *lua, int index) {
    return *(const karst_entity *)luaL_checkudata(lua, index, ENTITY_TYPE);
}

static int free_buffer(lua_State *lua) {
    byte_buffer_free(lua_touserdata(lua, 1));
    return 0;
}

// Pushes a buffer that the collector frees.
static byte_buffer *push_buffer(lua_State *lua) {
    byte_buffer *buffer = lua_newuserdatauv(lua, sizeof *buffer, 0);
    *buffer = (byte_buffer){};
    if (luaL_newmetatable(lua, "byte buffer")) {
        lua_pushcfunction(lua, free_buffer);
        lua_setfield(lua, -2, "__gc");
    }
    lua_setmetatable(lua, -2);
    return buffer;
}

static void send_entity_call(lua_State *lua, remote *remote, entity_call *call) {
    byte_buffer *reply = push_buffer(lua), argument = {};
    wire_code_entity_call(&(wire){.output = &argument}, call);
    karst_error error = {KARST_ERROR_MEMORY, "out of memory"};
    const bool ok =
        !argument.failed && remote_request(remote, ENTITY_REQUEST_NAME,
                                           byte_buffer_get_bytes(&argument), reply, &error);
    byte_buffer_free(&argument);
    check_result(lua, ok, &error);
    wire wire = {.reader = bytes_make_reader(reply->bytes, reply->size)};
    wire_code_entity_call(&wire, call);
    if (wire.reader.failed)
        luaL_error(lua, "the server's reply about an entity is malformed");
}

void execute_entity_call(lua_State *lua, entity_call *call) {
    karst_world *world = get_world(lua);
    karst_error error;
    const script_desc *desc = &get_script(lua)->desc;
    if (desc->remote || desc->guest)
        send_entity_call(lua, desc->remote ? desc->remote : desc->guest, call);
    else
        check_result(lua, entity_call_execute(world, call, &error), &error);
}
