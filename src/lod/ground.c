// A sample's density is its signed vertical distance to the nearest span end in its column, so
// vertical edges cross the surface at the exact terrain height.
#include "lod/ground.h"

#include "base/bits.h"

#include <string.h>

// Limits of a density, in LOD cells.
static constexpr float MAX_DISTANCE = HEIGHT_MARGIN - 2;
static constexpr float MIN_DISTANCE = 1.0F / 64;
// Below these, ground shows its side tile, and its inner material.
static constexpr float STEEP_NORMAL_Y = 0.6F;
static constexpr float CLIFF_NORMAL_Y = 0.3F;
static constexpr float DEEP_WATER = 8;

static float get_sample_height(const lod_tile *tile, int y) {
    return tile->bottom + (float)(y * tile->terrain->cell_size) + 0.5F;
}

static const lod_span *find_span(const lod_tile *tile, int3 at) {
    return rle_find_span(&tile->terrain->channels[RLE_GROUND], get_column_index(at.x, at.z),
                         get_sample_height(tile, at.y));
}

static float compute_density(const lod_tile *tile, int3 at) {
    float y = get_sample_height(tile, at.y), size = (float)tile->terrain->cell_size,
          nearest = MAX_DISTANCE * size;
    bool inside = false;
    FOR_SPANS (span, &tile->terrain->channels[RLE_GROUND], get_column_index(at.x, at.z)) {
        float to_top = fabsf(span->high - y), to_bottom = fabsf(span->low - y);
        nearest = to_top < nearest ? to_top : nearest;
        nearest = to_bottom < nearest ? to_bottom : nearest;
        inside |= span->low <= y && y < span->high;
    }
    nearest = nearest / size + MIN_DISTANCE;
    return inside ? -nearest : nearest;
}

// Samples lie at full-detail cell centres, half a cell from the corners of the LOD cells.
static void get_sample_position(const lod_tile *tile, int3 at, float position[3]) {
    float half = 0.5F / (float)tile->terrain->cell_size;
    position[0] = (float)at.x + half;
    position[1] = (float)at.y + half;
    position[2] = (float)at.z + half;
}

static void add_gradient(const lod_tile *tile, int3 at, float weight, float normal[3]) {
    for (karst_face face = 0; face < KARST_FACE_COUNT; face++)
        normal[face / 2] += (face % 2 ? weight : -weight) *
                            compute_density(tile, int3_add(at, get_face_normal(face)));
}

static karst_far_vertex make_surface_vertex(const lod_tile *tile, int3 solid,
                                            const float position[3], const float normal[3],
                                            lod_light light) {
    const lod_span *span = find_span(tile, solid);
    lod_appearance appearance = get_material_appearance(
        tile->palette, (karst_material)(normal[1] > CLIFF_NORMAL_Y ? span->top : span->inner));
    if (normal[1] <= STEEP_NORMAL_Y)
        return lod_make_vertex(position, normal, appearance.side, appearance.side_tile, light);
    karst_colour colour =
        tile_apply_cover_tint(tile, get_column_index(solid.x, solid.z), span->high, appearance.top);
    return lod_make_vertex(position, normal, colour, appearance.top_tile, light);
}

static bool is_under_cubes(const lod_tile *tile, int3 at, float y) {
    const lod_span *span =
        rle_find_span(&tile->terrain->channels[RLE_CUBES], get_column_index(at.x, at.z), y);
    return span && span->high > y + 2;
}

