#include "pack/shape_check.h"

#include "base/result.h"
#include "base/text.h"
#include "grid/block_text.h"
#include "grid/state_condition.h"
#include "grid/state_traits.h"
#include "pack/schema_check.h"
#include "pack/shape_schema.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_WORD_LENGTH = 24, MAX_VOXEL_MODELS = 8 };

typedef struct checker {
    const karst_shape_desc *shape;
    const content *content;
    size_t part_count, voxel_model_count;
    karst_error *error;
} checker;

// ---- Properties -----------------------------------------------------------------------------

static const field_path states_path = {"states"};

static bool is_valid_word(const char *word) {
    return word && strlen(word) <= MAX_WORD_LENGTH &&
           !word[strspn(word, "abcdefghijklmnopqrstuvwxyz0123456789_")];
}

static bool check_words(checker *checker, const karst_property_desc *property) {
    const int count = property_count_values(property);
    if (!is_valid_word(property->name) || strcmp(property->name, "tint") == 0 ||
        &checker->shape->properties[shape_find_property(checker->shape, property->name)] !=
            property)
        return fail_field(checker->error, states_path, property->name,
                          "expected a new name of up to %d of a-z, 0-9 and '_', and not 'tint'",
                          MAX_WORD_LENGTH);
    if (count < 2)
        return fail_field(checker->error, states_path, property->name, "expected 2 to %d values",
                          KARST_MAX_PROPERTY_VALUES);
    for (int index = 0; index < count; index++)
        if (!is_valid_word(property->values[index]) ||
            property_find_value(property, property->values[index]) != index)
            return fail_field(checker->error, states_path, property->name,
                              "expected distinct values of up to %d of a-z, 0-9 and '_', got '%s'",
                              MAX_WORD_LENGTH, property->values[index]);
    return true;
}

// Requires that every value has an image under a quarter turn, or a mirror.
static bool check_closure(checker *checker, const karst_property_desc *property, bool is_mirror) {
    const char *field = is_mirror ? "mirrored" : "rotated";
    const char *key = transform_state_key(
        property->name, (grid_transform){!is_mirror, is_mirror ? KARST_MIRROR_X : 0});
    for (int index = 0; index < property_count_values(property); index++) {
        char scratch[STATE_WORD_SIZE];
        const char *value = property_transform_value(property, index, is_mirror, scratch);
        if (!state_set_value(checker->shape, &(block_state){}, key, value))
            return fail_field(checker->error, states_path, property->name,
                              "when %s, '%s' becomes '%s=%s'; add that, or list `%s`", field,
                              property->values[index], key, value, field);
    }
    return true;
}

// Requires that four quarter turns are the identity, and that each mirror is its own inverse.
static bool check_identities(checker *checker, size_t index) {
    const karst_shape_desc *shape = checker->shape;
    const grid_transform half_turn = {2, 0}, mirror = {0, KARST_MIRROR_X},
                         diagonal = {1, KARST_MIRROR_X};
    const grid_transform involutions[] = {half_turn, mirror, diagonal};
    for (block_state state = {};
         state.values[index] < property_count_values(&shape->properties[index]);
         state.values[index]++)
        for (const grid_transform *step = involutions; step < involutions + COUNT_OF(involutions);
             step++)
            if (state_transform(shape, state_transform(shape, state, *step), *step).values[index] !=
                state.values[index])
                return fail_field(checker->error, states_path, shape->properties[index].name,
                                  "four rotations, or two mirrors, must restore every value");
    return true;
}

static bool check_offsets(checker *checker, const karst_property_desc *property) {
    const int count = property_count_values(property);
    const karst_shape_desc alone = {.properties = property, .property_count = 1};
    if (shape_find_span(&alone) < 0)
        return true;
    bool is_valid = count <= KARST_MAX_BLOCK_CELLS &&
                    &checker->shape->properties[shape_find_span(checker->shape)] == property &&
                    memcmp(property->offsets[0], (int[3]){}, sizeof(int[3])) == 0;
    for (int index = 1; is_valid && index < count; index++) {
        int min_distance = INT32_MAX;
        for (int earlier = 0; earlier < index; earlier++) {
            const int *a = property->offsets[index], *b = property->offsets[earlier];
            min_distance =
                min_int(min_distance, abs(a[0] - b[0]) + abs(a[1] - b[1]) + abs(a[2] - b[2]));
        }
        is_valid = min_distance == 1;
    }
    return is_valid ||
           fail_field(checker->error, path_add_name(states_path, property->name), "offsets",
                      "expected { 0, 0, 0 }, then for each further value a new cell next to an "
                      "earlier one; at most %d cells, in one state of the block",
                      KARST_MAX_BLOCK_CELLS);
}

