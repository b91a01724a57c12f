#include "base/result.h"
#include "base/vector.h"
#include "physics/ground.h"
#include "physics/physics.h"

enum { DEFAULT_REACH = 100, FETCHES_BETWEEN_RELEASES = 8, MIN_SKIP_DISTANCE = 3 };

// The mesher lowers ground that is coplanar with a block by this much, so the block takes priority.
constexpr double FLUSH_MARGIN = 1.0 / 64;

typedef struct ray_cast {
    cell_reader reader;
    vector from, direction; // `direction` is a unit vector
    double reach;
    karst_ray_filter filter;
    karst_hit on_block, on_ground; // the nearest of each so far
} ray_cast;

// A DDA traversal of unit cubes: cells, or density cubes if `offset` is 0.5.
typedef struct grid_traversal {
    double offset;
    vector corner;
    vector exits;        // the distance at which the ray leaves this cube, by each axis
    double enter, leave; // the ray's interval inside the cube
} grid_traversal;

static double get_distance_to_plane(const ray_cast *cast, int axis, double plane) {
    return (plane - cast->from.on[axis]) / cast->direction.on[axis];
}

static void update_exit_distance(grid_traversal *traversal, const ray_cast *cast, int axis) {
    double component = cast->direction.on[axis];
    double plane = traversal->corner.on[axis] + traversal->offset + (component > 0);
    traversal->exits.on[axis] =
        component == 0 ? INFINITY : get_distance_to_plane(cast, axis, plane);
}

static int get_exit_axis(const grid_traversal *traversal) {
    int axis = traversal->exits.on[AXIS_X] < traversal->exits.on[AXIS_Y] ? AXIS_X : AXIS_Y;
    return traversal->exits.on[AXIS_Z] < traversal->exits.on[axis] ? AXIS_Z : axis;
}

static grid_traversal begin_traversal(const ray_cast *cast, double offset, double distance) {
    grid_traversal traversal = {.offset = offset, .enter = distance};
    vector at = vector_add_scaled(cast->from, cast->direction, distance);
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        traversal.corner.on[axis] = floor(at.on[axis] - offset);
        update_exit_distance(&traversal, cast, axis);
    }
    traversal.leave = traversal.exits.on[get_exit_axis(&traversal)];
    return traversal;
}

static void step_traversal(grid_traversal *traversal, const ray_cast *cast) {
    int axis = get_exit_axis(traversal);
    traversal->corner.on[axis] += copysign(1, cast->direction.on[axis]);
    update_exit_distance(traversal, cast, axis);
    traversal->enter = traversal->leave;
    traversal->leave = traversal->exits.on[get_exit_axis(traversal)];
}

static karst_face get_dominant_face(vector direction) {
    int longest = AXIS_Y;
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        if (fabs(direction.on[axis]) > fabs(direction.on[longest]))
            longest = axis;
    return (karst_face)(2 * longest + (direction.on[longest] > 0));
}

// If the ray starts inside `box`, `distance` is 0.
static bool intersect_ray_with_box(const ray_cast *cast, bounds box, double *distance,
                                   karst_face *face) {
    double enter = -INFINITY, leave = INFINITY;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        double component = cast->direction.on[axis], low = box.low.on[axis],
               high = box.high.on[axis];
        if (component == 0) {
            if (cast->from.on[axis] < low || cast->from.on[axis] >= high)
                return false;
            continue;
        }
        double entry = get_distance_to_plane(cast, axis, component > 0 ? low : high);
        if (entry > enter) {
            enter = entry;
            *face = (karst_face)(2 * axis + (component < 0));
        }
        leave = fmin(leave, get_distance_to_plane(cast, axis, component > 0 ? high : low));
    }
    *distance = enter > 0 ? enter : 0;
    return enter <= leave && leave > 0;
}

static karst_hit make_block_hit(ray_cast *cast, int3 cell, const cell_shape *shape, bounds box,
                                double distance, karst_face face) {
    cell_reader *reader = &cast->reader;
    vector at = vector_add_scaled(cast->from, cast->direction, distance);
    if (distance > 0)
        at.on[face / 2] = (face % 2 ? box.high : box.low).on[face / 2];
    int3 adjacent = int3_add(cell, get_face_normal(face));
    if (face / 2 != AXIS_Y && reader_get_density(reader, adjacent) < 0)
        adjacent.y = shape->owner.y; // beside a skirt, the free cell is at the block's own y
    bounds outline = model_box_to_bounds(shape->form->bounds, shape->corner);
    vector to_owner = vector_from_point(cell_to_point(int3_subtract(shape->owner, cell)));
    return (karst_hit){
        .kind = KARST_HIT_BLOCK,
        .at = reader_to_global(reader, at),
        .normal = cell_to_point(get_face_normal(face)),
        .distance = distance,
        .cell = int3_add(reader->origin, shape->owner),
        .place = int3_add(reader->origin, adjacent),
        .block = shape->block,
        .bounds_low = reader_to_global(reader, vector_add_scaled(outline.low, to_owner, 1)),
        .bounds_high = reader_to_global(reader, vector_add_scaled(outline.high, to_owner, 1)),
    };
}

