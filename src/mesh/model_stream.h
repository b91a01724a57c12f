// The output for faces that are not merged into quads: models and sloped water.
#pragma once

#include "base/buffer.h"
#include "mesh/input.h"

// The buffers grow: a chunk full of fences needs 100 MB.
typedef struct model_stream {
    const mesher_input *input;
    buffer vertices;   // of karst_model_vertex
    buffer styles;     // of karst_model_style; ends at the last face that has one
    buffer instances;  // of karst_model_instance
    karst_block fluid; // the water or liquid that water_add_quad emits
    bool instanced;    // emits `instances` for the models that allow it
    bool watertight;   // emits unlit faces that meet edge to edge, and none inside a model
} model_stream;

// Appends the vertices of `quad` with zero light, and returns them, or nullptr if out of memory.
karst_model_vertex *model_stream_add_quad(model_stream *stream, int3 cell, karst_block block,
                                          const model_quad *quad);

// Pads `styles` with zeros up to `face_count` faces.
void model_stream_pad_styles(model_stream *stream, size_t face_count);

// Sets the style of face `index` of the stream, which must be after every face that has one.
void model_stream_set_style(model_stream *stream, size_t index, const karst_block_info *info,
                            const model_quad *quad);

// Appends the parts of the box face `quad` that are outside `volume`, cut at each plane of
// `volume`.
void model_stream_add_cut_quad(model_stream *stream, int3 cell, karst_block block,
                               const model_quad *quad, model_box_list volume);
