#include "mesh/water.h"

#include "grid/model_builder.h"
#include "mesh/model_vertices.h"

enum {
    UNIT = KARST_MODEL_UNIT,
    HEIGHT_SCALE = UNIT / WATER_UNIT,
    HEIGHT_PER_LEVEL = WATER_SOURCE_HEIGHT * HEIGHT_SCALE / KARST_WATER_SOURCE,
    SHORE_MARGIN = UNIT / 16, // by which the edge of a surface is below the ground
};

static const chunk_cells *get_input_chunk(void *around, int3 chunk) {
    return neighbourhood_get_chunk(around, get_chunk_origin(chunk));
}

water_reader water_make_reader(const mesher_input *input) {
    return (water_reader){
        .source = {get_input_chunk, .context = (void *)input->around, .blocks = input->blocks}};
}

// ---- Heights ----

static int get_value(const mesher_input *input, int3 cell) {
    return cells_get_water(neighbourhood_get_chunk(input->around, cell), get_cell_index(cell));
}

static int get_cell_height(const mesher_input *input, const water_masks *water, int3 cell) {
    if (!padded_mask_test(&water->wet, cell))
        return 0;
    const int3 above = get_adjacent_cell(cell, KARST_FACE_TOP);
    if (padded_mask_test(&water->wet, above))
        return UNIT;
    if (padded_mask_test(&water->sources, cell))
        return KARST_WATER_SOURCE * HEIGHT_PER_LEVEL;
    const int value = get_value(input, cell);
    if (water_is_pond(value)) // one that overflows a block has no depth of its own
        return max_int(pond_get_drawn_height(value), 1) * HEIGHT_SCALE;
    if (!value) // the bed under a pond's shallows
        return UNIT + pond_get_drawn_height(get_value(input, above)) * HEIGHT_SCALE;
    // Over an edge, the surface bends down from the cells that feed it.
    const int3 below = get_adjacent_cell(cell, KARST_FACE_BOTTOM);
    const bool falls =
        (padded_mask_test(&water->wet, below) || padded_mask_test(&water->streams, below)) &&
        !input_has_barrier(input, cell, KARST_FACE_BOTTOM);
    if (falls && padded_mask_test(&water->streams, above)) // it leaves an overhang
        return 2 * UNIT;
    return (falls ? 1 : value) * HEIGHT_PER_LEVEL;
}

// Returns the height of the ground at `cell`, which is exact if it is within half a cell of it.
static int measure_ground(const mesher_input *input, int3 cell) {
    const bool is_buried = padded_mask_test(&input->inside_ground, cell);
    const int3 upper = {cell.x, cell.y + is_buried, cell.z};
    const int3 lower = get_adjacent_cell(upper, KARST_FACE_BOTTOM);
    if (padded_mask_test(&input->inside_ground, is_buried ? upper : lower) == is_buried)
        return is_buried ? 2 * UNIT : -UNIT / 2;
    return is_buried * UNIT + water_get_ground_offset(input_get_density(input, upper),
                                                      input_get_density(input, lower)) *
                                  HEIGHT_SCALE;
}

// Returns the maximum height of the four cells at the north-west corner of `cell`, so that their
// faces meet, or 0 if none is wet.
static int compute_corner_height(const mesher_input *input, const water_masks *water, int3 cell) {
    int height = 0;
    for (int dz = -1; dz <= 0; dz++)
        for (int dx = -1; dx <= 0; dx++)
            height =
                max_int(height, get_cell_height(input, water, int3_add(cell, (int3){dx, 0, dz})));
    return height;
}

// Returns `height` for the dry north-west corner of `cell`, lowered if it is not under the ground.
static int bury_corner(const mesher_input *input, int3 cell, int height) {
    for (int dz = -1; dz <= 0; dz++)
        for (int dx = -1; dx <= 0; dx++)
            height = min_int(height, measure_ground(input, int3_add(cell, (int3){dx, 0, dz})) -
                                         SHORE_MARGIN);
    return height;
}

static int3 get_corner_cell(int3 cell, const int16_t position[3]) {
    return int3_add(cell, (int3){position[0] / UNIT, 0, position[2] / UNIT});
}

static void set_top_corners(const mesher_input *input, const water_masks *water, int3 cell,
                            model_quad *quad) {
    int max_height = 0;
    unsigned dry_corners = 0;
    for (int index = 0; index < 4; index++) {
        int16_t *at = quad->corners[index];
        if (at[1] != UNIT)
            continue;
        at[1] = (int16_t)compute_corner_height(input, water, get_corner_cell(cell, at));
        max_height = max_int(max_height, at[1]);
        dry_corners |= (unsigned)!at[1] << index;
    }
    FOR_BITS (index, dry_corners)
        quad->corners[index][1] =
            (int16_t)bury_corner(input, get_corner_cell(cell, quad->corners[index]), max_height);
}

