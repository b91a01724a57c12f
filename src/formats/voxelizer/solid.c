// Each ray classifies its cells by winding number, and a cell's three rays vote. A ray that passes
// through a hole in the mesh abstains.
#include "formats/voxelizer/voxelizer.h"

#include <string.h>

// The votes of the rays along one axis.
typedef struct axis_votes {
    uint64_t *toggles;     // a bit volume: the cells whose vote differs from the previous cell's
    uint64_t *abstentions; // a bit for each ray, in rows of `row_words`
    size_t row_words;
} axis_votes;

// Returns true if most rays that hit the mesh along some axis cross it an odd number of times, as
// for a terrain. Its valleys have a negative winding number, and are not an inside-out solid.
static bool is_open_sheet(const voxelizer *state) {
    for (const ray_set *rays = state->rays; rays < state->rays + 3; rays++) {
        size_t hit_count = 0, odd_count = 0;
        for (uint32_t ray = 0; ray < rays->ray_count; ray++) {
            const uint32_t count = rays->offsets[ray + 1] - rays->offsets[ray];
            hit_count += count > 0;
            odd_count += count % 2;
        }
        if (2 * odd_count > hit_count)
            return true;
    }
    return false;
}

static void classify_rays(const voxelizer *state, int axis, bool is_sheet,
                          const axis_votes *votes) {
    const ray_set *rays = &state->rays[axis];
    const uint32_t width = (uint32_t)state->size[get_width_axis(axis)];
    for (uint32_t ray = 0; ray < rays->ray_count; ray++) {
        const crossing *first = rays->crossings + rays->offsets[ray],
                       *end = rays->crossings + rays->offsets[ray + 1];
        if (first == end)
            continue;
        int total = 0;
        for (const crossing *item = first; item < end; item++)
            total += item->winding;
        if (total % 2 || (total && is_sheet)) {
            set_bit(votes->abstentions, ray / width * votes->row_words * 64 + ray % width);
            continue;
        }
        const size_t origin = get_cell_bit(state, get_ray_origin(state, axis, ray));
        int winding = 0;
        bool was_inside = false;
        for (const crossing *item = first; item < end; item++) {
            winding += item->winding;
            // An even, nonzero total means flipped faces, to which parity is insensitive.
            const bool is_inside = total ? winding % 2 : is_sheet ? winding > 0 : winding != 0;
            const size_t bit = origin + (size_t)get_next_centre(item->depth) * state->strides[axis];
            votes->toggles[bit / 64] ^= (uint64_t)(is_inside != was_inside) << bit % 64;
            was_inside = is_inside;
        }
    }
}

static uint64_t compute_prefix_xor(uint64_t bits) {
    for (int shift = 1; bits && shift < 64; shift *= 2)
        bits ^= bits << shift;
    return bits;
}

// Integrates the toggles in place. `state->solid` may be the toggles along x.
static void count_row_votes(const voxelizer *state, const axis_votes votes[3], size_t y, size_t z) {
    const size_t row_words = state->strides[2] / 64, slice_words = state->strides[1] / 64;
    const uint64_t x_abstains =
        -(uint64_t)get_bit(votes[0].abstentions, y * votes[0].row_words * 64 + z);
    uint64_t carry = 0;
    for (size_t word = 0, index = y * slice_words + z * row_words; word < row_words;
         word++, index++) {
        const uint64_t along_x = compute_prefix_xor(votes[0].toggles[index]) ^ carry,
                       along_y = votes[1].toggles[index] ^= votes[1].toggles[index - slice_words],
                       along_z = votes[2].toggles[index] ^= votes[2].toggles[index - row_words];
        carry = -(along_x >> 63);
        const uint64_t no_dissent = (along_x | x_abstains) &
                                    (along_y | votes[1].abstentions[z * row_words + word]) &
                                    (along_z | votes[2].abstentions[y * row_words + word]);
        state->solid[index] = (along_x & along_y) | (along_z & (along_x | along_y)) |
                              (no_dissent & (along_x | along_y | along_z));
    }
}

bool find_solid_cells(voxelizer *state, progress_range progress) {
    // The later stages' volumes are still zero, and serve as scratch memory.
    axis_votes votes[3] = {
        {.toggles = state->solid}, {.toggles = state->occupied}, {.toggles = state->near_shell}};
    const bool is_sheet = is_open_sheet(state);
    bool ok = true;
    for (int axis = 0; ok && axis < 3; axis++) {
        votes[axis].row_words = ((size_t)state->size[get_width_axis(axis)] + 63) / 64;
        votes[axis].abstentions = heap_allocate_zeroed(
            state->heap, votes[axis].row_words * (size_t)state->size[get_height_axis(axis)],
            sizeof(uint64_t));
        ok = (votes[axis].abstentions || fail_memory(state->error)) &&
             progress_update(progress, 0, 1, state->error);
        if (ok)
            classify_rays(state, axis, is_sheet, &votes[axis]);
    }
    for (size_t y = 1; ok && y < (size_t)state->size[1]; y++) {
        for (size_t z = 1; z < (size_t)state->size[2]; z++)
            count_row_votes(state, votes, y, z);
        ok = progress_update(progress, y, (size_t)state->size[1], state->error);
    }
    memset(state->near_shell, 0, state->word_count * sizeof *state->near_shell);
    for (int axis = 0; axis < 3; axis++)
        heap_free(votes[axis].abstentions);
    return ok;
}
