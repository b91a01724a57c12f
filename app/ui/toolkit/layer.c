#include "ui/toolkit/layer.h"

#include "ui/toolkit/texture.h"

// Block icons need the depth buffer.
static void create_buffers(layer *layer, int width, int height) {
    *layer = (struct layer){width, height,
                            .colour = texture_create(width, height, GL_RGBA, GL_NEAREST, nullptr)};
    glGenRenderbuffers(1, &layer->depth);
    glBindRenderbuffer(GL_RENDERBUFFER, layer->depth);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT24, width, height);
    glGenFramebuffers(1, &layer->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, layer->framebuffer);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, layer->colour, 0);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, layer->depth);
}

void layer_begin(layer *layer, const painter *painter) {
    if (layer->width != painter->pixel_width || layer->height != painter->pixel_height) {
        layer_free(layer);
        create_buffers(layer, painter->pixel_width, painter->pixel_height);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, layer->framebuffer);
    glClearBufferfv(GL_COLOR, 0, (GLfloat[4]){});
}

void layer_end(void) { glBindFramebuffer(GL_FRAMEBUFFER, 0); }

// The layer's colours are premultiplied, and its rows run upwards.
void layer_draw(const layer *layer, const painter *painter) {
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    painter_draw_flipped_texture(painter, layer->colour);
    painter_begin(painter);
}

void layer_free(layer *layer) {
    glDeleteFramebuffers(1, &layer->framebuffer);
    glDeleteRenderbuffers(1, &layer->depth);
    glDeleteTextures(1, &layer->colour);
    *layer = (struct layer){};
}
