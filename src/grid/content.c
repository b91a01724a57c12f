#include "grid/content.h"

#include "base/result.h"
#include "karst.h"

#include <stdlib.h>
#include <string.h>

// Comparing the first byte inline avoids most calls to strcmp.
static bool are_names_equal(const char *a, const char *b) {
    return a[0] == b[0] && strcmp(a, b) == 0;
}

// Every entry type starts with its name, so one search serves them all.
static int find_entry(const void *entries, int count, size_t entry_size, const char *name) {
    for (int index = 0; index < count; index++)
        if (are_names_equal((const char *)entries + (size_t)index * entry_size, name))
            return index;
    return -1;
}

const karst_shape_desc *def_get_shape(const block_def *def) {
    static const karst_shape_desc cube;
    return def && def->shape_desc ? def->shape_desc : &cube;
}

void def_set_preset(block_def *def, const content *content, int preset) {
    const bool is_custom = preset >= KARST_SHAPE_COUNT;
    def->shape = is_custom ? KARST_SHAPE_CUSTOM : (karst_shape)preset;
    def->custom_preset = is_custom ? (uint8_t)preset : 0;
    def->shape_desc = content->presets[preset];
}

void *content_allocate(content *content, size_t size, karst_error *error) {
    const size_t charged_size = content->allocated_size + size + HEAP_ALIGNMENT;
    if (charged_size > (size_t)MAX_DEFINITION_MEBIBYTES << 20) {
        error_set(error, KARST_ERROR_LIMIT, "a world holds at most %d MiB of block definitions",
                  MAX_DEFINITION_MEBIBYTES);
        return nullptr;
    }
    content->allocations.heap = content->heap;
    void *bytes = buffer_reserve(&content->allocations, sizeof bytes)
                      ? heap_allocate_zeroed(content->heap, 1, size)
                      : nullptr;
    if (!bytes) {
        error_set(error, KARST_ERROR_MEMORY, "out of memory");
        return nullptr;
    }
    buffer_append(&content->allocations, (void *)&bytes, sizeof bytes);
    content->allocated_size = charged_size;
    return bytes;
}

content_mark content_make_mark(const content *content) {
    return (content_mark){content->block_count, BUFFER_COUNT(void *, content->allocations),
                          content->allocated_size};
}

static void insert_block_names(content *content) {
    hash_table_clear(&content->block_names);
    for (int index = 0; index < content->block_count; index++)
        hash_table_insert(&content->block_names, content->blocks[index]->name);
}

static bool reserve_block_names(content *content, size_t added_count) {
    content->block_names.keys.heap = content->heap;
    return hash_table_reserve(&content->block_names, added_count);
}

bool content_index_blocks(content *content) {
    if (!reserve_block_names(content, (size_t)content->block_count))
        return false;
    insert_block_names(content);
    return true;
}

void content_roll_back(content *content, content_mark mark) {
    for (size_t index = mark.allocation_count; index < BUFFER_COUNT(void *, content->allocations);
         index++)
        heap_free(BUFFER_ITEMS(void *, content->allocations)[index]);
    buffer_truncate(&content->allocations, mark.allocation_count * sizeof(void *));
    content->allocated_size = mark.allocated_size;
    if (content->block_count == mark.block_count)
        return;
    content->block_count = mark.block_count;
    insert_block_names(content); // the index keeps its capacity, so this cannot fail
}

block_def *content_find_block(const content *content, const char *name) {
    const uint32_t index = hash_table_find(&content->block_names, name);
    return index == HASH_NOT_FOUND ? nullptr : content->blocks[index];
}

int content_find_material(const content *content, const char *name) {
    return find_entry(content->materials, content->material_count, sizeof(material_def), name);
}

int content_find_tile(const content *content, const char *name) {
    return find_entry(content->tiles, content->tile_count, sizeof(tile_def), name);
}

const blob *content_find_sound(const content *content, const char *name) {
    int index = find_entry(content->sounds, content->sound_count, sizeof(sound_def), name);
    return index < 0 ? nullptr : &content->sounds[index].wav;
}

typedef struct entry_type {
    const char *plural;
    size_t size;
    int limit;
} entry_type;

