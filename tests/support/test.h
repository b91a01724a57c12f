// Common test support: cmocka, seeded random numbers and a small set of blocks.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

// The engine has a `fail` of its own, and cmocka's fail_msg expands to cmocka's.
#undef fail
#undef fail_msg
#define fail_msg(...)                                                                              \
    do {                                                                                           \
        print_error(__VA_ARGS__);                                                                  \
        print_error("\n");                                                                         \
        _fail(__FILE__, __LINE__);                                                                 \
        __builtin_trap();                                                                          \
    } while (0)

// cmocka does not declare that a failed assertion never returns.
#ifdef __clang_analyzer__
#undef assert_true
#undef assert_non_null
#define assert_true(condition) ((condition) ? (void)0 : __builtin_trap())
#define assert_non_null(pointer) assert_true(pointer)
#endif

#include "grid/block_table.h"
#include "grid/cells.h"

// Asserts that `call`, whose last argument is `&error`, succeeds. Prints the error message if not.
#define assert_ok(call)                                                                            \
    do {                                                                                           \
        karst_error error = {0};                                                                   \
        if (!(call))                                                                               \
            fail_msg("%s: %s", #call, error.message);                                              \
    } while (0)

// Asserts that `call` fails with an error message that contains `substring`.
#define assert_fails(call, substring)                                                              \
    do {                                                                                           \
        karst_error error = {0};                                                                   \
        if ((call) || !strstr(error.message, substring))                                           \
            fail_msg("%s: expected '%s', got '%s'", #call, substring, error.message);              \
    } while (0)

#include <string.h>

typedef struct random_stream {
    uint64_t state;
} random_stream;

uint32_t random_next(random_stream *stream);
int random_next_int(random_stream *stream, int low, int high); // both inclusive
double random_next_unit(random_stream *stream);
karst_point random_next_point(random_stream *stream,
                              double max_offset); // in ±max_offset on each axis

// Creates a block table without a pack. It has three materials, and one block of each shape and
// class: stone, dirt, log, glass, leaves, water, colour, slab, stairs, pane, fence, ladder, door,
// torch, plant, lamp_red, lamp_green and lamp_blue.
block_table *test_blocks_create(void);
karst_block find_test_block(block_table *blocks, const char *text);

const block_def *get_block_def(const content *content, const char *name); // `name` must exist

// Iterates `level` over the instruction sets that this CPU supports.
#define FOR_EACH_SIMD(level)                                                                       \
    for (simd_level level = SIMD_BASELINE; (level) <= simd_detect(); (level)++)
