#include "formats/input.h"

#include "base/result.h"

#include <stdarg.h>
#include <stdio.h>

enum { GZIP_OR_ZLIB = MAX_WBITS + 32, INFLATE_STEP = 1 << 16, BYTES_PER_REPORT = 1 << 20 };

static const size_t max_bytes = (size_t)INPUT_MAX_MEBIBYTES << 20;

bool input_fail(input *input, const char *format, ...) {
    char message[sizeof input->error->message];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    return !input->reader.failed &&
           input_check(input, fail(input->error, KARST_ERROR_DATA, "%s", message));
}

void input_inflate(input *input, heap *heap) {
    if (input->reader.failed)
        return;
    input->stream = (z_stream){.next_in = (Bytef *)input->reader.bytes + input->reader.offset,
                               .avail_in = (uInt)bytes_get_remaining(&input->reader),
                               .zalloc = heap_allocate_for_zlib,
                               .zfree = heap_free_for_library,
                               .opaque = (void *)heap};
    input->inflated.heap = heap;
    input->reader.offset = input->reader.size = 0;
    input->inflating = inflateInit2(&input->stream, GZIP_OR_ZLIB) == Z_OK;
    input_check(input, input->inflating || fail_memory(input->error));
}

static bool fail_size_limit(input *input) {
    return input_check(input, fail(input->error, KARST_ERROR_LIMIT,
                                   "it decompresses to more than the limit of %d MiB",
                                   INPUT_MAX_MEBIBYTES));
}

// Returns false at the end of the stream, or on failure.
static bool inflate_more(input *input) {
    if (input->discarded_size + input->reader.size > max_bytes)
        return fail_size_limit(input);
    if (!input_report_progress(input, 0, 1))
        return false;
    z_stream *stream = &input->stream;
    stream->next_out = buffer_extend(&input->inflated, INFLATE_STEP);
    stream->avail_out = INFLATE_STEP;
    int status = stream->next_out ? inflate(stream, Z_NO_FLUSH) : Z_MEM_ERROR;
    if (status == Z_MEM_ERROR)
        return input_check(input, fail_memory(input->error));
    input->reader.bytes = input->inflated.bytes;
    input->reader.size = input->inflated.size -= stream->avail_out;
    if (status == Z_BUF_ERROR)
        return input_fail(input, "the file is truncated");
    if (status != Z_OK && status != Z_STREAM_END)
        return input_fail(input, "its compressed data is corrupt");
    return status == Z_OK;
}

void input_discard_consumed(input *input) {
    byte_reader *reader = &input->reader;
    const size_t remaining = bytes_get_remaining(reader);
    if (!input->inflating || reader->failed || reader->offset < INFLATE_STEP + remaining)
        return;
    memmove(input->inflated.bytes, reader->bytes + reader->offset, remaining);
    input->discarded_size += reader->offset;
    input->inflated.size = reader->size = remaining;
    reader->offset = 0;
}

bool input_finish(input *input) {
    while (input->inflating && !input->reader.failed && inflate_more(input)) {
    }
    return !input->reader.failed;
}

void input_close(input *input) {
    if (input->inflating)
        inflateEnd(&input->stream);
    buffer_free(&input->inflated);
}

const uint8_t *input_read_bytes(input *input, size_t count) {
    if (input->inflating && !input->reader.failed && count + input->reader.offset > max_bytes)
        fail_size_limit(input);
    // Parallel compressors write concatenated gzip members.
    while (input->inflating && !input->reader.failed && count > bytes_get_remaining(&input->reader))
        if (!inflate_more(input) &&
            (!input->stream.avail_in || count <= bytes_get_remaining(&input->reader) ||
             inflateReset(&input->stream) != Z_OK))
            break;
    if (count > bytes_get_remaining(&input->reader))
        input_fail(input, "the file is truncated or corrupt");
    else if (input->reader.offset % BYTES_PER_REPORT + count >= BYTES_PER_REPORT)
        input_report_progress(input, 0, 1);
    return bytes_read(&input->reader, count);
}

uint32_t input_read_big_endian(input *input, int width) {
    const uint8_t *bytes = input_read_bytes(input, (size_t)width);
    return bytes ? (uint32_t)load_big_endian(bytes, (size_t)width) : 0;
}

int32_t input_read_int32_le(input *input) {
    const uint8_t *bytes = input_read_bytes(input, 4);
    return bytes ? (int32_t)load_little_endian(bytes, 4) : 0;
}
