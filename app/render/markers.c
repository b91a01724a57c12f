#include "render/markers.h"

#include "render/mesh/faces.h"

// Moving a marker towards the camera by this fraction of its distance avoids z-fighting, and does
// not change its screen position.
static const float DEPTH_BIAS_FRACTION = 0.006F;

// Bit n of a corner's index selects the box's maximum on axis n.
typedef vec3 box_corners[8];

void markers_open(markers *markers) {
    *markers = (struct markers){0};
    glGenVertexArrays(1, &markers->vertex_array);
    glGenBuffers(1, &markers->buffer);
    glBindVertexArray(markers->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, markers->buffer);
    set_float_attribute(0, 4, sizeof(marker_vertex), offsetof(marker_vertex, clip));
    set_float_attribute(1, 4, sizeof(marker_vertex), offsetof(marker_vertex, colour));
}

void markers_close(markers *markers) {
    glDeleteVertexArrays(1, &markers->vertex_array);
    glDeleteBuffers(1, &markers->buffer);
    array_free(&markers->vertices);
}

static void project_position(frame_uniforms *frame, const vec3 position, vec4 clip) {
    float scale = 1 - DEPTH_BIAS_FRACTION;
    glm_mat4_mulv(frame->clip_from_position,
                  (vec4){position[0] * scale, position[1] * scale, position[2] * scale, 1}, clip);
}

bool markers_add_face(markers *markers, vec4 clips[FACE_VERTICES], scene_colour colour) {
    if (!array_reserve(&markers->vertices, markers->vertices.count + FACE_INDICES))
        return false;
    for (int index = 0; index < FACE_INDICES; index++) {
        const float *clip = clips[face_pattern[index]];
        markers->vertices.items[markers->vertices.count++] =
            (marker_vertex){{clip[0], clip[1], clip[2], clip[3]}, colour};
    }
    return true;
}

// Clips a segment to the near plane. Returns false if all of it is behind the plane.
static bool clip_to_near_plane(vec4 ends[2], float near_plane) {
    if (ends[0][3] < near_plane && ends[1][3] < near_plane)
        return false;
    for (int end = 0; end < 2; end++)
        if (ends[end][3] < near_plane)
            glm_vec4_lerp(ends[end], ends[!end],
                          glm_percent(ends[end][3], ends[!end][3], near_plane), ends[end]);
    return true;
}

// Core OpenGL has no wide lines, so a line is drawn as a thin quad.
static void add_line(markers *markers, frame_uniforms *frame, const vec3 from, const vec3 to,
                     scene_colour colour, float width, bool through) {
    vec4 ends[2], corners[FACE_VERTICES];
    project_position(frame, from, ends[0]);
    project_position(frame, to, ends[1]);
    if (!clip_to_near_plane(ends, NEAR_PLANE * 1.01F))
        return;
    vec2 along;
    for (int axis = 0; axis < 2; axis++)
        along[axis] =
            (ends[1][axis] / ends[1][3] - ends[0][axis] / ends[0][3]) * frame->window_size[axis];
    glm_vec2_scale_as(along, width, along);
    for (int corner = 0; corner < FACE_VERTICES; corner++) {
        int end = corner / 2;
        float side = corner == 0 || corner == 3 ? 1 : -1, onward = end ? 1 : -1;
        float *clip = corners[corner];
        glm_vec4_copy(ends[end], clip);
        clip[0] += (onward * along[0] - side * along[1]) / frame->window_size[0] * clip[3];
        clip[1] += (onward * along[1] + side * along[0]) / frame->window_size[1] * clip[3];
        if (through)
            clip[2] = -0.999F * clip[3];
    }
    markers_add_face(markers, corners, colour);
}

static void find_corners(const frame_uniforms *frame, karst_point low, karst_point high,
                         box_corners corners) {
    for (int corner = 0; corner < 8; corner++)
        frame_get_relative_position(frame,
                                    (karst_point){corner & 1 ? high.x : low.x,
                                                  corner & 2 ? high.y : low.y,
                                                  corner & 4 ? high.z : low.z},
                                    corners[corner]);
}

static void add_edges(markers *markers, frame_uniforms *frame, box_corners corners,
                      scene_colour colour, float width, bool through) {
    for (int corner = 0; corner < 8; corner++)
        for (int axis_bit = 1; axis_bit < 8; axis_bit *= 2)
            if (!(corner & axis_bit))
                add_line(markers, frame, corners[corner], corners[corner | axis_bit], colour, width,
                         through);
}

