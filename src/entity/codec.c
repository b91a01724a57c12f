#include "entity/codec.h"

#include "base/result.h"
#include "grid/metadata_value.h"
#include "shared/utf8_text.h"

enum { FLAG_SPENT = 1, FLAG_DESTINATION = 2, FLAG_PARTIAL = 4, FLAG_DIRECT = 8, ALL_FLAGS = 15 };

constexpr double MAX_QUANTITY = 1e9; // of seconds or health

// ---- Validation ----

static bool check_range(double value, double max_value, const char *name, karst_error *error) {
    return (value >= 0 && value <= max_value) ||
           fail(error, KARST_ERROR_ARGUMENT, "an entity's %s must be from 0 to %g, not %g", name,
                max_value, value);
}

static bool check_name(const char *text, const char *name, karst_error *error) {
    return !text || (strlen(text) <= KARST_MAX_ENTITY_NAME && is_valid_utf8(text, strlen(text))) ||
           fail(error, KARST_ERROR_ARGUMENT, "an entity's %s must be up to %d bytes of UTF-8", name,
                KARST_MAX_ENTITY_NAME);
}

bool entity_validate_state(const karst_entity_state *state, karst_error *error) {
    return validate_point(state->feet, "the entity at", error) &&
           check_range(point_length(state->velocity), KARST_MAX_ENTITY_SPEED, "speed", error) &&
           (isfinite(state->yaw) ||
            fail(error, KARST_ERROR_ARGUMENT, "an entity's yaw must be finite")) &&
           check_range(state->health, MAX_QUANTITY, "health", error) &&
           check_range(state->timer, MAX_QUANTITY, "timer", error) &&
           check_range(state->lifetime, MAX_QUANTITY, "lifetime", error) &&
           check_range(state->pickup_delay, MAX_QUANTITY, "pickup_delay", error) &&
           check_range(state->count, KARST_MAX_ENTITY_STACK, "count", error) &&
           check_range(state->wear, INT32_MAX, "wear", error) &&
           check_name(state->animation, "animation", error) &&
           check_name(state->item, "item", error);
}

bool entity_validate_destination(const karst_destination *destination, karst_error *error) {
    return validate_point(destination->to, "the destination", error) &&
           check_range(destination->speed, MAX_ENTITY_WALK_SPEED, "walking speed", error) &&
           check_range(destination->tolerance, KARST_MAX_ROUTE_DISTANCE, "tolerance", error) &&
           check_range((double)destination->max_nodes, KARST_MAX_ROUTE_NODES, "max_nodes", error);
}

// ---- Encoding ----

static void write_u32(buffer *list, size_t value) {
    buffer_append(list, &(uint32_t){(uint32_t)value}, sizeof(uint32_t));
}

static void write_text(buffer *list, const char *text) {
    buffer_append(list, text, strlen(text) + 1);
}

void entity_encode(buffer *list, const stored_entity *entity) {
    const karst_entity_state *state = &entity->state;
    const karst_destination *destination = &entity->destination;
    buffer_append(list, &entity->id, sizeof entity->id);
    write_text(list, entity->name);
    write_u32(list, 0);
    const size_t start = list->size;
    const uint8_t flags = (entity->is_spent ? FLAG_SPENT : 0) |
                          (entity->has_destination ? FLAG_DESTINATION : 0) |
                          (destination->accepts_partial ? FLAG_PARTIAL : 0) |
                          (destination->is_direct ? FLAG_DIRECT : 0);
    buffer_append(list, &flags, 1);
    buffer_append(list, &state->feet, sizeof state->feet);
    buffer_append(list, &state->velocity, sizeof state->velocity);
    const double numbers[] = {state->yaw, state->health, state->timer, state->lifetime,
                              state->pickup_delay};
    buffer_append(list, numbers, sizeof numbers);
    write_u32(list, (size_t)state->count);
    write_u32(list, (size_t)state->wear);
    buffer_append(list, &state->tint, sizeof state->tint);
    write_text(list, state->animation);
    write_text(list, state->item);
    for (int slot = 0; slot < KARST_ENTITY_SLOT_COUNT; slot++) {
        write_u32(list, entity->slots[slot].size);
        if (entity->slots[slot].size)
            buffer_append(list, entity->slots[slot].data, entity->slots[slot].size);
    }
    if (entity->has_destination) {
        buffer_append(list, &destination->to, sizeof destination->to);
        buffer_append(list, &destination->speed, sizeof(double));
        buffer_append(list, &destination->tolerance, sizeof(double));
        write_u32(list, destination->max_nodes);
    }
    const uint32_t length = (uint32_t)(list->size - start);
    if (!list->failed)
        memcpy(list->bytes + start - sizeof length, &length, sizeof length);
}

