// Verifies every row, the superblock's totals and every page of a world's file.
#pragma once

#include "store/sqlite/rows.h"

// See backend_operations.verify.
[[nodiscard]] bool integrity_verify(connection *connection, const verify_desc *desc,
                                    karst_error *error);

// Opens a connection only to verify it. Returns KARST_ERROR_DATA if it finds any fault.
karst_status integrity_probe(connection_desc desc, karst_error *error);
