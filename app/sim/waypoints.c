#include "sim/waypoints.h"

#include "common/failure.h"
#include "shared/utf8_text.h"

#include <math.h>
#include <string.h>

int waypoints_find(const waypoint_list *list, const char *name) {
    int index = 0;
    while (index < list->count && strcmp(list->items[index].name, name) != 0)
        index++;
    return index;
}

bool waypoint_set_name(waypoint *waypoint, const char *name, karst_error *error) {
    if (strlen(name) >= sizeof waypoint->name)
        return failure(error, KARST_ERROR_LIMIT, "a waypoint's name has at most %zu bytes",
                       sizeof waypoint->name - 1);
    memcpy(waypoint->name, name, strlen(name) + 1);
    return true;
}

static bool check_waypoint(const waypoint *waypoint, karst_error *error) {
    const char *name = waypoint->name;
    bool is_valid = name[strspn(name, " ")] && is_valid_utf8(name, strlen(name));
    for (; *name; name++)
        is_valid &= (unsigned char)*name >= ' ';
    if (!is_valid)
        return failure(error, KARST_ERROR_ARGUMENT,
                       "a waypoint's name is one line of UTF-8 that is not blank");
    const karst_point at = waypoint->position;
    return (fabs(at.x) <= KARST_MAX_XZ && fabs(at.z) <= KARST_MAX_XZ && at.y >= KARST_MIN_Y &&
            at.y <= KARST_MAX_Y) ||
           failure(error, KARST_ERROR_ARGUMENT, "the waypoint at %g, %g, %g is outside the world",
                   at.x, at.y, at.z);
}

static bool check_index(int index, int end, karst_error *error) {
    return (index >= 0 && index < end) ||
           failure(error, KARST_ERROR_ARGUMENT, "there is no waypoint with index %d", index);
}

bool waypoints_set(waypoint_list *list, int index, const waypoint *waypoint, karst_error *error) {
    if (!check_index(index, list->count + 1, error) || !check_waypoint(waypoint, error))
        return false;
    if (index == MAX_WAYPOINTS)
        return failure(error, KARST_ERROR_LIMIT, "a player has at most %d waypoints",
                       MAX_WAYPOINTS);
    const int existing = waypoints_find(list, waypoint->name);
    if (existing < list->count && existing != index)
        return failure(error, KARST_ERROR_ARGUMENT, "there is already a waypoint called '%s'",
                       waypoint->name);
    list->items[index] = *waypoint;
    list->count += index == list->count;
    return true;
}

bool waypoints_remove(waypoint_list *list, int index, karst_error *error) {
    if (!check_index(index, list->count, error))
        return false;
    memmove(&list->items[index], &list->items[index + 1],
            (size_t)(--list->count - index) * sizeof *list->items);
    return true;
}