static bool check_properties(checker *checker) {
    const karst_shape_desc *shape = checker->shape;
    size_t state_count = 1, text_length = 0;
    for (size_t index = 0; index < shape->property_count; index++) {
        const karst_property_desc *property = &shape->properties[index];
        if (!check_words(checker, property))
            return false;
        size_t max_length = 0;
        for (int value = 0; value < property_count_values(property); value++)
            if (strlen(property->values[value]) > max_length)
                max_length = strlen(property->values[value]);
        text_length += strlen(property->name) + max_length + 2;
        state_count *= (size_t)property_count_values(property);
        if (state_count > KARST_MAX_BLOCK_STATES || text_length > MAX_STATE_TEXT_LENGTH)
            return fail_field(checker->error, states_path, "",
                              "expected at most %d combinations, each of at most %d characters",
                              KARST_MAX_BLOCK_STATES, MAX_STATE_TEXT_LENGTH);
    }
    bool ok = true;
    for (size_t index = 0; ok && index < shape->property_count; index++) {
        const karst_property_desc *property = &shape->properties[index];
        ok = check_closure(checker, property, false) && check_closure(checker, property, true) &&
             check_identities(checker, index) && check_offsets(checker, property);
    }
    return ok;
}

// ---- Cases and rules ------------------------------------------------------------------------

static bool check_condition(checker *checker, const char *text, unsigned options, field_path path,
                            const char *name) {
    karst_error cause;
    return condition_validate(checker->shape, text, options, &cause) ||
           fail_field(checker->error, path, name, "%s", cause.message);
}

static bool check_tint(checker *checker, const char *tint, field_path path) {
    return check_colour_field(tint, path, "tint", checker->error);
}

static bool check_bounds(checker *checker, const float bounds[6], bool may_be_tall,
                         field_path path) {
    for (int axis = 0; axis < 3; axis++) {
        const float low = bounds[axis], high = bounds[axis + 3];
        if (low > high || (high > 16 && !(may_be_tall && axis == 1)))
            return fail_field(checker->error, path, "",
                              "expected a low and a high %c from 0 to 16, got %g and %g",
                              'x' + axis, (double)low, (double)high);
    }
    return true;
}

static bool check_boxes(checker *checker, const karst_box_desc *boxes, size_t count,
                        field_path path, const char *name) {
    checker->part_count += count;
    for (size_t index = 0; index < count; index++) {
        const karst_box_desc *box = &boxes[index];
        const field_path inner = path_add_index(path_add_name(path, name), index);
        if (!check_bounds(checker, box->bounds, strcmp(name, "collision") == 0, inner) ||
            !check_tint(checker, box->tint, inner))
            return false;
        if ((box->arm || box->connected || box->unconnected) &&
            shape_find_property(checker->shape, "axis") >= 0)
            return fail_field(checker->error, inner, "", "a block with an 'axis' cannot connect");
    }
    return true;
}

static bool check_voxel_model_count(checker *checker, const karst_case_desc *item,
                                    field_path path) {
    checker->voxel_model_count += item->voxel_count > 0;
    return checker->voxel_model_count <= MAX_VOXEL_MODELS ||
           fail_field(checker->error, path, "model", "a block has at most %d", MAX_VOXEL_MODELS);
}

static bool check_case(checker *checker, const karst_case_desc *item, field_path path) {
    bool ok = check_condition(checker, item->when, 0, path, "when") &&
              check_boxes(checker, item->boxes, item->box_count, path, "boxes") &&
              check_boxes(checker, item->selection, item->selection_count, path, "selection") &&
              check_boxes(checker, item->collision, item->collision_count, path, "collision") &&
              check_bounds(checker, item->text, false, path_add_name(path, "text")) &&
              check_voxel_model_count(checker, item, path);
    for (size_t index = 0; ok && index < item->quad_count; index++)
        ok = check_tint(checker, item->quads[index].tint,
                        path_add_index(path_add_name(path, "quads"), index));
    checker->part_count += item->quad_count;
    return ok && (checker->part_count <= KARST_MAX_SHAPE_PARTS ||
                  fail_field(checker->error, path, "boxes",
                             "a block has at most %d boxes and quads", KARST_MAX_SHAPE_PARTS));
}

