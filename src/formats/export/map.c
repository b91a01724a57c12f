// The image is written in bands of CHUNK_SIZE rows.
#include "formats/export/map.h"

#include "base/result.h"
#include "formats/export/map_column.h"
#include "shared/png_writer.h"

#include <string.h>

typedef struct map {
    export_job *job;
    int width;
    bool has_heights; // instead of colours
    map_painter *painter;
    uint8_t *row;
    map_column *columns; // the last row of the band before, and then this band's
} map;

static map_column *get_column(const map *map, int x, int z) {
    return &map->columns[((z & CHUNK_MASK) + 1) * map->width + x - map->job->desc.box.low.x];
}

static bool scan_chunk_column(const map *map, int chunk_x, int chunk_z) {
    const cell_source *source = map->job->source;
    const karst_box box = map->job->desc.box, chunks = box_to_chunks(box);
    bool is_resolved = false;
    for (int3 chunk = {chunk_x, chunks.high.y, chunk_z}; !is_resolved && chunk.y >= chunks.low.y;
         chunk.y--) {
        const chunk_cells *cells = source->get_chunk(source->context, chunk);
        if (!cells)
            return false;
        const karst_box part = box_intersect(box, get_chunk_bounds(chunk));
        is_resolved = map_scan_chunk(map->painter, cells, part,
                                     get_column(map, part.low.x, part.low.z), map->width);
    }
    return true;
}

// The top of the box is white, and an empty column is black.
static void compute_heights(const map *map, const map_column *columns) {
    const double scale = (double)UINT16_MAX / box_get_extent(map->job->desc.box).y;
    for (int x = 0; x < map->width; x++) {
        const double height = isnan(columns[x].height) ? 0 : columns[x].height;
        const uint16_t sample = (uint16_t)clamp_int((int)lround(height * scale), 0, UINT16_MAX);
        memcpy(map->row + sizeof sample * (size_t)x, &sample, sizeof sample);
    }
}

static void shade_columns(const map *map, const map_column *columns, const map_column *north) {
    for (int x = 0; x < map->width; x++)
        map_shade_column(&columns[x],
                         map_get_rise(&columns[max_int(x - 1, 0)], &columns[x]) +
                             map_get_rise(&north[x], &columns[x]),
                         &map->row[4 * x]);
}

// Without `png`, the rows are written as raw samples.
static bool draw_bands(const map *map, png_writer *png, karst_error *error) {
    const karst_box box = map->job->desc.box, chunks = box_to_chunks(box);
    const int across = chunks.high.x - chunks.low.x + 1, bands = chunks.high.z - chunks.low.z + 1;
    for (int band = 0; band < bands; band++) {
        memcpy(map->columns, get_column(map, box.low.x, CHUNK_MASK),
               (size_t)map->width * sizeof(map_column));
        for (int index = 0; index < CHUNK_SIZE * map->width; index++)
            map->columns[map->width + index] = MAP_EMPTY_COLUMN;
        for (int chunk_x_offset = 0; chunk_x_offset < across; chunk_x_offset++)
            if (!scan_chunk_column(map, chunks.low.x + chunk_x_offset, chunks.low.z + band) ||
                !export_advance(map->job, (band + (chunk_x_offset + 1.0) / across) / bands, error))
                return false;
        const karst_box part =
            box_intersect(box, get_chunk_bounds((int3){.z = chunks.low.z + band}));
        for (int z = part.low.z; z <= part.high.z; z++) {
            const map_column *columns = get_column(map, box.low.x, z);
            if (map->has_heights)
                compute_heights(map, columns);
            else
                shade_columns(map, columns, z == box.low.z ? columns : columns - map->width);
            if (png)
                png_add_rows(png, map->row, 1);
            else
                fwrite(map->row, sizeof(uint16_t), (size_t)map->width, map->job->output.file);
        }
    }
    return true;
}

static bool draw_map(const map *map, bool is_raw, karst_error *error) {
    const karst_box box = map->job->desc.box;
    *map->painter = (map_painter){map->job->source->blocks, map->job->desc.layers, box.low.y,
                                  .max_y = box.high.y};
    if (is_raw)
        return draw_bands(map, nullptr, error);
    png_writer png = png_begin(&map->job->output, map->width, box.high.z - box.low.z + 1,
                               map->has_heights ? PNG_GREY_16 : PNG_FLAT_RGBA);
    const bool drawn = draw_bands(map, &png, error);
    return png_end(&png, drawn ? error : nullptr) && drawn;
}

static bool write_map(export_job *job, bool is_raw, karst_error *error) {
    heap *heap = pool_get_heap(job->pool);
    const int width = job->desc.box.high.x - job->desc.box.low.x + 1;
    const map map = {.job = job,
                     .width = width,
                     .has_heights = is_raw || job->desc.is_height_map,
                     .painter = heap_allocate(heap, sizeof *map.painter),
                     .row = heap_allocate(heap, 4 * (size_t)width),
                     .columns = heap_allocate_zeroed(heap, (CHUNK_SIZE + 1) * (size_t)width,
                                                     sizeof(map_column))};
    const bool drawn =
        map.painter && map.row && map.columns ? draw_map(&map, is_raw, error) : fail_memory(error);
    heap_free(map.painter);
    heap_free(map.row);
    heap_free(map.columns);
    return drawn;
}

bool map_write(export_job *job, karst_error *error) { return write_map(job, false, error); }

bool map_write_raw_heights(export_job *job, karst_error *error) {
    const int3 size = box_get_extent(job->desc.box);
    if (size.x != size.z)
        return fail(error, KARST_ERROR_ARGUMENT,
                    "a .r16 file has no header, so its box must be square, not %d by %d cells",
                    size.x, size.z);
    return write_map(job, true, error);
}
