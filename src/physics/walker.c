#include "physics/walker.h"

#include "grid/liquid.h"

// Speeds are in cells/s, and accelerations in cells/s².
constexpr double SPRINT_FACTOR = 1.4;
constexpr double CROUCH_FACTOR = 0.3;
constexpr double SWIM_FACTOR = 0.65;
constexpr double FLY_SPEED = 11;
constexpr double FLY_SPRINT_FACTOR = 3;
constexpr double CLIMB_SPEED = 2.6;
constexpr double SWIM_RISE_SPEED = 3;
constexpr double SINK_SPEED = 0.8;
constexpr double MAX_FALL_SPEED = 70;
constexpr double GROUND_ACCELERATION = 260;
constexpr double AIR_ACCELERATION = 30;
constexpr double WATER_ACCELERATION = 20;
constexpr double FLIGHT_ACCELERATION = 120;
constexpr double WATER_DRAG = 6; // in 1/s

constexpr double STEP_HEIGHT = 0.6;
constexpr double MAX_SLOPE = 4.0 / 3; // rise over run at WALKABLE_NORMAL_Y
constexpr double MAX_TICK_SECONDS = 1.0 / 60;

static double compute_jump_speed(const walker *self, double height) {
    return sqrt(2 * self->gravity * height);
}

static vector get_horizontal_part(vector v) { return (vector){{v.on[AXIS_X], 0, v.on[AXIS_Z]}}; }

static vector move_towards(vector from, vector to, double max_distance) {
    vector gap = vector_add_scaled(to, from, -1);
    double length = vector_length(gap);
    return length <= max_distance ? to : vector_add_scaled(from, gap, max_distance / length);
}

static vector get_input_direction(const karst_controls *controls) {
    vector direction = vector_from_point(controls->direction);
    return move_towards((vector){0}, controls->fly ? direction : get_horizontal_part(direction), 1);
}

// ---- Environment queries ----

// Tests the point at `height_fraction` of the body's height.
static bool is_under_water(const collider *box, double height_fraction) {
    vector at = box->feet;
    at.on[AXIS_Y] += box->height * height_fraction;
    int3 cell = vector_to_cell(at);
    // A body floats as if a source filled its cell, so that it can climb onto a bank of that
    // height.
    return at.on[AXIS_Y] - cell.y <
           reader_measure_water(&box->cache->reader, cell) * WATER_UNIT / WATER_SOURCE_HEIGHT;
}

// Returns the factor by which a viscous liquid slows a body that swims or wades in it.
static double get_viscous_factor(const collider *box) {
    cell_reader *reader = &box->cache->reader;
    vector at = box->feet;
    at.on[AXIS_Y] += 0.5; // a bed of ground is within half a cell of its cell's bottom
    const block_variant *liquid =
        block_get_liquid(reader->source->blocks, reader_get_block(reader, vector_to_cell(at)));
    return liquid ? 1 / sqrt(def_get_liquid(liquid->def)->viscosity) : 1;
}

static bool is_at_climbable(const collider *box) {
    int3 cell = vector_to_cell(box->feet);
    for (int above = 0; above < 2; above++, cell.y++)
        if (reader_get_kind(&box->cache->reader, cell)->model->flags & MODEL_CLIMBABLE)
            return true;
    return false;
}

// Tests only the horizontal extent of `box`.
static bool is_inside_world(const cell_reader *reader, const bounds *box) {
    return box->low.on[AXIS_X] >= -(double)KARST_MAX_XZ - reader->origin.x &&
           box->low.on[AXIS_Z] >= -(double)KARST_MAX_XZ - reader->origin.z &&
           box->high.on[AXIS_X] <= KARST_MAX_XZ + 1.0 - reader->origin.x &&
           box->high.on[AXIS_Z] <= KARST_MAX_XZ + 1.0 - reader->origin.z;
}

// At the foot of a cliff a corner may touch the steep part while the centre is over walkable
// ground.
static bool is_supporting_contact(const collider *box, contact below) {
    if (!below.touched || contact_is_walkable(below))
        return below.touched;
    collider middle = {.cache = box->cache, .feet = box->feet};
    return contact_is_walkable(collider_sweep(&middle, AXIS_Y, -STEP_HEIGHT));
}

// Lowers `box` by up to `depth`, if that ends on a supporting surface.
static bool snap_to_floor(collider *box, double depth) {
    collider lowered = *box;
    if (!is_supporting_contact(&lowered, collider_sweep(&lowered, AXIS_Y, -depth)))
        return false;
    *box = lowered;
    return true;
}

// ---- Horizontal motion ----

static double measure_progress(const collider *from, const collider *to, vector displacement) {
    return vector_dot(vector_add_scaled(to->feet, from->feet, -1), displacement) /
           vector_dot(displacement, displacement);
}

