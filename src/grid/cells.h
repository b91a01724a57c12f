// A chunk's 32³ cells, in separate channels. Buffers are shared between the world, its jobs and the
// writer thread, and are copy-on-write, so readers take no locks.
#pragma once

#include "base/coords.h"
#include "base/dispatch.h"
#include "base/pool.h"

typedef enum channel_id {
    CHANNEL_BLOCK,    // karst_block
    CHANNEL_DENSITY,  // int8_t: signed distance to the ground's surface; negative inside, never 0
    CHANNEL_MATERIAL, // karst_material; unspecified outside the ground
    CHANNEL_WATER,    // uint8_t: 0 to KARST_WATER_SOURCE
    // Derived by cells_derive: a uint32_t for each row, with bit x set where...
    CHANNEL_OPAQUE,         // ...there is an opaque cube
    CHANNEL_INSIDE_GROUND,  // ...the density is negative
    CHANNEL_LIGHT_MODIFIER, // ...the block emits light or may have light barriers
    CELL_CHANNEL_COUNT,
    SAVED_CHANNEL_COUNT = CHANNEL_OPAQUE,
} channel_id;

enum { DENSITY_PER_CELL = 32, DENSITY_AIR = 127, DENSITY_ROCK = -127 };

// A uniform channel has no buffer, and every element is `fill`.
typedef struct cell_channel {
    void *buffer;
    int32_t fill;
} cell_channel;

typedef struct chunk_cells {
    cell_channel channels[CELL_CHANNEL_COUNT];
    const struct metadata_table *metadata; // only of cells that hold a block
} chunk_cells;

static inline const chunk_cells *get_air_cells(void) {
    static const chunk_cells air = {.channels[CHANNEL_DENSITY].fill = DENSITY_AIR};
    return &air;
}
static inline chunk_cells cells_make_air(void) { return *get_air_cells(); }

static inline karst_block cells_get_block(const chunk_cells *cells, int index) {
    const cell_channel *blocks = &cells->channels[CHANNEL_BLOCK];
    return blocks->buffer ? ((const karst_block *)blocks->buffer)[index]
                          : (karst_block)blocks->fill;
}
static inline uint8_t channel_get_byte(const cell_channel *bytes, int index) {
    return bytes->buffer ? ((const uint8_t *)bytes->buffer)[index] : (uint8_t)bytes->fill;
}
static inline int cells_get_density(const chunk_cells *cells, int index) {
    return (int8_t)channel_get_byte(&cells->channels[CHANNEL_DENSITY], index);
}
static inline karst_material cells_get_material(const chunk_cells *cells, int index) {
    return channel_get_byte(&cells->channels[CHANNEL_MATERIAL], index);
}
static inline uint8_t cells_get_water(const chunk_cells *cells, int index) {
    return channel_get_byte(&cells->channels[CHANNEL_WATER], index);
}
static inline uint32_t cells_get_mask(const chunk_cells *cells, channel_id id, int row) {
    const cell_channel *mask = &cells->channels[id];
    return mask->buffer ? ((const uint32_t *)mask->buffer)[row] : (uint32_t)mask->fill;
}
static inline bool channel_is_filled_with(const cell_channel *channel, int32_t fill) {
    return !channel->buffer && channel->fill == fill;
}

// Compares identity: channels that are not identical may still have equal contents.
static inline bool channels_are_identical(const cell_channel *first, const cell_channel *second) {
    return first->buffer == second->buffer && first->fill == second->fill;
}

size_t channel_get_element_size(channel_id id);
size_t channel_get_size(channel_id id);

// Returns a new reference to the buffers of `cells`, unaffected by later writes to `cells`.
chunk_cells cells_retain(const chunk_cells *cells);
void cells_release(chunk_cells *cells); // resets `cells` to air

// Transfers the caller's reference to `metadata` to `cells`.
static inline void cells_set_metadata(chunk_cells *cells, const struct metadata_table *metadata) {
    pool_release(cells->metadata);
    cells->metadata = metadata;
}

void cells_fill(chunk_cells *cells, channel_id id, int32_t fill);

// Both return an unshared buffer for channel `id`, or nullptr if out of memory. The first keeps its
// contents; after the second, the caller must write every element.
[[nodiscard]] void *cells_make_writable(chunk_cells *cells, channel_id id, pool *pool);
[[nodiscard]] void *cells_overwrite(chunk_cells *cells, channel_id id, pool *pool);

// Makes channel `id` uniform if all its elements are equal.
void cells_compact(chunk_cells *cells, channel_id id);

// Compacts the saved channels and builds the derived ones. Returns false if out of memory.
[[nodiscard]] bool cells_derive(chunk_cells *cells, pool *pool, simd_level simd);

// A chunk and its 26 neighbours.
enum { NEIGHBOURHOOD_CHUNKS = 27, NEIGHBOURHOOD_CENTRE = 13 };
typedef struct neighbourhood {
    chunk_cells chunks[NEIGHBOURHOOD_CHUNKS];
} neighbourhood;

// Each offset is -1, 0 or 1.
static inline int get_neighbour_index(int dx, int dy, int dz) {
    return NEIGHBOURHOOD_CENTRE + dy * 9 + dz * 3 + dx;
}

// Returns the chunk that contains `cell`, whose coordinates are relative to the centre chunk's
// origin, from -32 to 63.
static inline const chunk_cells *neighbourhood_get_chunk(const neighbourhood *neighbours,
                                                         int3 cell) {
    int3 offset = cell_to_chunk(cell);
    return &neighbours->chunks[get_neighbour_index(offset.x, offset.y, offset.z)];
}
