// Parses the chunks, models and palette of a MagicaVoxel file. vox_scene.c has the scene graph.
#include "base/result.h"
#include "formats/import/vox_scene.h"
#include "formats/model.h"
#include "grid/content.h"

#include <string.h>

enum { PALETTE_SIZE = 255, VOXEL_BYTES = 4, HEADER_BYTES = 20, VOXELS_PER_REPORT = 1 << 14 };

typedef struct vox_model {
    int32_t size[3];
    size_t count;
    const uint8_t *voxels;   // x, y, z and a colour index
    const uint8_t *variants; // two bytes for each voxel, or nullptr
} vox_model;

typedef struct vox_file {
    vox_model next; // holds the latest SIZE chunk
    buffer models;
    vox_scene scene;
    const uint8_t *palette;
    byte_reader metadata;
} vox_file;

// A cube of six levels without black, then ramps of red, green, blue and grey between the levels.
static karst_colour get_default_colour(int entry) {
    enum { CUBE = 215, STEP = 51 };
    static const uint8_t ramp[] = {238, 221, 187, 170, 136, 119, 85, 68, 34, 17};
    if (entry < CUBE)
        return (karst_colour){(uint8_t)(255 - entry / 36 * STEP),
                              (uint8_t)(255 - entry / 6 % 6 * STEP),
                              (uint8_t)(255 - entry % 6 * STEP)};
    int channel = (entry - CUBE) / 10;
    uint8_t level = ramp[(entry - CUBE) % 10];
    return (karst_colour){channel == 0 || channel == 3 ? level : 0,
                          channel == 1 || channel == 3 ? level : 0, channel >= 2 ? level : 0};
}

static bool add_palette(model *model, input *file, const vox_file *vox) {
    for (int entry = 0; entry < PALETTE_SIZE; entry++) {
        karst_colour colour = get_default_colour(entry);
        if (vox->palette)
            memcpy(&colour, vox->palette + 4 * entry, sizeof colour);
        char name[COLOUR_TEXT_SIZE];
        colour_format(colour, name);
        model_add_entry(model, file, name, strlen(name));
    }
    return model_read_metadata(model, file, (const char *)vox->metadata.bytes, vox->metadata.size);
}

static void read_chunk_content(vox_file *vox, const char id[4], input *content) {
    if (memcmp(id, "SIZE", 4) == 0) {
        for (int axis = 0; axis < 3; axis++) {
            vox->next.size[axis] = input_read_int32_le(content);
            if (vox->next.size[axis] < 0 || vox->next.size[axis] > VOX_MAX_OFFSET)
                input_fail(content, "a model cannot be %d cells wide", vox->next.size[axis]);
        }
    } else if (memcmp(id, "XYZI", 4) == 0) {
        vox->next.count = (uint32_t)input_read_int32_le(content);
        vox->next.voxels = input_read_bytes(content, vox->next.count * VOXEL_BYTES);
        buffer_append(&vox->models, &vox->next, sizeof vox->next);
        input_check(content, !vox->models.failed || fail_memory(content->error));
    } else if (memcmp(id, "RGBA", 4) == 0) {
        vox->palette = input_read_bytes(content, 4 * PALETTE_SIZE);
    } else if (memcmp(id, "KNOT", 4) == 0) {
        vox->metadata = content->reader;
    } else if (memcmp(id, "KVAR", 4) == 0 && vox->models.size) {
        vox_model *last = (vox_model *)(void *)(vox->models.bytes + vox->models.size) - 1;
        last->variants = input_read_bytes(content, 2 * last->count);
    } else if (memcmp(id, "TDCZ", 4) == 0) {
        input_fail(content, "its models are compressed in Teardown's own way (TDCZ chunks)");
    } else {
        vox_scene_read_chunk(&vox->scene, id, content);
    }
}

static bool has_complete_chunk(input file) {
    file.error = nullptr;
    file.progress = (progress_range){};
    input_read_bytes(&file, 4);
    uint32_t size = (uint32_t)input_read_int32_le(&file);
    return input_read_bytes(&file, 4 + (size_t)size);
}

