#include "render/sign_textures.h"

#include "common/sign_text.h"
#include "render/memory.h"

#include <stdlib.h>
#include <string.h>

// In pixels. Less text has larger glyphs on the sign, and so needs a larger font.
enum { MIN_FONT_SIZE = 24, MAX_FONT_SIZE = 96, TARGET_HEIGHT = 160, TARGET_WIDTH = 640 };
enum { BORDER = 4 }; // transparent pixels, so that filtering does not clip glyphs

static void free_entry(sign_texture *entry) {
    free((void *)entry->source.data);
    glDeleteTextures(1, &entry->texture);
}

void sign_textures_free(sign_textures *textures) {
    for (size_t index = 0; index < textures->entries.count; index++)
        free_entry(&textures->entries.items[index]);
    array_free(&textures->entries);
    typefaces_close(textures->typefaces);
}

static int compare_entries(const void *first, const void *second) {
    const karst_bytes a = ((const sign_texture *)first)->source;
    const karst_bytes b = ((const sign_texture *)second)->source;
    return a.size != b.size ? (a.size < b.size ? -1 : 1) : memcmp(a.data, b.data, a.size);
}

const sign_texture *sign_textures_find(sign_textures *textures, karst_bytes source) {
    sign_texture *found = textures->entries.count
                              ? bsearch(&(sign_texture){.source = source}, textures->entries.items,
                                        textures->entries.count, sizeof *found, compare_entries)
                              : nullptr;
    if (found)
        found->last_frame = textures->frame;
    return found;
}

// Splits `text` in place, without its leading and trailing empty lines. Returns the line count.
static int split_lines(char *text, const char *lines[SIGN_MAX_LINES]) {
    int count = 0;
    for (text += strspn(text, "\n"); text[strspn(text, " \n")]; count++) {
        lines[count] = text;
        text += strcspn(text, "\n");
        if (*text)
            *text++ = '\0';
    }
    return count;
}

static int choose_font_size(const char *const *lines, int line_count) {
    int size = SDL_min(MAX_FONT_SIZE, TARGET_HEIGHT / line_count);
    for (int line = 0; line < line_count; line++)
        size =
            SDL_min(size, TARGET_WIDTH / (count_code_points(lines[line], strlen(lines[line])) + 1));
    return SDL_max(size, MIN_FONT_SIZE);
}

// Adds the alpha of `glyphs` to `coverage`, which is `width` pixels wide, centred from row `top`.
static void copy_coverage(const SDL_Surface *glyphs, uint8_t *coverage, int width, int top) {
    for (int y = 0; y < glyphs->h; y++) {
        const Uint32 *from = (const Uint32 *)glyphs->pixels + y * glyphs->pitch / 4;
        uint8_t *to = coverage + (top + y) * width + (width - glyphs->w) / 2;
        for (int x = 0; x < glyphs->w; x++)
            to[x] = (uint8_t)(from[x] >> glyphs->format->Ashift);
    }
}

static GLuint upload_coverage(const uint8_t *coverage, int width, int height) {
    const GLuint texture =
        texture_create(UNIT_SIGN_TEXT, GL_TEXTURE_2D, GL_LINEAR_MIPMAP_LINEAR, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, width, height, 0, GL_RED, GL_UNSIGNED_BYTE, coverage);
    glGenerateMipmap(GL_TEXTURE_2D);
    return texture;
}

// Each line is rasterized alone, so that it may have its own fallback font. Returns false if out of
// memory.
static bool rasterize_entry(sign_texture *entry, const typefaces *typefaces) {
    char text[SIGN_TEXT_SIZE];
    const char *lines[SIGN_MAX_LINES];
    sign_text_normalize(entry->source, text);
    const int line_count = split_lines(text, lines);
    if (line_count == 0)
        return true;
    const font_spec spec = {.face = FONT_BOLD, .size = choose_font_size(lines, line_count)};
    SDL_Surface *glyphs[SIGN_MAX_LINES];
    int tops[SIGN_MAX_LINES], width = 0, height = BORDER;
    for (int line = 0; line < line_count; line++) {
        glyphs[line] = typefaces_rasterize(typefaces, spec, lines[line]);
        tops[line] = height;
        height += glyphs[line] ? glyphs[line]->h : spec.size;
        width = SDL_max(width, glyphs[line] ? glyphs[line]->w : 0);
    }
    width += 2 * BORDER;
    height += BORDER;
    uint8_t *coverage = calloc((size_t)width, (size_t)height);
    for (int line = 0; line < line_count; line++) {
        if (coverage && glyphs[line])
            copy_coverage(glyphs[line], coverage, width, tops[line]);
        SDL_FreeSurface(glyphs[line]);
    }
    if (!coverage)
        return false;
    entry->texture = upload_coverage(coverage, width, height);
    entry->width = (float)width / (float)spec.size;
    entry->height = (float)height / (float)spec.size;
    free(coverage);
    return true;
}

// Returns an unused element of `textures->entries`, which must have capacity for it.
static sign_texture *allocate_entry(sign_textures *textures) {
    if (textures->entries.count < MAX_SIGN_TEXTURES)
        return &textures->entries.items[textures->entries.count++];
    sign_texture *oldest = textures->entries.items;
    for (size_t index = 1; index < textures->entries.count; index++)
        if (textures->entries.items[index].last_frame < oldest->last_frame)
            oldest = &textures->entries.items[index];
    free_entry(oldest);
    return oldest;
}

bool sign_textures_add(sign_textures *textures, karst_bytes source, karst_error *error) {
    if (!textures->typefaces && !typefaces_open(&textures->typefaces, error))
        return false;
    void *copy = malloc(source.size);
    if (!copy)
        return failure_of_memory(error);
    sign_texture entry = {.source = {memcpy(copy, source.data, source.size), source.size},
                          .last_frame = textures->frame};
    if (!array_reserve(&textures->entries, MAX_SIGN_TEXTURES) ||
        !rasterize_entry(&entry, textures->typefaces)) {
        free(copy);
        return failure_of_memory(error);
    }
    *allocate_entry(textures) = entry;
    qsort(textures->entries.items, textures->entries.count, sizeof entry, compare_entries);
    return true;
}
