#include "ui/menus/form_stocks.h"

#include "ui/play/icons.h"

#include <inttypes.h>

enum { CELL_PITCH = 44, RECIPE_PITCH = 42, MIN_PLAYER_ROW_COUNT = 2, RECIPE_BATCH_SIZE = 10 };
enum { INPUT_ICON_SIZE = 22, MIN_RECIPE_TITLE_WIDTH = 70 };

static int count_columns(float width) {
    return SDL_max((int)((width - GRID_SCROLL_BAR_WIDTH + GRID_GAP) / CELL_PITCH), 1);
}

// A player's inventory has no limit, and so shows whole rows with a free cell.
static int count_cells(const item_listing *stock, int column_count) {
    const int row_count = SDL_max((int)stock->count / column_count + 1, MIN_PLAYER_ROW_COUNT);
    return stock->slot_limit ? SDL_max(stock->slot_limit, (int)stock->count)
                             : row_count * column_count;
}

static int count_recipes(const karst_world *world, const element *recipes) {
    int count = 0;
    for (size_t index = 0; index < karst_crafting_recipe_count(world); index++)
        count += element_has_recipe(recipes, karst_crafting_recipe_describe(world, index));
    return count;
}

float stock_measure_height(const form_pass *pass, const element *element, float width) {
    const bool is_recipes = element->type == ELEMENT_RECIPES;
    const int column_count = count_columns(width);
    const int row_count =
        is_recipes ? count_recipes(pass->ui->session->world, element)
                   : (count_cells(interface_get_stock(pass->interface, element), column_count) +
                      column_count - 1) /
                         column_count;
    return (float)(SDL_clamp(row_count, 1, pass->max_row_count) *
                       (is_recipes ? RECIPE_PITCH : CELL_PITCH) -
                   GRID_GAP);
}

static void queue_command(form_pass *pass, command_type type, const element *element, int index,
                          int64_t count) {
    pass->has_command = true;
    pass->command =
        (command){type, .form = {pass->menu->serial,
                                 .items = {(uint16_t)(element - pass->view.tree->elements), index,
                                           .count = (int32_t)SDL_min(count, MAX_FORM_ITEM_COUNT)}}};
}

// ---- Inventories ----

// Returns 0 unless `stack` is a tool that wears.
static int get_durability(const ui_context *ui, const item_stack *stack) {
    item_id item;
    const karst_tool_info *tool = item_find(ui->session->world, stack->name, &item, nullptr)
                                      ? item_get_tool(ui->session->world, item)
                                      : nullptr;
    return tool ? tool->durability : 0;
}

static void draw_stack(ui_context *ui, const item_stack *stack, rect cell) {
    draw_named_item(ui, stack->name, rect_inset(cell, 5, 5), 1);
    inventory_slot slot = {.wear = stack->wear};
    if (slot.wear > 0 && item_find(ui->session->world, stack->name, &slot.item, nullptr))
        icon_draw_wear(&ui->painter, ui->session->world, slot, rect_inset(cell, 5, 3), 1);
    if (stack->count != 1)
        draw_item_count(&ui->painter, cell, stack->count);
}

static void describe_stack(form_pass *pass, const item_stack *stack) {
    char title[ITEM_NAME_SIZE], uses[48] = "";
    format_item_title(pass->ui, stack->name, title);
    const int durability = get_durability(pass->ui, stack);
    if (durability > 0)
        snprintf(uses, sizeof uses, ", %d of %d uses left", durability - stack->wear, durability);
    SDL_snprintf(pass->status, sizeof pass->status, "%s × %" PRId64 "%s", title, stack->count,
                 uses);
}

