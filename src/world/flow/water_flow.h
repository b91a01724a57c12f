// Advances water and other liquids in fixed ticks. Flow does not wait for pending brush operations.
#pragma once

#include "edit/pond.h"
#include "world/editor/editor.h"

typedef struct water_flow {
    editor *editor;
    active_water *water;

    double accumulator; // seconds not yet simulated
    buffer edits;       // scratch for one batch of regions
    buffer seeds;       // int3: scratch for the ponds in that batch
    buffer barriers;    // karst_box
    pond_solver ponds;
    struct liquid_flow *liquids; // allocated when a liquid first flows
    buffer liquid_edits;         // scratch: the members of `edits` that are near a liquid
    buffer pending_liquids;      // karst_box: scratch for the cells that stay active
    uint64_t tick_count;         // since everything was last at rest
} water_flow;

void water_flow_open(water_flow *flow, editor *editor);
void water_flow_close(water_flow *flow);

// On failure the previous barriers stay.
[[nodiscard]] bool water_flow_set_barriers(water_flow *flow, const karst_box *boxes, size_t count,
                                           karst_error *error);

// Applies `values` as one change.
[[nodiscard]] bool water_flow_apply_change(water_flow *flow, const water_change *values,
                                           karst_cause cause, karst_progress progress,
                                           karst_error *error);

// Implement karst_flow and karst_flow_nearby.
[[nodiscard]] bool water_flow_advance(water_flow *flow, double seconds, karst_progress progress,
                                      karst_error *error);
[[nodiscard]] bool water_flow_advance_bounded(water_flow *flow, double seconds, bool loaded_only,
                                              karst_error *error);
