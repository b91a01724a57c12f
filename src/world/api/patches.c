// The public calls that encode definitions and patches, and apply patches.
#include "pack/pack.h"
#include "replication/patch_frame.h"
#include "world/cache/eviction.h"
#include "world/editor/change.h"
#include "world/editor/observers.h"
#include "world/world.h"

#include <stdlib.h>

void karst_bytes_free(karst_bytes bytes) { heap_free((void *)bytes.data); }

static bool encode_definition(karst_world *world, bool is_compact, karst_bytes *definition,
                              karst_error *error) {
    buffer output = {.heap = world->memory.heap};
    return world_return_bytes(
        definition_export(&world->definition, &world->storage, is_compact, &output, error), &output,
        definition);
}

bool karst_definition_encode(karst_world *world, karst_bytes *definition, karst_error *error) {
    return encode_definition(world, false, definition, error);
}

bool karst_definition_encode_compact(karst_world *world, karst_bytes *definition,
                                     karst_error *error) {
    return encode_definition(world, true, definition, error);
}

size_t karst_block_type_count(const karst_world *world) {
    return (size_t)world->definition.content.block_count;
}

bool karst_block_type_encode(karst_world *world, size_t index, karst_bytes *type,
                             karst_error *error) {
    if (index >= karst_block_type_count(world))
        return fail(error, KARST_ERROR_ARGUMENT, "this world has no block type %zu", index);
    buffer output = {.heap = world->memory.heap};
    pack_encode_block(&output, world->definition.content.blocks[index]);
    return world_return_bytes(!output.failed || fail_memory(error), &output, type);
}

bool karst_block_type_add(karst_world *world, karst_bytes type, karst_error *error) {
    return storage_check_writable(&world->storage, error) &&
           definition_add_encoded_block(&world->definition, &world->storage, type, error);
}

// Returns nullptr if out of memory.
static dense_patch *create_dense_patch(karst_world *world) {
    dense_patch *values = pool_allocate(world->memory.pool, sizeof *values);
    if (values)
        dense_patch_init(values, world->memory.heap);
    return values;
}

static void destroy_dense_patch(dense_patch *values) {
    if (values)
        dense_patch_free(values);
    pool_release(values);
}

// ---- Encoding ----

// `part` lies within one chunk.
static bool read_values(karst_world *world, karst_box part, dense_patch *values,
                        karst_error *error) {
    chunk_cache_trim(&world->cache);
    const chunk_cells *cells =
        chunk_cache_load_cells(&world->cache, cell_to_chunk(part.low), error);
    if (!cells)
        return false;
    dense_patch_clear(values);
    for (channel_id id = 0; id < SAVED_CHANNEL_COUNT; id++)
        FOR_ROWS (y, z, part) {
            const int row = get_row_index(y, z);
            values->masks[id][row] = make_row_mask(part.low.x, part.high.x);
            cells_read_row(cells, id, row, values->rows[id][row]);
        }
    metadata_list_filter(metadata_table_get_list(cells->metadata), values->masks[CHANNEL_BLOCK],
                         &values->metadata);
    return true;
}

static bool encode_chunk(karst_world *world, karst_box part, dense_patch *values, buffer *output,
                         karst_error *error) {
    return read_values(world, part, values, error) &&
           frame_encode(&world->frame_codec, cell_to_chunk(part.low), values, output, error);
}

bool karst_hash_chunk(karst_world *world, karst_cell cell, uint64_t *hash, karst_error *error) {
    if (!validate_cell(cell, error) || !world_prepare_copy(world, error))
        return false;
    const karst_box bounds =
        box_intersect(get_chunk_bounds(cell_to_chunk(cell)), get_world_bounds());
    dense_patch *values = create_dense_patch(world);
    const bool ok = (values || fail_memory(error)) && read_values(world, bounds, values, error) &&
                    frame_hash(&world->frame_codec, values, hash, error);
    destroy_dense_patch(values);
    return ok;
}

bool karst_patch_encode(karst_world *world, karst_box box, karst_bytes *patch, karst_error *error) {
    if (!validate_box(&box, error) ||
        !validate_chunk_count(box, KARST_MAX_EDIT_CHUNKS, "a patch", error) ||
        !world_prepare_copy(world, error))
        return false;
    dense_patch *values = create_dense_patch(world);
    buffer output = {.heap = world->memory.heap};
    bool ok = values || fail_memory(error);
    const karst_box chunks = box_to_chunks(box);
    double encoded_count = 0;
    for (int3 at = chunks.low; ok && at.z <= chunks.high.z; at = box_get_next_cell(chunks, at))
        ok = world_report_progress(world, encoded_count++ / box_get_volume(chunks), error) &&
             encode_chunk(world, box_intersect(box, get_chunk_bounds(at)), values, &output, error);
    destroy_dense_patch(values);
    return world_return_bytes(ok, &output, patch);
}

