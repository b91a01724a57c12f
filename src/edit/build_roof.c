#include "edit/build_roof.h"

#include <limits.h>

// A ring's inset is its distance from the footprint's edge, and is negative in the overhang. A
// level is a height above `footprint.low.y`.

static int get_narrowest_width(const roof_geometry *roof) {
    const int3 size = box_get_extent(roof->footprint);
    return min_int(roof->slopes_x ? size.x : INT_MAX, roof->slopes_z ? size.z : INT_MAX);
}

static int get_max_inset(const roof_geometry *roof) { return (get_narrowest_width(roof) - 1) / 2; }

// Returns the highest level of the ring at `inset`.
static int get_ring_level(const roof_geometry *roof, int inset) {
    if (roof->desc.pitch == KARST_PITCH_SHALLOW)
        return inset >> 1;
    return roof->desc.pitch == KARST_PITCH_STEEP ? 2 * inset + 1 : inset;
}

karst_box roof_get_bounds(const roof_geometry *roof) {
    const int overhang = roof->desc.overhang, base = roof->footprint.low.y;
    karst_box bounds = box_expand(roof->footprint, overhang);
    bounds.low.y = base + min_int(get_ring_level(roof, -overhang), 0);
    bounds.high.y = base + get_ring_level(roof, get_max_inset(roof));
    return bounds;
}

// Returns PIECE_SLOPE for a ring whose pieces depend on their side.
static build_piece get_ring_piece(const roof_geometry *roof, int inset, int level) {
    if (roof->desc.pitch == KARST_PITCH_SHALLOW && inset & 1) // a top slab would leave a gap
        return inset < 0 ? PIECE_TOP_SLAB : PIECE_ROOF_CUBE;
    if (level != get_ring_level(roof, inset))
        return PIECE_ROOF_CUBE;
    const bool is_ridge = 2 * inset + 1 == get_narrowest_width(roof);
    return is_ridge || roof->desc.pitch == KARST_PITCH_SHALLOW ? PIECE_BOTTOM_SLAB : PIECE_SLOPE;
}

// Adds the north or south side of a ring. Every hip is a left corner of the side that follows it
// anticlockwise, which is what the connection rules give for any width.
static void add_ring_side(const roof_geometry *roof, int inset, build_piece piece, bool is_north,
                          build_row *row) {
    const int x_inset = roof->slopes_x ? inset : -roof->desc.overhang;
    const int low = roof->footprint.low.x + x_inset, high = roof->footprint.high.x - x_inset;
    const int turn = is_north ? TURN_SOUTH : TURN_NORTH;
    if (piece != PIECE_SLOPE || !roof->slopes_x) {
        build_row_add_span(row, low, high, piece == PIECE_SLOPE ? PIECE_SLOPE + turn : piece);
        return;
    }
    build_row_add_span(row, low, low, PIECE_HIP + (is_north ? TURN_SOUTH : TURN_EAST));
    build_row_add_span(row, low + 1, high - 1, PIECE_SLOPE + turn);
    build_row_add_span(row, high, high, PIECE_HIP + (is_north ? TURN_WEST : TURN_NORTH));
}

// Adds the two cells in which a row crosses a ring.
static void add_ring_crossing(const roof_geometry *roof, int inset, build_piece piece,
                              build_row *row) {
    const int low = roof->footprint.low.x + inset, high = roof->footprint.high.x - inset;
    build_row_add_span(row, low, low, piece == PIECE_SLOPE ? PIECE_SLOPE + TURN_EAST : piece);
    if (high > low)
        build_row_add_span(row, high, high, piece == PIECE_SLOPE ? PIECE_SLOPE + TURN_WEST : piece);
}

// Adds the attic and the gable ends, from `inset` inwards.
static void add_attic(const roof_geometry *roof, int inset, int z, build_row *row) {
    const karst_box *footprint = &roof->footprint;
    const build_piece gable = roof->desc.has_open_gables ? PIECE_INTERIOR : PIECE_GABLE;
    const int low = footprint->low.x, high = footprint->high.x;
    if (roof->slopes_x) {
        const bool is_end = !roof->slopes_z && (z == footprint->low.z || z == footprint->high.z);
        build_row_add_span(row, low + inset, high - inset, is_end ? gable : PIECE_INTERIOR);
        return;
    }
    build_row_add_span(row, low, low, gable);
    build_row_add_span(row, low + 1, high - 1, PIECE_INTERIOR);
    build_row_add_span(row, max_int(high, low + 1), high, gable);
}

// Slopes touch only along their edges, so the overhang at a gable end is lined with inverted ones,
// at `inset`.
static void add_verge(const roof_geometry *roof, int inset, int z, build_row *row) {
    const karst_box *footprint = &roof->footprint;
    const int low = footprint->low.x, high = footprint->high.x, overhang = roof->desc.overhang;
    const bool is_ridge = 2 * inset + 1 == get_narrowest_width(roof);
    if (roof->desc.pitch != KARST_PITCH_NORMAL || inset > get_max_inset(roof))
        return;
    if (!roof->slopes_x && (z == footprint->low.z + inset || z == footprint->high.z - inset)) {
        const int piece =
            is_ridge ? PIECE_ROOF_CUBE
                     : PIECE_VERGE + (z == footprint->low.z + inset ? TURN_NORTH : TURN_SOUTH);
        build_row_add_span(row, low - overhang, low - 1, piece);
        build_row_add_span(row, high + 1, high + overhang, piece);
    } else if (!roof->slopes_z && (z < footprint->low.z || z > footprint->high.z)) {
        build_row_add_span(row, low + inset, low + inset,
                           is_ridge ? PIECE_ROOF_CUBE : PIECE_VERGE + TURN_WEST);
        build_row_add_span(row, high - inset + is_ridge, high - inset, PIECE_VERGE + TURN_EAST);
    }
}

void roof_list_spans(const roof_geometry *roof, int y, int z, build_row *row) {
    const karst_box *footprint = &roof->footprint;
    const int level = y - footprint->low.y;
    const int north_inset = z - footprint->low.z, south_inset = footprint->high.z - z;
    const int row_inset = roof->slopes_z ? min_int(north_inset, south_inset) : INT_MAX;
    const bool is_shallow = roof->desc.pitch == KARST_PITCH_SHALLOW;
    const int first = is_shallow                              ? 2 * level
                      : roof->desc.pitch == KARST_PITCH_STEEP ? level >> 1
                                                              : level;
    const int last = min_int(first + is_shallow, get_max_inset(roof));
    for (int inset = max_int(first, -roof->desc.overhang); inset <= last; inset++) {
        const build_piece piece = get_ring_piece(roof, inset, level);
        if (row_inset == inset)
            add_ring_side(roof, inset, piece, north_inset == inset, row);
        if (row_inset <= inset)
            return;
        if (roof->slopes_x)
            add_ring_crossing(roof, inset, piece, row);
    }
    add_verge(roof, last + 1, z, row);
    if (level >= 0 && north_inset >= 0 && south_inset >= 0)
        add_attic(roof, last + 1, z, row);
}
