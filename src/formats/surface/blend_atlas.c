#include "formats/surface/blend_atlas.h"

#include "base/coords.h"
#include "grid/appearance.h"

#include <string.h>

enum {
    SQUARE_SIZE = 16, // ground has this many texels to a cell, whatever its tiles' size
    SQUARES_ACROSS = ATLAS_PAGE_SIZE / SQUARE_SIZE,
    PAGE_SQUARES = SQUARES_ACROSS * SQUARES_ACROSS,
    MAX_PAGES = 32,
};

// Its corners are the centres of four cells. Corner c is on the right if c & 1, and below if c & 2.
typedef struct square {
    karst_material corners[4];
    uint8_t faces_up;
    uint8_t row; // vertical offset in the side tiles, in cells, so that rock strata line up
} square;

blend_atlas atlas_create(const content *content) {
    return (blend_atlas){content, hash_table_make(content->heap, sizeof(square))};
}

static const tile_def *get_material_tile(const content *content, karst_material material,
                                         bool faces_up) {
    const material_def *def = &content->materials[material];
    return &content->tiles[faces_up ? def->top_tile : def->side_tile];
}

static int find_nearest_vertex(float *uvs[3], int corner) {
    float distances[3];
    int nearest = 0;
    for (int index = 0; index < 3; index++) {
        distances[index] = fabsf(uvs[index][0] - (float)(corner & 1)) +
                           fabsf(uvs[index][1] - (float)(corner >> 1));
        nearest = distances[index] < distances[nearest] ? index : nearest;
    }
    return nearest;
}

int atlas_map_triangle(blend_atlas *atlas, const ground_appearance *appearance,
                       const karst_material materials[3], float *uvs[3]) {
    if (atlas->squares.count == MAX_PAGES * PAGE_SQUARES)
        return -1;
    const bool faces_up = appearance->face == KARST_FACE_TOP;
    float low[2]; // of the square, in cells
    for (int part = 0; part < 2; part++) {
        low[part] = floorf(
            fminf(fminf(uvs[0][part], uvs[1][part]), uvs[2][part]) / appearance->repeats - 0.5F);
        for (int index = 0; index < 3; index++)
            uvs[index][part] = uvs[index][part] / appearance->repeats - 0.5F - low[part];
    }
    square square = {.faces_up = faces_up};
    int repeat = 1;
    for (int corner = 0; corner < 4; corner++) {
        square.corners[corner] = materials[find_nearest_vertex(uvs, corner)];
        const tile_def *side = get_material_tile(atlas->content, square.corners[corner], false);
        repeat = max_int(repeat, side->size / SQUARE_SIZE);
    }
    square.row = (uint8_t)(faces_up ? 0 : (int)low[1] & (repeat - 1));

    const int square_index = (int)hash_table_insert(&atlas->squares, &square);
    const int position[2] = {square_index % SQUARES_ACROSS,
                             square_index % PAGE_SQUARES / SQUARES_ACROSS};
    // Spans from the first texel's centre to the last's, so that filtering reads no other square.
    for (int index = 0; index < 3; index++)
        for (int part = 0; part < 2; part++)
            uvs[index][part] = ((float)(position[part] * SQUARE_SIZE) + 0.5F +
                                uvs[index][part] * (SQUARE_SIZE - 1)) /
                               ATLAS_PAGE_SIZE;
    return square_index / PAGE_SQUARES;
}

// As in ground.frag: selects the material with the largest weight, after a per-texel dither.
static karst_material select_texel_material(const square *square, int x, int y) {
    const int weights[4] = {(SQUARE_SIZE - 1 - x) * (SQUARE_SIZE - 1 - y),
                            x * (SQUARE_SIZE - 1 - y), (SQUARE_SIZE - 1 - x) * y, x * y};
    karst_material winner = 0;
    int best = -1;
    for (int corner = 0; corner < 4; corner++) {
        const karst_material material = square->corners[corner];
        int total_weight = 0;
        for (int other = 0; other < 4; other++)
            total_weight += (square->corners[other] == material) * weights[other];
        int score = total_weight * (77 + (x * 193 + y * 146 + material * 158) % 256);
        winner = score > best ? material : winner;
        best = max_int(best, score);
    }
    return winner;
}

static void render_square(const content *content, const square *square, uint8_t *pixels) {
    for (int y = 0; y < SQUARE_SIZE; y++)
        for (int x = 0; x < SQUARE_SIZE; x++) {
            const karst_material material = select_texel_material(square, x, y);
            const tile_def *tile = get_material_tile(content, material, square->faces_up);
            const int u = (x + SQUARE_SIZE / 2) & (tile->size - 1);
            const int v = (y + SQUARE_SIZE / 2 + square->row * SQUARE_SIZE) & (tile->size - 1);
            uint8_t *pixel = &pixels[4 * (y * ATLAS_PAGE_SIZE + x)];
            texel_apply_tint(pixel, &tile->pixels[4 * (v * tile->size + u)],
                             content->materials[material].tint);
            pixel[3] = UINT8_MAX;
        }
}

void atlas_render_page(const blend_atlas *atlas, int page, uint8_t *pixels) {
    memset(pixels, 0, tile_get_byte_count(ATLAS_PAGE_SIZE));
    const square *squares = BUFFER_ITEMS(square, atlas->squares.keys) + page * PAGE_SQUARES;
    const int count = min_int((int)atlas->squares.count - page * PAGE_SQUARES, PAGE_SQUARES);
    for (int index = 0; index < count; index++) {
        int x = index % SQUARES_ACROSS * SQUARE_SIZE, y = index / SQUARES_ACROSS * SQUARE_SIZE;
        render_square(atlas->content, &squares[index], &pixels[4 * (y * ATLAS_PAGE_SIZE + x)]);
    }
}
