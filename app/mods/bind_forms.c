// Lua bindings for forms, HUD elements and messages.
#include "mods/description.h"
#include "script/entity_value.h"
#include "sim/forms.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct form_callbacks {
    mod_callback on_submit, on_close;
} form_callbacks;

// ---- Events ----

typedef struct form_event {
    const form_desc *desc;
    const player *player;
    const element_tree *form; // these three are nullptr unless it is a submission
    const element *element;
    const form_values *values;
} form_event;

static void push_input_value(lua_State *lua, const element *input, const element_value *value) {
    if (input->type == ELEMENT_TEXT)
        lua_pushstring(lua, value->text);
    else if (input->type == ELEMENT_CHECKBOX)
        lua_pushboolean(lua, value->number != 0);
    else if (input->type == ELEMENT_LIST && value->number == 0)
        lua_pushnil(lua);
    else if (value->number == floor(value->number))
        lua_pushinteger(lua, (lua_Integer)value->number);
    else
        lua_pushnumber(lua, value->number);
}

static int push_form_event(lua_State *lua, const void *context) {
    const form_event *event = context;
    const form_desc *desc = event->desc;
    push_mod_event(
        lua, &(mod_event){.player = event->player,
                          .cell = desc->has_cell ? &desc->cell : nullptr,
                          .fields = {{"id", MOD_FIELD_STRING,
                                      .string = event->element ? event->element->id : nullptr},
                                     {desc->entity ? "entity" : nullptr, MOD_FIELD_ENTITY,
                                      .entity = desc->entity}}});
    if (!event->form)
        return 1;
    lua_newtable(lua);
    FOR_ELEMENTS (input, event->form)
        if (element_is_input(input)) {
            push_input_value(lua, input, &event->values->items[input - event->form->elements]);
            lua_setfield(lua, -2, input->id);
        }
    lua_setfield(lua, -2, "values");
    return 1;
}

static void handle_submission(const form_desc *desc, player *player, const element_tree *form,
                              const element *element, const form_values *values) {
    const form_callbacks *callbacks = desc->listener.context;
    mod_callback_call(callbacks->on_submit, push_form_event,
                      &(form_event){desc, player, form, element, values});
}

static void handle_release(const form_desc *desc, player *player, bool is_closed) {
    form_callbacks *callbacks = desc->listener.context;
    if (is_closed)
        mod_callback_call(callbacks->on_close, push_form_event,
                          &(form_event){desc, .player = player});
    mod_callback_release(&callbacks->on_submit);
    mod_callback_release(&callbacks->on_close);
    free(callbacks);
}

// ---- Forms ----

static void read_subject(const fields *table, form_desc *desc) {
    desc->has_cell = field_is_set(table, "cell");
    if (desc->has_cell)
        desc->cell = field_get_cell(table, "cell");
    if (!field_is_set(table, "entity"))
        return;
    field_push(table, "entity");
    if (!luaL_testudata(table->lua, -1, ENTITY_TYPE))
        field_fail_on_value(table, "entity", "an entity");
    desc->entity = check_entity_argument(table->lua, lua_gettop(table->lua));
}

static int player_show_form(lua_State *lua) {
    player *player = check_player_argument(lua, 1);
    const fields table = check_description(lua, 2, "show_form");
    form_desc desc = {get_mod(lua), .listener = {handle_submission, .release = handle_release}};
    read_subject(&table, &desc);
    const karst_bytes bytes = encode_description(
        &table, (const char *[]){"on_submit", "on_close", "cell", "entity", nullptr}, nullptr,
        nullptr);
    form_callbacks callbacks = {field_retain_callback(&table, "on_submit", false),
                                field_retain_callback(&table, "on_close", false)};
    karst_error error = {KARST_ERROR_MEMORY, "no memory for the form"};
    form_callbacks *stored = desc.listener.context = malloc(sizeof *stored);
    if (stored)
        *stored = callbacks;
    if (stored && form_show(mods_get_sim(get_mods(lua)), player, &desc, bytes, &error))
        return 0;
    free(stored);
    mod_callback_release(&callbacks.on_submit);
    mod_callback_release(&callbacks.on_close);
    return luaL_error(lua, "show_form: %s", error.message);
}

static int player_get_form_id(lua_State *lua) {
    lua_pushstring(lua, form_get_id(check_player_argument(lua, 1), get_mod(lua)));
    return 1;
}

static int player_close_form(lua_State *lua) {
    player *player = check_player_argument(lua, 1);
    if (form_get_id(player, get_mod(lua)))
        form_close(player);
    return 0;
}

// ---- The HUD and messages ----

static int player_set_hud(lua_State *lua) {
    player *player = check_player_argument(lua, 1);
    const char *id = check_identifier(lua, 2, "set_hud");
    karst_bytes bytes = {};
    if (!lua_isnoneornil(lua, 3)) {
        const fields table = check_description(lua, 3, "set_hud");
        bytes = encode_description(&table, (const char *[]){nullptr}, "id", id);
    }
    const size_t index = interface_find_hud_slot(player->interface, get_mod(lua), id);
    if (index == FIRST_KEY_SLOT)
        return bytes.size == 0 ? 0
                               : luaL_error(lua, "set_hud: a player has at most %d HUD elements",
                                            MAX_HUD_ELEMENTS);
    karst_error error;
    if (!interface_set_slot(player->interface, index, bytes, 0, player->world, &error))
        return luaL_error(lua, "set_hud: %s", error.message);
    player->interface->slots[index].owner = get_mod(lua);
    return 0;
}

static int player_send_message(lua_State *lua) {
    interface_add_message(check_player_argument(lua, 1)->interface, luaL_checkstring(lua, 2));
    return 0;
}

static int game_broadcast(lua_State *lua) {
    const char *text = luaL_checkstring(lua, 1);
    const sim *sim = mods_get_sim(get_mods(lua));
    for (player *player = nullptr; (player = sim_get_next_player(sim, player));)
        interface_add_message(player->interface, text);
    return 0;
}

// ---- The extension ----

static void update_forms(mods *mods, void *) { forms_update(mods_get_sim(mods)); }

static void close_form_on_leave(mods *mods, void *, const mod_event *event) {
    if (event->type == MOD_EVENT_PLAYER_LEAVE)
        form_close(sim_find_player(mods_get_sim(mods), event->player->name));
}

static void remove_interface(mods *mods, void *, const mod *mod) {
    for (player *player = nullptr; (player = sim_get_next_player(mods_get_sim(mods), player));) {
        if (form_get_id(player, mod))
            form_discard(player);
        for (size_t index = FIRST_HUD_SLOT; index < FIRST_KEY_SLOT; index++)
            if (player->interface->slots[index].owner == mod)
                interface_clear_slots(player->interface, index, 1);
    }
}

const mod_extension form_extension = {
    .game_functions = (const luaL_Reg[]){{"broadcast", game_broadcast}, {}},
    .player_methods = (const luaL_Reg[]){{"show_form", player_show_form},
                                         {"get_form_id", player_get_form_id},
                                         {"close_form", player_close_form},
                                         {"set_hud", player_set_hud},
                                         {"send_message", player_send_message},
                                         {}},
    .tick = update_forms,
    .observe_event = close_form_on_leave,
    .release_mod = remove_interface,
};
