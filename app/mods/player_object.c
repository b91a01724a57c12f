// The player object. It holds a name, so it is valid whenever that player is in the game.
#include "common/point_math.h"
#include "mods/state.h"
#include "net/role.h"

#include <string.h>

#define OBJECT_CACHE "player objects"

typedef struct player_object {
    player_id id; // when it was last used
    char name[PLAYER_NAME_SIZE];
} player_object;

void push_player(lua_State *lua, const player *player) {
    if (!player) {
        lua_pushnil(lua);
        return;
    }
    lua_getfield(lua, LUA_REGISTRYINDEX, OBJECT_CACHE);
    if (lua_getfield(lua, -1, player->name) == LUA_TNIL) {
        lua_pop(lua, 1);
        player_object *object = lua_newuserdatauv(lua, sizeof *object, 0);
        object->id = player->id;
        memcpy(object->name, player->name, sizeof object->name);
        luaL_setmetatable(lua, PLAYER_TYPE);
        lua_pushvalue(lua, -1);
        lua_setfield(lua, -3, player->name);
    }
    lua_remove(lua, -2);
}

// Returns nullptr if the player has left.
static player *find_player(lua_State *lua, player_object *object) {
    const sim *sim = mods_get_sim(get_mods(lua));
    player *player = sim_get_player(sim, object->id);
    if (!player || strcmp(player->name, object->name) != 0)
        player = sim_find_player(sim, object->name);
    if (player)
        object->id = player->id;
    return player;
}

player *check_player_argument(lua_State *lua, int index) {
    player_object *object = luaL_checkudata(lua, index, PLAYER_TYPE);
    player *player = find_player(lua, object);
    if (!player)
        luaL_error(lua, "the player '%s' has left", object->name);
    return player;
}

static int get_name(lua_State *lua) {
    const player_object *object = luaL_checkudata(lua, 1, PLAYER_TYPE);
    lua_pushstring(lua, object->name);
    return 1;
}

static int is_valid(lua_State *lua) {
    lua_pushboolean(lua, find_player(lua, luaL_checkudata(lua, 1, PLAYER_TYPE)) != nullptr);
    return 1;
}

static int get_position(lua_State *lua) {
    return push_coordinates(lua, check_player_argument(lua, 1)->body.feet);
}

static int get_look(lua_State *lua) {
    const player *player = check_player_argument(lua, 1);
    return push_coordinates(lua, direction_from_angles(player->yaw, player->pitch));
}

static int get_role(lua_State *lua) {
    const player *player = check_player_argument(lua, 1);
    lua_pushstring(lua, role_get_name(player_is_local(player) ? ROLE_ADMIN : player->role));
    return 1;
}

static int teleport_player(lua_State *lua) {
    player *player = check_player_argument(lua, 1);
    karst_error error;
    check_result(lua, player_set_position(player, check_point_argument(lua, 2), &error), &error);
    return 0;
}

static int list_players(lua_State *lua) {
    const sim *sim = mods_get_sim(get_mods(lua));
    lua_Integer count = 0;
    lua_newtable(lua);
    for (const player *player = nullptr; (player = sim_get_next_player(sim, player));) {
        push_player(lua, player);
        lua_rawseti(lua, -2, ++count);
    }
    return 1;
}

static int get_named_player(lua_State *lua) {
    push_player(lua, sim_find_player(mods_get_sim(get_mods(lua)), check_name_argument(lua, 1)));
    return 1;
}

static void create_object_cache(lua_State *lua) {
    lua_newtable(lua);
    lua_newtable(lua);
    lua_pushliteral(lua, "v");
    lua_setfield(lua, -2, "__mode");
    lua_setmetatable(lua, -2);
    lua_setfield(lua, LUA_REGISTRYINDEX, OBJECT_CACHE);
}

const mod_extension player_extension = {
    .game_functions =
        (const luaL_Reg[]){{"get_players", list_players}, {"get_player", get_named_player}, {}},
    .player_methods = (const luaL_Reg[]){{"get_name", get_name},
                                         {"is_valid", is_valid},
                                         {"get_position", get_position},
                                         {"get_look", get_look},
                                         {"get_role", get_role},
                                         {"teleport", teleport_player},
                                         {}},
    .install = create_object_cache};
