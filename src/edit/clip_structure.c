#include "edit/clip_structure.h"

enum {
    MAX_SIDE_AREA = 1 << 24,
    TERRACE_HEADROOM = 3,   // in cells above a floor that has no roof
    MAX_DOORWAY_RADIUS = 2, // an opening up to twice as wide does not break an enclosure
};

static bool is_structural(const clip_structure *structure, karst_block block) {
    return block != KARST_AIR &&
           !block_table_get_variant(structure->clip->blocks, block)->info.is_replaceable;
}

static block_span *get_x_span(const clip_structure *structure, int3 cell) {
    return &structure->x_spans[cell.y * structure->size.z + cell.z];
}
static block_span *get_y_span(const clip_structure *structure, int3 cell) {
    return &structure->y_spans[cell.z * structure->size.x + cell.x];
}
static block_span *get_z_span(const clip_structure *structure, int3 cell) {
    return &structure->z_spans[cell.y * structure->size.x + cell.x];
}

static void extend_span(block_span *span, int coordinate) {
    span->start = span->end ? min_int(span->start, coordinate) : coordinate;
    span->end = max_int(span->end, coordinate + 1);
}

static bool span_contains(const block_span *span, int coordinate) {
    return coordinate >= span->start && coordinate < span->end;
}

static void add_brick(clip_structure *structure, const brick *brick) {
    const karst_box box = structure->clip->box;
    const karst_box part = box_intersect(get_brick_bounds(brick->origin), box);
    FOR_ROWS (y, z, part)
        for (int3 at = {part.low.x, y, z}; at.x <= part.high.x; at.x++) {
            if (!is_structural(structure, brick->values[get_brick_index(at)]))
                continue;
            const int3 cell = int3_subtract(at, box.low);
            extend_span(get_x_span(structure, cell), cell.x);
            extend_span(get_y_span(structure, cell), cell.y);
            extend_span(get_z_span(structure, cell), cell.z);
            structure->lowest_y = min_int(structure->lowest_y, cell.y);
        }
}

bool clip_structure_open(clip_structure *structure, const karst_clip *clip, progress_range progress,
                         karst_error *error) {
    const int3 size = box_get_extent(clip->box);
    const sparse *blocks = &clip->channels[CHANNEL_BLOCK];
    *structure = (clip_structure){clip, size, .lowest_y = size.y};
    if (!sparse_get_brick_count(blocks))
        return true;
    const size_t x_count = (size_t)size.y * (size_t)size.z,
                 y_count = (size_t)size.z * (size_t)size.x,
                 z_count = (size_t)size.y * (size_t)size.x;
    if (x_count > MAX_SIDE_AREA || y_count > MAX_SIDE_AREA || z_count > MAX_SIDE_AREA)
        return fail(error, KARST_ERROR_LIMIT,
                    "a clip of %dx%dx%d cells is too large for carving or a foundation: the limit "
                    "is %d cells on each side",
                    size.x, size.y, size.z, MAX_SIDE_AREA);
    structure->x_spans = heap_allocate_zeroed(clip->blocks->content->heap,
                                              x_count + y_count + z_count, sizeof(block_span));
    if (!structure->x_spans)
        return fail_memory(error);
    structure->y_spans = structure->x_spans + x_count;
    structure->z_spans = structure->y_spans + y_count;
    for (size_t index = 0; index < sparse_get_brick_count(blocks); index++) {
        if (!progress_update(progress, index, sparse_get_brick_count(blocks), error))
            return false;
        add_brick(structure, sparse_get_brick(blocks, index));
    }
    return true;
}

void clip_structure_close(clip_structure *structure) { heap_free(structure->x_spans); }

static bool is_in_clip(const clip_structure *structure, int3 cell) {
    return (unsigned)cell.x < (unsigned)structure->size.x &&
           (unsigned)cell.y < (unsigned)structure->size.y &&
           (unsigned)cell.z < (unsigned)structure->size.z;
}

static bool is_between_walls(const clip_structure *structure, int3 cell) {
    return is_in_clip(structure, cell) && span_contains(get_x_span(structure, cell), cell.x) &&
           span_contains(get_z_span(structure, cell), cell.z);
}

static karst_block get_block(const clip_structure *structure, int3 cell) {
    const karst_clip *clip = structure->clip;
    return sparse_get(&clip->channels[CHANNEL_BLOCK], int3_add(cell, clip->box.low));
}

// A cell in line with a doorway has walls on one axis only, and enclosed air beside it.
static bool is_enclosed(const clip_structure *structure, int3 cell) {
    const bool along_x = span_contains(get_x_span(structure, cell), cell.x);
    const bool along_z = span_contains(get_z_span(structure, cell), cell.z);
    if (along_x == along_z)
        return along_x;
    for (int offset = -MAX_DOORWAY_RADIUS; offset <= MAX_DOORWAY_RADIUS; offset++) {
        const int3 other = {cell.x + along_x * offset, cell.y, cell.z + along_z * offset};
        if (is_between_walls(structure, other) &&
            !is_structural(structure, get_block(structure, other)))
            return true;
    }
    return false;
}

carve_role clip_structure_get_role(const clip_structure *structure, int3 cell) {
    if (!structure->x_spans || !is_in_clip(structure, cell))
        return CARVE_OUTSIDE;
    const block_span *column = get_y_span(structure, cell);
    const bool is_in_column = span_contains(column, cell.y);
    if (is_in_column && block_is_opaque(get_block(structure, cell)))
        return CARVE_WALL;
    const bool is_above_floor = column->end && column->start <= structure->lowest_y + 1 &&
                                cell.y > column->start &&
                                cell.y <= column->start + TERRACE_HEADROOM;
    const karst_clip *clip = structure->clip;
    return (is_in_column || is_above_floor || is_enclosed(structure, cell)) &&
                   !sparse_get(&clip->voids, int3_add(cell, clip->box.low))
               ? CARVE_INTERIOR
               : CARVE_OUTSIDE;
}

static bool void_row(karst_clip *clip, const clip_structure *structure, int y, int z,
                     karst_error *error) {
    for (int3 at = {clip->box.low.x, y, z}; at.x <= clip->box.high.x; at.x++)
        if (clip_structure_get_role(structure, int3_subtract(at, clip->box.low)) == CARVE_OUTSIDE &&
            !sparse_get(&clip->channels[CHANNEL_BLOCK], at) &&
            !sparse_get(&clip->channels[CHANNEL_WATER], at) &&
            !sparse_set(&clip->voids, at, 1, error))
            return false;
    return true;
}

bool clip_void_surroundings(karst_clip *clip, progress_range progress, karst_error *error) {
    clip_structure structure;
    bool ok = clip_structure_open(&structure, clip, progress_slice(progress, 0, 0.2), error);
    const size_t row_count = (size_t)structure.size.y * (size_t)structure.size.z;
    for (size_t row = 0; ok && row < row_count; row++)
        ok = progress_update(progress_slice(progress, 0.2, 1), row, row_count, error) &&
             void_row(clip, &structure, clip->box.low.y + (int)(row / (size_t)structure.size.z),
                      clip->box.low.z + (int)(row % (size_t)structure.size.z), error);
    clip_structure_close(&structure);
    return ok;
}
