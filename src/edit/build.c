#include "edit/build.h"

#include "base/bits.h"
#include "base/result.h"
#include "base/simd.h"
#include "edit/carve.h"
#include "edit/edit.h"
#include "edit/placement.h"

// ---- Preparing ----

static bool matches_mask_block(const block_variant *variant, const block_variant *listed) {
    return variant == listed ||
           (variant_is_stateless(listed) && strcmp(variant->info.base_name, listed->text) == 0);
}

// Sets the replacements of the states of `listed` by the pattern's entry `block`.
static bool list_replacements(build *build, karst_block listed, karst_block block,
                              karst_block *replacements, karst_error *error) {
    const block_variant *old = block_table_get_variant(build->blocks, listed);
    const replacement_rule rule = {listed, variant_is_stateless(old) ? old->text : nullptr, block,
                                   true};
    karst_block *scratch = replacements + BLOCK_ID_END;
    const int count = build->blocks->count;
    if (!edit_list_replacements(build->blocks, rule, scratch, error))
        return false;
    for (int index = 0; index < count; index++) {
        const karst_block id = build->blocks->in_order[index];
        if (matches_mask_block(block_table_get_variant(build->blocks, id), old))
            replacements[id] = scratch[id];
    }
    return true;
}

static bool prepare_replacements(build *build, heap *heap, const karst_build_desc *desc,
                                 size_t entry, karst_error *error) {
    const karst_block block = desc->pattern.entries[entry].block;
    const block_variant *variant = block_table_get_variant(build->blocks, block);
    if (desc->mask.excludes_blocks || geometry_is_roof(&build->geometry) ||
        !variant_is_stateless(variant) || !def_get_shape(variant->def)->property_count)
        return true;
    karst_block *replacements = heap_allocate_zeroed(heap, 2 * BLOCK_ID_END, sizeof(karst_block));
    build->replacements[entry] = replacements;
    if (!replacements)
        return fail_memory(error);
    for (size_t index = 0; index < desc->mask.block_count; index++)
        if (!list_replacements(build, desc->mask.blocks[index], block, replacements, error))
            return false;
    return true;
}

static bool prepare_mask(build *build, heap *heap, const karst_build_desc *desc,
                         karst_error *error) {
    const karst_mask *mask = &desc->mask;
    if (!mask->block_count)
        return true;
    for (size_t entry = 0; entry < desc->pattern.entry_count; entry++)
        if (!prepare_replacements(build, heap, desc, entry, error))
            return false;
    build->is_selected = heap_allocate_zeroed(heap, BLOCK_ID_END, sizeof(bool));
    if (!build->is_selected)
        return fail_memory(error);
    for (int index = 0; index < build->blocks->count; index++) {
        const karst_block id = build->blocks->in_order[index];
        bool matches = false;
        for (size_t listed = 0; listed < mask->block_count; listed++)
            matches |=
                matches_mask_block(block_table_get_variant(build->blocks, id),
                                   block_table_get_variant(build->blocks, mask->blocks[listed]));
        build->is_selected[id] = matches != mask->excludes_blocks;
    }
    return true;
}

static bool check_single_cell(const block_variant *variant, karst_error *error) {
    return variant->info.cell_count <= 1 ||
           fail(error, KARST_ERROR_ARGUMENT,
                "'%s' spans several cells, so a shape cannot be made of it",
                variant->info.base_name);
}

static bool has_arms(const block_variant *variant) {
    const karst_case_desc *base = &def_get_shape(variant->def)->base;
    for (size_t index = 0; index < base->box_count; index++)
        if (base->boxes[index].arm)
            return true;
    return false;
}

bool build_prepare(build *build, block_table *blocks, heap *heap, const karst_build_desc *desc,
                   karst_error *error) {
    const karst_mask *mask = &desc->mask;
    *build = (struct build){
        .blocks = blocks,
        .carves = desc->carve && !mask->cells && (!mask->block_count || mask->excludes_blocks),
        .mask_cells = mask->cells,
        .planned = hash_table_make_map(heap, sizeof(int3), sizeof(karst_block))};
    if (!geometry_prepare(&build->geometry, desc, error) ||
        !sampler_prepare(&build->sampler, &desc->pattern, &build->geometry, error) ||
        !validate_build_field("mask.cells", (int)mask->cells, KARST_MASK_SURFACE, error) ||
        !check_single_cell(block_table_get_variant(blocks, desc->roof.gable), error))
        return false;
    for (size_t entry = 0; entry < desc->pattern.entry_count; entry++) {
        const karst_block block = desc->pattern.entries[entry].block;
        const block_variant *variant = block_table_get_variant(blocks, block);
        build->geometry.avoids_diagonals |= has_arms(variant);
        if (!check_single_cell(variant, error) ||
            !pieces_find_blocks(&build->pieces[entry], blocks, block, &build->geometry, error))
            return false;
    }
    return prepare_mask(build, heap, desc, error);
}

