// Entity types: what pack.entity defines, and the meshes and poses that draw them.
// docs/modding/models.md describes each field, under the name that it has in a pack.
#include "../karst.h" // outside the guard, so that karst.h determines the order of the headers

#ifndef KARST_ENTITY_TYPES_H
#define KARST_ENTITY_TYPES_H

#ifdef __cplusplus
extern "C" {
#endif

// ---- Definitions ----------------------------------------------------------------------------
// A model faces north, with the centre of its base at the origin. Its coordinates are in sixteenths
// of a cell, in the rest pose, and its angles are in degrees.

enum {
    KARST_MAX_ENTITY_TYPES = 1024,
    KARST_MAX_ENTITY_SIZE = 8, // width and height, in cells
    KARST_MAX_MODEL_PARTS = 32,
    KARST_MAX_PART_BOXES = 64,
    KARST_MAX_ANIMATIONS = 16,
    KARST_MAX_ANIMATION_TRACKS = 64,
    KARST_MAX_TRACK_KEYS = 32,
};

// Built-in types that every world has. The first two have no model: a host draws their item or
// block.
#define KARST_ITEM_ENTITY "item"
#define KARST_FALLING_BLOCK_ENTITY "falling_block"
#define KARST_PLAYER_ENTITY "player"

typedef struct karst_model_box {
    float bounds[6];                     // the low x, y and z, then the high
    const char *tiles[KARST_FACE_COUNT]; // NULL for a plain face
    float uv[KARST_FACE_COUNT][4];       // left, top, right and bottom; projected as on a cube
    const char *colour;                  // "#rrggbb", which multiplies the tiles; white
    bool glows;                          // is fully bright in the dark
    bool tinted;                         // is also multiplied by a colour of each entity
} karst_model_box;

typedef struct karst_model_part {
    const char *name;
    const char *parent; // an earlier part, or NULL
    int parent_index;   // or -1
    float pivot[3];
    bool looks; // turns with the entity's gaze, as a head does
    const karst_model_box *boxes;
    size_t box_count;
    int voxel_size[3];     // x, y and z
    const uint8_t *voxels; // element (y * size z + z) * size x + x: 0, or n for the nth colour
    size_t voxel_count;
    const karst_colour *colours;
    size_t colour_count;
    float voxel_bounds[6]; // the box that the voxels fill
} karst_model_part;

// A part rolls, then pitches, then yaws about its pivot, and then moves.
typedef enum karst_track_channel {
    KARST_TRACK_PITCH, // raises its front
    KARST_TRACK_YAW,   // clockwise from above
    KARST_TRACK_ROLL,  // raises its east side
    KARST_TRACK_X,
    KARST_TRACK_Y,
    KARST_TRACK_Z,
    KARST_TRACK_CHANNEL_COUNT,
} karst_track_channel;

typedef struct karst_keyframe {
    float time; // a fraction of the animation's cycle
    float value;
} karst_keyframe;

// At `time`, it adds to its channel the interpolated `keys`, and
// offset + amplitude * sin(2 pi (frequency * time + phase)).
typedef struct karst_animation_track {
    const char *part;
    int part_index;
    karst_track_channel channel;
    float offset, amplitude, phase;
    int frequency; // oscillations in a cycle; 1
    const karst_keyframe *keys;
    size_t key_count;
} karst_animation_track;

typedef struct karst_animation {
    const char *name;
    float seconds; // of a cycle; 1
    float stride;  // if set, a cycle takes this many cells of travel instead
    bool once;     // ends after one cycle
    const karst_animation_track *tracks;
    size_t track_count;
} karst_animation;

// The physical fields hold their final values: zero selects no default.
typedef struct karst_entity_type {
    const char *name;
    size_t index;        // for karst_entity_type_at; a world never changes it
    float width, height; // of its body, in cells
    float speed;         // of walking, in cells per second
    float gravity;       // in cells per second squared
    float jump_height;   // in cells
    float health;        // 0 if it cannot be damaged
    bool projectile;     // flies without friction until it hits something
    bool opens_doors;
    bool swims;         // its paths may cross deep water
    const char *sounds; // the prefix of the sounds "PREFIX_call" and "PREFIX_hurt", or NULL
    const karst_model_part *parts;
    size_t part_count;
    const karst_animation *animations; // sorted by name
    size_t animation_count;
} karst_entity_type;

size_t karst_entity_type_count(const karst_world *world);

// Each returns NULL if there is no such type or animation.
const karst_entity_type *karst_entity_type_at(const karst_world *world, size_t index);
const karst_entity_type *karst_entity_type_find(const karst_world *world, const char *name);
const karst_animation *karst_entity_type_find_animation(const karst_entity_type *type,
                                                        const char *name);

// ---- Drawing --------------------------------------------------------------------------------

// Sets `index`, for karst_tile_at. Returns false if no tile has `name`.
bool karst_tile_find(const karst_world *world, const char *name, size_t *index);

typedef struct karst_model_quad {
    float corners[4][3]; // in cells, in the rest pose; anticlockwise from outside
    float uv[4][2];      // in tiles, from the top left; a tile repeats
    int tile;            // for karst_tile_at, or -1 for a plain face
    karst_face face;     // its normal
    karst_colour colour;
    bool glows, tinted;
} karst_model_quad;

// Returns the number of quads in the mesh of `part`, which belongs to a type of `world`, and writes
// the first `capacity` of them to `quads`.
size_t karst_model_part_get_mesh(const karst_world *world, const karst_model_part *part,
                                 karst_model_quad *quads, size_t capacity);

typedef struct karst_animation_sample {
    const karst_animation *animation; // of the posed type; NULL adds nothing
    double time;                      // in cycles
    float weight;
} karst_animation_sample;

typedef struct karst_pose_desc {
    const karst_animation_sample *samples; // their weighted channels are added
    size_t sample_count;
    float yaw, pitch, roll;     // of the whole model about its origin, in radians
    float look_yaw, look_pitch; // of the parts that have `looks`, in radians
} karst_pose_desc;

// The rows of an affine transform from the rest pose to cells relative to the entity's feet.
typedef struct karst_part_transform {
    float rows[3][4];
} karst_part_transform;

// Writes `type->part_count` transforms. Any thread may call it.
void karst_entity_type_compute_pose(const karst_entity_type *type, const karst_pose_desc *desc,
                                    karst_part_transform *transforms);

#ifdef __cplusplus
}
#endif

#endif
