#include "render/signs.h"

#include "common/light.h"
#include "common/point_math.h"
#include "common/sign_text.h"
#include "render/memory.h"
#include "render/view/atmosphere.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_NEW_TEXTURES_PER_FRAME = 4, TILE_SAMPLES = 4 };

static const float FADE_DISTANCE = 8, AREA_FRACTION = 0.94F;
static const float MAX_FONT_FRACTION = 0.45F; // of the shorter side of the text area
static const float DARK_BOARD_LUMA = 0.36F;

void signs_free(sign_renderer *signs) {
    sign_textures_free(&signs->textures);
    array_free(&signs->visible);
    array_free(&signs->texts);
}

static void get_face_normal(karst_face face, vec3 normal) {
    glm_vec3_zero(normal);
    normal[face / 2] = face % 2 ? 1 : -1;
}

typedef struct sign_query {
    sign_renderer *signs;
    const karst_world *world;
    const frame_uniforms *frame;
    vec4 frustum[6];
    float max_distance;
    bool out_of_memory;
} sign_query;

static bool is_in_view(sign_query *query, visible_sign *sign) {
    const int face = (int)sign->info->text_area.face;
    bool visible = sign->distance < query->max_distance && (sign->centre[face / 2] < 0) == face % 2;
    for (int plane = 0; visible && plane < 6; plane++)
        visible = glm_vec3_dot(query->frustum[plane], sign->centre) + query->frustum[plane][3] > -1;
    return visible;
}

static bool collect_sign(void *context, const karst_cell_metadata *item) {
    sign_query *query = context;
    sign_renderer *signs = query->signs;
    visible_sign sign = {.cell = item->cell,
                         .info = karst_block_describe(query->world, item->block)};
    if (!sign.info->has_text)
        return true;
    karst_text_area area = sign.info->text_area;
    vec3 offset;
    glm_vec3_center(area.low, area.high, offset);
    offset[area.face / 2] = (area.face % 2 ? area.high : area.low)[area.face / 2];
    frame_get_relative_position(query->frame, (karst_point){sign.cell.x, sign.cell.y, sign.cell.z},
                                sign.centre);
    glm_vec3_add(sign.centre, offset, sign.centre);
    sign.distance = glm_vec3_norm(sign.centre);
    karst_bytes text;
    if (!is_in_view(query, &sign) ||
        !karst_metadata_get_string(item->metadata, SIGN_TEXT_KEY, &text) || text.size == 0)
        return true;
    sign.text_offset = signs->texts.count;
    sign.text_size = SDL_min(text.size, SIGN_MAX_SOURCE_BYTES);
    query->out_of_memory = !array_reserve(&signs->visible, signs->visible.count + 1) ||
                           !array_reserve(&signs->texts, sign.text_offset + sign.text_size);
    if (query->out_of_memory)
        return false;
    memcpy(signs->texts.items + sign.text_offset, text.data, sign.text_size);
    signs->texts.count += sign.text_size;
    signs->visible.items[signs->visible.count++] = sign;
    return true;
}

static int compare_distances(const void *first, const void *second) {
    const visible_sign *a = first, *b = second;
    return (a->distance > b->distance) - (a->distance < b->distance);
}

// Beyond the full detail, a sign has no board for its text.
static float get_max_distance(const scene *scene) {
    const int distance = SDL_min(SIGN_VIEW_DISTANCE, scene->view);
    return (float)(scene->detail ? SDL_min(distance, scene->detail) : distance);
}

static bool list_visible_signs(sign_renderer *signs, karst_world *world, const scene *scene,
                               frame_uniforms *frame, karst_error *error) {
    sign_query query = {signs, world, frame, .max_distance = get_max_distance(scene)};
    glm_frustum_planes(frame->clip_from_position, query.frustum);
    const karst_cell eye = frame->eye_cell;
    const int32_t radius = (int32_t)query.max_distance + 1;
    const karst_box box = {{eye.x - radius, eye.y - radius, eye.z - radius},
                           {eye.x + radius, eye.y + radius, eye.z + radius}};
    signs->visible.count = signs->texts.count = 0;
    if (!karst_list_metadata(world, box, !scene->may_block, collect_sign, &query, error))
        return false;
    if (signs->visible.count)
        qsort(signs->visible.items, signs->visible.count, sizeof(visible_sign), compare_distances);
    signs->visible.count = SDL_min(signs->visible.count, MAX_SIGN_TEXTURES);
    return !query.out_of_memory || failure_of_memory(error);
}

static bool get_sign_light(karst_world *world, const scene *scene, const visible_sign *sign,
                           karst_light *light) {
    // An opaque cube has no light of its own.
    const int step_count = sign->info->opacity == KARST_OPAQUE ? 2 : 1;
    *light = (karst_light){};
    for (int step = 0; step < step_count && !(light->sky | light->red | light->green | light->blue);
         step++) {
        const karst_cell cell = cell_offset(sign->cell, sign->info->text_area.face, step);
        if (scene->may_block ? !karst_get_light(world, cell, light, nullptr)
                             : !peek_cell(world, cell, &(karst_contents){}, light))
            return false;
    }
    return true;
}

