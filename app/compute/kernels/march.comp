// Marching cubes. Each work group runs all three stages on one chunk, in shared memory:
//   classify  each row of samples becomes a bit mask of the solid samples
//   scan      a prefix sum over the rows numbers the crossed edges and cubes
//   emit      threads index edges and cubes by number, so that none idles on an empty row
#define FIELD_ACCESS readonly
#include "fields.glsl"

layout(local_size_x = 512) in;

// Same layouts as in march.h.
struct march_params {
    int field, low, high, pad_indices;
    int first_vertex, max_vertices, first_index, max_indices;
};

const int CLUSTERS = 8;

struct march_counts {
    uint vertex_count, index_count;
    uint triangles[2 * CLUSTERS];
    uint extents[4 * CLUSTERS];
};

layout(std430, binding = 1) restrict readonly buffer params_block { march_params all_params[]; };
layout(std430, binding = 2) restrict writeonly buffer counts_block { march_counts all_counts[]; };
layout(std430, binding = 3) restrict readonly buffer case_block { uvec4 cases[]; };
layout(rgba32ui, binding = 0) restrict writeonly uniform uimageBuffer vertices;
layout(r32ui, binding = 1) restrict writeonly uniform uimageBuffer indices;

const int THREADS = int(gl_WorkGroupSize.x), ROWS = SAMPLES * SAMPLES;
const int CUBES = 3; // component of the cube count; 0 to 2 count edges by axis

shared uvec2 solid[ROWS]; // samples 0 to 31, and sample 32
shared ivec4 row_offsets[ROWS];
shared ivec4 layer_offsets[SAMPLES];
shared ivec4 totals;
shared uint triangles[2 * CLUSTERS], next_triangle[2 * CLUSTERS];
shared uint extents[4 * CLUSTERS];

march_params params;
int row_count; // row 0 is in layer `params.low`

ivec3 get_row_cell(int row, int x) { return ivec3(x, params.low + row / SAMPLES, row % SAMPLES); }
field_place get_word_index(ivec3 cell) { return params.field + field_index(cell.x, cell.y, cell.z); }
ivec3 get_corner_offset(int corner) { return ivec3(corner) >> ivec3(0, 1, 2) & 1; }

// ---- Classify ----

uvec2 classify_row(int row) {
    field_place word_index = get_word_index(get_row_cell(row, 0));
    uint bits = 0u;
    for (int x = 0; x < CHUNK; x++)
        bits |= uint(sample_at(word_index + x)) >> 31 << x;
    return uvec2(bits, uint(sample_at(word_index + CHUNK)) >> 31);
}

uint shift_east(uvec2 samples) { return samples.x >> 1 | samples.y << 31; }

// The last row on each axis is its own neighbour, so no edge beyond it is crossed.
int get_row_above(int row) { return row + SAMPLES < row_count ? row + SAMPLES : row; }
int get_row_south(int row) { return row % SAMPLES < CHUNK ? row + 1 : row; }

// Returns the mask of crossed edges along axis `kind`, or of crossed cubes if `kind` is CUBES,
// whose minimum corners are in `row`.
uvec2 get_crossed_mask(int row, int kind) {
    uvec2 own = solid[row];
    if (kind == 0)
        return uvec2(own.x ^ shift_east(own), 0);
    if (kind != CUBES)
        return own ^ solid[kind == 1 ? get_row_above(row) : get_row_south(row)];
    if (get_row_above(row) == row || get_row_south(row) == row)
        return uvec2(0);
    uvec2 south = solid[row + 1], above = solid[row + SAMPLES], across = solid[row + SAMPLES + 1];
    uvec2 some = own | south | above | across, every = own & south & above & across;
    return uvec2((some.x | shift_east(some)) & ~(every.x & shift_east(every)), 0);
}

// ---- Scan ----

int count_bits(uvec2 bits) { return bitCount(bits.x) + int(bits.y); }

void scan_layer(int layer) {
    ivec4 sum = ivec4(0);
    for (int row = layer * SAMPLES; row < (layer + 1) * SAMPLES; row++) {
        ivec4 counts = row_offsets[row];
        row_offsets[row] = sum;
        sum += counts;
    }
    layer_offsets[layer] = sum;
}

void scan_layers() {
    ivec4 sum = ivec4(0);
    for (int layer = 0; layer < row_count / SAMPLES; layer++) {
        ivec4 counts = layer_offsets[layer];
        layer_offsets[layer] = sum;
        sum += counts;
    }
    totals = sum;
}

// Vertices are numbered as on the CPU: by axis, then by row, then by x.
ivec4 get_axis_offsets() { return ivec4(0, totals.x, totals.x + totals.y, 0); }

