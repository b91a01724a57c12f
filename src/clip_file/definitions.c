#include "clip_file/definitions.h"

#include "base/coords.h"
#include "base/result.h"
#include "formats/colours.h"
#include "grid/appearance.h"
#include "pack/pack.h"
#include "pack/shape_codec.h"
#include "pack/shape_schema.h"

#include <stdarg.h>
#include <stdio.h>

static const karst_shape_desc *get_custom_shape(const block_def *def) {
    return def_get_preset(def) == KARST_SHAPE_CUSTOM ? def->shape_desc : nullptr;
}

// ---- Extracting ----

// `pack` borrows the pixels and shapes of `source`.
typedef struct extraction {
    const content *source;
    content pack;
    uint16_t tile_numbers[MAX_TILES]; // by index in `source`: the index in `pack` plus one
    tile_def tiles[MAX_TILES];
    material_def materials[MAX_MATERIALS];
    block_def *blocks[MAX_BLOCK_DEFS];
} extraction;

static uint16_t extract_tile(extraction *extraction, int tile) {
    if (!extraction->tile_numbers[tile]) {
        extraction->tiles[extraction->pack.tile_count++] = extraction->source->tiles[tile];
        extraction->tile_numbers[tile] = (uint16_t)extraction->pack.tile_count;
    }
    return extraction->tile_numbers[tile] - 1;
}

static void extract_named_tile(void *context, const char **name) {
    extraction *extraction = context;
    const int tile = content_find_tile(extraction->source, *name);
    if (tile >= 0)
        extract_tile(extraction, tile);
}

static void extract_block(extraction *extraction, block_def *def) {
    for (int face = 0; face < KARST_FACE_COUNT; face++)
        def->tiles[face] = extract_tile(extraction, def->tiles[face]);
    if (get_custom_shape(def))
        shape_visit_tiles(def->shape_desc, extract_named_tile, extraction);
    extraction->blocks[extraction->pack.block_count++] = def;
}

static void extract_material(extraction *extraction, material_def def) {
    def.top_tile = extract_tile(extraction, def.top_tile);
    def.side_tile = extract_tile(extraction, def.side_tile);
    extraction->materials[extraction->pack.material_count++] = def;
}

bool definitions_extract(const block_table *table, const karst_block *blocks, size_t block_count,
                         const uint16_t *materials, size_t material_count, blob *stored,
                         karst_error *error) {
    heap *heap = table->content->heap;
    hash_table defs = hash_table_make_map(heap, HASH_STRING_KEYS, sizeof(block_def));
    extraction *extraction = heap_allocate_zeroed(heap, 1, sizeof *extraction);
    bool ok = extraction;
    for (size_t index = 0; ok && index < block_count; index++) {
        const block_def *def = block_table_get_variant(table, blocks[index])->def;
        ok = !def || hash_table_put(&defs, def->name, def);
    }
    if (ok) {
        extraction->source = table->content;
        extraction->pack = (content){.heap = heap,
                                     .blocks = extraction->blocks,
                                     .materials = extraction->materials,
                                     .tiles = extraction->tiles};
        FOR_BUFFER (block_def, def, defs.values)
            extract_block(extraction, def);
        for (size_t index = 0; index < material_count; index++)
            extract_material(extraction, table->content->materials[materials[index]]);
    }
    ok = ok ? pack_serialise(&extraction->pack, stored, error) : fail_memory(error);
    hash_table_free(&defs);
    heap_free(extraction);
    return ok;
}

// ---- Adding ----

[[gnu::format(printf, 2, 3)]] static void add_note(buffer *notes, const char *format, ...) {
    char line[4 * NAME_SIZE];
    va_list values;
    va_start(values, format);
    vsnprintf(line, sizeof line, format, values);
    va_end(values);
    buffer_append(notes, line, strlen(line) + 1);
}

typedef struct tile_filter {
    const content *target;
    bool has_removed;
} tile_filter;

// A face without a name has the block's own tile. "@top" and the like name one of those.
static void remove_missing_tile(void *context, const char **name) {
    tile_filter *filter = context;
    if ((*name)[0] == '@' || content_find_tile(filter->target, *name) >= 0)
        return;
    *name = nullptr;
    filter->has_removed = true;
}

// Sets `converted` to `def` with the tiles of `target`. An open world cannot gain tiles, so if it
// lacks any, the block gets their mean colour instead, and this returns false.
static bool convert_block(const content *source, const block_def *def, const content *target,
                          block_def *converted) {
    *converted = *def;
    converted->overridable = converted->is_homonym = false;
    tile_filter filter = {.target = target};
    if (get_custom_shape(def))
        shape_visit_tiles(def->shape_desc, remove_missing_tile, &filter);
    else
        def_set_preset(converted, target, def_get_preset(def));
    bool has_tiles = true;
    for (int face = 0; face < KARST_FACE_COUNT; face++) {
        const int tile = content_find_tile(target, source->tiles[def->tiles[face]].name);
        converted->tiles[face] = (uint16_t)tile;
        has_tiles &= tile >= 0;
    }
    if (!has_tiles) {
        memcpy(converted->tiles, content_find_block(target, COLOUR_BLOCK)->tiles,
               sizeof converted->tiles);
        converted->tint = colour_apply_tint(
            tile_compute_appearance(&source->tiles[def->tiles[KARST_FACE_NORTH]]).colour,
            def->tint);
    }
    return has_tiles && !filter.has_removed;
}

