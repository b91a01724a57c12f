#include "render/view/depth_partitions.h"

// As in opaque_depth.glsl. The partitions overlap slightly, so that no pixel falls between them.
static const double NEAR_DEPTH_FRACTION = 15.0 / 16;
#define FAR_PARTITION_START (NEAR_PARTITION_END - 1)

void partitions_open(depth_partitions *partitions) {
    glGenBuffers(PARTITION_COUNT, partitions->buffers);
}
void partitions_close(depth_partitions *partitions) {
    glDeleteBuffers(PARTITION_COUNT, partitions->buffers);
}

static void upload_uniforms(const depth_partitions *partitions, depth_partition partition,
                            const frame_uniforms *frame) {
    glBindBuffer(GL_UNIFORM_BUFFER, partitions->buffers[partition]);
    glBufferData(GL_UNIFORM_BUFFER, sizeof *frame, frame, GL_STREAM_DRAW);
    partitions_bind(partitions, partition);
}

void partitions_upload_split(depth_partitions *partitions, const frame_uniforms *frame) {
    partitions->is_split = true;
    frame_uniforms infinite = *frame;
    for (int axis = 0; axis < 3; axis++)
        infinite.clip_from_position[axis][2] = infinite.clip_from_position[axis][3];
    infinite.clip_from_position[3][2] = -2 * FAR_PARTITION_START;
    upload_uniforms(partitions, PARTITION_FAR, &infinite);
    upload_uniforms(partitions, PARTITION_NEAR, frame);
}

void partitions_upload_single(depth_partitions *partitions, const frame_uniforms *frame) {
    partitions->is_split = false;
    upload_uniforms(partitions, PARTITION_NEAR, frame);
}

void partitions_bind(const depth_partitions *partitions, depth_partition partition) {
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, partitions->buffers[partition]);
    if (partition == PARTITION_NEAR)
        glDepthRange(0, partitions->is_split ? NEAR_DEPTH_FRACTION : 1);
    else
        glDepthRange(NEAR_DEPTH_FRACTION, 1);
}

uint8_t partitions_get_overlap(float nearest, float furthest) {
    return (uint8_t)((nearest < NEAR_PARTITION_END) << PARTITION_NEAR |
                     (furthest > FAR_PARTITION_START) << PARTITION_FAR);
}

double partitions_get_depth(float view_depth) {
    if (view_depth > NEAR_PARTITION_END)
        return 1 - (1 - NEAR_DEPTH_FRACTION) * FAR_PARTITION_START / view_depth;
    return NEAR_DEPTH_FRACTION * (1 - (double)NEAR_PLANE / view_depth) /
           (1 - (double)NEAR_PLANE / NEAR_PARTITION_END);
}
