// usage: compile_content DIRECTORY [GAME_PACK...]
// Runs the built-in pack, and writes the files of its snapshot. See src/pack/built_in_pack.h.
#include "pack/built_in_pack.h"
#include "pack/pack.h"

#include <stdio.h>
#include <stdlib.h>

const unsigned char *snapshot_file(const char *, size_t *size) {
    *size = 0;
    return nullptr;
}

static bool write_file(const char *directory, const char *name, const void *bytes, size_t size) {
    char path[FILENAME_MAX];
    snprintf(path, sizeof path, "%s/%s", directory, name);
    FILE *file = fopen(path, "wb");
    bool ok = file && fwrite(bytes, 1, size, file) == size;
    ok &= file && fclose(file) == 0;
    if (!ok)
        perror(path);
    return ok;
}

static bool write_part(const char *directory, const char *name, const content *content,
                       void encode(buffer *, const struct content *)) {
    buffer output = {};
    encode(&output, content);
    const bool ok = !output.failed && write_file(directory, name, output.bytes, output.size);
    buffer_free(&output);
    return ok;
}

static bool write_baseline(const char *directory, char **pack_paths, size_t pack_count) {
    karst_pack_source *packs = calloc(pack_count + 1, sizeof *packs);
    for (size_t index = 0; packs && index < pack_count; index++)
        packs[index].path = pack_paths[index];
    const karst_world_desc desc = {.mode = KARST_OPEN_IN_MEMORY, .workers = KARST_NO_WORKERS};
    karst_world *world = nullptr;
    karst_bytes definition = {};
    karst_error error = {.message = "out of memory"};
    bool ok = packs && karst_world_open_with_packs(&world, &desc, packs, pack_count, &error) &&
              karst_definition_encode(world, &definition, &error);
    if (!ok)
        fprintf(stderr, "%s\n", error.message);
    ok = ok && write_file(directory, SNAPSHOT_BASELINE, definition.data, definition.size);
    karst_bytes_free(definition);
    karst_world_close(world, nullptr);
    free(packs);
    return ok;
}

int main(int argument_count, char **arguments) {
    if (argument_count < 2) {
        fputs("usage: compile_content DIRECTORY [GAME_PACK...]\n", stderr);
        return EXIT_FAILURE;
    }
    const char *directory = arguments[1];
    content content = {};
    blob pack = {};
    karst_error error;
    bool ok = pack_run_built_in(&content, &error) && pack_serialise(&content, &pack, &error);
    if (!ok)
        fprintf(stderr, "content/%s\n", error.message);
    ok = ok && write_file(directory, SNAPSHOT_PACK, pack.bytes, pack.size) &&
         write_part(directory, SNAPSHOT_PRESETS, &content, snapshot_write_presets) &&
         write_part(directory, SNAPSHOT_NAMES, &content, snapshot_write_names) &&
         write_baseline(directory, arguments + 2, (size_t)argument_count - 2);
    heap_free(pack.bytes);
    pack_free(&content);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