// Estimates the luma of the board from the block's tile and tint.
static bool has_dark_board(const karst_world *world, const karst_block_info *info) {
    const karst_tile tile = karst_tile_at(world, info->tiles[info->text_area.face]);
    const int step = tile.size / TILE_SAMPLES;
    float sum = 0;
    for (int y = step / 2; y < tile.size; y += step)
        for (int x = step / 2; x < tile.size; x += step) {
            const uint8_t *texel = &tile.pixels[(y * tile.size + x) * 4];
            sum += 0.3F * (float)(texel[0] * info->tint.red) +
                   0.59F * (float)(texel[1] * info->tint.green) +
                   0.11F * (float)(texel[2] * info->tint.blue);
        }
    return sum / (255 * 255 * TILE_SAMPLES * TILE_SAMPLES) < DARK_BOARD_LUMA;
}

// Sets `right` and `up` to the half extents of `text`, fitted to `area`.
static void fit_text(karst_text_area area, const sign_texture *text, vec3 right, vec3 up) {
    vec3 normal, size;
    get_face_normal(area.face, normal);
    glm_vec3_copy(area.face / 2 == 1 ? (vec3){0, 0, -normal[1]} : GLM_YUP, up);
    glm_vec3_cross(up, normal, right);
    glm_vec3_sub(area.high, area.low, size);
    const float width = fabsf(glm_vec3_dot(size, right)), height = fabsf(glm_vec3_dot(size, up));
    const float font_size = fminf(fminf(width / text->width, height / text->height) * AREA_FRACTION,
                                  fminf(width, height) * MAX_FONT_FRACTION);
    glm_vec3_scale(right, font_size * text->width / 2, right);
    glm_vec3_scale(up, font_size * text->height / 2, up);
}

// Sets the texture and the uniforms of `sign`. The texture stays 0 if it cannot be drawn yet.
static void prepare_sign(karst_world *world, const scene *scene, visible_sign *sign,
                         const sign_texture *text) {
    karst_light light;
    if (!get_sign_light(world, scene, sign, &light))
        return;
    sign_uniforms *uniforms = &sign->uniforms;
    glm_vec4_divs((vec4){light.sky, light.red, light.green, light.blue}, KARST_MAX_LIGHT,
                  uniforms->levels);
    glm_vec3_copy(sign->centre, uniforms->centre);
    fit_text(sign->info->text_area, text, uniforms->right, uniforms->up);
    glm_vec4(
        has_dark_board(world, sign->info) ? (vec3){1, 0.97F, 0.9F} : (vec3){0.07F, 0.05F, 0.03F},
        glm_clamp_zo((get_max_distance(scene) - sign->distance) / FADE_DISTANCE), uniforms->ink);
    sign->texture = text->texture;
}

static bool prepare_signs(sign_renderer *signs, karst_world *world, const scene *scene,
                          karst_error *error) {
    signs->textures.frame++;
    int new_count = 0;
    for (size_t index = 0; index < signs->visible.count; index++) {
        visible_sign *sign = &signs->visible.items[index];
        const karst_bytes source = {signs->texts.items + sign->text_offset, sign->text_size};
        const sign_texture *text = sign_textures_find(&signs->textures, source);
        if (!text && (scene->may_block || new_count++ < MAX_NEW_TEXTURES_PER_FRAME)) {
            if (!sign_textures_add(&signs->textures, source, error))
                return false;
            text = sign_textures_find(&signs->textures, source);
        }
        if (text && text->texture)
            prepare_sign(world, scene, sign, text);
    }
    return true;
}

bool signs_draw(sign_renderer *signs, karst_world *world, shader_set *shaders, const scene *scene,
                frame_uniforms *frame, karst_error *error) {
    glActiveTexture(GL_TEXTURE0 + UNIT_SIGN_TEXT);
    if (!scene->is_world_busy && !(list_visible_signs(signs, world, scene, frame, error) &&
                                   prepare_signs(signs, world, scene, error)))
        return false;
    if (signs->visible.count == 0)
        return true;
    const GLuint program = shader_use(shaders, SHADER_SIGN, scene->shadows ? WITH_SHADOWS : 0);
    const GLint location = glGetUniformLocation(program, "sign_data");
    for (size_t index = 0; index < signs->visible.count; index++) {
        const visible_sign *sign = &signs->visible.items[index];
        if (!sign->texture)
            continue;
        glUniform4fv(location, sizeof sign->uniforms / sizeof(vec4),
                     (const GLfloat *)&sign->uniforms);
        glBindTexture(GL_TEXTURE_2D, sign->texture);
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    }
    return true;
}
