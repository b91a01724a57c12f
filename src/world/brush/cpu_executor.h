// Computes a background brush operation on the workers: one job per chunk, each from a snapshot.
#pragma once

#include "world/brush/executor.h"

[[nodiscard]] bool cpu_executor_create(brush_executor **created, chunk_cache *cache,
                                       karst_error *error);
