#include "server/rollback.h"

#include "common/failure.h"
#include "common/timestamp.h"
#include "sim/rollback_items.h"

#include <math.h>
#include <stdio.h>

bool roll_back_author(karst_world *world, const sim *sim, const char *author, const char *duration,
                      char summary[ROLLBACK_SUMMARY_SIZE], karst_error *error) {
    karst_rollback_desc desc = {.author = author};
    if (duration) {
        double seconds;
        if (!parse_duration(duration, &seconds))
            return failure(error, KARST_ERROR_ARGUMENT,
                           "'%.20s' is not a duration such as 90s, 30m, 2h or 7d", duration);
        struct timespec now;
        timespec_get(&now, TIME_UTC);
        desc.since = fmax((double)now.tv_sec + (double)now.tv_nsec / 1e9 - seconds, 0);
    }
    size_t count;
    const bool ok = karst_history_set_name(world, "Rollback", error) &&
                    roll_back_with_items(world, &desc, sim, &count, error);
    karst_history_set_name(world, nullptr, nullptr);
    if (!ok || !karst_world_save(world, error))
        return false;
    if (count == 0 && karst_audit_get_retention(world) == 0)
        return failure(
            error, KARST_ERROR_DATA,
            "the world has no audit log: it has never been served, or only with --audit off");
    const char *name = *author ? author : "the host";
    if (count > 0)
        snprintf(summary, ROLLBACK_SUMMARY_SIZE, "Rolled back the edits of %s", name);
    else
        snprintf(summary, ROLLBACK_SUMMARY_SIZE, "The audit log has no edits by %s%s", name,
                 duration ? " in that time" : "");
    return true;
}
