// Listeners, their filters, and the tables that they receive.
#include "mods/state.h"
#include "script/entity_value.h"
#include "script/value_codec.h"

#include <string.h>

enum { MAX_FILTER_NAMES = 4096 };

constexpr double DEFAULT_RANDOM_TICK_SECONDS = 60;

static const struct {
    const char *name;
    bool has_veto;
} event_types[MOD_EVENT_TYPE_COUNT] = {
    [MOD_EVENT_BLOCK_PLACE] = {"block_place", true},
    [MOD_EVENT_BLOCK_BREAK] = {"block_break", true},
    [MOD_EVENT_BLOCK_USE] = {"block_use", true},
    [MOD_EVENT_SCULPT] = {"sculpt", true},
    [MOD_EVENT_EDIT] = {"edit", true},
    [MOD_EVENT_CHAT] = {"chat", true},
    [MOD_EVENT_DAMAGE] = {"damage", true},
    [MOD_EVENT_ITEM_USE] = {"item_use", true},
    [MOD_EVENT_ENTITY_USE] = {"entity_use", true},
    [MOD_EVENT_CRAFT] = {"craft", true},
    [MOD_EVENT_BLOCK_PLACED] = {"block_placed", false},
    [MOD_EVENT_BLOCK_BROKEN] = {"block_broken", false},
    [MOD_EVENT_PLAYER_JOIN] = {"player_join", false},
    [MOD_EVENT_PLAYER_LEAVE] = {"player_leave", false},
    [MOD_EVENT_PLAYER_LAND] = {"player_land", false},
    [MOD_EVENT_HEALTH_CHANGE] = {"health_change", false},
    [MOD_EVENT_DEATH] = {"death", false},
    [MOD_EVENT_TICK] = {"tick", false},
    [MOD_EVENT_BLOCK_TIMER] = {"block_timer", false},
    [MOD_EVENT_BLOCK_RANDOM_TICK] = {"block_random_tick", false},
    [MOD_EVENT_ENTITY_TIMER] = {"entity_timer", false},
    [MOD_EVENT_ENTITY_ARRIVE] = {"entity_arrive", false},
    [MOD_EVENT_ENTITY_COLLIDE] = {"entity_collide", false},
};

// ---- Dispatch ----

static void set_field(lua_State *lua, const mod_field *field) {
    switch (field->type) {
    case MOD_FIELD_NIL:
        return;
    case MOD_FIELD_BOOLEAN:
        lua_pushboolean(lua, field->boolean);
        break;
    case MOD_FIELD_INTEGER:
        lua_pushinteger(lua, field->integer);
        break;
    case MOD_FIELD_NUMBER:
        lua_pushnumber(lua, field->number);
        break;
    case MOD_FIELD_STRING:
        lua_pushstring(lua, field->string);
        break;
    case MOD_FIELD_CELL:
        set_cell_field(lua, field->name, field->cell);
        return;
    case MOD_FIELD_POINT:
        set_point_field(lua, field->name, field->point);
        return;
    case MOD_FIELD_PLAYER:
        push_player(lua, field->player);
        break;
    case MOD_FIELD_ENTITY:
        push_entity(lua, field->entity);
        break;
    }
    lua_setfield(lua, -2, field->name);
}

// Returns the length of `name` without its state.
static size_t get_base_length(const char *name) { return strcspn(name, "["); }

int push_mod_event(lua_State *lua, const void *context) {
    const mod_event *event = context;
    lua_createtable(lua, 0, 4);
    if (event->player)
        set_field(lua, &(mod_field){"player", MOD_FIELD_PLAYER, .player = event->player});
    if (event->cell)
        set_cell_field(lua, "cell", *event->cell);
    if (event->block)
        set_field(lua, &(mod_field){"block", MOD_FIELD_STRING, .string = event->block});
    if (event->item)
        set_field(lua, &(mod_field){"item", MOD_FIELD_STRING, .string = event->item});
    for (int index = 0; index < MAX_MOD_FIELDS && event->fields[index].name; index++)
        set_field(lua, &event->fields[index]);
    return 1;
}

