// pack.item, pack.recipe, and the hardness, drops and inventories of blocks and materials.
#include "grid/block_text.h"
#include "pack/block_fields.h"
#include "pack/item_limits.h"
#include "pack/loader.h"
#include "shared/utf8_text.h"

#include <stdlib.h>
#include <string.h>

static void *allocate_zeroed(const fields *table, size_t size) {
    loader *loader = get_loader(table->lua);
    void *bytes = content_allocate(loader->content, size, &loader->cause);
    if (!bytes)
        loader_fail(table);
    return bytes;
}

static char *copy_string(const fields *table, const char *text) {
    return memcpy(allocate_zeroed(table, strlen(text) + 1), text, strlen(text) + 1);
}

static const char *read_optional_name(const fields *table, const char *field,
                                      const char *fallback) {
    return field_is_set(table, field) ? copy_string(table, loader_read_name(table, field))
                                      : fallback;
}

static int read_integer(const fields *table, const char *field, int min, int max, int fallback) {
    if (!field_is_set(table, field))
        return fallback;
    field_push(table, field);
    return field_pop_integer(table, field, min, max);
}

static double read_number(const fields *table, const char *field, double min, double max,
                          double fallback) {
    const double value = field_get_number_or(table, field, fallback);
    if (value < min || value > max)
        field_fail(table, field, "expected %g to %g, got %g", min, max, value);
    return value;
}

// `defined` is the block whose definition is being read, or nullptr.
static const char *check_item(const fields *table, const char *field, const char *name,
                              const block_def *defined) {
    const content *content = get_loader(table->lua)->content;
    if (!content_find_block(content, name) && !item_catalogue_find(&content->items, name) &&
        !(defined && strcmp(defined->name, name) == 0))
        field_fail(table, field, "'%s' is neither an item nor a block defined so far", name);
    return copy_string(table, name);
}

// ---- Items ----

static karst_tool_info read_tool(const fields *call) {
    if (field_push(call, "tool") != LUA_TTABLE)
        field_fail_on_value(call, "tool", "a table such as { type = 'pickaxe', level = 1 }");
    const fields table = fields_open_nested(
        call, "tool", (const char *[]){"type", "level", "speed", "durability", "damage", nullptr});
    karst_tool_info tool = {.type = copy_string(call, loader_read_name(&table, "type"))};
    tool.level = read_integer(&table, "level", 0, MAX_TOOL_LEVEL, 1);
    tool.durability = read_integer(&table, "durability", 0, MAX_DURABILITY, 0);
    tool.speed = read_number(&table, "speed", MIN_TOOL_SPEED, MAX_ITEM_FACTOR, 2);
    tool.damage = read_number(&table, "damage", 0, MAX_ITEM_FACTOR, 1);
    return tool;
}

int define_item(lua_State *lua) {
    loader *loader = get_loader(lua);
    content *content = loader->content;
    const fields call = fields_open_argument(
        lua, "item", (const char *[]){"name", "title", "tile", "stack_size", "tool", nullptr});
    karst_item_info item = {.name = copy_string(&call, loader_read_name(&call, "name")),
                            .tool = {.type = "", .speed = 1, .damage = 1}};
    if (content_find_block(content, item.name) && !item_catalogue_find(&content->items, item.name))
        field_fail(&call, "name", "a block has that name");
    const char *title = field_get_string_or(&call, "title", "");
    if (strlen(title) >= NAME_SIZE || !is_valid_utf8(title, strlen(title)))
        field_fail(&call, "title", "expected at most %d bytes of UTF-8", NAME_SIZE - 1);
    item.title = copy_string(&call, title);
    item.tile = loader_resolve_tile(&call, "tile", field_get_string_or(&call, "tile", item.name));
    if (field_is_set(&call, "tool"))
        item.tool = read_tool(&call);
    item.stack_size = read_integer(&call, "stack_size", 1, KARST_MAX_ITEM_AMOUNT,
                                   *item.tool.type ? 1 : KARST_DEFAULT_STACK_SIZE);
    loader_check(&call, "name",
                 item_catalogue_put(&content->items, content->heap, &item, &loader->cause));
    return 0;
}

// ---- Tables from names to counts ----

typedef struct count_table {
    const char *field, *example;
    size_t max_size;
    int max_count;
} count_table;

static int compare_amounts(const void *first, const void *second) {
    return strcmp(((const karst_item_amount *)first)->item,
                  ((const karst_item_amount *)second)->item);
}

// Returns the size. The entries are sorted, because Lua's order varies between runs. Their names
// are the table's keys, which stay on the stack with it.
static size_t read_counts(const fields *call, count_table desc, karst_item_amount *entries) {
    lua_State *lua = call->lua;
    if (field_push(call, desc.field) != LUA_TTABLE)
        field_fail_on_value(call, desc.field, desc.example);
    size_t size = 0;
    for (lua_pushnil(lua); lua_next(lua, -2); size++) {
        const char *name = get_c_string(lua, -2);
        if (!name || size == desc.max_size)
            field_fail(call, desc.field, "expected %s, with at most %zu names", desc.example,
                       desc.max_size);
        entries[size] =
            (karst_item_amount){name, field_pop_integer(call, desc.field, 1, desc.max_count)};
    }
    qsort(entries, size, sizeof *entries, compare_amounts);
    return size;
}

