// A column of cubes or water represents the square centred on it, clipped to the tile.
#include "lod/planar_faces.h"

static constexpr float WATER_DROP = 1.0F / 8;

// Approximates the ambient occlusion that steps have at full detail.
static constexpr float STEP_SHADE = 0.1F;

// The weight of the top's colour in a step's side at level 1. It is 1 at coarser levels.
static constexpr float NEAR_STEP_TOP_WEIGHT = 0.7F;

// Lower exposed sides of water are only the rounding of its bank's height.
static constexpr float MIN_WATERFALL_HEIGHT = 2;
static constexpr float WATERFALL_OFFSET = 1.0F / 16; // in LOD cells, from a cliff of cubes
static constexpr float WATERFALL_FOAM_WEIGHT = 0.55F;

static float get_square_low(int column) { return fmaxf((float)column - 0.5F, 0); }
static float get_square_high(int column) { return fminf((float)column + 0.5F, TILE_CELLS); }

static lod_patch make_horizontal_patch(const lod_tile *tile, int x, int z, float y,
                                       karst_colour colour, uint16_t top_tile) {
    return (lod_patch){
        tile_convert_height(tile, y),
        {get_square_low(x), get_square_low(z)},
        {get_square_high(x), get_square_high(z)},
        {colour, colour, top_tile, lod_compute_light(tile->terrain, x, z, y), false}};
}

static lod_patch make_top_patch(const lod_tile *tile, int x, int z, const lod_span *span) {
    lod_appearance appearance = get_block_appearance(tile->palette, span->top);
    return make_horizontal_patch(
        tile, x, z, span->high,
        tile_apply_cover_tint(tile, get_column_index(x, z), span->high, appearance.top),
        appearance.top_tile);
}

static bool is_in_ground(const lod_terrain *terrain, int column, float y) {
    return rle_find_span(&terrain->channels[RLE_GROUND], column, y) != nullptr;
}

static void add_horizontal_faces(lod_tile *tile, karst_face face, int x, int z) {
    int column = get_column_index(x, z);
    FOR_SPANS (span, &tile->terrain->channels[RLE_CUBES], column) {
        if (face == KARST_FACE_TOP && span->high > tile->bottom && span->high <= tile->top) {
            tile_add_patch(tile, make_top_patch(tile, x, z, span));
        } else if (face == KARST_FACE_BOTTOM && span->low >= tile->bottom &&
                   span->low < tile->top && !is_in_ground(tile->terrain, column, span->low - 1)) {
            tile_add_patch(
                tile, make_horizontal_patch(tile, x, z, span->low,
                                            get_block_appearance(tile->palette, span->inner).side,
                                            KARST_NO_TILE));
        }
    }
}

// Returns the part of a column's side `face` from `low` to `high`, which must be within the tile.
static lod_patch make_vertical_patch(const lod_tile *tile, karst_face face, int3 at, float low,
                                     float high, patch_appearance appearance) {
    int along = face / 2 == 0 ? at.x : at.z, across = face / 2 == 0 ? at.z : at.x;
    return (lod_patch){face % 2 ? get_square_high(along) : get_square_low(along),
                       {get_square_low(across), tile_convert_height(tile, low)},
                       {get_square_high(across), tile_convert_height(tile, high)},
                       appearance};
}

// Adds the side of `span` from `low` to `high`. Near the top it represents one-cell steps that are
// too fine to resolve. It therefore takes the colour and shading of the top, because a contrast
// would draw stripes as wide as a LOD cell.
static void add_side(lod_tile *tile, karst_face face, int3 at, int3 open, const lod_span *span,
                     float low, float high) {
    const float shallow = span->high - 1.5F * (float)tile->terrain->cell_size;
    const bool is_coarse = tile->terrain->stack.level > 1;
    const bool faces_up = low >= shallow;
    low = fmaxf(low, tile->bottom);
    high = fminf(high, tile->top);
    if (low >= high)
        return;
    const lod_appearance surface = get_block_appearance(tile->palette, span->top);
    const karst_colour top = tile_apply_cover_tint(
        tile, get_column_index(at.x, at.z), high,
        mix_colours(surface.side, surface.top, is_coarse ? 1 : NEAR_STEP_TOP_WEIGHT));
    const karst_colour inner = get_block_appearance(tile->palette, span->inner).side;
    const patch_appearance appearance = {
        darken_colour(low >= shallow ? top : inner, STEP_SHADE),
        darken_colour(high >= shallow ? top : inner, STEP_SHADE), KARST_NO_TILE,
        lod_compute_light(tile->terrain, open.x, open.z, high), faces_up};
    tile_add_patch(tile, make_vertical_patch(tile, face, at, low, high, appearance));
}

