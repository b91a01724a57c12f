#include "clip_file/writer.h"

#include "base/bits.h"
#include "base/compression.h"
#include "base/simd.h"
#include "clip_file/definitions.h"
#include "clip_file/layout.h"
#include "clip_file/thumbnail.h"
#include "edit/clip_view.h"
#include "edit/heightmap_cover.h"
#include "formats/input.h"

#include <stdlib.h>
#include <xxhash.h>

// The ids that a clip uses, in order of first use.
typedef struct palette {
    size_t count;
    uint16_t ids[BLOCK_ID_END];
    uint32_t numbers[BLOCK_ID_END]; // by id: its index plus one, or 0
} palette;

typedef struct encoder {
    const karst_clip *clip;
    unsigned omitted_channels;
    buffer *output;
    karst_error *error;
    ZSTD_CCtx *compressor;
    buffer entries, metadata;
    size_t record_count;
    uint64_t cell_count;
    thumbnail_canvas *canvas;
    palette blocks, materials;
    chunk_rows rows;
} encoder;

static uint16_t palette_insert(palette *palette, uint16_t id) {
    if (!palette->numbers[id]) {
        palette->ids[palette->count++] = id;
        palette->numbers[id] = (uint32_t)palette->count;
    }
    return (uint16_t)(palette->numbers[id] - 1);
}

static bool write_record(encoder *encoder, record_type type, int3 chunk, const void *bytes,
                         size_t size) {
    buffer *output = encoder->output;
    const size_t start = output->size;
    if (!buffer_extend(output, sizeof(record_header)) ||
        !zstd_append_frame(&encoder->compressor, bytes, size, output))
        return fail_memory(encoder->error);
    const record_header header = {type, chunk.x, chunk.y, chunk.z,
                                  (uint32_t)(output->size - start - sizeof header)};
    memcpy(output->bytes + start, &header, sizeof header);
    return (++encoder->record_count <= MAX_CLIP_RECORDS &&
            (type == RECORD_PACK || size <= MAX_RECORD_BYTES) &&
            output->size + MAX_THUMBNAIL_BYTES < (size_t)INPUT_MAX_MEBIBYTES << 20) ||
           fail(encoder->error, KARST_ERROR_LIMIT,
                "the clip is too large: its file may have %d MiB, in %d records of %d MiB",
                INPUT_MAX_MEBIBYTES, MAX_CLIP_RECORDS, MAX_RECORD_BYTES >> 20);
}

// Writes and clears `entries`, unless it is empty.
static bool flush_entries(encoder *encoder, record_type type, int3 chunk) {
    buffer *entries = &encoder->entries;
    const bool ok = entries->failed ? fail_memory(encoder->error)
                                    : !entries->size || write_record(encoder, type, chunk,
                                                                     entries->bytes, entries->size);
    buffer_clear(entries);
    return ok;
}

static uint32_t find_non_air_cells(const encoder *encoder, channel_id id, int row) {
    const uint16_t air = get_air_value(id);
    return ~compare_row_in_range(encoder->rows[row][id], air, air + 1);
}

static uint32_t find_buried_cells(const row_values densities) {
    return compare_row_in_range(densities, INT8_MAX + 1, UINT8_MAX + 1);
}

// A material is listed wherever there is density, since material 0 may differ between worlds.
static void write_row(encoder *encoder, channel_id id, int row) {
    const uint32_t cells =
        find_non_air_cells(encoder, id, row) |
        (id == CHANNEL_MATERIAL ? find_non_air_cells(encoder, CHANNEL_DENSITY, row) : 0);
    if (!cells)
        return;
    const uint16_t *values = encoder->rows[row][id];
    row_values indices = {};
    if (id == CHANNEL_BLOCK || id == CHANNEL_MATERIAL) {
        palette *palette = id == CHANNEL_BLOCK ? &encoder->blocks : &encoder->materials;
        FOR_BITS (x, cells)
            indices[x] = palette_insert(palette, values[x]);
        values = indices;
    }
    patch_write(&encoder->entries, id, row, cells, values);
}

static void read_rows(encoder *encoder, const clip_view *view) {
    FOR_ROWS (y, z, view->part) {
        row_values *rows = encoder->rows[get_row_index(y, z)];
        clip_view_read_row(view, y, z, rows);
        if (encoder->omitted_channels >> CHANNEL_DENSITY & 1) // this water only meshes a shoreline
            FOR_BITS (x, find_buried_cells(rows[CHANNEL_DENSITY]))
                rows[CHANNEL_WATER][x] = 0;
        FOR_BITS (id, encoder->omitted_channels)
            row_fill(rows[id], get_air_value((channel_id)id));
    }
}

