#include "render/view/shadows.h"

enum {
    MAP_SIZE = 2048,
    NEAR_RADIUS = 40,
    MAX_RADIUS = MAX_SHADOW_DISTANCE / 2,
    TOWARDS_LIGHT = 400
};

// Shadow map texels are snapped to the world, so that shadow edges do not shimmer as the camera
// moves. Snapping is relative to a multiple of this, to preserve float precision.
enum { ANCHOR = 4096 };

static void fit_cascade(frame_uniforms *frame, int map, float radius) {
    mat4 view, projection;
    vec3 away, centre, anchor;
    glm_vec3_negate_to(frame->light_direction, away);
    glm_look((vec3){0}, away, (vec3){0, 1, 0}, view);
    glm_vec3_scale(frame->ray_forward, radius / 2, centre);
    glm_mat4_mulv3(view, centre, 1, centre);
    karst_cell eye = frame->eye_cell;
    frame_get_relative_position(frame, (karst_point){eye.x & -ANCHOR, 0, eye.z & -ANCHOR}, anchor);
    glm_mat4_mulv3(view, anchor, 1, anchor);

    float texel = 2 * radius / MAP_SIZE;
    for (int axis = 0; axis < 2; axis++)
        centre[axis] -= fmodf(centre[axis] - anchor[axis], texel);
    glm_ortho(centre[0] - radius, centre[0] + radius, centre[1] - radius, centre[1] + radius,
              -TOWARDS_LIGHT, TOWARDS_LIGHT, projection);
    glm_mat4_mul(projection, view, frame->shadow_from_position[map]);
    frame->shadow_texel[map] = texel;
}

void shadows_fit_cascades(frame_uniforms *frame, int view) {
    fit_cascade(frame, 0, NEAR_RADIUS);
    fit_cascade(frame, 1, glm_clamp((float)view, 2 * NEAR_RADIUS, MAX_RADIUS));
}

static void create_shadow_maps(shadow_maps *maps) {
    maps->texture = texture_create(UNIT_SHADOW_MAPS, GL_TEXTURE_2D_ARRAY, GL_LINEAR, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_DEPTH_COMPONENT24, MAP_SIZE, MAP_SIZE, SHADOW_MAPS, 0,
                 GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, nullptr);
    glGenFramebuffers(1, &maps->framebuffer);
}

void shadows_begin(shadow_maps *maps, int map) {
    if (!maps->texture)
        create_shadow_maps(maps);
    glBindFramebuffer(GL_FRAMEBUFFER, maps->framebuffer);
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, maps->texture, 0, map);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
    glViewport(0, 0, MAP_SIZE, MAP_SIZE);
    glClear(GL_DEPTH_BUFFER_BIT);
}

void shadows_free(shadow_maps *maps) {
    glDeleteFramebuffers(1, &maps->framebuffer);
    glDeleteTextures(1, &maps->texture);
}
