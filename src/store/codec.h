// The stored forms of chunks and patches. Decoding validates everything.
#pragma once

#include "grid/patch.h"
#include "store/palette.h"

// Each channel is a 16-bit flag. If that is 0, one 16-bit value for all the cells follows; if 1, a
// bit for each row that differs from the previous one, and then those rows. The metadata list
// follows the channels.
enum {
    ROW_MARK_BYTES = CHUNK_ROWS / 8,
    CHUNK_MAX_BYTES = SAVED_CHANNEL_COUNT * (2 + ROW_MARK_BYTES) + 5 * CHUNK_CELLS,
};

static inline size_t codec_get_max_chunk_size(const chunk_cells *cells) {
    return CHUNK_MAX_BYTES + metadata_table_get_list(cells->metadata).size;
}

// `output` holds codec_get_max_chunk_size, and is aligned as malloc aligns.
blob codec_encode_chunk(const chunk_cells *cells, palette *palette, uint8_t *output);

// Fills the saved channels and metadata of `cells`, and overwrites `stored`. With no `palette`,
// blocks keep their stored numbers. Returns KARST_OK, KARST_ERROR_DATA or KARST_ERROR_MEMORY.
karst_status codec_decode_chunk(blob stored, const palette *palette, pool *pool,
                                chunk_cells *cells);

// Appends to `out`, which may then have failed.
void codec_encode_patch(patch_reader patch, palette *palette, buffer *out);

// Appends the sections of a stored delta to `out`. If it has a names section, `adds_blocks` adds
// those blocks to the table, which only the owner thread may do; otherwise they decode as air.
// Malformed input is KARST_ERROR_DATA.
[[nodiscard]] bool codec_decode_delta(blob stored, const palette *palette, bool adds_blocks,
                                      buffer *out, karst_error *error);

// Fills the saved channels of `cells`, which are air, from the required value of `key`. On failure
// they stay air. `scratch` is overwritten.
[[nodiscard]] bool codec_read_chunk(store *store, store_view view, const char *key,
                                    const palette *palette, pool *pool, buffer *scratch,
                                    chunk_cells *cells, karst_error *error);
