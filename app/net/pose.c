#include "net/pose.h"

#include "common/point_math.h"

enum { POSITION_STEPS = 32, BRUSH_STEPS = 16, RADIUS_STEPS = 2 }; // per cell
enum { SHAPE_BITS = 2 };
constexpr double ANGLE_STEPS = 128 / M_PI; // per radian

static void code_coordinate(wire *wire, double *coordinate, int32_t origin) {
    const uint64_t low_bits =
        wire_code_fixed(wire, (uint64_t)llround(*coordinate * POSITION_STEPS), 2);
    const int16_t offset = (int16_t)(low_bits - (uint64_t)origin * POSITION_STEPS);
    if (!wire->output)
        *coordinate = origin + (double)offset / POSITION_STEPS;
}

static void code_offset(wire *wire, double *coordinate, double base) {
    const double steps = clamp_double((*coordinate - base) * BRUSH_STEPS, INT16_MIN, INT16_MAX);
    const int16_t offset = (int16_t)wire_code_fixed(wire, (uint64_t)llround(steps), 2);
    if (!wire->output)
        *coordinate = base + (double)offset / BRUSH_STEPS;
}

static void code_angle(wire *wire, double *angle) {
    const int8_t steps = (int8_t)wire_code_fixed(wire, (uint64_t)llround(*angle * ANGLE_STEPS), 1);
    if (!wire->output)
        *angle = steps / ANGLE_STEPS;
}

void wire_code_brush(wire *wire, brush_pose *brush, karst_point feet) {
    if (!brush->is_visible)
        return;
    code_offset(wire, &brush->centre.x, feet.x);
    code_offset(wire, &brush->centre.y, feet.y);
    code_offset(wire, &brush->centre.z, feet.z);
    const uint64_t radius = wire_code_fixed(
        wire, (uint64_t)llround(clamp_double(brush->radius * RADIUS_STEPS, 1, UINT8_MAX)), 1);
    const uint64_t style =
        wire_code_fixed(wire, (uint64_t)brush->mode << SHAPE_BITS | brush->shape, 1);
    const uint64_t mode = style >> SHAPE_BITS, shape = style % (1 << SHAPE_BITS);
    if (wire->output ||
        !bytes_expect(&wire->reader, mode <= KARST_BRUSH_ERODE && shape <= KARST_BRUSH_CYLINDER))
        return;
    brush->radius = (double)radius / RADIUS_STEPS;
    brush->mode = (karst_brush_mode)mode;
    brush->shape = (karst_brush_shape)shape;
}

void wire_code_pose(wire *wire, pose *pose, karst_cell origin) {
    bool *const flags[] = {&pose->is_grounded,  &pose->is_flying,  &pose->is_swimming,
                           &pose->is_crouching, &pose->is_editing, &pose->brush.is_visible};
    enum { FLAG_COUNT = sizeof flags / sizeof *flags };
    uint64_t bits = 0;
    for (int index = 0; index < FLAG_COUNT; index++)
        bits |= (uint64_t)*flags[index] << index;
    WIRE_UNSIGNED(wire, bits, (1 << FLAG_COUNT) - 1);
    for (int index = 0; index < FLAG_COUNT; index++)
        *flags[index] = bits >> index & 1;
    code_coordinate(wire, &pose->feet.x, origin.x);
    code_coordinate(wire, &pose->feet.y, origin.y);
    code_coordinate(wire, &pose->feet.z, origin.z);
    code_angle(wire, &pose->yaw);
    code_angle(wire, &pose->pitch);
    wire_code_brush(wire, &pose->brush, pose->feet);
}
