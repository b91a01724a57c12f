// Reads PNG files: a height map, and its colour map.
#include "formats/import/height_map.h"

#include "edit/heightmap_cover.h"
#include "edit/material_map.h"
#include "formats/colours.h"
#include "formats/import/import.h"

#include <spng.h>

// Lossy compression of a grey image can separate its channels by up to MAX_CHROMA.
enum { MAX_CHROMA = UINT16_MAX / 8, MAX_ANCILLARY_BYTES = 64 << 20 };

enum { LAST_PASS = 6 }; // of an interlaced image

typedef struct pixel {
    uint16_t red, green, blue, alpha;
} pixel;

static bool check_spng_status(input *file, int status) {
    if (status == SPNG_EMEM)
        return fail_memory(file->error);
    return !status || input_fail(file, "invalid or truncated PNG (%s)", spng_strerror(status));
}

static bool convert_row(input *file, const pixel *row, uint16_t *samples, int width) {
    int chroma = 0;
    for (int x = 0; x < width; x++) {
        int red = row[x].red, green = row[x].green, blue = row[x].blue;
        chroma = max_int(chroma,
                         max_int(red, max_int(green, blue)) - min_int(red, min_int(green, blue)));
        samples[x] = (uint16_t)((red + green + blue + 1) / 3);
    }
    return chroma <= MAX_CHROMA || height_map_fail_colour(file);
}

// Interlacing visits each row in several passes, and each pass writes only some of its pixels.
static bool decode_rows(spng_ctx *decoder, heightmap *heightmap, pixel *row, bool interlaced,
                        input *file) {
    int status = spng_decode_image(decoder, nullptr, 0, SPNG_FMT_RGBA16, SPNG_DECODE_PROGRESSIVE);
    for (struct spng_row_info row_info;
         !status && !(status = spng_get_row_info(decoder, &row_info));) {
        const size_t rows_done = !interlaced || row_info.pass == LAST_PASS ? row_info.row_num : 0;
        if (!input_report_progress(file, rows_done, (size_t)heightmap->length))
            return false;
        uint16_t *samples =
            heightmap->samples + (size_t)row_info.row_num * (size_t)heightmap->width;
        for (int x = 0; interlaced && x < heightmap->width; x++)
            row[x] = (pixel){samples[x], samples[x], samples[x], 0};
        status = spng_decode_row(decoder, row, (size_t)heightmap->width * sizeof *row);
        if ((!status || status == SPNG_EOI) && !convert_row(file, row, samples, heightmap->width))
            return false;
    }
    return status == SPNG_EOI || check_spng_status(file, status);
}

// The rows of the usual file need no conversion, and the decoder swaps their bytes.
static bool decode_grey_rows(spng_ctx *decoder, heightmap *heightmap, input *file) {
    int status = spng_decode_image(decoder, nullptr, 0, SPNG_FMT_PNG, SPNG_DECODE_PROGRESSIVE);
    const size_t width = (size_t)heightmap->width, length = (size_t)heightmap->length;
    for (size_t z = 0; !status && z < length; z++) {
        if (!input_report_progress(file, z, length))
            return false;
        status = spng_decode_row(decoder, heightmap->samples + z * width, width * sizeof(uint16_t));
    }
    return status == SPNG_EOI || check_spng_status(file, status);
}

// The caller frees `*decoder`, even on failure.
static bool open_decoder(input *file, spng_ctx **decoder, struct spng_ihdr *header) {
    if (!(*decoder = spng_ctx_new(0)))
        return fail_memory(file->error);
    spng_set_chunk_limits(*decoder, MAX_ANCILLARY_BYTES, MAX_ANCILLARY_BYTES);
    spng_set_png_buffer(*decoder, file->reader.bytes, file->reader.size);
    return check_spng_status(file, spng_get_ihdr(*decoder, header));
}

bool height_map_read_png(const import_job *job) {
    heightmap *heightmap = &job->clip->heightmap;
    heap *heap = job->blocks->content->heap;
    input *file = job->file;
    spng_ctx *decoder;
    struct spng_ihdr header = {};
    pixel *row = nullptr;
    bool ok = open_decoder(file, &decoder, &header) &&
              height_map_allocate(heightmap, header.width, header.height, heap, file->error);
    if (header.color_type == SPNG_COLOR_TYPE_GRAYSCALE && header.bit_depth == 16 &&
        !header.interlace_method)
        ok = ok && decode_grey_rows(decoder, heightmap, file);
    else
        ok =
            ok &&
            ((row = heap_allocate(heap, header.width * sizeof *row)) || fail_memory(file->error)) &&
            decode_rows(decoder, heightmap, row, header.interlace_method, file);
    job->clip->model.version = header.bit_depth;
    heap_free(row);
    spng_ctx_free(decoder);
    return ok && height_map_finish(job);
}

