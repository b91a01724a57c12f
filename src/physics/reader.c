#include "physics/reader.h"

#include "base/bits.h"
#include "base/vector.h"
#include "grid/liquid.h"
#include "grid/water_reader.h"
#include "mesh/ground_rule.h"

cell_reader reader_create(const cell_source *source, karst_point position) {
    return (cell_reader){
        .source = source, .origin = point_to_cell(position), .air = cells_make_air()};
}

void reader_release_chunks(cell_reader *reader) {
    for (int slot = 0; slot < READER_SLOTS; slot++)
        reader->cache[slot].cells = nullptr;
    reader->fetch_count = 0;
    reader->source->release_chunks(reader->source->context);
    const karst_progress *progress = &reader->source->progress;
    if (reader->release_count < RELEASES_BEFORE_REPORTING)
        reader->release_count++;
    else if (progress->report && !reader->missing)
        reader->missing = !progress->report(progress->context, reader->fraction);
}

vector reader_to_local(const cell_reader *reader, karst_point point) {
    return vector_from_point(point_subtract(point, cell_to_point(reader->origin)));
}

karst_point reader_to_global(const cell_reader *reader, vector local) {
    return point_add(vector_to_point(local), cell_to_point(reader->origin));
}

const chunk_cells *reader_fetch_chunk(cell_reader *reader, int3 chunk, int slot) {
    const chunk_cells *cells = reader->source->get_chunk(reader->source->context, chunk);
    reader->cache[slot].chunk = chunk;
    reader->cache[slot].cells = cells;
    reader->fetch_count++;
    reader->missing |= !cells;
    return cells ? cells : &reader->air;
}

static const chunk_cells *get_water_chunk(void *context, int3 chunk) {
    cell_reader *reader = context;
    return reader_get_chunk(reader, int3_subtract(get_chunk_origin(chunk), reader->origin));
}

double reader_measure_water(cell_reader *reader, int3 cell) {
    if (!reader_get_water(reader, cell) && !block_may_be_liquid(reader_get_block(reader, cell)))
        return 0;
    water_reader water = {
        .source = {get_water_chunk, .context = reader, .blocks = reader->source->blocks}};
    return water_measure_surface(&water, int3_add(reader->origin, cell));
}

static unsigned get_connections(cell_reader *reader, int3 cell, const block_model *model) {
    unsigned connections = 0;
    FOR_BITS (face, model->arm_faces) {
        const int3 neighbour = int3_add(cell, get_face_normal((karst_face)face));
        if (model_connects_to(model, (karst_face)face, reader_get_kind(reader, neighbour)->model))
            connections |= 1U << face;
    }
    return connections;
}

static double get_ground_offset(cell_reader *reader, int3 cell) {
    int3 below = {cell.x, cell.y - 1, cell.z};
    return compute_ground_offset(reader_get_density(reader, cell),
                                 reader_get_density(reader, below),
                                 reader_get_block(reader, below)) /
           (double)KARST_GROUND_UNIT;
}

static bool is_skirt(cell_reader *reader, int3 cell) {
    return reader_get_density(reader, cell) < 0 &&
           block_is_opaque(reader_get_block(reader, (int3){cell.x, cell.y + 1, cell.z}));
}

bool reader_get_shape(cell_reader *reader, int3 cell, cell_shape *shape) {
    shape->owner = cell;
    if (reader_get_block(reader, cell) == KARST_AIR) {
        if (!is_skirt(reader, cell))
            return false;
        shape->owner.y++;
    }
    shape->block = reader_get_block(reader, shape->owner);
    const block_model *model = block_table_get_variant(reader->source->blocks, shape->block)->model;
    shape->form = model_get_form(model, get_connections(reader, cell, model));
    shape->corner = vector_from_point(cell_to_point(cell));
    if (model->flags & MODEL_SNAPS_TO_GROUND)
        shape->corner.on[AXIS_Y] += get_ground_offset(reader, cell);
    return true;
}
