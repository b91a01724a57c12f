#include "grid/patch.h"

#include "base/bits.h"
#include "base/simd.h"
#include "grid/masks.h"

#include <string.h>

// Followed by one value per set bit of `cells`, or by a single value for all of them.
typedef struct entry_header {
    uint8_t channel, value_count;
    uint16_t row;
    uint32_t cells;
} entry_header;

// In place of an entry's channel: the rest of the section is a metadata list.
constexpr uint8_t METADATA_MARKER = 4;
static_assert(METADATA_MARKER >= SAVED_CHANNEL_COUNT);

void cells_read_row(const chunk_cells *cells, channel_id id, int row, row_values values) {
    const cell_channel *channel = &cells->channels[id];
    if (!channel->buffer) {
        row_fill(values, id == CHANNEL_BLOCK ? (uint16_t)channel->fill : (uint8_t)channel->fill);
    } else if (id == CHANNEL_BLOCK) {
        memcpy(values, (const row_values *)channel->buffer + row, sizeof(row_values));
    } else {
        const u8x16 *halves = (const u8x16 *)channel->buffer + 2 * row;
        SIMD_STORE(u16x16, values, widen_u8_to_u16(halves[0]));
        SIMD_STORE(u16x16, values + 16, widen_u8_to_u16(halves[1]));
    }
}

bool cells_rows_match(const chunk_cells *first, const chunk_cells *second, channel_id id, int row,
                      int count) {
    const cell_channel *a = &first->channels[id], *b = &second->channels[id];
    size_t bytes = CHUNK_SIZE * channel_get_element_size(id), at = (size_t)row * bytes;
    if (!a->buffer || !b->buffer)
        return !a->buffer && !b->buffer && a->fill == b->fill;
    return memcmp((const uint8_t *)a->buffer + at, (const uint8_t *)b->buffer + at,
                  (size_t)count * bytes) == 0;
}

// Most rows are one contiguous run of cells, which takes a single memcpy.
static bool is_contiguous(uint32_t cells) { return !(cells & (cells + (cells & -cells))); }
static int get_run_length(uint32_t run) {
    return CHUNK_SIZE - __builtin_clz(run) - __builtin_ctz(run);
}

size_t patch_open_section(buffer *patch, int3 chunk) {
    size_t start = patch->size;
    buffer_append(patch, &(patch_section){.chunk = chunk}, sizeof(patch_section));
    return start;
}

void patch_close_section(buffer *patch, size_t start) {
    if (patch->failed)
        return;
    uint32_t bytes = (uint32_t)(patch->size - start - sizeof(patch_section));
    memcpy(patch->bytes + start + offsetof(patch_section, bytes), &bytes, sizeof bytes);
    if (bytes == 0)
        patch->size = start;
}

void patch_write(buffer *patch, channel_id id, int row, uint32_t cells, const row_values values) {
    uint8_t *start = buffer_extend(patch, sizeof(entry_header) + sizeof(row_values));
    if (!start)
        return;
    uint8_t *packed = start + sizeof(entry_header);
    const uint16_t *first = &values[__builtin_ctz(cells)];
    size_t count = 0;
    if (!(cells & ~compare_row_in_range(values, *first, *first + 1))) {
        memcpy(packed, first, ++count * sizeof *values);
    } else if (is_contiguous(cells)) {
        count = (size_t)get_run_length(cells);
        memcpy(packed, first, count * sizeof *values);
    } else {
        FOR_BITS (x, cells)
            memcpy(packed + count++ * sizeof *values, &values[x], sizeof *values);
    }
    memcpy(start, &(entry_header){(uint8_t)id, (uint8_t)count, (uint16_t)row, cells},
           sizeof(entry_header));
    patch->size -= sizeof(row_values) - count * sizeof *values;
}

