// Creates and publishes the mesh of a viewer's slot, for both streaming and remeshing.
#pragma once

#include "world/view/view.h"

// Marks slot `index` as pending, and schedules the range update that queues it again.
void viewer_retry_slot(karst_viewer *viewer, uint32_t index);

// If memory runs out, each sets the asynchronous error and calls viewer_retry_slot.
[[nodiscard]] mesh_result *viewer_create_empty_result(karst_viewer *viewer, uint32_t index);
[[nodiscard]] mesh_job *viewer_create_job(karst_viewer *viewer, uint32_t index,
                                          const light_input *input, void (*finish)(job *));
bool viewer_collect_result(mesh_job *job, mesh_result_list *results); // frees the job

// Queues `result` as an event, unless its generation is stale or the host has the same mesh.
void viewer_publish(karst_viewer *viewer, mesh_result *result);
