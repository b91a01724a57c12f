// The cells of a remote client: the server's chunks, overlaid with the changes that are predicted
// and not yet acknowledged. Updates are queued, and applied together as one edit.
#pragma once

#include "net/protocol.h"
#include "remote/stale_sectors.h"

typedef struct replica_chunk {
    chunk_position position;
    uint32_t version;
    byte_buffer rollback; // the patch that restores the server's cells; empty if it has them
    bool is_in_batch;
} replica_chunk;

typedef struct prediction {
    uint64_t sequence; // of the record whose ack ends it
    replica_chunk *chunk;
    karst_bytes patch;
} prediction;

typedef struct batch_entry {
    replica_chunk *chunk;
    bool has_hash;
    uint64_t hash;
    uint32_t version; // that has `hash`
} batch_entry;

// Receives each change that the replica did not make itself, and returns the `sequence` of its
// prediction. `patch` repeats it.
typedef uint64_t change_handler(void *context, const karst_change *change, karst_bytes patch);

typedef struct replica {
    karst_world *world;
    karst_context *context;
    karst_world_desc desc;         // with a copy of the definition
    karst_world *unedited_world;   // opened on demand
    change_handler *handle_change; // the owner sets these two
    void *handler_context;

    chunk_map chunks;
    stale_sectors stale_sectors;   // reading their cells fails
    ARRAY(prediction) predictions; // in ascending order of sequence
    byte_buffer batch_patch;
    ARRAY(batch_entry) batch;
    enum { REPLICA_PREDICTING, REPLICA_CONFIRMING, REPLICA_REAPPLYING } phase;
    bool lacks_memory; // sticky; the next replica_apply_batch fails

    ARRAY(chunk_position) mismatches; // chunks to request again; the owner empties it
    uint64_t hash_count, mismatch_count;
} replica;

// Creates an in-memory world from `desc->definition`. Close `replica` even if this fails.
[[nodiscard]] bool replica_open(replica *replica, const karst_world_desc *desc, karst_error *error);
void replica_close(replica *replica);

// No brush operation may be pending from the first of these calls until the batch is applied.

// Queues a RECORD_CHUNK or a RECORD_RESET.
[[nodiscard]] bool replica_queue_update(replica *replica, const record *update, karst_error *error);

// Applies the batch, and then a RECORD_SECTOR.
[[nodiscard]] bool replica_update_sector(replica *replica, const record *update,
                                         karst_error *error);

// For another epoch: removes the summaries, and forgets which sectors are stale.
void replica_forget_sectors(replica *replica);

// Queues the rollback of the predictions up to `sequence`.
void replica_end_predictions(replica *replica, uint64_t sequence);

// A failure means that the replica no longer follows the server.
[[nodiscard]] bool replica_apply_batch(replica *replica, karst_error *error);
