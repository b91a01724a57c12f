#include "platform/program/entropy.h"

#include <sys/random.h>

bool get_random_bytes(void *bytes, size_t size) { return getentropy(bytes, size) == 0; }
