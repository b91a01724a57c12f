#include "cli/commands.h"
#include "common/stop.h"
#include "platform/program/process_memory.h"
#include "platform/program/signals.h"

#include <stdio.h>
#include <stdlib.h>

int run_program(int count, char *const *arguments, const command_spec *command) {
    stop_watch_signal(SIGNAL_INTERRUPT);
    stop_watch_signal(SIGNAL_TERMINATE);
    if (!signal_ignore(SIGNAL_HANG_UP)) // keep ignoring it under nohup
        stop_watch_signal(SIGNAL_HANG_UP);
    signal_ignore(SIGNAL_FILE_SIZE_LIMIT); // the write then fails instead
    allocator_use_single_arena();          // to fit within `ulimit -v`

    int status = run_command_line(count, arguments, command);
    if (status == EXIT_SUCCESS && (fflush(stdout) != 0 || ferror(stdout)))
        return report_failure("standard output could not be written");
    return status;
}
