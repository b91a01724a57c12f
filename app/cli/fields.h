// The output of karst info: named fields, as text lines or JSON.
#pragma once

#include "cli/options.h"

#include <cJSON.h>

void add_integer_field(cJSON *fields, const char *name, int64_t value);

// Prints `value` on one line, replacing invalid UTF-8. Returns the exit status.
int print_json(const cJSON *value);

// Prints and frees `fields`. Returns the exit status.
int print_fields(cJSON *fields, const cli_options *options);