void stock_draw_inventory(form_pass *pass, const element *element, element_state *state,
                          rect area) {
    static const char *const choices[] = {"move", "half", "one"};
    widgets *widgets = &pass->ui->widgets;
    const item_listing *stock = interface_get_stock(pass->interface, element);
    const int column_count = count_columns(area.width), count = count_cells(stock, column_count);
    const grid grid = {area,       count,      SDL_min(column_count, count),
                       CELL_PITCH, CELL_PITCH, &state->grid};
    const widget_state result = widget_register_grid(widgets, &grid);
    const int cursor = state->grid.cursor;
    rect cell;
    FOR_VISIBLE_CELLS (index, cell, &grid) {
        widget_draw_background(widgets->painter, cell, result.focused && index == cursor, false);
        if ((size_t)index < stock->count)
            draw_stack(pass->ui, &stock->stacks[index], cell);
    }
    if (!result.focused || (size_t)cursor >= stock->count)
        return;
    const item_stack *stack = &stock->stacks[cursor];
    describe_stack(pass, stack);
    if (!form_find_destination(pass->view.tree, element, stack->name))
        return;
    pass->choices = choices;
    if (!result.activated)
        return;
    const int64_t counts[] = {stack->count, stack->count - stack->count / 2, 1};
    queue_command(pass, COMMAND_MOVE_ITEMS, element, cursor, counts[widgets->input.variant]);
    memcpy(pass->command.form.items.item_name, stack->name, sizeof stack->name);
}

// ---- Recipes ----

// It saturates, far above what any recipe needs.
static int count_item(const item_listing *stock, const char *name) {
    int count = 0;
    for (size_t index = 0; index < stock->count; index++)
        if (strcmp(stock->stacks[index].name, name) == 0)
            count = (int)SDL_min(count + SDL_min(stock->stacks[index].count, MAX_FORM_ITEM_COUNT),
                                 MAX_FORM_ITEM_COUNT);
    return count;
}

static bool has_inputs(const item_listing *stock, const karst_crafting_recipe *recipe) {
    for (size_t index = 0; index < recipe->input_count; index++)
        if (count_item(stock, recipe->inputs[index].item) < recipe->inputs[index].count)
            return false;
    return true;
}

// Puts the craftable recipes first, after the first `kept_count` rows, which stay.
static void sort_recipes(recipe_order *order, int kept_count, const karst_world *world,
                         const element *recipes, const item_listing *stock) {
    bool is_kept[KARST_MAX_CRAFTING_RECIPES] = {};
    for (int row = 0; row < kept_count; row++)
        is_kept[order->indices[row]] = true;
    order->count = kept_count;
    for (int is_craftable = 1; is_craftable >= 0; is_craftable--)
        for (size_t index = 0; index < karst_crafting_recipe_count(world); index++) {
            const karst_crafting_recipe *recipe = karst_crafting_recipe_describe(world, index);
            if (!is_kept[index] && element_has_recipe(recipes, recipe) &&
                has_inputs(stock, recipe) == is_craftable)
                order->indices[order->count++] = (uint16_t)index;
        }
}

// Rows move only below the mouse, since a second click must craft the same recipe. The cursor of
// a keyboard or a gamepad follows its recipe.
static const recipe_order *update_order(form_pass *pass, const element *recipes, grid *grid) {
    recipe_order *order = &pass->menu->recipe_orders[recipes->stock_index];
    const interface_slot *slot = &pass->interface->slots[FIRST_STOCK_SLOT + recipes->stock_index];
    const uint64_t revision = SDL_max(slot->revision, pass->menu->revision);
    const int selected = order->revision ? order->indices[grid->state->cursor] : -1;
    const bool is_frozen = order->revision && pass->menu->uses_mouse &&
                           widget_is_under_mouse(&pass->ui->widgets, grid->area);
    const bool is_stale = order->revision != revision && !is_frozen;
    if (order->revision != revision)
        sort_recipes(order, is_frozen ? SDL_min(grid->state->cursor + 1, order->count) : 0,
                     pass->ui->session->world, recipes, &slot->stock);
    if (is_stale)
        order->revision = revision;
    grid->cell_count = order->count;
    for (int index = 0; is_stale && !pass->menu->uses_mouse && index < order->count; index++)
        if (order->indices[index] == selected && grid->state->was_focused)
            grid_set_cursor(grid, index);
    return order;
}

