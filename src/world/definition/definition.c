#include "world/definition/definition.h"

#include "pack/pack.h"
#include "shared/world_location.h"
#include "world/definition/host_terrain.h"

#include <string.h>

#define DEFAULT_TERRAIN "mixed"

// Applies the built-in pack and the given ones over the content that the world already has. Sets
// `pack`, unless it is null, to the result.
static bool add_packs(world_definition *definition, const karst_world_desc *desc, blob *pack,
                      karst_error *error) {
    content *content = &definition->content;
    if (!pack_add_built_in(content, error))
        return false;
    for (size_t index = 0; index < definition->pack_count; index++)
        if (!pack_add_source(content, definition->packs[index], desc->progress, error))
            return false;
    if (desc->pack && !pack_add_directory(content, desc->pack, desc->progress, error))
        return false;
    for (int index = 0; index < content->material_count; index++) {
        const material_def *def = &content->materials[index];
        definition->materials[index] =
            (karst_material_info){def->name, def->top_tile, def->side_tile, def->tint, def->sounds};
    }
    return block_table_create(&definition->blocks, content, error) &&
           (!pack || pack_serialise(content, pack, error));
}

static void initialize_definition(world_definition *definition, const world_memory *memory) {
    definition->simd = simd_detect();
    definition->content.heap = memory->heap;
}

static bool bind_host_terrain(world_definition *definition, const karst_world_desc *desc,
                              karst_error *error) {
    return host_terrain_bind(&definition->host_terrain, recipe_get_name(definition->recipe), desc,
                             error);
}

static bool prefix_error(const char *source, karst_error *error) {
    error_prefix(error, source);
    return false;
}

// Loads `metadata`, which errors attribute to `source`. `pack` is as for add_packs.
static bool load_metadata(world_definition *definition, world_metadata metadata, const char *source,
                          const karst_world_desc *desc, blob *pack, karst_error *error) {
    definition->seed = metadata.seed;
    return (pack_add_stored(&definition->content, metadata.pack, error) ||
            prefix_error(source, error)) &&
           add_packs(definition, desc, pack, error) &&
           (recipe_open(&definition->recipe, metadata.recipe, metadata.seed, definition->blocks,
                        error) ||
            prefix_error(source, error)) &&
           bind_host_terrain(definition, desc, error);
}

static bool create_from_bytes(world_definition *definition, const world_memory *memory,
                              world_storage *storage, const karst_world_desc *desc,
                              karst_error *error) {
    buffer decoded = {.heap = memory->heap};
    world_metadata metadata;
    blob pack = {};
    const bool ok = definition_decode(desc->definition, &decoded, &metadata, error) &&
                    load_metadata(definition, metadata, "the definition", desc, &pack, error) &&
                    storage_create(storage, memory, desc,
                                   (world_metadata){metadata.seed, pack, metadata.recipe}, error);
    heap_free(pack.bytes);
    buffer_free(&decoded);
    return ok;
}

bool definition_create(world_definition *definition, const world_memory *memory,
                       world_storage *storage, const karst_world_desc *desc, karst_error *error) {
    initialize_definition(definition, memory);
    if (desc->definition.data)
        return create_from_bytes(definition, memory, storage, desc, error);
    definition->seed = desc->seed;
    blob pack = {0}, recipe = {0};
    const char *terrain = desc->terrain ? desc->terrain : DEFAULT_TERRAIN;
    bool created =
        add_packs(definition, desc, &pack, error) &&
        (desc->generator.fill
             ? host_terrain_compile_recipe(&definition->content, desc->generator, &recipe, error)
             : pack_compile_recipe(&definition->content, terrain, desc->seed, desc->progress,
                                   &recipe, error)) &&
        recipe_open(&definition->recipe, recipe, definition->seed, definition->blocks, error) &&
        bind_host_terrain(definition, desc, error) &&
        storage_create(storage, memory, desc, (world_metadata){definition->seed, pack, recipe},
                       error);
    heap_free(pack.bytes);
    heap_free(recipe.bytes);
    return created;
}

static bool are_blobs_equal(blob a, blob b) {
    return a.size == b.size && (!a.size || memcmp(a.bytes, b.bytes, a.size) == 0);
}

// Patches of one world would silently corrupt a world with other terrain.
static bool check_same_terrain(world_metadata stored, const world_memory *memory,
                               const karst_world_desc *desc, karst_error *error) {
    buffer decoded = {.heap = memory->heap};
    world_metadata expected;
    const bool ok =
        definition_decode(desc->definition, &decoded, &expected, error) &&
        ((expected.seed == stored.seed && are_blobs_equal(expected.recipe, stored.recipe)) ||
         fail(error, KARST_ERROR_ARGUMENT, "%s: its seed or recipe differs from the definition's",
              location_describe(desc->path).text));
    buffer_free(&decoded);
    return ok;
}

