#include "grid/grid_transform.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIGN_ROTATIONS = 16 };

const char *const face_names[] = {"west", "east", "bottom", "top", "north", "south", nullptr};

karst_face transform_face(karst_face face, grid_transform transform) {
    int3 step = transform_vector(get_face_normal(face), transform);
    face = 0;
    while (!int3_equal(get_face_normal(face), step))
        face++;
    return face;
}

karst_face facing_parse(const char *word) {
    karst_face face = 0;
    while (face < KARST_FACE_COUNT && (face / 2 == 1 || strcmp(face_names[face], word) != 0))
        face++;
    return face;
}

static const char *transform_word(const char *word, grid_transform transform) {
    static const char *const hands[] = {"left", "right"}, *const axes[] = {"x", "z"};
    karst_face face = facing_parse(word);
    if (face != KARST_FACE_COUNT)
        return face_names[transform_face(face, transform)];
    for (int side = 0; side < 2; side++) {
        if (transform.mirror && strcmp(word, hands[side]) == 0)
            return hands[!side];
        if (transform.quarter_turns & 1 && strcmp(word, axes[side]) == 0)
            return axes[!side];
    }
    return word;
}

// Returns the sort order of `word` in a rail's shape: north_south, south_east, east_west.
static int get_rail_rank(const char *word) {
    static const int ranks[] = {[KARST_FACE_NORTH] = 1,
                                [KARST_FACE_SOUTH] = 2,
                                [KARST_FACE_EAST] = 3,
                                [KARST_FACE_WEST] = 4,
                                [KARST_FACE_COUNT] = 0};
    return ranks[facing_parse(word)];
}

// `phrase` has one or two words, such as "east", "inner_left" or "north_west".
static const char *transform_phrase(const char *phrase, grid_transform transform,
                                    char transformed[STATE_WORD_SIZE]) {
    char words[STATE_WORD_SIZE];
    if (!strchr(phrase, '_') || snprintf(words, sizeof words, "%s", phrase) >= STATE_WORD_SIZE - 2)
        return transform_word(phrase, transform);
    char *separator = strchr(words, '_');
    *separator = '\0';
    const char *first = transform_word(words, transform),
               *second = transform_word(separator + 1, transform);
    bool swapped = get_rail_rank(second) && get_rail_rank(first) > get_rail_rank(second);
    snprintf(transformed, STATE_WORD_SIZE, "%s_%s", swapped ? second : first,
             swapped ? first : second);
    return transformed;
}

// Signs and banners count sixteenths of a circle, clockwise from south.
static const char *transform_rotation(const char *value, grid_transform transform,
                                      char transformed[STATE_WORD_SIZE]) {
    char *end;
    long rotation = strtol(value, &end, 10);
    if (end == value || *end || rotation < 0 || rotation >= SIGN_ROTATIONS)
        return value;
    if (transform.mirror)
        rotation = (transform.mirror == KARST_MIRROR_Z ? SIGN_ROTATIONS / 2 : 0) - rotation;
    rotation += (transform.quarter_turns & 3) * SIGN_ROTATIONS / 4 + SIGN_ROTATIONS;
    snprintf(transformed, STATE_WORD_SIZE, "%ld", rotation % SIGN_ROTATIONS);
    return transformed;
}

const char *transform_state_key(const char *key, grid_transform transform) {
    return facing_parse(key) == KARST_FACE_COUNT ? key : transform_word(key, transform);
}

const char *transform_state_value(const char *key, const char *value, grid_transform transform,
                                  char scratch[STATE_WORD_SIZE]) {
    return strcmp(key, "rotation") == 0 ? transform_rotation(value, transform, scratch)
                                        : transform_phrase(value, transform, scratch);
}
