#include "ui/user/settings_file.h"

#include "common/failure.h"
#include "platform/file.h"
#include "platform/locale.h"
#include "platform/program/memory_stream.h"
#include "shared/atomic_file.h"
#include "shared/utf8_text.h"

#include <ctype.h>
#include <errno.h>
#include <lauxlib.h>

enum { MAX_INSTRUCTIONS = 100000 };

// The file's entries are the settings, and then each device's bindings.
enum { ENTRY_COUNT = SETTING_COUNT + DEVICE_COUNT * ACTION_COUNT };

typedef struct entry_text {
    char text[2 * sizeof(trigger_text) + 2];
} entry_text;

static device get_entry_device(int entry) {
    return (device)((entry - SETTING_COUNT) / ACTION_COUNT);
}
static action get_entry_action(int entry) {
    return (action)((entry - SETTING_COUNT) % ACTION_COUNT);
}

static entry_text get_entry_name(int entry) {
    static const char *const prefixes[DEVICE_COUNT] = {"key_", "pad_"};
    entry_text name;
    if (entry < SETTING_COUNT)
        snprintf(name.text, sizeof name.text, "%s", setting_get_info((setting)entry)->name);
    else
        snprintf(name.text, sizeof name.text, "%s%s", prefixes[get_entry_device(entry)],
                 action_get_info(get_entry_action(entry))->name);
    return name;
}

static entry_text quote_text(const char *text) {
    entry_text value = {"\""};
    char *end = value.text + 1;
    for (; *text; text++) {
        if (*text == '\\' || *text == '"')
            *end++ = '\\';
        *end++ = *text;
    }
    *end = '"';
    return value;
}

static entry_text format_entry_value(const settings *settings, int entry) {
    if (entry >= SETTING_COUNT)
        return quote_text(
            trigger_get_name(
                settings->bindings.triggers[get_entry_device(entry)][get_entry_action(entry)])
                .text);
    const setting_info *info = setting_get_info((setting)entry);
    double number = settings->values[entry];
    if (info->choices)
        return quote_text(info->choices[(int)number]);
    if (info->step == 0)
        return number != 0 ? (entry_text){"true"} : (entry_text){"false"};
    entry_text value;
    snprintf(value.text, sizeof value.text, "%g", number);
    return value;
}

// ---- Reading ----

static const char byte_order_mark[] = "\xef\xbb\xbf";

typedef struct source {
    const char *path;
    char *text; // zero-terminated
    size_t size;
} source;

typedef struct parsed_file {
    settings settings;
    int lines[ENTRY_COUNT]; // the line that last set each entry, from 1
    karst_error warning;
} parsed_file;

// These read the value on top of the stack. Lua's errors name the line.

static double read_choice(lua_State *lua, const setting_info *info) {
    const char *text = lua_tostring(lua, -1), *list = "";
    for (int choice = 0; choice <= info->max; choice++) {
        if (text && compare_ignoring_case(text, info->choices[choice]) == 0)
            return choice;
        list = lua_pushfstring(lua, "%s%s\"%s\"", list,
                               choice == 0          ? ""
                               : choice < info->max ? ", "
                                                    : " or ",
                               info->choices[choice]);
    }
    return luaL_error(lua, "%s is %s", info->name, list);
}

static double read_value(lua_State *lua, const setting_info *info) {
    if (info->choices)
        return read_choice(lua, info);
    if (info->step == 0) {
        if (!lua_isboolean(lua, -1))
            luaL_error(lua, "%s is true or false", info->name);
        return lua_toboolean(lua, -1);
    }
    double value = lua_tonumber(lua, -1);
    if (!lua_isnumber(lua, -1) || !(value >= info->min && value <= info->max))
        luaL_error(lua, "%s is a number from %d to %d", info->name, (int)info->min, (int)info->max);
    return value;
}

static void read_binding(lua_State *lua, int entry, bindings *bindings) {
    trigger trigger = {0};
    if (!lua_isstring(lua, -1) ||
        !trigger_parse(lua_tostring(lua, -1), get_entry_device(entry), &trigger))
        luaL_error(lua, "%s is the name of a key or button in quotes, such as \"%s\"",
                   get_entry_name(entry).text,
                   action_get_info(ACTION_JUMP)->default_triggers[get_entry_device(entry)]);
    bindings_assign_trigger(bindings, get_entry_device(entry), get_entry_action(entry), trigger);
}

