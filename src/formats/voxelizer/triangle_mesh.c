#include "formats/voxelizer/triangle_mesh.h"

#include "base/coords.h"
#include "grid/appearance.h"

#include <math.h>
#include <string.h>

// Samples form a rank-1 lattice, so no two share a row or a column.
enum { SAMPLE_COUNT = 16, LATTICE_GENERATOR = 7, MIN_MEAN_ALPHA = 48 };

void triangle_mesh_free(triangle_mesh *mesh) {
    FOR_BUFFER (sheet, texture, mesh->textures)
        heap_free(texture->pixels);
    buffer_free(&mesh->vertices);
    buffer_free(&mesh->triangles);
    buffer_free(&mesh->materials);
    buffer_free(&mesh->textures);
}

static int wrap_coordinate(float coordinate, texture_wrap wrap, int size) {
    if (wrap == WRAP_REPEAT)
        coordinate -= floorf(coordinate);
    else if (wrap == WRAP_MIRROR)
        coordinate = fabsf(coordinate - 2 * floorf(coordinate / 2 + 0.5F));
    return coordinate >= 1 ? size - 1 : coordinate > 0 ? (int)(coordinate * (float)size) : 0;
}

static float interpolate(float first, float second, float third, const float weights[2]) {
    return first + weights[0] * (second - first) + weights[1] * (third - first);
}

// Clamps the sample to the triangle, since its neighbours in a texture atlas are unrelated.
static const uint8_t *find_texel(const mesh_material *material, const mesh_vertex *const corners[3],
                                 const footprint *area, int sample) {
    const float across = ((float)sample + 0.5F) / SAMPLE_COUNT - 0.5F,
                along = ((float)(sample * LATTICE_GENERATOR % SAMPLE_COUNT) + 0.5F) / SAMPLE_COUNT -
                        0.5F;
    float weights[2];
    for (int index = 0; index < 2; index++) {
        const float weight =
            area->centre[index] + across * area->sides[0][index] + along * area->sides[1][index];
        weights[index] = weight > 0 ? weight : 0;
    }
    const float sum = weights[0] + weights[1];
    for (int index = 0; sum > 1 && index < 2; index++)
        weights[index] /= sum;
    const sheet *texture = &material->texture;
    int texel[2];
    for (int axis = 0; axis < 2; axis++)
        texel[axis] = wrap_coordinate(
            interpolate(corners[0]->uv[axis], corners[1]->uv[axis], corners[2]->uv[axis], weights),
            material->wraps[axis], axis ? texture->height : texture->width);
    return texture->pixels + 4 * ((texture->height - 1 - texel[1]) * texture->width + texel[0]);
}

static surface_colour filter_texture(const mesh_material *material,
                                     const mesh_vertex *const corners[3], const footprint *area) {
    int sums[3] = {}, total_weight = 0;
    for (int sample = 0; sample < SAMPLE_COUNT; sample++) {
        const uint8_t *texel = find_texel(material, corners, area, sample);
        const int weight = 1 + (material->has_alpha ? texel[3] : UINT8_MAX);
        total_weight += weight;
        for (int channel = 0; channel < 3; channel++)
            sums[channel] += weight * texel[channel];
    }
    return (surface_colour){{(uint8_t)(sums[0] / total_weight), (uint8_t)(sums[1] / total_weight),
                             (uint8_t)(sums[2] / total_weight)},
                            total_weight < MIN_MEAN_ALPHA * SAMPLE_COUNT};
}

static uint8_t blend_channel(uint8_t first, uint8_t second, uint8_t third, const footprint *area) {
    return (uint8_t)clamp_int((int)(interpolate(first, second, third, area->centre) + 0.5F), 0,
                              UINT8_MAX);
}

surface_colour triangle_mesh_sample(const triangle_mesh *mesh, const mesh_triangle *triangle,
                                    const footprint *area) {
    const mesh_vertex *vertices = BUFFER_ITEMS(mesh_vertex, mesh->vertices);
    const mesh_vertex *const corners[3] = {vertices + triangle->vertices[0],
                                           vertices + triangle->vertices[1],
                                           vertices + triangle->vertices[2]};
    const karst_colour a = corners[0]->colour, b = corners[1]->colour, c = corners[2]->colour;
    karst_colour tint = a;
    if (memcmp(&a, &b, sizeof a) != 0 || memcmp(&a, &c, sizeof a) != 0)
        tint = (karst_colour){blend_channel(a.red, b.red, c.red, area),
                              blend_channel(a.green, b.green, c.green, area),
                              blend_channel(a.blue, b.blue, c.blue, area)};
    const mesh_material *material =
        BUFFER_ITEMS(mesh_material, mesh->materials) + triangle->material;
    if (!material->texture.pixels)
        return (surface_colour){.colour = tint};
    surface_colour result = filter_texture(material, corners, area);
    result.colour = colour_apply_tint(result.colour, tint);
    return result;
}
