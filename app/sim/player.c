#include "sim/player.h"

#include "common/failure.h"
#include "karst.h"
#include "sim/inventory_hook.h"
#include "sim/player_interface.h"
#include "sim/player_record.h"
#include "sim/step_tag.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    int count;
} starter_items[] = {
    {"stone", 256},   {"planks", 256},    {"brick", 256},       {"log", 64},
    {"glass", 64},    {"stone_slab", 64}, {"stone_stairs", 64}, {"torch", 64},
    {"door", 8},      {"ladder", 32},     {"fence", 64},        {"glass_pane", 64},
    {"lamp_red", 16}, {"lamp_green", 16}, {"lamp_blue", 16},    {"water", 0},
};

static bool is_inside_world(karst_point point) {
    return fabs(point.x) <= KARST_MAX_XZ && fabs(point.z) <= KARST_MAX_XZ &&
           point.y >= KARST_MIN_Y && point.y <= KARST_MAX_Y + 1;
}

static bool has_ground_below(const player *player) {
    karst_ray ray = {.from = player->body.feet, .direction.y = -1, .reach = 8};
    ray.from.y++;
    karst_hit hit;
    return karst_raycast(player->world, &ray, &hit, nullptr) && hit.kind != KARST_HIT_NOTHING;
}

// A field that the record lacks, or that is invalid, gets a new player's value.
static bool apply_defaults(player *player, karst_error *error) {
    if (!is_inside_world(player->home) && !karst_world_spawn(player->world, &player->home, error))
        return false;
    if (!is_inside_world(player->body.feet)) {
        player->body.feet = player->home;
        player->flying = !has_ground_below(player);
    }
    if (player->inventory.selected_slot >= player->inventory.slot_count)
        player->inventory.selected_slot = 0;
    return true;
}

static bool add_starter_items(player *player, karst_error *error) {
    for (size_t index = 0; index < sizeof starter_items / sizeof *starter_items; index++) {
        item_stack stack = {.count = starter_items[index].count};
        snprintf(stack.name, sizeof stack.name, "%s", starter_items[index].name);
        if (!inventory_restore(&player->inventory, player->world, &stack, error))
            return false;
    }
    return true;
}

static bool load_player(player *player, bool gives_starter_items, karst_error *error) {
    player->body.feet.y = player->home.y = NAN;
    player->health = player->max_health = DEFAULT_MAX_HEALTH;
    bool has_inventory;
    return player_record_read(player, &has_inventory, error) &&
           (has_inventory || !gives_starter_items || add_starter_items(player, error)) &&
           apply_defaults(player, error);
}

bool player_assign_record(player *player, const char *text, karst_error *error) {
    return player_record_parse(player, text, error) && apply_defaults(player, error);
}

bool player_exchange_inventory(player *player, inventory *other, karst_error *error) {
    inventory_remove_spent_slots(other);
    inventory_swap(&player->inventory, other);
    player->has_new_state = true;
    if (player_save(player, error))
        return true;
    inventory_swap(&player->inventory, other);
    return false;
}

void player_revert_inventory(player *player, inventory *previous) {
    inventory_swap(&player->inventory, previous);
    player_save(player, nullptr);
}

void player_begin_edit(player *player) {
    karst_world_set_context(player->world, player->context);
    inventory_hook_install(player, !player->creative);
    karst_history_set_tag(player->world, TAG_CHARGES_CONTENTS);
}

void player_end_edit(player *player) {
    inventory_hook_install(player, false);
    karst_history_set_tag(player->world, 0);
    karst_world_set_context(player->world, nullptr);
}

bool player_open(player **opened, karst_world *world, const char *name, bool gives_starter_items,
                 karst_error *error) {
    *opened = nullptr;
    player *player = calloc(1, sizeof *player);
    if (!player || !(player->interface = calloc(1, sizeof *player->interface))) {
        free(player);
        return failure(error, KARST_ERROR_MEMORY, "no memory for the player");
    }
    player->world = world;
    snprintf(player->name, sizeof player->name, "%s", name);
    if (!load_player(player, gives_starter_items, error) ||
        (!player_is_local(player) && !karst_context_open(&player->context, world, name, error))) {
        inventory_free(&player->inventory);
        interface_free(player->interface);
        free(player);
        return false;
    }
    // Undoing a step that was charged needs the hook even if the player never edits.
    player_begin_edit(player);
    player_end_edit(player);
    *opened = player;
    return true;
}

void player_close(player *player) {
    if (!player)
        return;
    if (player_is_local(player)) {
        if (player->in_stroke)
            karst_stroke_end(player->world, nullptr);
        karst_world_set_accountant(player->world, (karst_accountant){});
        karst_world_set_commit_hook(player->world, (karst_commit_hook){});
    }
    karst_context_close(player->context);
    karst_clip_free(player->clipboard.clip);
    karst_selection_free(player->selection);
    inventory_free(&player->inventory);
    inventory_free(&player->previous_inventory);
    interface_free(player->interface);
    free(player);
}