// Children follow their parent's content, so the chunks can be read as one flat list.
static bool read_chunks(vox_file *vox, input *file) {
    const uint8_t *main = input_read_bytes(file, 4);
    if (!main || memcmp(main, "MAIN", 4) != 0)
        return input_fail(file, "the file is corrupt: it has no MAIN chunk");
    uint32_t own_size = (uint32_t)input_read_int32_le(file),
             children_size = (uint32_t)input_read_int32_le(file);
    input_read_bytes(file, own_size);
    // Some writers store zero as the size, include the headers in it, or omit chunks from it.
    const size_t end = children_size ? file->reader.offset + children_size : file->reader.size;
    while (!file->reader.failed &&
           (file->reader.offset + HEADER_BYTES < end || has_complete_chunk(*file))) {
        const char *id = (const char *)input_read_bytes(file, 4);
        uint32_t size = (uint32_t)input_read_int32_le(file);
        input_read_int32_le(file);
        input content = input_make(input_read_bytes(file, size), size, file->error);
        content.progress = file->progress;
        if (!file->reader.failed)
            read_chunk_content(vox, id, &content);
        input_check(file, !content.reader.failed);
    }
    return !file->reader.failed;
}

// A model rotates about the corner at floor(size / 2). The rotation applies to voxel centres, so a
// negated axis needs an offset of -1.
static bool place_instance(model *model, const vox_model *shape, const vox_transform *transform,
                           progress_range progress, karst_error *error) {
    int shift[3];
    for (int row = 0; row < 3; row++)
        shift[row] = transform->shift[row] - (transform->sign[row] < 0) -
                     transform->sign[row] * (shape->size[transform->axis[row]] / 2);
    // In Karst's frame, and in locals, so that the loop keeps them in registers.
    const int3 from = {transform->axis[0], transform->axis[2], transform->axis[1]};
    const int3 sign = {transform->sign[0], transform->sign[2], -transform->sign[1]};
    const int3 origin = {shift[0], shift[2], -1 - shift[1]};
    for (size_t index = 0; index < shape->count; index++) {
        if (index % VOXELS_PER_REPORT == 0 &&
            !progress_update(progress, index, shape->count, error))
            return false;
        const uint8_t *voxel = shape->voxels + index * VOXEL_BYTES;
        const int3 at = {origin.x + sign.x * voxel[from.x], origin.y + sign.y * voxel[from.y],
                         origin.z + sign.z * voxel[from.z]};
        uint16_t value = voxel[3];
        if (shape->variants)
            value = model_resolve_variant(
                model, value, (uint32_t)load_little_endian(shape->variants + 2 * index, 2));
        if (value && !sparse_set(&model->cells, at, value, error))
            return false;
    }
    return true;
}

static bool place_instances(model *model, input *file, const vox_file *vox, buffer list) {
    const vox_instance *instances = BUFFER_ITEMS(vox_instance, list);
    const vox_model *shapes = BUFFER_ITEMS(vox_model, vox->models);
    size_t count = BUFFER_COUNT(vox_instance, list), voxels = 0;
    for (size_t index = 0; index < count; index++) {
        if ((uint32_t)instances[index].model >= BUFFER_COUNT(vox_model, vox->models))
            return input_fail(file, "the file is corrupt: model %d is missing",
                              instances[index].model);
        voxels += shapes[instances[index].model].count;
    }
    if (voxels > MODEL_MAX_CELLS)
        return fail(file->error, KARST_ERROR_LIMIT,
                    "its scene places %zu voxels, over the limit of %d", voxels, MODEL_MAX_CELLS);
    for (size_t index = 0; index < count; index++)
        if (!place_instance(model, &shapes[instances[index].model], &instances[index].transform,
                            progress_slice(file->progress, (double)index / (double)count,
                                           (double)(index + 1) / (double)count),
                            file->error))
            return false;
    return true;
}

// With no scene graph, further models are the frames of an animation.
static bool list_instances(vox_file *vox, input *file, buffer *instances) {
    if (vox->scene.nodes.size || vox->scene.nodes.failed)
        return vox_scene_list_instances(&vox->scene, instances, file);
    buffer_append(instances, &(vox_instance){0, vox_make_identity()}, sizeof(vox_instance));
    return !instances->failed || fail_memory(file->error);
}

bool vox_read(model *model, input *file) {
    model->naming = NAMING_COLOUR;
    input_read_bytes(file, 4);
    model->version = input_read_int32_le(file);
    buffer instances = {.heap = model->heap};
    vox_file vox = {.models = instances, .scene = {instances, instances}};
    bool read = read_chunks(&vox, file) && add_palette(model, file, &vox) &&
                list_instances(&vox, file, &instances) &&
                place_instances(model, file, &vox, instances);
    buffer_free(&instances);
    buffer_free(&vox.models);
    vox_scene_free(&vox.scene);
    return read;
}
