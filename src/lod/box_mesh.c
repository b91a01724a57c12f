#include "lod/box_mesh.h"

enum { SKY_UNDERNEATH = 12 };

static constexpr float BASE_SHADE = 0.25F;         // approximates the self-shadowing of leaves
static constexpr float Z_FIGHT_OFFSET = 1.0F / 24; // lifts boxes that are flush with the terrain

// A box in tile coordinates, with its light.
typedef struct tile_box {
    float low[3], high[3];
    lod_light light;
} tile_box;

static bool is_in_tile(const lod_tile *tile, const lod_box *box) {
    return box->anchor.y >> (tile->terrain->stack.level + TILE_SHIFT) == tile->row;
}

// Uses the 3×3 columns around `x`, `z`, because a single column may pass through the structure that
// the box belongs to.
static float get_min_sky_height(const lod_terrain *terrain, int x, int z) {
    float lowest = INFINITY;
    for (int neighbour = 0; neighbour < 9; neighbour++)
        lowest = fminf(
            lowest, terrain->sky[get_column_index(x + neighbour % 3 - 1, z + neighbour / 3 - 1)]);
    return lowest;
}

static tile_box convert_box(const lod_tile *tile, const lod_box *box) {
    const lod_terrain *terrain = tile->terrain;
    int3 origin = lod_get_tile_origin(terrain->stack, tile->row);
    int3 from = int3_subtract(box->cells.low, origin), to = int3_subtract(box->cells.high, origin);
    float size = (float)terrain->cell_size, margin = box->margin;
    tile_box result = {
        {((float)from.x - margin) / size, (float)from.y / size, ((float)from.z - margin) / size},
        {((float)to.x + 1 + margin) / size, (float)(to.y + 1) / size,
         ((float)to.z + 1 + margin) / size},
        LOD_EMISSIVE};
    int x = clamp_int((int)(result.low[0] + result.high[0] + 1) / 2, 0, TILE_CELLS);
    int z = clamp_int((int)(result.low[2] + result.high[2] + 1) / 2, 0, TILE_CELLS);
    float top = (float)box->cells.high.y + 1;
    if (top == terrain->sky[get_column_index(x, z)])
        result.high[1] += Z_FIGHT_OFFSET;
    if (box->appearance.emissive)
        return result;
    result.light = lod_compute_light(terrain, x, z, top);
    // Scattered boxes are the cover, and high boxes are above it, so both get full skylight. On a
    // slope the column's height may be well above the box.
    if (box->source == BOX_SCATTERED || top + size >= get_min_sky_height(terrain, x, z))
        result.light |= LOD_SKY;
    return result;
}

static void add_cone(lod_tile *tile, const lod_box *box) {
    tile_box tile_box = convert_box(tile, box);
    // The tip is mostly the top colour, because the real template exposes more top faces towards
    // its tip.
    const float tip[3] = {(tile_box.low[0] + tile_box.high[0]) / 2, tile_box.high[1],
                          (tile_box.low[2] + tile_box.high[2]) / 2};
    uint32_t fan[6] = {tile_add_vertex(
        tile, lod_make_vertex(tip, (float[3]){0, 1, 0},
                              mix_colours(box->appearance.side, box->appearance.top, 0.8F),
                              box->appearance.side_tile, tile_box.light))};
    for (int corner_index = 0; corner_index < 4; corner_index++) {
        bool east = corner_index >= 2, south = corner_index == 1 || corner_index == 2;
        const float corner[3] = {east ? tile_box.high[0] : tile_box.low[0], tile_box.low[1],
                                 south ? tile_box.high[2] : tile_box.low[2]};
        const float normal[3] = {east ? 0.66F : -0.66F, 0.36F, south ? 0.66F : -0.66F};
        fan[1 + corner_index] = tile_add_vertex(
            tile, lod_make_vertex(corner, normal, darken_colour(box->appearance.side, BASE_SHADE),
                                  box->appearance.side_tile, tile_box.light));
    }
    fan[5] = fan[1];
    tile_add_fan(tile, fan, 6);
}

void box_mesh_add_cones(lod_tile *tile) {
    FOR_BUFFER (const lod_box, box, tile->terrain->boxes)
        if (box->is_cone && is_in_tile(tile, box))
            add_cone(tile, box);
}

static void add_face(lod_tile *tile, const lod_box *box, karst_face face) {
    tile_box tile_box = convert_box(tile, box);
    if (face == KARST_FACE_BOTTOM && (tile_box.light & LOD_SKY) > SKY_UNDERNEATH)
        tile_box.light = (lod_light)(tile_box.light & ~LOD_SKY) | SKY_UNDERNEATH;
    karst_colour upper = face == KARST_FACE_TOP ? box->appearance.top : box->appearance.side;
    bool is_shaded = box->source == BOX_SCATTERED && face / 2 != 1;
    int across = get_u_axis(face), upward = get_v_axis(face);
    tile_add_patch(tile, (lod_patch){face % 2 ? tile_box.high[face / 2] : tile_box.low[face / 2],
                                     {tile_box.low[across], tile_box.low[upward]},
                                     {tile_box.high[across], tile_box.high[upward]},
                                     {darken_colour(upper, is_shaded ? BASE_SHADE : 0), upper,
                                      face == KARST_FACE_TOP ? box->appearance.top_tile
                                                             : box->appearance.side_tile,
                                      tile_box.light, false}});
}

// Returns true if `face` of a scattered `box` is in the ground, or is the top of a trunk.
static bool is_never_seen(const lod_box *box, karst_face face) {
    bool is_rooted = box->source == BOX_SCATTERED && box->cells.low.y <= box->anchor.y + 1;
    return is_rooted && (face == KARST_FACE_BOTTOM ||
                         (face == KARST_FACE_TOP && box->cells.low.x == box->cells.high.x &&
                          box->cells.low.z == box->cells.high.z));
}

void box_mesh_add_faces(lod_tile *tile, karst_face face) {
    FOR_BUFFER (const lod_box, box, tile->terrain->boxes)
        if (!box->is_cone && is_in_tile(tile, box) && !is_never_seen(box, face))
            add_face(tile, box, face);
    tile_flush_patches(tile, face, PAD_NONE);
}
