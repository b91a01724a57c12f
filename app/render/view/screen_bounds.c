#include "render/view/screen_bounds.h"

#include "render/view/depth_partitions.h"

// A tolerance of several depth buffer steps, for rounding.
static const double DEPTH_TOLERANCE = 8.0 / (1 << 24);

// Computes clip-space `component` of the four corners at each z end of `box`.
static inline void project_corners(frame_uniforms *frame, vec3 box[2], int component,
                                   vec4 ends[2]) {
    vec4 *matrix = frame->clip_from_position, face;
    glm_vec4_scale((vec4){box[0][0], box[1][0], box[0][0], box[1][0]}, matrix[0][component], face);
    glm_vec4_muladds((vec4){box[0][1], box[0][1], box[1][1], box[1][1]}, matrix[1][component],
                     face);
    for (int end = 0; end < 2; end++)
        glm_vec4_adds(face, matrix[2][component] * box[end][2] + matrix[3][component], ends[end]);
}

static inline float get_min_component(vec4 ends[2]) {
    vec4 minimum;
    glm_vec4_minv(ends[0], ends[1], minimum);
    return glm_vec4_min(minimum);
}

static inline float get_max_component(vec4 ends[2]) {
    vec4 maximum;
    glm_vec4_maxv(ends[0], ends[1], maximum);
    return glm_vec4_max(maximum);
}

bool compute_screen_bounds(frame_uniforms *frame, vec3 box[2], screen_bounds *bounds) {
    vec4 view_depths[2], across[2];
    project_corners(frame, box, 3, view_depths);
    float nearest = get_min_component(view_depths);
    if (nearest < NEAR_PLANE)
        return false;
    for (int axis = 0; axis < 2; axis++) {
        project_corners(frame, box, axis, across);
        for (int end = 0; end < 2; end++)
            glm_vec4_div(across[end], view_depths[end], across[end]);
        // A margin of one pixel ensures that even a thin box covers a pixel.
        float pixel = 2 / frame->window_size[axis];
        bounds->low[axis] = get_min_component(across) - pixel;
        bounds->high[axis] = get_max_component(across) + pixel;
    }
    double depth = partitions_get_depth(nearest * 0.999F) - DEPTH_TOLERANCE;
    bounds->depth = depth > 0 ? depth : 0;
    return true;
}
