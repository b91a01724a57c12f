// Commands: the only input of the simulation. Each is a plain value with no pointers and no block
// ids, which are local to a process.
#pragma once

#include "common/sign_text.h"
#include "sim/block_names.h"
#include "sim/build_request.h"
#include "sim/form_payloads.h"
#include "sim/landscaping_payloads.h"
#include "sim/waypoints.h"

// Assigned by COMMAND_JOIN, from 1, and reused after COMMAND_LEAVE.
typedef uint16_t player_id;

// The author of the commands that only the process that owns the simulation may issue.
constexpr player_id AUTHOR_HOST = 0;

enum { MAX_ENTITY_DISTANCE = 5, HIT_INTERVAL_TICKS = 20 }; // of a click on an entity
enum { PIN_COUNT = 10 };                                   // one for each number key
enum { PLAYER_NAME_SIZE = 64, COMMAND_PATH_SIZE = 4096, COMMAND_MAX_BRUSH_RADIUS = 64 };

// The values are part of the encoding: append new ones. Each comment names the payload.
typedef enum command_type : uint8_t {
    COMMAND_TICK,  // `catching_up`
    COMMAND_JOIN,  // `player_name`
    COMMAND_LEAVE, // `player`

    COMMAND_MOVE,         // `controls`, for one tick; `fly` is ignored
    COMMAND_LOOK,         // `look`
    COMMAND_TELEPORT,     // `position`
    COMMAND_SET_HOME,     // none
    COMMAND_SET_FLYING,   // `enabled`
    COMMAND_SET_CREATIVE, // `enabled`
    COMMAND_SELECT_SLOT,  // `slot`
    COMMAND_SELECT_BLOCK, // `block_name`
    COMMAND_SET_TIME,     // `hour`
    COMMAND_STOP_CLOCK,   // `enabled`

    COMMAND_PLACE_BLOCK, // `placement`, of the selected item
    COMMAND_BREAK_BLOCK, // `cell`
    COMMAND_USE_BLOCK,   // `cell`

    COMMAND_BEGIN_STROKE, // none; opens an undo group for COMMAND_SCULPT
    COMMAND_SCULPT,       // `brush`; its `block` and `background` are ignored
    COMMAND_END_STROKE,   // none

    COMMAND_FILL,    // `box` and `region.carve`, with the selected item
    COMMAND_REPLACE, // `replace`, with the selected item
    COMMAND_HOLLOW,  // `box` and `region.carve`
    COMMAND_CLEAR,   // `box` and `region`

    COMMAND_COPY,                // `box` and `region`
    COMMAND_IMPORT,              // `import`, and `path` on the host's file system
    COMMAND_TRANSFORM_CLIPBOARD, // `transform`
    COMMAND_PASTE,               // `paste`

    COMMAND_UNDO, // none
    COMMAND_REDO, // none

    COMMAND_SET_TEXT,     // `sign`
    COMMAND_DEFINE_PROP,  // `path`, of a .vox on the host's file system; selects the new block
    COMMAND_PIN_BLOCK,    // `pin`
    COMMAND_BUILD,        // `build`
    COMMAND_SET_SYMMETRY, // `symmetry`, for placing and breaking blocks

    COMMAND_DIG_CELL,         // `cell`, of ground
    COMMAND_INSET_BLOCK,      // `placement`, of the selected item; carves the ground above it
    COMMAND_SELECT_CONNECTED, // `connected`; replaces the author's selection
    COMMAND_CONVERT,          // `box` and `region`, whose layer is the one to convert
    COMMAND_MOVE_REGION,      // `box` and `region`
    COMMAND_STACK_REGION,     // `box` and `region`

    COMMAND_LAY_PATH,        // `route`
    COMMAND_STAMP,           // `stamp`
    COMMAND_PLANT,           // `planting`, within a stroke
    COMMAND_SET_WAYPOINT,    // `waypoint`; an `index` after the last adds one
    COMMAND_REMOVE_WAYPOINT, // `waypoint.index`
    COMMAND_FILL_BASIN,      // `basin`

    COMMAND_SUBMIT_FORM, // `form.serial` and `form.submission`
    COMMAND_CLOSE_FORM,  // `form.serial`
    COMMAND_MOVE_ITEMS,  // `form.serial` and `form.items`
    COMMAND_CRAFT,       // the same, without `item_name`
    COMMAND_PRESS_KEY,   // `key_name`, of a mod's key

    COMMAND_BEGIN_DIG, // `cell`; under the rule `mining`, it precedes breaking or digging that cell
    COMMAND_USE_ITEM,  // `aim`, with the selected item
    COMMAND_DROP_ITEM, // `enabled`, to drop the whole stack of the selected item
    COMMAND_HIT_ENTITY, // `entity`
    COMMAND_USE_ENTITY, // `entity`
    COMMAND_TYPE_COUNT,
} command_type;

typedef struct block_placement {
    karst_cell cell;
    karst_face face;    // the direction of the clicked surface's normal
    karst_face heading; // the horizontal direction of the camera
    bool upper_half;    // the click hit the upper half of a block's side
    bool right_half;    // it hit the half of the cell to the camera's right
} block_placement;

typedef struct region_options {
    karst_region_layer layer;
    bool uses_selection; // the author's connected blocks replace the box
    bool carve, merge;
    karst_cell offset; // of a move, or between the copies of a stack
    int32_t copy_count;
} region_options;

// As in karst_import_desc.
typedef struct import_options {
    karst_layers layers;
    karst_mesh_fill fill;
    int32_t size, height, quarter_turns;
} import_options;

typedef struct command {
    command_type type;
    player_id author;
    union {
        // Another tick follows at once. Water accumulates this tick's time but does no work, which
        // bounds the cost of a frame during a flood.
        bool catching_up;
        char player_name[PLAYER_NAME_SIZE]; // empty for the local player
        player_id player;
        karst_controls controls;
        struct {
            double yaw, pitch;
        } look;
        karst_point position;
        struct {
            uint16_t index;
            waypoint value;
        } waypoint;
        bool enabled;
        uint16_t slot;
        uint64_t entity;
        char block_name[BLOCK_NAME_SIZE];
        struct {
            uint8_t index;
            char block_name[BLOCK_NAME_SIZE]; // empty to unpin
        } pin;
        double hour;
        block_placement placement;
        karst_cell cell;
        struct {
            build_request request;
            block_placement click; // orients the blocks
        } build;
        karst_symmetry symmetry;
        karst_brush brush;
        path_payload route;
        stamp_payload stamp;
        planting_payload planting;
        struct {
            karst_box box;
            region_options region;
        };
        struct {
            karst_cell cell;
            karst_match match;
        } connected;
        karst_basin_desc basin;
        form_payload form;
        struct {
            karst_hit_kind kind; // the rest is ignored for KARST_HIT_NOTHING
            karst_cell cell, adjacent_cell;
            karst_point at;
        } aim;
        char key_name[ELEMENT_ID_SIZE];
        struct {
            karst_box box;
            karst_cell sample; // holds a block of the type to replace
        } replace;
        struct {
            char path[COMMAND_PATH_SIZE];
            import_options import;
        };
        struct {
            int32_t quarter_turns;
            karst_mirror mirror;
        } transform;
        struct {
            karst_cell origin;
            bool merge;
            karst_fitting fitting;
        } paste;
        struct {
            karst_cell cell;
            char text[SIGN_TEXT_SIZE];
        } sign;
    };
} command;
