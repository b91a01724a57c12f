// Verifies a world's file.
#pragma once

#include "world/world.h"

// Counts the faults in `report`. Returns false only if the check could not be completed.
[[nodiscard]] bool check_find_faults(const karst_check_desc *desc, karst_check_report *report,
                                     karst_error *error);

// Passes one line to `desc->tell`.
[[gnu::format(printf, 2, 3)]] void check_print(const karst_check_desc *desc, const char *format,
                                               ...);
