#include "sim/mod_event.h"

#include "common/failure.h"
#include "sim/state.h"

void sim_set_mod_hooks(sim *sim, mod_hooks hooks) { sim->mods = hooks; }

bool sim_dispatch_mod_event(sim *sim, const mod_event *event) {
    return !sim->mods.dispatch || sim->mods.dispatch(sim->mods.context, event);
}

bool sim_ask_mods(sim *sim, const mod_event *event, karst_error *error) {
    return sim_dispatch_mod_event(sim, event) ||
           failure(error, KARST_ERROR_ARGUMENT, "a mod does not allow that");
}

void sim_suspend_mods(sim *sim) { sim->mod_suspension_count++; }
void sim_resume_mods(sim *sim) { sim->mod_suspension_count--; }
bool sim_are_mods_suspended(const sim *sim) { return sim->mod_suspension_count > 0; }

bool sim_describe_mod(const sim *sim, size_t index, mod_status *status) {
    return sim->mods.describe && sim->mods.describe(sim->mods.context, index, status);
}

void sim_advance_mods(sim *sim, double seconds) {
    if (sim->mods.advance)
        sim->mods.advance(sim->mods.context, seconds);
}
