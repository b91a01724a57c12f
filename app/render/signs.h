// Draws the text of the signs in view. Each frame lists them from the world's metadata, so the text
// follows every kind of edit, and only the textures are cached.
#pragma once

#include "render/sign_textures.h"
#include "render/view/frame.h"

enum { SIGN_VIEW_DISTANCE = 48 }; // in cells

// Same layout as `sign_data` in sign.vert.
typedef struct sign_uniforms {
    vec4 centre, right, up, levels, ink;
} sign_uniforms;

typedef struct visible_sign {
    karst_cell cell;
    const karst_block_info *info;
    vec3 centre; // of its text area, relative to the camera
    float distance;
    size_t text_offset, text_size; // within the `texts` of its sign_renderer
    GLuint texture;                // 0 if it is not drawn
    sign_uniforms uniforms;
} visible_sign;

// The zero value is ready for use.
typedef struct sign_renderer {
    sign_textures textures;
    ARRAY(visible_sign) visible;
    ARRAY(char) texts;
} sign_renderer;

void signs_free(sign_renderer *signs);

// Requires blending, the near depth partition and a vertex array. Draws the nearest
// MAX_SIGN_TEXTURES signs.
[[nodiscard]] bool signs_draw(sign_renderer *signs, karst_world *world, shader_set *shaders,
                              const scene *scene, frame_uniforms *frame, karst_error *error);
