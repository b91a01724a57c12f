// Sends a client what mods show to its player.
#include "server/state.h"
#include "sim/player_interface.h"

static_assert(sizeof(message_text) == CHAT_TEXT_SIZE, "a message is sent as a line of chat");

// Beyond it, changes wait and so coalesce.
enum { MAX_UNCONFIRMED_INTERFACE_BYTES = 4 << 20 };

void peer_send_interface(peer *peer) {
    player_interface *interface = peer->info.player->interface;
    if (!peer->has_view || peer->info.is_headless ||
        peer_get_unconfirmed_size(peer) > MAX_UNCONFIRMED_INTERFACE_BYTES)
        return;
    for (size_t index = 0; index < interface->messages.count; index++) {
        record record = {RECORD_CHAT, .chat = {}};
        memcpy(record.chat.text, interface->messages.items[index].text, sizeof record.chat.text);
        peer_send(peer, &record);
    }
    interface->messages.count = 0;
    if (peer->sent_interface_revision == interface->revision)
        return;
    // The form is last, so that it never appears without its stocks.
    for (int count = 1; count <= INTERFACE_SLOT_COUNT; count++) {
        const uint16_t index = (uint16_t)(count % INTERFACE_SLOT_COUNT);
        const interface_slot *slot = &interface->slots[index];
        if (slot->revision > peer->sent_interface_revision)
            peer_send(peer,
                      &(record){RECORD_INTERFACE, .interface = {index, slot->serial, slot->bytes}});
    }
    peer->sent_interface_revision = interface->revision;
}