// Returns the row and the x coordinate of edge or cube `number`.
ivec2 locate_element(int number, int kind) {
    int row = 0;
    for (int stride = 1024; stride > 0; stride >>= 1)
        if (row + stride < row_count && row_offsets[row + stride][kind] <= number)
            row += stride;
    uint bits = get_crossed_mask(row, kind).x;
    int before = number - row_offsets[row][kind], x = 0;
    if (before == bitCount(bits))
        return ivec2(row, CHUNK);
    for (int stride = CHUNK / 2; stride > 0; stride >>= 1)
        if (bitCount(bits << (CHUNK - x - stride)) <= before)
            x += stride;
    return ivec2(row, x);
}

int get_vertex_index(int row, int x, int axis) {
    uint bits = get_crossed_mask(row, axis).x;
    return row_offsets[row][axis] + bitCount(x == CHUNK ? bits : bits & ~(~0u << x));
}

// ---- Emit ----

int get_axis_stride(int axis) { return axis == 0 ? 1 : axis == 1 ? FIELD_LAYER : FIELD_ROW; }

int is_covered(ivec3 cell) {
    int bit = cell.x + 1;
    return -(sample_at(get_word_index(ivec3(FIELD_COVER + bit / 32, cell.yz))) >> bit % 32 & 1);
}

// `lower` is the lower end of the edge, and `position` the vertex's coordinate on `axis`.
int measure_coverage(field_place lower, int axis, int position, int material) {
    coverage_sums sums = coverage_sums(0, 0);
    int across = get_axis_stride((axis + 1) % 3), up = get_axis_stride((axis + 2) % 3);
    for (int slice = -1; slice <= 2; slice++) {
        int weight = get_slice_weight(slice, position);
        for (int cell = 0; cell < 9; cell++) {
            int word = sample_at(lower + slice * get_axis_stride(axis) + (cell % 3 - 1) * across +
                                 (cell / 3 - 1) * up);
            sums = add_coverage(sums, weight, density_of(word), is_equal(material_of(word), material));
        }
    }
    return get_coverage(sums);
}

void emit_vertex(int number) {
    int axis = int(number >= get_axis_offsets().y) + int(number >= get_axis_offsets().z);
    ivec2 found = locate_element(number, axis);
    ivec3 lower = get_row_cell(found.x, found.y), upper = lower + get_corner_offset(1 << axis);
    edge_ends ends;
    for (int end = 0; end < 2; end++) {
        field_place word_index = get_word_index(end == 0 ? lower : upper);
        ends.density[end] = density_of(sample_at(word_index));
        for (int part = 0; part < 3; part++)
            ends.slope[end][part] = density_of(sample_at(word_index + get_axis_stride(part))) -
                                    density_of(sample_at(word_index - get_axis_stride(part)));
    }
    ivec3 inside = ends.density[0] < 0 ? lower : upper, outside = lower + upper - inside;
    int inner = sample_at(get_word_index(inside));
    int light = edge_light(light_of(sample_at(get_word_index(outside))), is_covered(outside),
                           light_of(inner), is_covered(inside));
    vertex_words vertex =
        edge_vertex(int[3](lower.x, lower.y, lower.z), axis, ends, material_of(inner), light);
    int position = vertex.words[axis / 2] >> 16 * (axis & 1) & 0xFFFF;
    vertex.words[2] |= measure_coverage(get_word_index(lower), axis, position, material_of(inner)) << 24;
    imageStore(vertices, params.first_vertex + number,
               uvec4(vertex.words[0], vertex.words[1], vertex.words[2], vertex.words[3]));
}

struct cube {
    int row, x, cluster;
    uvec4 edges; // its entry in the case table
    int triangle_count;
    uint mixed; // bit n is set if triangle n has more than one material
    bool daylit;
};

int get_byte(uvec4 bytes, int index) { return int(bytes[index / 4] >> 8 * (index % 4) & 255u); }

cube read_cube(int number) {
    ivec2 found = locate_element(number, CUBES);
    ivec3 low = get_row_cell(found.x, found.y), octant = low / (CHUNK / 2);
    uvec4 materials = uvec4(0);
    int corners = 0, lights = 0;
    for (int corner = 0; corner < 8; corner++) {
        int word = sample_at(get_word_index(low + get_corner_offset(corner)));
        corners |= int(word < 0) << corner;
        materials[corner / 4] |= uint(material_of(word)) << 8 * (corner % 4);
        lights |= word;
    }
    cube next = cube(found.x, found.y, octant.x | octant.y << 1 | octant.z << 2, cases[corners],
                     get_byte(cases[corners], 15) / 3, 0u, (lights & 15) != 0);
    int first_material = 0;
    for (int index = 0; index < 3 * next.triangle_count; index++) {
        int edge = get_byte(next.edges, index), corner = edge >> 2;
        int material =
            get_byte(materials, (corners >> corner & 1) != 0 ? corner : corner | 1 << (edge & 3));
        first_material = index % 3 == 0 ? material : first_material;
        next.mixed |= uint(material != first_material) << index / 3;
    }
    return next;
}

