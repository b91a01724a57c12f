// Lua bindings for the keys and the chat commands that mods define.
#include "common/failure.h"
#include "mods/description.h"
#include "server/admin.h"
#include "sim/forms.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_MOD_COMMANDS = 256 };

typedef struct mod_command {
    chat_command info;
    const mod *owner;
    mod_callback run;
} mod_command;

typedef struct input_state {
    player_interface *keys; // whose key slots every player gets a copy of
    mod_callback key_callbacks[MAX_MOD_KEYS];
    mod_command commands[MAX_MOD_COMMANDS];
    size_t command_count;
} input_state;

static input_state *get_state(lua_State *lua) {
    return mods_get_extension_state(get_mods(lua), &input_extension);
}

// ---- Keys ----

// Returns MAX_MOD_KEYS if no key has `name`. nullptr finds an unused index.
static size_t find_key(const input_state *state, const char *name) {
    for (size_t index = 0; state->keys && index < MAX_MOD_KEYS; index++) {
        const element_tree *key = state->keys->slots[FIRST_KEY_SLOT + index].tree;
        if (name ? key && strcmp(key->elements->id, name) == 0 : !key)
            return index;
    }
    return MAX_MOD_KEYS;
}

// A player lacks a key if there is no memory for it.
static void publish_keys(const mods *mods, const input_state *state) {
    const sim *sim = mods_get_sim(mods);
    for (player *player = nullptr; state->keys && (player = sim_get_next_player(sim, player));)
        for (size_t index = FIRST_KEY_SLOT; index < INTERFACE_SLOT_COUNT; index++)
            (void)interface_set_slot(player->interface, index, state->keys->slots[index].bytes, 0,
                                     nullptr, nullptr);
}

static int game_add_key(lua_State *lua) {
    input_state *state = get_state(lua);
    const fields table = check_description(lua, 1, "add_key");
    lua_pushfstring(lua, "%s:%s", mod_get_name(get_mod(lua)), field_get_string(&table, "name"));
    const char *name = check_identifier(lua, -1, "add_key");
    const karst_bytes bytes =
        encode_description(&table, (const char *[]){"on_press", nullptr}, "name", name);
    if (!state->keys && !(state->keys = calloc(1, sizeof *state->keys)))
        return luaL_error(lua, "add_key: no memory for the key");
    if (find_key(state, name) < MAX_MOD_KEYS)
        return luaL_error(lua, "add_key: the key '%s' exists already", name);
    const size_t index = find_key(state, nullptr);
    if (index == MAX_MOD_KEYS)
        return luaL_error(lua, "add_key: mods have at most %d keys in total", MAX_MOD_KEYS);
    mod_callback on_press = field_retain_callback(&table, "on_press", true);
    karst_error error;
    if (!interface_set_slot(state->keys, FIRST_KEY_SLOT + index, bytes, 0, nullptr, &error)) {
        mod_callback_release(&on_press);
        return luaL_error(lua, "add_key: %s", error.message);
    }
    state->keys->slots[FIRST_KEY_SLOT + index].owner = get_mod(lua);
    state->key_callbacks[index] = on_press;
    publish_keys(get_mods(lua), state);
    return 0;
}

static bool press_key(void *context, player *player, const char *name) {
    const input_state *state = context;
    const size_t index = find_key(state, name);
    if (index < MAX_MOD_KEYS)
        mod_callback_call(state->key_callbacks[index], push_mod_event,
                          &(mod_event){.player = player});
    return index < MAX_MOD_KEYS;
}

// ---- Commands ----

static void copy_field(const fields *table, const char *name, char *text, size_t capacity) {
    if ((size_t)snprintf(text, capacity, "%s", field_get_string_or(table, name, "")) >= capacity)
        field_fail(table, name, "has at most %zu bytes", capacity - 1);
}

