#include "mesh/model_stream.h"

#include "grid/model_builder.h"
#include "mesh/model_vertices.h"

karst_model_vertex *model_stream_add_quad(model_stream *stream, int3 cell, karst_block block,
                                          const model_quad *quad) {
    karst_model_vertex *vertices = buffer_extend(&stream->vertices, 4 * sizeof *vertices);
    for (int index = 0; vertices && index < 4; index++)
        vertices[index] = (karst_model_vertex){
            .x = (int16_t)(cell.x * MODEL_UNIT + quad->corners[index][0]),
            .y = (int16_t)(cell.y * MODEL_UNIT + quad->corners[index][1]),
            .z = (int16_t)(cell.z * MODEL_UNIT + quad->corners[index][2]),
            .u = quad->uvs[index][0],
            .v = quad->uvs[index][1],
            .block = block,
            .face = quad->face,
        };
    return vertices;
}

void model_stream_pad_styles(model_stream *stream, size_t face_count) {
    const size_t size = face_count * sizeof(karst_model_style) - stream->styles.size;
    void *padding = buffer_extend(&stream->styles, size);
    if (padding)
        memset(padding, 0, size);
}

void model_stream_set_style(model_stream *stream, size_t index, const karst_block_info *info,
                            const model_quad *quad) {
    if (!model_quad_has_style(quad))
        return;
    model_stream_pad_styles(stream, index);
    BUFFER_APPEND(karst_model_style, &stream->styles, make_model_style(info, quad));
}

// Returns the lowest plane of `volume` on `axis` that is above `start`, or `end` if that is lower.
static int16_t find_next_plane(model_box_list volume, int axis, int16_t start, int16_t end) {
    for (const model_box *box = volume.boxes; box < volume.boxes + volume.count; box++) {
        const int16_t plane = (box->low[axis] > start ? box->low : box->high)[axis];
        if (plane > start && plane < end)
            end = plane;
    }
    return end;
}

// Returns the part of the rectangle `quad` within `bounds`.
static model_quad crop_quad(const model_quad *quad, model_box bounds) {
    model_quad part = model_make_box_quad(bounds, quad->face, (model_face_style){0});
    for (int index = 0; index < 4; index++)
        for (int coordinate = 0; coordinate < 2; coordinate++) {
            int value = quad->uvs[0][coordinate];
            for (int end = 1; end < 4; end += 2) // the two edges that start at corner 0
                for (int axis = 0; axis < 3; axis++)
                    if (quad->corners[end][axis] != quad->corners[0][axis])
                        value += (quad->uvs[end][coordinate] - quad->uvs[0][coordinate]) *
                                 (part.corners[index][axis] - quad->corners[0][axis]) /
                                 (quad->corners[end][axis] - quad->corners[0][axis]);
            part.uvs[index][coordinate] = (uint8_t)value;
        }
    return part;
}

void model_stream_add_cut_quad(model_stream *stream, int3 cell, karst_block block,
                               const model_quad *quad, model_box_list volume) {
    const karst_block_info *info = &block_table_get_variant(stream->input->blocks, block)->info;
    const model_box whole = model_get_quad_bounds(quad);
    const int u = get_width_axis(quad->face / 2), v = get_height_axis(quad->face / 2);
    for (model_box row = whole; row.low[v] < whole.high[v]; row.low[v] = row.high[v]) {
        row.high[v] = find_next_plane(volume, v, row.low[v], whole.high[v]);
        for (model_box part = row; part.low[u] < whole.high[u]; part.low[u] = part.high[u]) {
            part.high[u] = find_next_plane(volume, u, part.low[u], whole.high[u]);
            if (model_boxes_contain(volume, model_box_extrude(part, quad->face)))
                continue;
            const model_quad cropped = crop_quad(quad, part);
            const size_t index = BUFFER_COUNT(karst_model_vertex, stream->vertices) / 4;
            if (model_stream_add_quad(stream, cell, block, &cropped))
                model_stream_set_style(stream, index, info, quad);
        }
    }
}
