// Lets mods observe and veto a script's changes of single blocks, as those of its player.
#pragma once

#include "script/values.h"
#include "sim/tool_events.h"

// Returns nullptr for a mod, whose own edits cause no events, and for a script without mods.
static inline sim *get_event_sim(lua_State *lua) {
    const script *script = get_script(lua);
    return script->is_sandboxed || !script->desc.player ? nullptr : script->desc.sim;
}

// Raises an error if a mod vetoes `change`.
static inline cell_action begin_cell_action(lua_State *lua, karst_cell_block change) {
    cell_action action = {};
    karst_error error;
    if (get_event_sim(lua))
        check_result(
            lua, ask_mods_about_cell(get_event_sim(lua), get_player(lua), change, &action, &error),
            &error);
    return action;
}

static inline void end_cell_action(lua_State *lua, const cell_action *action) {
    if (get_event_sim(lua))
        notify_mods_of_cell(get_event_sim(lua), get_player(lua), action);
}
