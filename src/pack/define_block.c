// pack.block, pack.liquid and pack.material.
#include "base/coords.h"
#include "base/file_name.h"
#include "pack/block_fields.h"
#include "pack/loader.h"
#include "pack/shape_check.h"
#include "pack/shape_fields.h"
#include "sandbox/sandbox.h"

#include <stdio.h>
#include <string.h>

enum { NO_TILE = UINT16_MAX };

// In the order of the presets, from the cube on, and of karst_opacity.
static const char *const shape_names[] = {
    "cube",  "log",   "slab", "stairs", "pane", "fence",    "ladder", "door",   "torch",
    "plant", "water", "wall", "slope",  "beam", "trapdoor", "gate",   "carpet", nullptr};
static_assert(COUNT_OF(shape_names) == PRESET_COUNT - 1);
static const char *const opacity_names[] = {"opaque", "cutout", "translucent", nullptr};

static const char *const material_face_keys[] = {"all", "side", "top", nullptr};

static const karst_colour white = {255, 255, 255};

const char *loader_read_name(const fields *call, const char *field) {
    const char *name = field_get_string(call, field);
    if (!definition_name_is_valid(name))
        field_fail(call, field, NAME_EXPECTATION, MAX_NAME_LENGTH);
    return name;
}

const char *loader_push_file_tile(const fields *fields, const char *field, const char *file,
                                  const char *suffix) {
    loader *loader = get_loader(fields->lua);
    const char *name = lua_pushfstring(fields->lua, "%s %s", fields->subject, suffix);
    loader_check(fields, field, loader_add_tile(loader, file, name, &loader->cause));
    sandbox_check_limits(fields->lua);
    return name;
}

// `text` is a tile's name or a PNG file. A file's tile is named after the definition and `field`,
// such as "block 'marble' top", so that two packs may each have a top.png.
uint16_t loader_resolve_tile(const fields *fields, const char *field, const char *text) {
    loader *loader = get_loader(fields->lua);
    if (name_has_extension(text, ".png"))
        text = loader_push_file_tile(fields, field, text, field);
    int tile = content_find_tile(loader->content, text);
    if (tile < 0)
        field_fail(fields, field, "'%s' is neither a tile defined so far nor a .png file", text);
    return (uint16_t)tile;
}

static void assign_tile(uint16_t tiles[KARST_FACE_COUNT], unsigned faces, uint16_t tile) {
    for (int face = 0; face < KARST_FACE_COUNT; face++)
        if (faces >> face & 1)
            tiles[face] = tile;
}

// A face with no tile defaults to the tile called `name`, and then to `fallback_tile` unless that
// is -1.
static void read_tiles(const fields *call, const char *name, const char *const keys[],
                       int fallback_tile, uint16_t tiles[KARST_FACE_COUNT]) {
    int type = field_push(call, "tiles");
    if (type == LUA_TTABLE) {
        fields faces = fields_open_nested(call, "tiles", keys);
        for (int key = 0; keys[key]; key++) {
            const char *text = field_get_string_or(&faces, keys[key], nullptr);
            if (text)
                assign_tile(tiles, face_key_masks[key],
                            loader_resolve_tile(&faces, keys[key], text));
        }
    } else if (type != LUA_TNIL) {
        assign_tile(tiles, face_key_masks[0],
                    loader_resolve_tile(call, "tiles", field_get_string(call, "tiles")));
    }
    int default_tile = content_find_tile(get_loader(call->lua)->content, name);
    default_tile = default_tile < 0 ? fallback_tile : default_tile;
    for (int face = 0; face < KARST_FACE_COUNT; face++) {
        if (tiles[face] != NO_TILE)
            continue;
        if (default_tile < 0)
            field_fail(call, "tiles", "a face has no tile, and no tile is called '%s'", name);
        tiles[face] = (uint16_t)default_tile;
    }
}

static void read_sounds(const fields *call, char sounds[NAME_SIZE]) {
    const char *set = field_get_string_or(call, "sounds", nullptr);
    if (!set)
        return;
    const char *const actions[] = {"place", "break", "step"};
    for (size_t action = 0; action < COUNT_OF(actions); action++) {
        const char *name = lua_pushfstring(call->lua, "%s_%s", set, actions[action]);
        if (!content_find_sound(get_loader(call->lua)->content, name))
            field_fail(call, "sounds", "the set '%s' needs a sound called '%s'", set, name);
    }
    snprintf(sounds, NAME_SIZE, "%s", set);
}