// Swaps `entry` with the element of the same name, or with a new zeroed one. Returns the array,
// which may have moved, or nullptr on failure.
static void *exchange_entry(heap *heap, void *entries, int *count, entry_type type, void *entry,
                            karst_error *error) {
    int index = find_entry(entries, *count, type.size, entry);
    if (index < 0) {
        if (*count == type.limit) {
            error_set(error, KARST_ERROR_LIMIT, "a world holds at most %d %s", *count, type.plural);
            return nullptr;
        }
        entries = heap_resize(heap, entries, (size_t)(*count + 1) * type.size);
        if (!entries) {
            error_set(error, KARST_ERROR_MEMORY, "out of memory");
            return nullptr;
        }
        index = (*count)++;
        memset((char *)entries + (size_t)index * type.size, 0, type.size);
    }
    char *stored = (char *)entries + (size_t)index * type.size, *replacement = entry;
    for (size_t byte = 0; byte < type.size; byte++) {
        char old = stored[byte];
        stored[byte] = replacement[byte];
        replacement[byte] = old;
    }
    return entries;
}

bool content_put_block(content *content, block_def block, karst_error *error) {
    block_def *def = content_find_block(content, block.name);
    if (def) {
        *def = block;
        return true;
    }
    if (content->block_count == MAX_BLOCK_DEFS)
        return fail(error, KARST_ERROR_LIMIT, "a world holds at most %d blocks", MAX_BLOCK_DEFS);
    void *blocks = heap_resize(content->heap, (void *)content->blocks,
                               (size_t)(content->block_count + 1) * sizeof(block_def *));
    if (!blocks)
        return fail_memory(error);
    content->blocks = (block_def **)blocks;
    if (!reserve_block_names(content, 1))
        return fail_memory(error);
    if (!(def = content_allocate(content, sizeof *def, error)))
        return false;
    *def = block;
    content->blocks[content->block_count++] = def;
    hash_table_insert(&content->block_names, def->name);
    return true;
}

bool content_put_material(content *content, material_def material, karst_error *error) {
    const entry_type type = {"materials", sizeof material, MAX_MATERIALS};
    material_def *materials = exchange_entry(content->heap, content->materials,
                                             &content->material_count, type, &material, error);
    content->materials = materials ? materials : content->materials;
    return materials;
}

bool content_put_tile(content *content, tile_def tile, karst_error *error) {
    const entry_type type = {"tiles", sizeof tile, MAX_TILES};
    tile_def *tiles =
        exchange_entry(content->heap, content->tiles, &content->tile_count, type, &tile, error);
    content->tiles = tiles ? tiles : content->tiles;
    heap_free(tile.pixels);
    return tiles;
}

bool content_put_sound(content *content, sound_def sound, karst_error *error) {
    const entry_type type = {"sounds", sizeof sound, MAX_SOUNDS};
    sound_def *sounds =
        exchange_entry(content->heap, content->sounds, &content->sound_count, type, &sound, error);
    content->sounds = sounds ? sounds : content->sounds;
    if (!sound.built_in)
        heap_free(sound.wav.bytes);
    return sounds;
}

karst_entity_type *content_find_entity_type(const content *content, const char *name) {
    for (size_t index = 0; index < content->entity_type_count; index++)
        if (are_names_equal(content->entity_types[index]->name, name))
            return content->entity_types[index];
    return nullptr;
}

bool content_put_entity_type(content *content, karst_entity_type *type, karst_error *error) {
    const karst_entity_type *replaced = content_find_entity_type(content, type->name);
    type->index = replaced ? replaced->index : content->entity_type_count;
    if (type->index == KARST_MAX_ENTITY_TYPES)
        return fail(error, KARST_ERROR_LIMIT, "a world holds at most %d entity types",
                    KARST_MAX_ENTITY_TYPES);
    if (!replaced) {
        void *types = heap_resize(content->heap, (void *)content->entity_types,
                                  (type->index + 1) * sizeof(karst_entity_type *));
        if (!types)
            return fail_memory(error);
        content->entity_types = (karst_entity_type **)types;
        content->entity_type_count++;
    }
    content->entity_types[type->index] = type;
    return true;
}

bool content_name_is_valid(const char *name) {
    return name[0] && !name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_:")] &&
           strcmp(name, "air") != 0;
}

bool block_shape_is_valid(const block_def *block) {
    if (strcmp(block->name, WATER_BLOCK) == 0)
        return block->shape == KARST_SHAPE_WATER;
    if (strcmp(block->name, COLOUR_BLOCK) == 0)
        return block->shape == KARST_SHAPE_CUBE;
    return block->shape != KARST_SHAPE_NONE && block->shape != KARST_SHAPE_WATER;
}
