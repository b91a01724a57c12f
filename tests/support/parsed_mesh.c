#include "support/parsed_mesh.h"

#include "base/buffer.h"

#include <cJSON.h>
#include <stdio.h>
#include <stdlib.h>

static void add_face(parsed_mesh *mesh, const karst_point corners[3], parsed_face face) {
    size_t capacity = mesh->surface.capacity;
    surface_add(&mesh->surface, corners[0], corners[1], corners[2]);
    if (mesh->surface.capacity != capacity)
        mesh->faces = realloc(mesh->faces, mesh->surface.capacity * sizeof face);
    mesh->faces[mesh->surface.count - 1] = face;
}

static parsed_material *add_material(parsed_mesh *mesh, const char *name) {
    for (int index = 0; index < mesh->material_count; index++)
        assert_string_not_equal(mesh->materials[index].name, name);
    assert_true(mesh->material_count < MAX_PARSED_MATERIALS);
    parsed_material *added = &mesh->materials[mesh->material_count++];
    *added = (parsed_material){.factor = {1, 1, 1}};
    snprintf(added->name, sizeof added->name, "%s", name);
    return added;
}

// ---- glTF ----

enum { NEAREST_MIPMAP_NEAREST = 9984 }; // the first filter that uses mipmaps

typedef struct document {
    cJSON *root;
    blob data;
} document;

static const cJSON *get_member(const cJSON *object, const char *key) {
    const cJSON *found = cJSON_GetObjectItemCaseSensitive(object, key);
    if (!found)
        fail_msg("no '%s'", key);
    return found;
}

// Returns the item of a top-level array whose index is the member `key` of `object`.
static const cJSON *resolve_reference(document document, const cJSON *object, const char *key,
                                      const char *list) {
    const cJSON *item =
        cJSON_GetArrayItem(get_member(document.root, list), get_member(object, key)->valueint);
    assert_non_null(item);
    return item;
}

static blob get_view_bytes(document document, const cJSON *view) {
    size_t start = get_member(view, "byteOffset")->valueint,
           size = get_member(view, "byteLength")->valueint;
    assert_non_null(document.data.bytes);
    assert_true(start % 4 == 0 && start + size <= document.data.size);
    return (blob){document.data.bytes + start, size};
}

typedef struct array {
    const uint8_t *first;
    int count, stride;
} array;

static array get_accessor(document document, const cJSON *object, const char *key) {
    const cJSON *accessor = resolve_reference(document, object, key, "accessors");
    const cJSON *view = resolve_reference(document, accessor, "bufferView", "bufferViews");
    const cJSON *stride = cJSON_GetObjectItem(view, "byteStride");
    array array = {get_view_bytes(document, view).bytes +
                       get_member(accessor, "byteOffset")->valueint,
                   get_member(accessor, "count")->valueint, stride ? stride->valueint : 2};
    assert_int_equal(array.count * array.stride, get_view_bytes(document, view).size);
    return array;
}

static const void *get_accessor_item(array array, int index) {
    assert_true(index < array.count);
    return array.first + index * array.stride;
}

static void read_primitive(parsed_mesh *mesh, document document, const cJSON *primitive) {
    const cJSON *attributes = get_member(primitive, "attributes");
    const array indices = get_accessor(document, primitive, "indices"),
                positions = get_accessor(document, attributes, "POSITION"),
                normals = get_accessor(document, attributes, "NORMAL"),
                uvs = get_accessor(document, attributes, "TEXCOORD_0");
    const array tints = cJSON_HasObjectItem(attributes, "COLOR_0")
                            ? get_accessor(document, attributes, "COLOR_0")
                            : (array){0};
    assert_true(positions.count <= UINT16_MAX);
    parsed_face face = {.material = &mesh->materials[get_member(primitive, "material")->valueint]};
    karst_point corners[3];
    for (int index = 0; index < indices.count; index++) {
        const int vertex = *(const uint16_t *)get_accessor_item(indices, index);
        const float *at = get_accessor_item(positions, vertex),
                    *normal = get_accessor_item(normals, vertex);
        assert_true(fabs(point_length((karst_point){normal[0], normal[1], normal[2]}) - 1) < 1e-5);
        corners[index % 3] = (karst_point){at[0], at[1], at[2]};
        memcpy(face.uvs[index % 3], get_accessor_item(uvs, vertex), sizeof face.uvs[0]);
        for (int channel = 0; channel < 3; channel++)
            face.tint[channel] =
                tints.first
                    ? ((const uint16_t *)get_accessor_item(tints, vertex))[channel] / 65535.0
                    : 1;
        if (index % 3 == 2)
            add_face(mesh, corners, face);
    }
}

