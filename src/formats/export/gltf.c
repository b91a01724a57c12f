#include "formats/export/gltf.h"

enum {
    UNSIGNED_SHORT = 5123,
    FLOAT = 5126,
    NEAREST = 9728,
    LINEAR = 9729,
    NEAREST_MIPMAP_LINEAR = 9986,
    ARRAY_BUFFER = 34962,
    ELEMENT_ARRAY_BUFFER = 34963,
};

// ---- cJSON wrappers that record failure ----

// With no key, `parent` is an array.
static cJSON *add_item(gltf *gltf, cJSON *parent, const char *key, cJSON *item) {
    if (key ? cJSON_AddItemToObjectCS(parent, key, item) : cJSON_AddItemToArray(parent, item))
        return item;
    cJSON_Delete(item);
    gltf->failed = true;
    return nullptr;
}

static void add_number(gltf *gltf, cJSON *parent, const char *key, double value) {
    add_item(gltf, parent, key, cJSON_CreateNumber(value));
}

static void add_string(gltf *gltf, cJSON *parent, const char *key, const char *text) {
    add_item(gltf, parent, key, cJSON_CreateString(text));
}

static cJSON *add_object(gltf *gltf, cJSON *parent, const char *key) {
    return add_item(gltf, parent, key, cJSON_CreateObject());
}

// glTF forbids empty arrays, so each is created with its first item.
static cJSON *obtain_array(gltf *gltf, cJSON *parent, const char *key) {
    cJSON *list = cJSON_GetObjectItemCaseSensitive(parent, key);
    return list ? list : add_item(gltf, parent, key, cJSON_CreateArray());
}

static cJSON *append_to_root_array(gltf *gltf, const char *list) {
    return add_object(gltf, obtain_array(gltf, gltf->root, list), nullptr);
}

// ---- The document ----

gltf gltf_begin(void) {
    gltf gltf = {.root = cJSON_CreateObject()};
    cJSON *asset = add_object(&gltf, gltf.root, "asset");
    add_string(&gltf, asset, "version", "2.0");
    add_string(&gltf, asset, "generator", "Karst " KARST_VERSION);
    add_number(&gltf, gltf.root, "scene", 0);
    gltf.scene = append_to_root_array(&gltf, "scenes");
    return gltf;
}

static cJSON *add_view(gltf *gltf, gltf_span span) {
    cJSON *view = append_to_root_array(gltf, "bufferViews");
    add_number(gltf, view, "buffer", 0);
    add_number(gltf, view, "byteOffset", (double)span.start);
    add_number(gltf, view, "byteLength", (double)span.size);
    gltf->view_count++;
    return view;
}

typedef struct field {
    const char *name, *type;
    int component;
    size_t offset;
} field;

// Adds an accessor for `field` of the latest buffer view, and stores its index in `owner`.
static cJSON *add_accessor(gltf *gltf, cJSON *owner, field field, size_t count) {
    cJSON *accessor = append_to_root_array(gltf, "accessors");
    add_number(gltf, accessor, "bufferView", gltf->view_count - 1);
    add_number(gltf, accessor, "byteOffset", (double)field.offset);
    add_number(gltf, accessor, "componentType", field.component);
    add_string(gltf, accessor, "type", field.type);
    add_number(gltf, accessor, "count", (double)count);
    add_number(gltf, owner, field.name, gltf->accessor_count++);
    return accessor;
}

static void add_bounds(gltf *gltf, cJSON *accessor, const batch *batch) {
    float low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (uint32_t index = 0; index < batch->vertex_count; index++)
        for (int axis = 0; axis < 3; axis++) {
            const float at = batch_get_vertex(batch, index)->position[axis];
            low[axis] = at < low[axis] ? at : low[axis];
            high[axis] = at > high[axis] ? at : high[axis];
        }
    add_item(gltf, accessor, "min", cJSON_CreateFloatArray(low, 3));
    add_item(gltf, accessor, "max", cJSON_CreateFloatArray(high, 3));
}

// Each part is a node with a mesh of its own.
static cJSON *obtain_primitives(gltf *gltf, mesh_part part) {
    if (gltf->primitives[part])
        return gltf->primitives[part];
    cJSON *nodes = obtain_array(gltf, gltf->scene, "nodes");
    const int number = cJSON_GetArraySize(nodes);
    add_number(gltf, nodes, nullptr, number);
    cJSON *node = append_to_root_array(gltf, "nodes"), *mesh = append_to_root_array(gltf, "meshes");
    add_string(gltf, node, "name", get_part_name(part));
    add_number(gltf, node, "mesh", number);
    add_string(gltf, mesh, "name", get_part_name(part));
    return gltf->primitives[part] = obtain_array(gltf, mesh, "primitives");
}

