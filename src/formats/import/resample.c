#include "formats/import/resample.h"

static int scale_side(int side, int size, int longest_side) {
    return max_int((int)lround((double)side * size / longest_side), 1);
}

int3 scale_extent(int3 extent, int size) {
    const int longest = max_int(extent.x, max_int(extent.y, extent.z));
    return (int3){scale_side(extent.x, size, longest), scale_side(extent.y, size, longest),
                  scale_side(extent.z, size, longest)};
}

// ---- Height maps ----

// A tent filter over the source samples from `first` to `last`. It interpolates linearly when
// enlarging, and averages when reducing.
typedef struct tent_filter {
    double centre, radius;
    int first, last;
} tent_filter;

static tent_filter make_filter(int index, int source_count, int count) {
    const double ratio = (double)source_count / count;
    const double centre = (index + 0.5) * ratio - 0.5, radius = ratio > 1 ? ratio : 1;
    return (tent_filter){centre, radius, max_int((int)ceil(centre - radius), 0),
                         min_int((int)floor(centre + radius), source_count - 1)};
}

static double compute_weight(tent_filter filter, int index) {
    return filter.radius - fabs(index - filter.centre);
}

static void filter_rows(const heightmap *from, tent_filter filter, double *row) {
    double total = 0;
    for (int z = filter.first; z <= filter.last; z++)
        total += compute_weight(filter, z);
    memset(row, 0, (size_t)from->width * sizeof *row);
    for (int z = filter.first; z <= filter.last; z++) {
        const double weight = compute_weight(filter, z) / total;
        const uint16_t *samples = from->samples + (size_t)z * (size_t)from->width;
        for (int x = 0; x < from->width; x++)
            row[x] += weight * samples[x];
    }
}

static uint16_t filter_columns(const double *row, tent_filter filter) {
    double sum = 0, total = 0;
    for (int x = filter.first; x <= filter.last; x++) {
        sum += compute_weight(filter, x) * row[x];
        total += compute_weight(filter, x);
    }
    return (uint16_t)lround(sum / total);
}

bool resample_height_map(const heightmap *from, heightmap *to, heap *heap, progress_range progress,
                         karst_error *error) {
    double *row = heap_allocate(heap, (size_t)from->width * sizeof *row);
    bool ok = row || fail_memory(error);
    uint16_t *sample = to->samples;
    for (int z = 0; ok && z < to->length; z++) {
        filter_rows(from, make_filter(z, from->length, to->length), row);
        for (int x = 0; x < to->width; x++)
            *sample++ = filter_columns(row, make_filter(x, from->width, to->width));
        ok = progress_update(progress, (size_t)z, (size_t)to->length, error);
    }
    heap_free(row);
    return ok;
}

// ---- Models ----

typedef struct model_scaler {
    karst_box source;
    int3 extent;
    sparse cells, votes;
} model_scaler;

// Returns the new cell that contains the low corner of the source's `cell`.
static int3 scale_cell(const model_scaler *scaler, int3 cell) {
    const int3 offset = int3_subtract(cell, scaler->source.low),
               source = box_get_extent(scaler->source);
    return (int3){(int)((int64_t)offset.x * scaler->extent.x / source.x),
                  (int)((int64_t)offset.y * scaler->extent.y / source.y),
                  (int)((int64_t)offset.z * scaler->extent.z / source.z)};
}

// Boyer and Moore's vote: a value that most of the occupied cells have wins.
static bool add_vote(model_scaler *scaler, int3 cell, uint16_t value, karst_error *error) {
    const int votes = sparse_get(&scaler->votes, cell);
    const bool agrees = !votes || sparse_get(&scaler->cells, cell) == value;
    return (!agrees || sparse_set(&scaler->cells, cell, value, error)) &&
           sparse_set(&scaler->votes, cell,
                      (uint16_t)(agrees ? min_int(votes + 1, UINT16_MAX) : votes - 1), error);
}

static bool scale_brick(model_scaler *scaler, const brick *brick, progress_range progress,
                        karst_error *error) {
    const bool is_reducing = box_get_volume(scaler->source) >
                             (double)scaler->extent.x * scaler->extent.y * scaler->extent.z;
    const karst_box bounds = get_brick_bounds(brick->origin);
    FOR_BOX (cell, bounds) {
        const uint16_t value = brick->values[get_brick_index(cell)];
        if (!value)
            continue;
        const int3 low = scale_cell(scaler, cell), one = {1, 1, 1};
        if (is_reducing) {
            if (!add_vote(scaler, low, value, error))
                return false;
            continue;
        }
        const karst_box covered = {low,
                                   int3_subtract(scale_cell(scaler, int3_add(cell, one)), one)};
        FOR_BOX (target, covered)
            if (!sparse_set(&scaler->cells, target, value, error))
                return false;
        if (!progress_update(progress, 0, 1, error))
            return false;
    }
    return true;
}

static bool remove_voids(model *model, progress_range progress, karst_error *error) {
    const int entry_count = model_count_entries(model);
    uint16_t *table = heap_allocate_zeroed(model->heap, (size_t)entry_count + 1, sizeof *table);
    for (int value = 1; table && value <= entry_count; value++)
        table[value] = model_get_entry(model, value)->is_void ? 0 : (uint16_t)value;
    const bool ok =
        table ? sparse_translate(&model->cells, table, progress, error) : fail_memory(error);
    heap_free(table);
    return ok;
}

bool resample_model(model *model, int size, input *file, progress_range progress) {
    karst_error *error = file->error;
    model_scaler scaler = {.cells = sparse_make(model->heap), .votes = sparse_make(model->heap)};
    if (!remove_voids(model, progress_slice(progress, 0, 0.1), error) ||
        !sparse_find_bounds(&model->cells, progress_slice(progress, 0.1, 0.2), &scaler.source,
                            error))
        return false;
    if (box_is_empty(scaler.source))
        return true;
    scaler.extent = scale_extent(box_get_extent(scaler.source), size);
    if (int3_equal(scaler.extent, box_get_extent(scaler.source)))
        return true;
    bool ok = model_check_size(file, scaler.extent);
    const size_t count = sparse_get_brick_count(&model->cells);
    for (size_t index = 0; ok && index < count; index++) {
        const progress_range stage =
            progress_slice(progress, 0.2 + 0.8 * (double)index / (double)count, 1);
        ok = progress_update(stage, 0, 1, error) &&
             scale_brick(&scaler, sparse_get_brick(&model->cells, index), stage, error);
    }
    sparse_free(&scaler.votes);
    sparse_free(&model->cells);
    model->cells = scaler.cells;
    clip_metadata_free(&model->cell_metadata);
    model->cell_metadata = clip_metadata_make(model->heap);
    return ok;
}
