#include "render/mesh/faces.h"

#include <string.h>

static bool is_water(const karst_world *world, karst_block block) {
    return karst_block_describe(world, block)->shape == KARST_SHAPE_WATER;
}

// Texture orientation, as in quad.vert.
static const struct {
    bool clockwise; // winding of (across, up), seen from outside
    bool mirror_u, mirror_v;
} face_layouts[KARST_FACE_COUNT] = {
    [KARST_FACE_WEST] = {false, false, true},   [KARST_FACE_EAST] = {true, true, true},
    [KARST_FACE_BOTTOM] = {false, false, true}, [KARST_FACE_TOP] = {true, false, false},
    [KARST_FACE_NORTH] = {true, true, true},    [KARST_FACE_SOUTH] = {false, false, true},
};

static karst_model_vertex make_corner_vertex(karst_quad quad, const karst_quad_light *light,
                                             quad_shape shape, int winding_index) {
    int first = (winding_index + 1) >> 1 & 1, second = winding_index >> 1;
    bool clockwise = face_layouts[shape.face].clockwise;
    int across = clockwise ? second : first, up = clockwise ? first : second;
    shape.low[shape.face / 2] += (int)shape.face % 2;
    shape.low[shape.across] += across * shape.width;
    shape.low[shape.up] += up * shape.height;
    // Faces merge only in a direction along which their shading does not change.
    int corner = across + 2 * up;
    return (karst_model_vertex){
        .x = (int16_t)(shape.low[0] * KARST_MODEL_UNIT),
        .y = (int16_t)(shape.low[1] * KARST_MODEL_UNIT),
        .z = (int16_t)(shape.low[2] * KARST_MODEL_UNIT),
        .u = across != face_layouts[shape.face].mirror_u ? KARST_MODEL_TILE_UNIT : 0,
        .v = up != face_layouts[shape.face].mirror_v ? KARST_MODEL_TILE_UNIT : 0,
        .block = quad.block,
        .face = (uint8_t)shape.face,
        .occlusion = (uint8_t)(quad.occlusion >> 2 * corner & 3),
        .light = light->corners[corner],
    };
}

static bool add_quad(vertex_list *list, karst_quad quad, const karst_quad_light *light, bool water,
                     bool split) {
    quad_shape shape = unpack_quad_shape(quad);
    int columns = split ? shape.width : 1, rows = split ? shape.height : 1;
    if (!array_reserve(list, list->count + (size_t)(columns * rows * FACE_VERTICES)))
        return false;
    shape.width /= columns;
    shape.height /= rows;
    for (int index = 0; index < columns * rows; index++) {
        quad_shape part = shape;
        part.low[shape.across] += index % columns;
        part.low[shape.up] += index / columns;
        for (int winding_index = 0; winding_index < FACE_VERTICES; winding_index++) {
            karst_model_vertex vertex = make_corner_vertex(quad, light, part, winding_index);
            vertex.y = (int16_t)(vertex.y - (water ? KARST_MODEL_UNIT / 8 : 0));
            list->items[list->count++] = vertex;
        }
    }
    return true;
}

static bool is_all_water(const karst_world *world, const karst_mesh *mesh, karst_opacity opacity) {
    bool all = true;
    for (int face = 0; face < KARST_FACE_COUNT; face++) {
        karst_range quads = mesh->quad_ranges[opacity][face];
        for (uint32_t index = 0; all && index < quads.count; index++)
            all = is_water(world, mesh->quads[quads.first + index].block);
    }
    karst_range models = mesh->model_ranges[opacity];
    for (uint32_t index = 0; all && index < models.count; index += FACE_VERTICES)
        all = is_water(world, mesh->model_vertices[models.first + index].block);
    return all;
}

void faces_copy_model(karst_model_vertex output[FACE_VERTICES], const karst_mesh *mesh,
                      uint32_t index) {
    memcpy(output, &mesh->model_vertices[index * FACE_VERTICES], FACE_VERTICES * sizeof *output);
    if (!mesh->model_styles || !mesh->model_styles[index].is_set)
        return;
    const karst_model_style style = mesh->model_styles[index];
    const int colour = style.tint.red | style.tint.green << 8 | style.tint.blue << 16;
    for (int corner = 0; corner < FACE_VERTICES; corner++) {
        output[corner].face |= (uint8_t)(FACE_HAS_STYLE | style.tile >> 4 * corner << 4);
        output[corner].occlusion |= (uint8_t)(colour >> 6 * corner << 2);
    }
}

bool faces_gather(vertex_list *list, const karst_world *world, const karst_mesh *mesh,
                  karst_opacity opacity) {
    bool split = !is_all_water(world, mesh, opacity);
    for (int face = 0; face < KARST_FACE_COUNT; face++) {
        karst_range quads = mesh->quad_ranges[opacity][face];
        for (uint32_t index = quads.first; index < quads.first + quads.count; index++)
            if (!add_quad(list, mesh->quads[index], &mesh->quad_lights[index],
                          is_water(world, mesh->quads[index].block), split))
                return false;
    }
    karst_range models = mesh->model_ranges[opacity];
    if (!array_reserve(list, list->count + models.count))
        return false;
    for (uint32_t index = 0; index < models.count; index += FACE_VERTICES)
        faces_copy_model(list->items + list->count + index, mesh,
                         (models.first + index) / FACE_VERTICES);
    list->count += models.count;
    return true;
}

// Returns an even value on a cell boundary, and otherwise the odd value of the cell's centre.
static int8_t get_half_cell_centre(int one, int opposite) {
    int sum = one + opposite, cells = sum / (2 * KARST_MODEL_UNIT);
    return (int8_t)(2 * cells + (one != opposite || sum % (2 * KARST_MODEL_UNIT) != 0));
}

face_centre compute_face_centre(const karst_model_vertex vertices[FACE_VERTICES]) {
    return (face_centre){get_half_cell_centre(vertices[0].x, vertices[2].x),
                         get_half_cell_centre(vertices[0].y, vertices[2].y),
                         get_half_cell_centre(vertices[0].z, vertices[2].z)};
}

// Manhattan distance increases monotonically along any ray from the camera, so sorting by it is
// exact for grid-aligned faces. Its range is small enough for a counting sort.
static int get_manhattan_distance(face_centre centre, karst_cell eye) {
    return abs(centre.x - 2 * eye.x - 1) + abs(centre.y - 2 * eye.y - 1) +
           abs(centre.z - 2 * eye.z - 1);
}

void faces_sort(const face_centre *centres, uint32_t count, karst_cell eye, uint32_t *indices) {
    enum { MAX_STEPS = 3 * 2 * (KARST_CHUNK_SIZE + 4) };
    uint32_t ends[MAX_STEPS] = {0};
    for (uint32_t face = 0; face < count; face++)
        ends[get_manhattan_distance(centres[face], eye)]++;
    for (int steps = MAX_STEPS - 2; steps >= 0; steps--)
        ends[steps] += ends[steps + 1];
    for (uint32_t face = 0; face < count; face++) {
        uint32_t *out = &indices[--ends[get_manhattan_distance(centres[face], eye)] * FACE_INDICES];
        for (int index = 0; index < FACE_INDICES; index++)
            out[index] = face * FACE_VERTICES + face_pattern[index];
    }
}
