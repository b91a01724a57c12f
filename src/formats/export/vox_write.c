// A .vox scene: the box cut into models of at most 256 cells a side, each under its own transform.
#include "base/result.h"
#include "formats/colours.h"
#include "formats/export/model_writers.h"
#include "formats/export/palette_builder.h"

enum { VERSION = 150, PIECE_SIZE = 256, BATCH_BYTES = 1 << 16 };

// MagicaVoxel's world extends this far from the origin on each axis.
enum { MAX_COORDINATE = 1000 };

typedef struct vox_writer {
    palette_builder builder;
    FILE *file;
    int3 size;       // of the box
    karst_box piece; // the current one, relative to the box's low corner
    uint32_t voxel_count;
    buffer batch;  // not yet written
    buffer pieces; // of karst_box: the pieces written so far
} vox_writer;

static void write_int32_array(FILE *file, const int32_t *values, size_t count) {
    for (size_t index = 0; index < count; index++)
        for (int shift = 0; shift < 32; shift += 8)
            putc((int)((uint32_t)values[index] >> shift & 0xff), file);
}
#define WRITE_INT32S(file, ...)                                                                    \
    write_int32_array(file, (const int32_t[]){__VA_ARGS__},                                        \
                      COUNT_OF(((const int32_t[]){__VA_ARGS__})))

static void write_string(FILE *file, const char *text) {
    WRITE_INT32S(file, (int32_t)strlen(text));
    fputs(text, file);
}

// Returns the file offset of the chunk's content, for end_chunk.
static long begin_chunk(FILE *file, const char *id) {
    fputs(id, file);
    WRITE_INT32S(file, 0, 0);
    return ftell(file);
}

static void patch_int32(FILE *file, long at, long number) {
    long end = ftell(file);
    fseek(file, at, SEEK_SET);
    WRITE_INT32S(file, (int32_t)number);
    fseek(file, end, SEEK_SET);
}

static void end_chunk(FILE *file, long start) { patch_int32(file, start - 8, ftell(file) - start); }

static bool choose_colours(palette_builder *builder, karst_error *error) {
    const content *content = builder->job->source->blocks->content;
    const size_t count = (size_t)palette_count_types(builder);
    weighted_colour *colours = heap_allocate(content->heap, count * sizeof *colours);
    if (!colours)
        return fail_memory(error);
    for (uint32_t number = 1; number <= count; number++) {
        const cell_type *kind = palette_get_type(builder, (int)number);
        colours[number - 1] =
            (weighted_colour){kind->block ? get_block_colour(content, kind->block)
                                          : get_material_colour(content, kind->material),
                              number, (double)kind->cells};
    }
    quantise_colours(colours, count);
    bool named = true;
    for (size_t index = 0; named && index < count; index++) {
        char name[COLOUR_TEXT_SIZE];
        colour_format(colours[index].colour, name);
        named = palette_set_name(builder, (int)colours[index].owner, name, error);
    }
    heap_free(colours);
    return named && palette_assign_entries(builder, error);
}

static void flush_batch(vox_writer *writer) {
    if (writer->batch.size)
        fwrite(writer->batch.bytes, 1, writer->batch.size, writer->file);
    writer->batch.size = 0;
}

// Karst's (x, y, z) is MagicaVoxel's (x, -z, y).
static void add_voxels(void *context, int3 start, const uint16_t *type_ids, int count) {
    vox_writer *writer = context;
    uint8_t voxels[CHUNK_SIZE][4];
    size_t added = 0;
    for (int x = 0; x < count; x++)
        if (type_ids[x])
            memcpy(voxels[added++],
                   (uint8_t[]){(uint8_t)(start.x + x - writer->piece.low.x),
                               (uint8_t)(writer->piece.high.z - start.z),
                               (uint8_t)(start.y - writer->piece.low.y),
                               (uint8_t)palette_get_type(&writer->builder, type_ids[x])->entry},
                   4);
    writer->voxel_count += (uint32_t)added;
    buffer_append(&writer->batch, voxels, 4 * added);
    if (writer->batch.size > BATCH_BYTES)
        flush_batch(writer);
}

