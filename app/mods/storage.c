// The values that a mod saves, for itself and for each player. Each is a record of CBOR.
#include "mods/state.h"
#include "script/value_codec.h"

#include <string.h>

enum {
    MAX_KEY_LENGTH = 64,
    MAX_GROWTH_MEBIBYTES = 64, // since the mod started
    RECORD_OVERHEAD = 256,
};

record_key mod_make_record_key(const mod *mod, const char *group, const char *name) {
    record_key key;
    snprintf(key.text, sizeof key.text, "mods/%s/%.7s/%.64s", mod_get_name(mod), group, name);
    return key;
}

static karst_bytes load_record(lua_State *lua, const record_key *key) {
    const void *data;
    size_t size;
    karst_error error;
    check_result(lua, karst_record_load(get_world(lua), key->text, &data, &size, &error), &error);
    return (karst_bytes){data, data ? size : 0};
}

static ptrdiff_t get_cost(karst_bytes bytes) {
    return bytes.size ? (ptrdiff_t)bytes.size + RECORD_OVERHEAD : 0;
}

static void store_value(lua_State *lua, const record_key *key, int index) {
    mod *mod = get_mod(lua);
    karst_world *world = get_world(lua);
    uint8_t buffer[MAX_MOD_VALUE_SIZE];
    const karst_bytes bytes = encode_lua_value(lua, index, "data", buffer, sizeof buffer);
    const ptrdiff_t growth =
        mod->storage_growth + get_cost(bytes) - get_cost(load_record(lua, key));
    if (growth > MAX_GROWTH_MEBIBYTES << 20)
        luaL_error(lua, "the mod's storage has grown by more than %d MiB", MAX_GROWTH_MEBIBYTES);
    mods_save_clock(mod->mods);
    karst_error error;
    check_result(lua,
                 bytes.size ? karst_record_put(world, key->text, bytes.data, bytes.size, &error)
                            : karst_record_delete(world, key->text, &error),
                 &error);
    mod->storage_growth = growth;
}

static record_key check_key_argument(lua_State *lua) {
    const char *name = check_name_argument(lua, 1);
    if (strlen(name) > MAX_KEY_LENGTH)
        luaL_argerror(lua, 1, lua_pushfstring(lua, "a key has at most %d bytes", MAX_KEY_LENGTH));
    return mod_make_record_key(get_mod(lua), "storage", name);
}

static int get_storage(lua_State *lua) {
    const record_key key = check_key_argument(lua);
    push_decoded_value(lua, load_record(lua, &key));
    return 1;
}

static int set_storage(lua_State *lua) {
    const record_key key = check_key_argument(lua);
    luaL_checkany(lua, 2);
    store_value(lua, &key, 2);
    return 0;
}

static record_key check_player_key(lua_State *lua) {
    return mod_make_record_key(get_mod(lua), "players", check_player_argument(lua, 1)->name);
}

static int get_player_data(lua_State *lua) {
    const record_key key = check_player_key(lua);
    push_decoded_value(lua, load_record(lua, &key));
    if (lua_isnil(lua, -1))
        lua_newtable(lua);
    return 1;
}

static int set_player_data(lua_State *lua) {
    const record_key key = check_player_key(lua);
    luaL_argexpected(lua, lua_istable(lua, 2) || lua_isnil(lua, 2), 2, "table or nil");
    store_value(lua, &key, 2);
    return 0;
}

const mod_extension storage_extension = {
    .game_functions =
        (const luaL_Reg[]){{"get_storage", get_storage}, {"set_storage", set_storage}, {}},
    .player_methods =
        (const luaL_Reg[]){{"get_data", get_player_data}, {"set_data", set_player_data}, {}}};
