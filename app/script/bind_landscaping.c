// Lua bindings for paths, stamps and vegetation.
#include "script/interrupt.h"
#include "script/values.h"

#include <math.h>

enum { MAX_SPECIES = 63 };

// The engine reads 0 as the default, so a script may not give it.
static double field_get_positive(const fields *table, const char *name) {
    const double value = field_get_number_or(table, name, 0);
    if (value <= 0 && field_is_set(table, name))
        field_fail_expected(table, name, "more than 0");
    return value;
}

static uint32_t field_get_seed(const fields *table) {
    if (!field_is_set(table, "seed"))
        return 0;
    field_push(table, "seed");
    return (uint32_t)field_pop_integer(table, "seed", 0, INT32_MAX);
}

static void check_edit(lua_State *lua, bool succeeded, const karst_error *error) {
    if (!succeeded)
        interrupt_check(lua);
    check_result(lua, succeeded, error);
}

static size_t read_points(const fields *table, karst_point points[KARST_MAX_PATH_POINTS]) {
    lua_State *lua = table->lua;
    if (field_push(table, "points") != LUA_TTABLE)
        field_fail_expected(table, "points", "a list of points");
    const size_t count = lua_rawlen(lua, -1);
    if (count > KARST_MAX_PATH_POINTS)
        field_fail(table, "points", "a path has at most %d points", KARST_MAX_PATH_POINTS);
    // Each point is read as a field of this table, so that an error names it.
    lua_newtable(lua);
    fields named = *table;
    named.index = lua_gettop(lua);
    for (size_t index = 0; index < count; index++) {
        const char *name = lua_pushfstring(lua, "points[%d]", (int)index + 1);
        lua_rawgeti(lua, named.index - 1, (lua_Integer)index + 1);
        lua_setfield(lua, named.index, name);
        points[index] = field_get_point(&named, name);
        lua_settop(lua, named.index);
    }
    return count;
}

static int world_lay_path(lua_State *lua) {
    static const char *const names[] = {"kind",  "points",   "width", "height", "material",
                                        "block", "railings", "piers", nullptr};
    static const char *const kinds[] = {"road", "bridge", "tunnel", "river", nullptr};
    const fields table = check_fields(lua, 1, "world.lay_path", names);
    karst_point points[KARST_MAX_PATH_POINTS];
    karst_path_desc path = {(karst_path_kind)field_get_choice(&table, "kind", kinds, 0),
                            .points = points};
    path.point_count = read_points(&table, points);
    path.width = field_get_positive(&table, "width");
    path.height = field_get_positive(&table, "height");
    path.material = field_get_string_or(&table, "material", nullptr);
    path.omit_railings = !field_get_boolean(&table, "railings", true);
    path.omit_piers = !field_get_boolean(&table, "piers", true);
    if (field_is_set(&table, "block") && path.kind != KARST_PATH_BRIDGE)
        luaL_error(lua, "%s: only a bridge has a 'block'", table.subject);
    if (field_is_set(&table, "block"))
        path.block = field_get_block(&table, "block");
    karst_error error;
    bool ok;
    CALL_WITH_FETCH(ok, get_script(lua)->desc.remote, karst_lay_path(get_world(lua), &path, &error),
                    &error);
    check_edit(lua, ok, &error);
    return 0;
}

static int world_stamp(lua_State *lua) {
    static const char *const names[] = {"shape",    "file",     "at",   "size",     "height",
                                        "rotation", "subtract", "seed", "material", nullptr};
    static const char *const shapes[] = {"hill", "mountain", "crater", "mesa", "dunes", nullptr};
    const fields table = check_fields(lua, 1, "world.stamp", names);
    karst_stamp_desc stamp = {.shape =
                                  (karst_stamp_shape)field_get_choice(&table, "shape", shapes, 0)};
    stamp.at = field_get_point(&table, "at");
    stamp.size = field_get_number(&table, "size");
    stamp.height = field_get_positive(&table, "height");
    stamp.rotation = field_get_number_or(&table, "rotation", 0);
    stamp.subtract = field_get_boolean(&table, "subtract", false);
    stamp.seed = field_get_seed(&table);
    stamp.material = field_get_string_or(&table, "material", nullptr);
    const char *file = field_get_string_or(&table, "file", nullptr);
    if (file && get_script(lua)->is_sandboxed)
        luaL_error(lua, "%s: a mod cannot read a 'file'", table.subject);
    if (file && field_is_set(&table, "shape"))
        luaL_error(lua, "%s: give 'shape' or 'file', not both", table.subject);
    karst_error error;
    const int max_side = (int)fmin(fmax(stamp.size, 1), KARST_MAX_STAMP_SIZE);
    bool ok = !file || karst_height_map_load(get_world(lua), file, max_side, &stamp.map, &error);
    if (ok)
        CALL_WITH_FETCH(ok, get_script(lua)->desc.remote,
                        karst_stamp(get_world(lua), &stamp, &error), &error);
    karst_height_map_free(stamp.map);
    check_edit(lua, ok, &error);
    return 0;
}

static int world_plant(lua_State *lua) {
    static const char *const names[] = {"at",      "radius", "species",     "density",
                                        "spacing", "seed",   "any_surface", nullptr};
    const char *species[MAX_SPECIES + 1] = {};
    for (size_t index = 0; index < MAX_SPECIES; index++)
        species[index] = karst_species_get_name(index);
    const fields table = check_fields(lua, 1, "world.plant", names);
    karst_planting_desc planting = {.at = field_get_point(&table, "at")};
    planting.radius = field_get_number(&table, "radius");
    planting.species = (size_t)field_get_choice(&table, "species", species, 0);
    planting.density = field_get_positive(&table, "density");
    planting.spacing = field_get_positive(&table, "spacing");
    planting.seed = field_get_seed(&table);
    planting.any_surface = field_get_boolean(&table, "any_surface", false);
    size_t count;
    karst_error error;
    bool ok;
    CALL_WITH_FETCH(ok, get_script(lua)->desc.remote,
                    karst_plant(get_world(lua), &planting, &count, &error), &error);
    check_edit(lua, ok, &error);
    lua_pushinteger(lua, (lua_Integer)count);
    return 1;
}

static int world_remove_vegetation(lua_State *lua) {
    static const char *const names[] = {"at", "radius", nullptr};
    const fields table = check_fields(lua, 1, "world.remove_vegetation", names);
    const karst_point at = field_get_point(&table, "at");
    const double radius = field_get_number(&table, "radius");
    size_t count;
    karst_error error;
    bool ok;
    CALL_WITH_FETCH(ok, get_script(lua)->desc.remote,
                    karst_remove_vegetation(get_world(lua), at, radius, &count, &error), &error);
    check_edit(lua, ok, &error);
    lua_pushinteger(lua, (lua_Integer)count);
    return 1;
}

void bind_landscaping(lua_State *lua) {
    static const luaL_Reg functions[] = {{"lay_path", world_lay_path},
                                         {"stamp", world_stamp},
                                         {"plant", world_plant},
                                         {"remove_vegetation", world_remove_vegetation},
                                         {nullptr, nullptr}};
    luaL_setfuncs(lua, functions, 0);
}
