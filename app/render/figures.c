#include "render/figures.h"

#include "render/memory.h"

constexpr float POSE_MARGIN = 1.3F;        // scales the radius of the rest pose
constexpr float MIN_PIXEL_RADIUS = 1;      // a smaller figure is not drawn
constexpr float COARSE_PIXEL_SIZE = 0.08F; // in cells; details are dropped where pixels are larger
constexpr float MAX_CASTER_DISTANCE = 48;  // of a figure outside the view, for its shadow

typedef enum figure_detail : uint8_t {
    DETAIL_FULL,
    DETAIL_COARSE,
    DETAIL_SHADOW_ONLY,
    DETAIL_NONE,
} figure_detail;

typedef struct culled_figure {
    const scene_figure *figure;
    size_t mesh_index;
    figure_detail detail;
} culled_figure;

// The instances of part n are the `count` that start at `first` + n * `count`.
typedef struct figure_batch {
    size_t mesh_index, first, count;
    figure_detail detail;
} figure_batch;

// Same order as the instance attributes of figure.vert.
typedef struct part_instance {
    karst_part_transform transform;
    float levels[4];
    float tint[3], opacity;
    float tile, emission, flash, padding;
} part_instance;

void figures_free(figure_renderer *figures) {
    figure_meshes_free(&figures->meshes);
    glDeleteBuffers(1, &figures->instance_buffer);
    array_free(&figures->culled);
    array_free(&figures->batches);
    array_free(&figures->instances);
}

static figure_detail choose_detail(const scene *scene, const frame_uniforms *frame, vec4 frustum[6],
                                   const scene_figure *figure, float radius) {
    vec3 position;
    frame_get_relative_position(frame, figure->at, position);
    const float distance = glm_vec3_norm(position), pixel_size = distance * frame->pixel_angle;
    if (radius < MIN_PIXEL_RADIUS * pixel_size || (scene->view && distance > (float)scene->view))
        return DETAIL_NONE;
    for (int plane = 0; plane < 6; plane++)
        if (glm_vec3_dot(frustum[plane], position) + frustum[plane][3] < -radius)
            return scene->shadows && distance < MAX_CASTER_DISTANCE ? DETAIL_SHADOW_ONLY
                                                                    : DETAIL_NONE;
    return pixel_size * (scene->low_quality ? 2.0F : 1.0F) > COARSE_PIXEL_SIZE ? DETAIL_COARSE
                                                                               : DETAIL_FULL;
}

static int compare_culled(const void *a, const void *b) {
    const culled_figure *first = a, *second = b;
    return first->mesh_index != second->mesh_index
               ? (first->mesh_index > second->mesh_index ? 1 : -1)
               : first->detail - second->detail;
}

static bool cull_figures(figure_renderer *figures, const karst_world *world, const scene *scene,
                         const frame_uniforms *frame, karst_error *error) {
    figures->culled.count = 0;
    if (!array_reserve(&figures->culled, scene->figure_count))
        return failure_of_memory(error);
    vec4 frustum[6];
    glm_frustum_planes((vec4 *)frame->clip_from_position, frustum);
    for (size_t index = 0; index < scene->figure_count; index++) {
        culled_figure culled = {.figure = &scene->figures[index]};
        if (culled.figure->shape == FIGURE_SHADOW && scene->shadows)
            continue;
        if (!figure_meshes_load(&figures->meshes, world, culled.figure, &culled.mesh_index, error))
            return false;
        const float radius = figures->meshes.list.items[culled.mesh_index].radius;
        culled.detail = choose_detail(scene, frame, frustum, culled.figure,
                                      radius * culled.figure->scale * POSE_MARGIN);
        if (culled.detail != DETAIL_NONE)
            figures->culled.items[figures->culled.count++] = culled;
    }
    qsort(figures->culled.items, figures->culled.count, sizeof(culled_figure), compare_culled);
    return true;
}

