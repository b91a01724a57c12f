// Litematica's schematics: named regions, each with a palette and packed indices.
#include "base/result.h"
#include "formats/import/nbt_formats.h"
#include "formats/import/nbt_palette.h"
#include "formats/import/sign_read.h"
#include "formats/packed_array.h"

#include <stdlib.h>

enum { MAX_COORDINATE = 1 << 25, CELLS_PER_STEP = 1024 };

typedef struct region {
    int3 position, size; // a negative size extends from `position` in the negative direction
    nbt_range palette, states, block_entities;
} region;

typedef struct litematic {
    model *model;
    input *file;
    uint32_t data_version;
    bool is_karst_export;
    buffer regions;
    nbt_palette palette;
    size_t volume, decoded_volume; // of all regions
} litematic;

static int3 read_vector(input *file) {
    int3 vector = {};
    for (nbt_tag tag; nbt_read_tag(file, &tag);)
        if (!nbt_read_coordinate(file, &tag, &vector))
            nbt_skip_value(file, tag.type);
    const int3 limit = {MAX_COORDINATE, MAX_COORDINATE, MAX_COORDINATE};
    if (box_contains((karst_box){int3_subtract((int3){}, limit), limit}, vector))
        return vector;
    input_fail(file, "a region's position or size, %d,%d,%d, is over the limit of %d", vector.x,
               vector.y, vector.z, MAX_COORDINATE);
    return (int3){};
}

static int3 get_extent(const region *region) {
    return (int3){abs(region->size.x), abs(region->size.y), abs(region->size.z)};
}

static size_t get_volume(const region *region) {
    const int3 extent = get_extent(region);
    return (size_t)extent.x * (size_t)extent.y * (size_t)extent.z;
}

static int3 get_low_corner(const region *region) {
    return int3_add(region->position, int3_min(int3_add(region->size, (int3){1, 1, 1}), (int3){}));
}

static void read_region(litematic *litematic) {
    input *file = litematic->file;
    region item = {};
    for (nbt_tag tag; nbt_read_tag(file, &tag);) {
        if (nbt_tag_matches(&tag, NBT_COMPOUND, "Position"))
            item.position = read_vector(file);
        else if (nbt_tag_matches(&tag, NBT_COMPOUND, "Size"))
            item.size = read_vector(file);
        else if (nbt_tag_matches(&tag, NBT_LIST, "BlockStatePalette"))
            item.palette = nbt_read_range(file, tag.type);
        else if (nbt_tag_matches(&tag, NBT_LONG_ARRAY, "BlockStates"))
            item.states = nbt_read_range(file, tag.type);
        else if (nbt_tag_matches(&tag, NBT_LIST, "TileEntities"))
            item.block_entities = nbt_read_range(file, tag.type);
        else
            nbt_skip_value(file, tag.type);
    }
    if (!item.palette.end || !item.states.end)
        input_fail(file, "a region has no %s", item.palette.end ? "block data" : "palette");
    if (!model_check_size(file, get_extent(&item)) || !get_volume(&item))
        return;
    litematic->volume += get_volume(&item);
    BUFFER_APPEND(region, &litematic->regions, item);
    if (litematic->volume > MODEL_MAX_CELLS)
        input_check(file, fail(file->error, KARST_ERROR_LIMIT,
                               "its regions are over the limit of %d cells", MODEL_MAX_CELLS));
    else
        input_check(file, !litematic->regions.failed || fail_memory(file->error));
}

static void read_regions(litematic *litematic) {
    for (nbt_tag tag; nbt_read_tag(litematic->file, &tag);) {
        if (tag.type == NBT_COMPOUND)
            read_region(litematic);
        else
            nbt_skip_value(litematic->file, tag.type);
    }
}