void build_free(build *build) {
    heap_free(build->is_selected);
    for (size_t entry = 0; entry < KARST_MAX_PATTERN_ENTRIES; entry++)
        heap_free(build->replacements[entry]);
    hash_table_free(&build->planned);
}

// ---- One cell ----

karst_contents build_read_contents(const build *build, chunk_reader reader, int3 cell) {
    const chunk_cells *cells = reader.find_cells(reader.context, cell_to_chunk(cell));
    const int index = get_cell_index(cell);
    return make_cell_contents(build->blocks, cells_get_block(cells, index),
                              cells_get_density(cells, index), 0, cells_get_water(cells, index));
}

static bool is_exposed(const build *build, chunk_reader reader, int3 cell) {
    for (karst_face face = 0; face < KARST_FACE_COUNT; face++) {
        const karst_contents beside =
            build_read_contents(build, reader, int3_add(cell, get_face_normal(face)));
        if (!beside.buried &&
            !variant_is_cube(block_table_get_variant(build->blocks, beside.block)))
            return true;
    }
    return false;
}

static bool is_selected(const build *build, chunk_reader reader, int3 cell, karst_contents old) {
    if (build->is_selected && !build->is_selected[old.block])
        return false;
    if (build->mask_cells == KARST_MASK_ALL)
        return true;
    const bool is_vacant = variant_is_vacant(block_table_get_variant(build->blocks, old.block));
    if (build->mask_cells == KARST_MASK_AIR)
        return is_vacant && !old.buried;
    return !is_vacant &&
           (build->mask_cells == KARST_MASK_BLOCKS || is_exposed(build, reader, cell));
}

static bool is_slope(build_piece piece) { return piece >= PIECE_SLOPE && piece < PIECE_HIP; }

static bool depends_on_old_cell(const build *build, build_piece piece) {
    return build->mask_cells || build->is_selected || is_slope(piece);
}

bool build_choose_block(const build *build, chunk_reader reader, int3 cell, build_piece piece,
                        karst_block *block) {
    const int entry = sampler_choose_entry(&build->sampler, cell);
    const karst_block *by_piece = build->pieces[entry].by_piece;
    *block = by_piece[piece];
    if (!depends_on_old_cell(build, piece))
        return true;
    const karst_contents old = build_read_contents(build, reader, cell);
    if (build->replacements[entry])
        *block = build->replacements[entry][old.block];
    else if (is_slope(piece) && old.block != KARST_AIR)
        *block = by_piece[pieces_merge_slopes(build->blocks, piece, *block, old.block)];
    return is_selected(build, reader, cell, old);
}

int build_find_piece(const build *build, int3 cell) {
    const build_row row = geometry_get_row(&build->geometry, cell.y, cell.z);
    return build_row_find_piece(&row, cell.x);
}

// ---- Writing a chunk ----

karst_box build_get_edit_box(const build *build) {
    karst_box box = build->geometry.bounds;
    FOR_BUFFER (int3, cell, build->planned.keys)
        box = box_union(box, (karst_box){*cell, *cell});
    return box;
}

bool build_touches(const build *build, int3 chunk) {
    FOR_BUFFER (int3, cell, build->planned.keys)
        if (int3_equal(cell_to_chunk(*cell), chunk))
            return true;
    const karst_box part = box_intersect(get_chunk_bounds(chunk), build->geometry.bounds);
    FOR_ROWS (y, z, part) {
        const build_row row = geometry_get_row(&build->geometry, y, z);
        FOR_ROW_SPANS (span, row)
            if (span->low <= part.high.x && span->high >= part.low.x &&
                (build->carves || span->piece != PIECE_INTERIOR))
                return true;
    }
    return false;
}

bool build_reads_neighbours(const build *build) {
    return build->carves || build->mask_cells == KARST_MASK_SURFACE;
}

static const chunk_cells *find_builder_cells(void *builder, int3 chunk) {
    return patch_builder_find_cells(builder, get_chunk_origin(chunk));
}

