// Reads the first image of a TIFF file as a height map. libtiff is loaded on first use.
#include "formats/import/height_map.h"

#include "edit/heightmap_cover.h"
#include "platform/library.h"

#include <cJSON.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <tiffio.h>

// clang-format off
#define LIBTIFF_FUNCTIONS(X)                                                                       \
    X(TIFFClientOpenExt) X(TIFFClose) X(TIFFFieldPassCount) X(TIFFFindField) X(TIFFGetField)       \
    X(TIFFGetFieldDefaulted) X(TIFFOpenOptionsAlloc) X(TIFFOpenOptionsFree)                        \
    X(TIFFOpenOptionsSetErrorHandlerExtR) X(TIFFOpenOptionsSetMaxSingleMemAlloc)                   \
    X(TIFFOpenOptionsSetWarningHandlerExtR) X(TIFFReadScanline) X(TIFFReadTile)                    \
    X(TIFFScanlineSize) X(TIFFTileSize)
// clang-format on

enum { LIBTIFF_ABI_VERSION = 6, MAX_TILE_BYTES = 256 << 20 };

// Programs that set no GDAL_NODATA tag mark missing samples with about the lowest float.
constexpr double MAX_ELEVATION = 1e30;

typedef struct tiff_reader {
    input *file;
    uint64_t offset;
    char cause[128]; // libtiff's first error
    TIFF *tiff;
    uint32_t width, length;
    uint32_t tile_width, tile_length; // a row, if the image has strips
    bool is_tiled;
    uint16_t bits, format, photometric;
    size_t pixel_bytes;
    float no_data;     // or NAN
    float *elevations; // NAN where there is no data
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define DECLARE_FUNCTION(function) typeof(function) *function;
    LIBTIFF_FUNCTIONS(DECLARE_FUNCTION)
} tiff_reader;

// ---- libtiff's callbacks ----

static tmsize_t read_bytes(thandle_t handle, void *bytes, tmsize_t size) {
    tiff_reader *reader = handle;
    const byte_reader *file = &reader->file->reader;
    if (reader->offset >= file->size)
        return 0;
    const size_t remaining = file->size - (size_t)reader->offset;
    const size_t count = (size_t)size < remaining ? (size_t)size : remaining;
    memcpy(bytes, file->bytes + reader->offset, count);
    reader->offset += count;
    return (tmsize_t)count;
}

static tmsize_t reject_write(thandle_t, void *, tmsize_t) { return -1; }

static toff_t get_file_size(thandle_t handle) { return ((tiff_reader *)handle)->file->reader.size; }

static toff_t seek_offset(thandle_t handle, toff_t offset, int origin) {
    tiff_reader *reader = handle;
    return reader->offset = offset + (origin == SEEK_CUR   ? reader->offset
                                      : origin == SEEK_END ? get_file_size(handle)
                                                           : 0);
}

static int close_file(thandle_t) { return 0; }

// Returning 1 keeps libtiff from printing the message. A warning has no `context`.
[[gnu::format(printf, 4, 0)]] static int record_message(TIFF *, void *context, const char *,
                                                        const char *format, va_list values) {
    tiff_reader *reader = context;
    if (reader && !*reader->cause)
        vsnprintf(reader->cause, sizeof reader->cause, format, values);
    return 1;
}

static bool fail_tiff(tiff_reader *reader) {
    return input_fail(reader->file, "invalid or truncated TIFF (%.*s)",
                      (int)strcspn(reader->cause, "\n"), reader->cause);
}