// Adds the parts of the column's sides that the adjacent column's spans do not cover.
static void add_sides(lod_tile *tile, karst_face face, int3 at) {
    const rle_channel *cubes = &tile->terrain->channels[RLE_CUBES];
    int3 next = int3_add(at, get_face_normal(face));
    FOR_SPANS (span, cubes, get_column_index(at.x, at.z)) {
        float high = span->high;
        FOR_SPANS (cover, cubes, get_column_index(next.x, next.z))
            if (cover->low < high && cover->high > span->low) {
                add_side(tile, face, at, next, span, cover->high, high);
                high = cover->low;
            }
        add_side(tile, face, at, next, span, span->low, high);
    }
}

static int3 get_column_in_plane(karst_face face, int along, int across) {
    return face / 2 == 0 ? (int3){along, 0, across} : (int3){across, 0, along};
}

void planar_add_faces(lod_tile *tile, karst_face face) {
    bool is_horizontal = face / 2 == 1;
    int first = !is_horizontal && face % 2 == 0,
        last = TILE_CELLS - (!is_horizontal && face % 2 == 1);
    for (int along = first; tile->has[RLE_CUBES] && along <= last; along++)
        for (int across = 0; across <= TILE_CELLS; across++)
            if (is_horizontal)
                add_horizontal_faces(tile, face, across, along);
            else
                add_sides(tile, face, get_column_in_plane(face, along, across));
    tile_flush_patches(tile, face, PAD_EXCEPT_TOP);
}

static void add_horizontal_seam(lod_tile *tile, int3 at, float y) {
    const lod_span *span =
        rle_find_span(&tile->terrain->channels[RLE_CUBES], get_column_index(at.x, at.z), y - 0.5F);
    if (span && span->high > y)
        tile_add_patch(tile, (lod_patch){tile_convert_height(tile, y),
                                         {get_square_low(at.x), get_square_low(at.z)},
                                         {get_square_high(at.x), get_square_high(at.z)},
                                         tile_get_seam_appearance(
                                             tile, at, span, y,
                                             get_block_appearance(tile->palette, span->top))});
}

static bool continues_at_same_height(const lod_tile *tile, karst_face face, int3 at,
                                     const lod_span *span) {
    int3 next = int3_add(at, get_face_normal(face));
    const lod_span *beyond = rle_find_span(&tile->terrain->channels[RLE_CUBES],
                                           get_column_index(next.x, next.z), span->high - 0.5F);
    return beyond && beyond->high == span->high;
}

static void add_seam_strip(lod_tile *tile, karst_face face, int across, float low, float high,
                           patch_appearance appearance) {
    low = fmaxf(tile_convert_height(tile, low), 0);
    high = fminf(tile_convert_height(tile, high), TILE_CELLS);
    if (low < high)
        tile_add_patch(tile, (lod_patch){(float)(face % 2 * TILE_CELLS),
                                         {get_square_low(across), low},
                                         {get_square_high(across), high},
                                         appearance});
}

static void add_vertical_seam(lod_tile *tile, karst_face face, int across) {
    const patch_appearance dark = {0};
    int3 at = get_column_in_plane(face, face % 2 ? TILE_CELLS : 0, across);
    FOR_SPANS (span, &tile->terrain->channels[RLE_CUBES], get_column_index(at.x, at.z))
        if (tile_is_below_seam_depth(tile, span, tile->top)) {
            add_seam_strip(tile, face, across, span->low, span->high, dark);
        } else if (span->high > tile->bottom && continues_at_same_height(tile, face, at, span)) {
            // On flat terrain the seam is visible only as stray pixels at its top edge, or from a
            // cave.
            float deep =
                fmaxf(span->high - (float)(SEAM_DEPTH * tile->terrain->cell_size), span->low);
            patch_appearance plain = make_top_patch(tile, at.x, at.z, span).appearance;
            plain.faces_up = true;
            add_seam_strip(tile, face, across, deep, span->high, plain);
            add_seam_strip(tile, face, across, span->low, deep, dark);
        } else {
            add_side(tile, face, at, at, span, span->low, span->high);
        }
}

