#include "formats/import/mesh/assimp.h"

#include "formats/import/mesh/references.h"

#include <assimp/cfileio.h>
#include <assimp/postprocess.h>
#include <stdio.h>
#include <string.h>

// Assimp chooses its parser by extension, so it gets this name plus the detected format.
#define MESH_STEM "$mesh."

enum { ASSIMP_ABI_VERSION = 5, MAX_NOTE_BYTES = 2000 };

typedef struct file_system {
    const import_job *job;
    char mesh_name[sizeof MESH_STEM "gltf"];
    karst_error reference_error; // the first
} file_system;

typedef struct memory_file {
    struct aiFile callbacks;
    input *mesh_file;
    buffer owned;
    const uint8_t *bytes;
    size_t size, offset;
} memory_file;

static size_t read_file(struct aiFile *handle, char *output, size_t item_size, size_t count) {
    memory_file *file = (memory_file *)handle;
    if (!item_size || !input_report_progress(file->mesh_file, 0, 1))
        return 0;
    const size_t available = (file->size - file->offset) / item_size;
    count = count < available ? count : available;
    if (count)
        memcpy(output, file->bytes + file->offset, count * item_size);
    file->offset += count * item_size;
    return count;
}

static size_t get_file_offset(struct aiFile *handle) { return ((memory_file *)handle)->offset; }
static size_t get_file_size(struct aiFile *handle) { return ((memory_file *)handle)->size; }

static enum aiReturn seek_file(struct aiFile *handle, size_t offset, enum aiOrigin origin) {
    memory_file *file = (memory_file *)handle;
    offset += origin == aiOrigin_CUR ? file->offset : origin == aiOrigin_END ? file->size : 0;
    if (offset > file->size)
        return aiReturn_FAILURE;
    file->offset = offset;
    return aiReturn_SUCCESS;
}

static void close_file(struct aiFileIO *, struct aiFile *handle) {
    buffer_free(&((memory_file *)handle)->owned);
    heap_free(handle);
}

static bool report_reference_progress(void *mesh_file, double) {
    return input_report_progress(mesh_file, 0, 1);
}

karst_progress get_reference_progress(const import_job *job) {
    return (karst_progress){.report = report_reference_progress, .context = job->file};
}

static struct aiFile *open_file(struct aiFileIO *callbacks, const char *name, const char *) {
    file_system *system = (file_system *)(void *)callbacks->UserData;
    const import_job *job = system->job;
    heap *heap = job->blocks->content->heap;
    memory_file *file = heap_allocate(heap, sizeof *file);
    if (!input_check(job->file, file || fail_memory(job->file->error)) || !file) {
        heap_free(file);
        return nullptr;
    }
    *file = (memory_file){.callbacks = {.ReadProc = read_file,
                                        .TellProc = get_file_offset,
                                        .FileSizeProc = get_file_size,
                                        .SeekProc = seek_file},
                          .mesh_file = job->file,
                          .owned.heap = heap,
                          .bytes = job->file->reader.bytes,
                          .size = job->file->reader.size};
    if (strcmp(name, system->mesh_name) == 0)
        return &file->callbacks;
    karst_error cause;
    if (reference_read(job->desc->path, name, get_reference_progress(job), &file->owned, &cause)) {
        file->bytes = file->owned.bytes;
        file->size = file->owned.size;
        return &file->callbacks;
    }
    if (!system->reference_error.status)
        system->reference_error = cause;
    close_file(callbacks, &file->callbacks);
    return nullptr;
}

bool skip_reference(const import_job *job, const karst_error *cause) {
    if (job->file->reader.failed)
        return false;
    if (cause->status == KARST_ERROR_MEMORY)
        return fail_memory(job->file->error);
    static const char prefix[] = "imported without ";
    buffer *notes = &job->clip->notes;
    if (notes->size < MAX_NOTE_BYTES) {
        buffer_append(notes, prefix, sizeof prefix - 1);
        buffer_append(notes, cause->message, strlen(cause->message) + 1);
    }
    return !notes->failed || fail_memory(job->file->error);
}

static bool load_assimp(assimp *functions) {
    void *library = library_load("assimp", ASSIMP_ABI_VERSION);
    return library ASSIMP_FUNCTIONS(LIBRARY_FIND_FUNCTION);
}

const struct aiScene *assimp_parse(assimp *library, const import_job *job) {
    if (!load_assimp(library)) {
        error_set(job->file->error, KARST_ERROR_FILE,
                  "the mesh parser, libassimp %d, is not installed", ASSIMP_ABI_VERSION);
        return nullptr;
    }
    file_system system = {.job = job};
    snprintf(system.mesh_name, sizeof system.mesh_name, MESH_STEM "%s", job->clip->model.format);
    struct aiFileIO callbacks = {open_file, close_file, (char *)&system};
    const struct aiScene *scene = library->aiImportFileEx(
        system.mesh_name,
        aiProcess_Triangulate | aiProcess_TransformUVCoords | aiProcess_ValidateDataStructure,
        &callbacks);
    const karst_error *cause = &system.reference_error;
    if (scene && !job->file->reader.failed && (!cause->status || skip_reference(job, cause)))
        return scene;
    if (scene)
        library->aiReleaseImport(scene);
    else if (!job->file->reader.failed && cause->status)
        error_set(job->file->error, cause->status, "%s", cause->message);
    else {
        const char *message = library->aiGetErrorString();
        input_fail(job->file, "invalid .%s file (%.*s)", job->clip->model.format,
                   (int)strcspn(message, "\r\n"), message);
    }
    return nullptr;
}
