#include "render/view/atmosphere.h"

#include "common/cells.h"
#include "common/light.h"

typedef struct daylight {
    float sun_height; // y of the sun's direction
    vec3 zenith, horizon, glow, cloud_lit, cloud_shade;
    vec3 ambient, direct;
} daylight;

// Sorted from night to day. Direct light is zero where it switches from the moon to the sun.
static const daylight daylights[] = {
    {.sun_height = -0.30F,
     .zenith = {0.015F, 0.025F, 0.08F},
     .horizon = {0.06F, 0.09F, 0.18F},
     .glow = {0.06F, 0.09F, 0.18F},
     .cloud_lit = {0.15F, 0.18F, 0.28F},
     .cloud_shade = {0.05F, 0.07F, 0.14F},
     .ambient = {0.024F, 0.036F, 0.11F},
     .direct = {0.035F, 0.055F, 0.13F}},
    {.sun_height = -0.07F,
     .zenith = {0.09F, 0.13F, 0.33F},
     .horizon = {0.33F, 0.29F, 0.47F},
     .glow = {0.90F, 0.42F, 0.27F},
     .cloud_lit = {0.78F, 0.40F, 0.42F},
     .cloud_shade = {0.20F, 0.18F, 0.34F},
     .ambient = {0.11F, 0.10F, 0.20F}},
    {.sun_height = 0.06F,
     .zenith = {0.20F, 0.32F, 0.62F},
     .horizon = {0.74F, 0.60F, 0.66F},
     .glow = {1.00F, 0.60F, 0.28F},
     .cloud_lit = {1.00F, 0.70F, 0.50F},
     .cloud_shade = {0.47F, 0.39F, 0.55F},
     .ambient = {0.29F, 0.25F, 0.36F},
     .direct = {1.25F, 0.48F, 0.12F}},
    {.sun_height = 0.28F,
     .zenith = {0.22F, 0.45F, 0.84F},
     .horizon = {0.73F, 0.80F, 0.90F},
     .glow = {1.00F, 0.87F, 0.68F},
     .cloud_lit = {1.00F, 0.95F, 0.86F},
     .cloud_shade = {0.63F, 0.67F, 0.80F},
     .ambient = {0.34F, 0.40F, 0.56F},
     .direct = {1.30F, 0.95F, 0.50F}},
    {.sun_height = 0.70F,
     .zenith = {0.20F, 0.46F, 0.90F},
     .horizon = {0.64F, 0.80F, 0.96F},
     .glow = {0.86F, 0.92F, 0.98F},
     .cloud_lit = {1.00F, 1.00F, 1.00F},
     .cloud_shade = {0.69F, 0.77F, 0.90F},
     .ambient = {0.33F, 0.42F, 0.62F},
     .direct = {1.20F, 1.02F, 0.64F}},
};

static const float MOON_BELOW = -0.07F; // sun height below which the moon lights the scene
static const float NO_FADE = 1e9F;
static const float UNDERWATER_VIEW = 256; // fog is 99% opaque at this distance

static bool is_submerged(karst_world *world, karst_point eye) {
    bool submerged;
    return karst_is_submerged(world, eye, &submerged, nullptr) && submerged;
}

static void set_liquid(camera_environment *environment, const karst_world *world,
                       const karst_block_info *liquid) {
    const karst_tile tile = karst_tile_at(world, liquid->tiles[KARST_FACE_TOP]);
    const int pixel_count = tile.size * tile.size;
    const uint8_t tint[] = {liquid->tint.red, liquid->tint.green, liquid->tint.blue};
    for (int channel = 0; channel < 3; channel++) {
        int sum = 0;
        for (int pixel = 0; pixel < pixel_count; pixel++)
            sum += tile.pixels[4 * pixel + channel];
        environment->liquid_colour[channel] =
            (float)sum / (float)pixel_count * (float)tint[channel] / (UINT8_MAX * UINT8_MAX);
    }
    environment->is_in_liquid = true;
    environment->is_liquid_opaque = liquid->opacity == KARST_OPAQUE;
    environment->is_liquid_emissive = liquid->glow.red || liquid->glow.green || liquid->glow.blue;
}

void camera_environment_update(camera_environment *environment, karst_world *world,
                               const scene *scene) {
    karst_point eye = scene->camera.at;
    karst_cell cell = cell_from_point(eye);
    karst_contents contents = {0};
    karst_light light = {.sky = KARST_MAX_LIGHT};
    bool known = peek_cell(world, cell, &contents, &light);
    const karst_block_info *info = karst_block_describe(world, contents.block);
    const bool is_liquid = info->shape == KARST_SHAPE_WATER && !contents.water;

    // A frame with no elapsed time is a single image, so it gets no smoothing.
    double elapsed = scene->seconds - environment->seconds;
    float ease = environment->known && elapsed > 0 ? 1 - expf((float)elapsed * -2) : 1;
    float sky_exposure = glm_clamp_zo((float)light.sky / 10);
    *environment = (struct camera_environment){
        .known = known,
        .seconds = scene->seconds,
        .sky_exposure = glm_lerp(environment->sky_exposure, sky_exposure, ease),
        .underwater = known && (contents.water || is_liquid) && is_submerged(world, eye),
    };
    if (environment->underwater && is_liquid)
        set_liquid(environment, world, info);
}

