// Interest management: which versions of the edited chunks one client has, and which it needs next.
// It gets the cells of its *live* sectors, and summaries of the other sectors in its view.
#pragma once

#include "server/chunk_log.h"

// A client's versions of the chunks of one sector.
typedef struct version_list {
    ARRAY(uint32_t) versions; // by the index of a chunk; one beyond the end is unedited
    uint64_t synced_count;    // the sector's `change_count` when all of it had last been sent
} version_list;

typedef struct subscription {
    const sector *sector;
    version_list cells, summaries;
    int64_t distance;           // squared, in sectors from the client
    double pinned_until;        // it stays live until then, wherever the client is
    uint8_t level, known_level; // of the summaries that it needs, and of its coarsest one
    bool is_live;
    bool is_current; // the client has been told so
} subscription;

typedef ARRAY(subscription *) subscription_list;

// The zero value has no chunks.
typedef struct interest {
    chunk_map subscriptions; // by sector; they outlive the view, since the client keeps its chunks
    view view;
    bool has_lists; // for `view` and `centre`
    chunk_position centre;
    size_t seen_sector_count, announced_sector_count; // of the log's `sector_list`
    subscription_list live, distant;                  // the nearest first
    size_t distant_cursor;
} interest;

// Sends a client what it lacks. A function that returns false has sent nothing, and stops the
// visit.
typedef struct interest_visitor {
    bool (*send_cells)(void *context, logged_chunk *chunk, uint32_t known_version);
    bool (*send_summary)(void *context, logged_chunk *chunk, int level);
    void (*send_sector)(void *context, const sector *sector, bool is_current);
    void *context;
} interest_visitor;

// Returns the client's version of `chunk`, for reading and writing, or nullptr if out of memory.
// The sector is examined again, in case the caller makes that version stale.
[[nodiscard]] uint32_t *interest_get_version(interest *interest, const logged_chunk *chunk);

void interest_set_view(interest *interest, view view);

// Keeps `sector` live until the client changes sectors after the time `until`. Returns false if
// memory runs out.
[[nodiscard]] bool interest_pin(interest *interest, const sector *sector, double until);

// Lists the sectors in the view from `position`, and announces those that are no longer live as
// stale. Returns false if memory runs out.
[[nodiscard]] bool interest_update(interest *interest, const chunk_log *log, karst_cell position,
                                   double now, const interest_visitor *visitor);

// Announces as stale up to `max_count` of the world's sectors that are new to the client and not
// live. Returns whether none remains.
bool interest_announce(interest *interest, const chunk_log *log, size_t max_count,
                       const interest_visitor *visitor);

// Each returns whether it reached the end of its list. The second continues where it last stopped.
bool interest_visit_live(interest *interest, const interest_visitor *visitor);
bool interest_visit_distant(interest *interest, const interest_visitor *visitor);

void interest_free(interest *interest);