int define_crafting_recipe(lua_State *lua) {
    loader *loader = get_loader(lua);
    const fields call = fields_open_argument(
        lua, "recipe",
        (const char *[]){"output", "count", "inputs", "station", "seconds", nullptr});
    recipe_def def = {};
    karst_crafting_recipe *recipe = &def.recipe;
    recipe->output.item = check_item(&call, "output", field_get_string(&call, "output"), nullptr);
    recipe->output.count = read_integer(&call, "count", 1, KARST_MAX_ITEM_AMOUNT, 1);
    recipe->input_count = read_counts(&call,
                                      (count_table){"inputs", "a table such as { planks = 3 }",
                                                    KARST_MAX_RECIPE_INPUTS, KARST_MAX_ITEM_AMOUNT},
                                      recipe->inputs);
    if (recipe->input_count == 0)
        field_fail(&call, "inputs", "expected at least one item");
    for (size_t index = 0; index < recipe->input_count; index++)
        recipe->inputs[index].item =
            check_item(&call, "inputs", recipe->inputs[index].item, nullptr);
    recipe->station = read_optional_name(&call, "station", "");
    recipe->seconds = read_number(&call, "seconds", 0, MAX_ITEM_SECONDS, 0);
    loader_check(&call, "output",
                 item_catalogue_add_recipe(&loader->content->items, loader->content->heap, &def,
                                           &loader->cause));
    return 0;
}

// ---- Properties ----

static void read_drop_condition(const fields *table, const block_def *block, karst_drop *drop) {
    char *key = copy_string(table, field_get_string(table, "when")), *equals = strchr(key, '=');
    if (!block || !equals || strlen(key) >= NAME_SIZE)
        field_fail(table, "when", "expected one state of a block, such as 'stage=3'");
    *equals = '\0';
    drop->key = key;
    drop->value = equals + 1;
    loader_check(table, "when",
                 block_state_set(block, &(block_state){}, drop->key, drop->value,
                                 &get_loader(table->lua)->cause));
}

// Reads the value on top of the stack, which is the field `field` of `call`.
static karst_drop read_drop(const fields *call, const char *field, const block_def *block) {
    karst_drop drop = {get_c_string(call->lua, -1), 1, 1, "", ""};
    if (drop.item) {
        drop.item = check_item(call, field, drop.item, block);
        return drop;
    }
    if (!lua_istable(call->lua, -1))
        field_fail_on_value(call, field, "an item's name, or a table such as { item = 'coal' }");
    const fields table = fields_open_nested(
        call, field, (const char *[]){"item", "count", "chance", "when", nullptr});
    drop.item = check_item(&table, "item", field_get_string(&table, "item"), block);
    drop.count = read_integer(&table, "count", 1, KARST_MAX_ITEM_AMOUNT, 1);
    drop.chance = read_number(&table, "chance", MIN_DROP_CHANCE, 1, 1);
    if (field_is_set(&table, "when"))
        read_drop_condition(&table, block, &drop);
    return drop;
}

// The field is one drop, or an array of them.
static void read_drops(const fields *call, const block_def *block,
                       karst_item_properties *properties) {
    lua_State *lua = call->lua;
    const bool is_table = field_push(call, "drops") == LUA_TTABLE;
    const int index = lua_gettop(lua);
    const size_t length = is_table ? lua_rawlen(lua, index) : 0;
    lua_pushnil(lua);
    const bool is_single = !is_table || (length == 0 && lua_next(lua, index));
    lua_settop(lua, index);
    if (length > KARST_MAX_DROPS)
        field_fail(call, "drops", "expected at most %d entries, got %zu", KARST_MAX_DROPS, length);
    properties->has_drops = true;
    properties->drop_count = is_single ? 1 : length;
    if (is_single)
        properties->drops[0] = read_drop(call, "drops", block);
    for (int entry = 0; entry < (int)length; entry++, lua_settop(lua, index)) {
        const char *field = lua_pushfstring(lua, "drops[%d]", entry + 1);
        lua_rawgeti(lua, index, entry + 1);
        properties->drops[entry] = read_drop(call, field, block);
    }
}

static void read_inventories(const fields *call, karst_item_properties *properties) {
    karst_item_amount lists[KARST_MAX_INVENTORIES];
    properties->inventory_count =
        read_counts(call,
                    (count_table){"inventories", "a table such as { main = 27 }",
                                  KARST_MAX_INVENTORIES, KARST_MAX_INVENTORY_SLOTS},
                    lists);
    for (size_t index = 0; index < properties->inventory_count; index++) {
        if (!definition_name_is_valid(lists[index].item))
            field_fail(call, "inventories", NAME_EXPECTATION, MAX_NAME_LENGTH);
        properties->inventories[index] =
            (karst_inventory_info){copy_string(call, lists[index].item), lists[index].count};
    }
}

const karst_item_properties *loader_read_properties(const fields *call, const block_def *block,
                                                    const karst_item_properties *inherited) {
    bool has_field = false;
    for (const char *const *field =
             (const char *[]){ITEM_PROPERTY_FIELDS, "inventories", "falls", nullptr};
         *field; field++)
        has_field |= field_is_set(call, *field);
    if (!has_field)
        return inherited;
    luaL_checkstack(call->lua, LUA_MINSTACK, nullptr);
    karst_item_properties *properties = allocate_zeroed(call, sizeof *properties);
    *properties = *item_properties_or_default(inherited, block ? block->shape : KARST_SHAPE_CUBE);
    properties->hardness =
        read_number(call, "hardness", -1, MAX_ITEM_SECONDS, properties->hardness);
    properties->tool = read_optional_name(call, "tool", properties->tool);
    properties->tool_level =
        read_integer(call, "tool_level", 0, MAX_TOOL_LEVEL, properties->tool_level);
    if (properties->tool_level > 0 && !*properties->tool)
        field_fail(call, "tool_level", "it needs the field 'tool'");
    properties->falls = field_get_boolean(call, "falls", properties->falls);
    if (field_is_set(call, "drops"))
        read_drops(call, block, properties);
    if (field_is_set(call, "inventories"))
        read_inventories(call, properties);
    return properties;
}
