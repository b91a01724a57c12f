// Runs mods on an authoritative simulation. See docs/modding.md.
#pragma once

#include "mods/world_mods.h"
#include "sim/sim.h"

typedef struct mods mods;

typedef enum mod_report_type : uint8_t {
    MOD_REPORT_PRINT,  // `text` is from the mod's `print`
    MOD_REPORT_NOTICE, // these two are sentences for the user, which name the mod
    MOD_REPORT_ERROR,
} mod_report_type;

typedef struct mods_desc {
    sim *sim;             // must outlive the mods
    const mod_list *list; // is copied
    bool reloads;         // a mod starts again when its files change
    void (*report)(void *context, mod_report_type type, const char *mod_name, const char *text);
    void *context;
    double time_limit_seconds; // of processor time for a mod in one tick or event; 0 selects 1
} mods_desc;

// Runs each mod.lua; do so before players join. A mod's failure is only reported. For an empty
// list, `opened` is set to nullptr.
[[nodiscard]] bool mods_open(mods **opened, const mods_desc *desc, karst_error *error);

// `mods` may be nullptr.
void mods_close(mods *mods);

// Reloads the mods whose files have changed. With `reloads`, ticks do so periodically.
void mods_reload_changed(mods *mods);
