// Lua bindings for the player's waypoints.
#include "script/values.h"
#include "sim/player.h"

static int list_waypoints(lua_State *lua) {
    const waypoint_list *list = &get_player(lua)->waypoints;
    lua_createtable(lua, list->count, 0);
    for (int index = 0; index < list->count; index++) {
        lua_newtable(lua);
        lua_pushstring(lua, list->items[index].name);
        lua_setfield(lua, -2, "name");
        set_point_field(lua, "at", list->items[index].position);
        lua_rawseti(lua, -2, index + 1);
    }
    return 1;
}

static int set_waypoint(lua_State *lua) {
    player *player = get_player(lua);
    waypoint_list *list = &player->waypoints;
    const char *name = check_name_argument(lua, 1);
    const int index = waypoints_find(list, name);
    waypoint changed = index < list->count ? list->items[index] : (waypoint){};
    changed.position = check_point_argument(lua, 2);
    karst_error error;
    check_result(lua, waypoint_set_name(&changed, name, &error), &error);
    if (get_script(lua)->desc.remote)
        execute_remote_command(
            lua, &(command){COMMAND_SET_WAYPOINT, .waypoint = {(uint8_t)index, changed}});
    else
        check_result(lua,
                     waypoints_set(list, index, &changed, &error) && player_save(player, &error),
                     &error);
    return 0;
}

static int remove_waypoint(lua_State *lua) {
    player *player = get_player(lua);
    const int index = waypoints_find(&player->waypoints, check_name_argument(lua, 1));
    const bool exists = index < player->waypoints.count;
    karst_error error;
    if (exists && get_script(lua)->desc.remote)
        execute_remote_command(
            lua, &(command){COMMAND_REMOVE_WAYPOINT, .waypoint = {.index = (uint8_t)index}});
    else if (exists)
        check_result(
            lua, waypoints_remove(&player->waypoints, index, &error) && player_save(player, &error),
            &error);
    lua_pushboolean(lua, exists);
    return 1;
}

void bind_waypoints(lua_State *lua) {
    static const luaL_Reg functions[] = {{"list_waypoints", list_waypoints},
                                         {"set_waypoint", set_waypoint},
                                         {"remove_waypoint", remove_waypoint},
                                         {nullptr, nullptr}};
    luaL_setfuncs(lua, functions, 0);
}
