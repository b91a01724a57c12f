#include "net/rules.h"

#include "common/failure.h"
#include "common/point_math.h"
#include "sim/block_placement.h"

#include <inttypes.h>

enum { MAX_FRAMES_PER_CHUNK = 16 };

// In cells from the feet. The margin covers the eye's height, and a target's adjacent cells.
enum { MAX_HAND_DISTANCE = MAX_BUILD_DISTANCE + 4 };

static bool is_clock_command(command_type type) {
    return type == COMMAND_SET_TIME || type == COMMAND_STOP_CLOCK;
}

bool rules_is_client_side(const command *command) {
    const command_type type = command->type;
    switch (type) {
    case COMMAND_COPY:
    case COMMAND_TRANSFORM_CLIPBOARD:
    case COMMAND_PASTE:
    case COMMAND_SELECT_CONNECTED:
        return true;
    case COMMAND_STAMP:
        return *command->stamp.file;
    case COMMAND_CLEAR:
    case COMMAND_CONVERT:
    case COMMAND_MOVE_REGION:
    case COMMAND_STACK_REGION:
        return command->region.uses_selection;
    default:
        return sim_describe_command(type).is_local_only && !is_clock_command(type);
    }
}

bool rules_check_editor(role role, karst_error *error) {
    return role >= ROLE_BUILDER || failure(error, KARST_ERROR_ARGUMENT, "a visitor cannot edit");
}

bool rules_check_scripting(role role, const game_rules *rules, karst_error *error) {
    return rules_check_editor(role, error) &&
           (rules->tools || role == ROLE_ADMIN ||
            failure(error, KARST_ERROR_ARGUMENT,
                    "in this game, only an admin can edit with a script or a file"));
}

bool rules_check_command(const command *command, role role, karst_error *error) {
    const command_type type = command->type;
    const command_traits traits = sim_describe_command(type);
    if (traits.is_host_only)
        return failure(error, KARST_ERROR_ARGUMENT, "only the host may issue command type %d",
                       type);
    if (type == COMMAND_STOP_CLOCK)
        return failure(error, KARST_ERROR_ARGUMENT, "only the host can stop the clock");
    if (type == COMMAND_SET_TIME)
        return role == ROLE_ADMIN ||
               failure(error, KARST_ERROR_ARGUMENT, "only an admin can set the time");
    if (type == COMMAND_SUBMIT_FORM || type == COMMAND_CLOSE_FORM || type == COMMAND_CRAFT ||
        type == COMMAND_PRESS_KEY)
        return true; // only a mod edits cells for these
    return !traits.accesses_cells || rules_is_client_side(command) ||
           type == COMMAND_SET_CREATIVE || type == COMMAND_END_STROKE ||
           rules_check_editor(role, error);
}

static bool check_chunk_count(size_t count, const permissions *permissions, karst_error *error) {
    return count <= permissions->max_edit_chunks ||
           failure(error, KARST_ERROR_LIMIT,
                   "on this server, one edit may change at most %" PRIu32 " chunks",
                   permissions->max_edit_chunks);
}

static double get_box_distance(karst_point point, karst_box box) {
    return point_get_distance(point,
                              (karst_point){clamp_double(point.x, box.low.x, box.high.x + 1),
                                            clamp_double(point.y, box.low.y, box.high.y + 1),
                                            clamp_double(point.z, box.low.z, box.high.z + 1)});
}

// Returns nullptr unless `command` is one of a hand.
static const karst_cell *get_hand_target(const command *command) {
    switch (command->type) {
    case COMMAND_PLACE_BLOCK:
    case COMMAND_INSET_BLOCK:
        return &command->placement.cell;
    case COMMAND_BREAK_BLOCK:
    case COMMAND_USE_BLOCK:
    case COMMAND_DIG_CELL:
        return &command->cell;
    case COMMAND_SET_TEXT:
        return &command->sign.cell;
    default:
        return nullptr;
    }
}