bool patch_next_section(patch_reader *patch, int3 *chunk, patch_reader *entries) {
    patch_section section;
    size_t remaining = (size_t)(patch->end - patch->at);
    if (remaining < sizeof section)
        return false;
    memcpy(&section, patch->at, sizeof section);
    if (section.bytes > remaining - sizeof section)
        return false;
    *chunk = section.chunk;
    entries->at = patch->at + sizeof section;
    patch->at = entries->end = entries->at + section.bytes;
    return true;
}

// Advances past one entry and returns its packed values, or nullptr at the end or if it is
// malformed.
static inline const uint8_t *read_entry_header(patch_reader *entries, entry_header *header) {
    size_t remaining = (size_t)(entries->end - entries->at);
    if (remaining < sizeof *header)
        return nullptr;
    memcpy(header, entries->at, sizeof *header);
    size_t bytes = sizeof *header + header->value_count * sizeof(uint16_t);
    if (bytes > remaining || header->channel >= SAVED_CHANNEL_COUNT ||
        header->row > WHOLE_CHANNEL || !header->cells ||
        (header->row == WHOLE_CHANNEL && header->cells != 1) ||
        (header->value_count != 1 && header->value_count != __builtin_popcount(header->cells)))
        return nullptr;
    entries->at += bytes;
    return entries->at - bytes + sizeof *header;
}

void patch_convert_blocks(uint8_t *patch, size_t size,
                          void (*convert)(void *context, uint16_t *blocks, size_t count),
                          void *context) {
    patch_reader sections = patch_make_reader(patch, size), entries;
    while (patch_next_section(&sections, &(int3){}, &entries)) {
        entry_header header;
        for (const uint8_t *packed; (packed = read_entry_header(&entries, &header));) {
            if (header.channel != CHANNEL_BLOCK)
                continue;
            row_values values; // `packed` may be unaligned
            const size_t count = header.value_count;
            memcpy(values, packed, count * sizeof *values);
            convert(context, values, count);
            memcpy(patch + (packed - patch), values, count * sizeof *values);
        }
    }
}

bool patch_next_entry(patch_reader *entries, patch_entry *entry) {
    entry_header header;
    const uint8_t *value = read_entry_header(entries, &header);
    if (!value)
        return false;
    entry->channel = header.channel;
    entry->row = header.row;
    entry->cells = header.cells;
    uint16_t first;
    memcpy(&first, value, sizeof first);
    row_fill(entry->values, first);
    if (header.value_count == 1)
        return true;
    if (is_contiguous(header.cells)) {
        memcpy(&entry->values[__builtin_ctz(header.cells)], value,
               header.value_count * sizeof first);
        return true;
    }
    FOR_BITS (x, header.cells) {
        memcpy(&entry->values[x], value, sizeof first);
        value += sizeof first;
    }
    return true;
}

// ---- Metadata ----

void patch_write_metadata(buffer *patch, metadata_list list, const cell_bitmap blocks) {
    if (list.size == 0)
        return;
    const size_t start = patch->size;
    BUFFER_APPEND(uint8_t, patch, METADATA_MARKER);
    metadata_list_filter(list, blocks, patch);
    if (patch->size == start + sizeof METADATA_MARKER)
        patch->size = start;
}

patch_reader patch_skip_entries(patch_reader entries) {
    for (entry_header header; read_entry_header(&entries, &header);) {
    }
    return entries;
}

metadata_list patch_find_metadata(patch_reader entries) {
    const patch_reader rest = patch_skip_entries(entries);
    if (rest.at == rest.end)
        return (metadata_list){};
    const uint8_t *list = rest.at + sizeof METADATA_MARKER;
    return (metadata_list){list, (size_t)(rest.end - list)};
}

bool patch_has_valid_end(patch_reader rest) {
    return rest.at == rest.end ||
           (*rest.at == METADATA_MARKER && metadata_list_is_valid(patch_find_metadata(rest)));
}

void patch_find_blocks(patch_reader entries, cell_bitmap blocks) {
    for (entry_header header; read_entry_header(&entries, &header);)
        if (header.channel == CHANNEL_BLOCK && header.row == WHOLE_CHANNEL)
            memset(blocks, UINT8_MAX, sizeof(cell_bitmap));
        else if (header.channel == CHANNEL_BLOCK)
            blocks[header.row] |= header.cells;
}

