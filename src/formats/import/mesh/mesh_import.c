// The checks here reject a truncated or oversized file by name, before Assimp allocates for it.
#include "formats/import/mesh/mesh_import.h"

#include "base/file_name.h"
#include "formats/import/mesh/scene_read.h"
#include "formats/voxelizer/voxelize.h"

#include <cJSON.h>
#include <ctype.h>
#include <string.h>

enum {
    DETECTION_BYTES = 1 << 16,
    STL_TITLE_BYTES = 80,
    STL_HEADER_BYTES = 84,
    STL_TRIANGLE_BYTES = 50,
    GLB_HEADER_BYTES = 20, // with that of the JSON chunk
    GLTF_VERSION = 2,
};

static size_t get_detection_size(const byte_reader *file) {
    return file->size < DETECTION_BYTES ? file->size : DETECTION_BYTES;
}

static bool is_text(const byte_reader *file) {
    return !memchr(file->bytes, 0, get_detection_size(file));
}

static bool has_line_starting_with(const byte_reader *file, const char *prefix) {
    const size_t length = strlen(prefix);
    bool is_line_start = true;
    for (size_t offset = 0; offset + length <= get_detection_size(file); offset++) {
        if (is_line_start && memcmp(file->bytes + offset, prefix, length) == 0)
            return true;
        const uint8_t byte = file->bytes[offset];
        is_line_start = byte == '\n' || byte == '\r' || (is_line_start && isspace(byte));
    }
    return false;
}

static uint32_t load_uint32(const byte_reader *file, size_t offset) {
    input rest = input_make(file->bytes + offset, file->size - offset, nullptr);
    return (uint32_t)input_read_int32_le(&rest);
}

bool is_gltf_file(const import_job *job) {
    const byte_reader *file = &job->file->reader;
    size_t offset = 0;
    while (offset + 1 < file->size && isspace(file->bytes[offset]))
        offset++;
    return file->bytes[offset] == '{' && is_text(file);
}

bool is_obj_file(const import_job *job) {
    const byte_reader *file = &job->file->reader;
    return is_text(file) &&
           (has_line_starting_with(file, "v ") || has_line_starting_with(file, "v\t") ||
            has_line_starting_with(file, "mtllib "));
}

static uint64_t get_binary_stl_size(const byte_reader *file) {
    return STL_HEADER_BYTES + (uint64_t)load_uint32(file, STL_TITLE_BYTES) * STL_TRIANGLE_BYTES;
}

// Only its size identifies a binary STL, so a truncated one is recognized by its extension.
bool is_stl_file(const import_job *job) {
    const byte_reader *file = &job->file->reader;
    if (is_text(file))
        return has_line_starting_with(file, "solid");
    return file->size >= STL_HEADER_BYTES &&
           (file->size == get_binary_stl_size(file) ||
            (job->desc->path && name_has_extension(job->desc->path, ".stl")));
}

static bool check_stl(input *file) {
    const byte_reader *reader = &file->reader;
    if (is_text(reader)) {
        const size_t tail_size = get_detection_size(reader);
        const byte_reader tail =
            bytes_make_reader(reader->bytes + reader->size - tail_size, tail_size);
        return has_line_starting_with(&tail, "endsolid") ||
               input_fail(file, "the STL file is truncated: it has no 'endsolid'");
    }
    return reader->size == get_binary_stl_size(reader) ||
           input_fail(file,
                      "the STL file is truncated or corrupt: its %u triangles need %llu bytes, but "
                      "it has %zu",
                      load_uint32(reader, STL_TITLE_BYTES),
                      (unsigned long long)get_binary_stl_size(reader), reader->size);
}

