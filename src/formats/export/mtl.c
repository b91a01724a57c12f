#include "formats/export/mtl.h"

#include "base/result.h"
#include "platform/directory.h"
#include "platform/path.h"
#include "shared/png_writer.h"

#include <errno.h>
#include <string.h>
#include <xxhash.h>

enum {
    MAX_STEM_LENGTH = MAX_FILE_NAME_LENGTH - sizeof "-0000_textures",
    MASK_NAME_SIZE = MATERIAL_NAME_SIZE + sizeof "-mask",
};

const char *mtl_get_stem(const mtl *mtl) { return get_base_name(mtl->stem); }

// OBJ has no quoting: a space ends a name, '#' starts a comment and a leading '-' an option. A
// sanitised name gets a hash of the original, so that "a b" cannot overwrite the files of "a_b".
static void choose_stem(mtl *mtl, const char *path) {
    snprintf(mtl->stem, sizeof mtl->stem - sizeof "-0000", "%.*s", (int)(strrchr(path, '.') - path),
             path);
    char *name = mtl->stem + (mtl_get_stem(mtl) - mtl->stem), *character = name;
    const uint16_t hash = (uint16_t)XXH3_64bits(name, strlen(name));
    bool changed = strlen(name) > MAX_STEM_LENGTH;
    for (; *character && character < name + MAX_STEM_LENGTH; character++)
        if ((unsigned char)*character <= ' ' || strchr("#\\\"%", *character) || *name == '-') {
            *character = '_';
            changed = true;
        }
    if (changed)
        snprintf(character, sizeof "-0000", "-%04x", hash);
}

bool mtl_begin(mtl *mtl, const export_job *job, karst_error *error) {
    mtl->job = job;
    choose_stem(mtl, job->desc.path);
    snprintf(mtl->path, sizeof mtl->path, "%s.mtl", mtl->stem);
    return output_open_guarded(&mtl->output, mtl->path, job->guard, error);
}

static bool write_texture(const mtl *mtl, const char *name, karst_tile image, karst_error *error) {
    char path[sizeof mtl->stem + sizeof "_textures/.png" + MASK_NAME_SIZE];
    int length = snprintf(path, sizeof path, "%s_textures", mtl->stem);
    if (!directory_create(path, DIRECTORY_ACCESS_DEFAULT))
        return fail(error, KARST_ERROR_FILE, "cannot create the directory '%s': %s", path,
                    strerror(errno));
    snprintf(path + length, sizeof path - (size_t)length, "/%s.png", name);
    atomic_file file;
    return (image.pixels || fail_memory(error)) &&
           output_open_guarded(&file, path, mtl->job->guard, error) &&
           atomic_file_close(&file, png_write_tile(&file, image, error), error);
}

static void write_texture_reference(const mtl *mtl, const char *keyword, const char *name) {
    fprintf(mtl->output.file, "%s %s_textures/%s.png\n", keyword, mtl_get_stem(mtl), name);
}

static bool write_material(const mtl *mtl, material_table *materials, uint32_t index,
                           karst_error *error) {
    FILE *file = mtl->output.file;
    const export_material material = materials_get(materials, index);
    const char *name = materials_get_name(materials, index);
    fprintf(file, "\nnewmtl %s\nillum 1\nKd 1 1 1\nKs 0 0 0\n", name);
    write_texture_reference(mtl, "map_Kd", name);
    if (material.flags & MATERIAL_EMISSIVE) {
        fputs("Ke 1 1 1\n", file);
        write_texture_reference(mtl, "map_Ke", name);
    }
    // Bakes in the tint, since many programs ignore the colour of a textured material.
    const karst_tile image = materials_render_image(materials, material.image, material.tint);
    if (!write_texture(mtl, name, image, error))
        return false;
    if (material.opacity == KARST_OPAQUE)
        return true;
    char mask_name[MASK_NAME_SIZE];
    snprintf(mask_name, sizeof mask_name, "%s-mask", name);
    write_texture_reference(mtl, "map_d", mask_name);
    return write_texture(mtl, mask_name, materials_render_mask(materials, material.image), error);
}

bool mtl_end(mtl *mtl, material_table *materials, bool commit, karst_error *error) {
    fputs("# Karst " KARST_VERSION "\n", mtl->output.file);
    for (uint32_t index = 0; commit && index < materials->used.count; index++)
        commit = write_material(mtl, materials, index, error);
    return atomic_file_close(&mtl->output, commit, error);
}
