#include "grid/delta.h"

#include "base/bits.h"
#include "base/simd.h"

#include <string.h>

static size_t count_bytes(patch_reader entries) { return (size_t)(entries.end - entries.at); }

size_t delta_get_encoded_size(const delta *delta) {
    return 2 * sizeof(patch_section) + count_bytes(delta->before) + count_bytes(delta->after);
}

static uint8_t *encode_section(int3 chunk, patch_reader entries, uint8_t *output) {
    const patch_section section = {chunk, (uint32_t)count_bytes(entries)};
    memcpy(output, &section, sizeof section);
    if (section.bytes)
        memcpy(output + sizeof section, entries.at, section.bytes);
    return output + sizeof section + section.bytes;
}

void delta_encode(const delta *delta, uint8_t *output) {
    encode_section(delta->chunk, delta->after, encode_section(delta->chunk, delta->before, output));
}

void delta_append(buffer *output, const delta *delta) {
    uint8_t *bytes = buffer_extend(output, delta_get_encoded_size(delta));
    if (bytes)
        delta_encode(delta, bytes);
}

bool delta_decode(patch_reader *encoded, delta *delta) {
    int3 chunk;
    delta->after = (patch_reader){};
    return patch_next_section(encoded, &delta->chunk, &delta->before) &&
           (encoded->at == encoded->end || (patch_next_section(encoded, &chunk, &delta->after) &&
                                            int3_equal(chunk, delta->chunk)));
}

void delta_write_difference(buffer *entries, const chunk_cells *from, const chunk_cells *to) {
    cell_bitmap blocks = {};
    const bool has_metadata = from->metadata || to->metadata;
    metadata_list_compare(metadata_table_get_list(from->metadata),
                          metadata_table_get_list(to->metadata), blocks);
    for (channel_id id = 0; id < SAVED_CHANNEL_COUNT; id++) {
        const bool is_uniform =
            !has_metadata && !from->channels[id].buffer && !to->channels[id].buffer;
        for (int row = 0; row < (is_uniform ? 1 : CHUNK_ROWS); row++) {
            row_values old_values, values;
            cells_read_row(from, id, row, old_values);
            cells_read_row(to, id, row, values);
            uint32_t changed = ~compare_rows_equal(old_values, values);
            if (id == CHANNEL_BLOCK)
                changed = blocks[row] |= changed;
            if (changed)
                patch_write(entries, id, is_uniform ? WHOLE_CHANNEL : row, is_uniform ? 1 : changed,
                            values);
        }
    }
    patch_write_metadata(entries, metadata_table_get_list(to->metadata), blocks);
}

bool delta_is_current(const delta *delta, const chunk_cells *cells) {
    patch_reader entries = delta->after;
    if (cells->metadata || entries.at == entries.end || patch_find_metadata(delta->before).size)
        return false;
    for (patch_entry entry; patch_next_entry(&entries, &entry);)
        FOR_ENTRY_ROWS (row, entry) {
            row_values current;
            cells_read_row(cells, entry.channel, row, current);
            if (patch_entry_get_cells(&entry) & ~compare_rows_equal(current, entry.values))
                return false;
            if (!cells->channels[entry.channel].buffer) // all its rows are equal
                break;
        }
    return entries.at == entries.end;
}

// ---- Dense deltas ----

void dense_patch_init(dense_patch *dense, heap *heap) { dense->metadata = (buffer){.heap = heap}; }

void dense_patch_free(dense_patch *dense) { buffer_free(&dense->metadata); }

void dense_patch_clear(dense_patch *dense) {
    memset(dense->masks, 0, sizeof dense->masks);
    buffer_clear(&dense->metadata);
}

void dense_delta_clear(dense_delta *dense) {
    dense_patch_clear(&dense->before);
    dense_patch_clear(&dense->after);
}

void dense_patch_add(dense_patch *dense, const patch_entry *entry, bool overwrites) {
    const uint32_t listed = patch_entry_get_cells(entry);
    FOR_ENTRY_ROWS (row, *entry) {
        uint32_t *mask = &dense->masks[entry->channel][row];
        uint16_t *values = dense->rows[entry->channel][row];
        if (!*mask)
            memcpy(values, entry->values, sizeof entry->values);
        else
            FOR_BITS (x, overwrites ? listed : listed & ~*mask)
                values[x] = entry->values[x];
        *mask |= listed;
    }
}

static metadata_list get_metadata(const dense_patch *dense) {
    return metadata_list_from_buffer(&dense->metadata);
}

void dense_patch_add_metadata(dense_patch *dense, patch_reader entries, bool overwrites) {
    const metadata_list added = patch_find_metadata(entries);
    if (added.size == 0 && (dense->metadata.size == 0 || !overwrites))
        return;
    cell_bitmap replaced = {};
    patch_find_blocks(entries, replaced);
    for (int row = 0; row < CHUNK_ROWS && !overwrites; row++)
        replaced[row] &= ~dense->masks[CHANNEL_BLOCK][row];
    buffer merged = {.heap = dense->metadata.heap, .failed = dense->metadata.failed};
    metadata_list_merge(get_metadata(dense), replaced, added, replaced, &merged);
    buffer_free(&dense->metadata);
    dense->metadata = merged;
}

