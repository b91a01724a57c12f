#include "remote/definition_cache.h"

#include "common/directories.h"
#include "shared/atomic_file.h"

#include <sodium.h>

static bool make_path(const char *directory, const definition_hash *hash, file_path *path) {
    char name[2 * DEFINITION_HASH_SIZE + 1];
    sodium_bin2hex(name, sizeof name, hash->bytes, sizeof hash->bytes);
    return snprintf(path->text, sizeof path->text, "%s/%s.definition", directory, name) <
           (int)sizeof path->text;
}

bool definition_cache_load(const char *directory, const definition_hash *hash,
                           byte_buffer *definition) {
    file_path path;
    FILE *file = make_path(directory, hash, &path) ? fopen(path.text, "rb") : nullptr;
    if (!file)
        return false;
    uint8_t block[16 << 10];
    while (!feof(file) && !ferror(file) && definition->size <= MAX_SERVER_RECORD_SIZE)
        byte_buffer_append(definition, block, fread(block, 1, sizeof block, file));
    fclose(file);
    return definition_has_hash(byte_buffer_get_bytes(definition), hash);
}

void definition_cache_store(const char *directory, const definition_hash *hash,
                            karst_bytes definition) {
    file_path path;
    atomic_file output;
    if (!make_path(directory, hash, &path) || !atomic_file_open(&output, path.text, nullptr))
        return;
    fwrite(definition.data, 1, definition.size, output.file);
    (void)atomic_file_close(&output, true, nullptr);
}
