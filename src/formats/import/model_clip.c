#include "formats/import/model_clip.h"

#include "base/result.h"
#include "formats/colours.h"
#include "formats/foreign.h"
#include "formats/import/smoothing.h"

#include <stdlib.h>

// Each array is indexed by a cell's value in the model.
typedef struct resolved_palette {
    uint64_t counts[UINT16_MAX + 1];
    uint16_t blocks[UINT16_MAX + 1], water[UINT16_MAX + 1], materials[UINT16_MAX + 1];
    bool any_water;
} resolved_palette;

// Most rows of a brick are uniform, which a comparison with the row shifted by one detects.
static bool is_uniform_row(const uint16_t *row) {
    return memcmp(row, row + 1, (BRICK_SIZE - 1) * sizeof *row) == 0;
}

static bool count_cells(const sparse *cells, uint64_t *counts, progress_range progress,
                        karst_error *error) {
    for (size_t index = 0; index < sparse_get_brick_count(cells); index++) {
        if (!progress_update(progress, index, sparse_get_brick_count(cells), error))
            return false;
        const uint16_t *values = sparse_get_brick(cells, index)->values;
        for (const uint16_t *row = values; row < values + BRICK_CELLS; row += BRICK_SIZE) {
            if (is_uniform_row(row))
                counts[row[0]] += BRICK_SIZE;
            else
                for (int x = 0; x < BRICK_SIZE; x++)
                    counts[row[x]]++;
        }
    }
    return true;
}

// Falls back to `entry->name` if the metadata names a block from a pack that this world lacks.
static bool resolve_entry(const model *model, const model_entry *entry, translator *translator,
                          block_table *blocks, translated_cell *cell, karst_error *error) {
    karst_error cause = {.status = KARST_ERROR_ARGUMENT};
    if (entry->stored_name &&
        block_table_restore(blocks, entry->stored_name, &cell->block, &cause)) {
        const block_variant *kind = block_table_get_variant(blocks, cell->block);
        cell->water = variant_is_cube(kind) ? 0 : entry->water;
        if (cell->block == blocks->water)
            *cell = (translated_cell){KARST_AIR, entry->water ? entry->water : KARST_WATER_SOURCE};
        return true;
    }
    if (cause.status != KARST_ERROR_ARGUMENT)
        return fail(error, cause.status, "%s", cause.message);
    return model->naming == NAMING_COLOUR
               ? block_table_find(blocks, entry->name, &cell->block, error)
               : foreign_import(translator, blocks, model->naming, entry, cell, error);
}

static bool resolve_entries(const model *model, block_table *blocks, resolved_palette *palette,
                            karst_import_info *info, progress_range progress, karst_error *error) {
    translator translator = {.content = blocks->content};
    bool resolved = true;
    for (int value = 1; resolved && value <= model_count_entries(model); value++) {
        if (!palette->counts[value])
            continue;
        translated_cell cell = {0};
        resolved =
            progress_update(progress, (size_t)value - 1, (size_t)model_count_entries(model),
                            error) &&
            resolve_entry(model, model_get_entry(model, value), &translator, blocks, &cell, error);
        palette->blocks[value] = cell.block;
        palette->water[value] = cell.water;
        palette->any_water |= cell.water;
        info->cells += palette->counts[value];
        info->kinds++;
    }
    translator_close(&translator);
    return resolved;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const karst_foreign_block *)a)->name, ((const karst_foreign_block *)b)->name);
}

bool list_foreign_blocks(const block_table *blocks, const karst_block *ids,
                         const uint64_t *cell_counts, size_t id_count, karst_import_info *info,
                         karst_error *error) {
    karst_foreign_block *list = heap_allocate(blocks->content->heap, id_count * sizeof *list);
    if (!list)
        return fail_memory(error);
    size_t count = 0;
    for (size_t index = 0; index < id_count; index++) {
        const block_variant *kind = block_table_get_variant(blocks, ids[index]);
        if (variant_is_foreign(kind) && strcmp(kind->def->name, kind->info.base_name) != 0)
            list[count++] = (karst_foreign_block){kind->info.base_name, kind->info.stand_in,
                                                  cell_counts[index]};
    }
    qsort(list, count, sizeof *list, compare_names);
    info->foreign = list;
    for (size_t index = 0; index < count; index++) {
        if (info->foreign_count && compare_names(&list[info->foreign_count - 1], &list[index]) == 0)
            list[info->foreign_count - 1].cells += list[index].cells;
        else
            list[info->foreign_count++] = list[index];
    }
    return true;
}

