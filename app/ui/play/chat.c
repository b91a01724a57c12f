#include "ui/play/chat.h"

#include "server/admin.h"
#include "sim/forms.h"
#include "ui/play/multiplayer.h"

#include <string.h>

chat_log *chat_get_log(session *session) {
    return session->multiplayer ? &session->multiplayer->chat : &session->solo_chat;
}

static void run_solo_command(session *session, const char *line) {
    byte_buffer reply = {};
    karst_error error;
    const bool ok = admin_execute(&(admin){.sim = session->sim}, &(client_info){.role = ROLE_ADMIN},
                                  (karst_bytes){line, strlen(line)}, &reply, &error);
    chat_log_add_reply(&session->solo_chat, byte_buffer_get_bytes(&reply));
    byte_buffer_free(&reply);
    if (!ok)
        chat_log_add_notice(&session->solo_chat, true, "%s", error.message);
}

// A guest's replica has no mods, so there the server asks them.
void chat_send_line(session *session, const char *line) {
    if (*line != '/' && !sim_allows_chat(session->sim, session->client->player, line))
        return;
    if (session->multiplayer) {
        multiplayer_send_line(session->multiplayer, line);
    } else if (*line == '/') {
        run_solo_command(session, line);
    } else {
        chat_message message = {.sender = "You"};
        snprintf(message.text, sizeof message.text, "%s", line);
        chat_log_add_message(&session->solo_chat, &message);
    }
}

void chat_receive_messages(session *session) {
    auto messages = &session->client->player->interface->messages;
    for (size_t index = 0; index < messages->count; index++)
        chat_log_add_notice(chat_get_log(session), false, "%s", messages->items[index].text);
    messages->count = 0;
}
