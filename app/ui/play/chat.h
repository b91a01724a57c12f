// The chat of a session, which also works alone.
#pragma once

#include "ui/play/chat_log.h"
#include "ui/play/session.h"

chat_log *chat_get_log(session *session);

// Sends a message, or a command if `line` starts with '/'. A reply or an error goes to the log.
void chat_send_line(session *session, const char *line);

// Moves to the log the messages that mods have sent to the local player.
void chat_receive_messages(session *session);
