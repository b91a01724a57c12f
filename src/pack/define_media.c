// pack.tile, pack.tiles, pack.sheet, pack.sound and pack.sounds.
#include "base/progress.h"
#include "pack/loader.h"
#include "pack/wav.h"
#include "sandbox/sandbox.h"

#include <ctype.h>
#include <lauxlib.h>
#include <stdio.h>
#include <string.h>

enum { MAX_PNG_SIZE = 64 << 20, MAX_SOUNDS_SIZE = 64 << 20 };

static bool copy_name(char copy[NAME_SIZE], const char *name, karst_error *error) {
    int length = snprintf(copy, NAME_SIZE, "%s", name);
    return (length > 0 && length < NAME_SIZE) ||
           fail(error, KARST_ERROR_DATA, "a name has 1 to %d bytes, unlike '%s'", NAME_SIZE - 1,
                name);
}

// ---- Tiles ----------------------------------------------------------------------------------

static bool read_sheet(loader *loader, const char *file, karst_error *error) {
    if (!pack_files_read(&loader->files, file, MAX_PNG_SIZE, error))
        return false;
    if (sheet_decode(&loader->sheet, loader->files.last_read, error))
        return true;
    error_prefix(error, file);
    return false;
}

static bool should_define_tile(const loader *loader, const char *name) {
    return loader_replaces_existing(loader) || content_find_tile(loader->content, name) < 0;
}

static bool add_cell(loader *loader, const char *name, int size, int column, int row,
                     karst_error *error) {
    tile_def tile = {0};
    return copy_name(tile.name, name, error) &&
           sheet_copy_cell(&loader->sheet, size, column, row, &tile, error) &&
           content_put_tile(loader->content, tile, error);
}

bool loader_add_tile(loader *loader, const char *file, const char *name, karst_error *error) {
    if (!should_define_tile(loader, name))
        return true;
    if (!read_sheet(loader, file, error))
        return false;
    int size = loader->sheet.width;
    if (size != loader->sheet.height || size < MIN_TILE_SIZE || size > MAX_TILE_SIZE)
        return fail(error, KARST_ERROR_DATA,
                    "'%s' is %d by %d pixels; a tile is a square of %d to %d", file, size,
                    loader->sheet.height, MIN_TILE_SIZE, MAX_TILE_SIZE);
    return add_cell(loader, name, size, 0, 0, error);
}

static bool add_tile(void *loader, const char *file, const char *name, karst_error *error) {
    return loader_add_tile(loader, file, name, error);
}

// The list of names is on top of the stack.
static void add_cells(loader *loader, const fields *call, int size) {
    lua_State *lua = call->lua;
    int columns = loader->sheet.width / size, cells = columns * (loader->sheet.height / size);
    size_t count = lua_rawlen(lua, -1);
    if (count == 0 || count > (size_t)cells)
        field_fail(call, "names", "expected a list of 1 to %d names, got %zu", cells, count);
    for (int cell = 0; cell < (int)count; cell++) {
        int type = lua_rawgeti(lua, -1, cell + 1);
        if (type != LUA_TSTRING && lua_toboolean(lua, -1))
            field_fail_on_value(call, "names", "a name or false");
        const char *name = lua_tostring(lua, -1);
        if (name && should_define_tile(loader, name))
            loader_check(
                call, "names",
                add_cell(loader, name, size, cell % columns, cell / columns, &loader->cause));
        lua_pop(lua, 1);
        sandbox_check_limits(lua);
    }
}

int define_sheet(lua_State *lua) {
    loader *loader = get_loader(lua);
    fields call =
        fields_open_argument(lua, "sheet", (const char *[]){"file", "size", "names", nullptr});
    field_push(&call, "size");
    int size = field_pop_integer(&call, "size", MIN_TILE_SIZE, MAX_TILE_SIZE);
    loader_check(&call, "file",
                 read_sheet(loader, field_get_string(&call, "file"), &loader->cause));
    if (loader->sheet.width % size || loader->sheet.height % size)
        field_fail(&call, "size", "a sheet of %d by %d pixels is no whole number of %d-pixel cells",
                   loader->sheet.width, loader->sheet.height, size);
    if (field_push(&call, "names") != LUA_TTABLE)
        field_fail_on_value(&call, "names", "a list of names");
    add_cells(loader, &call, size);
    return 0;
}

