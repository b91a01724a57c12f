// docs/world-format.md specifies the layout.
#include "pack/stored_items.h"

#include "pack/item_limits.h"
#include "pack/stored_values.h"
#include "shared/utf8_text.h"

static constexpr char SIGNATURE[] = {'I', 'T', 'E', 'M'};

// Owners of properties are indexed over the blocks, and then the materials.
static const karst_item_properties **get_properties(const content *content, int owner) {
    return owner < content->block_count
               ? &content->blocks[owner]->properties
               : &content->materials[owner - content->block_count].properties;
}

// ---- Writing ----

static void write_number(buffer *output, double number) {
    buffer_append(output, &number, sizeof number);
}

static void write_amount(buffer *output, const char *name, int count) {
    write_name(output, name);
    write_integer(output, (size_t)count, 2);
}

static void write_item(buffer *output, const karst_item_info *item) {
    write_amount(output, item->name, item->stack_size);
    write_name(output, item->title);
    write_integer(output, item->tile, 2);
    write_name(output, item->tool.type);
    write_integer(output, (size_t)item->tool.level, 1);
    write_integer(output, (size_t)item->tool.durability, 4);
    write_number(output, item->tool.speed);
    write_number(output, item->tool.damage);
}

static void write_recipe(buffer *output, const karst_crafting_recipe *recipe) {
    write_amount(output, recipe->output.item, recipe->output.count);
    write_name(output, recipe->station);
    write_number(output, recipe->seconds);
    write_integer(output, recipe->input_count, 1);
    for (size_t index = 0; index < recipe->input_count; index++)
        write_amount(output, recipe->inputs[index].item, recipe->inputs[index].count);
}

static void write_properties(buffer *output, const karst_item_properties *properties) {
    write_number(output, properties->hardness);
    write_name(output, properties->tool);
    write_integer(output, (size_t)properties->tool_level, 1);
    write_integer(output, properties->falls, 1);
    write_integer(output, properties->has_drops, 1);
    write_integer(output, properties->drop_count, 1);
    for (size_t index = 0; index < properties->drop_count; index++) {
        const karst_drop *drop = &properties->drops[index];
        write_amount(output, drop->item, drop->count);
        write_number(output, drop->chance);
        write_name(output, drop->key);
        write_name(output, drop->value);
    }
    write_integer(output, properties->inventory_count, 1);
    for (size_t index = 0; index < properties->inventory_count; index++)
        write_amount(output, properties->inventories[index].name,
                     properties->inventories[index].slot_count);
}

void stored_items_write(buffer *output, const content *content) {
    const item_catalogue *catalogue = &content->items;
    const int owner_count = content->block_count + content->material_count;
    size_t properties_count = 0;
    for (int owner = 0; owner < owner_count; owner++)
        properties_count += *get_properties(content, owner) != nullptr;
    if (!properties_count && !catalogue->items.count && !catalogue->recipes.size)
        return;
    buffer_append(output, SIGNATURE, sizeof SIGNATURE);
    write_integer(output, catalogue->items.count, 2);
    FOR_BUFFER (const karst_item_info, item, catalogue->items.values)
        write_item(output, item);
    write_integer(output, BUFFER_COUNT(recipe_def, catalogue->recipes), 2);
    FOR_BUFFER (const recipe_def, def, catalogue->recipes)
        write_recipe(output, &def->recipe);
    write_integer(output, properties_count, 2);
    for (int owner = 0; owner < owner_count; owner++)
        if (*get_properties(content, owner)) {
            write_integer(output, (size_t)owner, 2);
            write_properties(output, *get_properties(content, owner));
        }
}

// ---- Reading ----

// After a failure of either kind, the functions return harmless values.
typedef struct decoder {
    byte_reader *reader;
    content *content;
    karst_error *error;
    bool lacks_memory;
} decoder;

static bool is_intact(const decoder *decoder) {
    return !decoder->reader->failed && !decoder->lacks_memory;
}

static const void *copy_bytes(decoder *decoder, const void *bytes, size_t size) {
    void *copy = content_allocate(decoder->content, size, decoder->error);
    decoder->lacks_memory |= !copy;
    return copy ? memcpy(copy, bytes, size) : nullptr;
}

static const char *read_string(decoder *decoder) {
    char text[NAME_SIZE] = {};
    read_optional_name(decoder->reader, text);
    bytes_expect(decoder->reader, is_valid_utf8(text, strlen(text)));
    const char *copy = *text ? copy_bytes(decoder, text, strlen(text) + 1) : nullptr;
    return copy ? copy : "";
}

static double read_number(decoder *decoder, double min, double max) {
    double number = min;
    bytes_copy(decoder->reader, &number, sizeof number);
    bytes_expect(decoder->reader, number >= min && number <= max);
    return number;
}