bool player_save(const player *player, karst_error *error) {
    return player_record_write(player, error);
}

static bool check_position(karst_point point, karst_error *error) {
    return is_inside_world(point) ||
           failure(error, KARST_ERROR_ARGUMENT, "%g, %g, %g is outside the world", point.x, point.y,
                   point.z);
}

bool player_set_home(player *player, karst_point home, karst_error *error) {
    if (!check_position(home, error))
        return false;
    player->home = home;
    player->has_new_state = true;
    return true;
}

bool player_set_position(player *player, karst_point feet, karst_error *error) {
    if (!check_position(feet, error))
        return false;
    player->body.feet = feet;
    player->body.velocity = (karst_point){};
    return true;
}

bool player_count_item(const player *player, const char *name, int64_t *count, karst_error *error) {
    item_id item = KARST_AIR;
    if (strcmp(name, "air") != 0 && !item_find(player->world, name, &item, error))
        return false;
    *count = inventory_count(&player->inventory, item);
    return true;
}

bool player_find_or_add_item(player *player, const char *name, int *slot, karst_error *error) {
    item_id item;
    return (strcmp(name, "air") != 0 ||
            failure(error, KARST_ERROR_ARGUMENT, "air cannot be selected")) &&
           item_find(player->world, name, &item, error) &&
           inventory_find_or_add(&player->inventory, player->world, item, slot, error);
}

bool player_take_prop(player *player, const char *name, karst_error *error) {
    constexpr int64_t PROP_STOCK = 64;
    inventory *inventory = &player->inventory;
    karst_block prop;
    if (!karst_block_find(player->world, name, &prop, error))
        return false;
    if (strcmp(karst_block_describe(player->world, prop)->category, PROP_CATEGORY) != 0)
        return failure(error, KARST_ERROR_ARGUMENT, "'%s' is not a prop", name);
    if (!player_find_or_add_item(player, name, &inventory->selected_slot, error))
        return false;
    int64_t *count = &inventory->slots[inventory->selected_slot].count;
    if (*count < PROP_STOCK)
        *count = PROP_STOCK;
    return true;
}

bool player_set_pin(player *player, int index, const char *name, karst_error *error) {
    int slot = 0;
    if (*name && !player_find_or_add_item(player, name, &slot, error))
        return false;
    const item_id item = *name ? player->inventory.slots[slot].item : KARST_AIR;
    for (int other = 0; other < PIN_COUNT; other++)
        if (player->pins[other] == item)
            player->pins[other] = KARST_AIR;
    player->pins[index] = item;
    return true;
}

const char *player_get_selected_name(const player *player) {
    return item_get_name(player->world, inventory_get_selected(&player->inventory).item);
}

bool player_get_slot_block(const player *player, int slot, karst_block *block, karst_error *error) {
    const item_id item = inventory_get_slot(&player->inventory, slot).item;
    if ((*block = item_get_block(item)))
        return true;
    if (player->inventory.slot_count == 0)
        return failure(error, KARST_ERROR_ARGUMENT, "the inventory is empty");
    if (item == KARST_AIR)
        return failure(error, KARST_ERROR_ARGUMENT, "the inventory has no slot %d", slot);
    char title[ITEM_NAME_SIZE];
    item_format_title(player->world, item, title);
    return failure(error, KARST_ERROR_ARGUMENT, "%s: not a block", title);
}

bool player_can_remove_water(const player *player, const karst_contents *contents) {
    karst_block item = inventory_get_selected_block(&player->inventory);
    // Another liquid has no water level, and only its source is an item.
    return contents->block == item && (contents->water == KARST_WATER_SOURCE || !contents->water) &&
           block_get_shape(player->world, item) == KARST_SHAPE_WATER;
}

bool player_has_symmetry_at(const player *player, karst_cell cell) {
    const karst_symmetry *symmetry = &player->symmetry;
    return symmetry->kind != KARST_SYMMETRY_NONE &&
           fabs(cell.x - symmetry->centre_x) <= MAX_SYMMETRY_DISTANCE &&
           fabs(cell.z - symmetry->centre_z) <= MAX_SYMMETRY_DISTANCE;
}

bool player_add_symmetry(const player *player, karst_block_plan *plan, karst_error *error) {
    return !player_has_symmetry_at(player, plan->cells->cell) ||
           karst_plan_add_symmetry(player->world, &player->symmetry, plan, error);
}

bool player_get_region(const player *player, const command *command, karst_region *region,
                       karst_error *error) {
    const bool uses_selection = command->region.uses_selection;
    *region = (karst_region){command->box, command->region.layer,
                             uses_selection ? player->selection : nullptr};
    return !uses_selection || player->selection ||
           failure(error, KARST_ERROR_ARGUMENT, "no connected blocks have been selected");
}

bool player_check_clipboard(const player *player, karst_error *error) {
    return player->clipboard.clip ||
           failure(error, KARST_ERROR_ARGUMENT, "nothing has been copied yet");
}
