// The back end of a world that has no file.
#pragma once

#include "store/backend.h"

[[nodiscard]] bool memory_backend_create(store_backend **created, heap *heap, karst_error *error);
