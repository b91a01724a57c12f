#include "formats/foreign.h"

#include "base/bits.h"
#include "base/result.h"
#include "formats/colours.h"
#include "sandbox/sandbox.h"

#include <stdio.h>
#include <stdlib.h>

// The tables are trusted code, and a palette may have tens of thousands of names.
enum { TABLE_SECONDS = 600, RESULT_SIZE = 2 * BLOCK_TEXT_SIZE, RESULT_COUNT = 3 };

static const char *const table_files[] = {"foreign.lua", "foreign_stand_ins.lua",
                                          "foreign_states.lua", "foreign_versions.lua",
                                          "foreign_luanti.lua"};

// A built-in block of each preset shape. It represents the blocks that share its shape.
static const char *const archetypes[ARCHETYPE_COUNT] = {
    "log",         "stone_slab", "stone_stairs",    "glass_pane",  "fence",
    "ladder",      "door",       "torch",           "tall_grass",  "cobblestone_wall",
    "stone_slope", "beam",       "planks_trapdoor", "planks_gate", "carpet"};

// Calls `lookup` with the base of `name`, a table of its states, and `arguments`.
typedef struct query {
    const char *lookup;
    const block_name *name;
    const char *arguments[2];                // nullptr for nil
    char results[RESULT_COUNT][RESULT_SIZE]; // empty for nil
} query;

void translator_close(translator *translator) { sandbox_close(translator->lua); }

static int call_lookup(lua_State *lua) {
    query *request = lua_touserdata(lua, 1);
    const block_name *name = request->name;
    lua_getfield(lua, 2, request->lookup);
    lua_pushstring(lua, name->base);
    lua_createtable(lua, 0, name->count);
    for (int index = 0; index < name->count; index++) {
        lua_pushstring(lua, name->states[index].value);
        lua_setfield(lua, -2, name->states[index].key);
    }
    for (size_t index = 0; index < COUNT_OF(request->arguments); index++)
        lua_pushstring(lua, request->arguments[index]);
    lua_call(lua, 2 + (int)COUNT_OF(request->arguments), RESULT_COUNT);
    for (int index = 0; index < RESULT_COUNT; index++) {
        const char *result = lua_tostring(lua, index - RESULT_COUNT);
        snprintf(request->results[index], RESULT_SIZE, "%s", result ? result : "");
    }
    return 0;
}

static bool load_tables(translator *translator, karst_error *error) {
    if (translator->lua)
        return true;
    translator->lua = sandbox_open(translator->content->heap, error);
    if (!translator->lua)
        return false;
    lua_limits_set_time(translator->lua, TABLE_SECONDS);
    for (size_t index = 0; index < COUNT_OF(table_files); index++)
        if (!sandbox_run_built_in(translator->lua, table_files[index], error))
            return false;
    for (int index = 0; index < ARCHETYPE_COUNT; index++) {
        const block_def *def = content_find_block(translator->content, archetypes[index]);
        translator->archetype_shapes[index] = def ? def->shape_desc : nullptr;
    }
    return true;
}

static bool run_query(translator *translator, query *request, karst_error *error) {
    return sandbox_call_protected(translator->lua, call_lookup, request, error);
}

// Returns nullptr if `def` has no preset shape.
static const char *find_archetype(const translator *translator, const block_def *def) {
    for (int index = 0; def->shape_desc && index < ARCHETYPE_COUNT; index++)
        if (translator->archetype_shapes[index] == def->shape_desc)
            return archetypes[index];
    return nullptr;
}

typedef struct native_block {
    const block_def *def;
    block_state state;
} native_block;

// ---- Connections ----------------------------------------------------------------------------

static bool is_connected_value(const char *value) {
    return value[0] && strcmp(value, "false") != 0 && strcmp(value, "none") != 0;
}

static unsigned read_connections(const block_name *name) {
    unsigned connections = 0;
    FOR_BITS (face, MODEL_HORIZONTAL_FACES)
        connections |= (unsigned)is_connected_value(block_name_get(name, face_names[face])) << face;
    return connections;
}

unsigned foreign_read_connections(const block_variant *variant) {
    block_name name;
    block_name_split(&name, variant->text);
    return read_connections(&name);
}

// A wall has a post, except in a straight run.
static void write_post(block_name *name, unsigned connections) {
    connections &= MODEL_HORIZONTAL_FACES;
    if (connections == (1 << KARST_FACE_WEST | 1 << KARST_FACE_EAST) ||
        connections == (1 << KARST_FACE_NORTH | 1 << KARST_FACE_SOUTH))
        block_name_set(name, "up", "false");
}

