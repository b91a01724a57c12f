#include "replication/summary_frame.h"

#include "base/result.h"

typedef struct [[gnu::packed]] encoded_box {
    summary_layer layer;
    uint8_t low[3], extent[3]; // `high` - `low`, which repeats more often than `high`
    uint16_t name_index;
} encoded_box;

// Fitted boxes of one layer are disjoint. This limit bounds the time to paint a summary.
enum { MAX_VOLUME = SUMMARY_LAYER_COUNT * CHUNK_CELLS };

bool summary_frame_encode(frame_codec *codec, int3 chunk, const buffer *boxes, buffer *output,
                          karst_error *error) {
    frame_begin_body(codec);
    BUFFER_APPEND(uint32_t, &codec->body,
                  (uint32_t)(BUFFER_COUNT(summary_box, *boxes) * sizeof(encoded_box)));
    FOR_BUFFER (const summary_box, box, *boxes) {
        encoded_box encoded = {.layer = box->layer};
        for (int axis = 0; axis < 3; axis++) {
            encoded.low[axis] = box->low[axis];
            encoded.extent[axis] = box->high[axis] - box->low[axis];
        }
        if (summary_layer_has_block(box->layer))
            encoded.name_index = (uint16_t)hash_table_insert(&codec->block_indices, &box->value);
        else if (summary_layer_has_material(box->layer))
            encoded.name_index = (uint16_t)hash_table_insert(&codec->material_indices, &box->value);
        buffer_append(&codec->body, &encoded, sizeof encoded);
    }
    return (frame_end_body(codec) || fail_memory(error)) &&
           frame_write(codec, chunk, output, error);
}

// Returns the volume of `box`, or 0 if `encoded` is out of range.
static int decode_box(const frame_codec *codec, encoded_box encoded, summary_box *box) {
    *box = (summary_box){.layer = encoded.layer};
    int volume = encoded.layer < SUMMARY_LAYER_COUNT;
    for (int axis = 0; axis < 3; axis++) {
        const int high = encoded.low[axis] + encoded.extent[axis];
        box->low[axis] = encoded.low[axis];
        box->high[axis] = (uint8_t)high;
        volume *= high < CHUNK_SIZE ? encoded.extent[axis] + 1 : 0;
    }
    const bool has_block = summary_layer_has_block(box->layer);
    if (!has_block && !summary_layer_has_material(box->layer))
        return volume;
    const buffer *ids = has_block ? &codec->block_ids : &codec->material_ids;
    if (encoded.name_index >= BUFFER_COUNT(uint16_t, *ids))
        return 0;
    box->value = BUFFER_ITEMS(uint16_t, *ids)[encoded.name_index];
    return volume;
}

chunk_summary *summary_frame_decode(frame_codec *codec, const patch_frame *frame, pool *pool,
                                    karst_error *error) {
    karst_bytes entries;
    if (!frame_read_body(codec, frame, &entries, error))
        return nullptr;
    const size_t count = entries.size / sizeof(encoded_box);
    chunk_summary *summary = pool_allocate(pool, sizeof *summary + count * sizeof(summary_box));
    if (!summary) {
        (void)fail_memory(error);
        return nullptr;
    }
    summary->box_count = count;
    bool is_valid = entries.size % sizeof(encoded_box) == 0;
    for (size_t index = 0, total_volume = 0; is_valid && index < count; index++) {
        const int volume =
            decode_box(codec, ((const encoded_box *)entries.data)[index], &summary->boxes[index]);
        total_volume += (size_t)volume;
        is_valid = volume > 0 && total_volume <= MAX_VOLUME;
    }
    if (is_valid)
        return summary;
    pool_release(summary);
    (void)fail(error, KARST_ERROR_DATA, "the summary of chunk %d, %d, %d is malformed",
               frame->chunk.x, frame->chunk.y, frame->chunk.z);
    return nullptr;
}