// The sun passes to the south, on a tilted path so that perpendicular walls differ at noon.
static void set_sun_direction(frame_uniforms *frame, double hour) {
    float hour_angle = (float)(hour / 24 - 0.5) * 2 * GLM_PIf, height = cosf(hour_angle);
    glm_vec3_normalize_to(
        (vec3){-sinf(hour_angle) - 0.35F * height, 0.72F * height + 0.06F, 0.5F * height},
        frame->sun_direction);
    glm_vec3_mul(frame->sun_direction,
                 frame->sun_direction[1] < MOON_BELOW ? (vec3){-1, -1, -1} : (vec3){1, 1, 1},
                 frame->light_direction);
    // Horizontal light would leave flat terrain dark, and cast unbounded shadows.
    frame->light_direction[1] = 0.15F + 0.85F * frame->light_direction[1];
    glm_vec3_normalize(frame->light_direction);
}

static void blend_daylights(frame_uniforms *frame) {
    float height = frame->sun_direction[1];
    size_t upper = 1;
    while (upper + 1 < sizeof daylights / sizeof *daylights && daylights[upper].sun_height < height)
        upper++;
    daylight low = daylights[upper - 1], high = daylights[upper];
    float fraction = glm_percentc(low.sun_height, high.sun_height, height);
    glm_vec3_lerp(low.zenith, high.zenith, fraction, frame->zenith);
    glm_vec3_lerp(low.horizon, high.horizon, fraction, frame->horizon);
    glm_vec3_lerp(low.glow, high.glow, fraction, frame->glow);
    glm_vec3_lerp(low.cloud_lit, high.cloud_lit, fraction, frame->cloud_lit);
    glm_vec3_lerp(low.cloud_shade, high.cloud_shade, fraction, frame->cloud_shade);
    glm_vec3_lerp(low.ambient, high.ambient, fraction, frame->ambient_light);
    glm_vec3_lerp(low.direct, high.direct, fraction, frame->direct_light);
    frame->starlight = glm_percentc(0, -0.25F, height);
}

static float get_submerged_brightness(const frame_uniforms *frame) {
    return 0.08F + 0.92F * (sqrtf(frame->ambient_light[1] * 2) * frame->sky_exposure);
}

static void apply_liquid_fog(frame_uniforms *frame, camera_environment environment) {
    glm_vec3_scale(environment.liquid_colour,
                   environment.is_liquid_emissive ? 1 : get_submerged_brightness(frame),
                   frame->ambient_fog_colour);
    frame->underwater = 1;
    frame->fog_density = environment.is_liquid_opaque ? 1 : 1.0F / 8;
    frame->fog_onset = 0;
    frame->ambient_fog_level = 1;
    frame->ambient_fog_slope = 0;
}

static void apply_underwater_fog(frame_uniforms *frame) {
    glm_vec3_scale((vec3){0.06F, 0.36F, 0.56F}, get_submerged_brightness(frame),
                   frame->ambient_fog_colour);
    glm_vec3_mul(frame->ambient_light, (vec3){0.4F, 1.0F, 1.3F}, frame->ambient_light);
    glm_vec3_mul(frame->direct_light, (vec3){0.25F, 0.7F, 1.4F}, frame->direct_light);
    frame->underwater = 1;
    frame->fog_density = 1.0F / 22;
    frame->fog_onset = 0;
    frame->ambient_fog_level = 1.2F;
    frame->ambient_fog_slope = 0.9F;
}

// In a cave, fog has the cave's colour, except in directions that end well above sea level.
static void apply_cave_fog(frame_uniforms *frame, const scene *scene) {
    const float clear_height = 64, soft_height = 32;
    float height = (float)scene->camera.at.y;
    float cave_factor = (1 - frame->sky_exposure) * glm_percentc(0, -8, height);
    glm_vec3_copy((vec3){0.035F, 0.05F, 0.10F}, frame->ambient_fog_colour);
    frame->fog_density =
        glm_lerp(frame->fog_density, fmaxf(frame->fog_density, 1.0F / 90), cave_factor);
    frame->fog_onset *= 1 - cave_factor;
    frame->ambient_fog_level = cave_factor * (clear_height - height) / soft_height;
    frame->ambient_fog_slope = cave_factor * (float)scene->view / soft_height;
}

void atmosphere_apply(frame_uniforms *frame, const scene *scene,
                      const camera_environment *environment) {
    set_sun_direction(frame, scene->hour);
    blend_daylights(frame);
    frame->hand_light = scene->hand_light;
    frame->sky_exposure = environment->sky_exposure;
    frame->fade_start = NO_FADE;
    if (scene->backdrop)
        return;

    float view = fminf((float)scene->view, environment->underwater ? UNDERWATER_VIEW : FLT_MAX);
    frame->fade_start = view * 0.7F;
    frame->fade_rate = 1 / (view - frame->fade_start);
    frame->fog_density = 1 / fminf(view * 1.1F + 60, view * 0.4F + 3000);
    // A long view also needs mid-range fog, to separate successive ridges.
    frame->fog_onset = glm_percentc(256, 2048, view);
    if (environment->is_in_liquid)
        apply_liquid_fog(frame, *environment);
    else if (environment->underwater)
        apply_underwater_fog(frame);
    else
        apply_cave_fog(frame, scene);
}

void atmosphere_apply_icon_lighting(frame_uniforms *frame) {
    glm_vec3_normalize_to((vec3){-0.35F, 0.75F, 0.55F}, frame->light_direction);
    glm_vec3_fill(frame->ambient_light, 0.55F);
    glm_vec3_fill(frame->direct_light, 0.7F);
    frame->fade_start = NO_FADE;
}
