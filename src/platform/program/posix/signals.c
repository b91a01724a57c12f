#include "platform/program/signals.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const int signal_numbers[SIGNAL_TYPE_COUNT] = {
    [SIGNAL_INTERRUPT] = SIGINT,    [SIGNAL_TERMINATE] = SIGTERM,       [SIGNAL_HANG_UP] = SIGHUP,
    [SIGNAL_BROKEN_PIPE] = SIGPIPE, [SIGNAL_FILE_SIZE_LIMIT] = SIGXFSZ,
};

static void (*_Atomic handlers[SIGNAL_TYPE_COUNT])(signal_type type);

static void dispatch_signal(int number) {
    for (signal_type type = 0; type < SIGNAL_TYPE_COUNT; type++)
        if (signal_numbers[type] == number)
            handlers[type](type);
}

void signal_set_handler(signal_type type, void (*handler)(signal_type type)) {
    handlers[type] = handler;
    sigaction(signal_numbers[type], &(struct sigaction){.sa_handler = dispatch_signal}, nullptr);
}

bool signal_ignore(signal_type type) { return signal(signal_numbers[type], SIG_IGN) == SIG_IGN; }

void exit_from_signal_handler(const char *message) {
    [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, message, strlen(message));
    _exit(EXIT_FAILURE);
}
