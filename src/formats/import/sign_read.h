// Reads the text of signs from the block entities of a Minecraft schematic.
#pragma once

#include "formats/model.h"
#include "formats/nbt.h"

typedef struct sign_format {
    bool has_json_lines;  // a string is a text component in JSON, as before Minecraft 1.21.5
    bool has_style_codes; // a section sign and the next character select a style
    int3 origin;          // which the positions of the entities are relative to
} sign_format;

// Karst's own exports hold their text verbatim.
sign_format sign_format_make(uint32_t data_version, bool is_karst_export);

// Adds to `model->cell_metadata` the text of each sign among its cells. `entities` is a list in
// `file`, or absent. An entity that is misplaced, malformed or too large is skipped.
[[nodiscard]] bool signs_read(model *model, const input *file, nbt_range entities,
                              sign_format format);

// The same, with `list` at the first element of the open list `entities`.
[[nodiscard]] bool signs_read_list(model *model, input *list, nbt_container entities,
                                   sign_format format);