bool rules_check_hand_reach(const command *command, const player *player, karst_error *error) {
    const karst_cell *cell = get_hand_target(command);
    return !cell ||
           point_get_distance(player->body.feet, cell_get_centre(*cell)) <= MAX_HAND_DISTANCE ||
           failure(error, KARST_ERROR_LIMIT, "too far away: you reach %d cells",
                   MAX_BUILD_DISTANCE);
}

// A step was within the limits when it was made, so undo and redo are exempt from them.
bool rules_validate_change(void *context, const karst_change *change, karst_error *error) {
    edit_check *check = context;
    const permissions *permissions = check->permissions;
    if (!rules_check_editor(permissions->role, error))
        return false;
    if (change->cause != KARST_CAUSE_EDIT)
        return true;
    if (check->player &&
        get_box_distance(check->player->body.feet, change->box) > permissions->max_reach)
        return failure(
            error, KARST_ERROR_LIMIT, "%d,%d,%d is beyond this server's reach of %" PRIu32 " cells",
            change->box.low.x, change->box.low.y, change->box.low.z, permissions->max_reach);
    return check_chunk_count(++check->chunk_count, permissions, error);
}

// `chunk` is an untrusted chunk coordinate. `low` and `high` are cell coordinates.
static void extend_range(int32_t *low, int32_t *high, int32_t chunk) {
    const double first =
        clamp_double((double)chunk * KARST_CHUNK_SIZE, -KARST_MAX_XZ, KARST_MAX_XZ);
    *low = (int32_t)fmin(*low, first);
    *high = (int32_t)fmax(*high, first + KARST_CHUNK_SIZE - 1);
}

// docs/replication.md specifies the header. karst_patch_apply reports one that is malformed.
bool rules_check_patch(karst_bytes patch, const permissions *permissions, karst_box *bounds,
                       karst_error *error) {
    *bounds = (karst_box){{INT32_MAX, INT32_MAX, INT32_MAX}, {INT32_MIN, INT32_MIN, INT32_MIN}};
    chunk_map frame_counts = {};
    bool ok = true;
    for (byte_reader reader = bytes_make_reader(patch.data, patch.size);
         ok && !reader.failed && bytes_get_remaining(&reader) > 0;) {
        chunk_position position = {};
        bytes_read(&reader, 1);
        bytes_copy(&reader, &position, sizeof position);
        bytes_read(&reader, bytes_read_little_endian(&reader, sizeof(uint32_t)));
        extend_range(&bounds->low.x, &bounds->high.x, position.x);
        extend_range(&bounds->low.y, &bounds->high.y, position.y);
        extend_range(&bounds->low.z, &bounds->high.z, position.z);
        int *count = chunk_map_obtain(&frame_counts, position, sizeof *count);
        ok = (count || failure(error, KARST_ERROR_MEMORY, "no memory to check the patch")) &&
             check_chunk_count(frame_counts.count, permissions, error) &&
             (++*count <= MAX_FRAMES_PER_CHUNK ||
              failure(error, KARST_ERROR_LIMIT, "a patch has at most %d frames for one chunk",
                      MAX_FRAMES_PER_CHUNK));
    }
    chunk_map_free(&frame_counts);
    return ok;
}

motion motion_from_player(const player *player) {
    const karst_body *body = &player->body;
    return (motion){body->feet,     body->velocity, body->grounded,
                    body->climbing, body->swimming, player->flying};
}

void motion_assign(player *player, const motion *motion) {
    player->body.feet = motion->feet;
    player->body.velocity = motion->velocity;
    player->body.grounded = motion->grounded;
    player->body.climbing = motion->climbing;
    player->body.swimming = motion->swimming;
    player->flying = motion->flying;
}

static bool point_equals(karst_point first, karst_point second) {
    return first.x == second.x && first.y == second.y && first.z == second.z;
}

bool motion_equals(const motion *first, const motion *second) {
    return point_equals(first->feet, second->feet) &&
           point_equals(first->velocity, second->velocity) && first->grounded == second->grounded &&
           first->climbing == second->climbing && first->swimming == second->swimming &&
           first->flying == second->flying;
}
