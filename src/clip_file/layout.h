// The layout of a clip file, as docs/clip-format.md specifies it: a header, a thumbnail, and a body
// of records.
#pragma once

#include "grid/cells.h"

#define CLIP_FILE_SIGNATURE "KCLP"

enum {
    CLIP_FILE_VERSION = 1,
    CLIP_FLAG_MODEL = 1,
    MAX_CLIP_SIDE = 1 << 28,
    MAX_CLIP_RECORDS = 1 << 20,
    MAX_RECORD_BYTES = 16 << 20,   // before compression, except for RECORD_PACK
    MAX_THUMBNAIL_BYTES = 1 << 17, // after compression
    SAMPLES_PER_RECORD = 1 << 20,
};

typedef struct [[gnu::packed]] clip_header {
    char signature[4];
    uint16_t version;
    uint8_t omitted_channels, flags;
    int32_t size_x, size_y, size_z;
    uint32_t thumbnail_size;
    uint64_t cell_count, body_size, body_checksum;
    uint64_t checksum; // of the fields above and the thumbnail
} clip_header;

typedef enum record_type : uint8_t {
    RECORD_PACK = 1,  // the stored pack of the blocks and materials that the clip uses
    RECORD_NAMES,     // the palette of blocks
    RECORD_CELLS,     // patch entries of one chunk
    RECORD_VOIDS,     // the same, listing voids as CHANNEL_BLOCK
    RECORD_HEIGHTMAP, // a stored_heightmap
    RECORD_SAMPLES,   // its next SAMPLES_PER_RECORD samples, or the rest
} record_type;

// Followed by `size` bytes of one zstd frame.
typedef struct [[gnu::packed]] record_header {
    uint8_t type;
    int32_t x, y, z; // a chunk, relative to the clip's low corner; zero if the record has none
    uint32_t size;
} record_header;

typedef struct [[gnu::packed]] stored_heightmap {
    double full_height;
    uint16_t layers[3]; // palette indices
    uint8_t as_blocks;
} stored_heightmap;

// Returns the value of `header->checksum`.
uint64_t clip_header_compute_checksum(const clip_header *header, const void *thumbnail);

bool clip_file_has_signature(const void *bytes, size_t size);

// Validates the header and the thumbnail's checksum. `bytes` holds the first `size` bytes of a file
// of `file_size` bytes: all of them, or enough for a thumbnail of MAX_THUMBNAIL_BYTES.
[[nodiscard]] bool clip_header_parse(const uint8_t *bytes, size_t size, uint64_t file_size,
                                     clip_header *header, karst_error *error);