static bool open_tiff(tiff_reader *reader) {
    void *library = library_load("tiff", LIBTIFF_ABI_VERSION);
#define FIND_FUNCTION(function)                                                                    \
    &&(reader->function = (typeof(function) *)library_find_function(library, #function))
    if (!(library LIBTIFF_FUNCTIONS(FIND_FUNCTION)))
        return fail(reader->file->error, KARST_ERROR_FILE,
                    "it is a TIFF file, and libtiff 4.5 or later is not installed");
    TIFFOpenOptions *options = reader->TIFFOpenOptionsAlloc();
    if (!options)
        return fail_memory(reader->file->error);
    reader->TIFFOpenOptionsSetMaxSingleMemAlloc(options, (tmsize_t)INPUT_MAX_MEBIBYTES << 20);
    reader->TIFFOpenOptionsSetErrorHandlerExtR(options, record_message, reader);
    reader->TIFFOpenOptionsSetWarningHandlerExtR(options, record_message, nullptr);
    reader->tiff =
        reader->TIFFClientOpenExt("file", "rm", reader, read_bytes, reject_write, seek_offset,
                                  close_file, get_file_size, nullptr, nullptr, options);
    reader->TIFFOpenOptionsFree(options);
    return reader->tiff || fail_tiff(reader);
}

// ---- Tags ----

// The tag holds a decimal number. A libtiff that does not know the tag also returns its length.
static float read_no_data(const tiff_reader *reader) {
    const TIFFField *field = reader->TIFFFindField(reader->tiff, TIFFTAG_GDAL_NODATA, TIFF_ASCII);
    const char *text = nullptr;
    uint32_t length = 0;
    if (field && reader->TIFFFieldPassCount(field))
        reader->TIFFGetField(reader->tiff, TIFFTAG_GDAL_NODATA, &length, &text);
    else if (field && reader->TIFFGetField(reader->tiff, TIFFTAG_GDAL_NODATA, &text))
        length = (uint32_t)strlen(text);
    cJSON *number = cJSON_ParseWithLength(text, length); // independent of the locale
    const double value = cJSON_GetNumberValue(number);
    cJSON_Delete(number);
    return fabs(value) < MAX_ELEVATION ? (float)value : NAN;
}

static bool read_tags(tiff_reader *reader) {
    TIFF *tiff = reader->tiff;
    uint16_t channel_count = 1, planes = PLANARCONFIG_CONTIG;
    reader->TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &reader->width);
    reader->TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &reader->length);
    reader->TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &reader->photometric);
    reader->TIFFGetFieldDefaulted(tiff, TIFFTAG_BITSPERSAMPLE, &reader->bits);
    reader->TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLEFORMAT, &reader->format);
    reader->TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLESPERPIXEL, &channel_count);
    reader->TIFFGetFieldDefaulted(tiff, TIFFTAG_PLANARCONFIG, &planes);
    reader->tile_width = reader->width;
    reader->tile_length = 1;
    reader->is_tiled = reader->TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &reader->tile_width) &&
                       reader->TIFFGetField(tiff, TIFFTAG_TILELENGTH, &reader->tile_length);
    reader->no_data = read_no_data(reader);
    channel_count = planes == PLANARCONFIG_CONTIG ? channel_count : 1;
    reader->pixel_bytes = (size_t)channel_count * reader->bits / 8;
    if (reader->photometric > PHOTOMETRIC_RGB ||
        (reader->photometric == PHOTOMETRIC_RGB && channel_count < 3))
        return height_map_fail_colour(reader->file);
    const unsigned bits = reader->bits;
    const bool is_integer =
        reader->format == SAMPLEFORMAT_UINT || reader->format == SAMPLEFORMAT_INT;
    if (is_integer ? bits != 8 && bits != 16 && bits != 32
                   : reader->format != SAMPLEFORMAT_IEEEFP || (bits != 32 && bits != 64))
        return input_fail(reader->file,
                          "its samples have %u bits and SampleFormat %u, and Karst reads integers "
                          "of 8, 16 or 32 bits and floats of 32 or 64",
                          bits, (unsigned)reader->format);
    return (reader->width && reader->length) || input_fail(reader->file, "the image is empty");
}

// ---- Samples ----

// libtiff has converted the sample to the byte order of the host, and it is aligned.
static double load_sample(const tiff_reader *reader, const void *sample) {
    const bool is_signed = reader->format == SAMPLEFORMAT_INT;
    if (reader->format == SAMPLEFORMAT_IEEEFP)
        return reader->bits == 32 ? *(const float *)sample : *(const double *)sample;
    if (reader->bits == 32)
        return is_signed ? (double)*(const int32_t *)sample : *(const uint32_t *)sample;
    if (reader->bits == 16)
        return is_signed ? *(const int16_t *)sample : *(const uint16_t *)sample;
    return is_signed ? *(const int8_t *)sample : *(const uint8_t *)sample;
}

static bool convert_row(const tiff_reader *reader, const uint8_t *pixel, float *elevations,
                        uint32_t count) {
    const size_t sample_bytes = reader->bits / 8U;
    for (uint32_t x = 0; x < count; x++, pixel += reader->pixel_bytes) {
        if (reader->photometric == PHOTOMETRIC_RGB &&
            memcmp(pixel, pixel + sample_bytes, 2 * sample_bytes) != 0)
            return height_map_fail_colour(reader->file);
        const double value = load_sample(reader, pixel);
        elevations[x] =
            fabs(value) < MAX_ELEVATION && (float)value != reader->no_data ? (float)value : NAN;
    }
    return true;
}

