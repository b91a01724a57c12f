#include "ui/play/chat_log.h"

#include "common/printable_text.h"
#include "platform/clock.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void add_line(chat_log *log, const chat_message *message, bool is_error) {
    chat_line *line = &log->lines[log->added_count++ % CHAT_LOG_CAPACITY];
    *line = (chat_line){*message, is_error, get_monotonic_seconds()};
    replace_unprintable_characters(line->message.sender);
    replace_unprintable_characters(line->message.text);
}

void chat_log_add_message(chat_log *log, const chat_message *message) {
    add_line(log, message, false);
}

void chat_log_add_notice(chat_log *log, bool is_error, const char *format, ...) {
    chat_message message = {};
    va_list values;
    va_start(values, format);
    vsnprintf(message.text, sizeof message.text, format, values);
    va_end(values);
    add_line(log, &message, is_error);
}

void chat_log_add_reply(chat_log *log, karst_bytes text) {
    for (size_t start = 0, length; start < text.size; start += length + 1) {
        const char *line = (const char *)text.data + start;
        const char *end = memchr(line, '\n', text.size - start);
        length = end ? (size_t)(end - line) : text.size - start;
        chat_log_add_notice(log, false, "%.*s", (int)length, line);
    }
}

const chat_line *chat_log_get_line(const chat_log *log, size_t age) {
    return age < log->added_count && age < CHAT_LOG_CAPACITY
               ? &log->lines[(log->added_count - 1 - age) % CHAT_LOG_CAPACITY]
               : nullptr;
}
