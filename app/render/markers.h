// Overlays: the target's outline, lines, and the volumes of brushes and selections.
#pragma once

#include "render/gl/shaders.h"
#include "render/mesh/faces.h"
#include "render/view/frame.h"

typedef struct marker_vertex {
    float clip[4];
    scene_colour colour;
} marker_vertex;

typedef struct markers {
    GLuint vertex_array, buffer;
    ARRAY(marker_vertex) vertices;
} markers;

void markers_open(markers *markers);
void markers_close(markers *markers);

// For drawing other quads with SHADER_MARKER. markers_add_face returns false if out of memory.
// markers_upload binds the added faces, FACE_INDICES vertices each, and clears the list.
bool markers_add_face(markers *markers, vec4 clips[FACE_VERTICES], scene_colour colour);
void markers_upload(markers *markers);

// Requires blending, and the render target's depth copy if `scene` has volumes. A marker is omitted
// if out of memory.
void markers_draw(markers *markers, shader_set *shaders, const scene *scene, frame_uniforms *frame);
