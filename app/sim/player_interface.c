#include "sim/player_interface.h"

#include "common/failure.h"
#include "sim/element_text.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_QUEUED_MESSAGES = 64, MAX_TOKEN_HEAD_SIZE = 9, TOKENS_PER_STACK = 3 };

static void free_slot(interface_slot *slot) {
    free((void *)slot->bytes.data);
    free(slot->tree);
    free(slot->stock.stacks);
}

void interface_free(player_interface *interface) {
    if (!interface)
        return;
    for (size_t index = 0; index < INTERFACE_SLOT_COUNT; index++)
        free_slot(&interface->slots[index]);
    array_free(&interface->messages);
    free(interface);
}

// ---- Stocks: the slot limit, the number of stacks, and the name, count and wear of each ----

static int64_t read_integer(byte_reader *reader, int64_t min, int64_t max) {
    const cbor_token token = cbor_token_read(reader);
    return bytes_expect(reader,
                        token.type == TOKEN_INTEGER && token.integer >= min && token.integer <= max)
               ? token.integer
               : 0;
}

static bool decode_stock(karst_bytes bytes, item_listing *stock, karst_error *error) {
    byte_reader reader = bytes_make_reader(bytes.data, bytes.size);
    stock->slot_limit = (int)read_integer(&reader, 0, MAX_STOCK_STACKS);
    stock->count = (size_t)read_integer(&reader, 0, MAX_STOCK_STACKS);
    stock->stacks = calloc(stock->count + 1, sizeof *stock->stacks);
    if (!stock->stacks)
        return failure(error, KARST_ERROR_MEMORY, "no memory for the inventory");
    for (item_stack *stack = stock->stacks; stack < stock->stacks + stock->count; stack++) {
        const cbor_token name = cbor_token_read(&reader);
        if (bytes_expect(&reader, name.type == TOKEN_STRING && name.string.size < ITEM_NAME_SIZE))
            token_copy_text(name, stack->name, false);
        stack->count = read_integer(&reader, 0, INT64_MAX);
        stack->wear = (int32_t)read_integer(&reader, 0, INT32_MAX);
    }
    return bytes_expect(&reader, bytes_get_remaining(&reader) == 0) ||
           failure(error, KARST_ERROR_DATA, "the contents of an inventory are malformed");
}

static void write_integer(cbor_writer *writer, int64_t value) {
    cbor_token_write(writer, (cbor_token){TOKEN_INTEGER, .integer = value});
}

bool interface_set_stock(player_interface *interface, int stock_index, const item_listing *listing,
                         karst_error *error) {
    const size_t count = listing->count < MAX_STOCK_STACKS ? listing->count : MAX_STOCK_STACKS;
    const size_t capacity = (count + 1) * (ITEM_NAME_SIZE + TOKENS_PER_STACK * MAX_TOKEN_HEAD_SIZE);
    cbor_writer writer = {malloc(capacity), .capacity = capacity};
    if (!writer.bytes)
        return failure(error, KARST_ERROR_MEMORY, "no memory for the inventory");
    write_integer(&writer, listing->slot_limit);
    write_integer(&writer, (int64_t)count);
    for (size_t index = 0; index < count; index++) {
        write_string_token(&writer, listing->stacks[index].name);
        write_integer(&writer, listing->stacks[index].count);
        write_integer(&writer, listing->stacks[index].wear);
    }
    const bool ok = interface_set_slot(interface, FIRST_STOCK_SLOT + (size_t)stock_index,
                                       (karst_bytes){writer.bytes, writer.size}, 0, nullptr, error);
    free(writer.bytes);
    return ok;
}

// ---- Slots ----

static bool decode_slot(interface_slot *slot, size_t index, karst_bytes bytes, karst_world *world,
                        karst_error *error) {
    void *copy = malloc(bytes.size);
    if (!copy)
        return failure(error, KARST_ERROR_MEMORY, "no memory for the interface");
    slot->bytes = (karst_bytes){memcpy(copy, bytes.data, bytes.size), bytes.size};
    if (index >= FIRST_STOCK_SLOT && index < FIRST_HUD_SLOT)
        return decode_stock(bytes, &slot->stock, error);
    return element_tree_decode(&slot->tree, bytes,
                               index == FORM_SLOT       ? DESCRIPTION_FORM
                               : index < FIRST_KEY_SLOT ? DESCRIPTION_HUD
                                                        : DESCRIPTION_KEY,
                               world, error);
}

bool interface_set_slot(player_interface *interface, size_t index, karst_bytes bytes,
                        int32_t serial, karst_world *world, karst_error *error) {
    if (index >= INTERFACE_SLOT_COUNT)
        return failure(error, KARST_ERROR_DATA, "the interface has no slot %zu", index);
    interface_slot *slot = &interface->slots[index], changed = {.serial = serial};
    if (serial == slot->serial && bytes.size == slot->bytes.size &&
        (bytes.size == 0 || memcmp(bytes.data, slot->bytes.data, bytes.size) == 0))
        return true;
    if (bytes.size > 0 && !decode_slot(&changed, index, bytes, world, error)) {
        free_slot(&changed);
        return false;
    }
    free_slot(slot);
    *slot = changed;
    slot->revision = ++interface->revision;
    return true;
}

void interface_clear_slots(player_interface *interface, size_t first, size_t count) {
    for (size_t index = first; index < first + count; index++)
        (void)interface_set_slot(interface, index, (karst_bytes){}, 0, nullptr, nullptr);
}

size_t interface_find_hud_slot(const player_interface *interface, const void *owner,
                               const char *id) {
    size_t unused = FIRST_KEY_SLOT;
    for (size_t index = FIRST_KEY_SLOT; index-- > FIRST_HUD_SLOT;) {
        const interface_slot *slot = &interface->slots[index];
        if (!slot->tree)
            unused = index;
        else if (slot->owner == owner && strcmp(slot->tree->elements->id, id) == 0)
            return index;
    }
    return unused;
}

// ---- Messages ----

void interface_add_message(player_interface *interface, const char *text) {
    auto messages = &interface->messages;
    for (int line = 0; *text && line < MAX_QUEUED_MESSAGES; line++) {
        if (messages->count == MAX_QUEUED_MESSAGES)
            memmove(messages->items, messages->items + 1,
                    --messages->count * sizeof *messages->items);
        if (!array_reserve(messages, messages->count + 1))
            return;
        const size_t length = strcspn(text, "\n");
        char *message = messages->items[messages->count++].text;
        snprintf(message, MESSAGE_TEXT_SIZE, "%.*s", (int)length, text);
        replace_unprintable_characters(message);
        text += length + (text[length] == '\n');
    }
}
