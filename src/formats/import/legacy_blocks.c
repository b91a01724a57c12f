#include "formats/import/legacy_blocks.h"

#include "base/coords.h"
#include "formats/import/legacy_table.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FACING_MASK = 3, STAIRS_TOP = 4, UPPER_HALF = 8 };

typedef enum stairs_shape {
    STRAIGHT,
    INNER_LEFT,
    INNER_RIGHT,
    OUTER_LEFT,
    OUTER_RIGHT
} stairs_shape;

static const char *find_template(unsigned id) {
    return id < COUNT_OF(LEGACY_TEMPLATES) ? LEGACY_TEMPLATES[id] : nullptr;
}

legacy_family legacy_get_family(unsigned id) {
    const char *template = find_template(id);
    return !template                       ? LEGACY_INDEPENDENT
           : strstr(template, "_stairs[")  ? LEGACY_STAIRS
           : strstr(template, "_door[")    ? LEGACY_DOOR
           : strstr(template, "sunflower") ? LEGACY_TALL_PLANT
                                           : LEGACY_INDEPENDENT;
}

// Whether `other` is stairs in the same half as `data`, and at a right angle to it.
static bool is_perpendicular(int data, int other) {
    return other >= 0 && ((data ^ other) & (STAIRS_TOP | 2)) == 2;
}

// Stairs turn a corner at perpendicular ones, unless equal stairs continue on the open side.
// Opposite facings differ in their lowest bit.
static stairs_shape find_stairs_shape(int data, const int neighbours[KARST_FACE_COUNT]) {
    static const karst_face faces[] = {KARST_FACE_EAST, KARST_FACE_WEST, KARST_FACE_SOUTH,
                                       KARST_FACE_NORTH};
    static const int left_facings[] = {3, 2, 0, 1};
    const int facing = data & FACING_MASK, left = left_facings[facing];
    const int behind = neighbours[faces[facing]], in_front = neighbours[faces[facing ^ 1]];
    if (is_perpendicular(data, behind) && neighbours[faces[(behind & FACING_MASK) ^ 1]] != data)
        return (behind & FACING_MASK) == left ? OUTER_LEFT : OUTER_RIGHT;
    if (is_perpendicular(data, in_front) && neighbours[faces[in_front & FACING_MASK]] != data)
        return (in_front & FACING_MASK) == left ? INNER_LEFT : INNER_RIGHT;
    return STRAIGHT;
}

unsigned legacy_complete_data(legacy_family family, unsigned data,
                              const int neighbours[KARST_FACE_COUNT]) {
    if (family == LEGACY_STAIRS)
        return data | (unsigned)find_stairs_shape((int)data, neighbours) << 4;
    // The lower half has a door's facing or a plant's species, and the upper a door's hinge.
    const unsigned half = data & UPPER_HALF;
    const unsigned other =
        (unsigned)max_int(neighbours[half ? KARST_FACE_BOTTOM : KARST_FACE_TOP], 0);
    const unsigned lower = (half ? other : data) & 7, upper = (half ? data : other) & 3;
    return lower | half | (family == LEGACY_DOOR ? upper << 4 : 0);
}

// `selector` follows an opening brace. Returns the end of what it has written to `output`.
static char *expand_selector(const char *selector, unsigned data, char *output) {
    char *rest;
    const unsigned mask = (unsigned)strtoul(selector, &rest, 16);
    unsigned value = (data & mask) >> __builtin_ctz(mask);
    if (*rest == '}')
        return output + snprintf(output, sizeof "255", "%u", value & UINT8_MAX);
    const char *first = rest + 1, *choice = first;
    for (; value > 0; value--) {
        choice += strcspn(choice, "|}");
        if (*choice++ == '}') {
            choice = first;
            break;
        }
    }
    const size_t length = strcspn(choice, "|}");
    return (char *)memcpy(output, choice, length) + length;
}

void legacy_format_name(unsigned id, unsigned data, char name[LEGACY_NAME_SIZE]) {
    const char *next = find_template(id);
    if (!next) {
        snprintf(name, LEGACY_NAME_SIZE, "legacy:block_%u", id);
        return;
    }
    for (; *next; next++) {
        if (*next == '{') {
            name = expand_selector(next + 1, data, name);
            next += strcspn(next, "}");
        } else {
            *name++ = *next;
        }
    }
    *name = '\0';
}
