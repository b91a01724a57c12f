// One target for each parser that Karst has of its own. libFuzzer drives them in `./dev fuzz`, and
// parsers_test.c in every run of the tests.
#pragma once

#include "base/blob.h"
#include "support/temp_dir.h"
#include "support/test.h"

typedef struct seed_sink {
    void (*take)(const struct seed_sink *sink, blob seed);
    const struct fuzz_target *target;
    temp_dir *directory; // for the target's scratch files
} seed_sink;

typedef struct fuzz_target {
    const char *name;
    // Makes valid inputs to start from.
    void (*make_seeds)(const seed_sink *sink);
    // Returns whether the input was accepted. Fails the test if accepted data is invalid, or if a
    // rejection has the wrong status or message.
    bool (*run)(blob input, temp_dir *directory);
} fuzz_target;

extern const fuzz_target chunk_target, patch_target, recipe_target, pack_target, vox_target,
    schem_target, mts_target, builder_target, we_target, mesh_target, pages_target, frames_target,
    definition_target, metadata_target, clip_target, entities_target, records_target, server_target,
    client_target, interface_target;
extern const fuzz_target tiff_target, luanti_target, minecraft_target;

static const fuzz_target *const fuzz_targets[] = {
#ifdef KARST_APP
    &records_target,    &server_target,   &client_target,    &interface_target,
#endif
    &tiff_target,       &luanti_target,   &minecraft_target, &chunk_target,     &patch_target,
    &recipe_target,     &pack_target,     &vox_target,       &schem_target,     &mts_target,
    &builder_target,    &we_target,       &mesh_target,      &pages_target,     &frames_target,
    &definition_target, &metadata_target, &clip_target,      &entities_target};

// Asserts that `error` attributes the failure to the input, in one line.
static inline void assert_valid_input_error(const karst_error *error) {
    assert_true(error->status != KARST_OK && error->status != KARST_ERROR_MEMORY);
    assert_true(error->message[0] && !strchr(error->message, '\n'));
}
