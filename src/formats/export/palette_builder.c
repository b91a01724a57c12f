#include "formats/export/palette_builder.h"

#include "base/bits.h"
#include "base/result.h"
#include "base/simd.h"
#include "edit/clip_view.h"
#include "edit/patch_builder.h"
#include "formats/foreign.h"

#include <stdio.h>
#include <stdlib.h>

// A cell's key is its block and water level, or else its material.
enum {
    WATER_BITS = 4,
    FIRST_GROUND_KEY = BLOCK_ID_END << WATER_BITS,
    VOID_KEY = FIRST_GROUND_KEY + MAX_MATERIALS,
    KEY_COUNT,
};

// In `type_ids`, for a key whose type also depends on the cell's neighbours.
enum { CONNECTING_TYPE = UINT16_MAX };

// What the neighbours of a cell offer. Both masks are by face.
typedef struct connection_key {
    uint32_t cell_key;
    uint16_t connected; // the sides on which Karst draws an arm
    uint16_t occupied;  // the sides with a block, or outside the box
} connection_key;

static cell_type make_cell_type(const palette_builder *builder, uint32_t key) {
    const block_table *blocks = builder->job->source->blocks;
    cell_type type = {.material = (karst_material)key, .is_void = key == VOID_KEY};
    if (key < FIRST_GROUND_KEY) {
        type.water = key & ((1 << WATER_BITS) - 1);
        type.block = block_table_get_variant(
            blocks, get_visible_block(blocks, (karst_block)(key >> WATER_BITS), type.water));
    }
    return type;
}

static uint16_t append_cell_type(palette_builder *builder, cell_type type) {
    if (palette_count_types(builder) > MODEL_MAX_ENTRIES)
        return 0;
    buffer_append(&builder->types, &type, sizeof type);
    return (uint16_t)palette_count_types(builder);
}

// The name of a Minecraft block already has its connections.
static uint16_t add_cell_type(palette_builder *builder, uint32_t key) {
    const cell_type type = make_cell_type(builder, key);
    const bool connects = builder->signs && type.block && type.block->model->arm_faces &&
                          !has_minecraft_namespace(type.block);
    return builder->type_ids[key] = connects ? CONNECTING_TYPE : append_cell_type(builder, type);
}

static inline uint16_t get_type_id(palette_builder *builder, uint32_t key) {
    return builder->type_ids[key] ? builder->type_ids[key] : add_cell_type(builder, key);
}

// Minecraft also connects to some blocks that Karst does not, so a connection that was imported
// with the block lasts while its neighbour does.
static uint16_t add_connected_type(palette_builder *builder, connection_key key) {
    cell_type type = make_cell_type(builder, key.cell_key);
    const unsigned kept = foreign_read_connections(type.block) | 1U << KARST_FACE_TOP;
    type.connections = (uint8_t)(key.connected | (key.occupied & kept));
    if (!(type.connections & MODEL_HORIZONTAL_FACES))
        type.connections = 0;
    // Several keys may give these connections. They share the type of the one that has no others.
    const connection_key canonical = {key.cell_key, type.connections, 0};
    const uint16_t *found = hash_table_find_value(&builder->connected_type_ids, &canonical);
    const uint16_t type_id = found ? *found : append_cell_type(builder, type);
    builder->types.failed |= !hash_table_put(&builder->connected_type_ids, &canonical, &type_id) ||
                             !hash_table_put(&builder->connected_type_ids, &key, &type_id);
    return type_id;
}

// Returns false if the chunk of a neighbour cannot be loaded.
static bool find_connected_type(palette_builder *builder, const chunk_cells *cells, int3 cell,
                                uint16_t *type_id) {
    const cell_source *source = builder->job->source;
    const int index = get_cell_index(cell);
    const karst_block block = cells_get_block(cells, index);
    const block_variant *variant = block_table_get_variant(source->blocks, block);
    const block_model *model = variant->model;
    const int water = cells_get_density(cells, index) < 0 ? 0 : cells_get_water(cells, index);
    connection_key key = {.cell_key = (uint32_t)(block << WATER_BITS | water_get_level(water))};
    const bool is_wall = base_name_has_suffix(variant->def->name, "_wall");
    FOR_BITS (face, model->arm_faces | (unsigned)is_wall << KARST_FACE_TOP) {
        const int3 adjacent = int3_add(cell, get_face_normal((karst_face)face));
        if (!box_contains(builder->job->desc.box, adjacent)) {
            key.occupied |= 1U << face & MODEL_HORIZONTAL_FACES;
            continue;
        }
        const chunk_cells *chunk =
            int3_equal(cell_to_chunk(adjacent), cell_to_chunk(cell))
                ? cells
                : source->get_chunk(source->context, cell_to_chunk(adjacent));
        if (!chunk)
            return false;
        const karst_block neighbour = cells_get_block(chunk, get_cell_index(adjacent));
        if (neighbour != KARST_AIR)
            key.occupied |= 1U << face;
        if (model_connects_to(model, (karst_face)face,
                              block_table_get_variant(source->blocks, neighbour)->model))
            key.connected |= 1U << face;
    }
    const uint16_t *found = hash_table_find_value(&builder->connected_type_ids, &key);
    *type_id = found ? *found : add_connected_type(builder, key);
    return true;
}

