// Everything in a frame except the terrain. A zero field means none, or the default.
#pragma once

#include "karst.h"

typedef struct scene_colour {
    float red, green, blue, alpha; // sRGB, from 0 to 1
} scene_colour;

static inline scene_colour scene_colour_from_bytes(karst_colour colour) {
    return (scene_colour){(float)colour.red / 255, (float)colour.green / 255,
                          (float)colour.blue / 255, 1};
}

typedef struct scene_camera {
    karst_point at;
    karst_point forward;  // any nonzero length; looking straight down, north is at the top
    double field_of_view; // vertical, in degrees; 70
} scene_camera;

// A translucent brush or selection, which highlights the terrain inside it and outlines the
// intersection. A box also has its edges drawn.
typedef struct scene_volume {
    karst_brush_shape shape;
    karst_point centre;
    karst_point radii;
    scene_colour colour; // alpha scales its strength
} scene_volume;

typedef struct scene_line {
    karst_point from, to;
    scene_colour colour;
    float width;  // in pixels; 2
    bool through; // ignores the depth test
} scene_line;

// A flat, translucent and two-sided quad.
typedef struct scene_quad {
    karst_point corners[4];
    scene_colour colour;
} scene_quad;

// The block under the crosshair. Its `edges` are outlined, and the face of `box` that `hit` is on
// is highlighted.
typedef struct scene_target {
    const karst_hit *hit;
    karst_bounds box;
    const karst_bounds *edges;
    size_t edge_count;
} scene_target;

// A block instance outside the grid: a placement or removal animation, a particle, or a paste
// preview.
typedef struct scene_block {
    karst_block block;
    karst_point centre;
    float scale;       // 1 fills a cell
    float turn, tilt;  // radians about the vertical, and then about x
    karst_light light; // as from karst_get_light
    float fade;        // from 0 (opaque) to 1 (invisible)
} scene_block;

// All but a model are centred on their position, and one cell wide at a scale of 1.
typedef enum figure_shape : uint8_t {
    FIGURE_MODEL,  // of `type`, standing at its position
    FIGURE_SPRITE, // `tile`, upright, and extruded by one texel
    FIGURE_CARD,   // `tile`, upright and flat
    FIGURE_CUBE,
    FIGURE_SHADOW, // a soft level disc, drawn only without shadow maps
    FIGURE_SHAPE_COUNT,
} figure_shape;

enum { SCENE_MAX_SAMPLES = 6 };

// An entity, a player or a particle. It is opaque and lit, and casts a shadow.
typedef struct scene_figure {
    figure_shape shape;
    bool glows;
    uint16_t tile;
    const karst_entity_type *type;
    karst_point at;
    float scale;
    float yaw, pitch, roll, look_yaw, look_pitch; // as in karst_pose_desc
    karst_animation_sample samples[SCENE_MAX_SAMPLES];
    scene_colour tint; // of a model's tinted boxes, or a whole shape; alpha is a shadow's opacity
    float light[4];    // the levels of karst_light, which may be fractional
    float flash;       // from 0 to 1: how red it is from damage
} scene_figure;

enum { SCENE_MAX_HIDDEN = 16 };

// The occlusion culling method. All give the same image.
typedef enum occlusion_method {
    OCCLUSION_AUTO,           // chosen for the device
    OCCLUSION_DEPTH_READBACK, // depth readback, for software renderers; not with MSAA
    OCCLUSION_QUERIES,        // occlusion queries, for GPUs
    OCCLUSION_NONE,
} occlusion_method;

typedef struct scene {
    int width, height; // of the window, in pixels
    scene_camera camera;
    int view;         // distance of full fog: karst_viewer_describe's view
    int detail;       // as in karst_viewer_desc
    double hour;      // from 0 to 24; the sun rises in the east at 6 and sets at 18
    double seconds;   // any monotonic clock; animates clouds, waves and leaves
    float hand_light; // from 0 to 1: a point light at the camera
    bool shadows;     // from the sun and moon; slow in software
    bool antialias;   // 4x MSAA; slow in software
    bool low_quality; // decimated ground and less detail texture, for software renderers
    bool may_block;   // a single image, which loads and rasterizes all that it needs
    // Another thread is using the world. The camera must be where it was in the last frame, and
    // there must be no `target`, `blocks` or `hidden` cells.
    bool is_world_busy;
    occlusion_method occlusion;
    const karst_colour *backdrop; // replaces the sky, and disables fog

    const scene_target *target;
    const scene_volume *volumes;
    size_t volume_count;
    const scene_line *lines;
    size_t line_count;
    const scene_quad *quads;
    size_t quad_count;
    const scene_block *blocks;
    size_t block_count;
    const scene_figure *figures;
    size_t figure_count;
    // Cells whose block is not drawn, while a scene_block animates there. Only the first
    // SCENE_MAX_HIDDEN are used.
    const karst_cell *hidden;
    size_t hidden_count;
    bool warm_up_shaders; // draws all terrain with WITH_HIDING, to compile those variants
} scene;

// A lit block in isometric view, for the UI.
typedef struct block_icon {
    karst_block block;
    float x, y; // of its centre, in pixels from the top left
    float size; // the whole model fits a square of this many pixels
    float turn; // radians about the vertical
    float fade; // from 0 (opaque) to 1 (invisible)
} block_icon;