void planar_add_seam(lod_tile *tile, karst_face face) {
    for (int across = 0; tile->has[RLE_CUBES] && across <= TILE_CELLS; across++)
        if (face / 2 != 1)
            add_vertical_seam(tile, face, across);
        else
            for (int x = 0; x <= TILE_CELLS; x++)
                add_horizontal_seam(tile, (int3){x, 0, across},
                                    face % 2 ? tile->top : tile->bottom);
    tile_flush_patches(tile, face, PAD_EXCEPT_TOP);
}

// Water extends under adjacent ground, so that the shoreline is the intersection of the two
// surfaces.
static void add_water(lod_tile *tile, int x, int z, karst_colour colour) {
    const lod_terrain *terrain = tile->terrain;
    const rle_channel *water = &terrain->channels[RLE_WATER];
    int own = get_column_index(x, z);
    float last = NAN;
    for (int neighbour = 0; neighbour < 9; neighbour++) {
        // the centre comes first
        int column = get_column_index(x + (neighbour + 1) % 3 - 1, z + (neighbour / 3 + 1) % 3 - 1);
        FOR_SPANS (span, water, column) {
            if (span->high <= tile->bottom || span->high > tile->top || span->high == last ||
                (column != own && !is_in_ground(terrain, own, span->high - 0.5F)))
                continue;
            last = span->high;
            lod_patch patch =
                make_horizontal_patch(tile, x, z, span->high - WATER_DROP, colour, KARST_NO_TILE);
            patch.appearance.light = lod_compute_light(terrain, column % COLUMNS_ACROSS - 1,
                                                       column / COLUMNS_ACROSS - 1, span->high);
            tile_add_patch(tile, patch);
        }
    }
}

// Adds the side `face` of the top water span of column `at`, where it is above everything in the
// adjacent column.
static void add_waterfall(lod_tile *tile, karst_face face, int3 at, karst_colour colour) {
    const lod_terrain *terrain = tile->terrain;
    const rle_channel *water = &terrain->channels[RLE_WATER];
    const int3 next = int3_add(at, get_face_normal(face));
    const int column = get_column_index(at.x, at.z), next_column = get_column_index(next.x, next.z);
    if (!water->counts[column])
        return;
    float high = water->spans[0][column].high, low = terrain->sky[next_column];
    if (water->counts[next_column])
        low = fmaxf(low, water->spans[0][next_column].high);
    if (high - low < MIN_WATERFALL_HEIGHT)
        return;
    // A waterfall may lie between the columns, so one that ends in water also covers the cliff.
    if (!water->counts[next_column])
        low = fmaxf(low, water->spans[0][column].low);
    low = fmaxf(low - WATER_DROP, tile->bottom);
    high = fminf(high - WATER_DROP, tile->top);
    if (low >= high)
        return;
    const patch_appearance appearance = {colour, colour, KARST_NO_TILE,
                                         lod_compute_light(terrain, next.x, next.z, high), false};
    lod_patch patch = make_vertical_patch(tile, face, at, low, high, appearance);
    patch.plane += face % 2 ? WATERFALL_OFFSET : -WATERFALL_OFFSET;
    tile_add_patch(tile, patch);
}

void planar_add_water(lod_tile *tile) {
    if (!tile->has[RLE_WATER])
        return;
    karst_colour colour = get_block_appearance(tile->palette, tile->palette->blocks->water).top;
    for (int z = 0; z <= TILE_CELLS; z++)
        for (int x = 0; x <= TILE_CELLS; x++)
            add_water(tile, x, z, colour);
    tile_flush_patches(tile, KARST_FACE_TOP, PAD_NONE);

    colour = mix_colours(colour, (karst_colour){255, 255, 255}, WATERFALL_FOAM_WEIGHT);
    for (karst_face face = 0; face < KARST_FACE_COUNT; face++) {
        if (face / 2 == 1)
            continue;
        for (int along = face % 2 == 0; along <= TILE_CELLS - (face % 2 == 1); along++)
            for (int across = 0; across <= TILE_CELLS; across++)
                add_waterfall(tile, face, get_column_in_plane(face, along, across), colour);
        tile_flush_patches(tile, face, PAD_NONE);
    }
}