bool filter_matches(const char *const *filter, const char *name) {
    if (!filter || !name)
        return !filter;
    const size_t length = get_base_length(name);
    for (; *filter; filter++)
        if (strncmp(*filter, name, length) == 0 && !(*filter)[length])
            return true;
    return false;
}

// A listener may add others, which miss this event, or stop the mod, which empties the list.
bool mod_dispatch(mod *mod, const mod_event *event) {
    const handle_list *list = &mod->listeners[event->type];
    bool is_allowed = true;
    if (list->count == 0)
        return true;
    mods_begin_scope(mod->mods);
    for (size_t index = 0, count = list->count; is_allowed && index < count && list->count;
         index++) {
        const mod_handle *listener = list->items[index];
        if (filter_matches(listener->filters[FILTER_BLOCK], event->block) &&
            filter_matches(listener->filters[FILTER_ITEM], event->item) &&
            filter_matches(listener->filters[FILTER_ENTITY], event->entity_type))
            is_allowed = mod_callback_call(listener->callback, push_mod_event, event) !=
                             MOD_CALL_RETURNED_FALSE ||
                         !event_types[event->type].has_veto;
    }
    mods_end_scope(mod->mods);
    return is_allowed;
}

void mod_collect_removed_listeners(mod *mod) {
    for (int type = 0; mod->has_removed_listeners && type <= CUSTOM_EVENT; type++) {
        handle_list *list = &mod->listeners[type];
        size_t count = 0;
        for (size_t index = 0; index < list->count; index++)
            if (list->items[index]->callback.mod)
                list->items[count++] = list->items[index];
            else
                mod_handle_release(mod, list->items[index]);
        list->count = count;
    }
    mod->has_removed_listeners = false;
}

// ---- game.add_listener ----

static int check_event_argument(lua_State *lua) {
    const char *name = check_name_argument(lua, 1);
    for (int type = 0; type < MOD_EVENT_TYPE_COUNT; type++)
        if (strcmp(name, event_types[type].name) == 0)
            return type;
    if (!strchr(name, ':'))
        luaL_error(lua, "unknown event '%s'; a custom event's name has a colon, as in '%s:%s'",
                   name, mod_get_name(get_mod(lua)), name);
    return CUSTOM_EVENT;
}

// Pops a value into the table at `anchors`, which keeps it alive.
static void anchor_value(lua_State *lua, int anchors) {
    lua_rawseti(lua, anchors, (lua_Integer)lua_rawlen(lua, anchors) + 1);
}

static const char **read_filter(const fields *table, const char *field, int anchors) {
    lua_State *lua = table->lua;
    if (!field_is_set(table, field))
        return nullptr;
    const bool is_array = field_push(table, field) == LUA_TTABLE;
    const size_t count = is_array ? lua_rawlen(lua, -1) : 1;
    if (count > MAX_FILTER_NAMES)
        field_fail(table, field, "has more than %d names", MAX_FILTER_NAMES);
    const char **names = (const char **)lua_newuserdatauv(lua, (count + 1) * sizeof *names, 0);
    anchor_value(lua, anchors);
    for (size_t index = 0; index < count; index++) {
        if (is_array)
            lua_rawgeti(lua, -1, (lua_Integer)index + 1);
        else
            lua_pushvalue(lua, -1);
        names[index] = get_c_string(lua, -1);
        if (!names[index] || names[index][get_base_length(names[index])])
            field_fail_on_value(table, field, "a name without a state, or an array of them");
        if (strcmp(field, "block") == 0)
            check_block_argument(lua, -1);
        anchor_value(lua, anchors);
    }
    names[count] = nullptr;
    lua_pop(lua, 1);
    return names;
}

