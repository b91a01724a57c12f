#include "mods/manifest.h"

#include "common/failure.h"
#include "shared/lua_fields.h"
#include "shared/lua_limits.h"

#include <lauxlib.h>
#include <string.h>

constexpr double MANIFEST_SECONDS = 1;

bool mod_name_parse(const char *text, mod_name *name, karst_error *error) {
    const size_t length =
        strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.");
    if (length == 0 || length > MAX_MOD_NAME_LENGTH || text[length] || *text == '.')
        return failure(
            error, KARST_ERROR_DATA,
            "'%s' is not a mod's name, which has 1 to %d letters, digits, '_', '-' or '.'", text,
            MAX_MOD_NAME_LENGTH);
    memcpy(name->text, text, length + 1);
    return true;
}

typedef struct manifest_request {
    const mod_source *source;
    mod_manifest *manifest;
} manifest_request;

// Pops a value that came from `field`.
static mod_name pop_name(const fields *table, const char *field) {
    const char *text = get_c_string(table->lua, -1);
    mod_name name;
    karst_error error;
    if (!text)
        field_fail_on_value(table, field, "a mod's name");
    if (!mod_name_parse(text, &name, &error))
        field_fail(table, field, "%s", error.message);
    lua_pop(table->lua, 1);
    return name;
}

static void read_dependencies(const fields *table, const char *field, bool is_optional,
                              mod_manifest *manifest) {
    if (!field_is_set(table, field))
        return;
    if (field_push(table, field) != LUA_TTABLE)
        field_fail_expected(table, field, "an array of names");
    for (lua_Integer index = 1; lua_rawgeti(table->lua, -1, index) != LUA_TNIL; index++) {
        if (manifest->dependency_count == MAX_MOD_DEPENDENCIES)
            field_fail(table, field, "a mod has at most %d dependencies", MAX_MOD_DEPENDENCIES);
        manifest->dependencies[manifest->dependency_count++] =
            (mod_dependency){pop_name(table, field), is_optional};
    }
}

static int run_manifest(lua_State *lua) {
    static const char *const names[] = {"name", "description", "depends", "optional_depends",
                                        nullptr};
    const manifest_request *request = lua_touserdata(lua, 1);
    const char *subject = lua_pushfstring(lua, "%s/" MOD_MANIFEST_FILE, request->source->path.text);
    mod_source_load_file(lua, request->source, MOD_MANIFEST_FILE);
    lua_call(lua, 0, 1);
    if (!lua_istable(lua, -1))
        return luaL_error(lua, "%s: it must return a table", subject);
    const fields table = {lua, lua_gettop(lua), subject, "", .wording = WORDING_OF_PACKS};
    fields_check_names(&table, names);
    if (field_push(&table, "name") != LUA_TNIL)
        request->manifest->name = pop_name(&table, "name");
    read_dependencies(&table, "depends", false, request->manifest);
    read_dependencies(&table, "optional_depends", true, request->manifest);
    return 0;
}

static bool read_manifest_file(manifest_request request, karst_error *error) {
    lua_State *lua =
        lua_limits_open(&(lua_limits_desc){.mebibytes = 4, .instructions_per_check = 64});
    if (!lua)
        return failure(error, KARST_ERROR_MEMORY, "no memory to read a mod's manifest");
    lua_limits_set_time(lua, MANIFEST_SECONDS);
    lua_limits_resume(lua);
    lua_pushcfunction(lua, run_manifest);
    lua_pushlightuserdata(lua, &request);
    const bool ok = lua_limits_call(lua, 1, 0, error);
    lua_limits_close(lua);
    return ok;
}

bool mod_manifest_read(mod_manifest *manifest, const mod_source *source, karst_error *error) {
    *manifest = (mod_manifest){};
    if (mod_source_has_file(source, MOD_MANIFEST_FILE) &&
        !read_manifest_file((manifest_request){source, manifest}, error))
        return false;
    file_path directory = source->path;
    if (*get_base_name(directory.text) == '.' &&
        !canonicalize_path(source->path.text, directory.text))
        directory = source->path;
    karst_error cause;
    return *manifest->name.text ||
           mod_name_parse(get_base_name(directory.text), &manifest->name, &cause) ||
           failure(error, cause.status,
                   "%s; rename the directory, or set `name` in its " MOD_MANIFEST_FILE,
                   cause.message);
}
