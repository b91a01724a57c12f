#include "render/gl/shaders.h"

#include "render/gl/program.h"

#include <stdio.h>

#define DEFINE(name) "#define " #name "\n"

static const struct {
    const char *vertex, *fragment, *defines;
} shader_descs[SHADER_KIND_COUNT] = {
    [SHADER_QUADS] = {"quad", "block", DEFINE(QUADS)},
    [SHADER_CUTOUT_QUADS] = {"quad", "block", DEFINE(QUADS) DEFINE(CUTOUT)},
    [SHADER_MODELS] = {"model", "block", ""},
    [SHADER_CUTOUT_MODELS] = {"model", "block", DEFINE(CUTOUT)},
    [SHADER_MODEL_INSTANCES] = {"model", "block", DEFINE(MODEL_INSTANCES)},
    [SHADER_GROUND] = {"ground", "ground", ""},
    [SHADER_MIXED_GROUND] = {"ground", "ground", DEFINE(MIXED)},
    [SHADER_TRANSLUCENT] = {"model", "block", DEFINE(BLENDED) DEFINE(WATER)},
    [SHADER_LOD] = {"lod", "lod", ""},
    [SHADER_LOD_WATER] = {"lod", "lod", DEFINE(WATER) DEFINE(LOD)},
    [SHADER_INSTANCED] = {"model", "block", DEFINE(INSTANCED) DEFINE(CUTOUT)},
    [SHADER_BLENDED_INSTANCED] = {"model", "block", DEFINE(INSTANCED) DEFINE(BLENDED)},
    [SHADER_DAY_SKY] = {"sky", "sky", ""},
    [SHADER_NIGHT_SKY] = {"sky", "sky", DEFINE(NIGHT)},
    [SHADER_SIGN] = {"sign", "sign", ""},
    [SHADER_FIGURE] = {"figure", "figure", ""},
    [SHADER_BLOB_SHADOW] = {"figure", "figure", DEFINE(BLOB_SHADOW)},
    [SHADER_MARKER] = {"marker", "marker", ""},
    [SHADER_VOLUME] = {"marker", "volume", ""},
};

static const char *const sampler_names[UNIT_COUNT] = {
    [UNIT_TILES] = "tiles",
    [UNIT_BLOCK_APPEARANCES] = "block_appearances",
    [UNIT_MATERIAL_APPEARANCES] = "material_appearances",
    [UNIT_TILE_DETAILS] = "tile_details",
    [UNIT_NOISE] = "noise",
    [UNIT_OPAQUE_DEPTH] = "opaque_depth",
    [UNIT_OPAQUE_COLOUR] = "opaque_colour",
    [UNIT_SHADOW_MAPS] = "shadow_maps",
    [UNIT_SIGN_TEXT] = "sign_text",
    [UNIT_QUADS] = "quads",
    [UNIT_QUADS + 1] = "quad_pages",
    [UNIT_QUAD_LIGHTS] = "quad_lights",
    [UNIT_MODELS] = "models",
    [UNIT_MODELS + 1] = "model_pages",
    [UNIT_GROUNDS] = "ground_vertices",
    [UNIT_GROUNDS + 1] = "ground_pages",
    [UNIT_INDICES] = "indices",
    [UNIT_INDICES + 1] = "index_pages",
    [UNIT_LOD_VERTICES] = "lod_vertices",
    [UNIT_LOD_VERTICES + 1] = "lod_pages",
};

static GLuint build_variant(shader_kind kind, unsigned variant, karst_error *error) {
    char defines[256];
    snprintf(
        defines, sizeof defines, "%s%s%s%s%s%s%s", shader_descs[kind].defines,
        variant & WITH_SHADOWS ? DEFINE(SHADOWS) : "", variant & WITH_HIDING ? DEFINE(HIDING) : "",
        variant & WITH_DISTANCE ? DEFINE(DISTANT) : "", variant & WITH_FADING ? DEFINE(FADING) : "",
        variant & WITH_NO_DETAIL ? DEFINE(NO_DETAIL) : "",
        variant & WITH_DEPTH_ONLY ? DEFINE(DEPTH_ONLY) : "");
    GLuint program =
        program_build(shader_descs[kind].vertex, shader_descs[kind].fragment, defines, error);
    if (!program)
        return 0;
    glUseProgram(program);
    for (int unit = 0; unit < UNIT_COUNT; unit++)
        if (sampler_names[unit])
            glUniform1i(glGetUniformLocation(program, sampler_names[unit]), unit);
    return program;
}

GLuint shader_use(shader_set *shaders, shader_kind kind, unsigned variant) {
    GLuint *program = &shaders->programs[kind][variant];
    if (!*program && shaders->error.status == KARST_OK)
        *program = build_variant(kind, variant, &shaders->error);
    glUseProgram(*program);
    return *program;
}

void shader_set_free(shader_set *shaders) {
    for (int kind = 0; kind < SHADER_KIND_COUNT; kind++)
        for (int variant = 0; variant < SHADER_VARIANTS; variant++)
            glDeleteProgram(shaders->programs[kind][variant]);
}

static GLuint bind_new_texture(texture_unit unit, GLenum target) {
    GLuint texture;
    glGenTextures(1, &texture);
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(target, texture);
    return texture;
}

GLuint texture_create(texture_unit unit, GLenum target, GLint min_filter, GLint mag_filter) {
    GLuint texture = bind_new_texture(unit, target);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, min_filter);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, mag_filter);
    return texture;
}

GLuint texture_create_for_buffer(texture_unit unit, GLenum format, GLuint buffer) {
    GLuint texture = bind_new_texture(unit, GL_TEXTURE_BUFFER);
    glTexBuffer(GL_TEXTURE_BUFFER, format, buffer);
    return texture;
}

GLuint buffer_create(size_t size, const void *bytes) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer);
    glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)size, bytes, GL_DYNAMIC_DRAW);
    return buffer;
}

void buffer_write(GLuint buffer, size_t offset, size_t size, const void *bytes) {
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer);
    glBufferSubData(GL_COPY_WRITE_BUFFER, (GLintptr)offset, (GLsizeiptr)size, bytes);
}

void set_float_attribute(GLuint location, int floats, size_t stride, size_t offset) {
    glEnableVertexAttribArray(location);
    glVertexAttribPointer(location, floats, GL_FLOAT, GL_FALSE, (GLsizei)stride,
                          offset_to_pointer(offset));
}

void set_back_face_culling(bool cull) {
    if (cull)
        glEnable(GL_CULL_FACE);
    else
        glDisable(GL_CULL_FACE);
}

// A driver may queue several errors, in any order.
bool gl_check_out_of_memory(void) {
    bool ran_out = false;
    for (GLenum fault; (fault = glGetError()) != GL_NO_ERROR && fault != GL_CONTEXT_LOST;)
        ran_out |= fault == GL_OUT_OF_MEMORY;
    return ran_out;
}