static bool is_unconnected_wall(const block_name *name) {
    return block_name_has(name, "north", "none");
}

// `name` is unconnected, as the table gives it.
static void write_connections(block_name *name, unsigned connections) {
    const bool is_wall = is_unconnected_wall(name);
    const char *value = !is_wall ? "true" : connections >> KARST_FACE_TOP & 1 ? "tall" : "low";
    FOR_BITS (face, connections & MODEL_HORIZONTAL_FACES)
        if (block_name_get(name, face_names[face])[0])
            block_name_set(name, face_names[face], value);
    if (is_wall)
        write_post(name, connections);
}

// ---- Export ---------------------------------------------------------------------------------

// Returns the block or colour to export if the table lacks `variant` itself.
static const char *choose_fallback(const translator *translator, const block_variant *variant,
                                   char colour[COLOUR_TEXT_SIZE]) {
    if (variant->info.has_text)
        return variant->support_face == KARST_FACE_BOTTOM ? "sign" : "wall_sign";
    if (variant->def->shape == KARST_SHAPE_CUBE && variant->info.opacity == KARST_OPAQUE) {
        colour_format(get_block_colour(translator->content, variant), colour);
        return colour;
    }
    const char *archetype = find_archetype(translator, variant->def);
    return archetype ? archetype : "glass";
}

// Sets `name` to the native block of `variant` with all its states. `name` points into `tint`.
static void spell_native_name(const block_variant *variant, block_name *name,
                              char tint[COLOUR_TEXT_SIZE]) {
    const karst_shape_desc *shape = def_get_shape(variant->def);
    colour_format(variant->state.tinted ? variant->state.tint : variant->def->tint, tint);
    block_name_split(name, variant->def->is_homonym ? "unlisted" : variant->def->name);
    for (size_t index = 0; index < shape->property_count; index++)
        block_name_set(name, shape->properties[index].name,
                       shape->properties[index].values[variant->state.values[index]]);
    block_name_set(name, "tint", variant->state.tinted ? tint : nullptr);
}

// Sets `name` to Minecraft's block for the native states of `variant`: dry and unconnected.
static bool find_export(translator *translator, const block_variant *variant, block_name *name,
                        karst_error *error) {
    char tint[COLOUR_TEXT_SIZE], colour[COLOUR_TEXT_SIZE];
    spell_native_name(variant, name, tint);
    query request = {.lookup = "export",
                     .name = name,
                     .arguments = {choose_fallback(translator, variant, colour), tint}};
    if (!run_query(translator, &request, error))
        return false;
    block_name_split(name, request.results[0]);
    return true;
}

static bool is_native_key(const block_def *def, const char *key) {
    return strcmp(key, "tint") == 0 || shape_find_property(def_get_shape(def), key) >= 0;
}

// Sets in `name` the states that `variant` was imported with, except those of former connections.
static void restore_states(block_name *name, const block_variant *variant,
                           const block_name *imported, unsigned connections) {
    const bool is_reconnected =
        variant->model->arm_faces &&
        read_connections(imported) != (connections & MODEL_HORIZONTAL_FACES);
    for (const name_state *state = imported->states; state < imported->states + imported->count;
         state++) {
        const karst_face face = facing_parse(state->key);
        const bool is_outdated =
            is_reconnected &&
            (face == KARST_FACE_COUNT ? strcmp(state->key, "up") == 0 : !(connections >> face & 1));
        if (!is_native_key(variant->def, state->key) && !is_outdated)
            block_name_set(name, state->key, state->value);
    }
}

// Sets `has_own_name` if `variant` is a foreign block of Minecraft or of one of its mods.
static bool check_own_name(translator *translator, const block_variant *variant, bool *has_own_name,
                           karst_error *error) {
    *has_own_name = has_minecraft_namespace(variant);
    if (*has_own_name || !variant_is_foreign(variant) || translator->is_from_luanti)
        return true;
    block_name name;
    block_name_split(&name, variant->text);
    query request = {.lookup = "is_luanti_name", .name = &name};
    const bool ok = run_query(translator, &request, error);
    *has_own_name = !request.results[0][0];
    return ok;
}

// Replaces `text` with the result of `lookup`, unless that is nil.
static bool rewrite_state(translator *translator, const char *lookup, char text[LONG_NAME_SIZE],
                          karst_error *error) {
    block_name name;
    block_name_split(&name, text);
    query request = {.lookup = lookup, .name = &name};
    if (!run_query(translator, &request, error))
        return false;
    if (request.results[0][0]) {
        block_name_split(&name, request.results[0]);
        block_name_join(&name, text);
    }
    return true;
}

