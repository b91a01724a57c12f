#include "platform/program/memory_stream.h"

bool memory_stream_open(memory_stream *stream) {
    *stream = (memory_stream){};
    stream->file = open_memstream(&stream->text, &stream->size);
    return stream->file;
}

bool memory_stream_flush(memory_stream *stream) { return fflush(stream->file) == 0; }
bool memory_stream_close(memory_stream *stream) { return fclose(stream->file) == 0; }
