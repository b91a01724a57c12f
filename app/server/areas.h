// Protected areas: named boxes that only their members may edit. Each is a record of the world,
// and a barrier to its water until the world closes.
#pragma once

#include "karst.h"
#include "shared/array.h"

enum { MAX_AREA_NAME_LENGTH = 48, MAX_AREA_COUNT = 4096 };

typedef struct area {
    char name[MAX_AREA_NAME_LENGTH + 1];
    karst_box box; // with ordered corners
    char *members; // names, each followed by a newline
} area;

// The zero value is empty.
typedef ARRAY(area) area_list;

[[nodiscard]] bool areas_load(area_list *areas, karst_world *world, karst_error *error);
void areas_free(area_list *areas);

// Adds or replaces the area `name`. It copies `members`.
[[nodiscard]] bool areas_put(area_list *areas, karst_world *world, const char *name, karst_box box,
                             const char *members, karst_error *error);
[[nodiscard]] bool areas_remove(area_list *areas, karst_world *world, const char *name,
                                karst_error *error);

// Fails if `change` alters a protected cell, unless `player_name` is a member of one of the areas
// that contain that cell.
[[nodiscard]] bool areas_check_change(const area_list *areas, const char *player_name,
                                      const karst_change *change, karst_error *error);
