// Computes brush operations on the host's back end.
#pragma once

#include "world/brush/executor.h"

// Validates and copies `backend`.
[[nodiscard]] bool gpu_executor_create(brush_executor **created, viewer_set *viewers,
                                       const karst_backend *backend, karst_error *error);

const karst_backend *gpu_executor_get_backend(const brush_executor *executor);
