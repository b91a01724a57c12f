#include "world/view/summary_table.h"

summary_table summary_table_make(heap *heap) {
    return (summary_table){hash_table_make_map(heap, sizeof(int3), sizeof(chunk_summary *)),
                           chunk_set_make(heap)};
}

void summary_table_free(summary_table *table) {
    hash_table_free(&table->summaries);
    chunk_set_free(&table->chunks);
}

static const chunk_summary **find_entry(const summary_table *table, int3 chunk) {
    return (const chunk_summary **)hash_table_find_value(&table->summaries, &chunk);
}

const chunk_summary *summary_table_find(const summary_table *table, int3 chunk) {
    const chunk_summary **entry = find_entry(table, chunk);
    return entry ? *entry : nullptr;
}

bool summary_table_put(summary_table *table, int3 chunk, const chunk_summary *summary) {
    const chunk_summary *previous = summary_table_find(table, chunk);
    const bool ok = chunk_set_reserve(&table->chunks, 1) &&
                    hash_table_put(&table->summaries, &chunk, (const void *)&summary);
    if (ok)
        chunk_set_add(&table->chunks, chunk);
    pool_release(ok ? previous : summary);
    return ok;
}

bool summary_table_remove(summary_table *table, int3 chunk) {
    const chunk_summary **entry = find_entry(table, chunk);
    if (!entry || !*entry)
        return false;
    pool_release(*entry);
    *entry = nullptr;
    return true;
}

void summary_table_mark_blocks(const summary_table *table, bool ids[BLOCK_ID_END]) {
    for (size_t entry = 0; entry < table->summaries.count; entry++) {
        const chunk_summary *summary =
            *(const chunk_summary **)hash_table_get_value(&table->summaries, entry);
        for (size_t index = 0; summary && index < summary->box_count; index++)
            if (summary_layer_has_block(summary->boxes[index].layer))
                ids[summary->boxes[index].value] = true;
    }
}
