#include "shared/source_file.h"

#include "platform/stream.h"
#include "shared/utf8_text.h"

#include <errno.h>
#include <lauxlib.h>
#include <stdio.h>
#include <string.h>

typedef struct source_reader {
    FILE *file;
    const char *name;
    lua_CFunction poll;
    bool has_started;
    int read_errno;
    char block[512];
} source_reader;

// Skips a byte order mark, and turns a first line such as #!/usr/bin/lua into a comment, for
// which it writes two bytes before `text`.
static const char *skip_prefix(char *text, size_t *size) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    constexpr size_t mark_size = sizeof byte_order_mark - 1;
    if (*size >= mark_size && memcmp(text, byte_order_mark, mark_size) == 0) {
        text += mark_size;
        *size -= mark_size;
    }
    if (*size == 0 || text[0] != '#')
        return text;
    *size += 2;
    return memcpy(text - 2, "--", 2);
}

static const char *read_block(lua_State *lua, void *context, size_t *size) {
    source_reader *reader = context;
    reader->poll(lua);
    char *text = reader->block + 2;
    *size = feof(reader->file) ? 0 : fread(text, 1, sizeof reader->block - 2, reader->file);
    if (ferror(reader->file)) {
        reader->read_errno = errno;
        return nullptr;
    }
    if (reader->has_started)
        return text;
    reader->has_started = true;
    if (has_utf16_prefix(text, *size)) {
        lua_pushfstring(lua, UTF16_ERROR_FORMAT, reader->name);
        lua_error(lua);
    }
    return skip_prefix(text, size);
}

int source_file_load(lua_State *lua, const char *path, lua_CFunction poll) {
    const char *chunk_name =
        path ? lua_pushfstring(lua, "@%s", path) : lua_pushliteral(lua, "=stdin");
    source_reader reader = {
        .file = path ? stream_open_read_only(path) : stdin, .name = chunk_name + 1, .poll = poll};
    int status = LUA_ERRFILE;
    if (!reader.file) {
        lua_pushfstring(lua, "cannot open %s: %s", reader.name, strerror(errno));
    } else {
        status = lua_load(lua, read_block, &reader, chunk_name, "t");
        if (path)
            fclose(reader.file);
    }
    if (reader.read_errno) {
        status = LUA_ERRFILE;
        lua_pop(lua, 1);
        lua_pushfstring(lua, "cannot read %s: %s", reader.name, strerror(reader.read_errno));
    }
    lua_remove(lua, -2);
    return status;
}