// ---- Faces ----

static uint8_t interpolate(const int weights[4], int a, int b, int c, int d) {
    int sum = weights[0] * a + weights[1] * b + weights[2] * c + weights[3] * d;
    return (uint8_t)((sum + UNIT * UNIT / 2) / (UNIT * UNIT));
}

static void shade_vertices(karst_model_vertex vertices[4], const model_quad *quad,
                           face_shading shading) {
    const karst_light *at = shading.light.corners;
    const int occlusion = (int)shading.occlusion;
    for (int index = 0; index < 4; index++) {
        const int u = quad->corners[index][get_width_axis(quad->face / 2)];
        const int v = clamp_int(quad->corners[index][get_height_axis(quad->face / 2)], 0, UNIT);
        const int weights[4] = {(UNIT - u) * (UNIT - v), u * (UNIT - v), (UNIT - u) * v, u * v};
        vertices[index].occlusion = interpolate(weights, occlusion & 3, occlusion >> 2 & 3,
                                                occlusion >> 4 & 3, occlusion >> 6);
        vertices[index].light = (karst_light){
            interpolate(weights, at[0].sky, at[1].sky, at[2].sky, at[3].sky),
            interpolate(weights, at[0].red, at[1].red, at[2].red, at[3].red),
            interpolate(weights, at[0].green, at[1].green, at[2].green, at[3].green),
            interpolate(weights, at[0].blue, at[1].blue, at[2].blue, at[3].blue),
        };
    }
}

karst_model_vertex *water_add_quad(model_stream *stream, int3 cell, const model_quad *quad,
                                   int3 front, bool is_flowing) {
    const mesher_input *input = stream->input;
    if (is_flowing) {
        model_stream_pad_styles(stream, BUFFER_COUNT(karst_model_vertex, stream->vertices) / 4);
        BUFFER_APPEND(
            karst_model_style, &stream->styles,
            make_model_style(&block_table_get_variant(input->blocks, stream->fluid)->info, quad));
    }
    karst_model_vertex *vertices = model_stream_add_quad(stream, cell, stream->fluid, quad);
    if (vertices)
        shade_vertices(vertices, quad, compute_face_shading(input, front, quad->face / 2));
    return vertices;
}

// A bed lies up to half a cell below its cell, and a stream is drawn on the bed.
static void extend_to_bed(const mesher_input *input, const water_masks *water, int3 cell,
                          model_quad *side) {
    const int3 below = get_adjacent_cell(cell, KARST_FACE_BOTTOM);
    const bool is_on_stream = padded_mask_test(&water->streams, below);
    if (!is_on_stream &&
        (!padded_mask_test(&input->inside_ground, below) || padded_mask_test(&input->solid, below)))
        return;
    for (int index = 0; index < 4; index++)
        if (!(get_face_corner(side->face, index) & 2))
            side->corners[index][1] = is_on_stream ? -3 * UNIT / 2 : -UNIT;
}

static void add_face(model_stream *stream, const water_masks *water, int3 cell, karst_face face) {
    const mesher_input *input = stream->input;
    const bool is_covered = input_has_barrier(input, cell, face);
    if (is_covered && face != KARST_FACE_TOP)
        return;
    model_quad quad = model_make_box_quad(MODEL_FULL_BOX, face, (model_face_style){0});
    set_top_corners(input, water, cell, &quad);
    int3 front = get_adjacent_cell(cell, face);
    bool is_flowing = water_is_flowing(get_value(input, cell));
    if (MODEL_HORIZONTAL_FACES >> face & 1) {
        extend_to_bed(input, water, cell, &quad);
        is_flowing |=
            input_get_block(input, front) == KARST_AIR && input_get_block(input, cell) == KARST_AIR;
    }
    if (is_covered || padded_mask_test(input->blocks_light, front))
        front = cell;
    water_add_quad(stream, cell, &quad, front, is_flowing);
}

void water_build(model_stream *stream, const water_masks *water) {
    for (karst_face face = 0; face < KARST_FACE_COUNT; face++)
        FOR_BITS (y, water->unmerged[face].slices)
            for (int z = 0; z < CHUNK_SIZE; z++)
                FOR_BITS (x, sparse_mask_get_row(&water->unmerged[face], y, z))
                    add_face(stream, water, (int3){x, y, z}, face);
}
