#include "clip_file/thumbnail.h"

#include "base/bits.h"
#include "base/simd.h"
#include "edit/heightmap_cover.h"
#include "grid/appearance.h"

#include <float.h>

enum { SUPERSAMPLING = 2, SIDE = SUPERSAMPLING * KARST_THUMBNAIL_SIZE, MIN_ALPHA = 64 };

// In samples per cell: below the first a cell is one point, and below the second it is an
// untextured cube.
constexpr float MIN_FACE_SCALE = 0.7F;
constexpr float MIN_MODEL_SCALE = 3;

typedef struct float3 {
    float x, y, z;
} float3;

// The view's axes in the clip's coordinates, and the direction towards the light.
static const float3 RIGHT = {0.819F, 0, -0.574F}, DOWN = {0.287F, -0.866F, 0.410F},
                    TOWARDS_VIEWER = {0.497F, 0.5F, 0.709F}, SUN = {0.15F, 0.86F, 0.49F};

struct thumbnail_canvas {
    const block_table *blocks;
    float3 centre;
    float scale;
    float nearness[SIDE][SIDE]; // -FLT_MAX where nothing is drawn
    karst_colour colours[SIDE][SIDE];
    bool has_mean[MAX_TILES];
    karst_colour means[MAX_TILES];
    uint8_t pixels[KARST_THUMBNAIL_SIZE][KARST_THUMBNAIL_SIZE][4];
};

typedef struct surface {
    uint16_t tile;
    karst_colour tint;
    float brightness;
} surface;