// Sweeps up by `lift`, across, and down. Returns false if that ends on an unwalkable slope.
static bool step_over(collider *box, vector displacement, double lift) {
    double start = box->feet.on[AXIS_Y];
    collider_sweep(box, AXIS_Y, lift);
    collider_slide_horizontally(box, displacement);
    contact below = collider_sweep(box, AXIS_Y, start - box->feet.on[AXIS_Y]);
    return !below.touched || contact_is_walkable(below);
}

// The height that clears every walkable slope over `displacement`.
static double compute_slope_lift(vector displacement) {
    return vector_length(displacement) * MAX_SLOPE + 1e-4;
}

static bounds get_path_bounds(collider box, vector displacement) {
    const bounds start = collider_get_bounds(&box);
    box.feet = vector_add_scaled(box.feet, displacement, 1);
    return bounds_union(start, collider_get_bounds(&box));
}

// Lifting `box` is futile at a wall of blocks that is higher than a step.
static bool may_gain_by_lifting(const collider *box, vector displacement) {
    bounds path = get_path_bounds(*box, displacement);
    path.high.on[AXIS_Y] = path.low.on[AXIS_Y] + STEP_HEIGHT + COLLIDER_TOLERANCE;
    return bounds_may_have_ledge(box->cache, path);
}

// Chooses the candidate that advances furthest: horizontal motion, or a step. Small lifts come
// first, because a full step would hit a door's lintel. Without `may_step`, it only follows slopes.
static void advance_with_steps(collider *box, vector displacement, bool may_step) {
    const double lifts[] = {compute_slope_lift(displacement), STEP_HEIGHT / 3, STEP_HEIGHT * 2 / 3,
                            STEP_HEIGHT + COLLIDER_TOLERANCE};
    const collider start = *box;
    collider_slide_horizontally(box, displacement);
    for (size_t index = 0; index < (may_step ? COUNT_OF(lifts) : 1); index++) {
        double best = measure_progress(&start, box, displacement);
        collider over = start;
        if (best >= 0.999 || (index == 0 && !may_gain_by_lifting(&start, displacement)))
            return;
        if (step_over(&over, displacement, lifts[index]) &&
            measure_progress(&start, &over, displacement) > best + 1e-3)
            *box = over;
    }
}

// The usual case of advance_on_floor, in two queries: nothing but a walkable slope is in the way.
static bool advance_on_open_floor(collider *box, vector displacement) {
    const double lift = compute_slope_lift(displacement);
    collider moved = *box;
    moved.feet.on[AXIS_Y] += lift;
    const bounds path = get_path_bounds(moved, displacement);
    moved.feet = vector_add_scaled(moved.feet, displacement, 1);
    if (lift > box->height || !is_inside_world(&box->cache->reader, &path) ||
        !bounds_are_free(box->cache, path) ||
        !contact_is_walkable(collider_sweep(&moved, AXIS_Y, -(lift + STEP_HEIGHT))))
        return false;
    *box = moved;
    return true;
}

// Follows the floor down slopes and steps. Returns false if there is no floor within STEP_HEIGHT.
static bool advance_on_floor(collider *box, vector displacement) {
    if (advance_on_open_floor(box, displacement))
        return true;
    advance_with_steps(box, displacement, true);
    return snap_to_floor(box, STEP_HEIGHT + COLLIDER_TOLERANCE);
}

// Also tries each axis alone, so that a crouching body can slide along an edge.
static void advance_to_edge(collider *box, vector displacement) {
    const vector candidates[] = {
        displacement, {{displacement.on[AXIS_X], 0, 0}}, {{0, 0, displacement.on[AXIS_Z]}}};
    for (size_t index = 0; index < COUNT_OF(candidates); index++) {
        collider moved = *box;
        if (vector_length(candidates[index]) > 0 && advance_on_floor(&moved, candidates[index])) {
            *box = moved;
            return;
        }
    }
}

static vector compute_target_velocity(const walker *self, const karst_controls *controls) {
    double speed_factor = controls->crouch ? CROUCH_FACTOR : controls->sprint ? SPRINT_FACTOR : 1;
    return vector_scale(get_input_direction(controls), self->speed * speed_factor *
                                                           (self->swimming ? SWIM_FACTOR : 1) *
                                                           get_viscous_factor(&self->box));
}

// Returns whether an obstacle blocked the motion.
static bool move_horizontally(walker *self, const karst_controls *controls, double seconds) {
    double acceleration = self->grounded || self->climbing ? GROUND_ACCELERATION
                          : self->swimming                 ? WATER_ACCELERATION
                                                           : AIR_ACCELERATION;
    vector velocity = move_towards(get_horizontal_part(self->velocity),
                                   compute_target_velocity(self, controls), acceleration * seconds);
    self->velocity.on[AXIS_X] = velocity.on[AXIS_X];
    self->velocity.on[AXIS_Z] = velocity.on[AXIS_Z];
    vector displacement = vector_scale(velocity, seconds);
    if (vector_length(displacement) < 1e-12)
        return false;
    const collider start = self->box;
    if (!self->grounded)
        advance_with_steps(&self->box, displacement, self->swimming);
    else if (controls->crouch)
        advance_to_edge(&self->box, displacement);
    else
        self->grounded = advance_on_floor(&self->box, displacement);
    return measure_progress(&start, &self->box, displacement) < 0.6;
}

