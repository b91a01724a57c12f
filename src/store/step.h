// An undo step in the store: one delta for each chunk that it changes, so that it can be written,
// extended and read a chunk at a time.
#pragma once

#include "store/delta_log.h"
#include "store/transaction.h"

typedef struct step_reference {
    uint32_t author;
    uint64_t id; // never reused by that author
} step_reference;

// The prefix of the keys of all of the step's values.
store_key step_get_prefix(step_reference reference);
store_key step_get_key(step_reference reference, int3 chunk);
store_key step_get_label_key(step_reference reference);

// Appends the position of each stored delta to `positions`, as int3.
[[nodiscard]] bool step_list_chunks(store *store, step_reference reference, buffer *positions,
                                    karst_error *error);

// Scratch memory for combining a chunk's stored delta with later ones. Initialise it with
// delta_merger_init.
typedef struct delta_merger {
    store *store;
    const palette *palette;
    dense_delta *dense;
    buffer stored, decoded;
} delta_merger;

void delta_merger_init(delta_merger *merger, store *store, const palette *palette);
void delta_merger_free(delta_merger *merger);

// Sets `stored` to the committed delta of `chunk` in `key`, valid until the next call. If there is
// none, it fails if `is_required` is set, and otherwise gives an empty delta.
[[nodiscard]] bool delta_merger_read(delta_merger *merger, const char *key, int3 chunk,
                                     bool is_required, delta *stored, karst_error *error);

// Sets `merger->dense` to the committed delta of `chunk` in `key`, if there is one, followed by
// `count` later deltas. `key` may be nullptr.
[[nodiscard]] bool delta_merger_run(delta_merger *merger, const char *key, int3 chunk,
                                    const logged_delta *later, size_t count, karst_error *error);

// Writes `count` successive deltas of one chunk as the value of `key`. If `extends`, they follow
// its committed value.
[[nodiscard]] bool delta_merger_write(delta_merger *merger, transaction *transaction,
                                      const char *key, bool extends, const logged_delta *deltas,
                                      size_t count, karst_error *error);

// Returns how many of `count` sorted deltas are of the first one's chunk.
size_t count_deltas_of_chunk(const logged_delta *deltas, size_t count);