static bool has_voxels(const block_def *def) {
    return get_custom_shape(def) && def->shape_desc->base.voxel_count;
}

// Blocks are identified by name, so a pack may restyle them. Props are named after their files,
// which is no evidence that two are the same, so their models must be equal too.
static bool is_same_block(const block_def *def, const block_def *existing, heap *heap) {
    if (strcmp(def->category, "props") != 0 && strcmp(existing->category, "props") != 0)
        return true;
    if (!has_voxels(def) || !has_voxels(existing))
        return !has_voxels(def) && !has_voxels(existing);
    buffer first = {.heap = heap}, second = first;
    shape_encode(&first, def->shape_desc);
    shape_encode(&second, existing->shape_desc);
    const bool is_equal = !first.failed && !second.failed && first.size == second.size &&
                          memcmp(first.bytes, second.bytes, first.size) == 0;
    buffer_free(&first);
    buffer_free(&second);
    return is_equal;
}

// Renames `def` to NAME_2, NAME_3 and so on while a different block has its name. Returns whether
// `target` already has it.
static bool find_block(block_def *def, const content *target) {
    char stem[NAME_SIZE];
    memcpy(stem, def->name, sizeof stem);
    const block_def *existing;
    for (int suffix = 2; (existing = content_find_block(target, def->name)) &&
                         !is_same_block(def, existing, target->heap);
         suffix++)
        snprintf(def->name, sizeof def->name, "%.48s_%d", stem, suffix);
    return existing;
}

static bool add_block(const content *source, const block_def *original,
                      const definition_target *target, char name[NAME_SIZE], karst_error *error) {
    block_def def;
    const bool is_exact = convert_block(source, original, target->blocks->content, &def);
    const bool exists = find_block(&def, target->blocks->content);
    memcpy(name, def.name, NAME_SIZE);
    if (!exists && !target->define(target->context, &def, error))
        return false;
    if (strcmp(name, original->name) != 0)
        add_note(target->notes, "block '%s' is called '%s' here, because its name is taken",
                 original->name, name);
    else if (!exists && is_exact)
        add_note(target->notes, "block '%s' was added to this world", name);
    if (!exists && !is_exact)
        add_note(target->notes,
                 "block '%s' was added in a plain colour, because this world lacks its pack", name);
    return true;
}

bool definitions_add_blocks(content *source, const definition_target *target,
                            char (*names)[NAME_SIZE], karst_error *error) {
    for (int index = 0; index < source->block_count; index++)
        if (!add_block(source, source->blocks[index], target, names[index], error))
            return false;
    return true;
}

bool definitions_restore_variant(const content *source, char (*names)[NAME_SIZE],
                                 block_table *blocks, const char *stored, karst_block *block,
                                 karst_error *error) {
    char base[NAME_SIZE], renamed[BLOCK_TEXT_SIZE + LONG_NAME_SIZE + 2 * NAME_SIZE];
    const size_t base_length = strcspn(stored, "[\t");
    snprintf(base, sizeof base, "%.*s", (int)base_length, stored);
    const uint32_t index = hash_table_find(&source->block_names, base);
    // After a tab comes a foreign name, or the same block with foreign states.
    const char *tab = strchr(stored, '\t');
    const bool repeats_base =
        tab && strncmp(tab + 1, stored, base_length) == 0 && tab[1 + base_length] == '[';
    if (index != HASH_NOT_FOUND && repeats_base)
        snprintf(renamed, sizeof renamed, "%s%.*s\t%s%s", names[index],
                 (int)((size_t)(tab - stored) - base_length), stored + base_length, names[index],
                 tab + 1 + base_length);
    else if (index != HASH_NOT_FOUND)
        snprintf(renamed, sizeof renamed, "%s%s", names[index], stored + base_length);
    return block_table_restore(blocks, index == HASH_NOT_FOUND ? stored : renamed, block, error);
}

karst_material definitions_find_material(const content *source, karst_material material,
                                         const definition_target *target) {
    const content *content = target->blocks->content;
    const char *name = source->materials[material].name;
    const int index = content_find_material(content, name);
    if (index >= 0)
        return (karst_material)index;
    material_colours choices;
    list_material_colours(&choices, content);
    const karst_material nearest =
        find_nearest_material(&choices, get_material_colour(source, material));
    add_note(target->notes, "material '%s' became '%s', because this world lacks its pack", name,
             content->materials[nearest].name);
    return nearest;
}
