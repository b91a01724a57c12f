#include "server/areas.h"

#include "common/failure.h"
#include "common/printable_text.h"

#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The value of a record is the box, then the members.
#define KEY_PREFIX "area/"
enum { KEY_SIZE = sizeof KEY_PREFIX + MAX_AREA_NAME_LENGTH };

static area *find_area(const area_list *areas, const char *name) {
    for (size_t index = 0; index < areas->count; index++)
        if (strcmp(areas->items[index].name, name) == 0)
            return &areas->items[index];
    return nullptr;
}

static void sort_pair(int32_t *low, int32_t *high) {
    const int32_t first = *low;
    if (first > *high) {
        *low = *high;
        *high = first;
    }
}

// Initializes `area`, and reserves its entry in `areas`.
static bool create_area(area_list *areas, area *area, const char *name, karst_box box,
                        const char *members, karst_error *error) {
    if (!*name || strlen(name) > MAX_AREA_NAME_LENGTH)
        return failure(error, KARST_ERROR_ARGUMENT, "the name of an area has 1 to %d bytes",
                       MAX_AREA_NAME_LENGTH);
    if (areas->count == MAX_AREA_COUNT && !find_area(areas, name))
        return failure(error, KARST_ERROR_LIMIT, "a world has at most %d areas", MAX_AREA_COUNT);
    sort_pair(&box.low.x, &box.high.x);
    sort_pair(&box.low.y, &box.high.y);
    sort_pair(&box.low.z, &box.high.z);
    *area = (struct area){.box = box};
    snprintf(area->name, sizeof area->name, "%s", name);
    replace_unprintable_characters(area->name);
    if (array_reserve(areas, areas->count + 1))
        area->members = strdup(members);
    return area->members || failure(error, KARST_ERROR_MEMORY, "no memory for the area");
}

// Flow has no author, so no water may cross the boundary of an area.
static bool update_barriers(const area_list *areas, karst_world *world, karst_error *error) {
    karst_box *boxes = calloc(areas->count + 1, sizeof *boxes);
    if (!boxes)
        return failure(error, KARST_ERROR_MEMORY, "no memory for the protected areas");
    for (size_t index = 0; index < areas->count; index++)
        boxes[index] = areas->items[index].box;
    const bool ok = karst_flow_set_barriers(world, boxes, areas->count, error);
    free(boxes);
    return ok;
}

typedef struct area_loader {
    area_list *areas;
    karst_world *world;
    karst_error *error;
    bool ok;
} area_loader;

static bool load_area(area_loader *loader, const char *key) {
    const void *bytes;
    size_t size;
    karst_box box;
    if (!karst_record_load(loader->world, key, &bytes, &size, loader->error))
        return false;
    if (size < sizeof box)
        return failure(loader->error, KARST_ERROR_DATA,
                       "the record of a protected area is damaged");
    memcpy(&box, bytes, sizeof box);
    area area;
    if (!create_area(loader->areas, &area, key + strlen(KEY_PREFIX), box,
                     (const char *)bytes + sizeof box, loader->error))
        return false;
    loader->areas->items[loader->areas->count++] = area;
    return true;
}

static bool visit_record(void *context, const char *key) {
    area_loader *loader = context;
    return loader->ok = load_area(loader, key);
}

bool areas_load(area_list *areas, karst_world *world, karst_error *error) {
    area_loader loader = {areas, world, error, true};
    return karst_record_list(world, KEY_PREFIX, visit_record, &loader, error) && loader.ok &&
           update_barriers(areas, world, error);
}

void areas_free(area_list *areas) {
    for (size_t index = 0; index < areas->count; index++)
        free(areas->items[index].members);
    array_free(areas);
}

