// The functions of `game` and of the player object that concern items and crafting.
#include "mods/mod.h"
#include "script/bind_inventory.h"
#include "sim/item_commands.h"

#include <string.h>

static void push_recipe(lua_State *lua, size_t index, const karst_crafting_recipe *recipe) {
    lua_createtable(lua, 0, 6);
    set_integer_field(lua, "id", (int64_t)index + 1);
    set_string_field(lua, "output", recipe->output.item);
    set_integer_field(lua, "count", recipe->output.count);
    set_string_field(lua, "station", *recipe->station ? recipe->station : nullptr);
    set_number_field(lua, "seconds", recipe->seconds);
    lua_createtable(lua, 0, (int)recipe->input_count);
    for (size_t input = 0; input < recipe->input_count; input++)
        set_integer_field(lua, recipe->inputs[input].item, recipe->inputs[input].count);
    lua_setfield(lua, -2, "inputs");
}

static bool has_input(const karst_crafting_recipe *recipe, const char *item) {
    for (size_t index = 0; index < recipe->input_count; index++)
        if (strcmp(recipe->inputs[index].item, item) == 0)
            return true;
    return false;
}

static int list_recipes(lua_State *lua) {
    lua_settop(lua, 1);
    luaL_argexpected(lua, lua_isnil(lua, 1) || lua_istable(lua, 1), 1, "table or nil");
    const fields filter = check_optional_fields(
        lua, 1, "game.get_recipes", (const char *[]){"output", "input", "station", nullptr});
    const char *output = field_get_string_or(&filter, "output", nullptr);
    const char *input = field_get_string_or(&filter, "input", nullptr);
    const char *station = field_get_string_or(&filter, "station", nullptr);
    lua_newtable(lua);
    lua_Integer count = 0;
    const karst_crafting_recipe *recipe;
    for (size_t index = 0; (recipe = karst_crafting_recipe_describe(get_world(lua), index));
         index++)
        if ((!output || strcmp(recipe->output.item, output) == 0) &&
            (!station || strcmp(recipe->station, station) == 0) &&
            (!input || has_input(recipe, input))) {
            push_recipe(lua, index, recipe);
            lua_rawseti(lua, -2, ++count);
        }
    return 1;
}

static size_t check_recipe_argument(lua_State *lua, int index) {
    if (lua_istable(lua, index))
        lua_getfield(lua, index, "id");
    else
        lua_pushvalue(lua, index);
    const lua_Integer id = lua_tointeger(lua, -1);
    luaL_argcheck(lua, id >= 1 && (size_t)id <= karst_crafting_recipe_count(get_world(lua)), index,
                  "expected a recipe from game.get_recipes, or its id");
    lua_pop(lua, 1);
    return (size_t)id - 1;
}

static int craft_recipe(lua_State *lua) {
    lua_settop(lua, 4);
    const item_craft craft = {check_inventory_argument(lua, 1),
                              check_inventory_argument(lua, lua_isnil(lua, 4) ? 1 : 4),
                              check_recipe_argument(lua, 2), .count = luaL_optinteger(lua, 3, 1)};
    int64_t count;
    karst_error error;
    check_result(lua, sim_craft(mods_get_sim(get_mods(lua)), &craft, &count, &error), &error);
    lua_pushinteger(lua, count);
    return 1;
}

static int get_inventory(lua_State *lua) {
    push_inventory(lua,
                   (inventory_ref){INVENTORY_OF_PLAYER, .player = check_player_argument(lua, 1)});
    return 1;
}

static int get_selected(lua_State *lua) {
    const player *player = check_player_argument(lua, 1);
    const inventory_slot held = inventory_get_selected(&player->inventory);
    lua_pushstring(lua, held.item ? player_get_selected_name(player) : nullptr);
    lua_pushinteger(lua, held.count);
    lua_pushinteger(lua, held.wear);
    return 3;
}

static int wear_tool(lua_State *lua) {
    sim_wear_tool(mods_get_sim(get_mods(lua)), check_player_argument(lua, 1));
    return 0;
}

const mod_extension item_extension = {
    .game_functions =
        (const luaL_Reg[]){{"get_recipes", list_recipes}, {"craft", craft_recipe}, {}},
    .player_methods = (const luaL_Reg[]){{"get_inventory", get_inventory},
                                         {"get_selected", get_selected},
                                         {"wear_tool", wear_tool},
                                         {}}};
