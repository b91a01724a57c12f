#include "pack/pack.h"

#include "base/file_name.h"
#include "base/result.h"
#include "pack/loader.h"
#include "platform/path.h"
#include "sandbox/sandbox.h"

#include <lauxlib.h>
#include <stdio.h>
#include <string.h>

#define PACK_FILE "pack.lua"

// Runs the Lua file `name` of the pack, and leaves its result on the stack.
static bool run_file(lua_State *lua, const pack_files *files, const char *name,
                     karst_error *error) {
    if (!files->directory)
        return sandbox_run_built_in(lua, name, error);
    char path[PATH_SIZE];
    const karst_pack_file *in_memory = pack_files_find_in_memory(files, name);
    if (files->memory_files && !in_memory)
        return fail(error, KARST_ERROR_FILE, "%s: no file '%s'", files->directory, name);
    if (!in_memory && !pack_files_locate(files, name, path, error)) {
        error_prefix(error, files->directory);
        return false;
    }
    // Error messages use the path as the user gave it.
    bool has_slash = name_has_extension(files->directory, "/");
    snprintf(path, sizeof path, "%s%s%s", files->directory, has_slash ? "" : "/", name);
    return in_memory ? sandbox_run_text(lua, path, in_memory->bytes, error)
                     : sandbox_run_file(lua, path, error);
}

// `require`. Its second upvalue maps each module's name to its result, or to false while it runs.
static int require_module(lua_State *lua) {
    loader *loader = get_loader(lua);
    const char *name = luaL_checkstring(lua, 1);
    const int results = lua_upvalueindex(2);
    if (lua_getfield(lua, results, name) != LUA_TNIL)
        return lua_toboolean(lua, -1)
                   ? 1
                   : luaL_error(lua, "require: '%s' requires itself, or failed earlier", name);
    lua_pushboolean(lua, false);
    lua_setfield(lua, results, name);
    const char *file = lua_pushfstring(lua, "%s.lua", luaL_gsub(lua, name, ".", "/"));
    if (!(strcmp(name, "karst.models") == 0
              ? sandbox_run_built_in(lua, "models.lua", &loader->cause)
              : run_file(lua, &loader->files, file, &loader->cause)))
        loader_fail(&(fields){.lua = lua, .subject = "require"});
    if (!lua_toboolean(lua, -1))
        lua_pushboolean(lua, true);
    lua_pushvalue(lua, -1);
    lua_setfield(lua, results, name);
    return 1;
}

static int install_functions(lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"block", define_block},   {"material", define_material},
        {"tile", define_tile},     {"tiles", define_tiles},
        {"sheet", define_sheet},   {"sound", define_sound},
        {"sounds", define_sounds}, {"entity", define_entity},
        {"item", define_item},     {"recipe", define_crafting_recipe},
        {"liquid", define_liquid}, {nullptr, nullptr},
    };
    loader *loader = lua_touserdata(lua, 1);
    loader->sheet.progress = lua_limits_get_poller(lua);
    lua_limits_set_progress(lua, loader->progress);
    lua_newtable(lua);
    lua_pushvalue(lua, 1);
    luaL_setfuncs(lua, functions, 1);
    lua_setglobal(lua, "pack");
    lua_pushvalue(lua, 1);
    lua_newtable(lua);
    lua_pushcclosure(lua, require_module, 2);
    lua_setglobal(lua, "require");
    return 0;
}

static bool run_pack_file(lua_State *lua, const pack_files *files, karst_error *error) {
    if (!files->directory)
        return sandbox_run_built_in(lua, PACK_FILE, error) &&
               sandbox_run_built_in(lua, "building.lua", error) &&
               sandbox_run_built_in(lua, "furniture.lua", error) &&
               sandbox_run_built_in(lua, "fixtures.lua", error) &&
               sandbox_run_built_in(lua, "entities.lua", error);
    return run_file(lua, files, PACK_FILE, error);
}

static int read_presets(lua_State *lua) {
    lua_pushvalue(lua, 1);
    lua_pushcclosure(lua, define_presets, 1);
    lua_pushvalue(lua, 2);
    lua_call(lua, 1, 0);
    return 0;
}

bool pack_run_presets(content *content, karst_error *error) {
    loader loader = {.content = content};
    lua_State *lua = sandbox_open(content->heap, error);
    const bool ok = lua && sandbox_run_built_in(lua, "shapes.lua", error) &&
                    sandbox_call_protected(lua, read_presets, &loader, error);
    sandbox_close(lua);
    return ok;
}

static bool load_pack(content *content, karst_pack_source source, karst_progress progress,
                      karst_error *error) {
    if (!pack_add_presets(content, error))
        return false;
    loader loader = {.content = content,
                     .progress = progress,
                     .files = {.heap = content->heap,
                               .directory = source.path,
                               .memory_files = source.files,
                               .memory_file_count = source.files ? source.file_count : 0},
                     .sheet.heap = content->heap};
    lua_State *lua = sandbox_open(content->heap, error);
    bool loaded = lua && sandbox_call_protected(lua, install_functions, &loader, error) &&
                  run_pack_file(lua, &loader.files, error);
    sandbox_close(lua);
    pack_files_close(&loader.files);
    heap_free(loader.sheet.pixels);
    return loaded;
}

bool pack_run_built_in(content *content, karst_error *error) {
    return load_pack(content, (karst_pack_source){}, (karst_progress){}, error);
}

static bool check_reserved_capacity(const char *directory, const char *plural, int before,
                                    int after, int pack_limit, karst_error *error) {
    return after == before || after <= pack_limit ||
           fail(error, KARST_ERROR_LIMIT, "%s: the world would have %d %s, over the limit of %d",
                directory, after, plural, pack_limit);
}

bool pack_add_directory(content *content, const char *path, karst_progress progress,
                        karst_error *error) {
    return pack_add_source(content, (karst_pack_source){.path = path}, progress, error);
}

bool pack_add_source(content *content, karst_pack_source source, karst_progress progress,
                     karst_error *error) {
    const char *path = source.path;
    const struct content old = *content;
    return load_pack(content, source, progress, error) &&
           check_reserved_capacity(path, "blocks", old.block_count, content->block_count,
                                   MAX_PACK_BLOCKS, error) &&
           check_reserved_capacity(path, "materials", old.material_count, content->material_count,
                                   MAX_PACK_MATERIALS, error) &&
           check_reserved_capacity(path, "entity types", (int)old.entity_type_count,
                                   (int)content->entity_type_count, MAX_PACK_ENTITY_TYPES, error) &&
           check_reserved_capacity(path, "tiles", old.tile_count, content->tile_count,
                                   MAX_PACK_TILES, error) &&
           check_reserved_capacity(path, "sounds", old.sound_count, content->sound_count,
                                   MAX_PACK_SOUNDS, error);
}

void pack_free(content *content) {
    for (int index = 0; index < content->tile_count; index++)
        heap_free(content->tiles[index].pixels);
    for (int index = 0; index < content->sound_count; index++)
        if (!content->sounds[index].built_in)
            heap_free(content->sounds[index].wav.bytes);
    content_roll_back(content, (content_mark){});
    buffer_free(&content->allocations);
    hash_table_free(&content->block_names);
    heap_free((void *)content->blocks);
    heap_free((void *)content->entity_types);
    heap_free(content->materials);
    heap_free(content->tiles);
    heap_free(content->sounds);
    item_catalogue_free(&content->items);
    *content = (struct content){.heap = content->heap};
}
