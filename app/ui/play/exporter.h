// Exports a box on a background thread. The thread opens the world read-only, so it sees a snapshot
// from the start of the export.
#pragma once

#include "common/directories.h"
#include "sim/sim.h"

#include <SDL.h>
#include <stdatomic.h>

typedef struct exporter {
    SDL_Thread *thread; // nullptr unless an export is running
    file_path world_path, path;
    karst_export_desc desc;
    _Atomic double progress; // from 0 to 1
    atomic_bool cancelled, finished;
    karst_error error;
} exporter;

// `world` must be the one at `exporter->world_path`. The output gets an unused name in the exports
// directory, so `desc.path` is ignored.
bool exporter_start(exporter *exporter, karst_world *world, karst_export_desc desc,
                    const char *extension, karst_error *error);

// For a replica, which has no file: exports as a long query of `sim`, to `exporter->path`.
bool exporter_export_replica(exporter *exporter, sim *sim, karst_export_desc desc,
                             const char *extension, karst_error *error);

// Returns true once per export, after it has finished. `exporter->error` then holds its status.
bool exporter_poll_completion(exporter *exporter);

// Cancels a running export, and joins its thread.
void exporter_cancel(exporter *exporter);
