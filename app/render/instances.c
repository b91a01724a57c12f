#include "render/instances.h"

#include "common/light.h"
#include "render/view/atmosphere.h"

enum { ALL_FACES = (1 << KARST_FACE_COUNT) - 1 };

void instances_open(block_instances *instances, karst_world *world, terrain_batcher *batcher) {
    *instances = (block_instances){.world = world, .batcher = batcher};
    glGenVertexArrays(1, &instances->vertex_array);
    glGenBuffers(1, &instances->buffer);
}

void instances_close(block_instances *instances) {
    glDeleteVertexArrays(1, &instances->vertex_array);
    glDeleteBuffers(1, &instances->buffer);
    array_free(&instances->list);
    array_free(&instances->icon_layouts);
}

// `position` is camera-relative, and replaces `block->centre`.
static bool add_instance(block_instances *instances, const scene_block *block, vec3 position,
                         unsigned faces, karst_error *error) {
    const karst_block_info *info = karst_block_describe(instances->world, block->block);
    if (!info || info->shape == KARST_SHAPE_NONE || block->scale <= 0 || block->fade >= 1)
        return true;
    if (!array_reserve(&instances->list, instances->list.count + 1))
        return failure_of_memory(error);
    mat4 transform;
    glm_translate_make(transform, position);
    glm_rotate_x(transform, block->tilt, transform);
    glm_rotate_y(transform, block->turn, transform);
    glm_scale_uni(transform, block->scale);

    karst_light light = block->light;
    const float level = 1.0F / KARST_MAX_LIGHT;
    block_instance *instance = &instances->list.items[instances->list.count++];
    *instance = (block_instance){
        .light = {(float)light.sky * level, (float)light.red * level, (float)light.green * level,
                  (float)light.blue * level},
        .opacity = 1 - block->fade,
        .faces = (float)faces,
        .block = block->block,
        .blended = block->fade > 0 || info->opacity == KARST_TRANSLUCENT,
    };
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            instance->transform[row][column] = transform[column][row];
    return terrain_load_block_mesh(instances->batcher->terrain, block->block, error);
}

static bool is_whole_cube(const karst_world *world, karst_block block, karst_opacity opacity) {
    const karst_block_info *info = karst_block_describe(world, block);
    return info->opacity == opacity &&
           (info->shape == KARST_SHAPE_CUBE || info->shape == KARST_SHAPE_LOG);
}

static bool is_hidden(const scene *scene, const frame_uniforms *frame, karst_cell cell) {
    for (int index = 0; index < frame->hidden_count; index++) {
        karst_cell hidden = scene->hidden[index];
        if (hidden.x == cell.x && hidden.y == cell.y && hidden.z == cell.z)
            return true;
    }
    return false;
}

// Returns the neighbour whose `face` borders `cell`.
static karst_cell get_face_neighbour(karst_cell cell, int face) {
    int step[3] = {0};
    step[face / 2] = face % 2 ? -1 : 1;
    return (karst_cell){cell.x + step[0], cell.y + step[1], cell.z + step[2]};
}

// The chunk's mesh lacks the faces that a hidden cube covers, so they are drawn as instances.
static bool add_hidden_cell_faces(block_instances *instances, const scene *scene,
                                  const frame_uniforms *frame, karst_cell cell,
                                  karst_error *error) {
    karst_contents contents;
    karst_light light;
    if (!peek_cell(instances->world, cell, &contents, &light) ||
        !is_whole_cube(instances->world, contents.block, KARST_OPAQUE))
        return true;
    karst_block walls[KARST_FACE_COUNT] = {KARST_AIR};
    karst_light brightest = {0};
    for (int face = 0; face < KARST_FACE_COUNT; face++) {
        karst_cell neighbour = get_face_neighbour(cell, face);
        if (!peek_cell(instances->world, neighbour, &contents, &light))
            continue;
        brightest = light_get_max(brightest, light);
        if (!is_hidden(scene, frame, neighbour) &&
            is_whole_cube(instances->world, contents.block, KARST_OPAQUE))
            walls[face] = contents.block;
    }
    for (int face = 0; face < KARST_FACE_COUNT; face++) {
        karst_cell neighbour = get_face_neighbour(cell, face);
        vec3 position;
        frame_get_relative_position(
            frame, (karst_point){neighbour.x + 0.5, neighbour.y + 0.5, neighbour.z + 0.5},
            position);
        scene_block wall = {.block = walls[face], .scale = 1, .light = brightest};
        if (!add_instance(instances, &wall, position, 1U << face, error))
            return false;
    }
    return true;
}

static int compare_instances(const void *one, const void *other) {
    const block_instance *first = one, *second = other;
    return first->blended != second->blended ? first->blended - second->blended
                                             : first->block - second->block;
}

