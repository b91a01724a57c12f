#include "world/view/mesh_job.h"

bool mesh_job_can_skip(const light_input *input) {
    const chunk_cells *around[NEIGHBOURHOOD_CHUNKS];
    for (int index = 0; index < NEIGHBOURHOOD_CHUNKS; index++)
        around[index] = &input->around.chunks[index];
    return mesh_is_trivially_empty(around);
}

static void run_mesh_job(job *base, int thread) {
    mesh_job *job = (mesh_job *)base;
    const viewer_set *set = job->set;
    thread_context *scratch = &set->workers->contexts[thread];
    SIMD_CALL(set->definition->simd, light_flood)(&scratch->flood, &job->input,
                                                  set->definition->blocks, &scratch->light);
    mesher_set_instanced(scratch->mesher, job->emits_instances);
    karst_mesh mesh =
        mesher_run_to_field(scratch->mesher, &job->input.around, &scratch->light,
                            set->definition->blocks, job->emits_field ? &scratch->field : nullptr);
    if (!mesher_has_failed(scratch->mesher))
        job->result =
            mesh_result_create(set->memory->pool, mesh, job->preparer, thread, job->mesh_hash);
    if (job->result)
        mesh_result_set_target(job->result, job->chunk, job->slot, job->generation);
    for (int index = 0; index < NEIGHBOURHOOD_CHUNKS; index++)
        cells_release(&job->input.around.chunks[index]);
    for (size_t index = 0; index < COUNT_OF(job->input.skies); index++)
        pool_release(job->input.skies[index]);
}

mesh_job *mesh_job_create(viewer_set *set, int3 chunk, const light_input *input) {
    mesh_job *job = pool_allocate(set->memory->pool, sizeof *job);
    if (!job)
        return nullptr;
    *job = (mesh_job){.job.run = run_mesh_job,
                      .set = set,
                      .chunk = chunk,
                      .input = *input,
                      .emits_field = set->emits_fields};
    for (int index = 0; index < NEIGHBOURHOOD_CHUNKS; index++)
        cells_retain(&input->around.chunks[index]);
    for (size_t index = 0; index < COUNT_OF(input->skies); index++)
        pool_retain(input->skies[index]);
    return job;
}
