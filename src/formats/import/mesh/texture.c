#include "formats/import/mesh/texture.h"

#include "base/coords.h"
#include "base/result.h"
#include "platform/library.h"

#include <turbojpeg.h>

enum { MAX_JPEG_REDUCTION = 4 };

#define TURBOJPEG_FUNCTIONS(X)                                                                     \
    X(tjInitDecompress) X(tjDecompressHeader3) X(tjDecompress2) X(tjGetErrorStr2) X(tjDestroy)

typedef struct turbojpeg {
    TURBOJPEG_FUNCTIONS(LIBRARY_DECLARE_FUNCTION)
} turbojpeg;

static bool load_turbojpeg(turbojpeg *functions) {
    void *library = library_load("turbojpeg", 0);
    return library TURBOJPEG_FUNCTIONS(LIBRARY_FIND_FUNCTION);
}

static bool fail_to_decode(const turbojpeg *library, tjhandle decoder, karst_error *error) {
    return fail(error, KARST_ERROR_DATA, "invalid or truncated JPEG (%s)",
                library->tjGetErrorStr2(decoder));
}

static bool decode_jpeg(const turbojpeg *library, tjhandle decoder, sheet *texture, blob file,
                        karst_error *error) {
    int width = 0, height = 0, subsampling, colour_space, reduction = 1;
    if (library->tjDecompressHeader3(decoder, file.bytes, file.size, &width, &height, &subsampling,
                                     &colour_space) != 0 ||
        !width)
        return fail_to_decode(library, decoder, error);
    while (max_int(width, height) > reduction * MAX_SHEET_SIDE)
        reduction *= 2;
    if (reduction > MAX_JPEG_REDUCTION)
        return fail(error, KARST_ERROR_LIMIT, "%d by %d pixels is over the limit of %d a side",
                    width, height, MAX_JPEG_REDUCTION * MAX_SHEET_SIDE);
    texture->width = (width + reduction - 1) / reduction;
    texture->height = (height + reduction - 1) / reduction;
    texture->pixels =
        heap_allocate_zeroed(texture->heap, (size_t)texture->width * (size_t)texture->height, 4);
    if (!texture->pixels)
        return fail_memory(error);
    return library->tjDecompress2(decoder, file.bytes, file.size, texture->pixels, texture->width,
                                  4 * texture->width, texture->height, TJPF_RGBA,
                                  TJFLAG_LIMITSCANS) == 0 ||
           fail_to_decode(library, decoder, error);
}

bool texture_decode(sheet *texture, blob file, karst_error *error) {
    if (file.size < 2 || file.bytes[0] != 0xff || file.bytes[1] != 0xd8)
        return sheet_decode(texture, file, error);
    turbojpeg library;
    if (!load_turbojpeg(&library))
        return fail(error, KARST_ERROR_FILE, "the JPEG decoder, libturbojpeg, is not installed");
    tjhandle decoder = library.tjInitDecompress();
    if (!decoder)
        return fail_memory(error);
    const bool ok = decode_jpeg(&library, decoder, texture, file, error);
    library.tjDestroy(decoder);
    return ok;
}
