#include "common/timestamp.h"

#include <stdlib.h>
#include <string.h>

timestamp timestamp_format(time_t time) {
    timestamp formatted = {};
    struct tm date;
    if (gmtime_r(&time, &date))
        strftime(formatted.text, sizeof formatted.text, "%FT%TZ", &date);
    return formatted;
}

bool parse_duration(const char *text, double *seconds) {
    static const char units[] = "smhdw";
    static const double unit_seconds[] = {1, 60, 3600, 24 * 3600, 7 * 24 * 3600};
    char *end;
    const double number = strtod(text, &end);
    const char *unit = *end && !end[1] ? strchr(units, *end) : nullptr;
    *seconds = unit ? number * unit_seconds[unit - units] : 0;
    return *seconds > 0 && *seconds < 1e10;
}