static bool read_tags(litematic *litematic) {
    input *file = litematic->file;
    for (nbt_tag tag; nbt_read_tag(file, &tag);) {
        litematic->is_karst_export |= nbt_tag_matches(&tag, NBT_BYTE, "Karst");
        if (nbt_tag_matches(&tag, NBT_INT, "Version"))
            litematic->model->version = (int)nbt_read_integer(file, NBT_INT);
        else if (nbt_tag_matches(&tag, NBT_INT, "MinecraftDataVersion"))
            litematic->data_version = nbt_read_integer(file, NBT_INT);
        else if (nbt_tag_matches(&tag, NBT_COMPOUND, "Regions"))
            read_regions(litematic);
        else
            nbt_skip_value(file, tag.type);
    }
    return input_finish(file);
}

// Where regions overlap, the air of a later one erases nothing.
static bool store_cells(const litematic *litematic, int3 start, const uint16_t *values, int count) {
    sparse *cells = &litematic->model->cells;
    karst_error *error = litematic->file->error;
    if (BUFFER_COUNT(region, litematic->regions) == 1)
        return sparse_set_row(cells, start, values, count, error);
    for (int x = 0; x < count; x++)
        if (values[x] && !sparse_set(cells, int3_add(start, (int3){x, 0, 0}), values[x], error))
            return false;
    return true;
}

static bool decode_row(litematic *litematic, packed_array array, size_t first, int3 start,
                       int width) {
    for (int x = 0; x < width; x += CELLS_PER_STEP) {
        uint16_t values[CELLS_PER_STEP];
        const int count = min_int(width - x, CELLS_PER_STEP);
        if (!packed_array_decode(array, first + (size_t)x, (size_t)count,
                                 nbt_palette_get_values(&litematic->palette),
                                 nbt_palette_get_size(&litematic->palette), values))
            return input_fail(litematic->file, "a block is not in its region's palette");
        if (!store_cells(litematic, int3_add(start, (int3){x, 0, 0}), values, count))
            return false;
        litematic->decoded_volume += (size_t)count;
    }
    return input_report_progress(litematic->file, litematic->decoded_volume, litematic->volume);
}

static bool decode_region(litematic *litematic, const region *region) {
    input *file = litematic->file;
    input palette = nbt_open_range(file, region->palette);
    if (!nbt_palette_read(&litematic->palette, &palette))
        return false;
    const byte_reader words = nbt_open_array(file, region->states);
    packed_array array = {.words = words.bytes,
                          .bits = packed_array_choose_bits(
                              nbt_palette_get_size(&litematic->palette), LITEMATIC_MIN_BITS),
                          .is_padded = true};
    // Litematica never pads, but a converter may copy the packing of Minecraft's chunks.
    const size_t word_count = words.size / 8, volume = get_volume(region),
                 padded_count = packed_array_count_words(array, volume);
    array.is_padded = false;
    const size_t dense_count = packed_array_count_words(array, volume);
    if (word_count < dense_count)
        return input_fail(file, "a region has fewer blocks than its size needs");
    array.is_padded = word_count == padded_count && padded_count > dense_count + 1;

    const int3 extent = get_extent(region), low = get_low_corner(region);
    size_t first = 0;
    for (int y = 0; y < extent.y; y++)
        for (int z = 0; z < extent.z; z++, first += (size_t)extent.x)
            if (!decode_row(litematic, array, first, int3_add(low, (int3){0, y, z}), extent.x))
                return false;
    sign_format format = sign_format_make(litematic->data_version, litematic->is_karst_export);
    format.origin = low;
    return signs_read(litematic->model, file, region->block_entities, format);
}

bool litematic_read(model *model, input *file) {
    litematic litematic = {.model = model,
                           .file = file,
                           .regions.heap = model->heap,
                           .palette = nbt_palette_make(model)};
    bool ok = read_tags(&litematic);
    FOR_BUFFER (const region, item, litematic.regions)
        ok = ok && decode_region(&litematic, item);
    nbt_palette_free(&litematic.palette);
    buffer_free(&litematic.regions);
    return ok;
}
