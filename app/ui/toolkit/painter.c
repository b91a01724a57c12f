#include "ui/toolkit/painter.h"

#include "render/gl/program.h"
#include "ui/toolkit/texture.h"

#include <math.h>

bool painter_open(painter *painter, karst_error *error) {
    *painter = (struct painter){.program = program_build("ui", "ui", nullptr, error)};
    if (!painter->program || !fonts_open(&painter->fonts, error))
        return false;
    painter->screen_uniform = glGetUniformLocation(painter->program, "screen");
    painter->box_uniform = glGetUniformLocation(painter->program, "box");
    painter->edge_uniform = glGetUniformLocation(painter->program, "edge");
    painter->colours_uniform = glGetUniformLocation(painter->program, "colours");
    glGenVertexArrays(1, &painter->vertex_array);
    painter->white = texture_create(1, 1, GL_RGB, GL_NEAREST, &(karst_colour){255, 255, 255});
    return true;
}

void painter_close(painter *painter) {
    fonts_close(painter->fonts);
    glDeleteTextures(1, &painter->white);
    glDeleteVertexArrays(1, &painter->vertex_array);
    glDeleteProgram(painter->program);
}

void painter_resize(painter *painter, int pixel_width, int pixel_height, float scale) {
    painter->pixel_width = pixel_width;
    painter->pixel_height = pixel_height;
    painter->scale = fminf(scale, fminf((float)pixel_width / PAINTER_MIN_WIDTH,
                                        (float)pixel_height / PAINTER_MIN_HEIGHT));
    painter->width = (float)pixel_width / painter->scale;
    painter->height = (float)pixel_height / painter->scale;
    painter_reset_clip(painter);
}

void painter_begin(const painter *painter) {
    glViewport(0, 0, painter->pixel_width, painter->pixel_height);
    glUseProgram(painter->program);
    glBindVertexArray(painter->vertex_array);
    glUniform2f(painter->screen_uniform, (float)painter->pixel_width, (float)painter->pixel_height);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
}

// Rounding to whole pixels keeps edges and glyphs sharp.
static rect convert_to_pixels(const painter *painter, rect area) {
    float left = roundf(area.x * painter->scale), top = roundf(area.y * painter->scale);
    return (rect){left, top, fmaxf(roundf((area.x + area.width) * painter->scale) - left, 0),
                  fmaxf(roundf((area.y + area.height) * painter->scale) - top, 0)};
}

void painter_set_clip(painter *painter, rect area) {
    painter->clip = area;
    rect pixels = convert_to_pixels(painter, area);
    glEnable(GL_SCISSOR_TEST);
    glScissor((GLint)pixels.x, painter->pixel_height - (GLint)(pixels.y + pixels.height),
              (GLsizei)pixels.width, (GLsizei)pixels.height);
}

void painter_reset_clip(painter *painter) {
    painter->clip = (rect){0, 0, painter->width, painter->height};
    glDisable(GL_SCISSOR_TEST);
}

bool painter_is_visible(const painter *painter, rect area) {
    return !painter->input_only && area.y < painter->clip.y + painter->clip.height &&
           area.y + area.height > painter->clip.y;
}

typedef struct paint {
    GLuint texture;
    rgba left, right;
    float radius, outline;
} paint;

static void draw_pixel_rect(const painter *painter, rect box, paint paint) {
    float radius = fminf(paint.radius * painter->scale, fminf(box.width, fabsf(box.height)) / 2);
    rgba colours[] = {paint.left, paint.right};
    glBindTexture(GL_TEXTURE_2D, paint.texture ? paint.texture : painter->white);
    glUniform4f(painter->box_uniform, box.x, box.y, box.width, box.height);
    glUniform2f(painter->edge_uniform, radius, paint.outline * painter->scale);
    glUniform4fv(painter->colours_uniform, 2, &colours[0].red);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

static void draw_rect(const painter *painter, rect area, paint paint) {
    if (painter->drawn_bounds)
        *painter->drawn_bounds = rect_unite(*painter->drawn_bounds, area);
    if (painter_is_visible(painter, area))
        draw_pixel_rect(painter, convert_to_pixels(painter, area), paint);
}

void painter_fill_rect(const painter *painter, rect area, float radius, rgba colour) {
    painter_draw_texture(painter, area, radius, 0, colour);
}

void painter_draw_outline(const painter *painter, rect area, float radius, float width,
                          rgba colour) {
    draw_rect(painter, area, (paint){0, colour, colour, radius, width});
}

void painter_draw_gradient(const painter *painter, rect area, rgba left, rgba right) {
    draw_rect(painter, area, (paint){.left = left, .right = right});
}

void painter_draw_texture(const painter *painter, rect area, float radius, GLuint texture,
                          rgba tint) {
    draw_rect(painter, area, (paint){texture, tint, tint, .radius = radius});
}

void painter_draw_flipped_texture(const painter *painter, GLuint texture) {
    const float height = (float)painter->pixel_height;
    const rgba white = {1, 1, 1, 1};
    draw_pixel_rect(painter, (rect){0, height, (float)painter->pixel_width, -height},
                    (paint){texture, white, .right = white});
}

static text_texture get_text_texture(const painter *painter, float width, text_style style,
                                     const char *text) {
    font_spec spec = {.face = style.face,
                      .size = (int)fmaxf(roundf(style.size * painter->scale), 1),
                      .wrap_width = style.wrapped ? (int)(width * painter->scale) : 0};
    return fonts_render_text(painter->fonts, spec, text);
}

rect painter_measure_text(const painter *painter, float width, text_style style, const char *text) {
    text_texture rendered = get_text_texture(painter, width, style, text);
    return (rect){.width = (float)rendered.width / painter->scale,
                  .height = (float)rendered.height / painter->scale};
}

void painter_draw_text(painter *painter, rect area, text_style style, const char *text) {
    if (!painter_is_visible(painter, area) || !*text)
        return;
    text_texture rendered = get_text_texture(painter, area.width, style, text);
    rect pixel_rect = convert_to_pixels(painter, area);
    float free_width = pixel_rect.width - (float)rendered.width;
    // Overflowing text is clipped at its end, or at its start with ALIGN_RIGHT.
    float shift = style.alignment == ALIGN_RIGHT
                      ? free_width
                      : fmaxf(free_width, 0) / 2 * (float)style.alignment;
    rect box = {pixel_rect.x + floorf(shift),
                pixel_rect.y + floorf((pixel_rect.height - (float)rendered.height) / 2),
                (float)rendered.width, (float)rendered.height};
    rect outer = painter->clip;
    if (free_width < -1)
        painter_set_clip(painter, (rect){area.x, outer.y, area.width, outer.height});
    if (style.shadowed) {
        rgba shadow = {.alpha = 0.7F * style.colour.alpha};
        rect below = {box.x + 1, box.y + 1, box.width, box.height};
        draw_pixel_rect(painter, below, (paint){rendered.texture, shadow, .right = shadow});
    }
    draw_pixel_rect(painter, box, (paint){rendered.texture, style.colour, .right = style.colour});
    if (free_width < -1)
        painter_set_clip(painter, outer);
}
