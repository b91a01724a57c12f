// Fields in GPU memory: resident during a stroke, or staged for one dispatch.
#pragma once

#include "compute/device.h"

enum {
    FIELD_WORDS = KARST_FIELD_SIDE * KARST_FIELD_LAYER_WORDS,
    FIELD_BYTES = FIELD_WORDS * sizeof(int32_t),
    MAX_RESIDENT_FIELDS = 512,
};

// The location of a field in its buffer.
typedef struct field_view {
    int32_t start;     // index of its first word, if it had every layer
    int32_t low, high; // range of sample layers that contain the surface
} field_view;

// The renderer's state for one resident slot.
typedef struct resident_chunk {
    karst_cell origin;
    uint64_t generation;                // unique to each use of the slot; 0 if it is free
    bool dirty;                         // modified since it was last meshed
    uint32_t vertex_count, index_count; // of the last mesh
} resident_chunk;

typedef struct resident_fields {
    gpu_buffer buffer;
    uint32_t slot_count;
    uint64_t last_generation;
    resident_chunk chunks[MAX_RESIDENT_FIELDS];
} resident_fields;

void resident_fields_init(resident_fields *resident, const device *device);
bool resident_fields_upload(resident_fields *resident, uint32_t slot, const int32_t *words,
                            karst_error *error);

// Returns nullptr unless the chunk at `origin` is resident.
resident_chunk *resident_fields_find(resident_fields *resident, karst_cell origin);

static inline field_view get_resident_view(uint32_t slot) {
    return (field_view){(int32_t)slot * FIELD_WORDS, 0, KARST_CHUNK_SIZE};
}

// Parameters for kernels/relight.comp.
typedef struct relight_params {
    int32_t resident;
    field_view source;
} relight_params;

typedef struct staged_fields {
    gpu_buffer buffer;
    size_t used; // in bytes; reset to 0 after each dispatch
} staged_fields;

bool staged_fields_has_capacity(const staged_fields *staged);
bool staged_fields_add(staged_fields *staged, const karst_field *field, field_view *view,
                       karst_error *error);

// Copies light from `staged` fields into `resident` ones.
bool fields_relight(device *device, const resident_fields *resident, const staged_fields *staged,
                    const relight_params *params, size_t count, karst_error *error);
