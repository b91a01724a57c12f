// Inventories, and the definitions of items.
#include "script/bind_inventory.h"

#include "script/interrupt.h"
#include "script/values.h"
#include "sim/item_commands.h"

#include <stdlib.h>
#include <string.h>

#define INVENTORY_TYPE "inventory"
#define LISTING_TYPE "item listing"

// It names its player, whose pointer would dangle once they leave.
typedef struct inventory_object {
    inventory_ref ref;
    char player_name[PLAYER_NAME_SIZE];
} inventory_object;

void push_inventory(lua_State *lua, inventory_ref ref) {
    inventory_object *object = lua_newuserdatauv(lua, sizeof *object, 0);
    *object = (inventory_object){.ref = ref};
    if (ref.owner == INVENTORY_OF_PLAYER)
        memcpy(object->player_name, ref.player->name, sizeof object->player_name);
    luaL_setmetatable(lua, INVENTORY_TYPE);
}

inventory_ref check_inventory_argument(lua_State *lua, int index) {
    const inventory_object *object = luaL_checkudata(lua, index, INVENTORY_TYPE);
    inventory_ref ref = object->ref;
    if (ref.owner != INVENTORY_OF_PLAYER)
        return ref;
    const script *script = get_script(lua);
    ref.player = script->is_sandboxed ? sim_find_player(script->desc.sim, object->player_name)
                                      : get_player(lua);
    if (!ref.player)
        luaL_error(lua, "the player '%s' has left", object->player_name);
    return ref;
}

// A guest has a copy, and the server would overwrite or charge for a change of it.
static inventory_ref check_writable_inventory(lua_State *lua, int index) {
    const script_desc *desc = &get_script(lua)->desc;
    if (desc->remote || (desc->sim && sim_is_replica(desc->sim)))
        luaL_error(lua, "a guest's script cannot change an inventory");
    return check_inventory_argument(lua, index);
}

static int64_t check_count_argument(lua_State *lua, int index, int64_t fallback) {
    const lua_Integer count = luaL_optinteger(lua, index, fallback);
    luaL_argcheck(lua, count >= 0, index, "the count is negative");
    return count;
}

static int push_count(lua_State *lua, int64_t count) {
    lua_pushinteger(lua, count);
    return 1;
}

// ---- Methods ----

static int count_items(lua_State *lua) {
    const inventory_ref ref = check_inventory_argument(lua, 1);
    const char *item = check_name_argument(lua, 2);
    int64_t count;
    karst_error error;
    check_result(lua, items_count(get_world(lua), &ref, item, &count, &error), &error);
    return push_count(lua, count);
}

static int add_items(lua_State *lua) {
    const inventory_ref ref = check_writable_inventory(lua, 1);
    const char *item = check_name_argument(lua, 2);
    const int64_t wear = check_count_argument(lua, 4, 0);
    luaL_argcheck(lua, strlen(item) < ITEM_NAME_SIZE, 2, "the name is too long");
    luaL_argcheck(lua, wear <= INT32_MAX, 4, "the wear is too large");
    item_stack stack = {.count = check_count_argument(lua, 3, 1), .wear = (int32_t)wear};
    memcpy(stack.name, item, strlen(item) + 1);
    int64_t count;
    karst_error error;
    check_result(lua, items_add(get_world(lua), &ref, &stack, &count, &error), &error);
    return push_count(lua, count);
}

static int remove_items(lua_State *lua) {
    const inventory_ref ref = check_writable_inventory(lua, 1);
    const char *item = check_name_argument(lua, 2);
    int64_t count = check_count_argument(lua, 3, 1);
    karst_error error;
    check_result(lua, items_remove(get_world(lua), &ref, item, count, &count, &error), &error);
    return push_count(lua, count);
}

static int move_items(lua_State *lua) {
    const item_transfer transfer = {check_writable_inventory(lua, 1),
                                    check_inventory_argument(lua, 2), check_name_argument(lua, 3),
                                    .count = check_count_argument(lua, 4, INT64_MAX)};
    int64_t count;
    karst_error error;
    check_result(lua, items_transfer(get_world(lua), &transfer, &count, &error), &error);
    return push_count(lua, count);
}

