// The program's karst_backend: sculpts and meshes ground with OpenGL 4.3 compute shaders.
#pragma once

#include "render/renderer.h"

typedef enum mesher_choice { MESHER_AUTO, MESHER_CPU, MESHER_GPU, MESHER_COUNT } mesher_choice;

extern const char *const MESHER_NAMES[MESHER_COUNT];

typedef struct compute compute;

typedef struct compute_desc {
    mesher_choice choice;
    karst_world *world;
    renderer *renderer;         // if nullptr, a headless context is created
    bool interactive;           // frames are drawn continuously, so no call may block
    double (*read_clock)(void); // times MESHER_AUTO's self-test; nullptr for the monotonic clock
} compute_desc;

// Sets `*opened` to nullptr if the CPU is selected. Call it before opening the world's viewers, and
// call compute_close before closing the renderer.
bool compute_open(compute **opened, const compute_desc *desc, karst_error *error);

// Frees `compute`, which may be nullptr, even if a pending brush operation fails.
bool compute_close(compute *compute, karst_error *error);

// Returns the back end that compute_open installed in the world.
karst_backend compute_get_backend(compute *compute);
