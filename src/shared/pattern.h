// Lua's patterns, as section 6.4.1 of its manual defines them. Unlike Lua's own matcher, this one
// counts its steps and can be interrupted. Classes such as %a are those of ASCII.
#pragma once

#include <lua.h>
#include <stdbool.h>
#include <stdint.h>

enum { PATTERN_MAX_CAPTURES = 32, PATTERN_INLINE_ITEMS = 48 };

// An item has at most one choice open at a time, so it also holds its own backtracking state.
typedef struct pattern_item {
    uint8_t kind;
    char quantifier;         // one of ?*+- or zero
    uint8_t capture_index;   // of a parenthesis or a back reference
    const char *first, *end; // its text in the pattern; for a malformed item, the error's format
    const char *match_start, *match_end;
} pattern_item;

typedef struct pattern_capture {
    const char *start, *end; // `end` stays null for a position capture
    bool is_closed;
} pattern_capture;

typedef struct pattern_matcher {
    lua_State *lua;
    lua_CFunction poll; // called periodically; interrupts by raising an error
    size_t step_count;  // since the last poll
    const char *subject, *subject_end;
    pattern_item *items;
    size_t item_count;
    int capture_count;
    pattern_capture captures[PATTERN_MAX_CAPTURES];
    pattern_item inline_items[PATTERN_INLINE_ITEMS];
} pattern_matcher;

// Counts work towards the next call of `poll`.
void pattern_add_steps(pattern_matcher *matcher, size_t step_count);

// Sets `items` and `capture_count`. A leading ^ is literal: anchoring is the caller's job. Pushes
// one value, which must stay on the stack while the matcher is in use.
void pattern_compile(pattern_matcher *matcher, const char *pattern, size_t length);

// Returns the end of the match that begins at `start`, or null. A malformed item raises its error
// only when matching reaches it, as in Lua.
const char *pattern_match(pattern_matcher *matcher, const char *start);