// ---- Decoding ----

static const char *read_text(byte_reader *reader) {
    const uint8_t *start = reader->bytes + reader->offset;
    const uint8_t *end = memchr(start, 0, bytes_get_remaining(reader));
    return bytes_expect(reader, end) ? (const char *)bytes_read(reader, (size_t)(end - start) + 1)
                                     : "";
}

static karst_bytes read_sized_bytes(byte_reader *reader) {
    const size_t size = bytes_read_little_endian(reader, 4);
    const uint8_t *data = bytes_read(reader, size);
    return (karst_bytes){data, data ? size : 0};
}

static bool decode_state(byte_reader *reader, stored_entity *entity) {
    karst_entity_state *state = &entity->state;
    karst_destination *destination = &entity->destination;
    const uint64_t flags = bytes_read_little_endian(reader, 1);
    entity->is_spent = flags & FLAG_SPENT;
    entity->has_destination = flags & FLAG_DESTINATION;
    destination->accepts_partial = flags & FLAG_PARTIAL;
    destination->is_direct = flags & FLAG_DIRECT;
    bytes_copy(reader, &state->feet, sizeof state->feet);
    bytes_copy(reader, &state->velocity, sizeof state->velocity);
    double *const numbers[] = {&state->yaw, &state->health, &state->timer, &state->lifetime,
                               &state->pickup_delay};
    for (size_t index = 0; index < COUNT_OF(numbers); index++)
        bytes_copy(reader, numbers[index], sizeof(double));
    state->count = (int32_t)bytes_read_little_endian(reader, 4);
    state->wear = (int32_t)bytes_read_little_endian(reader, 4);
    bytes_copy(reader, &state->tint, sizeof state->tint);
    state->animation = read_text(reader);
    state->item = read_text(reader);
    for (int slot = 0; slot < KARST_ENTITY_SLOT_COUNT; slot++) {
        entity->slots[slot] = read_sized_bytes(reader);
        bytes_expect(reader, metadata_validate(entity->slots[slot], nullptr));
    }
    if (entity->has_destination) {
        bytes_copy(reader, &destination->to, sizeof destination->to);
        bytes_copy(reader, &destination->speed, sizeof(double));
        bytes_copy(reader, &destination->tolerance, sizeof(double));
        destination->max_nodes = bytes_read_little_endian(reader, 4);
    }
    return bytes_expect(reader, flags <= ALL_FLAGS && bytes_get_remaining(reader) == 0) &&
           entity_validate_state(state, nullptr) &&
           entity_validate_destination(destination, nullptr);
}

bool entity_decode(byte_reader *list, stored_entity *entity) {
    *entity = (stored_entity){.id = bytes_read_little_endian(list, 8)};
    entity->name = read_text(list);
    const karst_bytes state = read_sized_bytes(list);
    byte_reader reader = bytes_make_reader(state.data, state.size);
    return !list->failed && entity->id > 0 && entity->id <= MAX_ENTITY_ID && *entity->name &&
           check_name(entity->name, "type", nullptr) && decode_state(&reader, entity);
}

bool entity_list_is_valid(const void *bytes, size_t size) {
    byte_reader list = bytes_make_reader(bytes, size);
    stored_entity entity;
    while (bytes_get_remaining(&list))
        if (!entity_decode(&list, &entity))
            return false;
    return true;
}
