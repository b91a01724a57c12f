// The renderer's shader programs, compiled on first use, and their texture units.
#pragma once

#include "karst.h"

#include <epoxy/gl.h>

typedef enum shader_kind {
    SHADER_QUADS,
    SHADER_CUTOUT_QUADS,
    SHADER_MODELS,
    SHADER_CUTOUT_MODELS,
    SHADER_MODEL_INSTANCES,
    SHADER_GROUND,
    SHADER_MIXED_GROUND,
    SHADER_TRANSLUCENT,
    SHADER_LOD,
    SHADER_LOD_WATER,
    SHADER_INSTANCED,
    SHADER_BLENDED_INSTANCED,
    SHADER_DAY_SKY,
    SHADER_NIGHT_SKY,
    SHADER_SIGN,
    SHADER_FIGURE,
    SHADER_BLOB_SHADOW,
    SHADER_MARKER,
    SHADER_VOLUME,
    SHADER_KIND_COUNT,
} shader_kind;

// A software renderer executes both sides of every branch per pixel, so each variant is a separate
// program.
enum {
    WITH_SHADOWS = 1 << 0,
    WITH_HIDING = 1 << 1,
    WITH_DEPTH_ONLY = 1 << 2,
    WITH_DISTANCE = 1 << 3, // per-vertex shading
    WITH_FADING = 1 << 4,
    WITH_NO_DETAIL = 1 << 5,
    SHADER_VARIANTS = 1 << 6,
};

// Each texture stays bound to its own unit. Unit 0 is reserved for the UI.
typedef enum texture_unit {
    UNIT_TILES = 1,
    UNIT_BLOCK_APPEARANCES,
    UNIT_MATERIAL_APPEARANCES,
    UNIT_TILE_DETAILS,
    UNIT_NOISE,
    UNIT_OPAQUE_DEPTH,
    UNIT_OPAQUE_COLOUR,
    UNIT_SHADOW_MAPS,
    UNIT_SIGN_TEXT,
    UNIT_QUADS, // each arena's page table is on the following unit
    UNIT_QUAD_LIGHTS = UNIT_QUADS + 2,
    UNIT_MODELS = UNIT_QUAD_LIGHTS + 2,
    UNIT_GROUNDS = UNIT_MODELS + 2,
    UNIT_INDICES = UNIT_GROUNDS + 2,
    UNIT_LOD_VERTICES = UNIT_INDICES + 2,
    UNIT_COUNT = UNIT_LOD_VERTICES + 2,
} texture_unit;

typedef struct shader_set {
    GLuint programs[SHADER_KIND_COUNT][SHADER_VARIANTS];
    karst_error error; // of the first program that failed to build
} shader_set;

// Binds and returns the program. After a build failure it returns 0, which draws nothing.
GLuint shader_use(shader_set *shaders, shader_kind kind, unsigned variant);
void shader_set_free(shader_set *shaders);

// Creates a texture, binds it to `unit` and makes that unit active.
GLuint texture_create(texture_unit unit, GLenum target, GLint min_filter, GLint mag_filter);

// Creates a buffer texture for `buffer` on `unit`.
GLuint texture_create_for_buffer(texture_unit unit, GLenum format, GLuint buffer);

// `bytes` may be nullptr. The buffer is left bound to GL_COPY_WRITE_BUFFER.
GLuint buffer_create(size_t size, const void *bytes);
void buffer_write(GLuint buffer, size_t offset, size_t size, const void *bytes);

// Returns whether GL_OUT_OF_MEMORY was raised since the last call. Clears all pending errors.
bool gl_check_out_of_memory(void);

// OpenGL takes an offset into a buffer as a pointer.
static inline const void *offset_to_pointer(size_t bytes) {
    return (const void *)bytes; // NOLINT(performance-no-int-to-ptr)
}

// Sources the attribute at `location` from floats in the bound GL_ARRAY_BUFFER.
void set_float_attribute(GLuint location, int floats, size_t stride, size_t offset);

void set_back_face_culling(bool cull);
