// The public calls that look up a world's blocks, materials, tiles and sounds.
#include "host/arrays.h"
#include "world/world.h"

bool karst_block_find(karst_world *world, const char *name, karst_block *block,
                      karst_error *error) {
    return RETRY_WITH_FREED_IDS(world,
                                block_table_find(world->definition.blocks, name, block, error));
}

const karst_block_info *karst_block_describe(const karst_world *world, karst_block block) {
    const block_variant *variant = block_table_get_variant(world->definition.blocks, block);
    return variant ? &variant->info : nullptr;
}

const char *karst_block_get_state(const karst_world *world, karst_block block, const char *key) {
    const block_variant *variant = block_table_get_variant(world->definition.blocks, block);
    if (!variant)
        return nullptr;
    if (strcmp(key, "tint") == 0)
        return variant->state.tinted ? variant->tint_text : nullptr;
    const char *value = state_get_value(def_get_shape(variant->def), variant->state, key);
    const bool is_unset = !value[0] || (strcmp(key, "facing") == 0 && strcmp(value, "none") == 0);
    return is_unset ? nullptr : value;
}

bool karst_block_set_state(karst_world *world, karst_block block, const char *key,
                           const char *value, karst_block *changed, karst_error *error) {
    const block_variant *variant = block_table_get_variant(world->definition.blocks, block);
    if (!variant)
        return fail(error, KARST_ERROR_ARGUMENT, "the world has no block %d", block);
    if (!variant->def)
        return fail(error, KARST_ERROR_ARGUMENT, "block '%s' has no state '%s'", variant->text,
                    key);
    block_state state = variant->state;
    karst_block found;
    if (!block_state_set(variant->def, &state, key, value, error) ||
        !RETRY_WITH_FREED_IDS(world, block_table_intern_state(world->definition.blocks,
                                                              variant->def, state, &found, error)))
        return false;
    *changed = found;
    return true;
}

size_t karst_block_count(const karst_world *world) {
    return (size_t)world->definition.blocks->count;
}

karst_block karst_block_at(const karst_world *world, size_t index) {
    block_table *blocks = world->definition.blocks;
    const karst_block block =
        index < karst_block_count(world) ? blocks->in_order[index] : KARST_AIR;
    blocks->id_flags[block] |= ID_EXPOSED;
    return block;
}

bool karst_block_reclaim(karst_world *world, size_t *freed_count, karst_error *error) {
    return reclaimer_free_unused(&world->reclaimer, world->progress, freed_count, error);
}

void karst_block_pin(karst_world *world, karst_block block) {
    world->definition.blocks->id_flags[block] |= ID_PINNED;
}

uint32_t karst_block_get_generation(const karst_world *world) {
    return world->definition.blocks->generation;
}

bool karst_material_find(const karst_world *world, const char *name, karst_material *material,
                         karst_error *error) {
    int index = content_find_material(&world->definition.content, name);
    if (index < 0)
        return fail(error, KARST_ERROR_ARGUMENT, "unknown material '%s'", name);
    *material = (karst_material)index;
    return true;
}

const karst_material_info *karst_material_describe(const karst_world *world,
                                                   karst_material material) {
    return material < karst_material_count(world) ? &world->definition.materials[material]
                                                  : nullptr;
}

size_t karst_material_count(const karst_world *world) {
    return (size_t)world->definition.content.material_count;
}

size_t karst_tile_count(const karst_world *world) {
    return (size_t)world->definition.content.tile_count;
}

karst_tile karst_tile_at(const karst_world *world, size_t index) {
    if (index >= karst_tile_count(world))
        return (karst_tile){0};
    return (karst_tile){world->definition.content.tiles[index].size,
                        world->definition.content.tiles[index].pixels};
}

const void *karst_sound_find(const karst_world *world, const char *name, size_t *size) {
    const blob *sound = content_find_sound(&world->definition.content, name);
    *size = sound ? sound->size : 0;
    return sound ? sound->bytes : nullptr;
}

bool karst_mesh_unpack(const karst_world *world, const karst_mesh *mesh, karst_arrays **arrays,
                       karst_error *error) {
    array_builder builder = arrays_begin(world->definition.blocks, nullptr);
    arrays_add(&builder, mesh, (int3){0});
    return arrays_end(&builder, arrays, error);
}

karst_mesh karst_block_mesh(karst_world *world, karst_block block) {
    neighbourhood around;
    for (int index = 0; index < NEIGHBOURHOOD_CHUNKS; index++)
        around.chunks[index] = cells_make_air();
    chunk_cells *cells = &around.chunks[NEIGHBOURHOOD_CENTRE];
    bool is_water = block == world->definition.blocks->water;
    void *buffer =
        cells_make_writable(cells, is_water ? CHANNEL_WATER : CHANNEL_BLOCK, world->memory.pool);
    if (buffer && is_water)
        *(uint8_t *)buffer = KARST_WATER_SOURCE;
    else if (buffer && block_table_get_variant(world->definition.blocks, block))
        *(karst_block *)buffer = block;

    karst_mesh mesh = {0};
    thread_context *scratch = world->workers.contexts;
    light_fill(&scratch->light, KARST_MAX_LIGHT);
    mesher_set_instanced(scratch->mesher, false);
    if (cells_derive(cells, world->memory.pool, world->definition.simd))
        mesh = mesher_run(scratch->mesher, &around, &scratch->light, world->definition.blocks);
    cells_release(cells);
    return mesh;
}
