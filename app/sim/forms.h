// The authoritative side of mods' forms, keys and chat commands. It names nothing of Lua.
#pragma once

#include "sim/player_interface.h"
#include "sim/sim.h"

// ---- Forms ----

typedef struct form_desc form_desc;

// Each function may show or close forms.
typedef struct form_listener {
    // `element` caused the submission. It and `values` have been checked against `form`, and all
    // three are invalid once the player's form changes.
    void (*submit)(const form_desc *desc, player *player, const element_tree *form,
                   const element *element, const form_values *values);

    // Called exactly once, last. `is_closed` is false if the form was updated or discarded.
    void (*release)(const form_desc *desc, player *player, bool is_closed);
    void *context;
} form_listener;

struct form_desc {
    const void *owner;
    bool has_cell; // the form closes when this block or this entity is removed or out of reach
    karst_cell cell;
    uint64_t entity; // or 0
    form_listener listener;
};

// Shows the form that `bytes` describe. That updates the open form if the owner, the id, the cell
// and the entity are the same, and otherwise closes it. On failure the listener is not called.
[[nodiscard]] bool form_show(sim *sim, player *player, const form_desc *desc, karst_bytes bytes,
                             karst_error *error);

// These do nothing if `player` has no open form.
void form_close(player *player);
void form_discard(player *player);

// Returns the id of the open form, or else its title. Returns nullptr unless `owner` showed it.
const char *form_get_id(const player *player, const void *owner);

// Refreshes the stocks of every open form, and closes those whose block or entity is unavailable.
void forms_update(sim *sim);

// ---- Keys and chat commands ----

typedef struct chat_command {
    char name[32], parameters[64], help[160];
    uint8_t role; // the lowest that may run it, as in net/role.h
} chat_command;

// Zeroed, there are no keys and no commands.
typedef struct input_hooks {
    bool (*press_key)(void *context, player *player, const char *name); // false if it is unknown
    const chat_command *(*get_command)(void *context, size_t index);    // nullptr after the last

    // `arguments` ends with nullptr.
    bool (*run_command)(void *context, size_t index, player *player, char *const *arguments,
                        karst_error *error);
    void *context;
} input_hooks;

input_hooks *sim_get_input_hooks(sim *sim);

// Dispatches the `chat` event, and returns false if a mod vetoes `text`.
bool sim_allows_chat(sim *sim, const player *player, const char *text);