// Assimp recurses over the nodes, so their depth is bounded first. That also detects a cycle.
static bool check_node_depths(const cJSON *nodes, heap *heap, input *file) {
    const int count = cJSON_GetArraySize(nodes);
    int *parents =
        heap_allocate_zeroed(heap, (size_t)count + 1, sizeof *parents); // numbered from 1
    if (!parents)
        return fail_memory(file->error);
    int number = 0;
    const cJSON *node, *child;
    cJSON_ArrayForEach(node, nodes) {
        number++;
        cJSON_ArrayForEach(child, cJSON_GetObjectItemCaseSensitive(node, "children")) {
            if (child->valueint < 0 || child->valueint >= count || parents[child->valueint + 1])
                input_fail(file, "glTF node %d does not exist, or has two parents",
                           child->valueint);
            else
                parents[child->valueint + 1] = number;
        }
    }
    for (number = 1; number <= count && !file->reader.failed; number++)
        for (int ancestor = number, depth = 0; ancestor && !file->reader.failed;
             ancestor = parents[ancestor])
            if (++depth > SCENE_MAX_DEPTH)
                input_fail(file, "the glTF nodes form a cycle, or nest over %d deep",
                           SCENE_MAX_DEPTH);
    heap_free(parents);
    return !file->reader.failed;
}

static bool check_gltf_document(const cJSON *root, heap *heap, input *file) {
    const char *version = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(
        cJSON_GetObjectItemCaseSensitive(root, "asset"), "version"));
    if (!version || version[0] != '0' + GLTF_VERSION)
        return input_fail(file, "it is not glTF %d: its asset.version is missing or different",
                          GLTF_VERSION);
    const cJSON *item;
    cJSON_ArrayForEach(item, cJSON_GetObjectItemCaseSensitive(root, "extensionsRequired")) {
        const char *name = cJSON_GetStringValue(item);
        if (name &&
            (strstr(name, "_meshopt_compression") || strcmp(name, "KHR_mesh_quantization") == 0))
            return input_fail(file, "quantized or meshopt-compressed glTF is not supported");
    }
    cJSON_ArrayForEach(item, cJSON_GetObjectItemCaseSensitive(root, "accessors")) {
        if (cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(item, "count")) >
            MESH_MAX_VERTICES)
            return fail(file->error, KARST_ERROR_LIMIT,
                        "a glTF accessor is over the limit of %d elements", MESH_MAX_VERTICES);
    }
    return check_node_depths(cJSON_GetObjectItemCaseSensitive(root, "nodes"), heap, file);
}

static bool check_gltf(const uint8_t *json, size_t size, heap *heap, input *file) {
    cJSON *root = cJSON_ParseWithLength((const char *)json, size);
    const bool ok = root ? check_gltf_document(root, heap, file)
                         : input_fail(file, "the glTF's JSON is invalid or truncated");
    cJSON_Delete(root);
    return ok;
}

static bool check_glb(heap *heap, input *file) {
    const byte_reader *reader = &file->reader;
    if (reader->size < GLB_HEADER_BYTES || load_uint32(reader, 8) > reader->size ||
        load_uint32(reader, 12) > reader->size - GLB_HEADER_BYTES)
        return input_fail(file, "the glTF file is truncated, at %zu bytes", reader->size);
    return check_gltf(reader->bytes + GLB_HEADER_BYTES, load_uint32(reader, 12), heap, file);
}

bool mesh_import(const import_job *job) {
    input *file = job->file;
    heap *heap = job->blocks->content->heap;
    const char *name = job->clip->model.format;
    const bool is_glb = strcmp(name, "glb") == 0;
    const scene_format format = strcmp(name, "stl") == 0   ? SCENE_STL
                                : strcmp(name, "obj") == 0 ? SCENE_OBJ
                                                           : SCENE_GLTF;
    if (format == SCENE_STL && !check_stl(file))
        return false;
    if (format == SCENE_GLTF &&
        !(is_glb ? check_glb(heap, file)
                 : check_gltf(file->reader.bytes, file->reader.size, heap, file)))
        return false;
    job->clip->model.version = format == SCENE_GLTF ? GLTF_VERSION : 0;
    triangle_mesh mesh = triangle_mesh_make(heap);
    const bool ok =
        scene_read(&mesh, job, format) &&
        voxelize_mesh(&mesh, job->desc, job->blocks, job->clip, job->progress, file->error);
    triangle_mesh_free(&mesh);
    return ok;
}
