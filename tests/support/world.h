// Helpers that open, edit and view a world. Each fails the test if its library call fails.
#pragma once

#include "base/vector.h"
#include "support/temp_dir.h"
#include "support/test.h"

// Opens or creates test.karst in `directory`, with seed 7.
karst_world *open_test_world(temp_dir *directory, const char *terrain, int workers);
void close_world(karst_world *world);

karst_block find_block(karst_world *world, const char *name);
void fill_box(karst_world *world, karst_box box, const char *name);
void set_cell(karst_world *world, int3 cell, const char *name);
void sculpt_brush(karst_world *world, karst_brush brush);
bool undo_edit(karst_world *world);
bool redo_edit(karst_world *world);

karst_contents get_contents(karst_world *world, int3 cell);
const char *get_block_name(karst_world *world, int3 cell);
karst_light get_light(karst_world *world, int3 cell);
uint64_t get_checksum(karst_world *world, karst_box box);

// The field "text" of a cell's metadata. An empty string stands for no metadata.
typedef struct metadata_text {
    char text[32];
} metadata_text;

void set_metadata_text(karst_world *world, int3 cell, const char *text);
metadata_text get_metadata_text(karst_world *world, int3 cell);
metadata_text parse_metadata_text(karst_bytes metadata);

// A viewer with a hash of each slot's mesh and origin, in place of a host's renderer.
typedef struct mesh_tracker {
    karst_world *world;
    karst_viewer *viewer;
    uint64_t *hashes;
    int3 *origins;
} mesh_tracker;

mesh_tracker tracker_open(karst_world *world, karst_point at, int view);
bool tracker_try_open(mesh_tracker *tracker, karst_world *world, const karst_viewer_desc *desc,
                      karst_error *error);
void tracker_close(mesh_tracker *tracker);
int tracker_pop_events(mesh_tracker *tracker);         // returns their count
void tracker_wait_until_loaded(mesh_tracker *tracker); // until no mesh is pending
uint64_t tracker_get_hash(const mesh_tracker *tracker);
