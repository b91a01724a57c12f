#include "edit/build_pieces.h"

#include "edit/transform.h"

#include <stdio.h>

// In the order of quarter turns.
static const char *const facings[] = {"north", "east", "south", "west"};

// A block, and the name that it shares with the other shapes of its material.
typedef struct block_family {
    block_table *blocks;
    const block_variant *member;
    char stem[NAME_SIZE];
} block_family;

static void remove_suffix(char *name, const char *suffix) {
    const size_t length = strlen(name), suffix_length = strlen(suffix);
    if (length > suffix_length && strcmp(name + length - suffix_length, suffix) == 0)
        name[length - suffix_length] = '\0';
}

// The shapes of "roof_tiles" are "roof_slab" and so on, so "_tiles" is optional in a stem.
static const block_def *find_relative(const block_family *family, const char *suffix) {
    char stem[NAME_SIZE], name[2 * NAME_SIZE];
    memcpy(stem, family->stem, sizeof stem);
    snprintf(name, sizeof name, "%s%s", stem, suffix);
    const block_def *def = content_find_block(family->blocks->content, name);
    if (def)
        return def;
    remove_suffix(stem, "_tiles");
    snprintf(name, sizeof name, "%s%s", stem, *suffix ? suffix : "_tiles");
    return content_find_block(family->blocks->content, name);
}

// Sets `block` to `def` with the member's tint and the given state, unless `def` is null. A null
// value is left at its default.
static bool intern_piece(const block_family *family, const block_def *def, const char *half,
                         const char *facing, const char *corner, karst_block *block,
                         karst_error *error) {
    if (!def)
        return true;
    block_state state = {.tinted = family->member->state.tinted,
                         .tint = family->member->state.tint};
    const char *const keys[] = {"half", "facing", "shape"}, *values[] = {half, facing, corner};
    for (size_t index = 0; index < COUNT_OF(keys); index++)
        if (values[index])
            state_set_value(def_get_shape(def), &state, keys[index], values[index]);
    return block_table_intern_state(family->blocks, def, state, block, error);
}

static bool find_roof_blocks(piece_blocks *pieces, block_family *family,
                             const karst_roof_desc *roof, karst_error *error) {
    static const char *const suffixes[] = {"_slope", "_stairs", "_slab", "_wall"};
    memcpy(family->stem, family->member->def->name, sizeof family->stem);
    for (size_t index = 0; index < COUNT_OF(suffixes); index++)
        remove_suffix(family->stem, suffixes[index]);
    const block_def *cube = find_relative(family, ""), *slab = find_relative(family, "_slab"),
                    *stairs = find_relative(family, "_stairs"),
                    *slope = find_relative(family, "_slope");
    if (roof->style == KARST_ROOF_CUBES)
        slope = slab = cube;
    else if (stairs &&
             (!slope || roof->style == KARST_ROOF_STAIRS || family->member->def == stairs))
        slope = stairs;
    karst_block *by_piece = pieces->by_piece;
    for (int turn = 0; turn < 4; turn++)
        if (!intern_piece(family, slope, nullptr, facings[turn], nullptr,
                          &by_piece[PIECE_SLOPE + turn], error) ||
            !intern_piece(family, slope, "top", facings[turn], nullptr,
                          &by_piece[PIECE_VERGE + turn], error) ||
            !intern_piece(family, slope, nullptr, facings[turn], "outer_left",
                          &by_piece[PIECE_HIP + turn], error) ||
            !intern_piece(family, slope, nullptr, facings[turn], "inner_left",
                          &by_piece[PIECE_VALLEY + turn], error))
            return false;
    return intern_piece(family, cube, nullptr, nullptr, nullptr, &by_piece[PIECE_ROOF_CUBE],
                        error) &&
           intern_piece(family, slab, "bottom", nullptr, nullptr, &by_piece[PIECE_BOTTOM_SLAB],
                        error) &&
           intern_piece(family, slab, "top", nullptr, nullptr, &by_piece[PIECE_TOP_SLAB], error);
}

bool pieces_find_blocks(piece_blocks *pieces, block_table *blocks, karst_block block,
                        const build_geometry *geometry, karst_error *error) {
    for (size_t piece = 0; piece < COUNT_OF(pieces->by_piece); piece++)
        pieces->by_piece[piece] = block;
    block_family family = {blocks, block_table_get_variant(blocks, block), ""};
    for (int turn = 1; geometry->shape == KARST_BUILD_WALLS && block != KARST_AIR && turn < 4;
         turn++)
        if (!transform_block(blocks, block, (grid_transform){.quarter_turns = turn},
                             &pieces->by_piece[PIECE_WHOLE + turn], error))
            return false;
    if (!geometry_is_roof(geometry))
        return true;
    const karst_roof_desc *roof = &geometry->roof.desc;
    if (block != KARST_AIR && !find_roof_blocks(pieces, &family, roof, error))
        return false;
    pieces->by_piece[PIECE_GABLE] = roof->gable ? roof->gable : pieces->by_piece[PIECE_ROOF_CUBE];
    return true;
}

build_piece pieces_merge_slopes(const block_table *blocks, build_piece piece, karst_block block,
                                karst_block old_block) {
    const block_variant *old = block_table_get_variant(blocks, old_block);
    const karst_shape_desc *shape = def_get_shape(old->def);
    if (shape != def_get_shape(block_table_get_variant(blocks, block)->def) ||
        strcmp(state_get_value(shape, old->state, "shape"), "straight") != 0 ||
        strcmp(state_get_value(shape, old->state, "half"), "bottom") != 0)
        return piece;
    const int turn = piece - PIECE_SLOPE,
              old_turn = state_get_rotation(shape, old->state).quarter_turns & 3;
    if ((turn ^ old_turn) % 2 == 0)
        return piece;
    return (build_piece)(PIECE_VALLEY + (turn == (old_turn + 1) % 4 ? turn : old_turn));
}