void gltf_add_primitive(gltf *gltf, export_material material, uint32_t material_index,
                        const batch *batch, gltf_span vertices, gltf_span indices) {
    static const field position = {"POSITION", "VEC3", FLOAT, offsetof(batch_vertex, position)},
                       normal = {"NORMAL", "VEC3", FLOAT, offsetof(batch_vertex, normal)},
                       uv = {"TEXCOORD_0", "VEC2", FLOAT, offsetof(batch_vertex, uv)},
                       tint = {"COLOR_0", "VEC4", UNSIGNED_SHORT, offsetof(batch_vertex, tint)},
                       index = {"indices", "SCALAR", UNSIGNED_SHORT, 0};
    cJSON *primitive = add_object(gltf, obtain_primitives(gltf, material.part), nullptr);
    add_number(gltf, primitive, "material", material_index);

    cJSON *view = add_view(gltf, vertices), *attributes = add_object(gltf, primitive, "attributes");
    const uint32_t count = batch->vertex_count;
    add_number(gltf, view, "byteStride", (double)batch->vertex_size);
    add_number(gltf, view, "target", ARRAY_BUFFER);
    add_bounds(gltf, add_accessor(gltf, attributes, position, count), batch);
    add_accessor(gltf, attributes, normal, count);
    add_accessor(gltf, attributes, uv, count);
    if (material.flags & MATERIAL_VERTEX_TINTS)
        add_item(gltf, add_accessor(gltf, attributes, tint, count), "normalized",
                 cJSON_CreateTrue());

    add_number(gltf, add_view(gltf, indices), "target", ELEMENT_ARRAY_BUFFER);
    add_accessor(gltf, primitive, index, BUFFER_COUNT(uint16_t, batch->indices));
}

void gltf_add_material(gltf *gltf, export_material material, const char *name, uint32_t texture) {
    static const char *const modes[KARST_OPACITY_COUNT] = {"OPAQUE", "MASK", "BLEND"};
    const double tint[4] = {convert_srgb_to_linear(material.tint.red),
                            convert_srgb_to_linear(material.tint.green),
                            convert_srgb_to_linear(material.tint.blue), 1};
    cJSON *object = append_to_root_array(gltf, "materials");
    add_string(gltf, object, "name", name);
    cJSON *surface = add_object(gltf, object, "pbrMetallicRoughness");
    add_number(gltf, add_object(gltf, surface, "baseColorTexture"), "index", texture);
    add_item(gltf, surface, "baseColorFactor", cJSON_CreateDoubleArray(tint, 4));
    add_number(gltf, surface, "metallicFactor", 0);
    add_number(gltf, surface, "roughnessFactor", material.opacity == KARST_TRANSLUCENT ? 0.15 : 1);
    add_string(gltf, object, "alphaMode", modes[material.opacity]);
    if (material.opacity == KARST_CUTOUT)
        add_number(gltf, object, "alphaCutoff", 0.4); // as in block.frag
    if (material.flags & MATERIAL_TWO_SIDED)
        add_item(gltf, object, "doubleSided", cJSON_CreateTrue());
    if (material.flags & MATERIAL_EMISSIVE) {
        add_number(gltf, add_object(gltf, object, "emissiveTexture"), "index", texture);
        add_item(gltf, object, "emissiveFactor", cJSON_CreateDoubleArray(tint, 3));
    }
}

static void add_sampler(gltf *gltf, int min_filter) {
    cJSON *sampler = append_to_root_array(gltf, "samplers");
    add_number(gltf, sampler, "magFilter", NEAREST);
    add_number(gltf, sampler, "minFilter", min_filter);
}

// Returns the index of the sampler. An atlas has no mipmaps, which would blend adjacent squares.
static int obtain_sampler(gltf *gltf, bool is_atlas) {
    const int min_filter = is_atlas ? LINEAR : NEAREST_MIPMAP_LINEAR;
    int index = 0;
    const cJSON *sampler;
    const cJSON *samplers = obtain_array(gltf, gltf->root, "samplers");
    cJSON_ArrayForEach(sampler, samplers) {
        if (cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(sampler, "minFilter")) ==
            min_filter)
            return index;
        index++;
    }
    add_sampler(gltf, min_filter);
    return index;
}

void gltf_add_texture(gltf *gltf, const char *name, gltf_span png, bool is_atlas) {
    const int number = cJSON_GetArraySize(obtain_array(gltf, gltf->root, "images"));
    cJSON *image = append_to_root_array(gltf, "images"),
          *texture = append_to_root_array(gltf, "textures");
    add_string(gltf, image, "name", name);
    add_string(gltf, image, "mimeType", "image/png");
    add_number(gltf, image, "bufferView", gltf->view_count);
    add_view(gltf, png);
    add_number(gltf, texture, "sampler", obtain_sampler(gltf, is_atlas));
    add_number(gltf, texture, "source", number);
}

char *gltf_end(gltf *gltf, int64_t data_size) {
    if (data_size)
        add_number(gltf, append_to_root_array(gltf, "buffers"), "byteLength", (double)data_size);
    char *text = gltf->failed ? nullptr : cJSON_PrintUnformatted(gltf->root);
    cJSON_Delete(gltf->root);
    return text;
}