static void draw_input(ui_context *ui, const karst_item_amount *input, int held_count, rect area) {
    const bool is_missing = held_count < input->count;
    char text[24];
    if (is_missing)
        snprintf(text, sizeof text, "%d/%d", held_count, input->count);
    else
        snprintf(text, sizeof text, "%d", input->count);
    const float size = fminf(INPUT_ICON_SIZE, area.width);
    draw_named_item(ui, input->item,
                    rect_from_centre(area.x + area.width / 2, area.y + 13, size, size),
                    is_missing ? 0.6F : 1);
    painter_draw_text(
        &ui->painter, rect_cut_bottom(&area, 15, 0),
        (text_style){10, is_missing ? WARNING : TEXT_COLOUR, FONT_BOLD, .alignment = ALIGN_CENTRE},
        text);
}

static void draw_recipe(ui_context *ui, const karst_crafting_recipe *recipe,
                        const item_listing *stock, rect row) {
    const bool is_craftable = has_inputs(stock, recipe);
    const rect output = rect_cut_left(&row, row.height, GAP);
    draw_named_item(ui, recipe->output.item, rect_inset(output, 4, 4), is_craftable ? 1 : 0.5F);
    if (recipe->output.count > 1)
        draw_item_count(&ui->painter, output, recipe->output.count);
    const float pitch =
        fminf(row.height, (row.width - MIN_RECIPE_TITLE_WIDTH) / (float)recipe->input_count);
    for (size_t index = recipe->input_count; pitch > 0 && index-- > 0;)
        draw_input(ui, &recipe->inputs[index], count_item(stock, recipe->inputs[index].item),
                   rect_cut_right(&row, pitch, 0));
    char title[ITEM_NAME_SIZE];
    format_item_title(ui, recipe->output.item, title);
    painter_draw_text(&ui->painter, row,
                      set_colour(BODY_TEXT, is_craftable ? TEXT_COLOUR : SECONDARY_TEXT_COLOUR),
                      title);
}

// Lists what is missing, or else every input.
static void describe_recipe(form_pass *pass, const karst_crafting_recipe *recipe,
                            const item_listing *stock) {
    const bool is_craftable = has_inputs(stock, recipe);
    const char *separator = is_craftable ? "From " : "Missing ";
    for (const karst_item_amount *input = recipe->inputs;
         input < recipe->inputs + recipe->input_count; input++) {
        const int count = input->count - (is_craftable ? 0 : count_item(stock, input->item));
        if (count <= 0)
            continue;
        char title[ITEM_NAME_SIZE];
        format_item_title(pass->ui, input->item, title);
        const size_t length = strlen(pass->status);
        SDL_snprintf(pass->status + length, sizeof pass->status - length, "%s%s × %d", separator,
                     title, count);
        separator = ", ";
    }
}

void stock_draw_recipes(form_pass *pass, const element *element, element_state *state, rect area) {
    static const char *const choices[] = {"craft", "ten", "all"};
    static const int counts[] = {1, RECIPE_BATCH_SIZE, MAX_FORM_ITEM_COUNT};
    ui_context *ui = pass->ui;
    const karst_world *world = ui->session->world;
    const item_listing *stock = interface_get_stock(pass->interface, element);
    grid grid = {area,         0,           1, area.width - GRID_SCROLL_BAR_WIDTH + GRID_GAP,
                 RECIPE_PITCH, &state->grid};
    const recipe_order *order = update_order(pass, element, &grid);
    const widget_state result = widget_register_grid(&ui->widgets, &grid);
    if (order->count == 0) {
        painter_draw_text(&ui->painter, area, SMALL_TEXT, "There are no recipes.");
        return;
    }
    rect row;
    FOR_VISIBLE_CELLS (index, row, &grid) {
        widget_draw_background(&ui->painter, row, result.focused && index == state->grid.cursor,
                               false);
        if (painter_is_visible(&ui->painter, row))
            draw_recipe(ui, karst_crafting_recipe_describe(world, order->indices[index]), stock,
                        row);
    }
    if (!result.focused)
        return;
    const int index = order->indices[state->grid.cursor];
    const karst_crafting_recipe *recipe = karst_crafting_recipe_describe(world, (size_t)index);
    describe_recipe(pass, recipe, stock);
    if (recipe->seconds > 0 || !has_inputs(stock, recipe))
        return;
    pass->choices = choices;
    if (result.activated)
        queue_command(pass, COMMAND_CRAFT, element, index, counts[ui->widgets.input.variant]);
}
