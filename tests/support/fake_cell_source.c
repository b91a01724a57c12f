#include "support/fake_cell_source.h"

#include "base/vector.h"

#include <stdlib.h>

enum { PERIOD_IN_CHUNKS = 1 << 15 };

struct fake_chunk {
    int3 at;
    chunk_cells cells;
    karst_block blocks[CHUNK_CELLS];
    int8_t densities[CHUNK_CELLS];
    uint8_t water[CHUNK_CELLS];
};

static int8_t convert_to_density(double distance) {
    double steps = fmin(fmax(round(fabs(distance) * DENSITY_PER_CELL), 1), DENSITY_AIR);
    return (int8_t)(distance < 0 ? -steps : steps);
}

static struct fake_chunk *make_chunk(const fake_cell_source *fixture, int3 at) {
    struct fake_chunk *chunk = calloc(1, sizeof *chunk);
    assert_non_null(chunk);
    chunk->at = at;
    chunk->cells = cells_make_air();
    chunk->cells.channels[CHANNEL_BLOCK].buffer = chunk->blocks;
    chunk->cells.channels[CHANNEL_WATER].buffer = chunk->water;
    chunk->cells.channels[CHANNEL_MATERIAL].fill = at.x >= 0;
    karst_box bounds = get_chunk_bounds(at);
    if (fixture->ground) {
        chunk->cells.channels[CHANNEL_DENSITY].buffer = chunk->densities;
        FOR_BOX (cell, bounds) {
            karst_point centre = point_add(cell_to_point(cell), (karst_point){0.5, 0.5, 0.5});
            chunk->densities[get_cell_index(cell)] =
                convert_to_density(fixture->ground(centre, fixture->parameter));
        }
    }
    for (int index = 0; index < fixture->box_count; index++) {
        karst_box part = box_intersect(fixture->boxes[index].cells, bounds);
        karst_block block = fixture->boxes[index].block;
        bool is_water = block == fixture->blocks->water;
        if (box_is_empty(part))
            continue;
        FOR_BOX (cell, part) {
            chunk->blocks[get_cell_index(cell)] = is_water ? KARST_AIR : block;
            chunk->water[get_cell_index(cell)] = is_water ? KARST_WATER_SOURCE : 0;
        }
    }
    return chunk;
}

static int wrap_coordinate(int chunk) {
    return ((chunk + PERIOD_IN_CHUNKS / 2) & (PERIOD_IN_CHUNKS - 1)) - PERIOD_IN_CHUNKS / 2;
}

static const chunk_cells *get_chunk(void *context, int3 at) {
    fake_cell_source *fixture = context;
    at = (int3){wrap_coordinate(at.x), at.y, wrap_coordinate(at.z)};
    if ((fixture->unloaded_east && at.x > 0) || (fixture->unloaded_below && at.y < 0))
        return nullptr;
    for (int index = 0; index < fixture->chunk_count; index++)
        if (int3_equal(fixture->chunks[index]->at, at))
            return &fixture->chunks[index]->cells;
    assert_true(fixture->chunk_count < MAX_FAKE_CHUNKS);
    fixture->chunks[fixture->chunk_count] = make_chunk(fixture, at);
    return &fixture->chunks[fixture->chunk_count++]->cells;
}

static void free_chunks(fake_cell_source *fixture) {
    while (fixture->chunk_count > 0)
        free(fixture->chunks[--fixture->chunk_count]);
}

// Frees the chunks, so that the sanitizer detects a use after release.
static void release_chunks(void *context) {
    fake_cell_source *fixture = context;
    if (fixture->chunk_count > 40)
        free_chunks(fixture);
}

int fake_source_setup(void **state) {
    fake_cell_source *fixture = calloc(1, sizeof *fixture);
    assert_non_null(fixture);
    fixture->blocks = test_blocks_create();
    fixture->source = (cell_source){.get_chunk = get_chunk,
                                    .release_chunks = release_chunks,
                                    .context = fixture,
                                    .blocks = fixture->blocks};
    *state = fixture;
    return 0;
}

int fake_source_teardown(void **state) {
    fake_cell_source *fixture = *state;
    free_chunks(fixture);
    block_table_destroy(fixture->blocks);
    free(fixture);
    return 0;
}

void fake_source_set_ground(fake_cell_source *fixture, double (*ground)(karst_point, double),
                            double parameter) {
    free_chunks(fixture);
    fixture->ground = ground;
    fixture->parameter = parameter;
}

void fake_source_fill(fake_cell_source *fixture, karst_box cells, const char *block) {
    free_chunks(fixture);
    assert_true(fixture->box_count < MAX_FAKE_BOXES);
    fixture->boxes[fixture->box_count].cells = cells;
    fixture->boxes[fixture->box_count++].block = find_test_block(fixture->blocks, block);
}

void fake_source_set_block(fake_cell_source *fixture, int3 cell, const char *block) {
    fake_source_fill(fixture, (karst_box){cell, cell}, block);
}

void fake_source_clear(fake_cell_source *fixture) {
    fake_source_set_ground(fixture, nullptr, 0);
    fixture->box_count = 0;
}

double sample_flat_ground(karst_point at, double height) { return at.y - height; }

double sample_sphere(karst_point at, double radius) { return point_length(at) - radius; }

double sample_east_slope(karst_point at, double degrees) {
    double angle = degrees * M_PI / 180;
    return at.y * cos(angle) - at.x * sin(angle);
}
