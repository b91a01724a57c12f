// Builds the draw list. A tile is split once all its children are meshed, and only if the tiles
// between it and the eye are split. A view ray therefore only passes from finer levels to coarser
// ones, where the coarser tile's seam closes any gap.
#include "base/vector.h"
#include "world/view/view.h"

enum { REBUILD_DISTANCE = 1 }; // cells of eye movement that invalidate the draw list

// Maps `step` 0, 1, 2, 3, 4, ... to 0, 1, -1, 2, -2, ...
static int decode_zigzag(int step) { return step % 2 ? (step + 1) / 2 : -step / 2; }
static int get_sign(int value) { return (value > 0) - (value < 0); }

static chunk_y_range get_split_rows(const clipmap_level *lod, int x, int z) {
    const clipmap_column *column = clipmap_find_column(lod, x, z);
    return column ? column->split : NO_ROWS;
}

// Returns the meshed rows of `column` that the next coarser level does not draw.
static chunk_y_range get_exposed_rows(const karst_viewer *viewer, const clipmap_level *lod,
                                      const clipmap_column *column) {
    return span_intersect(
        column->meshed,
        lod->level == viewer->clipmap.top
            ? clipmap_get_rows_within(viewer->anchor, lod->level, column->x, column->z,
                                      viewer->view + ANCHOR_STEP)
            : span_get_children(get_split_rows(lod + 1, column->x >> 1, column->z >> 1)));
}

static const view_slot *find_delivered_slot(const karst_viewer *viewer, int3 chunk) {
    const view_slot *slot = &viewer->slots[viewer_get_slot_index(viewer, chunk)];
    return slot->is_delivered && int3_equal(slot->chunk, chunk) ? slot : nullptr;
}

// A tile of level 1 has one child: the chunk with the same coordinates.
static chunk_y_range find_rows_with_chunks(const karst_viewer *viewer, const clipmap_column *column,
                                           chunk_y_range candidates, int eye_row) {
    chunk_y_range rows = {eye_row, eye_row - 1};
    while (rows.high < candidates.high &&
           find_delivered_slot(viewer, (int3){column->x, rows.high + 1, column->z}))
        rows.high++;
    while (rows.low > candidates.low &&
           find_delivered_slot(viewer, (int3){column->x, rows.low - 1, column->z}))
        rows.low--;
    return rows;
}

static chunk_y_range find_rows_with_tiles(const karst_viewer *viewer, const clipmap_level *lod,
                                          const clipmap_column *column) {
    chunk_y_range rows = clipmap_get_rows_within(viewer->anchor, lod->level, column->x, column->z,
                                                 lod[-1].radius + KEEP_MARGIN);
    for (int child = 0; child < 4 && !span_is_empty(rows); child++) {
        const clipmap_column *below =
            clipmap_find_column(lod - 1, 2 * column->x + child % 2, 2 * column->z + child / 2);
        chunk_y_range meshed = below ? below->meshed : NO_ROWS;
        rows = span_intersect(rows, (chunk_y_range){(meshed.low + 1) >> 1, (meshed.high - 1) >> 1});
    }
    return rows;
}

// Hysteresis: a tile starts to split inside the radius at which its children are meshed, and then
// stays split while it can. At the full radius, tiles nearer the eye could be evicted and flicker.
static chunk_y_range get_split_start_rows(const karst_viewer *viewer, const clipmap_level *lod,
                                          const clipmap_column *column) {
    return lod->level == 1 ? get_y_range_in_sphere(viewer->eye, column->x, column->z,
                                                   viewer->detail + REBUILD_DISTANCE, 0)
                           : clipmap_get_rows_within(viewer->eye, lod->level, column->x, column->z,
                                                     lod[-1].radius - ANCHOR_STEP);
}

static chunk_y_range compute_split_rows(const karst_viewer *viewer, const clipmap_level *lod,
                                        const clipmap_column *column, int3 eye) {
    chunk_y_range rows = span_contains(column->meshed, eye.y) ? column->meshed : NO_ROWS;
    if (column->x != eye.x)
        rows = span_intersect(
            rows, get_split_rows(lod, column->x + get_sign(eye.x - column->x), column->z));
    if (column->z != eye.z)
        rows = span_intersect(
            rows, get_split_rows(lod, column->x, column->z + get_sign(eye.z - column->z)));
    if (span_contains(rows, eye.y))
        rows = span_intersect(
            rows, span_union(column->was_split, get_split_start_rows(viewer, lod, column)));
    if (span_contains(rows, eye.y))
        rows = span_intersect(rows, get_exposed_rows(viewer, lod, column));
    if (span_contains(rows, eye.y))
        rows = span_intersect(rows, lod->level == 1
                                        ? find_rows_with_chunks(viewer, column, rows, eye.y)
                                        : find_rows_with_tiles(viewer, lod, column));
    return span_contains(rows, eye.y) ? rows : NO_ROWS;
}

