// A window, or an offscreen surface, with an OpenGL core context: 4.3 if available, else 3.3.
#pragma once

#include "karst.h"

#include <SDL.h>

typedef struct gl_window_desc {
    const char *title;
    int width, height;
    bool offscreen;        // needs no display, and is never shown
    bool needs_no_display; // falls back to offscreen if there is no display
} gl_window_desc;

typedef struct gl_window {
    SDL_Window *sdl;
    SDL_GLContext context;
    bool software; // the context is a software renderer's
    bool headless; // SDL's offscreen driver is in use
} gl_window;

// Initializes SDL video and makes the context current. A visible window is resizable and high-DPI:
// SDL_GL_GetDrawableSize gives its size in pixels.
bool gl_window_open(gl_window *window, const gl_window_desc *desc, karst_error *error);
void gl_window_close(gl_window *window);

void gl_window_present(const gl_window *window);

// Returns whether the current context is a software renderer's.
bool gl_is_software(void);
