// Runs a simulation and its local client with no window.
#pragma once

#include "client/camera.h"
#include "client/client.h"
#include "client/controller.h"
#include "client/paste_tool.h"
#include "client/sculpt_tool.h"
#include "client/select_tool.h"
#include "client/tools.h"

#include "support/world.h"

#define FRAME_SECONDS (1.0 / 60)

// The client never blocks on loading, so the chunks around the spawn point are loaded first.
static inline client *open_client(temp_dir *directory, const char *terrain) {
    karst_world *world = open_test_world(directory, terrain, KARST_NO_WORKERS);
    sim *sim;
    assert_ok(sim_open(&sim, &(sim_desc){world}, &error));
    client *client;
    assert_ok(client_open(&client, sim, LOCAL_PLAYER_NAME, &error));
    get_checksum(world, (karst_box){{-32, -32, -32}, {31, 31, 31}});
    return client;
}

static inline void close_client(client *client) {
    karst_world *world = client->world;
    sim *sim = client->sim;
    assert_ok(sim_save(sim, &error));
    assert_ok(client_close(client, &error));
    sim_close(sim);
    close_world(world);
}

static inline void advance_time(client *client, double seconds, double frame) {
    for (long frames = lround(seconds / frame); frames > 0; frames--)
        client_advance_frame(client, frame);
}

static inline void look_at(client *client, double x, double y, double z) {
    karst_point eye = camera_get_position(client), direction = {x - eye.x, y - eye.y, z - eye.z};
    command look = {COMMAND_LOOK, .look = {atan2(direction.x, -direction.z),
                                           atan2(direction.y, hypot(direction.x, direction.z))}};
    assert_ok(client_try_send(client, &look, &error));
}

static inline bool is_player_near(const client *client, karst_point position, double tolerance) {
    karst_point feet = client->player->body.feet;
    return point_length((karst_point){feet.x - position.x, feet.y - position.y,
                                      feet.z - position.z}) < tolerance;
}

static inline void click_at(client *client, action button, double x, double y, double z) {
    look_at(client, x, y, z);
    client_tap_action(client, button);
}

static inline void select_item(client *client, const char *name) {
    client_select_item(client, find_block(client->world, name));
}

static inline int64_t get_item_count(const client *client, const char *name) {
    int64_t count;
    assert_ok(player_count_item(client->player, name, &count, &error));
    return count;
}

static inline void set_item_count(client *client, const char *name, int64_t count) {
    player *player = sim_find_player(client->sim, client->player->name);
    int slot;
    assert_ok(player_find_or_add_item(player, name, &slot, &error));
    player->inventory.slots[slot].count = count;
}

// Empties the event queue. Returns true if it held a rejection that contains `message`.
static inline bool pop_rejection(client *client, const char *message) {
    bool found = false;
    for (client_event event; event_queue_pop(&client->events, &event);)
        found |= event.type == EVENT_REJECTED && strstr(event.text, message);
    return found;
}

#define assert_block(client, x, y, z, name)                                                        \
    assert_string_equal(get_block_name((client)->world, (int3){x, y, z}), name)