static bool read_tile(tiff_reader *reader, uint8_t *tile, uint32_t x, uint32_t z) {
    if (!input_report_progress(reader->file, z, reader->length))
        return false;
    if ((reader->is_tiled ? reader->TIFFReadTile(reader->tiff, tile, x, z, 0, 0)
                          : reader->TIFFReadScanline(reader->tiff, tile, z, 0)) < 0)
        return fail_tiff(reader);
    const uint32_t count =
        reader->tile_width < reader->width - x ? reader->tile_width : reader->width - x;
    for (size_t row = 0; row < reader->tile_length && z + row < reader->length; row++)
        if (!convert_row(reader, tile + row * reader->tile_width * reader->pixel_bytes,
                         reader->elevations + (z + row) * reader->width + x, count))
            return false;
    return true;
}

static bool read_elevations(tiff_reader *reader, heap *heap) {
    const tmsize_t size =
        (reader->is_tiled ? reader->TIFFTileSize : reader->TIFFScanlineSize)(reader->tiff);
    if (size <= 0 || size > MAX_TILE_BYTES ||
        (double)size !=
            (double)reader->tile_width * reader->tile_length * (double)reader->pixel_bytes)
        return input_fail(reader->file, "its tiles of %u by %u pixels are invalid, or over %d MiB",
                          reader->tile_width, reader->tile_length, MAX_TILE_BYTES >> 20);
    uint8_t *tile = heap_allocate_zeroed(heap, 1, (size_t)size);
    reader->elevations =
        heap_allocate_zeroed(heap, (size_t)reader->width * reader->length, sizeof(float));
    bool ok = (tile && reader->elevations) || fail_memory(reader->file->error);
    for (uint32_t z = 0; ok && z < reader->length; z += reader->tile_length)
        for (uint32_t x = 0; ok && x < reader->width; x += reader->tile_width)
            ok = read_tile(reader, tile, x, z);
    heap_free(tile);
    return ok;
}

// An image's samples span their type's range, or 0 to 1 for floats. Any others are elevations,
// whose own range is used.
static bool quantise_elevations(const tiff_reader *reader, karst_clip *clip) {
    const size_t count = heightmap_count_columns(&clip->heightmap);
    double low = INFINITY, high = -INFINITY;
    for (size_t index = 0; index < count; index++) {
        const double elevation = reader->elevations[index];
        low = elevation < low ? elevation : low;
        high = elevation > high ? elevation : high;
    }
    if (low > high)
        return input_fail(reader->file, "every sample has the no-data value");
    if (reader->format == SAMPLEFORMAT_IEEEFP
            ? low >= 0 && high <= 1
            : reader->format == SAMPLEFORMAT_UINT && reader->bits <= 16) {
        low = 0;
        high = reader->format == SAMPLEFORMAT_IEEEFP ? 1 : (1 << reader->bits) - 1;
    } else {
        char note[96];
        snprintf(note, sizeof note, "its elevations are from %g to %g", low, high);
        buffer_append(&clip->notes, note, strlen(note) + 1);
    }
    const double scale = high > low ? UINT16_MAX / (high - low) : 0;
    const bool is_inverted = reader->photometric == PHOTOMETRIC_MINISWHITE;
    for (size_t index = 0; index < count; index++) {
        const double elevation = reader->elevations[index];
        if (!isnan(elevation))
            clip->heightmap.samples[index] =
                (uint16_t)lround((is_inverted ? high - elevation : elevation - low) * scale);
    }
    return !clip->notes.failed || fail_memory(reader->file->error);
}

bool height_map_read_tiff(const import_job *job) {
    heap *heap = job->blocks->content->heap;
    tiff_reader reader = {.file = job->file, .photometric = PHOTOMETRIC_MINISBLACK};
    const bool ok = open_tiff(&reader) && read_tags(&reader) &&
                    height_map_allocate(&job->clip->heightmap, reader.width, reader.length, heap,
                                        job->file->error) &&
                    read_elevations(&reader, heap) && quantise_elevations(&reader, job->clip);
    if (reader.tiff)
        reader.TIFFClose(reader.tiff);
    heap_free(reader.elevations);
    job->clip->model.version = reader.bits;
    return ok && height_map_finish(job);
}
