// Shared libraries that are loaded on first use.
#pragma once

// Loads the library with the base `name` and ABI `version`, such as "pq" and 5, until the process
// ends. Returns nullptr if it is not installed.
[[nodiscard]] void *library_load(const char *name, int version);

typedef void library_function(void);

// Returns nullptr if `library` has no such function.
[[nodiscard]] library_function *library_find_function(void *library, const char *name);

// For an X macro that lists functions. The first declares a member that points to one. The second
// continues a condition, and sets that member of `functions` from `library`, both of which are in
// scope. NOLINTBEGIN(bugprone-macro-parentheses)
#define LIBRARY_DECLARE_FUNCTION(function) typeof(function) *function;
#define LIBRARY_FIND_FUNCTION(function)                                                            \
    &&(functions->function = (typeof(function) *)library_find_function(library, #function))
// NOLINTEND(bugprone-macro-parentheses)
