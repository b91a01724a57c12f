// Calls for a server that must not block, and for replicas that hold only part of its world.
#include "../karst.h" // outside the guard, so that karst.h determines the order of the headers

#ifndef KARST_SERVING_H
#define KARST_SERVING_H

#ifdef __cplusplus
extern "C" {
#endif

// ---- Summaries ------------------------------------------------------------------------------
// A summary approximates the edits of one chunk by a few boxes. Only far land and maps use it.

// Summarizes the chunk that contains `cell`. Its shapes are accurate to about `resolution` cells,
// from 1 to KARST_CHUNK_SIZE. Summaries may be concatenated.
bool karst_summary_encode(karst_world *world, karst_cell cell, int resolution, karst_bytes *summary,
                          karst_error *error);

// Makes far land and maps show each chunk of the untrusted `summary` from that, instead of from its
// cells or an earlier summary. It changes no cell, and is not saved.
bool karst_summary_apply(karst_world *world, karst_bytes summary, karst_error *error);

// Removes the summaries of the chunks that overlap `box`, which may exceed the world.
void karst_summary_remove(karst_world *world, karst_box box);

// ---- Cells that a replica lacks -------------------------------------------------------------

// `check` runs before a call reads or edits cells of `box`, unless that call is `loaded_only`. It
// makes the call fail by setting `error` and returning false. Each update also checks the chunks
// around each viewer, which keeps far land in place of those that fail. It must not use the world.
typedef struct karst_read_guard {
    bool (*check)(void *context, karst_box box, karst_error *error);
    void *context;
} karst_read_guard;

// A zeroed `guard` removes it.
void karst_world_set_read_guard(karst_world *world, karst_read_guard guard);

// ---- Saving without waiting -----------------------------------------------------------------

// Starts what karst_world_save does, and sets `save_id` for karst_world_poll_save.
bool karst_world_begin_save(karst_world *world, uint64_t *save_id, karst_error *error);

// Sets `is_done` to whether that save has ended, and fails if it was unsuccessful. A callback may
// call it.
bool karst_world_poll_save(karst_world *world, uint64_t save_id, bool *is_done, karst_error *error);

#ifdef __cplusplus
}
#endif
#endif
