#include "formats/export/stl.h"

#include "base/result.h"
#include "base/vector.h"
#include "formats/surface/decimator.h"
#include "formats/surface/solid.h"

#include <float.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "STL's numbers are written as they are");

enum { TITLE_BYTES = 80, RECORD_BYTES = 50, BUFFERED_RECORDS = 1024 };

typedef struct stl {
    FILE *file;
    int3 offset;  // of the current chunk, in KARST_GROUND_UNITs
    double scale; // millimetres per KARST_GROUND_UNIT
    decimator decimator;
    uint64_t count;
    uint8_t records[BUFFERED_RECORDS][RECORD_BYTES];
} stl;

// Slicers expect Z to be up.
static void store_point(uint8_t *record, size_t index, karst_point point) {
    const float parts[3] = {(float)point.x,
                            (float)(0 - point.z), // minus zero would not weld with zero
                            (float)point.y};
    memcpy(record + index * sizeof parts, parts, sizeof parts);
}

// Rounds to floats, so that the normal is that of the triangle in the file.
static karst_point convert_to_millimetres(const stl *stl, int3 position) {
    const karst_point at = point_scale(cell_to_point(int3_add(position, stl->offset)), stl->scale);
    return (karst_point){(float)at.x, (float)at.y, (float)at.z};
}

static void write_triangle(void *context, int3 a, int3 b, int3 c) {
    stl *stl = context;
    uint8_t *record = stl->records[stl->count++ % BUFFERED_RECORDS];
    const karst_point at[3] = {convert_to_millimetres(stl, a), convert_to_millimetres(stl, b),
                               convert_to_millimetres(stl, c)};
    const karst_point normal =
        point_cross(point_subtract(at[1], at[0]), point_subtract(at[2], at[0]));
    store_point(record, 0, point_scale(normal, 1 / (point_length(normal) + DBL_MIN)));
    for (size_t corner = 0; corner < 3; corner++)
        store_point(record, corner + 1, at[corner]);
    if (stl->count % BUFFERED_RECORDS == 0)
        fwrite(stl->records, sizeof stl->records, 1, stl->file);
}

static void write_decimated_triangle(void *stl, const karst_ground_vertex *corners[3]) {
    write_triangle(stl, ground_vertex_get_position(corners[0]),
                   ground_vertex_get_position(corners[1]), ground_vertex_get_position(corners[2]));
}

static void add_to_decimator(void *decimator, int3 a, int3 b, int3 c) {
    const karst_ground_vertex at[3] = {make_ground_vertex(a, 0), make_ground_vertex(b, 0),
                                       make_ground_vertex(c, 0)};
    const ground_sink input = decimator_get_input(decimator);
    input.add(input.context, (const karst_ground_vertex *[]){&at[0], &at[1], &at[2]});
}

static bool add_chunk(void *context, export_chunk *chunk, karst_error *error) {
    stl *stl = context;
    stl->offset = int3_scale(chunk->box.low, -KARST_GROUND_UNIT);
    const triangle_sink sink = chunk->job->desc.max_error > 0
                                   ? (triangle_sink){add_to_decimator, &stl->decimator}
                                   : (triangle_sink){write_triangle, stl};
    return mesh_solid(chunk, sink, error) && decimator_flush(&stl->decimator, error) &&
           (stl->count <= UINT32_MAX ||
            fail(error, KARST_ERROR_LIMIT, "cannot write '%s': STL holds at most %u triangles",
                 chunk->job->desc.path, UINT32_MAX));
}

bool stl_write(export_job *job, karst_error *error) {
    const double millimetres = job->desc.millimetres > 0 ? job->desc.millimetres : 1;
    stl stl = {.file = job->output.file, .scale = millimetres / KARST_GROUND_UNIT};
    stl.decimator = decimator_create(job, (ground_sink){write_decimated_triangle, &stl});
    const char header[TITLE_BYTES + sizeof(uint32_t)] = "Karst";
    fwrite(header, sizeof header, 1, stl.file);
    const bool is_meshed = export_visit_chunks(job, add_chunk, &stl, error);
    decimator_free(&stl.decimator);
    if (!is_meshed)
        return false;
    fwrite(stl.records, RECORD_BYTES, stl.count % BUFFERED_RECORDS, stl.file);
    fseek(stl.file, TITLE_BYTES, SEEK_SET);
    fwrite(&(uint32_t){(uint32_t)stl.count}, sizeof(uint32_t), 1, stl.file);
    return true;
}
