// The public calls for the host's records and the time of day.
#include "world/world.h"

#define HOST_PREFIX STATE_PREFIX "host/"

enum { MAX_KEY_BYTES = STORE_KEY_SIZE - sizeof HOST_PREFIX };

static constexpr double HOURS_PER_DAY = 24;
static constexpr double INITIAL_HOUR = 9.5;

static bool is_valid_key(const char *key) { return strlen(key) <= MAX_KEY_BYTES; }

static store_key get_store_key(const char *key) { return key_format(HOST_PREFIX "%s", key); }

// Loading it first keeps a record that cannot be read from being overwritten.
static bool assign_record(karst_world *world, const char *key, const void *bytes, size_t size,
                          karst_error *error) {
    if (!is_valid_key(key) || size > KARST_MAX_RECORD_BYTES)
        return fail(error, KARST_ERROR_LIMIT,
                    "record '%.40s': a key has at most %d bytes, and a record %d", key,
                    MAX_KEY_BYTES, KARST_MAX_RECORD_BYTES);
    record *record;
    return storage_check_writable(&world->storage, error) &&
           records_load(&world->storage.records, get_store_key(key).text, &record, error) &&
           record_assign(&world->storage.records, record, bytes, size, error);
}

bool karst_record_put(karst_world *world, const char *key, const void *bytes, size_t size,
                      karst_error *error) {
    return assign_record(world, key, size ? bytes : "", size, error);
}

bool karst_record_delete(karst_world *world, const char *key, karst_error *error) {
    return assign_record(world, key, nullptr, 0, error);
}

bool karst_record_load(karst_world *world, const char *key, const void **bytes, size_t *size,
                       karst_error *error) {
    record *record = nullptr;
    const bool ok = !is_valid_key(key) ||
                    records_load(&world->storage.records, get_store_key(key).text, &record, error);
    *bytes = record ? record->value.bytes : nullptr;
    if (size)
        *size = record ? record->value.size : 0;
    return ok;
}

const void *karst_record_get(karst_world *world, const char *key, size_t *size) {
    const void *bytes;
    karst_record_load(world, key, &bytes, size, &world->async_error);
    return bytes;
}

bool karst_record_list(karst_world *world, const char *prefix,
                       bool (*visit)(void *context, const char *key), void *context,
                       karst_error *error) {
    buffer keys = {.heap = world->memory.heap};
    const bool ok = !is_valid_key(prefix) ||
                    records_list(&world->storage.records, get_store_key(prefix).text, &keys, error);
    FOR_KEYS (key, keys)
        if (!ok || !visit(context, key + strlen(HOST_PREFIX)))
            break;
    buffer_free(&keys);
    return ok;
}

double karst_world_time(const karst_world *world) {
    double hours = INITIAL_HOUR;
    if (world->storage.time_of_day->value.size == sizeof hours)
        memcpy(&hours, world->storage.time_of_day->value.bytes, sizeof hours);
    return hours;
}

bool karst_world_set_time(karst_world *world, double hours, karst_error *error) {
    if (!isfinite(hours))
        return fail(error, KARST_ERROR_ARGUMENT, "the time of day cannot be %g", hours);
    hours = fmod(fmod(hours, HOURS_PER_DAY) + HOURS_PER_DAY, HOURS_PER_DAY);
    return storage_check_writable(&world->storage, error) &&
           record_assign(&world->storage.records, world->storage.time_of_day, &hours, sizeof hours,
                         error);
}
