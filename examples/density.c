// Meshes a density field of your own, with no world: density > ring.obj
#include "obj.h"

#include <math.h>

enum { WIDTH = 64, HEIGHT = 24 };

// Returns the signed distance to a torus with radii 20 and 7, negative inside.
static float get_torus_distance(float x, float y, float z) {
    return hypotf(hypotf(x, z) - 20, y) - 7;
}

int main(void) {
    static float distances[HEIGHT * WIDTH * WIDTH];
    float *next = distances;
    for (int y = -HEIGHT / 2; y < HEIGHT / 2; y++)
        for (int z = -WIDTH / 2; z < WIDTH / 2; z++)
            for (int x = -WIDTH / 2; x < WIDTH / 2; x++)
                *next++ = get_torus_distance((float)x + 0.5F, (float)y + 0.5F, (float)z + 0.5F);

    const karst_volume volume = {.size = {WIDTH, HEIGHT, WIDTH}, .distances = distances};
    karst_mesher *mesher = NULL;
    karst_arrays *mesh = NULL;
    karst_error error;
    bool meshed = karst_mesher_open(&mesher, &(karst_mesher_desc){0}, &error) &&
                  karst_mesher_volume(mesher, &volume, &mesh, &error);
    if (meshed)
        print_obj(stdout, mesh);
    else
        fprintf(stderr, "%s\n", error.message);
    karst_arrays_free(mesh);
    karst_mesher_close(mesher);
    return !meshed;
}
