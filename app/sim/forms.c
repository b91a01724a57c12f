// Opens and closes forms, and executes the commands that act on them.
#include "sim/forms.h"

#include "common/failure.h"
#include "common/point_math.h"
#include "karst.h"
#include "sim/handlers.h"
#include "sim/item_commands.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// In cells. A form that opens further away allows for REACH_MARGIN beyond that distance.
constexpr double MIN_REACH = 8;
constexpr double REACH_MARGIN = 3;

typedef struct open_form {
    form_desc desc;
    item_id block; // in `desc.cell`, when the form was last shown
    double reach;
    bool is_submitted; // since it was last shown
} open_form;

static interface_slot *get_form_slot(const player *player) {
    return &player->interface->slots[FORM_SLOT];
}

// ---- The block or entity of a form ----

static double get_distance(const player *player, karst_point point) {
    return point_get_distance(player->body.feet, point);
}

// Sets `distance` to the greater of the distances to the two, and `block` to the item of the block.
static bool find_subject(const player *player, const form_desc *desc, double *distance,
                         item_id *block, karst_error *error) {
    karst_entity_info entity;
    if (desc->entity && !karst_entity_describe(player->world, desc->entity, &entity))
        return failure(error, KARST_ERROR_ARGUMENT, "the form's entity has been removed");
    *distance = desc->entity ? get_distance(player, entity.state.feet) : 0;
    karst_contents contents;
    karst_block item = KARST_AIR;
    if (desc->has_cell && !(karst_get(player->world, desc->cell, &contents, error) &&
                            block_get_item(player->world, contents.block, &item, error)))
        return false;
    if (desc->has_cell)
        *distance = fmax(*distance, get_distance(player, cell_get_centre(desc->cell)));
    *block = item;
    return true;
}

// A block with inventories may change its type, as a furnace does when it is lit.
static bool is_subject_available(const player *player, const open_form *form) {
    double distance;
    item_id block;
    return find_subject(player, &form->desc, &distance, &block, nullptr) &&
           distance <= form->reach &&
           (block == form->block ||
            karst_block_get_properties(player->world, item_get_block(block))->inventory_count > 0);
}

// ---- Stocks ----

static inventory_ref get_inventory(player *player, const form_desc *desc, const element *element) {
    inventory_ref inventory = {element->owner, player, desc->cell, .entity = desc->entity};
    snprintf(inventory.list, sizeof inventory.list, "%s", element->list);
    return inventory;
}

// Only checks that each inventory can be read, unless `is_stored`.
static bool read_stocks(player *player, const form_desc *desc, const element_tree *tree,
                        bool is_stored, karst_error *error) {
    size_t count = 0;
    FOR_ELEMENTS (element, tree) {
        if (!element_has_stock(element))
            continue;
        const bool is_block = element->owner == INVENTORY_OF_BLOCK;
        if (element->owner != INVENTORY_OF_PLAYER && (is_block ? !desc->has_cell : !desc->entity))
            return failure(error, KARST_ERROR_ARGUMENT,
                           "a form with the inventory of %s needs the field '%s'",
                           is_block ? "a block" : "an entity", is_block ? "cell" : "entity");
        const inventory_ref inventory = get_inventory(player, desc, element);
        item_listing listing = {};
        const bool ok = items_list(player->world, &inventory, &listing, error) &&
                        (!is_stored || interface_set_stock(player->interface, element->stock_index,
                                                           &listing, error));
        free(listing.stacks);
        if (!ok)
            return false;
        count++;
    }
    if (is_stored)
        interface_clear_slots(player->interface, FIRST_STOCK_SLOT + count,
                              MAX_FORM_INVENTORIES - count);
    return true;
}

// ---- Opening and closing ----

static void release_form(player *player, open_form *form, bool is_closed) {
    if (form)
        form->desc.listener.release(&form->desc, player, is_closed);
    free(form);
}

static void remove_form(player *player, bool is_closed) {
    open_form *form = player->interface->form;
    if (!form)
        return;
    player->interface->form = nullptr;
    interface_clear_slots(player->interface, FORM_SLOT, FIRST_HUD_SLOT);
    release_form(player, form, is_closed);
}