static bool write_record(karst_world *world, const area *area, karst_error *error) {
    char key[KEY_SIZE];
    snprintf(key, sizeof key, KEY_PREFIX "%s", area->name);
    const size_t size = sizeof area->box + strlen(area->members);
    char *value = malloc(size + 1);
    if (!value)
        return failure(error, KARST_ERROR_MEMORY, "no memory for the area");
    memcpy(value, &area->box, sizeof area->box);
    memcpy(value + sizeof area->box, area->members, size + 1 - sizeof area->box);
    const bool ok = karst_record_put(world, key, value, size, error);
    free(value);
    return ok;
}

bool areas_put(area_list *areas, karst_world *world, const char *name, karst_box box,
               const char *members, karst_error *error) {
    area created;
    if (!create_area(areas, &created, name, box, members, error))
        return false;
    if (!write_record(world, &created, error)) {
        free(created.members);
        return false;
    }
    area *entry = find_area(areas, created.name);
    if (entry)
        free(entry->members);
    else
        entry = &areas->items[areas->count++];
    *entry = created;
    return update_barriers(areas, world, error);
}

bool areas_remove(area_list *areas, karst_world *world, const char *name, karst_error *error) {
    area *area = find_area(areas, name);
    if (!area)
        return failure(error, KARST_ERROR_ARGUMENT, "there is no area '%s'", name);
    char key[KEY_SIZE];
    snprintf(key, sizeof key, KEY_PREFIX "%s", area->name);
    if (!karst_record_delete(world, key, error))
        return false;
    free(area->members);
    *area = areas->items[--areas->count];
    return update_barriers(areas, world, error);
}

// ---- Enforcement ----

// It ignores case as the access list does, where names are unique by that comparison.
static bool has_member(const area *area, const char *name) {
    const size_t length = strlen(name);
    for (const char *line = area->members, *end; (end = strchr(line, '\n')); line = end + 1)
        if ((size_t)(end - line) == length && sqlite3_strnicmp(line, name, (int)length) == 0)
            return true;
    return false;
}

static bool boxes_intersect(karst_box first, karst_box second) {
    return first.low.x <= second.high.x && second.low.x <= first.high.x &&
           first.low.y <= second.high.y && second.low.y <= first.high.y &&
           first.low.z <= second.high.z && second.low.z <= first.high.z;
}

typedef struct area_overlap {
    const area *area;
    bool is_member;
} area_overlap;

typedef struct change_check {
    ARRAY(area_overlap) overlaps;
    const area *violated; // the area of `cell`, or nullptr
    karst_cell cell;
} change_check;

static bool check_cell(void *context, const karst_cell_change *change) {
    change_check *check = context;
    const area *violated = nullptr;
    for (size_t index = 0; index < check->overlaps.count; index++) {
        const area_overlap *overlap = &check->overlaps.items[index];
        if (!boxes_intersect(overlap->area->box, (karst_box){change->cell, change->cell}))
            continue;
        if (overlap->is_member)
            return true;
        violated = overlap->area;
    }
    check->violated = violated;
    check->cell = change->cell;
    return !violated;
}

bool areas_check_change(const area_list *areas, const char *player_name, const karst_change *change,
                        karst_error *error) {
    change_check check = {};
    bool may_violate = false, ok = true;
    for (size_t index = 0; ok && index < areas->count; index++) {
        const area *area = &areas->items[index];
        if (!boxes_intersect(area->box, change->box))
            continue;
        const bool is_member = has_member(area, player_name);
        may_violate |= !is_member;
        ok = array_reserve(&check.overlaps, check.overlaps.count + 1) ||
             failure(error, KARST_ERROR_MEMORY, "no memory to check the protected areas");
        if (ok)
            check.overlaps.items[check.overlaps.count++] = (area_overlap){area, is_member};
    }
    ok = ok && (!may_violate || karst_change_list_cells(change, check_cell, &check, error));
    array_free(&check.overlaps);
    return ok && (!check.violated ||
                  failure(error, KARST_ERROR_ARGUMENT, "%d,%d,%d is in the protected area '%s'",
                          check.cell.x, check.cell.y, check.cell.z, check.violated->name));
}