static double read_random_tick_interval(const fields *table) {
    const double seconds = field_get_number_or(table, "interval", DEFAULT_RANDOM_TICK_SECONDS);
    if (seconds < 1)
        field_fail_expected(table, "interval", "at least 1 second");
    if (!field_is_set(table, "block"))
        field_fail_expected(table, "block", "a name or an array of names");
    return seconds * MOD_TICKS_PER_SECOND;
}

static int add_listener(lua_State *lua) {
    // `interval` is first so that other events can omit it. The rest are as in filter_kind.
    static const char *const names[] = {"interval", "block", "item", "entity", nullptr};
    const int type = check_event_argument(lua), anchors = 4;
    const bool is_random_tick = type == MOD_EVENT_BLOCK_RANDOM_TICK;
    luaL_argexpected(lua, lua_isnoneornil(lua, 3) || lua_istable(lua, 3), 3, "table or nil");
    lua_settop(lua, 3);
    lua_newtable(lua);
    const fields table =
        check_optional_fields(lua, 3, "game.add_listener", names + !is_random_tick);
    mod_handle listener = {.interval_ticks = is_random_tick ? read_random_tick_interval(&table) : 0,
                           .custom_name = lua_tostring(lua, 1)};
    for (int kind = 0; kind < FILTER_KIND_COUNT; kind++) {
        listener.filters[kind] = read_filter(&table, names[kind + 1], anchors);
        luaL_argcheck(lua, !listener.filters[kind] || type != CUSTOM_EVENT, 3,
                      "a custom event has no filter");
    }
    lua_pushvalue(lua, 1);
    anchor_value(lua, anchors);

    handle_list *list = &get_mod(lua)->listeners[type];
    if (!array_reserve(list, list->count + 1))
        return luaL_error(lua, "out of memory");
    mod_handle *handle = push_handle(lua, 2);
    listener.callback = handle->callback;
    listener.reference = handle->reference;
    *handle = listener;
    lua_pushvalue(lua, anchors);
    lua_setiuservalue(lua, -2, 1);
    list->items[list->count++] = handle;
    if (is_random_tick)
        get_mods(lua)->random_tick_version++;
    return 1;
}

// ---- game.emit ----

static int push_emitted_table(lua_State *lua, const void *bytes) {
    push_decoded_value(lua, *(const karst_bytes *)bytes);
    return 1;
}

static bool dispatch_custom_event(mods *mods, const char *name, karst_bytes bytes) {
    FOR_MODS (mod, mods) {
        const handle_list *list = &mod->listeners[CUSTOM_EVENT];
        for (size_t index = 0, count = list->count; index < count && list->count; index++)
            if (strcmp(list->items[index]->custom_name, name) == 0 &&
                mod_callback_call(list->items[index]->callback, push_emitted_table, &bytes) ==
                    MOD_CALL_RETURNED_FALSE)
                return false;
    }
    return true;
}

static int emit_event(lua_State *lua) {
    luaL_argcheck(lua, check_event_argument(lua) == CUSTOM_EVENT, 1,
                  "only the game emits this event");
    if (lua_isnoneornil(lua, 2)) {
        lua_settop(lua, 1);
        lua_newtable(lua);
    }
    luaL_checktype(lua, 2, LUA_TTABLE);
    uint8_t buffer[MAX_MOD_VALUE_SIZE];
    const karst_bytes bytes = encode_lua_value(lua, 2, "event", buffer, sizeof buffer);
    lua_pushboolean(lua, dispatch_custom_event(get_mods(lua), lua_tostring(lua, 1), bytes));
    return 1;
}

static int has_mod(lua_State *lua) {
    const mod *mod = mods_find(get_mods(lua), check_name_argument(lua, 1));
    lua_pushboolean(lua, mod && !mod->error.status);
    return 1;
}

const mod_extension event_extension = {
    .game_functions = (const luaL_Reg[]){
        {"add_listener", add_listener}, {"emit", emit_event}, {"has_mod", has_mod}, {}}};
