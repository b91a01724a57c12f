#include "client/clip_writer.h"

static bool write_clip(void *context, karst_progress progress, karst_error *error) {
    const clip_writer *writer = context;
    return karst_clip_save(writer->world, writer->clip, writer->path, progress, error);
}

bool clip_writer_start(clip_writer *writer, const karst_world *world, const karst_clip *clip,
                       karst_error *error) {
    writer->world = world;
    writer->clip = karst_clip_retain(clip);
    const bool started = background_task_start(&writer->task, write_clip, writer, error);
    if (!started)
        karst_clip_free(writer->clip);
    return started;
}

bool clip_writer_join(clip_writer *writer, bool may_block) {
    const bool joined = background_task_join(&writer->task, may_block);
    if (joined)
        karst_clip_free(writer->clip);
    return joined;
}
