#include "world/definition/host_terrain.h"

#include "base/result.h"
#include "pack/pack.h"

#include <stdio.h>
#include <string.h>

// No preset or recipe file has a slash in its name.
#define PREFIX "generator/"

bool host_terrain_check(const karst_world_desc *desc, karst_error *error) {
    const karst_generator *generator = &desc->generator;
    if (!generator->fill && !generator->name && !generator->bound)
        return true;
    if (!generator->fill || !generator->name || !generator->name[0] ||
        strlen(generator->name) > KARST_MAX_GENERATOR_NAME)
        return fail(error, KARST_ERROR_ARGUMENT,
                    "a generator needs a fill function, and a name of 1 to %d bytes",
                    KARST_MAX_GENERATOR_NAME);
    return !desc->terrain || fail(error, KARST_ERROR_ARGUMENT,
                                  "a world cannot have both terrain '%s' and generator '%s'",
                                  desc->terrain, generator->name);
}

bool host_terrain_compile_recipe(const content *content, karst_generator generator, blob *recipe,
                                 karst_error *error) {
    char name[sizeof PREFIX + KARST_MAX_GENERATOR_NAME];
    snprintf(name, sizeof name, PREFIX "%s", generator.name);
    return pack_compile_recipe_as(content, "void", name, recipe, error);
}

bool host_terrain_bind(karst_generator *bound, const char *terrain, const karst_world_desc *desc,
                       karst_error *error) {
    const char *path = desc->mode == KARST_OPEN_IN_MEMORY ? "the world" : desc->path;
    const char *provided = desc->generator.name;
    if (strncmp(terrain, PREFIX, strlen(PREFIX)) != 0)
        return !provided || fail(error, KARST_ERROR_ARGUMENT,
                                 "%s: its cells come from terrain '%s', not from generator '%s'",
                                 path, terrain, provided);
    const char *required = terrain + strlen(PREFIX);
    if (provided && strcmp(provided, required) != 0)
        return fail(error, KARST_ERROR_ARGUMENT,
                    "%s: its terrain comes from generator '%s', not '%s'", path, required,
                    provided);
    if (!provided && desc->mode != KARST_OPEN_READ_ONLY)
        return fail(error, KARST_ERROR_FILE,
                    "%s: its terrain comes from generator '%s', which this program lacks", path,
                    required);
    *bound = desc->generator;
    bound->name = required;
    return true;
}