static void intersect_shape(ray_cast *cast, int3 cell, cell_shape shape) {
    for (int index = 0; index < shape.form->selection.count; index++) {
        const bounds box = model_box_to_bounds(shape.form->selection.boxes[index], shape.corner);
        double distance;
        karst_face face = KARST_FACE_TOP;
        if (intersect_ray_with_box(cast, box, &distance, &face) && distance <= cast->reach &&
            distance < cast->on_block.distance)
            cast->on_block = make_block_hit(cast, cell, &shape, box, distance, face);
    }
}

static void intersect_cell(ray_cast *cast, int3 cell) {
    cell_shape shape;
    if (reader_get_shape(&cast->reader, cell, &shape) &&
        (cast->filter != KARST_RAY_SOLID || shape.form->collision.count))
        intersect_shape(cast, cell, shape);
}

static void intersect_water(ray_cast *cast, int3 cell) {
    cell_reader *reader = &cast->reader;
    model_box box = MODEL_FULL_BOX;
    box.high[AXIS_Y] = (int16_t)(MODEL_UNIT * reader_measure_water(reader, cell));
    if (!box.high[AXIS_Y])
        return;
    intersect_shape(cast, cell,
                    (cell_shape){.owner = cell,
                                 .block = reader_get_water(reader, cell)
                                              ? reader->source->blocks->water
                                              : reader_get_block(reader, cell),
                                 .form = &(model_form){.selection = {&box, 1}, .bounds = box},
                                 .corner = vector_from_point(cell_to_point(cell))});
}

// A plant or torch that is lowered onto the ground extends into the cell below its own.
static void intersect_blocks(ray_cast *cast, int3 cell) {
    intersect_cell(cast, cell);
    if (cast->filter == KARST_RAY_ALL)
        intersect_water(cast, cell);
    int3 above = {cell.x, cell.y + 1, cell.z};
    if (reader_get_density(&cast->reader, cell) < 0 &&
        reader_get_kind(&cast->reader, above)->model->flags & MODEL_SNAPS_TO_GROUND)
        intersect_cell(cast, above);
}

static int3 find_first_empty_cell(cell_reader *reader, vector at, vector normal) {
    int3 cell = vector_to_cell(at), outwards = get_face_normal(get_dominant_face(normal));
    for (int step = 0; step < 2 && reader_get_density(reader, cell) < 0; step++)
        cell = int3_add(cell, outwards);
    return cell;
}

static void intersect_ground(ray_cast *cast, const grid_traversal *traversal) {
    cell_reader *reader = &cast->reader;
    density_cube cube = cube_read(reader, vector_to_cell(traversal->corner));
    double distance, max_distance = fmin(traversal->leave, cast->reach);
    if (!cube.has_ground || reader->missing || cast->on_ground.kind != KARST_HIT_NOTHING ||
        !cube_find_first_crossing(&cube, cast->from, cast->direction, traversal->enter,
                                  max_distance, &distance))
        return;
    vector at = vector_add_scaled(cast->from, cast->direction, distance);
    vector normal = ground_sample_gradient(reader, at, 0.5);
    if (vector_length(normal) == 0)
        normal = vector_scale(cast->direction, -1);
    int3 cell = cube_find_nearest_solid_cell(&cube, at);
    cast->on_ground = (karst_hit){
        .kind = KARST_HIT_GROUND,
        .at = reader_to_global(reader, at),
        .normal = vector_to_point(vector_scale(normal, 1 / vector_length(normal))),
        .distance = distance,
        .cell = int3_add(reader->origin, cell),
        .place = int3_add(reader->origin, find_first_empty_cell(reader, at, normal)),
        .material = reader_get_material(reader, cell),
    };
}

static const karst_hit *get_nearest_hit(const ray_cast *cast) {
    bool block_first = cast->on_block.distance <= cast->on_ground.distance + FLUSH_MARGIN;
    return block_first ? &cast->on_block : &cast->on_ground;
}