bool karst_change_encode(const karst_change *change, karst_direction direction, karst_bytes *patch,
                         karst_error *error) {
    karst_world *world = CONTAINER_OF(change->delta->set->editor, karst_world, editor);
    const dense_delta *delta = observers_read_delta(change->delta, error);
    buffer output = {.heap = world->memory.heap};
    return world_return_bytes(
        delta && frame_encode(&world->frame_codec, cell_to_chunk(change->box.low),
                              direction == KARST_INVERSE ? &delta->before : &delta->after, &output,
                              error),
        &output, patch);
}

// ---- Applying ----

typedef struct patch_source {
    frame_codec *codec;
    const patch_frame *next, *end; // in the order of the edits
    dense_patch *values;
    buffer entries;
} patch_source;

static int compare_frames(const void *first, const void *second) {
    const patch_frame *a = first, *b = second;
    const int order = chunk_compare(a->chunk, b->chunk);
    return order ? order : (a->body > b->body) - (a->body < b->body);
}

static bool write_frames(void *context, patch_builder *builder, karst_error *error) {
    patch_source *source = context;
    dense_patch_clear(source->values);
    for (; source->next < source->end && int3_equal(source->next->chunk, builder->chunk);
         source->next++)
        if (!frame_decode(source->codec, source->next, source->values, error) ||
            !change_check_metadata_size(builder->chunk, source->values->metadata.size, error))
            return false;
    buffer_clear(&source->entries);
    dense_patch_write(source->values, &source->entries);
    if (source->entries.failed)
        return fail_memory(error);
    patch_reader entries = patch_make_reader(source->entries.bytes, source->entries.size);
    for (patch_entry entry; patch_next_entry(&entries, &entry);)
        patch_builder_write_entry(builder, &entry);
    patch_builder_write_metadata(builder, source->values->masks[CHANNEL_BLOCK],
                                 patch_find_metadata(entries));
    return true;
}

static bool apply_frames(karst_world *world, buffer frames, karst_error *error) {
    patch_frame *items = BUFFER_ITEMS(patch_frame, frames);
    const size_t count = BUFFER_COUNT(patch_frame, frames);
    buffer edits = {.heap = frames.heap};
    if (count > 1)
        qsort(items, count, sizeof *items, compare_frames);
    for (size_t index = 0; index < count; index++)
        if (index == 0 || !int3_equal(items[index].chunk, items[index - 1].chunk))
            BUFFER_APPEND(edit, &edits,
                          (edit){.kind = EDIT_PATCH, .box = get_chunk_bounds(items[index].chunk)});
    patch_source source = {&world->frame_codec, items, count ? items + count : items,
                           create_dense_patch(world), .entries.heap = frames.heap};
    const change change = {BUFFER_ITEMS(edit, edits),
                           BUFFER_COUNT(edit, edits),
                           KARST_CAUSE_EDIT,
                           world->editor.context->accountant.counts_new_edits,
                           write_frames,
                           &source,
                           progress_make_range(world->progress),
                           .keeps_unsupported = true};
    const bool ok = ((source.values && !edits.failed) || fail_memory(error)) &&
                    editor_apply_change(&world->editor, &change, error);
    destroy_dense_patch(source.values);
    buffer_free(&source.entries);
    buffer_free(&edits);
    return ok;
}

bool karst_patch_apply(karst_world *world, karst_bytes patch, karst_error *error) {
    buffer frames = {.heap = world->memory.heap};
    const bool ok = frame_list(patch, &frames, error) && apply_frames(world, frames, error);
    buffer_free(&frames);
    return ok;
}

// ---- Listing ----

static void append_position(void *positions, int3 chunk) {
    buffer_append(positions, &chunk, sizeof chunk);
}

bool karst_list_edited_chunks(karst_world *world, karst_box box,
                              bool (*visit)(void *context, karst_box bounds), void *context,
                              karst_error *error) {
    enum { MAX_PROBED_COLUMNS = 1 << 16 }; // beyond it, loading the whole index is cheaper
    box = box_intersect(box_normalize(box), get_world_bounds());
    if (box_is_empty(box))
        return true;
    const karst_box chunks = box_to_chunks(box);
    const int3 extent = box_get_extent(chunks);
    chunk_index *index = &world->storage.stored_chunks;
    if (!chunk_cache_check_read(&world->cache, box, error) || !world_prepare_copy(world, error) ||
        !((double)extent.x * extent.z > MAX_PROBED_COLUMNS
              ? chunk_index_load_all(index, error)
              : chunk_index_load(index, chunks, error)))
        return false;
    buffer positions = {.heap = world->memory.heap};
    chunk_set_visit(&index->chunks, chunks, append_position, &positions);
    const bool ok = !positions.failed || fail_memory(error);
    FOR_BUFFER (const int3, position, positions)
        if (!ok || !visit(context, get_chunk_bounds(*position)))
            break;
    buffer_free(&positions);
    return ok;
}
