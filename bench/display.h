// A private Xvfb display, whose framebuffer can be read without involving the game.
#pragma once

#include "process.h"

enum { DISPLAY_WIDTH = 1280, DISPLAY_HEIGHT = 720 };

typedef struct display {
    process server;
    bench_text name; // such as ":1"
    const uint8_t *file;
    size_t file_size;
} display;

bool display_open(display *display);
void display_close(display *display);

// Returns the fraction of sampled pixels that are green, as grass and leaves are.
double display_get_green_fraction(const display *display);
