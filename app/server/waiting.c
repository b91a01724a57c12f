// What continues for a client while its next record must wait, or while its own edit executes.
#include "karst.h"
#include "server/state.h"
#include "sim/command_codec.h"
#include "sim/walking.h"

// A second, in bursts of 2 s. Beyond these rates, records are not examined before their turn.
constexpr double LOOKAHEAD_RECORD_RATE = 1000;
constexpr double LOOKAHEAD_MOVE_RATE = 1 / TICK_SECONDS;
constexpr double LOOKAHEAD_BURST_SECONDS = 2;

// ---- Saving ----

// A visitor has no edits to save.
bool waiting_poll_save(peer *peer) {
    karst_world *world = peer->server->world;
    pending_save *save = &peer->save;
    if (!save->is_started) {
        if (peer->server->is_yielding)
            return false;
        save->error.status = KARST_OK;
        if (peer->info.role == ROLE_VISITOR || !player_save(peer->info.player, &save->error) ||
            !karst_world_begin_save(world, &save->save_id, &save->error))
            return true;
    }
    bool is_done;
    karst_world_poll_save(world, save->save_id, &is_done, &save->error);
    save->is_started = !is_done;
    return is_done;
}

// ---- Looking ahead ----

bool waiting_was_examined(const peer *peer) {
    return peer->channel.consumed_size < peer->lookahead.end_offset;
}

stance waiting_get_stance(const peer *peer) {
    const player *player = peer->info.player;
    return waiting_was_examined(peer)
               ? peer->lookahead.stance
               : (stance){player->body, player->yaw, player->pitch, player->flying};
}

static bool take_token(token_bucket *bucket, double rate, double now) {
    if (token_bucket_charge(bucket, 0, rate, now) >= rate * LOOKAHEAD_BURST_SECONDS)
        return false;
    bucket->debt++;
    return true;
}

// Returns false if `command` is beyond the rate of moves.
static bool preview_command(peer *peer, const command *command) {
    stance *stance = &peer->lookahead.stance;
    if (command->type == COMMAND_MOVE) {
        if (!take_token(&peer->lookahead.move_rate, LOOKAHEAD_MOVE_RATE, peer->server->now))
            return false;
        peer->figure.is_crouching = command->controls.crouch;
        (void)sim_walk_body(peer->server->sim, &stance->body, stance->is_flying, command->controls,
                            nullptr);
    } else if (command->type == COMMAND_LOOK) {
        stance->yaw = command->look.yaw;
        stance->pitch = command->look.pitch;
    } else if (command->type == COMMAND_SET_FLYING) {
        stance->is_flying = command->enabled;
    }
    return true;
}

// Returns false if `record` must be examined again later. In its turn, an invalid one is reported.
static bool examine_record(peer *peer, const record *record) {
    command command;
    size_t size;
    karst_error error;
    if (record->type == RECORD_COMMAND)
        return command_decode(record->bytes.data, record->bytes.size, &command, &size, nullptr) &&
               command_validate(&command, nullptr) && preview_command(peer, &command);
    if (waiting_can_overtake(record->type) && !execute_unnumbered(peer, record, &error))
        peer_drop(peer, error.message);
    return true;
}

void waiting_look_ahead(peer *peer) {
    if (!peer->has_view)
        return;
    const channel *channel = &peer->channel;
    lookahead *ahead = &peer->lookahead;
    ahead->stance = waiting_get_stance(peer);
    size_t offset = waiting_was_examined(peer) ? ahead->end_offset - channel->consumed_size : 0;
    while (!peer->is_dropped && offset < channel_get_backlog(channel) &&
           take_token(&ahead->record_rate, LOOKAHEAD_RECORD_RATE, peer->server->now)) {
        const karst_bytes rest = {channel->inbox.bytes + channel->inbox_offset + offset,
                                  channel_get_backlog(channel) - offset};
        record record;
        size_t size;
        if (!record_decode(rest, MAX_PATCH_SIZE, &record, &size, nullptr) || size == 0 ||
            !examine_record(peer, &record))
            return;
        offset += size;
        ahead->end_offset = channel->consumed_size + offset;
    }
}