static bool write_cells(encoder *encoder, const clip_view *view, int3 chunk) {
    read_rows(encoder, view);
    thumbnail_draw_chunk(encoder->canvas, chunk, encoder->rows);
    for (channel_id id = 0; id < SAVED_CHANNEL_COUNT; id++)
        for (int row = 0; row < CHUNK_ROWS; row++)
            write_row(encoder, id, row);
    cell_bitmap blocks;
    for (int row = 0; row < CHUNK_ROWS; row++) {
        blocks[row] = find_non_air_cells(encoder, CHANNEL_BLOCK, row);
        encoder->cell_count += (uint64_t)__builtin_popcount(
            blocks[row] | find_non_air_cells(encoder, CHANNEL_WATER, row) |
            find_buried_cells(encoder->rows[row][CHANNEL_DENSITY]));
    }
    buffer_clear(&encoder->metadata);
    clip_metadata_list(&encoder->clip->metadata, view->part, view->shift, &encoder->metadata);
    if (encoder->metadata.failed)
        return fail_memory(encoder->error);
    patch_write_metadata(&encoder->entries, metadata_list_from_buffer(&encoder->metadata), blocks);
    return flush_entries(encoder, RECORD_CELLS, chunk);
}

static bool write_voids(encoder *encoder, const clip_view *view, int3 chunk) {
    FOR_ROWS (y, z, view->part) {
        const uint32_t voids = clip_view_find_voids(view, y, z);
        if (voids)
            patch_write(&encoder->entries, CHANNEL_BLOCK, get_row_index(y, z), voids,
                        (row_values){});
    }
    return flush_entries(encoder, RECORD_VOIDS, chunk);
}

static void list_chunks(const karst_clip *clip, const sparse *grid, hash_table *chunks) {
    for (size_t index = 0; index < sparse_get_brick_count(grid); index++) {
        const int3 origin = int3_subtract(sparse_get_brick(grid, index)->origin, clip->box.low);
        FOR_BOX (chunk, box_to_chunks(get_brick_bounds(origin)))
            hash_table_insert(chunks, &chunk);
    }
}

static int compare_chunks(const void *first, const void *second) {
    return chunk_compare(*(const int3 *)first, *(const int3 *)second);
}

static bool write_chunks(encoder *encoder, progress_range progress) {
    const karst_clip *clip = encoder->clip;
    hash_table chunks = hash_table_make(encoder->output->heap, sizeof(int3));
    for (channel_id id = 0; id < SAVED_CHANNEL_COUNT; id++)
        list_chunks(clip, &clip->channels[id], &chunks);
    list_chunks(clip, &clip->voids, &chunks);
    bool ok = !chunks.keys.failed || fail_memory(encoder->error);
    if (ok && chunks.count > 1)
        qsort(chunks.keys.bytes, chunks.count, sizeof(int3), compare_chunks);
    for (size_t index = 0; ok && index < chunks.count; index++) {
        const int3 chunk = BUFFER_ITEMS(int3, chunks.keys)[index];
        clip_view view;
        clip_view_open(&view, clip, (int3){}, get_chunk_bounds(chunk));
        ok = progress_update(progress, index, chunks.count, encoder->error) &&
             (!view.channels || write_cells(encoder, &view, chunk)) &&
             (!view.has_voids || write_voids(encoder, &view, chunk));
    }
    hash_table_free(&chunks);
    return ok;
}

// Any covers follow the samples, as palette indices in further records of the same type.
static bool write_covers(encoder *encoder, palette *palette, progress_range progress) {
    const heightmap *heightmap = &encoder->clip->heightmap;
    const size_t width = (size_t)heightmap->width;
    const uint16_t *covers = heightmap_get_covers(heightmap);
    if (!covers)
        return true;
    uint16_t *indices = heap_allocate(encoder->entries.heap, width * sizeof *indices);
    bool ok = indices || fail_memory(encoder->error);
    for (int z = 0; ok && z < heightmap->length; z++) {
        for (size_t x = 0; x < width; x++)
            indices[x] = palette_insert(palette, *covers++);
        ok = progress_update(progress, 1, 1, encoder->error) &&
             write_record(encoder, RECORD_SAMPLES, (int3){}, indices, width * sizeof *indices);
    }
    heap_free(indices);
    return ok;
}

static bool write_heightmap(encoder *encoder, progress_range progress) {
    const heightmap *heightmap = &encoder->clip->heightmap;
    if (encoder->omitted_channels >> (heightmap->as_blocks ? CHANNEL_BLOCK : CHANNEL_DENSITY) & 1)
        return true;
    thumbnail_draw_heightmap(encoder->canvas, heightmap);
    stored_heightmap stored = {heightmap->full_height, .as_blocks = heightmap->as_blocks};
    palette *palette = heightmap->as_blocks ? &encoder->blocks : &encoder->materials;
    for (int layer = 0; layer < HEIGHTMAP_LAYER_COUNT; layer++)
        stored.layers[layer] = heightmap->layers[layer] == HEIGHTMAP_COVER_PER_COLUMN
                                   ? HEIGHTMAP_COVER_PER_COLUMN
                                   : palette_insert(palette, heightmap->layers[layer]);
    bool ok = write_record(encoder, RECORD_HEIGHTMAP, (int3){}, &stored, sizeof stored);
    const size_t total = heightmap_count_columns(heightmap);
    for (size_t start = 0; ok && start < total; start += SAMPLES_PER_RECORD) {
        const size_t count =
            total - start < SAMPLES_PER_RECORD ? total - start : SAMPLES_PER_RECORD;
        const uint16_t *samples = heightmap->samples + start;
        for (size_t index = 0; index < count; index++)
            encoder->cell_count +=
                (uint64_t)count_cells_below(heightmap_scale_sample(heightmap, samples[index]));
        ok = progress_update(progress, start, total, encoder->error) &&
             write_record(encoder, RECORD_SAMPLES, (int3){}, samples, count * sizeof *samples);
    }
    return ok && write_covers(encoder, palette, progress);
}

