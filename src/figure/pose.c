// Evaluates the animations of an entity type.
#include "karst.h"

#include <math.h>
#include <string.h>

constexpr float TURN = 6.2831853F;

const karst_animation *karst_entity_type_find_animation(const karst_entity_type *type,
                                                        const char *name) {
    for (size_t index = 0; index < type->animation_count; index++)
        if (strcmp(type->animations[index].name, name) == 0)
            return &type->animations[index];
    return nullptr;
}

// Eases between keys, and holds the first and the last.
static float interpolate_keys(const karst_animation_track *track, float time) {
    const karst_keyframe *next = track->keys, *end = next + track->key_count;
    while (next < end && next->time <= time)
        next++;
    if (next == track->keys)
        return next->value;
    const karst_keyframe *previous = next - 1;
    if (next == end)
        return previous->value;
    const float fraction = (time - previous->time) / (next->time - previous->time);
    return previous->value +
           (next->value - previous->value) * fraction * fraction * (3 - 2 * fraction);
}

static float evaluate_track(const karst_animation_track *track, float time) {
    float value = track->offset + (track->key_count ? interpolate_keys(track, time) : 0);
    if (track->amplitude != 0)
        value +=
            track->amplitude *
            sinf(TURN * ((float)(track->frequency ? track->frequency : 1) * time + track->phase));
    return value;
}

// Angles are in radians, and offsets in cells.
typedef float part_channels[KARST_TRACK_CHANNEL_COUNT];

static void add_sample(const karst_animation_sample *sample, part_channels *channels) {
    const karst_animation *animation = sample->animation;
    if (!animation || sample->weight == 0)
        return;
    const float time = (float)(animation->once ? fmin(fmax(sample->time, 0), 1)
                                               : sample->time - floor(sample->time));
    for (size_t index = 0; index < animation->track_count; index++) {
        const karst_animation_track *track = &animation->tracks[index];
        channels[track->part_index][track->channel] +=
            sample->weight * evaluate_track(track, time) *
            (track->channel < KARST_TRACK_X ? TURN / 360 : 1.0F / 16);
    }
}

// Applies a rotation by `angle` about `axis` before `transform`.
static void rotate_about_axis(karst_part_transform *transform, int axis, float angle) {
    if (angle == 0)
        return;
    const float cosine = cosf(angle), sine = sinf(angle);
    const int first = (axis + 1) % 3, second = (axis + 2) % 3;
    for (int row = 0; row < 3; row++) {
        float *values = transform->rows[row];
        const float old_first = values[first];
        values[first] = old_first * cosine + values[second] * sine;
        values[second] = values[second] * cosine - old_first * sine;
    }
}

// Applies a translation by `offset` times `scale` before `transform`.
static void translate_scaled(karst_part_transform *transform, const float offset[3], float scale) {
    for (int row = 0; row < 3; row++) {
        float *values = transform->rows[row];
        values[3] +=
            (values[0] * offset[0] + values[1] * offset[1] + values[2] * offset[2]) * scale;
    }
}

static void rotate_by_angles(karst_part_transform *transform, float yaw, float pitch, float roll) {
    rotate_about_axis(transform, 1, -yaw);
    rotate_about_axis(transform, 0, pitch);
    rotate_about_axis(transform, 2, roll);
}

void karst_entity_type_compute_pose(const karst_entity_type *type, const karst_pose_desc *desc,
                                    karst_part_transform *transforms) {
    part_channels channels[KARST_MAX_MODEL_PARTS];
    memset(channels, 0, type->part_count * sizeof *channels);
    for (size_t index = 0; index < desc->sample_count; index++)
        add_sample(&desc->samples[index], channels);
    karst_part_transform root = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    rotate_by_angles(&root, desc->yaw, desc->pitch, desc->roll);
    for (size_t index = 0; index < type->part_count; index++) {
        const karst_model_part *part = &type->parts[index];
        const float *values = channels[index];
        karst_part_transform *transform = &transforms[index];
        *transform = part->parent_index < 0 ? root : transforms[part->parent_index];
        translate_scaled(transform, values + KARST_TRACK_X, 1);
        translate_scaled(transform, part->pivot, 1.0F / 16);
        rotate_by_angles(transform, values[KARST_TRACK_YAW] + (part->looks ? desc->look_yaw : 0),
                         values[KARST_TRACK_PITCH] + (part->looks ? desc->look_pitch : 0),
                         values[KARST_TRACK_ROLL]);
        translate_scaled(transform, part->pivot, -1.0F / 16);
    }
}
