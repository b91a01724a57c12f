// A world's location is a file's path or a PostgreSQL URL, which may contain a password.
#pragma once

#include "platform/path.h"

bool is_database_url(const char *location);

typedef struct location_text {
    char text[PATH_SIZE];
} location_text;

// Returns `location` for messages, without any password.
location_text location_describe(const char *location);
