// The libFuzzer entry points. KARST_FUZZ names the target; the last argument is its corpus
// directory.
#include "fuzz/targets.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <xxhash.h>

static const fuzz_target *target;
static temp_dir corpus;
static void *scratch;

static void add_to_corpus(const seed_sink *sink, blob seed) {
    (void)sink;
    char name[32];
    snprintf(name, sizeof name, "seed-%016" PRIx64, XXH3_64bits(seed.bytes, seed.size));
    temp_dir_write(&corpus, name, seed.bytes, seed.size);
}

static void remove_scratch(void) { temp_dir_remove(&scratch); }

// NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer gives the signature
int LLVMFuzzerInitialize(int *count, char ***arguments) {
    const char *name = getenv("KARST_FUZZ");
    for (size_t index = 0; index < COUNT_OF(fuzz_targets); index++)
        if (!name)
            puts(fuzz_targets[index]->name);
        else if (strcmp(name, fuzz_targets[index]->name) == 0)
            target = fuzz_targets[index];
    if (!target) {
        if (name)
            fprintf(stderr, "no fuzz target is named '%s'\n", name);
        exit(name ? 2 : 0);
    }
    assert_int_equal(temp_dir_create(&scratch), 0);
    atexit(remove_scratch);
    const char *last = (*arguments)[*count - 1];
    if (last[strlen(last) - 1] == '/') {
        snprintf(corpus.path, sizeof corpus.path, "%s", last);
        target->make_seeds(&(seed_sink){add_to_corpus, target, scratch});
    }
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    target->run((blob){(uint8_t *)bytes, size}, scratch);
    return 0;
}
