// The public calls that look up a world's entity types.
#include "figure/part_mesh.h"
#include "world/world.h"

size_t karst_entity_type_count(const karst_world *world) {
    return world->definition.content.entity_type_count;
}

const karst_entity_type *karst_entity_type_at(const karst_world *world, size_t index) {
    return index < karst_entity_type_count(world) ? world->definition.content.entity_types[index]
                                                  : nullptr;
}

const karst_entity_type *karst_entity_type_find(const karst_world *world, const char *name) {
    return content_find_entity_type(&world->definition.content, name);
}

size_t karst_model_part_get_mesh(const karst_world *world, const karst_model_part *part,
                                 karst_model_quad *quads, size_t capacity) {
    return part_mesh_build(&world->definition.content, part, quads, capacity);
}

bool karst_tile_find(const karst_world *world, const char *name, size_t *index) {
    const int found = content_find_tile(&world->definition.content, name);
    if (found >= 0)
        *index = (size_t)found;
    return found >= 0;
}