// A block takes precedence over ground in the same cell.
static void read_row(palette_builder *builder, const chunk_cells *cells, int3 start, int count,
                     row_values type_ids) {
    const int row = get_row_index(start.y, start.z);
    const karst_layers layers = builder->job->desc.layers;
    const uint32_t buried = cells_get_mask(cells, CHANNEL_INSIDE_GROUND, row);
    const uint32_t ground = layers == KARST_LAYERS_BLOCKS ? 0 : buried;
    row_values blocks = {0}, water = {0}, materials;
    if (layers != KARST_LAYERS_GROUND) {
        cells_read_row(cells, CHANNEL_BLOCK, row, blocks);
        cells_read_row(cells, CHANNEL_WATER, row, water);
    }
    const int first = start.x & CHUNK_MASK;
    const uint32_t air = compare_row_in_range(blocks, 0, 1);
    const uint32_t dry = compare_row_in_range(water, 0, 1);
    const uint32_t occupied = (~(air & dry) | ground) & make_row_mask(first, first + count - 1);
    if (ground)
        cells_read_row(cells, CHANNEL_MATERIAL, row, materials);
    memset(type_ids, 0, sizeof(row_values));
    // The usual cell has a block and no water, so its key needs only that channel.
    const uint32_t dry_blocks = occupied & ~air & dry;
    FOR_BITS (x, dry_blocks)
        type_ids[x - first] = get_type_id(builder, (uint32_t)blocks[x] << WATER_BITS);
    FOR_BITS (x, occupied & ~dry_blocks) {
        uint32_t key = (uint32_t)blocks[x] << WATER_BITS |
                       (buried >> x & 1 ? 0 : (uint32_t)water_get_level(water[x]));
        key = !key && ground >> x & 1 ? FIRST_GROUND_KEY + (uint32_t)materials[x] : key;
        type_ids[x - first] = key ? get_type_id(builder, key) : 0;
    }
}

static bool read_chunk(palette_builder *builder, const chunk_cells *cells, karst_box part,
                       palette_row_visitor *visit, void *context) {
    const export_job *job = builder->job;
    const cell_channel *planes = cells->channels;
    bool uniform = !planes[CHANNEL_BLOCK].buffer && !planes[CHANNEL_WATER].buffer &&
                   !planes[CHANNEL_INSIDE_GROUND].buffer &&
                   (!planes[CHANNEL_MATERIAL].buffer || !planes[CHANNEL_INSIDE_GROUND].fill);
    clip_view view;
    view.has_voids = false;
    if (builder->signs && job->void_clip && sparse_get_brick_count(&job->void_clip->voids))
        clip_view_open(&view, job->void_clip, (int3){}, part);
    const int count = part.high.x - part.low.x + 1;
    row_values type_ids = {0};
    read_row(builder, cells, part.low, count, type_ids);
    uniform &= type_ids[0] != CONNECTING_TYPE && !view.has_voids;
    if (uniform && !type_ids[0])
        return true;
    FOR_ROWS (y, z, part) {
        int3 start = {part.low.x, y, z};
        if (!uniform) {
            read_row(builder, cells, start, count, type_ids);
            FOR_BITS (x, compare_row_in_range(type_ids, CONNECTING_TYPE, CONNECTING_TYPE + 1))
                if (!find_connected_type(builder, cells, (int3){start.x + x, y, z}, &type_ids[x]))
                    return false;
        }
        if (view.has_voids)
            FOR_BITS (x, clip_view_find_voids(&view, y, z) >> (start.x & CHUNK_MASK))
                type_ids[x] = get_type_id(builder, VOID_KEY);
        visit(context, int3_subtract(start, job->desc.box.low), type_ids, count);
    }
    if (builder->signs && !builder->is_scanned && job->desc.layers != KARST_LAYERS_GROUND)
        sign_list_add_chunk(builder->signs, job->source->blocks, cells, part, job->desc.box.low);
    return true;
}

bool palette_visit_rows(palette_builder *builder, karst_box part, double fraction,
                        palette_row_visitor *visit, void *context, karst_error *error) {
    const cell_source *source = builder->job->source;
    FOR_BOX (chunk, box_to_chunks(part)) {
        const chunk_cells *cells = source->get_chunk(source->context, chunk);
        if (!cells || !read_chunk(builder, cells, box_intersect(part, get_chunk_bounds(chunk)),
                                  visit, context))
            return false;
        if (builder->types.failed)
            return fail_memory(error);
        if (palette_count_types(builder) > MODEL_MAX_ENTRIES)
            return fail(error, KARST_ERROR_LIMIT,
                        "cannot export to '%s': the box has more than %d block states",
                        builder->job->desc.path, MODEL_MAX_ENTRIES);
        if (!export_advance(builder->job, fraction, error))
            return false;
    }
    return true;
}

