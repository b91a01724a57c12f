#include "store/delta_names.h"

#include "base/bits.h"
#include "shared/byte_reader.h"

// The position of a names section, which no chunk has.
constexpr int3 NAMES_POSITION = {0, INT32_MIN, 0};

patch_reader delta_names_split(patch_reader *stored) {
    patch_reader rest = *stored, names;
    int3 position;
    if (!patch_next_section(&rest, &position, &names) || !int3_equal(position, NAMES_POSITION))
        return (patch_reader){};
    *stored = rest;
    return names;
}

static bool fail_malformed(karst_error *error) {
    return fail(error, KARST_ERROR_DATA, "an undo step has a malformed block name");
}

bool delta_names_resolve(patch_reader names, block_table *blocks, hash_table *ids,
                         karst_error *error) {
    while (names.at != names.end) {
        const size_t size = (size_t)(names.end - names.at);
        if (size <= sizeof(uint16_t) || names.end[-1] != 0)
            return fail_malformed(error);
        const uint16_t number = (uint16_t)load_little_endian(names.at, sizeof number);
        const char *name = (const char *)names.at + sizeof number;
        names.at += sizeof number + strlen(name) + 1;
        karst_block block = KARST_AIR;
        karst_error cause;
        if (blocks && !block_table_restore(blocks, name, &block, &cause))
            return cause.status == KARST_ERROR_ARGUMENT ? fail_malformed(error)
                                                        : fail_with(error, &cause);
        if (!hash_table_put(ids, &number, &block))
            return fail_memory(error);
    }
    return true;
}

static void add_numbers(const patch_entry *entry, const hash_table *named,
                        bool numbers[BLOCK_ID_END], buffer *listed) {
    FOR_BITS (x, entry->cells) {
        const uint16_t number = entry->values[x];
        if (numbers[number] || hash_table_find_value(named, &number))
            continue;
        numbers[number] = true;
        if (listed)
            BUFFER_APPEND(uint16_t, listed, number);
    }
}

bool delta_names_find_numbers(patch_reader stored, heap *heap, bool numbers[BLOCK_ID_END],
                              buffer *listed, karst_error *error) {
    hash_table named = hash_table_make_map(heap, sizeof(uint16_t), sizeof(karst_block));
    const bool ok = delta_names_resolve(delta_names_split(&stored), nullptr, &named, error);
    for (patch_reader entries; ok && patch_next_section(&stored, &(int3){}, &entries);)
        for (patch_entry entry; patch_next_entry(&entries, &entry);)
            if (entry.channel == CHANNEL_BLOCK)
                add_numbers(&entry, &named, numbers, listed);
    hash_table_free(&named);
    return ok && (!listed || !listed->failed || fail_memory(error));
}

void delta_names_add(patch_reader stored, const palette *palette, const buffer *numbers,
                     buffer *output) {
    const patch_reader names = delta_names_split(&stored);
    const size_t section = patch_open_section(output, NAMES_POSITION);
    if (names.at)
        buffer_append(output, names.at, (size_t)(names.end - names.at));
    FOR_BUFFER (const uint16_t, number, *numbers) {
        const char *name = palette_get_name(palette, *number);
        buffer_append(output, number, sizeof *number);
        buffer_append(output, name, strlen(name) + 1);
    }
    patch_close_section(output, section);
    buffer_append(output, stored.at, (size_t)(stored.end - stored.at));
}