static void write_cells(patch_builder *builder, int row, uint32_t cells, const row_values blocks) {
    while (cells) {
        const karst_block block = blocks[__builtin_ctz(cells)];
        const uint32_t matching = cells & compare_row_in_range(blocks, block, block + 1);
        patch_builder_write_block(builder, row, matching, block);
        cells &= ~matching;
    }
}

static void remove_plants(patch_builder *builder, int row, uint32_t cells) {
    if (!cells || channel_is_filled_with(&patch_builder_get_cells(builder)->channels[CHANNEL_BLOCK],
                                         KARST_AIR))
        return;
    row_values old;
    cells_read_row(patch_builder_get_cells(builder), CHANNEL_BLOCK, row, old);
    uint32_t plants = 0;
    FOR_BITS (x, cells & compare_row_in_range(old, FIRST_TRANSPARENT_ID, FIRST_OPAQUE_ID))
        plants |= (uint32_t)block_table_get_variant(builder->blocks, old[x])->info.is_replaceable
                  << x;
    patch_builder_write_value(builder, CHANNEL_BLOCK, row, plants, KARST_AIR);
}

// `written` is the mask of the row's cells that already have their block.
static void write_row(const build *build, patch_builder *builder, karst_box part, int y, int z,
                      uint32_t written) {
    const build_row row = geometry_get_row(&build->geometry, y, z);
    const chunk_reader reader = {find_builder_cells, .context = builder};
    const int row_index = get_row_index(y, z);
    row_values blocks = {};
    uint32_t chosen = 0;
    FOR_ROW_SPANS (span, row) {
        const int low = max_int(span->low, part.low.x), high = min_int(span->high, part.high.x);
        const uint32_t cells = low <= high ? make_row_mask(low, high) & ~written : 0;
        if (span->piece == PIECE_INTERIOR)
            remove_plants(builder, row_index, build->carves ? cells : 0);
        else if (build->sampler.entry_count == 1 && !depends_on_old_cell(build, span->piece))
            patch_builder_write_block(builder, row_index, cells,
                                      build->pieces->by_piece[span->piece]);
        else
            FOR_BITS (x, cells)
                chosen |= (uint32_t)build_choose_block(build, reader,
                                                       (int3){(low & ~CHUNK_MASK) + x, y, z},
                                                       span->piece, &blocks[x])
                          << x;
    }
    write_cells(builder, row_index, chosen, blocks);
}

static void write_planned(const build *build, patch_builder *builder, karst_box part,
                          cell_bitmap written) {
    for (uint32_t index = 0; index < build->planned.count; index++) {
        const int3 cell = BUFFER_ITEMS(int3, build->planned.keys)[index];
        if (!box_contains(part, cell))
            continue;
        patch_builder_write_block(builder, get_row_index(cell.y, cell.z),
                                  make_row_mask(cell.x, cell.x),
                                  *(karst_block *)hash_table_get_value(&build->planned, index));
        cell_bitmap_add(written, get_cell_index(cell));
    }
}

typedef struct row_cache {
    int y, z;
    build_row row;
} row_cache;

typedef struct carve_context {
    const build *build;
    chunk_reader reader;
    row_cache *cache;
} carve_context;

static carve_role get_carve_role(const void *context, int3 cell) {
    const carve_context *carve = context;
    row_cache *cache = carve->cache;
    if (cache->y != cell.y || cache->z != cell.z)
        *cache =
            (row_cache){cell.y, cell.z, geometry_get_row(&carve->build->geometry, cell.y, cell.z)};
    const int piece = build_row_find_piece(&cache->row, cell.x);
    if (piece < 0 || piece == PIECE_INTERIOR)
        return piece < 0 ? CARVE_OUTSIDE : CARVE_INTERIOR;
    karst_block block;
    if (!build_choose_block(carve->build, carve->reader, cell, (build_piece)piece, &block))
        block = build_read_contents(carve->build, carve->reader, cell).block;
    return carve_get_block_role(block);
}

void build_write(const build *build, patch_builder *builder, karst_box part) {
    cell_bitmap written = {};
    write_planned(build, builder, part, written);
    FOR_ROWS (y, z, part)
        write_row(build, builder, part, y, z, written[get_row_index(y, z)]);
    if (!build->carves)
        return;
    row_cache cache = {.y = INT32_MIN};
    const carve_context context = {build, {find_builder_cells, .context = builder}, &cache};
    carve_write((carve_structure){get_carve_role, &context}, builder, part);
}
