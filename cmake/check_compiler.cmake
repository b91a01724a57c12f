# Fails at configure time, naming the requirement, if the compiler lacks the C23 features in use.
block()
  string(CONCAT requirement
    "Karst needs GCC 16 or later, or another C23 compiler such as clang 22, but "
    "${CMAKE_C_COMPILER} is ${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}. "
    "Set CC and configure again with --fresh. docs/installing.md says how to get GCC 16.")
  if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_C_COMPILER_VERSION VERSION_LESS 16)
    message(FATAL_ERROR "${requirement}")
  endif()

  try_compile(has_c23 SOURCE_FROM_CONTENT c23.c [[
    #include <stdckdint.h>
    static const unsigned char source[] = {
    #embed __FILE__
    };
    enum fixed : unsigned char { ONE = 1 };
    static constexpr bool enabled = true;
    int main(void) { return !enabled || source[ONE] == 0; }
    ]] C_STANDARD 23 C_STANDARD_REQUIRED ON NO_CACHE)
  if(NOT has_c23)
    message(FATAL_ERROR "${requirement}")
  endif()
endblock()
