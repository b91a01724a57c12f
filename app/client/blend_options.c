#include "client/blend_options.h"

#include "client/tools.h"

#include <stdio.h>

enum { WEIGHT_PER_CLICK = 5 };

static bool has_pattern(const client *client) { return client->blend.blend.pattern.count > 0; }

static bool uses_pattern(const client *client) {
    return client->blend.uses_pattern && has_pattern(client);
}

static bool has_mask_list(const client *client) { return client->blend.blend.mask > MASK_SURFACE; }

blend blend_get_active(const client *client) {
    blend active = client->blend.blend;
    if (!uses_pattern(client))
        active.pattern.count = 0;
    return active;
}

bool blend_is_active(const client *client) {
    return uses_pattern(client) || client->blend.blend.mask != MASK_ALL;
}

bool blend_fill_box(client *client, karst_box box, const karst_cell *sample, bool carve,
                    karst_error *error) {
    const build_request request = {KARST_BUILD_BOX,
                                   box.low,
                                   box.high,
                                   .carve = carve,
                                   .replaces_sample = sample != nullptr,
                                   .sample = sample ? *sample : box.low,
                                   .blend = blend_get_active(client)};
    const block_placement click = {box.low, KARST_FACE_TOP, .heading = KARST_FACE_NORTH};
    return client_try_send(client, &(command){COMMAND_BUILD, .build = {request, click}}, error);
}

slot_list *blend_get_edited_list(client *client) {
    return client->blend.edits_mask ? &client->blend.blend.listed : &client->blend.blend.pattern;
}

void blend_add_slot(client *client, int slot) {
    blend_editor *editor = &client->blend;
    slot_list *list = blend_get_edited_list(client);
    int index = 0;
    while (index < list->count && list->slots[index] != slot)
        index++;
    if (index == MAX_BLEND_BLOCKS) {
        event_queue_push_message(&client->events, EVENT_REJECTED,
                                 "the list is full: it holds %d blocks", MAX_BLEND_BLOCKS);
        return;
    }
    const bool is_new = index == list->count;
    list->slots[index] = (uint16_t)slot;
    list->count += is_new;
    if (editor->edits_mask)
        return;
    uint8_t *weight = &editor->blend.weights[index];
    const int increased = (is_new ? 0 : *weight) + WEIGHT_PER_CLICK;
    *weight = (uint8_t)(increased < MAX_BLEND_WEIGHT ? increased : MAX_BLEND_WEIGHT);
    editor->uses_pattern = true;
}

void blend_remove_entry(client *client, int index) {
    slot_list *list = blend_get_edited_list(client);
    uint8_t *weights = client->blend.blend.weights;
    for (list->count--; index < list->count; index++) {
        list->slots[index] = list->slots[index + 1];
        if (!client->blend.edits_mask)
            weights[index] = weights[index + 1];
    }
}

static void edit_pattern(client *client) {
    client->blend.edits_mask = false;
    client_request_screen(client, "blend");
}

static void edit_mask(client *client) {
    client->blend.edits_mask = true;
    client_request_screen(client, "blend");
}

// Selecting a block is what gives it a slot.
static void add_named_block(client *client) {
    const inventory *inventory = &client->player->inventory;
    command restore = {COMMAND_SELECT_SLOT, .slot = (uint16_t)inventory->selected_slot};
    command select = {.type = COMMAND_SELECT_BLOCK};
    snprintf(select.block_name, sizeof select.block_name, "%s", client->blend.added_name);
    if (client_send(client, &select)) {
        blend_add_slot(client, inventory->selected_slot);
        client_send(client, &restore);
    }
    client_request_screen(client, "blend");
}

static void format_block_count(int count, char *text, size_t size) {
    snprintf(text, size, count == 0 ? "None" : count == 1 ? "1 block" : "%d blocks", count);
}

static void format_pattern(const client *client, char *text, size_t size) {
    format_block_count(client->blend.blend.pattern.count, text, size);
}

static void format_mask_list(const client *client, char *text, size_t size) {
    format_block_count(client->blend.blend.listed.count, text, size);
}

const tool_option option_pattern = {BUTTON_OPTION("Pattern"), .press = edit_pattern,
                                    .format_value = format_pattern};
const tool_option option_uses_pattern = {TOGGLE_OPTION("Use pattern", blend.uses_pattern),
                                         .key = ACTION_ON_BLOCKS, .is_visible = has_pattern};
const tool_option option_gradient = {
    CHOICE_OPTION("Gradient", blend.blend.gradient, "None", "Along x", "Vertical", "Along z"),
    .is_visible = uses_pattern};
const tool_option option_mask = {CHOICE_OPTION("Mask", blend.blend.mask, "None", "Only air",
                                               "Only blocks", "Only surface", "Only listed",
                                               "Except listed")};
const tool_option option_mask_list = {BUTTON_OPTION("Listed"), .press = edit_mask,
                                      .format_value = format_mask_list,
                                      .is_visible = has_mask_list};
const tool_option option_added_block = {BLOCK_OPTION("Add a block", blend.added_name),
                                        .on_change = add_named_block};
