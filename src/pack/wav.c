#include "pack/wav.h"

#include "base/result.h"
#include "shared/byte_reader.h"

#include <string.h>

enum { RIFF_HEADER_SIZE = 12, CHUNK_HEADER_SIZE = 8, MIN_RATE = 8000, MAX_RATE = 192000 };
enum { FORMAT_SIZE = 16, EXTENDED_FORMAT_SIZE = 40 };
enum { INTEGER_SAMPLES = 1, FLOAT_SAMPLES = 3, EXTENSIBLE_FORMAT = 0xfffe };

// Clamps the chunk's size to the file: a writer to a pipe cannot know the size of the last chunk.
static blob find_chunk(blob wav, const char *name) {
    for (size_t at = RIFF_HEADER_SIZE; at + CHUNK_HEADER_SIZE <= wav.size;) {
        size_t size = load_little_endian(wav.bytes + at + 4, 4), start = at + CHUNK_HEADER_SIZE;
        if (memcmp(wav.bytes + at, name, 4) == 0)
            return (blob){wav.bytes + start, size < wav.size - start ? size : wav.size - start};
        at = start + size + size % 2;
    }
    return (blob){0};
}

static bool is_supported_pcm(uint64_t encoding, uint64_t bits) {
    if (encoding == FLOAT_SAMPLES)
        return bits == 32;
    return encoding == INTEGER_SAMPLES && bits % 8 == 0 && bits >= 8 && bits <= 32;
}

bool wav_check(blob wav, karst_error *error) {
    blob format = find_chunk(wav, "fmt "), samples = find_chunk(wav, "data");
    if (format.size < FORMAT_SIZE || samples.size == 0 || memcmp(wav.bytes, "RIFF", 4) != 0 ||
        memcmp(wav.bytes + 8, "WAVE", 4) != 0)
        return fail(error, KARST_ERROR_DATA, "not a WAV file, or it has no samples");

    uint64_t encoding = load_little_endian(format.bytes, 2),
             channels = load_little_endian(format.bytes + 2, 2);
    uint64_t rate = load_little_endian(format.bytes + 4, 4),
             bits = load_little_endian(format.bytes + 14, 2);
    if (encoding == EXTENSIBLE_FORMAT && format.size >= EXTENDED_FORMAT_SIZE)
        encoding = load_little_endian(format.bytes + 24, 2);
    if (!is_supported_pcm(encoding, bits) || channels < 1 || channels > 2 || rate < MIN_RATE ||
        rate > MAX_RATE)
        return fail(error, KARST_ERROR_DATA,
                    "save it as mono or stereo PCM, of 8 to 32 bits and %d to %d Hz", MIN_RATE,
                    MAX_RATE);
    return samples.size <= (size_t)MAX_SOUND_SECONDS * rate * channels * bits / 8 ||
           fail(error, KARST_ERROR_LIMIT, "longer than the limit of %d s", MAX_SOUND_SECONDS);
}
