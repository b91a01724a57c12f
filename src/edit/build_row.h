// One row of a building shape along x, as disjoint spans of equal pieces.
#pragma once

#include "base/coords.h"

// What a cell is in its shape. A piece with four values is indexed by clockwise quarter turns.
typedef enum build_piece : uint8_t {
    PIECE_WHOLE,                    // the pattern's block, in four rotations
    PIECE_SLOPE = PIECE_WHOLE + 4,  // ascends to the north
    PIECE_HIP = PIECE_SLOPE + 4,    // the outer corner that ascends to the north-west
    PIECE_VALLEY = PIECE_HIP + 4,   // the inner corner that does so
    PIECE_VERGE = PIECE_VALLEY + 4, // an inverted slope, whose full side is to the north
    PIECE_ROOF_CUBE = PIECE_VERGE + 4,
    PIECE_BOTTOM_SLAB,
    PIECE_TOP_SLAB,
    PIECE_GABLE,
    PIECE_INTERIOR, // enclosed space, which gets no block
} build_piece;

// `piece` may be -1, for a cell outside the shape.
static inline bool piece_has_block(int piece) { return piece >= 0 && piece != PIECE_INTERIOR; }

// The quarter turns from north.
enum { TURN_NORTH, TURN_EAST, TURN_SOUTH, TURN_WEST };

typedef struct build_span {
    int low, high; // inclusive
    build_piece piece;
} build_span;

enum { MAX_ROW_SPANS = 6 };

typedef struct build_row {
    int count;
    build_span spans[MAX_ROW_SPANS];
} build_row;

// Does nothing if `low` exceeds `high`.
static inline void build_row_add_span(build_row *row, int low, int high, int piece) {
    if (low <= high)
        row->spans[row->count++] = (build_span){low, high, (build_piece)piece};
}

#define FOR_ROW_SPANS(span, row)                                                                   \
    for (const build_span *span = (row).spans; span < (row).spans + (row).count; span++)

// Returns the piece at `x`, or -1 if no span contains it.
static inline int build_row_find_piece(const build_row *row, int x) {
    FOR_ROW_SPANS (span, *row)
        if (x >= span->low && x <= span->high)
            return span->piece;
    return -1;
}