void form_close(player *player) { remove_form(player, true); }
void form_discard(player *player) { remove_form(player, false); }

static const char *get_id(const element_tree *tree) {
    return *tree->elements->id ? tree->elements->id : tree->elements->text;
}

const char *form_get_id(const player *player, const void *owner) {
    const open_form *form = player->interface->form;
    return form && form->desc.owner == owner ? get_id(get_form_slot(player)->tree) : nullptr;
}

static bool is_update(const player *player, const form_desc *desc, const element_tree *tree) {
    const char *id = form_get_id(player, desc->owner);
    const form_desc *open = id ? &player->interface->form->desc : nullptr;
    return open && strcmp(id, get_id(tree)) == 0 && open->entity == desc->entity &&
           open->has_cell == desc->has_cell &&
           memcmp(&open->cell, &desc->cell, sizeof desc->cell) == 0;
}

// Sets `form` and `is_same`, and changes nothing else.
static bool prepare_form(player *player, open_form *form, karst_bytes bytes, bool *is_same,
                         karst_error *error) {
    element_tree *tree = nullptr;
    double distance = 0;
    const bool ok = element_tree_decode(&tree, bytes, DESCRIPTION_FORM, player->world, error) &&
                    find_subject(player, &form->desc, &distance, &form->block, error) &&
                    read_stocks(player, &form->desc, tree, false, error);
    *is_same = ok && is_update(player, &form->desc, tree);
    form->reach =
        *is_same ? player->interface->form->reach : fmax(MIN_REACH, distance + REACH_MARGIN);
    free(tree);
    return ok;
}

bool form_show(sim *sim, player *player, const form_desc *desc, karst_bytes bytes,
               karst_error *error) {
    player_interface *interface = player->interface;
    interface_slot *slot = get_form_slot(player);
    open_form *form = malloc(sizeof *form), *previous = interface->form;
    if (!form)
        return failure(error, KARST_ERROR_MEMORY, "no memory for the form");
    *form = (open_form){.desc = *desc};
    bool is_same;
    sim->form_serial = sim->form_serial % INT32_MAX + 1;
    if (!prepare_form(player, form, bytes, &is_same, error) ||
        !interface_set_slot(interface, FORM_SLOT, bytes, is_same ? slot->serial : sim->form_serial,
                            nullptr, error)) {
        free(form);
        return false;
    }
    // Even an equal description then resets the inputs that have values.
    if (previous && previous->is_submitted)
        slot->revision = ++interface->revision;
    interface->form = form;
    read_stocks(player, desc, slot->tree, true, nullptr); // the next update handles a failure
    release_form(player, previous, !is_same);
    return true;
}

static void update_form(player *player) {
    const open_form *form = player->interface->form;
    if (form && !(is_subject_available(player, form) &&
                  read_stocks(player, &form->desc, get_form_slot(player)->tree, true, nullptr)))
        form_close(player);
}

void forms_update(sim *sim) {
    FOR_PLAYERS (player, sim)
        update_form(player);
}

// ---- Commands ----

static bool is_open(const player *player, const form_payload *payload) {
    return player->interface->form && get_form_slot(player)->serial == payload->serial;
}

static bool submit_form(player *player, const form_payload *payload, karst_error *error) {
    const element_tree *tree = get_form_slot(player)->tree;
    const element *element = element_tree_find(tree, payload->submission.element_id);
    if (!element || element->is_disabled ||
        !(element->submits || element->type == ELEMENT_BUTTON || element->type == ELEMENT_TEXT))
        return failure(error, KARST_ERROR_ARGUMENT, "the form has no enabled element '%s'",
                       payload->submission.element_id);
    form_values values;
    if (!form_values_decode(
            &values, tree,
            (karst_bytes){payload->submission.values, (size_t)payload->submission.size}, error))
        return false;
    const bool closes = element->closes;
    const form_desc desc = player->interface->form->desc;
    player->interface->form->is_submitted = true;
    desc.listener.submit(&desc, player, tree, element, &values);
    if (closes && is_open(player, payload))
        form_close(player);
    return true;
}

