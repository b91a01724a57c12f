// What other players see of a player, and its compact encoding.
#pragma once

#include "net/wire.h"

typedef struct brush_pose {
    bool is_visible; // if it is not set, the other fields are ignored
    karst_brush_mode mode;
    karst_brush_shape shape;
    karst_point centre;
    double radius;
} brush_pose;

typedef struct pose {
    karst_point feet;
    double yaw, pitch;
    bool is_grounded, is_flying, is_swimming, is_crouching;
    bool is_editing; // the player has just made an edit
    brush_pose brush;
} pose;

// Only the low bits of a position are encoded, so the encoding is the same for every recipient.
// The recipient restores the others from an origin within this distance, in cells on each axis.
enum { MAX_POSE_DISTANCE = 1000, MAX_ENCODED_POSE_SIZE = 17 };

// `origin` is used only when decoding.
void wire_code_pose(wire *wire, pose *pose, karst_cell origin);

// The centre of a visible `brush` is encoded relative to `feet`, and clamped to 2,047 cells.
void wire_code_brush(wire *wire, brush_pose *brush, karst_point feet);
