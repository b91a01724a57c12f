#include "formats/import/mesh/scene_read.h"

#include "formats/import/mesh/assimp.h"
#include "formats/import/mesh/references.h"
#include "formats/import/mesh/texture.h"

#include <assimp/GltfMaterial.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

constexpr float UNCOLOURED_GREY = 0.55F;

// What a material contributes to the vertices that use it.
typedef struct material_source {
    struct aiColor4D colour;
    unsigned uv_set;
    struct aiString texture_name;
} material_source;

typedef struct scene_reader {
    const import_job *job;
    triangle_mesh *mesh;
    scene_format format;
    assimp library;
    const struct aiScene *scene;
    material_source *sources; // one for each material
    size_t texture_pixel_count;
} scene_reader;

// ---- Materials ----

// An embedded image is named "*INDEX". It is still encoded if its height is 0.
static bool decode_named_texture(const scene_reader *reader, const char *name, sheet *texture,
                                 karst_error *error) {
    const unsigned long index =
        name[0] == '*' ? strtoul(name + 1, nullptr, 10) : reader->scene->mNumTextures;
    buffer file = {.heap = texture->heap};
    if (index < reader->scene->mNumTextures && !reader->scene->mTextures[index]->mHeight) {
        buffer_append(&file, reader->scene->mTextures[index]->pcData,
                      reader->scene->mTextures[index]->mWidth);
    } else if (!reference_read(reader->job->desc->path, name, texture->progress, &file, error)) {
        buffer_free(&file);
        return false;
    }
    const bool ok = file.failed ? fail_memory(error)
                                : texture_decode(texture, (blob){file.bytes, file.size}, error);
    buffer_free(&file);
    if (!ok)
        error_prefix(error, name[0] == '*' ? "an embedded texture" : name);
    return ok;
}

// Sets `texture` for the material at `index`, and shares that of an earlier one with the same name.
static bool load_texture(scene_reader *reader, unsigned index, sheet *texture) {
    triangle_mesh *mesh = reader->mesh;
    const char *name = reader->sources[index].texture_name.data;
    for (unsigned earlier = 0; earlier < index; earlier++)
        if (strcmp(reader->sources[earlier].texture_name.data, name) == 0) {
            *texture = BUFFER_ITEMS(mesh_material, mesh->materials)[earlier].texture;
            return true;
        }
    karst_error cause, *error = reader->job->file->error;
    if (!buffer_reserve(&mesh->textures, sizeof(sheet)))
        return fail_memory(error);
    sheet decoded = {.heap = mesh->textures.heap, .progress = get_reference_progress(reader->job)};
    if (!decode_named_texture(reader, name, &decoded, &cause)) {
        heap_free(decoded.pixels);
        return skip_reference(reader->job, &cause);
    }
    buffer_append(&mesh->textures, &decoded, sizeof decoded);
    *texture = decoded;
    reader->texture_pixel_count += (size_t)decoded.width * (size_t)decoded.height;
    return reader->texture_pixel_count <= SCENE_MAX_TEXTURE_PIXELS ||
           fail(error, KARST_ERROR_LIMIT, "its textures are over the limit of %d pixels in all",
                SCENE_MAX_TEXTURE_PIXELS);
}

static bool has_alpha(const scene_reader *reader, const struct aiMaterial *material) {
    struct aiString mode;
    if (reader->library.aiGetMaterialString(material, AI_MATKEY_GLTF_ALPHAMODE, &mode) ==
        aiReturn_SUCCESS)
        return strcmp(mode.data, "OPAQUE") != 0;
    return reader->library.aiGetMaterialTextureCount(material, aiTextureType_OPACITY) > 0;
}

static bool add_material(scene_reader *reader, unsigned index) {
    const struct aiMaterial *material = reader->scene->mMaterials[index];
    material_source *source = &reader->sources[index];
    mesh_material result = {.has_alpha = has_alpha(reader, material)};
    enum aiTextureMapMode modes[3] = {};
    if (reader->library.aiGetMaterialTexture(
            material, aiTextureType_DIFFUSE, 0, &source->texture_name, nullptr, &source->uv_set,
            nullptr, nullptr, modes, nullptr) == aiReturn_SUCCESS &&
        !load_texture(reader, index, &result.texture))
        return false;
    for (int axis = 0; axis < 2; axis++)
        result.wraps[axis] = modes[axis] == aiTextureMapMode_Clamp    ? WRAP_CLAMP
                             : modes[axis] == aiTextureMapMode_Mirror ? WRAP_MIRROR
                                                                      : WRAP_REPEAT;
    source->colour = (struct aiColor4D){1, 1, 1, 1};
    // OBJ exporters write a grey Kd beside map_Kd, and mean the texture to replace it.
    if (reader->format == SCENE_STL)
        source->colour = (struct aiColor4D){UNCOLOURED_GREY, UNCOLOURED_GREY, UNCOLOURED_GREY, 1};
    else if (reader->format == SCENE_GLTF || !result.texture.pixels)
        reader->library.aiGetMaterialColor(material, AI_MATKEY_COLOR_DIFFUSE, &source->colour);
    BUFFER_APPEND(mesh_material, &reader->mesh->materials, result);
    return !reader->mesh->materials.failed || fail_memory(reader->job->file->error);
}

// ---- Geometry ----

static uint8_t encode_channel(float value, bool is_linear) {
    if (is_linear)
        value = value <= 0.0031308F ? 12.92F * value : 1.055F * powf(value, 1 / 2.4F) - 0.055F;
    return value >= 1 ? UINT8_MAX : value > 0 ? (uint8_t)lroundf(value * UINT8_MAX) : 0;
}

