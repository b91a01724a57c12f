#include "pack/shape_schema.h"

#include "grid/block_model.h"
#include "pack/schema_macros.h"

enum { MAX_HEIGHT = MODEL_MAX_COLLISION_HEIGHT / MODEL_SIXTEENTH };

#define RECORD karst_property_desc
static const schema_field property_fields[] = {
    FIELD(nullptr, name, SCHEMA_STRINGS, .rows = 1),
    FIELD("", values, SCHEMA_STRINGS, .rows = KARST_MAX_PROPERTY_VALUES),
    FIELD("rotated", rotated, SCHEMA_STRINGS, .rows = KARST_MAX_PROPERTY_VALUES),
    FIELD("mirrored", mirrored, SCHEMA_STRINGS, .rows = KARST_MAX_PROPERTY_VALUES),
    FIELD("offsets", offsets, SCHEMA_INTEGERS, .rows = KARST_MAX_BLOCK_CELLS, .columns = 3,
          .min = 1 - KARST_MAX_BLOCK_CELLS, .max = KARST_MAX_BLOCK_CELLS - 1),
};
const schema property_schema =
    SCHEMA(property_fields, .keyed_example = "{ open = { false, true } }");
#undef RECORD

#define RECORD karst_box_desc
static const schema_field box_fields[] = {
    FIELD("", bounds, SCHEMA_NUMBERS, .rows = 1, .columns = 6, .max = MAX_HEIGHT),
    FIELD("tiles", tiles, SCHEMA_TILES, .rows = KARST_FACE_COUNT),
    FIELD("uv", uv, SCHEMA_NUMBERS, .rows = KARST_FACE_COUNT, .columns = 4, .max = 16),
    STRING(tint),
    FACES(hidden, MODEL_ALL_FACES),
    FLAG(flat_lit),
    FLAG(arm),
    FACES(connected, MODEL_HORIZONTAL_FACES),
    FACES(unconnected, MODEL_HORIZONTAL_FACES),
};
static const schema box_schema = SCHEMA(box_fields);
#undef RECORD

#define RECORD karst_quad_desc
static const schema_field quad_fields[] = {
    FIELD("", corners, SCHEMA_NUMBERS, .rows = 4, .columns = 3, .min = -8, .max = 24),
    FIELD("tile", tile, SCHEMA_TILES, .rows = 1),
    FIELD("uv", uv, SCHEMA_NUMBERS, .rows = 4, .columns = 2, .max = 16),
    STRING(tint),
    FLAG(flat_lit),
};
static const schema quad_schema = SCHEMA(quad_fields);
#undef RECORD

static const char *const flip_names[] = {"none", "x", "y", "z", nullptr};
static const char *const support_names[] = {"none", "floor", "ceiling", "wall", nullptr};

#define RECORD karst_case_desc
static const schema_field case_fields[] = {
    STRING(when),
    LIST("boxes", boxes, box_schema, KARST_MAX_SHAPE_PARTS),
    LIST("quads", quads, quad_schema, KARST_MAX_SHAPE_PARTS),
    LIST("selection", selection, box_schema, KARST_MAX_SHAPE_PARTS),
    LIST("collision", collision, box_schema, KARST_MAX_SHAPE_PARTS),
    VOXEL_FIELDS,
    FIELD("tiles", tiles, SCHEMA_TILES, .rows = KARST_FACE_COUNT),
    FIELD("light", light, SCHEMA_INTEGERS, .rows = 1, .columns = 3, .max = KARST_MAX_LIGHT),
    FIELD("flip", flip, SCHEMA_CHOICE, .max = KARST_FLIP_Z, .choices = flip_names),
    FIELD("support", support, SCHEMA_CHOICE, .max = KARST_SUPPORT_WALL, .choices = support_names),
    FIELD("item_count", item_count, SCHEMA_INTEGERS, .rows = 1, .columns = 1, .max = 64),
    FIELD("text", text, SCHEMA_NUMBERS, .rows = 1, .columns = 6, .max = 16),
    FLAG(invisible),
    FLAG(passable),
    FLAG(climbable),
    FLAG(foliage),
    FLAG(snaps_to_ground),
    FLAG(watertight),
    FLAG(waterlogged),
    FLAG(replaceable),
};
const schema case_schema = SCHEMA(case_fields, .voxels_offset = offsetof(RECORD, voxel_size));
#undef RECORD

#define RECORD karst_rule_desc
static const schema_field rule_fields[] = {
    STRING(when), FACES(side, MODEL_ALL_FACES), STRING(neighbour), STRING(set), STRING(error),
};
static const schema rule_schema = SCHEMA(rule_fields);
#undef RECORD

#define RECORD karst_shape_desc
static const schema_field shape_fields[] = {
    LIST("states", properties, property_schema, KARST_MAX_PROPERTIES),
    FIELD(nullptr, base, SCHEMA_INLINE, .element = &case_schema),
    LIST("cases", cases, case_schema, KARST_MAX_SHAPE_CASES),
    LIST("placement", placement, rule_schema, KARST_MAX_SHAPE_RULES),
    LIST("connections", connections, rule_schema, KARST_MAX_SHAPE_RULES),
    LIST("merges", merges, rule_schema, KARST_MAX_SHAPE_RULES),
    STRING(use),
    LIST("use_with", use_with, rule_schema, KARST_MAX_SHAPE_RULES),
    STRING(group),
    FACES(connects, MODEL_HORIZONTAL_FACES),
    FLAG(fixed_tiles),
};
const schema shape_schema = SCHEMA(shape_fields);

static_assert(sizeof(karst_flip) == 4 && sizeof(karst_support) == 4 && sizeof(int) == 4 &&
              sizeof(float) == 4);

// NOLINTNEXTLINE(misc-no-recursion): the schemas nest three deep
static void visit_tiles(const schema *schema, const uint8_t *record, tile_visitor *visit,
                        void *context) {
    FOR_FIELDS (field, schema) {
        if (field->type == SCHEMA_INLINE)
            visit_tiles(field->element, record + field->offset, visit, context);
        const schema_list list =
            field->type == SCHEMA_LIST ? schema_get_list(field, record) : (schema_list){};
        for (size_t index = 0; index < list.count; index++)
            visit_tiles(field->element, list.elements + index * field->element->size, visit,
                        context);
        for (int index = 0; field->type == SCHEMA_TILES && index < field->rows; index++) {
            const char **name = (const char **)(record + field->offset) + index;
            if (*name)
                visit(context, name);
        }
    }
}

void shape_visit_tiles(const karst_shape_desc *shape, tile_visitor *visit, void *context) {
    visit_tiles(&shape_schema, (const uint8_t *)shape, visit, context);
}