static void add_side(markers *markers, frame_uniforms *frame, box_corners corners, int face,
                     scene_colour colour) {
    static const uint8_t sides[KARST_FACE_COUNT][FACE_VERTICES] = {
        {0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    vec4 clips[FACE_VERTICES];
    for (int index = 0; index < FACE_VERTICES; index++)
        project_position(frame, corners[sides[face][index]], clips[index]);
    markers_add_face(markers, clips, colour);
}

void markers_upload(markers *markers) {
    glBindVertexArray(markers->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, markers->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(markers->vertices.count * sizeof(marker_vertex)),
                 markers->vertices.items, GL_STREAM_DRAW);
    markers->vertices.count = 0;
}

static void flush_markers(markers *markers) {
    GLsizei count = (GLsizei)markers->vertices.count;
    markers_upload(markers);
    glDrawArrays(GL_TRIANGLES, 0, count);
}

static void find_volume_corners(const frame_uniforms *frame, const scene_volume *volume,
                                double scale, box_corners corners) {
    karst_point at = volume->centre, radii = volume->radii;
    radii = (karst_point){radii.x * scale, radii.y * scale, radii.z * scale};
    find_corners(frame, (karst_point){at.x - radii.x, at.y - radii.y, at.z - radii.z},
                 (karst_point){at.x + radii.x, at.y + radii.y, at.z + radii.z}, corners);
}

// Draws the back faces of a bounding box, which cover the volume even with the camera inside.
static void draw_volume(markers *markers, shader_set *shaders, frame_uniforms *frame,
                        const scene_volume *volume) {
    box_corners corners;
    find_volume_corners(frame, volume, 1.1, corners);
    for (int face = 0; face < KARST_FACE_COUNT; face++)
        add_side(markers, frame, corners, face, volume->colour);
    vec3 centre;
    frame_get_relative_position(frame, volume->centre, centre);
    // A selection's sides are coplanar with its blocks' faces, so a margin puts those inside.
    double margin = volume->shape == KARST_BRUSH_BOX ? 0.03 : 0;
    GLuint program = shader_use(shaders, SHADER_VOLUME, 0);
    glUniform1i(glGetUniformLocation(program, "shape"), (GLint)volume->shape);
    glUniform3fv(glGetUniformLocation(program, "centre"), 1, centre);
    glUniform3f(glGetUniformLocation(program, "radii"), (float)(volume->radii.x + margin),
                (float)(volume->radii.y + margin), (float)(volume->radii.z + margin));
    flush_markers(markers);
}

static void draw_volumes(markers *markers, shader_set *shaders, const scene *scene,
                         frame_uniforms *frame) {
    glDisable(GL_DEPTH_TEST);
    glCullFace(GL_FRONT);
    for (size_t index = 0; index < scene->volume_count; index++)
        draw_volume(markers, shaders, frame, &scene->volumes[index]);
    glCullFace(GL_BACK);
    glEnable(GL_DEPTH_TEST);
}

static void add_target(markers *markers, frame_uniforms *frame, const scene_target *target,
                       float width) {
    for (size_t index = 0; index < target->edge_count; index++) {
        vec3 from, to;
        frame_get_relative_position(frame, target->edges[index].low, from);
        frame_get_relative_position(frame, target->edges[index].high, to);
        add_line(markers, frame, from, to, (scene_colour){0.02F, 0.02F, 0.03F, 0.8F}, width, false);
    }
    const karst_hit *hit = target->hit;
    box_corners corners;
    find_corners(frame, target->box.low, target->box.high, corners);
    double normal[3] = {hit->normal.x, hit->normal.y, hit->normal.z};
    for (int axis = 0; axis < 3; axis++) {
        if (fabs(normal[axis]) < 0.9)
            continue;
        // The face that was hit may lie inside `box`, if that is the block's bounds.
        vec3 position;
        frame_get_relative_position(frame, hit->at, position);
        for (int corner = 0; corner < 8; corner++)
            corners[corner][axis] = position[axis];
        add_side(markers, frame, corners, axis * 2, (scene_colour){1, 1, 1, 0.2F});
    }
}

static void add_box_edges(markers *markers, frame_uniforms *frame, const scene_volume *volume,
                          float width) {
    box_corners corners;
    find_volume_corners(frame, volume, 1, corners);
    scene_colour faint = volume->colour;
    faint.alpha *= 0.25F;
    add_edges(markers, frame, corners, faint, width, true);
    add_edges(markers, frame, corners, volume->colour, width, false);
}

static void add_quad(markers *markers, frame_uniforms *frame, const scene_quad *quad) {
    vec4 clips[FACE_VERTICES];
    for (int corner = 0; corner < FACE_VERTICES; corner++) {
        vec3 position;
        frame_get_relative_position(frame, quad->corners[corner], position);
        project_position(frame, position, clips[corner]);
    }
    markers_add_face(markers, clips, quad->colour);
}

void markers_draw(markers *markers, shader_set *shaders, const scene *scene,
                  frame_uniforms *frame) {
    glEnable(GL_DEPTH_CLAMP); // markers may lie beyond the near partition
    glEnable(GL_CULL_FACE);
    draw_volumes(markers, shaders, scene, frame);
    glDisable(GL_CULL_FACE);

    float width = glm_max(2, frame->window_size[1] / 480);
    for (size_t index = 0; index < scene->quad_count; index++)
        add_quad(markers, frame, &scene->quads[index]);
    if (scene->target)
        add_target(markers, frame, scene->target, width);
    for (size_t index = 0; index < scene->volume_count; index++)
        if (scene->volumes[index].shape == KARST_BRUSH_BOX)
            add_box_edges(markers, frame, &scene->volumes[index], width);
    for (size_t index = 0; index < scene->line_count; index++) {
        const scene_line *line = &scene->lines[index];
        vec3 from, to;
        frame_get_relative_position(frame, line->from, from);
        frame_get_relative_position(frame, line->to, to);
        add_line(markers, frame, from, to, line->colour, line->width > 0 ? line->width : width,
                 line->through);
    }
    if (markers->vertices.count) {
        shader_use(shaders, SHADER_MARKER, 0);
        flush_markers(markers);
    }
    glDisable(GL_DEPTH_CLAMP);
}
