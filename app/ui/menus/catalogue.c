#include "ui/menus/catalogue.h"

#include <SDL.h>
#include <stdlib.h>

static bool is_foreign(catalogue_item item) {
    return item.info->stand_in != item_get_block(item.id);
}

catalogue_item catalogue_make_item(const karst_world *world, item_id id) {
    catalogue_item item = {id, item_get_name(world, id), CATEGORY_ITEMS,
                           karst_block_describe(world, item_get_block(id))};
    if (is_foreign(item))
        item.category = CATEGORY_IMPORTED;
    else if (item_get_block(id))
        item.category = *item.info->category ? item.info->category : CATEGORY_OTHER;
    return item;
}

const char *catalogue_get_group_title(tool_group group) {
    static const char *const titles[GROUP_COUNT] = {"Building tools", "Sculpting", "Landscaping",
                                                    "Selection", "Screens"};
    return titles[group];
}

static int compare_names(const void *first, const void *second) {
    const karst_block_info *a = ((const catalogue_item *)first)->info;
    const karst_block_info *b = ((const catalogue_item *)second)->info;
    const int order = strcmp(a->base_name, b->base_name);
    return order ? order : strcmp(a->name, b->name);
}

// Lists the defined blocks in their default state, then one state of each foreign block.
static void list_block_types(catalogue *catalogue, const karst_world *world) {
    catalogue_item *items = catalogue->items.items;
    const size_t block_count = karst_block_count(world);
    size_t count = 0, first_foreign = block_count;
    for (size_t index = 1; index < block_count; index++) {
        const catalogue_item item = catalogue_make_item(world, karst_block_at(world, index));
        if (is_foreign(item))
            items[--first_foreign] = item;
        else if (strcmp(item.info->name, item.info->base_name) == 0)
            items[count++] = item;
    }
    qsort(items + first_foreign, block_count - first_foreign, sizeof *items, compare_names);
    for (size_t index = first_foreign; index < block_count; index++)
        if (index == first_foreign ||
            strcmp(items[index].info->base_name, items[count - 1].info->base_name) != 0)
            items[count++] = items[index];
    catalogue->items.count = count;
}

// In creative mode, appends the items that are not blocks, and otherwise those of the inventory.
static void list_items(catalogue *catalogue, const player *player) {
    const inventory *inventory = &player->inventory;
    const int count =
        player->creative ? (int)karst_item_count(player->world) : inventory->slot_count;
    for (int index = 0; index < count; index++) {
        const item_id id =
            player->creative ? FIRST_PACK_ITEM + (item_id)index : inventory->slots[index].item;
        if (player->creative || inventory_find(inventory, id) == index)
            catalogue->items.items[catalogue->items.count++] =
                catalogue_make_item(player->world, id);
    }
}

static void add_category(catalogue *catalogue, const char *category) {
    for (size_t index = catalogue->categories.count; index-- > 0;)
        if (strcmp(catalogue->categories.items[index], category) == 0)
            return;
    catalogue->categories.items[catalogue->categories.count++] = category;
}

static bool list_tools(catalogue *catalogue) {
    for (tool_group group = 0; group < GROUP_COUNT; group++)
        for (size_t index = 0; tools_get(index); index++) {
            if (tools_get(index)->group != group)
                continue;
            if (!array_reserve(&catalogue->tools, catalogue->tools.count + 1))
                return false;
            catalogue->tools.items[catalogue->tools.count++] = tools_get(index);
            add_category(catalogue, catalogue_get_group_title(group));
        }
    return true;
}

bool catalogue_build(catalogue *catalogue, const player *player, bool with_tools) {
    *catalogue = (struct catalogue){};
    const size_t capacity = karst_block_count(player->world) + karst_item_count(player->world) + 1;
    if (!array_reserve(&catalogue->items, capacity) ||
        !array_reserve(&catalogue->categories, capacity + GROUP_COUNT) ||
        (with_tools && !list_tools(catalogue)))
        return false;
    if (player->creative)
        list_block_types(catalogue, player->world);
    list_items(catalogue, player);

    add_category(catalogue, CATEGORY_ALL);
    for (int pass = 0; pass < 2; pass++)
        for (size_t index = 0; index < catalogue->items.count; index++) {
            const catalogue_item item = catalogue->items.items[index];
            if (pass > 0 || (*item.info->category && !is_foreign(item)))
                add_category(catalogue, item.category);
        }
    // An item points to its block's info, which reclaiming the id would free.
    for (size_t index = 0; index < catalogue->items.count; index++)
        karst_block_pin(player->world, item_get_block(catalogue->items.items[index].id));
    return true;
}

