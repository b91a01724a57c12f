// A cell_source defined by a distance function and boxes of blocks. Its period is 2^20 cells, for
// tests at large coordinates.
#pragma once

#include "grid/source.h"
#include "support/test.h"

enum { MAX_FAKE_CHUNKS = 512, MAX_FAKE_BOXES = 32 };

typedef struct fake_cell_source {
    cell_source source;
    block_table *blocks;
    // The distance to the ground's surface, negative inside. nullptr for no ground.
    double (*ground)(karst_point at, double parameter);
    double parameter;
    bool unloaded_east;  // chunks at x >= 32 are unavailable
    bool unloaded_below; // chunks at y < 0 are unavailable

    int box_count, chunk_count;
    struct {
        karst_box cells;
        karst_block block;
    } boxes[MAX_FAKE_BOXES];
    struct fake_chunk *chunks[MAX_FAKE_CHUNKS];
} fake_cell_source;

// A cmocka test whose state is an empty fake_cell_source.
#define fake_source_test(test)                                                                     \
    cmocka_unit_test_setup_teardown(test, fake_source_setup, fake_source_teardown)
int fake_source_setup(void **state);
int fake_source_teardown(void **state);

// Ground west of x = 0 is rock, and the rest is soil.
void fake_source_set_ground(fake_cell_source *fixture, double (*ground)(karst_point, double),
                            double parameter);
void fake_source_fill(fake_cell_source *fixture, karst_box cells, const char *block);
void fake_source_set_block(fake_cell_source *fixture, int3 cell, const char *block);
void fake_source_clear(fake_cell_source *fixture);

double sample_flat_ground(karst_point at, double height);
double sample_sphere(karst_point at, double radius);
double sample_east_slope(karst_point at, double degrees);

#define assert_near(actual, expected, tolerance)                                                   \
    do {                                                                                           \
        double actual_value = (actual), expected_value = (expected);                               \
        if (!(fabs(actual_value - expected_value) <= (tolerance)))                                 \
            fail_msg("%s is %.9g, not %.9g", #actual, actual_value, expected_value);               \
    } while (0)
