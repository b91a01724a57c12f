#include "formats/export/obj.h"

#include "base/result.h"
#include "formats/export/decimal.h"
#include "formats/export/mtl.h"
#include "formats/surface/batches.h"

#include <string.h>

enum {
    LIST_COUNT = 3,
    MAX_CACHED_VALUES = (1 << 15) - 1,
    MAX_LINE_BYTES = 256,
    TEXT_BYTES = 1 << 16
};

// Positions, texture coordinates or normals. Faces reuse recently written values, which also welds
// the surface across materials.
typedef struct attribute_list {
    const char *keyword;
    hash_table recent; // of int32_t in DECIMAL_UNITs
    uint64_t evicted_count;
    uint32_t latest; // index in `recent`; the corners of a face often repeat it
} attribute_list;

// A vertex reference in a face: " position/uv/normal".
typedef struct vertex_text {
    char text[39];
    uint8_t length;
} vertex_text;

typedef struct obj {
    FILE *file;
    material_table materials;
    attribute_list lists[LIST_COUNT];
    buffer vertices;
    size_t length;
    char text[TEXT_BYTES + MAX_LINE_BYTES]; // not yet written
} obj;

static void flush_text(obj *obj) {
    fwrite(obj->text, 1, obj->length, obj->file);
    obj->length = 0;
}

// Returns the end of the copy, which is not terminated.
static char *append_text(char *end, const char *text) {
    while (*text)
        *end++ = *text++;
    return end;
}

static char *begin_line(obj *obj, const char *keyword) {
    return append_text(obj->text + obj->length, keyword);
}

static void end_line(obj *obj, char *end) {
    *end++ = '\n';
    obj->length = (size_t)(end - obj->text);
    if (obj->length >= TEXT_BYTES)
        flush_text(obj);
}

// Writes `values` if they are not cached, and returns their 1-based index in the file.
static uint64_t intern_attribute(obj *obj, attribute_list *list, const float *values) {
    const size_t count = list->recent.key_size == sizeof(int32_t[2]) ? 2 : 3;
    int32_t units[3];
    for (size_t index = 0; index < count; index++)
        units[index] = decimal_to_fixed_point(values[index]);
    if (list->recent.count == MAX_CACHED_VALUES) {
        list->evicted_count += MAX_CACHED_VALUES;
        hash_table_clear(&list->recent);
    }
    const uint32_t old_count = list->recent.count;
    bool same = list->latest < old_count;
    for (size_t index = 0; same && index < count; index++)
        same =
            units[index] == BUFFER_ITEMS(int32_t, list->recent.keys)[list->latest * count + index];
    if (!same)
        list->latest = hash_table_insert(&list->recent, units);
    if (list->latest == old_count) {
        char *end = begin_line(obj, list->keyword);
        for (size_t index = 0; index < count; index++)
            end = decimal_write_fixed_point(end, units[index]);
        end_line(obj, end);
    }
    return list->evicted_count + list->latest + 1;
}

static void format_vertex(obj *obj, const batch_vertex *vertex, vertex_text *name) {
    const float uv[3] = {vertex->uv[0], 1 - vertex->uv[1]}; // OBJ's v axis points up
    const float *values[LIST_COUNT] = {vertex->position, uv, vertex->normal};
    char *end = name->text;
    for (int list = 0; list < LIST_COUNT; list++) {
        *end++ = list ? '/' : ' ';
        end = decimal_write_integer(end, intern_attribute(obj, &obj->lists[list], values[list]));
    }
    name->length = (uint8_t)(end - name->text);
}

static void write_faces(obj *obj, const batch *batch, const vertex_text *names) {
    const uint16_t *indices = BUFFER_ITEMS(uint16_t, batch->indices);
    for (size_t first = 0; first < BUFFER_COUNT(uint16_t, batch->indices); first += 3) {
        char *end = begin_line(obj, "f");
        for (size_t corner = 0; corner < 3; corner++) {
            const vertex_text *name = &names[indices[first + corner]];
            memcpy(end, name, sizeof *name); // a constant-size copy is faster
            end += name->length;
        }
        end_line(obj, end);
    }
}

static bool write_batch(void *context, uint32_t material, const batch *batch, karst_error *error) {
    obj *obj = context;
    buffer_clear(&obj->vertices);
    vertex_text *names = buffer_extend(&obj->vertices, batch->vertex_count * sizeof *names);
    if (!names)
        return fail_memory(error);
    for (uint32_t index = 0; index < batch->vertex_count; index++)
        format_vertex(obj, batch_get_vertex(batch, index), &names[index]);
    const mesh_part part = materials_get(&obj->materials, material).part;
    end_line(obj, append_text(begin_line(obj, "g "), get_part_name(part)));
    end_line(obj, append_text(begin_line(obj, "usemtl "),
                              materials_get_name(&obj->materials, material)));
    write_faces(obj, batch, names);
    for (int list = 0; list < LIST_COUNT; list++)
        if (obj->lists[list].recent.keys.failed)
            return fail_memory(error);
    return true;
}

bool obj_write(export_job *job, karst_error *error) {
    heap *heap = pool_get_heap(job->pool);
    mtl mtl;
    if (!mtl_begin(&mtl, job, error))
        return false;
    obj obj = {.file = job->output.file,
               .materials = materials_create(job->source->blocks),
               .lists = {{"v", .recent = hash_table_make(heap, sizeof(int32_t[3]))},
                         {"vt", .recent = hash_table_make(heap, sizeof(int32_t[2]))},
                         {"vn", .recent = hash_table_make(heap, sizeof(int32_t[3]))}},
               .vertices.heap = heap};
    fprintf(obj.file, "# Karst " KARST_VERSION "\nmtllib %s.mtl\n", mtl_get_stem(&mtl));
    bool written =
        batches_export(job, &obj.materials, (batch_sink){write_batch, &obj, false}, error);
    // The companion files are replaced only after the whole mesh has been written.
    flush_text(&obj);
    fflush(obj.file);
    written =
        mtl_end(&mtl, &obj.materials, written && atomic_file_check(&job->output, error), error);

    for (int list = 0; list < LIST_COUNT; list++)
        hash_table_free(&obj.lists[list].recent);
    buffer_free(&obj.vertices);
    materials_free(&obj.materials);
    return written;
}