static surface_point compute_crossing(const lod_tile *tile, int3 lower, int axis) {
    int3 upper = int3_add(lower, get_face_normal(2 * (karst_face)axis + 1));
    float from = compute_density(tile, lower),
          fraction = from / (from - compute_density(tile, upper));
    int3 solid = from < 0 ? lower : upper, empty = from < 0 ? upper : lower;
    float position[3], normal[3] = {0}, outwards = from < 0 ? MIN_DISTANCE : -MIN_DISTANCE;
    get_sample_position(tile, lower, position);
    position[axis] += fraction;

    add_gradient(tile, lower, 1 - fraction, normal);
    add_gradient(tile, upper, fraction, normal);
    // In a thin sheet the central differences may cancel or point inwards, so the edge's direction
    // decides the sign.
    normal[axis] = normal[axis] * outwards > 0 ? normal[axis] : outwards;
    float length = sqrtf(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
    for (int part = 0; part < 3; part++)
        normal[part] /= length;

    float y = tile->bottom + position[1] * (float)tile->terrain->cell_size;
    lod_light light =
        lod_compute_light(tile->terrain, empty.x, empty.z, get_sample_height(tile, empty.y));
    bool on_side = false;
    const int coordinates[3] = {lower.x, lower.y, lower.z};
    for (int part = 0; part < 3; part++)
        on_side |= part != axis && coordinates[part] % TILE_CELLS == 0;
    bool hidden =
        tile->has[RLE_CUBES] && is_under_cubes(tile, lower, y) && is_under_cubes(tile, upper, y);
    const lod_span *water = rle_find_span(&tile->terrain->channels[RLE_WATER],
                                          get_column_index(empty.x, empty.z), y + 1);
    return (surface_point){.vertex = make_surface_vertex(tile, solid, position, normal, light),
                           .locked = on_side,
                           .low_visibility =
                               hidden || !light || (water && water->high - y > DEEP_WATER),
                           .hidden = hidden};
}

// Returns a bit for each sample of a column that is below `y`.
static uint32_t mask_samples_below(const lod_tile *tile, float y) {
    float count = ceilf(tile_convert_height(tile, y - 0.5F));
    return (1U << (int)(count < 0 ? 0 : count > TILE_SAMPLES ? TILE_SAMPLES : count)) - 1;
}

// Fills the `solid` masks of `ground`. Returns false if all samples are solid or all are empty.
static bool find_solid(lod_ground *ground, const lod_tile *tile) {
    uint32_t some = 0, all = UINT32_MAX;
    for (int z = 0; z < TILE_SAMPLES; z++)
        for (int x = 0; x < TILE_SAMPLES; x++) {
            uint32_t solid = 0;
            FOR_SPANS (span, &tile->terrain->channels[RLE_GROUND], get_column_index(x, z))
                solid |=
                    mask_samples_below(tile, span->high) & ~mask_samples_below(tile, span->low);
            ground->solid[z][x] = solid;
            some |= solid;
            all &= solid;
        }
    ground->is_all_solid = all == (1U << TILE_SAMPLES) - 1;
    return some && !ground->is_all_solid;
}

static void add_vertices(lod_ground *ground, const lod_tile *tile, int x, int z) {
    uint32_t solid = ground->solid[z][x];
    const uint32_t crossed[3] = {x < TILE_CELLS ? solid ^ ground->solid[z][x + 1] : 0,
                                 (solid ^ solid >> 1) & ((1U << TILE_CELLS) - 1),
                                 z < TILE_CELLS ? solid ^ ground->solid[z + 1][x] : 0};
    simplifier *surface = &ground->surface;
    for (int axis = 0; axis < 3; axis++)
        FOR_BITS (y, crossed[axis]) {
            ground->vertex_at[z][x][y][axis] = (uint16_t)surface->point_count;
            surface->points[surface->point_count++] = compute_crossing(tile, (int3){x, y, z}, axis);
        }
}

static void add_triangles(lod_ground *ground, int x, int z) {
    uint32_t some = 0, all = UINT32_MAX;
    for (int column = 0; column < 4; column++) {
        some |= ground->solid[z + column / 2][x + column % 2];
        all &= ground->solid[z + column / 2][x + column % 2];
    }
    simplifier *surface = &ground->surface;
    FOR_BITS (y, (some | some >> 1) & ~(all & all >> 1) & ((1U << TILE_CELLS) - 1)) {
        unsigned solid = 0;
        for (int corner = 0; corner < CUBE_CORNERS; corner++) {
            int3 at = get_corner_offset(corner);
            solid |= (ground->solid[z + at.z][x + at.x] >> (y + at.y) & 1) << corner;
        }
        const ground_case *cube = &ground->cases[solid];
        for (const uint8_t *edge = cube->edges; edge < cube->edges + cube->index_count; edge++) {
            int3 at = get_corner_offset(get_edge_corner(*edge));
            surface->corners[surface->corner_count++] =
                ground->vertex_at[z + at.z][x + at.x][y + at.y][get_edge_axis(*edge)];
        }
    }
}

void lod_ground_add(lod_ground *ground, lod_tile *tile) {
    if (!tile->has[RLE_GROUND] || !find_solid(ground, tile))
        return;
    ground->surface.point_count = ground->surface.corner_count = 0;
    for (int z = 0; z < TILE_SAMPLES; z++)
        for (int x = 0; x < TILE_SAMPLES; x++)
            add_vertices(ground, tile, x, z);
    for (int z = 0; z < TILE_CELLS; z++)
        for (int x = 0; x < TILE_CELLS; x++)
            add_triangles(ground, x, z);
    ground->surface.tolerance_scale = 1 + tile->terrain->stack.level;
    simplify_surface(&ground->surface, &tile->vertices, &tile->indices);
}

// ---- Seams ----------------------------------------------------------------------------------

static int3 get_side_sample(karst_face face, int across, int upward) {
    int coordinates[3];
    coordinates[face / 2] = face % 2 ? TILE_CELLS : 0;
    coordinates[get_u_axis(face)] = across;
    coordinates[get_v_axis(face)] = upward;
    return (int3){coordinates[0], coordinates[1], coordinates[2]};
}

static bool is_solid(const lod_ground *ground, int3 at) {
    return ground->solid[at.z][at.x] >> at.y & 1;
}

static int get_edge_point(const lod_ground *ground, int3 a, int3 b) {
    int3 lower = int3_min(a, b);
    return ground->vertex_at[lower.z][lower.x][lower.y][a.x != b.x ? 0 : a.y != b.y ? 1 : 2];
}

// Returns the seam vertex at the solid sample `at`, creating it with the attributes of
// `source_point` on first use.
static uint32_t get_corner_vertex(lod_ground *ground, lod_tile *tile, karst_face face, int3 at,
                                  int source_point) {
    const int coordinates[3] = {at.x, at.y, at.z};
    uint32_t *vertex_index =
        &ground->seam_vertex_at[coordinates[get_v_axis(face)]][coordinates[get_u_axis(face)]];
    if (*vertex_index == UINT32_MAX) {
        float position[3];
        get_sample_position(tile, at, position);
        karst_far_vertex vertex = ground->surface.points[source_point].vertex;
        lod_set_vertex_position(&vertex, position);
        *vertex_index = tile_add_vertex(tile, vertex);
    }
    return *vertex_index;
}

// Adds the solid part of a square that the surface crosses.
static void add_cut_square(lod_ground *ground, lod_tile *tile, karst_face face,
                           const int3 corners[4]) {
    int first = 0; // so that a crossing comes before any corner
    while (is_solid(ground, corners[first]))
        first++;
    uint32_t polygon[6];
    int count = 0, point = 0;
    for (int corner_index = first; corner_index < first + 4; corner_index++) {
        int3 at = corners[corner_index % 4], next = corners[(corner_index + 1) % 4];
        if (is_solid(ground, at))
            polygon[count++] = get_corner_vertex(ground, tile, face, at, point);
        if (is_solid(ground, at) != is_solid(ground, next)) {
            point = get_edge_point(ground, at, next);
            polygon[count++] = simplifier_get_vertex(&ground->surface, point, &tile->vertices);
        }
    }
    tile_add_fan(tile, polygon, count);
}

static void add_square(lod_ground *ground, lod_tile *tile, karst_face face, int across, int upward,
                       int size) {
    int3 corners[4];
    int solid_corners = 0;
    for (int corner_index = 0; corner_index < 4; corner_index++) {
        int3 at = get_side_sample(face, across + size * (corner_index == 1 || corner_index == 2),
                                  upward + size * (corner_index >= 2));
        corners[is_uv_anticlockwise(face) ? corner_index : 3 - corner_index] = at;
        solid_corners += is_solid(ground, at);
    }
    if (solid_corners == 4) {
        float low[3];
        get_sample_position(tile, get_side_sample(face, across, upward), low);
        float u = low[get_u_axis(face)], v = low[get_v_axis(face)];
        int3 top = get_side_sample(face, across, upward + size);
        const lod_span *span = find_span(tile, top);
        patch_appearance appearance = tile_get_seam_appearance(
            tile, top, span, get_sample_height(tile, top.y),
            get_material_appearance(tile->palette, (karst_material)span->top));
        tile_add_patch(
            tile,
            (lod_patch){low[face / 2], {u, v}, {u + (float)size, v + (float)size}, appearance});
    } else if (solid_corners > 0) {
        add_cut_square(ground, tile, face, corners);
    }
}

void lod_ground_add_seam(lod_ground *ground, lod_tile *tile, karst_face face) {
    memset(ground->seam_vertex_at, 0xFF, sizeof ground->seam_vertex_at);
    int size = ground->is_all_solid ? TILE_CELLS : 1;
    for (int upward = 0; tile->has[RLE_GROUND] && upward < TILE_CELLS; upward += size)
        for (int across = 0; across < TILE_CELLS; across += size)
            add_square(ground, tile, face, across, upward, size);
    tile_flush_patches(tile, face, PAD_ALL_EDGES);
}
