// The sheet is a surface net of the ground: a quad for each edge between a buried and an open cell,
// and a vertex for each cell corner. A vertex is displaced along the normal by a thickness that
// depends only on the cells around its corner, so adjacent quads and chunks share it.
#include "mesh/streams.h"

#include "base/vector.h"
#include "grid/model_builder.h"

typedef struct sheet_vertex {
    int3 position; // in MODEL_UNITs
    bool is_above_ground;
} sheet_vertex;

// Holds the most recent vertex for each corner's coordinates modulo 4.
enum { CACHE_SIZE = 64 };

typedef struct sheet_builder {
    model_stream *stream;
    const water_masks *water;
    water_reader reader;
    struct {
        int3 corner;
        bool is_valid;
        sheet_vertex vertex;
    } cache[CACHE_SIZE];
} sheet_builder;

// Bits 0, 1 and 2 of `index` are the x, y and z of one of the eight cells around a corner.
static int3 get_corner_offset(int index) { return (int3){index & 1, index >> 1 & 1, index >> 2}; }

// Returns the mean of the ground's crossings among the eight `densities`, from their corner.
static karst_point average_crossings(const int densities[8]) {
    karst_point sum = {};
    int count = 0;
    for (int low = 0; low < 8; low++)
        for (int step = 1; step < 8; step *= 2) {
            if (low & step || (densities[low] < 0) == (densities[low | step] < 0))
                continue;
            const double along = (double)densities[low] / (densities[low] - densities[low | step]);
            sum = point_add(sum,
                            point_add(cell_to_point(get_corner_offset(low)),
                                      point_scale(cell_to_point(get_corner_offset(step)), along)));
            count++;
        }
    return point_subtract(point_scale(sum, 1.0 / count), (karst_point){0.5, 0.5, 0.5});
}

static karst_point compute_normal(const int densities[8]) {
    karst_point gradient = {};
    for (int index = 0; index < 8; index++)
        gradient =
            point_add(gradient, point_scale((karst_point){(index & 1) - 0.5, (index >> 1 & 1) - 0.5,
                                                          (index >> 2) - 0.5},
                                            densities[index]));
    const double length = point_length(gradient);
    return length > 0 ? point_scale(gradient, 1 / length) : (karst_point){0, 1, 0};
}

// Returns the height above which the stream in `cell` does not climb its banks, in WATER_UNITs.
static int get_stream_top(water_reader *reader, int3 cell) {
    const water_bed bed = water_read_bed(reader, cell, water_read_cell(reader, cell));
    if (bed.kind == BED_NONE || water_read_value(reader, get_adjacent_cell(cell, KARST_FACE_TOP)))
        return (cell.y + 1) * WATER_UNIT + STREAM_DEPTH;
    return bed.height + 2 * STREAM_DEPTH;
}

// A stream continues for a cell under the surface of standing water. Returns INT32_MIN for none.
static int get_standing_top(water_reader *reader, int3 cell) {
    const int value = water_read_value(reader, cell);
    if (value < KARST_WATER_SOURCE)
        return INT32_MIN;
    return cell.y * WATER_UNIT - 1 +
           (water_is_pond(value) ? pond_get_drawn_height(value) : WATER_SOURCE_HEIGHT);
}

// Returns the thickness on a gentle slope, at `offset` from `corner`. It is a smooth function of
// the distances to the wet columns, which rounds off the steps of a diagonal stream.
static double compute_smooth_thickness(water_reader *reader, int3 corner, karst_point offset) {
    enum { RADIUS = 2 };
    double coverage = 0; // 2.1 at the centre of a straight stream, and 1.1 one cell from it
    for (int dz = -RADIUS; dz < RADIUS; dz++)
        for (int dx = -RADIUS; dx < RADIUS; dx++) {
            const double x = dx + 0.5 - offset.x, z = dz + 0.5 - offset.z;
            const double weight = 1 - (x * x + z * z) / (RADIUS * RADIUS);
            bool is_wet = false;
            for (int dy = -RADIUS; dy < RADIUS && weight > 0 && !is_wet; dy++)
                is_wet = water_read_value(reader, int3_add(corner, (int3){dx, dy, dz}));
            coverage += is_wet ? weight * weight : 0;
        }
    return fmin((coverage - 1.05) * 0.32, (double)STREAM_DEPTH / WATER_UNIT);
}