// These come last, because the cells determine them.
static bool write_palettes(encoder *encoder) {
    const block_table *table = encoder->clip->blocks;
    const palette *blocks = &encoder->blocks, *materials = &encoder->materials;
    for (size_t index = 1; index < blocks->count; index++) {
        const char *name = block_table_get_variant(table, blocks->ids[index])->stored;
        buffer_append(&encoder->entries, name, strlen(name) + 1);
    }
    buffer_append(&encoder->entries, "", 1);
    blob pack = {};
    const bool ok = flush_entries(encoder, RECORD_NAMES, (int3){}) &&
                    definitions_extract(table, blocks->ids, blocks->count, materials->ids,
                                        materials->count, &pack, encoder->error) &&
                    write_record(encoder, RECORD_PACK, (int3){}, pack.bytes, pack.size);
    heap_free(pack.bytes);
    return ok;
}

// Inserts the header and the thumbnail before the body, which starts at `start` of the output.
static bool write_header(encoder *encoder, size_t start) {
    buffer *output = encoder->output, *thumbnail = &encoder->entries;
    const size_t body_size = output->size - start;
    const karst_bytes pixels = thumbnail_resolve_pixels(encoder->canvas);
    if (!zstd_append_frame(&encoder->compressor, pixels.data, pixels.size, thumbnail) ||
        !buffer_extend(output, sizeof(clip_header) + thumbnail->size))
        return fail_memory(encoder->error);
    uint8_t *file = output->bytes + start;
    const int3 size = karst_clip_size(encoder->clip);
    clip_header header = {.version = CLIP_FILE_VERSION,
                          .omitted_channels = (uint8_t)encoder->omitted_channels,
                          .flags = encoder->clip->is_model ? CLIP_FLAG_MODEL : 0,
                          .size_x = size.x,
                          .size_y = size.y,
                          .size_z = size.z,
                          .thumbnail_size = (uint32_t)thumbnail->size,
                          .cell_count = encoder->cell_count,
                          .body_size = body_size,
                          .body_checksum = XXH3_64bits(file, body_size)};
    memcpy(header.signature, CLIP_FILE_SIGNATURE, sizeof header.signature);
    header.checksum = clip_header_compute_checksum(&header, thumbnail->bytes);
    memmove(file + sizeof header + thumbnail->size, file, body_size);
    memcpy(file, &header, sizeof header);
    memcpy(file + sizeof header, thumbnail->bytes, thumbnail->size);
    return true;
}

bool clip_file_encode(const karst_clip *clip, karst_layers layers, progress_range progress,
                      buffer *output, karst_error *error) {
    const int3 size = karst_clip_size(clip);
    if (max_int(size.x, max_int(size.y, size.z)) > MAX_CLIP_SIDE)
        return fail(error, KARST_ERROR_LIMIT, "a clip file has at most %d cells along a side",
                    MAX_CLIP_SIDE);
    encoder *encoder = heap_allocate_zeroed(output->heap, 1, sizeof *encoder);
    if (!encoder)
        return fail_memory(error);
    encoder->clip = clip;
    encoder->omitted_channels =
        clip->omitted_channels | (layers == KARST_LAYERS_BLOCKS   ? GROUND_LAYER_CHANNELS
                                  : layers == KARST_LAYERS_GROUND ? BLOCK_LAYER_CHANNELS
                                                                  : 0);
    encoder->output = output;
    encoder->error = error;
    encoder->entries.heap = encoder->metadata.heap = output->heap;
    palette_insert(&encoder->blocks, KARST_AIR);
    const size_t start = output->size;
    const bool ok = ((encoder->canvas = thumbnail_create_canvas(clip)) || fail_memory(error)) &&
                    (clip->heightmap.samples ? write_heightmap : write_chunks)(encoder, progress) &&
                    write_palettes(encoder) && write_header(encoder, start);
    ZSTD_freeCCtx(encoder->compressor);
    buffer_free(&encoder->entries);
    buffer_free(&encoder->metadata);
    heap_free(encoder->canvas);
    heap_free(encoder);
    return ok;
}