bool definition_open(world_definition *definition, const world_memory *memory,
                     const world_storage *storage, const karst_world_desc *desc,
                     karst_error *error) {
    initialize_definition(definition, memory);
    store *store = storage->store;
    buffer stored_pack = {.heap = memory->heap}, recipe = stored_pack;
    int64_t seed = 0;
    bool ok = store_read_fixed(store, SEED_KEY, &seed, sizeof seed, nullptr, error) &&
              store_read(store, PACK_KEY, &stored_pack, nullptr, error) &&
              store_read(store, RECIPE_KEY, &recipe, nullptr, error);
    const world_metadata stored = {
        seed, {stored_pack.bytes, stored_pack.size}, {recipe.bytes, recipe.size}};
    const bool may_change =
        !store_is_read_only(store) &&
        (desc->pack || definition->pack_count > 0 || !pack_is_snapshot(stored.pack));
    blob pack = {};
    ok = ok && (!desc->definition.data || check_same_terrain(stored, memory, desc, error)) &&
         load_metadata(definition, stored, store_path(store), desc, may_change ? &pack : nullptr,
                       error);
    if (ok && may_change && !are_blobs_equal(pack, stored.pack))
        definition->new_pack = pack;
    else
        heap_free(pack.bytes);
    buffer_free(&stored_pack);
    buffer_free(&recipe);
    return ok;
}

bool definition_export(const world_definition *definition, const world_storage *storage,
                       bool is_compact, buffer *output, karst_error *error) {
    buffer recipe = {.heap = output->heap};
    blob pack = {};
    const bool ok =
        store_read(storage->store, RECIPE_KEY, &recipe, nullptr, error) &&
        pack_serialise(&definition->content, &pack, error) &&
        definition_encode((world_metadata){definition->seed, pack, {recipe.bytes, recipe.size}},
                          is_compact, output, error);
    heap_free(pack.bytes);
    buffer_free(&recipe);
    return ok;
}

bool definition_finalize(world_definition *definition, world_storage *storage, bool immediately,
                         karst_error *error) {
    definition->blocks->reserves_ids = true;
    if (!definition->new_pack.bytes)
        return true;
    const bool ok = storage_require_feature(storage, FEATURE_BLOCK_SHAPES, error) &&
                    records_defer(&storage->records, PACK_KEY, definition->new_pack, error) &&
                    (!immediately || writer_flush_deferred(storage->writer, error));
    heap_free(definition->new_pack.bytes);
    definition->new_pack = (blob){};
    return ok;
}

static bool save_pack(const content *content, world_storage *storage, karst_error *error) {
    blob pack = {};
    record *record;
    const bool ok = pack_serialise(content, &pack, error) &&
                    records_load(&storage->records, PACK_KEY, &record, error) &&
                    storage_require_feature(storage, FEATURE_BLOCK_SHAPES, error) &&
                    record_assign(&storage->records, record, pack.bytes, pack.size, error);
    heap_free(pack.bytes);
    return ok;
}

// Saves the block `name`, which was added after `mark`, or else rolls it back.
static bool commit_block(world_definition *definition, world_storage *storage, content_mark mark,
                         const char *name, karst_block *block, karst_error *error) {
    content *content = &definition->content;
    // The variant comes last, because it cannot be removed.
    if ((!block_table_has_base_name(definition->blocks, name) ||
         fail(error, KARST_ERROR_ARGUMENT, "block '%s': the world has a foreign block of that name",
              name)) &&
        (!item_catalogue_find(&content->items, name) ||
         fail(error, KARST_ERROR_ARGUMENT, "block '%s': the world has an item of that name",
              name)) &&
        save_pack(content, storage, error) &&
        block_table_find(definition->blocks, name, block, error))
        return true;
    content_roll_back(content, mark);
    save_pack(content, storage, nullptr); // if this fails, the store keeps an unused definition
    return false;
}

bool definition_add_block(world_definition *definition, world_storage *storage,
                          const karst_block_definition *added, karst_block *block,
                          karst_error *error) {
    content *content = &definition->content;
    const content_mark mark = content_make_mark(content);
    if (!pack_add_host_block(content, added, error))
        return false;
    return content->block_count == mark.block_count
               ? block_table_find(definition->blocks, added->name, block, error)
               : commit_block(definition, storage, mark, added->name, block, error);
}

bool definition_copy_block(world_definition *definition, world_storage *storage,
                           const block_def *added, karst_error *error) {
    const content_mark mark = content_make_mark(&definition->content);
    return pack_add_block_copy(&definition->content, *added, error) &&
           commit_block(definition, storage, mark, added->name, &(karst_block){}, error);
}

bool definition_add_encoded_block(world_definition *definition, world_storage *storage,
                                  karst_bytes encoded, karst_error *error) {
    content *content = &definition->content;
    const content_mark mark = content_make_mark(content);
    return pack_add_encoded_block(content, encoded, error) &&
           (content->block_count == mark.block_count ||
            commit_block(definition, storage, mark, content->blocks[mark.block_count]->name,
                         &(karst_block){}, error));
}

void definition_close(world_definition *definition) {
    heap_free(definition->new_pack.bytes);
    recipe_close(definition->recipe);
    block_table_destroy(definition->blocks);
    pack_free(&definition->content);
}
