// Decodes a WAV file to samples in the mixer's format.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SAMPLE_RATE = 44100, CHANNEL_COUNT = 2 };

typedef int16_t sample_frame[CHANNEL_COUNT];

typedef struct sample_buffer {
    sample_frame *frames;
    size_t count;
} sample_buffer;

// `pitch` is the playback speed ratio. `buffer` must be zeroed before its first use and may be
// reused. The caller frees `buffer->frames`.
bool sample_buffer_decode_wav(sample_buffer *buffer, const void *wav, size_t size, double pitch);