// Which fields the rules of one list take.
typedef struct rule_usage {
    const char *name;
    bool has_click, requires_side, has_neighbour, has_set;
} rule_usage;

static bool check_rule(checker *checker, const karst_rule_desc *rule, rule_usage usage,
                       field_path path) {
    if (!rule->side && (usage.requires_side || rule->neighbour))
        return fail_field(checker->error, path, "side", "is required here");
    if (rule->side && usage.has_neighbour && !checker->shape->group)
        return fail_field(checker->error, path, "side", "requires the block to have a `group`");
    if (usage.has_set && !rule->set && !rule->error)
        return fail_field(checker->error, path, "set", "is required here");
    const char *unused = rule->error && !usage.has_click           ? "error"
                         : rule->neighbour && !usage.has_neighbour ? "neighbour"
                         : rule->set && !usage.has_set             ? "set"
                                                                   : nullptr;
    if (unused)
        return fail_field(checker->error, path, unused, "has no meaning in `%s`", usage.name);
    const unsigned options = usage.has_click ? CONDITION_HAS_CLICK : 0;
    return check_condition(checker, rule->when, options, path, "when") &&
           check_condition(checker, rule->neighbour, CONDITION_HAS_SAME, path, "neighbour") &&
           check_condition(checker, rule->set, options | CONDITION_IS_ASSIGNMENT, path, "set");
}

static bool check_rules(checker *checker, const karst_rule_desc *rules, size_t count,
                        rule_usage usage) {
    for (size_t index = 0; index < count; index++)
        if (!check_rule(checker, &rules[index], usage,
                        path_add_index(path_add_name((field_path){}, usage.name), index)))
            return false;
    return true;
}

bool shape_validate(const karst_shape_desc *shape, const content *content, karst_error *error) {
    checker checker = {.shape = shape, .content = content, .error = error};
    const field_path root = {};
    bool ok = schema_validate(&shape_schema, shape, content, error) && check_properties(&checker) &&
              check_case(&checker, &shape->base, root);
    for (size_t index = 0; ok && index < shape->case_count; index++)
        ok = check_case(&checker, &shape->cases[index],
                        path_add_index((field_path){"cases"}, index));
    if (ok && shape->base.when)
        return fail_field(error, root, "when", "belongs in `cases`");
    if (ok && shape->use &&
        (shape_find_property(shape, shape->use) < 0 ||
         shape_find_property(shape, shape->use) == shape_find_span(shape)))
        return fail_field(error, root, "use",
                          "expected a state that the block has, without offsets, got '%s'",
                          shape->use);
    return ok &&
           check_rules(&checker, shape->placement, shape->placement_count,
                       (rule_usage){.name = "placement",
                                    .has_click = true,
                                    .has_neighbour = true,
                                    .has_set = true}) &&
           check_rules(
               &checker, shape->connections, shape->connection_count,
               (rule_usage){.name = "connections", .has_neighbour = true, .has_set = true}) &&
           check_rules(&checker, shape->merges, shape->merge_count,
                       (rule_usage){.name = "merges", .requires_side = true, .has_set = true}) &&
           check_rules(
               &checker, shape->use_with, shape->use_with_count,
               (rule_usage){.name = "use_with", .requires_side = true, .has_neighbour = true});
}

bool shape_validate_replacement(const karst_shape_desc *shape, const karst_shape_desc *replaced,
                                karst_error *error) {
    for (size_t index = 0; index < replaced->property_count; index++) {
        const karst_property_desc *property = &replaced->properties[index];
        for (int value = 0; value < property_count_values(property); value++) {
            block_state state = {};
            if (!state_set_value(shape, &state, property->name, property->values[value]) ||
                (value == 0 && !state_values_equal(state, (block_state){})))
                return fail_field(
                    error, states_path, property->name,
                    "it must keep '%s'%s, or the placed blocks would lose their state",
                    property->values[value], value ? "" : " as its first value");
        }
    }
    return true;
}
