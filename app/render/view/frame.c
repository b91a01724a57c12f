#include "render/view/frame.h"

#include "common/cells.h"

// The period of all animations, in seconds.
static const double CLOCK_PERIOD = 3600;

static void set_eye_position(frame_uniforms *frame, karst_point eye) {
    karst_cell cell = cell_from_point(eye);
    frame->eye_cell = cell;
    glm_vec3_copy((vec3){(float)(eye.x - cell.x), (float)(eye.y - cell.y), (float)(eye.z - cell.z)},
                  frame->eye_fraction);
}

static void set_eye_direction(frame_uniforms *frame, karst_point forward) {
    double level = hypot(forward.x, forward.z), length = hypot(level, forward.y);
    glm_vec3_copy((vec3){(float)(forward.x / length), (float)(forward.y / length),
                         (float)(forward.z / length)},
                  frame->ray_forward);
    glm_vec3_copy(level > 0 ? (vec3){(float)(-forward.z / level), 0, (float)(forward.x / level)}
                            : (vec3){1, 0, 0},
                  frame->ray_right);
    glm_vec3_cross(frame->ray_right, frame->ray_forward, frame->ray_up);
}

static void set_hidden_cells(frame_uniforms *frame, const scene *scene) {
    size_t count = scene->hidden_count < SCENE_MAX_HIDDEN ? scene->hidden_count : SCENE_MAX_HIDDEN;
    frame->hidden_count = (int32_t)count;
    for (size_t index = 0; index < count; index++) {
        karst_cell cell = scene->hidden[index], eye = frame->eye_cell;
        glm_vec4_copy((vec4){(float)((double)cell.x - eye.x), (float)(cell.y - eye.y),
                             (float)((double)cell.z - eye.z), 0},
                      frame->hidden_cells[index]);
    }
}

void frame_set_camera(frame_uniforms *frame, const scene *scene) {
    set_eye_position(frame, scene->camera.at);
    set_eye_direction(frame, scene->camera.forward);
    set_hidden_cells(frame, scene);
    frame->seconds = (float)fmod(scene->seconds, CLOCK_PERIOD);
    glm_vec2_copy((vec2){(float)scene->width, (float)scene->height}, frame->window_size);

    float field =
        glm_rad(scene->camera.field_of_view > 0 ? (float)scene->camera.field_of_view : 70);
    float aspect = frame->window_size[0] / frame->window_size[1], half_height = tanf(field / 2);
    mat4 view, projection;
    glm_look((vec3){0}, frame->ray_forward, frame->ray_up, view);
    glm_perspective(field, aspect, NEAR_PLANE, NEAR_PARTITION_END, projection);
    glm_mat4_mul(projection, view, frame->clip_from_position);
    glm_vec3_scale(frame->ray_right, half_height * aspect, frame->ray_right);
    glm_vec3_scale(frame->ray_up, half_height, frame->ray_up);
    frame->pixel_angle = 2 * half_height / frame->window_size[1];
}

void frame_set_orthographic(frame_uniforms *frame, int width, int height) {
    float depth = (float)(width + height);
    glm_ortho(0, (float)width, 0, (float)height, -depth, depth, frame->clip_from_position);
}

void frame_get_relative_position(const frame_uniforms *frame, karst_point point, vec3 position) {
    position[0] = (float)(point.x - frame->eye_cell.x) - frame->eye_fraction[0];
    position[1] = (float)(point.y - frame->eye_cell.y) - frame->eye_fraction[1];
    position[2] = (float)(point.z - frame->eye_cell.z) - frame->eye_fraction[2];
}