static int free_listing(lua_State *lua) {
    item_listing *listing = luaL_checkudata(lua, 1, LISTING_TYPE);
    free(listing->stacks);
    *listing = (item_listing){};
    return 0;
}

// Lists the inventory that is the first argument into a value that is closed with the call.
static const item_listing *push_listing(lua_State *lua) {
    const inventory_ref ref = check_inventory_argument(lua, 1);
    item_listing *listing = lua_newuserdatauv(lua, sizeof *listing, 0);
    *listing = (item_listing){};
    luaL_setmetatable(lua, LISTING_TYPE);
    lua_toclose(lua, -1);
    karst_error error;
    check_result(lua, items_list(get_world(lua), &ref, listing, &error), &error);
    return listing;
}

static int list_stacks(lua_State *lua) {
    const item_listing *listing = push_listing(lua);
    lua_createtable(lua, (int)listing->count, 0);
    for (size_t index = 0; index < listing->count; index++) {
        const item_stack *stack = &listing->stacks[index];
        lua_createtable(lua, 0, 3);
        set_string_field(lua, "item", stack->name);
        set_integer_field(lua, "count", stack->count);
        set_integer_field(lua, "wear", stack->wear);
        lua_rawseti(lua, -2, (lua_Integer)index + 1);
    }
    return 1;
}

static int get_slot_limit(lua_State *lua) {
    const int slot_limit = push_listing(lua)->slot_limit;
    return slot_limit ? push_count(lua, slot_limit) : 0;
}

// ---- Functions of `world` ----

static int world_get_inventory(lua_State *lua) {
    inventory_ref ref = {INVENTORY_OF_BLOCK, .cell = check_cell_argument(lua, 1)};
    const char *list = luaL_optstring(lua, 4, "");
    karst_contents contents;
    karst_error error;
    check_result(lua, karst_get(get_world(lua), ref.cell, &contents, &error), &error);
    const karst_inventory_info *info = block_find_inventory(get_world(lua), contents.block, list);
    if (!info) {
        lua_pushnil(lua);
        return 1;
    }
    snprintf(ref.list, sizeof ref.list, "%s", info->name);
    push_inventory(lua, ref);
    return 1;
}

static void set_tool_field(lua_State *lua, const karst_tool_info *tool) {
    lua_createtable(lua, 0, 5);
    set_string_field(lua, "type", tool->type);
    set_integer_field(lua, "level", tool->level);
    set_number_field(lua, "speed", tool->speed);
    set_integer_field(lua, "durability", tool->durability);
    set_number_field(lua, "damage", tool->damage);
    lua_setfield(lua, -2, "tool");
}

static int world_describe_item(lua_State *lua) {
    karst_world *world = get_world(lua);
    item_id item;
    karst_error error;
    check_result(lua, item_find(world, check_name_argument(lua, 1), &item, &error), &error);
    char title[ITEM_NAME_SIZE];
    item_format_title(world, item, title);
    lua_newtable(lua);
    set_string_field(lua, "name", item_get_name(world, item));
    set_string_field(lua, "title", title);
    set_integer_field(lua, "stack_size", item_get_stack_size(world, item));
    lua_pushboolean(lua, item_get_block(item) != KARST_AIR);
    lua_setfield(lua, -2, "is_block");
    if (item_get_tool(world, item))
        set_tool_field(lua, item_get_tool(world, item));
    return 1;
}

void bind_inventories(lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"get_inventory", world_get_inventory}, {"describe_item", world_describe_item}, {}};
    static const luaL_Reg methods[] = {{"count", count_items},
                                       {"add", add_items},
                                       {"remove", remove_items},
                                       {"move_to", move_items},
                                       {"list", list_stacks},
                                       {"get_slot_limit", get_slot_limit},
                                       {}};
    luaL_setfuncs(lua, functions, 0);
    define_type(lua, INVENTORY_TYPE, methods);
    define_type(lua, LISTING_TYPE, (const luaL_Reg[]){{"__close", free_listing}, {}});
}