static void add_variants(void *context, int3 start, const uint16_t *type_ids, int count) {
    (void)start;
    vox_writer *writer = context;
    for (int x = 0; x < count; x++) {
        uint16_t variant =
            type_ids[x] ? palette_get_type(&writer->builder, type_ids[x])->variant : 0;
        if (type_ids[x])
            buffer_append(&writer->batch, (uint8_t[]){(uint8_t)variant, (uint8_t)(variant >> 8)},
                          2);
    }
    if (writer->batch.size > BATCH_BYTES)
        flush_batch(writer);
}

static bool write_cells(vox_writer *writer, double fraction, palette_row_visitor *visit,
                        karst_error *error) {
    int3 origin = writer->builder.job->desc.box.low;
    karst_box part = {int3_add(writer->piece.low, origin), int3_add(writer->piece.high, origin)};
    bool read = palette_visit_rows(&writer->builder, part, fraction, visit, writer, error);
    flush_batch(writer);
    return read && (!writer->batch.failed || fail_memory(error));
}

static bool write_piece(vox_writer *writer, double fraction, karst_error *error) {
    FILE *file = writer->file;
    const int3 size = box_get_extent(writer->piece);
    const long beginning = ftell(file);
    long start = begin_chunk(file, "SIZE");
    WRITE_INT32S(file, size.x, size.z, size.y);
    end_chunk(file, start);

    start = begin_chunk(file, "XYZI");
    WRITE_INT32S(file, 0);
    writer->voxel_count = 0;
    if (!write_cells(writer, fraction, add_voxels, error))
        return false;
    // An empty piece is overwritten, unless the file would have no model at all.
    if (!writer->voxel_count && (palette_count_types(&writer->builder) || writer->pieces.size)) {
        fseek(file, beginning, SEEK_SET);
        return true;
    }
    patch_int32(file, start, writer->voxel_count);
    end_chunk(file, start);

    if (writer->builder.has_variants) {
        start = begin_chunk(file, "KVAR");
        if (!write_cells(writer, fraction, add_variants, error))
            return false;
        end_chunk(file, start);
    }
    buffer_append(&writer->pieces, &writer->piece, sizeof writer->piece);
    return !writer->pieces.failed || fail_memory(error);
}

static bool write_pieces(vox_writer *writer, karst_error *error) {
    const int3 last = int3_subtract(writer->size, (int3){1, 1, 1});
    const karst_box pieces = {{0}, {last.x / PIECE_SIZE, last.y / PIECE_SIZE, last.z / PIECE_SIZE}};
    double fraction = 0;
    FOR_BOX (at, pieces) {
        int3 low = {at.x * PIECE_SIZE, at.y * PIECE_SIZE, at.z * PIECE_SIZE};
        int3 high = int3_add(low, (int3){PIECE_SIZE - 1, PIECE_SIZE - 1, PIECE_SIZE - 1});
        writer->piece = (karst_box){low, int3_min(high, last)};
        if (!write_piece(writer, 0.5 + 0.5 * fraction++ / box_get_volume(pieces), error))
            return false;
    }
    return true;
}

// The child of node `id` is node `id` + 1.
static void write_transform(FILE *file, int id, const char *translation) {
    long start = begin_chunk(file, "nTRN");
    WRITE_INT32S(file, id, 0, id + 1, -1, translation ? 0 : -1, 1, translation != nullptr);
    if (translation) {
        write_string(file, "_t");
        write_string(file, translation);
    }
    end_chunk(file, start);
}

