#include "compute/fields.h"

#include <string.h>

enum { STAGING_BYTES = 16 << 20 }; // the minimum storage block size that OpenGL guarantees

void resident_fields_init(resident_fields *resident, const device *device) {
    size_t capacity = device->max_buffer_bytes / FIELD_BYTES;
    *resident = (resident_fields){
        .slot_count = capacity < MAX_RESIDENT_FIELDS ? (uint32_t)capacity : MAX_RESIDENT_FIELDS};
}

bool resident_fields_upload(resident_fields *resident, uint32_t slot, const int32_t *words,
                            karst_error *error) {
    if (!gpu_buffer_reserve(&resident->buffer, (size_t)resident->slot_count * FIELD_BYTES, error))
        return false;
    buffer_write(resident->buffer.name, (size_t)slot * FIELD_BYTES, FIELD_BYTES, words);
    return true;
}

resident_chunk *resident_fields_find(resident_fields *resident, karst_cell origin) {
    for (resident_chunk *chunk = resident->chunks; chunk < resident->chunks + resident->slot_count;
         chunk++)
        if (chunk->generation && memcmp(&chunk->origin, &origin, sizeof origin) == 0)
            return chunk;
    return nullptr;
}

bool staged_fields_has_capacity(const staged_fields *staged) {
    return staged->used + FIELD_BYTES <= STAGING_BYTES;
}

bool staged_fields_add(staged_fields *staged, const karst_field *field, field_view *view,
                       karst_error *error) {
    if (!gpu_buffer_reserve(&staged->buffer, STAGING_BYTES, error))
        return false;
    if (staged->used == 0)
        glInvalidateBufferData(staged->buffer.name);
    size_t bytes = (size_t)field->layer_count * KARST_FIELD_LAYER_WORDS * sizeof *field->words;
    buffer_write(staged->buffer.name, staged->used, bytes, field->words);
    *view = (field_view){.start = (int32_t)(staged->used / sizeof *field->words) -
                                  (field->first_layer + 1) * KARST_FIELD_LAYER_WORDS,
                         .low = field->first_layer + 1,
                         .high = field->first_layer + field->layer_count - 2};
    staged->used += bytes;
    return true;
}

bool fields_relight(device *device, const resident_fields *resident, const staged_fields *staged,
                    const relight_params *params, size_t count, karst_error *error) {
    if (!gpu_buffer_upload(&device->params, params, count * sizeof *params, error))
        return false;
    device_dispatch(device, KERNEL_RELIGHT,
                    (const gpu_buffer *[4]){&resident->buffer, &device->params, &staged->buffer},
                    KARST_CHUNK_SIZE + 1, count);
    return true;
}
