#include "render/gl/noise.h"

#include <cglm/util.h>
#include <stdlib.h>

enum { SIZE = 256, MAX_SPACING = 32, MIN_SPACING = 4 }; // in texels

static float hash_lattice_point(int x, int y, int spacing) {
    int wrap = SIZE / spacing - 1;
    uint32_t bits = (uint32_t)((x & wrap) + (y & wrap) * SIZE + spacing * SIZE * SIZE);
    for (int round = 0; round < 3; round++)
        bits = (bits ^ bits >> 15) * 0x2c1b3c6dU;
    return (float)(bits >> 8) / (1 << 24) - 0.5F;
}

static float sample_octave(int x, int y, int spacing) {
    int column = x / spacing, row = y / spacing;
    float across = glm_smooth((float)(x % spacing) / (float)spacing);
    float down = glm_smooth((float)(y % spacing) / (float)spacing);
    return glm_lerp(glm_lerp(hash_lattice_point(column, row, spacing),
                             hash_lattice_point(column + 1, row, spacing), across),
                    glm_lerp(hash_lattice_point(column, row + 1, spacing),
                             hash_lattice_point(column + 1, row + 1, spacing), across),
                    down);
}

static float sample_height(int x, int y) {
    float sum = 0;
    // Offsetting each octave keeps their lattices from aligning.
    for (int spacing = MAX_SPACING; spacing >= MIN_SPACING; spacing /= 2)
        sum += sample_octave(x + spacing * 3 / 2, y + spacing * 5 / 4, spacing) * (float)spacing /
               MAX_SPACING;
    return sum * 0.6F;
}

static uint8_t encode_biased_byte(float value) {
    return (uint8_t)(glm_clamp_zo(value + 0.5F) * 255 + 0.5F);
}

GLuint noise_texture_create(void) {
    struct {
        float heights[SIZE][SIZE];
        uint8_t texels[SIZE][SIZE][4];
    } *work = calloc(1, sizeof *work);
    if (!work)
        return 0;
    for (int y = 0; y < SIZE; y++)
        for (int x = 0; x < SIZE; x++)
            work->heights[y][x] = sample_height(x, y);
    const float gain = 4;
    for (int y = 0; y < SIZE; y++)
        for (int x = 0; x < SIZE; x++) {
            int left = (x + SIZE - 1) % SIZE, right = (x + 1) % SIZE;
            int above = (y + SIZE - 1) % SIZE, below = (y + 1) % SIZE;
            uint8_t *texel = work->texels[y][x];
            texel[0] = encode_biased_byte(work->heights[y][x]);
            texel[1] =
                encode_biased_byte((work->heights[y][right] - work->heights[y][left]) * gain);
            texel[2] =
                encode_biased_byte((work->heights[below][x] - work->heights[above][x]) * gain);
        }
    GLuint texture = texture_create(UNIT_NOISE, GL_TEXTURE_2D, GL_LINEAR, GL_LINEAR);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, SIZE, SIZE, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 work->texels);
    free(work);
    return texture;
}