// Atomic operations serialize threads, so one that would change nothing is skipped.
void extend_bounds(int index, uint bits) {
    if ((extents[index] & bits) != bits)
        atomicOr(extents[index], bits);
}

void count_triangles(cube next) {
    ivec3 low = get_row_cell(next.row, next.x);
    atomicAdd(triangles[next.cluster], uint(next.triangle_count - bitCount(next.mixed)));
    if (next.mixed != 0u)
        atomicAdd(triangles[CLUSTERS + next.cluster], uint(bitCount(next.mixed)));
    for (int axis = 0; axis < 3; axis++)
        extend_bounds(4 * next.cluster + axis, 1u << low[axis]);
    extend_bounds(4 * next.cluster + 3, uint(next.daylit));
}

void emit_triangles(cube next) {
    uint mixed_count = uint(bitCount(next.mixed));
    uint plain = atomicAdd(next_triangle[next.cluster], uint(next.triangle_count) - mixed_count);
    uint mixed = 0u;
    if (mixed_count != 0u)
        mixed = atomicAdd(next_triangle[CLUSTERS + next.cluster], mixed_count);
    for (int triangle = 0; triangle < next.triangle_count; triangle++) {
        bool is_mixed = (next.mixed >> triangle & 1u) != 0u;
        int first = params.first_index + 3 * int(is_mixed ? mixed : plain);
        mixed += uint(is_mixed);
        plain += uint(!is_mixed);
        for (int corner = 0; corner < 3; corner++) {
            int edge = get_byte(next.edges, 3 * triangle + corner);
            ivec3 offset = get_corner_offset(edge >> 2);
            imageStore(indices, first + corner,
                       uvec4(get_vertex_index(next.row + offset.y * SAMPLES + offset.z,
                                       next.x + offset.x, edge & 3)));
        }
    }
}

void main() {
    int thread = int(gl_LocalInvocationIndex), chunk = int(gl_WorkGroupID.y);
    params = all_params[chunk];
    row_count = (params.high - params.low + 1) * SAMPLES;
    if (thread < 2 * CLUSTERS)
        triangles[thread] = 0u;
    if (thread < 4 * CLUSTERS)
        extents[thread] = 0u;
    for (int row = thread; row < row_count; row += THREADS)
        solid[row] = classify_row(row);
    sync_work_group();

    for (int row = thread; row < row_count; row += THREADS)
        row_offsets[row] = ivec4(count_bits(get_crossed_mask(row, 0)), count_bits(get_crossed_mask(row, 1)),
                            count_bits(get_crossed_mask(row, 2)), count_bits(get_crossed_mask(row, CUBES)));
    sync_work_group();
    if (thread < row_count / SAMPLES)
        scan_layer(thread);
    sync_work_group();
    if (thread == 0)
        scan_layers();
    sync_work_group();
    for (int row = thread; row < row_count; row += THREADS)
        row_offsets[row] += layer_offsets[row / SAMPLES] + get_axis_offsets();
    sync_work_group();

    // Triangles are sorted in draw order: single-material ones first, then by cluster.
    for (int number = thread; number < totals[CUBES]; number += THREADS)
        count_triangles(read_cube(number));
    sync_work_group();
    uint before = 0u, all_triangles = 0u;
    for (int group = 0; group < 2 * CLUSTERS; group++) {
        before += group < thread ? triangles[group] : 0u;
        all_triangles += triangles[group];
    }
    int vertex_count = totals.x + totals.y + totals.z, index_count = 3 * int(all_triangles);
    if (thread < 2 * CLUSTERS) {
        next_triangle[thread] = before;
        all_counts[chunk].triangles[thread] = triangles[thread];
    }
    if (thread < 4 * CLUSTERS)
        all_counts[chunk].extents[thread] = extents[thread];
    if (thread == 0) {
        all_counts[chunk].vertex_count = uint(vertex_count);
        all_counts[chunk].index_count = uint(index_count);
    }
    sync_work_group();

    // A mesh that exceeds its ranges writes nothing; its counts give the capacity that it needs.
    if (vertex_count > params.max_vertices || index_count > params.max_indices)
        return;
    for (int number = thread; number < vertex_count; number += THREADS)
        emit_vertex(number);
    for (int number = thread; number < totals[CUBES]; number += THREADS)
        emit_triangles(read_cube(number));
    if (params.pad_indices != 0)
        for (int index = index_count + thread; index < params.max_indices; index += THREADS)
            imageStore(indices, params.first_index + index, uvec4(0));
}