static void split_level(const karst_viewer *viewer, const clipmap_level *lod) {
    for (int index = 0; index < lod->side * lod->side; index++) {
        lod->columns[index].was_split = lod->columns[index].split;
        lod->columns[index].split = NO_ROWS;
    }
    int3 eye = get_tile_position(viewer->eye, lod->level);
    // Iterate outwards, since a column depends on its neighbours towards the eye.
    for (int z = 0; z < lod->side; z++)
        for (int x = 0; x < lod->side; x++) {
            clipmap_column *column =
                clipmap_find_column(lod, eye.x + decode_zigzag(x), eye.z + decode_zigzag(z));
            if (column)
                column->split = compute_split_rows(viewer, lod, column, eye);
        }
}

// Columns that were meshed at different times may disagree about an edit, and need seams.
static chunk_y_range get_inconsistent_rows(const clipmap_column *column) {
    return column->is_remeshing ? column->meshed : column->stale;
}

static void append_column(karst_viewer *viewer, const clipmap_level *lod,
                          const clipmap_column *column) {
    chunk_y_range rows = get_exposed_rows(viewer, lod, column), seamed[KARST_FACE_COUNT];
    if (span_is_empty(rows) || span_covers(column->split, rows))
        return;
    chunk_y_range any_seamed = NO_ROWS;
    for (karst_face face = 0; face < KARST_FACE_COUNT; face++) {
        int3 step = get_face_normal(face);
        const clipmap_column *next =
            clipmap_find_column(lod, column->x + step.x, column->z + step.z);
        seamed[face] =
            next ? (chunk_y_range){next->split.low - step.y, next->split.high - step.y} : NO_ROWS;
        if (next && next != column)
            seamed[face] = span_union(seamed[face], span_union(get_inconsistent_rows(column),
                                                               get_inconsistent_rows(next)));
        any_seamed = span_union(any_seamed, seamed[face]);
    }
    for (int row = rows.low; row <= rows.high; row++) {
        int index = clipmap_get_tile_index(lod, column, row);
        if (lod->contents[index] == TILE_EMPTY || span_contains(column->split, row))
            continue;
        unsigned seams = 0;
        for (karst_face face = 0; span_contains(any_seamed, row) && face < KARST_FACE_COUNT; face++)
            seams |= (unsigned)span_contains(seamed[face], row) << face;
        if (seams || lod->contents[index] == TILE_SURFACE)
            viewer->draw_list[viewer->draw_count++] =
                (karst_shown){lod->first_slot + (uint32_t)index, (uint8_t)seams};
    }
}

static void build_draw_list(karst_viewer *viewer) {
    const clipmap *clipmap = &viewer->clipmap;
    for (int level = clipmap->top; level >= 1; level--)
        split_level(viewer, &clipmap->levels[level]);
    viewer->draw_count = 0;
    for (uint32_t index = 0; index < viewer_count_chunk_slots(viewer); index++) {
        const view_slot *slot = &viewer->slots[index];
        if (slot->mesh_hash &&
            (!clipmap->top ||
             span_contains(get_split_rows(&clipmap->levels[1], slot->chunk.x, slot->chunk.z),
                           slot->chunk.y)))
            viewer->draw_list[viewer->draw_count++] = (karst_shown){.slot = index};
    }
    for (const clipmap_level *lod = &clipmap->levels[1]; lod <= &clipmap->levels[clipmap->top];
         lod++)
        for (int index = 0; index < lod->side * lod->side; index++)
            if (!span_is_empty(lod->columns[index].meshed))
                append_column(viewer, lod, &lod->columns[index]);
}

const karst_shown *karst_viewer_shown(karst_viewer *viewer, size_t *count) {
    viewer->is_draw_list_stale |=
        !int3_equal(get_tile_position(viewer->eye, 1), get_tile_position(viewer->position, 1)) ||
        point_length(point_subtract(viewer->position, viewer->eye)) > REBUILD_DISTANCE;
    if (viewer->is_draw_list_stale) {
        viewer->eye = viewer->position;
        build_draw_list(viewer);
    }
    viewer->is_draw_list_stale = false;
    *count = viewer->draw_count;
    return viewer->draw_list;
}