void catalogue_free(catalogue *catalogue) {
    array_free(&catalogue->items);
    array_free(&catalogue->tools);
    array_free(&catalogue->categories);
}

// Copies the next word of `search` to `word`, and advances `search`. Returns false at its end.
static bool read_word(const char **search, char word[BLOCK_NAME_SIZE]) {
    *search += strspn(*search, " ");
    const size_t length = strcspn(*search, " ");
    SDL_strlcpy(word, *search, SDL_min(length + 1, BLOCK_NAME_SIZE));
    *search += length;
    return length > 0;
}

static bool matches_search(const char *name, const char *category, const char *search) {
    for (char word[BLOCK_NAME_SIZE]; read_word(&search, word);)
        if (!SDL_strcasestr(name, word) && SDL_strcasecmp(category, word) != 0)
            return false;
    return true;
}

// `text` may be null.
static bool has_word_with_prefix(const char *text, const char *prefix) {
    for (char word[BLOCK_NAME_SIZE]; text && read_word(&text, word);)
        if (SDL_strncasecmp(word, prefix, strlen(prefix)) == 0)
            return true;
    return false;
}

static bool tool_matches_search(const tool *tool, const char *search) {
    for (char word[BLOCK_NAME_SIZE]; read_word(&search, word);)
        if (!has_word_with_prefix(tool->title, word) &&
            !has_word_with_prefix(tool->keywords, word) &&
            !has_word_with_prefix(catalogue_get_group_title(tool->group), word))
            return false;
    return true;
}

// Lower is better. An exact match has rank 0, and a `name` that lacks a word of `search` SIZE_MAX.
static size_t rank_match(const char *name, const char *search) {
    if (SDL_strcasecmp(name, search) == 0)
        return 0;
    return *search && matches_search(name, "", search) ? strlen(name) : SIZE_MAX;
}

static void filter_tools(catalogue *catalogue, const char *category, const char *search) {
    const tool **tools = catalogue->tools.items;
    size_t count = 0;
    for (size_t index = 0; index < catalogue->tools.count; index++) {
        const tool *tool = tools[index];
        if (*search ? !tool_matches_search(tool, search)
                    : strcmp(catalogue_get_group_title(tool->group), category) != 0)
            continue;
        const size_t rank = rank_match(tool->title, search);
        size_t position = count++;
        for (; position > 0 && rank < rank_match(tools[position - 1]->title, search); position--)
            tools[position] = tools[position - 1];
        tools[position] = tool;
    }
    catalogue->tools.count = count;
}

static bool contains_whole_word(const char *text, const char *word) {
    const char *start = SDL_strcasestr(text, word);
    return start && (start == text || start[-1] == ' ') && !SDL_isalpha(start[strlen(word)]);
}

bool catalogue_prefers_tool(const catalogue *catalogue, const char *search) {
    if (!catalogue->tools.count || !catalogue->items.count)
        return catalogue->tools.count;
    const char *title = catalogue->tools.items[0]->title;
    const char *name = catalogue->items.items[0].name;
    return SDL_strcasecmp(name, search) != 0 &&
           (contains_whole_word(title, search) ||
            rank_match(title, search) < rank_match(name, search));
}

void catalogue_filter(catalogue *catalogue, const char *category, const char *search) {
    filter_tools(catalogue, category, search);
    catalogue_item *items = catalogue->items.items;
    const bool is_all = strcmp(category, CATEGORY_ALL) == 0;
    size_t count = 0, best_rank = SIZE_MAX;
    for (size_t index = 0; index < catalogue->items.count; index++) {
        const catalogue_item item = items[index];
        if (*search ? !matches_search(item.name, item.category, search)
                    : !is_all && strcmp(item.category, category) != 0)
            continue;
        const size_t rank = rank_match(item.name, search);
        const bool is_best = rank < best_rank;
        best_rank = is_best ? rank : best_rank;
        const size_t position = is_best ? 0 : count;
        memmove(items + position + 1, items + position, (count++ - position) * sizeof *items);
        items[position] = item;
    }
    catalogue->items.count = count;
}