// Only glTF has linear colours, and multiplies the material's by the vertex's.
static karst_colour combine_colours(scene_format format, struct aiColor4D colour,
                                    const struct aiColor4D *vertex) {
    const bool is_gltf = format == SCENE_GLTF;
    if (vertex)
        colour = is_gltf ? (struct aiColor4D){colour.r * vertex->r, colour.g * vertex->g,
                                              colour.b * vertex->b, 1}
                         : *vertex;
    return (karst_colour){encode_channel(colour.r, is_gltf), encode_channel(colour.g, is_gltf),
                          encode_channel(colour.b, is_gltf)};
}

static bool add_vertices(const scene_reader *reader, const struct aiMesh *part,
                         const struct aiMatrix4x4 *transform) {
    const material_source *source = &reader->sources[part->mMaterialIndex];
    const struct aiVector3D *uvs = source->uv_set < AI_MAX_NUMBER_OF_TEXTURECOORDS
                                       ? part->mTextureCoords[source->uv_set]
                                       : nullptr;
    const karst_colour plain = combine_colours(reader->format, source->colour, nullptr);
    mesh_vertex *vertices =
        buffer_extend(&reader->mesh->vertices, part->mNumVertices * sizeof *vertices);
    if (!vertices)
        return fail_memory(reader->job->file->error);
    for (unsigned index = 0; index < part->mNumVertices; index++) {
        struct aiVector3D at = part->mVertices[index];
        reader->library.aiTransformVecByMatrix4(&at, transform);
        if (!isfinite(at.x) || !isfinite(at.y) || !isfinite(at.z))
            return input_fail(reader->job->file, "a vertex has a coordinate that is not finite");
        vertices[index] =
            (mesh_vertex){{at.x, at.y, at.z},
                          {uvs ? uvs[index].x : 0, uvs ? uvs[index].y : 0},
                          part->mColors[0] ? combine_colours(reader->format, source->colour,
                                                             &part->mColors[0][index])
                                           : plain};
    }
    return true;
}

// Points and lines are ignored. A transform that mirrors also reverses the winding.
static bool add_part(const scene_reader *reader, const struct aiMesh *part,
                     const struct aiMatrix4x4 *transform) {
    triangle_mesh *mesh = reader->mesh;
    input *file = reader->job->file;
    if (!(part->mPrimitiveTypes & aiPrimitiveType_TRIANGLE))
        return true;
    const uint32_t first = (uint32_t)BUFFER_COUNT(mesh_vertex, mesh->vertices);
    if ((size_t)first + part->mNumVertices > MESH_MAX_VERTICES ||
        BUFFER_COUNT(mesh_triangle, mesh->triangles) + part->mNumFaces > MESH_MAX_TRIANGLES)
        return fail(file->error, KARST_ERROR_LIMIT,
                    "the scene is over the limit of %d triangles or %d vertices",
                    MESH_MAX_TRIANGLES, MESH_MAX_VERTICES);
    if (!input_report_progress(file, 1, 1) || !add_vertices(reader, part, transform))
        return false;
    const int is_mirrored = reader->library.aiMatrix4Determinant(transform) < 0;
    for (const struct aiFace *face = part->mFaces; face < part->mFaces + part->mNumFaces; face++)
        if (face->mNumIndices == 3)
            BUFFER_APPEND(
                mesh_triangle, &mesh->triangles,
                (mesh_triangle){{first + face->mIndices[0], first + face->mIndices[1 + is_mirrored],
                                 first + face->mIndices[2 - is_mirrored]},
                                part->mMaterialIndex});
    return !mesh->triangles.failed || fail_memory(file->error);
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is at most SCENE_MAX_DEPTH
static bool add_node(const scene_reader *reader, const struct aiNode *node,
                     struct aiMatrix4x4 transform) {
    reader->library.aiMultiplyMatrix4(&transform, &node->mTransformation);
    bool ok = true;
    for (unsigned index = 0; ok && index < node->mNumMeshes; index++)
        ok = add_part(reader, reader->scene->mMeshes[node->mMeshes[index]], &transform);
    for (unsigned index = 0; ok && index < node->mNumChildren; index++)
        ok = add_node(reader, node->mChildren[index], transform);
    return ok;
}

bool scene_read(triangle_mesh *mesh, const import_job *job, scene_format format) {
    static const struct aiMatrix4x4 identity = {.a1 = 1, .b2 = 1, .c3 = 1, .d4 = 1},
                                    from_z_up = {.a1 = 1, .b3 = 1, .c2 = -1, .d4 = 1};
    scene_reader reader = {.job = job, .mesh = mesh, .format = format};
    reader.scene = assimp_parse(&reader.library, job);
    if (!reader.scene)
        return false;
    reader.sources = heap_allocate_zeroed(mesh->materials.heap, reader.scene->mNumMaterials,
                                          sizeof *reader.sources);
    bool ok = reader.sources || fail_memory(job->file->error);
    for (unsigned index = 0; ok && index < reader.scene->mNumMaterials; index++)
        ok = input_report_progress(job->file, 0, 1) && add_material(&reader, index);
    ok = ok &&
         add_node(&reader, reader.scene->mRootNode, format == SCENE_STL ? from_z_up : identity);
    heap_free(reader.sources);
    reader.library.aiReleaseImport(reader.scene);
    return ok;
}
