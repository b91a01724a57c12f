#include "landscape/erosion.h"

#include "base/result.h"
#include "landscape/noise.h"
#include "landscape/survey.h"

// Heights are in 1/BRUSH_UNIT of the grid's step, so a difference of BRUSH_UNIT is a slope of 1.
enum {
    SAMPLES_PER_RADIUS = 25,
    MAX_SAMPLES = 1 << 18,
    MARGIN = 2, // samples around the brush's box
    ITERATION_COUNT = 4,
    NO_SURFACE = INT32_MIN,
    TALUS_SLOPE = BRUSH_UNIT * 9 / 10,
    DEPOSITION_SLOPE = BRUSH_UNIT / 4,
    MIN_CHANNEL_AREA = 4, // in samples: less rain than this cuts nothing
};

typedef struct erosion_sample {
    int32_t initial_height, height;
    int32_t change;
    int32_t receiver; // the index of the sample that it drains to, or -1
    int32_t slope;    // towards `receiver`
    int32_t area, sediment;
    int32_t donor_count; // of those that have not drained yet; -1 once it has drained itself
    uint32_t hash;
} erosion_sample;

typedef struct erosion_grid {
    erosion_sample *samples;
    int width, length;
    int offsets[8]; // of the neighbours; the first four share an edge
} erosion_grid;