// ---- Colour maps ----

enum { CACHE_BITS = 6, CACHE_SHIFT = 8 - CACHE_BITS };

typedef struct cover_table {
    material_colours materials;
    material_map map;
    uint16_t covers[MAX_MATERIALS];        // by material
    uint16_t nearest[1 << 3 * CACHE_BITS]; // by reduced colour: a material plus one, or 0
} cover_table;

static bool fill_cover_table(cover_table *table, const import_job *job) {
    list_material_colours(&table->materials, job->blocks->content);
    material_map_open(&table->map, job->blocks->content);
    bool ok = true;
    for (int index = 0; ok && index < table->materials.count; index++) {
        const karst_material material = table->materials.materials[index];
        table->covers[material] = material;
        ok = !job->clip->heightmap.as_blocks ||
             material_map_find_block(&table->map, job->blocks, material, &table->covers[material],
                                     job->file->error);
    }
    return ok;
}

static uint16_t find_cover(cover_table *table, const uint8_t rgb[3]) {
    uint16_t *nearest =
        &table->nearest[rgb[0] >> CACHE_SHIFT << 2 * CACHE_BITS |
                        rgb[1] >> CACHE_SHIFT << CACHE_BITS | rgb[2] >> CACHE_SHIFT];
    if (!*nearest)
        *nearest =
            1 + find_nearest_material(&table->materials, (karst_colour){rgb[0], rgb[1], rgb[2]});
    return table->covers[*nearest - 1];
}

// Returns the index, among `image_side` pixels, of the one at the centre of column `index`.
static size_t map_to_pixel(int index, int map_side, uint32_t image_side) {
    return (size_t)((2 * (uint64_t)index + 1) * image_side / (2 * (uint64_t)map_side));
}

static bool decode_covers(spng_ctx *decoder, struct spng_ihdr header, cover_table *table,
                          const import_job *job, input *file) {
    const heightmap *heightmap = &job->clip->heightmap;
    const size_t row_bytes = 3 * (size_t)header.width;
    uint8_t *pixels = heap_allocate(job->blocks->content->heap, row_bytes * header.height);
    if (!pixels)
        return fail_memory(file->error);
    int status = spng_decode_image(decoder, nullptr, 0, SPNG_FMT_RGB8, SPNG_DECODE_PROGRESSIVE);
    for (struct spng_row_info row; !status && !(status = spng_get_row_info(decoder, &row)) &&
                                   input_report_progress(file, 0, 1);)
        status = spng_decode_row(decoder, pixels + row.row_num * row_bytes, row_bytes);
    const bool ok = status == SPNG_EOI || check_spng_status(file, status);
    uint16_t *cover = heightmap->samples + heightmap_count_columns(heightmap);
    for (int z = 0; ok && z < heightmap->length &&
                    input_report_progress(file, (size_t)z, (size_t)heightmap->length);
         z++) {
        const uint8_t *row = pixels + map_to_pixel(z, heightmap->length, header.height) * row_bytes;
        for (int x = 0; x < heightmap->width; x++)
            *cover++ = find_cover(table, row + 3 * map_to_pixel(x, heightmap->width, header.width));
    }
    heap_free(pixels);
    return ok && !file->reader.failed;
}

bool height_map_read_colours(const import_job *job, progress_range progress) {
    heap *heap = job->blocks->content->heap;
    karst_error *error = job->file->error;
    buffer bytes = {.heap = heap};
    cover_table *table = heap_allocate_zeroed(heap, 1, sizeof *table);
    bool ok = (table || fail_memory(error)) && fill_cover_table(table, job) &&
              import_read_file(job->desc->colour_map, (karst_progress){}, &bytes, error);
    input file = input_make(bytes.bytes, bytes.size, error);
    file.progress = progress;
    spng_ctx *decoder = nullptr;
    struct spng_ihdr header = {};
    ok = ok && open_decoder(&file, &decoder, &header) &&
         height_map_check_size(header.width, header.height, error) &&
         heightmap_add_covers(&job->clip->heightmap, heap, error) &&
         decode_covers(decoder, header, table, job, &file);
    spng_ctx_free(decoder);
    buffer_free(&bytes);
    heap_free(table);
    if (!ok)
        error_prefix(error, job->desc->colour_map);
    return ok;
}
