#include "store/keys.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

store_key key_format(const char *format, ...) {
    store_key key;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(key.text, sizeof key.text, format, arguments);
    va_end(arguments);
    return key;
}

store_key key_with_number(const char *prefix, uint64_t number) {
    return key_format("%s%" PRIu64, prefix, number);
}

store_key key_with_position(const char *prefix, int3 position) {
    return key_format("%s%d,%d,%d", prefix, position.x, position.y, position.z);
}

static bool parse_coordinate(const char **text, char terminator, int32_t *coordinate) {
    char *end;
    long number = strtol(*text, &end, 10);
    *coordinate = (int32_t)number;
    *text = end + 1;
    return *end == terminator && *coordinate == number;
}

bool key_parse_position(const char *key, const char *prefix, int3 *position) {
    if (!key_has_prefix(key, prefix))
        return false;
    key += strlen(prefix);
    return parse_coordinate(&key, ',', &position->x) && parse_coordinate(&key, ',', &position->y) &&
           parse_coordinate(&key, '\0', &position->z) &&
           box_contains(box_to_chunks(get_world_bounds()), *position);
}

bool key_is_step_label(const char *key) {
    return key_has_prefix(key, UNDO_PREFIX) &&
           strcmp(strrchr(key, '/') + 1, STEP_LABEL_SUFFIX) == 0;
}

static bool is_undo_key(const char *key) {
    return key_has_prefix(key, UNDO_PREFIX) || key_has_prefix(key, V1_STEP_PREFIX) ||
           key_has_prefix(key, V1_BEFORE_IMAGE_PREFIX);
}

bool key_is_replicated(const char *key) {
    return !key_has_prefix(key, CHUNK_PREFIX) && !is_undo_key(key) &&
           !key_has_prefix(key, ENTITY_PREFIX) && !key_has_prefix(key, AUDIT_DELTA_PREFIX);
}

key_description key_describe(const char *key) {
    key_description description;
    int3 position;
    const bool is_chunk = key_parse_position(key, CHUNK_PREFIX, &position);
    if (is_chunk || key_parse_position(key, ENTITY_PREFIX, &position)) {
        karst_box box = get_chunk_bounds(position);
        snprintf(description.text, sizeof description.text, "the %s %d,%d,%d:%d,%d,%d",
                 is_chunk ? "cells" : "entities in", box.low.x, box.low.y, box.low.z, box.high.x,
                 box.high.y, box.high.z);
    } else {
        snprintf(description.text, sizeof description.text, "the %s '%s'",
                 is_undo_key(key) ? "undo step" : "record", key);
    }
    return description;
}
