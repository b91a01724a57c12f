// Depth is split into two partitions, each with its own projection and depth range. At a distance
// of 4,096, one depth step is then 1/16 of a cell instead of 12 cells.
#pragma once

#include "render/view/frame.h"

#include <epoxy/gl.h>

typedef enum depth_partition { PARTITION_NEAR, PARTITION_FAR, PARTITION_COUNT } depth_partition;

// Holds a frame's uniforms, once per partition.
typedef struct depth_partitions {
    GLuint buffers[PARTITION_COUNT];
    bool is_split; // otherwise the near partition has the whole depth range
} depth_partitions;

void partitions_open(depth_partitions *partitions);
void partitions_close(depth_partitions *partitions);

// Both leave the near partition bound. The first is for the camera, and the second for other views.
void partitions_upload_split(depth_partitions *partitions, const frame_uniforms *frame);
void partitions_upload_single(depth_partitions *partitions, const frame_uniforms *frame);

void partitions_bind(const depth_partitions *partitions, depth_partition partition);

// Returns one bit per partition that overlaps the view depths `nearest` to `furthest`.
uint8_t partitions_get_overlap(float nearest, float furthest);

// Returns the depth buffer value, from 0 to 1, for `view_depth`.
double partitions_get_depth(float view_depth);
