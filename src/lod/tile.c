#include "lod/tile.h"

#include <string.h>

enum { NORMAL_LENGTH = 127, MERGE_WINDOW = 24 };

static constexpr float OVERLAP = 1.0F / 24; // in LOD cells

static int16_t convert_to_fixed(float value, float unit) { return (int16_t)lrintf(value * unit); }

void lod_set_vertex_position(karst_far_vertex *vertex, const float position[3]) {
    vertex->x = convert_to_fixed(position[0], KARST_FAR_UNIT);
    vertex->y = convert_to_fixed(position[1], KARST_FAR_UNIT);
    vertex->z = convert_to_fixed(position[2], KARST_FAR_UNIT);
}

karst_far_vertex lod_make_vertex(const float position[3], const float normal[3],
                                 karst_colour colour, uint16_t tile, lod_light light) {
    karst_far_vertex vertex = {.colour = colour, .light = light, .tile = tile};
    lod_set_vertex_position(&vertex, position);
    for (int axis = 0; axis < 3; axis++)
        vertex.normal[axis] = (int8_t)convert_to_fixed(normal[axis], NORMAL_LENGTH);
    return vertex;
}

void tile_add_fan(lod_tile *tile, const uint32_t *vertices, int count) {
    uint32_t *indices = buffer_extend(&tile->indices, 3 * ((size_t)count - 2) * sizeof *indices);
    for (int corner = 2; indices && corner < count; corner++) {
        *indices++ = vertices[0];
        *indices++ = vertices[corner - 1];
        *indices++ = vertices[corner];
    }
}

uint32_t tile_add_vertex(lod_tile *tile, karst_far_vertex vertex) {
    uint32_t vertex_index = (uint32_t)BUFFER_COUNT(karst_far_vertex, tile->vertices);
    BUFFER_APPEND(karst_far_vertex, &tile->vertices, vertex);
    return vertex_index;
}

karst_colour tile_apply_cover_tint(const lod_tile *tile, int column, float y, karst_colour colour) {
    const lod_terrain *terrain = tile->terrain;
    if (y < terrain->sky[column] - 2 * (float)terrain->cell_size)
        return colour;
    return mix_colours(colour, terrain->covers[column].colour, terrain->covers[column].tint);
}

bool tile_is_below_seam_depth(const lod_tile *tile, const lod_span *span, float y) {
    return span->high - y > (float)(SEAM_DEPTH * tile->terrain->cell_size);
}

patch_appearance tile_get_seam_appearance(lod_tile *tile, int3 column, const lod_span *span,
                                          float y, lod_appearance appearance) {
    if (tile_is_below_seam_depth(tile, span, y))
        return (patch_appearance){0};
    if (!tile->seam_appearance.faces_up)
        tile->seam_appearance = (patch_appearance){
            appearance.top, appearance.top, appearance.top_tile,
            lod_compute_light(tile->terrain, column.x, column.z, span->high), true};
    return tile->seam_appearance;
}

static bool merge_patches(lod_patch *patch, const lod_patch *next, int axis) {
    int other = 1 - axis;
    bool fits = patch->high[axis] == next->low[axis] && patch->plane == next->plane &&
                patch->low[other] == next->low[other] && patch->high[other] == next->high[other] &&
                memcmp(&patch->appearance, &next->appearance, sizeof next->appearance) == 0;
    if (fits)
        patch->high[axis] = next->high[axis];
    return fits;
}

// Returns true if `patch` was merged into one of the MERGE_WINDOW patches before `end`.
static bool merge_with_recent(lod_patch *first, lod_patch *end, const lod_patch *patch, int axis) {
    for (lod_patch *other = end; other > first && end - other < MERGE_WINDOW;)
        if (merge_patches(--other, patch, axis))
            return true;
    return false;
}

void tile_add_patch(lod_tile *tile, lod_patch patch) {
    lod_patch *first = BUFFER_ITEMS(lod_patch, tile->patches);
    if (!first ||
        !merge_with_recent(first, first + BUFFER_COUNT(lod_patch, tile->patches), &patch, 0))
        BUFFER_APPEND(lod_patch, &tile->patches, patch);
}

static void add_rectangle(lod_tile *tile, const lod_patch *patch, karst_face face,
                          patch_padding padding) {
    float overlap = padding == PAD_NONE ? 0 : OVERLAP;
    float above = padding == PAD_EXCEPT_TOP && get_v_axis(face) == 1 ? 0 : overlap;
    float normal[3] = {0}, position[3];
    normal[patch->appearance.faces_up ? 1 : face / 2] =
        patch->appearance.faces_up || face % 2 ? 1 : -1;
    position[face / 2] = patch->plane;
    uint32_t corners[4];
    for (int corner_index = 0; corner_index < 4; corner_index++) {
        bool is_across = corner_index == 1 || corner_index == 2, is_up = corner_index >= 2;
        position[get_u_axis(face)] = is_across ? patch->high[0] + overlap : patch->low[0] - overlap;
        position[get_v_axis(face)] = is_up ? patch->high[1] + above : patch->low[1] - overlap;
        corners[is_uv_anticlockwise(face) ? corner_index : 3 - corner_index] = tile_add_vertex(
            tile, lod_make_vertex(position, normal,
                                  is_up ? patch->appearance.upper : patch->appearance.lower,
                                  patch->appearance.tile, patch->appearance.light));
    }
    tile_add_fan(tile, corners, 4);
}

void tile_flush_patches(lod_tile *tile, karst_face face, patch_padding padding) {
    lod_patch *first = BUFFER_ITEMS(lod_patch, tile->patches), *end = first;
    FOR_BUFFER (lod_patch, patch, tile->patches)
        if (!merge_with_recent(first, end, patch, 1))
            *end++ = *patch;
    for (const lod_patch *patch = first; patch != end; patch++)
        add_rectangle(tile, patch, face, padding);
    tile->patches.size = 0;
    tile->seam_appearance = (patch_appearance){0};
}
