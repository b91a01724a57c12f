#include "sim/effect.h"

#include "common/point_math.h"
#include "sim/sim.h"

#include <stdio.h>

sim_effect sim_effect_make_sound(const char *name, const karst_point *at) {
    sim_effect effect = {at ? SIM_EFFECT_SOUND : SIM_EFFECT_UNPOSITIONED,
                         .at = at ? *at : (karst_point){}, .volume = 1, .pitch = 1};
    snprintf(effect.name, sizeof effect.name, "%s", name);
    return effect;
}

bool sim_effect_reaches(const sim_effect *effect, karst_point position) {
    return effect->type == SIM_EFFECT_UNPOSITIONED ||
           point_get_distance(effect->at, position) <= EFFECT_RANGE;
}

void sim_emit_effect(const sim *sim, const player *recipient, const sim_effect *effect) {
    sim_emit_event(sim, &(sim_event){SIM_EVENT_EFFECT, recipient ? recipient->id : AUTHOR_HOST,
                                     .effect = *effect});
}
