#include "formats/export/deflater.h"

#include "base/result.h"

enum { GZIP = MAX_WBITS + 16, COMPRESSION = 4, DEFLATE_MEMORY = 8 };

bool deflater_open(deflater *deflater, heap *heap, FILE *file, bool is_gzip, karst_error *error) {
    *deflater = (struct deflater){.batch.heap = heap,
                                  .stream = {.zalloc = heap_allocate_for_zlib,
                                             .zfree = heap_free_for_library,
                                             .opaque = (void *)heap},
                                  .file = file};
    return deflateInit2(&deflater->stream, COMPRESSION, Z_DEFLATED, is_gzip ? GZIP : MAX_WBITS,
                        DEFLATE_MEMORY, Z_DEFAULT_STRATEGY) == Z_OK ||
           fail_memory(error);
}

void deflater_close(deflater *deflater) {
    deflateEnd(&deflater->stream);
    buffer_free(&deflater->batch);
}

void deflater_compress(deflater *deflater, int flush) {
    z_stream *stream = &deflater->stream;
    stream->next_in = deflater->batch.bytes;
    stream->avail_in = (uInt)deflater->batch.size;
    do {
        uint8_t packed[BUFSIZ];
        stream->next_out = packed;
        stream->avail_out = sizeof packed;
        deflate(stream, flush);
        fwrite(packed, 1, sizeof packed - stream->avail_out, deflater->file);
    } while (stream->avail_out == 0);
    deflater->batch.size = 0;
}

void deflater_select_run_length_coding(deflater *deflater) {
    deflater_compress(deflater, Z_BLOCK);
    uint8_t packed[BUFSIZ];
    deflater->stream.next_out = packed;
    deflater->stream.avail_out = sizeof packed;
    deflateParams(&deflater->stream, COMPRESSION, Z_RLE);
    fwrite(packed, 1, sizeof packed - deflater->stream.avail_out, deflater->file);
    deflater->stream.next_out = nullptr;
}

bool deflater_finish(deflater *deflater, karst_error *error) {
    deflater_compress(deflater, Z_FINISH);
    return !deflater->batch.failed || fail_memory(error);
}
