// Every Lua function that scripts, mods and packs have is annotated and documented.
#include "app/mod_fixture.h"
#include "mods/state.h"

#include <ctype.h>
#include <glob.h>

typedef struct reference {
    char annotations[1 << 17], manual[1 << 18];
    int checked_count, missing_count;
} reference;

static void append_files(char *text, size_t capacity, const char *pattern) {
    glob_t paths;
    assert_int_equal(glob(pattern, 0, nullptr, &paths), 0);
    for (size_t index = 0; index < paths.gl_pathc; index++) {
        FILE *file = fopen(paths.gl_pathv[index], "r");
        assert_non_null(file);
        const size_t length = strlen(text);
        assert_true(fread(text + length, 1, capacity - length - 1, file) > 0 && feof(file));
        fclose(file);
    }
    globfree(&paths);
}

static bool contains_name(const char *text, const char *prefix, const char *name) {
    char expected[128];
    const size_t length = (size_t)snprintf(expected, sizeof expected, "%s%s", prefix, name);
    for (; (text = strstr(text, expected)); text++)
        if (!isalnum((unsigned char)text[length]) && text[length] != '_')
            return true;
    return false;
}

// `owner` ends with its separator. The manual may omit the type of a method.
static void check_function(reference *reference, const char *owner, const char *name) {
    char prefix[64];
    snprintf(prefix, sizeof prefix, "function %s", owner);
    const bool is_annotated = contains_name(reference->annotations, prefix, name);
    const bool is_documented = strchr(owner, ':') ? contains_name(reference->manual, ":", name) ||
                                                        contains_name(reference->manual, "`", name)
                                                  : contains_name(reference->manual, owner, name);
    if (!is_annotated)
        print_error("%s%s is not in content/annotations\n", owner, name);
    if (!is_documented)
        print_error("%s%s is not in docs\n", owner, name);
    reference->checked_count++;
    reference->missing_count += !is_annotated + !is_documented;
}

// Pops a table of functions, or nil.
static void check_table(reference *reference, lua_State *lua, const char *name, char separator) {
    char owner[48];
    snprintf(owner, sizeof owner, "%s%c", name, separator);
    const int table = lua_gettop(lua);
    for (lua_pushnil(lua); lua_istable(lua, table) && lua_next(lua, table); lua_pop(lua, 1))
        if (lua_isfunction(lua, -1))
            check_function(reference, owner, lua_tostring(lua, -2));
    lua_settop(lua, table - 1);
}

static void check_globals(reference *reference, lua_State *lua) {
    static const char *const names[] = {"game", "world", "player"};
    for (size_t index = 0; index < sizeof names / sizeof *names; index++) {
        lua_getglobal(lua, names[index]);
        check_table(reference, lua, names[index], '.');
    }
}

static void check_types(reference *reference, lua_State *lua) {
    const int key = lua_gettop(lua) + 1, metatable = key + 1;
    for (lua_pushnil(lua); lua_next(lua, LUA_REGISTRYINDEX); lua_settop(lua, key))
        if (lua_istable(lua, metatable) && lua_getfield(lua, metatable, "__name") == LUA_TSTRING) {
            const char *name = lua_tostring(lua, -1);
            lua_getfield(lua, metatable, "__index");
            check_table(reference, lua, name, ':');
        }
}

// A pack can report only through an error.
static void check_pack(reference *reference, temp_dir *directory) {
    temp_dir_write_text(directory, "pack.lua",
                        "local names = '@' for name in pairs(pack) do names = names .. ' ' .. name "
                        "end error(names)");
    karst_world *world;
    karst_error error;
    assert_false(karst_world_open(
        &world, &(karst_world_desc){.mode = KARST_OPEN_IN_MEMORY, .pack = directory->path},
        &error));
    char *names = strrchr(error.message, '@');
    assert_non_null(names);
    for (const char *name = strtok(names + 1, " "); name; name = strtok(nullptr, " "))
        check_function(reference, "pack.", name);
}

static void test_every_function_is_annotated_and_documented(void **state) {
    static reference reference;
    append_files(reference.annotations, sizeof reference.annotations,
                 KARST_ROOT "/content/annotations/*.lua");
    append_files(reference.manual, sizeof reference.manual, KARST_ROOT "/docs/modding/*.md");
    append_files(reference.manual, sizeof reference.manual, KARST_ROOT "/docs/scripting.md");
    append_files(reference.manual, sizeof reference.manual, KARST_ROOT "/docs/packs.md");
    mod_fixture *fixture = mod_fixture_start(state, nullptr, "");
    check_globals(&reference, fixture->mods->items->script.lua);
    check_types(&reference, fixture->mods->items->script.lua);
    script *script;
    assert_ok(script_open(&script, &(script_desc){.world = fixture->world}, &error));
    check_globals(&reference, script->lua);
    script_close(script);
    check_pack(&reference, fixture->directory);
    assert_true(reference.checked_count > 100);
    assert_int_equal(reference.missing_count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {mod_test(test_every_function_is_annotated_and_documented)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