static void check_like(const fields *call, const char *like, bool is_defined) {
    if (like && !is_defined)
        field_fail(call, "like", "'%s' has not been defined so far", like);
}

// `shape_names` has no entry for KARST_SHAPE_CUSTOM.
static int get_named_preset(int name_index) {
    const int preset = KARST_SHAPE_CUBE + name_index;
    return preset + (preset >= KARST_SHAPE_CUSTOM);
}

// Sets the preset that `shape` names, and applies the call's own shape fields over it.
static void read_shape(const fields *call, block_def *block) {
    const content *content = get_loader(call->lua)->content;
    if (field_is_set(call, "shape"))
        def_set_preset(block, content,
                       get_named_preset(field_get_choice(call, "shape", shape_names, 0)));
    const karst_shape_desc *shape = shape_read_fields(call, def_get_shape(block));
    if (shape != def_get_shape(block)) {
        def_set_preset(block, content, KARST_SHAPE_CUSTOM);
        block->shape_desc = shape;
    }
    if (!block_shape_is_valid(block))
        field_fail(call, "shape",
                   "only '" WATER_BLOCK "' is water, and '" COLOUR_BLOCK "' is a cube");
}

static void check_replacement(const fields *call, const block_def *block,
                              const block_def *replaced) {
    if (shape_validate_replacement(def_get_shape(block), def_get_shape(replaced),
                                   &get_loader(call->lua)->cause))
        return;
    if (replaced->shape != KARST_SHAPE_CUSTOM && block->shape != KARST_SHAPE_CUSTOM)
        field_fail(call, "shape", "it must stay '%s', or the placed blocks would lose their state",
                   shape_names[replaced->shape - KARST_SHAPE_CUBE]);
    loader_fail(call);
}

// A shape that names its own tiles, or needs none, makes `tiles` optional. Returns -1 otherwise.
static int find_fallback_tile(const content *content, const karst_shape_desc *shape) {
    bool needs_no_tile = shape->base.invisible || shape->base.voxel_count;
    for (size_t index = 0; index < shape->case_count; index++)
        needs_no_tile |= shape->cases[index].voxel_count > 0;
    const block_def *colour = content_find_block(content, COLOUR_BLOCK);
    return needs_no_tile && colour ? colour->tiles[0] : shape_find_first_tile(content, shape);
}

static void read_category(const fields *call, block_def *block) {
    if (field_is_set(call, "category"))
        snprintf(block->category, sizeof block->category, "%s", loader_read_name(call, "category"));
}

static void read_appearance(const fields *call, block_def *block) {
    block->opacity =
        (karst_opacity)field_get_choice(call, "opacity", opacity_names, (int)block->opacity);
    block->tint = field_get_colour(call, "tint", block->tint);
    block->glow = field_get_light(call, "light", block->glow);
}

static void put_block(const fields *call, const block_def *block) {
    loader *loader = get_loader(call->lua);
    if (loader_replaces_existing(loader) &&
        item_catalogue_find(&loader->content->items, block->name))
        field_fail(call, "name", "an item has that name");
    loader_check(call, "name", content_put_block(loader->content, *block, &loader->cause));
}