static void read_material(parsed_mesh *mesh, document document, const cJSON *json) {
    parsed_material *material = add_material(mesh, get_member(json, "name")->valuestring);
    const cJSON *surface = get_member(json, "pbrMetallicRoughness");
    const cJSON *texture =
        resolve_reference(document, get_member(surface, "baseColorTexture"), "index", "textures");
    const cJSON *image = resolve_reference(document, texture, "source", "images");
    blob png =
        get_view_bytes(document, resolve_reference(document, image, "bufferView", "bufferViews"));
    assert_ok(sheet_decode(&material->image, png, &error));
    for (int channel = 0; channel < 3; channel++)
        material->factor[channel] =
            cJSON_GetArrayItem(get_member(surface, "baseColorFactor"), channel)->valuedouble;
    material->is_transparent = strcmp(get_member(json, "alphaMode")->valuestring, "OPAQUE") != 0;
    const cJSON *sampler = resolve_reference(document, texture, "sampler", "samplers");
    material->has_mipmaps = get_member(sampler, "minFilter")->valueint >= NEAREST_MIPMAP_NEAREST;
    material->is_emissive = cJSON_HasObjectItem(json, "emissiveTexture");
}

static void read_glb(parsed_mesh *mesh, blob file) {
    const uint32_t *header = (const uint32_t *)file.bytes, json_size = header[3];
    assert_memory_equal(header, "glTF\2\0\0\0", 8);
    assert_true(header[2] == file.size && json_size % 4 == 0);
    document document = {.root = cJSON_ParseWithLength((const char *)&header[5], json_size)};
    assert_non_null(document.root);
    if (20 + json_size < file.size) {
        document.data = (blob){file.bytes + 28 + json_size, header[5 + json_size / 4]};
        assert_int_equal(28 + json_size + document.data.size, file.size);
    }
    const cJSON *material, *node, *primitive;
    cJSON_ArrayForEach(material, cJSON_GetObjectItem(document.root, "materials"))
        read_material(mesh, document, material);
    cJSON_ArrayForEach(node, cJSON_GetObjectItem(document.root, "nodes")) cJSON_ArrayForEach(
        primitive, get_member(resolve_reference(document, node, "mesh", "meshes"), "primitives"))
        read_primitive(mesh, document, primitive);
    cJSON_Delete(document.root);
}

// ---- OBJ ----

#define FOR_LINES(line, file)                                                                      \
    for (char *rest, *line = strtok_r((char *)(file).bytes, "\n", &rest); line;                    \
         line = strtok_r(nullptr, "\n", &rest))

// Returns the single word after `keyword` in `line`, or null.
static const char *parse_keyword_argument(const char *keyword, const char *line) {
    if (strncmp(line, keyword, strlen(keyword)) != 0)
        return nullptr;
    assert_null(strpbrk(line + strlen(keyword), " \t\r#"));
    return line + strlen(keyword);
}

// Does nothing if `name` is null.
static void read_texture(sheet *image, temp_dir *directory, const char *name) {
    if (!name)
        return;
    blob png = temp_dir_read(directory, name);
    assert_ok(sheet_decode(image, png, &error));
    free(png.bytes);
}

static void read_mtl(parsed_mesh *mesh, temp_dir *directory, const char *name) {
    blob file = temp_dir_read(directory, name);
    FOR_LINES (line, file) {
        if (parse_keyword_argument("newmtl ", line))
            add_material(mesh, parse_keyword_argument("newmtl ", line));
        parsed_material *material = &mesh->materials[max_int(mesh->material_count - 1, 0)];
        material->is_transparent |= parse_keyword_argument("map_d ", line) != nullptr;
        material->is_emissive |= parse_keyword_argument("map_Ke ", line) != nullptr;
        read_texture(&material->image, directory, parse_keyword_argument("map_Kd ", line));
        read_texture(&material->mask, directory, parse_keyword_argument("map_d ", line));
    }
    free(file.bytes);
}

static const parsed_material *find_material(const parsed_mesh *mesh, const char *name) {
    for (int index = 0; index < mesh->material_count; index++)
        if (strcmp(mesh->materials[index].name, name) == 0)
            return &mesh->materials[index];
    fail_msg("no material '%s'", name);
}

