// Writes `mesh` to `file` as the body of a Wavefront OBJ file.
#pragma once

#include <karst.h>

#include <stdio.h>

static void print_obj(FILE *file, const karst_arrays *mesh) {
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        const float *position = &mesh->positions[3 * vertex], *normal = &mesh->normals[3 * vertex];
        const float *uv = &mesh->uvs[2 * vertex];
        fprintf(file, "v %g %g %g\nvn %g %g %g\n", position[0], position[1], position[2], normal[0],
                normal[1], normal[2]);
        // in OBJ, v = 0 is the bottom of the texture
        fprintf(file, "vt %g %g\n", uv[0], 1 - uv[1]);
    }
    for (size_t first = 0; first < mesh->index_count; first += 3) {
        fputs("f", file);
        for (size_t corner = first; corner < first + 3; corner++) {
            unsigned vertex = mesh->indices[corner] + 1;
            fprintf(file, " %u/%u/%u", vertex, vertex, vertex);
        }
        fputs("\n", file);
    }
}
