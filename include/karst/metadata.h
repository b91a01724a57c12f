// Cell metadata: structured data that is stored with a block, such as the text of a sign.
#include "../karst.h" // outside the guard, so that karst.h determines the order of the headers

#ifndef KARST_METADATA_H
#define KARST_METADATA_H

#ifdef __cplusplus
extern "C" {
#endif

// Metadata is one CBOR (RFC 8949) map or array. It may contain maps and arrays, text and byte
// strings, booleans, floats, and integers that fit in int64_t. All lengths are definite, and a key
// is no map, array or NaN. A karst_bytes whose `size` is 0 means that a cell has no metadata.
//
// It is saved, copied, pasted, replicated and undone with its block. It is removed when the block
// is replaced by one with another `base_name`, so a change of state keeps it.
enum {
    KARST_MAX_METADATA_BYTES = 64 << 10,
    KARST_MAX_METADATA_DEPTH = 64,            // of nested maps and arrays
    KARST_MAX_CHUNK_METADATA_BYTES = 4 << 20, // including 6 bytes for each cell that has any
};

// Sets `metadata` to a copy, which the caller frees with karst_bytes_free.
bool karst_get_metadata(karst_world *world, karst_cell cell, karst_bytes *metadata,
                        karst_error *error);

// Replaces the metadata of the block in `cell`, as one edit. Air and water cannot have any.
bool karst_set_metadata(karst_world *world, karst_cell cell, karst_bytes metadata,
                        karst_error *error);

typedef struct karst_cell_metadata {
    karst_cell cell;
    karst_block block;
    karst_bytes metadata; // valid until the callback returns
} karst_cell_metadata;

// Calls `visit` for each cell of `box` that has metadata, until it returns false. `box` may exceed
// the world. If `loaded_only` is set, the call skips non-resident chunks and never blocks, and
// `box` covers at most KARST_MAX_EDIT_CHUNKS chunks.
bool karst_list_metadata(karst_world *world, karst_box box, bool loaded_only,
                         bool (*visit)(void *context, const karst_cell_metadata *item),
                         void *context, karst_error *error);

// The result belongs to `clip`. It is empty if `cell` is out of range.
karst_bytes karst_clip_get_metadata(const karst_clip *clip, karst_cell cell);

// ---- String fields, for a host without a CBOR library ---------------------------------------

// Points `value` at the string under `key` within `metadata`; it is not zero-terminated, and need
// not be UTF-8. Returns false if `metadata` is not a map that has a string under `key`.
bool karst_metadata_get_string(karst_bytes metadata, const char *key, karst_bytes *value);

// Sets `changed` to the map `metadata`, which may be empty, with the string `value` under `key`.
// The result is written to `storage`, which has KARST_MAX_METADATA_BYTES and overlaps no input.
bool karst_metadata_set_string(karst_bytes metadata, const char *key, karst_bytes value,
                               void *storage, karst_bytes *changed, karst_error *error);

#ifdef __cplusplus
}
#endif
#endif