// Writes the instance of part n to `instances[n * stride]`.
static void pose_figure(const scene_figure *figure, const karst_entity_type *type,
                        const frame_uniforms *frame, part_instance *instances, size_t stride) {
    karst_part_transform transforms[KARST_MAX_MODEL_PARTS];
    const karst_pose_desc pose = {figure->samples,   SCENE_MAX_SAMPLES, figure->yaw,
                                  figure->pitch,     figure->roll,      figure->look_yaw,
                                  figure->look_pitch};
    karst_entity_type_compute_pose(type, &pose, transforms);
    const bool has_tile = figure->shape == FIGURE_SPRITE || figure->shape == FIGURE_CARD;
    part_instance instance = {.tint = {figure->tint.red, figure->tint.green, figure->tint.blue},
                              .opacity = figure->tint.alpha,
                              .tile = has_tile ? (float)figure->tile : -1,
                              .emission = figure->glows,
                              .flash = figure->flash};
    for (int channel = 0; channel < 4; channel++)
        instance.levels[channel] = figure->light[channel] / KARST_MAX_LIGHT;
    vec3 position;
    frame_get_relative_position(frame, figure->at, position);
    for (size_t part = 0; part < type->part_count; part++) {
        for (int row = 0; row < 3; row++) {
            for (int column = 0; column < 4; column++)
                instance.transform.rows[row][column] =
                    transforms[part].rows[row][column] * figure->scale;
            instance.transform.rows[row][3] += position[row];
        }
        instances[part * stride] = instance;
    }
}

static bool add_batch(figure_renderer *figures, const frame_uniforms *frame,
                      const culled_figure *culled, size_t count) {
    const karst_entity_type *type = figures->meshes.list.items[culled->mesh_index].type;
    const size_t first = figures->instances.count, end = first + count * type->part_count;
    if (!array_reserve(&figures->instances, end + 1) ||
        !array_reserve(&figures->batches, figures->batches.count + 1))
        return false;
    for (size_t index = 0; index < count && type->part_count; index++)
        pose_figure(culled[index].figure, type, frame, figures->instances.items + first + index,
                    count);
    figures->instances.count = end;
    figures->batches.items[figures->batches.count++] =
        (figure_batch){culled->mesh_index, first, count, culled->detail};
    return true;
}

bool figures_set_scene(figure_renderer *figures, const karst_world *world, const scene *scene,
                       const frame_uniforms *frame, karst_error *error) {
    figures->batches.count = figures->instances.count = 0;
    if (scene->figure_count == 0)
        return true;
    if (!cull_figures(figures, world, scene, frame, error))
        return false;
    const culled_figure *culled = figures->culled.items;
    for (size_t first = 0, end = 0; first < figures->culled.count; first = end) {
        while (end < figures->culled.count && compare_culled(&culled[first], &culled[end]) == 0)
            end++;
        if (!add_batch(figures, frame, &culled[first], end - first))
            return failure_of_memory(error);
    }
    if (!figures->instance_buffer)
        glGenBuffers(1, &figures->instance_buffer);
    glBindBuffer(GL_ARRAY_BUFFER, figures->instance_buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(figures->instances.count * sizeof(part_instance)),
                 figures->instances.items, GL_STREAM_DRAW);
    return true;
}

static void draw_batch(const figure_mesh *mesh, const figure_batch *batch, bool is_coarse) {
    glBindVertexArray(mesh->vertex_array);
    for (size_t part = 0; part < mesh->type->part_count; part++) {
        const part_range *range = &mesh->parts[part];
        const size_t offset = (batch->first + part * batch->count) * sizeof(part_instance);
        for (GLuint index = 0; index < sizeof(part_instance) / sizeof(float[4]); index++) {
            set_float_attribute(FIGURE_VERTEX_ATTRIBUTES + index, 4, sizeof(part_instance),
                                offset + index * sizeof(float[4]));
            glVertexAttribDivisor(FIGURE_VERTEX_ATTRIBUTES + index, 1);
        }
        glDrawElementsInstanced(
            GL_TRIANGLES, (GLsizei)(6 * (is_coarse ? range->coarse_count : range->count)),
            GL_UNSIGNED_INT, offset_to_pointer(range->first * sizeof(uint32_t[6])),
            (GLsizei)batch->count);
    }
}

void figures_draw(const figure_renderer *figures, shader_set *shaders, figure_pass pass,
                  unsigned variant) {
    const bool draws_blobs = pass == FIGURE_PASS_BLOB_SHADOWS;
    for (size_t index = 0; index < figures->batches.count; index++) {
        const figure_batch *batch = &figures->batches.items[index];
        if ((batch->mesh_index == FIGURE_SHADOW) != draws_blobs ||
            (batch->detail == DETAIL_SHADOW_ONLY && pass != FIGURE_PASS_SHADOW_MAP))
            continue;
        shader_use(shaders, draws_blobs ? SHADER_BLOB_SHADOW : SHADER_FIGURE, variant);
        set_back_face_culling(true);
        glBindBuffer(GL_ARRAY_BUFFER, figures->instance_buffer);
        draw_batch(&figures->meshes.list.items[batch->mesh_index], batch,
                   batch->detail != DETAIL_FULL || pass == FIGURE_PASS_SHADOW_MAP);
    }
}