// ---- Sounds ---------------------------------------------------------------------------------

static size_t sum_other_sound_sizes(const content *content, const char *name) {
    size_t size = 0;
    for (int index = 0; index < content->sound_count; index++)
        if (!content->sounds[index].built_in && strcmp(content->sounds[index].name, name) != 0)
            size += content->sounds[index].wav.size;
    return size;
}

static bool add_sound(void *context, const char *file, const char *name, karst_error *error) {
    loader *loader = context;
    if (!loader_replaces_existing(loader) && content_find_sound(loader->content, name))
        return true;
    sound_def sound = {.built_in = !loader->files.directory};
    if (!copy_name(sound.name, name, error) ||
        !pack_files_read(&loader->files, file, MAX_SOUND_SIZE, error))
        return false;
    sound.wav = loader->files.last_read;
    if (!wav_check(sound.wav, error)) {
        error_prefix(error, file);
        return false;
    }
    if (!sound.built_in &&
        sum_other_sound_sizes(loader->content, name) + sound.wav.size > MAX_SOUNDS_SIZE)
        return fail(error, KARST_ERROR_LIMIT, "a world holds at most %d MiB of sounds",
                    MAX_SOUNDS_SIZE >> 20);
    loader->files.last_read = (blob){0};
    return content_put_sound(loader->content, sound, error);
}

// ---- One file, or a directory of them -------------------------------------------------------

static int define_file(lua_State *lua, const char *kind, file_visitor *add) {
    loader *loader = get_loader(lua);
    fields call = fields_open_argument(lua, kind, (const char *[]){"name", "file", nullptr});
    char name[NAME_SIZE];
    loader_check(&call, "name", copy_name(name, field_get_string(&call, "name"), &loader->cause));
    loader_check(&call, "file", add(loader, field_get_string(&call, "file"), name, &loader->cause));
    sandbox_check_limits(lua);
    return 0;
}

typedef struct media_kind {
    const char *function_name, *extension;
    file_visitor *add;
    bool (*exists)(const content *content, const char *name);
} media_kind;

typedef struct directory_reader {
    lua_State *lua;
    const media_kind *kind;
} directory_reader;

// Stone.png defines `Stone`, and also replaces `stone`.
static bool add_directory_entry(void *context, const char *file, const char *stem,
                                karst_error *error) {
    const directory_reader *reader = context;
    loader *loader = get_loader(reader->lua);
    char lower_case[NAME_SIZE];
    if (!progress_update(progress_make_range(lua_limits_get_poller(reader->lua)), 0, 1, error) ||
        !reader->kind->add(loader, file, stem, error) || !copy_name(lower_case, stem, error))
        return false;
    for (char *character = lower_case; *character; character++)
        *character = (char)tolower((unsigned char)*character);
    return strcmp(lower_case, stem) == 0 || !reader->kind->exists(loader->content, lower_case) ||
           reader->kind->add(loader, file, lower_case, error);
}

static int define_directory(lua_State *lua, const media_kind *kind) {
    loader *loader = get_loader(lua);
    fields call =
        fields_open_argument(lua, kind->function_name, (const char *[]){"folder", nullptr});
    loader_check(&call, "folder",
                 pack_files_visit(&loader->files, field_get_string(&call, "folder"),
                                  kind->extension, add_directory_entry,
                                  &(directory_reader){lua, kind}, &loader->cause));
    sandbox_check_limits(lua);
    return 0;
}

static bool has_tile(const content *content, const char *name) {
    return content_find_tile(content, name) >= 0;
}

static bool has_sound(const content *content, const char *name) {
    return content_find_sound(content, name);
}

int define_tile(lua_State *lua) { return define_file(lua, "tile", add_tile); }
int define_sound(lua_State *lua) { return define_file(lua, "sound", add_sound); }

int define_tiles(lua_State *lua) {
    return define_directory(lua, &(media_kind){"tiles", ".png", add_tile, has_tile});
}

int define_sounds(lua_State *lua) {
    return define_directory(lua, &(media_kind){"sounds", ".wav", add_sound, has_sound});
}