// Returns nullptr and fails unless the element that `payload` names has `type`.
static const element *find_element(const player *player, const form_payload *payload,
                                   element_type type, karst_error *error) {
    const element_tree *tree = get_form_slot(player)->tree;
    const int index = payload->items.element_index;
    if (index < tree->count && tree->elements[index].type == type)
        return &tree->elements[index];
    describe_failure(error, KARST_ERROR_ARGUMENT, "element %d of the form is not %s", index,
                     type == ELEMENT_INVENTORY ? "an inventory" : "a list of recipes");
    return nullptr;
}

static bool move_items(player *player, const form_payload *payload, karst_error *error) {
    const element *source = find_element(player, payload, ELEMENT_INVENTORY, error);
    if (!source)
        return false;
    const char *name = payload->items.item_name;
    const element *destination = form_find_destination(get_form_slot(player)->tree, source, name);
    if (!destination)
        return failure(error, KARST_ERROR_ARGUMENT, "no inventory here accepts that item");
    // Another player may have moved the stack, and then any stack of that item will do.
    const item_listing *stock = interface_get_stock(player->interface, source);
    const size_t index = (size_t)payload->items.entry_index;
    const bool has_stack = index < stock->count && strcmp(stock->stacks[index].name, name) == 0;
    const form_desc *desc = &player->interface->form->desc;
    const item_transfer transfer = {get_inventory(player, desc, source),
                                    get_inventory(player, desc, destination),
                                    name,
                                    payload->items.count,
                                    has_stack ? stock->stacks[index].wear : 0,
                                    player};
    int64_t moved_count;
    return items_transfer(player->world, &transfer, &moved_count, error) &&
           (moved_count > 0 ||
            failure(error, KARST_ERROR_LIMIT,
                    has_stack ? "that inventory is full" : "that item is no longer there"));
}

static bool craft_item(sim *sim, player *player, const form_payload *payload, karst_error *error) {
    const element *recipes = find_element(player, payload, ELEMENT_RECIPES, error);
    if (!recipes)
        return false;
    const size_t index = (size_t)payload->items.entry_index;
    const karst_crafting_recipe *recipe = karst_crafting_recipe_describe(player->world, index);
    if (!recipe || !element_has_recipe(recipes, recipe) || recipe->seconds > 0)
        return failure(error, KARST_ERROR_ARGUMENT, "this form cannot craft recipe %zu", index);
    const inventory_ref inventory = {INVENTORY_OF_PLAYER, .player = player};
    return sim_craft(sim, &(item_craft){inventory, inventory, index, payload->items.count, player},
                     &(int64_t){}, error);
}

// A guest predicts none of these commands, and only sends them.
bool execute_form_command(sim *sim, player *author, const command *command, karst_error *error) {
    if (sim->forwarder.execute)
        return true;
    const form_payload *payload = &command->form;
    update_form(author);
    if (command->type == COMMAND_CLOSE_FORM) {
        if (is_open(author, payload))
            form_close(author);
        return true;
    }
    if (!is_open(author, payload))
        return failure(error, KARST_ERROR_ARGUMENT, "that form is no longer open");
    const bool ok = command->type == COMMAND_SUBMIT_FORM  ? submit_form(author, payload, error)
                    : command->type == COMMAND_MOVE_ITEMS ? move_items(author, payload, error)
                                                          : craft_item(sim, author, payload, error);
    update_form(author);
    return ok;
}

bool execute_press_key(sim *sim, player *author, const command *command, karst_error *error) {
    const input_hooks *hooks = &sim->input_hooks;
    return sim->forwarder.execute ||
           (hooks->press_key && hooks->press_key(hooks->context, author, command->key_name)) ||
           failure(error, KARST_ERROR_ARGUMENT, "no mod has the key '%s'", command->key_name);
}

input_hooks *sim_get_input_hooks(sim *sim) { return &sim->input_hooks; }

bool sim_allows_chat(sim *sim, const player *player, const char *text) {
    return sim_dispatch_mod_event(
        sim, &(mod_event){MOD_EVENT_CHAT, player,
                          .fields = {{"text", MOD_FIELD_STRING, .string = text}}});
}