// Writes to `output` each nonzero `table[value]` of `cells`.
static bool derive_channel(const sparse *cells, const uint16_t *table, sparse *output,
                           progress_range progress, karst_error *error) {
    for (size_t index = 0; index < sparse_get_brick_count(cells); index++) {
        if (!progress_update(progress, index, sparse_get_brick_count(cells), error))
            return false;
        const brick *from = sparse_get_brick(cells, index);
        brick *to = nullptr;
        for (int row = 0; row < BRICK_CELLS; row += BRICK_SIZE) {
            const uint16_t *values = from->values + row;
            if (!table[values[0]] && is_uniform_row(values))
                continue;
            for (int x = 0; x < BRICK_SIZE; x++) {
                if (!table[values[x]])
                    continue;
                to = to ? to : sparse_find_or_add(output, from->origin, error);
                if (!to)
                    return false;
                to->values[row + x] = table[values[x]];
            }
        }
    }
    return true;
}

static bool move_cells(model *model, const uint16_t *table, sparse *plane, progress_range progress,
                       karst_error *error) {
    *plane = model->cells;
    model->cells = sparse_make(model->heap);
    return sparse_translate(plane, table, progress, error);
}

static bool make_blocks(model *model, const block_table *blocks, const resolved_palette *palette,
                        karst_clip *clip, progress_range progress, karst_error *error) {
    clip_metadata_free(&clip->metadata);
    clip->metadata = model->cell_metadata;
    model->cell_metadata = clip_metadata_make(model->heap);
    return list_foreign_blocks(blocks, palette->blocks, palette->counts,
                               (size_t)model_count_entries(model) + 1, &clip->model, error) &&
           (!palette->any_water ||
            derive_channel(&model->cells, palette->water, &clip->channels[CHANNEL_WATER],
                           progress_slice(progress, 0, 0.5), error)) &&
           move_cells(model, palette->blocks, &clip->channels[CHANNEL_BLOCK],
                      progress_slice(progress, 0.5, 1), error);
}

static bool make_ground(model *model, const block_table *blocks, resolved_palette *palette,
                        karst_clip *clip, progress_range progress, karst_error *error) {
    material_colours choices;
    list_material_colours(&choices, blocks->content);
    for (int value = 1; value <= model_count_entries(model); value++) {
        if (!progress_update(progress, 0, 1, error))
            return false;
        karst_block block =
            get_visible_block(blocks, palette->blocks[value], palette->water[value]);
        if (block != KARST_AIR)
            palette->materials[value] = find_nearest_material(
                &choices,
                get_block_colour(blocks->content, block_table_get_variant(blocks, block)));
    }
    return smooth_ground(&model->cells, &clip->channels[CHANNEL_DENSITY],
                         progress_slice(progress, 0, 0.9), error) &&
           move_cells(model, palette->materials, &clip->channels[CHANNEL_MATERIAL],
                      progress_slice(progress, 0.9, 1), error);
}

// Moves the cells of void entries to `voids`, and leaves air in their place.
static bool extract_voids(model *model, sparse *voids, progress_range progress,
                          karst_error *error) {
    const size_t value_count = (size_t)model_count_entries(model) + 1;
    bool has_voids = false;
    FOR_BUFFER (const model_entry, entry, model->entries)
        has_voids |= entry->is_void;
    if (!has_voids)
        return true;
    uint16_t *is_void = heap_allocate_zeroed(model->heap, 2 * value_count, sizeof *is_void);
    if (!is_void)
        return fail_memory(error);
    uint16_t *remaining = is_void + value_count;
    for (int value = 1; value <= model_count_entries(model); value++) {
        is_void[value] = model_get_entry(model, value)->is_void;
        remaining[value] = is_void[value] ? 0 : (uint16_t)value;
    }
    const bool ok =
        derive_channel(&model->cells, is_void, voids, progress_slice(progress, 0, 0.5), error) &&
        sparse_translate(&model->cells, remaining, progress_slice(progress, 0.5, 1), error);
    heap_free(is_void);
    return ok;
}

bool model_convert_to_clip(model *model, block_table *blocks, bool as_ground, karst_clip *clip,
                           progress_range progress, karst_error *error) {
    karst_box bounds;
    if (!extract_voids(model, &clip->voids, progress_slice(progress, 0, 0.1), error) ||
        !sparse_find_bounds(&model->cells, progress_slice(progress, 0.1, 0.2), &bounds, error))
        return false;
    resolved_palette *palette = heap_allocate_zeroed(model->heap, 1, sizeof *palette);
    if (!palette)
        return fail_memory(error);
    clip->model.version = model->version;
    if (!box_is_empty(bounds)) {
        clip->box = bounds;
        clip->model.size = karst_clip_size(clip);
    }
    const progress_range rest = progress_slice(progress, 0.5, 1);
    bool ok =
        count_cells(&model->cells, palette->counts, progress_slice(progress, 0.2, 0.4), error) &&
        resolve_entries(model, blocks, palette, &clip->model, progress_slice(progress, 0.4, 0.5),
                        error) &&
        (as_ground ? make_ground(model, blocks, palette, clip, rest, error)
                   : make_blocks(model, blocks, palette, clip, rest, error));
    heap_free(palette);
    return ok;
}