// The border of the grid has no surface, so every other sample has eight neighbours.
#define FOR_SAMPLES(sample, grid)                                                                  \
    for (erosion_sample *sample = (grid)->samples,                                                 \
                        *sample##_end = sample + (ptrdiff_t)(grid)->width * (grid)->length;        \
         sample < sample##_end; sample++)                                                          \
        if (sample->height != NO_SURFACE)

static int get_slope(const erosion_sample *sample, const erosion_sample *neighbour, int direction) {
    const int drop = neighbour->height == NO_SURFACE ? 0 : sample->height - neighbour->height;
    return direction < 4 ? drop : drop * 181 / 256;
}

// Each sample drains to its steepest neighbour after a fixed random bias. The bias makes channels
// meander and merge, even on a plane.
static void route_rain(erosion_grid *grid) {
    FOR_SAMPLES (sample, grid) {
        sample->receiver = -1;
        sample->area = 1;
        sample->slope = sample->sediment = sample->donor_count = sample->change = 0;
    }
    FOR_SAMPLES (sample, grid) {
        int best = 0;
        for (int direction = 0; direction < 8; direction++) {
            const erosion_sample *neighbour = sample + grid->offsets[direction];
            const int slope = get_slope(sample, neighbour, direction);
            const int score = slope * (int)(8 + (sample->hash >> 4 * direction & 15));
            if (score > best) {
                best = score;
                sample->slope = slope;
                sample->receiver = (int32_t)(neighbour - grid->samples);
            }
        }
        if (sample->receiver >= 0)
            grid->samples[sample->receiver].donor_count++;
    }
}

// Stream power: the cut grows with the slope, and with the root of the area that drains here.
static void drain_sample(erosion_sample *sample) {
    const int power = (int)sqrt(256.0 * clamp_int(sample->area - MIN_CHANNEL_AREA, 0, 36));
    const int cut = min_int(sample->slope, BRUSH_UNIT) * power / 48;
    const int capacity = sample->slope < DEPOSITION_SLOPE ? 0 : sample->sediment;
    const int deposit = min_int((sample->sediment - capacity) / 4, BRUSH_UNIT / 2);
    sample->change = deposit - cut;
    sample->sediment += cut - deposit;
    sample->donor_count = -1;
}

static void cut_channels(erosion_grid *grid) {
    FOR_SAMPLES (source, grid)
        for (erosion_sample *sample = source; sample->donor_count == 0;) {
            drain_sample(sample);
            if (sample->receiver < 0)
                break;
            erosion_sample *receiver = &grid->samples[sample->receiver];
            receiver->area += sample->area;
            receiver->sediment += sample->sediment;
            receiver->donor_count--;
            sample = receiver;
        }
    // A channel one sample wide would alias, so the changes pass through a tent filter.
    FOR_SAMPLES (sample, grid) {
        int sum = 4 * sample->change;
        for (int direction = 0; direction < 8; direction++)
            sum += sample[grid->offsets[direction]].change * (direction < 4 ? 2 : 1);
        sample->height += sum / 16;
    }
}

// Moves material down each slope that is steeper than TALUS_SLOPE, and conserves its volume.
static void slide_talus(erosion_grid *grid) {
    FOR_SAMPLES (sample, grid)
        sample->change = 0;
    FOR_SAMPLES (sample, grid)
        for (int direction = 0; direction < 8; direction++) {
            erosion_sample *neighbour = sample + grid->offsets[direction];
            const int moved = clamp_int(get_slope(sample, neighbour, direction) - TALUS_SLOPE, 0,
                                        3 * BRUSH_UNIT) /
                              24;
            sample->change -= moved;
            neighbour->change += moved;
        }
    FOR_SAMPLES (sample, grid)
        sample->height += sample->change;
}

// The grid is aligned to multiples of its step, so that consecutive operations deepen the same
// channels.
static displacement_map lay_out_map(const brush *brush) {
    const karst_box box = brush->box;
    for (int step = brush->rule.radius / (SAMPLES_PER_RADIUS * BRUSH_UNIT) + 1;; step++) {
        const int x = (box.low.x / step - MARGIN - 1) * step;
        const int z = (box.low.z / step - MARGIN - 1) * step;
        const displacement_map map = {.x = x,
                                      .z = z,
                                      .width = (box.high.x - x) / step + MARGIN + 1,
                                      .length = (box.high.z - z) / step + MARGIN + 1,
                                      .step = step};
        if ((int64_t)map.width * map.length <= MAX_SAMPLES)
            return map;
    }
}

static bool read_heights(erosion_grid *grid, const displacement_map *map, karst_box box,
                         const cell_source *source) {
    survey survey;
    survey_open(&survey, source);
    for (int row = 0; row < map->length; row++) {
        for (int column = 0; column < map->width; column++) {
            const int x = map->x + column * map->step, z = map->z + row * map->step;
            const bool is_border =
                row == 0 || column == 0 || row == map->length - 1 || column == map->width - 1;
            const terrain_surface surface =
                is_border ? (terrain_surface){}
                          : survey_find_top_surface(&survey, x, z, box.high.y, box.low.y);
            const int32_t height =
                surface.is_found ? (int32_t)(surface.height * BRUSH_UNIT / map->step) : NO_SURFACE;
            grid->samples[row * map->width + column] =
                (erosion_sample){height, height, .hash = hash_column(x, z, 0)};
        }
        if (row * map->step % (4 * CHUNK_SIZE) < map->step && !survey_report_progress(&survey, 0))
            return false;
    }
    return !survey.reader.missing;
}

bool erosion_compute_map(const brush *brush, const cell_source *source, buffer *storage,
                         displacement_map *map, karst_error *error) {
    *map = lay_out_map(brush);
    const int width = map->width;
    const size_t count = (size_t)width * (size_t)map->length;
    buffer_clear(storage);
    map->values = buffer_extend(storage, count * sizeof *map->values);
    erosion_grid grid = {heap_allocate(storage->heap, count * sizeof *grid.samples),
                         width,
                         map->length,
                         {-1, 1, -width, width, -width - 1, -width + 1, width - 1, width + 1}};
    const bool ok = ((map->values && grid.samples) || fail_memory(error)) &&
                    read_heights(&grid, map, brush->box, source);
    for (int iteration = 0; ok && iteration < ITERATION_COUNT; iteration++) {
        route_rain(&grid);
        cut_channels(&grid);
        slide_talus(&grid);
    }
    const int limit = brush_get_full_displacement(&brush->rule);
    for (size_t index = 0; ok && index < count; index++)
        map->values[index] =
            clamp_int((grid.samples[index].height - grid.samples[index].initial_height) * map->step,
                      -limit, limit);
    heap_free(grid.samples);
    return ok;
}
