// Same layout as frame_uniforms in frame.h, which documents the fields.
layout(std140) uniform frame {
    mat4 clip_from_position;
    mat4 shadow_from_position[2];
    ivec3 eye_cell;        int hidden_count;
    vec3 eye_fraction;     float seconds;
    vec3 ray_right;        float fog_onset;
    vec3 ray_up;           float copy_flip;
    vec3 ray_forward;      float pixel_angle;
    vec2 window_size;      vec2 shadow_texel;
    vec3 light_direction;  float hand_light;
    vec3 direct_light;     float fog_density;
    vec3 ambient_light;    float fade_start;
    vec3 sun_direction;    float fade_rate;
    vec3 zenith;           float starlight;
    vec3 horizon;          float sky_exposure;
    vec3 glow;             float underwater;
    vec3 cloud_lit;        float ambient_fog_level;
    vec3 cloud_shade;      float ambient_fog_slope;
    vec3 ambient_fog_colour;      float unused;
    vec4 hidden_cells[16];
};

const float TAU = 6.2831853;

float saturate(float value) { return clamp(value, 0.0, 1.0); }

// Returns the view ray through NDC `point`, scaled to a view depth of one cell.
vec3 get_view_ray(vec2 point) { return ray_forward + point.x * ray_right + point.y * ray_up; }

// Returns a dither threshold from 0 to 1, evenly distributed over neighbouring pixels.
float get_dither_threshold(vec2 pixel) { return fract(dot(pixel, vec2(0.7549, 0.5698))); }

// Returns a world position modulo 256 cells, for world-space patterns.
vec3 get_pattern_position(vec3 position) { return position + eye_fraction + vec3(eye_cell & 255); }
