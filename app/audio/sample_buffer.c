#include "audio/sample_buffer.h"

#include <SDL.h>
#include <stdlib.h>
#include <string.h>

// WAV files are untrusted, and a very low sample rate would resample to an unbounded length.
enum { MIN_SAMPLE_RATE = 8000, FRACTION_BITS = 15, FRACTION_UNIT = 1 << FRACTION_BITS };

// SDL's higher-quality resampler takes over a millisecond of frame time for each sound.
static bool resample_linear(sample_buffer *buffer, const int16_t *input, size_t input_count,
                            double speed) {
    uint64_t step = (uint64_t)(speed * FRACTION_UNIT);
    size_t count = (size_t)((uint64_t)(input_count - 1) * FRACTION_UNIT / step + 1);
    sample_frame *frames = realloc(buffer->frames, count * sizeof(sample_frame));
    if (!frames)
        return false;
    for (size_t index = 0; index < count; index++) {
        const int16_t *before = input + (index * step >> FRACTION_BITS) * CHANNEL_COUNT;
        int fraction = (int)(index * step % FRACTION_UNIT);
        const int16_t *after = fraction ? before + CHANNEL_COUNT : before;
        for (int channel = 0; channel < CHANNEL_COUNT; channel++)
            frames[index][channel] =
                (int16_t)(before[channel] +
                          (after[channel] - before[channel]) * fraction / FRACTION_UNIT);
    }
    *buffer = (sample_buffer){frames, count};
    return true;
}

static bool convert_samples(sample_buffer *buffer, const SDL_AudioSpec *format, const Uint8 *bytes,
                            Uint32 size, double pitch) {
    SDL_AudioCVT conversion;
    if (size == 0 || format->freq < MIN_SAMPLE_RATE ||
        SDL_BuildAudioCVT(&conversion, format->format, format->channels, format->freq, AUDIO_S16SYS,
                          CHANNEL_COUNT, format->freq) < 0)
        return false;
    void *scratch = malloc((size_t)size * (size_t)conversion.len_mult);
    if (!scratch)
        return false;
    conversion.buf = memcpy(scratch, bytes, size);
    conversion.len = (int)size;
    bool converted =
        SDL_ConvertAudio(&conversion) == 0 && conversion.len_cvt >= (int)sizeof(sample_frame) &&
        resample_linear(buffer, scratch, (size_t)conversion.len_cvt / sizeof(sample_frame),
                        pitch * format->freq / SAMPLE_RATE);
    free(scratch);
    return converted;
}

bool sample_buffer_decode_wav(sample_buffer *buffer, const void *wav, size_t size, double pitch) {
    SDL_AudioSpec format;
    Uint8 *bytes;
    Uint32 byte_count;
    if (!SDL_LoadWAV_RW(SDL_RWFromConstMem(wav, (int)size), true, &format, &bytes, &byte_count))
        return false;
    bool converted = convert_samples(buffer, &format, bytes, byte_count, pitch);
    SDL_FreeWAV(bytes);
    return converted;
}
