#include "host/volume.h"

#include "base/result.h"
#include "grid/masks.h"
#include "host/distances.h"
#include "host/water.h"
#include "mesh/mesher.h"
#include "terrain/arithmetic.h"

enum { SIDE = CHUNK_SIZE + 2 * MESH_PADDING, ROW_CAPACITY = 2 * CHUNK_SIZE };

// One row along x, from MESH_PADDING cells before the chunk to as many after it.
typedef struct row {
    karst_block blocks[ROW_CAPACITY];
    int8_t densities[ROW_CAPACITY];
    karst_material materials[ROW_CAPACITY];
    uint8_t water[ROW_CAPACITY];
} row;

// The cells of a row that are inside the volume: `count` of them, from `first` in the row and from
// `index` in the volume's arrays.
typedef struct overlap {
    int first, count;
    size_t index;
} overlap;

static overlap clip_row(const karst_volume *volume, int3 start, int length) {
    const int3 size = volume->size;
    const int low = max_int(start.x, 0), end = min_int(start.x + length, size.x);
    if (start.y < 0 || start.y >= size.y || start.z < 0 || start.z >= size.z || low >= end)
        return (overlap){0};
    return (overlap){low - start.x, end - low,
                     ((size_t)start.y * (size_t)size.z + (size_t)start.z) * (size_t)size.x +
                         (size_t)low};
}

static bool row_is_uniform(const karst_volume *volume, overlap inside, karst_block block,
                           bool inside_ground) {
    int mismatch = 0;
    for (int x = 0; volume->blocks && x < inside.count; x++)
        mismatch |= volume->blocks[inside.index + (size_t)x] ^ block;
    for (int x = 0; volume->water && x < inside.count; x++)
        mismatch |= volume->water[inside.index + (size_t)x];
    for (int x = 0; volume->distances && x < inside.count; x++) {
        const float distance = volume->distances[inside.index + (size_t)x];
        mismatch |= !((inside_ground ? -distance : distance) > 0);
    }
    return !mismatch;
}

bool volume_has_empty_mesh(const block_id_map *block_id_map, const karst_volume *volume,
                           int3 origin) {
    const int3 low = int3_subtract(origin, (int3){MESH_PADDING, MESH_PADDING, MESH_PADDING});
    const overlap first = clip_row(volume, low, 1);
    const karst_block block = first.count && volume->blocks ? volume->blocks[first.index] : 0;
    const bool inside_ground =
        first.count && volume->distances && volume->distances[first.index] < 0;
    if (block && (block >= block_id_map->count || !block_is_opaque(block_id_map->ids[block])))
        return false;
    for (int y = 0; y < SIDE; y++)
        for (int z = 0; z < SIDE; z++) {
            const overlap inside = clip_row(volume, int3_add(low, (int3){0, y, z}), SIDE);
            if (((block || inside_ground) && inside.count < SIDE) ||
                !row_is_uniform(volume, inside, block, inside_ground))
                return false;
        }
    return true;
}

void volume_reader_init(volume_reader *reader, const block_id_map *block_id_map, pool *pool,
                        simd_level simd) {
    reader->block_id_map = block_id_map;
    reader->pool = pool;
    reader->simd = simd;
    for (int index = 0; index < NEIGHBOURHOOD_CHUNKS; index++)
        reader->storage.chunks[index] = cells_make_air();
}

static bool has_channel(const volume_reader *reader, const karst_volume *volume, channel_id id) {
    if (id == CHANNEL_WATER)
        return block_id_map_has_water(reader->block_id_map) && (volume->water || volume->blocks);
    if (id == CHANNEL_BLOCK || id == CHANNEL_OPAQUE)
        return volume->blocks;
    if (id == CHANNEL_LIGHT_MODIFIER)
        return volume->blocks && reader->block_id_map->blocks->barrier_count;
    return volume->distances && (id != CHANNEL_MATERIAL || volume->materials);
}

static bool select_channels(volume_reader *reader, const karst_volume *volume) {
    for (int index = 0; index < NEIGHBOURHOOD_CHUNKS; index++) {
        chunk_cells *storage = &reader->storage.chunks[index],
                    *chosen = &reader->around.chunks[index];
        *chosen = cells_make_air();
        for (channel_id id = 0; id < CELL_CHANNEL_COUNT; id++) {
            if (!has_channel(reader, volume, id))
                continue;
            if (!storage->channels[id].buffer && !cells_make_writable(storage, id, reader->pool))
                return false;
            chosen->channels[id] = storage->channels[id];
        }
    }
    return true;
}

static bool read_blocks(const block_id_map *block_id_map, const karst_block *numbers,
                        overlap inside, row *row, karst_error *error) {
    for (int x = 0; x < inside.count; x++) {
        if (numbers[x] >= block_id_map->count)
            return fail(error, KARST_ERROR_ARGUMENT,
                        "the volume has block %d at index %zu, but the mesher's last is %zu",
                        numbers[x], inside.index + (size_t)x, block_id_map->count - 1);
        row->blocks[inside.first + x] = block_id_map->ids[numbers[x]];
    }
    return true;
}

