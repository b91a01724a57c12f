#include "script/values.h"

#include "common/block_ids.h"
#include "script/interrupt.h"
#include "shared/lua_limits.h"

#include <math.h>

double check_number_argument(lua_State *lua, int index) {
    double number = luaL_checknumber(lua, index);
    if (!isfinite(number))
        luaL_argerror(lua, index,
                      isnan(number) ? "finite number expected, got NaN"
                                    : "finite number expected, got infinity");
    return number;
}

// Replaces the table { x, y, z } at `index` by its three elements.
static void unpack_point_argument(lua_State *lua, int index) {
    luaL_checkstack(lua, LUA_MINSTACK, nullptr);
    for (int axis = 1; axis <= 3; axis++) {
        luaL_argexpected(lua, lua_rawgeti(lua, index, axis) == LUA_TNUMBER, index,
                         "number or { x, y, z }");
        lua_insert(lua, index + axis);
    }
    lua_remove(lua, index);
}

karst_point check_point_argument(lua_State *lua, int index) {
    if (lua_istable(lua, index))
        unpack_point_argument(lua, index);
    double x = check_number_argument(lua, index), y = check_number_argument(lua, index + 1);
    return (karst_point){x, y, check_number_argument(lua, index + 2)};
}

// Rounds `coordinate` down. Rejects only int32_t overflow; the engine checks the world's bounds.
static int32_t check_cell_coordinate(lua_State *lua, double coordinate) {
    if (fabs(coordinate) >= INT32_MAX)
        luaL_error(lua, "coordinate %f is outside the world", coordinate);
    int32_t truncated = (int32_t)coordinate;
    return truncated - (truncated > coordinate);
}

static karst_cell convert_to_cell(lua_State *lua, karst_point point) {
    return (karst_cell){check_cell_coordinate(lua, point.x), check_cell_coordinate(lua, point.y),
                        check_cell_coordinate(lua, point.z)};
}

static bool read_whole_coordinate(lua_State *lua, int index, int32_t *coordinate) {
    int is_integer;
    const lua_Integer value = lua_tointegerx(lua, index, &is_integer);
    *coordinate = (int32_t)value;
    return is_integer && value > -INT32_MAX && value < INT32_MAX;
}

// Whole numbers, the usual case, need no floating-point checks.
karst_cell check_cell_argument(lua_State *lua, int index) {
    int32_t x, y, z;
    return read_whole_coordinate(lua, index, &x) && read_whole_coordinate(lua, index + 1, &y) &&
                   read_whole_coordinate(lua, index + 2, &z)
               ? (karst_cell){x, y, z}
               : convert_to_cell(lua, check_point_argument(lua, index));
}

karst_box check_box_argument(lua_State *lua, int index) {
    karst_cell first = check_cell_argument(lua, index);
    return (karst_box){first, check_cell_argument(lua, index + 3)};
}

const char *check_name_argument(lua_State *lua, int index) {
    const char *name = get_c_string(lua, index);
    if (!name)
        luaL_typeerror(lua, index, "name");
    return name;
}

bool reclaim_script_ids(lua_State *lua, karst_error *error) {
    if (error->status == KARST_ERROR_LIMIT && karst_world_describe(get_world(lua)).lacks_block_ids)
        lua_gc(lua, LUA_GCCOLLECT);
    return reclaim_ids_after_failure(get_world(lua), error);
}

static karst_block find_block(lua_State *lua, const char *name) {
    karst_block block;
    karst_error error;
    CHECK_WITH_RECLAIM(lua, karst_block_find(get_world(lua), name, &block, &error), &error);
    return block;
}

karst_block check_block_argument(lua_State *lua, int index) {
    return find_block(lua, check_name_argument(lua, index));
}

fields check_fields(lua_State *lua, int index, const char *function_name,
                    const char *const *names) {
    luaL_checktype(lua, index, LUA_TTABLE);
    const fields table = {lua, index, function_name, "", .wording = WORDING_OF_SCRIPTS};
    fields_check_names(&table, names);
    return table;
}

fields check_optional_fields(lua_State *lua, int index, const char *function_name,
                             const char *const *names) {
    if (!lua_istable(lua, index)) {
        lua_newtable(lua);
        index = lua_gettop(lua);
    }
    return check_fields(lua, index, function_name, names);
}

karst_cell field_get_cell(const fields *table, const char *name) {
    return convert_to_cell(table->lua, field_get_point(table, name));
}

karst_block field_get_block(const fields *table, const char *name) {
    return find_block(table->lua, field_get_string(table, name));
}

void add_external_memory(lua_State *lua, ptrdiff_t size) {
    if (get_script(lua)->is_sandboxed)
        lua_limits_charge(lua, size);
    if (size > 0)
        lua_gc(lua, LUA_GCSTEP, (int)(size >> 10) + 1);
}

void define_type(lua_State *lua, const char *name, const luaL_Reg *methods) {
    luaL_newmetatable(lua, name);
    luaL_setfuncs(lua, methods, 0);
    lua_pushvalue(lua, -1);
    lua_setfield(lua, -2, "__index");
    lua_pop(lua, 1);
}

int push_coordinates(lua_State *lua, karst_point point) {
    lua_pushnumber(lua, point.x);
    lua_pushnumber(lua, point.y);
    lua_pushnumber(lua, point.z);
    return 3;
}

// Pops three values into an array, and stores it as field `name` of the table below them.
static void set_triple_field(lua_State *lua, const char *name) {
    lua_createtable(lua, 3, 0);
    lua_insert(lua, -4);
    for (int axis = 3; axis >= 1; axis--)
        lua_rawseti(lua, -1 - axis, axis);
    lua_setfield(lua, -2, name);
}

void set_point_field(lua_State *lua, const char *name, karst_point point) {
    push_coordinates(lua, point);
    set_triple_field(lua, name);
}

void set_cell_field(lua_State *lua, const char *name, karst_cell cell) {
    lua_pushinteger(lua, cell.x);
    lua_pushinteger(lua, cell.y);
    lua_pushinteger(lua, cell.z);
    set_triple_field(lua, name);
}

karst_mirror field_get_mirror(const fields *table) {
    static const char *const axes[] = {"x", "z", nullptr};
    if (!field_is_set(table, "mirror"))
        return KARST_MIRROR_NONE;
    return field_get_choice(table, "mirror", axes, 0) == 0 ? KARST_MIRROR_X : KARST_MIRROR_Z;
}

void set_string_field(lua_State *lua, const char *name, const char *value) {
    lua_pushstring(lua, value);
    lua_setfield(lua, -2, name);
}

void set_integer_field(lua_State *lua, const char *name, int64_t value) {
    lua_pushinteger(lua, value);
    lua_setfield(lua, -2, name);
}

void set_number_field(lua_State *lua, const char *name, double value) {
    lua_pushnumber(lua, value);
    lua_setfield(lua, -2, name);
}