bool patch_create_metadata(patch_reader entries, const chunk_cells *cells, pool *pool,
                           const metadata_table **metadata) {
    cell_bitmap blocks = {};
    patch_find_blocks(entries, blocks);
    const metadata_list old_list = metadata_table_get_list(cells->metadata),
                        added = patch_find_metadata(entries);
    buffer merged = {.heap = pool_get_allocator(pool)};
    if (!buffer_reserve(&merged, old_list.size + added.size))
        return false;
    metadata_list_merge(old_list, blocks, added, blocks, &merged);
    const bool ok = metadata_table_create(metadata, metadata_list_from_buffer(&merged), pool);
    buffer_free(&merged);
    return ok;
}

// ---- Applying ----

// Whether `id` is the channel `source`, or a mask that is derived from it.
static bool depends_on_channel(channel_id id, channel_id source) {
    return id == source || (id >= SAVED_CHANNEL_COUNT && mask_get_source(id) == source);
}

bool patch_prepare(patch_reader entries, chunk_cells *cells, pool *pool) {
    unsigned prepared = 0;
    for (entry_header header; read_entry_header(&entries, &header);) {
        if (header.row == WHOLE_CHANNEL || (prepared >> header.channel & 1))
            continue;
        prepared |= 1U << header.channel;
        for (channel_id id = 0; id < CELL_CHANNEL_COUNT; id++)
            if (depends_on_channel(id, header.channel) && !cells_make_writable(cells, id, pool))
                return false;
    }
    return true;
}

static void fill_channel(chunk_cells *cells, channel_id source, uint16_t value) {
    int32_t fill = source == CHANNEL_DENSITY ? (int8_t)value : value;
    for (channel_id id = 0; id < CELL_CHANNEL_COUNT; id++)
        if (depends_on_channel(id, source))
            cells_fill(cells, id, id == source ? fill : mask_from_fill(id, fill));
}

static void write_row(chunk_cells *cells, const patch_entry *entry) {
    u16x16 halves[2];
    cells_read_row(cells, entry->channel, entry->row, (uint16_t *)halves);
    for (int half = 0; half < 2; half++)
        halves[half] ^= (halves[half] ^ SIMD_LOAD(u16x16, entry->values + 16 * half)) &
                        (u16x16)expand_bits_to_lanes((uint16_t)(entry->cells >> 16 * half));
    void *buffer = cells->channels[entry->channel].buffer;
    if (entry->channel == CHANNEL_BLOCK)
        memcpy((row_values *)buffer + entry->row, halves, sizeof halves);
    else
        for (int half = 0; half < 2; half++)
            ((u8x16 *)buffer)[2 * entry->row + half] = __builtin_convertvector(halves[half], u8x16);
}

void patch_apply(patch_reader entries, chunk_cells *cells, simd_level simd) {
    int rows = 0, first_row = CHUNK_ROWS, last_row = 0;
    unsigned written = 0;
    for (patch_entry entry; patch_next_entry(&entries, &entry); rows++) {
        if (entry.row == WHOLE_CHANNEL) {
            fill_channel(cells, entry.channel, entry.values[0]);
            written &= ~(1U << entry.channel);
            continue;
        }
        write_row(cells, &entry);
        written |= 1U << entry.channel;
        first_row = min_int(first_row, entry.row);
        last_row = max_int(last_row, entry.row);
    }
    for (channel_id id = SAVED_CHANNEL_COUNT; id < CELL_CHANNEL_COUNT; id++)
        if (written >> mask_get_source(id) & 1)
            SIMD_CALL(simd, mask_build)(cells, id, first_row, last_row + 1);
    // A small patch seldom leaves a channel uniform, and checking would cost more than applying it.
    for (channel_id id = 0; id < CELL_CHANNEL_COUNT && rows >= CHUNK_SIZE; id++)
        cells_compact(cells, id);
}
