// A remote client's state, and the calls between its files. It is private to this directory.
#pragma once

#include "net/rules.h"
#include "net/uplink.h"
#include "remote/remote.h"
#include "remote/replica.h"

// A numbered record that the server has not acknowledged.
typedef struct pending_record {
    size_t size;  // of its encoding
    bool is_pose; // a move or a look
    bool is_request;
    motion predicted; // after it
    double sent_at;
} pending_record;

typedef enum join_phase {
    PHASE_LOGIN,      // waiting for the welcome
    PHASE_DEFINITION, // waiting for the definition
    PHASE_STREAMING,
} join_phase;

struct remote {
    remote_desc desc;
    uplink uplink;
    remote_info info;
    join_phase phase;
    bool has_been_ready, is_waiting_to_reconnect;
    double reconnect_at, reconnect_delay;
    double polled_at, flushed_at, deferred_since;
    bool has_urgent_output;

    typeof(((record *)nullptr)->welcome) welcome; // of the current connection
    uint64_t epoch;                               // of the versions in `replica`
    definition_hash definition_hash;              // of `replica`
    size_t shared_type_count; // of the block types that came from the server or were sent to it
    uint32_t view_serial;
    bool has_nearby_chunks, has_ack; // on this connection

    replica replica;
    sim *sim;
    player *player;
    roster roster;
    double clock_hour, clock_at;
    bool is_clock_stopped;

    // The first pending record has the sequence number `uplink.acked_sequence` + 1.
    ARRAY(pending_record) pending;
    byte_buffer pending_bytes; // their encodings
    motion acked_prediction;   // for `uplink.acked_sequence`
    byte_buffer server_state;  // the last RECORD_STATE
    bool is_state_stale;       // the player may differ from `server_state`
    bool has_unsent_look, is_crouching;
    brush_pose brush, sent_brush;

    const command *executing; // the command that is being predicted
    edit_check command_check, direct_check;
    byte_buffer unsent_patch; // of a client-side command or a direct edit
    char unsent_step_name[KARST_MAX_STEP_NAME + 1];

    karst_error rejection;    // the first since the last blocking call
    uint64_t awaited_request; // by a blocking call
    byte_buffer *awaited_reply;
};

static inline uint64_t remote_get_last_sequence(const remote *remote) {
    return remote->uplink.acked_sequence + remote->pending.count;
}

// ---- prediction.c ----

// Opens the simulation and the player on the replica.
[[nodiscard]] bool prediction_open(remote *remote, karst_error *error);

// Fails unless the client is REMOTE_READY, and has capacity for another record.
[[nodiscard]] bool prediction_check_ready(const remote *remote, karst_error *error);

// Numbers `record`, sends it, and keeps it until it is acknowledged.
void prediction_send(remote *remote, record *record);

// Passes `error` to the next blocking call, and to the listeners of the simulation.
void prediction_report_rejection(remote *remote, const karst_error *error);

// Sends the block types that have been defined on the replica.
void prediction_send_block_types(remote *remote);

// Sends the view direction and the brush, if they have changed.
void prediction_send_pose(remote *remote);

// Sends the pending records that a new connection still needs, and discards any of unknown fate.
[[nodiscard]] bool prediction_resume(remote *remote, karst_error *error);

// Applies a RECORD_ACK, after the chunks before it have been queued.
[[nodiscard]] bool prediction_apply_ack(remote *remote, const record *ack, karst_error *error);

// ---- receiver.c ----

// Applies the records that have arrived, until `deadline`.
void receiver_read_records(remote *remote, double deadline);

void receiver_send_view(remote *remote);

// Subscribes to the stale sectors that have been read.
void receiver_send_requests(remote *remote);
