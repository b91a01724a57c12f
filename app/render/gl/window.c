#include "render/gl/window.h"

#include "common/failure.h"
#include "platform/program/process_memory.h"
#include "render/gl/driver_clock.h"

#include <epoxy/gl.h>

static SDL_GLContext create_context(SDL_Window *window, int major) {
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, major);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    return SDL_GL_CreateContext(window);
}

static bool create_window(gl_window *window, const gl_window_desc *desc) {
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_RED_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_GREEN_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_BLUE_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_ALPHA_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);
    SDL_GL_SetAttribute(SDL_GL_STENCIL_SIZE, 8); // unused, but it fixes the depth buffer's format
    Uint32 flags =
        desc->offscreen ? SDL_WINDOW_HIDDEN : SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI;
    window->sdl = SDL_CreateWindow(desc->title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                   desc->width, desc->height, flags | SDL_WINDOW_OPENGL);
    // NVIDIA's driver returns exactly the requested version, and compute shaders need 4.3.
    for (int major = 4; window->sdl && !window->context && major >= 3; major--)
        window->context = create_context(window->sdl, major);
    return window->context;
}

bool gl_is_software(void) {
    const char *name = (const char *)glGetString(GL_RENDERER);
    return strstr(name, "llvmpipe") || strstr(name, "softpipe") || strstr(name, "Software");
}

// A software renderer allocates its buffers with malloc. With its default thresholds, glibc retains
// large freed blocks, but trims and regrows the heap for each frame's small ones.
static void tune_malloc_for_software(void) { allocator_set_thresholds(256 << 10, 16 << 20); }

bool gl_window_open(gl_window *window, const gl_window_desc *desc, karst_error *error) {
    *window = (gl_window){0};
    if (desc->offscreen)
        SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, "offscreen", SDL_HINT_OVERRIDE);
    // A compositor unredirects a full-screen window by itself.
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    // Mesa's warnings would obscure the program's one-line error message.
    SDL_setenv("EGL_LOG_LEVEL", "fatal", false);
    // So would Wayland's, if XDG_RUNTIME_DIR is unset.
    if (!desc->offscreen && !SDL_getenv("XDG_RUNTIME_DIR"))
        SDL_setenv("WAYLAND_DISPLAY", "/dev/null", false);
    if (SDL_InitSubSystem(SDL_INIT_VIDEO) != 0)
        return failure(error, KARST_ERROR_FILE, "cannot open a window: %s", SDL_GetError());

    // With no display, SDL falls back to its offscreen driver, which cannot be played in.
    window->headless = strcmp(SDL_GetCurrentVideoDriver(), "offscreen") == 0;
    bool opened = true;
    if (window->headless && !desc->needs_no_display && !SDL_GetHint(SDL_HINT_VIDEODRIVER))
        opened = failure(error, KARST_ERROR_FILE, "cannot open a window: there is no display");
    else if (!create_window(window, desc))
        opened =
            failure(error, KARST_ERROR_FILE, "OpenGL 3.3 is not available: %s", SDL_GetError());
    if (opened)
        window->software = gl_is_software();
    else
        gl_window_close(window);
    if (window->software)
        tune_malloc_for_software();
    return opened;
}

void gl_window_present(const gl_window *window) {
    driver_clock_enter();
    // With no display to throttle them, frames would queue up in the driver.
    if (window->headless)
        glFinish();
    SDL_GL_SwapWindow(window->sdl);
    driver_clock_leave();
}

void gl_window_close(gl_window *window) {
    if (window->context)
        SDL_GL_DeleteContext(window->context);
    if (window->sdl)
        SDL_DestroyWindow(window->sdl);
    SDL_QuitSubSystem(SDL_INIT_VIDEO);
    *window = (gl_window){0};
}
