#include "platform/sleep.h"

#include <time.h>

void sleep_seconds(double seconds) {
    const time_t whole = (time_t)seconds;
    nanosleep(&(struct timespec){whole, (long)((seconds - (double)whole) * 1e9)}, nullptr);
}
