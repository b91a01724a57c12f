#include "sim/command_log.h"

void command_log_delay(command_log *log, const command *command) {
    log->delayed[(log->first + log->count++) % COMMAND_LOG_CAPACITY] = *command;
    log->sculpt_count += command->type == COMMAND_SCULPT;
}

void command_log_drain(command_log *log, size_t pending_count) {
    for (; log->count > 0; log->count--) {
        const command *oldest = &log->delayed[log->first];
        bool is_sculpt = oldest->type == COMMAND_SCULPT;
        if (is_sculpt && log->sculpt_count <= pending_count)
            return;
        log->sink.write(log->sink.context, oldest);
        log->sculpt_count -= is_sculpt;
        log->first = (log->first + 1) % COMMAND_LOG_CAPACITY;
    }
}