static float dot_product(float3 a, float3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

static float3 convert_to_float3(int3 cell) {
    return (float3){(float)cell.x, (float)cell.y, (float)cell.z};
}

// Returns the column, the row and the nearness of `point`.
static float3 project_point(const thumbnail_canvas *canvas, float3 point) {
    point = (float3){point.x - canvas->centre.x, point.y - canvas->centre.y,
                     point.z - canvas->centre.z};
    return (float3){SIDE / 2.0F + canvas->scale * dot_product(point, RIGHT),
                    SIDE / 2.0F + canvas->scale * dot_product(point, DOWN),
                    dot_product(point, TOWARDS_VIEWER)};
}

static float compute_brightness(float3 normal) {
    const float length = sqrtf(dot_product(normal, normal));
    return 0.55F + 0.5F * (length > 0 ? fmaxf(dot_product(normal, SUN) / length, 0) : 1);
}

// Returns the occupied part of `clip`, relative to its low corner.
static karst_box find_occupied_box(const karst_clip *clip) {
    karst_box occupied = {clip->box.high, clip->box.low};
    for (channel_id id = 0; id < SAVED_CHANNEL_COUNT; id++) {
        karst_box bounds;
        if (id != CHANNEL_MATERIAL &&
            sparse_find_bounds(&clip->channels[id], (progress_range){}, &bounds, nullptr))
            occupied = box_union(occupied, bounds);
    }
    occupied = box_is_empty(occupied) ? clip->box : box_intersect(occupied, clip->box);
    return (karst_box){int3_subtract(occupied.low, clip->box.low),
                       int3_subtract(occupied.high, clip->box.low)};
}

thumbnail_canvas *thumbnail_create_canvas(const karst_clip *clip) {
    thumbnail_canvas *canvas = heap_allocate_zeroed(clip->blocks->content->heap, 1, sizeof *canvas);
    if (!canvas)
        return nullptr;
    const karst_box box = find_occupied_box(clip);
    const float3 low = convert_to_float3(box.low), size = convert_to_float3(box_get_extent(box));
    canvas->blocks = clip->blocks;
    canvas->centre = (float3){low.x + size.x / 2, low.y + size.y / 2, low.z + size.z / 2};
    canvas->scale = (SIDE - 4) / fmaxf(size.x * RIGHT.x - size.z * RIGHT.z,
                                       size.x * DOWN.x - size.y * DOWN.y + size.z * DOWN.z);
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            canvas->nearness[y][x] = -FLT_MAX;
    return canvas;
}

// ---- Rasterizing ----

static uint8_t scale_channel(uint8_t value, float factor) {
    return (uint8_t)fminf((float)value * factor, UINT8_MAX);
}

// `uv` is in tiles.
static void draw_sample(thumbnail_canvas *canvas, int x, int y, float nearness,
                        const surface *surface, const float uv[2]) {
    if (nearness <= canvas->nearness[y][x])
        return;
    const tile_def *tile = &canvas->blocks->content->tiles[surface->tile];
    if (!canvas->has_mean[surface->tile])
        canvas->means[surface->tile] = tile_compute_appearance(tile).colour;
    canvas->has_mean[surface->tile] = true;
    karst_colour colour = canvas->means[surface->tile];
    if (canvas->scale >= MIN_MODEL_SCALE) {
        const int column = (int)(uv[0] * (float)tile->size) & (tile->size - 1),
                  row = (int)(uv[1] * (float)tile->size) & (tile->size - 1);
        const uint8_t *texel = &tile->pixels[4 * (row * tile->size + column)];
        if (texel[3] < MIN_ALPHA)
            return;
        colour = (karst_colour){texel[0], texel[1], texel[2]};
    }
    colour = colour_apply_tint(colour, surface->tint);
    canvas->nearness[y][x] = nearness;
    canvas->colours[y][x] = (karst_colour){scale_channel(colour.red, surface->brightness),
                                           scale_channel(colour.green, surface->brightness),
                                           scale_channel(colour.blue, surface->brightness)};
}

typedef struct vertex {
    float3 position; // projected
    float uv[2];
} vertex;

static float compute_edge_function(float3 from, float3 to, float x, float y) {
    return (to.x - from.x) * (y - from.y) - (to.y - from.y) * (x - from.x);
}

// Returns the first sample whose centre is at or after `coordinate`, within the canvas.
static int find_first_sample(float coordinate) {
    return (int)fminf(fmaxf(ceilf(coordinate - 0.5F), 0), SIDE);
}

static void draw_triangle(thumbnail_canvas *canvas, const vertex *a, const vertex *b,
                          const vertex *c, const surface *surface) {
    const float3 p = a->position, q = b->position, r = c->position;
    const float area = compute_edge_function(p, q, r.x, r.y), tolerance = -1e-3F;
    const int left = find_first_sample(fminf(p.x, fminf(q.x, r.x))),
              right = find_first_sample(fmaxf(p.x, fmaxf(q.x, r.x))),
              bottom = find_first_sample(fmaxf(p.y, fmaxf(q.y, r.y)));
    for (int y = find_first_sample(fminf(p.y, fminf(q.y, r.y))); area != 0 && y < bottom; y++)
        for (int x = left; x < right; x++) {
            const float u = compute_edge_function(q, r, (float)x + 0.5F, (float)y + 0.5F) / area,
                        v = compute_edge_function(r, p, (float)x + 0.5F, (float)y + 0.5F) / area,
                        w = 1 - u - v;
            if (u >= tolerance && v >= tolerance && w >= tolerance)
                draw_sample(canvas, x, y, u * p.z + v * q.z + w * r.z, surface,
                            (float[]){u * a->uv[0] + v * b->uv[0] + w * c->uv[0],
                                      u * a->uv[1] + v * b->uv[1] + w * c->uv[1]});
        }
}

// Draws `quad` of a cell whose low corner is at `origin`, stretched to `size`.
static void draw_quad(thumbnail_canvas *canvas, const model_quad *quad, float3 origin, float3 size,
                      const surface *surface) {
    vertex vertices[4];
    const int axis = quad->face / 2;
    for (int index = 0; index < 4; index++) {
        float unit[3];
        for (int component = 0; component < 3; component++)
            unit[component] = (float)quad->corners[index][component] / MODEL_UNIT;
        vertex *vertex = &vertices[index];
        vertex->position =
            project_point(canvas, (float3){origin.x + unit[0] * size.x, origin.y + unit[1] * size.y,
                                           origin.z + unit[2] * size.z});
        vertex->uv[0] = quad->projected ? unit[get_width_axis(axis)]
                                        : (float)quad->uvs[index][0] / KARST_MODEL_TILE_UNIT;
        vertex->uv[1] = quad->projected ? 1 - unit[get_height_axis(axis)]
                                        : (float)quad->uvs[index][1] / KARST_MODEL_TILE_UNIT;
    }
    draw_triangle(canvas, &vertices[0], &vertices[1], &vertices[2], surface);
    draw_triangle(canvas, &vertices[0], &vertices[2], &vertices[3], surface);
}

// Draws the side of a box that faces the positive direction of `axis`.
static void draw_box_face(thumbnail_canvas *canvas, int axis, float3 origin, float3 size,
                          const surface *surface) {
    model_quad quad = {.face = (uint8_t)(2 * axis + 1), .projected = true};
    for (int index = 0; index < 4; index++) {
        quad.corners[index][axis] = MODEL_UNIT;
        quad.corners[index][get_width_axis(axis)] = index == 1 || index == 2 ? MODEL_UNIT : 0;
        quad.corners[index][get_height_axis(axis)] = index >= 2 ? MODEL_UNIT : 0;
    }
    draw_quad(canvas, &quad, origin, size, surface);
}

static void draw_cell_face(thumbnail_canvas *canvas, int axis, int3 cell, const surface *surface) {
    if (canvas->scale >= MIN_FACE_SCALE) {
        draw_box_face(canvas, axis, convert_to_float3(cell), (float3){1, 1, 1}, surface);
        return;
    }
    const float3 point = project_point(canvas, convert_to_float3(cell));
    if (point.x >= 0 && point.x < SIDE && point.y >= 0 && point.y < SIDE)
        draw_sample(canvas, (int)point.x, (int)point.y, point.z, surface, (float[2]){});
}

// ---- Cells ----

static surface get_block_surface(const block_variant *variant, karst_face face) {
    return (surface){variant->info.tiles[face], variant->info.tint,
                     compute_brightness(convert_to_float3(get_face_normal(face)))};
}

static surface get_ground_surface(const thumbnail_canvas *canvas, uint16_t material,
                                  float3 normal) {
    const material_def *def = &canvas->blocks->content->materials[material];
    return (surface){normal.y > 0 ? def->top_tile : def->side_tile, def->tint,
                     compute_brightness(normal)};
}

// `cell` is relative to the chunk. Outside the chunk there is air.
static uint16_t get_value(chunk_rows rows, channel_id id, int3 cell) {
    return (cell.x | cell.y | cell.z) & ~CHUNK_MASK
               ? get_air_value(id)
               : rows[get_row_index(cell.y, cell.z)][id][cell.x];
}

static const block_variant *get_variant(const thumbnail_canvas *canvas, chunk_rows rows,
                                        int3 cell) {
    return block_table_get_variant(canvas->blocks, get_value(rows, CHANNEL_BLOCK, cell));
}

static void draw_model(thumbnail_canvas *canvas, chunk_rows rows, int3 cell, int3 position) {
    const block_variant *variant = get_variant(canvas, rows, cell);
    unsigned connections = 0;
    FOR_BITS (face, variant->model->arm_faces)
        connections |=
            (unsigned)model_connects_to(
                variant->model, (karst_face)face,
                get_variant(canvas, rows, int3_add(cell, get_face_normal((karst_face)face)))->model)
            << face;
    const model_form *form = model_get_form(variant->model, connections);
    for (int index = 0; index < form->group_starts[MODEL_GROUP_SKIRT]; index++) {
        const model_quad *quad = &form->faces[index].quad;
        surface surface = get_block_surface(variant, quad->face);
        surface.tile = quad->tile == MODEL_BLOCK_TILE ? surface.tile : quad->tile;
        surface.tint = quad->coloured ? quad->colour : surface.tint;
        surface.brightness = quad->flat_lit ? 1 : surface.brightness;
        draw_quad(canvas, quad, convert_to_float3(position), (float3){1, 1, 1}, &surface);
    }
}

// Returns the gradient of the density, or `normal` where the clip's box cuts solid ground.
static float3 compute_ground_normal(chunk_rows rows, int3 cell, int3 normal) {
    const int3 last = {CHUNK_MASK, CHUNK_MASK, CHUNK_MASK};
    float gradient[3];
    for (int axis = 0; axis < 3; axis++) {
        const int3 step = get_face_normal((karst_face)(2 * axis + 1));
        const int3 after = int3_min(int3_add(cell, step), last),
                   before = int3_max(int3_subtract(cell, step), (int3){});
        gradient[axis] = (float)((int8_t)get_value(rows, CHANNEL_DENSITY, after) -
                                 (int8_t)get_value(rows, CHANNEL_DENSITY, before));
    }
    return get_value(rows, CHANNEL_DENSITY, int3_add(cell, normal)) == DENSITY_AIR
               ? convert_to_float3(normal)
               : (float3){gradient[0], gradient[1], gradient[2]};
}

// `exposed_axes` has a bit for each axis on which the next cell does not hide `cell`.
static void draw_cell(thumbnail_canvas *canvas, chunk_rows rows, int3 cell, int3 position,
                      unsigned exposed_axes) {
    const block_variant *variant = get_variant(canvas, rows, cell);
    const bool is_buried = (int8_t)get_value(rows, CHANNEL_DENSITY, cell) < 0;
    const bool is_box = variant_is_cube(variant) ||
                        (canvas->scale < MIN_MODEL_SCALE && model_is_solid(variant->model) &&
                         variant->def && !(variant->model->flags & MODEL_INVISIBLE));
    if (!is_box && variant->def && canvas->scale >= MIN_MODEL_SCALE)
        draw_model(canvas, rows, cell, position);
    if (!is_box && !is_buried && !get_value(rows, CHANNEL_WATER, cell))
        return;
    if (!is_box)
        variant = block_table_get_variant(canvas->blocks, canvas->blocks->water);
    for (int order = 1; order <= 3; order++) { // the top first, for a cell that is one point
        const int axis = order % 3;
        const karst_face face = (karst_face)(2 * axis + 1);
        if (!(exposed_axes >> axis & 1))
            continue;
        const surface surface =
            is_buried && !is_box
                ? get_ground_surface(canvas, get_value(rows, CHANNEL_MATERIAL, cell),
                                     compute_ground_normal(rows, cell, get_face_normal(face)))
                : get_block_surface(variant, face);
        draw_cell_face(canvas, axis, position, &surface);
    }
}

void thumbnail_draw_chunk(thumbnail_canvas *canvas, int3 chunk, chunk_rows rows) {
    cell_bitmap occupied, opaque;
    for (int row = 0; row < CHUNK_ROWS; row++) {
        opaque[row] =
            compare_row_in_range(rows[row][CHANNEL_DENSITY], INT8_MAX + 1, UINT8_MAX + 1) |
            ~compare_row_in_range(rows[row][CHANNEL_BLOCK], 0, FIRST_OPAQUE_ID) |
            ~compare_row_in_range(rows[row][CHANNEL_WATER], 0, 1);
        occupied[row] = opaque[row] | ~compare_row_in_range(rows[row][CHANNEL_BLOCK], 0, 1);
    }
    for (int row = 0; row < CHUNK_ROWS; row++) {
        const int y = row / CHUNK_SIZE, z = row % CHUNK_SIZE;
        const uint32_t east = ~(opaque[row] >> 1),
                       top = y < CHUNK_MASK ? ~opaque[row + CHUNK_SIZE] : UINT32_MAX,
                       south = z < CHUNK_MASK ? ~opaque[row + 1] : UINT32_MAX;
        FOR_BITS (x, occupied[row] & (east | top | south))
            draw_cell(canvas, rows, (int3){x, y, z},
                      int3_add(get_chunk_origin(chunk), (int3){x, y, z}),
                      (east >> x & 1) | (top >> x & 1) << 1 | (south >> x & 1) << 2);
    }
}

static float get_height(const heightmap *heightmap, int x, int z) {
    const size_t index = (size_t)min_int(z, heightmap->length - 1) * (size_t)heightmap->width +
                         (size_t)min_int(x, heightmap->width - 1);
    return (float)heightmap_scale_sample(heightmap, heightmap->samples[index]);
}

void thumbnail_draw_heightmap(thumbnail_canvas *canvas, const heightmap *heightmap) {
    const int step = 1 + (int)(1 / canvas->scale);
    for (int z = (heightmap->length - 1) / step * step; z >= 0; z -= step)
        for (int x = (heightmap->width - 1) / step * step; x >= 0; x -= step) {
            const uint16_t cover = heightmap_get_cover(heightmap, x, z);
            surface surface =
                heightmap->as_blocks
                    ? get_block_surface(block_table_get_variant(canvas->blocks, cover),
                                        KARST_FACE_TOP)
                    : get_ground_surface(canvas, cover, (float3){0, 1, 0});
            const float height = get_height(heightmap, x, z);
            surface.brightness = compute_brightness(
                (float3){height - get_height(heightmap, x + step, z), (float)step,
                         height - get_height(heightmap, x, z + step)});
            for (int axis = 0; axis < 3; axis++)
                draw_box_face(canvas, axis, (float3){(float)x, 0, (float)z},
                              (float3){(float)step, height, (float)step}, &surface);
        }
}

karst_bytes thumbnail_resolve_pixels(thumbnail_canvas *canvas) {
    enum { SAMPLE_COUNT = SUPERSAMPLING * SUPERSAMPLING };
    for (int y = 0; y < KARST_THUMBNAIL_SIZE; y++)
        for (int x = 0; x < KARST_THUMBNAIL_SIZE; x++) {
            int sums[3] = {}, count = 0;
            for (int sample = 0; sample < SAMPLE_COUNT; sample++) {
                const int row = y * SUPERSAMPLING + sample / SUPERSAMPLING,
                          column = x * SUPERSAMPLING + sample % SUPERSAMPLING;
                sums[0] += canvas->colours[row][column].red;
                sums[1] += canvas->colours[row][column].green;
                sums[2] += canvas->colours[row][column].blue;
                count += canvas->nearness[row][column] > -FLT_MAX;
            }
            for (int channel = 0; channel < 3; channel++)
                canvas->pixels[y][x][channel] = (uint8_t)(sums[channel] / max_int(count, 1));
            canvas->pixels[y][x][3] = (uint8_t)(UINT8_MAX * count / SAMPLE_COUNT);
        }
    return (karst_bytes){canvas->pixels, sizeof canvas->pixels};
}
