#include "base/result.h"
#include "terrain/reader.h"

static constexpr uint32_t RECIPE_MAGIC = 0x5043524Bu; // "KRCP"

static void read_header(reader *reader) {
    recipe *recipe = reader->recipe;
    reader_expect(reader, read_unsigned(reader, 4) == RECIPE_MAGIC, "the magic number is not KRCP");
    reader_expect(reader, read_unsigned(reader, 2) == RECIPE_VERSION,
                  "its format version needs a newer version of Karst");
    read_text(reader, recipe->name);
    recipe->spawn.rule = (spawn_rule)read_enum(reader, SPAWN_RULE_COUNT);
    karst_point *position = &recipe->spawn.position;
    position->x = read_double(reader);
    position->y = read_double(reader);
    position->z = read_double(reader);
    reader_expect(reader,
                  fabs(position->x) <= KARST_MAX_XZ && fabs(position->z) <= KARST_MAX_XZ &&
                      position->y >= KARST_MIN_Y && position->y <= KARST_MAX_Y,
                  "its spawn point is outside the world");
}

static void read_outputs(reader *reader) {
    static const field_type types[OUTPUT_COUNT] = {
        [OUTPUT_MATERIAL] = TYPE_MATERIAL,
        [OUTPUT_BLOCK] = TYPE_BLOCK,
        [OUTPUT_COVER] = TYPE_BLOCK,
    };
    for (output output = 0; output < OUTPUT_COUNT; output++)
        reader->recipe->outputs[output] = read_field(reader, types[output]);
}

bool recipe_open(recipe **out_recipe, blob stored, int64_t seed, block_table *blocks,
                 karst_error *error) {
    if (stored.size > MAX_RECIPE_BYTES)
        return fail(error, KARST_ERROR_LIMIT, "terrain recipe: more than %d bytes",
                    MAX_RECIPE_BYTES);
    recipe *recipe = heap_allocate_zeroed(blocks->content->heap, 1, sizeof *recipe + stored.size);
    if (!recipe)
        return fail_memory(error);
    recipe->heap = blocks->content->heap;
    recipe->blocks = blocks;
    reader reader = {.input = bytes_make_reader(stored.bytes, stored.size),
                     .error = error,
                     .recipe = recipe,
                     .blocks = blocks,
                     .seed = (uint64_t)seed};
    read_header(&reader);
    read_templates(&reader);
    read_nodes(&reader);
    read_outputs(&reader);
    read_rules(&reader);
    if (!reader_expect(&reader, bytes_get_remaining(&reader.input) == 0,
                       "trailing bytes after the last section")) {
        error_prefix(error, "terrain recipe");
        heap_free(recipe);
        return false;
    }
    *out_recipe = recipe;
    return true;
}

void recipe_close(recipe *recipe) { heap_free(recipe); }

const char *recipe_get_name(const recipe *recipe) { return recipe->name; }

spawn_hint recipe_get_spawn(const recipe *recipe) { return recipe->spawn; }
