// One schema drives validation, encoding and decoding, so they cannot disagree.
#include "sim/command_codec.h"

#include "common/failure.h"
#include "shared/byte_reader.h"

#include <math.h>
#include <string.h>

typedef enum field_type { FIELD_U8, FIELD_U16, FIELD_I32, FIELD_F64, FIELD_STRING } field_type;

// `size` bytes at `offset` in a command: a string, or consecutive scalars from `min` to `max`.
typedef struct field {
    const char *name;
    size_t offset, size;
    // If `item_size` is set, the field is an array. Only as many of its items are encoded as the
    // FIELD_I32 at `count_offset` says, which precedes it in the schema.
    size_t item_size, count_offset;
    field_type type;
    double min, max;
} field;

// The library reports coordinates outside the world. This bound only rules out integer overflow.
constexpr double MAX_COORDINATE = 1.5 * KARST_MAX_XZ;

enum { MAX_FIELD_COUNT = 29 };

static_assert(sizeof(karst_face) == sizeof(int32_t), "enums are encoded as FIELD_I32");
static_assert(sizeof(bool) == 1 && sizeof(karst_material) == 1, "both are encoded as one byte");

#define FIELD(member, ...)                                                                         \
    {#member, offsetof(command, member), sizeof((command *)nullptr)->member, 0, 0, __VA_ARGS__}
#define ARRAY_FIELD(member, count, ...)                                                            \
    {#member,                                                                                      \
     offsetof(command, member),                                                                    \
     sizeof((command *)nullptr)->member,                                                           \
     sizeof *((command *)nullptr)->member,                                                         \
     offsetof(command, count),                                                                     \
     __VA_ARGS__}
#define FLAG(member) FIELD(member, FIELD_U8, 0, 1)
#define CELLS(member) FIELD(member, FIELD_I32, -MAX_COORDINATE, MAX_COORDINATE)
#define COORDINATES(member) FIELD(member, FIELD_F64, -MAX_COORDINATE, MAX_COORDINATE)
#define REGION                                                                                     \
    CELLS(box), FIELD(region.layer, FIELD_I32, 0, KARST_REGION_AUTO), FLAG(region.uses_selection)
#define MOVED_REGION REGION, FLAG(region.carve), FLAG(region.merge), CELLS(region.offset)
#define PLACEMENT                                                                                  \
    CELLS(placement.cell), FIELD(placement.face, FIELD_I32, 0, KARST_FACE_COUNT - 1),              \
        FIELD(placement.heading, FIELD_I32, 0, KARST_FACE_COUNT - 1), FLAG(placement.upper_half),  \
        FLAG(placement.right_half)
#define FORM_SERIAL FIELD(form.serial, FIELD_I32, 0, INT32_MAX)
#define FORM_ITEMS                                                                                 \
    FORM_SERIAL, FIELD(form.items.element_index, FIELD_U16, 0, UINT16_MAX),                        \
        FIELD(form.items.entry_index, FIELD_I32, 0, INT32_MAX),                                    \
        FIELD(form.items.count, FIELD_I32, 1, MAX_FORM_ITEM_COUNT)
#define ENTITY FIELD(entity, FIELD_I32, INT32_MIN, INT32_MAX)
#define STRING(member) FIELD(member, FIELD_STRING, 0, 0)

static const field author_field = FIELD(author, FIELD_U16, 0, UINT16_MAX);

// Each row ends at the first field with no name.
static const field schema[COMMAND_TYPE_COUNT][MAX_FIELD_COUNT + 1] = {
    [COMMAND_TICK] = {FLAG(catching_up)},
    [COMMAND_JOIN] = {STRING(player_name)},
    [COMMAND_LEAVE] = {FIELD(player, FIELD_U16, 1, UINT16_MAX)},
    [COMMAND_MOVE] = {FIELD(controls.direction, FIELD_F64, -4, 4), FLAG(controls.jump),
                      FLAG(controls.sprint), FLAG(controls.crouch)},
    [COMMAND_LOOK] = {FIELD(look.yaw, FIELD_F64, -M_PI, M_PI),
                      FIELD(look.pitch, FIELD_F64, -M_PI_2, M_PI_2)},
    [COMMAND_TELEPORT] = {COORDINATES(position)},
    [COMMAND_SET_WAYPOINT] = {FIELD(waypoint.index, FIELD_U16, 0, MAX_WAYPOINTS),
                              STRING(waypoint.value.name), COORDINATES(waypoint.value.position),
                              FLAG(waypoint.value.is_hidden)},
    [COMMAND_REMOVE_WAYPOINT] = {FIELD(waypoint.index, FIELD_U16, 0, MAX_WAYPOINTS - 1)},
    [COMMAND_SET_FLYING] = {FLAG(enabled)},
    [COMMAND_SET_CREATIVE] = {FLAG(enabled)},
    [COMMAND_SELECT_SLOT] = {FIELD(slot, FIELD_U16, 0, UINT16_MAX)},
    [COMMAND_SELECT_BLOCK] = {STRING(block_name)},
    [COMMAND_PIN_BLOCK] = {FIELD(pin.index, FIELD_U8, 0, PIN_COUNT - 1), STRING(pin.block_name)},
    [COMMAND_SET_TIME] = {FIELD(hour, FIELD_F64, 0, 24)},
    [COMMAND_STOP_CLOCK] = {FLAG(enabled)},
    [COMMAND_PLACE_BLOCK] = {PLACEMENT},
    [COMMAND_BREAK_BLOCK] = {CELLS(cell)},
    [COMMAND_USE_BLOCK] = {CELLS(cell)},
    [COMMAND_SCULPT] = {FIELD(brush.mode, FIELD_I32, 0, KARST_BRUSH_ERODE),
                        FIELD(brush.shape, FIELD_I32, 0, KARST_BRUSH_CYLINDER),
                        COORDINATES(brush.at), COORDINATES(brush.sweep),
                        FIELD(brush.radius, FIELD_F64, 0, COMMAND_MAX_BRUSH_RADIUS),
                        FIELD(brush.strength, FIELD_F64, 0, 1), COORDINATES(brush.normal),
                        FIELD(brush.material, FIELD_U8, 0, UINT8_MAX), FLAG(brush.on_blocks),
                        COORDINATES(brush.clear_low), COORDINATES(brush.clear_high),
                        FIELD(brush.mirror, FIELD_I32, 0, KARST_MIRROR_Z),
                        COORDINATES(brush.mirror_at)},
    [COMMAND_BUILD] = {FIELD(build.request.shape, FIELD_I32, 0, KARST_BUILD_SHAPE_COUNT - 1),
                       CELLS(build.request.from),
                       CELLS(build.request.to),
                       FIELD(build.request.thickness, FIELD_U8, 0, KARST_MAX_BUILD_THICKNESS),
                       FIELD(build.request.overhang, FIELD_U8, 0, KARST_MAX_ROOF_OVERHANG),
                       FIELD(build.request.pitch, FIELD_U8, 0, KARST_PITCH_STEEP),
                       FIELD(build.request.style, FIELD_U8, 0, KARST_ROOF_CUBES),
                       FIELD(build.request.axis, FIELD_U8, 0, KARST_AXIS_Z),
                       FLAG(build.request.hollow),
                       FLAG(build.request.has_floor),
                       FLAG(build.request.has_foundation),
                       FLAG(build.request.has_open_gables),
                       FLAG(build.request.carve),
                       FLAG(build.request.erases),
                       FLAG(build.request.replaces_sample),
                       CELLS(build.request.sample),
                       FIELD(build.request.blend.pattern.count, FIELD_U16, 0, MAX_BLEND_BLOCKS),
                       FIELD(build.request.blend.pattern.slots, FIELD_U16, 0, UINT16_MAX),
                       FIELD(build.request.blend.weights, FIELD_U8, 0, MAX_BLEND_WEIGHT),
                       FIELD(build.request.blend.seed, FIELD_U16, 0, UINT16_MAX),
                       FIELD(build.request.blend.gradient, FIELD_I32, 0, KARST_AXIS_Z),
                       FIELD(build.request.blend.mask, FIELD_I32, 0, MASK_EXCEPT_LISTED),
                       FIELD(build.request.blend.listed.count, FIELD_U16, 0, MAX_BLEND_BLOCKS),
                       FIELD(build.request.blend.listed.slots, FIELD_U16, 0, UINT16_MAX),
                       CELLS(build.click.cell),
                       FIELD(build.click.face, FIELD_I32, 0, KARST_FACE_COUNT - 1),
                       FIELD(build.click.heading, FIELD_I32, 0, KARST_FACE_COUNT - 1),
                       FLAG(build.click.upper_half),
                       FLAG(build.click.right_half)},
    [COMMAND_SET_SYMMETRY] = {FIELD(symmetry.kind, FIELD_I32, 0, KARST_SYMMETRY_QUARTER_TURNS),
                              COORDINATES(symmetry.centre_x), COORDINATES(symmetry.centre_z)},
    [COMMAND_FILL] = {CELLS(box), FLAG(region.carve)},
    [COMMAND_REPLACE] = {CELLS(replace.box), CELLS(replace.sample)},
    [COMMAND_HOLLOW] = {CELLS(box), FLAG(region.carve)},
    [COMMAND_CLEAR] = {REGION},
    [COMMAND_COPY] = {REGION},
    [COMMAND_FILL_BASIN] = {COORDINATES(basin.at), CELLS(basin.level)},
    [COMMAND_SUBMIT_FORM] = {FORM_SERIAL, STRING(form.submission.element_id),
                             FIELD(form.submission.size, FIELD_I32, 0, MAX_FORM_VALUES_SIZE),
                             ARRAY_FIELD(form.submission.values, form.submission.size, FIELD_U8, 0,
                                         UINT8_MAX)},
    [COMMAND_CLOSE_FORM] = {FORM_SERIAL},
    [COMMAND_MOVE_ITEMS] = {FORM_ITEMS, STRING(form.items.item_name)},
    [COMMAND_CRAFT] = {FORM_ITEMS},
    [COMMAND_PRESS_KEY] = {STRING(key_name)},
    [COMMAND_HIT_ENTITY] = {ENTITY},
    [COMMAND_USE_ENTITY] = {ENTITY},
    [COMMAND_IMPORT] = {STRING(path), FIELD(import.layers, FIELD_I32, 0, KARST_LAYERS_GROUND),
                        FIELD(import.fill, FIELD_I32, 0, KARST_FILL_SHELL),
                        FIELD(import.size, FIELD_I32, 0, INT32_MAX),
                        FIELD(import.height, FIELD_I32, 0, INT32_MAX),
                        FIELD(import.quarter_turns, FIELD_I32, 0, 3)},
    [COMMAND_TRANSFORM_CLIPBOARD] = {FIELD(transform.quarter_turns, FIELD_I32, 0, 3),
                                     FIELD(transform.mirror, FIELD_I32, 0, KARST_MIRROR_Z)},
    [COMMAND_PASTE] = {CELLS(paste.origin), FLAG(paste.merge), FLAG(paste.fitting.carve),
                       FIELD(paste.fitting.foundation, FIELD_I32, 0, KARST_FOUNDATION_BLOCKS)},
    [COMMAND_DIG_CELL] = {CELLS(cell)},
    [COMMAND_INSET_BLOCK] = {PLACEMENT},
    [COMMAND_SELECT_CONNECTED] = {CELLS(connected.cell),
                                  FIELD(connected.match, FIELD_I32, 0, KARST_MATCH_ANY)},
    [COMMAND_CONVERT] = {REGION},
    [COMMAND_MOVE_REGION] = {MOVED_REGION},
    [COMMAND_STACK_REGION] = {MOVED_REGION,
                              FIELD(region.copy_count, FIELD_I32, 1, KARST_MAX_STACK_COPIES)},
    [COMMAND_LAY_PATH] = {FIELD(route.kind, FIELD_I32, 0, KARST_PATH_RIVER),
                          FIELD(route.point_count, FIELD_I32, 0, COMMAND_MAX_PATH_POINTS),
                          ARRAY_FIELD(route.points, route.point_count, FIELD_F64, -MAX_COORDINATE,
                                      MAX_COORDINATE),
                          FIELD(route.width, FIELD_F64, 0, KARST_MAX_PATH_WIDTH),
                          FIELD(route.material, FIELD_U8, 0, UINT8_MAX), STRING(route.block_name),
                          FLAG(route.has_railings), FLAG(route.has_piers)},
    [COMMAND_STAMP] = {FIELD(stamp.shape, FIELD_I32, 0, KARST_STAMP_DUNES), STRING(stamp.file),
                       COORDINATES(stamp.at),
                       FIELD(stamp.size, FIELD_F64, 0, COMMAND_MAX_STAMP_SIZE),
                       FIELD(stamp.height, FIELD_F64, 0, KARST_MAX_STAMP_HEIGHT),
                       FIELD(stamp.rotation, FIELD_F64, 0, 360), FLAG(stamp.subtract),
                       FIELD(stamp.seed, FIELD_U16, 0, UINT16_MAX), FLAG(stamp.has_material),
                       FIELD(stamp.material, FIELD_U8, 0, UINT8_MAX)},
    [COMMAND_PLANT] = {COORDINATES(planting.at),
                       FIELD(planting.radius, FIELD_F64, 0, COMMAND_MAX_BRUSH_RADIUS),
                       FLAG(planting.removes), FIELD(planting.species, FIELD_I32, 0, UINT8_MAX),
                       FIELD(planting.density, FIELD_F64, 0, 1),
                       FIELD(planting.spacing, FIELD_F64, 0, KARST_MAX_PLANTING_SPACING),
                       FIELD(planting.seed, FIELD_U16, 0, UINT16_MAX), FLAG(planting.any_surface)},
    [COMMAND_BEGIN_DIG] = {CELLS(cell)},
    [COMMAND_USE_ITEM] = {FIELD(aim.kind, FIELD_I32, 0, KARST_HIT_GROUND), CELLS(aim.cell),
                          CELLS(aim.adjacent_cell), COORDINATES(aim.at)},
    [COMMAND_DROP_ITEM] = {FLAG(enabled)},
    [COMMAND_SET_TEXT] = {CELLS(sign.cell), STRING(sign.text)},
    [COMMAND_DEFINE_PROP] = {STRING(path)},
};

static const size_t scalar_sizes[] = {
    [FIELD_U8] = 1, [FIELD_U16] = 2, [FIELD_I32] = 4, [FIELD_F64] = 8};

// One scalar in the processor's byte order.
typedef union scalar {
    uint8_t u8;
    uint16_t u16;
    int32_t i32;
    uint32_t u32;
    double f64;
    uint64_t u64;
} scalar;

// A constant size makes each copy one instruction. A server validates every move.
static void copy_scalar(void *destination, const void *source, field_type type) {
    const size_t size = scalar_sizes[type];
    if (size == sizeof(uint64_t))
        memcpy(destination, source, sizeof(uint64_t));
    else if (size == sizeof(uint8_t))
        memcpy(destination, source, sizeof(uint8_t));
    else
        memcpy(destination, source, size);
}

static scalar load_scalar(const command *command, const field *field, size_t offset) {
    scalar value = {};
    copy_scalar(&value, (const char *)command + field->offset + offset, field->type);
    return value;
}

static size_t get_used_size(const command *command, const field *field) {
    if (!field->item_size)
        return field->size;
    int32_t count;
    memcpy(&count, (const char *)command + field->count_offset, sizeof count);
    return (size_t)count * field->item_size;
}

static double scalar_to_double(scalar value, field_type type) {
    return type == FIELD_U8    ? value.u8
           : type == FIELD_U16 ? value.u16
           : type == FIELD_I32 ? value.i32
                               : value.f64;
}

static uint64_t scalar_to_bits(scalar value, field_type type) {
    return type == FIELD_U8    ? value.u8
           : type == FIELD_U16 ? value.u16
           : type == FIELD_I32 ? value.u32
                               : value.u64;
}

static scalar scalar_from_bits(uint64_t bits, field_type type) {
    return type == FIELD_U8    ? (scalar){.u8 = (uint8_t)bits}
           : type == FIELD_U16 ? (scalar){.u16 = (uint16_t)bits}
           : type == FIELD_I32 ? (scalar){.u32 = (uint32_t)bits}
                               : (scalar){.u64 = bits};
}

static bool validate_field(const command *command, const field *field, karst_error *error) {
    if (field->type == FIELD_STRING)
        return memchr((const char *)command + field->offset, '\0', field->size) ||
               failure(error, KARST_ERROR_ARGUMENT, "command field %s exceeds %zu bytes",
                       field->name, field->size - 1);
    for (size_t offset = 0; offset < get_used_size(command, field);
         offset += scalar_sizes[field->type]) {
        double value = scalar_to_double(load_scalar(command, field, offset), field->type);
        if (!(value >= field->min && value <= field->max))
            return failure(error, KARST_ERROR_ARGUMENT,
                           "command field %s is %g, outside the range %g to %g", field->name, value,
                           field->min, field->max);
    }
    return true;
}

bool command_validate(const command *command, karst_error *error) {
    if (command->type >= COMMAND_TYPE_COUNT)
        return failure(error, KARST_ERROR_ARGUMENT, "unknown command type %d", command->type);
    for (const field *field = schema[command->type]; field->name; field++)
        if (!validate_field(command, field, error))
            return false;
    return true;
}

static uint8_t *write_integer(uint8_t *output, uint64_t value, size_t size) {
    for (size_t index = 0; index < size; index++)
        *output++ = (uint8_t)(value >> 8 * index);
    return output;
}

static uint8_t *encode_field(const command *command, const field *field, uint8_t *output) {
    if (field->type == FIELD_STRING) {
        const char *text = (const char *)command + field->offset;
        size_t length = strlen(text);
        output = write_integer(output, length, 2);
        for (size_t index = 0; index < length; index++)
            *output++ = (uint8_t)text[index];
        return output;
    }
    size_t size = scalar_sizes[field->type];
    for (size_t offset = 0; offset < get_used_size(command, field); offset += size)
        output = write_integer(
            output, scalar_to_bits(load_scalar(command, field, offset), field->type), size);
    return output;
}

size_t command_encode(const command *command, uint8_t bytes[COMMAND_MAX_ENCODED_SIZE]) {
    uint8_t *output = encode_field(command, &author_field, write_integer(bytes, command->type, 1));
    for (const field *field = schema[command->type]; field->name; field++)
        output = encode_field(command, field, output);
    return (size_t)(output - bytes);
}

static bool fail_truncated(const char *field_name, karst_error *error) {
    return failure(error, KARST_ERROR_DATA, "command is truncated in field %s", field_name);
}

static bool decode_string(byte_reader *reader, const field *field, char *text, karst_error *error) {
    const uint64_t length = bytes_read_little_endian(reader, 2);
    if (reader->failed)
        return fail_truncated(field->name, error);
    if (length >= field->size)
        return failure(error, KARST_ERROR_DATA, "command field %s exceeds %zu bytes", field->name,
                       field->size - 1);
    const uint8_t *bytes = bytes_read(reader, length);
    if (!bytes)
        return fail_truncated(field->name, error);
    if (memchr(bytes, '\0', length))
        return failure(error, KARST_ERROR_DATA, "command field %s has a zero byte", field->name);
    memcpy(text, bytes, length);
    text[length] = '\0';
    return true;
}

static bool decode_field(byte_reader *reader, const field *field, command *decoded,
                         karst_error *error) {
    char *member = (char *)decoded + field->offset;
    if (field->type == FIELD_STRING)
        return decode_string(reader, field, member, error);
    size_t size = scalar_sizes[field->type];
    for (size_t offset = 0; offset < get_used_size(decoded, field); offset += size) {
        const uint64_t bits = bytes_read_little_endian(reader, size);
        if (reader->failed)
            return fail_truncated(field->name, error);
        scalar value = scalar_from_bits(bits, field->type);
        copy_scalar(member + offset, &value, field->type);
    }
    karst_error cause;
    return validate_field(decoded, field, &cause) ||
           failure(error, KARST_ERROR_DATA, "%s", cause.message);
}

bool command_decode(const uint8_t *bytes, size_t size, command *decoded, size_t *consumed,
                    karst_error *error) {
    byte_reader reader = bytes_make_reader(bytes, size);
    const uint64_t type = bytes_read_little_endian(&reader, 1);
    if (reader.failed)
        return fail_truncated("type", error);
    if (type >= COMMAND_TYPE_COUNT)
        return failure(error, KARST_ERROR_DATA, "unknown command type %d", (int)type);
    // `brush` covers every member that the schema omits.
    *decoded = (command){.type = (command_type)type, .brush = {}};
    if (!decode_field(&reader, &author_field, decoded, error))
        return false;
    for (const field *field = schema[type]; field->name; field++)
        if (!decode_field(&reader, field, decoded, error))
            return false;
    *consumed = reader.offset;
    return true;
}