// Returns the distance up to which the ray stays at least one cell inside an empty chunk, or 0.
static double find_end_of_empty_space(ray_cast *cast, const grid_traversal *cells) {
    int3 cell = vector_to_cell(cells->corner);
    const cell_channel *planes = reader_get_chunk(&cast->reader, cell)->channels;
    if (!channel_is_filled_with(&planes[CHANNEL_BLOCK], KARST_AIR) ||
        !channel_is_filled_with(&planes[CHANNEL_INSIDE_GROUND], 0) ||
        (cast->filter == KARST_RAY_ALL && !channel_is_filled_with(&planes[CHANNEL_WATER], 0)))
        return 0;
    int3 placed = int3_add(cast->reader.origin, cell);
    const int within[] = {placed.x & CHUNK_MASK, placed.y & CHUNK_MASK, placed.z & CHUNK_MASK};
    double end = INFINITY;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        if (within[axis] == 0 || within[axis] == CHUNK_MASK)
            return 0;
        double component = cast->direction.on[axis], low = cells->corner.on[axis] - within[axis];
        if (component != 0)
            end = fmin(end,
                       get_distance_to_plane(cast, axis, low + (component > 0 ? CHUNK_MASK : 1)));
    }
    return end;
}

// Traverses cells and density cubes in lockstep, so that no chunk beyond the hit is loaded.
static void trace_ray(ray_cast *cast) {
    grid_traversal cells = begin_traversal(cast, 0, 0), cubes = begin_traversal(cast, 0.5, 0);
    while (!cast->reader.missing) {
        if (cast->reader.fetch_count > FETCHES_BETWEEN_RELEASES) {
            cast->reader.fraction = fmin(cells.enter / cast->reach, 1);
            reader_release_chunks(&cast->reader);
        }
        grid_traversal *trailing = cells.enter <= cubes.enter ? &cells : &cubes;
        if (trailing->enter > fmin(cast->reach, get_nearest_hit(cast)->distance + FLUSH_MARGIN))
            return;
        double empty_end = trailing == &cells ? find_end_of_empty_space(cast, &cells) : 0;
        if (empty_end > cells.enter + MIN_SKIP_DISTANCE) {
            cells = begin_traversal(cast, 0, empty_end);
            cubes = begin_traversal(cast, 0.5, empty_end);
            continue;
        }
        if (trailing == &cells)
            intersect_blocks(cast, vector_to_cell(cells.corner));
        else
            intersect_ground(cast, &cubes);
        step_traversal(trailing, cast);
    }
}

// Divides by the largest component first, so that squaring neither overflows nor underflows.
static bool normalise_direction(karst_point direction, vector *unit) {
    double longest = fmax(fabs(direction.x), fmax(fabs(direction.y), fabs(direction.z)));
    vector scaled = {{direction.x / longest, direction.y / longest, direction.z / longest}};
    *unit = vector_scale(scaled, 1 / vector_length(scaled));
    return isfinite(vector_length(scaled));
}

bool physics_raycast(const cell_source *source, const karst_ray *ray, karst_hit *hit,
                     karst_error *error) {
    ray_cast cast = {.reach = ray->reach == 0 ? DEFAULT_REACH : ray->reach,
                     .filter = ray->filter,
                     .on_block.distance = INFINITY,
                     .on_ground.distance = INFINITY};
    if (!validate_point(ray->from, "the ray's start", error))
        return false;
    if (!normalise_direction(ray->direction, &cast.direction))
        return fail(error, KARST_ERROR_ARGUMENT,
                    "the ray's direction %g,%g,%g must be finite and nonzero", ray->direction.x,
                    ray->direction.y, ray->direction.z);
    if (!(cast.reach > 0 && cast.reach <= KARST_MAX_REACH))
        return fail(error, KARST_ERROR_ARGUMENT, "a ray's reach runs from 0 to %d, not %g",
                    KARST_MAX_REACH, ray->reach);
    if ((unsigned)ray->filter > KARST_RAY_ALL)
        return fail(error, KARST_ERROR_ARGUMENT, "the ray's filter %d is not a karst_ray_filter",
                    (int)ray->filter);
    cast.reader = reader_create(source, ray->from);
    cast.from = reader_to_local(&cast.reader, ray->from);
    trace_ray(&cast);
    const karst_hit *nearest = get_nearest_hit(&cast);
    *hit = nearest->kind == KARST_HIT_NOTHING ? (karst_hit){0} : *nearest;
    return true;
}
