#include "pack/entity_schema.h"

#include "pack/block_fields.h"
#include "pack/schema_check.h"
#include "pack/schema_macros.h"

enum {
    MAX_COORDINATE = 2 * 16 * KARST_MAX_ENTITY_SIZE,
    MAX_TRACK_VALUE = 3600,
    MAX_TYPE_VOXELS = 2 * KARST_MAX_VOXEL_SIDE * KARST_MAX_VOXEL_SIDE * KARST_MAX_VOXEL_SIDE,
};
constexpr float MIN_BODY_SIZE = 0.05F;

#define NUMBER(member, low, high)                                                                  \
    FIELD(#member, member, SCHEMA_NUMBERS, .rows = 1, .columns = 1, .min = (low), .max = (high))
#define COORDINATES(lua_name, member, count)                                                       \
    FIELD(lua_name, member, SCHEMA_NUMBERS, .rows = 1, .columns = (count), .min = -MAX_COORDINATE, \
          .max = MAX_COORDINATE)

#define RECORD karst_model_box
static const schema_field box_fields[] = {
    COORDINATES("", bounds, 6),
    FIELD("tiles", tiles, SCHEMA_TILES, .rows = KARST_FACE_COUNT),
    FIELD("uv", uv, SCHEMA_NUMBERS, .rows = KARST_FACE_COUNT, .columns = 4, .max = 16),
    STRING(colour),
    FLAG(glows),
    FLAG(tinted),
};
static const schema box_schema = SCHEMA(box_fields);
#undef RECORD

#define RECORD karst_model_part
static const schema_field part_fields[] = {
    STRING(name),
    STRING(parent),
    COORDINATES("pivot", pivot, 3),
    FLAG(looks),
    LIST("boxes", boxes, box_schema, KARST_MAX_PART_BOXES),
    VOXEL_FIELDS,
    COORDINATES("bounds", voxel_bounds, 6),
};
const schema model_part_schema = SCHEMA(part_fields, .voxels_offset = offsetof(RECORD, voxel_size));
#undef RECORD

#define RECORD karst_keyframe
static const schema_field key_fields[] = {
    FIELD("", time, SCHEMA_NUMBERS, .rows = 1, .columns = 2, .min = -MAX_TRACK_VALUE,
          .max = MAX_TRACK_VALUE),
};
static const schema key_schema = SCHEMA(key_fields);
#undef RECORD

static const char *const channel_names[] = {"pitch", "yaw", "roll", "x", "y", "z", nullptr};
static_assert(sizeof(karst_track_channel) == sizeof(int));

#define RECORD karst_animation_track
static const schema_field track_fields[] = {
    STRING(part),
    FIELD("channel", channel, SCHEMA_CHOICE, .max = KARST_TRACK_Z, .choices = channel_names),
    NUMBER(offset, -MAX_TRACK_VALUE, MAX_TRACK_VALUE),
    NUMBER(amplitude, -MAX_TRACK_VALUE, MAX_TRACK_VALUE),
    NUMBER(phase, -1, 1),
    FIELD("frequency", frequency, SCHEMA_INTEGERS, .rows = 1, .columns = 1, .max = 64),
    LIST("keys", keys, key_schema, KARST_MAX_TRACK_KEYS),
};
static const schema track_schema = SCHEMA(track_fields);
#undef RECORD

#define RECORD karst_animation
static const schema_field animation_fields[] = {
    FIELD(nullptr, name, SCHEMA_STRINGS, .rows = 1),
    NUMBER(seconds, 0, 600),
    NUMBER(stride, 0, 64),
    FLAG(once),
    LIST("tracks", tracks, track_schema, KARST_MAX_ANIMATION_TRACKS),
};
static const schema animation_schema =
    SCHEMA(animation_fields, .keyed_example = "{ walk = { stride = 1, tracks = { ... } } }");
#undef RECORD

#define RECORD karst_entity_type
static const schema_field type_fields[] = {
    STRING(name),
    NUMBER(width, 0, KARST_MAX_ENTITY_SIZE),
    NUMBER(height, 0, KARST_MAX_ENTITY_SIZE),
    NUMBER(speed, 0, 100),
    NUMBER(gravity, 0, 200),
    NUMBER(jump_height, 0, 16),
    NUMBER(health, 0, 1000000),
    FLAG(projectile),
    FLAG(opens_doors),
    FLAG(swims),
    STRING(sounds),
    LIST("parts", parts, model_part_schema, KARST_MAX_MODEL_PARTS),
    LIST("animations", animations, animation_schema, KARST_MAX_ANIMATIONS),
};
const schema entity_type_schema = SCHEMA(type_fields);

static bool check_name(const char *name, field_path path, const char *field, karst_error *error) {
    return (name && definition_name_is_valid(name)) ||
           fail_field(error, path, field, NAME_EXPECTATION, MAX_NAME_LENGTH);
}

// Returns the index of `name` among the first `count` parts, or -1.
static int find_part(const karst_entity_type *type, size_t count, const char *name) {
    for (size_t index = 0; name && index < count; index++)
        if (strcmp(type->parts[index].name, name) == 0)
            return (int)index;
    return -1;
}

static bool check_bounds(const float bounds[6], field_path path, const char *field,
                         karst_error *error) {
    for (int axis = 0; axis < 3; axis++)
        if (bounds[axis] > bounds[axis + 3])
            return fail_field(error, path, field,
                              "expected a low and then a high %c, got %g and %g", 'x' + axis,
                              (double)bounds[axis], (double)bounds[axis + 3]);
    return true;
}

static bool check_box(const karst_model_box *box, field_path path, karst_error *error) {
    return check_bounds(box->bounds, path, "", error) &&
           check_colour_field(box->colour, path, "colour", error);
}

static bool resolve_part(const karst_entity_type *type, size_t index, karst_error *error) {
    karst_model_part *part = (karst_model_part *)&type->parts[index];
    const field_path path = path_add_index((field_path){"parts"}, index);
    if (!check_name(part->name, path, "name", error))
        return false;
    if (find_part(type, index, part->name) >= 0)
        return fail_field(error, path, "name", "an earlier part is also called '%s'", part->name);
    part->parent_index = find_part(type, index, part->parent);
    if (part->parent && part->parent_index < 0)
        return fail_field(error, path, "parent", "no earlier part is called '%s'", part->parent);
    bool ok = check_bounds(part->voxel_bounds, path, "bounds", error);
    for (size_t box = 0; ok && box < part->box_count; box++)
        ok = check_box(&part->boxes[box], path_add_index(path_add_name(path, "boxes"), box), error);
    return ok;
}

static bool resolve_track(const karst_entity_type *type, karst_animation_track *track,
                          field_path path, karst_error *error) {
    track->part_index = find_part(type, type->part_count, track->part);
    if (track->part_index < 0)
        return fail_field(error, path, "part", "expected the name of a part, got '%s'",
                          track->part ? track->part : "nil");
    for (size_t index = 0; index < track->key_count; index++) {
        const float time = track->keys[index].time;
        if (time < 0 || time > 1 || (index > 0 && time <= track->keys[index - 1].time))
            return fail_field(error, path_add_index(path_add_name(path, "keys"), index), "",
                              "expected increasing times from 0 to 1, got %g", (double)time);
    }
    return true;
}

static bool resolve_animation(const karst_entity_type *type, const karst_animation *animation,
                              karst_error *error) {
    const field_path path = path_add_name((field_path){"animations"}, animation->name);
    bool ok = check_name(animation->name, path, "", error);
    for (size_t index = 0; ok && index < animation->track_count; index++)
        ok = resolve_track(type, (karst_animation_track *)&animation->tracks[index],
                           path_add_index(path_add_name(path, "tracks"), index), error);
    return ok;
}

static bool check_body_size(float size, const char *field, karst_error *error) {
    return size >= MIN_BODY_SIZE ||
           fail_field(error, (field_path){}, field, "expected %g to %d, got %g",
                      (double)MIN_BODY_SIZE, KARST_MAX_ENTITY_SIZE, (double)size);
}

bool entity_type_resolve(karst_entity_type *type, const content *content, karst_error *error) {
    const field_path root = {};
    bool ok = schema_validate(&entity_type_schema, type, content, error) &&
              check_name(type->name, root, "name", error) &&
              (!type->sounds || check_name(type->sounds, root, "sounds", error)) &&
              check_body_size(type->width, "width", error) &&
              check_body_size(type->height, "height", error);
    size_t voxel_count = 0;
    for (size_t index = 0; ok && index < type->part_count; index++) {
        ok = resolve_part(type, index, error);
        voxel_count += type->parts[index].voxel_count;
    }
    for (size_t index = 0; ok && index < type->animation_count; index++)
        ok = resolve_animation(type, &type->animations[index], error);
    return ok &&
           (voxel_count <= MAX_TYPE_VOXELS ||
            fail_field(error, root, "parts", "their models span %zu voxels, over the limit of %d",
                       voxel_count, MAX_TYPE_VOXELS));
}
