#include "ui/play/exporter.h"

#include "common/failure.h"
#include "ui/user/world_list.h"

static bool report_progress(void *context, double fraction) {
    exporter *exporter = context;
    exporter->progress = fraction;
    return !exporter->cancelled;
}

static int run_export_thread(void *context) {
    exporter *exporter = context;
    SDL_SetThreadPriority(SDL_THREAD_PRIORITY_LOW);
    const karst_world_desc world_desc = {.path = exporter->world_path.text,
                                         .mode = KARST_OPEN_READ_ONLY,
                                         .workers = KARST_NO_WORKERS};
    karst_world *world = nullptr;
    karst_error error;
    if (!karst_world_open(&world, &world_desc, &error) ||
        !karst_export(world, &exporter->desc, &error))
        exporter->error = error;
    karst_world_close(world, nullptr);
    exporter->finished = true;
    return 0;
}

static bool choose_path(exporter *exporter, const char *extension, karst_error *error) {
    char stem[sizeof(world_name) + 1];
    snprintf(stem, sizeof stem, "%s-",
             *exporter->world_path.text ? world_stem_from_path(exporter->world_path.text).text
                                        : "server");
    return user_directory_find_unused_path(DIRECTORY_EXPORTS, stem, 1, extension, &exporter->path,
                                           error);
}

bool exporter_start(exporter *exporter, karst_world *world, karst_export_desc desc,
                    const char *extension, karst_error *error) {
    if (exporter->thread)
        return failure(error, KARST_ERROR_ARGUMENT, "another export is under way");
    if (!choose_path(exporter, extension, error) || !karst_world_save(world, error))
        return false;
    desc.path = exporter->path.text;
    desc.progress = (karst_progress){report_progress, exporter};
    exporter->desc = desc;
    exporter->progress = 0;
    exporter->cancelled = exporter->finished = false;
    exporter->error.status = KARST_OK;
    exporter->thread = SDL_CreateThread(run_export_thread, "export", exporter);
    return exporter->thread ||
           failure(error, KARST_ERROR_MEMORY, "cannot start the export: %s", SDL_GetError());
}

typedef struct export_query {
    karst_world *world;
    karst_export_desc desc;
    karst_error *error;
    bool succeeded;
} export_query;

static void run_export_query(void *argument) {
    export_query *query = argument;
    query->succeeded = karst_export(query->world, &query->desc, query->error);
}

bool exporter_export_replica(exporter *exporter, sim *sim, karst_export_desc desc,
                             const char *extension, karst_error *error) {
    desc.path = exporter->path.text;
    export_query query = {sim_get_world(sim), desc, .error = error};
    return choose_path(exporter, extension, error) &&
           sim_run_long_query(sim, run_export_query, &query, error) && query.succeeded;
}

static void join_thread(exporter *exporter) {
    SDL_WaitThread(exporter->thread, nullptr);
    exporter->thread = nullptr;
}

bool exporter_poll_completion(exporter *exporter) {
    if (!exporter->thread || !exporter->finished)
        return false;
    join_thread(exporter);
    return true;
}

void exporter_cancel(exporter *exporter) {
    exporter->cancelled = true;
    join_thread(exporter);
}
