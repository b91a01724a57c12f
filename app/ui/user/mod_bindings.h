// The triggers of the keys that mods define. The user's choices are kept in a file of their own.
#pragma once

#include "sim/player_interface.h"
#include "ui/user/bindings.h"

enum { MAX_MOD_BINDINGS = 512 };

typedef struct mod_binding {
    char name[ELEMENT_ID_SIZE];
    device device;
    trigger trigger;
} mod_binding;

// The zero value has only the defaults.
typedef struct mod_bindings {
    mod_binding items[MAX_MOD_BINDINGS]; // oldest first
    size_t count;
} mod_bindings;

typedef struct mod_key {
    const element *info; // valid until the simulation next runs
    trigger triggers[DEVICE_COUNT];
} mod_key;

typedef struct mod_keys {
    mod_key items[MAX_MOD_KEYS];
    int count;
} mod_keys;

[[nodiscard]] bool mod_bindings_load(mod_bindings *chosen, karst_error *error);
[[nodiscard]] bool mod_bindings_save(const mod_bindings *chosen, karst_error *error);

// Lists the keys of `interface`. A trigger that is in use stays with its action or its other key.
mod_keys mod_bindings_resolve(const mod_bindings *chosen, const bindings *bindings,
                              const player_interface *interface);

// Returns nullptr unless one of `keys` has `query`.
const mod_key *mod_keys_find(const mod_keys *keys, trigger query);

// As bindings_assign_trigger, for the one of `keys` that has `name`.
void mod_bindings_assign_trigger(mod_bindings *chosen, bindings *bindings, const mod_keys *keys,
                                 const char *name, device device, trigger trigger);
