#include "render/gl/target.h"

#include "common/failure.h"

static GLuint bind_new_framebuffer(void) {
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    return framebuffer;
}

static GLuint attach_new_renderbuffer(const render_target *target, GLenum attachment,
                                      GLenum format) {
    GLuint buffer;
    glGenRenderbuffers(1, &buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, target->samples, format, target->width,
                                     target->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
    return buffer;
}

static bool is_complete(void) {
    return glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

static bool create_copies(render_target *target) {
    int width = target->width, height = target->height;
    target->depth_copy = texture_create(UNIT_OPAQUE_DEPTH, GL_TEXTURE_2D, GL_NEAREST, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH24_STENCIL8, width, height, 0, GL_DEPTH_STENCIL,
                 GL_UNSIGNED_INT_24_8, nullptr);
    target->colour_copy = texture_create(UNIT_OPAQUE_COLOUR, GL_TEXTURE_2D, GL_NEAREST, GL_NEAREST);
    if (target->samples)
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     nullptr);
    else // this makes Mesa choose the default framebuffer's byte order
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, width, height, 0, GL_BGRA, GL_UNSIGNED_BYTE,
                     nullptr);
    target->copy_framebuffer = bind_new_framebuffer();
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, target->colour_copy, 0);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, target->depth_copy, 0);
    return is_complete();
}

static bool create_multisample_buffers(render_target *target) {
    target->framebuffer = bind_new_framebuffer();
    target->colour = attach_new_renderbuffer(target, GL_COLOR_ATTACHMENT0, GL_RGBA8);
    target->depth =
        attach_new_renderbuffer(target, GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8);
    return is_complete();
}

bool target_begin(render_target *target, int width, int height, int samples, karst_error *error) {
    if (width != target->width || height != target->height || samples != target->samples) {
        target_free(target);
        *target = (struct render_target){.width = width, .height = height, .samples = samples};
        if (!create_copies(target) || (samples && !create_multisample_buffers(target))) {
            target_free(target);
            return failure(error, KARST_ERROR_LIMIT, "OpenGL cannot create a %dx%d framebuffer",
                           width, height);
        }
    }
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    glViewport(0, 0, width, height);
    return true;
}

int target_get_copy_flip(const render_target *target) {
    return target->samples ? 0 : target->height;
}

static void blit_to_framebuffer(const render_target *target, GLuint framebuffer, GLbitfield mask) {
    int flip = target_get_copy_flip(target);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    glBlitFramebuffer(0, 0, target->width, target->height, 0, flip, target->width,
                      target->height - flip, mask, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
}

void target_copy(const render_target *target) {
    blit_to_framebuffer(target, target->copy_framebuffer, GL_COLOR_BUFFER_BIT);
    blit_to_framebuffer(target, target->copy_framebuffer,
                        GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
}

void target_end(const render_target *target) {
    if (target->samples)
        blit_to_framebuffer(target, 0, GL_COLOR_BUFFER_BIT);
}

void target_free(render_target *target) {
    glDeleteFramebuffers(2, (GLuint[]){target->framebuffer, target->copy_framebuffer});
    glDeleteRenderbuffers(2, (GLuint[]){target->colour, target->depth});
    glDeleteTextures(2, (GLuint[]){target->colour_copy, target->depth_copy});
    *target = (struct render_target){0};
}