static void add_entries(dense_patch *dense, patch_reader entries, bool overwrites) {
    dense_patch_add_metadata(dense, entries, overwrites);
    for (patch_entry entry; patch_next_entry(&entries, &entry);)
        dense_patch_add(dense, &entry, overwrites);
}

void dense_delta_add(dense_delta *dense, const delta *delta) {
    add_entries(&dense->before, delta->before, false);
    add_entries(&dense->after, delta->after, true);
}

static bool changes_any_metadata(const dense_delta *dense) {
    cell_bitmap changed = {};
    metadata_list_compare(get_metadata(&dense->before), get_metadata(&dense->after), changed);
    for (int row = 0; row < CHUNK_ROWS; row++)
        if (changed[row] & dense->before.masks[CHANNEL_BLOCK][row])
            return true;
    return false;
}

bool dense_delta_changes_any_cell(const dense_delta *dense) {
    for (channel_id id = 0; id < SAVED_CHANNEL_COUNT; id++)
        for (int row = 0; row < CHUNK_ROWS; row++) {
            const uint32_t listed = dense->before.masks[id][row];
            const uint32_t known = dense->after.masks[id][row];
            if (listed & ~known ||
                (listed && listed & ~compare_rows_equal(dense->before.rows[id][row],
                                                        dense->after.rows[id][row])))
                return true;
        }
    return changes_any_metadata(dense);
}

static bool is_uniform_channel(const dense_patch *dense, channel_id id) {
    for (int row = 0; row < CHUNK_ROWS; row++)
        if (dense->masks[id][row] != UINT32_MAX)
            return false;
    const uint16_t *values = dense->rows[id][0];
    return memcmp(dense->rows[id], values + 1, sizeof dense->rows[id] - sizeof *values) == 0;
}

void dense_patch_write(const dense_patch *dense, buffer *entries) {
    for (channel_id id = 0; id < SAVED_CHANNEL_COUNT; id++) {
        if (is_uniform_channel(dense, id)) {
            patch_write(entries, id, WHOLE_CHANNEL, 1, dense->rows[id][0]);
            continue;
        }
        for (int row = 0; row < CHUNK_ROWS; row++)
            if (dense->masks[id][row])
                patch_write(entries, id, row, dense->masks[id][row], dense->rows[id][row]);
    }
    patch_write_metadata(entries, get_metadata(dense), dense->masks[CHANNEL_BLOCK]);
    entries->failed |= dense->metadata.failed;
}

static void write_section(const dense_patch *dense, int3 chunk, buffer *output) {
    const size_t start = patch_open_section(output, chunk);
    dense_patch_write(dense, output);
    patch_close_section(output, start);
}

void dense_delta_encode(const dense_delta *dense, int3 chunk, buffer *output) {
    write_section(&dense->before, chunk, output);
    write_section(&dense->after, chunk, output);
}

// Returns the cells of a row that no longer hold their new value.
static uint32_t find_conflicts(const dense_patch *after, const chunk_cells *cells, channel_id id,
                               int row) {
    if (!after->masks[id][row])
        return 0;
    row_values current;
    cells_read_row(cells, id, row, current);
    return after->masks[id][row] & ~compare_rows_equal(current, after->rows[id][row]);
}

// Flow never adds or removes a source, so a difference in sources is another author's.
static uint32_t find_source_conflicts(const dense_patch *after, const chunk_cells *cells, int row) {
    if (!after->masks[CHANNEL_WATER][row])
        return 0;
    row_values current;
    cells_read_row(cells, CHANNEL_WATER, row, current);
    return after->masks[CHANNEL_WATER][row] &
           (compare_row_in_range(current, KARST_WATER_SOURCE, KARST_WATER_SOURCE + 1) ^
            compare_row_in_range(after->rows[CHANNEL_WATER][row], KARST_WATER_SOURCE,
                                 KARST_WATER_SOURCE + 1));
}

void dense_delta_write_revert(dense_delta *dense, const chunk_cells *cells, buffer *entries) {
    uint32_t (*masks)[CHUNK_ROWS] = dense->before.masks;
    cell_bitmap other_metadata = {};
    metadata_list_compare(get_metadata(&dense->after), metadata_table_get_list(cells->metadata),
                          other_metadata);
    for (int row = 0; row < CHUNK_ROWS; row++) {
        const uint32_t blocks = find_conflicts(&dense->after, cells, CHANNEL_BLOCK, row) |
                                (other_metadata[row] & dense->after.masks[CHANNEL_BLOCK][row]);
        const uint32_t ground = find_conflicts(&dense->after, cells, CHANNEL_DENSITY, row) |
                                find_conflicts(&dense->after, cells, CHANNEL_MATERIAL, row);
        masks[CHANNEL_BLOCK][row] &= ~blocks;
        masks[CHANNEL_DENSITY][row] &= ~ground;
        masks[CHANNEL_MATERIAL][row] &= ~ground;
        masks[CHANNEL_WATER][row] &=
            ~(blocks | ground | find_source_conflicts(&dense->after, cells, row));
    }
    dense_patch_write(&dense->before, entries);
}