static bool read_ground(const karst_volume *volume, overlap inside, simd_level simd, row *row,
                        karst_error *error) {
    float distances[ROW_CAPACITY];
    for (int x = 0; x < ROW_CAPACITY; x++)
        distances[x] = DENSITY_AIR;
    memcpy(&distances[inside.first], &volume->distances[inside.index],
           (size_t)inside.count * sizeof *distances);
    if (has_nan(distances, ROW_CAPACITY))
        return fail(error, KARST_ERROR_ARGUMENT, "the volume has a distance of NaN near index %zu",
                    inside.index);
    SIMD_CALL(simd, values_to_channel)(CHANNEL_DENSITY, distances, ROW_CAPACITY, row->densities);
    if (volume->materials)
        memcpy(&row->materials[inside.first], &volume->materials[inside.index],
               (size_t)inside.count);
    return true;
}

static bool read_row(const volume_reader *reader, const karst_volume *volume, int3 start, row *row,
                     karst_error *error) {
    const overlap inside = clip_row(volume, start, SIDE);
    *row = (struct row){0};
    if (volume->blocks &&
        !read_blocks(reader->block_id_map, &volume->blocks[inside.index], inside, row, error))
        return false;
    if (volume->distances && !read_ground(volume, inside, reader->simd, row, error))
        return false;
    if (volume->water)
        memcpy(&row->water[inside.first], &volume->water[inside.index], (size_t)inside.count);
    if (block_id_map_has_water(reader->block_id_map))
        normalize_water(reader->block_id_map->blocks, row->blocks, row->water, SIDE);
    return true;
}

// Splits `elements` among the three chunks that the row crosses.
static inline void store_row(chunk_cells *middle, channel_id id, size_t element, int index,
                             const void *elements) {
    if (!middle->channels[id].buffer)
        return;
    const size_t length = CHUNK_SIZE * element, margin = MESH_PADDING * element;
    const size_t start = (size_t)index * length;
    const uint8_t *from = elements;
    memcpy((uint8_t *)middle[-1].channels[id].buffer + start + length - margin, from, margin);
    memcpy((uint8_t *)middle[0].channels[id].buffer + start, from + margin, length);
    memcpy((uint8_t *)middle[1].channels[id].buffer + start, from + margin + length, margin);
}

static void derive_masks(volume_reader *reader, int y) {
    const karst_box beside = {{-1, 0, -1}, {1, 0, 1}};
    FOR_BOX (at, beside) {
        chunk_cells *cells =
            &reader->around.chunks[get_neighbour_index(at.x, y >> CHUNK_SHIFT, at.z)];
        const int first = get_row_index(y, at.z < 0 ? -MESH_PADDING : 0);
        const int end = first + (at.z ? MESH_PADDING : CHUNK_SIZE);
        for (channel_id mask = SAVED_CHANNEL_COUNT; mask < CELL_CHANNEL_COUNT; mask++)
            if (cells->channels[mask].buffer)
                SIMD_CALL(reader->simd, mask_build)(cells, mask, first, end);
    }
}

static packed_light pack_light(karst_light light) {
    const int max_level = KARST_MAX_LIGHT;
    return (packed_light)(min_int(light.sky, max_level) | min_int(light.red, max_level) << 4 |
                          min_int(light.green, max_level) << 8 |
                          min_int(light.blue, max_level) << 12);
}

static void read_light(light_volume *light, const karst_volume *volume, int3 origin) {
    if (!light->uniform)
        light_fill(light, KARST_MAX_LIGHT);
    if (!volume->lights)
        return;
    light->uniform = false;
    for (int y = 0; y < LIGHT_SIDE; y++)
        for (int z = 0; z < LIGHT_SIDE; z++) {
            overlap inside =
                clip_row(volume, int3_add(origin, (int3){-1, y - 1, z - 1}), LIGHT_SIDE);
            for (int x = 0; x < inside.count; x++)
                light->cells[y][z][inside.first + x] =
                    pack_light(volume->lights[inside.index + (size_t)x]);
        }
}

bool volume_read(volume_reader *reader, const karst_volume *volume, int3 origin,
                 karst_error *error) {
    if (volume->water && !block_id_map_has_water(reader->block_id_map))
        return fail(error, KARST_ERROR_ARGUMENT,
                    "the volume has water, but none of the mesher's blocks has that shape");
    if (!select_channels(reader, volume))
        return fail_memory(error);
    for (int y = -MESH_PADDING; y < CHUNK_SIZE + MESH_PADDING; y++) {
        for (int z = -MESH_PADDING; z < CHUNK_SIZE + MESH_PADDING; z++) {
            row row;
            if (!read_row(reader, volume, int3_add(origin, (int3){-MESH_PADDING, y, z}), &row,
                          error))
                return false;
            chunk_cells *middle =
                &reader->around.chunks[get_neighbour_index(0, y >> CHUNK_SHIFT, z >> CHUNK_SHIFT)];
            store_row(middle, CHANNEL_BLOCK, sizeof *row.blocks, get_row_index(y, z), row.blocks);
            store_row(middle, CHANNEL_DENSITY, 1, get_row_index(y, z), row.densities);
            store_row(middle, CHANNEL_MATERIAL, 1, get_row_index(y, z), row.materials);
            store_row(middle, CHANNEL_WATER, 1, get_row_index(y, z), row.water);
        }
        derive_masks(reader, y);
    }
    read_light(&reader->light, volume, origin);
    return true;
}
