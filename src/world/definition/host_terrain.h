// Terrain from a host's generator. Such a world stores an empty recipe that names the generator.
#pragma once

#include "grid/content.h"

// Validates `desc->generator`.
[[nodiscard]] bool host_terrain_check(const karst_world_desc *desc, karst_error *error);

// Compiles the empty `recipe` that names `generator`.
[[nodiscard]] bool host_terrain_compile_recipe(const content *content, karst_generator generator,
                                               blob *recipe, karst_error *error);

// Sets `bound` if `terrain`, the recipe's name, refers to a generator. Fails unless `desc` provides
// the matching one, which a read-only world may omit.
[[nodiscard]] bool host_terrain_bind(karst_generator *bound, const char *terrain,
                                     const karst_world_desc *desc, karst_error *error);
