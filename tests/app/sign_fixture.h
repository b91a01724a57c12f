// Writes a sign's metadata directly, as a script or an import does.
#pragma once

#include "common/sign_text.h"
#include "support/test.h"

static inline void store_sign_field(karst_world *world, karst_cell cell, const char *key,
                                    const char *value) {
    static uint8_t storage[KARST_MAX_METADATA_BYTES];
    karst_bytes metadata, changed;
    assert_ok(karst_get_metadata(world, cell, &metadata, &error));
    assert_ok(karst_metadata_set_string(metadata, key, (karst_bytes){value, strlen(value)}, storage,
                                        &changed, &error));
    assert_ok(karst_set_metadata(world, cell, changed, &error));
    karst_bytes_free(metadata);
}