// Each translation is the position of its model's centre. The scene is centred on the origin,
// and stands on the floor unless it is too tall.
static void write_scene(const vox_writer *writer) {
    FILE *file = writer->file;
    const int count = (int)BUFFER_COUNT(karst_box, writer->pieces);
    write_transform(file, 0, nullptr);
    long start = begin_chunk(file, "nGRP");
    WRITE_INT32S(file, 1, 0, count);
    for (int index = 0; index < count; index++)
        WRITE_INT32S(file, 2 + 2 * index);
    end_chunk(file, start);
    for (int index = 0; index < count; index++) {
        const karst_box piece = BUFFER_ITEMS(karst_box, writer->pieces)[index];
        const int3 size = box_get_extent(piece), whole = writer->size;
        char translation[48];
        snprintf(translation, sizeof translation, "%d %d %d",
                 piece.low.x + size.x / 2 - whole.x / 2,
                 whole.z - 1 - piece.high.z + size.z / 2 - whole.z / 2,
                 piece.low.y + size.y / 2 - max_int(whole.y - MAX_COORDINATE, 0));
        write_transform(file, 2 + 2 * index, translation);
        start = begin_chunk(file, "nSHP");
        WRITE_INT32S(file, 3 + 2 * index, 0, 1, index, 0);
        end_chunk(file, start);
    }
    start = begin_chunk(file, "LAYR");
    WRITE_INT32S(file, 0, 0, -1);
    end_chunk(file, start);
}

static void write_palette(FILE *file, const palette_builder *builder) {
    uint8_t palette[MAX_QUANTISED_COLOURS + 1][4] = {0};
    for (int number = 1; number <= palette_count_types(builder); number++) {
        const cell_type *kind = palette_get_type(builder, number);
        karst_colour colour = {0};
        (void)colour_parse(kind->name, &colour); // every name here is a formatted colour
        memcpy(palette[kind->entry - 1], &colour, sizeof colour);
    }
    for (int entry = 0; entry < MAX_QUANTISED_COLOURS; entry++)
        palette[entry][3] = UINT8_MAX;
    long start = begin_chunk(file, "RGBA");
    fwrite(palette, sizeof palette, 1, file);
    end_chunk(file, start);
    if (builder->metadata.size) {
        start = begin_chunk(file, "KNOT");
        fwrite(builder->metadata.bytes, 1, builder->metadata.size, file);
        end_chunk(file, start);
    }
}

// Rejects a file that would exceed the importer's limit.
static bool check_size(const palette_builder *builder, karst_error *error) {
    uint64_t voxels = 0, voxel_bytes = builder->has_variants ? 6 : 4;
    for (int number = 1; number <= palette_count_types(builder); number++)
        voxels += palette_get_type(builder, number)->cells;
    return voxels * voxel_bytes + builder->metadata.size < (uint64_t)(INPUT_MAX_MEBIBYTES - 1)
                                                               << 20 ||
           fail(error, KARST_ERROR_LIMIT,
                "cannot export to '%s': %.0f voxels would pass the limit of %d MiB",
                builder->job->desc.path, (double)voxels, INPUT_MAX_MEBIBYTES);
}

static bool write_file(vox_writer *writer, karst_error *error) {
    FILE *file = writer->file;
    fputs("VOX ", file);
    WRITE_INT32S(file, VERSION);
    long start = begin_chunk(file, "MAIN");
    if (!write_pieces(writer, error))
        return false;
    write_scene(writer);
    write_palette(file, &writer->builder);
    patch_int32(file, start - 4, ftell(file) - start);
    return export_advance(writer->builder.job, 1, error);
}

bool vox_write(export_job *job, karst_error *error) {
    const int3 size = box_get_extent(job->desc.box);
    if (max_int(size.x, max_int(size.y, size.z)) > 2 * MAX_COORDINATE)
        return fail(error, KARST_ERROR_LIMIT,
                    "cannot export %d by %d by %d cells to '%s': MagicaVoxel's limit is %d along "
                    "a side",
                    size.x, size.y, size.z, job->desc.path, 2 * MAX_COORDINATE);
    heap *heap = pool_get_heap(job->pool);
    vox_writer writer = {
        .file = job->output.file, .size = size, .batch.heap = heap, .pieces.heap = heap};
    bool written = palette_scan_box(&writer.builder, job, nullptr, error) &&
                   choose_colours(&writer.builder, error) && check_size(&writer.builder, error) &&
                   write_file(&writer, error);
    palette_free(&writer.builder);
    buffer_free(&writer.batch);
    buffer_free(&writer.pieces);
    return written;
}
