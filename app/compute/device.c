#include "compute/device.h"

#include "render/gl/program.h"

const unsigned char *kernel_file(const char *name, size_t *size);

static bool build_programs(device *device, karst_error *error) {
    static const char *const files[KERNEL_COUNT] = {[KERNEL_BRUSH] = "brush",
                                                    [KERNEL_WRITE_BACK] = "write_back",
                                                    [KERNEL_RELIGHT] = "relight",
                                                    [KERNEL_MARCH] = "march"};
    size_t size = karst_rules_glsl(nullptr, 0);
    char *rules = malloc(size);
    if (!rules)
        return failure_of_memory(error);
    karst_rules_glsl(rules, size);
    bool built = true;
    for (kernel kernel = 0; built && kernel < KERNEL_COUNT; kernel++) {
        device->programs[kernel] = program_build_kernel(kernel_file, files[kernel], rules, error);
        built = device->programs[kernel];
    }
    free(rules);
    return built;
}

bool device_open(device *device, karst_error *error) {
    *device = (struct device){0};
    if (epoxy_gl_version() < 43)
        return failure(error, KARST_ERROR_LIMIT,
                       "compute shaders need OpenGL 4.3, but %s has %d.%d",
                       glGetString(GL_RENDERER), epoxy_gl_version() / 10, epoxy_gl_version() % 10);
    GLint64 max_buffer_bytes;
    glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &max_buffer_bytes);
    device->max_buffer_bytes = (size_t)max_buffer_bytes;
    uint8_t cases[KARST_CUBE_CASES][KARST_CUBE_CASE_BYTES];
    karst_rules_cases(cases);
    return build_programs(device, error) &&
           gpu_buffer_upload(&device->cases, cases, sizeof cases, error);
}

void device_close(device *device) {
    for (kernel kernel = 0; kernel < KERNEL_COUNT; kernel++)
        glDeleteProgram(device->programs[kernel]);
    gpu_buffer_free(&device->cases);
    gpu_buffer_free(&device->params);
    gpu_buffer_free(&device->counts);
}

void device_dispatch(const device *device, kernel kernel, const gpu_buffer *const buffers[4],
                     uint32_t groups_per_chunk, size_t count) {
    for (GLuint binding = 0; binding < 4 && buffers[binding]; binding++)
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, buffers[binding]->name);
    glUseProgram(device->programs[kernel]);
    // The previous frame may still be reading arena ranges since reallocated to this kernel, and
    // the previous results may still be being copied out of its output buffer.
    glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_SHADER_STORAGE_BARRIER_BIT);
    glDispatchCompute(groups_per_chunk, (GLuint)count, 1);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT |
                    GL_TEXTURE_FETCH_BARRIER_BIT | GL_ELEMENT_ARRAY_BARRIER_BIT);
}

static bool reserve_buffer(gpu_buffer *buffer, size_t bytes, GLenum usage, karst_error *error) {
    if (!buffer->name)
        glGenBuffers(1, &buffer->name);
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer->name);
    if (bytes <= buffer->capacity)
        return true;
    glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)bytes, nullptr, usage);
    buffer->capacity = gl_check_out_of_memory() ? 0 : bytes;
    return buffer->capacity ||
           failure(error, KARST_ERROR_MEMORY, "out of graphics memory: choose the CPU mesher");
}

bool gpu_buffer_reserve(gpu_buffer *buffer, size_t bytes, karst_error *error) {
    return reserve_buffer(buffer, bytes, GL_DYNAMIC_COPY, error);
}

bool gpu_buffer_upload(gpu_buffer *buffer, const void *bytes, size_t size, karst_error *error) {
    if (!reserve_buffer(buffer, size, GL_STREAM_DRAW, error))
        return false;
    // Invalidating lets the driver skip waiting for a kernel that still reads the old contents.
    glInvalidateBufferData(buffer->name);
    buffer_write(buffer->name, 0, size, bytes);
    return true;
}

void gpu_buffer_free(gpu_buffer *buffer) {
    glDeleteBuffers(1, &buffer->name);
    *buffer = (gpu_buffer){0};
}

bool readback_start(readback *readback, const gpu_buffer *source, size_t size, karst_error *error) {
    if (readback->bytes) {
        glBindBuffer(GL_COPY_WRITE_BUFFER, readback->copy.name);
        glUnmapBuffer(GL_COPY_WRITE_BUFFER);
        readback->bytes = nullptr;
    }
    if (!reserve_buffer(&readback->copy, size, GL_STREAM_READ, error))
        return false;
    glBindBuffer(GL_COPY_READ_BUFFER, source->name);
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, (GLsizeiptr)size);
    glDeleteSync(readback->fence);
    glFlush(); // Mesa 22's Zink may never signal a fence that is submitted with the copy
    readback->fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    readback->size = size;
    glFlush();
    return true;
}

bool readback_poll(readback *readback, bool wait, karst_error *error) {
    const GLuint64 second = 1000000000;
    GLenum state;
    do
        state = glClientWaitSync(readback->fence, 0, wait ? second : 0);
    while (wait && state == GL_TIMEOUT_EXPIRED);
    if (state == GL_TIMEOUT_EXPIRED)
        return true;
    glBindBuffer(GL_COPY_READ_BUFFER, readback->copy.name);
    if (state != GL_WAIT_FAILED)
        readback->bytes =
            glMapBufferRange(GL_COPY_READ_BUFFER, 0, (GLsizeiptr)readback->size, GL_MAP_READ_BIT);
    return readback->bytes ||
           failure(error, KARST_ERROR_MEMORY, "cannot read back the compute results from the GPU");
}

void readback_free(readback *readback) {
    glDeleteSync(readback->fence);
    gpu_buffer_free(&readback->copy);
    *readback = (struct readback){0};
}
