#include "display.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PIXEL_BYTES = 4, SCREEN_BYTES = DISPLAY_WIDTH * DISPLAY_HEIGHT * PIXEL_BYTES, STRIDE = 16 };

// Maps Xvfb's framebuffer file, which ends with the pixels.
static bool map_screen(display *display) {
    int file = open(bench_get_path("Xvfb_screen0").text, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    off_t size = lseek(file, 0, SEEK_END);
    void *bytes = size < SCREEN_BYTES ? MAP_FAILED
                                      : mmap(nullptr, (size_t)size, PROT_READ, MAP_SHARED, file, 0);
    close(file);
    display->file = bytes == MAP_FAILED ? nullptr : bytes;
    display->file_size = (size_t)size;
    return display->file;
}

bool display_open(display *display) {
    *display = (struct display){0};
    bench_text screen = bench_format("%dx%dx24", DISPLAY_WIDTH, DISPLAY_HEIGHT);
    bench_text directory = bench_get_path("");
    if (!process_start(&display->server,
                       (const char *[]){"Xvfb", "-displayfd", "1", "-screen", "0", screen.text,
                                        "-nolisten", "tcp", "-fbdir", directory.text, nullptr}))
        return false;
    char number[16];
    if (fgets(number, sizeof number, display->server.output) && map_screen(display)) {
        display->name = bench_format(":%ld", strtol(number, nullptr, 10));
        return true;
    }
    display_close(display);
    return bench_fail("Xvfb did not start");
}

void display_close(display *display) {
    if (display->file)
        munmap((void *)display->file, display->file_size);
    process_stop(&display->server);
}

double display_get_green_fraction(const display *display) {
    const volatile uint8_t *pixels = display->file + display->file_size - SCREEN_BYTES;
    int green = 0, sample_count = 0;
    for (size_t y = 0; y < DISPLAY_HEIGHT; y += STRIDE)
        for (size_t x = 0; x < DISPLAY_WIDTH; x += STRIDE, sample_count++) {
            const volatile uint8_t *blue = pixels + (y * DISPLAY_WIDTH + x) * PIXEL_BYTES;
            green += blue[1] > blue[0] + 8 && blue[1] > blue[2] + 8;
        }
    return (double)green / sample_count;
}
