cmake_minimum_required(VERSION 4.4)
file(STRINGS include/karst.h version REGEX "define KARST_VERSION")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(karst VERSION ${version} LANGUAGES C
  DESCRIPTION "An endless voxel world of blocks and smooth ground")

include(cmake/check_compiler.cmake)

option(KARST_APP "Build the karst program as well as the library" ${PROJECT_IS_TOP_LEVEL})
option(KARST_INSTALL "Let cmake --install install Karst" ${PROJECT_IS_TOP_LEVEL})
option(KARST_TESTS "Build the tests" OFF)
option(KARST_BENCH "Build the benchmarks" OFF)
option(KARST_WERROR "Treat warnings as errors" OFF)
set(KARST_SANITIZE "" CACHE STRING "Sanitizers, as for -fsanitize")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_STANDARD 23)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
add_compile_definitions(_XOPEN_SOURCE=700)

# Terrain must come out bit for bit the same on every processor, so no fused multiply-add.
add_compile_options(-fno-fast-math -ffp-contract=off -fno-math-errno -Wall -Wno-psabi)
add_compile_options($<$<CONFIG:>:-O2>) # in a host's project that names no build type
if(KARST_SANITIZE)
  add_compile_options(-fsanitize=${KARST_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${KARST_SANITIZE})
endif()

set(KARST_STRICT_WARNINGS
  -Wextra -Wpedantic -Wconversion -Wstrict-prototypes -Wmissing-prototypes -Wformat=2
  -Wundef -Wvla -Wwrite-strings $<IF:$<C_COMPILER_ID:GNU>,-Wshadow=local,-Wshadow>
  $<$<BOOL:${KARST_WERROR}>:-Werror>
  # Enumerators also serve as plain integer constants: sizes, counts and offsets.
  "$<$<C_COMPILER_ID:Clang>:-Wno-enum-float-conversion;-Wno-enum-enum-conversion>")

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
include(cmake/embed.cmake)

add_subdirectory(src)
if(KARST_APP)
  add_subdirectory(app)
endif()
if(KARST_INSTALL)
  add_subdirectory(packaging)
endif()
if(KARST_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(KARST_BENCH)
  add_subdirectory(bench)
endif()
