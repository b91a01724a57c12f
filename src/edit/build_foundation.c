#include "edit/build_foundation.h"

#include "edit/placement.h"

static bool is_on_outline(const build *build, int3 cell) {
    for (karst_face face = 0; face < KARST_FACE_COUNT; face++)
        if (face / 2 != 1 &&
            !piece_has_block(build_find_piece(build, int3_add(cell, get_face_normal(face)))))
            return true;
    return false;
}

// Returns the number of vacant cells under `cell`, or 0 if nothing is within the maximum depth.
static int measure_gap(const build *build, chunk_reader reader, int3 cell) {
    for (int depth = 0; depth <= KARST_MAX_BUILD_FOUNDATION && --cell.y >= KARST_MIN_Y; depth++) {
        const karst_contents contents = build_read_contents(build, reader, cell);
        if (contents.buried ||
            !variant_is_vacant(block_table_get_variant(build->blocks, contents.block)))
            return depth;
    }
    return 0;
}

static bool add_column(build *build, chunk_reader reader, int3 cell, build_piece piece) {
    for (int remaining = measure_gap(build, reader, cell); remaining > 0; remaining--) {
        cell.y--;
        karst_block block;
        if (build_choose_block(build, reader, cell, piece, &block) &&
            !hash_table_put(&build->planned, &cell, &block))
            return false;
    }
    return true;
}

bool build_add_foundation(build *build, chunk_reader reader) {
    const karst_box bounds = build->geometry.bounds;
    if (geometry_is_roof(&build->geometry))
        return true;
    for (int z = bounds.low.z; z <= bounds.high.z; z++) {
        const build_row row = geometry_get_row(&build->geometry, bounds.low.y, z);
        FOR_ROW_SPANS (span, row)
            for (int3 cell = {span->low, bounds.low.y, z};
                 span->piece != PIECE_INTERIOR && cell.x <= span->high; cell.x++)
                if (is_on_outline(build, cell) && !add_column(build, reader, cell, span->piece))
                    return false;
    }
    return true;
}
