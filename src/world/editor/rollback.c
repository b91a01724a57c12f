#include "world/editor/rollback.h"

#include "base/hash_table.h"
#include "world/editor/change.h"

#include <stdlib.h>

typedef enum entry_kind : uint8_t { ENTRY_TARGET, ENTRY_OTHER_EDIT, ENTRY_OTHER_UNDO } entry_kind;

typedef struct rollback {
    editor *editor;
    uint64_t end;      // the sequence number after the newest entry
    buffer kinds;      // entry_kind, from the newest entry back
    hash_table chunks; // int3; those that the author changed
    size_t change_count;
    buffer scratch, sequences;
} rollback;

static bool scan_entries(rollback *rollback, const char *author, int64_t since,
                         progress_range progress, karst_error *error) {
    world_storage *storage = rollback->editor->storage;
    const audit_range range = audit_get_range(&storage->audit);
    rollback->end = range.end;
    for (uint64_t sequence = range.end; sequence-- > range.oldest;) {
        audit_entry entry;
        if (!progress_update(progress, range.end - sequence, range.end - range.oldest, error) ||
            !audit_read_entry(storage->store, sequence, &rollback->scratch, &entry, error))
            return false;
        if (entry.author && entry.time < since)
            break;
        const bool is_target = entry.author && strcmp(entry.author, author) == 0;
        BUFFER_APPEND(entry_kind, &rollback->kinds,
                      is_target                         ? ENTRY_TARGET
                      : entry.cause == KARST_CAUSE_UNDO ? ENTRY_OTHER_UNDO
                                                        : ENTRY_OTHER_EDIT);
        rollback->change_count += is_target;
        for (size_t offset = 0; is_target && offset < entry.chunks.size; offset += sizeof(int3))
            hash_table_insert(&rollback->chunks, entry.chunks.bytes + offset);
    }
    return !(rollback->kinds.failed || rollback->chunks.keys.failed) || fail_memory(error);
}

// Values alone cannot show that another author has broken a block and placed the same one. So the
// latest change that others made to a block decides: an edit keeps it, and an undo does not.
typedef struct block_ownership {
    cell_bitmap decided, kept;
} block_ownership;

static void update_ownership(block_ownership *ownership, const dense_delta *delta,
                             entry_kind kind) {
    for (int row = 0; row < CHUNK_ROWS; row++) {
        const uint32_t changed = delta->before.masks[CHANNEL_BLOCK][row];
        if (kind == ENTRY_OTHER_EDIT)
            ownership->kept[row] |= changed & ~ownership->decided[row];
        ownership->decided[row] |= changed;
    }
}

static bool revert_delta(rollback *rollback, dense_delta *delta, const block_ownership *ownership,
                         chunk_cells *cells, karst_error *error) {
    for (int row = 0; row < CHUNK_ROWS; row++) {
        delta->before.masks[CHANNEL_BLOCK][row] &= ~ownership->kept[row];
        delta->before.masks[CHANNEL_WATER][row] &= ~ownership->kept[row];
    }
    buffer *entries = &rollback->scratch;
    buffer_clear(entries);
    dense_delta_write_revert(delta, cells, entries);
    const patch_reader patch = patch_make_reader(entries->bytes, entries->size);
    pool *pool = rollback->editor->memory->pool;
    const metadata_table *metadata = nullptr;
    if (entries->failed || !patch_prepare(patch, cells, pool) ||
        !patch_create_metadata(patch, cells, pool, &metadata))
        return fail_memory(error);
    patch_apply(patch, cells, rollback->editor->definition->simd);
    cells_set_metadata(cells, metadata);
    return true;
}

// Applies to `cells` the reversions of the author's entries for `chunk`, newest first.
static bool revert_chunk(rollback *rollback, int3 chunk, chunk_cells *cells, karst_error *error) {
    delta_merger *merger = &rollback->editor->merger;
    if (!audit_list_sequences(merger->store, chunk, &rollback->sequences, error))
        return false;
    block_ownership ownership = {};
    for (size_t index = BUFFER_COUNT(uint64_t, rollback->sequences); index-- > 0;) {
        const uint64_t sequence = BUFFER_ITEMS(uint64_t, rollback->sequences)[index];
        const uint64_t age = rollback->end - 1 - sequence;
        if (age >= rollback->kinds.size)
            break;
        if (!delta_merger_run(merger, audit_get_delta_key(chunk, sequence).text, chunk, nullptr, 0,
                              error))
            return false;
        const entry_kind kind = rollback->kinds.bytes[age];
        if (kind != ENTRY_TARGET)
            update_ownership(&ownership, merger->dense, kind);
        else if (!revert_delta(rollback, merger->dense, &ownership, cells, error))
            return false;
    }
    return true;
}

static bool write_rollback(void *context, patch_builder *builder, karst_error *error) {
    rollback *rollback = context;
    chunk_cells cells = cells_retain(patch_builder_get_cells(builder));
    buffer *entries = &rollback->scratch;
    bool ok = revert_chunk(rollback, builder->chunk, &cells, error);
    buffer_clear(entries);
    delta_write_difference(entries, patch_builder_get_cells(builder), &cells);
    ok = ok && (!entries->failed || fail_memory(error));
    if (ok) {
        const patch_reader patch = patch_make_reader(entries->bytes, entries->size);
        cell_bitmap blocks = {};
        patch_find_blocks(patch, blocks);
        edit_write(
            &(edit){.kind = EDIT_PATCH, .box = get_chunk_bounds(builder->chunk), .entries = patch},
            builder);
        patch_builder_write_metadata(builder, blocks, metadata_table_get_list(cells.metadata));
    }
    cells_release(&cells);
    return ok;
}

bool editor_roll_back(editor *editor, const char *author, int64_t since, karst_progress progress,
                      size_t *change_count, karst_error *error) {
    heap *heap = editor->memory->heap;
    const buffer empty = {.heap = heap};
    rollback rollback = {editor, .kinds = empty, .chunks = hash_table_make(heap, sizeof(int3)),
                         .scratch = empty, .sequences = empty};
    const progress_range range = progress_make_range(progress);
    const change change = {.cause = KARST_CAUSE_EDIT,
                           .write = write_rollback,
                           .write_context = &rollback,
                           .progress = progress_slice(range, 0.2, 1),
                           .keeps_unsupported = true,
                           .is_rollback = true};
    const bool ok = scan_entries(&rollback, author, since, progress_slice(range, 0, 0.2), error) &&
                    (rollback.change_count == 0 ||
                     editor_apply_to_chunks(editor, change, &rollback.chunks.keys, error));
    *change_count = rollback.change_count;
    buffer_free(&rollback.kinds);
    hash_table_free(&rollback.chunks);
    buffer_free(&rollback.scratch);
    buffer_free(&rollback.sequences);
    return ok;
}