static int game_add_command(lua_State *lua) {
    input_state *state = get_state(lua);
    const fields table =
        check_fields(lua, 1, "add_command",
                     (const char *[]){"name", "parameters", "help", "role", "run", nullptr});
    const char *const roles[] = {role_get_name(ROLE_VISITOR), role_get_name(ROLE_BUILDER),
                                 role_get_name(ROLE_ADMIN), nullptr};
    chat_command info = {.role = (uint8_t)field_get_choice(&table, "role", roles, ROLE_BUILDER)};
    copy_field(&table, "name", info.name, sizeof info.name);
    copy_field(&table, "parameters", info.parameters, sizeof info.parameters);
    copy_field(&table, "help", info.help, sizeof info.help);
    if (!*info.name || info.name[strspn(info.name, "abcdefghijklmnopqrstuvwxyz0123456789_")])
        field_fail(&table, "name", "must consist of lower-case letters, digits and underscores");
    if (admin_has_command(mods_get_sim(get_mods(lua)), info.name))
        return luaL_error(lua, "add_command: the command '%s' exists already", info.name);
    if (state->command_count == MAX_MOD_COMMANDS)
        return luaL_error(lua, "add_command: mods have at most %d commands in total",
                          MAX_MOD_COMMANDS);
    const mod_callback run = field_retain_callback(&table, "run", true);
    state->commands[state->command_count++] = (mod_command){info, get_mod(lua), run};
    return 0;
}

static const chat_command *get_command(void *context, size_t index) {
    const input_state *state = context;
    return index < state->command_count ? &state->commands[index].info : nullptr;
}

typedef struct command_event {
    const player *player;
    char *const *arguments;
} command_event;

static int push_command_event(lua_State *lua, const void *context) {
    const command_event *event = context;
    push_mod_event(lua, &(mod_event){.player = event->player});
    lua_newtable(lua);
    for (lua_Integer index = 0; event->arguments[index]; index++) {
        lua_pushstring(lua, event->arguments[index]);
        lua_rawseti(lua, -2, index + 1);
    }
    lua_setfield(lua, -2, "arguments");
    return 1;
}

static bool run_command(void *context, size_t index, player *player, char *const *arguments,
                        karst_error *error) {
    const input_state *state = context;
    const mod_command command = state->commands[index]; // a failure removes it from `state`
    const mod_call_result result =
        mod_callback_call(command.run, push_command_event, &(command_event){player, arguments});
    if (result == MOD_CALL_FAILED)
        return failure(error, KARST_ERROR_DATA, "the mod '%s' failed to run '%s'",
                       mod_get_name(command.owner), command.info.name);
    return result == MOD_CALL_RETURNED || failure(error, KARST_ERROR_ARGUMENT, "usage: %s %s",
                                                  command.info.name, command.info.parameters);
}

// ---- The extension ----

static void open_input(mods *mods, void *state) {
    *sim_get_input_hooks(mods_get_sim(mods)) =
        (input_hooks){press_key, get_command, run_command, state};
}

static void close_input(mods *mods, void *state) {
    *sim_get_input_hooks(mods_get_sim(mods)) = (input_hooks){};
    interface_free(((input_state *)state)->keys);
}

static void publish_keys_on_join(mods *mods, void *state, const mod_event *event) {
    if (event->type == MOD_EVENT_PLAYER_JOIN)
        publish_keys(mods, state);
}

static void remove_input(mods *mods, void *context, const mod *mod) {
    input_state *state = context;
    size_t kept_count = 0;
    for (size_t index = 0; index < state->command_count; index++)
        if (state->commands[index].owner != mod)
            state->commands[kept_count++] = state->commands[index];
    state->command_count = kept_count;
    for (size_t index = FIRST_KEY_SLOT; state->keys && index < INTERFACE_SLOT_COUNT; index++)
        if (state->keys->slots[index].owner == mod)
            interface_clear_slots(state->keys, index, 1);
    publish_keys(mods, state);
}

const mod_extension input_extension = {
    .game_functions =
        (const luaL_Reg[]){{"add_key", game_add_key}, {"add_command", game_add_command}, {}},
    .state_size = sizeof(input_state),
    .open = open_input,
    .close = close_input,
    .observe_event = publish_keys_on_join,
    .release_mod = remove_input,
};
