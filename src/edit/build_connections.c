#include "edit/build_connections.h"

#include "base/result.h"
#include "edit/placement.h"

typedef struct connector {
    build *build;
    chunk_reader reader;
    planner planner;
    // The last evaluation of the rules, which most cells of a run repeat: a block, its neighbours
    // by face, and the result.
    karst_block last_input[1 + KARST_FACE_COUNT], last_result;
} connector;

static bool has_connection_rules(const build *build, karst_block block) {
    return def_get_shape(block_table_get_variant(build->blocks, block)->def)->connection_count > 0;
}

// Sets `block` to that of `cell` after the edit. Returns whether the shape writes it.
static bool get_new_block(const connector *connector, int3 cell, karst_block *block) {
    const int piece = build_find_piece(connector->build, cell);
    if (piece_has_block(piece) &&
        build_choose_block(connector->build, connector->reader, cell, (build_piece)piece, block))
        return true;
    *block = build_read_contents(connector->build, connector->reader, cell).block;
    return false;
}

static bool read_new_block(void *connector, int3 cell, karst_block *block, karst_error *) {
    get_new_block(connector, cell, block);
    return true;
}

static bool connect_cell(connector *connector, int3 cell, karst_block block) {
    karst_block input[1 + KARST_FACE_COUNT] = {block};
    for (karst_face face = 0; face < KARST_FACE_COUNT; face++)
        get_new_block(connector, int3_add(cell, get_face_normal(face)), &input[1 + face]);
    if (memcmp(input, connector->last_input, sizeof input) != 0) {
        memcpy(connector->last_input, input, sizeof input);
        connector->last_result = block;
        if (!planner_connect_block(&connector->planner, cell, &connector->last_result))
            return false;
    }
    return connector->last_result == block ||
           hash_table_put(&connector->build->planned, &cell, &connector->last_result) ||
           fail_memory(connector->planner.error);
}

static bool connect_with_neighbours(connector *connector, int3 cell) {
    const block_table *blocks = connector->build->blocks;
    karst_block block, beside;
    if (!get_new_block(connector, cell, &block) || !has_connection_rules(connector->build, block))
        return true;
    for (karst_face face = 0; face < KARST_FACE_COUNT; face++) {
        const int3 neighbour = int3_add(cell, get_face_normal(face));
        if (!get_new_block(connector, neighbour, &beside) &&
            defs_share_group(block_table_get_variant(blocks, block)->def,
                             block_table_get_variant(blocks, beside)->def) &&
            !connect_cell(connector, neighbour, beside))
            return false;
    }
    return connect_cell(connector, cell, block);
}

static bool needs_connections(const build *build) {
    if (build->geometry.shape == KARST_BUILD_BOX || geometry_is_roof(&build->geometry))
        return false;
    for (int entry = 0; entry < build->sampler.entry_count; entry++)
        if (has_connection_rules(build, build->pieces[entry].by_piece[PIECE_WHOLE]))
            return true;
    return false;
}

bool build_connect_blocks(build *build, chunk_reader reader, karst_error *error) {
    if (!needs_connections(build))
        return true;
    karst_block_plan empty_plan = {};
    connector connector = {
        build, reader, .planner = {build->blocks, read_new_block, &connector, &empty_plan, error}};
    FOR_ROWS (y, z, build->geometry.bounds) {
        if (reader.has_failed && *reader.has_failed)
            return false;
        const build_row row = geometry_get_row(&build->geometry, y, z);
        FOR_ROW_SPANS (span, row)
            for (int x = span->low; span->piece != PIECE_INTERIOR && x <= span->high; x++)
                if (!connect_with_neighbours(&connector, (int3){x, y, z}))
                    return false;
    }
    return true;
}
