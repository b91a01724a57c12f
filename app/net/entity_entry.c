#include "net/entity_entry.h"

#include "common/failure.h"
#include "common/point_math.h"
#include "net/entity_call.h"

enum { KIND_BITS = 2 };

// A projectile's velocity is reduced to its direction.
void entity_entry_encode(byte_buffer *output, entity_entry_kind kind,
                         const karst_entity_info *info) {
    wire wire = {.output = output};
    wire_code_unsigned(&wire, info->id << KIND_BITS | kind, 0);
    if (kind == ENTITY_ENTRY_REMOVAL)
        return;
    karst_entity_state state = info->state;
    if (kind == ENTITY_ENTRY_FULL) {
        wire_code_unsigned(&wire, info->type->index, 0);
        wire_code_entity_appearance(&wire, &state);
    }
    pose pose = {state.feet, remainder(state.yaw, 2 * M_PI), .is_grounded = info->grounded,
                 .is_flying = info->type->projectile && point_get_length(state.velocity) > 0,
                 .is_swimming = info->swimming};
    if (pose.is_flying)
        pose.pitch = atan2(state.velocity.y, hypot(state.velocity.x, state.velocity.z));
    wire_code_pose(&wire, &pose, (karst_cell){});
}

// Sets `info` to the entity as the entry leaves it.
static bool decode_entry(const karst_world *world, wire *wire, karst_cell origin,
                         entity_entry_kind *kind, karst_entity_info *info) {
    const uint64_t key = wire_code_unsigned(wire, 0, INT64_MAX);
    *kind = (entity_entry_kind)(key % (1 << KIND_BITS));
    *info = (karst_entity_info){.id = key >> KIND_BITS};
    if (*kind == ENTITY_ENTRY_FULL) {
        info->type = karst_entity_type_at(world, wire_code_unsigned(wire, 0, UINT16_MAX));
        wire_code_entity_appearance(wire, &info->state);
    } else if (*kind > ENTITY_ENTRY_REMOVAL || !karst_entity_describe(world, info->id, info)) {
        return false;
    }
    if (*kind == ENTITY_ENTRY_REMOVAL)
        return true;
    pose pose = {};
    wire_code_pose(wire, &pose, origin);
    info->name = info->type ? info->type->name : nullptr;
    info->state.feet = pose.feet;
    info->state.yaw = pose.yaw;
    info->state.velocity =
        pose.is_flying ? direction_from_angles(pose.yaw, pose.pitch) : (karst_point){};
    info->grounded = pose.is_grounded;
    info->swimming = pose.is_swimming;
    return bytes_expect(&wire->reader, info->name);
}

bool entity_entries_apply(karst_world *world, karst_bytes entries, karst_cell origin,
                          karst_error *error) {
    wire wire = {.reader = bytes_make_reader(entries.data, entries.size)};
    while (bytes_get_remaining(&wire.reader) > 0) {
        entity_entry_kind kind;
        karst_entity_info info;
        if (!decode_entry(world, &wire, origin, &kind, &info))
            return failure(error, KARST_ERROR_DATA, "an entity's update is malformed");
        if (!(kind == ENTITY_ENTRY_REMOVAL ? karst_entity_remove(world, info.id, error)
                                           : karst_entity_replicate(world, &info, error)))
            return false;
    }
    return true;
}

bool list_loaded_entities(karst_world *world, karst_entity_list *list, karst_error *error) {
    constexpr double LIMIT = KARST_MAX_XZ;
    *list = (karst_entity_list){};
    const karst_entity_query everything = {.is_box = true,
                                           .low = {-LIMIT, -LIMIT, -LIMIT},
                                           .high = {LIMIT, LIMIT, LIMIT},
                                           .loaded_only = true};
    return karst_entities_find(world, &everything, list, error);
}
