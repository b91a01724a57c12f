// pack.entity.
#include "pack/entity_schema.h"
#include "pack/loader.h"
#include "pack/schema_codec.h"
#include "pack/schema_reader.h"

static const karst_entity_type default_type = {
    .width = 0.6F, .height = 1.8F, .speed = 2, .gravity = 28, .jump_height = 1.25F};

// A model's front is at its south once imported, and an entity faces north.
static void rotate_half_turn(karst_model_part *part) {
    const size_t slice_size = (size_t)part->voxel_size[0] * (size_t)part->voxel_size[2];
    for (size_t start = 0; start < part->voxel_count; start += slice_size) {
        uint8_t *first = (uint8_t *)part->voxels + start, *last = first + slice_size - 1;
        for (; first < last; first++, last--) {
            const uint8_t voxel = *first;
            *first = *last;
            *last = voxel;
        }
    }
}

// Without `bounds`, the voxels stand centred on the pivot, each `scale` sixteenths wide.
static void position_voxels(karst_model_part *part, float scale) {
    rotate_half_turn(part);
    bool has_bounds = false;
    for (int index = 0; index < 6; index++)
        has_bounds |= part->voxel_bounds[index] != 0;
    for (int axis = 0; part->voxel_count && !has_bounds && axis < 3; axis++) {
        const float size = (float)part->voxel_size[axis] * scale;
        part->voxel_bounds[axis] = part->pivot[axis] - (axis == 1 ? 0 : size / 2);
        part->voxel_bounds[axis + 3] = part->voxel_bounds[axis] + size;
    }
}

static void check_sounds(const fields *call, const char *prefix) {
    const char *name = lua_pushfstring(call->lua, "%s_call", prefix);
    if (!content_find_sound(get_loader(call->lua)->content, name))
        field_fail(call, "sounds", "the set '%s' needs a sound called '%s'", prefix, name);
}

int define_entity(lua_State *lua) {
    loader *loader = get_loader(lua);
    content *content = loader->content;
    const char *names[MAX_FIELD_NAMES] = {"name", "model"};
    schema_list_field_names(&entity_type_schema, names);
    const fields call = fields_open_argument(lua, "entity", names);
    if (content_find_entity_type(content, field_get_string(&call, "name")) &&
        !loader_replaces_existing(loader))
        return 0;

    karst_entity_type type = default_type;
    schema_read(&call, &entity_type_schema, &type);
    for (size_t index = 0; index < type.part_count; index++)
        position_voxels((karst_model_part *)&type.parts[index], 1);
    karst_model_part body = {.name = "body"};
    if (field_is_set(&call, "model")) {
        if (type.part_count)
            field_fail(&call, "model", "set either it or `parts`, not both");
        schema_read_model(&call, &model_part_schema, &body);
        position_voxels(&body, 16 * type.height / (float)body.voxel_size[1]);
        type.parts = &body;
        type.part_count = 1;
    }
    karst_error *cause = &loader->cause;
    if (!entity_type_resolve(&type, content, cause))
        loader_fail(&call);
    if (type.sounds)
        check_sounds(&call, type.sounds);
    karst_entity_type *copy = schema_copy(&entity_type_schema, &type, content, cause);
    if (!copy || !entity_type_resolve(copy, content, cause) ||
        !content_put_entity_type(content, copy, cause))
        loader_fail(&call);
    return 0;
}