bool foreign_export(translator *translator, const block_variant *kind, int water,
                    unsigned connections, char out_name[LONG_NAME_SIZE], karst_error *error) {
    static const char *const levels[] = {"0", "7", "6", "5", "4", "3", "2", "1", "0"};
    bool has_own_name;
    if (!load_tables(translator, error) || !check_own_name(translator, kind, &has_own_name, error))
        return false;
    if (has_own_name) {
        snprintf(out_name, LONG_NAME_SIZE, "%s", kind->text);
        return rewrite_state(translator, "update_state", out_name, error);
    }
    block_name name, imported;
    if (!find_export(translator, kind, &name, error))
        return false;
    if (kind->def->shape == KARST_SHAPE_WATER)
        block_name_set(&name, "level", levels[min_int(water, KARST_WATER_SOURCE)]);
    if (water && block_name_get(&name, "waterlogged")[0])
        block_name_set(&name, "waterlogged", "true");
    write_connections(&name, connections);
    block_name_split(&imported, kind->text);
    if (imported.count && !variant_is_foreign(kind))
        restore_states(&name, kind, &imported, connections);
    block_name_join(&name, out_name);
    return !imported.count || rewrite_state(translator, "update_state", out_name, error);
}

bool foreign_export_node(translator *translator, const block_variant *kind, int water,
                         char out_name[LONG_NAME_SIZE], uint8_t *param2, karst_error *error) {
    if (kind->def->shape == KARST_SHAPE_WATER) {
        const bool is_source = !water || water >= KARST_WATER_SOURCE;
        snprintf(out_name, LONG_NAME_SIZE, "default:water_%s", is_source ? "source" : "flowing");
        *param2 = is_source ? 0 : (uint8_t)water;
        return true;
    }
    if (!load_tables(translator, error))
        return false;
    block_name name;
    char tint[COLOUR_TEXT_SIZE], colour[COLOUR_TEXT_SIZE];
    spell_native_name(kind, &name, tint);
    const char *archetype = find_archetype(translator, kind->def);
    const bool has_own_name = variant_is_foreign(kind) && !has_minecraft_namespace(kind);
    query request = {.lookup = "export_node",
                     .name = &name,
                     .arguments = {has_own_name ? kind->info.base_name
                                                : choose_fallback(translator, kind, colour),
                                   archetype ? archetype : kind->def->name}};
    if (!run_query(translator, &request, error))
        return false;
    snprintf(out_name, LONG_NAME_SIZE, "%s", request.results[0]);
    *param2 = (uint8_t)strtol(request.results[1], nullptr, 10);
    return true;
}

// ---- Import ---------------------------------------------------------------------------------

// Luanti's flowing water has its level in param2. Minecraft counts down from a source at 0, and
// from 8 on the water is falling.
static uint8_t read_water_level(const block_name *name, uint8_t param2) {
    if (strstr(name->base, "_flowing"))
        return (uint8_t)max_int(param2 & 7, 1);
    long level = strtol(block_name_get(name, "level"), nullptr, 10);
    return (uint8_t)(KARST_WATER_SOURCE - (level < 0 ? 0 : level < KARST_WATER_SOURCE ? level : 1));
}

static bool parse_native_block(const content *content, const char *text, native_block *native,
                               karst_error *error) {
    return block_text_parse(content, text, TEXT_STORED, &native->def, &native->state, error);
}

// Selects Karst's block for `name`, and sets `is_match` unless it is a stand-in. A pack may define
// the foreign name itself.
static bool choose_block(translator *translator, block_table *blocks, const block_name *name,
                         native_block *native, bool *is_match, karst_error *error) {
    query request = {.lookup = "choose_block", .name = name};
    if (!run_query(translator, &request, error))
        return false;
    *is_match = request.results[2][0];
    if (!*is_match && parse_native_block(translator->content, name->base, native, nullptr))
        return true;
    karst_block coloured = KARST_AIR;
    if (!parse_native_block(translator->content, request.results[0], native, error) ||
        (request.results[1][0] && !block_table_find(blocks, request.results[1], &coloured, error)))
        return false;
    if (native->def->is_homonym) {
        *is_match = false;
        return parse_native_block(translator->content, "glass", native, error);
    }
    if (coloured != KARST_AIR) {
        native->state.tinted = true;
        native->state.tint =
            get_block_colour(translator->content, block_table_get_variant(blocks, coloured));
    }
    return true;
}

