// The public calls of the audit log.
#include "world/editor/rollback.h"
#include "world/world.h"

#include <math.h>

constexpr double MAX_SECONDS = 1e12;

static bool convert_seconds(const char *name, double seconds, int64_t *milliseconds,
                            karst_error *error) {
    if (!(seconds >= 0 && seconds <= MAX_SECONDS))
        return fail(error, KARST_ERROR_ARGUMENT, "%s must be from 0 to %g seconds, not %g", name,
                    MAX_SECONDS, seconds);
    *milliseconds = (int64_t)ceil(seconds * 1000);
    return true;
}

bool karst_audit_set_retention(karst_world *world, double seconds, karst_error *error) {
    int64_t milliseconds;
    if (!convert_seconds("the retention", seconds, &milliseconds, error) ||
        !editor_check_editable(&world->editor, error) || !editor_synchronize(&world->editor, error))
        return false;
    if (milliseconds == world->storage.audit.range.retention_milliseconds)
        return true;
    if (!storage_require_feature(&world->storage, FEATURE_AUDIT_LOG, error))
        return false;
    audit_set_retention(&world->storage.audit, milliseconds);
    return true;
}

double karst_audit_get_retention(const karst_world *world) {
    return (double)world->storage.audit.range.retention_milliseconds / 1000;
}

// Sets the channels and blocks of `entry`, and returns whether `delta` changes `cell`.
static bool describe_cell(const dense_delta *delta, karst_cell cell, karst_audit_entry *entry) {
    const int row = get_row_index(cell.y, cell.z), x = cell.x & CHUNK_MASK;
    const uint32_t (*masks)[CHUNK_ROWS] = delta->before.masks;
    entry->blocks = masks[CHANNEL_BLOCK][row] >> x & 1;
    entry->ground = (masks[CHANNEL_DENSITY][row] | masks[CHANNEL_MATERIAL][row]) >> x & 1;
    entry->water = masks[CHANNEL_WATER][row] >> x & 1;
    if (entry->blocks && delta->after.masks[CHANNEL_BLOCK][row] >> x & 1) {
        entry->block_before = delta->before.rows[CHANNEL_BLOCK][row][x];
        entry->block_after = delta->after.rows[CHANNEL_BLOCK][row][x];
    }
    return entry->blocks || entry->ground || entry->water;
}

bool karst_audit_list(karst_world *world, karst_cell cell,
                      bool (*visit)(void *context, const karst_audit_entry *entry), void *context,
                      karst_error *error) {
    delta_merger *merger = &world->editor.merger;
    const int3 chunk = cell_to_chunk(cell);
    buffer sequences = {.heap = world->memory.heap}, value = sequences;
    bool ok = validate_cell(cell, error) && karst_world_save(world, error) &&
              audit_list_sequences(merger->store, chunk, &sequences, error);
    for (size_t index = BUFFER_COUNT(uint64_t, sequences); ok && index-- > 0;) {
        const uint64_t sequence = BUFFER_ITEMS(uint64_t, sequences)[index];
        karst_audit_entry entry = {};
        audit_entry stored = {};
        ok = delta_merger_run(merger, audit_get_delta_key(chunk, sequence).text, chunk, nullptr, 0,
                              error) &&
             (!describe_cell(merger->dense, cell, &entry) ||
              audit_read_entry(merger->store, sequence, &value, &stored, error));
        entry.author = stored.author;
        entry.time = (double)stored.time / 1000;
        entry.cause = stored.cause;
        if (stored.author && !visit(context, &entry))
            break;
    }
    buffer_free(&sequences);
    buffer_free(&value);
    return ok;
}

bool karst_rollback(karst_world *world, const karst_rollback_desc *desc, size_t *change_count,
                    karst_error *error) {
    int64_t since;
    return (desc->author || fail(error, KARST_ERROR_ARGUMENT, "a rollback needs an `author`")) &&
           convert_seconds("`since`", desc->since, &since, error) &&
           editor_check_editable(&world->editor, error) && karst_world_save(world, error) &&
           editor_roll_back(&world->editor, desc->author, since, world->progress,
                            change_count ? change_count : &(size_t){}, error);
}
