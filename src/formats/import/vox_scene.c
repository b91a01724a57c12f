#include "formats/import/vox_scene.h"

#include "base/result.h"

#include <stdlib.h>
#include <string.h>

enum { NO_LAYER = -1, STRING_SIZE = 96 };

// A transform, a group or a shape.
typedef struct node {
    int32_t id; // first, so that one comparison serves nodes and layers
    int32_t layer, model;
    bool hidden, is_shape, on_path;
    vox_transform transform;
    const uint8_t *children; // their ids, as the file has them
    size_t child_count;
} node;

// The dictionary keys that the importer uses.
typedef struct attributes {
    bool hidden;
    long long frame;
    vox_transform transform;
} attributes;

// Truncates to STRING_SIZE, which holds any known key or three numbers.
static void read_string(input *content, char text[STRING_SIZE]) {
    uint32_t length = (uint32_t)input_read_int32_le(content);
    const uint8_t *bytes = input_read_bytes(content, length);
    size_t kept = !bytes ? 0 : length < STRING_SIZE ? length : STRING_SIZE - 1;
    if (kept)
        memcpy(text, bytes, kept);
    text[kept] = '\0';
}

// Bits 0-1 and 2-3 give the column of the first two rows' entries, and bits 4-6 negate the rows.
static void read_rotation(input *content, const char *text, vox_transform *transform) {
    int bits = (int)(strtoll(text, nullptr, 10) & 0x7f), first = bits & 3, second = bits >> 2 & 3;
    if (first == second || first == 3 || second == 3) {
        input_fail(content, "its scene has the invalid rotation '%s'", text);
        return;
    }
    memcpy(transform->axis, (int[]){first, second, 3 - first - second}, sizeof transform->axis);
    for (int row = 0; row < 3; row++)
        transform->sign[row] = bits >> (4 + row) & 1 ? -1 : 1;
}

static bool check_offset(input *file, long long offset) {
    return (offset >= -VOX_MAX_OFFSET && offset <= VOX_MAX_OFFSET) ||
           input_check(file, fail(file->error, KARST_ERROR_LIMIT,
                                  "its scene moves a model by %lld cells, over the limit of %d",
                                  offset, VOX_MAX_OFFSET));
}

static void read_translation(input *content, const char *text, vox_transform *transform) {
    const char *next = text;
    for (int axis = 0; axis < 3; axis++) {
        char *end;
        long long offset = strtoll(next, &end, 10);
        if (end == next)
            input_fail(content, "its scene has the invalid translation '%s'", text);
        else if (check_offset(content, offset))
            transform->shift[axis] = (int32_t)offset;
        next = end + strspn(end, ".0123456789"); // some programs write "12.0"
    }
}

static attributes read_dictionary(input *content) {
    attributes found = {.transform = vox_make_identity()};
    for (int32_t remaining = input_read_int32_le(content); remaining > 0 && !content->reader.failed;
         remaining--) {
        char key[STRING_SIZE], value[STRING_SIZE];
        read_string(content, key);
        read_string(content, value);
        if (!value[0])
            continue;
        if (strcmp(key, "_hidden") == 0)
            found.hidden = value[0] == '1' || value[0] == 't';
        else if (strcmp(key, "_f") == 0)
            found.frame = strtoll(value, nullptr, 10);
        else if (strcmp(key, "_r") == 0)
            read_rotation(content, value, &found.transform);
        else if (strcmp(key, "_t") == 0)
            read_translation(content, value, &found.transform);
    }
    return found;
}

// Keeps only the earliest frame: its model if `of_models`, and otherwise its transform.
static void read_frames(input *content, node *node, bool of_models) {
    long long earliest = 0;
    int32_t count = input_read_int32_le(content);
    for (int32_t index = 0; index < count && !content->reader.failed; index++) {
        int32_t model = of_models ? input_read_int32_le(content) : 0;
        attributes frame = read_dictionary(content);
        if (index > 0 && frame.frame >= earliest)
            continue;
        earliest = frame.frame;
        node->is_shape = of_models;
        node->model = model;
        node->transform = frame.transform;
    }
}

