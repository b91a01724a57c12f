// Each line of the file is `key` or `pad`, the name of a mod's key and a trigger, separated by
// tabs.
#include "ui/user/mod_bindings.h"

#include "common/directories.h"
#include "common/failure.h"
#include "platform/stream.h"
#include "shared/atomic_file.h"

#include <errno.h>

static const char *const device_names[DEVICE_COUNT] = {"key", "pad"};

// Returns `chosen->count` if there is none.
static size_t find_binding(const mod_bindings *chosen, const char *name, device device) {
    size_t index = 0;
    while (index < chosen->count &&
           (chosen->items[index].device != device || strcmp(chosen->items[index].name, name) != 0))
        index++;
    return index;
}

static void set_binding(mod_bindings *chosen, const char *name, device device, trigger trigger) {
    size_t index = find_binding(chosen, name, device);
    if (index >= MAX_MOD_BINDINGS) {
        index = MAX_MOD_BINDINGS - 1;
        memmove(chosen->items, chosen->items + 1, index * sizeof *chosen->items);
    }
    chosen->count += index == chosen->count;
    mod_binding *binding = &chosen->items[index];
    *binding = (mod_binding){.device = device, .trigger = trigger};
    SDL_strlcpy(binding->name, name, sizeof binding->name);
}

// ---- The file ----

static bool get_path(file_path *path, karst_error *error) {
    return user_directory_get_path(DIRECTORY_SETTINGS, "mod_keys.txt", path, error);
}

static bool parse_line(char *line, mod_bindings *chosen) {
    line[strcspn(line, "\r\n")] = '\0';
    char *name = strchr(line, '\t'), *trigger_name = name ? strchr(name + 1, '\t') : nullptr;
    if (!trigger_name)
        return false;
    *name++ = *trigger_name++ = '\0';
    const device device = strcmp(line, device_names[DEVICE_PAD]) == 0 ? DEVICE_PAD : DEVICE_KEYS;
    trigger trigger;
    if (strcmp(line, device_names[device]) != 0 || !trigger_parse(trigger_name, device, &trigger))
        return false;
    set_binding(chosen, name, device, trigger);
    return true;
}

bool mod_bindings_load(mod_bindings *chosen, karst_error *error) {
    file_path path;
    if (!get_path(&path, error))
        return false;
    if (!file_exists(path.text))
        return true;
    FILE *file = stream_open_read_only(path.text);
    if (!file)
        return failure(error, KARST_ERROR_FILE, "cannot read %s: %s", path.text, strerror(errno));
    bool ok = true;
    char line[ELEMENT_ID_SIZE + sizeof(trigger_text) + 8];
    for (int number = 1; fgets(line, sizeof line, file); number++)
        if (!parse_line(line, chosen) && ok)
            ok = failure(error, KARST_ERROR_DATA,
                         "%s:%d: expected 'key' or 'pad', a name and a trigger; it is ignored",
                         path.text, number);
    fclose(file);
    return ok;
}

bool mod_bindings_save(const mod_bindings *chosen, karst_error *error) {
    file_path path;
    atomic_file output;
    if (!get_path(&path, error) || !atomic_file_open(&output, path.text, error))
        return false;
    for (const mod_binding *item = chosen->items; item < chosen->items + chosen->count; item++)
        fprintf(output.file, "%s\t%s\t%s\n", device_names[item->device], item->name,
                trigger_get_name(item->trigger).text);
    return atomic_file_close(&output, true, error);
}

// ---- Triggers ----

const mod_key *mod_keys_find(const mod_keys *keys, trigger query) {
    for (const mod_key *key = keys->items; query.kind && key < keys->items + keys->count; key++) {
        const trigger *trigger = &key->triggers[query.kind == TRIGGER_PAD];
        if (trigger->kind == query.kind && trigger->code == query.code)
            return key;
    }
    return nullptr;
}

static bool is_free(const bindings *bindings, const mod_keys *keys, trigger trigger) {
    return bindings_find_action(bindings, trigger) == ACTION_COUNT &&
           !mod_keys_find(keys, trigger) &&
           !(trigger.kind == TRIGGER_KEY && trigger.code == SDL_SCANCODE_ESCAPE);
}

// Gives each key either the user's trigger, or its default if the user has chosen none.
static void resolve_triggers(mod_keys *keys, const mod_bindings *chosen, const bindings *bindings,
                             device device, bool are_defaults) {
    for (mod_key *key = keys->items; key < keys->items + keys->count; key++) {
        const size_t index = find_binding(chosen, key->info->id, device);
        if ((index == chosen->count) != are_defaults)
            continue;
        trigger trigger = are_defaults ? (struct trigger){} : chosen->items[index].trigger;
        if ((!are_defaults ||
             trigger_parse(device == DEVICE_PAD ? key->info->button : key->info->key, device,
                           &trigger)) &&
            is_free(bindings, keys, trigger))
            key->triggers[device] = trigger;
    }
}

mod_keys mod_bindings_resolve(const mod_bindings *chosen, const bindings *bindings,
                              const player_interface *interface) {
    mod_keys keys = {};
    for (size_t index = FIRST_KEY_SLOT; index < INTERFACE_SLOT_COUNT; index++)
        if (interface->slots[index].tree)
            keys.items[keys.count++].info = interface->slots[index].tree->elements;
    for (device device = 0; device < DEVICE_COUNT; device++) {
        resolve_triggers(&keys, chosen, bindings, device, false);
        resolve_triggers(&keys, chosen, bindings, device, true);
    }
    return keys;
}

void mod_bindings_assign_trigger(mod_bindings *chosen, bindings *bindings, const mod_keys *keys,
                                 const char *name, device device, trigger trigger) {
    for (const mod_key *key = keys->items; key < keys->items + keys->count; key++) {
        if (strcmp(key->info->id, name) != 0)
            continue;
        const action action = bindings_find_action(bindings, trigger);
        const mod_key *other = mod_keys_find(keys, trigger);
        if (action < ACTION_COUNT)
            bindings->triggers[device][action] = key->triggers[device];
        if (other)
            set_binding(chosen, other->info->id, device, key->triggers[device]);
        set_binding(chosen, name, device, trigger);
    }
}
