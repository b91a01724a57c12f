// A client's state, and the calls that all of its tools share. Each member struct has a file of
// its name. A client reads the world and its player, and changes them only through commands.
#pragma once

#include "client/action.h"
#include "client/clip_preview.h"
#include "client/clip_writer.h"
#include "client/event_queue.h"
#include "client/landscaping_state.h"
#include "client/preview.h"
#include "client/shape_state.h"
#include "sim/sim.h"

typedef struct camera {
    bool orbiting;
    karst_point pivot;
    double yaw, pitch, distance;
    // While orbiting, the cursor's offset from the centre of an image plane at distance 1.
    double cursor_right, cursor_up;
} camera;

typedef struct photo_mode {
    bool is_active;
    bool was_orbiting;                       // restored on leaving
    karst_point previous_position, position; // at the last two ticks
    double yaw, pitch, hour;
    double field_of_view; // vertical, in degrees
    double speed;         // in cells per second
    double held_seconds;  // for which a key that changes `hour` has been held
    double idle_seconds;  // since a setting last changed
} photo_mode;

typedef struct clipboard_file {
    clip_writer writer;
    bool exists;   // it did when the client opened
    bool is_stale; // the clipboard has changed since the last save started
} clipboard_file;

typedef struct controller {
    karst_point previous_eye, current_eye; // at the last two ticks
    double eye_height;                     // above the feet; smoothed after a step or a crouch
    double stride_distance;                // in cells, since the last footstep
} controller;

// A dig that takes time, under the rule `mining`.
typedef struct digging {
    bool is_held;  // the press of ACTION_BREAK has not been interrupted
    karst_hit hit; // where it began; KARST_HIT_NOTHING between digs
    item_id item;
    int elapsed_ticks, required_ticks;
    int delay_ticks; // until the next dig may begin
} digging;

typedef struct build_tool {
    action repeat_action; // the last button pressed
    double repeat_timer;  // seconds until it repeats; 0 if it does not
    bool just_pressed;
    bool is_digging; // the press hit ground; a held button then breaks no block, and vice versa
    bool has_text_request; // the interface should edit the sign in `text_cell`
    karst_cell text_cell;
} build_tool;

typedef struct stroke {
    bool active;
    action button;
    karst_point position;     // of the last brush operation
    karst_point aim;          // the direction from the eye to `position`
    double distance;          // from the eye to `position`
    double height_offset;     // of a raising brush above the point at `distance`
    bool on_blocks;           // the layer that it edits
    bool in_air;              // no terrain is in range, so `distance` stays constant
    karst_point plane_origin; // of the plane that flattening converges to
    karst_point plane_normal;
    karst_point stationary_aim;
    double stationary_timer, seconds_since_op;
    double cells_this_frame;
} stroke;

typedef enum brush_tool {
    TOOL_SHAPE, // ACTION_BREAK removes and ACTION_PLACE adds
    TOOL_SMOOTH,
    TOOL_FLATTEN, // ACTION_BREAK uses a horizontal plane, and ACTION_PLACE the tangent plane
    TOOL_PAINT,
    TOOL_SPAN,  // two clicks make a tunnel or a bridge
    TOOL_RAISE, // ACTION_BREAK lowers
    TOOL_ROUGHEN,
    TOOL_ERODE,
    TOOL_COUNT,
} brush_tool;

typedef struct sculpt_tool {
    brush_tool tool;
    karst_brush_shape shape;
    double radius, strength;
    karst_material material;
    bool on_blocks; // edits blocks, with the selected item
    karst_mirror mirror;
    double mirror_at; // the x or z of the mirror plane

    stroke stroke;
    bool anchored; // TOOL_SPAN has had its first click, at `anchor`
    karst_hit anchor;
} sculpt_tool;

typedef struct select_tool {
    bool has_box;
    karst_cell corners[2];
    bool is_connected; // the box bounds the player's selection, which the operations use instead
    int layer_choice;  // see SELECTION_LAYER_OPTION
    bool carve;
} select_tool;

typedef struct connected_tool {
    karst_match match;
    karst_cell anchor;        // the block from which `hovered` was found
    karst_selection *hovered; // null if there are too many blocks
} connected_tool;

// What the offset of a move is relative to. From the crosshair, it has only a height.
typedef enum move_anchor { ANCHOR_CROSSHAIR, ANCHOR_SOURCE } move_anchor;

typedef struct move_tool {
    karst_box contents; // bounds what is moved or stacked
    clip_preview preview;
    bool merge;
    move_anchor anchor;
    karst_cell offset;
    int copy_count, gap;
} move_tool;

typedef struct paste_tool {
    bool merge; // the clip's air changes nothing
    karst_fitting fitting;
    int32_t y_offset; // in cells above the target
    clip_preview preview;
} paste_tool;

typedef enum tool_mode { MODE_BUILD, MODE_SCULPT, MODE_SELECT } tool_mode;

typedef struct tool tool; // see tools.h

typedef struct client {
    sim *sim;
    karst_world *world;
    const player *player;
    sim_listener listener;
    event_queue events;

    camera camera;
    photo_mode photo;
    controller controller;
    clipboard_file clipboard_file;

    const tool *tool; // the active one; never null
    tool_mode mode;   // its mode
    const struct tool *last_sculpt_tool;
    const char *requested_screen; // for the interface to open and reset

    // The state of the tools, in the groups of tool_list.inc. Building:
    build_tool build;
    digging digging;
    shape_tool shape;
    blend_editor blend;
    symmetry_tool symmetry;

    // Sculpting and landscaping:
    sculpt_tool sculpt;
    path_tool path;
    stamp_tool stamp;
    plant_tool plant;
    int basin_extra_depth; // in cells above the target

    // Selecting:
    select_tool selection;
    connected_tool connected;
    move_tool move;
    paste_tool paste;

    bool hand_light;
    int ticks_until_hit;       // before which a click on an entity does nothing
    int pending_history_steps; // undos if negative, and redos if positive, that are not yet sent
    bool is_streaming;         // chunks in view are still loading; set by the viewer's owner

    bool held[ACTION_COUNT];
    bool tapped[ACTION_COUNT];         // since the last tick, so that no short press is lost
    double stick_right, stick_forward; // gamepad axes, from -1 to 1

    karst_hit target;        // under the crosshair or the cursor
    double tick_accumulator; // seconds not yet consumed by ticks
    preview preview;
} client;

// Sets the author of `command` and delivers it to the simulation. Returns false if it is rejected.
[[nodiscard]] bool client_try_send(client *client, command *command, karst_error *error);

// As client_try_send, for a command of `type` whose payload is `path`.
[[nodiscard]] bool client_try_send_path(client *client, command *command, const char *path,
                                        karst_error *error);

// As client_try_send, but a rejection is queued as an event.
bool client_send(client *client, command *command);

// Queues `error` as EVENT_REJECTED.
void client_report_error(client *client, const karst_error *error);

// Casts a ray through resident chunks only, so that it never blocks.
karst_hit client_raycast(const client *client, karst_point origin, karst_point direction,
                         double max_distance);

// Whether every cell within `radius` of `centre` on each axis is resident.
bool client_is_region_loaded(const client *client, karst_point centre, double radius);
