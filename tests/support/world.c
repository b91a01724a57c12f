#include "support/world.h"

#include <stdlib.h>
#include <xxhash.h>

karst_world *open_test_world(temp_dir *directory, const char *terrain, int workers) {
    karst_world *world = nullptr;
    karst_world_desc desc = {.path = temp_dir_get_path(directory, "test.karst"),
                             .seed = 7,
                             .terrain = terrain,
                             .workers = workers};
    assert_ok(karst_world_open(&world, &desc, &error));
    return world;
}

void close_world(karst_world *world) { assert_ok(karst_world_close(world, &error)); }

karst_block find_block(karst_world *world, const char *name) {
    karst_block block;
    assert_ok(karst_block_find(world, name, &block, &error));
    return block;
}

void fill_box(karst_world *world, karst_box box, const char *name) {
    assert_ok(karst_fill(world, box, find_block(world, name), &error));
}

void set_cell(karst_world *world, int3 cell, const char *name) {
    assert_ok(karst_set(world, cell, find_block(world, name), &error));
}

void sculpt_brush(karst_world *world, karst_brush brush) {
    assert_ok(karst_sculpt(world, &brush, &error));
}

bool undo_edit(karst_world *world) {
    bool done;
    assert_ok(karst_undo(world, &done, &error));
    return done;
}

bool redo_edit(karst_world *world) {
    bool done;
    assert_ok(karst_redo(world, &done, &error));
    return done;
}

void set_metadata_text(karst_world *world, int3 cell, const char *text) {
    uint8_t storage[KARST_MAX_METADATA_BYTES];
    karst_bytes metadata = {};
    if (text[0])
        assert_ok(karst_metadata_set_string(metadata, "text", (karst_bytes){text, strlen(text)},
                                            storage, &metadata, &error));
    assert_ok(karst_set_metadata(world, cell, metadata, &error));
}

metadata_text parse_metadata_text(karst_bytes metadata) {
    metadata_text parsed = {};
    karst_bytes value = {};
    if (metadata.size == 0)
        return parsed;
    assert_true(karst_metadata_get_string(metadata, "text", &value));
    assert_in_range(value.size, 1, sizeof parsed.text - 1);
    memcpy(parsed.text, value.data, value.size);
    return parsed;
}

metadata_text get_metadata_text(karst_world *world, int3 cell) {
    karst_bytes metadata;
    assert_ok(karst_get_metadata(world, cell, &metadata, &error));
    const metadata_text parsed = parse_metadata_text(metadata);
    karst_bytes_free(metadata);
    return parsed;
}

karst_contents get_contents(karst_world *world, int3 cell) {
    karst_contents contents;
    assert_ok(karst_get(world, cell, &contents, &error));
    return contents;
}

const char *get_block_name(karst_world *world, int3 cell) {
    return karst_block_describe(world, get_contents(world, cell).block)->name;
}

karst_light get_light(karst_world *world, int3 cell) {
    karst_light light;
    assert_ok(karst_get_light(world, cell, &light, &error));
    return light;
}

uint64_t get_checksum(karst_world *world, karst_box box) {
    uint64_t sum;
    assert_ok(karst_checksum(world, box, &sum, &error));
    return sum;
}

bool tracker_try_open(mesh_tracker *tracker, karst_world *world, const karst_viewer_desc *desc,
                      karst_error *error) {
    *tracker = (struct mesh_tracker){.world = world};
    if (!karst_viewer_open(&tracker->viewer, world, desc, error))
        return false;
    tracker->hashes = calloc(karst_viewer_slot_count(tracker->viewer), sizeof *tracker->hashes);
    tracker->origins = calloc(karst_viewer_slot_count(tracker->viewer), sizeof *tracker->origins);
    return true;
}

mesh_tracker tracker_open(karst_world *world, karst_point at, int view) {
    mesh_tracker tracker;
    assert_ok(
        tracker_try_open(&tracker, world, &(karst_viewer_desc){.at = at, .view = view}, &error));
    return tracker;
}

void tracker_close(mesh_tracker *tracker) {
    karst_viewer_close(tracker->viewer);
    free(tracker->hashes);
    free(tracker->origins);
}

static uint64_t hash_event(const karst_mesh_event *event) {
    const karst_mesh *mesh = &event->mesh;
    if (!mesh->quad_count && !mesh->model_vertex_count && !mesh->ground_index_count)
        return 0;
    XXH64_hash_t hash = XXH3_64bits(&event->origin, sizeof event->origin);
    hash = XXH3_64bits_withSeed(mesh->quads, mesh->quad_count * sizeof(karst_quad), hash);
    hash =
        XXH3_64bits_withSeed(mesh->quad_lights, mesh->quad_count * sizeof(karst_quad_light), hash);
    hash = XXH3_64bits_withSeed(mesh->model_vertices,
                                mesh->model_vertex_count * sizeof(karst_model_vertex), hash);
    return XXH3_64bits_withSeed(mesh->ground_vertices,
                                mesh->ground_vertex_count * sizeof(karst_ground_vertex), hash);
}

int tracker_pop_events(mesh_tracker *tracker) {
    int count = 0;
    for (karst_mesh_event event; karst_viewer_next_mesh(tracker->viewer, &event); count++) {
        assert_true(event.slot < karst_viewer_slot_count(tracker->viewer));
        // A slot is reassigned only after its mesh was removed.
        assert_true(!tracker->hashes[event.slot] ||
                    int3_equal(tracker->origins[event.slot], event.origin));
        tracker->hashes[event.slot] = hash_event(&event);
        tracker->origins[event.slot] = event.origin;
    }
    return count;
}

void tracker_wait_until_loaded(mesh_tracker *tracker) {
    do {
        assert_ok(karst_world_wait(tracker->world, &error));
        tracker_pop_events(tracker);
    } while (karst_viewer_describe(tracker->viewer).waiting > 0);
}

uint64_t tracker_get_hash(const mesh_tracker *tracker) {
    uint64_t sum = 0;
    for (uint32_t slot = 0; slot < karst_viewer_slot_count(tracker->viewer); slot++)
        sum += tracker->hashes[slot];
    return sum;
}
