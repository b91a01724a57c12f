// Commands that lay paths, apply stamps, and plant or remove vegetation.
#include "common/failure.h"
#include "sim/handlers.h"

static bool get_material_name(const sim *sim, karst_material material, const char **name,
                              karst_error *error) {
    const karst_material_info *info = karst_material_describe(sim->world, material);
    *name = info ? info->name : nullptr;
    return info || failure(error, KARST_ERROR_ARGUMENT, "this world has no material %d", material);
}

static void emit_edit_event(sim *sim, const player *author, karst_point position) {
    sim_emit_event(sim, &(sim_event){SIM_EVENT_REGION_EDITED, author->id, .position = position});
}

bool execute_lay_path(sim *sim, player *author, const command *command, karst_error *error) {
    const path_payload *route = &command->route;
    karst_path_desc path = {.kind = route->kind,
                            .points = route->points,
                            .point_count = (size_t)route->point_count,
                            .width = route->width,
                            .omit_railings = !route->has_railings,
                            .omit_piers = !route->has_piers};
    if (!get_material_name(sim, route->material, &path.material, error) ||
        (route->block_name[0] &&
         !karst_block_find(sim->world, route->block_name, &path.block, error)) ||
        !karst_lay_path(sim->world, &path, error))
        return false;
    emit_edit_event(sim, author, route->points[route->point_count - 1]);
    return true;
}

bool execute_stamp(sim *sim, player *author, const command *command, karst_error *error) {
    const stamp_payload *payload = &command->stamp;
    karst_stamp_desc stamp = {.shape = payload->shape,
                              .at = payload->at,
                              .size = payload->size,
                              .height = payload->height,
                              .rotation = payload->rotation,
                              .subtract = payload->subtract,
                              .seed = payload->seed};
    const bool ok =
        (!payload->has_material ||
         get_material_name(sim, payload->material, &stamp.material, error)) &&
        (!payload->file[0] ||
         karst_height_map_load(sim->world, payload->file, (int)payload->size, &stamp.map, error)) &&
        karst_stamp(sim->world, &stamp, error);
    karst_height_map_free(stamp.map);
    if (ok)
        emit_edit_event(sim, author, stamp.at);
    return ok;
}

bool execute_plant(sim *sim, player *author, const command *command, karst_error *error) {
    const planting_payload *payload = &command->planting;
    const karst_planting_desc planting = {.at = payload->at,
                                          .radius = payload->radius,
                                          .species = (size_t)payload->species,
                                          .density = payload->density,
                                          .spacing = payload->spacing,
                                          .seed = payload->seed,
                                          .any_surface = payload->any_surface};
    size_t count;
    if (!(payload->removes
              ? karst_remove_vegetation(sim->world, payload->at, payload->radius, &count, error)
              : karst_plant(sim->world, &planting, &count, error)))
        return false;
    if (count > 0)
        emit_edit_event(sim, author, payload->at);
    return true;
}
