#include "formats/export_job.h"

#include "base/result.h"

bool export_report_progress(const export_job *job, double fraction, karst_error *error) {
    const karst_progress *progress = &job->desc.progress;
    return !progress->report || progress->report(progress->context, fraction) ||
           fail(error, KARST_ERROR_CANCELLED, "'%s' was not written: the export was cancelled",
                job->desc.path);
}

bool export_advance(export_job *job, double fraction, karst_error *error) {
    if (!atomic_file_sync_periodically(&job->output, error))
        return false;
    job->source->release_chunks(job->source->context);
    return export_report_progress(job, fraction, error);
}