static void upload_instances(block_instances *instances) {
    if (instances->list.count == 0)
        return;
    qsort(instances->list.items, instances->list.count, sizeof(block_instance), compare_instances);
    glBindBuffer(GL_ARRAY_BUFFER, instances->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(instances->list.count * sizeof(block_instance)),
                 instances->list.items, GL_STREAM_DRAW);
}

bool instances_set_scene(block_instances *instances, const scene *scene,
                         const frame_uniforms *frame, karst_error *error) {
    instances->list.count = 0;
    for (size_t index = 0; index < scene->block_count; index++) {
        vec3 position;
        frame_get_relative_position(frame, scene->blocks[index].centre, position);
        if (!add_instance(instances, &scene->blocks[index], position, ALL_FACES, error))
            return false;
    }
    for (int index = 0; index < frame->hidden_count; index++)
        if (!add_hidden_cell_faces(instances, scene, frame, scene->hidden[index], error))
            return false;
    upload_instances(instances);
    return true;
}

static bool add_icon(block_instances *instances, const block_icon *icon, int height,
                     karst_error *error) {
    if (instances->block_generation != karst_block_get_generation(instances->world))
        instances->icon_layouts.count = 0;
    instances->block_generation = karst_block_get_generation(instances->world);
    if (!array_reserve(&instances->icon_layouts, (size_t)icon->block + 1))
        return failure_of_memory(error);
    while (instances->icon_layouts.count <= icon->block)
        instances->icon_layouts.items[instances->icon_layouts.count++] = (icon_layout){};
    icon_layout *layout = &instances->icon_layouts.items[icon->block];
    if (layout->part_count == 0)
        *layout = icon_layout_compute(instances->world, icon->block);
    for (int part = 0; part < layout->part_count; part++) {
        const scene_block block = {.block = layout->parts[part],
                                   .scale = icon->size / layout->extent,
                                   .turn = icon->turn + layout->turn,
                                   .tilt = ICON_TILT,
                                   .light = {.sky = KARST_MAX_LIGHT},
                                   .fade = icon->fade};
        vec3 position;
        glm_vec3_scale(layout->offsets[part], block.scale, position);
        glm_vec3_rotate(position, block.turn, GLM_YUP);
        glm_vec3_rotate(position, block.tilt, GLM_XUP);
        glm_vec3_add(position, (vec3){icon->x, (float)height - icon->y, 0}, position);
        if (!add_instance(instances, &block, position, ALL_FACES, error))
            return false;
    }
    return true;
}

bool instances_set_icons(block_instances *instances, const block_icon *icons, size_t count,
                         int height, karst_error *error) {
    instances->list.count = 0;
    for (const block_icon *icon = icons; icon < icons + count; icon++)
        if (!add_icon(instances, icon, height, error))
            return false;
    upload_instances(instances);
    return true;
}

static void bind_instance_attributes(size_t first) {
    static const struct {
        size_t offset;
        int floats;
    } inputs[] = {{offsetof(block_instance, transform[0]), 4},
                  {offsetof(block_instance, transform[1]), 4},
                  {offsetof(block_instance, transform[2]), 4},
                  {offsetof(block_instance, light), 4},
                  {offsetof(block_instance, opacity), 2}};
    for (GLuint input = 0; input < sizeof inputs / sizeof *inputs; input++) {
        set_float_attribute(input, inputs[input].floats, sizeof(block_instance),
                            first * sizeof(block_instance) + inputs[input].offset);
        glVertexAttribDivisor(input, 1);
    }
}

static void draw_instances(const block_instances *instances, bool blended, shader_kind kind,
                           unsigned variant) {
    const block_instance *list = instances->list.items;
    glBindVertexArray(instances->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, instances->buffer);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, instances->batcher->face_indices);
    for (size_t first = 0, end = 0; first < instances->list.count; first = end) {
        while (end < instances->list.count && compare_instances(&list[first], &list[end]) == 0)
            end++;
        if (list[first].blended != blended)
            continue;
        karst_range mesh = instances->batcher->terrain->block_meshes.items[list[first].block];
        shader_use(instances->batcher->shaders, kind, variant);
        set_back_face_culling(karst_block_describe(instances->world, list[first].block)->shape !=
                              KARST_SHAPE_PLANT);
        bind_instance_attributes(first);
        glDrawElementsInstancedBaseVertex(
            GL_TRIANGLES, (GLsizei)(mesh.count / FACE_VERTICES * FACE_INDICES), GL_UNSIGNED_SHORT,
            nullptr, (GLsizei)(end - first), (GLint)mesh.first);
    }
}

void instances_draw_opaque(const block_instances *instances, unsigned variant) {
    draw_instances(instances, false, SHADER_INSTANCED, variant);
}

// A depth pre-pass ensures that only the nearest surface is blended.
void instances_draw_blended(const block_instances *instances, unsigned variant) {
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    draw_instances(instances, true, SHADER_BLENDED_INSTANCED, variant);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    draw_instances(instances, true, SHADER_BLENDED_INSTANCED, variant);
}
