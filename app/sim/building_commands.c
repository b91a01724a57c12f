// Commands of the building tools.
#include "sim/build_description.h"
#include "sim/handlers.h"

#include "common/point_math.h"

bool execute_build(sim *sim, player *author, const command *command, karst_error *error) {
    build_description description;
    if (!build_describe_command(&description, author, command, error) ||
        !karst_build(sim->world, &description.desc, error))
        return false;
    sim_emit_event(sim, &(sim_event){SIM_EVENT_REGION_EDITED, author->id,
                                     .position = cell_get_centre(description.desc.to)});
    return true;
}

bool execute_set_symmetry(sim *, player *author, const command *command, karst_error *) {
    author->symmetry = command->symmetry;
    return true;
}
