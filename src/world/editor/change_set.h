// The chunks that a change alters, from patch building to commit. No cell changes until then.
// Deltas accumulate in the editor's patch builder; once they exceed the memory budget, the change
// is streamed: they are spilled, with the resulting cells, into one transaction.
#pragma once

#include "world/editor/editor.h"

typedef struct changed_chunk {
    int3 position;
    karst_box box;
    uint16_t channels; // a bit for each channel_id, and METADATA_CHANGED
    bool is_spilled;
    bool activates_water;                // set when it is spilled
    bool is_in_scratch;                  // its spilled delta is in SCRATCH_STEP
    uint32_t forward_size, inverse_size; // of its entries in the builder, unless spilled
    size_t forward_offset, inverse_offset;

    // Only while committing in memory.
    chunk *chunk;
    const metadata_table *metadata; // the chunk's new table, with METADATA_CHANGED
} changed_chunk;

#define FOR_CHANGED(changed, editor)                                                               \
    for (changed_chunk *changed = BUFFER_ITEMS(changed_chunk, (editor)->changed_chunks),           \
                       *end = changed + BUFFER_COUNT(changed_chunk, (editor)->changed_chunks);     \
         (changed) < end; (changed)++)

typedef struct karst_change_set {
    editor *editor;
    karst_cause cause;
    karst_context *context; // nullptr for water flow
    history *history;       // nullptr for a change that makes no undo step
    history_move move;
    uint64_t tag;     // of the step
    audit_log *audit; // nullptr unless the change is logged
    karst_cause audit_cause;

    transaction *transaction; // nullptr unless it is streamed
    buffer unspilled;         // size_t: indices of changed chunks, once it is streamed
    size_t pending_bytes;     // needed to commit the unspilled chunks, excluding patches
    size_t pool_baseline;     // bytes in use after the last eviction
    uint64_t evicted_at;      // the cache's clock then
    step_reference step;      // that holds the spilled deltas
    bool has_listeners, has_scratch_deltas, has_failed_to_stream;
} change_set;

// Returns the bytes that `cells` occupy until saved, once the channels in the mask have changed.
size_t estimate_unsaved_bytes(const chunk_cells *cells, unsigned channels);

// Records the chunk that the builder has just closed: as a new entry if `index` is SIZE_MAX, and
// otherwise replacing entry `index`. Returns nullptr if memory runs out.
changed_chunk *change_set_record(change_set *set, size_t index);

// `changed` must not be spilled. The result is valid until the builder's buffers grow.
delta change_set_get_delta(const change_set *set, const changed_chunk *changed);

// Returns whether the patch of `changed`, which is not spilled, changes water or writes a liquid.
bool change_set_writes_fluid(const change_set *set, const changed_chunk *changed);

// As patch_prepare and patch_apply, for the new values of `changed` with their metadata. If the
// second call does not follow the first, the caller releases `changed->metadata`.
[[nodiscard]] bool change_set_prepare_chunk(const change_set *set, changed_chunk *changed,
                                            chunk_cells *cells);
void change_set_apply_chunk(const change_set *set, changed_chunk *changed, chunk_cells *cells);

// Returns the step that holds the delta of `changed`, which is spilled.
static inline step_reference change_set_locate_delta(const change_set *set,
                                                     const changed_chunk *changed) {
    return changed->is_in_scratch ? SCRATCH_STEP : set->step;
}

// Replaces the contents of `forward` and `inverse` with the entries of `changed`, spilled or not.
[[nodiscard]] bool change_set_copy_entries(const change_set *set, const changed_chunk *changed,
                                           buffer *forward, buffer *inverse, karst_error *error);

// Spills, and evicts chunks, as the budget requires. No pointer to a chunk survives it.
[[nodiscard]] bool change_set_limit_memory(change_set *set, karst_error *error);

// Spills the remaining chunks of a streamed change.
[[nodiscard]] bool change_set_spill(change_set *set, karst_error *error);
