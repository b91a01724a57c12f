#include "world/view/slots.h"

void viewer_retry_slot(karst_viewer *viewer, uint32_t index) {
    viewer->slots[index].state = SLOT_PENDING;
    viewer->needs_range_update = true;
}

static void fail_slot(karst_viewer *viewer, uint32_t index, uint32_t generation) {
    (void)fail_memory(viewer->set->async_error);
    if (viewer->slots[index].generation == generation)
        viewer_retry_slot(viewer, index);
}

mesh_result *viewer_create_empty_result(karst_viewer *viewer, uint32_t index) {
    const view_slot *slot = &viewer->slots[index];
    mesh_result *result = mesh_result_create_empty(viewer->set->memory->pool);
    if (result)
        mesh_result_set_target(result, slot->chunk, index, slot->generation);
    else
        fail_slot(viewer, index, slot->generation);
    return result;
}

mesh_job *viewer_create_job(karst_viewer *viewer, uint32_t index, const light_input *input,
                            void (*finish)(job *)) {
    view_slot *slot = &viewer->slots[index];
    slot->state = SLOT_MESHING;
    mesh_job *job = mesh_job_create(viewer->set, slot->chunk, input);
    if (!job) {
        fail_slot(viewer, index, slot->generation);
        return nullptr;
    }
    job->job.finish = finish;
    job->viewer = viewer;
    job->preparer = viewer->preparer;
    job->emits_instances = viewer->emits_instances;
    job->slot = index;
    job->generation = slot->generation;
    job->mesh_hash = slot->mesh_hash;
    return job;
}

bool viewer_collect_result(mesh_job *job, mesh_result_list *results) {
    mesh_result *result = job->result;
    if (result)
        mesh_results_append(results, result);
    else
        fail_slot(job->viewer, job->slot, job->generation);
    pool_release(job);
    return result != nullptr;
}

void viewer_publish(karst_viewer *viewer, mesh_result *result) {
    view_slot *slot = &viewer->slots[result->event.slot];
    if (result->generation == slot->generation) {
        slot->state = SLOT_CURRENT;
        viewer->is_draw_list_stale |= !slot->is_delivered || !result->hash != !slot->mesh_hash;
        slot->is_delivered = true;
    }
    if (result->generation != slot->generation || result->hash == slot->mesh_hash ||
        result->is_unchanged) {
        pool_release(result);
        return;
    }
    slot->mesh_hash = result->hash;
    mesh_results_append(&viewer->events, result);
}
