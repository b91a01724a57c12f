#include "sim/item_commands.h"

#include "common/failure.h"
#include "common/point_math.h"
#include "karst.h"
#include "sim/block_placement.h"
#include "sim/handlers.h"
#include "sim/mod_event.h"

bool sim_craft(sim *sim, const item_craft *craft, int64_t *crafted_count, karst_error *error) {
    const karst_crafting_recipe *recipe = karst_crafting_recipe_describe(sim->world, craft->recipe);
    const inventory_ref *source = &craft->source;
    *crafted_count = 0;
    if (recipe &&
        !sim_dispatch_mod_event(
            sim, &(mod_event){MOD_EVENT_CRAFT,
                              source->owner == INVENTORY_OF_PLAYER ? source->player : craft->actor,
                              source->owner == INVENTORY_OF_BLOCK ? &source->cell : nullptr,
                              .item = recipe->output.item,
                              .fields = {{"recipe", MOD_FIELD_INTEGER,
                                          .integer = (int64_t)craft->recipe + 1},
                                         {"times", MOD_FIELD_INTEGER, .integer = craft->count}}}))
        return true;
    return items_craft(sim->world, craft, crafted_count, error);
}

void sim_wear_tool(sim *sim, player *player) {
    inventory *inventory = &player->inventory;
    const inventory_slot held = inventory_get_selected(inventory);
    const karst_tool_info *tool = item_get_tool(sim->world, held.item);
    if (!tool || !tool->durability || held.count == 0)
        return;
    if (held.wear < tool->durability - 1) {
        inventory->slots[inventory->selected_slot].wear++;
    } else {
        inventory_remove_from_slot(inventory, inventory->selected_slot, 1);
        inventory_remove_spent_slots(inventory);
        char title[ITEM_NAME_SIZE];
        item_format_title(sim->world, held.item, title);
        sim_event event = {SIM_EVENT_ERROR, .author = player->id};
        describe_failure(&event.error, KARST_ERROR_LIMIT, "%s: worn out", title);
        sim_emit_event(sim, &event);
    }
    player->has_new_state = true;
    player_save(player, nullptr); // if it fails, a later save includes the wear
}

static bool check_held_item(const player *author, karst_error *error) {
    return inventory_get_selected(&author->inventory).count > 0 ||
           failure(error, KARST_ERROR_ARGUMENT, "you have none of the selected item");
}

// The margin covers the height of the eye, and the distance from a cell's centre to its surface.
static bool check_aim(const player *author, const command *command, karst_error *error) {
    const karst_point points[] = {command->aim.at, cell_get_centre(command->aim.cell),
                                  cell_get_centre(command->aim.adjacent_cell)};
    for (size_t index = 0; index < sizeof points / sizeof *points; index++)
        if (point_get_distance(points[index], author->body.feet) > MAX_BUILD_DISTANCE + 4)
            return failure(error, KARST_ERROR_ARGUMENT, "too far away: you reach %d cells",
                           MAX_BUILD_DISTANCE);
    return true;
}

bool execute_use_item(sim *sim, player *author, const command *command, karst_error *error) {
    mod_event event = {MOD_EVENT_ITEM_USE, author, .item = player_get_selected_name(author)};
    if (!check_held_item(author, error))
        return false;
    if (command->aim.kind != KARST_HIT_NOTHING) {
        karst_contents contents;
        if (!check_aim(author, command, error) ||
            !karst_get(sim->world, command->aim.cell, &contents, error))
            return false;
        event.cell = &command->aim.cell;
        event.fields[0] = (mod_field){"place", MOD_FIELD_CELL, .cell = command->aim.adjacent_cell};
        event.fields[1] = (mod_field){"at", MOD_FIELD_POINT, .point = command->aim.at};
        if (command->aim.kind == KARST_HIT_BLOCK)
            event.block = karst_block_describe(sim->world, contents.block)->name;
        else if (contents.buried)
            event.fields[2] =
                (mod_field){"material", MOD_FIELD_STRING,
                            .string = karst_material_describe(sim->world, contents.material)->name};
    }
    sim_dispatch_mod_event(sim, &event);
    return true;
}

// The item is thrown from the chest, along the view.
bool execute_drop_item(sim *sim, player *author, const command *command, karst_error *error) {
    constexpr double THROW_HEIGHT = 1.2;
    constexpr double THROW_SPEED = 5;
    constexpr double PICKUP_DELAY_SECONDS = 1.5;
    const inventory_slot held = inventory_get_selected(&author->inventory);
    const int stack_size = command->enabled ? item_get_stack_size(sim->world, held.item) : 1;
    const karst_entity_state state = {
        point_add_scaled(author->body.feet, (karst_point){.y = 1}, THROW_HEIGHT),
        point_add_scaled((karst_point){.y = 2}, direction_from_angles(author->yaw, author->pitch),
                         THROW_SPEED),
        .pickup_delay = PICKUP_DELAY_SECONDS,
        .item = item_get_name(sim->world, held.item),
        .count = held.count < stack_size ? (int)held.count : stack_size,
        .wear = held.wear};
    inventory other = {};
    if (!check_held_item(author, error) || !inventory_copy(&other, &author->inventory, error)) {
        inventory_free(&other);
        return false;
    }
    inventory_remove_from_slot(&other, other.selected_slot, state.count);
    karst_batch_begin(sim->world);
    bool ok = player_exchange_inventory(author, &other, error);
    if (ok && !sim_is_replica(sim) &&
        !(ok = karst_entity_spawn(sim->world, KARST_ITEM_ENTITY, &state, nullptr, error)))
        player_revert_inventory(author, &other);
    karst_batch_end(sim->world);
    inventory_free(&other);
    return ok;
}
