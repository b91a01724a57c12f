// The JSON chunk precedes the binary chunk that it describes. The binary data is streamed first,
// and shifted at the end to make space for the JSON.
#include "formats/export/glb.h"

#include "base/result.h"
#include "formats/export/gltf.h"
#include "platform/stream.h"
#include "shared/png_writer.h"

#include <string.h>

enum { HEADER_BYTES = 12, CHUNK_HEADER_BYTES = 8, MOVE_BYTES = 1 << 16 };

typedef struct glb {
    const atomic_file *output;
    material_table materials;
    gltf document;
} glb;

// Pads the data written since `start` to the 4-byte alignment that glTF requires.
static gltf_span end_span(FILE *file, int64_t start) {
    const int64_t size = stream_get_offset(file) - start;
    fwrite("\0\0", 1, (size_t)(-size & 3), file);
    return (gltf_span){start, size};
}

static gltf_span write_span(FILE *file, const buffer *bytes) {
    const int64_t start = stream_get_offset(file);
    fwrite(bytes->bytes, 1, bytes->size, file);
    return end_span(file, start);
}

static bool check_size(const atomic_file *output, int64_t size, karst_error *error) {
    return size <= UINT32_MAX ||
           fail(error, KARST_ERROR_LIMIT, "cannot write '%s': a .glb holds at most 4 GiB",
                output->path);
}

static bool write_batch(void *context, uint32_t material, const batch *batch, karst_error *error) {
    glb *glb = context;
    const gltf_span vertices = write_span(glb->output->file, &batch->vertices);
    const gltf_span indices = write_span(glb->output->file, &batch->indices);
    gltf_add_primitive(&glb->document, materials_get(&glb->materials, material), material, batch,
                       vertices, indices);
    return check_size(glb->output, indices.start + indices.size, error);
}

static bool write_materials(glb *glb, const export_job *job, karst_error *error) {
    const atomic_file *output = glb->output;
    hash_table images = hash_table_make(glb->materials.pixels.heap, sizeof(uint16_t));
    bool written = true;
    for (uint32_t index = 0; written && index < glb->materials.used.count; index++) {
        const export_material material = materials_get(&glb->materials, index);
        const char *name = materials_get_name(&glb->materials, index);
        const uint32_t old_count = images.count,
                       texture = hash_table_insert(&images, &material.image);
        gltf_add_material(&glb->document, material, name, texture);
        if (texture < old_count)
            continue;
        const karst_tile image = materials_render_image(&glb->materials, material.image, NO_TINT);
        const int64_t start = stream_get_offset(output->file);
        written = (image.pixels ? png_write_tile(output, image, error) : fail_memory(error)) &&
                  export_report_progress(job, 1, error);
        gltf_add_texture(&glb->document, name, end_span(output->file, start),
                         material.image >= PALETTE_IMAGE);
    }
    glb->document.failed |= images.keys.failed;
    hash_table_free(&images);
    return written;
}

static bool shift_file_contents(export_job *job, int64_t size, int64_t distance,
                                karst_error *error) {
    FILE *file = job->output.file;
    uint8_t bytes[MOVE_BYTES];
    for (int64_t end = size; end > 0; end -= MOVE_BYTES) {
        const int64_t start = end > MOVE_BYTES ? end - MOVE_BYTES : 0;
        stream_seek(file, start);
        size_t count = fread(bytes, 1, (size_t)(end - start), file);
        stream_seek(file, start + distance);
        fwrite(bytes, 1, count, file);
        if (!export_advance(job, 1, error))
            return false;
    }
    return true;
}

static void write_chunk_header(FILE *file, int64_t size, const char type[4]) {
    fwrite(&(uint32_t){(uint32_t)size}, sizeof(uint32_t), 1, file);
    fwrite(type, 4, 1, file);
}

static bool write_header_and_json(export_job *job, const char *json, int64_t data_size,
                                  karst_error *error) {
    FILE *file = job->output.file;
    const int64_t length = (int64_t)strlen(json), padded = (length + 3) & ~3;
    const int64_t prefix_size = HEADER_BYTES + padded + (data_size ? 2 : 1) * CHUNK_HEADER_BYTES;
    if (!check_size(&job->output, prefix_size + data_size, error) ||
        !shift_file_contents(job, data_size, prefix_size, error))
        return false;
    stream_seek(file, 0);
    fwrite("glTF", 4, 1, file);
    fwrite((uint32_t[]){2, (uint32_t)(prefix_size + data_size)}, sizeof(uint32_t), 2, file);
    write_chunk_header(file, padded, "JSON");
    fprintf(file, "%-*s", (int)padded, json);
    if (data_size)
        write_chunk_header(file, data_size, "BIN");
    return true;
}

bool glb_write(export_job *job, karst_error *error) {
    glb glb = {&job->output, materials_create(job->source->blocks), gltf_begin()};
    const batch_sink sink = {write_batch, &glb, .tints_in_vertices = true};
    bool written =
        batches_export(job, &glb.materials, sink, error) && write_materials(&glb, job, error);
    const int64_t data_size = stream_get_offset(job->output.file);
    char *json = gltf_end(&glb.document, data_size);
    written =
        written && (json ? write_header_and_json(job, json, data_size, error) : fail_memory(error));
    cJSON_free(json);
    materials_free(&glb.materials);
    return written;
}