void vox_scene_read_chunk(vox_scene *scene, const char id[4], input *content) {
    bool is_transform = memcmp(id, "nTRN", 4) == 0, is_shape = memcmp(id, "nSHP", 4) == 0;
    bool is_layer = memcmp(id, "LAYR", 4) == 0;
    if (!is_transform && !is_shape && !is_layer && memcmp(id, "nGRP", 4) != 0)
        return;
    node node = {
        .id = input_read_int32_le(content), .layer = NO_LAYER, .transform = vox_make_identity()};
    node.hidden = read_dictionary(content).hidden;
    if (is_layer) {
        if (node.hidden && node.id != NO_LAYER)
            buffer_append(&scene->hidden_layers, &node.id, sizeof node.id);
        return;
    }
    if (!is_shape) {
        node.child_count = is_transform ? 1 : (uint32_t)input_read_int32_le(content);
        node.children = input_read_bytes(content, node.child_count * sizeof(int32_t));
    }
    if (is_transform) {
        input_read_int32_le(content); // reserved
        node.layer = input_read_int32_le(content);
    }
    if (is_transform || is_shape)
        read_frames(content, &node, is_shape);
    buffer_append(&scene->nodes, &node, sizeof node);
}

static int compare_ids(const void *a, const void *b) {
    int32_t first = *(const int32_t *)a, second = *(const int32_t *)b;
    return (first > second) - (first < second);
}

static void sort_by_id(buffer *list, size_t item_size) {
    if (list->size)
        qsort(list->bytes, list->size / item_size, item_size, compare_ids);
}

static void *find_by_id(const buffer *list, size_t item_size, int32_t id) {
    return list->size ? bsearch(&id, list->bytes, list->size / item_size, item_size, compare_ids)
                      : nullptr;
}

static vox_transform compose_transforms(input *file, const vox_transform *parent,
                                        const vox_transform *child) {
    vox_transform product = {0};
    for (int row = 0; row < 3; row++) {
        int from = parent->axis[row];
        product.axis[row] = child->axis[from];
        product.sign[row] = parent->sign[row] * child->sign[from];
        product.shift[row] = parent->sign[row] * child->shift[from] + parent->shift[row];
        check_offset(file, product.shift[row]);
    }
    return product;
}

// A node on the path from the root, with the children that are still to be visited.
typedef struct visit {
    node *node;
    vox_transform transform;
    byte_reader children;
} visit;

typedef struct traversal {
    vox_scene *scene;
    input *file;
    buffer path; // of visits
    int visits;
} traversal;

static void enter_node(traversal *traversal, int32_t id, vox_transform parent, buffer *instances) {
    input *file = traversal->file;
    node *node = find_by_id(&traversal->scene->nodes, sizeof *node, id);
    if (!node || node->on_path) {
        input_fail(file,
                   node ? "its scene is corrupt: node %d contains itself"
                        : "its scene is corrupt: node %d is missing",
                   id);
    } else if (++traversal->visits > VOX_MAX_VISITS ||
               BUFFER_COUNT(visit, traversal->path) == VOX_MAX_DEPTH) {
        input_check(file, fail(file->error, KARST_ERROR_LIMIT,
                               "its scene is over the limit of %d nodes, nested %d deep",
                               VOX_MAX_VISITS, VOX_MAX_DEPTH));
    } else if (!node->hidden &&
               !find_by_id(&traversal->scene->hidden_layers, sizeof id, node->layer)) {
        visit entered = {node, compose_transforms(file, &parent, &node->transform),
                         bytes_make_reader(node->children, node->child_count * sizeof id)};
        if (node->is_shape)
            buffer_append(instances, &(vox_instance){node->model, entered.transform},
                          sizeof(vox_instance));
        node->on_path = true;
        buffer_append(&traversal->path, &entered, sizeof entered);
        input_check(file,
                    (!traversal->path.failed && !instances->failed) || fail_memory(file->error));
    }
}

bool vox_scene_list_instances(vox_scene *scene, buffer *instances, input *file) {
    if (scene->nodes.failed || scene->hidden_layers.failed)
        return fail_memory(file->error);
    sort_by_id(&scene->nodes, sizeof(node));
    sort_by_id(&scene->hidden_layers, sizeof(int32_t));
    traversal traversal = {.scene = scene, .file = file, .path.heap = instances->heap};
    enter_node(&traversal, 0, vox_make_identity(), instances);
    while (traversal.path.size && input_report_progress(file, 0, 1)) {
        visit *last = &BUFFER_ITEMS(visit, traversal.path)[BUFFER_COUNT(visit, traversal.path) - 1];
        if (bytes_get_remaining(&last->children)) {
            enter_node(&traversal, (int32_t)bytes_read_little_endian(&last->children, 4),
                       last->transform, instances);
        } else {
            last->node->on_path = false;
            traversal.path.size -= sizeof *last;
        }
    }
    buffer_free(&traversal.path);
    return !file->reader.failed;
}

void vox_scene_free(vox_scene *scene) {
    buffer_free(&scene->nodes);
    buffer_free(&scene->hidden_layers);
}
