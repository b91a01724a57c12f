file(GLOB targets CONFIGURE_DEPENDS *.c)
list(FILTER targets EXCLUDE REGEX "/(main|[a-z]+_test)\\.c$")
add_library(fuzz_targets STATIC ${targets})
target_link_libraries(fuzz_targets PUBLIC test_support)
target_compile_definitions(fuzz_targets PUBLIC KARST_ROOT="${PROJECT_SOURCE_DIR}")

add_executable(fuzz_parsers parsers_test.c)
target_link_libraries(fuzz_parsers PRIVATE fuzz_targets)
add_test(NAME fuzz_parsers COMMAND fuzz_parsers)
set_tests_properties(fuzz_parsers PROPERTIES LABELS fuzz TIMEOUT 300)

# Only clang has libFuzzer. `./dev fuzz` builds this.
if(CMAKE_C_COMPILER_ID STREQUAL Clang)
  add_executable(karst_fuzz EXCLUDE_FROM_ALL main.c)
  target_link_libraries(karst_fuzz PRIVATE fuzz_targets)
  target_link_options(karst_fuzz PRIVATE -fsanitize=fuzzer)
endif()