static sheet_vertex compute_vertex(sheet_builder *builder, int3 corner) {
    // On a cliff, in cells, by the quarters of the open columns that are wet.
    static const double cliff_thicknesses[] = {-0.4, 0.2, 0.45, 0.5, 0.5};
    constexpr double MAX_EDGE_THICKNESS = -0.06;
    int densities[8], top = INT32_MIN;
    unsigned open_columns = 0, wet_columns = 0;
    for (int index = 0; index < 8; index++) {
        const int3 cell =
            int3_add(int3_subtract(corner, (int3){1, 1, 1}), get_corner_offset(index));
        densities[index] = water_read_density(&builder->reader, cell);
        open_columns |= (unsigned)(densities[index] > 0) << (index & 5);
        if (padded_mask_test(&builder->water->streams, cell)) {
            wet_columns |= 1U << (index & 5);
            top = max_int(top, get_stream_top(&builder->reader, cell));
        } else if (densities[index] > 0) {
            top = max_int(top, get_standing_top(&builder->reader, cell));
        }
    }
    const karst_point ground = average_crossings(densities), normal = compute_normal(densities);
    double thickness =
        cliff_thicknesses[4 * __builtin_popcount(wet_columns) / __builtin_popcount(open_columns)];
    const double flatness = fmin((normal.y - 0.3) * 3, 1);
    if (flatness > 0)
        thickness +=
            (compute_smooth_thickness(&builder->reader, corner, ground) - thickness) * flatness;
    const double headroom = top > INT32_MIN
                                ? (double)(top - corner.y * WATER_UNIT) / WATER_UNIT - ground.y
                                : MAX_EDGE_THICKNESS;
    thickness = fmax(fmin(thickness, headroom), cliff_thicknesses[0]);
    const karst_point offset = point_add(ground, point_scale(normal, thickness));
    return (sheet_vertex){
        int3_add(int3_scale(corner, MODEL_UNIT), point_to_cell(point_scale(offset, MODEL_UNIT))),
        thickness > 0};
}

static sheet_vertex get_vertex(sheet_builder *builder, int3 corner) {
    auto entry = &builder->cache[(corner.x & 3) | (corner.y & 3) << 2 | (corner.z & 3) << 4];
    if (!entry->is_valid || !int3_equal(entry->corner, corner))
        *entry = (typeof(*entry)){corner, true, compute_vertex(builder, corner)};
    return entry->vertex;
}

// Appends the quad for the side `face` of the buried `cell`, unless it is all below the ground.
static void add_quad(sheet_builder *builder, int3 cell, karst_face face) {
    const int3 front = get_adjacent_cell(cell, face);
    if (padded_mask_test(&builder->stream->input->solid, front))
        return;
    int3 positions[4];
    bool is_visible = false;
    for (int index = 0; index < 4; index++) {
        const sheet_vertex vertex =
            get_vertex(builder, int3_add(cell, get_corner_offset(get_face_corner(face, index))));
        positions[index] = vertex.position;
        is_visible |= vertex.is_above_ground;
    }
    const karst_point area = point_cross(cell_to_point(int3_subtract(positions[2], positions[0])),
                                         cell_to_point(int3_subtract(positions[3], positions[1])));
    if (!is_visible || point_length(area) == 0)
        return;
    const model_quad quad = model_make_box_quad(MODEL_FULL_BOX, face, (model_face_style){});
    karst_model_vertex *vertices = water_add_quad(builder->stream, cell, &quad, front, true);
    for (int index = 0; vertices && index < 4; index++) {
        vertices[index].x = (int16_t)positions[index].x;
        vertices[index].y = (int16_t)positions[index].y;
        vertices[index].z = (int16_t)positions[index].z;
    }
}

// A chunk owns the edges that lead from its cells in the positive directions.
static void add_row(sheet_builder *builder, int y, int z) {
    const int row = get_padded_row(y, z);
    uint64_t near_stream = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dz = -1; dz <= 1; dz++)
            near_stream |= builder->water->streams.rows[row + dy * SLICE_STRIDE + dz];
    near_stream |= near_stream << 1 | near_stream >> 1;
    const uint64_t *buried = &builder->stream->input->inside_ground.rows[row];
    const uint64_t next[] = {buried[0] >> 1, buried[SLICE_STRIDE], buried[1]};
    for (int axis = 0; axis < 3; axis++)
        FOR_BITS (x, (uint32_t)((near_stream & (buried[0] ^ next[axis])) >> 1)) {
            const karst_face positive = (karst_face)(2 * axis + 1);
            if (buried[0] >> (x + 1) & 1)
                add_quad(builder, (int3){x, y, z}, positive);
            else
                add_quad(builder, get_adjacent_cell((int3){x, y, z}, positive), positive ^ 1);
        }
}

void streams_build(model_stream *stream, const water_masks *water) {
    if (!water->stream_slices)
        return;
    sheet_builder builder = {stream, water, .reader = water_make_reader(stream->input)};
    const uint64_t slices = water->stream_slices;
    FOR_BITS (y, (uint32_t)(slices | slices >> 1 | slices >> 2))
        for (int z = 0; z < CHUNK_SIZE; z++)
            add_row(&builder, y, z);
}
