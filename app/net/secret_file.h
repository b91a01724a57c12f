// Creates a file that only its owner can read, once.
#pragma once

#include "karst.h"

#include <stdio.h>

// Unless `path` exists, creates it atomically with what `write_contents` produces. Of several
// processes that call this at once, one creates it and the others wait.
[[nodiscard]] bool secret_file_create(const char *path, bool (*write_contents)(FILE *file),
                                      karst_error *error);
