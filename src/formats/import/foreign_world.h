// Reads a box from another game's world, which is too large to read whole and is never changed.
#pragma once

#include "formats/model.h"
#include "grid/patch.h"

enum { FOREIGN_WORLD_MAX_SIDE = 1 << 15 };

// Each reads the ordered `box` of the world at `path` into an empty `model`. `file` holds no bytes:
// it has the error and the progress. Call model_free afterwards, even on failure.
[[nodiscard]] bool luanti_map_read(model *model, const char *path, karst_box box, input *file);
[[nodiscard]] bool minecraft_regions_read(model *model, const char *path, karst_box box,
                                          input *file);

// Whether `path` is a world directory, a region directory or file, or a Luanti map database.
bool is_foreign_world(const char *path);

// As the readers above, for `desc->path` and `desc->box`. Sets `format` to the name of the game.
[[nodiscard]] bool foreign_world_read(model *model, const karst_import_desc *desc, input *file,
                                      const char **format);

// Both games store cubes of BRICK_SIZE cells. Returns the coordinates of those that `box` touches.
static inline karst_box box_to_sections(karst_box box) {
    return (karst_box){{box.low.x >> 4, box.low.y >> 4, box.low.z >> 4},
                       {box.high.x >> 4, box.high.y >> 4, box.high.z >> 4}};
}

static inline karst_box get_section_bounds(int3 section) {
    return get_brick_bounds(
        (int3){section.x * BRICK_SIZE, section.y * BRICK_SIZE, section.z * BRICK_SIZE});
}

// Each decodes the stored bytes in `file` of one map block or chunk, and adds its cells in `box`.
[[nodiscard]] bool luanti_block_read(model *model, input *file, karst_box box);
[[nodiscard]] bool minecraft_chunk_read(model *model, input *file, karst_box box);
