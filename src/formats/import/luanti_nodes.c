#include "formats/import/luanti_nodes.h"

#include "base/result.h"

typedef enum node_role : uint8_t { ROLE_NONE, ROLE_DOOR, ROLE_DOOR_FILLER, ROLE_RAIL } node_role;

// By cell value.
typedef struct node_table {
    node_role roles[UINT16_MAX + 1];
    uint16_t derived[UINT16_MAX + 1][2]; // a door's upper half, or a rail along z and along x
} node_table;

static bool has_prefix(const char *name, const char *prefix) {
    return strncmp(name, prefix, strlen(prefix)) == 0;
}

static node_role find_role(const model_entry *entry) {
    const char *name = entry->name;
    return entry->stored_name                                               ? ROLE_NONE
           : has_prefix(name, "doors:door_")                                ? ROLE_DOOR
           : has_prefix(name, "doors:hidden")                               ? ROLE_DOOR_FILLER
           : has_prefix(name, "carts:") || has_prefix(name, "default:rail") ? ROLE_RAIL
                                                                            : ROLE_NONE;
}

static uint16_t derive_entry(model *model, input *file, node_table *table, uint16_t value,
                             bool is_along_x) {
    uint16_t *derived = &table->derived[value][is_along_x];
    if (*derived)
        return *derived;
    const model_entry source = *model_get_entry(model, value);
    *derived = model_add_entry(model, file, source.name, strlen(source.name));
    if (*derived) {
        const bool is_rail = table->roles[value] == ROLE_RAIL;
        model_get_entry(model, *derived)->param2 = is_rail ? is_along_x : source.param2;
        model_get_entry(model, *derived)->is_upper_half = !is_rail;
        table->roles[*derived] = is_rail ? ROLE_RAIL : ROLE_NONE;
    }
    return *derived;
}

static uint16_t get_neighbour(const model *model, int3 cell, karst_face face) {
    return sparse_get(&model->cells, int3_add(cell, get_face_normal(face)));
}

static void connect_brick(model *model, input *file, node_table *table, brick *brick) {
    FOR_BOX (cell, get_brick_bounds(brick->origin)) {
        uint16_t *value = &brick->values[get_brick_index(cell)];
        if (table->roles[*value] == ROLE_RAIL) {
            const bool is_along_x =
                table->roles[get_neighbour(model, cell, KARST_FACE_WEST)] == ROLE_RAIL ||
                table->roles[get_neighbour(model, cell, KARST_FACE_EAST)] == ROLE_RAIL;
            *value = derive_entry(model, file, table, *value, is_along_x);
        } else if (table->roles[*value] == ROLE_DOOR_FILLER) {
            const uint16_t below = get_neighbour(model, cell, KARST_FACE_BOTTOM);
            if (table->roles[below] == ROLE_DOOR)
                *value = derive_entry(model, file, table, below, false);
        }
    }
}

bool luanti_connect_nodes(model *model, input *file) {
    node_table *table = heap_allocate_zeroed(model->heap, 1, sizeof *table);
    if (!table)
        return fail_memory(file->error);
    bool is_needed = false;
    for (int value = 1; value <= model_count_entries(model); value++) {
        table->roles[value] = find_role(model_get_entry(model, value));
        is_needed |= table->roles[value] >= ROLE_DOOR_FILLER;
    }
    const size_t brick_count = is_needed ? sparse_get_brick_count(&model->cells) : 0;
    for (size_t index = 0; index < brick_count && input_report_progress(file, 1, 1); index++)
        connect_brick(model, file, table, sparse_get_brick(&model->cells, index));
    heap_free(table);
    return !file->reader.failed;
}
