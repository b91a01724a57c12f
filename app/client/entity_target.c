#include "client/entity_target.h"

#include "client/camera.h"
#include "karst.h"

#include <math.h>

// Plants have no collision, so they shield nothing.
static karst_entity find_entity_in_view(const client *client) {
    karst_ray ray = {camera_get_position(client), camera_get_aim(client), MAX_ENTITY_DISTANCE,
                     .loaded_only = true, KARST_RAY_SOLID};
    karst_hit terrain;
    karst_entity_hit hit;
    if (client->camera.orbiting || !karst_raycast(client->world, &ray, &terrain, nullptr))
        return 0;
    if (terrain.kind != KARST_HIT_NOTHING)
        ray.reach = fmax(terrain.distance, 1e-3);
    return karst_entities_raycast(client->world, &ray, &hit, nullptr) ? hit.entity : 0;
}

bool entity_target_handle_click(client *client, action button) {
    const karst_entity entity = find_entity_in_view(client);
    if (!entity)
        return false;
    if (button == ACTION_PLACE) {
        client_send(client, &(command){COMMAND_USE_ENTITY, .entity = entity});
    } else if (client->ticks_until_hit == 0) {
        client->ticks_until_hit = HIT_INTERVAL_TICKS;
        client_send(client, &(command){COMMAND_HIT_ENTITY, .entity = entity});
    }
    return true;
}
