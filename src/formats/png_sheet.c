#include "formats/png_sheet.h"

#include "base/progress.h"

#include <spng.h>

enum { MAX_ANCILLARY_BYTES = 8 << 20 };

static bool fail_to_decode(karst_error *error, int status) {
    if (status == SPNG_EMEM)
        return fail_memory(error);
    return fail(error, KARST_ERROR_DATA, "invalid or truncated PNG (%s)", spng_strerror(status));
}

// An interlaced image visits each row several times, and writes only some of its pixels each time.
static bool decode_rows(spng_ctx *decoder, sheet *sheet, karst_error *error) {
    const size_t row_size = (size_t)sheet->width * 4;
    int status = spng_decode_image(decoder, nullptr, 0, SPNG_FMT_RGBA8,
                                   SPNG_DECODE_TRNS | SPNG_DECODE_PROGRESSIVE);
    for (struct spng_row_info row; !status && !(status = spng_get_row_info(decoder, &row));) {
        if (!progress_update(progress_make_range(sheet->progress), row.row_num,
                             (size_t)sheet->height, error))
            return false;
        status = spng_decode_row(decoder, sheet->pixels + row.row_num * row_size, row_size);
    }
    return status == SPNG_EOI || fail_to_decode(error, status);
}

static bool decode_image(spng_ctx *decoder, sheet *sheet, blob png, karst_error *error) {
    struct spng_ihdr header;
    spng_set_chunk_limits(decoder, MAX_ANCILLARY_BYTES, MAX_ANCILLARY_BYTES);
    spng_set_png_buffer(decoder, png.bytes, png.size);
    int status = spng_get_ihdr(decoder, &header);
    if (status)
        return fail_to_decode(error, status);
    if (header.width > MAX_SHEET_SIDE || header.height > MAX_SHEET_SIDE)
        return fail(error, KARST_ERROR_LIMIT, "%u by %u pixels is over the limit of %d a side",
                    header.width, header.height, MAX_SHEET_SIDE);

    size_t size = (size_t)header.width * header.height * 4;
    heap_free(sheet->pixels);
    sheet->pixels = heap_allocate(sheet->heap, size);
    sheet->width = (int)header.width;
    sheet->height = (int)header.height;
    return sheet->pixels ? decode_rows(decoder, sheet, error) : fail_memory(error);
}

bool sheet_decode(sheet *sheet, blob png, karst_error *error) {
    spng_ctx *decoder = spng_ctx_new(0);
    bool decoded = decoder ? decode_image(decoder, sheet, png, error) : fail_memory(error);
    spng_ctx_free(decoder);
    return decoded;
}