// ---- Vertical motion ----

static double compute_climbing_speed(const karst_controls *controls, bool is_blocked) {
    return controls->jump || (is_blocked && !controls->crouch) ? CLIMB_SPEED
           : controls->crouch                                  ? 0
                                                               : -CLIMB_SPEED;
}

static double compute_swimming_speed(const walker *self, const karst_controls *controls,
                                     bool is_blocked, double seconds) {
    // At a ledge, a swimmer jumps its `jump_height` above the water's surface.
    if (controls->jump && is_blocked && !is_under_water(&self->box, 0.75))
        return compute_jump_speed(self, self->jump_height + self->box.height / 2);
    double target_speed = controls->jump     ? SWIM_RISE_SPEED
                          : controls->crouch ? -SWIM_RISE_SPEED
                                             : -SINK_SPEED;
    double speed = self->velocity.on[AXIS_Y];
    return speed + (target_speed * get_viscous_factor(&self->box) - speed) * WATER_DRAG * seconds;
}

static void move_vertically(walker *self, const karst_controls *controls, bool is_blocked,
                            double seconds) {
    double *speed = &self->velocity.on[AXIS_Y];
    if (self->climbing)
        *speed = compute_climbing_speed(controls, is_blocked);
    else if (self->swimming)
        *speed = compute_swimming_speed(self, controls, is_blocked, seconds);
    else if (self->grounded && controls->jump)
        *speed = compute_jump_speed(self, self->jump_height);
    if (self->grounded && *speed <= 0) {
        *speed = 0;
        return;
    }
    // Trapezoidal integration gives the same arc for any tick length.
    double before = *speed;
    if (!self->climbing && !self->swimming)
        *speed = select_max(*speed - self->gravity * seconds, -MAX_FALL_SPEED);
    double start = self->box.feet.on[AXIS_Y], rise = (before + *speed) / 2 * seconds;
    slide_result result = collider_slide(&self->box, (vector){{0, rise, 0}}, false);
    contact below =
        result.stopped[AXIS_Y] && rise < 0 ? collider_probe_floor(self->box) : (contact){0};
    self->grounded = below.touched && (result.landed || is_supporting_contact(&self->box, below));
    if (self->grounded || (rise > 0 && self->box.feet.on[AXIS_Y] - start < rise / 2))
        *speed = 0;
}

// ---- Ticks ----

static void move_in_flight(walker *self, const karst_controls *controls, double seconds) {
    double boost = (controls->sprint ? FLY_SPRINT_FACTOR : 1) * (self->speed / WALK_SPEED);
    self->velocity =
        move_towards(self->velocity, vector_scale(get_input_direction(controls), FLY_SPEED * boost),
                     FLIGHT_ACCELERATION * seconds);
    self->grounded =
        collider_slide(&self->box, vector_scale(self->velocity, seconds), false).landed;
}

static void run_tick(walker *self, const karst_controls *controls, double seconds) {
    self->swimming = is_under_water(&self->box, 0.5);
    self->climbing = !controls->fly && is_at_climbable(&self->box);
    if (controls->fly)
        move_in_flight(self, controls, seconds);
    else
        move_vertically(self, controls, move_horizontally(self, controls, seconds), seconds);
}

// The host may have moved the body, or taken away its floor, since the last call.
static bool is_standing(const walker *self) {
    contact below = collider_probe_floor(self->box);
    return self->velocity.on[AXIS_Y] <= 0 && below.touched &&
           (self->grounded || is_supporting_contact(&self->box, below));
}

static bool is_unchanged(const walker *before, const walker *after) {
    return before->grounded == after->grounded &&
           vector_length(vector_add_scaled(after->box.feet, before->box.feet, -1)) == 0 &&
           vector_length(vector_add_scaled(after->velocity, before->velocity, -1)) == 0;
}

void walker_run(walker *self, const karst_controls *controls, double seconds) {
    self->grounded = is_standing(self);
    const double total_seconds = seconds;
    while (seconds > 1e-9) {
        double max_seconds =
            select_min(MAX_TICK_SECONDS,
                       COLLIDER_MAX_STEP / vector_length(get_horizontal_part(self->velocity)));
        double length = select_min(seconds, max_seconds);
        const walker before = *self;
        run_tick(self, controls, length);
        if (self->box.cache->reader.missing) {
            *self = before;
            self->velocity = (vector){0};
            return;
        }
        if (is_unchanged(&before, self))
            return;
        seconds -= length;
        self->box.cache->reader.fraction = 1 - seconds / total_seconds;
        reader_release_chunks(&self->box.cache->reader);
    }
}