static int assign_entry(lua_State *lua) {
    parsed_file *parsed = lua_touserdata(lua, lua_upvalueindex(1));
    const char *name = luaL_checkstring(lua, 2);
    lua_Debug debug_info;
    lua_getstack(lua, 1, &debug_info);
    lua_getinfo(lua, "Sl", &debug_info);
    for (int entry = 0; entry < ENTRY_COUNT; entry++) {
        if (strcmp(name, get_entry_name(entry).text) != 0)
            continue;
        if (entry < SETTING_COUNT)
            parsed->settings.values[entry] = read_value(lua, setting_get_info((setting)entry));
        else
            read_binding(lua, entry, &parsed->settings.bindings);
        parsed->lines[entry] = debug_info.currentline;
        return 0;
    }
    if (!parsed->warning.status)
        describe_failure(&parsed->warning, KARST_ERROR_DATA, "%s:%d: there is no setting '%s'",
                         debug_info.short_src, debug_info.currentline, name);
    return 0;
}

static void raise_instruction_limit(lua_State *lua, lua_Debug *debug_info) {
    lua_getinfo(lua, "Sl", debug_info);
    luaL_error(lua, "%s:%d: this runs too long", debug_info->short_src, debug_info->currentline);
}

static int run_file(lua_State *lua) {
    lua_pushglobaltable(lua);
    lua_newtable(lua);
    lua_pushvalue(lua, 1);
    lua_pushcclosure(lua, assign_entry, 1);
    lua_setfield(lua, -2, "__newindex");
    lua_setmetatable(lua, -2);
    const source *file = lua_touserdata(lua, 2);
    if (has_utf16_prefix(file->text, file->size))
        return luaL_error(lua, UTF16_ERROR_FORMAT, file->path);
    size_t mark = strspn(file->text, byte_order_mark);
    if (file->text[mark] == LUA_SIGNATURE[0]) // Lua's own error names no file
        return luaL_error(lua, "%s: this is compiled Lua, and settings must be text", file->path);
    if (luaL_loadbufferx(lua, file->text + mark, file->size - mark,
                         lua_pushfstring(lua, "@%s", file->path), "t") != LUA_OK)
        return lua_error(lua);
    lua_call(lua, 0, 0);
    return 0;
}

static bool read_source(parsed_file *parsed, source file, karst_error *error) {
    lua_State *lua = luaL_newstate();
    if (!lua)
        return failure(error, KARST_ERROR_MEMORY, "no memory to read %s", file.path);
    lua_sethook(lua, raise_instruction_limit, LUA_MASKCOUNT, MAX_INSTRUCTIONS);
    lua_pushcfunction(lua, run_file);
    lua_pushlightuserdata(lua, parsed);
    lua_pushlightuserdata(lua, &file);
    bool ok = lua_pcall(lua, 2, 0, 0) == LUA_OK ||
              failure(error, KARST_ERROR_DATA, "%s", lua_tostring(lua, -1));
    lua_close(lua);
    return ok;
}

// Free its text with SDL_free.
static bool open_source(source *file, const char *path, karst_error *error) {
    *file = (source){.path = path};
    file->text = SDL_LoadFile(path, &file->size);
    return file->text ||
           failure(error, KARST_ERROR_FILE, "cannot read %s: %s", path, strerror(errno));
}

bool settings_load(settings *loaded, const char *path, karst_error *warning, karst_error *error) {
    parsed_file parsed = {.settings = *loaded};
    source file;
    bool ok = open_source(&file, path, error) && read_source(&parsed, file, error);
    SDL_free(file.text);
    if (!ok)
        return false;
    *loaded = parsed.settings;
    if (warning)
        *warning = parsed.warning;
    return true;
}

// ---- Writing ----

static bool is_entry_different(const settings *one, const settings *other, int entry) {
    return strcmp(format_entry_value(one, entry).text, format_entry_value(other, entry).text) != 0;
}

static const char *skip_spaces(const char *text) { return text + strspn(text, " \t\r;"); }

static const char *skip_literal(const char *text) {
    const char quote = *text;
    if (quote != '"' && quote != '\'') {
        while (isalnum((unsigned char)*text) || *text == '.')
            text++;
        return text;
    }
    for (text++; *text && *text != quote && *text != '\n'; text++)
        text += *text == '\\' && text[1];
    return text + (*text == quote);
}

