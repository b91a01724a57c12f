// State shared by the kernels: programs, growable buffers and asynchronous readback.
#pragma once

#include "render/gl/shaders.h"
#include "render/memory.h"

typedef enum kernel {
    KERNEL_BRUSH,
    KERNEL_WRITE_BACK,
    KERNEL_RELIGHT,
    KERNEL_MARCH,
    KERNEL_COUNT
} kernel;

typedef struct gpu_buffer {
    GLuint name;
    size_t capacity;
} gpu_buffer;

typedef struct device {
    GLuint programs[KERNEL_COUNT];
    gpu_buffer cases, params, counts;
    size_t max_buffer_bytes; // GL_MAX_SHADER_STORAGE_BLOCK_SIZE
} device;

// Fails if the current context has no compute shaders. Call device_close even after a failure.
bool device_open(device *device, karst_error *error);
void device_close(device *device);

// Dispatches `groups_per_chunk` work groups for each of `count` chunks, with `buffers` at bindings
// 0 to 3. Memory barriers order it after all earlier commands and before all later ones.
void device_dispatch(const device *device, kernel kernel, const gpu_buffer *const buffers[4],
                     uint32_t groups_per_chunk, size_t count);

// Growing `buffer` discards its contents.
bool gpu_buffer_reserve(gpu_buffer *buffer, size_t bytes, karst_error *error);
bool gpu_buffer_upload(gpu_buffer *buffer, const void *bytes, size_t size, karst_error *error);
void gpu_buffer_free(gpu_buffer *buffer);

// An asynchronous copy from the GPU to the CPU.
typedef struct readback {
    gpu_buffer copy;
    size_t size;
    GLsync fence;
    const void *bytes; // valid from completion until the next readback_start
} readback;

bool readback_start(readback *readback, const gpu_buffer *source, size_t size, karst_error *error);

// Sets `bytes` if the copy has completed. Returns false only if the copy failed.
bool readback_poll(readback *readback, bool wait, karst_error *error);
void readback_free(readback *readback);