// `lists` holds the positions, texture coordinates and normals read so far.
static void read_face(parsed_mesh *mesh, const buffer lists[3], const parsed_material *material,
                      char *text) {
    parsed_face face = {.material = material, .tint = {1, 1, 1}};
    karst_point corners[3];
    for (int corner = 0; corner < 3; corner++) {
        karst_point values[3];
        for (int list = 0; list < 3; list++) {
            size_t number = strtoul(text + 1, &text, 10);
            if (!lists[list].bytes || number - 1 >= BUFFER_COUNT(karst_point, lists[list]))
                fail_msg("a face names entry %zu before it is written", number);
            values[list] = BUFFER_ITEMS(karst_point, lists[list])[number - 1];
        }
        corners[corner] = values[0];
        face.uvs[corner][0] = (float)values[1].x;
        face.uvs[corner][1] = (float)(1 - values[1].y);
    }
    add_face(mesh, corners, face);
}

static void read_obj(parsed_mesh *mesh, temp_dir *directory, blob file) {
    buffer lists[3] = {0};
    const parsed_material *material = nullptr;
    FOR_LINES (line, file) {
        if (line[0] == 'v') {
            char *next = line + 2;
            karst_point point = {.x = strtod(next, &next)};
            point.y = strtod(next, &next);
            point.z = strtod(next, &next);
            buffer_append(&lists[line[1] == ' '   ? 0
                                 : line[1] == 't' ? 1
                                                  : 2],
                          &point, sizeof point);
        } else if (line[0] == 'f') {
            read_face(mesh, lists, material, line + 1);
        } else if (parse_keyword_argument("mtllib ", line)) {
            read_mtl(mesh, directory, parse_keyword_argument("mtllib ", line));
        } else if (parse_keyword_argument("usemtl ", line)) {
            material = find_material(mesh, parse_keyword_argument("usemtl ", line));
        } else {
            assert_true(line[0] == '#' || parse_keyword_argument("g ", line));
        }
    }
    for (int list = 0; list < 3; list++)
        buffer_free(&lists[list]);
}

// ---- Either ----

parsed_mesh *parsed_mesh_read(temp_dir *directory, const char *name) {
    parsed_mesh *read = calloc(1, sizeof *read);
    blob file = temp_dir_read(directory, name);
    if (strstr(name, ".glb"))
        read_glb(read, file);
    else
        read_obj(read, directory, file);
    free(file.bytes);
    return read;
}

void parsed_mesh_free(parsed_mesh *mesh) {
    for (int index = 0; index < mesh->material_count; index++) {
        heap_free(mesh->materials[index].image.pixels);
        heap_free(mesh->materials[index].mask.pixels);
    }
    surface_free(&mesh->surface);
    free(mesh->faces);
    free(mesh);
}

static uint8_t multiply_in_linear_space(uint8_t texel, double factor) {
    double value = texel / 255.0;
    value = factor * (value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4));
    return (uint8_t)lround(
        255 * (value <= 0.0031308 ? value * 12.92 : 1.055 * pow(value, 1 / 2.4) - 0.055));
}

mesh_hit parsed_mesh_raycast(const parsed_mesh *mesh, karst_point from, karst_point direction) {
    const triangle *hit = surface_raycast(&mesh->surface, from, direction);
    assert_non_null(hit);
    const parsed_face *face = &mesh->faces[hit - mesh->surface.triangles];
    double uv[2] = {0};
    for (int corner = 0; corner < 3; corner++) {
        const karst_point across =
            point_cross(point_subtract(hit->corners[(corner + 1) % 3], from),
                        point_subtract(hit->corners[(corner + 2) % 3], from));
        double share =
            point_dot(across, direction) / point_dot(triangle_get_normal(hit), direction);
        uv[0] += share * face->uvs[corner][0];
        uv[1] += share * face->uvs[corner][1];
    }
    const sheet *image = &face->material->image;
    const int x = (int)floor(uv[0] * image->width) & (image->width - 1);
    const int y = (int)floor(uv[1] * image->height) & (image->height - 1);
    mesh_hit mesh_hit = {.material = face->material};
    memcpy(mesh_hit.texel, &image->pixels[4 * (y * image->width + x)], sizeof mesh_hit.texel);
    for (int channel = 0; channel < 3; channel++)
        mesh_hit.texel[channel] = multiply_in_linear_space(
            mesh_hit.texel[channel], face->material->factor[channel] * face->tint[channel]);
    return mesh_hit;
}