// If the line is just `name = literal` and perhaps a comment, writes it up to the end of a new
// value. Returns the rest, which is still to be written.
static const char *rewrite_line(FILE *file, const char *line, const char *name, const char *value) {
    const char *at = skip_spaces(line + strspn(line, byte_order_mark));
    if (strncmp(at, name, strlen(name)) != 0)
        return line;
    at = skip_spaces(at + strlen(name));
    if (*at != '=')
        return line;
    const char *start = skip_spaces(at + 1), *end = skip_literal(start), *rest = skip_spaces(end);
    if (end == start || (*rest && *rest != '\n' && strncmp(rest, "--", 2) != 0))
        return line;
    fprintf(file, "%.*s%s", (int)(start - line), line, value);
    return end;
}

static void copy_lines(source from, FILE *to, const parsed_file *parsed, const settings *expected) {
    const char *at = from.text, *end = from.text + from.size;
    for (int number = 1; at < end; number++) {
        for (int entry = 0; entry < ENTRY_COUNT; entry++)
            if (parsed->lines[entry] == number &&
                is_entry_different(&parsed->settings, expected, entry))
                at = rewrite_line(to, at, get_entry_name(entry).text,
                                  format_entry_value(expected, entry).text);
        while (at < end && *at != '\n')
            fputc(*at++, to);
        fputc('\n', to);
        at += at < end;
    }
}

static void write_entry(FILE *file, const settings *settings, int entry) {
    fprintf(file, "%s = %s\n", get_entry_name(entry).text,
            format_entry_value(settings, entry).text);
}

static void write_all_entries(FILE *file, const settings *settings) {
    fputs("-- Karst's settings. The game changes values here, and keeps whatever else you write.\n",
          file);
    for (int entry = 0; entry < ENTRY_COUNT; entry++) {
        fputs(entry >= SETTING_COUNT && get_entry_action(entry) == 0 ? "\n" : "", file);
        write_entry(file, settings, entry);
    }
}

// The user may have edited the file since the game read it.
static settings merge_changes(settings in_file, const settings *now, const settings *before) {
    for (int entry = 0; entry < ENTRY_COUNT; entry++)
        if (is_entry_different(now, before, entry) && entry < SETTING_COUNT)
            in_file.values[entry] = now->values[entry];
        else if (is_entry_different(now, before, entry))
            in_file.bindings = now->bindings;
    return in_file;
}

typedef struct update {
    const char *path;
    const settings *now, *before;
} update;

// What could not be rewritten in its line goes at the end, where it overrides any earlier line.
static bool amend_file(FILE *file, source old, const update *update, karst_error *error) {
    parsed_file blank = {.settings = *update->before};
    blank.settings.bindings = bindings_get_defaults();
    parsed_file original = blank, copied = blank, verified = blank;
    if (!read_source(&original, old, error))
        return false;
    const settings expected = merge_changes(original.settings, update->now, update->before);
    memory_stream amended;
    if (!memory_stream_open(&amended))
        return failure(error, KARST_ERROR_MEMORY, "no memory to write %s", old.path);
    copy_lines(old, amended.file, &original, &expected);
    bool ok =
        memory_stream_flush(&amended) &&
        read_source(&copied, (source){.path = old.path, .text = amended.text, .size = amended.size},
                    nullptr);
    for (int entry = 0; ok && entry < ENTRY_COUNT; entry++)
        if (is_entry_different(&copied.settings, &expected, entry))
            write_entry(amended.file, &expected, entry);
    ok = memory_stream_close(&amended) && ok &&
         read_source(&verified,
                     (source){.path = old.path, .text = amended.text, .size = amended.size},
                     nullptr);
    if (ok)
        fwrite(amended.text, 1, amended.size, file);
    free(amended.text);
    return ok || failure(error, KARST_ERROR_DATA, "cannot add a line to %s", old.path);
}

static bool write_update(FILE *file, const update *update, karst_error *error) {
    if (!file_exists(update->path)) {
        write_all_entries(file, update->now);
        return true;
    }
    source old;
    bool ok = open_source(&old, update->path, error) && amend_file(file, old, update, error);
    SDL_free(old.text);
    return ok;
}

bool settings_save(const settings *now, const settings *before, const char *path,
                   karst_error *error) {
    const saved_locale locale = locale_use_c();
    atomic_file output;
    bool saved =
        atomic_file_open(&output, path, error) &&
        atomic_file_close(&output, write_update(output.file, &(update){path, now, before}, error),
                          error);
    locale_restore(locale);
    return saved;
}
