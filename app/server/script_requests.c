#include "server/script_requests.h"

#include "common/failure.h"
#include "net/entity_call.h"
#include "net/rules.h"
#include "sim/entities.h"
#include "sim/game_rules.h"

#include <string.h>

static bool describe_history(const player *player, bool lists_steps, byte_buffer *reply,
                             karst_error *error) {
    karst_context *previous = karst_world_set_context(player->world, player->context);
    const karst_history_info history = karst_history_describe(player->world);
    const history_counts counts = {(uint32_t)history.step_count, (uint32_t)history.done_count};
    byte_buffer_append(reply, &counts, sizeof counts);
    bool ok = true;
    for (size_t index = 0; ok && lists_steps && index < history.step_count; index++) {
        karst_step_info step, padded = {};
        ok = karst_history_get_step(player->world, index, &step, error);
        if (ok)
            memcpy(padded.name, step.name, strlen(step.name));
        byte_buffer_append(reply, &padded, sizeof padded);
    }
    karst_world_set_context(player->world, previous);
    return ok;
}

static bool add_empty_step(player *player, karst_error *error) {
    karst_context *previous = karst_world_set_context(player->world, player->context);
    const bool ok = karst_patch_apply(player->world, (karst_bytes){}, error);
    karst_world_set_context(player->world, previous);
    return ok;
}

static bool advance_time(sim *sim, karst_bytes argument, karst_error *error) {
    double seconds;
    if (argument.size != sizeof seconds)
        return failure(error, KARST_ERROR_DATA, "the argument of a flow request has %zu bytes",
                       sizeof seconds);
    memcpy(&seconds, argument.data, sizeof seconds);
    return sim_advance_time(sim, seconds, error);
}

static bool call_entity(sim *sim, const client_info *author, karst_bytes argument,
                        byte_buffer *reply, karst_error *error) {
    wire input = {.reader = bytes_make_reader(argument.data, argument.size)};
    entity_call call = {};
    wire_code_entity_call(&input, &call);
    if (input.reader.failed)
        return failure(error, KARST_ERROR_DATA, "the argument of an entity request is malformed");
    const bool is_allowed = call.operation < ENTITY_SPAWN ||
                            rules_check_scripting(author->role, sim_get_rules(sim), error);
    if (!is_allowed || !entity_call_execute(sim_get_world(sim), &call, error))
        return false;
    wire_code_entity_call(&(wire){.output = reply}, &call);
    return true;
}

bool handle_script_request(sim *sim, const client_info *author, const char *name,
                           karst_bytes argument, byte_buffer *reply, karst_error *error) {
    if (strcmp(name, HISTORY_REQUEST_NAME) == 0)
        return describe_history(author->player, argument.size > 0, reply, error);
    if (strcmp(name, EMPTY_STEP_REQUEST_NAME) == 0)
        return rules_check_editor(author->role, error) && add_empty_step(author->player, error);
    if (strcmp(name, FLOW_REQUEST_NAME) == 0)
        return rules_check_scripting(author->role, sim_get_rules(sim), error) &&
               advance_time(sim, argument, error);
    if (strcmp(name, ENTITY_REQUEST_NAME) == 0)
        return call_entity(sim, author, argument, reply, error);
    if (strcmp(name, TIME_REQUEST_NAME) != 0)
        return failure(error, KARST_ERROR_ARGUMENT, "this server has no request '%s'", name);
    const double hour = sim_get_hour(sim);
    byte_buffer_append(reply, &hour, sizeof hour);
    return true;
}