int define_block(lua_State *lua) {
    loader *loader = get_loader(lua);
    content *content = loader->content;
    const char *names[MAX_FIELD_NAMES] = {
        "name",        "like",        "shape",  "tiles",  "tint",
        "opacity",     "light",       "shades", "sounds", "category",
        "overridable", "inventories", "falls",  "usable", ITEM_PROPERTY_FIELDS};
    shape_list_field_names(names);
    fields call = fields_open_argument(lua, "block", names);
    const char *name = loader_read_name(&call, "name");
    block_def *replaced = content_find_block(content, name);
    if (replaced && !loader_replaces_existing(loader)) {
        if (!replaced->category[0]) // as in every version 1 pack
            read_category(&call, replaced);
        replaced->is_homonym |= !replaced->overridable && replaced->shape != KARST_SHAPE_CUSTOM &&
                                field_get_boolean(&call, "overridable", false);
        return 0;
    }

    block_def block = {.shape = KARST_SHAPE_CUBE, .tint = white, .sounds = "stone"};
    assign_tile(block.tiles, face_key_masks[0], NO_TILE);
    const char *like_name = field_get_string_or(&call, "like", nullptr);
    const block_def *like = like_name ? content_find_block(content, like_name) : nullptr;
    check_like(&call, like_name, like);
    if (like)
        block = *like;
    snprintf(block.name, sizeof block.name, "%s", name);
    if (replaced)
        memcpy(block.category, replaced->category, sizeof block.category);
    read_category(&call, &block);
    read_shape(&call, &block);
    if (replaced && !replaced->overridable)
        check_replacement(&call, &block, replaced);
    read_tiles(&call, name, face_keys, find_fallback_tile(content, def_get_shape(&block)),
               block.tiles);
    if (!like || field_is_set(&call, "tiles") ||
        (def_get_preset(&block) == KARST_SHAPE_CUSTOM && block.shape_desc != like->shape_desc))
        block.opacity = block_compute_opacity(content, &block);
    read_appearance(&call, &block);
    block.shades = field_get_boolean(&call, "shades", block.shades);
    block.usable = field_get_boolean(&call, "usable", block.usable);
    block.overridable = field_get_boolean(&call, "overridable", false);
    block.is_homonym = replaced && (replaced->is_homonym ||
                                    (replaced->overridable && block.shape != replaced->shape));
    read_sounds(&call, block.sounds);
    block.properties = loader_read_properties(&call, &block, block.properties);
    put_block(&call, &block);
    return 0;
}

int define_liquid(lua_State *lua) {
    const fields call = fields_open_argument(
        lua, "liquid",
        (const char *[]){"name", "tiles", "tint", "opacity", "light", "sounds", "category", "range",
                         "viscosity", "reactions", nullptr});
    block_def block = {.tint = white, .sounds = "water", .category = "terrain"};
    snprintf(block.name, sizeof block.name, "%s", loader_read_name(&call, "name"));
    loader_read_liquid(&call, &block);
    assign_tile(block.tiles, face_key_masks[0], NO_TILE);
    read_tiles(&call, block.name, face_keys, -1, block.tiles);
    block.opacity = block_compute_opacity(get_loader(lua)->content, &block);
    read_appearance(&call, &block);
    read_sounds(&call, block.sounds);
    read_category(&call, &block);
    put_block(&call, &block);
    return 0;
}

int define_presets(lua_State *lua) {
    const char *names[MAX_FIELD_NAMES] = {};
    shape_list_field_names(names);
    for (int index = 0; shape_names[index]; index++) {
        const char *name = shape_names[index];
        lua_settop(lua, 1);
        if (lua_getfield(lua, 1, name) == LUA_TNIL)
            continue; // cubes and water have no definition
        const fields preset = {.lua = lua, .index = 2, .subject = name, .prefix = ""};
        fields_check_names(&preset, names);
        get_loader(lua)->content->presets[get_named_preset(index)] =
            shape_read_fields(&preset, def_get_shape(nullptr));
    }
    return 0;
}

int define_material(lua_State *lua) {
    loader *loader = get_loader(lua);
    content *content = loader->content;
    fields call = fields_open_argument(
        lua, "material",
        (const char *[]){"name", "like", "tiles", "tint", "sounds", ITEM_PROPERTY_FIELDS, nullptr});
    const char *name = loader_read_name(&call, "name");
    if (content_find_material(content, name) >= 0 && !loader_replaces_existing(loader))
        return 0;

    material_def material = {
        .top_tile = NO_TILE, .side_tile = NO_TILE, .tint = white, .sounds = "stone"};
    const char *like_name = field_get_string_or(&call, "like", nullptr);
    const int like = like_name ? content_find_material(content, like_name) : -1;
    check_like(&call, like_name, like >= 0);
    if (like >= 0)
        material = content->materials[like];
    snprintf(material.name, sizeof material.name, "%s", name);
    uint16_t tiles[KARST_FACE_COUNT] = {[KARST_FACE_TOP] = material.top_tile,
                                        [KARST_FACE_WEST] = material.side_tile};
    read_tiles(&call, name, material_face_keys, -1, tiles);
    material.top_tile = tiles[KARST_FACE_TOP];
    material.side_tile = tiles[KARST_FACE_WEST];
    material.tint = field_get_colour(&call, "tint", material.tint);
    read_sounds(&call, material.sounds);
    material.properties = loader_read_properties(&call, nullptr, material.properties);
    loader_check(&call, "name", content_put_material(content, material, &loader->cause));
    return 0;
}