static void count_row(void *context, int3 start, const uint16_t *type_ids, int count) {
    (void)start;
    if (compare_row_in_range(type_ids, 0, 1) == UINT32_MAX)
        return;
    for (int x = 0, first = 0; x < count; first = x) {
        while (x < count && type_ids[x] == type_ids[first])
            x++;
        if (type_ids[first])
            palette_get_type(context, type_ids[first])->cells += (uint64_t)(x - first);
    }
}

bool palette_scan_box(palette_builder *builder, export_job *job, sign_list *signs,
                      karst_error *error) {
    heap *heap = pool_get_heap(job->pool);
    *builder = (palette_builder){
        .job = job,
        .types.heap = heap,
        .signs = signs,
        .connected_type_ids = hash_table_make_map(heap, sizeof(connection_key), sizeof(uint16_t)),
        .metadata.heap = heap};
    builder->type_ids = heap_allocate_zeroed(heap, KEY_COUNT, sizeof *builder->type_ids);
    if (!builder->type_ids)
        return fail_memory(error);
    const karst_box box = job->desc.box;
    for (karst_box strip = box; strip.low.z <= box.high.z; strip.low.z = strip.high.z + 1) {
        strip.high.z = min_int(strip.low.z | CHUNK_MASK, box.high.z);
        double fraction = 0.5 * (strip.low.z - box.low.z) / (box.high.z - box.low.z + 1);
        if (!palette_visit_rows(builder, strip, fraction, count_row, builder, error))
            return false;
    }
    builder->is_scanned = true;
    return true;
}

void palette_free(palette_builder *builder) {
    for (int number = 1; number <= palette_count_types(builder); number++)
        heap_free(palette_get_type(builder, number)->name);
    buffer_free(&builder->types);
    buffer_free(&builder->metadata);
    hash_table_free(&builder->connected_type_ids);
    heap_free(builder->type_ids);
}

bool palette_set_name(palette_builder *builder, int number, const char *name, karst_error *error) {
    cell_type *type = palette_get_type(builder, number);
    type->name = heap_copy_string(builder->types.heap, name);
    return type->name || fail_memory(error);
}

static const char *get_stored_name(const cell_type *type) {
    return type->block ? type->block->stored : "";
}

// Orders by value, not by id, so that equal cells give identical files.
static int compare_types(const void *a, const void *b) {
    const cell_type *first = *(cell_type *const *)a, *second = *(cell_type *const *)b;
    int order = strcmp(first->name, second->name);
    order = order ? order : strcmp(get_stored_name(first), get_stored_name(second));
    order = order ? order : first->water - second->water;
    return order ? order : first->material - second->material;
}

static void append_metadata_line(buffer *metadata, const cell_type *type) {
    char entry[16], water[16];
    snprintf(entry, sizeof entry, "%d\t", type->entry);
    snprintf(water, sizeof water, "\t%d\t", type->water);
    const char *const parts[] = {entry, type->name, water, get_stored_name(type), "\n"};
    for (size_t index = 0; index < COUNT_OF(parts); index++)
        buffer_append(metadata, parts[index], strlen(parts[index]));
}

bool palette_assign_entries(palette_builder *builder, karst_error *error) {
    const size_t count = (size_t)palette_count_types(builder);
    cell_type **sorted = heap_allocate(builder->types.heap, count * sizeof(cell_type *));
    if (!sorted)
        return fail_memory(error);
    for (size_t index = 0; index < count; index++)
        sorted[index] = palette_get_type(builder, (int)index + 1);
    qsort(sorted, count, sizeof(cell_type *), compare_types);
    for (size_t index = 0; index < count; index++) {
        cell_type *type = sorted[index];
        bool equals_previous = index > 0 && strcmp(type->name, sorted[index - 1]->name) == 0;
        bool equals_next = index + 1 < count && strcmp(type->name, sorted[index + 1]->name) == 0;
        builder->entry_count += !equals_previous;
        type->entry = (uint16_t)builder->entry_count;
        // Types that differ only in their connections import as the same cell.
        if (equals_previous && compare_types(&sorted[index - 1], &sorted[index]) == 0) {
            type->variant = sorted[index - 1]->variant;
            type->index = sorted[index - 1]->index;
            continue;
        }
        type->index = (uint16_t)++builder->index_count;
        builder->has_variants |= equals_previous;
        type->variant = equals_previous ? (uint16_t)(sorted[index - 1]->variant + 1) : 0;
        if (equals_previous || equals_next ||
            (type->block && strcmp(type->name, get_stored_name(type)) != 0))
            append_metadata_line(&builder->metadata, type);
    }
    heap_free(sorted);
    return !builder->metadata.failed || fail_memory(error);
}
