#include "grid/appearance.h"

#include <math.h>

// Averages squares as an approximation of linear light; a mean of sRGB values would be too dark.
tile_appearance tile_compute_appearance(const tile_def *tile) {
    const int count = tile->size * tile->size;
    double squares[3] = {0}, alpha = 0;
    for (const uint8_t *texel = tile->pixels; texel < tile->pixels + 4 * count; texel += 4) {
        for (int channel = 0; channel < 3; channel++)
            squares[channel] += texel[3] * texel[channel] * texel[channel];
        alpha += texel[3];
    }
    uint8_t mean[3] = {0};
    for (int channel = 0; channel < 3 && alpha > 0; channel++)
        mean[channel] = (uint8_t)lround(sqrt(squares[channel] / alpha));
    return (tile_appearance){{mean[0], mean[1], mean[2]}, (uint8_t)lround(alpha / count)};
}
