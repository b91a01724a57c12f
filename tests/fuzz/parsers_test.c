// Runs every fuzz target without libFuzzer: on its seeds, on truncated, extended and mutated copies
// of them, and on past findings.
#include "fuzz/targets.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>

enum { MUTATIONS_PER_SEED = 12 };

static void run_copy(const seed_sink *sink, blob seed, size_t size, random_stream *changes) {
    blob input = {calloc(1, size + !size), size};
    memcpy(input.bytes, seed.bytes, size < seed.size ? size : seed.size);
    // Mostly near the start, where the counts and sizes are.
    if (changes)
        input.bytes[(size_t)((double)size * pow(random_next_unit(changes), 3))] =
            (uint8_t)random_next(changes);
    sink->target->run(input, sink->directory);
    free(input.bytes);
}

static void run_seed_and_mutations(const seed_sink *sink, blob seed) {
    if (!sink->target->run(seed, sink->directory))
        fail_msg("%s: a seed of %zu bytes is refused", sink->target->name, seed.size);
    random_stream random = {seed.size};
    run_copy(sink, seed, seed.size + 1, nullptr);
    for (int change = 0; change < MUTATIONS_PER_SEED; change++) {
        run_copy(sink, seed, random_next(&random) % seed.size, nullptr);
        run_copy(sink, seed, seed.size, &random);
    }
}

static void test_seeds_and_mutations(void **state) {
    for (size_t index = 0; index < COUNT_OF(fuzz_targets); index++)
        fuzz_targets[index]->make_seeds(
            &(seed_sink){run_seed_and_mutations, fuzz_targets[index], *state});
}

// Each file's name starts with its target's.
static void test_past_findings(void **state) {
    temp_dir findings = {KARST_ROOT "/tests/fuzz/findings"};
    DIR *listing = opendir(findings.path);
    assert_non_null(listing);
    for (const struct dirent *file; (file = readdir(listing));) {
        bool known = file->d_name[0] == '.';
        for (size_t index = 0; index < COUNT_OF(fuzz_targets); index++) {
            const fuzz_target *target = fuzz_targets[index];
            if (strncmp(file->d_name, target->name, strlen(target->name)) != 0)
                continue;
            blob input = temp_dir_read(&findings, file->d_name);
            target->run(input, *state);
            free(input.bytes);
            known = true;
        }
        assert_true(known);
    }
    closedir(listing);
}

// Assimp leaks a few kilobytes when it rejects some malformed files.
const char *__lsan_default_suppressions(void) { return "leak:libassimp.so"; }

int main(void) {
    const struct CMUnitTest tests[] = {temp_dir_test(test_seeds_and_mutations),
                                       temp_dir_test(test_past_findings)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
