#include "ui/play/blueprint_job.h"

#include "common/failure.h"
#include "shared/atomic_file.h"
#include "ui/user/blueprint_list.h"

#include <errno.h>
#include <string.h>

static bool prepare_job(blueprint_job *job, const char *name, karst_error *error) {
    if (blueprint_job_is_running(job))
        return failure(error, KARST_ERROR_ARGUMENT, "'%s' is still being saved", job->name);
    file_path path;
    if (!blueprint_make_path(name, &path, error))
        return false;
    memcpy(job->writer.path, path.text, sizeof path.text);
    snprintf(job->name, sizeof job->name, "%s", name);
    job->foreign_count = 0;
    return true;
}

bool blueprint_job_start_save(blueprint_job *job, const karst_world *world, const karst_clip *clip,
                              const char *name, karst_error *error) {
    return prepare_job(job, name, error) && clip_writer_start(&job->writer, world, clip, error);
}

static bool copy_file(const char *source, const char *destination, karst_error *error) {
    atomic_file output;
    if (!atomic_file_open(&output, destination, error))
        return false;
    FILE *input = fopen(source, "rb");
    char bytes[BUFSIZ];
    while (input && !feof(input) && !ferror(input))
        fwrite(bytes, 1, fread(bytes, 1, sizeof bytes, input), output.file);
    const bool ok = (input && !ferror(input)) ||
                    failure(error, KARST_ERROR_FILE, "%s: %s", source, strerror(errno));
    if (input)
        fclose(input);
    return atomic_file_close(&output, ok, error);
}

// It reads into a scratch world, so that the player's gains no blocks. A clip file is verified and
// then copied, which keeps the tiles of packs that this world lacks.
static bool import_file(void *context, karst_progress progress, karst_error *error) {
    blueprint_job *job = context;
    const karst_world_desc desc = {
        .mode = KARST_OPEN_IN_MEMORY, .workers = KARST_NO_WORKERS, .definition = job->definition};
    karst_world *world;
    if (!karst_world_open(&world, &desc, error))
        return false;
    karst_world_set_progress(world, progress);
    karst_clip *clip = nullptr;
    bool ok = karst_import(world, &(karst_import_desc){.path = job->source.text}, &clip, error);
    if (ok) {
        job->foreign_count = karst_import_describe(clip)->foreign_count;
        ok = strcmp(karst_import_describe(clip)->format, "kclip") == 0
                 ? copy_file(job->source.text, job->writer.path, error)
                 : karst_clip_save(world, clip, job->writer.path, progress, error);
    }
    karst_clip_free(clip);
    karst_world_close(world, nullptr);
    return ok;
}

static void free_definition(blueprint_job *job) {
    karst_bytes_free(job->definition);
    job->definition = (karst_bytes){};
}

bool blueprint_job_start_import(blueprint_job *job, karst_world *world, const char *source,
                                const char *name, karst_error *error) {
    if (!prepare_job(job, name, error) || !karst_definition_encode(world, &job->definition, error))
        return false;
    snprintf(job->source.text, sizeof job->source.text, "%s", source);
    job->writer.clip = nullptr;
    const bool started = background_task_start(&job->writer.task, import_file, job, error);
    if (!started)
        free_definition(job);
    return started;
}

bool blueprint_job_poll(blueprint_job *job, karst_error *error) {
    if (!clip_writer_join(&job->writer, false))
        return false;
    free_definition(job);
    *error = job->writer.task.error;
    return true;
}

bool blueprint_job_close(blueprint_job *job, karst_error *error) {
    const bool is_import = job->definition.data;
    job->writer.task.is_cancelled = is_import;
    const bool was_running = clip_writer_join(&job->writer, true);
    free_definition(job);
    const karst_error *cause = &job->writer.task.error;
    return !was_running || is_import || cause->status == KARST_OK ||
           failure(error, cause->status, "%s", cause->message);
}
