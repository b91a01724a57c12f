// Converts COMMAND_BUILD to the library's descriptor, for its handler and for its preview.
#pragma once

#include "sim/player.h"

// `desc` points into the struct, which must therefore not be copied.
typedef struct build_description {
    karst_build_desc desc;
    karst_pattern_entry entries[MAX_BLEND_BLOCKS];
    karst_block listed[MAX_BLEND_BLOCKS];
} build_description;

// `command` must be valid.
[[nodiscard]] bool build_describe_command(build_description *description, const player *author,
                                          const command *command, karst_error *error);

// Sets only the geometry, which is all that karst_build_get_bounds needs.
karst_build_desc build_describe_geometry(const build_request *request);
