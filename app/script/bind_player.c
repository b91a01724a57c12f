#include "script/bind_inventory.h"
#include "script/interrupt.h"
#include "script/values.h"
#include "sim/player.h"

// Opens the player lazily, because searching for a new player's spawn point is slow.
player *get_player(lua_State *lua) {
    karst_world *world = get_world(lua);
    script *script = get_script(lua);
    if (script->desc.player)
        return script->desc.player;
    karst_error error;
    if (!script->owned_player) {
        check_result(lua,
                     player_open(&script->owned_player, world, LOCAL_PLAYER_NAME, true, &error),
                     &error);
    }
    return script->owned_player;
}

static int count_item(lua_State *lua) {
    int64_t item_count;
    karst_error error;
    check_result(
        lua, player_count_item(get_player(lua), check_name_argument(lua, 1), &item_count, &error),
        &error);
    lua_pushinteger(lua, item_count);
    return 1;
}

static int get_selected_item(lua_State *lua) {
    lua_pushstring(lua, player_get_selected_name(get_player(lua)));
    return 1;
}

static int get_inventory(lua_State *lua) {
    push_inventory(lua, (inventory_ref){INVENTORY_OF_PLAYER, .player = get_player(lua)});
    return 1;
}

static int get_position(lua_State *lua) {
    return push_coordinates(lua, get_player(lua)->body.feet);
}

static int teleport_player(lua_State *lua) {
    karst_error error;
    player *player = get_player(lua);
    check_result(lua,
                 player_set_position(player, check_point_argument(lua, 1), &error) &&
                     player_save(player, &error),
                 &error);
    if (get_script(lua)->desc.remote)
        execute_remote_command(lua, &(command){COMMAND_TELEPORT, .position = player->body.feet});
    return 0;
}

void bind_player(lua_State *lua) {
    static const luaL_Reg functions[] = {{"count", count_item},
                                         {"selected", get_selected_item},
                                         {"get_inventory", get_inventory},
                                         {"position", get_position},
                                         {"teleport", teleport_player},
                                         {nullptr, nullptr}};
    luaL_setfuncs(lua, functions, 0);
}
