// The recent chat messages, notices and replies to commands.
#pragma once

#include "net/protocol.h"

enum { CHAT_LOG_CAPACITY = 128 };

typedef struct chat_line {
    chat_message message; // printable
    bool is_error;
    double time; // of its arrival, on the monotonic clock
} chat_line;

// The zero value is empty.
typedef struct chat_log {
    chat_line lines[CHAT_LOG_CAPACITY];
    size_t added_count;
} chat_log;

void chat_log_add_message(chat_log *log, const chat_message *message);
[[gnu::format(printf, 3, 4)]] void chat_log_add_notice(chat_log *log, bool is_error,
                                                       const char *format, ...);

// Adds a notice for each line of `text`.
void chat_log_add_reply(chat_log *log, karst_bytes text);

// `age` is 0 for the newest line. Returns nullptr beyond the oldest.
const chat_line *chat_log_get_line(const chat_log *log, size_t age);
