#include "render/typefaces.h"

#include "common/failure.h"

#include <SDL_ttf.h>
#include <fontconfig/fontconfig.h>

static const char *const face_names[FONT_COUNT] = {"DejaVu Sans", "DejaVu Sans:bold",
                                                   "DejaVu Sans Mono"};

struct typefaces {
    FcConfig *installed;
    TTF_Font *faces[FONT_COUNT];
};

// Opens the installed font that best matches `face` and, if not nullptr, covers `characters`.
static TTF_Font *open_matching_font(const typefaces *typefaces, font_face face,
                                    const FcCharSet *characters) {
    FcPattern *pattern = FcNameParse((const FcChar8 *)face_names[face]);
    if (characters)
        FcPatternAddCharSet(pattern, FC_CHARSET, characters);
    FcConfigSubstitute(typefaces->installed, pattern, FcMatchPattern);
    FcDefaultSubstitute(pattern);
    FcResult result;
    FcPattern *match = FcFontMatch(typefaces->installed, pattern, &result);
    FcChar8 *path;
    TTF_Font *font = match && FcPatternGetString(match, FC_FILE, 0, &path) == FcResultMatch
                         ? TTF_OpenFont((const char *)path, 12)
                         : nullptr;
    FcPatternDestroy(match);
    FcPatternDestroy(pattern);
    return font;
}

bool typefaces_open(typefaces **opened, karst_error *error) {
    *opened = nullptr;
    typefaces *typefaces = calloc(1, sizeof *typefaces);
    if (!typefaces || TTF_Init() != 0) {
        free(typefaces);
        return failure(error, KARST_ERROR_MEMORY, "no memory for fonts");
    }
    typefaces->installed = FcInitLoadConfigAndFonts();
    for (font_face face = 0; face < FONT_COUNT; face++)
        if (!(typefaces->faces[face] = open_matching_font(typefaces, face, nullptr))) {
            typefaces_close(typefaces);
            return failure(error, KARST_ERROR_FILE, "no font is installed: expected %s",
                           face_names[FONT_REGULAR]);
        }
    *opened = typefaces;
    return true;
}

void typefaces_close(typefaces *typefaces) {
    if (!typefaces)
        return;
    for (font_face face = 0; face < FONT_COUNT; face++)
        TTF_CloseFont(typefaces->faces[face]);
    FcConfigDestroy(typefaces->installed);
    TTF_Quit();
    free(typefaces);
}

// Returns nullptr if `face` has a glyph for every character of `text`.
static TTF_Font *open_fallback_font(const typefaces *typefaces, font_face face, const char *text) {
    FcCharSet *characters = FcCharSetCreate();
    bool has_missing_glyph = false;
    FcChar32 character;
    const char *end = text + strlen(text);
    for (int size;
         *text && (size = FcUtf8ToUcs4((const FcChar8 *)text, &character, (int)(end - text))) > 0;
         text += size) {
        FcCharSetAddChar(characters, character);
        has_missing_glyph |=
            character >= ' ' && !TTF_GlyphIsProvided32(typefaces->faces[face], character);
    }
    TTF_Font *font = has_missing_glyph ? open_matching_font(typefaces, face, characters) : nullptr;
    FcCharSetDestroy(characters);
    return font;
}

SDL_Surface *typefaces_rasterize(const typefaces *typefaces, font_spec spec, const char *text) {
    TTF_Font *fallback = open_fallback_font(typefaces, spec.face, text);
    TTF_Font *font = fallback ? fallback : typefaces->faces[spec.face];
    TTF_SetFontSize(font, spec.size);
    TTF_SetFontHinting(font, TTF_HINTING_LIGHT_SUBPIXEL);
    SDL_Color white = {255, 255, 255, 255};
    SDL_Surface *surface =
        spec.wrap_width ? TTF_RenderUTF8_Blended_Wrapped(font, text, white, (Uint32)spec.wrap_width)
                        : TTF_RenderUTF8_Blended(font, text, white);
    TTF_CloseFont(fallback);
    return surface;
}
