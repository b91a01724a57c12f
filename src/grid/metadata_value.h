// The metadata of one cell, in the encoding that karst/metadata.h specifies.
#pragma once

#include "karst.h"

// Fails with KARST_ERROR_LIMIT or KARST_ERROR_ARGUMENT unless `value` is valid or empty.
[[nodiscard]] bool metadata_validate(karst_bytes value, karst_error *error);