// A pack may have replaced a block with one of other states, so those that it lacks are ignored.
static bool read_states(translator *translator, model_naming naming, const model_entry *entry,
                        const block_name *name, native_block *native, karst_error *error) {
    const char *archetype = find_archetype(translator, native->def);
    char param2[sizeof "255"];
    snprintf(param2, sizeof param2, "%d", entry->param2);
    query request = {.lookup = "read_states",
                     .name = name,
                     .arguments = {archetype ? archetype : native->def->name,
                                   naming == NAMING_LUANTI ? param2 : nullptr}};
    if (!run_query(translator, &request, error))
        return false;
    block_name translated;
    block_name_split(&translated, request.results[0]);
    block_state_read(native->def, &native->state, name);
    block_state_read(native->def, &native->state, &translated);
    if (entry->is_upper_half)
        state_set_value(def_get_shape(native->def), &native->state, "half", "top");
    return true;
}

// Formats the native name, plus the states of `name` that an export would not write by itself.
// Leaves `text` unchanged if the export would be another block.
static bool format_matched_name(translator *translator, const block_variant *variant,
                                const block_name *name, char text[LONG_NAME_SIZE],
                                karst_error *error) {
    block_name exported, native_name;
    if (!find_export(translator, variant, &exported, error))
        return false;
    if (strcmp(exported.base, name->base) != 0)
        return true;
    if (is_unconnected_wall(&exported))
        write_post(&exported, read_connections(name));
    block_name_split(&native_name, variant->text);
    for (const name_state *state = name->states; state < name->states + name->count; state++) {
        if (block_name_has(&exported, state->key, state->value) || native_name.base[0] == '#' ||
            (!variant_is_cube(variant) && strcmp(state->key, "waterlogged") == 0))
            continue;
        if (is_native_key(variant->def, state->key))
            return true;
        block_name_set(&native_name, state->key, state->value);
    }
    block_name_join(&native_name, text);
    return true;
}

// Luanti's names have no states, so the stand-in's are added, as Minecraft spells them.
static void format_luanti_name(block_name *name, native_block native, char text[LONG_NAME_SIZE]) {
    const karst_shape_desc *shape = def_get_shape(native.def);
    for (size_t index = 0; index < shape->property_count; index++) {
        const karst_property_desc *property = &shape->properties[index];
        const int value = native.state.values[index];
        const bool is_half = strcmp(property->name, "half") == 0;
        if (value && is_half && native.def->shape == KARST_SHAPE_SLAB)
            block_name_set(name, "type", value == 1 ? "top" : "double");
        else if (value && is_half && native.def->shape == KARST_SHAPE_DOOR)
            block_name_set(name, "half", "upper");
        else if (value)
            block_name_set(name, property->name, property->values[value]);
    }
    block_name_join(name, text);
}

bool foreign_import(translator *translator, block_table *blocks, model_naming naming,
                    const model_entry *entry, translated_cell *cell, karst_error *error) {
    char text[LONG_NAME_SIZE];
    snprintf(text, sizeof text, "%s", entry->name);
    const bool may_be_unflattened =
        strstr(text, "variant=") || strstr(text, "color=") || strstr(text, ":grass[");
    if (!load_tables(translator, error) ||
        (may_be_unflattened && !rewrite_state(translator, "flatten_state", text, error)))
        return false;
    block_name name;
    block_name_split(&name, text);
    native_block native;
    bool is_match;
    if (!choose_block(translator, blocks, &name, &native, &is_match, error))
        return false;
    if (native.def->shape == KARST_SHAPE_WATER) {
        *cell = (translated_cell){KARST_AIR, read_water_level(&name, entry->param2)};
        return true;
    }
    if (!read_states(translator, naming, entry, &name, &native, error) ||
        !block_table_intern_state(blocks, native.def, native.state, &cell->block, error))
        return false;
    const block_variant *stand_in = block_table_get_variant(blocks, cell->block);
    const bool is_waterlogged =
        stand_in->info.is_waterlogged || block_name_has(&name, "waterlogged", "true");

    if (is_match && naming == NAMING_LUANTI)
        snprintf(text, sizeof text, "%s", stand_in->text);
    else if (naming == NAMING_LUANTI)
        format_luanti_name(&name, native, text);
    else if (is_match && !format_matched_name(translator, stand_in, &name, text, error))
        return false;
    if (!block_table_intern_name(blocks, text, native.def, native.state, &cell->block, error))
        return false;
    // A name that the world already has keeps its stand-in, which may be a cube.
    cell->water = is_waterlogged && !variant_is_cube(block_table_get_variant(blocks, cell->block))
                      ? KARST_WATER_SOURCE
                      : 0;
    return true;
}
