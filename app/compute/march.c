#include "compute/march.h"

static bool reserve_texture_buffer(gpu_buffer *buffer, size_t bytes, GLuint *texture, GLenum format,
                                   karst_error *error) {
    if (!gpu_buffer_reserve(buffer, bytes, error))
        return false;
    if (!*texture)
        glGenTextures(1, texture);
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_BUFFER, *texture);
    glTexBuffer(GL_TEXTURE_BUFFER, format, buffer->name);
    return true;
}

bool march_output_reserve(march_output *output, size_t vertices, size_t indices,
                          karst_error *error) {
    return reserve_texture_buffer(&output->vertices, vertices * sizeof(karst_ground_vertex),
                                  &output->target.vertices, GL_RGBA32UI, error) &&
           reserve_texture_buffer(&output->indices, indices * sizeof(uint32_t),
                                  &output->target.indices, GL_R32UI, error);
}

void march_output_free(march_output *output) {
    glDeleteTextures(1, &output->target.vertices);
    glDeleteTextures(1, &output->target.indices);
    gpu_buffer_free(&output->vertices);
    gpu_buffer_free(&output->indices);
}

bool march_dispatch(device *device, const gpu_buffer *fields, const march_params *params,
                    size_t count, march_target target, readback *counts, karst_error *error) {
    if (!gpu_buffer_upload(&device->params, params, count * sizeof *params, error) ||
        !gpu_buffer_reserve(&device->counts, count * sizeof(march_counts), error))
        return false;
    // Bound as images, because the arenas may exceed the maximum storage block size.
    glBindImageTexture(0, target.vertices, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA32UI);
    glBindImageTexture(1, target.indices, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_R32UI);
    device_dispatch(
        device, KERNEL_MARCH,
        (const gpu_buffer *[4]){fields, &device->params, &device->counts, &device->cases}, 1,
        count);
    return readback_start(counts, &device->counts, count * sizeof(march_counts), error);
}
