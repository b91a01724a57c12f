#include "shared/world_location.h"

#include <stdio.h>
#include <string.h>

bool is_database_url(const char *location) {
    return strncmp(location, "postgresql://", 13) == 0 || strncmp(location, "postgres://", 11) == 0;
}

static void remove_range(char *begin, const char *end) { memmove(begin, end, strlen(end) + 1); }

location_text location_describe(const char *location) {
    location_text described;
    snprintf(described.text, sizeof described.text, "%s", location);
    if (!is_database_url(location))
        return described;
    char *authority = strstr(described.text, "//") + 2;
    for (char *key = authority; (key = strstr(key, "password="));) {
        key += strlen("password=");
        remove_range(key, key + strcspn(key, "&"));
    }
    // The last @ is used, since a password may contain one unescaped.
    char *colon = strchr(authority, ':'), *at = strrchr(authority, '@');
    if (colon && at && colon < at)
        remove_range(colon, at);
    return described;
}
