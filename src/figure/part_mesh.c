#include "figure/part_mesh.h"

#include "base/coords.h"

#include <string.h>

typedef struct quad_writer {
    karst_model_quad *quads;
    size_t count, capacity;
} quad_writer;

// Adds `quad` as that face of `bounds`, unless it has no area. If `uv` is null, it is projected.
static void add_face(quad_writer *writer, karst_model_quad quad, const float bounds[6],
                     const float uv[4]) {
    const int width = get_width_axis((int)quad.face / 2),
              height = get_height_axis((int)quad.face / 2);
    if (bounds[width] == bounds[width + 3] || bounds[height] == bounds[height + 3])
        return;
    for (int index = 0; index < 4; index++) {
        const int corner = get_face_corner(quad.face, index);
        float *position = quad.corners[index];
        for (int axis = 0; axis < 3; axis++)
            position[axis] = bounds[axis + 3 * (corner >> axis & 1)] / 16;
        const bool reverses_u = is_u_reversed(quad.face), reverses_v = is_v_reversed(quad.face);
        if (uv) {
            quad.uv[index][0] = uv[(corner >> width & 1) != reverses_u ? 2 : 0] / 16;
            quad.uv[index][1] = uv[(corner >> height & 1) != reverses_v ? 3 : 1] / 16;
        } else {
            quad.uv[index][0] = reverses_u ? 1 - position[width] : position[width];
            quad.uv[index][1] = reverses_v ? 1 - position[height] : position[height];
        }
    }
    if (writer->count < writer->capacity)
        writer->quads[writer->count] = quad;
    writer->count++;
}

static void add_box(quad_writer *writer, const content *content, const karst_model_box *box) {
    karst_model_quad quad = {.glows = box->glows, .tinted = box->tinted};
    if (!box->colour || !colour_parse(box->colour, &quad.colour))
        quad.colour = (karst_colour){255, 255, 255};
    for (quad.face = 0; quad.face < KARST_FACE_COUNT; quad.face++) {
        const char *tile = box->tiles[quad.face];
        const float *uv = box->uv[quad.face];
        quad.tile = tile ? content_find_tile(content, tile) : -1;
        add_face(writer, quad, box->bounds, uv[0] + uv[1] + uv[2] + uv[3] > 0 ? uv : nullptr);
    }
}

static int get_voxel(const karst_model_part *part, const int at[3]) {
    const int *size = part->voxel_size;
    for (int axis = 0; axis < 3; axis++)
        if (at[axis] < 0 || at[axis] >= size[axis])
            return 0;
    return part->voxels[(at[1] * size[2] + at[2]) * size[0] + at[0]];
}

// The voxels whose faces are exposed in one slice, by row and column.
typedef uint8_t slice_faces[KARST_MAX_VOXEL_SIDE + 1][KARST_MAX_VOXEL_SIDE + 1];

// Clears the largest rectangle that greedily extends from `row` and `column`, and returns its size.
static void remove_rectangle(slice_faces faces, int row, int column, int *width, int *height) {
    const uint8_t voxel = faces[row][column];
    for (*width = 1; faces[row][column + *width] == voxel;)
        ++*width;
    for (*height = 1;
         memcmp(&faces[row + *height][column], &faces[row][column], (size_t)*width) == 0;)
        ++*height;
    for (int index = 0; index < *height; index++)
        memset(&faces[row + index][column], 0, (size_t)*width);
}

static void add_voxel_face(quad_writer *writer, const karst_model_part *part, karst_face face,
                           const int low[3], const int size[3]) {
    float bounds[6];
    for (int axis = 0; axis < 3; axis++) {
        const float origin = part->voxel_bounds[axis];
        const float scale = (part->voxel_bounds[axis + 3] - origin) / (float)part->voxel_size[axis];
        bounds[axis] = origin + (float)low[axis] * scale;
        bounds[axis + 3] = origin + (float)(low[axis] + size[axis]) * scale;
    }
    const karst_colour colour = part->colours[get_voxel(part, low) - 1];
    add_face(writer, (karst_model_quad){.tile = -1, .face = face, .colour = colour}, bounds,
             nullptr);
}

static void add_voxel_slice(quad_writer *writer, const karst_model_part *part, karst_face face,
                            int slice) {
    const int axis = (int)face / 2, across = get_width_axis(axis), up = get_height_axis(axis);
    slice_faces faces = {};
    int at[3], size[3] = {1, 1, 1};
    at[axis] = slice;
    for (at[up] = 0; at[up] < part->voxel_size[up]; at[up]++)
        for (at[across] = 0; at[across] < part->voxel_size[across]; at[across]++) {
            int neighbour[3] = {at[0], at[1], at[2]};
            neighbour[axis] += face % 2 ? 1 : -1;
            faces[at[up]][at[across]] =
                get_voxel(part, neighbour) ? 0 : (uint8_t)get_voxel(part, at);
        }
    for (at[up] = 0; at[up] < part->voxel_size[up]; at[up]++)
        for (at[across] = 0; at[across] < part->voxel_size[across]; at[across]++)
            if (faces[at[up]][at[across]]) {
                remove_rectangle(faces, at[up], at[across], &size[across], &size[up]);
                add_voxel_face(writer, part, face, at, size);
            }
}

size_t part_mesh_build(const content *content, const karst_model_part *part,
                       karst_model_quad *quads, size_t capacity) {
    quad_writer writer = {quads, 0, capacity};
    for (size_t index = 0; index < part->box_count; index++)
        add_box(&writer, content, &part->boxes[index]);
    for (karst_face face = 0; part->voxel_count && face < KARST_FACE_COUNT; face++)
        for (int slice = 0; slice < part->voxel_size[face / 2]; slice++)
            add_voxel_slice(&writer, part, face, slice);
    return writer.count;
}
