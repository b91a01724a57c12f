#include "render/icon_layout.h"

#include <string.h>

// A smaller model is enlarged no further, so that a button does not look like a cube.
static const float MIN_EXTENT = 0.85F;
static const float PLANT_EXTENT = 1.1F, PLANT_TURN = 0.25F;

static bool has_offset(const karst_property_desc *property) {
    static const int no_offsets[KARST_MAX_BLOCK_CELLS][3];
    return memcmp(property->offsets, no_offsets, sizeof no_offsets) != 0;
}

static void list_parts(icon_layout *layout, karst_world *world, karst_block block,
                       const karst_shape_desc *shape) {
    layout->parts[0] = block;
    layout->part_count = 1;
    for (size_t index = 0; index < shape->property_count; index++) {
        const karst_property_desc *property = &shape->properties[index];
        if (!has_offset(property))
            continue;
        int count = 0;
        for (; count < KARST_MAX_BLOCK_CELLS && property->values[count] &&
               karst_block_set_state(world, block, property->name, property->values[count],
                                     &layout->parts[count], nullptr);
             count++)
            for (int axis = 0; axis < 3; axis++)
                layout->offsets[count][axis] = (float)property->offsets[count][axis];
        layout->part_count = count;
    }
}

static void extend_bounds(vec3 bounds[2], vec3 offset, vec3 point) {
    glm_vec3_add(point, offset, point);
    glm_vec3_minv(bounds[0], point, bounds[0]);
    glm_vec3_maxv(bounds[1], point, bounds[1]);
}

static void add_mesh_bounds(vec3 bounds[2], vec3 offset, karst_mesh mesh) {
    if (mesh.quad_count) {
        extend_bounds(bounds, offset, (vec3){0, 0, 0});
        extend_bounds(bounds, offset, (vec3){1, 1, 1});
    }
    for (uint32_t index = 0; index < mesh.model_vertex_count; index++) {
        const karst_model_vertex *vertex = &mesh.model_vertices[index];
        vec3 point = {vertex->x, vertex->y, vertex->z};
        glm_vec3_divs(point, KARST_MODEL_UNIT, point);
        extend_bounds(bounds, offset, point);
    }
}

// Whether the block is placed with its north side towards the player, as a chest is.
static bool faces_player(const karst_shape_desc *shape) {
    for (size_t index = 0; index < shape->placement_count; index++) {
        const char *set = shape->placement[index].set;
        if (set && (strstr(set, "facing=@back") || strstr(set, "facing=@face")))
            return true;
    }
    return false;
}

icon_layout icon_layout_compute(karst_world *world, karst_block block) {
    const karst_shape_desc *shape = karst_block_describe_shape(world, block);
    if (!shape)
        return (icon_layout){};
    icon_layout layout = {};
    list_parts(&layout, world, block, shape);
    vec3 bounds[2], centre, size;
    glm_aabb_invalidate(bounds);
    for (int part = 0; part < layout.part_count; part++)
        add_mesh_bounds(bounds, layout.offsets[part], karst_block_mesh(world, layout.parts[part]));
    if (!glm_aabb_isvalid(bounds))
        return (icon_layout){};
    glm_aabb_center(bounds, centre);
    glm_vec3_subs(centre, 0.5F, centre);
    for (int part = 0; part < layout.part_count; part++)
        glm_vec3_sub(layout.offsets[part], centre, layout.offsets[part]);

    // The projection of the bounding box, seen from a corner. A slab has the scale of a cube.
    glm_vec3_sub(bounds[1], bounds[0], size);
    const float width = (size[0] + size[2]) * GLM_SQRT1_2f;
    const float height = size[1] * cosf(ICON_TILT) + width * sinf(ICON_TILT);
    layout.extent = fmaxf(fmaxf(width * 1.11F, height), MIN_EXTENT);
    layout.turn = GLM_PI_4f + (faces_player(shape) ? GLM_PIf : 0);
    // A plant's quads lie on its cell's diagonals, and would be edge-on at 45 degrees.
    if (karst_block_describe(world, block)->shape == KARST_SHAPE_PLANT) {
        layout.turn = PLANT_TURN;
        layout.extent = PLANT_EXTENT;
    }
    return layout;
}
