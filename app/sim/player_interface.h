// What mods show to one player: a form, its inventories, HUD elements, keys and messages.
//
// Each but the messages is a slot of encoded bytes with their decoded value. A server sends the
// slots that have changed, and a guest sets them on its replica, so the interface is drawn from the
// same state everywhere.
#pragma once

#include "shared/array.h"
#include "sim/element.h"

enum { MAX_HUD_ELEMENTS = 64, MAX_MOD_KEYS = 32, MAX_STOCK_STACKS = 4096, MESSAGE_TEXT_SIZE = 512 };

// The indices are part of the protocol.
enum {
    FORM_SLOT,
    FIRST_STOCK_SLOT, // a stock is the contents of an inventory that the form shows
    FIRST_HUD_SLOT = FIRST_STOCK_SLOT + MAX_FORM_INVENTORIES,
    FIRST_KEY_SLOT = FIRST_HUD_SLOT + MAX_HUD_ELEMENTS,
    INTERFACE_SLOT_COUNT = FIRST_KEY_SLOT + MAX_MOD_KEYS,
};

typedef struct interface_slot {
    karst_bytes bytes;  // empty if the slot is unused
    int32_t serial;     // of a form: showing it again keeps the number
    uint64_t revision;  // of the interface, when the slot last changed
    const void *owner;  // the mod that set it; nullptr on a guest
    element_tree *tree; // nullptr for a stock and for an unused slot
    item_listing stock;
} interface_slot;

typedef struct message_text {
    char text[MESSAGE_TEXT_SIZE];
} message_text;

typedef struct player_interface {
    interface_slot slots[INTERFACE_SLOT_COUNT];
    uint64_t revision;
    ARRAY(message_text) messages; // oldest first; whoever delivers them clears the count
    struct open_form *form;       // see forms.h; always nullptr on a guest
} player_interface;

// `interface` may be nullptr.
void interface_free(player_interface *interface);

// Decodes the untrusted `bytes` into slot `index`, or clears it if they are empty. It does nothing
// if they and `serial` are unchanged, or if it fails. `world` is as in element_tree_decode.
[[nodiscard]] bool interface_set_slot(player_interface *interface, size_t index, karst_bytes bytes,
                                      int32_t serial, karst_world *world, karst_error *error);

void interface_clear_slots(player_interface *interface, size_t first, size_t count);

[[nodiscard]] bool interface_set_stock(player_interface *interface, int stock_index,
                                       const item_listing *listing, karst_error *error);

// Returns the slot of the HUD element `id` of `owner`, or else an unused one. Returns
// FIRST_KEY_SLOT if there is neither.
size_t interface_find_hud_slot(const player_interface *interface, const void *owner,
                               const char *id);

// Queues each line of `text`, truncated to fit. If too many are queued, the oldest are discarded.
void interface_add_message(player_interface *interface, const char *text);

static inline const item_listing *interface_get_stock(const player_interface *interface,
                                                      const element *element) {
    return &interface->slots[FIRST_STOCK_SLOT + element->stock_index].stock;
}