static karst_item_amount read_amount(decoder *decoder, int max_count) {
    karst_item_amount amount = {.item = read_string(decoder)};
    amount.count = (int)read_integer_below(decoder->reader, 2, (size_t)max_count + 1);
    bytes_expect(decoder->reader,
                 decoder->lacks_memory || (amount.count > 0 && content_name_is_valid(amount.item)));
    return amount;
}

static karst_item_amount read_item_amount(decoder *decoder) {
    const karst_item_amount amount = read_amount(decoder, KARST_MAX_ITEM_AMOUNT);
    bytes_expect(decoder->reader, decoder->lacks_memory ||
                                      content_find_block(decoder->content, amount.item) ||
                                      item_catalogue_find(&decoder->content->items, amount.item));
    return amount;
}

static bool read_item(decoder *decoder) {
    content *content = decoder->content;
    const karst_item_amount stack = read_amount(decoder, KARST_MAX_ITEM_AMOUNT);
    karst_item_info item = {stack.item, read_string(decoder), .stack_size = stack.count};
    item.tile = (uint16_t)read_integer_below(decoder->reader, 2, (size_t)content->tile_count);
    item.tool.type = read_string(decoder);
    item.tool.level = (int)read_integer_below(decoder->reader, 1, MAX_TOOL_LEVEL + 1);
    item.tool.durability = (int)read_integer_below(decoder->reader, 4, MAX_DURABILITY + 1);
    item.tool.speed = read_number(decoder, MIN_TOOL_SPEED, MAX_ITEM_FACTOR);
    item.tool.damage = read_number(decoder, 0, MAX_ITEM_FACTOR);
    return is_intact(decoder) &&
           item_catalogue_put(&content->items, content->heap, &item, decoder->error);
}

static bool read_recipe(decoder *decoder) {
    recipe_def def = {.recipe.output = read_item_amount(decoder), .is_stored = true};
    karst_crafting_recipe *recipe = &def.recipe;
    recipe->station = read_string(decoder);
    recipe->seconds = read_number(decoder, 0, MAX_ITEM_SECONDS);
    recipe->input_count = read_integer_below(decoder->reader, 1, KARST_MAX_RECIPE_INPUTS + 1);
    bytes_expect(decoder->reader, recipe->input_count > 0);
    for (size_t index = 0; index < recipe->input_count; index++)
        recipe->inputs[index] = read_item_amount(decoder);
    return is_intact(decoder) &&
           item_catalogue_add_recipe(&decoder->content->items, decoder->content->heap, &def,
                                     decoder->error);
}

static karst_drop read_drop(decoder *decoder) {
    const karst_item_amount amount = read_item_amount(decoder);
    karst_drop drop = {amount.item, amount.count,
                       .chance = read_number(decoder, MIN_DROP_CHANCE, 1)};
    drop.key = read_string(decoder);
    drop.value = read_string(decoder);
    return drop;
}

static bool read_properties(decoder *decoder) {
    byte_reader *reader = decoder->reader;
    const content *content = decoder->content;
    const int owner = (int)read_integer_below(
        reader, 2, (size_t)content->block_count + (size_t)content->material_count);
    karst_item_properties properties = {.hardness = read_number(decoder, -1, MAX_ITEM_SECONDS)};
    properties.tool = read_string(decoder);
    properties.tool_level = (int)read_integer_below(reader, 1, MAX_TOOL_LEVEL + 1);
    properties.falls = read_integer_below(reader, 1, 2);
    properties.has_drops = read_integer_below(reader, 1, 2);
    properties.drop_count = read_integer_below(reader, 1, KARST_MAX_DROPS + 1);
    for (size_t index = 0; index < properties.drop_count; index++)
        properties.drops[index] = read_drop(decoder);
    properties.inventory_count = read_integer_below(reader, 1, KARST_MAX_INVENTORIES + 1);
    for (size_t index = 0; index < properties.inventory_count; index++) {
        const karst_item_amount list = read_amount(decoder, KARST_MAX_INVENTORY_SLOTS);
        properties.inventories[index] = (karst_inventory_info){list.item, list.count};
    }
    return is_intact(decoder) &&
           (*get_properties(content, owner) = copy_bytes(decoder, &properties, sizeof properties));
}

static bool read_entries(decoder *decoder, bool read_entry(struct decoder *)) {
    for (uint64_t count = bytes_read_little_endian(decoder->reader, 2); count > 0; count--)
        if (!read_entry(decoder))
            return false;
    return is_intact(decoder);
}

bool stored_items_read(byte_reader *reader, content *content, karst_error *error) {
    byte_reader section = *reader;
    const uint8_t *signature = bytes_read(&section, sizeof SIGNATURE);
    if (!signature || memcmp(signature, SIGNATURE, sizeof SIGNATURE) != 0)
        return true;
    *reader = section;
    decoder decoder = {reader, content, .error = error};
    return read_entries(&decoder, read_item) && read_entries(&decoder, read_recipe) &&
           read_entries(&decoder, read_properties);
}
