#include "script/value_codec.h"

#include "shared/cbor_token.h"

#include <lauxlib.h>
#include <stdlib.h>

// The most stack slots that one level of nesting uses.
constexpr int STACK_SLOTS_PER_LEVEL = 5;

// ---- Encoding ----

typedef struct encoder {
    lua_State *lua;
    const char *noun;
    cbor_writer writer;
    int depth;
    const void *ancestors[KARST_MAX_METADATA_DEPTH]; // the tables that enclose the current value
} encoder;

static void raise_too_large(const encoder *encoder) {
    luaL_error(encoder->lua, "the %s is too large: the limit is %d bytes", encoder->noun,
               (int)encoder->writer.capacity);
}

static void write_token(encoder *encoder, cbor_token token) {
    cbor_token_write(&encoder->writer, token);
    if (encoder->writer.has_overflowed)
        raise_too_large(encoder);
}

// `role` names the value at `index` in an error.
static void encode_scalar(encoder *encoder, int index, const char *role) {
    lua_State *lua = encoder->lua;
    cbor_token token = {.type = TOKEN_STRING};
    if (lua_type(lua, index) == LUA_TSTRING)
        token.string.data = lua_tolstring(lua, index, &token.string.size);
    else if (lua_isboolean(lua, index))
        token = (cbor_token){TOKEN_BOOLEAN, .boolean = lua_toboolean(lua, index)};
    else if (lua_isinteger(lua, index))
        token = (cbor_token){TOKEN_INTEGER, .integer = lua_tointeger(lua, index)};
    else if (lua_type(lua, index) == LUA_TNUMBER)
        token = (cbor_token){TOKEN_FLOAT, .number = lua_tonumber(lua, index)};
    else
        luaL_error(lua, "%s cannot have a %s as a %s", encoder->noun, luaL_typename(lua, index),
                   role);
    write_token(encoder, token);
}

// Returns the head of the table on top of the stack: an array if its keys are 1 to n.
static cbor_token classify_table(const encoder *encoder) {
    lua_State *lua = encoder->lua;
    lua_Integer count = 0, max_key = 0;
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        const lua_Integer key = lua_isinteger(lua, -2) ? lua_tointeger(lua, -2) : 0;
        max_key = key < 1 ? LUA_MAXINTEGER : key > max_key ? key : max_key;
        if (++count > (lua_Integer)encoder->writer.capacity)
            raise_too_large(encoder);
    }
    return (cbor_token){count > 0 && max_key == count ? TOKEN_ARRAY : TOKEN_MAP,
                        .count = (uint64_t)count};
}

static int compare_pairs(const void *first, const void *second) {
    return cbor_key_compare(*(const karst_bytes *)first, *(const karst_bytes *)second);
}

static void encode_value(encoder *encoder);

// The pairs are sorted, so that equal tables have equal encodings and checksums.
// NOLINTNEXTLINE(misc-no-recursion): bounded by KARST_MAX_METADATA_DEPTH
static void encode_pairs(encoder *encoder, size_t max_count) {
    lua_State *lua = encoder->lua;
    cbor_writer *writer = &encoder->writer;
    const int table = lua_gettop(lua);
    const size_t start = writer->size;
    karst_bytes *pairs = lua_newuserdatauv(lua, max_count * sizeof *pairs, 0);
    size_t count = 0;
    // A finalizer may modify the table during an allocation.
    for (lua_pushnil(lua); count < max_count && lua_next(lua, table); lua_pop(lua, 1)) {
        const size_t offset = writer->size;
        encode_scalar(encoder, -2, "key");
        encode_value(encoder);
        pairs[count++] = (karst_bytes){writer->bytes + offset, writer->size - offset};
    }
    qsort(pairs, count, sizeof *pairs, compare_pairs);
    const size_t size = writer->size - start;
    cbor_writer sorted = {lua_newuserdatauv(lua, size, 0), .capacity = size};
    for (size_t index = 0; index < count; index++)
        cbor_writer_append(&sorted, pairs[index]);
    memcpy(writer->bytes + start, sorted.bytes, size);
    lua_settop(lua, table);
}

// Encodes the value on top of the stack. It reads tables raw, and so ignores metatables.
// NOLINTNEXTLINE(misc-no-recursion): bounded by KARST_MAX_METADATA_DEPTH
static void encode_value(encoder *encoder) {
    lua_State *lua = encoder->lua;
    if (!lua_istable(lua, -1)) {
        encode_scalar(encoder, -1, "value");
        return;
    }
    for (int depth = 0; depth < encoder->depth; depth++)
        if (encoder->ancestors[depth] == lua_topointer(lua, -1))
            luaL_error(lua, "%s cannot have a cycle: a table contains itself", encoder->noun);
    if (encoder->depth == KARST_MAX_METADATA_DEPTH)
        luaL_error(lua, "the %s is nested too deeply: the limit is %d tables", encoder->noun,
                   KARST_MAX_METADATA_DEPTH);
    luaL_checkstack(lua, STACK_SLOTS_PER_LEVEL, nullptr);
    encoder->ancestors[encoder->depth++] = lua_topointer(lua, -1);
    const cbor_token head = classify_table(encoder);
    write_token(encoder, head);
    if (head.type == TOKEN_MAP)
        encode_pairs(encoder, head.count);
    else
        for (lua_Integer index = 1; index <= (lua_Integer)head.count; index++) {
            lua_rawgeti(lua, -1, index);
            encode_value(encoder);
            lua_pop(lua, 1);
        }
    encoder->depth--;
}

karst_bytes encode_lua_value(lua_State *lua, int index, const char *noun, void *buffer,
                             size_t capacity) {
    encoder encoder = {lua, noun, .writer = {buffer, .capacity = capacity}};
    lua_pushvalue(lua, index);
    if (!lua_isnil(lua, -1))
        encode_value(&encoder);
    lua_pop(lua, 1);
    return (karst_bytes){buffer, encoder.writer.size};
}

// ---- Decoding ----

// NOLINTNEXTLINE(misc-no-recursion): bounded by KARST_MAX_METADATA_DEPTH
static void push_value(lua_State *lua, byte_reader *reader, int depth) {
    luaL_checkstack(lua, STACK_SLOTS_PER_LEVEL, nullptr);
    const cbor_token token = depth > KARST_MAX_METADATA_DEPTH ? (cbor_token){.type = TOKEN_INVALID}
                                                              : cbor_token_read(reader);
    switch (token.type) {
    case TOKEN_INVALID:
        luaL_error(lua, "the stored value is corrupt");
        break;
    case TOKEN_BOOLEAN:
        lua_pushboolean(lua, token.boolean);
        break;
    case TOKEN_INTEGER:
        lua_pushinteger(lua, token.integer);
        break;
    case TOKEN_FLOAT:
        lua_pushnumber(lua, token.number);
        break;
    case TOKEN_STRING:
        lua_pushlstring(lua, token.string.data, token.string.size);
        break;
    case TOKEN_ARRAY:
    case TOKEN_MAP:
        lua_newtable(lua);
        for (lua_Integer index = 1; index <= (lua_Integer)token.count; index++) {
            if (token.type == TOKEN_MAP)
                push_value(lua, reader, depth + 1);
            else
                lua_pushinteger(lua, index);
            push_value(lua, reader, depth + 1);
            lua_rawset(lua, -3);
        }
        break;
    }
}

void push_decoded_value(lua_State *lua, karst_bytes bytes) {
    byte_reader reader = bytes_make_reader(bytes.data, bytes.size);
    if (bytes.size)
        push_value(lua, &reader, 0);
    else
        lua_pushnil(lua);
}
